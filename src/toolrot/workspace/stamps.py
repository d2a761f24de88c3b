"""Tells cheaply whether files have changed since an earlier run."""

import os
import time
import zlib
from collections.abc import Iterable

from toolrot.workspace.root import Workspace

_SECOND = 10**9
#: Of a file system that keeps no fractions of a second.
_LONGEST_TICK = 2 * _SECOND


def stamps(workspace: Workspace, paths: Iterable[str]) -> dict[str, str]:
    """For each file, a text that differs whenever what `workspace.read` gives for it does."""
    root, now = os.path.join(workspace.root, ""), time.time_ns()
    found = {}
    for path in paths:
        try:
            status = os.stat(root + path)
        except OSError:
            found[path] = "absent"
            continue
        found[path] = stamp_of(status)
        if now - status.st_ctime_ns < _LONGEST_TICK and _may_change_unseen(status, now):
            found[path] += f" {now}"
    from_git = workspace.overlay.blobs if workspace.overlay else {}
    found |= {path: blob or "absent" for path, blob in from_git.items() if path in found}
    if workspace.unsaved:
        unsaved = {path: data for path in found if (data := workspace.unsaved_content(path)) is not None}
        found |= {path: f"unsaved {len(data)} {zlib.crc32(data)}" for path, data in unsaved.items()}
    return found


def _may_change_unseen(status: os.stat_result, now: int) -> bool:
    """A second write within one tick of the file system's clock would leave the same times."""
    tick = _SECOND // 50 if status.st_ctime_ns % _SECOND else _LONGEST_TICK
    return 0 <= now - status.st_ctime_ns < tick


def stamp_of(status: os.stat_result) -> str:
    # Renaming a folder leaves the times of its files, and files that were checked out together can share them.
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
