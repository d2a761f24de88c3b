"""Finds the key or flag whose value or list holds a place, in a text that need not parse: frontmatter, or a sample."""

import re
from bisect import bisect_right
from functools import cache
from operator import itemgetter

from toolrot.patterns import lazy_pattern

_KEY_OR_FLAG = lazy_pattern(
    r"""(?<! [\w-] ) (?:
        ( [A-Za-z] [\w-]{2,24}+ ) \\? ["']? [ \t]* [:=] (?= [\s"'\[\\] )  # "allowed-tools":
      | -- ( [\w-]{1,20} [tT]ools ) [ =]                                  # --allowedTools
    )""",
    re.VERBOSE,
)
_END_OF_VALUE = lazy_pattern(r"[\]}`] | [ ]--", re.VERBOSE)
_OPENS_BRACKET = lazy_pattern(r"\s*\[")
#: The indent of a line that is no item of a block list, no comment, and not blank.
_OTHER_LINE = lazy_pattern(r"\n [^\S\n]* (?= [^\s\#-] )", re.VERBOSE)


#: Keys are looked for in blocks of about this size, so a large file is read only around its mentions.
#: A block ends at a comma or a line break, which no key holds.
_BLOCK = lazy_pattern(r"(?s) .{1,2000} [^\n,]*", re.VERBOSE)


class Fields:
    """The keys of one text. However long a list is, it is read once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks = [block.span() for block in _BLOCK.finditer(text)]
        self._keys_in, self._end_of = cache(self._find_keys), cache(self._find_end)

    def at(self, offset: int) -> str:
        """Return the key, in lower case and without `-` and `_`. It is empty outside every value."""
        key = self._key_before(offset)
        if key is None or offset > self._end_of(key.end()):
            return ""
        return re.sub(r"[-_]", "", (key[1] or key[2]).lower())

    def _key_before(self, offset: int) -> re.Match[str] | None:
        for block in reversed(range(bisect_right(self._blocks, offset, key=itemgetter(0)))):
            if count := bisect_right(self._keys_in(block), offset, key=re.Match.end):
                return self._keys_in(block)[count - 1]
        return None

    def _find_keys(self, block: int) -> list[re.Match[str]]:
        start, end = self._blocks[block]
        return list(_KEY_OR_FLAG.finditer(self._text, start, end + 1))

    def _find_end(self, start: int) -> int:
        text, following = self._text, _KEY_OR_FLAG.search(self._text, start)
        end = following.end() if following else len(text)
        if closing := _END_OF_VALUE.search(text, start, end):
            end = closing.start()
        if not _OPENS_BRACKET.match(text, start) and (line := _OTHER_LINE.search(text, start, end)):
            end = line.end()
        return end
