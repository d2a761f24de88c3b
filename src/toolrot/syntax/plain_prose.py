"""Reads the Markdown that has only one reading, since loading the parser costs more than the rest of judging a name.

That is headings, paragraphs, shallow lists and closed fences, with no markup around the mark but code spans and
emphasis. For anything else it gives no answer. A property test holds it to what mistune says.
"""

import re
from typing import NamedTuple

from toolrot.patterns import lazy_pattern

_BLOCK = lazy_pattern(
    r"""
      \n+
    | (?P<level> \#{1,6} ) [ ] (?P<title> [^\s\#] .* ) \n                # "## Title"
    | ``` (?P<language> \w* ) \n (?P<code> (?: (?! [ ]* ``` ) .* \n )* ) ``` \n
    | (?P<prose> (?:
          (?: [ ]{0,3} (?: [-*] | \d{1,2}\. ) [ ] )?                     # "- ", "1. "
          (?: \*\* | ` )? (?: [^\W\d_] | [^\x00-\x7f\s] ) .* \n            # a line that starts with a word
      )+ )
    """,
    re.VERBOSE,
)
#: A line whose code spans all close, and that has no link, tag, escape or struck text.
_PLAIN_LINE = lazy_pattern(r"(?: [^`<\[\\~] | ` [^`]+ ` (?! ` ) )*", re.VERBOSE)


class Piece(NamedTuple):
    """Some text that holds the mark."""

    text: str
    #: In a code span. None in a fence.
    code: bool | None
    fence: str | None
    headings: tuple[tuple[int, str], ...]


def pieces_with(text: str, mark: str) -> list[Piece] | None:
    """None if it takes a parser to tell."""
    text, position = text + "\n", 0
    found: list[Piece] = []
    headings: tuple[tuple[int, str], ...] = ()
    while position < len(text):
        block = _BLOCK.match(text, position)
        if block is None:
            return None
        position = block.end()
        if title := (block["title"] or "").rstrip(" "):
            if mark in title or title.endswith("#") or title[-1].isspace():
                return None
            level = len(block["level"])
            headings = (*(outer for outer in headings if outer[0] < level), (level, title))
        elif mark in (block["code"] or ""):
            found.append(Piece(block["code"], None, block["language"].lower(), headings))
        elif mark in (prose := block["prose"] or ""):
            if not all(map(_PLAIN_LINE.fullmatch, prose.split("\n"))):
                return None
            found += [Piece(part, index % 2 == 1, None, headings) for index, part in enumerate(prose.split("`"))]
    return found
