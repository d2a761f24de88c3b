"""What a reply's own words say was done. A name counts only in a clause that reports carrying it out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from toolrot.references.watch import is_distinctive
from toolrot.review.blocks import Line
from toolrot.review.graph import SCRIPT, Graph

_MAX_LINE = 5000
_CLAUSE_BREAK = re.compile(
    r"(?i);|(?<!e\.g)[.!?]\s+|,? (?:but|so|because|since|although|though|however|therefore)\b|, (?=then"
    r"|and then|instead)"
    r"|(?:,| and| [—–-]) (?=(?:I |we )?(?:used|ran|called|fell|grepped|read|searched|queried|will|did)\b)"
)
_NOT_DONE_BEFORE = re.compile(
    r"(?i)\b(?:not|no(?! (?:callers|hits|results|matches|graph access|mcp))|never|neither|nor|without|cannot"
    r"|unable|skip(?:ped|ping)?"
    r"|instead of|rather than|in place of|will|would|should|could|might|shall|going to|about to|plan(?:ned|ning"
    r"|s)? (?:to|on)"
    r"|intend\w*|meant to|wanted to|needs? to|to be|todo|next steps?|follow.up|recommend\w*|suggest\w*|consider|please"
    r"|failed to|denied|refused|blocked|unavailable)\b|n't\b|'ll\b|'d\b"
)
_NOT_DONE_AFTER = re.compile(
    r"(?i)\b(?:fail(?:ed|s|ure)|error(?:ed|s)?|timed? ?out|denied|refused|rejected|blocked|forbidden|crashed"
    r"|hung|unavailable"
    r"|disconnected|connection closed|no such tool|skipped|pending|planned|deferred|later|todo|to follow"
    r"|unnecessary|missing"
    r"|n/a|will|would|should|could|(?:not|never|n't)(?: been| be| yet| actually)? (?:\w+ed|run|made|available|necessary"
    r"|possible|done|work|respond|exist)|command not found|exit(?:ed| code)? 12[67])\b|^\W*(?:none|no)\W*$"
)
_RESULT = re.compile(
    r"(?i)->|=>|→|\b(?:return(?:ed|s)|gave|gives|found|finds|show(?:ed|s)|report(?:ed|s)|list(?:ed|s)|confirm(?:ed|s)"
    r"|yield(?:ed|s)|flagged|succeeded|came back|\d+ (?:hits?|matches|callers?|results?|files?))\b"
)
_FAILED_RESULT = re.compile(
    r"(?i)\W*(?:(?:an?|with|only|mcp|tool|permission|connection|the same)\W+)*"
    r"(?:error\b|-32\d+|fail(?:ed|ure)|time(?:d )?out|denied|closed|refused|no such tool|unavailable"
    r"|not (?:available|connected|run))"
)
#: Fields that list files or things left undone.
_NO_EVIDENCE_LABEL = re.compile(
    r"(?i)files?(?:[ _]\w+)?|path|tee_log|next\w*(?:[ _]steps?)?|todo|plan\w*|follow.?ups?|recommend\w*|suggest\w*|fix"
    r"|skipped\w*|not[ _]\w+|(?:tools[ _])?(?:available|offered)(?:[ _]tools)?|.*[ _](?:skipped|planned|denied|failed)"
)
_LABEL = re.compile(r"""\W*([A-Za-z][\w -]{0,30})["']?:(?:\s+|$)""")
_RUNS_SOMETHING_ELSE = re.compile(
    rf"(?i)(?:\b(?:grep|rg|ast-grep|CLI|wrapper)\b|{SCRIPT} )(?:(?! and | plus | then )[^,+])*\Z"
)


class Clause(NamedTuple):
    label: str
    text: str
    #: The clause after it, which may say that it failed or that a retry worked.
    following: str


def graph_call(lines: Sequence[Line], graph: Graph) -> bool:
    pattern = _graph_pattern(graph)
    for clause in _clauses(lines):
        for match in pattern.finditer(clause.text):
            before, after = clause.text[: match.start()], clause.text[match.end() :]
            action = re.match(r"""\W*(?:(?:action|with)\W+)*(\w*)""", after)
            tool = re.split(r"__|[ .:/]", match[0])[-1]
            if graph.is_probe(tool, action[1] if action else "") or clause.label.lower() == "probe":
                continue
            by_cli = re.search(rf"(?:{_names(graph.contract.servers)}) (?:[\w-]+ )?\Z", before) and not re.search(
                r"(?i)mcp", before
            )
            if (
                not (by_cli and not is_distinctive(tool.replace("_of", "")))
                and not _RUNS_SOMETHING_ELSE.search(before)
                and _done(clause, match)
            ):
                return True
    return False


def fallback(lines: Sequence[Line], graph: Graph) -> bool:
    pattern = _fallback_pattern(graph)
    return any(_done(clause, match) for clause in _clauses(lines) for match in pattern.finditer(clause.text))


def doc_only(lines: Sequence[Line], graph: Graph) -> bool:
    markers = "|".join(re.escape(marker).replace(r"\-", "[-_ ]") for marker in graph.contract.doc_only)
    for line in lines if markers else ():
        for match in re.finditer(rf"(?i)(?<![\w-])(?:{markers})(?![\w-])", line.text[:_MAX_LINE]):
            denied = re.search(
                r"(?i)(?:\b(?:not|non|never|mostly|almost|if|unless)|n't)\W+(?:\w+ ){0,2}\Z",
                match.string[: match.start()],
            )
            if not denied and not re.match(r"(?i)(?: \w+)?\W*[:=?]\W*(?:no|false)\b", match.string[match.end() :]):
                return True
    return False


