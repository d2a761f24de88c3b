"""The kinds of part in `rules/parts.yaml`, and which files declare one."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from toolrot.patterns import lazy_pattern

NameKey = Literal["the_name", "another_name", "ignored"]


class PartKind(NamedTuple):
    name: str
    declared: tuple[tuple[re.Pattern[str], NameKey], ...]
    slash: bool
    calls: str
    folders: str
    fields: tuple[str, ...]
    tools: tuple[str, ...]
    events: tuple[str, ...]
    nouns: tuple[str, ...]
    built_in: frozenset[str]

    @classmethod
    def of(cls, name: str, entry: Mapping[str, Any]) -> "PartKind":
        return cls(
            name,
            tuple((lazy_pattern(at["path"], re.VERBOSE), at.get("name_key", "ignored")) for at in entry["declared"]),
            entry.get("slash", False),
            entry["calls"],
            entry.get("folders", ""),
            tuple(entry.get("fields", ())),
            tuple(entry["tools"]),
            tuple(entry.get("events", ())),
            tuple(entry["nouns"]),
            frozenset(entry.get("built_in", ())),
        )


class PartFile(NamedTuple):
    """A file that declares a part, as far as its path tells."""

    kind: str
    path: str
    name: str
    #: The folders between the kind's own and the file.
    groups: tuple[str, ...]
    name_key: NameKey

    def names(self, stated: str | None) -> tuple[str, ...]:
        """Return what clients call it, given the `name` in the file. The first is the usual one."""
        if not stated or self.name_key == "ignored":
            return (self.name,)
        return (stated,) if self.name_key == "the_name" else tuple(dict.fromkeys([self.name, stated]))


def part_file(path: str, kinds: Iterable[PartKind]) -> PartFile | None:
    for kind in kinds:
        for pattern, name_key in kind.declared:
            if match := pattern.search(path):
                groups = tuple((match.groupdict().get("group") or "").split("/")[:-1])
                return PartFile(kind.name, path, match["name"], groups, name_key)
    return None
