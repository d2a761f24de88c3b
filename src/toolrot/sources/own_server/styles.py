"""The ways in which source code declares tools and servers, as `rules/sdks.yaml` and a team's packs give them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple

from toolrot.clients.spelling import camel_words

#: Most needles have `Tool` or `tool` in them, and are no longer than the margin.
_STEM, _MARGIN = b"ool", 24


class Style(NamedTuple):
    """One entry under `sdks`. `rules/schema.json` describes each field."""

    suffixes: tuple[str, ...]
    needles: tuple[str, ...]
    pattern: str
    declares: Literal["tool", "server", "prefix"] = "tool"
    enclosing: bool = False
    keys: tuple[str, ...] = ()
    position: int | None = None
    body: str | None = None
    each: str | None = None
    then: str | None = None
    function: int | None = None
    strip_suffix: str = ""
    case: Literal["snake", "kebab"] | None = None
    only_mcp: bool = False

    def derived(self, symbol: str) -> str:
        """The name that the SDK makes from a function's or a class's."""
        symbol = symbol.removesuffix(self.strip_suffix) or symbol
        if self.case is None:
            return symbol
        return {"snake": "_", "kebab": "-"}[self.case].join(camel_words(symbol))


class Styles:
    """The built-in styles with a team's over them. `built_in` is not called until a file needs a style."""

    def __init__(self, built_in: Callable[[], Mapping[str, Any]], own: Mapping[str, Any]) -> None:
        self._built_in, self._own = built_in, own

    def matching(self, suffix: str, data: bytes) -> list[Style]:
        """The styles that are worth trying on a file."""
        styles = self._by_suffix.get(suffix, ())
        excerpt = _around_stem(data) if styles else b""
        return [
            style
            for style, with_stem, others in styles
            if any(map(excerpt.__contains__, with_stem)) or any(map(data.__contains__, others))
        ]

    def team_needs(self, data: bytes) -> bool:
        """Whether one of the team's styles may apply. Every built-in one needs a word that `Scanner` looks for."""
        return any(needle.encode() in data for entry in self._own.values() for needle in entry["needles"])

    @cached_property
    def _by_suffix(self) -> dict[str, list[tuple[Style, list[bytes], list[bytes]]]]:
        """Each style, with its needles that `_around_stem` would keep, and its others."""
        found = defaultdict(list)
        for entry in {**self._built_in(), **self._own}.values():
            style = style_from(entry)
            needles = [needle.encode() for needle in style.needles]
            with_stem = [needle for needle in needles if _STEM in needle and len(needle) <= _MARGIN]
            for suffix in style.suffixes:
                found[suffix].append((style, with_stem, [needle for needle in needles if needle not in with_stem]))
        return found


def _around_stem(data: bytes) -> bytes:
    """Return `data` without what is far from the stem. Dozens of needles are then looked for in a small part of it."""
    pieces = data.split(_STEM)
    return _STEM.join([p if len(p) <= 2 * _MARGIN else p[:_MARGIN] + b"\0" + p[-_MARGIN:] for p in pieces])


def style_from(entry: Mapping[str, Any]) -> Style:
    fields: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}
    return Style(**{key: value for key, value in fields.items() if key in Style._fields})
