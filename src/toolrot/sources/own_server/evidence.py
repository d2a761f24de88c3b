"""The tools that the repository's own servers declare in their source, and those that they have lost."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from toolrot.clients import spelling
from toolrot.clients.spelling import core
from toolrot.facts.catalog import tools_in
from toolrot.facts.fact import EarlierText, Fact, Gone, Instead, Members, Named, NameUse, Origin, Traces
from toolrot.facts.facts import Facts
from toolrot.facts.needles import needle
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.facts.targets import tool_needles
from toolrot.model import Related, Skip, Span
from toolrot.sources.config_history import launches
from toolrot.sources.namesakes import project_names
from toolrot.sources.own_server import links
from toolrot.sources.own_server.links import Linked
from toolrot.sources.own_server.paths import folder_of
from toolrot.sources.own_server.reader import OwnSource
from toolrot.sources.own_server.records import OwnServer, Removal
from toolrot.sources.repo import Repo, once_per_repo
from toolrot.sources.timeline import label_of

_ADVICE = "if the server builds this name at run time, run `toolrot lock`"


class Own(NamedTuple):
    source: OwnSource
    servers: list[Linked]
    skipped: list[Skip]
    #: The `spelling.key` of each config entry that runs somebody else's server.
    foreign: set[str]


def lost_tools(repo: Repo) -> Iterator[Fact | Skip]:
    own = own_servers(repo)
    yield from own.skipped
    for linked in own.servers:
        server = linked.server
        if not server.deleted:
            yield from _declared(repo, linked)
            yield from (_gone(repo, linked.name, removal) for removal in _surely_lost(repo, linked))
        elif _is_unclaimed(repo, linked):
            yield _deleted(repo, linked)


def has_own_server(repo: Repo) -> bool:
    """Whether its source declares a server, or ever did."""
    return bool(own_servers(repo).servers)


def under_each_prefix(repo: Repo, facts: Facts, _: Scan) -> Iterator[Fact]:
    """Match the docs' `mcp__` prefixes to this repository's servers."""
    own = own_servers(repo)
    servers = [linked for linked in own.servers if not linked.server.deleted]
    written = {spelling.key(named.ref.name): named.ref.name for named in facts.of_kind(Named)}
    prefixes = written | {spelling.key(name): name for name in facts.servers.live}
    locked = set(map(spelling.key, facts.servers.complete))
    yield from _deleted_under_other_prefixes(repo, facts, written.values())
    for key, prefix in prefixes.items():
        if not servers or key in own.foreign:
            continue
        tools = facts.servers.written_tools(prefix)
        sure = [linked for linked in servers if linked.is_surely(prefix, tools)]
        for linked in sure or [linked for linked in servers if linked.is_likely(prefix, tools)]:
            if key != spelling.key(linked.name):
                yield from (
                    _gone(repo, prefix, removal)._replace(qualified_only=True) for removal in linked.server.removals
                )
        if any(linked.server.tools for linked in sure) and key not in locked:
            yield _offers(own.source, prefix, tools, sure)


def _deleted_under_other_prefixes(repo: Repo, facts: Facts, prefixes: Collection[str]) -> Iterator[Fact]:
    """Users add `desk-mcp` as `desk`. The docs must write one of its tools under that prefix, and no other tool."""
    for linked in own_servers(repo).servers:
        if not (linked.server.deleted and _is_unclaimed(repo, linked)):
            continue
        lost = {spelling.key(removal.loss.name) for removal in linked.server.removals}
        for prefix in prefixes:
            is_alias = core(prefix) in linked.stems and spelling.key(prefix) != spelling.key(linked.name)
            tools = set(map(spelling.key, facts.servers.written_tools(prefix)))
            if is_alias and tools and tools <= lost:
                yield _deleted(repo, linked)._replace(ref=Ref.of(prefix), qualified_only=True)


def _is_unclaimed(repo: Repo, linked: Linked) -> bool:
    """A config that still has a deleted server's name gets the server from elsewhere."""
    return linked.stems.isdisjoint(map(core, repo.live_servers))


def needles_of_lost_tools(repo: Repo) -> set[bytes]:
    """Return what `in_earlier_docs` and `names_in_code` will ask a scan for."""
    servers = own_servers(repo).servers
    lost = [(linked.name, removal.loss.name) for linked in servers for removal in linked.server.removals]
    return {item for server, name in lost for item in (_in_any_spelling(name), tool_needles(server, name)[0])}


