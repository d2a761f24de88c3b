"""What each commit on the first-parent line changed, as far as this clone can tell."""

import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from toolrot.errors import UnreadableError
from toolrot.patterns import lazy_pattern
from toolrot.syntax.text import decode
from toolrot.workspace.git import Git, GitError
from toolrot.workspace.places import repo_path

_DIFF_TREE = (
    *("diff-tree", "--stdin", "--always", "--root", "-r"),
    *("--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff"),
)
#: The line that opens a commit's changes.
_COMMIT = lazy_pattern(r"\0 ( [0-9a-f]{40,64} ) (?= \0 (?: : | \Z | [0-9a-f]{40,64} \0 ) )", re.VERBOSE)
#: How many commits are opened one by one, at most, in a clone that lacks some trees.
_MAX_SNAPSHOTS = 200


class ListedCommit(NamedTuple):
    commit: str
    #: Empty for the oldest commit in this clone.
    parent: str
    date: str
    #: Its parent's, if it has one, and its own.
    trees: tuple[str, ...]


class Commit(NamedTuple):
    """A commit, and the new blob of each file of interest that it changed (None if deleted)."""

    id: str
    date: str
    blobs: dict[str, str | None]
    #: This clone cannot read the commits just before this one, so the changes may be theirs.
    after_gap: bool = False


class BlobChange(NamedTuple):
    """The blobs before and after. None where there was no regular file."""

    path: str
    old: str | None
    new: str | None


def steps(git: Git, head: str, limit: int | None = None) -> list[ListedCommit]:
    """At most `limit` steps, newest first."""
    options = ("--first-parent", f"--max-count={-1 if limit is None else limit + 1}", "--format=%H %T %cs")
    rows = [row.split() for row in git.text("rev-list", *options, head, "--").split("\n")[1::2]]
    found = [ListedCommit(new[0], old[0], new[2], (old[1], new[1])) for new, old in pairwise(rows)]
    commit, tree, date = rows[-1]
    return [*found, ListedCommit(commit, "", date, (tree,))][:limit]


def raw_changes(git: Git, wanted: Sequence[ListedCommit], paths: Sequence[str] = ()) -> dict[str, str]:
    """Return git's own text for what each commit did to `paths`, or to all files.

    A commit whose trees this clone lacks is left out.
    """
    found: dict[str, str] = {}
    remaining = list(wanted)
    while remaining:
        try:
            pairs = [f"{step.commit} {step.parent}".strip() for step in remaining]
            found.update(_parsed(git.run(*_DIFF_TREE, "--", *paths, lines=pairs)))
            break
        except GitError as error:
            if not git.is_partial:
                raise
            # git stops at the first tree that it would have to fetch. Go on after that commit.
            done = dict(_parsed(error.output))
            found.update(done)
            remaining = remaining[len(done) + 1 :]
            present = git.present(tree for step in remaining for tree in step.trees)
            remaining = [step for step in remaining if present.issuperset(step.trees)]
    return found


def from_snapshots(git: Git, listed: Sequence[ListedCommit], paths: Sequence[str]) -> Iterator[Commit]:
    """Yield what changed in `paths` between those commits whose trees this clone has, oldest first."""
    present = git.present(step.trees[-1] for step in listed)
    readable = set([step.commit for step in listed if step.trees[-1] in present][:_MAX_SNAPSHOTS])
    before: dict[str, str] = {}
    after_gap = False
    for commit, _, date, _ in reversed(listed):
        now = None
        if commit in readable:
            with suppress(GitError):
                now = git.snapshot(commit, paths)
        if now is not None:
            changed = {path: now.get(path) for path in before | now if before.get(path) != now.get(path)}
            if changed or after_gap:
                yield Commit(commit, date, changed, after_gap)
            before = now
        after_gap = now is None


def blob_id(data: bytes, like: str) -> str:
    """The id that git gives `data`, in a repository whose ids look like `like`."""
    import hashlib

    algorithm = "sha1" if len(like) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def text_or_nothing(data: bytes) -> str:
    """An old version that is not text has nothing to say, and nobody can mend it now."""
    try:
        return decode(data)
    except UnreadableError:
        return ""


def changes_in(raw: str, endings: tuple[str, ...]) -> list[BlobChange]:
    """Return the changes in one of `raw_changes` to files with one of `endings`."""
    found = []
    for details, path in _rows(raw):
        if path.endswith(endings):
            old_mode, new_mode, old, new, _ = details.split(" ")
            is_old_regular, is_new_regular = old_mode.startswith(":100"), new_mode.startswith("100")
            found.append(BlobChange(repo_path(path), old if is_old_regular else None, new if is_new_regular else None))
    return found


def added_in(raw: str) -> list[str]:
    """Return the paths that one of `raw_changes` adds, as git has them."""
    return [path for details, path in _rows(raw) if details[-1] == "A"]


def new_blobs_in(raw: str, names: Container[str]) -> dict[str, str | None]:
    """Return the blob that one of `raw_changes` leaves in each file with one of `names`. A deleted one has None."""
    rows = ((path, *details.split(" ")) for details, path in _rows(raw) if path in names)
    return {repo_path(path): None if how == "D" else new for path, *_, new, how in rows}


def _rows(raw: str) -> Iterator[tuple[str, str]]:
    """Yield each file's details and its path: `:100644 100644 d735d34 262294a M` and `src/server.py`."""
    fields = raw.split("\0")
    return zip(fields[1::2], fields[2::2], strict=False)


def _parsed(output: bytes) -> Iterator[tuple[str, str]]:
    _, *pieces = _COMMIT.split("\0" + os.fsdecode(output))
    return zip(pieces[::2], pieces[1::2], strict=True)
