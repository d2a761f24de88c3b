"""Finds where the source defines a name that a declaration uses."""

import re
from collections.abc import Collection
from functools import cache

from toolrot.sources.own_server.texts import SourceTexts
from toolrot.syntax.code import Code, suffix_of


class OpenListError(Exception):
    """The tool may take arguments that cannot be read here."""


class Definitions:
    def __init__(self, paths: Collection[str], texts: SourceTexts) -> None:
        self._paths, self._texts, self._read = paths, texts, cache(texts.of)
        self.code = cache(self._code)
        self.holding = cache(self._files_holding)

    def find(self, template: str, name: str, near: Code) -> tuple[Code, re.Match[str]]:
        """Return the one place where `template`, with the name for `NAME`, matches: in `near`, or else in any file."""
        pattern = re.compile(template.replace("NAME", re.escape(name)), re.VERBOSE)
        found = [(near, match) for match in pattern.finditer(near.masked)]
        if not found:
            likely = (path for path in self.holding(name) if pattern.search(self._read(path)))
            found = [(code, match) for code in map(self.code, likely) for match in pattern.finditer(code.masked)]
        if len(found) != 1:
            raise OpenListError
        return found[0]

    def _code(self, path: str) -> Code:
        return Code(self._read(path), suffix_of(path))

    def _files_holding(self, name: str) -> list[str]:
        return [path for path in self._texts.holding([name], self._paths) if name in self._read(path)]
