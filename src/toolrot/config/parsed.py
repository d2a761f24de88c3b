"""Parses and validates configs and packs, and remembers both. Loading either library is a fifth of a short run."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from toolrot.config import prebuilt, schema
from toolrot.syntax import yaml
from toolrot.syntax.text import Source
from toolrot.syntax.tree import KeyPath, Position, Tree
from toolrot.workspace.memo import Memo, digest

T = TypeVar("T")


class ParsedFiles:
    """All of its results are in one file of the cache. So once the settings are loaded, it reads no more."""

    def __init__(self, memo: Memo | None = None) -> None:
        self._memo = memo or Memo(None)

    def parse(self, source: Source, *, with_positions: bool = False) -> Tree:
        """Return the same as `yaml.parse`. Asking the tree for what was not remembered parses the text after all."""
        stored = self._once(source.path, source.text, lambda: _as_json(source.text, with_positions))
        value, stored_positions = json.loads(stored)

        def positions() -> list[Position]:
            if stored_positions is None:
                return yaml.parse(source).positions
            return [(tuple(path), start, end) for path, start, end in stored_positions]

        return Tree(source, value, positions, lambda: yaml.parse(source).extents)

    def schema_mistakes(self, tree: Tree) -> list[tuple[KeyPath, str]]:
        """Return what the schema finds wrong. A text that was valid before is not validated again."""
        name, text = f"is valid: {tree.source.path}", tree.source.text
        is_valid = self._once(name, text, lambda: not any(schema.mistakes(tree.value)))
        return [] if is_valid else list(schema.mistakes(tree.value))

    def merged(self, section: str, read: Callable[[], list[Source]]) -> dict[str, Any]:
        """Return one section of some built-in files, as if one file held them all. Lists with one key add up."""

        def merge() -> dict[str, Any]:
            found: dict[str, Any] = {}
            for source in read():
                for key, value in json.loads(_as_json(source.text, False))[0][section].items():
                    found[key] = found[key] + value if key in found else value
            return found

        return self._once(f"merged: {section}", "", merge)

    def _once(self, name: str, text: str, compute: Callable[[], T]) -> T:
        return self._memo.of_files("parsed-yaml", {name: digest(text)}, lambda _: {name: compute()})[name]


@lru_cache(maxsize=128)  # A fix, the language server and `toolrot.api` load the settings many times in one process.
def _as_json(text: str, with_positions: bool) -> str:
    built = None if with_positions else prebuilt.find(text)
    return built or prebuilt.as_json(text, with_positions)
