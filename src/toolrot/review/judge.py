"""The decision table for a reviewer's reply."""

import re
from collections.abc import Iterator, Sequence

from toolrot.config.settings import Contract
from toolrot.model import Finding, Span
from toolrot.review import prose
from toolrot.review.blocks import Block, Line, declaration, find_blocks, read_lines
from toolrot.review.graph import Graph
from toolrot.review.transcript import Activity, Transcript

#: The rule, the line to blame, what is wrong and what to do.
Failure = tuple[str, int, str, str]

_VALUE = re.compile(r"""(?i)[\s"'*_]*(yes|no|true|false)["'*_]*(?:\W*$|\s*(?:[#(\[,;|—–]|//|<!--|-+\s|\.\s))""")
_PLACEHOLDER = re.compile(r"(?i)\W*(?:yes|no|true|false)\s*(?:[|/,]|or)\s*(?:yes|no|true|false)\b")


def judge(path: str, reply: str, graph: Graph, transcript: Transcript | None = None) -> Iterator[Finding]:
    """One finding for each block that fails. Lines count from the start of `reply`."""
    contract, lines = graph.contract, read_lines(reply)
    blocks = find_blocks(lines, contract)
    for block in blocks or [Block(1, (), headed=False)]:
        evidence = lines if len(blocks) <= 1 else block.lines
        if contract.require == "when-discussed" and not prose.discusses_graph(block.lines or lines, graph):
            continue
        if failure := _judge_block(block, evidence, graph, transcript):
            rule, line, message, advice = failure
            yield Finding(rule, Span(path, line), message, help=advice, snippet=passing_block(rule, contract))


def passing_block(rule: str, contract: Contract) -> str:
    if rule == "lazy-fallback":
        return f"## {contract.heading}\n{contract.key}: yes\nevidence: <the tool that you called> returned <its answer>"
    tool = next((name for name in ("rg", *contract.fallbacks) if name in contract.fallbacks), "<fallback>")
    return f"## {contract.heading}\n{contract.key}: no\nfallback: {tool} <what you looked for> found <what it found>"


def value_of(text: str) -> bool | None:
    match = None if _PLACEHOLDER.match(text) else _VALUE.match(text)
    return match[1].lower() in ("yes", "true") if match else None


def _judge_block(block: Block, evidence: Sequence[Line], graph: Graph, transcript: Transcript | None) -> Failure | None:
    contract, key = graph.contract, graph.contract.key
    stated = [(line.number, text) for line in block.lines if (text := declaration(line, contract)) is not None]
    advice = f"start the {contract.heading} block with `{key}: {'no' if contract.lane == 'wrapper' else 'yes` or `no'}`"
    if not stated:
        what = (
            f"the {contract.heading} block has no"
            if block.headed
            else f"the reply has no {contract.heading} block and no"
        )
        return "result-missing", block.number, f"{what} `{key}` line", advice
    (number, _), values = stated[0], [value_of(text) for _, text in stated]
    if declaration(block.lines[0], contract) is None:
        return ("result-not-first", number, f"`{key}` is not the first line of the {contract.heading} block", advice)
    if values[0] is None:
        return "result-bad-value", number, f"the value of `{key}` is neither `yes` nor `no`", advice
    if values[0] and contract.lane == "wrapper":
        return (
            "result-bad-value",
            number,
            f"`{key}` must be `no`: this harness has wrapper scripts, not the server",
            advice,
        )
    if (not values[0]) in values:
        message = f"the block declares `{key}` as both `yes` and `no`"
        return (
            "result-conflict",
            stated[values.index(not values[0])][0],
            message,
            "keep one line, for the last call's outcome",
        )
    excused = prose.doc_only(evidence, graph)
    if transcript and transcript.activity:
        verdict = _by_calls(values[0], excused, transcript.activity, bool(transcript.offered), contract)
    else:
        verdict = None if excused else _by_prose(values[0], evidence, graph)
    return verdict and (verdict[0], number, verdict[1], verdict[2])


def _by_prose(available: bool, evidence: Sequence[Line], graph: Graph) -> tuple[str, str, str] | None:
    contract = graph.contract
    if available and not prose.graph_call(evidence, graph):
        message = f"`{contract.key}: yes`, but the reply reports no call to {_servers(contract)} that worked"
        return "lazy-fallback", message, _call_it(contract)
    if not available and not prose.fallback(evidence, graph):
        return (
            "silent-skip",
            f"`{contract.key}: no`, but the reply reports no fallback that was carried out",
            _fall_back(contract),
        )
    return None


def _by_calls(
    available: bool, excused: bool, did: Activity, offered: bool, contract: Contract
) -> tuple[str, str, str] | None:
    claim, servers = f"`{contract.key}: {'yes' if available else 'no'}`, but", _servers(contract)
    if available:
        if did.graph_worked or excused:
            return None
        note = "; a subagent's calls count for its own block only" if did.delegated else ""
        seen = "only probes and failed calls" if did.graph_tried else "no call"
        return "false-claim", f"{claim} the transcript shows {seen} to {servers}", _call_it(contract) + note
    if contract.lane == "mcp" and did.last_graph_call_worked:
        return (
            "false-claim",
            f"{claim} the last call to {servers} succeeded",
            "say `yes`, and report what it returned",
        )
    if excused:
        return None
    if contract.lane == "mcp" and offered and not did.graph_tried:
        return ("false-claim", f"{claim} the tools of {servers} were offered and never tried", _call_it(contract))
    return (
        None
        if did.fell_back
        else ("silent-skip", f"{claim} the transcript shows no fallback call", _fall_back(contract))
    )


def _servers(contract: Contract) -> str:
    return " or ".join(f"`{server}`" for server in contract.servers)


def _call_it(contract: Contract) -> str:
    return (
        f"query {_servers(contract)} about the change and report the answer (a status or help call is not enough); "
        "if it cannot be reached, say `no` and carry out a fallback"
    )


def _fall_back(contract: Contract) -> str:
    return f"carry out a fallback ({', '.join(contract.fallbacks)}) and report what it found"
