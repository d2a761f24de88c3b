"""Reads files out of git's store, many with one `git cat-file`."""

import os
import re
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import finalize

from toolrot.errors import UnreadableError
from toolrot.patterns import lazy_pattern
from toolrot.workspace import git_process
from toolrot.workspace.files import MAX_BYTES, TOO_LARGE

#: The settings bound the memory that git takes.
_CAT_FILE = ("-c", "core.deltaBaseCacheLimit=32m", "-c", "core.packedGitLimit=64m", "cat-file", "--batch")
#: So many bytes of questions fit in a pipe on every system. More might block, while git waits for us to read.
_PIPE_BYTES = 4000
_HEADER = lazy_pattern(rb"[0-9a-f]{40,64} [ ] (?P<type>[a-z]+) [ ] (?P<size>\d+) \n", re.VERBOSE)  # 262294a blob 31
_ABSENT = "git does not have its text in this clone"


class BlobReader:
    def __init__(self, folder: Path, environ: Mapping[str, str], *, stays_open: bool = False) -> None:
        self._folder, self._environ, self._stays_open = folder, environ, stays_open
        #: The processes that wait for a question.
        self._idle: list[subprocess.Popen[bytes]] = []
        finalize(self, _stop_all, self._idle)

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Let one process answer all questions in the block. Afterwards none holds the repository's files open."""
        before, self._stays_open = self._stays_open, True
        try:
            yield
        finally:
            self._stays_open = before
            _stop_all(self._idle)

    def read(self, name: str) -> bytes:
        [(_, answer)] = self.read_all([name])
        if isinstance(answer, UnreadableError):
            raise answer
        return answer

    def read_all(self, names: Iterable[str]) -> Iterator[tuple[str, bytes | UnreadableError]]:
        """Yield each name with its blob, or with why that cannot be read. No name may hold a line break."""
        waiting = deque(names)
        while waiting:
            process = self._idle.pop() if self._idle else git_process.start(self._folder, self._environ, _CAT_FILE)
            try:
                yield from _answers(process, waiting)
            except BaseException:  # Also where the caller has stopped asking.
                _stop(process)
                raise
            if self._stays_open and process.returncode is None:
                self._idle.append(process)
            else:
                _stop(process)


def _answers(process: subprocess.Popen[bytes], waiting: deque[str]) -> Iterator[tuple[str, bytes | UnreadableError]]:
    """Take names from `waiting` until there are none, or until the process is of no more use and has been stopped."""
    assert process.stdout
    while waiting:
        for _ in range(_ask(process, waiting)):
            name, line = waiting.popleft(), process.stdout.readline()
            header = _HEADER.fullmatch(line)
            if line and not header:
                yield name, UnreadableError(_ABSENT)
                continue
            size = int(header["size"]) if header else 0
            data = process.stdout.read(size) if size <= MAX_BYTES else b""
            # git ends at an object that is damaged, or that a partial clone would have to fetch.
            if not header or len(data) < size or not process.stdout.read(1):
                _stop(process)
                yield name, UnreadableError(TOO_LARGE if size > MAX_BYTES else _ABSENT)
                return
            yield name, data if header["type"] == b"blob" else UnreadableError(_ABSENT)


def _ask(process: subprocess.Popen[bytes], names: Iterable[str]) -> int:
    """Send the first of `names`, and as many more as fit. Return how many that is."""
    assert process.stdin
    lines, size = list[bytes](), 0
    for name in names:
        line = os.fsencode(f"{name}\n")
        size += len(line)
        if lines and size > _PIPE_BYTES:
            break
        lines.append(line)
    with suppress(OSError):  # If git has ended, the first answer shows it.
        process.stdin.write(b"".join(lines))
        process.stdin.flush()
    return len(lines)


def _stop_all(processes: list[subprocess.Popen[bytes]]) -> None:
    while processes:
        _stop(processes.pop())


def _stop(process: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes and waits for the process.
    with suppress(OSError), process:
        process.kill()
