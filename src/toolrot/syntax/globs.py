"""Gitignore-style globs."""

from collections.abc import Callable, Sequence


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test for `/`-separated relative paths. Raises ValueError for a malformed pattern."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines("/" + p[2:] if p.startswith("./") else p for p in patterns).match_file
