"""A project on disk: its settings, files, client configs and lock, each read when first needed."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

from toolrot.clients.client import Client
from toolrot.clients.configs import entries, stack
from toolrot.clients.model import ConfigFile, Section, Server
from toolrot.clients.project import Project, read_configs
from toolrot.clients.reading import read_config, unreadable
from toolrot.clients.registry import CLIENTS, PROJECT_FILES, project_file
from toolrot.config.load import load_settings
from toolrot.errors import ParseError, ToolrotError, UnreadableError
from toolrot.facts.names import Names
from toolrot.model import Locked, Skip
from toolrot.progress import Progress
from toolrot.sources.lock import format as lock_format
from toolrot.sources.timeline import Timeline
from toolrot.syntax import jsonc
from toolrot.syntax.text import Source, decode, source_of
from toolrot.syntax.tree import Tree, as_dict, as_text
from toolrot.workspace import files
from toolrot.workspace.base import Base, find_base
from toolrot.workspace.index import Reading
from toolrot.workspace.listing import Listing
from toolrot.workspace.memo import Memo, digest
from toolrot.workspace.places import repo_path
from toolrot.workspace.root import Workspace

T = TypeVar("T")

#: Above this many bytes, a home file is cut down before it is parsed.
_LARGE = 1 << 20


class Repo:
    """A read-only view. `skipped` grows as files are read; no other answer depends on what was asked before."""

    def __init__(
        self,
        workspace: Workspace,
        config: str | None = None,
        *,
        tracked: bool = False,
        since: str | None = None,
        reading: Reading = "shared",
        cached: bool = False,
        memo: Memo | None = None,
    ) -> None:
        self.workspace = workspace.with_reading(reading, expects_untracked=not tracked)
        self.memo = memo or Memo(workspace.git)
        self.settings = load_settings(self.workspace, config, self.memo)
        self.paths = self.settings.paths
        #: Leave out what git does not track, as a commit would.
        self.tracked = tracked and workspace.git is not None
        #: Docs that have not changed since an earlier run are not read again. It changes no result.
        self.cached = cached
        #: Told how far a long source has come.
        self.progress = Progress()
        #: The results of the functions that are marked `once_per_repo`.
        self.derived: dict[object, Any] = {}
        self._config, self._since = config, since
        self._json: dict[str, Tree | Skip | None] = {}
        # Several checks ask for the same files, and `~/.claude.json` can run to megabytes.
        self.read_config = cache(self._read_config)

    def reloaded(self) -> "Repo":
        """The same project with nothing remembered, for after its files were changed."""
        return Repo(
            self.workspace,
            self._config,
            tracked=self.tracked,
            since=self._since,
            reading=self.workspace.reading,
            cached=self.cached,
            memo=self.memo,
        )

    def on_disk(self) -> "Repo":
        """The same project as the disk has it, which is what an edit changes."""
        return Repo(self.workspace, self._config, since=self._since, reading="disk", memo=self.memo)

    def with_unsaved(self, contents: Mapping[Path, bytes]) -> "Repo":
        """The same project, with other contents in some of its files."""
        workspace = self.workspace.with_unsaved(
            {Path(path): data for path, data in self.workspace.unsaved.items()} | dict(contents)
        )
        other = Repo(
            workspace, self._config, since=self._since, reading=workspace.reading, tracked=self.tracked, memo=self.memo
        )
        other.listing = self.listing
        return other

    @property
    def skipped(self) -> list[Skip]:
        """Of what has been asked for so far, the files that could not be listed or parsed."""
        unlisted = self.listing.skipped if "listing" in vars(self) else []
        return [*unlisted, *(result for result in self._json.values() if isinstance(result, Skip))]

    @cached_property
    def names(self) -> Names:
        return Names.of(self.settings)

    @cached_property
    def base(self) -> Base:
        """The commit that the change in hand is compared with."""
        if self.workspace.git:
            return find_base(self.workspace.git, self._since, self.workspace.environ)
        if self._since is not None:
            raise ToolrotError(f"--since {self._since}: {self.workspace.no_git_reason}")
        return Base(None)

    @cached_property
    def head(self) -> str | None:
        git = self.workspace.git
        return git.resolve("HEAD") if git and not self.base.is_head else self.base.commit

    @cached_property
    def listing(self) -> Listing:
        workspace = self.workspace
        listing = Listing(workspace.root, self.paths.vendored, workspace.environ)
        if workspace.index and workspace.overlay:
            listing.add_repository(workspace.index, untracked=not self.tracked)
            listing.leave_out(workspace.overlay.unavailable, self.is_read)
        else:
            listing.add_folder()
        return listing

    @cached_property
    def settings_key(self) -> str:
        """For the cache. It changes whenever the settings do."""
        return digest(*self.settings.texts)

    @cached_property
    def timeline(self) -> Timeline | None:
        """None outside git, and before the first commit."""
        git, head = self.workspace.git, self.head or self.base.commit
        return Timeline(git, self.memo, head) if git and head else None

    def select(self, name: str, choose: Callable[[Collection[str]], T]) -> T:
        """Return `choose` of all paths, which must give JSON values and follow from the paths and the settings alone.

        It is remembered, since sorting thousands of paths takes longer than a small run.
        """
        return self.memo.of_state("selections", [name, self._listing_key], lambda: choose(self.listing.paths))

    @cached_property
    def _listing_key(self) -> str:
        return digest(self.settings_key, *self.listing.paths)

    @cached_property
    def instruction_files(self) -> list[str]:
        """The files that agents load by their name or their folder."""
        return self.select("instructions", lambda paths: list(filter(self.paths.is_instruction, paths)))

    def is_read(self, path: str) -> bool:
        """Whether `check` reads a file of this name as a doc or a config."""
        return self.paths.kind(path) not in (None, "source") or self.config_location(path) is not None

    def has(self, path: str) -> bool:
        """Whether a file that clients open by name counts. git does not list one that is ignored."""
        if not self.workspace.exists(path):
            return False
        return not self.tracked or path in self.listing.paths or self.real_name(path) in self.listing.paths

    def text(self, path: str) -> str:
        """Return a file's text, or nothing if it is absent or cannot be read."""
        try:
            return decode(self.workspace.read(path) or b"")
        except UnreadableError:
            return ""

    def is_ignored(self, path: str) -> bool:
        """Whether a file of the project is on disk and git is told to ignore it."""
        return os.path.lexists(self.workspace.reported(path)) and self.real_name(path) not in self.listing.paths

    def real_name(self, path: str) -> str:
        """The name of the file that `path` leads to, where that is in the project."""
        root = self.workspace.root
        if not os.path.lexists(root / path.partition("/")[0]):
            return path
        real = files.real(root / path)
        return repo_path(real.relative_to(root).as_posix()) if real.is_relative_to(root) else path

    def config_location(self, path: str) -> tuple[Client, str] | None:
        found = project_file(path)
        return found if found and self.paths.holds_project_config(found[1]) and not self.paths.excluded(path) else None

    @cached_property
    def configs(self) -> list[ConfigFile]:
        """The project's client configs and its plugins' files, outermost first."""
        listed = self.select("configs", lambda paths: list(filter(self.config_location, paths)))
        paths = dict.fromkeys([*PROJECT_FILES, *listed, *self.listing.aliases])
        return read_configs(filter(self.config_location, paths), self._project_source, self.workspace.exists)

    def _project_source(self, path: str) -> Source | None:
        data = self.workspace.read(path) if self.has(path) else None
        return None if data is None else source_of(path, data)

    @cached_property
    def project(self) -> Project:
        return Project(self.configs, self.shared_settings)

    def shared_settings(self, client: Client, scope: str) -> list[Section]:
        names = (scope + name for name in client.settings_files)
        return [Section(tree) for name in names if self.has(name) and (tree := self.read_json(name))]

    def _read_config(self, client: Client, path: Path, *, abridged: bool = False) -> ConfigFile | None:
        """Any file as `client`'s config. With `abridged`, only what matters here is kept of a large one."""
        try:
            data, part = self.workspace.read(path), None
            if data is None:
                return None
            if abridged and len(data) > _LARGE and (sections := client.home_sections(self.workspace.project_keys)):
                from toolrot.syntax.json_prune import prune

                part = prune(data, sections)
            source = source_of(self.workspace.shown(path), part or data)
        except UnreadableError as error:
            return unreadable(client, Source(self.workspace.shown(path), ""), str(error))
        return read_config(client, source)._replace(abridged=part is not None)

    def home_configs(self, client: Client) -> list[ConfigFile]:
        """The user's own files, and then their sections about this project."""
        names = client.home_files
        if client.preferred_home_file and self.workspace.exists(client.preferred_home_file):
            names = (client.preferred_home_file,)
        found = [
            file for name in names if (file := self.read_config(client, self.workspace.locate(name), abridged=True))
        ]
        return found + [layer for file in found for layer in client.local_layers(file, self.workspace.project_keys)]

    def ancestor_configs(self) -> list[ConfigFile]:
        """The configs above the repository that their client loads too. The outermost comes first."""
        names = [(client, name) for client in CLIENTS if client.reads_ancestors for name in client.project_files]
        folders = reversed(self.workspace.root.parents)
        return [
            file for folder in folders for client, name in names if (file := self.read_config(client, folder / name))
        ]

    @property
    def scopes(self) -> list[str]:
        """The folders that have client configs of their own, samples aside."""
        return sorted({file.scope for file in self.configs if not self.paths.is_sample(file.scope)})

    @property
    def launch_scope(self) -> str:
        """The innermost folder with a client config that holds the working directory."""
        here = f"{self.workspace.shown(self.workspace.start)}/"
        return max((file.scope for file in self.configs if here.startswith(file.scope)), key=len, default="")

    def read_json(self, name: str) -> Tree | None:
        """A settings file. One that does not parse is listed under `skipped`."""
        if name not in self._json:
            try:
                source = self.workspace.source(self.workspace.locate(name))
                self._json[name] = jsonc.parse(source, lenient=True) if source else None
            except (UnreadableError, ParseError) as error:
                self._json[name] = Skip("settings", f"{name}: its permissions and hooks were not read: {error}")
        result = self._json[name]
        return result if isinstance(result, Tree) else None

    @cached_property
    def lock(self) -> dict[str, Locked]:
        if not self.workspace.exists(lock_format.NAME):
            return {}
        return lock_format.parse(self.workspace.require(self.workspace.locate(lock_format.NAME)))

    @property
    def live_servers(self) -> set[str]:
        """The names in the project's configs and under `elsewhere`."""
        return {*self.settings.elsewhere, *(name for file in self.configs for name in entries(file))}

    @cached_property
    def servers_in(self) -> dict[str, dict[str, Server]]:
        """For each config's path, the entries in it that its client accepts."""
        return {file.path: stack(file.client, [file]).servers for file in self.configs}

    @cached_property
    def package_versions(self) -> dict[str, str]:
        """By package, the version in package.json, which npx runs when a config names none."""
        with suppress(UnreadableError, ParseError):
            if source := self.workspace.source("package.json"):
                tree = jsonc.parse(source, lenient=True)
                listed = as_dict(tree.get("dependencies")) | as_dict(tree.get("devDependencies"))
                return {name: as_text(version) for name, version in listed.items()}
        return {}


def once_per_repo(function: Callable[[Repo], T]) -> Callable[[Repo], T]:
    """Keep the function's result for as long as the `Repo` lives."""

    @wraps(function)
    def remembered(repo: Repo) -> T:
        if function not in repo.derived:
            repo.derived[function] = function(repo)
        result: T = repo.derived[function]
        return result

    return remembered
