"""Puts today's declarations and the history's losses together: what each own server has, and what it had."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from toolrot.clients.spelling import core, with_underscores
from toolrot.sources.own_server import guards
from toolrot.sources.own_server.changes import SourceChange, Version
from toolrot.sources.own_server.declarations import Declarations, tool_name
from toolrot.sources.own_server.layout import Layout, Setup
from toolrot.sources.own_server.packages import Package
from toolrot.sources.own_server.paths import SourcePaths, folder_of
from toolrot.sources.own_server.records import Loss, OwnServer, Removal, Tool
from toolrot.sources.own_server.texts import SourceTexts
from toolrot.sources.own_server.values import Constants


class Today:
    """The source as it stands. `texts` is asked only for what the scans leave open."""

    def __init__(
        self,
        scans: Mapping[str, Declarations],
        packages: Sequence[Package],
        data_files: Sequence[str],
        paths: SourcePaths,
        texts: SourceTexts,
    ) -> None:
        self.scans, self.packages = scans, packages
        self._data_files, self._paths = data_files, paths
        self._read, self._holding = cache(texts.of), texts.holding
        self.setups = [Setup(name, path) for path, scan in self.scans.items() for name in scan.servers]
        self.layout = Layout(self.setups, packages)

    @cached_property
    def declaring(self) -> set[str]:
        """The files that declare tools of an MCP server."""
        scans = self.scans.items()
        return {path for path, scan in scans if (scan.tools or scan.dynamic) and self.layout.is_mcp(path, scan.tie)}

    @cached_property
    def tools(self) -> list[Tool]:
        """Every declared tool, also another framework's in a server's package, which it may well pass on."""
        found = []
        for path, scan in self._in_server_packages.items():
            for tool in scan.tools:
                texts = self._constants.of(tool.constant) if tool.constant else {tool.name or ""}
                found += [
                    Tool(name, path, tool.line, tool.start) for text in sorted(texts) if (name := tool_name(text))
                ]
        return found

    @cached_property
    def prefixes(self) -> list[str]:
        return sorted({prefix for scan in self.scans.values() for prefix in scan.prefixes})

    def is_live(self, name: str) -> bool:
        """Whether a tool has the name, give or take the prefix of a mounted server."""
        name = with_underscores(name)
        forms = [form for prefix in self.prefixes for form in (f"{prefix}_{name}", name.removeprefix(f"{prefix}_"))]
        return not self._live.isdisjoint([name, *forms])

    def declarations_of(self, name: str) -> list[Tool]:
        """Return the tools that may go by the name, give or take the prefix of a mounted server.

        Another package's come last. It may wrap the server for some framework, under the same names.
        """
        forms = {name, *(name.removeprefix(f"{prefix}_") for prefix in self.prefixes)}
        own = [tool for tool in self.tools if tool.name in forms]
        others = ((path, scan) for path, scan in self.scans.items() if own and path not in self._in_server_packages)
        return own + [Tool(name, path, t.line, t.start) for path, scan in others for t in scan.tools if t.name == name]

    def leftovers(self, names: Collection[str]) -> guards.Leftovers:
        # A file that declares tools may build a name from its parts.
        building = (path for path in self._nearby if self.scans[path].tools or self.scans[path].dynamic)
        paths = dict.fromkeys([*building, *self._holding(names, self._nearby)])
        files = (Version(path, self._read(path), self.scans[path]) for path in paths)
        return guards.leftovers(names, files, self._paths.alias_words)

    def in_data(self, names: Collection[str]) -> set[str]:
        """Those of `names` that a file of tool definitions holds, or is named after."""
        return guards.held(names, (f"{path} {self._read(path)}" for path in self._data_files)) if names else set()

    def may_serve(self, names: Collection[str]) -> set[str]:
        """Those of `names` that nobody can rule out: live, or a string anywhere in the source, or built in it."""
        found = {name for name in names if self.is_live(name)}
        if rest := [name for name in names if name not in found]:
            left = self.leftovers(rest)
            found |= left.served | left.implemented | guards.quoted(rest, self._texts_with(rest, self.scans))
            if any(self.scans[path].dynamic for path in self.declaring):
                found |= guards.defined(rest, self._texts_with(rest, self._nearby)) | self.in_data(rest)
        return found

    def _texts_with(self, names: Collection[str], paths: Iterable[str]) -> Iterator[str]:
        return map(self._read, self._holding(names, paths))

    @cached_property
    def _nearby(self) -> list[str]:
        """The files in which a tool may be declared in a way that no style reads."""
        folders = {folder_of(path) for path in self.declaring}
        return [
            path
            for path, scan in self._in_server_packages.items()
            if scan.tools or scan.tie == "mcp" or folder_of(path) in folders or self._paths.may_keep_names(path)
        ]

    @cached_property
    def _in_server_packages(self) -> Mapping[str, Declarations]:
        """Leave out another package's tools, such as those of a client that wraps the server for another framework."""
        folder = self.layout.package_folder
        served = {folder(path) for path in (*self.declaring, *(setup.path for setup in self.setups))}
        return {
            path: scan for path, scan in self.scans.items() if not (scan.tools and served) or folder(path) in served
        }

    @cached_property
    def _constants(self) -> Constants:
        return Constants(map(self._read, self._nearby if self.declaring else ()))

    @cached_property
    def _live(self) -> set[str]:
        return {with_underscores(tool.name) for tool in self.tools}


