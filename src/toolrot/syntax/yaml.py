"""YAML, read as a stream of events so that nesting and aliases can be bounded."""

import io
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from toolrot.errors import ParseError
from toolrot.syntax.text import Source
from toolrot.syntax.tree import MAX_DEPTH, TOO_DEEP, KeyPath, Position, Tree, as_dict

MAX_CHARACTERS = 1 << 20
MAX_VALUES = 200_000

_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"-?(?:0|[1-9]\d{0,17})")


def parse(source: Source) -> Tree:
    if len(source.text) > MAX_CHARACTERS:
        raise ParseError("it is larger than the 1 MB limit for YAML")
    try:
        return _Builder(source, pure=False).tree()
    except (YAMLError, UnicodeError):
        pass  # The C parser is ten times faster, but rejects some YAML 1.2.
    try:
        return _Builder(source, pure=True).tree()
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "a character that YAML does not allow"
        offset = mark.index if mark else getattr(error, "position", 0)
        hint = " (the file has no-break spaces, which YAML takes for text)" if "\u00a0" in source.text else ""
        raise ParseError(f"invalid YAML: {problem}{hint}", offset) from None
    except (ValueError, OverflowError, AssertionError):
        raise ParseError("invalid YAML: a bad escape or directive") from None


def dumps(value: Any, *, flow: bool = False) -> str:
    """`value` in block style with inline lists of scalars, or all on one line."""
    writer = YAML(typ="safe", pure=True)
    writer.default_flow_style = True if flow else None
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.width = 1 << 20
    writer.indent(mapping=2, sequence=4, offset=2)
    stream = io.StringIO()
    writer.dump(value, stream)
    return stream.getvalue()


class _Builder:
    def __init__(self, source: Source, *, pure: bool) -> None:
        self.source = source
        self.events: Iterator[Any] = iter(YAML(typ="safe", pure=pure).parse(source.text))
        self.positions: list[Position] = []
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0

    def tree(self) -> Tree:
        value = None
        for event in self.events:
            if isinstance(event, events.DocumentStartEvent):
                document = self._node(next(self.events), ())
                if document is not None and value is not None:
                    raise ParseError("expected one YAML document, found another", event.start_mark.index)
                value = value if document is None else document
        return Tree(self.source, value, lambda: self.positions)

    def _node(self, event: Any, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH:
            raise ParseError(TOO_DEEP, event.start_mark.index)
        if isinstance(event, events.AliasEvent):
            return self._alias(event)
        before, self.size = self.size, self.size + 1
        value: Any
        if isinstance(event, events.ScalarEvent):
            value = _scalar(event)
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._node(item, self._mark(item, *path, n)) for n, item in enumerate(self._members())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise ParseError(f"invalid YAML: no anchor is named `{event.anchor}`", event.start_mark.index)
        value, size = self.anchors[event.anchor]
        self.size += size
        if self.size > MAX_VALUES:
            raise ParseError(f"its aliases expand to more than {MAX_VALUES:,} values", event.start_mark.index)
        return value

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key in self._members():
            if not isinstance(key, events.ScalarEvent):
                raise ParseError("expected a plain key", key.start_mark.index)
            if key.value in found:
                raise ParseError(f"the key `{key.value}` appears twice", key.start_mark.index)
            found[key.value] = self._node(next(self.events), self._mark(key, *path, key.value))
        bases = found.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            found = as_dict(base) | found
        return found

    def _members(self) -> Iterator[Any]:
        for event in self.events:
            if isinstance(event, events.CollectionEndEvent):
                return
            yield event

    def _mark(self, event: Any, *path: str | int) -> KeyPath:
        self.positions.append((path, event.start_mark.index, event.end_mark.index))
        return path


def _scalar(event: Any) -> Any:
    text = event.value
    if event.style:
        return text
    return int(text) if _INTEGER.fullmatch(text) else _CONSTANTS.get(text.lower(), text)
