"""Splits a reply into clauses, and tells whether one reports that a thing was carried out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from toolrot.review.blocks import Line

MAX_LINE = 5000

RESULT = (
    r"->|=>|→|✅|\b(?:return(?:ed|s)|gave|gives|(?<!not )found|finds|show(?:ed|s)|report(?:ed|s)|list(?:ed|s)"
    r"|confirm(?:ed|s)"
    r"|yield(?:ed|s)|flagged|succeeded|came back|answered|turned up|revealed|identified|surfaced|matched|says"
    r"|(?:\d+|no|zero|one|two|three) (?:\w+ )?(?:hits?|match(?:es)?|callers?|results?|files?|nodes?|functions?"
    r"|records?))\b"
)
_BREAK = re.compile(
    r"(?i);|(?<!e\.g)[.!?]\s+|,? (?:but|so|because|since|although|though|however|therefore)\b"
    r"|, (?=then|and then|instead)"
    r"|(?:,| and| [—–-]) (?=(?:I |we )?(?:used|ran|called|fell|grepped|read|searched|queried|will|did)\b)"
)
_NOT_DONE_BEFORE = re.compile(
    r"(?i)\b(?:not|never|neither|nor|without|cannot|unable|no(?! (?:callers|hits|results|matches|graph access|mcp))"
    r"|skip(?:ped|ping)?|forgot|against|instead of|rather than|in place of|failed to"
    r"|will|would|should|could|may|might|shall|going to|about to|plan(?:ned|ning|s)? (?:to|on)|intend\w*"
    r"|meant to|want(?:ed)? to|needs? to|to be|todo|next steps?|follow.up|recommend\w*|suggest\w*|consider|please"
    r"|denied|refused|rejected|blocked|unavailable|(?:they|he|she|author|implementer) (?:ran|called|used))\b"
    r"|n't\b|'ll\b|'d\b"
)
_FAILURE = (
    r"(?<!no )(?<!0 )(?<!without )\b(?:fail(?:ed|s|ure)|error(?:ed|s)?|timed? ?out|denied|refused|rejected|blocked"
    r"|forbidden|cancell?ed|aborted|crashed|hung|unavailable|disconnected|connection closed|no such tool"
    r"|command not found|exit(?:ed| code)? 12[67])\b|[❌✗]|\b(?:ok|success)\W+false"
)
_NOT_DONE_AFTER = re.compile(
    rf"(?i){_FAILURE}|\b(?:skipped|pending|planned|deferred|later|todo|to follow|unnecessary|missing|n/a"
    r"|will|would|should|could|(?:not|never|\w+n't)(?: been| be| yet| actually)?"
    r" (?:\w+ed|run|made|available|necessary|possible|done|work|respond|exist))\b"
    r"|\A\W*(?:calls?\W+)?(?:none|no|0)\W*\Z|<what"
)
_FAILED_RESULT = re.compile(
    r"(?i)\W*(?:(?:an?|with|only|mcp|tool|permission|connection|the same)\W+)*"
    r"(?:error\b|-32\d+|fail(?:ed|ure)|time(?:d )?out|denied|closed|refused|no such tool|unavailable"
    r"|not (?:available|connected|run)|what it found|its answer)"
)
# With no result to show, a name needs a verb, arguments, or a field that is meant for evidence.
_DONE_BEFORE = re.compile(
    r"(?i)\b(?:ran|run|running|called|calling|invoked|used|using|queried|executed|issued|made|did|via|by|through|per"
    r"|with|checked|verified|searched|traced|spawned|dispatched|delegated|asked|fell back|fallback"
    r"|according to)\b|\A\W*\$ |\d[\w ]*\(\Z"
)
_DONE_AFTER = re.compile(
    r"""(?i)\(| ?-{1,2}\w| ["']| \w+=|(?: \w+){0,2} (?:was |were )?(?:ran|run|\w{3,}ed|made|ok)\b| (?!needs"""
    r"""|exists|requires|remains|seems)\w{3,}s [a-z]"""
)
_EVIDENCE_LABEL = re.compile(r"(?i)evidence|fall.?back|graph|call|quer|tool|command|method|check|search|wrapper|verif")
_NO_EVIDENCE_LABEL = re.compile(
    r"(?i)files?(?:[ _]\w+)?|path|tee_log|next\w*(?:[ _]steps?)?|todo|plan\w*|follow.?ups?|recommend\w*|suggest\w*|fix"
    r"|skipped\w*|not[ _]\w+|(?:tools[ _])?(?:available|offered)(?:[ _]tools)?|.*[ _](?:skipped|planned|denied|failed)"
)
_LABEL = re.compile(r"""\W*([A-Za-z][\w -]{0,30})(?:["']:[\[{\s]*|:(?:\s+|$))""")
_OUTCOME_FIELD = re.compile(r"(?i)\W*(?:status|result|outcome|error|ok|success)\W*:")


class Clause(NamedTuple):
    #: The field that it is in, and the fields or heading above that.
    labels: tuple[str, ...]
    text: str
    #: The clause or field after it, which may say that it failed or that a retry worked.
    following: str


def clauses(lines: Sequence[Line]) -> Iterator[Clause]:
    """Lists of files, of plans and of unticked boxes are left out."""
    parents: list[tuple[int, str]] = []
    for line, below in pairwise([*_unwrapped(lines), Line(0, "", 0, False)]):
        text = line.text[:MAX_LINE].replace("’", "'")
        if text:
            parents = [] if text.startswith("#") else [parent for parent in parents if parent[0] < line.indent]
        label = _LABEL.match(text)
        labels = (*(name for _, name in parents), *([label[1]] if label else []))
        if not (text.startswith("[ ]") or any(map(_NO_EVIDENCE_LABEL.fullmatch, labels))):
            # The declaration's own `no` negates nothing after it.
            parts = _BREAK.split(re.sub(r"(?i)^\W*\w+\W+(?:yes|no|true|false)\b(?! \w)", "", text))
            outcome = below.text[:200] if _OUTCOME_FIELD.match(below.text) else ""
            yield from (Clause(labels, part, following) for part, following in pairwise([*parts, outcome]))
        if text.startswith("#") or (label and label.end() == len(text)):
            parents.append((line.indent, text.strip("#\"':[{ ")))


def _unwrapped(lines: Sequence[Line]) -> list[Line]:
    """A sentence that runs over several lines, as one."""
    joined: list[Line] = []
    for line in lines:
        starts_anew = line.is_item or line.is_fence or line.text[:1] in "#|" or _LABEL.match(line.text)
        last = joined[-1].text if joined else ""
        if (
            not starts_anew
            and re.search(r"(?: \S+){3}[a-z,]\Z", last[-200:])
            and last[0] != "#"
            and len(last) < MAX_LINE
        ):
            joined[-1] = joined[-1]._replace(text=f"{last} {line.text}")
        else:
            joined.append(line)
    return joined


def carried_out(clause: Clause, match: re.Match[str], *, is_command: bool = False) -> bool:
    """Whether the clause says that what `match` names was done, and did not fail."""
    lead = clause.text[: match.start()]
    # "Graph not available, grep found 3": the negation ended with its own phrase.
    states = "available|unavailable|connected|offered|loaded|denied|access|graph|server|tools?"
    before = re.split(rf"(?i)\b(?:{states})\W*[,:—–(-]|: ", re.sub(r"\([^()]*\)|\[[^][]*\]", "", lead))[-1]
    after = clause.text[match.end() :]
    if is_command:
        # What a search looks for says nothing of how it went.
        after = re.sub(rf"(?i)\A(?:(?!\b(?:was|were|will|would|should|could)\b)[^,<])*?(?={RESULT})", " ", after)
        after = re.sub(r"(?i)\bgraph (?:was )?unavailable", "", after)
    after = re.sub(r"""(?<!returned)(?<!gave)(?<![>:]) (?:"[^"]*"|'[^']*')""", ' ""', after)
    if _NOT_DONE_BEFORE.search(before):
        return False
    retry = re.search(
        rf"(?i)\b(?:retry|retried|second (?:call|try|attempt))\b.*?(?:{RESULT})", after + clause.following
    )
    result, problem = re.search(f"(?i){RESULT}", after), _NOT_DONE_AFTER.search(after)
    if answer := retry or (result if result and not (problem and problem.start() < result.start()) else None):
        return not _FAILED_RESULT.match(answer.string, answer.end())
    if problem or _went_wrong(clause.following) or re.search(r"(?i)\b(?:tried|attempted|loaded)\b", before):
        return False
    is_verb = re.fullmatch(r"(?i)(?:grepped|(?:re-?)?read|opened|inspected|queried|ran|used|bash|sh) ?.*", match[0])
    in_field = any(map(_EVIDENCE_LABEL.search, clause.labels)) and not re.match(r"\W*(?:is|was|were|are) ", after)
    return bool(is_verb or in_field or _DONE_BEFORE.search(before) or _DONE_AFTER.match(after))


def _went_wrong(following: str) -> bool:
    about_it = r"(?i)\W*(?:it|that|which|(?:the|each|every) call|permission|was|got|result|status|outcome|ok|success)\b"
    return bool(re.match(about_it, following) and re.search(f"(?i){_FAILURE}", following))
