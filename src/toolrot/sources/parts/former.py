"""The parts and files that have left, according to git."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from toolrot.config.paths import PAGES_AND_SHELL_SCRIPTS, PROGRAMS
from toolrot.errors import UnreadableError
from toolrot.facts.scan import Scan
from toolrot.sources.parts.changes import Deletion, PartsChange, parts_change
from toolrot.sources.parts.declared import Part, part_at, stated_name
from toolrot.sources.repo import Repo
from toolrot.sources.timeline import MAX_DEPTH, label_of
from toolrot.workspace.git import Git
from toolrot.workspace.history import BlobChange, blob_id, text_or_nothing
from toolrot.workspace.restore import restorer

_ENDINGS = (*PAGES_AND_SHELL_SCRIPTS, *PROGRAMS, ".toml", ".MD")
#: The share of their lines that two files must have in common to be one part under two names, as git has it.
_ALIKE = 0.5


class When(NamedTuple):
    #: The end of the sentence "deleted ...".
    label: str
    #: The last commit that had it.
    before: str


class FormerFile(NamedTuple):
    when: When
    moved_to: str | None
    ported_to: str | None
    times_deleted: int


class FormerPart(NamedTuple):
    path: str
    when: When
    #: The file that declares it now, under another name.
    heir_path: str | None
    is_deleted: bool


class Former(NamedTuple):
    """Its rows stay as JSON has them, since few of thousands are ever looked at."""

    #: By path, a `FormerFile`.
    files: dict[str, Sequence[object]]
    #: By name, a `FormerPart` for each file that declared it.
    parts: dict[str, list[Sequence[object]]]

    def file(self, path: str) -> FormerFile | None:
        return restorer(FormerFile)(self.files[path]) if path in self.files else None

    def declarations(self, name: str) -> list[FormerPart]:
        """Return the files that declared a name, the newest first."""
        return [restorer(FormerPart)(row) for row in reversed(self.parts.get(name, ()))]


def in_history(repo: Repo, git: Git) -> Former:
    """Raises GitError."""

    def read(commits: Mapping[str, list[BlobChange]]) -> dict[str, tuple[PartsChange, list[str]]]:
        return {commit: (parts_change(changes, repo.settings), []) for commit, changes in commits.items()}

    def compute() -> Former:
        assert repo.timeline is not None
        results, _ = repo.timeline.by_commit(
            "part-commits",
            read,
            endings=_ENDINGS,
            depth=MAX_DEPTH,
            inputs=[repo.settings_key],
            kind=PartsChange,
            progress=repo.progress,
        )
        changes = [(When(label_of(c, date), f"{c}^"), change) for c, date, change, _ in reversed(results) if change]
        return _fold(repo, git, changes)

    return Former(*repo.memo.of_state("former-parts", [repo.head or "", repo.settings_key], compute))


def in_hand(repo: Repo, git: Git, base: str, scan: Scan, parts: Sequence[Part]) -> Former:
    """Return what has left since the commit `base`. Raises GitError."""

    def snapshot() -> dict[str, str]:
        return {path: blob for path, blob in git.snapshot(base, []).items() if path.endswith(_ENDINGS)}

    at_base = repo.memo.of_state("parts-at-base", [base], snapshot)
    unread = (path for path in at_base if path not in scan.kinds)
    absent = (path for path in unread if not path.endswith(PROGRAMS) or repo.paths.is_page_or_script(path))
    changes = [BlobChange(path, at_base[path], None) for path in absent if _is_deleted(repo, path)]
    if changes:
        new = (path for path in repo.listing.paths if path not in at_base and path.endswith(_ENDINGS))
        changes += [BlobChange(path, None, blob_id(_content(repo, path), like=base)) for path in new]
    edited = [
        (part.file.path, at_base[part.file.path])
        for part in parts
        if part.blob and at_base.get(part.file.path, part.blob) != part.blob
    ]
    change = parts_change(changes, repo.settings)._replace(edited=edited)
    return _fold(repo, git, [(When(repo.base.label, base), change)], is_on_disk=True)


def _is_deleted(repo: Repo, path: str) -> bool:
    """A file that a sparse checkout cannot supply is still in git's index."""
    if repo.workspace.exists(path):
        return False
    index = repo.workspace.index
    return path in repo.listing.paths or index is None or index.entry(path) is None


