"""Where a run takes place: the project's root, its repository and the user's home."""

import os
from collections.abc import Mapping
from pathlib import Path

from toolrot.errors import ToolrotError
from toolrot.syntax.text import Source
from toolrot.workspace import files
from toolrot.workspace.git import Git, GitError

CONFIG_NAMES = (".toolrot.yaml", ".toolrot.yml")

# Folders that a client lets the environment move.
_MOVABLE = {
    "~/.codex/": ("CODEX_HOME", ""),
    "~/.claude/": ("CLAUDE_CONFIG_DIR", ""),
    "~/.claude.json": ("CLAUDE_CONFIG_DIR", ".claude.json"),
    "~/.copilot/": ("COPILOT_HOME", ""),
    "~/.gemini/": ("GEMINI_CLI_HOME", ".gemini/"),
    "~/.config/": ("XDG_CONFIG_HOME", ""),
    "~/AppData/Roaming/": ("APPDATA", ""),
}


class Workspace:
    """Turns the names that users and reports use (`docs/a.md`, `~/.codex/config.toml`) into files."""

    def __init__(self, start: Path, environ: Mapping[str, str] | None = None) -> None:
        self.environ = os.environ if environ is None else environ
        self.home = files.real(os.path.expanduser(self.environ.get("HOME") or "~"))
        self.start = files.real(start)
        if not os.path.isdir(self.start):
            raise ToolrotError(f"{start}: no such folder")
        self.git: Git | None = None
        self.no_git_reason = ""
        try:
            self.git = Git(self.start, self.environ)
        except GitError as error:
            outside = str(error).startswith("not a git repository")
            self.no_git_reason = "this folder is not in a git repository" if outside else str(error)
        self.root = files.real(self.git.root) if self.git else self._root_without_git()

    def _root_without_git(self) -> Path:
        for folder in (self.start, *self.start.parents):
            if folder == self.home:
                break
            if any(os.path.exists(folder / name) for name in (*CONFIG_NAMES, ".mcp.json")):
                return folder
        return self.start

    @property
    def project_keys(self) -> tuple[str, ...]:
        """How a client's home file may name this project."""
        folders = (self.root, self.git.main_checkout if self.git else self.root)
        return tuple(dict.fromkeys(form for folder in folders for form in (str(folder), folder.as_posix())))

    def locate(self, name: str) -> Path:
        """The file behind a name in a config or a client's list of default locations."""
        for prefix, (variable, inner) in _MOVABLE.items():
            if name.startswith(prefix) and (folder := self.environ.get(variable)):
                return self.start / folder / (inner + name.removeprefix(prefix))
        return self.home / name[2:] if name.startswith("~/") else self.root / name

    def argument(self, name: str) -> Path:
        """The file behind a name on the command line."""
        return self.locate(name) if name.startswith("~/") else Path(os.path.abspath(self.start / name))

    def shown(self, path: Path) -> str:
        """The name that reports give `path`."""
        for candidate in (Path(os.path.normpath(path)), files.real(path)):
            if candidate.is_relative_to(self.root):
                return candidate.relative_to(self.root).as_posix()
        return f"~/{path.relative_to(self.home).as_posix()}" if path.is_relative_to(self.home) else path.as_posix()

    def reported(self, shown: str) -> Path:
        """The inverse of `shown`."""
        return self.home / shown[2:] if shown.startswith("~/") else self.root / shown

    def exists(self, name: str) -> bool:
        return os.path.exists(self.locate(name))

    def require(self, path: Path) -> Source:
        return files.require_source(path, self.shown(path))
