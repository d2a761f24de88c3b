"""What is found with no config: plugins, templates, packs, near misses, and what history remembers."""

import json

import pytest
from support import mcp

CALL = "Call `mcp__old-nav__jump`.\n"


def plugin(name, folder="kit/", **servers):
    return {f"{folder}.claude-plugin/plugin.json": json.dumps({"name": name}), f"{folder}.mcp.json": mcp(**servers)}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json.tmpl", '{"mcpServers": {\n{{- if .Win}}\n"keep": {"command": {{ .Cmd }}},\n{{- end}}\nENTRY}}'),
        ("config/mcp.json.j2", '{"mcpServers": {ENTRY {% if a %}, "keep": {"env": {"A": {{ a }}}}{% endif %}}}'),
        (".rulesync/mcp.json", '{"mcpServers": {"keep": {"env": {"old-nav": {}}}, ENTRY}}'),
        (".github/workflows/a.yml", """- run: echo '{"mcpServers": {"keep": {"x": "${{ secrets.A }}"}, ENTRY}}'"""),
    ],
)
def test_a_server_leaves_a_file_that_no_client_reads(repo, path, text):
    repo.commit({path: text.replace("ENTRY", '"old-nav": {"command": "nav"}'), "a.md": CALL + "`mcp__keep__go`\n"})
    assert repo.found() == []
    repo.write({path: text.replace("ENTRY", "")})
    assert repo.found() == ["warning removed-server a.md:1"]
    assert repo.commit().found() == repo.found() == ["warning removed-server a.md:1"]


@pytest.mark.parametrize(
    ("path", "before"),
    [
        ("home/config.toml.tmpl", '[mcp_servers.keep]\nx = {{ a }}\n[mcp_servers."old-nav"]\ncommand = "nav"\n'),
        ("mcp.yaml", "mcpServers:\n  keep:\n    env:\n      a: b\n  old-nav:\n    command: nav\n"),
    ],
)
def test_tables_of_servers_in_toml_and_yaml(repo, path, before):
    repo.commit({path: before, "a.md": CALL}).commit({path: before.replace("old-nav", "other")})
    assert repo.found() == ["warning removed-server a.md:1"]


@pytest.mark.parametrize("other", [".mcp.json", "b/mcp.json.tmpl"])
def test_a_server_that_another_file_still_lists(repo, other):
    repo.commit({"mcp.json.tmpl": mcp(old_nav="nav"), other: mcp(old_nav="nav"), "a.md": CALL})
    assert repo.commit({"mcp.json.tmpl": mcp()}).found() == []


def test_an_example_is_nobodys_set_up(repo):
    repo.commit({"examples/mcp.json": mcp(old_nav="nav"), "a.md": CALL})
    assert repo.commit({"examples/mcp.json": mcp()}).found() == []


def test_a_nested_config_deleted_long_ago_speaks_for_its_folder_only(repo):
    repo.commit({"app/.mcp.json": mcp(old_nav="nav"), "app/a.md": CALL, "a.md": CALL})
    assert repo.found() == []  # The cache now ends before the deletion.
    repo.commit({"app/.mcp.json": None}).commit({"b.md": "More.\n"})
    assert repo.found() == ["warning removed-server app/a.md:1"]


def test_a_plugin_renamed_twice_is_fixed_to_its_last_name(repo):
    repo.commit(plugin("one", maps="m") | {"kit/skills/a/SKILL.md": "Call `mcp__plugin_one_maps__route`.\n"})
    repo.commit(plugin("two", maps="m")).commit(plugin("My.Kit", atlas="m"))
    assert repo.found() == ["warning removed-server kit/skills/a/SKILL.md:1"]
    repo.commit(plugin("three", atlas="m")).commit(plugin("two", maps="m")).run("check", "--fix")
    assert repo.path("kit/skills/a/SKILL.md").read_text() == "Call `mcp__plugin_two_maps__route`.\n"