def _content(repo: Repo, path: str) -> bytes:
    with suppress(UnreadableError):
        return repo.workspace.read(path) or b""
    return b""


def _fold(repo: Repo, git: Git, changes: Sequence[tuple[When, PartsChange]], *, is_on_disk: bool = False) -> Former:
    """`changes` come oldest first. With `is_on_disk`, the files that arrived are read from there."""
    times = Counter(deletion.path for _, change in changes for deletion in change.deleted)
    files: dict[str, Sequence[object]] = {
        path: FormerFile(when, moved_to, ported_to, times[path])
        for when, change in changes
        for path, _, moved_to, ported_to in change.deleted
        if repo.paths.is_page_or_script(path)
    }
    deleted = [
        (when, change, item) for when, change in changes for item in change.deleted if part_at(item.path, repo.settings)
    ]
    edited = _name_changes(repo, git, changes)
    names = _stated_names(repo, git, ((item.path, item.blob) for _, _, item in deleted))
    heirs = _renamed(repo, git, [(change, item) for _, change, item in deleted], is_on_disk=is_on_disk)
    parts: dict[str, dict[str, FormerPart]] = {}
    for name, path, when in edited:
        parts.setdefault(name, {})[path] = FormerPart(path, when, path, is_deleted=False)
    for when, _, item in deleted:
        if file := part_at(item.path, repo.settings):
            heir = item.moved_to or heirs.get(item)
            for name in {file.name, *file.names(names.get(item.blob))}:
                parts.setdefault(name, {})[item.path] = FormerPart(item.path, when, heir, is_deleted=True)
            if heir and item.path in files:
                files[item.path] = FormerFile(when, heir, None, times[item.path])
    return Former(files, {name: list(by_path.values()) for name, by_path in parts.items()})


def _name_changes(repo: Repo, git: Git, changes: Sequence[tuple[When, PartsChange]]) -> list[tuple[str, str, When]]:
    """Return each `name` that a file had before an edit, with the path and the last such edit.

    Only where the first and the last version differ in it are the others read.
    """
    versions: dict[str, list[tuple[str, When]]] = {}
    for when, change in changes:
        for path, blob in change.edited:
            versions.setdefault(path, []).append((blob, when))
    names = _stated_names(repo, git, ((path, own[end][0]) for path, own in versions.items() for end in (0, -1)))
    varied = {path: own for path, own in versions.items() if names.get(own[0][0]) != names.get(own[-1][0])}
    names |= _stated_names(repo, git, ((path, blob) for path, own in varied.items() for blob, _ in own))
    return [(name, path, when) for path, own in versions.items() for blob, when in own if (name := names.get(blob))]


def _stated_names(repo: Repo, git: Git, files: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """Return, by blob, the `name` in each of these files."""
    paths = {blob: path for path, blob in files}

    def read(blobs: list[str]) -> dict[str, str | None]:
        return {blob: stated_name(paths[blob], data) for blob, data in git.each_blob(blobs)}

    return repo.memo.of_objects("part-names", paths, read)


def _renamed(
    repo: Repo, git: Git, deleted: Sequence[tuple[PartsChange, Deletion]], *, is_on_disk: bool
) -> dict[Deletion, str]:
    """Return, for each deleted part that was also edited as it moved, the new file with most of its lines."""
    open_cases = [(change, item) for change, item in deleted if change.arrived and not item.moved_to]
    arrived = {blob: path for change, _ in open_cases for path, blob in change.arrived}
    texts = git.blobs([*(item.blob for _, item in open_cases), *(() if is_on_disk else arrived)])
    texts |= {blob: _content(repo, path) for blob, path in arrived.items() if is_on_disk}
    lines = {blob: set(text_or_nothing(data).split("\n")) - {"", "---"} for blob, data in texts.items()}
    found = {}
    for change, item in open_cases:
        old = lines.get(item.blob, set())
        shares = {path: _share(old, lines.get(blob, set())) for path, blob in change.arrived}
        if shares[best := max(shares, key=shares.__getitem__)] >= _ALIKE:
            found[item] = best
    return found


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one), len(other), 1)
