"""What a newcomer meets: each thing is said once, and nothing that is said misleads."""

import json
import re
import shlex
import sys

import pytest
from support import call, mcp, not_on_windows, screen

THREE = {name: {"command": name} for name in ("alpha", "beta", "gamma")}
SERVER = 'from mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP("desk")\n'


def tool(name):
    return f"\n@mcp.tool()\ndef {name}(): ...\n"


def test_a_mistyped_command_gets_the_nearest(folder):
    result = folder.run("chek")
    assert (result.code, "there is no command `chek`; did you mean `check`?" in result.err) == (2, True)


def test_a_mistyped_audit_does_not_pass_for_a_finished_clean_up(folder):
    folder.write({".mcp.json": mcp(code_map="map"), "a.md": "Fine.\n"})
    assert folder.report("audit", "code-mpa")["notes"] == ["nothing here names `code-mpa`; did you mean `code-map`?"]
    assert folder.report("audit", "wiki")["notes"] == ["nothing here names `wiki`; is it spelt right?"]
    assert "did you mean" not in folder.run("audit", "code-map1=code-map").err


def test_a_clean_repository_gets_no_baseline(folder):
    result = folder.write({"a.md": "Fine.\n"}).run("init", "--baseline")
    assert (result.code, "no baseline was written" in result.err) == (0, True)
    assert not folder.path(".toolrot-baseline.json").exists()
    assert folder.report()["notes"] == []


def test_a_baseline_whose_findings_are_mended_is_emptied_and_then_silent(folder):
    folder.write({".toolrot.yaml": "retired: [{server: old-nav}]\n", "a.md": "Call `mcp__old-nav__jump`.\n"})
    folder.run("init", "--baseline")
    folder.write({"a.md": "Fine.\n"}).run("init", "--baseline")
    assert json.loads(folder.path(".toolrot-baseline.json").read_text())["findings"] == []
    assert folder.report()["notes"] == []


@pytest.mark.parametrize("path", [".toolrot.yaml", "policy", "policy/team.yaml", "toolrot.lock"])
def test_its_own_files_can_be_checked_by_name(folder, path):
    folder.write({".toolrot.yaml": "packs: [policy]\n", "policy/team.yaml": "elsewhere: [wiki]\n"})
    folder.write({"toolrot.lock": '{"version": 1, "servers": {}}'})
    assert (folder.run("check", path).code, folder.report("check", path)["files_checked"]) == (0, 1)
    assert [folder.run("check", *whole).code for whole in ([], ["."])] == [2, 2]


@pytest.mark.parametrize("name", [".toolrot.yaml", "toolrot.lock"])
def test_its_own_files_can_be_checked_on_stdin(folder, name):
    good = "elsewhere: [wiki]\n" if name.endswith("yaml") else '{"version": 1, "servers": {}}'
    folder.write({name: good})
    assert [folder.run("check", "--stdin-filename", name, stdin=text).code for text in (good, "[oops")] == [0, 2]


def test_an_excluded_file_teaches_nothing_at_an_old_commit(repo):
    docs = {"made/a.md": "Call `mcp__code-map__find_callers`.\n", "a.md": "Call `find_callers`.\n"}
    repo.commit({".mcp.json": mcp(code_map="map", notes="notes"), **docs}).write({".mcp.json": mcp(notes="notes")})
    repo.git("config", "grep.lineNumber", "true")
    assert "error removed-server a.md:1" in repo.write({"made/a.md": None}).found()
    assert repo.write({".toolrot.yaml": "exclude: [made/]\n"}).found() == []


@not_on_windows("locales are set otherwise there")
def test_old_commits_are_searched_in_an_ascii_locale(repo):
    moved = "Étape-numéro-deux-et-demie-après-le-café: `mcp__code-map__graph`.\n"
    repo.commit({".mcp.json": mcp(code_map="map", notes="notes"), "a.md": moved})
    repo.commit({".mcp.json": mcp(notes="notes")}).write({"a.md": None, "b.md": moved})
    repo.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = repo.spawn(sys.executable, "-m", "toolrot", "check")
    assert (done.returncode, "b.md:1:44: warning[removed-server]" in done.stdout) == (0, True), done


def test_an_own_server_that_lost_a_tool_is_not_called_undeclared(repo):
    repo.commit({"server.py": SERVER + tool("list_tickets") + tool("merge_tickets")})
    repo.commit({"a.md": "Call `mcp__desk__merge_tickets`.\n"}).write({"server.py": SERVER + tool("list_tickets")})
    assert (repo.found(), repo.report()["undeclared"]) == (["error removed-tool a.md:1"], [])


