"""The servers that a marketplace's entries give to its plugins, and those that have left them."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from toolrot.clients import spelling
from toolrot.errors import ParseError
from toolrot.facts.fact import Fact, Gone, Live, Origin, Scope, Traces
from toolrot.facts.facts import Facts
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.model import Related, Span
from toolrot.sources import timeline
from toolrot.sources.repo import Repo
from toolrot.sources.timeline import Revision
from toolrot.syntax import jsonc
from toolrot.syntax.text import Source
from toolrot.syntax.tree import as_dict, as_list, as_text, dig
from toolrot.workspace.git import GitError
from toolrot.workspace.history import text_or_nothing

_MARKETPLACE = ".claude-plugin/marketplace.json"
_SERVERS = "mcpServers"

#: By a plugin's name, its folder and its servers.
Plugins = dict[str, tuple[str, list[str]]]


def inline_servers(repo: Repo, facts: Facts, scan: Scan) -> Iterator[Fact]:
    now = _plugins(repo.text(_MARKETPLACE)) if _MARKETPLACE in scan.kinds else None
    if not now:
        return
    why = Related(Span(_MARKETPLACE), f"declared in {_MARKETPLACE}")
    for plugin, (folder, servers) in now.items():
        namespace = spelling.plugin_namespace(plugin)
        for server in servers:
            yield Live(Ref.of(server), Origin.CLIENT_CONFIG, why, Scope(folder), namespace=namespace, packaged=True)
    for (plugin, server), gone in _departures(repo, now).items():
        folder, servers = now.get(plugin, ("", [server]))
        if server not in servers and not any(live.scope.covers(folder) for live in facts.servers.facts(Live, server)):
            yield gone._replace(namespace=spelling.plugin_namespace(plugin))
            yield gone._replace(scope=Scope(folder))


def local_plugins(repo: Repo, scan: Scan) -> dict[str, str]:
    """Return, by its folder, the name of each plugin that the marketplace has in this repository."""
    plugins = _plugins(repo.text(_MARKETPLACE)) if _MARKETPLACE in scan.kinds else None
    return {folder: name for name, (folder, _) in (plugins or {}).items()}


def foreign_plugins(repo: Repo, scan: Scan) -> set[str]:
    """Return the plugins that the marketplace takes from other repositories."""
    entries = _entries(repo.text(_MARKETPLACE)) if _MARKETPLACE in scan.kinds else None
    return {as_text(dig(entry, "name")) for entry in entries or () if not as_text(dig(entry, "source")).startswith(".")}


def _departures(repo: Repo, now: Plugins) -> dict[tuple[str, str], Gone]:
    git, base = repo.workspace.git, repo.base.commit
    if not (git and base and repo.timeline):
        return {}

    def read(blobs: list[str]) -> dict[str, Plugins | None]:
        # A large marketplace has thousands of versions, and few of them give a plugin a server.
        texts = ((blob, text_or_nothing(data)) for blob, data in git.each_blob(blobs))
        return {blob: _plugins(text) if _SERVERS in text else {} for blob, text in texts}

    try:
        commits = repo.timeline.commits([_MARKETPLACE])
        at_base = repo.timeline.blob_at(base, _MARKETPLACE)
        blobs = [blob for commit in commits for blob in commit.blobs.values() if blob]
        versions = repo.memo.of_objects("marketplaces", filter(None, [*blobs, at_base]), read)
    except GitError:
        return {}  # The history of the configs has said what git could not read.
    last = Revision(repo.base.label, {_MARKETPLACE: now}, base)
    in_hand = [Revision("", {_MARKETPLACE: versions.get(at_base or "")}), last]
    older = [*timeline.revisions(commits, versions), last]
    found = {}
    for origin, revisions in ((Origin.OLDER_COMMIT, older), (Origin.THIS_CHANGE, in_hand)):
        for step in timeline.walk(revisions, lambda plugins: plugins is not None):
            why = Related(Span(_MARKETPLACE), f"removed from {_MARKETPLACE} {step.revision.label}")
            for name in (name for change in step.changes for name in change.left(_names)):
                plugin, _, server = name.partition("\0")
                found[plugin, server] = Gone(Ref.of(server), origin, why, traces=Traces(commit=step.revision.parent))
    return found


def _names(plugins: Plugins) -> Iterator[str]:
    return (f"{plugin}\0{server}" for plugin, (_, servers) in plugins.items() for server in servers)


def _plugins(text: str) -> Plugins | None:
    """Return the plugins whose source is in this repository. None if the text does not parse."""
    entries, found = _entries(text), {}
    for entry in entries or ():
        name, source = as_text(dig(entry, "name")), as_text(dig(entry, "source"))
        if name and source.startswith("."):
            folder = f"{posixpath.normpath(source)}/".removeprefix("./")
            found[name] = folder, list(as_dict(dig(entry, _SERVERS)))
    return None if entries is None else found


def _entries(text: str) -> list[object] | None:
    with suppress(ParseError):
        return as_list(jsonc.parse(Source(_MARKETPLACE, text), lenient=True).get("plugins"))
    return None