def test_a_plugin_that_moves_or_leaves_keeps_its_names(repo):
    repo.commit(plugin("kit", maps="m") | {"a.md": "Call `mcp__plugin_kit_maps__route`.\n"})
    gone = dict.fromkeys(plugin("kit"))
    assert repo.commit(gone | plugin("kit", "moved/", maps="m")).found() == []


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("kit/agents/a.md", "---\ndisallowedTools: mcp__maps__wipe\n---\n", 1),
        ("kit/skills/a/SKILL.md", "---\nallowed-tools:\n  - mcp__maps__*\n---\n", 1),
        ("kit/hooks/hooks.json", '{"hooks": {"PreToolUse": [{"matcher": "mcp__maps__.*"}]}}', 1),
        ("kit/agents/a.md", "---\ntools: mcp__maps__route, mcp__plugin_kit_maps__*\n---\n", 0),
        ("kit/skills/a/SKILL.md", "Call `mcp__maps__route`.\n", 1),
        ("kit/skills/a/SKILL.md", "Call `mcp__plugin_kit_maps__route`.\n\nOr `mcp__maps__route`.\n", 0),
        (".claude/agents/a.md", "---\ntools: mcp__maps__route\n---\n", 0),
    ],
)
def test_the_short_form_in_a_plugins_own_lists(folder, path, text, count):
    assert len(folder.write(plugin("kit", maps="m") | {path: text}).found("check", "--select", "wrong-prefix")) == count
    assert folder.write({".mcp.json": mcp(maps="m")}).found("check", "--select", "wrong-prefix") == []


@pytest.mark.parametrize(
    ("path", "written", "is_wrong"),
    [
        ("a.md", "page-probe-server", True),
        ("a.md", "mcp-page-probe", True),
        ("a.md", "Page-Probe", True),
        ("a.md", "page-probe-v2", True),
        ("CLAUDE.md", "page_probe", True),
        ("AGENTS.md", "page_probe", False),
        ("a.md", "page_probe", False),
        ("a.md", "page-probe-dev", False),
        ("a.md", "page", False),
    ],
)
def test_near_misses(folder, path, written, is_wrong):
    folder.write({".mcp.json": mcp(page_probe="p"), path: f"Call `mcp__{written}__snap`.\n"})
    assert folder.found() == [f"warning wrong-prefix {path}:1"] * is_wrong
    folder.run("check", "--fix")
    assert ("mcp__page-probe__snap" in folder.path(path).read_text()) == is_wrong


@pytest.mark.parametrize(
    "files",
    [
        {".mcp.json": mcp(probe_mcp="p", probe_server="q")},
        {".mcp.json": mcp(probe_mcp="p"), "README.md": "Add it with `claude mcp add probe -- npx probe`.\n"},
        {".mcp.json": mcp(probe_mcp="p"), "README.md": f"```json\n{mcp(probe='p')}\n```\n"},
    ],
)
def test_no_near_miss_where_the_name_may_be_meant(folder, files):
    assert folder.write({"a.md": "Call `mcp__probe__snap`.\n", **files}).found() == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("---\ntools: [get_issue_comments, list_pull_requests]\n---\n", 1),
        ("Call `mcp__github__get_issue_comments`.", 1),
        ("Read the GitHub issue with the `get_issue_comments` tool.", 1),
        ("Our tracker's API has `get_issue_comments`.", 0),
        ("We use the GitHub MCP.\n\n## Tracker MCP\n\nCall `get_issue_comments`.", 0),
        ("Start `@modelcontextprotocol/server-github`, and call `mcp__github__update_issue`.", 0),
    ],
)
def test_a_pack_applies_to_a_server_that_only_the_docs_name(folder, text, count):
    assert len(folder.write({"a.md": text}).found()) == count


def test_a_host_runs_its_own_version(folder):
    workflow = "- uses: anthropics/claude-code-action@v1\n  with: {claude_args: --allowedTools mcp__github__TOOL }\n"
    assert folder.write({".github/workflows/a.yml": workflow.replace("TOOL", "update_issue")}).found() == []
    older = workflow.replace("TOOL", "get_pull_request_comments")
    assert len(folder.write({".github/workflows/a.yml": older}).found()) == 1


@pytest.fixture
def removed(repo):
    """`old-nav` left two commits ago."""
    entry = {"command": "npx", "args": ["-y", "@acme/wayfinder-mcp"]}
    prose = "Ask the old-nav MCP server.\n\nOr the Wayfinder MCP.\n\nStart `@acme/wayfinder-mcp` first.\n"
    repo.commit({".mcp.json": mcp(old_nav=entry), "a.md": CALL, "prose.md": prose})
    return repo.commit({".mcp.json": mcp()}).commit({"other.md": "More.\n"})


