"""Remembers what follows from the names of a project's files. Sorting thousands takes longer than a small run."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from toolrot.workspace.cache import Cache, digest

T = TypeVar("T")


class Selections:
    def __init__(self, cache: Cache, paths: Collection[str], settings_key: str) -> None:
        self._cache, self.paths, self._key = cache, paths, digest(settings_key, *paths)
        self._known: dict[str, Any] = cache.load("selections", self._key) or {}
        self._has_news = False

    def get(self, name: str, select: Callable[[Collection[str]], T]) -> T:
        """`select` of all paths. It must follow from them and the settings alone, and give JSON values."""
        if name not in self._known:
            self._known[name], self._has_news = select(self.paths), True
        found: T = self._known[name]
        return found

    def save(self) -> None:
        if self._has_news:
            self._cache.store("selections", self._key, self._known)
            self._has_news = False
