"""The one walk over git's history: how some files changed, commit by commit, along the first-parent line.

A source says what a file declares. `revisions` gives that for each commit, and `walk` sets each version of a file
beside the one before it. `by_commit` is for files that cannot be named in advance, such as source code.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

from toolrot.progress import Progress
from toolrot.workspace import history
from toolrot.workspace.git import Git, GitError
from toolrot.workspace.history import BlobChange, Commit, ListedCommit
from toolrot.workspace.memo import Memo
from toolrot.workspace.places import git_name, repo_path

T = TypeVar("T")

#: Commits are read in batches, which bounds the memory that old versions take.
_BATCH = 100
#: `by_commit` reads no more commits than this.
MAX_DEPTH = 5000
#: Once so much of the log is kept, git is asked again for the older commits.
_KEPT_CHARACTERS = 16 << 20


class Revision(NamedTuple, Generic[T]):
    """Some files as a commit, or the change in hand, left them. None is a deleted file."""

    #: The end of the sentence "removed from X ...".
    label: str
    files: Mapping[str, T | None]
    #: The commit before it.
    parent: str | None = None


class FileChange(NamedTuple, Generic[T]):
    path: str
    before: T | None
    after: T | None

    def left(self, declared: Callable[[T], Iterable[str]]) -> list[str]:
        """Return the names that the file declared before, and does not after."""
        return _difference(self.before, self.after, declared)

    def came(self, declared: Callable[[T], Iterable[str]]) -> list[str]:
        return _difference(self.after, self.before, declared)


class Step(NamedTuple, Generic[T]):
    #: Later steps have higher numbers.
    number: int
    revision: Revision[T]
    changes: list[FileChange[T]]
    #: Every file as it stands after this step. It holds only until the next.
    files: Mapping[str, T]


def walk(revisions: Iterable[Revision[T]], counts: Callable[[T | None], bool] = lambda _: True) -> Iterator[Step[T]]:
    """Yield what each revision changed. A version that fails the test `counts` leaves its file as it was."""
    files: dict[str, T] = {}
    for number, revision in enumerate(revisions):
        changes = [FileChange(path, files.pop(path, None), new) for path, new in revision.files.items() if counts(new)]
        files |= {change.path: change.after for change in changes if change.after is not None}
        yield Step(number, revision, changes, files)


class CommitResult(NamedTuple, Generic[T]):
    commit: str
    date: str
    #: None if this clone lacks the commit's trees.
    value: T | None
    #: The objects that it took, and that this clone lacks.
    lacking: list[str]


class Timeline:
    """The history up to `head`. Each method raises GitError."""

    def __init__(self, git: Git, memo: Memo, head: str) -> None:
        self._git, self._memo, self._head = git, memo, head
        #: What each commit changed, which git is asked for once however many sources read it.
        self._raw: dict[str, str] = {}
        self._steps = cache(partial(history.steps, git))

    def ever_added(self, names: Collection[str], commit: str) -> list[str]:
        """Return the files with one of `names` in any commit up to `commit`."""

        def named_in(raw: str) -> Iterator[str]:
            return (repo_path(path) for path in history.added_in(raw) if path.rpartition("/")[2] in names)

        inputs = [self._git.extent, *sorted(names)]
        unseen, known = self._since_last_run("added-paths", inputs, commit)
        found = sorted({*known, *(path for _, raw in self._each_change(unseen) for path in named_in(raw))})
        if unseen:
            self._memo.remember("added-paths", inputs, [commit, found])
        return found

    def commits(self, paths: Sequence[str]) -> list[Commit]:
        """Return the commits that changed any of `paths`, oldest first."""
        if not paths:
            return []
        inputs, names = [self._git.extent, *paths], set(map(git_name, paths))
        unseen, known = self._since_last_run("log", inputs, self._head)
        try:
            changes = ((step, history.new_blobs_in(raw, names)) for step, raw in self._each_change(unseen, paths))
            newer = [Commit(step.commit, step.date, blobs) for step, blobs in changes if blobs]
            found = [*(Commit(*row) for row in known), *reversed(newer)]
        except GitError:
            if not self._git.is_partial:
                raise
            found = list(history.from_snapshots(self._git, self._steps(self._head), paths))
        if unseen:
            self._memo.remember("log", inputs, [self._head, found])
        return found

    def _since_last_run(self, name: str, inputs: list[str], commit: str) -> tuple[list[ListedCommit], list[Any]]:
        """Return the commits up to `commit` that a remembered result does not cover, newest first, and that result."""
        seen_up_to, result = self._memo.last(name, inputs) or (None, [])
        if seen_up_to == commit:
            return [], result
        listed = self._steps(commit, MAX_DEPTH + 1)
        if listed[-1].parent and all(step.parent != seen_up_to for step in listed):
            listed = self._steps(commit)
        parents = [step.parent for step in listed]
        return (listed[: parents.index(seen_up_to) + 1], result) if seen_up_to in parents else (listed, [])

    def _each_change(self, steps: list[ListedCommit], paths: Sequence[str] = ()) -> Iterator[tuple[ListedCommit, str]]:
        """Yield what each commit did to `paths` at least, or to all files.

        What it did to all files is kept for the other sources, until a long history has taken too much memory.
        """
        for start in range(0, len(steps), MAX_DEPTH):
            batch = steps[start : start + MAX_DEPTH]
            asked = self._not_yet_kept(batch, paths)
            if not paths and sum(map(len, self._raw.values())) < _KEPT_CHARACTERS:
                self._raw |= asked
            for step in batch:
                if (raw := self._raw.get(step.commit, asked.get(step.commit))) is None:
                    raise GitError("this clone lacks some trees")
                yield step, raw

    def _not_yet_kept(self, steps: Sequence[ListedCommit], paths: Sequence[str] = ()) -> dict[str, str]:
        return history.raw_changes(self._git, [step for step in steps if step.commit not in self._raw], paths)

    def blob_at(self, commit: str, path: str) -> str | None:
        blobs = self._memo.of_state("snapshots", [commit, path], lambda: self._git.snapshot(commit, [path]))
        return blobs.get(path)

    def by_commit(
        self,
        name: str,
        read: Callable[[Mapping[str, list[BlobChange]]], Mapping[str, tuple[T, list[str]]]],
        *,
        endings: tuple[str, ...],
        depth: int,
        inputs: Iterable[str],
        kind: object,
        progress: Progress,
    ) -> tuple[list[CommitResult[T]], bool]:
        """Return a result for each of the last `depth` commits, newest first, and whether there are older ones.

        `read` gets what some commits did to files with one of `endings`. For each it gives a value of the type `kind`,
        and the blobs that it could not read. A commit is read once, unless something was lacking.
        """
        listed = [step for step in self._steps(self._head, MAX_DEPTH + 1) if step.parent]
        steps = {step.commit: step for step in listed[:depth]}

        def read_all(commits: list[str]) -> dict[str, tuple[T | None, list[str]]]:
            found: dict[str, tuple[T | None, list[str]]] = {}
            progress.start("Reading the history", len(commits))
            self._raw |= self._not_yet_kept([steps[commit] for commit in commits])
            raw = self._raw
            for start in range(0, len(commits), _BATCH):
                batch = [steps[commit] for commit in commits[start : start + _BATCH]]
                readable = (step.commit for step in batch if step.commit in raw)
                results = read({commit: history.changes_in(raw[commit], endings) for commit in readable})
                for step in batch:
                    found[step.commit] = results.get(step.commit, (None, list(step.trees)))
                    progress.advance()
            return found

        row = tuple[kind | None, list[str]]  # type: ignore[valid-type]
        results = self._memo.of_objects(name, steps, read_all, inputs=inputs, kind=row, holds=lambda row: not row[1])
        return [CommitResult(commit, steps[commit].date, *results[commit]) for commit in steps], len(listed) > depth


def revisions(commits: Iterable[Commit], versions: Mapping[str, T | None]) -> Iterator[Revision[T]]:
    """Yield each commit's files, given what each blob declares. A blob that is not in `versions` could not be read.

    The removal may then have come with that version, so the next one's label says "or earlier".
    """
    unread: set[str] = set()
    for commit in commits:
        is_unsure = commit.after_gap or not unread.isdisjoint(commit.blobs)
        unread -= commit.blobs.keys()
        unread |= {path for path, blob in commit.blobs.items() if blob and blob not in versions}
        files = {path: versions[blob] if blob else None for path, blob in commit.blobs.items() if path not in unread}
        label = label_of(commit.id, commit.date)
        yield Revision(f"{label} or earlier" if is_unsure else label, files, f"{commit.id}^")


def label_of(commit: str, date: str) -> str:
    return f"in {commit[:7]} ({date})"


def _difference(one: T | None, other: T | None, declared: Callable[[T], Iterable[str]]) -> list[str]:
    if one is None:
        return []
    kept = set() if other is None else set(declared(other))
    return [name for name in declared(one) if name not in kept]
