"""Finds many byte strings at once with `re`. No library for this job has wheels for every Python and system."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

#: From the commonest to the rarest in docs. Capitals and other signs count as rarer still. It only decides the speed.
_BY_FREQUENCY = b" etaoinsrlcdhupmfgbywvk.0123456789xjqz"
_RARITY = bytes(_BY_FREQUENCY.find(byte) % 256 for byte in range(256))
#: A shorter clue is found too often in other words, and a longer one takes too long to compile.
_SHORTEST_CLUE, _LONGEST_CLUE = 4, 12


class Substrings:
    """Looks for a clue to each string: a short part of it that starts at a rare byte.

    Each first byte has a pattern of its own, since `re` finds one byte ten times faster than any of a set.
    """

    def __init__(self, strings: Iterable[bytes]) -> None:
        self._strings = frozenset(strings)
        #: For each clue, how far into its strings it starts, and how long they are.
        self._places: dict[bytes, set[tuple[int, int]]] = {}
        shortest = b""
        for clue, offset, length in sorted(map(_clue, self._strings)):
            # One clue must not start another, since only one can match at a place.
            if not shortest or not clue.startswith(shortest):
                shortest = clue
            self._places.setdefault(shortest, set()).add((offset, length))
        groups = groupby(self._places, key=lambda clue: clue[:1])
        self._patterns = [re.compile(_any_of(list(clues))) for _, clues in groups]

    def within(self, text: bytes) -> Iterator[tuple[bytes, int]]:
        """Each place where one of the strings starts, also where they overlap. A place may come twice."""
        for pattern in self._patterns:
            match = pattern.search(text)
            while match:
                for offset, length in self._places[match[0]]:
                    start = match.start() - offset
                    if start >= 0 and (string := text[start : start + length]) in self._strings:
                        yield string, start
                match = pattern.search(text, match.start() + 1)


def _clue(string: bytes) -> tuple[bytes, int, int]:
    """The clue, where it starts in `string`, and the length of `string`."""
    rarities = string[: max(len(string) - _SHORTEST_CLUE, 0) + 1].translate(_RARITY)
    offset = rarities.index(max(rarities))
    return string[offset : offset + _LONGEST_CLUE], offset, len(string)


def _any_of(clues: Sequence[bytes]) -> bytes:
    """A pattern for sorted `clues` that tests a shared start only once, and the commonest letter first."""
    if len(clues) == 1:
        return re.escape(clues[0])
    branches = {first: [clue[1:] for clue in group] for first, group in groupby(clues, key=lambda clue: clue[:1])}
    in_order = sorted(branches, key=lambda first: first.translate(_RARITY))
    choices = [re.escape(first) + _any_of(branches[first]) for first in in_order]
    return choices[0] if len(choices) == 1 else b"(?:" + b"|".join(choices) + b")"
