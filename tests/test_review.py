"""The decision table on text."""

import json
import re

import pytest
from support import DATA

SAMPLES = json.loads((DATA / "reviews.json").read_text("utf-8"))


def rules(folder, text, *more):
    return [f["rule"] for f in folder.findings("review", "-", *more, stdin=text)]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["name"])
def test_sample(folder, sample):
    assert rules(folder, sample["text"]) == ([sample["rule"]] if sample["rule"] else [])


CALLED = [
    "evidence: query_graph_tool callers_of(x) returned no callers",
    "evidence: get_impact_radius -> [] (empty)",
    "evidence: detect_changes_tool found 0 errors and no failed tests",
    "evidence: mcp__code_review_graph__query(pattern=callers_of) gave 2",
    "evidence: called mcp__code-review-graph__review base=main",
    "evidence: code-review-graph.query returned 3 callers",
    "evidence: `query impact(changed_files)` listed 4 files",
    "evidence: config status ok; query callers_of(parse) -> 2",
    "evidence: get_impact_radius_tool timed out once, the retry returned 4 files",
    "evidence: did not grep, used query_graph_tool instead: 2 callers",
    "evidence: no callers found by query_graph_tool",
    "evidence: rg -n parse gave 2 hits and query_graph_tool confirmed both",
    "detect_changes_tool ran without errors and flagged two functions.",
    "| detect_changes_tool | 3 functions changed, no errors |",
    'graph: code-review-graph query(action="impact") → 6 nodes',
    "I checked the blast radius with\n`get_impact_radius_tool`, which\nreturned 4 files.",
    'graph: semantic_search_nodes_tool "request timeout" -> 3 nodes',
    "blast_radius: 4 files (get_impact_radius_tool)",
    "findings: a.py lacks a check (query_graph_tool shows 2 callers)",
    "evidence: mcp_code-review-graph_query_graph_tool -> 2",
    "I queried the code graph for callers of `save`.",
    "graph_calls:\n  - query_graph_tool",
    "graph_calls: [detect_changes_tool, get_flow_tool]",
    "graph: [GRAPH: skipped — doc-only PR]",
]
NOT_CALLED = [
    "evidence: the graph was available",
    "evidence: will run query_graph_tool next",
    "evidence: query_graph_tool was not needed",
    "evidence: query_graph_tool was denied by the permission prompt",
    "evidence: query_graph_tool returned an error (Connection closed)",
    "evidence: tried get_impact_radius_tool but it failed",
    "evidence: used rg instead of query_graph_tool",
    "evidence: could have called detect_changes_tool",
    "evidence: skipped get_impact_radius_tool",
    "evidence: mcp__code-review-graph__help returned the manual",
    "evidence: list_graph_stats_tool returned 212 files",
    "evidence: grep -rn query_graph_tool docs/ gave 2 hits",
    "evidence: bash scripts/graph.sh callers_of parse -> 2 records",
    "evidence: `code-review-graph query callers_of parse` listed 2 callers",
    "evidence: mcp__github__search_code returned 2 hits",
    "query_graph_tool was available, but I used grep.",
    "The diff is small and I did not\ncall detect_changes_tool on 2 files.",
    "I forgot to call detect_changes_tool.",
    "Loaded query_graph_tool through ToolSearch, then used rg.",
    "query_graph_tool calls: 0",
    "- [ ] query_graph_tool",
    "The implementer says they ran query_graph_tool.",
    "graph: query_graph_tool (cancelled)",
    "graph_calls:\n  - tool: query_graph_tool\n    status: error",
    "evidence: ran `code-review-graph detect-changes --base main`",
    "findings: the docs-only flag is ignored",
    "graph_calls: none",
    "next_steps:\n  - run query_graph_tool on parse",
    "doc_only: false",
]
FELL_BACK = [
    "fallback: graph unavailable, grep -rn parse gave no hits",
    "fallback: no graph tools, so I grepped for parse: 2 callers",
    "fallback: ast-grep -p 'parse($A)' found 2",
    "fallback: Grep tool on src/ (3 matches)",
    "fallback: rg -n timeout src/ gave 3 hits",
    'fallback: grep -rn "permission denied" src/',
    "fallback: rg -n foo (graph unavailable) 3 hits",
    "fallback: read src/a.py and src/b.py",
    "fallback: ./scripts/callers.sh parse",
    "fallback: python scripts/query.py callers parse -> 2",
    "fallback: an Explore subagent traced the callers",
    "fallback: rg was denied; Read `a.py` instead",
    'fallback: rg -n "not found" src/ gave 1 hit',
    "notes: query_graph_tool failed with Connection closed\nfallback: rg -n parse (2 hits)",
]
DID_NOT = [
    "notes: the graph is unavailable",
    "The change to build.sh looks correct.",
    "findings: deploy.sh line 4 uses grep without -q",
    "You may want to grep for other callers.",
    "fallback: rg <what you looked for> found <what it found>",
    "fallback: none",
    "fallback: rg was denied",
    "fallback: grep -rn parse (permission denied)",
    "fallback: rg: command not found",
    "fallback: I'll grep for callers",
    "fallback: grep not run",
    "fallback: a reviewer should grep for callers",
    "files_touched: [scripts/deploy.sh, grep.py]",
    "notes: I read the diff and it looks fine",
    "notes: this subagent has no MCP access",
]


