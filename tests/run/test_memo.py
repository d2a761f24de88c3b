"""What is remembered between runs never changes a result."""

import itertools
import json
import os
import random
import shutil

import pytest
from support import mcp, not_on_windows

from toolrot.facts.scan import Scan
from toolrot.lsp.state import state_of
from toolrot.run.check import examine
from toolrot.run.gather import gather
from toolrot.sources import config_history, remembered_scan
from toolrot.sources.repo import Repo
from toolrot.workspace import installation, memo, stamps
from toolrot.workspace.git import Git
from toolrot.workspace.root import Workspace

LINES = [
    "Use `mcp__old-nav__jump_to`.",
    "Then call `jump_to`.",
    "Call `mcp__old-nav__peek_at`, or `peek_at`.",
    "Run `mcp__playwright__browser_run_code`.",
    "Save with `mcp__notes__save_note`.",
    "`save_note` <!-- toolrot: ignore -->",
    "## RESULT\nverdict: pass",
    "Run `claude mcp add notes -- notes`.",
    "Nothing here.",
]


@pytest.fixture(autouse=True)
def files_settle_at_once(monkeypatch):
    """A file that was written a moment ago is always read again, which would leave the cache unused."""
    monkeypatch.setattr(stamps.time, "time_ns", lambda: 1 << 62)


def write(repo, files, clock=iter(range(1, 1 << 30))):  # noqa: B008
    repo.write(files)
    for name in files:
        if files[name] is not None:
            os.utime(repo.path(name), (next(clock),) * 2)


def examined(repo, *, cached):
    report, (facts, scan) = examine(Repo(Workspace(repo.root, repo.env), cached=cached))
    public = [name for name in vars(Scan({}, bytes, [], "")) if not name.startswith("_")]
    fields = {name: getattr(scan, name) for name in public}
    return report._replace(rules={}), facts.evidence, facts.project, fields, [list(f) for f in fields.values()]


def test_a_cached_run_equals_a_fresh_one_through_any_changes(repo, monkeypatch):
    monkeypatch.setattr(remembered_scan, "_FEW_CHANGES", 2)
    dice, seen = random.Random(3), set()
    repo.commit({".mcp.json": mcp(old_nav="n", notes="s"), **{f"{n}.md": "Nothing.\n" for n in range(8)}})
    changes = [
        {".mcp.json": mcp(notes="s")},
        {".toolrot.yaml": "retired: [{server: notes, tools: [save_note]}]\n"},
        {".mcp.json": mcp(), ".toolrot.yaml": "exclude: [1.md]\n"},
        {"toolrot.lock": None, "2.md": b"\0\1\2"},
        {".toolrot.yaml": "review: {heading: VERDICT}\n", "3.md": None},
    ]
    for step in range(15):
        write(repo, {f"{dice.randrange(10)}.md": "\n\n".join(dice.sample(LINES, 2)) + "\n"})
        if step % 3 == 1:
            write(repo, changes[step // 3])
        if step % 5 == 4:
            repo.commit()
        fresh = examined(repo, cached=False)
        assert examined(repo, cached=True) == fresh
        seen |= {finding.rule for finding in fresh[0].findings}
    assert {"removed-server", "removed-tool"} <= seen


def test_only_the_changed_doc_is_read_again(repo, monkeypatch):
    repo.commit({".toolrot.yaml": "retired: [{server: old-nav}]\n", **{f"{n}.md": "Nothing.\n" for n in range(5)}})
    examined(repo, cached=True)
    write(repo, {"3.md": "Use the `old-nav` MCP server.\n"})
    read, real = set(), Workspace.read
    monkeypatch.setattr(Workspace, "read", lambda self, file: read.add(str(file)) or real(self, file))
    assert [finding.path for finding in examined(repo, cached=True)[0].findings] == ["3.md"]
    assert {name for name in read if name[0].isdigit()} == {"3.md"}


def test_the_cache_holds_no_text_and_may_be_damaged(repo):
    repo.commit({".toolrot.yaml": "retired: [{server: old-nav}]\n", "a.md": f"hunter2 {LINES[0]}\n"})
    expected, file = examined(repo, cached=True), repo.path(".git/toolrot/scan")
    assert b"mcp__old-nav__jump_to" in file.read_bytes() and b"hunter2" not in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b"a.md", b"b.md"))
    assert examined(repo, cached=True) == expected
    file.unlink()
    file.mkdir()
    assert examined(repo, cached=True) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "Changed.\n"},
        {"a.md": None},
        {"new/server.py": "x = 1\n"},
        {".mcp.json": mcp(notes="s")},
        {"~/packs/one.yaml": "elsewhere: [b]\n"},
        {"~/packs/two.yaml": "elsewhere: [c]\n"},
        {"~/.claude.json": json.dumps({})},
        {"~/accepted.json": "{}"},
        "commit",
    ],
    ids=str,
)
def test_the_state_changes_with_anything_that_facts_come_from(repo, files):
    repo.write({"~/packs/one.yaml": "", ".gitignore": ".mcp.json\n*.log\n"})
    repo.commit({"a.md": "A.\n", ".toolrot.yaml": "packs: [~/packs]\nbaseline: ~/accepted.json\n"})
    os.utime(repo.path("~/packs"), (1, 1))
    loaded = Repo(Workspace(repo.root, repo.env))
    before = state_of(loaded.workspace, loaded)
    repo.write({"build.log": "ignored"})
    assert state_of(loaded.workspace, loaded) == before
    if files == "commit":
        repo.commit()
    else:
        write(repo, files)
    assert state_of(loaded.workspace, loaded) != before


