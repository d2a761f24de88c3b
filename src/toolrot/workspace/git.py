"""The questions that toolrot asks git. Each works with whatever part of the history this clone has."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from toolrot.patterns import lazy_pattern
from toolrot.workspace import git_process
from toolrot.workspace.blobs import BlobReader
from toolrot.workspace.git_process import GitError as GitError
from toolrot.workspace.places import RepoPath, repo_path, repo_paths

SYMLINK, SUBMODULE = "120000", "160000"

_FOLDERS = ("rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--show-toplevel")

_OBJECT_ID = lazy_pattern(r"[0-9a-f]{40,64}")
# `100644 blob 262294a\tdocs/a.md\0`
_TREE_ROW = lazy_pattern(r"\d+ [ ] ([a-z]+) [ ] ([0-9a-f]+) \t ([^\0]+) \0", re.VERBOSE)


class Git:
    """The repository that holds a folder. Raises GitError where there is none."""

    def __init__(self, folder: Path, environ: Mapping[str, str]) -> None:
        self.root = folder
        self._environ = git_process.safe_environment(environ)
        #: Asked for with the folders, which spares most runs a command. It serves once, since HEAD may move.
        self._head_at_start: str | None = None
        if answer := self.optional(*_FOLDERS, "--verify", "--quiet", "HEAD^{commit}"):
            answer, _, self._head_at_start = answer.rpartition("\n")
        else:
            answer = self.text(*_FOLDERS)
        shallow, git_dir, top = answer.split("\n", 2)
        self.root, self.shallow, self.git_dir = Path(top), shallow == "true", Path(git_dir)
        # git names the index to its commit hooks. For `git commit -a` and `git commit FILE` it is a temporary one.
        index = self.root / environ.get("GIT_INDEX_FILE", "")
        self.in_commit_hook = os.path.realpath(index.parent) == os.path.realpath(git_dir)
        if self.in_commit_hook:
            self._environ["GIT_INDEX_FILE"] = str(index)
        self._blobs = BlobReader(self.root, self._environ)
        #: The commit that `tree` was last asked for, and the answer.
        self._last_tree: tuple[str, Mapping[str, str | None]] = ("", {})

    @property
    def common_dir(self) -> Path:
        """The git folder that all work trees share. A linked one's own goes when that is removed."""
        return self.git_dir.parents[1] if self.git_dir.parent.name == "worktrees" else self.git_dir

    @property
    def main_checkout(self) -> Path:
        """The root of the main work tree, which clients key their per-project settings by."""
        linked = self.git_dir.parent.name == "worktrees" and self.git_dir.parents[1].name == ".git"
        return self.git_dir.parents[2] if linked else self.root

    def resolve(self, ref: str) -> str | None:
        if ref == "HEAD" and (head := self._head_at_start):
            self._head_at_start = None
            return head
        return self.optional("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def merge_base(self, commit: str) -> str | None:
        return self.optional("merge-base", commit, "HEAD")

    def deleted_since(self, commit: str) -> list[RepoPath]:
        """Paths that `commit` has and the index does not."""
        options = ("--cached", "--name-only", "-z", "--no-renames", "--diff-filter=D")
        names = (self.optional("diff-index", *options, commit, "--") or "").split("\0")[:-1]
        return [repo_path(name) for name in names]

    def tree(self, commit: str) -> Mapping[str, str | None]:
        """The blob of each file of `commit`, given by its id. A submodule has None. Raises GitError as `snapshot`."""
        if self._last_tree[0] != commit:
            self._last_tree = commit, self._listed(commit, [])
        return self._last_tree[1]

    @property
    def is_partial(self) -> bool:
        """Whether this clone was made without some blobs or trees, which a later command may fetch."""
        return any((self.common_dir / "objects" / "pack").glob("*.promisor"))

    @property
    def extent(self) -> str:
        """A text that changes when a shallow or partial clone fetches more, which leaves HEAD as it is."""
        packs = sorted(pack.name for pack in (self.common_dir / "objects" / "pack").glob("*.promisor"))
        with suppress(OSError):
            return " ".join([*packs, (self.common_dir / "shallow").read_text("ascii", "replace")])
        return " ".join(packs)

    @property
    def how_to_get_objects(self) -> str:
        """Advice for a user whose clone lacks a blob or a tree."""
        return "clone without --filter" if self.is_partial else "run `git fsck`, or clone again"

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Return those of `paths` that the project's own .gitignore files match. One user's excludes do not count."""
        options = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--verbose", "-z", "--stdin")
        try:
            fields = os.fsdecode(self.run(*options, lines=paths, line_end="\0")).split("\0")
        except GitError:  # That none matches is a failure too.
            return set()
        rows = zip(fields[::4], fields[2::4], fields[3::4], strict=False)
        own = (row for row in rows if row[0].endswith(".gitignore") and not os.path.isabs(row[0]))
        return {path for _, pattern, path in own if not pattern.startswith("!")}

    def snapshot(self, commit: str, paths: Sequence[str]) -> dict[str, str]:
        """The blob of each of `paths` that `commit` has. Raises GitError if this clone lacks the commit's trees."""
        blobs = self._listed(commit, paths) if paths else self.tree(commit)
        return {path: blob for path, blob in blobs.items() if blob}

    def _listed(self, commit: str, paths: Sequence[str]) -> dict[str, str | None]:
        rows = _TREE_ROW.findall(self.text("ls-tree", "-r", "-z", commit, "--", *paths))
        names = repo_paths([name for _, _, name in rows])
        return dict(zip(names, (blob if kind == "blob" else None for kind, blob, _ in rows), strict=True))

    def present(self, ids: Iterable[str]) -> set[str]:
        """Those of the blobs and trees that this clone has."""
        wanted = set(ids)
        options = ("--objects", "--no-walk", "--filter=tree:0", "--missing=allow-any", "--ignore-missing", "--stdin")
        return wanted.intersection(os.fsdecode(self.run("rev-list", *options, lines=list(wanted))).split())

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each object, named by id or as `commit:path`. Absent or huge ones are left out."""
        return dict(self.each_blob(names))

    def each_blob(self, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the items of `blobs`, and hold only one at a time."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        if self.is_partial and (ids := set(filter(_OBJECT_ID.fullmatch, wanted))):
            # git would end at each one that it has to fetch.
            absent = ids - self.present(ids)
            wanted = [name for name in wanted if name not in absent]
        return ((name, data) for name, data in self._blobs.read_all(wanted) if isinstance(data, bytes))

    def reading_many_blobs(self) -> AbstractContextManager[None]:
        return self._blobs.kept_open()

    def blob_reader(self) -> BlobReader:
        """Return a reader whose process stays for as long as it does, for blobs that are wanted one at a time."""
        return BlobReader(self.root, self._environ, stays_open=True)

    def optional(self, *arguments: str) -> str | None:
        """A command's output, or None if it fails."""
        try:
            return self.text(*arguments)
        except GitError:
            return None

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def run(self, *arguments: str, lines: Sequence[str] = (), line_end: str = "\n") -> bytes:
        """A command's output, given `lines` as its input."""
        stdin = os.fsencode("".join(line + line_end for line in lines))
        return git_process.run(self.root, self._environ, arguments, stdin)
