"""Tools that a published server has dropped, according to its pack, and that this project's version lacks."""

import re
from collections.abc import Iterator, Sequence, Set
from operator import attrgetter

from toolrot.clients import spelling
from toolrot.clients.flags import is_flag_set
from toolrot.clients.packages import predates
from toolrot.clients.spelling import is_distinctive
from toolrot.config.known import KnownServer, Rename
from toolrot.facts.fact import Fact, Gone, Instead, Members, Origin, Scope
from toolrot.facts.facts import Facts
from toolrot.facts.needles import exact_needle, needle
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.facts.targets import SearchTarget, SearchWord, tool_needles
from toolrot.model import Related, Span
from toolrot.sources.packs import packages_of, packs_of, servers_of, title, with_heir
from toolrot.sources.repo import Repo

_ADVICE = "if the project runs an older version, pin it or run `toolrot lock`"
#: After a package's name: "@1.2.0", "==1.2", ":v0.10.0", ":sha-efef8ae"
_PIN = r"(?:@|==|:)([\w.^~-]{1,50})"


def needles(repo: Repo) -> set[bytes]:
    """All that this source and the checks will ask a scan for, where a server has its usual key."""
    found = set(map(needle, repo.settings.language.words("hosts")))
    for pack in filter(attrgetter("keys"), repo.settings.packs.all):
        found.update(exact_needle(tool) for lost in pack.lost_arguments for tool in lost.tools)
        for tool in {*pack.dropped, *(spelling.codex(tool) for tool in pack.dropped if not tool.isidentifier())}:
            found.update(tool_needles(pack.keys[0], tool))
    return found


def upstream(repo: Repo, facts: Facts, scan: Scan) -> Iterator[Fact]:
    """For the project's servers, and for those that only its docs speak of."""
    packs_by_server = {server: packs_of(repo, server, packages_of(facts, server)) for server in servers_of(repo, facts)}
    in_use = {pack.id for packs in packs_by_server.values() for pack in packs}
    taken = {server.lower().replace("_", "-") for server in packs_by_server}
    for pack in filter(attrgetter("keys"), repo.settings.packs.all):
        is_accounted_for = pack.id in in_use or not taken.isdisjoint(pack.keys)
        if not is_accounted_for and scan.holding(map(exact_needle, filter(is_distinctive, pack.dropped))):
            packs_by_server.setdefault(pack.keys[0], repo.settings.packs.find(pack.keys[0]))
    for server, packs in packs_by_server.items():
        # The lock, and a server's own source, know better than any pack.
        if server not in facts.servers.complete and not facts.servers.is_own(server):
            yield from _dropped(repo, facts, scan, server, packs)


def lost_arguments(repo: Repo, facts: Facts, _: Scan) -> Iterator[Gone]:
    """Yield the arguments that the project's published servers have dropped, unless it pins an older version."""
    for server in servers_of(repo, facts):
        packages = packages_of(facts, server)
        pins = [package.version or repo.package_versions.get(package.name) for package in filter(None, packages)]
        for pack in () if facts.servers.is_own(server) else packs_of(repo, server, packages):
            for lost in pack.lost_arguments:
                if not any(predates(pin, lost.version) for pin in pins):
                    version = f" in {lost.version}" if lost.version else ""
                    why = Related(Span(""), f"{title(pack)} dropped this argument{version}")
                    refs = (Ref.of(server, tool).argument(lost.argument) for tool in lost.tools)
                    yield from (Gone(ref, Origin.PACK, why, instead=Instead(lost.to), advice=_ADVICE) for ref in refs)


def _dropped(repo: Repo, facts: Facts, scan: Scan, server: str, packs: Sequence[KnownServer]) -> Iterator[Fact]:
    is_configured = any(live.package for live in facts.servers.live.get(server, ()))
    if not is_configured and any(item.ref.tool is None for item in facts.removals.by_server.get(server, ())):
        return  # The whole server is gone, which says more.
    names = {rename.tool: SearchWord(rename.tool) for pack in packs for rename in pack.renames}
    if not names:
        return
    paths = scan.holding(SearchTarget(server, "plain", words=names, by_tools_only=True).needles)
    # With no config to tell, a doc means the maintained server, unless it names the archived one's package.
    archived = [pack for pack in packs if pack.archived and not is_configured and len(packs) > 1]
    packs = [pack for pack in packs if pack not in archived]
    of_archived = tuple(path for pack in archived for path in _docs_about(pack, packs, paths, scan))
    packages = filter(None, packages_of(facts, server)) if is_configured else ()
    project_pins = [package.version or repo.package_versions.get(package.name) for package in packages]
    entries = [servers[server] for servers in repo.servers_in.values() if server in servers]
    for pack in packs:
        if not is_configured:
            project_pins += [version for host, version in pack.hosts.items() if _is_used(host, scan)]
        pins_by_file = _pins_in(paths, pack, scan)
        if server not in facts.servers.named and not is_configured:
            why = Related(Span(""), f"the pack for {title(pack)} lists its tools")
            yield Members(Ref.of(server), Origin.PACK, why, pack.tools, suffix=pack.tool_suffix)
        for rename in pack.renames:
            flags = [flag for flag, tools in pack.features.items() if rename.tool in tools]
            if (
                any(predates(pin, rename.version) for pin in project_pins)
                or any(rename.tool in other.tools for other in packs)
                or any(is_flag_set(entry, flag, pack.feature_settings) for entry in entries for flag in flags)
            ):
                continue
            pinned = tuple(
                path for path, pins in pins_by_file.items() if any(predates(p, rename.version) for p in pins)
            )
            why = Related(Span(""), _how_it_left(pack, rename, flags))
            gone = Gone(
                Ref.of(server, rename.tool), Origin.PACK, why, Scope(exempt=pinned + of_archived), advice=_ADVICE
            )
            yield with_heir(gone, rename, pack.renames)


def _docs_about(archived: KnownServer, others: Sequence[KnownServer], paths: Set[str], scan: Scan) -> list[str]:
    """The files that name its package, and no tool that only another server of its key has."""
    newer = [tool.encode() for pack in others for tool in pack.tools if tool not in archived.tools and "_" in tool]
    return [path for path in _pins_in(paths, archived, scan) if not any(tool in scan.content(path) for tool in newer)]


def _is_used(host: str, scan: Scan) -> bool:
    """Whether a workflow has this host run the server for its agents. A doc that shows how is not enough."""
    workflows = (path for path in scan.holding([needle(host)]) if scan.kinds[path] == "data")
    return any(path in scan.qualified and host.encode() in scan.content(path) for path in workflows)


def _pins_in(paths: Set[str], pack: KnownServer, scan: Scan) -> dict[str, list[str]]:
    """Those of `paths` that name the pack's package, as a workflow that starts it does, with the versions they pin."""
    packages = [package.encode() for package in pack.packages]
    naming = [path for path in sorted(paths) if any(map(scan.content(path).__contains__, packages))]
    if not naming:
        return {}
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, pack.packages))})(?:{_PIN}|(?![\w-]))")
    return {path: found for path in naming if (found := pattern.findall(scan.text(path)))}


def _how_it_left(pack: KnownServer, rename: Rename, flags: Sequence[str]) -> str:
    version = f" in {rename.version}" if rename.version else ""
    condition = f", unless the feature flag `{flags[0]}` is set" if flags else ""
    return f"{title(pack)} dropped this name{version}{condition}"
