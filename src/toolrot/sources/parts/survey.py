"""Joins what has left to what the loaded files name. Only what some file names becomes a fact."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse

from toolrot.clients.registry import CLIENTS
from toolrot.errors import ParseError
from toolrot.facts.fact import Fact, Gone, Instead, Live, Origin, Traces
from toolrot.facts.facts import Facts
from toolrot.facts.locations import folders_above
from toolrot.facts.parts import GoneParts, Harness
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.model import Related, Span
from toolrot.sources import marketplaces
from toolrot.sources.parts import former as history
from toolrot.sources.parts.declared import Part, declared, groups_of, part_at, plugins_of
from toolrot.sources.parts.earlier import earlier_words
from toolrot.sources.parts.former import Former, FormerFile, FormerPart
from toolrot.sources.parts.loaded_files import LoadedFiles, Naming
from toolrot.sources.parts.loaded_paths import is_settings
from toolrot.sources.repo import Repo
from toolrot.syntax import jsonc
from toolrot.syntax.text import Source
from toolrot.syntax.tree import as_dict
from toolrot.workspace.git import GitError

_ORIGINS = (Origin.OLDER_COMMIT, Origin.THIS_CHANGE)
#: Where `npx skills` records the skills that it installs.
_SKILLS_LOCK = "skills-lock.json"


class Survey:
    def __init__(self, repo: Repo, facts: Facts, scan: Scan, required_reading: Collection[str] = ()) -> None:
        self._repo, self._facts, self._scan, self._required = repo, facts, scan, required_reading
        self._stated = [gone for gone in facts.gone_parts if gone.origin.is_stated]

    @cached_property
    def parts(self) -> list[Part]:
        return declared(self._repo, self._scan)

    @cached_property
    def harness(self) -> Harness:
        gone = {item.ref.name for item in (*self._gone, *self._stated)}
        naming = frozenset(path for path, named in self._named.items() if not gone.isdisjoint(named.names))
        former = frozenset(posixpath.basename(name).removeprefix(":") for name in self._wanted)
        paths = self._repo.listing.paths
        if Origin.THIS_CHANGE in self._former:
            # git lists a deleted file until the deletion is staged.
            deleted = set(filterfalse(self._repo.workspace.exists, self._former[Origin.THIS_CHANGE].files))
            paths = dict.fromkeys(filterfalse(deleted.__contains__, paths)) if deleted else paths
        return Harness(paths, self._live, self._plugins, naming, former)

    @cached_property
    def facts(self) -> list[Fact]:
        git, by_name = self._repo.workspace.git, GoneParts(self._gone).by_name
        named = [(gone, path) for path, own in self._named.items() for n in own.names for gone in by_name.get(n, ())]
        with suppress(GitError):  # The history of the configs has said what git could not read.
            return [*self._gone, *(earlier_words(self._repo, git, named, self._former_paths) if git else ())]
        return [*self._gone]

    def facts_about(self, name: str) -> list[Fact]:
        """Return what is known of the parts that have or had this name or path, whether or not a file names them."""
        own = (part.file for part in self.parts if name in part.names)
        live = [Live(Ref.parse(f"{file.kind}:{name}"), Origin.CLIENT_CONFIG, _declared_in(file.path)) for file in own]
        if name in self._repo.listing.paths and self._repo.paths.is_page_or_script(name):
            live.append(Live(Ref("file", name), Origin.CLIENT_CONFIG, _declared_in(name)))
        return [*live, *self._gone_parts([name]), *self._gone_files([name])]

    def known_names(self, kind: str) -> set[str]:
        """Return the paths of the files, or else the names of the other parts, that are or were here."""
        if kind == "file":
            return {*self._repo.listing.paths, *(path for former in self._former.values() for path in former.files)}
        return {*self._live, *(name for former in self._former.values() for name in former.parts)}

    @cached_property
    def _gone(self) -> list[Gone]:
        named = {name for own in self._named.values() for name in own.names}
        written = {path for own in self._named.values() for path in own.outputs}
        return [*self._gone_parts(named), *self._gone_files(named - written)]

    def _gone_parts(self, names: Iterable[str]) -> Iterator[Gone]:
        for name in sorted(names):
            for origin, former in self._former.items():
                yield from filter(None, (self._gone_part(name, part, origin) for part in former.declarations(name)))

    def _former_file(self, path: str) -> tuple[Origin, FormerFile] | None:
        return next(((origin, file) for origin, former in self._former.items() if (file := former.file(path))), None)

    def _former_paths(self, path: str) -> list[str]:
        """Return a file's path, and each one that it had before."""
        paths = [path]
        while (earlier := self._moved_from.get(paths[-1])) and earlier not in paths:
            paths.append(earlier)
        return paths

    @cached_property
    def _moved_from(self) -> dict[str, str]:
        files = ((path, former.file(path)) for former in self._former.values() for path in former.files)
        return {file.moved_to: path for path, file in files if file and file.moved_to}

    @cached_property
    def _plugins(self) -> dict[str, str]:
        return {**marketplaces.local_plugins(self._repo, self._scan), **plugins_of(self._repo)}

    @cached_property
    def _live(self) -> dict[str, frozenset[str]]:
        groups: dict[str, set[str]] = defaultdict(set)
        for part in self.parts:
            for name in part.names:
                groups[name].update(groups_of(part.file, self._plugins))
        return {name: frozenset(own) for name, own in groups.items()}

    @cached_property
    def _former(self) -> dict[Origin, Former]:
        repo = self._repo
        git, base = repo.workspace.git, repo.base.commit
        if not (git and base and repo.timeline):
            return {}
        found = {}
        try:
            found[Origin.THIS_CHANGE] = history.in_hand(repo, git, base, self._scan, self.parts)
            found[Origin.OLDER_COMMIT] = history.in_history(repo, git)
        except GitError:
            pass  # The history of the configs has said what git could not read.
        return found

    @cached_property
    def _wanted(self) -> set[str]:
        """The names and paths that have left, and that the team has retired. `:name` has left only some plugin."""
        older, in_hand = (self._former.get(origin, Former({}, {})) for origin in _ORIGINS)
        names = {*older.parts, *in_hand.parts}
        return {
            *(names - self._live.keys()),
            *(f":{name}" for name in names & self._live.keys() if any(self._gone_parts([name]))),
            *(path for path in older.files if path not in self._repo.listing.paths),
            *in_hand.files,
            *(gone.ref.name for gone in self._stated),
        }

    @cached_property
    def _files(self) -> LoadedFiles:
        is_audit = any(gone.origin is Origin.COMMAND_LINE for gone in self._stated)
        also = self._scan.kinds if is_audit else {*self._required, *(part.file.path for part in self.parts)}
        return LoadedFiles(self._repo, self._scan, also)

    @cached_property
    def _named(self) -> dict[str, Naming]:
        """A path that a client follows is among the names, whether or not it ever led to a file."""
        found = self._files.naming(self._wanted)
        for path, place in self._leading_nowhere:
            names, outputs = found.get(path, Naming([], []))
            found[path] = Naming([*names, place], outputs)
        return found

    @cached_property
    def _leading_nowhere(self) -> list[tuple[str, str]]:
        return [
            (path, place)
            for path, place in self._files.leading_nowhere
            if self._former_file(place) or self._is_in_a_known_folder(path, place)
        ]

    def _is_in_a_known_folder(self, holder: str, place: str) -> bool:
        """Return whether the folder of a path that never led to a file shows that it is meant to lead here.

        A folder that is absent is built, installed or a placeholder. A command starts wherever its client does.
        """
        folder = posixpath.dirname(place)
        return self._repo.workspace.exists(folder) if folder else not is_settings(holder)

    def _gone_files(self, named: Collection[str]) -> Iterator[Gone]:
        workspace, followed = self._repo.workspace, {place for _, place in self._leading_nowhere}
        known = (path for path in named if path in followed or self._former_file(path))
        absent = sorted(path for path in known if not (workspace.exists(path) or self._is_out_of_sight(path)))
        ignored = workspace.git.ignored(absent) if workspace.git and absent else set()
        for path in (path for path in absent if path not in ignored):
            former = self._former_file(path)
            if former is None:
                why = Related(Span(""), "there is no such file, and git does not ignore it")
                yield Gone(Ref("file", path), Origin.ABSENT, why, advice=_advice(Ref("file", path)))
            elif not self._comes_and_goes(path):
                yield self._gone_file(path, *former)

    def _is_out_of_sight(self, path: str) -> bool:
        """Return whether a link to outside the repository, or a submodule, now stands where its folder was."""
        unfollowed = self._repo.listing.unfollowed
        return any(folder.removesuffix("/") in unfollowed for folder in folders_above(path))

    @cached_property
    def _installed(self) -> set[str]:
        """The files of deleted parts that git now ignores, since each person installs or generates them."""
        git, live = self._repo.workspace.git, [part.file.path for part in self.parts]
        deleted = {part.path for old in self._former.values() for name in old.parts for part in old.declarations(name)}
        ignored = git.ignored(sorted({*deleted, *live})) if git and deleted else set()
        # A pattern that also covers tracked parts does not say why one went.
        return ignored if ignored.isdisjoint(live) else set()

    def _comes_and_goes(self, path: str) -> bool:
        """Return whether it is a working file: a page that is no instruction, and that was deleted more than once."""
        counted = _ORIGINS if self._repo.base.is_head else _ORIGINS[:1]
        files = (self._former[origin].file(path) for origin in counted if origin in self._former)
        times = sum(file.times_deleted for file in files if file)
        return times > 1 and path.endswith(".md") and not self._repo.paths.is_instruction(path)

    def _gone_file(self, path: str, origin: Origin, file: FormerFile) -> Gone:
        heir = self._present_path(file.moved_to)
        verb = f"moved to {file.moved_to}" if file.moved_to else "deleted"
        is_put_aside = heir is not None and self._repo.paths.is_history(heir) and not self._repo.paths.is_history(path)
        return Gone(
            Ref("file", path),
            origin,
            Related(Span(""), f"{path} was {verb} {file.when.label}"),
            instead=Instead(None if is_put_aside else heir, self._present_path(file.ported_to)),
            traces=Traces(commit=file.when.before, file=path),
        )

    def _present_path(self, path: str | None) -> str | None:
        """Return where a file is after all of its later moves."""
        seen = set()
        while path and path not in seen and not self._repo.workspace.exists(path):
            seen.add(path)
            former = self._former_file(path)
            path = former[1].moved_to if former else None
        return None if path in seen else path

    def _gone_part(self, name: str, part: FormerPart, origin: Origin) -> Gone | None:
        repo = self._repo
        file = part_at(part.path, repo.settings)
        if file is None or name in repo.settings.part_kinds[file.kind].built_in or name in self._supplied:
            return None
        if part.is_deleted and repo.workspace.exists(part.path) and part.path not in self._by_path:
            return None  # Git has only stopped tracking it.
        if part.is_deleted and (self._is_out_of_sight(part.path) or part.path in self._installed):
            return None
        groups = list(dict.fromkeys(groups_of(file, self._plugins)))
        if not self._supplied.isdisjoint(groups):
            return None
        is_live = name in self._live
        if is_live:
            # It may be gone from one plugin, and be in another.
            groups = [group for group in groups if self._live[name] and group not in self._live[name]]
            if not groups or not part.is_deleted:
                return None
        heir = self._by_path.get(self._present_path(part.heir_path) or "")
        new_name = heir.names[0] if heir and not is_live else None
        if part.is_deleted:
            verb = f"moved to {part.heir_path}" if part.heir_path else "deleted"
            why = Related(Span(""), f"{part.path} was {verb} {part.when.label}")
        else:
            why = Related(Span(part.path), f"its name in {part.path} changed {part.when.label}")
        ref = Ref.parse(f"{file.kind}:{name}")
        advice = None if new_name else _advice(ref)
        return Gone(
            ref,
            origin,
            why,
            instead=Instead(new_name),
            traces=Traces(commit=part.when.before, file=part.path),
            advice=advice,
            namespace=":".join(groups),
            qualified_only=is_live,
        )

    @cached_property
    def _by_path(self) -> Mapping[str, Part]:
        return {part.file.path: part for part in self.parts}

    @cached_property
    def _supplied(self) -> set[str]:
        """The plugins and skills that come from elsewhere: a marketplace or a lock lists them, or they are enabled."""
        sections = (section for client in CLIENTS for section in self._repo.shared_settings(client, ""))
        enabled = (
            name for section in sections for name, is_on in as_dict(section.get("enabledPlugins")).items() if is_on
        )
        foreign = {re.sub("@.*", "", name) for name in enabled} | marketplaces.foreign_plugins(self._repo, self._scan)
        supplied = foreign - set(self._plugins.values())
        with suppress(ParseError):
            lock = jsonc.parse(Source(_SKILLS_LOCK, self._repo.text(_SKILLS_LOCK) or "{}"))
            supplied.update(as_dict(lock.get("skills")))
        return supplied


def _declared_in(path: str) -> Related:
    return Related(Span(path), "declared here")


def _advice(ref: Ref) -> str:
    return f"if agents get it from outside the repository, add `elsewhere: [{ref}]` to .toolrot.yaml"
