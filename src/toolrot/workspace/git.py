"""Every call to git.

A repository's own config can name programs: a file monitor, a signature checker, diff drivers, or
the transport of a partial clone. Each is switched off here, and no command that runs filters or
hooks is used.
"""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from toolrot.workspace.files import MAX_BYTES

_SAFE_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=", "-c", "log.follow=false")
_SAFE_ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
# A hook inherits these. They describe the repository being committed to, and no other.
_LOCATORS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")

SYMLINK, SUBMODULE = "120000", "160000"


class GitError(Exception):
    """git is missing or refused; the message is its own first line."""


class Commit(NamedTuple):
    """A commit, and the new blob of each file of interest that it changed (None if deleted)."""

    id: str
    date: str
    blobs: dict[str, str | None]


class Git:
    """The repository that holds a folder. Raises GitError where there is none."""

    def __init__(self, folder: Path, environ: Mapping[str, str]) -> None:
        self.root = folder
        self._environ = {k: v for k, v in environ.items() if k not in _LOCATORS} | _SAFE_ENVIRONMENT
        answer = self._text("rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--show-toplevel")
        shallow, git_dir, top = answer.split("\n", 2)
        self.root, self.shallow, self._git_dir = Path(top), shallow == "true", Path(git_dir)
        # `git commit -a` and `git commit FILE` hand their hooks a temporary index.
        index = environ.get("GIT_INDEX_FILE")
        if index and os.path.realpath(Path(index).parent) == os.path.realpath(git_dir):
            self._environ["GIT_INDEX_FILE"] = os.path.abspath(index)

    @property
    def main_checkout(self) -> Path:
        """The root of the main work tree, which clients key their per-project settings by."""
        linked = self._git_dir.parent.name == "worktrees" and self._git_dir.parents[1].name == ".git"
        return self._git_dir.parents[2] if linked else self.root

    def files(self, *, untracked: bool) -> Iterator[tuple[str, str | None]]:
        """Each path with its mode. Untracked paths have none."""
        others = ("--others", "--exclude-standard") if untracked else ()
        staged = re.compile(r"(\d{6}) [0-9a-f]{40,64} \d\t")
        for entry in self._text("ls-files", "-z", "--stage", *others).split("\0")[:-1]:
            match = staged.match(entry)
            yield (entry[match.end() :], match[1]) if match else (entry, None)

    def resolve(self, ref: str) -> str | None:
        return self._optional("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def merge_base(self, commit: str) -> str | None:
        return self._optional("merge-base", commit, "HEAD")

    def deleted_since(self, commit: str) -> list[str]:
        """Paths that `commit` has and the index does not."""
        options = ("--cached", "--name-only", "-z", "--no-renames", "--diff-filter=D")
        return (self._optional("diff-index", *options, commit, "--") or "").split("\0")[:-1]

    def grep(self, pattern: str, commit: str) -> set[str]:
        """Each match of an extended regular expression in the text files of `commit`."""
        options = ("-I", "-h", "-o", "-E", "--no-color", "--no-textconv", "--no-recurse-submodules")
        return set((self._optional("grep", *options, "-e", pattern, commit, "--") or "").split("\n"))

    def log(self, paths: Sequence[str]) -> list[Commit]:
        """The commits that changed `paths` along the first-parent line, oldest first."""
        output = self._text(
            *("log", "--first-parent", "-m", "--root", "--raw", "-z", "--no-abbrev", "--no-renames"),
            *("--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-color", "--no-notes"),
            *("--encoding=UTF-8", "--format=%x01%H %cs", "HEAD", "--", *paths),
        )
        commits = []
        for entry in output.split("\x01")[1:]:
            commit, date = entry.partition("\0")[0].split()
            changes = re.findall(r":\d+ \d+ \w+ (\w+) (\w)\0([^\0]+)", entry)
            commits.append(Commit(commit, date, {p: None if how == "D" else blob for blob, how, p in changes}))
        return commits[::-1]

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each object, named by id or as `commit:path`. Absent or huge ones are left out."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        if not wanted:
            return {}
        rows = self._run("cat-file", "--batch-check", lines=wanted).split(b"\n")
        sizes = {
            name: int(match[1])
            for name, row in zip(wanted, rows, strict=False)
            if (match := re.fullmatch(rb"\w+ blob (\d+)", row)) and int(match[1]) <= MAX_BYTES
        }
        output = self._run("cat-file", "--batch", lines=list(sizes)) if sizes else b""
        found, position = {}, 0
        for name, size in sizes.items():
            start = output.index(b"\n", position) + 1
            found[name], position = output[start : start + size], start + size + 1
        return found

    def _optional(self, *arguments: str) -> str | None:
        try:
            return self._text(*arguments)
        except GitError:
            return None

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self._run(*arguments)).removesuffix("\n")

    def _run(self, *arguments: str, lines: Sequence[str] = ()) -> bytes:
        try:
            done = subprocess.run(
                [_program(), *_SAFE_OPTIONS, *arguments],
                cwd=self.root,
                env=self._environ,
                input=os.fsencode("".join(f"{line}\n" for line in lines)),
                capture_output=True,
                check=False,
            )
        except OSError:
            raise GitError("git could not be run") from None
        if done.returncode:
            raise GitError(os.fsdecode(done.stderr).partition("\n")[0].removeprefix("fatal: "))
        return done.stdout


def _program() -> str:
    """git, from an absolute folder on PATH: Windows would otherwise try the scanned folder first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in os.get_exec_path():
        if os.path.isabs(folder) and os.access(path := os.path.join(folder, name), os.X_OK):
            return path
    raise GitError("git is not installed")
