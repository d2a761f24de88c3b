"""The one pass over the log."""

import pytest
from support import mcp

from toolrot.sources import timeline
from toolrot.sources.timeline import Timeline
from toolrot.workspace import git_process
from toolrot.workspace.git import Git
from toolrot.workspace.memo import Memo


def changes(repo, memo, *, after_the_whole_pass):
    git = Git(repo.root, repo.env)
    head = git.resolve("HEAD")
    history = Timeline(git, memo, head)
    if after_the_whole_pass:
        assert history.ever_added({"a.json"}, head) == ["a.json", "deep/a.json"]
    return [(commit.id, commit.blobs) for commit in history.commits(["a.json"])]


def as_git_has_them(repo):
    commits = repo.git("rev-list", "--first-parent", "--reverse", "HEAD", "--", "a.json").split()
    return [(commit, {"a.json": repo.git("ls-tree", "--object-only", commit, "a.json") or None}) for commit in commits]


@pytest.mark.parametrize("depth", [2, 5000])
@pytest.mark.parametrize("after_the_whole_pass", [False, True])
def test_a_files_commits_as_history_grows_and_is_rewritten(repo, monkeypatch, depth, after_the_whole_pass):
    monkeypatch.setattr(timeline, "MAX_DEPTH", depth)
    monkeypatch.setattr(timeline, "_KEPT_CHARACTERS", depth)
    memo = Memo(None)
    repo.commit({"a.json": "1", "deep/a.json": "1"}).commit({"b.json": "1"}).git("switch", "-qc", "side")
    repo.commit({"a.json": "2"}).commit({"a.json": "3"}).git("switch", "-q", "main")
    repo.commit().git("merge", "-q", "--no-ff", "-m", "merge", "side")
    for step, count in [
        (lambda: None, 2),
        (lambda: repo.commit({"a.json": None}).commit({"deep/a.json": "2"}), 3),
        (lambda: (repo.git("reset", "-q", "--hard", "HEAD~3"), repo.commit({"a.json": "4"})), 2),
    ]:
        step()
        found = changes(repo, memo, after_the_whole_pass=after_the_whole_pass)
        assert (found, len(found)) == (as_git_has_them(repo), count)


def test_configs_templates_source_and_parts_share_one_pass(repo, monkeypatch):
    server = 'from fastmcp import FastMCP\nmcp = FastMCP("desk")\n@mcp.tool\ndef list_tickets(): ...\n'
    doc = "Call `mcp__nav__jump`.\nCall `mcp__wiki__read`.\nCall `merge_tickets`.\nRun `/sow-seed`.\n"
    before = {".mcp.json": mcp(nav="n", keep="k"), ".mcp.json.example": mcp(wiki="w", keep="k"), "CLAUDE.md": doc}
    before |= {"server.py": f"{server}@mcp.tool\ndef merge_tickets(): ...\n", ".claude/commands/sow-seed.md": "Sow."}
    after = {".mcp.json": mcp(keep="k"), ".mcp.json.example": mcp(keep="k"), "server.py": server}
    repo.commit(before).commit(after | {".claude/commands/sow-seed.md": None})
    commands, run = [], git_process.run
    monkeypatch.setattr(git_process, "run", lambda *arguments: commands.append(arguments[2][0]) or run(*arguments))
    assert [finding["line"] for finding in repo.findings()] == [1, 2, 3, 4]
    assert [command for command in commands if command in ("log", "rev-list", "diff-tree")] == ["rev-list", "diff-tree"]
