"""What to look for in docs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import Literal, NamedTuple

from toolrot.clients import spelling
from toolrot.clients.spelling import is_distinctive, spells, stem, words_of
from toolrot.facts.needles import NeedleFinder, exact_needle, needle, one_byte_each, qualified_needle

_LAST_WORD = r"(?x) [^A-Za-z0-9]* [A-Za-z0-9]* $"  # the `-gr` of `code-review-gr`

#: How much a server's name says when it stands in prose.
NameKind = Literal[
    "unique",  # Nothing else is called that: `code-review-graph`.
    "plain",  # One word that no list knows: `squad`.
    "renamed",  # It is distinctive, but the thing lives on under a new key.
    "common",  # An ordinary word or a well-known product: `memory`, `github`.
    "namesake",  # The project, or a skill, command or package in it, has that name too.
    "within heir",  # Part of its new name, so prose may mean the heir or a sibling: `docs`, now `docs-hub`.
    "also live",  # The short name of a live server too: `serena-mcp` beside `serena`.
]


class SearchWord(NamedTuple):
    """A tool name or phrase that is looked for on its own."""

    #: The tool that it stands for. None for a phrase.
    tool: str | None
    #: Evidence from this project lists it as gone or as the server's. It was not merely learned from a pack or a doc.
    listed: bool = False
    #: Something live has the same name, so the text must tie it to this server.
    shared: bool = False
    #: Only a pack ties it to the server.
    pack_only: bool = False


class SearchTarget(NamedTuple):
    server: str
    kind: NameKind
    #: Every tool name that the server is known to have or have had.
    tools: frozenset[str] = frozenset()
    words: Mapping[str, SearchWord] = {}
    #: The tools that the server still has, where it has only lost some.
    siblings: frozenset[str] = frozenset()
    #: Mentions of the server with any tool, or with none, matter too.
    whole: bool = True
    #: The evidence is weak, so the name alone needs a word beside it that makes it a server.
    needs_cue: bool = False
    #: It left some time ago, so prose counts only on the lines with these digests, which were there before.
    prose_lines: frozenset[str] | None = None
    #: Sample configs and headings count too.
    thorough: bool = False
    #: Its name is everywhere, as that of the project's own server or of a product is, and matters only when it is
    #: joined to one of `words`.
    by_tools_only: bool = False

    @property
    def is_distinct(self) -> bool:
        """Whether the server's name is seldom written for anything else."""
        return self.kind in ("unique", "plain", "renamed")

    @property
    def needles(self) -> set[bytes]:
        """A file with none of these has no mention."""
        if self.by_tools_only:
            in_names = (qualified_needle(f"{self.server}__{text}") for text in self.words)
            return {*in_names, *(item for text in self.words for item in tool_needles(self.server, text))}
        found = set()
        for text, word in self.words.items():
            if not word.tool or " " in text:
                found.add(needle(text))
            elif is_distinctive(text):
                found.add(exact_needle(text))
            else:
                # An ordinary word counts only where it starts a code span, or beside the server's name.
                found.add(needle(f"`{text}"))
        if self.whole or not all(map(is_distinctive, self.words)):
            return found | name_needles(self.server)
        return found | set(map(qualified_needle, self.words))

    def tool_named(self, written: str) -> str | None:
        """The known tool that `written` is a spelling of."""
        return written if written in self.tools else next((t for t in self.tools if spells(written, t)), None)


class Targets:
    """Some targets, and which of them a text may mention."""

    def __init__(self, targets: Iterable[SearchTarget], *, with_names: bool = False) -> None:
        """`with_names` also counts a text that has only a server's name, and none of its known tools."""
        self._with_names = with_names
        self.by_server = {target.server: target for target in targets}
        self._order = {server: index for index, server in enumerate(self.by_server)}

    @cached_property
    def by_needle(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for target in self.by_server.values():
            for item in target._replace(whole=target.whole or self._with_names).needles:
                found[item].append(target.server)
        return found

    def within(self, data: bytes) -> list[SearchTarget]:
        servers = {server for item in self._finder.find(data) for server in self.by_needle[item]}
        return [self.by_server[server] for server in sorted(servers, key=self._order.__getitem__)]

    @cached_property
    def _finder(self) -> NeedleFinder:
        return NeedleFinder(self.by_needle)


def tool_needles(server: str, tool: str) -> list[bytes]:
    """What a mention of one tool has in it, unless it is an `mcp__` name."""
    return [exact_needle(tool)] if is_distinctive(tool) else [exact_needle(f"`{tool}"), needle(f"{server}_{tool}")]


def name_needles(server: str) -> set[bytes]:
    """What each way of writing the server's name has in it."""
    name = short = stem(server)
    if spelling.vscode(server) != spelling.claude(server).lower():
        # VS Code cuts a long name short, so stop at the last word that survives.
        short = re.sub(_LAST_WORD, "", name[:14])
    return {needle(short or name), needle("".join(words_of(name)))}


def name_matches(server: str, text: str) -> Iterator[re.Match[str]]:
    """`name_pattern(server).finditer(text)`, for a long text. A search that ignores case is ten times slower."""
    pattern = name_pattern(server)
    if not server.isascii():
        return pattern.finditer(text)
    in_lowered = _lower_case_pattern(server).finditer(one_byte_each(text).lower())
    return filter(None, (pattern.match(text, match.start()) for match in in_lowered))


@cache
def _lower_case_pattern(server: str) -> re.Pattern[bytes]:
    return re.compile(name_pattern(server).pattern.lower().encode())


@cache
def name_pattern(server: str) -> re.Pattern[str]:
    """The server's name in any letter case and with any separator, without `mcp`, or as VS Code cuts it."""
    forms = (r"(?:\\?[-_. /])?".join(map(re.escape, words_of(name))) for name in (server, stem(server)))
    cut = re.escape(spelling.vscode(server)) + "(?=_)"
    choices = list(filter(None, [re.escape(server), *forms, cut]))
    if not is_short(server):
        return re.compile("|".join(choices), re.IGNORECASE)
    # The test for a word's start comes after its first letter, so that `re` can skip to that letter.
    at_word_start = (re.sub(r"^\\?.", r"\g<0>(?<![a-z0-9].)", choice) for choice in choices)
    return re.compile(f"(?:{'|'.join(at_word_start)})(?![a-z0-9])", re.IGNORECASE)


def is_short(server: str) -> bool:
    """Return whether the name is a letter or two, and so a part of countless words."""
    return len(stem(server)) <= 2


def word_pattern(word: str) -> str:
    return re.escape(word).replace("_", r"\\?_").replace("\\ ", r"\s+")