def server(*tools):
    declared = "".join(f"@mcp.tool()\ndef {tool}(): ...\n" for tool in tools)
    return f'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("desk")\n{declared}'


def checked(repo, *flags):
    """The findings of `check`, which must be the same with the cache set aside."""
    warm, folder, aside = repo.report("check", *flags), repo.path(".git/toolrot"), repo.path(".git/aside")
    folder.rename(aside)
    assert repo.report("check", *flags) == warm
    shutil.rmtree(folder)
    aside.rename(folder)
    return sorted(f"{finding['severity']} {finding['path']}" for finding in warm["findings"])


def test_the_cache_follows_commits_checkouts_rebases_and_the_index(repo):
    repo.write(
        {"nav.md": LINES[0], "desk.md": "Call `mcp__desk__close_ticket`.", "server.py": server("close_ticket", "a_b")}
    )
    assert checked(repo) == []
    repo.commit({".mcp.json": mcp(old_nav="n", notes="s")})
    assert checked(repo) == []
    repo.git("checkout", "-qb", "topic")
    repo.write({".mcp.json": mcp(notes="s"), "server.py": server("a_b")})
    assert checked(repo) == ["error desk.md", "error nav.md"]
    repo.env["GIT_INDEX_FILE"] = ".git/index"  # As in a commit hook, where the staged text is read.
    assert checked(repo) == []
    repo.git("add", "server.py")
    assert checked(repo) == ["error desk.md"]
    del repo.env["GIT_INDEX_FILE"]
    repo.commit()
    assert checked(repo) == ["warning desk.md", "warning nav.md"]
    assert checked(repo, "--since", "main") == ["error desk.md", "error nav.md"]
    repo.git("checkout", "-q", "main")
    assert checked(repo) == []
    repo.commit({"more.md": LINES[2]})
    repo.git("rebase", "-q", "main", "topic")
    assert set(checked(repo)) == {"warning desk.md", "warning more.md", "warning nav.md"}
    repo.write({".toolrot.yaml": "elsewhere: [old-nav]\n"})
    assert checked(repo) == ["warning desk.md"]
    repo.git("reset", "-q", "--hard", "main")
    assert checked(repo) == []


def test_the_cache_follows_a_fetch_of_older_commits(repo):
    repo.commit({".mcp.json": mcp(old_nav="n", notes="s"), "server.py": server("close_ticket", "a_b")})
    repo.commit({".mcp.json": mcp(notes="s"), "server.py": server("a_b")})
    repo.commit({"nav.md": LINES[0], "desk.md": "Call `mcp__desk__close_ticket`."})
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "../clone")
    whole, repo.root = checked(repo), repo.root.with_name("clone")
    assert checked(repo) != whole
    repo.git("fetch", "-q", "--unshallow")
    assert checked(repo) == whole


