"""Bytes to text and back, and offsets to lines and columns."""

import io
import re
from bisect import bisect_right
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple, TextIO

import charset_normalizer

from toolrot.errors import UnreadableError
from toolrot.model import Span
from toolrot.patterns import lazy_pattern

LINE_END = lazy_pattern(r"\r\n?|\n")

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
#: A file is binary if its first so many characters hold a zero, and more than this share are control characters.
#: A doc may have a few, where some program mangled the lines of a drawn tree.
_HEAD, _CONTROL_SHARE = 4096, 0.01
_CONTROL = lazy_pattern(r"[\x01-\x06]")
#: An 8-bit CR LF that was read as UTF-16. Unicode has no such character.
_MISREAD_LINE_END = "\u0a0d"
#: A stream of up to so many bytes is decoded as a file is.
_STREAM_HEAD = 4 << 20


class Encoding(NamedTuple):
    """How a file was saved."""

    name: str = "utf-8"
    has_bom: bool = False

    def encode(self, text: str) -> bytes:
        return text.encode("utf-8-sig" if self.has_bom and self.name == "utf-8" else self.name)


def decode_as_saved(data: bytes) -> tuple[str, Encoding]:
    """Return the text with no BOM and with its own line ends, and its encoding. Raises UnreadableError."""
    # With an empty sample and no threshold, it takes the first encoding that decodes, and does not guess.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    text = str(match)
    head = text[:_HEAD]
    if match is None or ("\0" in head and len(_CONTROL.findall(head)) > len(head) * _CONTROL_SHARE):
        raise UnreadableError("it is a binary file")
    if _MISREAD_LINE_END in text:
        raise UnreadableError("it mixes UTF-16 with another encoding; save it as UTF-8")
    if "\0" in text:  # UTF-16 with no BOM, as PowerShell's `>>` appends it. Its names can be read, but not written.
        return text.replace("\0", ""), Encoding("utf-16")
    return text, Encoding(match.encoding.replace("_", "-"), match.bom)


def decode(data: bytes) -> str:
    """Return the text with no BOM and only `\\n` line ends. Raises UnreadableError."""
    return _with_plain_line_ends(decode_as_saved(data)[0])


def source_of(path: str, data: bytes) -> "Source":
    """Return `decode` of a file, together with how it was saved."""
    text, encoding = decode_as_saved(data)
    return Source(path, _with_plain_line_ends(text), encoding)


def text_stream(stream: BinaryIO) -> TextIO:
    """Return `decode` of a file or pipe that may not fit in memory. A long one goes by its first four bytes."""
    start = stream.read(_STREAM_HEAD)
    if len(start) < _STREAM_HEAD:
        return io.StringIO(decode(start))
    name = decode_as_saved(start[:4])[1].name
    rest = io.BufferedReader(_Prefixed(start, stream), 1 << 16)
    return io.TextIOWrapper(rest, name if name in ("utf-16", "utf-32") else "utf-8-sig", errors="replace")


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class _Prefixed(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe cannot seek."""

    def __init__(self, start: bytes, stream: BinaryIO) -> None:
        self._sources = [io.BytesIO(start), stream]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        view = memoryview(buffer)
        data = self._sources[0].read(len(view)) or self._sources[1].read(len(view))
        view[: len(data)] = data
        return len(data)


class Source:
    """A decoded file, under the path that reports give it."""

    def __init__(self, path: str, text: str, encoding: Encoding | None = None) -> None:
        self.path = path
        #: How it was saved. Only those who care pass it on: some clients refuse a config in some encodings.
        self.encoding = encoding or Encoding()
        self.text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self.text))]

    def line_number(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def line_start(self, offset: int) -> int:
        return self._starts[self.line_number(offset) - 1]

    def line(self, number: int) -> str:
        """The text of a line, or nothing past either end of the file."""
        starts = self._starts
        if not 1 <= number <= len(starts):
            return ""
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]

    def span(self, start: int, end: int | None = None) -> Span:
        """The span of `text[start:end]`, cut at the end of its first line."""
        width = len(self.text[start : end or start].partition("\n")[0])
        return Span(self.path, self.line_number(start), start - self.line_start(start) + 1, width)