def _in_any_spelling(tool: str) -> bytes:
    return needle(tool if spelling.is_distinctive(tool) else f"`{tool}")


def in_earlier_docs(repo: Repo, _: Facts, scan: Scan) -> Iterator[EarlierText]:
    """Yield the words around each removed tool in the old docs, if a doc still names it."""
    git, servers = repo.workspace.git, own_servers(repo).servers
    wanted = defaultdict(list)
    for removal in (removal for linked in servers for removal in linked.server.removals):
        name = removal.loss.name
        before = f"{removal.commit}^" if removal.commit else repo.base.commit or ""
        for path in scan.holding([_in_any_spelling(name)]):
            if scan.kinds[path] == "doc":
                wanted[before, path.rpartition("/")[2]].append(name)
    if not (git and wanted):
        return
    from toolrot.sources.own_server import earlier

    found = earlier.contexts(git, repo.memo, {place: set(names) for place, names in wanted.items()})
    for linked in servers:
        for name in (removal.loss.name for removal in linked.server.removals):
            if found.get(name):
                why, contexts = Related(Span(""), "the docs named it before it left"), frozenset(found[name])
                yield EarlierText(Ref.of(linked.name, name), Origin.DOCS, why, contexts)


def names_in_code(repo: Repo, facts: Facts, scan: Scan, strays: Sequence[Ref]) -> Iterator[NameUse]:
    """Say, of `strays` and of each lost tool that a doc names, whether some code of the server has the name today."""
    own = own_servers(repo)
    lost = [gone for gone in facts.removals if gone.from_own_source and not gone.qualified_only]
    tools = [Ref.of(gone.ref.server, tool) for gone in lost for tool in filter(None, tools_in(gone))]
    named = [ref for ref in tools if scan.holding(tool_needles(ref.server, ref.name)[:1])]
    in_code = own.source.in_code({ref.name for ref in (*named, *strays)})
    in_code |= own.source.may_serve({ref.name for ref in strays} - in_code - {ref.name for ref in tools})
    for ref in named:
        if ref.name in in_code:
            yield NameUse(ref, Origin.OWN_SOURCE, Related(Span(""), "some code still has this name"), "namesake")
    for ref in (*named, *strays):
        if ref.name not in in_code:
            yield NameUse(ref, Origin.OWN_SOURCE, Related(Span(""), "no code has this name"), "unambiguous")


def prompt_files(repo: Repo) -> set[str]:
    """Return the files that declare the tools of a server which has lost some. Descriptions and replies are prompts."""
    return {tool.path for linked in own_servers(repo).servers if linked.server.removals for tool in linked.server.tools}


@once_per_repo
def own_servers(repo: Repo) -> Own:
    source = OwnSource(repo)
    servers, skipped, _ = source.survey()
    if not servers or (not any(server.tools for server in servers) and _has_moved_out(repo, source, servers)):
        return Own(source, [], skipped, set())
    project = [item.ref.server for item in project_names(repo)]
    project_stems = {core(name) for name in project}
    all_stems = project_stems.union(*map(links.stems_of, servers))
    entries = [entry for valid in repo.servers_in.values() for entry in valid.values()]
    running = [(entry, links.launched_by(entry, servers)) for entry in entries]
    foreign = {spelling.key(e.name) for e, launched in running if not launched and links.is_anothers(e, all_stems)}
    linked = []
    for server in servers:
        keys = tuple(dict.fromkeys(entry.name for entry, launched in running if server in launched))
        stems = links.stems_of(server) | (set() if server.deleted else project_stems)
        named = [entry.name for entry in entries if core(entry.name) in links.stems_of(server)]
        former = [launch for launch in launches(repo) if links.was_run_by(launch, server)]
        former_keys = [launch.ref.name for launch in former if launch.ref.name not in repo.live_servers]
        name = next(iter([*keys, *named, *former_keys[-1:]]), links.default_name(server, reversed(project)))
        if spelling.key(name) in foreign:
            name += "-own"
        linked.append(Linked(server, name, keys, stems, tuple(launch.command for launch in former if launch.command)))
    return Own(source, linked, skipped, foreign)


