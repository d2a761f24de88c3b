"""git's index: the files that the next commit will hold, and where the disk says something else."""

import os
import re
from collections.abc import Collection
from functools import cached_property
from typing import Literal, NamedTuple

from toolrot.errors import ToolrotError
from toolrot.patterns import lazy_pattern
from toolrot.workspace.git import SUBMODULE, SYMLINK, Git, GitError
from toolrot.workspace.git_process import blanking_options
from toolrot.workspace.places import (
    RepoPath,
    add_folders_above,
    repo_path,
)

#: Which text of a tracked file a run reads.
#: `disk`: the work tree's, for commands that start servers or edit configs.
#: `shared`: the same, but git's text of a file whose local edits git has been told to overlook.
#: `staged`: what the commit in progress will hold.
#: In all three, a file that a sparse checkout hides is read from git.
Reading = Literal["disk", "shared", "staged"]

_WITH_UNTRACKED = ("--others", "--exclude-standard")
#: How `git ls-files -v` marks them.
_UNTRACKED = "\0? "
# `H 100644 d735d34 0\tdocs/a.md`: a tag, the mode, the blob and the stage, and then the name.
_ROW = lazy_pattern(r"\0 ( [^\t]+ ) \t ( [^\0]+ )", re.VERBOSE)
_NAME = lazy_pattern(r"\t ( [^\0]+ )", re.VERBOSE)
# The row of anything but a regular file that git keeps an eye on.
_UNUSUAL_ROW = lazy_pattern(r"\0 (?! H[ ]100 ) ( [^\t]+ ) \t ( [^\0]+ )", re.VERBOSE)

# From `git ls-files --debug`: `mtime: 1798190685:277320473`, and some lines on, `size: 3`.
_RECORDED_STATUS = lazy_pattern(
    r"""
    mtime:[ ] (?P<seconds>\d+) : (?P<nanoseconds>\d+)
    .*? size:[ ] (?P<size>\d+)
    """,
    re.VERBOSE | re.DOTALL,
)


class Entry(NamedTuple):
    mode: str
    blob: str


