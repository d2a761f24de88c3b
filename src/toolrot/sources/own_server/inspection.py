"""Works out the repository's own servers afresh, from its source and its history."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from toolrot.config.load import built_in_pack
from toolrot.config.parsed import ParsedFiles
from toolrot.model import Skip, plural
from toolrot.sources.own_server import guards
from toolrot.sources.own_server.declarations import Declarations, Scanner
from toolrot.sources.own_server.packages import read_package
from toolrot.sources.own_server.paths import SourcePaths
from toolrot.sources.own_server.records import OwnServer, ToolArguments
from toolrot.sources.own_server.source_history import SourceHistory
from toolrot.sources.own_server.styles import Styles
from toolrot.sources.own_server.survey import Today, survey
from toolrot.sources.own_server.tree import SourceTree
from toolrot.sources.timeline import MAX_DEPTH
from toolrot.workspace.git import Git, GitError
from toolrot.workspace.memo import digest
from toolrot.workspace.revisions import lacks_text

if TYPE_CHECKING:
    from toolrot.sources.own_server.reader import OwnSource

#: How many commits are read where there is a server today, and where one could only have been deleted.
_DEPTH_WITH_SERVER = MAX_DEPTH
_DEPTH_WITHOUT = 300


class Inspection:
    def __init__(self, source: "OwnSource") -> None:
        self._source, self._repo, settings = source, source.repo, source.repo.settings
        parse = ParsedFiles(source.repo.memo).parse
        styles = Styles(lambda: parse(built_in_pack("sdks.yaml")).get("sdks"), settings.sdks)
        self._scanner = Scanner(styles, settings.language)
        self._paths = SourcePaths(settings.language, source.suffixes, source.never, settings.paths.excluded)
        list_names = parse(built_in_pack("language/own_server.yaml")).get("language")
        words = [settings.language.words(name) for name in list_names]
        choices = json.dumps([settings.sdks, words, settings.exclude, source.suffixes, sorted(source.never)])
        #: Changes with anything that decides how a file is read, and not with the rest of the config.
        self._key = digest(choices)
        self._tree = SourceTree(self._repo, source.stamps)
        self._texts = self._tree.texts

    @cached_property
    def today(self) -> Today:
        source, tree = self._source, self._tree
        code = filter(self._paths.is_own_source, source.stamps)
        tree.scan(code, self._scanner, self._key, source.head or "", self._repo.progress)
        manifests = sorted(filter(self._paths.is_manifest, source.stamps))
        packages = [read_package(path, self._texts.of(path), self._repo.settings.language) for path in manifests]
        data = sorted(filter(self._paths.is_tool_data, source.stamps))
        return Today(tree.scans, packages, data, self._paths, self._texts)

    def servers(self) -> tuple[list[OwnServer], list[Skip], list[str]]:
        """The servers, what could not be read, and the objects that this clone lacks."""
        git, head, base = self._repo.workspace.git, self._source.head, self._repo.base.commit
        if not (git and head and base):
            return survey(self.today, []), [], []
        try:
            return self._with_history(git, base)
        except GitError as error:
            skip = Skip(
                "history",
                f"git could not read the history of the source: {error}",
                hides_the_change=bool(self.today.declaring),
            )
            # HEAD is here, so the next run takes it for a new arrival and tries again.
            return survey(self.today, []), [skip], [head]

    def quoted(self, names: Collection[str], paths: Iterable[str]) -> set[str]:
        return guards.quoted(names, map(self._texts.of, self._texts.holding(names, paths)))

    def in_code(self, names: Collection[str]) -> set[str]:
        paths = self._texts.holding(names, filter(self._paths.is_own_source, self._source.stamps))
        return guards.in_code(names, ((path, self._texts.of(path)) for path in paths))

    def arguments(self, called: Mapping[str, Collection[str]]) -> dict[str, ToolArguments]:
        """`called` has the keys that docs pass to each tool."""
        from toolrot.sources.own_server.signatures.definitions import Definitions
        from toolrot.sources.own_server.signatures.reader import SignatureReader

        today, text = self.today, self._texts.of
        reader = SignatureReader(Definitions(today.scans, self._texts), self._scanner, self._repo.settings.language)
        declared = {name: today.declarations_of(name) for name in called}
        lists = {name: reader.arguments(tools) for name, tools in declared.items() if tools}
        # A second tool of the same name may be registered at run time.
        building = [text(path) for path in today.declaring if today.scans[path].dynamic]
        lists |= dict.fromkeys(guards.built(lists, building))
        strays = {key for name, own in lists.items() if own is not None for key in called[name] if key not in own}
        scans = today.scans.items()
        likely = (path for path, scan in scans if scan != Declarations() or self._paths.is_likely(path))
        taken = reader.taken_by_name(strays, ((path, text(path)) for path in self._texts.holding(strays, likely)))
        found = {}
        for name, own in lists.items():
            lacking = strays.intersection(called[name])
            others = reader.taken_by_a_namesake(declared[name], lacking - taken)
            found[name] = ToolArguments(declared[name][0], own, sorted(lacking & taken), sorted(others))
        return found

    def _with_history(self, git: Git, base: str) -> tuple[list[OwnServer], list[Skip], list[str]]:
        today = self.today
        assert self._repo.timeline is not None
        past = SourceHistory(git, self._repo.memo, self._paths, self._scanner, today.declaring)
        in_hand, unread = past.change_in_hand(base, self._tree)
        has_server = bool(today.declaring or in_hand.tools)
        depth = _DEPTH_WITH_SERVER if has_server else _DEPTH_WITHOUT
        walk = past.walk(self._repo.timeline, depth, self._key, self._repo.progress)
        skipped = []
        if has_server and unread:
            skipped.append(lacks_text(git, list(unread), base))
        if has_server and walk.lacking:
            commits = plural(len(walk.lacking), "commit")
            reason = f"this clone lacks the source of {commits}, so tools that left the project's own server there"
            skipped.append(Skip("history", f"{reason} are not known"))
        if has_server and walk.cut_short:
            reason = f"tools that left the project's own server more than {depth} commits ago are not known"
            skipped.append(Skip("history", reason))
        lacking = {item for items in walk.lacking.values() for item in items} | set(unread.values())
        if lacking:
            lacking -= git.present(lacking)  # Some are here, but too large to read.
        return survey(today, [("", "", in_hand), *walk.changes]), skipped, sorted(lacking)