def test_the_package_and_display_name_come_from_history(removed):
    assert [f["line"] for f in removed.findings("check", "prose.md")] == [1, 3, 5]


def test_only_an_added_line_makes_an_old_removal_an_error(removed):
    removed.write({"a.md": "Always `mcp__old-nav__peek`.\n", "moved.md": f"  {CALL}", "prose.md": None})
    assert removed.found() == ["error removed-server a.md:1", "warning removed-server moved.md:1"]
    assert removed.commit().found() == ["warning removed-server a.md:1", "warning removed-server moved.md:1"]
    assert removed.found("check", "--since", "HEAD~1")[0] == "error removed-server a.md:1"


def test_prose_that_was_written_after_the_removal_is_about_something_else(removed):
    removed.commit({"b.md": "This is faster than the old-nav MCP server.\n"})
    assert removed.found("check", "b.md") == []


@pytest.mark.parametrize("state", ["warm", "corrupt", "unwritable"])
def test_the_cache_changes_no_result(removed, state):
    cold, cache = removed.report(), removed.path(".git/toolrot")
    for path in cache.iterdir():
        if state == "corrupt":
            path.write_bytes(path.read_bytes()[:-9] + b"[]")
        elif state == "unwritable":
            path.unlink()
    if state == "unwritable":
        cache.rmdir()
        cache.write_text("A file is in the way.")
    assert removed.report() == cold


def test_a_rename_that_also_changes_the_version(repo):
    def pinned(version):
        return {"command": "npx", "args": ["-y", f"@acme/nav-mcp@{version}"]}

    repo.commit({".mcp.json": mcp(old_nav=pinned("1.4.0")), "a.md": CALL}).write({".mcp.json": mcp(go=pinned("2.0.0"))})
    assert repo.findings()[0]["replacement"] == "mcp__go__jump"


@pytest.mark.parametrize("text", ["`mcp--old-nav--jump`", '"mcp:old-nav:jump"', "---\ntools: ['@old-nav/jump']\n---"])
def test_the_spellings_of_roo_zed_and_kiro(folder, text):
    folder.write({".toolrot.yaml": "retired: [{server: old-nav}]\n", "a.md": text})
    assert [f["severity"] for f in folder.findings()] == ["error"]


@pytest.mark.parametrize(
    "files",
    [
        {".mcp.json": mcp(), ".claude-plugin/marketplace.json": f'{{"plugins": [{mcp(old_nav="nav")}]}}'},
        {".mcp.json": None, ".mcp.json.example": mcp(old_nav="nav")},
        {".mcp.json": mcp(), "ci/servers.json": mcp(old_nav="nav"), "run.sh": "claude --mcp-config ./ci/servers.json"},
    ],
)
def test_a_server_that_only_moved(repo, files):
    assert repo.commit({".mcp.json": mcp(old_nav="nav"), "a.md": CALL}).write(files).found() == []


def test_a_server_that_a_plugin_now_supplies_has_only_a_new_prefix(repo):
    repo.commit({".mcp.json": mcp(old_nav="nav"), "a.md": CALL + "\nAsk the old-nav MCP server.\n"})
    repo.write({".mcp.json": mcp(), ".claude/settings.json": '{"enabledPlugins": {"old-nav@market": true}}'})
    assert repo.found() == ["error removed-server a.md:1"]


@pytest.mark.parametrize(
    ("path", "is_reported"), [("~/kit/mcp-server/src/index.ts", False), ("~/other/index.ts", True)]
)
def test_an_own_server_that_left_the_config_and_that_users_still_run(repo, path, is_reported):
    entry = json.dumps({"mcpServers": {"old-nav": {"command": "node", "args": ["./mcp-server/dist/index.js"]}}})
    sample = json.dumps({"mcpServers": {"kit": {"command": "tsx", "args": [path]}}})
    repo.commit({".mcp.json": entry, "mcp-server/src/index.ts": "", "a.md": CALL, "b.md": f"```json\n{sample}\n```\n"})
    repo.commit({".mcp.json": mcp()})
    assert repo.found() == ["warning removed-server a.md:1"] * is_reported


def test_a_plugins_config_under_a_name_that_is_not_known(repo):
    repo.commit({"kit/.mcp.json": mcp(old_nav="nav"), "kit/a.md": CALL})
    assert repo.commit({"kit/.mcp.json": None, "kit/mcp.json": mcp(old_nav="nav")}).found() == []


