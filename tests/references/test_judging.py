"""The judging table: each row has an example that only it decides."""

import json
import runpy

import pytest
from support import ROOT, mcp

from toolrot.references.doc import Doc
from toolrot.references.judging.case import FEATURES
from toolrot.references.judging.judge import judge, judge_all, judge_arguments, judge_gone, judge_parts, judge_strays
from toolrot.run.gather import gather
from toolrot.sources.repo import Repo
from toolrot.syntax import yaml
from toolrot.syntax.text import Source
from toolrot.workspace.root import Workspace

TABLE = yaml.parse(Source("judging.yaml", (ROOT / "rules" / "judging.yaml").read_text("utf-8"))).value
ROWS = TABLE["rows"]


def set_up(repo, example):
    """Build the example's project, and return its doc's path and text."""
    project, path, text = TABLE["projects"][example["in"]], example.get("file", "guide.md"), example["text"] + "\n"
    repo.commit(project.get("before", {}) | example.get("also", {}) | ({} if example.get("later") else {path: text}))
    repo.write(project.get("after", {}))
    if project.get("committed"):
        repo.commit()
    repo.write({path: text})
    return path, text


def judged(repo, example):
    path, text = set_up(repo, example)
    project = Repo(Workspace(repo.root, repo.env))
    doc, facts = Doc(path, text, project.settings), gather(project).facts
    return [
        *judge_gone(doc, facts, every_hit=True),
        *judge_strays(doc, facts, every_hit=True),
        *judge_parts(doc, facts),
        *judge_arguments(doc, facts),
        *judge_all(doc, facts),
    ]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_a_row_decides_its_example_and_no_other_row_would_do(repo, row):
    judgements = judged(repo, row["example"])
    decided = [judgement for judgement in judgements if judgement.reason == row["id"]]
    assert decided, [(judgement.mention.hit.text, judgement.reason) for judgement in judgements]
    if row is not ROWS[-1]:
        case = decided[0].case
        case.doc.settings.judging = [other for other in case.doc.settings.judging if other.id != row["id"]]
        assert judge(case).outcome != row["then"], judge(case).reason


def test_ids_are_unique_and_each_feature_is_used_and_explained():
    assert len({row["id"] for row in ROWS}) == len(ROWS)
    assert {name for row in ROWS for name in (*row.get("when", ()), *row.get("unless", ()))} == set(FEATURES)
    assert [name for name, feature in FEATURES.items() if not feature.__doc__] == []


@pytest.mark.parametrize("name", ["compared-with", "ordinary-word", "in-a-record", "weak-evidence", "named-in-words"])
def test_tools_gives_the_reason_for_a_place(repo, name):
    (row,) = (row for row in ROWS if row["id"] == name)
    path, text = set_up(repo, row["example"])
    server = next((server for server in ("memory", "zorbo") if server in text), "code-map")
    lines = [line for line in repo.run("tools", server).out.split("\n") if line.startswith(f"{path}:1:")]
    assert [line.endswith(f"{row['why']} [{name}]") for line in lines] == [True], lines


@pytest.mark.parametrize(("better", "worse"), [("alpha", "beta"), ("beta", "alpha")])
def test_a_name_is_the_tool_of_the_server_that_has_more_of_the_names_around_it(folder, better, worse):
    tools = {better: ["get_card", "list_boards"], worse: ["get_card"]}
    packs = {name: {"source": "made up", "tools": tools[name], "renames": [{"tool": "move_card"}]} for name in tools}
    folder.write({".toolrot.yaml": json.dumps({"servers": packs}, sort_keys=True)})
    folder.write({"a.md": "---\ntools: [move_card, get_card, list_boards]\n---\n"})
    assert [finding["server"] for finding in folder.findings()] == [better]


def test_an_entry_is_known_however_long_its_list_is(folder):
    others = "".join(f"  - 'builtin/some_long_tool_name_{number}'\n" for number in range(300))
    folder.write(
        {".toolrot.yaml": "retired: [{server: memory}]\n", "a.md": f"---\ntools:\n{others}  - 'memory/*'\n---\n"}
    )
    assert folder.found() == ["error removed-server a.md:303"]


@pytest.mark.parametrize(("without_mcp", "with_mcp", "is_reported"), [(5, 0, True), (6, 0, False), (6, 2, True)])
def test_a_name_that_most_docs_use_without_mcp_is_a_products(repo, without_mcp, with_mcp, is_reported):
    docs = {f"{number}.md": "Thanks, Zorbo.\n" for number in range(without_mcp - 1)}
    docs |= {f"mcp{number}.md": "Ask the Zorbo MCP.\n" for number in range(with_mcp)}
    repo.commit({".mcp.json": mcp(zorbo="z"), "a.md": "Use Zorbo for it.\n", **docs}).write({".mcp.json": mcp()})
    assert ("warning removed-server a.md:1" in repo.found()) == is_reported


def test_tools_says_why_a_live_servers_name_is_no_mention(folder):
    folder.write({".mcp.json": mcp(zorbo="z"), "a.md": "Ask the Zorbo MCP.\n"})
    assert "a.md:1:9: not a mention: the server is live" in folder.run("tools", "zorbo").out


def test_the_manual_has_the_table_as_it_is():
    page = runpy.run_path(str(ROOT / "docs" / "make_judging.py"))["page"]()
    assert (ROOT / "docs" / "judging.md").read_text("utf-8") == page, "run `make docs`"
