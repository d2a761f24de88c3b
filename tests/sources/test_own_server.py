"""Tools that left the repository's own server, or that it never had."""

import json

import pytest
from support import mcp

from toolrot.facts.scan import Scan
from toolrot.sources.own_server.reader import OwnSource

HEADER = 'from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("desk")\n'
DOC = "Join them with `merge_tickets`.\n"
ERROR, WARNING = ["error removed-tool AGENTS.md:1"], ["warning removed-tool AGENTS.md:1"]


def server(*tools, more=""):
    return HEADER + "".join(f"\n@mcp.tool()\ndef {tool}(): ...\n" for tool in tools) + more


BEFORE = {"server.py": server("list_tickets", "merge_tickets"), "AGENTS.md": DOC}
AFTER = {"server.py": server("list_tickets")}
LAUNCH = {".mcp.json": mcp(help={"command": "python", "args": ["server.py"]})}


def test_an_error_in_the_change_in_hand_and_a_warning_afterwards(repo):
    repo.commit(BEFORE).write(AFTER)
    (finding,) = repo.findings()
    assert (finding["severity"], finding["server"], finding["tool"]) == ("error", "desk", "merge_tickets")
    assert "left server.py in this change" in json.dumps(finding)
    repo.commit()
    assert repo.found() == WARNING
    assert repo.found("check", "--since", "HEAD~") == ERROR


def test_a_tool_that_came_back_is_live(repo):
    assert repo.commit(BEFORE).commit(AFTER).commit(BEFORE).found() == []


def test_tools_that_moved_to_a_dependency_are_silent(repo):
    tests = {"tests/test_desk.py": 'call("merge_tickets")\ncall("list_tickets")\n'}
    repo.commit(BEFORE | tests).commit({"server.py": None})
    assert repo.found() == []
    assert repo.write({"tests/test_desk.py": None}).found() == ["warning removed-server AGENTS.md:1"]


def test_a_deleted_server_goes_with_its_tools_and_leaves_its_neighbour(repo):
    other = server("get_page").replace("desk", "wiki")
    doc = DOC + "Then `mcp__desk__anything`.\nRead with `mcp__wiki__get_page`.\n"
    repo.commit({"desk/server.py": BEFORE["server.py"], "wiki/server.py": other, "AGENTS.md": doc})
    repo.write({"desk/server.py": None})
    assert repo.found() == ["error removed-server AGENTS.md:1", "error removed-server AGENTS.md:2"]
    assert repo.write({".mcp.json": mcp(desk={"command": "uvx", "args": ["desk-mcp"]})}).found() == []


def test_a_server_that_moved_under_another_name_is_not_deleted(repo):
    repo.commit(BEFORE | {"AGENTS.md": "Call `mcp__desk__list_tickets`.\n"})
    assert repo.write({"server.py": None, "app.py": server("list_tickets").replace("desk", "Help")}).found() == []


def test_spring_tools_count_with_the_server_starter(repo):
    path, kept = "src/main/java/com/example/Desk.java", "@Tool void list_tickets() {}\n"
    pom = "<artifactId>desk</artifactId><artifactId>spring-ai-starter-mcp-server</artifactId>"
    repo.commit({"pom.xml": pom, path: kept + "@Tool void merge_tickets() {}\n", "AGENTS.md": DOC})
    assert repo.write({path: kept}).found() == ERROR


@pytest.mark.parametrize("folder", ["tests", "skills/build/scripts"])
def test_sample_servers_are_not_the_projects(repo, folder):
    path = f"{folder}/server.py"
    assert repo.commit({path: BEFORE["server.py"], "AGENTS.md": DOC}).write({path: AFTER["server.py"]}).found() == []


def test_a_rename_is_fixed_under_each_prefix(repo):
    described = server("list_tickets", more='@mcp.tool(description="Joins two tickets")\ndef {}(): ...\n')
    doc = "Call `{0}`.\nCall `mcp__help__{0}`.\nCall `mcp__Desk__{0}`.\nCall `mcp__other__merge_tickets`.\n"
    repo.commit(LAUNCH | {"server.py": described.format("merge_tickets"), "AGENTS.md": doc.format("merge_tickets")})
    repo.write({"server.py": described.format("join_tickets")})
    assert repo.found() == [f"error removed-tool AGENTS.md:{line}" for line in (1, 2, 3)]
    repo.run("check", "--fix")
    assert repo.path("AGENTS.md").read_text() == doc.format("join_tickets")