def test_a_made_up_name_is_no_tool_of_a_published_server(folder):
    folder.write({"a.md": "Name it `github_create_issue`.\n\nCall `mcp_github_create_issue`.\n"})
    assert folder.found() == ["warning removed-tool a.md:3"]


@pytest.mark.parametrize(("files", "count"), [({}, 0), ({".mcp.json": mcp(github="github-mcp-server")}, 1)])
def test_an_example_of_how_tools_are_named(folder, files, count):
    folder.write({"a.md": "Names are `mcp__<server>__<tool>`, as in `mcp__github__get_issue`.\n", **files})
    assert len(folder.found()) == count


def test_a_plugin_that_now_has_its_users_add_the_server(repo):
    repo.commit(plugin("kit", old_nav="nav") | {"kit/commands/a.md": CALL}).commit({"kit/.mcp.json": None})
    assert repo.found() == ["warning removed-server kit/commands/a.md:1"]
    assert repo.commit({"kit/README.md": '```json\n{"old-nav": {\n  "command": "nav"}}\n```\n'}).found() == []


@pytest.mark.parametrize(("name", "count"), [("old-nav-mcp", 0), ("other", 1)])
def test_the_project_is_the_server(repo, name, count):
    files = {"package.json": json.dumps({"name": name}), "a.md": "Thanks for using the Old Nav MCP server.\n"}
    repo.commit(files | {".mcp.json": mcp(old_nav="nav")}).commit({".mcp.json": mcp()})
    assert len(repo.found()) == count


def test_a_later_line_that_allows_for_the_server_being_absent(repo):
    optional = "Use `mcp__old-nav__jump` if it is connected.\n"
    repo.commit({".mcp.json": mcp(old_nav="nav"), "a.md": optional}).commit({".mcp.json": mcp()})
    repo.commit({"b.md": optional.replace("Use", "Prefer"), "c.md": CALL})
    assert repo.found() == ["warning removed-server a.md:1", "warning removed-server c.md:1"]


def test_a_name_that_two_packs_dropped_goes_to_the_one_that_fits(folder):
    agent = "---\nname: a\ntools: update_issue, list_issues, add_issue_comment, search_issues, get_issue\n---\n"
    folder.write({"agents/a.md": agent, "b.md": "Call `mcp__linear__list_issues`.\n"})
    assert "linear" not in {finding["server"] for finding in folder.findings()}


def test_codex_may_spell_a_key_with_underscores(folder):
    codex = '[mcp_servers.old_nav]\ncommand = "nav"\n'
    assert folder.write({".mcp.json": mcp(old_nav="nav"), ".codex/config.toml": codex}).found() == []


@pytest.mark.parametrize(
    ("server", "path", "text", "is_found"),
    [
        ("git", ".vscode/settings.json", '{"git.autofetch": true}', False),
        ("acme-cloud", ".vscode/extensions.json", '{"recommendations": ["acme-cloud.cloud-vscode"]}', False),
        ("git", "opencode.agents.json", '{"git_*": false}', True),
        ("systemd", "a.md", "Units such as systemd-* need a password.", False),
        ("systemd", "a.md", "The systemd_* tools need a password.", True),
    ],
)
def test_a_setting_or_a_glob_that_starts_with_a_servers_name(repo, server, path, text, is_found):
    repo.commit({".mcp.json": mcp(**{server: "run"}), path: text}).commit({".mcp.json": mcp()})
    assert bool(repo.found()) == is_found


@pytest.mark.parametrize(("kept", "lines"), [("hop_to, peek_at", [1]), ("hop_to", [1, 2])])
def test_the_tools_of_a_server_that_was_merged_into_another_live_on(repo, kept, lines):
    old = "`mcp__old-nav__hop_to`, `mcp__old-nav__peek_at`\nRun old-nav's `hop_to` first.\n"
    repo.commit({".mcp.json": mcp(old_nav="n", hub="h"), "a.md": old})
    repo.commit({".mcp.json": mcp(hub="h"), "b.md": " ".join(f"mcp__hub__{tool}" for tool in kept.split(", "))})
    assert sorted({finding["line"] for finding in repo.findings() if finding["tool"]}) == lines


