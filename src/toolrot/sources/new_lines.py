"""Which stale lines the change in hand adds. Those are errors, even where the removal is old."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache

from toolrot.errors import UnreadableError
from toolrot.facts.digests import added_lines, line_digest
from toolrot.facts.facts import Facts
from toolrot.facts.needles import NeedleFinder, prepare
from toolrot.facts.scan import Scan
from toolrot.model import Skip
from toolrot.sources.committed_lines import lines_with
from toolrot.sources.repo import Repo
from toolrot.syntax.text import decode
from toolrot.workspace.git import Git, GitError
from toolrot.workspace.history import blob_id
from toolrot.workspace.revisions import lacks_text


def new_lines(
    repo: Repo, facts: Facts, scan: Scan, naming_parts: Iterable[str]
) -> tuple[frozenset[tuple[str, str]], list[Skip]]:
    """Return the path and digest of each line that the change in hand adds, where it may name what was gone already.

    The skips say which changed files could not be compared.
    """
    git, base = repo.workspace.git, repo.base.commit
    needles = facts.old_removal_needles | facts.gone_parts.old_removal_needles
    paths = sorted({*scan.holding(facts.old_removal_needles), *naming_parts})
    if not (git and base and paths):
        return frozenset(), []
    try:
        lines, lacking = _added(repo, git, _changed(repo, git, base, scan, paths))
    except GitError:
        return frozenset(), []  # The history of the configs has said what git could not read.
    skipped = [lacks_text(git, lacking, base)] if lacking else []
    finder = NeedleFinder(needles)
    held = {(path, line): finder.find(prepare(line.encode("utf-8", "replace"))) for path, line in lines}
    added = {place: own for place, own in held.items() if own}
    if not added:
        return frozenset(), skipped
    # Text that moved from another file is not added. A copy is, since the project now has it more often.
    before = _committed(repo, git, base, sorted({_word_to_find(line, own) for (_, line), own in added.items()}))
    found = {(path, line_digest(line)) for path, line in added}
    if any(before[digest] for _, digest in found):
        now = Counter(line_digest(line) for path in paths for line in repo.text(path).split("\n"))
        found = {(path, digest) for path, digest in found if now[digest] > before[digest]}
    return frozenset(found), skipped


def _added(repo: Repo, git: Git, changed: dict[str, str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Return the lines that the changed files did not have, and the files whose old text is not in this clone."""
    blobs = git.blobs(filter(None, changed.values()))
    unread = {blob for blob in changed.values() if blob and blob not in blobs}
    absent = unread - git.present(unread) if unread else unread
    added = []
    for path, old_blob in changed.items():
        # Where the old text is too large or is not text, as under a filter, nothing is known to be new.
        with suppress(UnreadableError, KeyError):
            old = decode(blobs[old_blob]) if old_blob else ""
            added += [(path, line) for line in added_lines(old, repo.text(path)).values()]
    return added, [path for path, blob in changed.items() if blob in absent]


def _changed(repo: Repo, git: Git, base: str, scan: Scan, paths: list[str]) -> dict[str, str]:
    """Those of `paths` that differ from the base, each with its blob there. A new file has an empty one."""

    @cache
    def at_base() -> tuple[Mapping[str, str | None], tuple[str, ...]]:
        blobs = git.tree(base)
        return blobs, tuple(f"{path}/" for path, blob in blobs.items() if blob is None)

    def old_blob(path: str) -> str | None:
        blobs, submodules = at_base()
        with suppress(UnreadableError):
            data = repo.workspace.read(path)
            if data is not None and not path.startswith(submodules) and blob_id(data, like=base) != blobs.get(path):
                return blobs.get(path) or ""
        return None

    return {path: blob for path, blob in scan.answers(f"changed since {base}", paths, old_blob) if blob is not None}


def _committed(repo: Repo, git: Git, base: str, words: list[str]) -> Counter[str]:
    """The digests of the base's lines with any of `words`. It takes a search of the whole commit."""

    def search() -> list[str]:
        lines = lines_with(git, words, [base], lambda path: not repo.paths.excluded(path))
        return sorted(map(line_digest, lines[base]))

    return Counter(repo.memo.of_state("committed-lines", [base, *words, "", *repo.settings.exclude], search))


def _word_to_find(line: str, needles: set[bytes]) -> str:
    """Return a word of a name in the line. Many lines share one, which keeps the search short."""
    words = re.findall(r"[a-z0-9]+", b" ".join(sorted(needles)).decode().lower())
    return max(words or line.split(), key=len)[:100]
