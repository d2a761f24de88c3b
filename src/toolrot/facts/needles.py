"""Finds names in raw bytes, in any letter case and with any separator, so that few files need to be parsed."""

import re
from collections.abc import Iterable
from functools import cached_property

from toolrot.facts.substrings import Substrings
from toolrot.patterns import lazy_pattern
from toolrot.syntax.text import decode

# One table lowers the case and makes `a-b`, `a_b` and `a b` the same. A backtick is kept, so that
# an ordinary word can be looked for only where it starts a code span.
_FOLD = bytes(ord(chr(b).lower()) if b < 128 and (chr(b).isalnum() or chr(b) == "`") else 32 for b in range(256))
# No folded text has these, so they can mark the two narrower kinds of needle.
_EXACT, _IN_QUALIFIED = b"=", b"@"
#: A needle of up to so many bytes is looked for on its own.
_SHORT = 4
#: Just before a name: `x` or `x__`
_GLUED_BEFORE = lazy_pattern(rb"(?<! \\ ) [A-Za-z0-9] (?: __ )? \Z", re.VERBOSE)
#: Just after it: `s` or `_more`
_GLUED_AFTER = lazy_pattern(rb"_? [A-Za-z0-9]", re.VERBOSE)


def needle(name: str) -> bytes:
    """What every spelling of `name` has in it once it is folded."""
    words = name.encode("utf-8", "replace").translate(_FOLD).strip()
    # Another encoding would give a non-ASCII letter another length.
    return words if name.isascii() else max(words.split(), key=len, default=b"")


def exact_needle(name: str) -> bytes:
    """For `name` letter for letter. It does not count within a longer word, or at the end of an `mcp__` name."""
    return _EXACT + name.encode() if name.isascii() and name[-1:].isalnum() and needle(name[0]) else needle(name)


def qualified_needle(part: str) -> bytes:
    """For a part of an `mcp__` name. A scan has listed those names, and finds this with no pass over the files."""
    return _IN_QUALIFIED + needle(part)


def is_qualified_needle(item: bytes) -> bool:
    return item.startswith(_IN_QUALIFIED)


def with_plain_ascii(data: bytes) -> bytes:
    """Bytes in which an ASCII letter is one byte. Raises UnreadableError for a binary file."""
    is_wide = b"\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return decode(data).encode("utf-8", "replace") if is_wide else data


def one_byte_each(text: str) -> bytes:
    """`text` with a `?` for each character outside ASCII, so that offsets stay as they are."""
    return text.encode("ascii", "replace")


def prepare(data: bytes) -> bytes:
    """Bytes in which names are plain ASCII, with no escapes. Raises UnreadableError for a binary file."""
    data = with_plain_ascii(data)
    if b"\\" in data:
        data = data.replace(b"\\_", b"_")
    if b"\xa0" in data:
        data = data.replace(b"\xc2\xa0", b" ")
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


class NeedleFinder:
    """Finds any number of needles in two passes: the exact ones in the bytes as they are, the rest once folded."""

    def __init__(self, needles: Iterable[bytes]) -> None:
        self._exact: set[bytes] = set()
        self._by_folded: dict[bytes, list[bytes]] = {}
        for item in set(needles):
            if item.startswith(_EXACT):
                self._exact.add(item.removeprefix(_EXACT))
            else:
                self._by_folded.setdefault(item.removeprefix(_IN_QUALIFIED), []).append(item)
        #: A text has these so often that it is quicker to stop at the first. The empty one is in every text.
        self._short = {words for words in self._by_folded if len(words) <= _SHORT}

    def find(self, data: bytes) -> set[bytes]:
        """The needles in prepared `data`."""
        exact, folded = self._searches
        found = {_EXACT + name for name, start in exact.within(data) if _stands_alone(name, data, start)}
        text = data.translate(_FOLD)
        for words in {words for words, _ in folded.within(text)}.union(filter(text.__contains__, self._short)):
            found.update(self._by_folded[words])
        return found

    @cached_property
    def _searches(self) -> tuple[Substrings, Substrings]:
        """Compiled at first use, since a run whose files are all in the cache searches none."""
        return Substrings(self._exact), Substrings(self._by_folded.keys() - self._short)


def _stands_alone(name: bytes, data: bytes, start: int) -> bool:
    if _GLUED_AFTER.match(data, start + len(name)):
        return False
    return name.startswith(b"`") or not _GLUED_BEFORE.search(data, max(start - 3, 0), start)
