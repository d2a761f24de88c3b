"""Starts git so that it runs nothing else and fetches nothing.

A repository's own config can name programs: a file monitor, a signature checker, diff drivers, filters, or
the transport of a partial clone. Each is switched off here or by the command's own options.
"""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

#: The first two would run a program. The others would change what git reports, or make it fail.
_SETTINGS = (
    *("core.fsmonitor=", "log.showSignature=false"),
    *("log.follow=false", "log.diffMerges=separate", "diff.orderFile=/dev/null", "i18n.logOutputEncoding=UTF-8"),
)
_SAFE_OPTIONS = ("--no-pager", "--literal-pathspecs", *(word for setting in _SETTINGS for word in ("-c", setting)))
_SAFE_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
    # Replacements and grafts are one clone's own view of history, and can change while HEAD stays.
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.devnull,
}
_DROPPED_VARIABLES = (
    # A hook inherits these. They describe the repository being committed to, and no other.
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"),
    # These change which files a path stands for, or where history ends.
    *("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS", "GIT_SHALLOW_FILE"),
)


class GitError(Exception):
    """git is missing or refused. The message is git's own reason."""

    def __init__(self, reason: str, output: bytes = b"") -> None:
        super().__init__(reason)
        #: What git had printed before it gave up.
        self.output = output


def safe_environment(environ: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environ.items() if name not in _DROPPED_VARIABLES} | _SAFE_ENVIRONMENT


def blanking_options(key: str) -> list[str]:
    """git's options that make a config key empty."""
    if "=" in key:
        # `-c` would end the key at the `=`. The variable named here is always empty.
        return [f"--config-env={key}=GIT_ALLOW_PROTOCOL"]
    return ["-c", f"{key}="]


def run(folder: Path, environ: Mapping[str, str], arguments: Sequence[str], stdin: bytes = b"") -> bytes:
    try:
        command = [_program(), *_SAFE_OPTIONS, *arguments]
        done = subprocess.run(command, cwd=folder, env=environ, input=stdin, capture_output=True, check=False)
    except OSError:
        raise GitError("git could not be run") from None
    if done.returncode:
        lines = os.fsdecode(done.stderr).split("\n")
        reason = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise GitError(reason.removeprefix("fatal: "), done.stdout)
    return done.stdout


def start(folder: Path, environ: Mapping[str, str], arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start a command that answers questions for as long as its input stays open."""
    try:
        command, pipe = [_program(), *_SAFE_OPTIONS, *arguments], subprocess.PIPE
        return subprocess.Popen(command, cwd=folder, env=environ, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    except OSError:
        raise GitError("git could not be run") from None


def _program() -> str:
    """git, from an absolute folder on PATH: Windows would otherwise try the scanned folder first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in os.get_exec_path():
        if os.path.isabs(folder) and os.access(path := os.path.join(folder, name), os.X_OK):
            return path
    raise GitError("git is not installed")
