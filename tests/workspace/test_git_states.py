"""Git as people have it: partial clones, filters, sparse checkouts, and staged text that the work tree lacks."""

import json
import re
import shutil

import pytest
from support import ROOT, cloned, mcp, not_on_windows

CALL = "Use `mcp__old-nav__jump`.\n"
BOTH, KEPT = mcp(old_nav="nav", keep="keep"), mcp(keep="keep")
RETIRED = {".toolrot.yaml": "retired: [{server: old-nav}]"}
ERROR, WARNING = ["error removed-server a.md:1"], ["warning removed-server a.md:1"]


@pytest.fixture
def project(repo):
    return repo.commit({".mcp.json": BOTH, "a.md": CALL})


def strict(repo, *options):
    return repo.run("check", "--strict", *options).code


PARTIAL = pytest.mark.parametrize("option", ["--filter=blob:none", "--filter=tree:0"])


@PARTIAL
def test_a_partial_clone_shows_a_removal_from_the_commit_that_it_has(project, option):
    clone = cloned(project.commit({".mcp.json": mcp(old_nav="nav", keep="keep", more="more")}), option)
    assert (strict(clone), "not in this clone" in clone.skipped()) == (0, True)
    assert clone.write({".mcp.json": KEPT}).found() == ERROR


@PARTIAL
def test_a_partial_clone_uses_the_older_revisions_that_it_has(repo, option):
    for text in (mcp(first="first"), BOTH, mcp(old_nav="nav"), KEPT):
        repo.commit({".mcp.json": text, "a.md": CALL})
    clone = cloned(repo, option)
    assert clone.found() == []
    clone.git("show", "HEAD~2:.mcp.json")
    (finding,) = clone.findings()
    assert (finding["severity"], "or earlier" in finding["related"][0]["message"]) == ("warning", True)


@PARTIAL
def test_a_pull_request_whose_base_cannot_be_read_fails(project, option):
    project.git("switch", "-qc", "topic")
    clone = cloned(project.commit({".mcp.json": KEPT}), option)
    clone.env["GITHUB_BASE_REF"] = "main"
    assert (clone.run("check").code, strict(clone), "without --filter" in clone.skipped()) == (1, 1, True)
    clone.git("show", "origin/main:.mcp.json")
    assert clone.found() == ERROR


def test_a_base_that_was_not_fetched_fails(project):
    project.env["GITHUB_BASE_REF"] = "unfetched"
    result = project.run("check")
    assert (result.code, "`unfetched`" in result.err, "No findings" in result.err) == (1, True, False)
    assert project.run("check", "--select", "invalid-config").code == 0


def test_without_git_a_repository_fails_and_a_plain_folder_does_not(project):
    project.env["PATH"] = str(project.home)
    assert (project.run("check").code, strict(project), "git is not installed" in project.skipped()) == (1, 1, True)
    shutil.rmtree(project.path(".git"))
    assert (strict(project), "not in a git repository" in project.skipped()) == (0, True)


def test_a_folder_that_git_refuses_fails(project):
    project.write({"sub/b.txt": ""}).env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert project.run("check", cwd=project.path("sub")).code == 1
    assert "safe.directory" in project.skipped()


def test_a_work_tree_whose_repository_is_out_of_reach_fails(folder):
    folder.write({".git": "gitdir: /nowhere/.git/worktrees/a\n", "a.md": CALL})
    assert folder.run("check").code == 1


@pytest.fixture
def encrypted(repo):
    """Every config and doc is stored through a filter that leaves a trace when it runs."""
    for key, command in {"clean": "base64", "smudge": "base64 -d"}.items():
        repo.git("config", f"filter.crypt.{key}", f"touch ../ran; {command}")
    repo.git("config", "filter.crypt.required", "true")
    repo.commit({".gitattributes": "*.json filter=crypt\n*.md filter=crypt\n", ".mcp.json": BOTH, "a.md": CALL})
    repo.path("../ran").unlink()
    return repo


@not_on_windows("the filter is a shell command")
def test_a_filtered_config_fails_only_once_it_is_changed(encrypted):
    assert (strict(encrypted), "through a filter" in encrypted.skipped()) == (0, True)
    assert (strict(encrypted.write({".mcp.json": KEPT})), "through a filter" in encrypted.skipped()) == (1, True)


