"""Sorts a project's files into docs, data, source, tests and history."""

import fnmatch
import re
from collections.abc import Container, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import Literal

from toolrot.syntax import globs

Kind = Literal["doc", "data", "source"]

PAGES_AND_SHELL_SCRIPTS = (".md", ".mdc", ".sh", ".bash", ".zsh", ".ps1")
PROGRAMS = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb")

_DATE = r"""(?x) (?<! \d )
    (?: 20\d\d ([-_./]?) (?: 0[1-9] | 1[0-2] ) (?: \1 [0-3]\d | (?<= [-_/]\d\d ) ) (?! \d )   # 2026-03-14, 2026-03
      | (?<! [^/_-] ) 2\d (?: 0[1-9] | 1[0-2] ) [0-3]\d (?= [-_/.] )                           # 260314-
    )"""

#: A file or folder that is named for one release: `load-trial-2.3.0.md`, `v1.2/`
_RELEASE = r"(?x) (?<! [A-Za-z0-9.] ) (?: v \d+ \. \d+ | [0-9] \. \d+ \. \d+ (?= \.[a-z]+ $ | / ) )"
#: What may stand before a folder's name, as in `04-reports`.
_ORDINAL = "0123456789_-"


class Paths:
    def __init__(
        self,
        lists: Mapping[str, frozenset[str]],
        include: Sequence[str],
        exclude: Sequence[str],
        history: Sequence[str],
    ) -> None:
        #: The `paths` section, in lower case.
        self.lists = lists
        kinds: dict[str, Kind] = {"source": "source", "data": "data", "docs": "doc"}
        self._kinds = {name: kind for section, kind in kinds.items() for name in lists[section]}
        self._generated = lists["generated"]
        self._instructions = lists["instructions"]
        self.vendored = lists["vendored"]
        self._scripts = lists["scripts"]
        self._tests = lists["tests"]
        self._history_folders = lists["history_folders"]
        self.excluded = globs.matcher(exclude)
        self.is_included = globs.matcher(include)
        self._listed_as_history = globs.matcher(history)
        self._name_globs = cache(self._globs_with_literals)
        self._folder_role = cache(self._role_of_folder)

    def kind(self, path: str) -> Kind | None:
        """How to read a file, or None to leave it alone. Tests count as source."""
        folder, _, name = path.lower().rpartition("/")
        if self.excluded(path) or name in self._generated:
            return None
        original, _, ending = name.rpartition(".")
        if ending in self.lists["samples"] and f".{ending}" not in self._kinds:  # settings.json.example
            name = original
        kind = self._kinds.get(name) or self._kinds.get(name[name.rfind(".") :])
        if self.is_included(path):
            return "data" if kind == "data" else "doc"
        role = self._folder_role(folder)
        if role == "vendored":
            return None
        if kind is None and "." not in name:
            if role == "instructions":
                return "doc"
            return "data" if role == "scripts" else None
        # `tests/CLAUDE.md` instructs agents; `tests/fixtures/app/CLAUDE.md` does not.
        if role == "tests" and not (name in self._instructions and folder.endswith(("test", "tests", "e2e"))):
            return "source" if kind else None
        return kind

    def holds_project_config(self, folder: str) -> bool:
        """Whether a client config in `folder` belongs to the project, and not to a test or dependency."""
        return self._folder_role(folder.lower().rstrip("/")) not in ("vendored", "tests")

    def is_instruction(self, path: str) -> bool:
        """Whether agents load the file, by its name or its folder."""
        names = path.lower().split("/")
        if "/." in path:  # What a tool keeps in `skills/desk/.planning/` is no part of the skill.
            hidden = (i for i, name in enumerate(names) if name[:1] == "." and name in self.lists["record_folders"])
            names = names[max(hidden, default=0) :]
        return not self._instructions.isdisjoint(names)

    def is_always_loaded(self, path: str) -> bool:
        """Return whether it is a file such as `CLAUDE.md`, or a rule, which agents get without asking."""
        return not self.lists["standing_orders"].isdisjoint(path.lower().split("/"))

    def may_hold_parts(self, path: str) -> bool:
        """Return false in tests, vendored code, docs and archives, where `agents/` is only a folder."""
        folder = path.lower().rpartition("/")[0]
        if self.excluded(path) or self._folder_role(folder) in ("vendored", "tests"):
            return False
        outer = takewhile(lambda name: name not in self._instructions, folder.split("/"))
        return not self.is_archived(path) and self.lists["illustrations"].isdisjoint(outer)

    def is_archived(self, path: str) -> bool:
        """Return whether it lies in a folder such as `archive/` or `releases/`. A skill may have such a name."""
        *folders, name = path.lower().split("/")
        if name == "skill.md" and folders[-2:-1] == ["skills"]:
            folders.pop()
        return not self._history_folders.isdisjoint(self._named_by_purpose(folders))

    def is_page_or_script(self, path: str) -> bool:
        """Return whether it is of the kind `file`: Markdown, a shell script, or a program in a folder of scripts."""
        if path.endswith(PAGES_AND_SHELL_SCRIPTS):
            return True
        folders = path.lower().split("/")[:-1]
        return path.endswith(PROGRAMS) and not (self._scripts | {"tools"} | self._instructions).isdisjoint(folders)

    def is_sample(self, folder: str) -> bool:
        return not self.lists["samples"].isdisjoint(folder.lower().split("/"))

    def is_history(self, path: str) -> bool:
        if self._listed_as_history(path):
            return True
        *folders, name = path.lower().split("/")
        if self.is_included(path):
            return False
        # `adr/CLAUDE.md` and `adr/template.md` say how to write the records beside them.
        is_guide = name in self._instructions or name.startswith("template.")
        if self._history_folders.intersection(self._named_by_purpose(folders[:-1] if is_guide else folders)):
            return True
        # A command called `changelog.md` writes one; it is not one.
        if name in self._instructions or (folders and folders[-1] in self._instructions):
            return False
        return self._is_named("history_files", name) or ("2" in path and bool(re.search(_DATE, path)))

    def is_declared_history(self, path: str) -> bool:
        """Whether the config lists it under `history`, or its name is a changelog's."""
        return self._listed_as_history(path) or self._is_named("history_files", path.lower().rpartition("/")[2])

    def is_record(self, path: str, package_folders: Container[str] = ()) -> bool:
        """Whether it is a spec, plan or report, by its name or its folder."""
        if self.is_instruction(path) or self.is_included(path):
            return False
        *folders, name = path.split("/")
        if "template" in path.lower():
            return False
        # `workflow-commands/make-plan.md` is the manual of a command.
        if folders and folders[-1].lower().rpartition("-")[2] in self._instructions:
            return False
        for depth, folder in enumerate(folders, 1):
            if (
                folder.lower().lstrip(_ORDINAL) in self.lists["record_folders"]
                and "/".join([*folders[:depth], ""]) not in package_folders
            ):
                return True
        return self._is_named("record_files", name) or bool(re.search(_RELEASE, path))

    def is_past(self, path: str) -> bool:
        """Whether its path alone makes it history or a record."""
        return self.is_history(path) or self.is_record(path)

    def may_be_log(self, path: str) -> bool:
        return self._is_named("log_files", path.rpartition("/")[2])

    def may_list_servers(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self._is_named("server_lists", name) and self.holds_project_config(folder) and not self.excluded(path)

    def is_put_aside(self, path: str) -> bool:
        """Return whether a config under this path is kept only as a copy: in an archive, or as `.mcp.json.bak`."""
        words = re.findall(r"[a-z]+", path.rpartition("/")[2].lower())
        return not self.lists["put_aside"].isdisjoint(words) or self.is_history(path)

    def is_illustration(self, path: str) -> bool:
        return not self.lists["illustrations"].isdisjoint(path.lower().split("/")[:-1])

    def _is_named(self, kind: str, name: str) -> bool:
        name = name.lower()
        return any(literal in name and fnmatch.fnmatchcase(name, glob) for literal, glob in self._name_globs(kind))

    def _globs_with_literals(self, kind: str) -> list[tuple[str, str]]:
        return [(globs.longest_literal(glob), glob) for glob in self.lists[kind]]

    def _role_of_folder(self, folder: str) -> str:
        parts = folder.split("/")
        if self.vendored.intersection(parts):
            return "vendored"
        if self._tests.intersection(self._named_by_purpose(parts)):
            return "tests"
        if parts[-1] in self._scripts:
            return "scripts"
        return "instructions" if self._instructions.intersection(parts) else ""

    def _named_by_purpose(self, folders: list[str]) -> list[str]:
        """Leaves out the name of a skill or a group of commands: `skills/test/` holds no tests."""
        return [
            name
            for parent, name in zip(["", *folders], folders, strict=False)
            if parent not in self._instructions or "archive" in name
        ]
