"""Reading many files out of git's store with one process."""

import pytest
from support import cloned

from toolrot.errors import UnreadableError
from toolrot.workspace import blobs, git_process
from toolrot.workspace.git import Git

CONTENTS = {f"{size}.txt": b"a\n" * size for size in (10, 0, 3, 40, 1)}
WANTED = {f"HEAD:{name}": data for name, data in CONTENTS.items()}


@pytest.fixture
def processes(monkeypatch):
    started, start = [], git_process.start
    monkeypatch.setattr(git_process, "start", lambda *arguments: started.append(start(*arguments)) or started[-1])
    return started


@pytest.mark.parametrize("pipe_bytes", [1, 25, 4000])
def test_blobs_come_whole_and_in_order_and_what_is_no_blob_is_left_out(repo, monkeypatch, pipe_bytes):
    repo.commit(CONTENTS | {"folder/a.txt": "a"})
    monkeypatch.setattr(blobs, "_PIPE_BYTES", pipe_bytes)
    names = ["HEAD:absent.txt", "HEAD:folder", f"{'a' * 40} blob 3", "HEAD:two\nlines", *WANTED]
    assert list(Git(repo.root, repo.env).each_blob(names)) == list(WANTED.items())


def test_more_questions_and_answers_than_a_pipe_holds(repo):
    repo.commit({"a.txt": "a" * 100_000})
    names = [
        f"HEAD:{'absent' * 20}{number}" if number % 200 else f"HEAD{'~0' * number}:a.txt" for number in range(2000)
    ]
    assert list(map(len, Git(repo.root, repo.env).blobs(names).values())) == [100_000] * 10


def test_a_huge_blob_is_refused_and_the_rest_are_read(repo, monkeypatch):
    git = Git(repo.commit(CONTENTS).root, repo.env)
    monkeypatch.setattr(blobs, "MAX_BYTES", 50)
    assert git.blobs(WANTED) == {name: data for name, data in WANTED.items() if len(data) <= 50}
    with pytest.raises(UnreadableError, match="larger than"):
        git.blob_reader().read("HEAD:40.txt")


def test_a_partial_clone_gives_what_it_has(repo):
    cloned(repo.commit({"a.txt": "old"}).commit({"a.txt": "new"}), "--filter=blob:none")
    names = [repo.git("ls-tree", "--object-only", "HEAD~1"), "HEAD~1:a.txt", "HEAD:a.txt"]
    assert Git(repo.root, repo.env).blobs(names) == {"HEAD:a.txt": b"new"}


def test_a_question_may_interrupt_another_or_be_given_up(repo, processes):
    git = Git(repo.commit(CONTENTS).root, repo.env)
    with git.reading_many_blobs():
        first = git.each_blob(WANTED)
        assert (next(first), git.blobs(WANTED)) == (("HEAD:10.txt", CONTENTS["10.txt"]), WANTED)
        first.close()
        assert git.blobs(WANTED) == WANTED
    assert [process.poll() is not None for process in processes] == [True, True]


def test_a_run_starts_one_reader_and_leaves_none(repo, processes):
    skill = {".claude/skills/sow/SKILL.md": "Sow.", "CLAUDE.md": "Run `/sow` and `mcp__nav__jump`."}
    repo.commit(skill | {".mcp.json": '{"mcpServers": {"nav": {"command": "n"}}}'})
    repo.commit({".claude/skills/sow/SKILL.md": None, ".mcp.json": '{"mcpServers": {}}'})
    assert repo.found() == ["warning removed-skill CLAUDE.md:1", "warning removed-server CLAUDE.md:1"]
    assert [process.poll() is not None for process in processes] == [True]
