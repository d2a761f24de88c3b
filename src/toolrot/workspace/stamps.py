"""Tells cheaply whether files have changed since an earlier run."""

import os
import time
import zlib
from collections.abc import Collection
from operator import attrgetter

from toolrot.workspace.root import Workspace

_SECOND = 10**9
#: Of a file system that keeps no fractions of a second.
_LONGEST_TICK = 2 * _SECOND

# Renaming a folder leaves the times of its files, and files that were checked out together can share them.
_identity = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")
_ABSENT = (0,)


def stamps(workspace: Workspace, paths: Collection[str]) -> dict[str, str]:
    """For each file, a text that differs whenever what `workspace.read` gives for it does."""
    root, now = os.path.join(workspace.root, ""), time.time_ns()
    identities = _identities([root + path for path in paths])
    found = dict(zip(paths, map(hex, map(hash, identities)), strict=True))
    recently = now - _LONGEST_TICK
    for path, identity in zip(paths, identities, strict=True):
        if identity[0] > recently and _may_change_unseen(identity[0], now):
            found[path] += f" {now}"
    from_git = workspace.overlay.blobs if workspace.overlay else {}
    found |= {path: blob or "absent" for path, blob in from_git.items() if path in found}
    if workspace.unsaved:
        unsaved = {path: data for path in found if (data := workspace.unsaved_content(path)) is not None}
        found |= {path: f"unsaved {len(data)} {zlib.crc32(data)}" for path, data in unsaved.items()}
    return found


def stamp_of(status: os.stat_result) -> str:
    """The hash of numbers is the same in every run, and is quicker to write and to read than they are."""
    return hex(hash(_identity(status)))


def _identities(locations: list[str]) -> list[tuple[int, ...]]:
    """This is the largest cost of a hook in a large project, so no Python code runs for a file that is there."""
    found: list[tuple[int, ...]] = []
    remaining = map(_identity, map(os.stat, locations))
    while len(found) < len(locations):
        try:
            found += remaining
        except OSError:
            found.append(_ABSENT)
    return found


def _may_change_unseen(changed: int, now: int) -> bool:
    """A second write within one tick of the file system's clock would leave the same times."""
    tick = _SECOND // 50 if changed % _SECOND else _LONGEST_TICK
    return 0 <= now - changed < tick
