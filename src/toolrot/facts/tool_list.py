"""A server's list of tools, for questions whose cost must not grow with its length."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Container, Iterator
from functools import cached_property

from toolrot.clients import spelling
from toolrot.facts.fact import Members
from toolrot.facts.needles import exact_needle, one_byte_each
from toolrot.facts.substrings import Substrings
from toolrot.facts.targets import name_matches, name_needles

#: How many names each way of looking for the nearest one contributes.
_FEW = 6
#: A first word is the tools' prefix if this share of them has it, or so many in a large server.
_PREFIX_SHARE, _MANY_TOOLS = 0.3, 15

_PARAGRAPH = r"(?m)(?:^[^\S\n]*+\S.*+\n?)++"
#: A name that opens a code span, or any word with `_` or `-` in it.
_NAME = r"""(?x) (?<= ` ) [a-z] [\w-]{1,80}+ (?= [`( ] )
    | (?<! [\w./@$-] ) [a-z] [a-z0-9]*+ (?: [_-] [a-z0-9]++ ){1,12}+ (?! [\w/*{<-] | \.\w )"""


def prefixes_of(tools: Collection[str], verbs: Container[str]) -> tuple[str, ...]:
    """Return the starts, such as `hive_`, that mark a name as one of these tools."""
    starts = Counter(match[0] for tool in tools if (match := re.match(r"[A-Za-z0-9]+[_-](?=\w)", tool)))
    least = max(min(len(tools) * _PREFIX_SHARE, _MANY_TOOLS), min(len(tools), 3), 2)
    return tuple(start for start, count in starts.items() if count >= least and start[:-1].lower() not in verbs)


class ToolList:
    def __init__(self, evidence: Members, verbs: Container[str] = ()) -> None:
        self.evidence, self.server = evidence, evidence.ref.server
        self.prefixes = prefixes_of(evidence.names, verbs)
        self._spellings = {*evidence.spellings, *evidence.unlisted}
        self._in_order = sorted(evidence.names)
        self._keys = sorted(map(spelling.key, evidence.names))

    @property
    def needles(self) -> set[bytes]:
        """A doc with none of these has no `strays`."""
        tools = filter(spelling.is_distinctive, self.evidence.names)
        return {*name_needles(self.server), *map(exact_needle, tools)}

    def offers(self, written: str) -> bool:
        """Whether `written` is some client's spelling of a tool."""
        return written in self._spellings

    def offers_in_short(self, written: str) -> bool:
        """Return `offers`, also for a name without the ending that all of the tools have."""
        return self.offers(written) or self.offers(written + self.evidence.suffix)

    def inside(self, written: str) -> str | None:
        """Return the tool that `written` is, with one more word before or after it."""
        shorter = (re.sub(r"^[^_-]+[_-]", "", written), re.sub(r"[_-][^_-]+$", "", written))
        return next((name for name in shorter if spelling.is_distinctive(name) and self.offers(name)), None)

    def with_its_prefix(self, written: str) -> str | None:
        """Return the tool that `written` is, if it lacks the tools' prefix or has the server's name for one."""
        bare = spelling.key(written).removeprefix(f"{spelling.key(self.server)}_")
        return next(filter(self.offers, (prefix + bare for prefix in (*self.prefixes, ""))), None)

    def strays(self, text: str) -> Iterator[re.Match[str]]:
        """Yield the words that may be meant as tools of this list, and are none.

        Each has the tools' prefix, or is in code: around a tool's name, or in a paragraph with a tool or the server.
        """
        signs = sorted(start for _, start in self._signs.within(one_byte_each(text)))
        servers = [match.start() for match in name_matches(self.server, text)]
        for paragraph in re.finditer(_PARAGRAPH, text) if signs or servers else ():
            start, end = paragraph.span()
            names_server = bisect_left(servers, start) < bisect_left(servers, end)
            if bisect_left(signs, start) < bisect_left(signs, end):
                yield from self._strays_among(list(re.compile(_NAME).finditer(text, start, end)), names_server)
            elif names_server:
                yield from self._strays_among(_in_code(text, start, end), names_server)

    def _strays_among(self, names: list[re.Match[str]], names_server: bool) -> Iterator[re.Match[str]]:
        others = [name for name in names if not self.offers_in_short(name[0])]
        is_about_it = names_server or len(others) < len(names)
        for name in others:
            is_code = name.string.endswith("`", 0, name.start())
            if name[0].startswith(self.prefixes) or (is_code and (is_about_it or self.inside(name[0]))):
                yield name

    def has_one_starting(self, start: str) -> bool:
        key = spelling.key(start)
        index = bisect_left(self._keys, key)
        return index < len(self._keys) and self._keys[index].startswith(key)

    def nearest(self, wrong: str, cutoff: float) -> str | None:
        """The closest of the names that start like it, end like it or share one of its rarest words."""
        groups = sorted((self._by_word[word] for word in spelling.words_of(wrong) if word in self._by_word), key=len)
        candidates = {
            *_around(self._in_order, wrong),
            *(name[::-1] for name in _around(self._reversed, wrong[::-1])),
            *(name for group in groups[:2] for name in group[:_FEW]),
        }
        from difflib import get_close_matches

        return next(iter(get_close_matches(wrong, candidates, n=1, cutoff=cutoff)), None)

    @cached_property
    def _signs(self) -> Substrings:
        """Finds the tools' prefixes, and their names without the ending that all have."""
        names = (*self.prefixes, *(name.removesuffix(self.evidence.suffix) for name in self._spellings))
        return Substrings(one_byte_each(name) for name in names if name)

    @cached_property
    def _reversed(self) -> list[str]:
        return sorted(name[::-1] for name in self._in_order)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self._in_order:
            for word in spelling.words_of(name):
                found.setdefault(word, []).append(name)
        return found


def _around(ordered: list[str], name: str) -> list[str]:
    index = bisect_left(ordered, name)
    return ordered[max(index - _FEW // 2, 0) : index + _FEW // 2]


def _in_code(text: str, start: int, end: int) -> list[re.Match[str]]:
    """Return the names that follow a backtick, which is far quicker than finding them all."""
    ticks, name = re.compile("`").finditer(text, start, end), re.compile(_NAME)
    return list(filter(None, (name.match(text, tick.end(), end) for tick in ticks)))