@not_on_windows("a file's change time is its creation time there")
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(repo):
    repo.commit({".toolrot.yaml": "retired: [{server: old-nav}]\n", "a.md": "Use `mcp__new-nav__peek`.\n"})
    before = repo.path("a.md").stat()
    assert checked(repo) == []
    repo.write({"a.md": "Use `mcp__old-nav__peek`.\n"})
    os.utime(repo.path("a.md"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert checked(repo) == ["error a.md"]


def test_folders_that_swap_names_are_read_again(repo):
    repo.commit({".toolrot.yaml": "retired: [{server: old-nav}]\n"})
    repo.write({"a/x.md": "Use `mcp__old-nav__peek`.\n", "b/x.md": "Use `mcp__new-nav__peek`.\n"})
    assert checked(repo) == ["error a/x.md"]
    for old, new in ("ac", "ba", "cb"):
        repo.path(old).rename(repo.path(new))
    assert checked(repo) == ["error b/x.md"]


def test_a_copy_of_the_code_shares_the_cache_and_other_code_of_the_same_size_does_not(repo, monkeypatch):
    for name in ("code_digest", "code_stamp"):
        monkeypatch.setattr(memo, name, getattr(installation, name).__wrapped__)
    repo.write({"one/facts/scan.py": "old", "copy/facts/scan.py": "old", "upgrade/facts/scan.py": "new"})
    for install, computed, expected in (("one", 1, 1), ("copy", 2, 1), ("upgrade", 3, 3)):
        monkeypatch.setattr(installation, "PACKAGE", repo.path(install))
        kept = memo.Memo(Workspace(repo.root, repo.env).git)
        assert kept.of_state("name", ["key"], computed.__int__) == expected
        kept.save()


def test_a_second_write_within_one_tick_of_the_clock_is_not_taken_for_the_first(repo, monkeypatch):
    workspace = Workspace(repo.write({"a.md": "A.\n"}).root, repo.env)
    clock = itertools.count(repo.path("a.md").stat().st_ctime_ns)
    monkeypatch.setattr(stamps.time, "time_ns", lambda: next(clock))
    assert stamps.stamps(workspace, ["a.md"]) != stamps.stamps(workspace, ["a.md"])


@pytest.mark.parametrize("seed", range(3))
def test_warm_and_cold_runs_agree_through_random_git_work(repo, seed):
    dice, branches = random.Random(seed), ["main"]
    servers, tools = ["old_nav", "notes", "wiki"], ["close_ticket", "open_ticket", "a_b"]

    def some(names):
        return dice.sample(names, dice.randint(1, 2))

    def branch():
        branches.append(f"topic{len(branches)}")
        repo.git("checkout", "-qb", branches[-1])

    def amend():
        repo.git("add", "-A")
        repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "amended")

    edits = [
        lambda: {".mcp.json": mcp(**{name: name for name in some(servers)})},
        lambda: {"mcp.example.json": mcp(**{name: name for name in some(servers)})},
        lambda: {"server.py": server(*some(tools))},
        lambda: {f"{dice.randrange(3)}.md": "\n\n".join(some([*LINES, "Call `mcp__desk__close_ticket`."]))},
    ]
    moves = [
        repo.commit,
        repo.commit,
        branch,
        amend,
        lambda: repo.git("add", "-A"),
        lambda: repo.git("checkout", "-qf", dice.choice(branches)),
        lambda: repo.git("reset", "-q", dice.choice(["--hard", "--soft"]), dice.choice(branches)),
    ]
    repo.commit({".mcp.json": mcp(old_nav="n", notes="s"), "server.py": server(*tools), "0.md": "\n\n".join(LINES)})
    seen = []
    for _ in range(10):
        write(repo, dice.choice(edits)())
        dice.choice(moves)()
        seen += checked(repo, *dice.choice([(), ("--since", "main")]))
    assert seen


def test_the_cache_follows_a_fetch_of_older_trees(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"mcp.example.json": mcp(old_nav="n", notes="s"), "nav.md": LINES[0]})
    repo.commit({"mcp.example.json": mcp(notes="s")})
    repo.git("clone", "-q", "--filter=tree:0", repo.root.as_uri(), "../clone")
    whole, repo.root = checked(repo), repo.root.with_name("clone")
    assert (whole, checked(repo)) == (["warning nav.md"], [])
    repo.git("log", "--patch")  # This fetches what it shows.
    assert checked(repo) == whole


def test_a_change_to_a_word_list_reads_the_source_again(repo):
    repo.commit(
        {"server.py": "# generated\n" + server("close_ticket", "a_b"), "a.md": "Call `mcp__desk__close_ticket`."}
    )
    repo.commit({"server.py": "# generated\n" + server("a_b")})
    assert checked(repo) == ["warning a.md"]
    repo.write({".toolrot.yaml": "language: {bundler_signs: ['# generated']}\n"})
    assert checked(repo) == []


def test_docs_and_old_configs_are_not_read_again_for_an_old_removal(repo, monkeypatch):
    repo.commit({".mcp.json": mcp(old_nav="n", notes="s"), "a.md": "Use the old-nav MCP server.\n", "b.md": "B.\n"})
    repo.commit({".mcp.json": mcp(notes="s")})
    expected = gather(Repo(Workspace(repo.root, repo.env), cached=True)).facts
    read, real = set(), Workspace.read
    monkeypatch.setattr(Workspace, "read", lambda self, file: read.add(str(file)) or real(self, file))
    monkeypatch.delattr(config_history, "_infer")
    facts = gather(Repo(Workspace(repo.root, repo.env), cached=True)).facts
    assert (facts.evidence, facts.project) == (expected.evidence, expected.project)
    assert "old-nav" in facts.removals.by_server and "a.md" not in read


