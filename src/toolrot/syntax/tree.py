"""A parsed JSON, TOML or YAML document that knows where its keys are."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from toolrot.model import Span
from toolrot.syntax.text import Source

MAX_DEPTH = 100
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"

KeyPath = tuple[str | int, ...]
#: The path of a key or list item, and its start and end in the text.
Position = tuple[KeyPath, int, int]


class Tree:
    """Plain values, with positions that are worked out only when someone asks."""

    def __init__(self, source: Source, value: Any, positions: Callable[[], Iterable[Position]]) -> None:
        self.source = source
        self.value = value
        self._scan = positions

    @cached_property
    def _in_order(self) -> list[Position]:
        return list(self._scan())

    @cached_property
    def _positions(self) -> dict[KeyPath, tuple[int, int]]:
        return {path: (start, end) for path, start, end in self._in_order}

    def get(self, *path: str | int) -> Any:
        """The value under a run of keys, or None."""
        return dig(self.value, *path)

    def span(self, *path: str | int) -> Span:
        """Where `path` is written, or else its nearest ancestor."""
        while path and path not in self._positions:
            path = path[:-1]
        return self.source.span(*self._positions.get(path, (0, 0)))

    def path_at(self, offset: int) -> KeyPath:
        """The last key or item that starts at or before `offset`."""
        index = bisect_right(self._in_order, offset, key=lambda position: position[1])
        return self._in_order[index - 1][0] if index else ()

    def strings(self, *path: str | int) -> Iterator[tuple[str, KeyPath]]:
        """The strings in the list at `path`, each with its own path."""
        for index, item in enumerate(as_list(self.get(*path))):
            if isinstance(item, str):
                yield item, (*path, index)


def dig(value: Any, *path: str | int) -> Any:
    for key in path:
        value = as_dict(value).get(key) if isinstance(key, str) else next(iter(as_list(value)[key:]), None)
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def merge(lower: Any, upper: Any) -> Any:
    """`upper` over `lower`: mappings key by key, and anything else replaced."""
    if isinstance(lower, dict) and isinstance(upper, dict):
        return lower | {key: merge(lower.get(key), value) for key, value in upper.items()}
    return upper