def test_a_bare_name_counts_where_it_stood_before_the_removal(repo):
    repo.commit(BEFORE).commit(AFTER)
    moved = "- Join them with `merge_tickets`.\n"
    later = 'Pass `action="merge_tickets"` to the tool.\nFirst call `merge_tickets`.\nSee `mcp__desk__merge_tickets`.\n'
    repo.commit({"AGENTS.md": None, "docs/AGENTS.md": moved + later})
    assert [finding["line"] for finding in repo.findings()] == [1, 3, 4]


def test_a_name_that_means_other_code_is_left_alone(repo):
    doc = "The store's methods are `save` and `merge_tickets`.\n\n```yaml\non: merge_tickets\n```\n"
    doc += "```js\nmerge_tickets({ a: 1 })\n```\n"
    assert repo.commit(BEFORE | {"AGENTS.md": doc}).write(AFTER).found() == ["error removed-tool AGENTS.md:7"]


def test_an_ordinary_word_needs_its_line_to_speak_of_tools(repo):
    doc = "Use the `merge` tool.\nThen `merge` the branch.\nOr `mcp__desk__merge`.\n"
    repo.commit({"server.py": server("list_tickets", "merge"), "AGENTS.md": doc}).write(AFTER)
    assert [finding["line"] for finding in repo.findings()] == [1, 3]


@pytest.mark.parametrize("written", ["mcp__desk__merge", "desk.merge_tickets", "mcp_desk_merge_tickets"])
def test_a_lost_tool_joined_to_its_server(repo, written):
    before = {"server.py": server("list_tickets", "merge", "merge_tickets"), "AGENTS.md": f"Then {written} once.\n"}
    assert [finding["rule"] for finding in repo.commit(before).write(AFTER).findings()] == ["removed-tool"]


def test_data_files_need_a_qualified_name(repo):
    data = {"routes.yaml": "tools:\n  - merge_tickets\nallow: mcp__desk__merge_tickets\n", "AGENTS.md": "Hello.\n"}
    assert repo.commit(BEFORE | data).write(AFTER).found() == ["error removed-tool routes.yaml:3"]


def test_a_name_that_the_server_never_had(folder):
    folder.write(LAUNCH | AFTER | {"AGENTS.md": "Call `mcp__help__list_ticket`.\nThe help server has 9 tools.\n"})
    (finding,) = folder.findings()
    assert (finding["severity"], finding["rule"]) == ("warning", "unknown-tool")
    assert "the nearest is `list_tickets`" in finding["message"]
    assert folder.write({"lib/extra.py": 'EXTRA = ["list_ticket"]\n'}).found() == []


def test_a_prefix_is_the_servers_by_name_only_if_it_shares_a_tool(folder):
    assert folder.write(AFTER | {"AGENTS.md": "Call `mcp__desk__open_drawer`.\n"}).found() == []
    folder.write({"README.md": "Call `mcp__desk__list_tickets`.\n"})
    assert folder.found() == ["warning unknown-tool AGENTS.md:1"]
    assert folder.write({".mcp.json": mcp(desk={"command": "npx", "args": ["furniture"]})}).found() == []


@pytest.mark.parametrize(("live", "expected"), [(9, ["warning unknown-tool AGENTS.md:1"]), (3, [])])
def test_a_prefix_of_any_name_is_the_servers_if_nearly_all_under_it_is(folder, live, expected):
    tools = [f"get_item_{number}" for number in range(live)]
    doc = "".join(f"Call `mcp__hd__{tool}`.\n" for tool in ["open_drawer", *tools])
    assert folder.write({"server.py": server(*tools), "AGENTS.md": doc}).found() == expected