@not_on_windows("the filter is a shell command")
def test_in_a_hook_a_filtered_doc_is_read_from_the_disk_and_no_filter_runs(encrypted):
    encrypted.write(RETIRED | {"a.md": CALL.replace("jump", "JUMP")}).env["GIT_INDEX_FILE"] = ".git/index"
    assert ERROR[0] in encrypted.found("check", "--tracked")
    assert not encrypted.path("../ran").exists()


def test_a_filter_that_is_not_installed_hides_nothing(repo):
    repo.commit({".gitattributes": "*.json filter=absent\n", ".mcp.json": BOTH, "a.md": CALL})
    assert repo.write({".mcp.json": KEPT}).found() == ERROR


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_overlooks_is_no_removal(project, flag):
    project.commit(
        {".codex/config.toml": '[mcp_servers.old-nav]\ncommand = "nav"\n[mcp_servers.keep]\ncommand = "keep"'}
    )
    project.git("update-index", flag, ".mcp.json")
    project.write({".mcp.json": KEPT})
    assert (strict(project), strict(project, "--tracked")) == (0, 0)
    assert "git's copy of .mcp.json" in project.run("check").err
    # `drift` is about what the clients on this machine load.
    assert [f["rule"] for f in project.findings("drift", ".mcp.json", ".codex/config.toml")] == ["server-missing"]


@pytest.mark.parametrize("options", [(), ("--sparse-index",)])
def test_a_sparse_checkout_gives_the_full_checkouts_report(project, options):
    project.commit({".cursor/mcp.json": mcp(cur_nav="cur"), "c.md": "Use `mcp__cur-nav__go`.", "docs/b.md": CALL})
    full = project.write({".mcp.json": KEPT}).report()
    project.git("sparse-checkout", "set", *options, "other")
    assert not project.path("docs").exists()
    assert (project.report(), len(full["findings"])) == (full, 2)


def test_a_sparse_partial_clone_says_what_it_has_not_got(project):
    project.commit({".cursor/mcp.json": mcp(cur_nav="cur"), "c.md": "Use `mcp__cur-nav__go`.", "docs/b.md": "Hidden."})
    clone = cloned(project, "--sparse", "--filter=blob:none")
    assert (clone.found(), strict(clone)) == ([], 0)
    assert "of 2 files outside the sparse checkout" in clone.skipped()


def test_fixing_creates_no_file_that_a_sparse_checkout_hides(project):
    project.commit({"docs/b.md": CALL}).git("sparse-checkout", "set", "other")
    result = project.write({".mcp.json": mcp(new_nav="nav", keep="keep")}).run("check", "--fix")
    assert (result.code, project.path("docs").exists(), "new-nav" in project.path("a.md").read_text()) == (
        1,
        False,
        True,
    )


@pytest.fixture
def hooked(project):
    hook = project.write({".git/hooks/pre-commit": "#!/bin/sh\nexec toolrot check --tracked\n"}).path(
        ".git/hooks/pre-commit"
    )
    hook.chmod(0o755)
    return project


def commits(repo, *options, cwd=None):
    done = repo.spawn("git", "commit", "-qm", "step", *options, cwd=cwd)
    assert "internal error" not in done.stderr and "Traceback" not in done.stderr
    return done.returncode == 0


def test_a_stale_line_that_is_mended_but_not_staged_blocks_the_commit(hooked):
    hooked.write({".mcp.json": KEPT}).git("add", ".mcp.json")
    hooked.write({"a.md": "Use rg.\n"})
    assert (commits(hooked), commits(hooked, "-a")) == (False, True)


def test_a_removal_that_is_not_staged_blocks_no_commit(hooked):
    hooked.write({".mcp.json": KEPT, "b.md": "Be brief.\n"}).git("add", "b.md")
    assert (commits(hooked), commits(hooked, ".mcp.json")) == (True, False)


@pytest.mark.parametrize(
    ("staged", "on_disk", "expected"),
    [
        ({".mcp.json": KEPT}, {"a.md": None}, ERROR),
        ({".mcp.json": KEPT}, {".mcp.json": BOTH}, ERROR),
        ({}, {".mcp.json": None}, []),
        ({}, {".mcp.json": "{"}, []),
        (RETIRED | {".mcp.json": KEPT}, {".toolrot.yaml": "exclude: [a.md]"}, ERROR),
        ({".mcp.json": KEPT}, {"a.md": "<!-- toolrot: ignore -->\n" + CALL}, ERROR),
    ],
)
def test_in_a_hook_every_file_is_read_as_staged(project, staged, on_disk, expected):
    project.write(staged).git("add", "-A")
    project.write(on_disk).env["GIT_INDEX_FILE"] = ".git/index"
    assert project.found("check", "--tracked") == expected