def survey(today: Today, history: Sequence[tuple[str, str, SourceChange]]) -> list[OwnServer]:
    """`history` holds a commit, its date and its change, newest first."""
    former = [Setup(*server) for _, _, change in history for server in change.servers]
    removals = _removals(today, history, Layout([*today.setups, *former], today.packages))
    groups: dict[tuple[Setup, ...], tuple[list[Tool], list[Removal]]] = {}
    for tool in today.tools:
        if tool.path in today.declaring:
            groups.setdefault(today.layout.setups_of(tool.path), ([], []))[0].append(tool)
    deleted = {commit: _deleted_setups(today, change) for commit, _, change in history}
    # A tool that left a server before the server itself did was that server's too.
    layout = Layout([*today.setups, *(setup for setups in deleted.values() for setup in setups)], today.packages)
    for removal in removals:
        closest = layout.setups_of(removal.loss.path)
        went_with_it = tuple(setup for setup in closest if setup in deleted[removal.commit])
        still_here = tuple(setup for setup in closest if setup in today.setups)
        groups.setdefault(went_with_it or still_here or closest, ([], []))[1].append(removal)
    return [_server(today, setups, tools, lost) for setups, (tools, lost) in groups.items()]


def _removals(today: Today, history: Sequence[tuple[str, str, SourceChange]], layout: Layout) -> list[Removal]:
    """The last time that each name was lost, unless the server may still answer to it."""
    if today.setups and not any(tool.path in today.declaring for tool in today.tools):
        return []  # No server offers nothing: its tools are now in a dependency, or in a style that is not known.
    latest: dict[str, Removal] = {}
    doubtful: set[str] = set()
    for commit, date, change in history:
        for loss in change.tools:
            if (
                with_underscores(loss.name) not in latest
                and layout.is_mcp(loss.path, loss.tie)
                and not today.is_live(loss.name)
            ):
                latest[with_underscores(loss.name)] = Removal(_with_live_heir(today, loss), commit, date)
                if change.hides_names or not today.declaring:
                    doubtful.add(loss.name)
    if not latest:
        return []
    left = today.leftovers([removal.loss.name for removal in latest.values()])
    hidden = left.implemented | (doubtful & left.mentioned) | today.in_data(doubtful)
    return [
        removal
        for removal in latest.values()
        if removal.loss.name not in left.served
        # A renamed tool often keeps its function or its class.
        and (removal.loss.heir or removal.loss.name not in hidden)
    ]


def _with_live_heir(today: Today, loss: Loss) -> Loss:
    return loss if loss.heir and today.is_live(loss.heir) else loss._replace(heir=None, renamed=False)


def _deleted_setups(today: Today, change: SourceChange) -> list[Setup]:
    """The servers that went with all of their tools. One whose tools live on was moved, merged or renamed."""
    live_names = {core(setup.name) for setup in today.setups}
    live_paths = {setup.path for setup in today.setups}
    gone = [Setup(*server) for server in change.servers if server[0] and server[1] not in live_paths]
    gone = [setup for setup in gone if core(setup.name) not in live_names]
    if not gone or change.renames_server:
        return []
    layout = Layout([*today.setups, *gone], today.packages)
    # A file with neither an SDK nor a tool's name may only pass on a model's functions.
    alive = [path for path in today.declaring if today.scans[path].tools or today.scans[path].tie == "mcp"]
    alive += [loss.path for loss in change.tools if today.is_live(loss.name)]
    busy: set[Setup] = set()
    for closest in map(layout.setups_of, set(alive)):
        # A live server that is as close accounts for the tool.
        if not any(setup in today.setups for setup in closest):
            busy.update(closest)
    emptied = {setup for loss in change.tools for setup in layout.setups_of(loss.path)}
    return [setup for setup in gone if setup in emptied and setup not in busy]


def _server(today: Today, setups: tuple[Setup, ...], tools: list[Tool], removals: list[Removal]) -> OwnServer:
    # A server with no SDK has no set-up to lose. It goes with the last declaration.
    deleted = not any(setup in today.setups for setup in setups) if setups else not today.declaring
    paths = [setup.path for setup in setups] or [tools[0].path if tools else removals[0].loss.path]
    names = [setup.name for setup in setups if setup.name]
    package_names = [] if deleted else today.layout.package_names(paths[0])
    return OwnServer(
        tuple(dict.fromkeys(names)),
        tuple(package_names),
        tuple(dict.fromkeys(paths)),
        today.layout.package_folder(paths[0]),
        tuple(tools),
        tuple(removals),
        tuple(today.prefixes),
        deleted,
    )
