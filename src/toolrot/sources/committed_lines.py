"""The lines of old commits that hold some words. A file that several of the commits share is read once."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from toolrot.errors import UnreadableError
from toolrot.facts.needles import with_plain_ascii
from toolrot.facts.scan import Scan
from toolrot.facts.substrings import Substrings
from toolrot.sources.repo import Repo
from toolrot.workspace.git import GitError


def source_files(scan: Scan) -> list[str]:
    """Return the source files that this run reads as it does docs."""
    return [path for path, kind in scan.kinds.items() if kind == "source"]


def lines_with(repo: Repo, scan: Scan, words: Collection[str], commits: Iterable[str]) -> dict[str, list[str]]:
    """Return each commit's lines with any of `words`, whose ASCII letters may be in either case.

    They are those of its docs, its data and the `source_files`, as far as this clone has them.
    """
    git = repo.workspace.git
    assert git is not None
    blobs_of: dict[str, list[str]] = {commit: [] for commit in commits}
    is_read = dict.fromkeys(source_files(scan), True)
    for commit in blobs_of:
        with suppress(GitError):
            files = git.snapshot(commit, [])
            is_read |= {path: repo.paths.kind(path) in ("doc", "data") for path in files if path not in is_read}
            blobs_of[commit] = [blob for path, blob in files.items() if is_read[path]]
    finder = Substrings(word.encode("utf-8", "replace").lower() for word in words if word)
    contents = git.each_blob(blob for blobs in blobs_of.values() for blob in blobs)
    lines = {blob: list(_lines_in(data, finder)) for blob, data in contents}
    return {commit: [line for blob in blobs for line in lines.get(blob, ())] for commit, blobs in blobs_of.items()}


def _lines_in(data: bytes, finder: Substrings) -> Iterator[str]:
    try:
        data = with_plain_ascii(data)
    except UnreadableError:
        return
    end = -1
    for position in sorted(start for _, start in finder.within(data.lower())):
        if position > end:
            start, end = data.rfind(b"\n", 0, position) + 1, data.find(b"\n", position)
            end = len(data) if end < 0 else end
            yield data[start:end].decode("utf-8", "replace")