def test_a_server_that_moved_to_a_plugin_with_no_manifest_in_the_usual_place(repo):
    repo.commit({".mcp.json": mcp(old_nav="n"), "a.md": "Use the old-nav MCP server.\n"})
    assert repo.commit({".mcp.json": mcp(), "kit/.mcp.json": mcp(old_nav="${CLAUDE_PLUGIN_ROOT}/nav")}).found() == []


def test_a_key_with_spaces_says_nothing_of_the_key_in_claude_code(folder):
    servers = json.dumps({"servers": {"Old Nav": {"command": "nav"}}})
    assert folder.write({".vscode/mcp.json": servers, "a.md": "Call `mcp__Old-Nav__jump`.\n"}).found() == []


def test_an_owner_and_a_repository_are_no_published_tool(folder):
    doc = "Use the Tavily MCP.\nRun the app tavily/tavily-search there.\nCall `mcp__tavily__tavily-search`.\n"
    assert folder.write({"a.md": doc}).found() == ["warning removed-tool a.md:3"]


@pytest.mark.parametrize(
    ("server", "path", "text", "is_found"),
    [
        ("serena", "a.md", "The builtin `replace_regex` takes three strings.", False),
        ("serena", "a.md", "With Serena, `replace_regex` takes three strings.", True),
        ("serena", "a.md", "`find_symbol` comes before `replace_regex`.", True),
        ("serena", "a.md", "Call `find_symbol`.", True),
        ("git", "keys.fish", "complete --long git_log --description 'Search Git Log'", False),
    ],
)
def test_a_packs_name_for_a_tool_of_a_long_gone_server_needs_a_tie_to_it(repo, server, path, text, is_found):
    entry = {"command": "uvx", "args": [{"serena": "serena-agent", "git": "mcp-server-git"}[server]]}
    repo.commit({".mcp.json": mcp(**{server: entry}), path: text}).commit({".mcp.json": mcp()})
    assert any(finding["tool"] for finding in repo.findings()) == is_found


def test_a_long_gone_server_as_an_example_of_the_form_of_names(repo):
    doc = f"Names look like `mcp__<server>__<tool>`:\n- `mcp__old-nav__jump`\n\n{'More text. ' * 50}\n\n{CALL}"
    repo.commit({".mcp.json": mcp(old_nav="n"), "a.md": doc}).commit({".mcp.json": mcp()})
    assert repo.found() == ["warning removed-server a.md:6"]


def test_a_function_with_the_name_of_a_packs_tool_fails_no_commit(repo):
    repo.commit({".mcp.json": mcp(serena={"command": "uvx", "args": ["serena-agent"]})})
    repo.commit({"a.md": "The builtin `replace_regex(text, old, new)` takes three strings.\n"})
    assert repo.write({".mcp.json": mcp()}).found() == ["warning removed-server a.md:1"]


def test_a_key_that_held_no_object_was_no_server(repo):
    listing = json.dumps({"name": "kit", "resources": [{"uri": "kit://a"}], "old-nav": {"command": "nav"}})
    files = {**plugin("kit"), "kit/.mcp.json": listing, "a.md": "See the `resources` MCP server.\n" + CALL}
    assert repo.commit(files).write(plugin("kit")).found() == ["error removed-server a.md:2"]


def test_a_published_tool_as_an_example_of_how_to_write_a_name(folder):
    doc = f"Wildcards do not work, so write `mcp__github__get_issue`.\n\n{'More text. ' * 30}\n\n"
    assert folder.write({"a.md": f"{doc}Call `mcp__github__get_issue`.\n"}).found() == ["warning removed-tool a.md:5"]


def test_a_server_that_left_under_two_keys_gives_one_finding_for_a_place(repo):
    repo.commit({".mcp.json": mcp(old_nav="a", old_nav_mcp="b"), "a.md": "Ask the Old-Nav-MCP server.\n"})
    assert repo.write({".mcp.json": mcp()}).found() == ["warning removed-server a.md:1"]


def test_a_tool_that_only_old_source_named_in_full(repo):
    repo.commit({".mcp.json": mcp(old_nav="n"), "src/agent.ts": 'allow("mcp__old-nav__jump_to_symbol");'})
    repo.commit({"CLAUDE.md": "Call `jump_to_symbol`.\n"}).commit({".mcp.json": mcp(), "src/agent.ts": ""})
    assert repo.found() == ["warning removed-server CLAUDE.md:1"]