def test_a_pack_does_not_speak_for_an_own_server_of_the_same_name(folder):
    config = mcp(github={"command": "python", "args": ["server.py"]})
    doc = "Call `mcp__github__get_issue`.\n"
    assert folder.write({"server.py": server("get_issue"), ".mcp.json": config, "AGENTS.md": doc}).found() == []
    assert folder.write({".mcp.json": None, "server.py": server("get_issue").replace("desk", "github")}).found() == []


def test_excluded_source_is_neither_read_nor_missed(repo):
    repo.commit(BEFORE).write({".toolrot.yaml": "exclude: [server.py]\n"})
    assert repo.found() == []
    assert repo.write(AFTER).found() == []


def test_a_live_own_tool_is_not_taken_for_a_removed_servers(repo):
    repo.commit(BEFORE | {".mcp.json": mcp(old_desk="old"), "README.md": "Call `mcp__old-desk__merge_tickets`.\n"})
    assert repo.write({".mcp.json": mcp()}).found() == ["error removed-server README.md:1"]


def test_a_team_adds_a_style(repo):
    style = "sdks:\n  ours:\n    suffixes: [.zig]\n    needles: [offer(]\n    pattern: offer\\(\n    position: 0\n"
    kept = 'offer("list_tickets");\n'
    repo.commit({".toolrot.yaml": style + "    only_mcp: true\n", "AGENTS.md": DOC})
    assert repo.commit({"a.zig": kept + 'offer("merge_tickets");\n'}).write({"a.zig": kept}).found() == ERROR
    result = repo.write({".toolrot.yaml": style.replace("\\(", "(")}).run("check")
    assert result.code == 2
    assert ".toolrot.yaml:5:" in result.err
    assert "regular expression" in result.err


def test_the_cache_never_changes_the_result(repo):
    secret = 'KEY = "sk-not-for-the-cache"\n'
    repo.commit(BEFORE).commit({"server.py": server("list_tickets", more=secret)})
    cold, folder = repo.report(), repo.path(".git/toolrot")
    assert len(cold["findings"]) == 1
    assert repo.report() == cold
    stored = {path: path.read_bytes() for path in folder.iterdir()}
    assert not any(b"not-for-the-cache" in data for data in stored.values())
    for damage in (
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"merge", b"marge"),
        lambda _: b"\xff",
    ):
        for path, data in stored.items():
            path.write_bytes(damage(data))
        assert repo.report() == cold
    for path in stored:
        path.unlink()
    folder.rmdir()
    folder.write_text("a file stands where the folder should be")
    assert repo.report() == cold


def test_the_cache_follows_edits_commits_and_resets(repo):
    assert repo.commit(BEFORE).found() == []
    same_size = BEFORE["server.py"].replace("@mcp.tool()\ndef merge", "#mcp.tool()\ndef merge")
    assert repo.write({"server.py": same_size}).found() == ERROR
    assert repo.commit().found() == WARNING
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert repo.found() == []


