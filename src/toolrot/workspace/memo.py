"""The one cache: results that are kept between runs, under `.git/toolrot/`. Losing them only costs time.

Each file holds one kind of result. It has a section for each set of inputs, and the newest sections come last.
"""

import json
import os
from binascii import b2a_base64
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

from toolrot.errors import UnreadableError
from toolrot.workspace import files
from toolrot.workspace.git import Git
from toolrot.workspace.installation import code_digest, code_stamp
from toolrot.workspace.restore import restorer

T = TypeVar("T")

#: A file keeps so many sections that this run did not use, for when the user switches back to another branch.
_SPARE_SECTIONS = 3
#: A section keeps its rows that this run did not ask for, until it has so many of them.
_SPARE_ROWS = 10_000


class Memo:
    """Remembers what a function gave. Outside git it does so only while it lives.

    `inputs` must hold all that a result depends on, apart from toolrot's own code and rules. `kind` is the result's
    type, where JSON would not give that back. A stored result that fails the test `holds` is worked out again.
    Results hold names, paths and checksums, and no text of a doc or a client's config.
    """

    def __init__(self, git: Git | None) -> None:
        self._git = git
        self._extent = git.extent if git else ""
        self._tables: dict[str, _Table] = {}

    def of_state(
        self,
        name: str,
        inputs: Iterable[str],
        compute: Callable[[], T],
        *,
        kind: object = Any,
        holds: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """Return `compute()`, which is kept while `inputs` stay the same and this clone fetches no more history."""
        inputs = [self._extent, *inputs]
        stored = self.last(name, inputs)
        if stored is not None:
            value: T = restorer(kind)(stored)
            if holds(value):
                return value
        value = compute()
        self.remember(name, inputs, value)
        return value

    def of_objects(
        self,
        name: str,
        ids: Iterable[str],
        compute: Callable[[list[str]], Mapping[str, T]],
        *,
        inputs: Iterable[str] = (),
        kind: object = Any,
        holds: Callable[[T], bool] = lambda _: True,
    ) -> dict[str, T]:
        """Return a result for each of git's objects, which never change. `compute` gets the ids that have none yet.

        An id that `compute` leaves out is left out here too, and is asked for again next time.
        """
        table, wanted, restore = self._table(name), dict.fromkeys(ids), restorer(kind)
        rows = table.rows(digest(*inputs), wanted)
        stored = ((key, restore(rows[key])) for key in wanted if key in rows)
        found = {key: value for key, value in stored if holds(value)}
        if (unknown := [key for key in wanted if key not in found]) and (computed := compute(unknown)):
            found.update(computed)
            rows.update(computed)
            table.has_changed = True
        return {key: found[key] for key in wanted if key in found}

    def of_files(
        self,
        name: str,
        stamps: Mapping[str, str],
        compute: Callable[[list[str]], Mapping[str, T]],
        *,
        inputs: Iterable[str] = (),
        kind: object = Any,
    ) -> dict[str, T]:
        """Return a result for each path in `stamps`. `compute` gets the paths whose stamp has changed."""
        table, restore = self._table(name), restorer(kind)
        rows = table.rows(digest(*inputs), stamps)
        found = {path: restore(row[1]) for path in stamps if (row := rows.get(path)) and row[0] == stamps[path]}
        if (changed := [path for path in stamps if path not in found]) and (computed := compute(changed)):
            found.update(computed)
            rows.update({path: (stamps[path], value) for path, value in computed.items()})
            table.has_changed = True
        return {path: found[path] for path in stamps if path in found}

    def last(self, name: str, inputs: Iterable[str]) -> Any:
        """Return what `remember` was last given, or None. It is for a result that is brought up to date."""
        return self._table(name).get(digest(*inputs))

    def remember(self, name: str, inputs: Iterable[str], value: object) -> None:
        table = self._table(name)
        table.put(digest(*inputs), value)
        table.has_changed = True

    def save(self) -> None:
        """Write what is new. Nothing else here writes to the disk."""
        for table in self._tables.values():
            table.save()

    def _table(self, name: str) -> "_Table":
        if name not in self._tables:
            self._tables[name] = _Table(self._git.git_dir / "toolrot" / name if self._git else None)
        return self._tables[name]


class _Table:
    """One file of the cache. A file that is damaged, or that other code wrote, counts as empty."""

    def __init__(self, location: Path | None) -> None:
        self._location = location
        self._unused: dict[str, Any] = _load(location) if location else {}
        self._used: dict[str, Any] = {}
        #: For each section of rows, those that this run has asked for.
        self._asked: dict[str, set[str]] = {}
        self.has_changed = False

    def get(self, key: str) -> Any:
        if key in self._unused:
            self._used[key] = self._unused.pop(key)
        return self._used.get(key)

    def put(self, key: str, value: object) -> None:
        self._unused.pop(key, None)
        self._used[key] = value

    def rows(self, key: str, wanted: Mapping[str, object]) -> dict[str, Any]:
        """Return the section `key`, which the caller adds to."""
        rows: dict[str, Any] = self.get(key) or {}
        self._asked.setdefault(key, set()).update(wanted)
        self.put(key, rows)
        return rows

    def save(self) -> None:
        for key, asked in self._asked.items():
            if len(rows := self._used[key]) > len(asked) + _SPARE_ROWS:
                self._used[key] = {name: row for name, row in rows.items() if name in asked}
        if self._location and self.has_changed:
            _store(self._location, dict(list(self._unused.items())[-_SPARE_SECTIONS:]) | self._used)
        self.has_changed = False


def digest(*parts: str) -> str:
    """Return a short key for inputs that are long."""
    return _checksum("\0".join(parts).encode("utf-8", "surrogatepass"))


def _checksum(data: bytes) -> str:
    return b2a_base64(blake2b(data, digest_size=12).digest(), newline=False).decode()


def _load(location: Path) -> dict[str, Any]:
    try:
        header, _, body = (files.read_bytes(location) or b"").partition(b"\n")
        stamp, code, checksum = header.decode().split()
        # Two installs from git can have one version number. The stamp spares most runs a read of all the code.
        is_by_this_code = stamp == code_stamp() or code == code_digest()
        return dict(json.loads(body)) if is_by_this_code and checksum == _checksum(body) else {}
    except (UnreadableError, OSError, ValueError):
        return {}


def _store(location: Path, sections: Mapping[str, Any]) -> None:
    """Replace the file whole, so that another run never sees a part. A failure to write is no error."""
    body = json.dumps(sections, separators=(",", ":"), default=sorted).encode()
    temporary = location.with_name(f"{location.name}.{os.urandom(6).hex()}.tmp")
    try:
        location.parent.mkdir(exist_ok=True)
        temporary.write_bytes(f"{code_stamp()} {code_digest()} {_checksum(body)}\n".encode() + body)
        temporary.replace(location)
    except OSError:
        with suppress(OSError):
            temporary.unlink()
