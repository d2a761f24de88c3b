"""The lines of old commits that hold some words. A file that several of the commits share is read once."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache

from toolrot.errors import UnreadableError
from toolrot.facts.needles import with_plain_ascii
from toolrot.facts.substrings import Substrings
from toolrot.workspace.git import Git, GitError


def lines_with(
    git: Git, words: Collection[str], commits: Iterable[str], is_wanted: Callable[[str], bool]
) -> dict[str, list[str]]:
    """Return each commit's lines with any of `words`, whose ASCII letters may be in either case.

    They are those of the files whose path `is_wanted`, as far as this clone has them.
    """
    blobs_of: dict[str, list[str]] = {commit: [] for commit in commits}
    is_wanted = cache(is_wanted)
    for commit in blobs_of:
        with suppress(GitError):
            blobs_of[commit] = [blob for path, blob in git.snapshot(commit, []).items() if is_wanted(path)]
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