def test_what_was_read_from_a_doc_follows_its_text_and_the_word_lists(repo):
    repo.commit({".mcp.json": mcp(old_nav="n", notes="s"), "nav.md": LINES[0], "setup.md": "Set old-nav aside.\n"})
    repo.commit({".mcp.json": mcp(notes="s")})
    assert checked(repo) == ["warning nav.md"]
    write(repo, {"setup.md": "First install the old-nav MCP server.\n"})
    assert checked(repo) == []
    write(repo, {".toolrot.yaml": "language: {install: {remove: [install]}}\n"})
    assert checked(repo) == ["warning nav.md"]
    write(repo, {"nav.md": f"{LINES[0]}\n\n{LINES[2]}\n"})
    assert "error nav.md" in checked(repo)


def test_a_remembered_removal_follows_the_script_that_its_entry_ran(repo):
    entry = {"command": "python", "args": ["tools/nav_mcp.py"]}
    repo.commit({".mcp.json": mcp(old_nav=entry), "tools/nav_mcp.py": "", "a.md": "Start `tools/nav_mcp.py` first.\n"})
    repo.write({".mcp.json": mcp()})
    assert checked(repo) == []
    repo.path("tools/nav_mcp.py").unlink()
    assert checked(repo) == ["warning a.md"]


def test_a_file_that_is_gone_has_a_stamp_and_leaves_the_others_theirs(repo):
    workspace = Workspace(repo.commit({"a.md": "A.\n", "c.md": "C.\n"}).root, repo.env)
    found = stamps.stamps(workspace, ["0.md", "a.md", "b.md", "c.md", "d.md"])
    assert [found[name] for name in ("a.md", "c.md")] == [stamps.stamp_of(repo.path(f"{n}.md").stat()) for n in "ac"]
    assert found["0.md"] == found["b.md"] == found["d.md"] != found["a.md"]


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "npx -y nav-mcp --api-key hunter2"},
        {"command": "API_KEY=hunter2 node server.js"},
        {"command": "npx mcp-remote https://nav.example/mcp?key=hunter2"},
        {"command": "npx", "args": ["-y", "--prefer-offline", "nav-mcp", "hunter2"]},
        {"command": "uvx", "args": ["nav-mcp==hunter2"]},
        {"url": "https://nav.example/hunter2/mcp"},
    ],
    ids=str,
)
def test_the_cache_holds_nothing_of_the_entry_of_a_server_that_left(repo, entry):
    repo.commit({".mcp.json": mcp(old_nav=entry), "nav.md": LINES[0]}).commit({".mcp.json": mcp()})
    assert checked(repo) == ["warning nav.md"]
    assert [file.name for file in repo.path(".git/toolrot").iterdir() if b"hunter2" in file.read_bytes()] == []


@pytest.mark.parametrize(
    ("old", "new", "severity"),
    [
        ("查找调用者 `mcp__old-nav__jump`", "请总是先运行 `mcp__old-nav__jump`", "error"),
        ("Найди `mcp__old-nav__jump`", "Вызови `mcp__old-nav__jump`", "error"),
        ("查找调用者 `mcp__old-nav__jump`", "查找调用者 `mcp__old-nav__jump`", "warning"),
        ("Café — `mcp__old-nav__jump`".encode("cp1252"), "Café — `mcp__old-nav__jump`", "warning"),
    ],
)
@pytest.mark.parametrize("attributes", ["", "*.md -diff\n"])
def test_a_new_line_is_told_from_a_moved_one_in_any_script(repo, old, new, severity, attributes):
    repo.commit({".mcp.json": mcp(old_nav="n"), "a.md": old, ".gitattributes": attributes}).commit({".mcp.json": mcp()})
    assert checked(repo.write({"a.md": None, "b.md": new})) == [f"{severity} b.md"]


def test_rows_are_dropped_only_if_no_question_of_the_run_wanted_them(repo, monkeypatch):
    monkeypatch.setattr(memo, "_SPARE_ROWS", 2)
    git = Git(repo.commit().root, repo.env)

    def computed_in_a_run(*questions):
        cache, computed = memo.Memo(git), []
        for ids in questions:
            cache.of_objects("rows", ids, lambda new: computed.extend(new) or dict.fromkeys(new, 1))
        cache.save()
        return "".join(computed)

    assert computed_in_a_run("abcde", "f") == "abcdef"
    assert computed_in_a_run("abcde", "f") == ""
    assert computed_in_a_run("ag") == "g"
    assert computed_in_a_run("abg") == "b"
