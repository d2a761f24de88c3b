"""Finds the commits that took declarations away. Each commit is read once, and then comes from the cache."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from toolrot.errors import UnreadableError
from toolrot.progress import Progress
from toolrot.sources.own_server.changes import SourceChange, Version, compare, may_lose_tools
from toolrot.sources.own_server.declarations import Declarations, Scanner
from toolrot.sources.own_server.paths import SourcePaths, folder_of
from toolrot.sources.own_server.tree import SourceTree
from toolrot.sources.timeline import Timeline
from toolrot.syntax.code import suffix_of
from toolrot.workspace import history
from toolrot.workspace.git import Git
from toolrot.workspace.history import BlobChange
from toolrot.workspace.memo import Memo, digest


class Walk(NamedTuple):
    #: Each commit that lost something, its date and its change, newest first.
    changes: list[tuple[str, str, SourceChange]]
    #: For each commit that could not be read whole, the objects that this clone lacks.
    lacking: dict[str, list[str]]
    #: There are older commits than those that were read.
    cut_short: bool


#: A commit's changes to source files.
_Changes = Mapping[str, list[BlobChange]]
#: By a path and a blob, what that version of the file declares.
_Scans = Mapping[tuple[str, str], Declarations]

#: Commits are read in batches, which bounds the memory that old versions take.
_BATCH = 100
#: A file's history is first tried at so many versions, which are never further apart than this.
_SAMPLES, _WIDEST_STEP = 4, 16


class SourceHistory:
    def __init__(self, git: Git, memo: Memo, paths: SourcePaths, scanner: Scanner, declaring: Collection[str]) -> None:
        self._git, self._memo, self._paths, self._scanner = git, memo, paths, scanner
        self._declaring = declaring
        #: Where tools are declared today, though no word in the path says so.
        self._folders = {folder_of(path) for path in declaring if not paths.is_likely(path)}
        self._scans: dict[tuple[str, str], Declarations] = {}

    def walk(self, timeline: Timeline, depth: int, key: str, progress: Progress) -> Walk:
        def list_files(commits: _Changes) -> dict[str, tuple[list[BlobChange], list[str]]]:
            return {commit: (self._followed(files), []) for commit, files in commits.items()}

        listed, cut_short = timeline.by_commit(
            "own-changes",
            list_files,
            endings=self._paths.suffixes,
            depth=depth,
            inputs=[key, *sorted(self._folders)],
            kind=list[BlobChange],
            progress=progress,
        )
        files = {result.commit: result.value for result in listed if result.value}
        results = self._losses(files, self._with_declarations(files, key), key, progress)
        changes = [(c, date, results[c][0]) for c, date, _, _ in listed if c in results and any(results[c][0])]
        lacking = {result.commit: result.lacking for result in listed if result.lacking}
        return Walk(changes, lacking | {commit: absent for commit, (_, absent) in results.items() if absent}, cut_short)

    def change_in_hand(self, base: str, tree: SourceTree) -> tuple[SourceChange, dict[str, str]]:
        """From the commit `base` to the source as it stands, and the changed files whose old blobs are not here."""
        at_base = {path: blob for path, blob in self._git.snapshot(base, []).items() if self._paths.is_own_source(path)}
        changed = {
            path: blob for path, blob in at_base.items() if tree.blobs.get(path) != blob and path not in tree.unreadable
        }
        if not changed:
            return SourceChange(), {}
        blobs = self._git.blobs(changed.values())
        unread = {path: blob for path, blob in changed.items() if blob not in blobs}
        before = [self._version(path, blob, blobs[blob]) for path, blob in changed.items() if blob in blobs]
        if not any(file.scan.tools or file.scan.servers for file in before):
            return SourceChange(), unread
        written = sorted(path for path, blob in tree.blobs.items() if at_base.get(path) != blob)
        return self._compare(before, [Version(path, tree.texts.of(path), tree.scans[path]) for path in written]), unread

    def _with_declarations(self, changes: _Changes, key: str) -> set[str]:
        """Return the files whose every version is worth reading: those that declare something in a sample of them.

        Nineteen twentieths of the history of a server's source is in files that never do.
        """
        versions: dict[str, list[str]] = defaultdict(list)
        for path, old, _ in (file for files in changes.values() for file in files):
            if old and path not in self._declaring:
                versions[path].append(old)
        samples = {path: _sample(blobs) for path, blobs in versions.items()}
        paths = {blob: path for path, blobs in samples.items() for blob in blobs}

        def read(wanted: list[str]) -> dict[str, bool]:
            scans = self._scan_all((paths[blob], blob) for blob in wanted)
            return {blob: bool(scan.tools or scan.dynamic or scan.tie == "mcp") for (_, blob), scan in scans.items()}

        declares = self._memo.of_objects("own-samples", paths, read, inputs=[key])
        tried = {path: [declares[blob] for blob in blobs if blob in declares] for path, blobs in samples.items()}
        return {*self._declaring, *(path for path, results in tried.items() if any(results) or not results)}

    def _losses(
        self, changes: _Changes, declaring: set[str], key: str, progress: Progress
    ) -> dict[str, tuple[SourceChange, list[str]]]:
        """Return what each commit did to the declarations, and the blobs of it that this clone lacks."""
        telling = {commit: [file for file in files if file.path in declaring] for commit, files in changes.items()}
        commits = {
            f"{commit} {digest(*(file.path for file in (*files, *changes[commit])))}": commit
            for commit, files in telling.items()
            if any(file.old for file in files)
        }

        def read(names: list[str]) -> dict[str, tuple[SourceChange, list[str]]]:
            progress.start("Reading old source", len(names))
            found: dict[str, tuple[SourceChange, list[str]]] = {}
            for start in range(0, len(names), _BATCH):
                batch = {name: commits[name] for name in names[start : start + _BATCH]}
                found |= self._read({name: (telling[commit], changes[commit]) for name, commit in batch.items()})
                for _ in batch:
                    progress.advance()
            return found

        kind = tuple[SourceChange, list[str]]
        rows = self._memo.of_objects(
            "own-commits", commits, read, inputs=[key], kind=kind, holds=lambda row: not row[1]
        )
        return {commits[name]: row for name, row in rows.items()}

    def _read(
        self, commits: Mapping[str, tuple[list[BlobChange], list[BlobChange]]]
    ) -> dict[str, tuple[SourceChange, list[str]]]:
        """Each commit has its declaring files, and all that it changed. Those are read only if a tool may be lost."""
        scans = self._scan_all(version for telling, _ in commits.values() for version in _versions_in(telling))
        losing = {name: files for name, (telling, files) in commits.items() if _may_lose_tools(telling, scans)}
        scans = self._scan_all(version for files in losing.values() for version in _versions_in(files))
        compared = {name: _worth_comparing(files, scans) for name, files in losing.items()}
        blobs = self._git.blobs(blob for files in compared.values() for _, blob in _versions_in(files))
        found: dict[str, tuple[SourceChange, list[str]]] = {name: (SourceChange(), []) for name in commits}
        for name, files in compared.items():
            before = [self._version(path, old, blobs[old]) for path, old, _ in files if old]
            after = [self._version(path, new, blobs[new]) for path, _, new in files if new]
            absent = {blob for path, blob in _versions_in(losing[name]) if (path, blob) not in scans}
            found[name] = self._compare(before, after), sorted(absent)
        return found

    def _scan_all(self, versions: Iterable[tuple[str, str]]) -> _Scans:
        """Return what each path's blob declares. One that this clone lacks is left out."""
        # A file that was moved is not read again.
        keys = {(path, blob): (suffix_of(path), blob) for path, blob in versions}
        unread: dict[str, list[str]] = defaultdict(list)
        for (path, blob), key in keys.items():
            if key not in self._scans:
                unread[blob].append(path)
        for blob, data in self._git.each_blob(unread):
            for path in unread[blob]:
                self._scan(path, blob, data)
        return {version: self._scans[key] for version, key in keys.items() if key in self._scans}

    def _followed(self, files: Collection[BlobChange]) -> list[BlobChange]:
        """The changed files that are worth reading: every deleted one, and others by where they are."""
        followed = [
            file
            for file in files
            if self._paths.is_own_source(file.path)
            and (file.new is None or self._paths.is_likely(file.path) or folder_of(file.path) in self._folders)
        ]
        return followed if any(file.old for file in followed) else []

    def _version(self, path: str, blob: str, data: bytes) -> Version:
        return Version(path, history.text_or_nothing(data), self._scan(path, blob, data))

    def _compare(self, before: list[Version], after: list[Version]) -> SourceChange:
        """Return `compare`. Whose tools a file has is worked out only for one that lost some."""
        change = compare(before, after)
        losing = {loss.path for loss in change.tools}
        old = (file for file in before if file.path in losing)
        ties = {path: self._scanner.with_tie(scan, text.encode("utf-8", "replace")).tie for path, text, scan in old}
        return change._replace(tools=tuple(loss._replace(tie=ties[loss.path]) for loss in change.tools))

    def _scan(self, path: str, blob: str, data: bytes) -> Declarations:
        key = suffix_of(path), blob
        if key not in self._scans:
            try:
                self._scans[key] = self._scanner.scan_names(path, data)
            except UnreadableError:
                self._scans[key] = Declarations()  # It is not text, and nobody can mend it now.
        return self._scans[key]


