"""What is known of a harness's skills, agents, commands and files."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from toolrot.facts.fact import EarlierText, Fact, Gone, Live, Origin
from toolrot.facts.locations import scripts_by_name
from toolrot.facts.needles import needle
from toolrot.facts.ref import Ref

#: What may be the name of a part, or of a file.
_WORD = r"[\w][\w.-]*(?<![.-])"
_WITHOUT_PUNCTUATION = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_.-" else 32 for b in range(256))


class Harness(NamedTuple):
    """The parts that are there."""

    #: Every file of the project.
    files: Collection[str] = ()
    #: The skills, agents and commands, which share one set of names. Each has its plugins and folders.
    live: Mapping[str, frozenset[str]] = {}
    #: The folders of the plugins.
    plugins: Mapping[str, str] = {}
    #: The files that agents or their clients load, and that name a part which is gone.
    naming: frozenset[str] = frozenset()
    #: The name of every part and file that has left, whether or not anything names it.
    former_names: frozenset[str] = frozenset()


def words_in(text: str) -> set[str]:
    # Most words of a text are repeats, and splitting is far cheaper than matching.
    runs = set(text.encode("utf-8", "replace").translate(_WITHOUT_PUNCTUATION).split())
    return set(re.findall(_WORD, b" ".join(runs).decode()))


def names_in(text: str, wanted: set[str]) -> set[str]:
    """Return those of `wanted` that are words of `text`. One that is wanted as `:name` counts only after a prefix."""
    words = words_in(text)
    in_calls = (name for name in re.findall(rf"@agent-({_WORD})", text) if name in wanted)
    prefixed = (name for name in words.intersection(re.findall(rf":({_WORD})", text)) if f":{name}" in wanted)
    return {*(wanted & words), *in_calls, *prefixed}


def spans_of(name: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield each place where a part's or a file's name is a word of its own."""
    pattern = rf"{re.escape(name)}(?:(?<![\w.-]{re.escape(name)})|(?<=@agent-{re.escape(name)}))(?![\w-])"
    return (match.span() for match in re.finditer(pattern, text))


class GoneParts:
    def __init__(self, facts: Iterable[Fact]) -> None:
        in_order = sorted(facts, key=lambda fact: fact.origin.rank)
        elsewhere = {fact.ref.name for fact in in_order if isinstance(fact, Live)}
        #: The `context_digest` of each place that named it before it left.
        self.earlier = {fact.ref: fact.digests for fact in in_order if isinstance(fact, EarlierText)}
        #: By name or path, the strongest first.
        self.by_name: dict[str, list[Gone]] = defaultdict(list)
        for fact in in_order:
            if isinstance(fact, Gone) and (fact.origin.is_stated or fact.ref.name not in elsewhere):
                self.by_name[fact.ref.name].append(fact)
        self.by_name = dict(self.by_name)

    def __bool__(self) -> bool:
        return bool(self.by_name)

    def __iter__(self) -> Iterator[Gone]:
        return (gone for facts in self.by_name.values() for gone in facts)

    @cached_property
    def wanted(self) -> set[str]:
        """The names that are gone, as `names_in` takes them."""
        return {
            f":{gone.ref.name}" if gone.qualified_only else gone.ref.name for gone in self if gone.ref.kind != "file"
        }

    @cached_property
    def scripts(self) -> dict[str, str]:
        return scripts_by_name(self.by_name)

    def of(self, ref: Ref) -> Gone | None:
        return next((gone for gone in self.by_name.get(ref.name, ()) if gone.ref == ref), None)

    def heir_of(self, gone: Gone) -> str | None:
        """Return where its chain of renames ends. None if that is in a removal, or the chain is a circle."""
        seen = set()
        if gone.origin is Origin.COMMAND_LINE and not gone.instead.heir:  # The settings or git may know more.
            gone = next((f for f in self.by_name[gone.ref.name] if f.ref == gone.ref and f.instead.heir), gone)
        while gone.instead.heir and gone.ref not in seen:
            seen.add(gone.ref)
            later = self.of(gone.ref._replace(name=gone.instead.heir))
            if later is None or later.qualified_only:
                return gone.instead.heir
            gone = later
        return None

    @property
    def old_removal_needles(self) -> set[bytes]:
        """What a line must hold to name a part whose mentions count for more where they are new."""
        return {needle(gone.ref.name.rpartition("/")[2]) for gone in self if gone.origin.binds_new_lines}
