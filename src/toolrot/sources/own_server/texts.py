"""The text of the source files, and a quick way to those that may have a name."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from toolrot.errors import UnreadableError
from toolrot.facts.needles import with_plain_ascii
from toolrot.facts.substrings import Substrings

#: So many bytes are kept, to spare a later search from reading the files again.
_KEPT_BYTES = 16 << 20


class SourceTexts:
    """`read` gives a file's bytes, and `text` its text. One that is absent or cannot be read is empty."""

    def __init__(self, read: Callable[[str], bytes | None], text: Callable[[str], str]) -> None:
        self._read, self.of = read, text
        self._kept: dict[str, bytes] = {}
        self._room = _KEPT_BYTES

    def holding(self, names: Collection[str], paths: Iterable[str]) -> Iterator[str]:
        """Yield those of `paths` that may have one of `names`, in any letter case and with any separators or none.

        Code may have only the last part of `desk.close`, and may leave out a closing `tool`.
        """
        last_parts = (re.split("[./]", name)[-1].encode("utf-8", "replace") for name in names)
        wanted = {_squashed(part).removesuffix(b"tool") for part in last_parts}
        if b"" in wanted:
            return iter(paths)
        finder = Substrings(wanted)
        return (path for path in paths if wanted and any(finder.within(self._squashed_file(path))))

    def _squashed_file(self, path: str) -> bytes:
        data = self._kept.get(path)
        if data is None:
            try:
                data = _squashed(with_plain_ascii(self._read(path) or b""))
            except UnreadableError:
                data = b""
            if len(data) <= self._room:
                self._kept[path], self._room = data, self._room - len(data)
        return data


def _squashed(data: bytes) -> bytes:
    return data.lower().translate(None, delete=b"_-./")
