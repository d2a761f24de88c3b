"""The files of a project: each real file once, through symlinks and submodules."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import filterfalse
from pathlib import Path

from toolrot.model import Skip, plural
from toolrot.workspace.files import cause, real
from toolrot.workspace.git import SUBMODULE, SYMLINK, Git, GitError
from toolrot.workspace.index import Index
from toolrot.workspace.places import (
    RepoPath,
    add_folders_above,
    git_name,
    repo_path,
    repo_paths,
)


class Listing:
    """The `RepoPath` of each file below `root`. Folders named in `pruned` are not entered."""

    def __init__(self, root: Path, pruned: Collection[str], environ: Mapping[str, str]) -> None:
        self.paths: dict[str, None] = {}
        #: Each symlink to a file in the project, and the path that it leads to.
        self.aliases: dict[str, str] = {}
        #: The same for each symlink to a folder.
        self.folder_aliases: dict[str, str] = {}
        self.skipped: list[Skip] = []
        #: The links and submodules that could not be followed. Nothing is known of what is at or below them.
        self.unfollowed: set[str] = set()
        self._root, self._pruned, self._environ = root, pruned, environ
        self._visited: set[Path] = set()
        #: Every folder above a listed file, worked out when the first link to a folder needs it.
        self._folders: set[str] | None = None

    def add_repository(self, index: Index, *, untracked: bool, prefix: str = "") -> None:
        # git lists a nested, unrelated repository as `name/`.
        others = [name for name in index.untracked() if not name.endswith("/")] if untracked else []
        folder = os.path.join(self._root, prefix)
        links = [name for name in others if os.path.islink(folder + name)] + index.with_mode(SYMLINK)
        submodules = index.with_mode(SUBMODULE)
        not_files = {*links, *submodules}
        names = list(filterfalse(not_files.__contains__, [*others, *index.names]))
        self._add_files([prefix + name for name in names] if prefix else names)
        for name in submodules:
            self._add_submodule(prefix + name, untracked)
        for name in links:
            self._add_link(prefix + name)

    def add_folder(self, prefix: str = "") -> None:
        for path in walk(self._root / prefix, self._pruned, self.skipped):
            name = path.relative_to(self._root).as_posix()
            if path.is_symlink():
                self._add_link(name)
            else:
                self._add_files([name])

    def leave_out(self, unavailable: Sequence[RepoPath], matters: Callable[[str], bool]) -> None:
        """For files that neither the disk nor git can supply. One skip names those that matter."""
        for path in unavailable:
            self.paths.pop(path, None)
        if missed := list(filter(matters, unavailable)):
            count = plural(len(missed), "file")
            reason = f"git has no readable copy here of {count} outside the sparse checkout, such as {missed[0]}"
            self.skipped.append(Skip("files", reason))

    def _add_files(self, names: list[str]) -> None:
        self.paths |= dict.fromkeys(repo_paths(names))
        if self._folders is not None:
            for name in names:
                add_folders_above(name, self._folders)

    def _add_submodule(self, path: str, untracked: bool) -> None:
        folder = self._root / path
        try:
            inner = Git(folder, self._environ) if (folder / ".git").exists() else None
        except GitError:
            inner = None
        if inner and real(inner.root) == folder:
            self.add_repository(Index(inner), untracked=untracked, prefix=f"{path}/")
        else:
            self._skip(path, "the submodule is not checked out")

    def _add_link(self, link: str) -> None:
        target = real(self._root / link)
        inside = target.is_relative_to(self._root)
        name = target.relative_to(self._root).as_posix() if inside else link
        if not os.path.exists(target):
            if os.path.lexists(self._root / link):
                self._skip(link, "the link is broken or loops")
            return
        first_visit = target not in self._visited
        self._visited.add(target)
        if not target.is_dir():
            if inside:
                self.aliases[repo_path(link)] = repo_path(name)
            if inside or first_visit:
                self._add_files([name])
        elif not inside:
            self._skip(link, "it links to a folder outside the repository")
        else:
            self.folder_aliases[repo_path(link)] = repo_path(name)
            if first_visit and name != "." and not self._has_files_in(name):
                self.add_folder(name)

    def _has_files_in(self, folder: str) -> bool:
        if self._folders is None:
            self._folders = set()
            for path in self.paths:
                add_folders_above(git_name(path), self._folders)
        return folder in self._folders

    def _skip(self, path: str, why: str) -> None:
        self.unfollowed.add(repo_path(path))
        self.skipped.append(Skip("files", f"{repo_path(path)}: {why}"))


def walk(folder: Path, pruned: Collection[str], skipped: list[Skip]) -> Iterator[Path]:
    """The files and symlinks under `folder`, in order, without following links."""
    pending = [folder]
    while pending:
        current = pending.pop()
        try:
            with os.scandir(current) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            skipped.append(Skip("files", f"{current}: {cause(error)}"))
            continue
        folders = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        pending += [Path(entry) for entry in reversed(folders) if entry.name not in pruned]
        yield from (Path(entry) for entry in entries if not entry.is_dir(follow_symlinks=False))
