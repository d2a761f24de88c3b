"""Finds the tools and servers that one source file declares."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from toolrot.config.language import Language
from toolrot.facts.needles import with_plain_ascii
from toolrot.sources.own_server.records import Tie
from toolrot.sources.own_server.styles import Style, Styles
from toolrot.sources.own_server.values import Value, Values
from toolrot.syntax.code import Code, suffix_of
from toolrot.syntax.text import decode

_TOOL_NAME = re.compile(r" (?: mcp__[\w-]+?__ )? ( [A-Za-z][\w./-]{1,99} ) ", re.VERBOSE)  # mcp__desk__(close_ticket)
_FUNCTION_ARGUMENT = re.compile(r" \s*+ (?: \w++ \. )*+ (\w++) \s*+ ", re.VERBOSE)  # tickets.(close_ticket)
_LONGEST_CLASS = 6000
_LONGEST_LINE = 5000
_LARGEST_BY_HAND = 500_000


class Declared(NamedTuple):
    """A tool, by its name or else by the constant in another file that holds its name."""

    name: str | None
    constant: str | None
    line: int
    start: int


class Declarations(NamedTuple):
    """What a file declares."""

    tools: tuple[Declared, ...] = ()
    #: The name of each server that it sets up, or "" where that cannot be read.
    servers: tuple[str, ...] = ()
    #: What it puts before the names of a mounted server's tools.
    prefixes: tuple[str, ...] = ()
    #: It also declares tools whose names only a run would show.
    dynamic: bool = False
    tie: Tie = "none"


class Declaration(NamedTuple):
    style: Style
    start: int
    value: Value
    #: The bracket that holds its arguments.
    opening: int | None


class Scanner:
    def __init__(self, styles: Styles, language: Language) -> None:
        self._styles, self._language = styles, language

    def scan(self, path: str, data: bytes) -> Declarations:
        """Raises UnreadableError."""
        return self.with_tie(self.scan_names(path, data), data)

    def scan_names(self, path: str, data: bytes) -> Declarations:
        """Return `scan`, but with a tie only where the declarations themselves show one. Few old versions need more."""
        plain = with_plain_ascii(data)
        lowered = plain.lower()
        says_mcp = b"mcp" in lowered or b"modelcontextprotocol" in lowered
        is_candidate = says_mcp or b"tool" in lowered or b"inputschema" in lowered or _is_described(plain)
        if not (is_candidate or self._styles.team_needs(plain)) or _is_bundle(plain, self._signs("bundler_signs")):
            return Declarations()
        styles = self._styles.matching(suffix_of(path), plain)
        code = Code(decode(data) if styles else "", suffix_of(path))
        found = list(declarations(code, styles))
        tools = [(start, value) for style, start, value, _ in found if style.declares == "tool"]
        servers = [value.name or "" for style, _, value, _ in found if style.declares == "server"]
        prefixes = [value.name for style, _, value, _ in found if style.declares == "prefix" and value.name]
        # An agent imports the SDK too, to be a client. So that is sure only beside a server.
        is_mcp = any(item.style.only_mcp for item in found) or bool(servers and says_mcp and self._uses_sdk(plain))
        return Declarations(
            tuple(_located(code.text, tools)),
            tuple(dict.fromkeys(servers if is_mcp else ())),
            tuple(prefixes),
            dynamic=any(value.name is None for _, value in tools),
            tie="mcp" if is_mcp else "says-mcp" if says_mcp else "none",
        )

    def with_tie(self, scan: Declarations, data: bytes) -> Declarations:
        """Say whose tools those of `scan_names` are, by what the file imports."""
        if scan.tie == "mcp" or not (scan.tools or scan.dynamic or scan.prefixes):
            return scan
        plain = with_plain_ascii(data)
        if any(map(plain.__contains__, self._signs("agent_frameworks"))):
            return scan._replace(tie="other")
        return scan._replace(tie="mcp") if scan.tie == "says-mcp" and self._uses_sdk(plain) else scan

    def declarations_in(self, code: Code) -> list[Declaration]:
        return list(declarations(code, self._styles.matching(code.suffix, code.text.encode("utf-8", "replace"))))

    def _uses_sdk(self, plain: bytes) -> bool:
        return any(map(plain.__contains__, self._signs("mcp_sdks")))

    def _signs(self, list_name: str) -> Iterator[bytes]:
        return map(str.encode, self._language.words(list_name))


def declarations(code: Code, styles: list[Style]) -> Iterator[Declaration]:
    values = Values(code)
    for style in styles:
        if not re.search(style.pattern, code.text, re.VERBOSE):
            continue  # Masking costs more than all the rest, so it waits for a likely match.
        matches = list(re.finditer(style.pattern, code.masked, re.VERBOSE))
        seen = set()
        for index, match in enumerate(matches):
            opening = _opening(code, style, match)
            if opening is not None and opening in seen:
                continue
            seen.add(opening)
            following = matches[index + 1].start() if index + 1 < len(matches) else len(code.text)
            limit = following if style.each else min(following, match.end() + _LONGEST_CLASS)
            start = match.end() - len(match[0].removeprefix("\n"))
            start = opening if style.enclosing and opening is not None else start
            for value in _names(code, values, style, match, opening, limit):
                yield Declaration(style, start, value, opening)


def _opening(code: Code, style: Style, match: re.Match[str]) -> int | None:
    """The bracket that holds the declaration's arguments."""
    if style.enclosing:
        return code.enclosing(match.start())
    return match.end() - 1 if match[0].endswith(("(", "{", "[")) else None


