"""Server packs: what is known of published servers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from toolrot.model import Package
from toolrot.patterns import lazy_pattern
from toolrot.syntax.text import Source
from toolrot.syntax.tree import Tree

_WORD = lazy_pattern(r"[\w-]+")


class Rename(NamedTuple):
    tool: str
    to: str | None = None
    version: str | None = None
    #: False where `to` does more than `tool` did, or takes other arguments.
    drop_in: bool = True
    #: The old name still works as an argument, or in a setting.
    as_argument: bool = False


class KnownServer(NamedTuple):
    id: str
    keys: tuple[str, ...]
    packages: tuple[str, ...]
    urls: tuple[str, ...]
    #: The names that its newest version accepts.
    tools: tuple[str, ...]
    phrases: tuple[str, ...]
    renames: tuple[Rename, ...]
    #: An ending that all of its tool names have, and that docs often leave out.
    tool_suffix: str
    #: Its own command-line program, and the verbs of it that query what the server would.
    commands: tuple[str, ...]
    verbs: tuple[str, ...]
    #: By feature flag, the tools that it offers only when that flag is set.
    features: Mapping[str, Sequence[str]]
    #: The options, variables and headers whose value lists the flags that are set.
    feature_settings: tuple[str, ...]

    #: It is no longer maintained, so docs that do not name its package mean another server with the same key.
    archived: bool
    #: By the text that shows a host is used, the version of the server that this host runs.
    hosts: Mapping[str, str]

    def is_package(self, package: Package) -> bool:
        name = package.name.lower()
        return name in self.packages or any(f"{name}/".startswith(f"{url}/") for url in self.urls)


class Outline(NamedTuple):
    """As much of a pack as it takes to know whether a project needs it."""

    id: str
    keys: Sequence[str]
    packages: Sequence[str]
    dropped: Sequence[str]


class KnownServers:
    """Finds packs by package or key. A built-in pack is parsed only if its text holds the name."""

    def __init__(self, built_in: Sequence[Source], own: Mapping[str, Any], parse: Callable[[Source], Tree]) -> None:
        self._built_in, self._parse = built_in, parse
        self._own = {name: _known(name, entry) for name, entry in own.items()}
        self._parsed: dict[str, list[KnownServer]] = {}

    @cached_property
    def outlines(self) -> list[Outline]:
        """Built-in packs are not parsed for this; a test holds their layout."""
        found = [
            Outline(pack.id, pack.keys, pack.packages, [rename.tool for rename in pack.renames])
            for pack in self._own.values()
        ]
        for source in self._built_in:
            name = source.path.rpartition("/")[2].removesuffix(".yaml")
            head, _, renames = source.text.partition("    renames:")
            if name not in self._own:
                dropped = [item.partition(",")[0].partition("}")[0] for item in renames.split("{tool: ")[1:]]
                found.append(Outline(name, _inline_list(head, "keys"), _inline_list(head, "packages"), dropped))
        return [outline for outline in found if outline.keys]

    def find(self, key: str, package: Package | None = None) -> list[KnownServer]:
        """The packs that a server may be. Two packages can share a key, so there may be several."""
        if package:
            host = package.name.lower().partition("/")[0]
            matches = [known for known in self._naming(host) if known.is_package(package)] if host else []
            if matches or package.published:
                return matches
        key = key.lower().replace("_", "-")
        return [known for known in self._naming(key) if key in known.keys]

    def _naming(self, word: str) -> Iterator[KnownServer]:
        yield from self._own.values()
        words = set(_WORD.findall(word))
        for source in self._built_in:
            head = source.text.partition("source:")[0]
            # A short name such as `x` is a part of some word in every pack.
            if word not in head or not words <= set(_WORD.findall(head)):
                continue
            if source.path not in self._parsed:
                entries = self._parse(source).get("servers")
                self._parsed[source.path] = [_known(name, entry) for name, entry in entries.items()]
            yield from (known for known in self._parsed[source.path] if known.id not in self._own)


def _inline_list(text: str, key: str) -> list[str]:
    items = text.partition(f"{key}: [")[2].partition("]")[0]
    return [item.strip(' \n"').lower() for item in items.split(",") if item]


def _known(name: str, entry: Mapping[str, Any]) -> KnownServer:
    return KnownServer(
        id=name,
        keys=tuple(key.lower().replace("_", "-") for key in entry.get("keys", [name])),
        packages=tuple(package.lower() for package in entry.get("packages", ())),
        urls=tuple(url.lower().rstrip("/") for url in entry.get("urls", ())),
        tools=(*entry["tools"], *entry.get("aliases", ())),
        phrases=tuple(entry.get("phrases", ())),
        renames=tuple(Rename(**rename) for rename in entry.get("renames", ())),
        tool_suffix=entry.get("tool_suffix", ""),
        commands=tuple(entry.get("commands", ())),
        verbs=tuple(entry.get("verbs", ())),
        features=entry.get("features", {}),
        feature_settings=tuple(entry.get("feature_settings", ())),
        archived=entry.get("archived", False),
        hosts=entry.get("hosts", {}),
    )
