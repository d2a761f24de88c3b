"""TOML 1.1, as Codex reads it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from toolrot.errors import ParseError
from toolrot.syntax.text import Source
from toolrot.syntax.tree import MAX_DEPTH, TOO_DEEP, KeyPath, Position, Tree

MAX_CHARACTERS = 1 << 20

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|\'\'\'.*?(?:'{3,5}|\Z)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?'''
    r"""|#[^\n]*|[\[\]{}=,.\n]|[^\s\[\]{}=,."'#]+""",
    re.DOTALL,
)


def parse(source: Source) -> Tree:
    text = source.text
    if len(text) > MAX_CHARACTERS:
        raise ParseError("it is larger than the 1 MB limit for TOML")
    _check_depth(text)
    try:
        # tomllib is fifteen times faster, but stops at TOML 1.0.
        value = tomllib.loads(text)
    except ValueError as error:
        value = _parse_1_1(text, str(error))
    return Tree(source, value, lambda: _Locator().scan(text))


def dumps(value: dict[str, Any]) -> str:
    import tomlkit

    return tomlkit.dumps(value)


def _parse_1_1(text: str, first_error: str) -> Any:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return tomlkit.parse(text).unwrap()
    except (TOMLKitError, ValueError, RecursionError) as error:
        # The parsers' own messages quote the text. tomlkit has no true position for a repeated key.
        repeated = "already exists" in str(error) or "Redefinition" in str(error)
        line, column = getattr(error, "line", 1), getattr(error, "col", 0)
        if repeated and (place := re.search(r"at line (\d+)", first_error)):
            line, column = int(place[1]), 0
        offset = sum(len(earlier) + 1 for earlier in text.split("\n")[: line - 1]) + column
        cause = "a key or table is defined twice" if repeated else "unexpected text (is a quote or `=` missing?)"
        raise ParseError(f"invalid TOML: {cause}", min(offset, len(text))) from None


def _check_depth(text: str) -> None:
    brackets = dots = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        brackets += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token in (",", "\n") else dots + (token == ".")
        if brackets + dots > MAX_DEPTH:
            raise ParseError(TOO_DEEP, match.start())


class _Locator:
    """Finds the keys of a document that is known to be valid: neither parser keeps positions."""

    def __init__(self) -> None:
        self.table: KeyPath = ()
        self.arrays: Counter[KeyPath] = Counter()
        self.seen: set[KeyPath] = set()

    def scan(self, text: str) -> Iterator[Position]:
        tokens = (match for match in _TOKEN.finditer(text) if not match[0].startswith("#"))
        for match in tokens:
            if match[0] == "[":
                yield from self._header(tokens)
            elif match[0] not in ("\n", "]"):
                yield from self._pair(self.table, match, tokens)

    def _header(self, tokens: Iterator[re.Match[str]]) -> Iterator[Position]:
        parts = list(_until("]", tokens))
        path: KeyPath = ()
        for match in parts:
            if match[0] in ("[", "."):
                continue
            path = yield from self._key(path, match)
            self.arrays[path] += parts[0][0] == "[" and match is parts[-1]
            if self.arrays[path]:
                path = (*path, self.arrays[path] - 1)
        self.table = path

    def _pair(self, path: KeyPath, first: re.Match[str], tokens: Iterator[re.Match[str]]) -> Any:
        """Walk `key = value`, and return the token that ended it."""
        for match in (first, *_until("=", tokens)):
            if match[0] != ".":
                path = yield from self._key(path, match)
        return (yield from self._value(path, next(tokens), tokens))

    def _value(self, path: KeyPath, first: re.Match[str], tokens: Iterator[re.Match[str]]) -> Any:
        if first[0] in ("[", "{"):
            index = 0
            for match in tokens:
                ending = match[0]
                if ending not in ("]", "}", ",", "\n"):
                    if first[0] == "{":
                        ending = yield from self._pair(path, match, tokens)
                    else:
                        yield (*path, index), *_inside_quotes(match)
                        ending = yield from self._value((*path, index), match, tokens)
                    index += 1
                if ending in ("]", "}"):
                    break
        return next((match[0] for match in tokens if match[0] in ("]", "}", ",", "\n")), "\n")

    def _key(self, parent: KeyPath, match: re.Match[str]) -> Any:
        """Yield a key's position the first time that it is written, and return its path."""
        start, end = _inside_quotes(match)
        path = (*parent, match.string[start:end])
        if path not in self.seen:
            self.seen.add(path)
            yield path, start, end
        return path


def _until(stop: str, tokens: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    for match in tokens:
        if match[0] == stop:
            return
        yield match


def _inside_quotes(match: re.Match[str]) -> tuple[int, int]:
    quote = match[0].startswith(('"', "'"))
    return match.start() + quote, match.end() - quote