def _names(
    code: Code, values: Values, style: Style, match: re.Match[str], opening: int | None, limit: int
) -> list[Value]:
    """The first of the style's ways to a name that applies."""
    arguments = [] if opening is None else code.arguments(opening)
    unnamed = [argument for argument in arguments if argument.key is None]
    end = match.end() if opening is None else code.closing(opening) + 1
    if style.each:
        members = re.compile(style.each, re.VERBOSE).finditer(code.masked, match.end(), min(end, limit))
        return [value for member in members for value in _captured(values, style, member)]
    for argument in arguments:
        if argument.key in style.keys:
            return [values.at(argument.start, argument.end)]
    if style.position is not None and style.position < len(unnamed):
        argument = unnamed[style.position]
        value = values.at(argument.start, argument.end)
        if value.name or style.function != style.position:
            return [value]
    if style.body and (inner := re.compile(style.body, re.VERBOSE).search(code.masked, match.end(), limit)):
        return _captured(values, style, inner)
    if style.then and (after := re.compile(style.then, re.VERBOSE).match(code.masked, end, limit)):
        return _captured(values, style, after)
    if style.function is not None and style.function < len(unnamed):
        function = _FUNCTION_ARGUMENT.fullmatch(code.masked, *unnamed[style.function][1:])
        return [Value(style.derived(function[1]) if function and _is_function(code, function[1]) else None)]
    return _captured(values, style, match) or ([Value()] if style.declares == "server" else [])


def _captured(values: Values, style: Style, match: re.Match[str]) -> list[Value]:
    groups = match.groupdict()
    if groups.get("name"):
        return [values.at(*match.span("name"))]
    return [Value(style.derived(groups["symbol"]))] if groups.get("symbol") else []


def _is_function(code: Code, name: str) -> bool:
    """Whether `name` is a function's own name, and not a variable that holds one after another."""
    if f"def {name}(" in code.masked:
        return True
    as_variable = (f"for {name}", f"{name} in ", f"{name} =", f"{name}:")
    return "_" in name and not any(use in code.masked for use in as_variable)


def _located(text: str, tools: list[tuple[int, Value]]) -> Iterator[Declared]:
    line, counted, seen = 1, 0, set()
    for start, value in sorted(tools, key=lambda tool: tool[0]):
        line, counted = line + text.count("\n", counted, start), start
        name = tool_name(value.name or "")
        if (name or value.constant) and value not in seen:
            seen.add(value)
            yield Declared(name, value.constant, line, start)


def tool_name(text: str) -> str | None:
    match = _TOOL_NAME.fullmatch(text)
    return match[1] if match else None


def _is_described(data: bytes) -> bool:
    return b"description:" in data and b"parameters:" in data


def _is_bundle(data: bytes, bundler_signs: Iterable[bytes]) -> bool:
    """A bundle holds its dependencies' tools, and says nothing about this project's."""
    if any(map(data[:_LONGEST_LINE].__contains__, bundler_signs)):
        return True
    if len(data) <= _LONGEST_LINE:
        return False
    is_minified = len(data) > 500 * ((data.count(b"\n") or data.count(b"\r")) + 1)
    return is_minified or (len(data) > _LARGEST_BY_HAND and max(map(len, data.splitlines())) > _LONGEST_LINE)