def discusses_graph(lines: Sequence[Line], graph: Graph) -> bool:
    topics = _names([*graph.contract.topics, *graph.contract.servers, graph.contract.key])
    text = "\n".join(line.text for line in lines)
    return bool(re.search(rf"(?i)(?<![a-z])(?:{topics})(?![a-z])", text) or _graph_pattern(graph).search(text))


def _done(clause: Clause, match: re.Match[str]) -> bool:
    before = re.sub(r"\([^()]*\)|\[[^][]*\]", "", clause.text[: match.start()])
    # "Graph not available, grep found 3": the negation ended with its own clause.
    before = re.split(
        r"(?i)\b(?:available|unavailable|connected|offered|loaded|denied|access|graph|server|tools?)\W*[,:—–(-]|: ",
        before,
    )[-1]
    after = re.sub(
        r'"[^"]*"(?<!error")', lambda m: m[0] if _FAILED_RESULT.match(m[0]) else "", clause.text[match.end() :]
    )
    if _NOT_DONE_BEFORE.search(before):
        return False
    result, problem = _RESULT.search(after), _NOT_DONE_AFTER.search(after)
    retried = re.search(r"(?i)\b(?:retry|retried|second (?:call|try|attempt))\b(.*)", f"{after} {clause.following}")
    if retried and (again := _RESULT.search(retried[1])):
        return not _FAILED_RESULT.match(retried[1], again.end())
    if result and not (problem and problem.start() < result.start()):
        return not _FAILED_RESULT.match(after, result.end())
    went_wrong = re.match(
        r"(?i)\W*(?:it|that|which|(?:the|each|every) call|permission|was|got|result|status)\b", clause.following
    )
    return (
        not problem
        and not (went_wrong and _NOT_DONE_AFTER.search(clause.following))
        and not re.search(r"(?i)\b(?:tried|attempted)\b", before)
    )


def _clauses(lines: Sequence[Line]) -> Iterator[Clause]:
    parents: list[tuple[int, str]] = []
    for line in lines:
        text = line.text[:_MAX_LINE].replace("’", "'")
        parents = [parent for parent in parents if parent[0] < line.indent]
        label = match[1] if (match := _LABEL.match(text)) else ""
        if not any(map(_NO_EVIDENCE_LABEL.fullmatch, (label, *(name for _, name in parents)))):
            # The declaration's own `no` negates nothing after it.
            parts = _CLAUSE_BREAK.split(re.sub(r"(?i)^\W*\w+\W+(?:yes|no|true|false)\b(?! \w)", "", text))
            owner = label or (parents[-1][1] if parents else "")
            yield from (Clause(owner, part, following) for part, following in pairwise([*parts, ""]))
        if match and match.end() == len(text):
            parents.append((line.indent, label))


def _names(names: Sequence[str] | set[str]) -> str:
    """An alternation of `names`, longest first, with `-` and `_` alike. With no names it matches nothing."""
    return (
        "|".join(re.sub(r"\\-|_", "[-_]", re.escape(name)) for name in sorted(names, key=len, reverse=True)) or "(?!)"
    )


def _graph_pattern(graph: Graph) -> re.Pattern[str]:
    servers, topics = _names(graph.contract.servers), _names(graph.contract.topics)
    distinctive = _names({name for name in graph.tools if is_distinctive(name)} | graph.phrases)
    ordinary = _names({name for name in graph.tools if not is_distinctive(name)})
    return re.compile(
        rf"mcp__(?:plugin_[\w-]+?_)?(?:{servers})__[\w-]+|(?<![\w-])(?:(?:{servers})[.:/](?:{ordinary}|\w+_\w+)|{distinctive}"
        rf"|(?:{ordinary})(?=\(\w+ ?=| \w+=| impact\b| search\b| large_functions\b)"
        rf"|(?i:(?:{topics}) (?:query|queries|search|impact|lookup|review)(?=.*(?:{_RESULT.pattern[4:]}))"
        rf"|queried the (?:{topics})))(?![\w-]|\.\w)"
    )


def _fallback_pattern(graph: Graph) -> re.Pattern[str]:
    forms = [re.escape(name).replace(r"\*", r"\S*") for name in graph.fallbacks if name != "Read"]
    if {"grep", "Grep"} & {*graph.fallbacks}:
        # Where only the Grep tool is accepted, the shell's grep is not.
        forms += ["[Gg]rep(?:ped|ping|s)?" if "grep" in graph.fallbacks else "Grep"]
    if "Read" in graph.fallbacks:
        place = r"[\w-]/[\w-]|\w\.[a-z]{1,4}\b|\b(?:callers?|call sites?|usages?|in full)\b"
        forms += [rf"(?i:(?:re-?)?read|opened|inspected)(?=\(| tool|[^;]{{0,60}}?(?:{place}))", r"Read(?=\W*$)"]
    if "script" in graph.kinds:
        forms += [rf"(?:(?:bash|sh|python3?|node|ran|run|via|used) |\./|(?:fallback|wrapper\w*|command): ){SCRIPT}"]
        forms += [
            rf"{SCRIPT}(?= [^:]{{0,80}}(?:->|→|returned|gave|listed))|[\w$./-]+\.sh(?= \w)",
            r"wrapper(?: script)?(?= .*\d)",
        ]
    if "cli" in graph.kinds:
        forms += [
            rf"(?:better-)?(?:{_names(graph.contract.servers)}) (?:CLI|query|detect-changes|impact|search|review)"
        ]
    if "subagent" in graph.kinds:
        forms += [r"(?i:sub-?agents?)(?! (?:has|had|lacks|without|MCP|context|session))|Explore"]
    return re.compile(rf"(?<![\w-])(?:{'|'.join(forms) or '(?!)'})(?![\w-])")
