"""The arguments of the own servers' tools. A declaration is read only if some doc calls its tool with keys."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import filterfalse

from toolrot.facts.fact import Members, NameUse, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.model import Related, Span
from toolrot.sources.own_server.evidence import own_servers
from toolrot.sources.repo import Repo
from toolrot.workspace.memo import digest


def of_called_tools(repo: Repo, facts: Facts, scan: Scan) -> Iterator[Members | NameUse]:
    servers = [linked.server for linked in own_servers(repo).servers]
    names = {name for server in servers for tool in server.tools for name in server.names_of(tool)}
    if not names:
        return
    from toolrot.facts.written_calls import written_calls

    def keys_in(path: str) -> list[tuple[str, str]]:
        text = scan.text(path)
        calls = written_calls(text, names, repo.settings.language)
        return sorted({(call.tool, text[slice(*key.at)]) for call in calls for key in call.keys})

    naming = {*scan.qualified, *scan.holding(needle for listed in facts.tool_lists for needle in listed.needles)}
    docs = filterfalse(repo.paths.is_history, sorted(path for path in naming if scan.kinds[path] == "doc"))
    called = defaultdict(set)
    for _, pairs in scan.answers(f"keys {digest(*sorted(names))}", docs, keys_in):
        for tool, key in pairs:
            called[tool].add(key)
    yield from of_tools(repo, facts, called)


def of_tools(repo: Repo, facts: Facts, called: Mapping[str, Collection[str]]) -> Iterator[Members | NameUse]:
    """`called` has the keys that docs pass to each tool. Its list holds under each name that its server goes by."""
    listings = [members for members in facts.of_kind(Members) if members.origin is Origin.OWN_SOURCE]
    if not listings:
        return
    for name, (tool, arguments, taken, of_a_namesake) in own_servers(repo).source.arguments(called).items():
        why = Related(Span(tool.path, tool.line), "the tool is declared here")
        for listing in (listing for listing in listings if tool.name in listing.names):
            ref = Ref.of(listing.ref.name, name)
            is_closed = arguments is not None
            yield Members(
                ref, Origin.OWN_SOURCE, why, tuple(arguments or ()), complete=is_closed, unlisted=tuple(taken)
            )
            yield from (NameUse(ref.argument(key), Origin.OWN_SOURCE, why, "namesake") for key in of_a_namesake)
