"""What one change did to the parts and files, as far as paths and git's ids show. It reads no file."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from toolrot.config.settings import Settings
from toolrot.sources.parts.declared import part_at
from toolrot.workspace.history import BlobChange

#: Among more new parts than this, a deleted one's text is not compared with each.
_MAX_ARRIVALS = 40


class Deletion(NamedTuple):
    path: str
    blob: str
    #: Where the file went.
    moved_to: str | None
    #: A script of the same name in another language.
    ported_to: str | None


class PartsChange(NamedTuple):
    deleted: list[Deletion]
    #: If a part was deleted, the path and blob of each that came.
    arrived: list[tuple[str, str]]
    #: The path and the old blob of each edited part that may go by a `name`.
    edited: list[tuple[str, str]]


def parts_change(changes: Sequence[BlobChange], settings: Settings) -> PartsChange:
    def counts(path: str) -> bool:
        return settings.paths.is_page_or_script(path) or part_at(path, settings) is not None

    deleted = [(path, old) for path, old, new in changes if old and not new and counts(path)]
    edited = [(path, old) for path, old, new in changes if old and new and _goes_by_its_name_key(path, settings)]
    if not deleted:
        return PartsChange([], [], edited)
    added = [(path, new) for path, old, new in changes if new and not old]
    by_blob = _heirs(deleted, added, lambda _, blob: blob)
    by_name = _heirs(deleted, added, lambda path, _: _own_name(path))
    by_stem = _heirs(deleted, added, lambda path, _: posixpath.splitext(path)[0])
    found = [Deletion(path, blob, by_blob.get(path) or by_name.get(path), by_stem.get(path)) for path, blob in deleted]
    has_lost_a_part = any(part_at(path, settings) for path, _ in deleted)
    arrived = [(path, blob) for path, blob in added if part_at(path, settings)] if has_lost_a_part else []
    return PartsChange(found, arrived if len(arrived) <= _MAX_ARRIVALS else [], edited)


def _goes_by_its_name_key(path: str, settings: Settings) -> bool:
    file = part_at(path, settings) if "agent" in path else None
    return file is not None and file.name_key == "the_name"


def _own_name(path: str) -> str:
    """Return a file's name, with its folder's where many files have it, as `SKILL.md` and `README.md` do."""
    folder, name = posixpath.split(path)
    is_generic = name.isupper() or name.rpartition(".")[0].isupper() or name.startswith(("index.", "__"))
    return f"{posixpath.basename(folder)}/{name}" if is_generic else name


def _heirs(
    deleted: Iterable[tuple[str, str]], added: Iterable[tuple[str, str]], mark: Callable[[str, str], str]
) -> dict[str, str]:
    """Return, for each deleted path, the added one with the same mark. Of several, the nearest in the tree wins."""
    by_mark = defaultdict(list)
    for path, blob in added:
        by_mark[mark(path, blob)].append(path)
    found = {}
    for path, blob in deleted:
        alike = by_mark.get(mark(path, blob), [])[:_MAX_ARRIVALS]
        if alike:
            found[path] = max(alike, key=lambda other: len(set(other.split("/")) & set(path.split("/"))))
    return found
