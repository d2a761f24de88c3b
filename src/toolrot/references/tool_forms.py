"""Decides whether a tool's bare name, or a phrase, means the tool."""

import re

from toolrot.references.page import Hit
from toolrot.references.watch import Mention, Watch, Word, is_distinctive, name_pattern

CALL_VERB = r"(?i:\b(?:call|calls|calling|invoke|run|use|using))(?: the)? "
_PROGRAM_FENCES = r"py(?:thon)?|rust|go|java|c|cpp|ruby|sql|diff"


def word_pattern(word: str) -> str:
    return re.escape(word).replace("_", r"\\?_").replace("\\ ", r"\s+")


def may_count(hit: Hit, word: Word) -> bool:
    """The cheap tests, which spare most hits a parse of the Markdown."""
    if hit.glued_left or hit.glued_right or hit.in_url or hit.precedes(r"\.[A-Za-z]|/\w+[./]|/[\s`]"):
        return False
    # A member of something else, a path, a flag or a variable. `a/b` in prose is a choice of two tools.
    if hit.follows(r"[.$]|(?<![\w`])[/@]|--|\w::?|mcp\*\*[\w-]+\*\*|\b(?:def|function|fn|func|class) "):
        return False
    if hit.follows(r"\w/") and not hit.follows(r"(?<![\w./-])(?:\w+_\w+/)+"):
        return False
    return word.tool is None or is_distinctive(hit.text) or bool(hit.follows(r"""[`"'\[,|] ?|\*\*|- |: """))


def classify(hit: Hit, watch: Watch, word: Word) -> Mention | None:
    if hit.in_sample_config:
        return None
    as_code = hit.code_span is not None or (hit.in_block and _is_call_or_item(hit))
    if word.tool is None:
        return Mention(hit, watch.server, "phrase", as_code and word.listed)
    if not is_distinctive(hit.text):
        if not _ordinary_word_counts(hit, watch, word):
            return None
        # The action is what made the word a tool, so it is part of the mention.
        action = hit.precedes(r" [a-z][a-z_]*") if hit.code_span else None
        whole = Hit(hit.page, hit.start, hit.end + (action.end() if action else 0))
        return Mention(whole, watch.server, "bare", tool=hit.text, tool_at=(hit.start, hit.end))
    if word.shared:
        counts, as_code = _tied(hit.sentence, watch) or _tied((hit.lead_in,), watch), False
    elif hit.is_item and hit.in_tool_list:
        counts = as_code = True
    elif re.fullmatch(_PROGRAM_FENCES, hit.place.fence or "") or (
        hit.precedes(r"""["']?\s?[:=][^=]""") and hit.in_block
    ):
        # Program text has functions and keys of its own.
        counts, as_code = word.listed or _tied((hit.before, hit.after), watch), False
    else:
        # Two hyphenated words can be plain English.
        english = re.fullmatch(r"[a-z]+[- ][a-z]+", hit.text) and not (as_code or hit.set_off)
        counts = not english or bool(hit.follows(CALL_VERB) or hit.precedes(" tool")) or _tied(hit.sentence, watch)
    if not counts:
        return None
    # A server with a common name has common tool names: `create_branch` may be anyone's.
    is_called = watch.fame != "common" and (hit.follows(CALL_VERB + "`") or hit.precedes(r"\(") or hit.in_tool_list)
    exact = as_code and bool(is_called or not word.hearsay)
    return Mention(hit, watch.server, "bare", exact, tool=hit.text, tool_at=(hit.start, hit.end))


def _is_call_or_item(hit: Hit) -> bool:
    return hit.page.kind == "doc" or bool(hit.precedes(r"\(")) or hit.in_tool_list


def _ordinary_word_counts(hit: Hit, watch: Watch, word: Word) -> bool:
    """`config status` or "call `ready`", but not `git config` or a table's `review` cell."""
    if not hit.code_span:
        listed = hit.is_item and hit.in_tool_list
        return (listed or hit.set_off) and _tied(hit.sentence, watch) and bool(listed or hit.precedes(r"\W+tool\b"))
    inside_before, inside_after = hit.code_span
    if inside_before:
        return False
    trusted = word.listed and not word.shared
    if re.match(r" [a-z][a-z_]*(?:$|[ (=])|\([\w\"'<)]", inside_after):
        return trusted or _tied(hit.paragraph, watch)
    if inside_after:
        return False
    as_tool = hit.precedes(r"` (?:MCP )?tool\b") or hit.follows(r"(?i:\b(?:call|invoke|tool))(?: the)? `")
    if trusted and as_tool:
        return True
    cued = as_tool or hit.follows(CALL_VERB + "`") or re.search(r"\btools?\b", " ".join((*hit.sentence, hit.lead_in)))
    return bool(cued) and _tied((*hit.paragraph, hit.lead_in), watch)


def _tied(texts: tuple[str, ...], watch: Watch) -> bool:
    """Whether the text names the server. An ordinary word must be marked as a server's name."""
    for text in texts:
        for match in name_pattern(watch.server).finditer(text):
            around = text[max(match.start() - 12, 0) : match.end() + 12]
            alone = not re.search(r"[A-Za-z0-9-]\Z", text[: match.start()][-1:])
            alone = alone and not re.match(r"-?[A-Za-z0-9]", text[match.end() :])
            marked = re.search(r"(?i)mcp|server|'s", around) or f"`{match[0]}`" in around or match[0][0].isupper()
            if alone and (watch.is_distinct or marked):
                return True
    return False
