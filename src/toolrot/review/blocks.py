"""Finds the RESULT blocks in a reply."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from toolrot.config.settings import Contract

_FENCE = re.compile(r"[\s>]*(?:[-*+]\s+)?(?:`{3,}[^`]*|~{3,}.*)$")
_MARKER = re.compile(r"[\s>]*(?:(?:[-*+•]|\d+[.)])\s+)*(?:\[[xX]\]\s+)?")
_FIELD = re.compile(r"""["']?[\w][\w /-]{0,40}["']?\s*:""")
_FILLER = re.compile(r"[\s{}\[\],]*|[-=_]{3,}|<!--.*-->|[|:\s-]+")


class Line(NamedTuple):
    number: int
    #: Without list markers, bold or backticks.
    text: str
    indent: int
    is_fence: bool
    is_item: bool = False


class Block(NamedTuple):
    #: The line of its heading, or else its first.
    number: int
    #: Its content: no blank lines and no fences.
    lines: tuple[Line, ...]
    headed: bool = True
    #: The heading is in the contract's own letter case. "## Result" may be any section of any reply.
    is_marked: bool = False
    fenced: bool = False


def read_lines(reply: str) -> list[Line]:
    found = []
    for number, raw in enumerate(reply.lstrip("\ufeff").replace("\u00a0", " ").split("\n"), 1):
        marker = _MARKER.match(raw)
        indent = marker.end() if marker else 0
        text = re.sub(r"\*\*|[`\u200b]|^__|__(?=\s*:)|(?<=:)__", "", raw[indent:].replace("\\_", "_")).strip()
        # Each member of a JSON object counts as a line.
        members = re.split(r',\s*(?="[\w -]+":)', text[1:]) if text.startswith('{"') else [text]
        found += [
            Line(number, member, indent, bool(_FENCE.match(raw)), bool(raw[:indent].strip("> \t")))
            for member in members
        ]
    return found


def declaration(line: Line, contract: Contract) -> str | None:
    """What follows the key, if the line starts with it."""
    match = re.match(rf"""[{{\s|*_]*["']?{re.escape(contract.key)}["'*_]?\s*[:=|：](.*)""", line.text, re.IGNORECASE)
    return match[1].strip() if match else None


def find_blocks(lines: list[Line], contract: Contract) -> list[Block]:
    """Blocks under a heading; failing those, fences or runs of fields that hold the key."""
    heading = re.compile(rf"(#+\s*)?{re.escape(contract.heading)}(?: block)?\s*(?:(:)|[(\[—–-].{{0,60}}|#+|\d+)?", re.I)
    # Without `#`, only the bare word is a heading: `Result (3 callers)` is a remark.
    starts = [
        index
        for index, line in enumerate(lines)
        if (match := heading.fullmatch(line.text)) and (match[1] or line.text.rstrip(":") == contract.heading)
    ]
    fenced = _fenced(lines)
    blocks = [
        _under_heading(lines[start:end], fenced[start])._replace(is_marked=contract.heading in lines[start].text)
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)
    ]
    # "## Result" may only be a section's title, with the real block's heading below it.
    blocks = [b for b in blocks if b.is_marked or _holds_key(b, contract)] or blocks
    return [block for block in blocks if block.lines] or list(_without_heading(lines, fenced, contract)) or blocks[:1]


def _holds_key(block: Block, contract: Contract) -> bool:
    return any(declaration(line, contract) is not None for line in block.lines)


def _fenced(lines: list[Line]) -> list[bool]:
    inside, states = False, []
    for line in lines:
        inside ^= line.is_fence
        states.append(inside and not line.is_fence)
    return states


def _under_heading(lines: list[Line], fenced: bool) -> Block:
    heading, content = lines[0], list[Line]()
    level = len(heading.text) - len(heading.text.lstrip("#")) or 6
    ends_at_fence, in_inner_fence = fenced, False
    for line in lines[1:]:
        if line.is_fence:
            if ends_at_fence:
                break
            ends_at_fence, in_inner_fence = not content, not in_inner_fence
        elif not (fenced or in_inner_fence) and re.match(rf"#{{1,{level}}}\s", line.text):
            break
        elif not _FILLER.fullmatch(line.text):
            content.append(line)
    return Block(heading.number, tuple(content), fenced=ends_at_fence)


def _without_heading(lines: list[Line], fenced: list[bool], contract: Contract) -> Iterator[Block]:
    runs: list[list[Line]] = [[]]
    after_gap = False
    for line, inside in zip(lines, fenced, strict=True):
        if not line.is_fence and _FILLER.fullmatch(line.text):
            after_gap = True
            continue
        is_field = bool(_FIELD.match(line.text)) or declaration(line, contract) is not None
        run = runs[-1]
        has_key = _holds_key(Block(0, tuple(run)), contract) if not inside else False
        # "Summary:" or "Note: all fine" and a blank line is prose. `verdict: pass` is a field.
        prose = (
            not has_key
            and not inside
            and run
            and (run[-1].text.endswith(":") or (after_gap and len(run[-1].text.split()) > 3))
        )
        if line.is_fence or prose or not (inside or is_field or (run and (has_key or line.indent > run[0].indent))):
            runs.append([])
        if not line.is_fence and (inside or is_field or runs[-1]):
            runs[-1].append(line)
        after_gap = False
    blocks = (Block(run[0].number, tuple(run), headed=False) for run in runs if run)
    return (block for block in blocks if _holds_key(block, contract))
