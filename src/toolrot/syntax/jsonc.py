"""JSON, optionally with comments and trailing commas."""

import json
import re
from collections.abc import Iterator

from toolrot.errors import ParseError
from toolrot.patterns import lazy_pattern
from toolrot.syntax.conflicts import reject_conflict
from toolrot.syntax.text import Source
from toolrot.syntax.tree import MAX_DEPTH, TOO_DEEP, Extent, KeyPath, Position, Tree

# Strings and comments may run to the end unclosed, so that a failed match never rescans the text.
_STRING = r""" " [^"\\\n]* (?: \\. [^"\\\n]* )* "? """  # "a \"b\""

# Each pattern steps over whole strings, and over all else that is of no interest, up to what it finds.
_COMMENT = lazy_pattern(
    rf"""(?: [^"/]++ | {_STRING} | / (?! [/*] ) )*+
    (?P<found> // [^\n]*                    # // to the end of the line
             | /\* (?s:.*?) (?: \*/ | \Z )  # /* a block */
    )?""",
    re.VERBOSE,
)
_TRAILING_COMMA = lazy_pattern(
    rf"""(?: [^",]++ | {_STRING} | , (?! \s*+ [\]}}] ) )*+
    (?P<found> , )?  # the comma in [1,]
    """,
    re.VERBOSE,
)
_BRACKET = lazy_pattern(
    rf"""(?: [^"\[\]{{}}NI]++ | {_STRING} | N (?! aN ) | I (?! nfinity ) )*+
    (?: (?P<bracket> [\[\]{{}}] ) | (?P<python_only> NaN | Infinity ) )?
    """,
    re.VERBOSE,
)
_TOKEN = lazy_pattern(
    rf"""{_STRING}
    | [\[\]{{}},]
    | [^\s\[\]{{}},:"]+  # 1.5, true
    """,
    re.VERBOSE,
)


def parse(source: Source, *, lenient: bool = False, comments: bool = False) -> Tree:
    """Parse `source`. An empty file gives None, and the last of two equal keys wins.

    `lenient` allows comments and trailing commas, and `comments` only the former.
    """
    try:
        return _parse(source, lenient, comments)
    except ParseError:
        reject_conflict(source.text)
        raise


def _parse(source: Source, lenient: bool, comments: bool) -> Tree:
    text = source.text
    text = _blank(text, _COMMENT, None if lenient or comments else "a comment")
    text = _blank(text, _TRAILING_COMMA, None if lenient else "a trailing comma")
    _check_tokens(text)
    try:
        value = json.loads(text) if text.strip() else None
    except json.JSONDecodeError as error:
        raise ParseError(f"invalid JSON: {error.msg.removesuffix(' at').lower()}", error.pos) from None
    except ValueError:
        raise ParseError("invalid JSON: a number is too long") from None
    return Tree(source, value, lambda: _positions(text), lambda: _extents(text))


def _blank(text: str, pattern: re.Pattern[str], forbidden: str | None) -> str:
    """Replace what `pattern` captures with spaces, so that offsets stay as they are."""

    def replace(match: re.Match[str]) -> str:
        found = match["found"] or ""
        if found and forbidden:
            raise ParseError(f"invalid JSON: {forbidden}", match.start("found"))
        return match[0].removesuffix(found) + " " * len(found)

    return pattern.sub(replace, text)


def _check_tokens(text: str) -> None:
    """Reject what Python's parser would accept or overflow on."""
    depth = 0
    for match in _BRACKET.finditer(text):
        if match["python_only"]:
            raise ParseError("invalid JSON: expecting value", match.start("python_only"))
        if match["bracket"]:
            depth += 1 if match["bracket"] in "[{" else -1
            if depth > MAX_DEPTH:
                raise ParseError(TOO_DEEP, match.start("bracket"))


def _positions(text: str) -> Iterator[Position]:
    path: list[str | int] = []
    starts_member = False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("]", "}"):
            path.pop()
        elif token == ",":
            if isinstance(path[-1], int):
                path[-1] += 1
        elif starts_member:
            quote = token.startswith('"')
            if isinstance(path[-1], str):
                path[-1] = json.loads(token)
            yield tuple(path), match.start() + quote, match.end() - quote
        if token in ("[", "{"):
            path.append(0 if token == "[" else "")
        starts_member = token in ("[", "{", ",")


def _extents(text: str) -> list[Extent]:
    tokens = (match for match in _TOKEN.finditer(text) if match[0] != ",")
    found: list[Extent] = []

    def read_value(path: KeyPath, first: re.Match[str], key: re.Match[str] | None = None) -> None:
        last = first
        if first[0] in ("[", "{"):
            for index, last in enumerate(tokens):
                if last[0] in ("]", "}"):
                    break
                if first[0] == "[":
                    read_value((*path, index), last)
                else:
                    read_value((*path, json.loads(last[0])), next(tokens), key=last)
        keys = ((path, *key.span()),) if key else ()
        found.append(Extent(path, (key or first).start(), first.start(), last.end(), keys, bracketed=bool(path)))

    for first in tokens:
        read_value((), first)
    return found
