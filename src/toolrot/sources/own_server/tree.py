"""The source files as they stand, each scanned once for as long as it does not change."""

from collections.abc import Iterable

from toolrot.errors import UnreadableError
from toolrot.progress import Progress
from toolrot.sources.own_server.declarations import Declarations, Scanner
from toolrot.sources.own_server.texts import SourceTexts
from toolrot.sources.repo import Repo
from toolrot.workspace.history import blob_id


class SourceTree:
    def __init__(self, repo: Repo, stamps: dict[str, str]) -> None:
        workspace = repo.workspace
        self._workspace, self._memo, self._stamps = workspace, repo.memo, stamps
        self.texts = SourceTexts(workspace.read, repo.text)
        self.scans: dict[str, Declarations] = {}
        #: The id that git would give each file.
        self.blobs: dict[str, str] = {}
        #: Files that are there but cannot be read, so that nothing is known to have left them.
        self.unreadable: set[str] = set(workspace.overlay.unavailable) if workspace.overlay else set()

    def scan(self, paths: Iterable[str], scanner: Scanner, key: str, head: str, progress: Progress) -> None:
        def read(changed: list[str]) -> dict[str, tuple[str, Declarations]]:
            found = {}
            progress.start("Reading source", len(changed))
            for path in changed:
                progress.advance()
                try:
                    if (data := self._workspace.read(path)) is not None:
                        found[path] = blob_id(data, like=head), scanner.scan(path, data)
                except UnreadableError:
                    self.unreadable.add(path)
            return found

        stamps = {path: self._stamps[path] for path in sorted(paths)}
        # Before the first commit, nothing shows how long this repository's ids are.
        rows = self._memo.of_files(
            "own-files", stamps, read, inputs=[key, str(len(head))], kind=tuple[str, Declarations]
        )
        for path, row in rows.items():
            self.blobs[path], self.scans[path] = row