def test_the_servers_of_a_broken_config_are_not_called_undeclared(folder):
    folder.write({".mcp.json": '{"mcpServers": {"wiki-base": {"command": "w"},}}', "a.md": "`mcp__wiki-base__read`\n"})
    assert (folder.found(), folder.report()["undeclared"]) == (["error invalid-config .mcp.json:1"], [])


@pytest.mark.parametrize(
    ("path", "key", "says"),
    [
        (".mcp.json", "servers", "Claude Code ignores `alpha`, `beta`, `gamma` under `servers`"),
        (".vscode/mcp.json", "mcpServers", "VS Code ignores `alpha`, `beta`, `gamma` under `mcpServers`"),
        (".claude/settings.json", "mcpServers", "Claude Code does not load `alpha`, `beta`, `gamma` from this file"),
    ],
)
def test_servers_in_the_wrong_place_make_one_finding(folder, path, key, says):
    [finding] = folder.write({path: json.dumps({key: THREE})}).findings()
    assert finding["message"].startswith(says)


def test_client_entries_in_its_own_config_make_one_mistake(folder):
    [line] = folder.write({".toolrot.yaml": json.dumps({"servers": THREE})}).run("check").err.splitlines()
    assert line.endswith("how to start a server goes in a client's config")


def test_that_codex_has_no_servers_is_said_once(repo):
    repo.commit({".mcp.json": mcp(notes="notes"), ".codex/config.toml": 'model = "x"\n'})
    assert repo.skipped() == ".codex/config.toml declares no servers"


@pytest.mark.parametrize("bad", ['{"type": "user", "mess', '{"type": oops}', 'ent": []}}'])
@pytest.mark.parametrize("after", ["", call("mcp__notes__find")])
def test_a_bad_row_of_a_transcript_is_reported(folder, bad, after):
    folder.write({"a.md": "Fine.\n", "~/run.jsonl": f"{call('mcp__notes__save')}[warn] slow\n{bad}\n{after}"})
    says = "~/run.jsonl: the row on line 4 is cut off, malformed or too large, and was left out"
    assert folder.skipped("usage", "~/run.jsonl") == says
    assert says in folder.report("review", "~/run.jsonl")["notes"]


def test_a_list_of_causes_is_left_out_where_it_would_repeat_the_findings(folder):
    names = [f"old-nav{number}" for number in range(14)]
    folder.write({".toolrot.yaml": json.dumps({"retired": [{"server": name} for name in names]})})
    result = folder.write({"a.md": "".join(f"Call `mcp__{name}__jump`.\n\n" for name in names)}).run("check")
    assert (len(result.out.splitlines()), "causes" in result.err) == (14, False)


def test_the_next_step_of_an_audit_is_a_command_that_makes_the_renames(folder):
    folder.write({"a.md": "Call `mcp__old-nav__jump`.\n\n" * 13})
    said = folder.run("audit", "old-nav=nav", "--tools", "jump,hop").err
    step = re.search(r"next: run `toolrot (audit [^`]+)`", said)[1]
    assert folder.run(*shlex.split(step)).code == 0
    assert folder.path("a.md").read_text() == "Call `mcp__nav__jump`.\n\n" * 13


def test_likely_renames_point_to_the_flag_that_makes_them(folder):
    folder.write({".toolrot.yaml": "retired: [{server: old-nav, renamed_to: nav}]\n"})
    said = folder.write({"a.md": "Ask the `old-nav` MCP server.\n\n" * 13}).run("check").err
    assert "next: run `toolrot check --fix --unsafe-fixes`" in said
    assert "note: --fix --unsafe-fixes may rewrite 13 likely mentions" in said


def test_a_preview_gives_its_help_once(folder):
    folder.write({".mcp.json": mcp(code_map="map"), "a.md": "Call `mcp__code-map__graph`.\n\n" * 3})
    said = folder.run("remove", "code-map", "--use", "ripgrep", "--diff").err
    assert (said.count("error[removed-server]"), said.count("use ripgrep")) == (3, 1)


def test_lines_with_a_fix_fit_a_narrow_terminal(folder):
    folder.write({".toolrot.yaml": "retired: [{server: old-navigator, renamed_to: new-navigator}]\n"})
    folder.write({".claude/commands/scan.md": "Call `mcp__old-navigator__jump_to_line`.\n\n" * 13})
    folder.env |= {"FORCE_COLOR": "1", "COLUMNS": "80"}
    assert max(map(len, screen(folder.run("check")).splitlines())) <= 80


@pytest.mark.parametrize("command", [["tools"], ["check", "--diff"]])
def test_every_command_gives_files_that_are_skipped_for_one_reason_one_line(folder, command):
    folder.write({"a.md": "Fine.\n"} | {f"{number}.md": b"\x00\x01\x02" * 9 for number in range(5)})
    assert folder.run(*command).err.count("binary") == 1
