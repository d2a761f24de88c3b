"""The calls that a doc writes out with keys, as in `save_note(title="Plan")`. Only a call's top-level keys count."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from toolrot.clients.qualified import Range
from toolrot.config.language import Language
from toolrot.facts.needles import one_byte_each
from toolrot.facts.substrings import Substrings
from toolrot.syntax.code import SAMPLE, Code

Shape = Literal[
    "brackets",  # save(title="Plan"), save({title: "Plan"}) or save {"title": "Plan"}
    "words",  # save title=Plan
    "lines",  # The name ends its line, and a key opens each line below.
    "envelope",  # {"name": "save", "arguments": {"title": "Plan"}}, or callTool("save", {title: "Plan"})
    "listing",  # A list or a table of parameters, under a heading that is the name.
]

#: The closing bracket is looked for within each of these lengths in turn, since most calls are short.
_WINDOWS = (200, 4000)
_LONGEST_SECTION = 8000

#: A longer word, or one with more digits, may be a secret.
_KEY = r"(?P<key> (?! (?: [A-Za-z_-]*+ \d ){5} ) _* [A-Za-z] [\w-]{0,39}+ (?! [\w-] ) )"
_LITERAL = r"""\s* (?P<quote> ["'] ) (?P<value> [A-Za-z] [A-Za-z_.-]{0,60}+ \d{0,4}+ ) (?P=quote) \s*"""
_QUALIFIER = r"(?: mcp__ [\w-]+ __ )? \Z"

_BRACKET = r"""\( | `? :? [ ] ['`]? \{"""
_AS_FIRST_ARGUMENT = r"""\w \( \s* ["'] \Z"""
_THEN_AN_OBJECT = r"""["'] , \s* (?: <<envelope_argument_keys>> \s* = \s* )? \{"""
_ENVELOPE_NAME = r"""(?i) \b <<envelope_name_keys>> ["']? [ ]? [:=] [ ]? ["']? \Z"""
_ENVELOPE_ARGUMENTS = r"""(?i) ["']? ,? \s* ["']? <<envelope_argument_keys>> ["']? [ ]? [:=] [ ]* (?: \{ | (?= \n ) )"""

_WORD = rf"""(?: [ ]+ \\ \n )? ,? [ ]+ {_KEY} =
    (?P<rest> " [^"\n]* " | ' [^'\n]* ' | < [^>\n]* > | \[ [^\]\n]* \] | \{{ [^\n`]* \}} | [^\s`]* )"""
_ORDERED = r"(?i) \b <<call>> [ ] (?: (?: the | MCP | tool ) [ ] )* [*`]+ \Z"
_WITH = r"(?i) [*`]+ (?: [ ] \w+ ){0,2}? [ ] <<with_arguments>> \b"
_SPAN_WITH_KEY = rf"(?: ,? [ ] (?: <<also>> [ ] )? ) ` {_KEY} (?: = | :[ ] ) (?P<rest> [^`\n]* ) `"
_ENDS_WITH_A_COLON = r"[\w ]{0,30} : [ ]* (?= \n )"
_ALONE_ON_ITS_LINE = r"(?: \A | \n ) [ ]* \Z"
_INDENTED_KEY = rf"(?P<indent> [ ]* ) {_KEY} (?: = | : (?= \s | \Z ) ) (?P<rest> .* )"
_ITEM = rf"""(?P<indent> [ ]* ) [-*+] [ ]+ (?: \*\* )? `? {_KEY} \?? (?: [`*]+ | (?= [ ]? [:=(] ) ) :? (?P<rest> .* )"""

_HEADING = r"(?: \A | \n ) \#{1,6} [ ]+ (?: [\d.]+ [ ] | <<tool_labels>> :? [ ] | [^\w\s`*]+ [ ] )* [`*]* \Z"
_REST_OF_HEADING = r"(?: \(\) )? [`*]* (?: [ ]+ [-—–(] [^\n]* | [ ]* ) (?= \n )"
_PARAMETERS = r"(?i) \W* (?: <<parameter_kinds>> [ ] )? <<parameter_titles>> \W* \Z"
_TABLE_OF_PARAMETERS = r"(?i) \| \W* <<parameter_columns>> \W* \|"
_ROW = rf"\| [ ]* [`*]* {_KEY} \?? [`*]* [ ]* (?: \| | \( )"


class Key(NamedTuple):
    at: Range
    #: Where its value is, if that is one word in quotes.
    value_at: Range | None = None


class Call(NamedTuple):
    #: The tool's name, with its `mcp__server__` if it has one.
    name_at: Range
    tool: str
    shape: Shape
    keys: tuple[Key, ...]


def written_calls(text: str, tools: Collection[str], language: Language) -> Iterator[Call]:
    reader = _Reader(text, tools, language)
    for name, start in sorted(set(_finder_of(tuple(tools)).within(one_byte_each(text)))):
        end = start + len(name)
        is_a_tool = text[start:end] in tools and not re.match(r"[\w-]", text[end : end + 1])
        if is_a_tool and (call := reader.call_at(start, end)):
            yield call


@lru_cache(maxsize=2)
def _finder_of(tools: tuple[str, ...]) -> Substrings:
    return Substrings(one_byte_each(tool) for tool in tools if tool)


class _Reader:
    def __init__(self, text: str, tools: Collection[str], language: Language) -> None:
        self._text, self._tools, self._language = text, tools, language

    def call_at(self, start: int, end: int) -> Call | None:
        text, tool = self._text, self._text[start:end]
        if text.endswith("__", 0, start) and (qualifier := self._before(start, _QUALIFIER)):
            start -= len(qualifier[0])
        if re.match(r"[\w-]", text[start - 1 : start]):
            return None
        shape, keys = self._keys(start, end)
        return Call((start, end), tool, shape, tuple(keys)) if keys else None

    def _keys(self, start: int, end: int) -> tuple[Shape, list[Key]]:
        if (rest := self._at(end, _REST_OF_HEADING)) and self._before(start, _HEADING):
            return "listing", list(self._in_section(rest.end(), self._text[start:end]))
        if (arguments := self._at(end, _ENVELOPE_ARGUMENTS)) and self._before(start, _ENVELOPE_NAME):
            read = self._in_brackets if arguments[0].endswith("{") else self._below
            return "envelope", list(read(arguments.end() - 1))
        if (opening := self._at(end, _THEN_AN_OBJECT)) and self._before(start, _AS_FIRST_ARGUMENT):
            return "envelope", list(self._in_brackets(opening.end() - 1))
        if opening := self._at(end, _BRACKET):
            return "brackets", list(self._in_brackets(opening.end() - 1))
        if (linking := self._at(end, _WITH)) and self._before(start, _ORDERED):
            if colon := self._at(linking.end(), _ENDS_WITH_A_COLON):
                return "lines", list(self._in_list(self._lines(colon.end())))
            return "words", list(self._in_a_row(linking.end(), _SPAN_WITH_KEY))
        if self._text.startswith(("\n", ":\n"), end) and self._before(start, _ALONE_ON_ITS_LINE):
            return "lines", list(self._below(end))
        return "words", list(self._in_a_row(end, _WORD))

    def _in_brackets(self, opening: int) -> Iterator[Key]:
        """Yield nothing for a call that is never closed."""
        windows = (self._text[opening : opening + size].partition("```")[0] for size in _WINDOWS)
        code = next((code for window in windows if (code := Code(window, SAMPLE)).closing(0) < len(window)), None)
        items = code.arguments(0) if code else []
        if code and len(items) == 1 and items[0].key is None and code.written(items[0]).startswith("{"):
            items = code.arguments(code.masked.index("{", items[0].start))
        for item in items:
            if item.key and self._language[_KEY].fullmatch(item.key):
                start = self._text.rindex(item.key, opening, opening + item.start)
                yield self._key((start, start + len(item.key)), (opening + item.start, opening + item.end))

    def _in_a_row(self, position: int, pattern: str) -> Iterator[Key]:
        while pair := self._at(position, pattern):
            yield self._key(pair.span("key"), pair.span("rest"))
            position = pair.end()

    def _below(self, position: int) -> Iterator[Key]:
        """Yield the keys of the lines that are indented one step further than the line at `position`."""
        above = _indent(self._text[self._text.rfind("\n", 0, position) + 1 : position + 1])
        step = None
        for start, line in self._lines(position):
            if not line.strip() or _indent(line) <= above:
                return
            step = step or _indent(line)
            if _indent(line) == step and (pair := self._at(start, _INDENTED_KEY)):
                yield self._key(pair.span("key"), pair.span("rest"))

    def _in_section(self, position: int, tool: str) -> Iterator[Key]:
        """The section ends at another heading, or where another tool is called."""
        lines, is_announced = self._lines(position), False
        for start, line in lines:
            called = re.match(r"\s*([\w-]+)\(", line)
            if self._language[_PARAMETERS].match(line):
                is_announced = True
                yield from self._in_list(self._lines(start))
            elif line.startswith("#") or (called and called[1] != tool and called[1] in self._tools):
                return
            elif self._language[_TABLE_OF_PARAMETERS].match(line) or (is_announced and line.startswith("|")):
                yield from self._in_table(lines)
                return
            elif line.strip():
                is_announced = False

    def _in_table(self, lines: Iterator[tuple[int, str]]) -> Iterator[Key]:
        for start, line in lines:
            if not line.startswith("|"):
                return
            if row := self._at(start, _ROW):
                yield Key(row.span("key"))

    def _in_list(self, lines: Iterator[tuple[int, str]]) -> Iterator[Key]:
        step = None
        for start, line in lines:
            if step is None and not line.strip():
                continue
            step = _indent(line) if step is None else step
            if _indent(line) > step:
                continue
            if _indent(line) < step or not line.lstrip().startswith(("- ", "* ", "+ ")):
                return
            item = self._at(start, _ITEM)
            # `options.depth` is nested, and "None" is no key.
            if item and not item["rest"].startswith((".", "[")) and item["key"][0].islower():
                yield self._key(item.span("key"), item.span("rest"))

    def _lines(self, position: int) -> Iterator[tuple[int, str]]:
        """Yield each line after the one at `position`, with its offset."""
        lines = self._text[position : position + _LONGEST_SECTION].split("\n")
        for previous, line in pairwise(lines):
            position += len(previous) + 1
            yield position, line

    def _key(self, at: Range, value_at: Range) -> Key:
        literal = self._language[_LITERAL].fullmatch(self._text, *value_at)
        return Key(at, literal.span("value") if literal else None)

    def _before(self, position: int, pattern: str) -> re.Match[str] | None:
        return self._language[pattern].search(self._text, max(position - 100, 0), position)

    def _at(self, position: int, pattern: str) -> re.Match[str] | None:
        return self._language[pattern].match(self._text, position, position + _WINDOWS[-1])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