def _versions_in(files: Iterable[BlobChange]) -> list[tuple[str, str]]:
    return [(file.path, blob) for file in files for blob in (file.old, file.new) if blob]


def _may_lose_tools(files: Sequence[BlobChange], scans: _Scans) -> bool:
    before = [scans.get((path, old)) for path, old, _ in files if old]
    after = [scans.get((path, new)) for path, _, new in files if new]
    return None in before or may_lose_tools(filter(None, before), filter(None, after))


def _worth_comparing(files: Sequence[BlobChange], scans: _Scans) -> list[BlobChange]:
    """Return the readable files that declare something. If a constant holds some tool's name, any file may have it."""
    versions = {file: _versions_in([file]) for file in files}
    readable = {file: [scans[version] for version in own] for file, own in versions.items() if scans.keys() >= set(own)}
    if any(tool.constant for own in readable.values() for scan in own for tool in scan.tools):
        return list(readable)
    return [file for file, own in readable.items() if any(scan.tools or scan.servers or scan.dynamic for scan in own)]


def _sample(versions: list[str]) -> list[str]:
    """`versions` come newest first. Return that one, and some at even steps from the oldest."""
    step = min(1 + len(versions) // _SAMPLES, _WIDEST_STEP)
    return [versions[0], *versions[::-step]]
