"""The three kinds of path that a report can name. No spelling belongs to two of them."""

import re
from typing import NewType, TypeGuard, cast

#: A file in the project: `docs/a.md`. A name that would mislead has `./` in front: `./~/a.md`.
RepoPath = NewType("RepoPath", str)
#: A file in the user's home directory: `~/.codex/config.toml`.
HomePath = NewType("HomePath", str)
#: Any other file, by its absolute path.
OutsidePath = NewType("OutsidePath", str)
Place = RepoPath | HomePath | OutsidePath

# The starts of names that would be read as something else: `~/a.md` as a home file, `c:/a.md` as an absolute
# path, and `::warning::a.md`, at the start of a line of output, as a command to a CI runner.
_MISLEADING_START = re.compile(
    r"""
    ~/  |  .:/  |  \s*::
    """,
    re.VERBOSE | re.DOTALL,
)


def repo_path(name: str) -> RepoPath:
    """Every name that git or the disk gives for a file below the root goes through here."""
    return RepoPath(f"./{name}" if _MISLEADING_START.match(name) else name)


def repo_paths(names: list[str]) -> list[RepoPath]:
    """`repo_path` of each. It takes a fraction of the time where no name misleads."""
    every_name = "".join(names)
    if "~" in every_name or ":" in every_name:
        return list(map(repo_path, names))
    return cast("list[RepoPath]", names)


def git_name(path: str) -> str:
    """The inverse of `repo_path`."""
    return path.removeprefix("./")


def home_path(name: str) -> HomePath:
    return HomePath(f"~/{name}")


def is_home(path: str) -> TypeGuard[HomePath]:
    return path.startswith("~/")


def below_home(path: HomePath) -> str:
    """The inverse of `home_path`."""
    return path.removeprefix("~/")


def add_folders_above(name: str, folders: set[str]) -> None:
    """For `a/b/c.md`, add `a/b` and `a`."""
    folder = name.rpartition("/")[0]
    while folder and folder not in folders:
        folders.add(folder)
        folder = folder.rpartition("/")[0]