def test_a_file_that_is_only_meant_to_be_added_is_not_in_the_commit(project):
    project.write({".cursor/mcp.json": "{", "b.md": CALL}).git("add", "--intent-to-add", ".")
    project.env["GIT_INDEX_FILE"] = ".git/index"
    assert (project.found("check", "--tracked"), project.report("check", "--tracked")["files_checked"]) == ([], 2)


def test_a_config_in_a_folder_named_tilde_has_a_history_of_its_own(repo):
    repo.commit({"./~/.mcp.json": BOTH, "./~/a.md": CALL}).write({"./~/.mcp.json": KEPT, "~/.mcp.json": BOTH})
    assert [found for found in repo.found() if "removed" in found] == ["error removed-server ./~/a.md:1"]


def baseline_size(repo):
    repo.run("check", "--write-baseline", "b.json")
    return len(json.loads(repo.path("b.json").read_text())["findings"])


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_without_the_history_keeps_its_baseline(project, option):
    assert baseline_size(project.commit({".mcp.json": KEPT})) == 1
    clone = cloned(project.commit(), option)
    assert "no longer" not in clone.run("check", "--baseline", "b.json").text
    assert baseline_size(clone) == 1


@pytest.mark.parametrize("unseen", [{"a.md": b"\0\1" * 99}, {".mcp.json": "{"}, {"~/.codex/config.toml": None}])
def test_a_run_that_cannot_see_a_file_keeps_the_entries_that_depend_on_it(project, unseen):
    parity = {".toolrot.yaml": "parity: {files: [.mcp.json, ~/.codex/config.toml]}"}
    project.commit({".mcp.json": KEPT, "~/.codex/config.toml": '[mcp_servers.other]\ncommand = "x"'} | parity)
    baseline_size(project)
    before = json.loads(project.path("b.json").read_text())["findings"]
    baseline_size(project.write(unseen))
    after = json.loads(project.path("b.json").read_text())["findings"]
    assert (len(before) >= 2, [entry for entry in before if entry not in after]) == (True, [])


def test_stale_baseline_entries_are_one_note_and_are_dropped(project):
    docs = dict.fromkeys(("a.md", "b.md", "c.md", "d.md", "e.md"), CALL)
    assert baseline_size(project.commit(docs | {".mcp.json": KEPT})) == 5
    project.write(dict.fromkeys(docs, "Be brief.") | {"e.md": None})
    notes = [line for line in project.run("check", "--baseline", "b.json").err.splitlines() if "no longer" in line]
    assert (len(notes), "5 baseline entries" in notes[0], baseline_size(project)) == (1, True, 0)


SERVER = 'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("shop")\n'
TOOL = "@mcp.tool()\ndef {}(): ...\n"


@PARTIAL
def test_an_own_server_whose_base_cannot_be_read_fails(repo, option):
    kept = SERVER + TOOL.format("get_price")
    repo.commit({"server.py": kept + TOOL.format("old_price"), "a.md": "Be brief."}).git("switch", "-qc", "topic")
    clone = cloned(repo.commit({"server.py": kept}), option)
    assert strict(clone) == 0
    clone.env["GITHUB_BASE_REF"] = "main"
    assert strict(clone) == 1
    clone.git("show", "origin/main:server.py")
    assert strict(clone) == 0


def test_packs_replies_and_named_files_are_read_from_git_where_the_checkout_hides_them(repo):
    config = "packs: [team]\nreview: {outputs: [reviews/*.txt]}\n"
    repo.commit({".toolrot.yaml": config, "team/a.yaml": RETIRED[".toolrot.yaml"], "docs/a.md": CALL})
    full = repo.commit({"reviews/a.txt": "Fine."}).found()
    repo.git("sparse-checkout", "set", "other")
    assert (repo.found(), len(full), repo.found("check", "docs/a.md")) == (full, 2, full[:1])


def test_no_source_reads_the_disk_by_itself():
    direct = re.compile(r"files\.(read_|require_|open_)|\.read_(bytes|text)\(|os\.path\.(isfile|exists)")
    # `lock` starts servers as the disk has them.
    sources = (path for path in ROOT.glob("src/toolrot/sources/**/*.py") if path.parent.name != "lock")
    assert [path.name for path in sources if direct.search(path.read_text("utf-8"))] == []