@pytest.mark.parametrize("line", CALLED + NOT_CALLED)
def test_evidence_for_yes(folder, line):
    assert rules(folder, f"## RESULT\nmcp_graph_available: yes\n{line}\n") == ["lazy-fallback"] * (line in NOT_CALLED)


@pytest.mark.parametrize("line", FELL_BACK + DID_NOT)
def test_evidence_for_no(folder, line):
    assert rules(folder, f"## RESULT\nmcp_graph_available: no\n{line}\n") == ["silent-skip"] * (line in DID_NOT)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ('{"KEY": false, "fallback": "rg -n a gave 2 hits"}', None),
        ('```json\n{\n  "KEY": "no",\n  "fallback": "rg -n a"\n}\n```', None),
        ('{"verdict": "pass", "KEY": false, "fallback": "rg -n a"}', "result-not-first"),
        ("I ran rg -n a and saw 2 hits.\n\n**RESULT**\n1. KEY: no # gone\n", None),
        ("> ## RESULT\n> KEY: No.\n> fallback: rg -n a", None),
        ("RESULT:\n| KEY | no |\n| fallback | rg -n a |", None),
        ("Summary:\nKEY: no\nfallback: rg -n a", None),
        ("## Result\n\nAll fine.\n\n```\n## RESULT\nKEY: no\nfallback: rg -n a\n```", None),
        ("verdict: pass\nKEY: no\nfallback: rg -n a", "result-not-first"),
        ("## RESULT\nKEY:\nfallback: rg -n a", "result-bad-value"),
        ("## RESULT\nKEY: no idea\nfallback: rg -n a", "result-bad-value"),
        ("## RESULT\nKEY: <yes/no>", "result-bad-value"),
        ("## RESULT\nKEY: no <!-- toolrot: ignore -->", "silent-skip"),
        ("## RESULT\n", "result-missing"),
    ],
)
def test_shapes_of_block(folder, text, rule):
    assert rules(folder, text.replace("KEY", "mcp_graph_available")) == [rule] * bool(rule)


def test_a_failure_gives_the_line_and_a_block_that_passes(folder):
    (finding,) = folder.findings("review", "-", stdin="Hi.\n\n## RESULT\nverdict: pass\nmcp_graph_available: no")
    assert (finding["line"], rules(folder, re.sub("<.*?>", "parse", finding["snippet"]))) == (5, [])


def test_another_key_for_another_server(folder):
    config = (
        "review: {key: lsp_up, heading: VERDICT, servers: [lsp], tools: [go_to], fallbacks: [Grep], doc_only: [prose]}"
    )
    folder.write({".toolrot.yaml": config})
    cases = {
        "yes\nevidence: go_to found 2": [],
        "yes\nevidence: query_graph_tool found 2": ["lazy-fallback"],
        "no\nfallback: Grep found 2": [],
        "no\nfallback: grep -r a found 2": ["silent-skip"],
        "no\nscope: prose": [],
    }
    assert {text: rules(folder, f"## VERDICT\nlsp_up: {text}") for text in cases} == cases


def test_only_when_the_block_discusses_the_graph(folder):
    folder.write({".toolrot.yaml": "review: {require: when-discussed}"})
    assert rules(folder, "## RESULT\nverdict: pass, one paragraph") == []
    assert rules(folder, "## RESULT\nverdict: the graph shows 2 callers") == ["result-missing"]


def test_folders_and_bad_input(folder):
    folder.write(
        {"r/a.md": "Fine.", "r/b/c.txt": "Fine.".encode("utf-16"), "r/a.meta.json": "{}", "e/x.png": b"\0\0\1"}
    )
    assert [f["path"] for f in folder.findings("review", "r")] == ["r/a.md", "r/b/c.txt"]
    for name, cause in {"e": "no reviewer output", "gone.md": "no such file", "e/x.png": "binary"}.items():
        result = folder.run("review", name)
        assert (result.code, name in result.err, cause in result.err) == (2, True, True)
    assert folder.run("review", "r/a.md", "--transcript", "r/a.md").code == 2


def test_a_template_matters_only_where_the_key_is_used(folder):
    folder.write({"p.md": "```\n## RESULT\nverdict: pass\n```\n\n## RESULT\n\nThe results were good."})
    assert folder.found() == []
    assert folder.write({"q.md": "Start with mcp_graph_available."}).found() == ["warning template-incomplete p.md:2"]


def test_check_judges_saved_reviews_that_git_ignores(repo):
    repo.write({".toolrot.yaml": "review: {outputs: ['out/*.md']}", ".gitignore": "out/", "out/a.md": "Fine."})
    assert repo.found() == ["error result-missing out/a.md:1"]
