"""The questions that toolrot asks git. Each works with whatever part of the history this clone has."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from toolrot.patterns import lazy_pattern
from toolrot.workspace import git_process
from toolrot.workspace.files import MAX_BYTES
from toolrot.workspace.git_process import BlobReader
from toolrot.workspace.git_process import GitError as GitError
from toolrot.workspace.places import RepoPath, repo_path

SYMLINK, SUBMODULE = "120000", "160000"

_FOLDERS = ("rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--show-toplevel")
_LOG = ("log", "--first-parent", "--no-color", "--no-notes")
_RAW_CHANGES = ("-m", "--root", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv")
#: How many commits are opened one by one, at most, in a clone that lacks some trees.
_MAX_SNAPSHOTS = 200

_BATCH_BYTES = 8 << 20

_OBJECT_ID = lazy_pattern(r"[0-9a-f]{40,64}")
# `:100644 100644 d735d34 262294a M\0docs/a.md`
_CHANGE = lazy_pattern(
    r"""
    :\d+ [ ] \d+ [ ] \w+ [ ]
    (?P<blob>\w+) [ ] (?P<how>\w) \0 (?P<path>[^\0]+)
    """,
    re.VERBOSE,
)
# `262294a:docs/a.md\0Call the server.\n`
_FOUND_LINE = lazy_pattern(r"[^:\0]+ : (?P<path>[^\0]+) \0 (?P<line>[^\n]*) \n", re.VERBOSE)


class Commit(NamedTuple):
    """A commit, and the new blob of each file of interest that it changed (None if deleted)."""

    id: str
    date: str
    blobs: dict[str, str | None]
    #: This clone cannot read the commits just before this one, so the changes may be theirs.
    after_gap: bool = False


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

    def lines_with(self, words: Sequence[str], commit: str, excluded: Callable[[str], bool]) -> list[str]:
        """The lines with any of `words`, in any letter case, in those text files of `commit` that this clone has."""
        # With `-I`, git would also skip the text files that .gitattributes marks `-diff`.
        options = ("--text", "-z", "-i", "-F", "--no-color", "--no-textconv", "--no-recurse-submodules", "-f", "-")
        plain = ("--no-line-number", "--no-column")  # Whatever the user's git config says.
        # `run` encodes as for file names, but these are to match UTF-8 text in any locale.
        patterns = [os.fsdecode(word.encode("utf-8", "replace")) for word in words]
        try:
            output = self.run("grep", *options, *plain, commit, "--", lines=patterns)
        except GitError as error:
            output = error.output
        by_file = defaultdict(list)
        for path, line in _FOUND_LINE.findall(output.decode("utf-8", "replace")):
            if "\0" not in line:
                by_file[path].append(line)
        return [line for path, lines in by_file.items() if not excluded(repo_path(path)) for line in lines]

    def tree(self, commit: str) -> dict[str, str | None]:
        """The blob of each file of `commit`. A submodule has None."""
        rows = (row.partition("\t") for row in self.text("ls-tree", "-r", "-z", commit).split("\0")[:-1])
        return {
            repo_path(name): None if details.startswith(SUBMODULE) else details.split()[2] for details, _, name in rows
        }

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
        found: dict[str, str] = {}
        for row in self.text("ls-tree", "-r", "-z", commit, "--", *paths).split("\0")[:-1]:
            details, _, name = row.partition("\t")
            _mode, kind, blob = details.split()
            if kind == "blob":
                found[repo_path(name)] = blob
        return found

    def log(self, paths: Sequence[str]) -> list[Commit]:
        """The commits that changed `paths` along the first-parent line, oldest first."""
        try:
            output = self.text(*_LOG, *_RAW_CHANGES, "--format=%x01%H %cs", "HEAD", "--", *paths)
        except GitError:
            if not self.is_partial:
                raise
            return list(self._log_from_snapshots(paths))
        commits = []
        for entry in reversed(output.split("\x01")[1:]):
            commit, date = entry.partition("\0")[0].split()
            blobs: dict[str, str | None] = {
                repo_path(change["path"]): None if change["how"] == "D" else change["blob"]
                for change in _CHANGE.finditer(entry)
            }
            commits.append(Commit(commit, date, blobs))
        return commits

    def _log_from_snapshots(self, paths: Sequence[str]) -> Iterator[Commit]:
        """`git log` gives up at the first tree that a clone lacks. This compares the commits whose trees it has."""
        rows = [row.split() for row in self.text(*_LOG, "--format=%H %T %cs", "HEAD", "--").split("\n")]
        present = self.present(tree for _, tree, _ in rows)
        readable = set([commit for commit, tree, _ in rows if tree in present][:_MAX_SNAPSHOTS])
        before: dict[str, str] = {}
        after_gap = False
        for commit, _, date in reversed(rows):
            now = None
            if commit in readable:
                with suppress(GitError):
                    now = self.snapshot(commit, paths)
            if now is not None:
                changed = {path: now.get(path) for path in before | now if before.get(path) != now.get(path)}
                if changed or after_gap:
                    yield Commit(commit, date, changed, after_gap)
                before = now
            after_gap = now is None

    def present(self, ids: Iterable[str]) -> set[str]:
        """Those of the blobs and trees that this clone has."""
        wanted = set(ids)
        options = ("--objects", "--no-walk", "--filter=tree:0", "--missing=allow-any", "--ignore-missing", "--stdin")
        return wanted.intersection(os.fsdecode(self.run("rev-list", *options, lines=list(wanted))).split())

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each object, named by id or as `commit:path`. Absent or huge ones are left out."""
        return dict(self.each_blob(names))

    def each_blob(self, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the items of `blobs`, and hold only a few megabytes of them at a time."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        sizes = {name: size for name, size in self._blob_sizes(wanted) if size <= MAX_BYTES}
        batch_numbers = {
            name: total // _BATCH_BYTES for name, total in zip(sizes, accumulate(sizes.values()), strict=True)
        }
        for _, group in groupby(sizes, key=batch_numbers.get):
            batch, position = list(group), 0
            output = self.run("cat-file", "--batch", "--buffer", lines=batch)
            for name in batch:
                start = output.index(b"\n", position) + 1
                position = start + sizes[name] + 1
                yield name, output[start : position - 1]

    def _blob_sizes(self, names: list[str]) -> Iterator[tuple[str, int]]:
        while names:
            try:
                output = self.run("cat-file", "--batch-check", lines=names)
            except GitError as error:
                output = error.output
            rows = [row.split() for row in output.split(b"\n")[:-1]]
            for name, row in zip(names, rows, strict=False):
                if len(row) == 3 and row[1] == b"blob" and row[2].isdigit():
                    yield name, int(row[2])
            # In a partial clone git stops at the first object that it would have to fetch. Go on after that one.
            names = names[len(rows) + 1 :]
            if ids := {name for name in names if _OBJECT_ID.fullmatch(name)}:
                absent = ids - self.present(ids)
                names = [name for name in names if name not in absent]

    def blob_reader(self) -> BlobReader:
        return BlobReader(self.root, self._environ)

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