class Index:
    def __init__(self, git: Git, *, expects_untracked: bool = False) -> None:
        self.git = git
        #: The untracked files will be asked for, so one command lists them with the others.
        self._expects_untracked = expects_untracked

    @cached_property
    def names(self) -> list[str]:
        """Of the tracked files, in git's own spelling. A file with a conflict is there more than once."""
        return _NAME.findall(self._parts[1])

    def entry(self, name: str) -> Entry | None:
        details = self._unusual.get(name) or self._details.get(name)
        return Entry(*details.split(" ")[1:3]) if details else None

    def with_mode(self, mode: str) -> list[str]:
        return [name for name, details in self._unusual.items() if details.split(" ")[1] == mode]

    @cached_property
    def _details(self) -> dict[str, str]:
        return {name: details for details, name in _ROW.findall(self._parts[1])}

    @cached_property
    def _unusual(self) -> dict[str, str]:
        """Most runs need the details of no other files, and a large project has few of these."""
        return {name: details for details, name in _UNUSUAL_ROW.findall(self._parts[1])}

    @cached_property
    def _parts(self) -> tuple[str, str]:
        """The rows of the untracked files, which git lists first, and those of the tracked. Each follows a NUL."""
        rows = "\0" + self._listed("-v", "--stage", *(_WITH_UNTRACKED if self._expects_untracked else ()))
        end = rows.index("\0", rows.rfind(_UNTRACKED) + 1) if _UNTRACKED in rows else 0
        return rows[:end], rows[end:]

    @cached_property
    def overlooked(self) -> set[str]:
        """The files whose state on disk git ignores: skip-worktree, which sparse checkouts set, or assume-unchanged."""
        return {name for name, details in self._unusual.items() if details[0] in "Ssh"}

    def untracked(self) -> list[str]:
        if not self._expects_untracked:
            return self._listed(*_WITH_UNTRACKED).split("\0")[:-1]
        return self._parts[0].split(_UNTRACKED)[1:]

    def _listed(self, *options: str) -> str:
        try:
            return self.git.text("ls-files", "-z", *options)
        except GitError as error:
            raise ToolrotError(f"{self.git.root}: git cannot list its files: {error}") from None

    def unstaged(self) -> dict[str, str]:
        """The files that may differ on disk, each with git's letter: `A` where only the intent to add it is staged."""
        # To compare a file, git would run the filter that the repository's config names for it.
        keys = (self.git.optional("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or "").split("\0")[:-1]
        no_filters = [option for key in keys for option in blanking_options(key)]
        options = ("--name-status", "-z", "--no-renames", "--ignore-submodules", "--diff-filter=ADMT")
        try:
            fields = self.git.text(*no_filters, "diff-files", *options).split("\0")[:-1]
        except GitError as error:
            raise ToolrotError(f"{self.git.root}: git cannot tell what is staged: {error}") from None
        return dict(zip(fields[1::2], fields[::2], strict=True))

    def filtered(self, names: Collection[str]) -> set[str]:
        """Those that git stores through a filter, such as git-crypt or LFS, so that their blobs are not their text."""
        if not names:
            return set()
        output = self.git.run("check-attr", "-z", "--stdin", "filter", lines=list(names), line_end="\0")
        fields = os.fsdecode(output).split("\0")[:-1]
        values = zip(fields[::3], fields[2::3], strict=True)
        return {name for name, value in values if value not in ("unspecified", "unset")}

    def is_untouched(self, name: str) -> bool:
        """Whether the file has the size and time that it had when it was last staged or checked out."""
        recorded = _RECORDED_STATUS.search(self.git.optional("ls-files", "--debug", "--", name) or "")
        try:
            status = os.stat(self.git.root / name)
        except OSError:
            return False
        if recorded is None or int(recorded["size"]) != status.st_size:
            return False
        seconds, nanoseconds = divmod(status.st_mtime_ns, 10**9)
        return int(recorded["seconds"]) == seconds and int(recorded["nanoseconds"]) in (0, nanoseconds)


class Overlay:
    """The tracked files that a run reads from git and not from the disk."""

    def __init__(self, index: Index, reading: Reading) -> None:
        #: The blob of each. None stands for a file that is on disk and will not be in the commit.
        self.blobs: dict[str, str | None] = {}
        #: Files that a sparse checkout hides and that this clone cannot supply either.
        self.unavailable: list[RepoPath] = []
        #: Files that are on disk, where their text may differ from the text that is read.
        self.shadowed: list[RepoPath] = []
        self._reader = index.git.blob_reader()

        unstaged = index.unstaged() if reading == "staged" else {}
        candidates = {
            name: entry
            for name in sorted({*index.overlooked, *unstaged})
            if (entry := index.entry(name)) and entry.mode not in (SYMLINK, SUBMODULE)
        }
        if not candidates:
            return
        filtered = index.filtered(candidates)
        present = index.git.present(entry.blob for entry in candidates.values())
        for name, entry in candidates.items():
            readable = name not in filtered and entry.blob in present
            on_disk = os.path.lexists(os.path.join(index.git.root, name))
            if unstaged.get(name) == "A":
                self.blobs[name] = None
            elif not on_disk and not readable:
                self.unavailable.append(repo_path(name))
            elif not on_disk:
                self.blobs[name] = entry.blob
            elif readable and reading != "disk":
                self.blobs[name] = entry.blob
                self.shadowed.append(repo_path(name))

    def read(self, name: str) -> bytes | None:
        blob = self.blobs[name]
        return None if blob is None else self._reader.read(blob)

    @cached_property
    def folders(self) -> set[str]:
        """Every folder above a file that is read from git. The disk may lack it."""
        found: set[str] = set()
        for name, blob in self.blobs.items():
            if blob:
                add_folders_above(name, found)
        return found
