"""`unknown-tool` and `wrong-tool-count`: the docs against the lock."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from toolrot.clients import spelling
from toolrot.model import Confidence, Finding, Locked, Related, Span, plural
from toolrot.references.history import is_history
from toolrot.references.knowledge import Knowledge
from toolrot.references.page import Hit, Page
from toolrot.references.tool_forms import CALL_VERB
from toolrot.references.watch import Mention, Watch, is_distinctive, name_pattern, spells

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNT = rf"(?<![\w.,+~-])(\d{{1,4}}|{_NUMBERS.replace(' ', '|')})\**(?: MCP)? tools?\b(?! (?:for|that|to|which|call))"
_COUNT_AFTER = (
    r"(?i)[`*]*(?: MCP)?(?: server)?[`*]*(?:'s| ?[(:|—–-]|,? (?:which |that |now |currently )?"
    r"(?:has|with|provides|offers|exposes|ships|registers|includes|gives you)(?: a total of| all| only"
    rf"| exactly)?) ?\**{_COUNT}"
)
_COUNT_BEFORE = rf"(?i)\b(?:all|the) {_COUNT} (?:of|from|in|on|provided by|offered by|exposed by) (?:the )?[`*]*\Z"


def unknown_tools(mentions: Sequence[Mention], knowledge: Knowledge) -> Iterator[Finding]:
    for mention in mentions:
        hit, locked = mention.hit, knowledge.lock[mention.server]
        if mention.form == "prose":
            yield from _tied_names(mention, locked, knowledge)
        # `/mcp__server__name` is a prompt, and a plugin may ship another version of the server.
        elif mention.tool and not (
            hit.follows(r"(?<!\w)/") or mention.namespace or knowledge.is_placeholder(mention.tool)
        ):
            if mention.partial:
                offered = any(spelling.key(tool).startswith(spelling.key(mention.tool)) for tool in locked.tools)
            else:
                offered = _offers(locked, mention.tool, loosely=not mention.exact)
            # "A `find_callers`-based search", or a name that is given as a mistake to avoid.
            offered = offered or (
                "_" in mention.tool and _offers(locked, mention.tool.rpartition("-")[0], loosely=False)
            )
            if hit.follows(r"(?i:\bno|\bwrong:?|\bbad:?)\W*"):
                continue
            if not offered and (mention.exact or hit.code_span or _nearest(mention.tool, locked, 0.8)):
                confidence: Confidence = "exact" if mention.exact else "likely"
                finding = _unknown(hit.page.span(hit.start, hit.end), mention.server, mention.tool, locked)
                yield finding._replace(confidence=confidence, historical=is_history(hit))


def unknown_listed(server: str, names: Iterable[tuple[str, Span]], locked: Locked) -> Iterator[Finding]:
    """Names in a role's grant or a client's filter."""
    for name, span in names:
        if "*" not in name and not _offers(locked, name, loosely=False):
            yield _unknown(span, server, name, locked)


def wrong_counts(page: Page, watch: Watch, locked: Locked) -> Iterator[Finding]:
    for hit in page.hits(match.span() for match in name_pattern(watch.server).finditer(page.text)):
        claim = re.match(_COUNT_AFTER, hit.after) or re.search(_COUNT_BEFORE, hit.before)
        if not claim or hit.glued_left or hit.glued_right:
            continue
        if watch.fame == "common" and not (hit.set_off or re.search(r"MCP|server", hit.after[:20])):
            continue
        count = int(claim[1]) if claim[1].isdigit() else _NUMBERS.split().index(claim[1].lower())
        if count != len(locked.tools):
            yield Finding(
                "wrong-tool-count",
                page.span(hit.start, hit.end),
                f"`{watch.server}` has {plural(len(locked.tools), 'tool')}, not {count}",
                watch.server,
                related=(Related(locked.span, "its tools are listed here"),),
                historical=is_history(hit),
            )


def _tied_names(mention: Mention, locked: Locked, knowledge: Knowledge) -> Iterator[Finding]:
    """Names in code spans that a sentence about the server presents as its tools."""
    hit = mention.hit
    start, end = hit.start - len(hit.sentence[0]), hit.end + len(hit.sentence[1])
    for match in re.compile(r"`([A-Za-z][\w-]*)(?:\([^`]*\))?`").finditer(hit.page.text, start, end):
        name, word = match[1], Hit(hit.page, *match.span())
        if _offers(locked, name, loosely=True) or name.startswith("mcp_") or name.isupper() or not name[0].islower():
            continue
        called = word.precedes(r" tool\b") or word.follows(r"(?i:\bcall|\binvoke|\btool|'s) ")
        used = is_distinctive(name) and word.follows(CALL_VERB) and word.precedes(r" (?:from|on|of|in) ")
        elsewhere = any(
            name == server or name in knowledge.tools(server) for server in knowledge.live if server != mention.server
        )
        if (called or used or _nearest(name, locked, 0.85)) and not elsewhere and not spells(name, mention.server):
            finding = _unknown(hit.page.span(*match.span(1)), mention.server, name, locked)
            yield finding._replace(confidence="likely", historical=is_history(Hit(hit.page, *match.span(1))))


def _offers(locked: Locked, written: str, *, loosely: bool) -> bool:
    """Loosely, a name may lack the suffix `_tool`, as it often does in prose."""
    return any(spells(written, tool) or (loosely and f"{written}_tool" == tool) for tool in locked.tools)


def _nearest(name: str, locked: Locked, cutoff: float) -> str | None:
    return next(iter(get_close_matches(name, locked.tools, n=1, cutoff=cutoff)), None)


def _unknown(span: Span, server: str, tool: str, locked: Locked) -> Finding:
    nearest = _nearest(tool, locked, 0.5)
    message = f"`{server}` has no tool `{tool}`" + (f"; the nearest is `{nearest}`" if nearest else "")
    related = (Related(locked.span, "its tools are listed here"),)
    return Finding(
        "unknown-tool", span, message, server, tool, related=related, help="if the tool is new, run `toolrot lock`"
    )