def _has_moved_out(repo: Repo, source: OwnSource, servers: Sequence[OwnServer]) -> bool:
    """With no declaration left, a project that is named for MCP, or still uses the names, has them from elsewhere."""
    stated = (
        item.ref.server for item in project_names(repo) if item.why.span.path
    )  # Anyone can rename a clone's folder.
    if any("mcp" in spelling.words_of(name.lower()) for name in stated):
        return True
    names = {removal.loss.name for server in servers for removal in server.removals}
    return len(source.quoted_outside(names)) >= max(len(names) / 3, 2)


def _surely_lost(repo: Repo, linked: Linked) -> list[Removal]:
    """Return the tools that were removed. Leave out one whose file we skipped as a test, such as `run_test.py`."""
    removals = _unless_locked(repo, linked)
    if not removals:
        return removals
    endings = repo.settings.language.words("sample_code_endings")
    names = (removal.loss.name for removal in removals)
    like_tests = {name for name in names if name.endswith(endings) or name.startswith("test_")}
    files = own_servers(repo).source.stamps if like_tests else ()
    unread = like_tests.intersection(path.rpartition("/")[2].rpartition(".")[0] for path in files)
    return [removal for removal in removals if removal.loss.name not in unread]


def _unless_locked(repo: Repo, linked: Linked) -> list[Removal]:
    """A lock saw the running server, so it outweighs an older commit. The change in hand is newer than the lock."""
    locked = {tool for key in (linked.name, *linked.keys) if key in repo.lock for tool in repo.lock[key].tools}
    return [removal for removal in linked.server.removals if not removal.commit or removal.loss.name not in locked]


def _declared(repo: Repo, linked: Linked) -> Iterator[Fact]:
    """Not complete: that takes a sign that the docs mean this server by its name."""
    if linked.server.tools:
        yield _listing(linked.name, [linked])._replace(folder=_manual_folder(repo, linked.server))


def _manual_folder(repo: Repo, server: OwnServer) -> str:
    """Return its package's folder. The root's docs are about it only if the project is named for it, or for MCP."""
    project = [item.ref.server for item in project_names(repo)]
    is_the_project = any("mcp" in name.lower() or core(name) in map(core, server.names) for name in project)
    return server.folder or ("" if is_the_project else folder_of(server.paths[0]))


def _listing(server: str, servers: Sequence[Linked]) -> Members:
    why = Related(Span(servers[0].server.paths[0]), "its source declares its tools")
    names = tuple(dict.fromkeys(tool.name for linked in servers for tool in linked.server.tools))
    return Members(Ref.of(server), Origin.OWN_SOURCE, why, names)


def _gone(repo: Repo, server: str, removal: Removal) -> Gone:
    loss = removal.loss
    why = Related(Span(loss.path), f"its declaration left {loss.path} {_when(repo, removal)}")
    instead = Instead(heir=loss.heir) if loss.renamed else Instead(successor=loss.heir)
    return Gone(Ref.of(server, loss.name), _origin(removal), why, instead=instead, from_own_source=True)


def _deleted(repo: Repo, linked: Linked) -> Gone:
    server, last = linked.server, linked.server.removals[0]
    path = server.paths[0]
    what = f"its code left {path}" if repo.workspace.exists(path) else f"its source, {path}, was deleted"
    why = Related(Span(path), f"{what} {_when(repo, last)}")
    before = f"{last.commit}^" if last.commit else repo.base.commit
    traces = Traces(tuple(removal.loss.name for removal in server.removals), linked.commands, commit=before)
    return Gone(Ref.of(linked.name), _origin(last), why, traces=traces, from_own_source=True)


def _origin(removal: Removal) -> Origin:
    return Origin.OLDER_COMMIT if removal.commit else Origin.THIS_CHANGE


def _offers(source: OwnSource, prefix: str, written: set[str], servers: Sequence[Linked]) -> Members:
    listing = _listing(prefix, servers)
    known = {*listing.names, *(removal.loss.name for linked in servers for removal in linked.server.removals)}
    return listing._replace(complete=True, unlisted=tuple(sorted(source.may_serve(written - known))), advice=_ADVICE)


def _when(repo: Repo, removal: Removal) -> str:
    return label_of(removal.commit, removal.date) if removal.commit else repo.base.label
