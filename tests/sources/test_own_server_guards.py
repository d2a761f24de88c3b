"""Which lost declarations count as removals."""

import pytest
from test_own_server import server
from test_own_server_styles import LANGUAGE, version

from toolrot.sources.own_server.changes import compare
from toolrot.sources.own_server.paths import SourcePaths
from toolrot.sources.own_server.survey import Today, survey
from toolrot.sources.own_server.texts import SourceTexts

BEFORE = {"server.py": server("list_tickets", "merge_tickets")}


def lost(before, after):
    old, new = ([version(*file) for file in files.items()] for files in (before, before | after))
    scans, texts = {file.path: file.scan for file in new}, {file.path: file.text for file in new}
    data = [path for path in texts if path.endswith(".yaml")]
    source = SourceTexts(lambda path: texts[path].encode(), texts.get)
    today = Today(scans, [], data, SourcePaths(LANGUAGE, [".py"], [], lambda _: False), source)
    return [removal.loss.name for own in survey(today, [("", "", compare(old, new))]) for removal in own.removals]


@pytest.mark.parametrize(
    "more",
    [
        'PAGES = [Spec(name="merge_tickets")]',
        'add_desk_tool("merge_tickets", join)',
        'def call(name):\n    if name == "merge_tickets": ...',
        'ALIASES = {\n    "merge_tickets": "list_tickets",\n}',
        'mcp.add_tool(join, name=VERB + "_tickets")',
        'mcp.add_tool(join, name=f"merge_{kind}")',
        "@expose\ndef merge_tickets(): ...",
        "def merge_tickets(): ...\nregister(mcp, merge_tickets)",
        "def merge_tickets(): ...\nfor function in functions():\n    mcp.add_tool(function)",
        "class MergeTicketsTool(Action): ...",
        '@mcp.tool(name="merge.tickets")\ndef join(): ...',
        '@sub.tool()\ndef tickets(): ...\nmcp.mount(sub, namespace="merge")',
    ],
)
def test_a_name_that_may_still_be_served_is_no_removal(more):
    assert lost(BEFORE, {"server.py": server("list_tickets", more=more)}) == []


@pytest.mark.parametrize(
    "more",
    ["def merge_tickets(): ...", 'REMOVED = {"merge_tickets": "gone"}', '# Tool(name="merge_tickets")'],
)
def test_other_traces_of_a_name_do_not_hide_its_removal(more):
    assert lost(BEFORE, {"server.py": server("list_tickets", more=more)}) == ["merge_tickets"]


def test_a_server_left_with_no_readable_tool_is_silent():
    assert lost(BEFORE, {"server.py": server(more="desk_tools.install(mcp)")}) == []


def test_tools_that_moved_into_data_files_are_silent():
    loader = "for spec in load():\n    mcp.add_tool(run, name=spec.name)"
    after = {"server.py": server("list_tickets", more=loader)}
    assert lost(BEFORE, after | {"tools.yaml": "- name: merge_tickets"}) == []
    assert lost(BEFORE, after | {"tools.yaml": "- name: split_tickets"}) == ["merge_tickets"]


def test_a_comment_is_no_sign_that_a_loader_serves_the_name():
    loader = "for spec in load():\n    mcp.add_tool(run, name=spec.name)  # No more merge_tickets."
    assert lost(BEFORE, {"server.py": server("list_tickets", more=loader)}) == ["merge_tickets"]


def test_a_table_that_keeps_old_names_working_may_be_in_a_file_of_its_own():
    after = {"server.py": server("list_tickets"), "compat.py": 'OLD = {"merge_tickets": forward}'}
    assert lost(BEFORE, after) == []


@pytest.mark.parametrize(
    ("path", "start", "tool"),
    [
        ("desk/agent.py", "from langchain_core.tools import tool\n", "@tool\ndef {}(): ...\n"),
        ("desk/agent.py", "from langchain.agents import Tool\n", 'Tool(name="{}")\n'),
        ("desk/agent.py", "from pydantic_ai import Agent\n", "@agent.tool\ndef {}(): ...\n"),
        ("desk/agent.py", "import openai\n", 'tools += [{{"type": "function", "name": "{}", "parameters": {{}}}}]\n'),
        ("desk/agent.ts", 'import { tool } from "ai";\n', "add({{ {}: tool({{ inputSchema }}) }});\n"),
        ("lib/Agent.java", "import org.springframework.ai.tool.annotation.Tool;\n", "@Tool void {}() {{}}\n"),
        ("lib/agent.ts", "", 'add({{ name: "{}", inputSchema }});\n'),
    ],
)
def test_other_frameworks_tools_are_not_mcp_tools(path, start, tool):
    kept = start + tool.format("find_tickets")
    before = {"desk/server.py": server("list_tickets"), path: kept + tool.format("merge_tickets")}
    assert lost(before, {path: kept}) == []


def test_a_file_with_no_import_counts_beside_a_server():
    kept, path = "@app.tool()\ndef find_tickets(): ...\n", "desk/tools/tickets.py"
    before = {"desk/server.py": server("list_tickets"), path: kept + kept.replace("find", "merge")}
    assert lost(before, {path: kept}) == ["merge_tickets"]