@pytest.mark.parametrize("save", [lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16")])
def test_source_as_windows_saves_it(repo, save):
    repo.commit(BEFORE | {"server.py": save(BEFORE["server.py"])})
    assert repo.write({"server.py": save(AFTER["server.py"])}).found() == ERROR


def test_a_sparse_checkout_deletes_nothing(repo):
    repo.commit({"desk/server.py": BEFORE["server.py"], "AGENTS.md": DOC})
    repo.git("sparse-checkout", "set", "docs")
    assert not repo.path("desk").exists()
    assert repo.found() == []


@pytest.mark.parametrize(
    ("option", "skipped", "lines"),
    [("--depth=2", "shallow", [2]), ("--filter=blob:none", "lacks the source", []), ("--filter=tree:0", "lacks", [])],
)
def test_a_clone_uses_what_it_has_and_says_what_it_lacks(repo, tmp_path, option, skipped, lines):
    repo.commit({"server.py": server("a_b", "merge_tickets", "c_d"), "AGENTS.md": DOC + "Call `c_d`.\n"})
    repo.commit({"server.py": server("a_b", "c_d")}).commit({"server.py": server("a_b")})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    repo.git("clone", "-q", option, repo.root.as_uri(), str(clone))
    assert [finding["line"] for finding in repo.findings(cwd=clone)] == lines
    assert skipped in repo.skipped(cwd=clone)
    repo.git("fetch", "-q", *(["--unshallow"] if "depth" in option else ["--refetch", "--no-filter"]), cwd=clone)
    assert [finding["line"] for finding in repo.findings(cwd=clone)] == [1, 2]


@pytest.mark.parametrize(("heading", "expected"), [("Library", []), ("Tools", ["warning removed-tool guide.md:3"])])
def test_a_function_that_outlives_its_tool(repo, heading, expected):
    files = {"core/tickets.py": "def merge_tickets(): ...\n", "guide.md": f"## {heading}\n\n{DOC}", "AGENTS.md": ""}
    assert repo.commit(BEFORE | files).commit(AFTER).found() == expected


def test_a_tool_whose_file_looks_like_a_test(repo):
    repo.commit({"server.py": server("list_tickets", "run_test"), "AGENTS.md": "Call `mcp__desk__run_test`.\n"})
    assert repo.commit(AFTER | {"tools/run_test.py": server("run_test")}).found() == []


def test_a_sample_of_the_servers_code_is_no_call(repo):
    sample = "```js\nif (toolName === 'merge_tickets') {}\n```\n"
    assert repo.commit(BEFORE | {"AGENTS.md": sample}).commit(AFTER).found() == []


@pytest.mark.parametrize(
    ("doc", "line"),
    [
        ("- `list_tickets`: all\n- `merge`: joins two\n- `close_ticket`: ends one\n", 2),
        ("| Name | Does |\n|---|---|\n| `merge` | joins |\n| `list_tickets` | lists |\n| `close_ticket` | ends |\n", 3),
        ("### `list_tickets`\n\nAll.\n\n### `merge`\n\nJoins.\n\n### `close_ticket`\n", 5),
        ("Try `list_tickets`, `merge` and `close_ticket`.\n", 1),
        ("## Tools\n\n1. **`open`**\n2. **`show`**\n3. **`merge`**\n", 5),
        ("## Commands\n\n- `open`\n- `show`\n- `merge`\n", None),
        ("- `list_tickets`\n- `close_ticket`\n\nIn git:\n\n- `merge`\n- `rebase`\n", None),
        ("- `list_tickets`\n  - `merge`: an argument\n- `close_ticket`\n", None),
        ("After `list_tickets` and `close_ticket`, set the mode to `merge`.\n", None),
    ],
)
def test_an_ordinary_word_counts_in_a_list_of_the_servers_tools(repo, doc, line):
    kept = ("list_tickets", "close_ticket", "open", "show")
    repo.commit({"server.py": server(*kept, "merge"), "README.md": doc}).write({"server.py": server(*kept)})
    assert repo.found() == ([f"warning removed-tool README.md:{line}"] if line else [])


@pytest.mark.parametrize(("tool", "expected"), [("merge_tickets", ["error removed-server a.md:1"]), ("other_job", [])])
def test_a_deleted_server_under_the_key_that_its_users_gave_it(repo, tool, expected):
    files = {"desk/server.py": BEFORE["server.py"].replace('"desk"', '"desk-mcp"'), "a.md": f"`mcp__desk__{tool}`\n"}
    assert repo.commit(files).write({"desk/server.py": None}).found() == expected


def test_tools_that_keep_their_descriptions_under_built_names_are_not_lost(repo):
    def source(key, prefix, jobs=("merge_pages", "split_pages")):
        tools = (f'{{ {key}: "{prefix}{n}", description: "Does the {n} job", inputSchema }},' for n in jobs)
        listing = "all.map((each) => ({ name: each.full, inputSchema }));"
        return f'new McpServer({{ name: "desk" }}).tool("desk_ping", ping);\n[{" ".join(tools)}];\n{listing}\n'

    repo.commit({"mcp/server.ts": source("name", "hub."), "AGENTS.md": "Call `hub.merge_pages`.\n"})
    assert repo.write({"mcp/server.ts": source("action", "")}).found() == []
    assert repo.write({"mcp/server.ts": source("name", "hub.").replace("merge_pages", "sort_books")}).found() == ERROR


@pytest.mark.parametrize("remark", ["(coming soon)", "- planned", "(when implemented)"])
def test_a_tool_that_is_said_to_be_planned_is_not_unknown(folder, remark):
    doc = f"- `mcp__help__split_ticket` {remark}\n- `mcp__help__join_tickets`\n"
    assert folder.write({**AFTER, **LAUNCH, "a.md": doc}).found() == ["warning unknown-tool a.md:2"]


def test_a_tool_that_gained_the_servers_name_is_live_under_it(repo):
    doc = "Call `desk_merge_tickets`.\nCall `merge_tickets`.\n"
    repo.commit({"server.py": server("merge_tickets"), "AGENTS.md": doc})
    assert repo.write({"server.py": server("desk_merge_tickets")}).found() == ["error removed-tool AGENTS.md:2"]


def test_the_docs_are_not_read_once_more_for_each_lost_tool(repo, monkeypatch):
    passes, real = [], Scan._later_pass
    monkeypatch.setattr(Scan, "_later_pass", lambda scan: passes.append(1) or real(scan))
    repo.commit(BEFORE | {"server.py": server("list_tickets", "merge_tickets", *(f"job_{n}" for n in range(20)))})
    assert repo.write(AFTER).found() == ERROR
    assert len(passes) <= 3


def test_prose_about_a_deleted_server_with_two_keys_is_one_finding(repo):
    doc = "`mcp__desk__merge_tickets`\n\nAsk the Desk MCP server.\n"
    repo.commit({"app/server.py": BEFORE["server.py"].replace('"desk"', '"desk-mcp"'), "a.md": doc})
    assert [finding["line"] for finding in repo.write({"app/server.py": None}).findings()] == [1, 3]


@pytest.mark.parametrize(("title", "expected"), [("# Async in Rust", []), ("# Calling the tools", ["a.md"])])
def test_sample_code_in_a_doc_about_something_else(repo, title, expected):
    repo.commit({"server.py": BEFORE["server.py"], "a.md": f"{title}\n\n```rust\nmerge_tickets().await\n```\n"})
    assert [finding["path"] for finding in repo.write(AFTER).findings()] == expected


@pytest.mark.parametrize(
    ("title", "expected"), [("Desk MCP Server", []), ("Desk", ["error removed-server AGENTS.md:1"])]
)
def test_a_project_that_is_a_server_does_not_lose_every_tool(repo, title, expected):
    assert repo.commit(BEFORE | {"README.md": f"# {title}\n"}).write({"server.py": None}).found() == expected


@pytest.mark.parametrize(
    "namesake",
    [
        {"prompts.py": 'from server import mcp\n@mcp.prompt(name="merge_tickets")\ndef ask(): ...\n'},
        {
            "pyproject.toml": '[project]\nname = "desk"\n',
            "wrapper/package.json": '{"name": "wrapper"}',
            "wrapper/tools/merge.ts": 'api.registerTool({ name: "merge_tickets", parameters: {} });\n',
        },
    ],
)
def test_a_prompt_or_another_packages_tool_of_the_same_name_keeps_no_tool_alive(repo, namesake):
    assert repo.commit(BEFORE | namesake).write(AFTER).found() == ERROR


def test_a_check_that_sees_a_removal_counts_the_lines_that_it_does_not_report(repo):
    repo.commit(BEFORE | {"CHANGELOG.md": "- `merge_tickets`\n- merge tickets again\n"}).write(AFTER)
    (note,) = (note for note in repo.report()["notes"] if note.startswith("not reported"))
    assert "2 other lines in 1 file" in note
    assert "`toolrot tools desk/merge_tickets`" in note
    assert repo.commit().report()["notes"] == []


def test_source_is_searched_only_for_a_word_that_a_doc_puts_as_a_tool(repo, monkeypatch):
    asked, in_code = [], OwnSource.in_code
    monkeypatch.setattr(OwnSource, "in_code", lambda self, names: asked.extend(names) or in_code(self, names))
    doc = "`list_tickets` gives each `ticket_number`.\n\nOn the desk server, call `close_ticket`.\n"
    repo.commit({"server.py": server("list_tickets", "merge_tickets"), "CLAUDE.md": doc})
    assert (repo.found(), asked) == (["warning unknown-tool CLAUDE.md:3"], ["close_ticket"])
