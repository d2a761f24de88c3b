"""Files of servers that no client reads as they stand: templates, a generator's source, a workflow's inline config."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from toolrot.clients import spelling
from toolrot.clients.agent_plugins import MANIFEST
from toolrot.clients.registry import project_file
from toolrot.errors import UnreadableError
from toolrot.facts.fact import Fact, Gone, Instead, Live, Origin, Scope, Traces
from toolrot.facts.facts import Facts
from toolrot.facts.needles import needle
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.facts.server_tables import server_entries
from toolrot.model import Related, Span
from toolrot.sources import timeline
from toolrot.sources.departures import advice_on_moving
from toolrot.sources.repo import Repo
from toolrot.sources.timeline import Revision
from toolrot.workspace.git import GitError
from toolrot.workspace.history import text_or_nothing

#: A file with more servers is a catalogue to choose from, and nobody's set-up.
_MAX_SERVERS = 30
#: Of each file, only so many of the newest versions are read.
_MAX_VERSIONS = 100
NEEDLES = (needle("mcpServers"), needle("mcp_servers"))

#: Each server's name, with its `entry_digest`.
Entries = dict[str, str]


def departed(repo: Repo, facts: Facts, scan: Scan) -> Iterator[Fact]:
    git, base = repo.workspace.git, repo.base.commit
    paths = _candidates(repo, scan)
    if not (git and base and paths):
        return
    now = dict(scan.answers("servers listed", filter(scan.kinds.__contains__, paths), partial(_names_in, repo)))
    now |= {path: _names_in(repo, path) for path in paths if path not in now}
    still_listed = {spelling.key(name) for names in now.values() for name in names or ()}
    revisions = [*_revisions(repo, paths), Revision(repo.base.label, now, base)]
    for (path, name), (revision, heir) in _departures(revisions).items():
        is_elsewhere = spelling.key(name) in still_listed or facts.servers.facts(Live, name)
        if is_elsewhere or facts.names.is_placeholder(name) or facts.names.is_host_supplied(name):
            continue
        verb = f"renamed to `{heir}` in" if heir else "removed from"
        why, traces = Related(Span(path), f"{verb} {path} {revision.label}"), Traces(commit=revision.parent)
        yield Gone(Ref.of(name), Origin.TEMPLATE, why, Scope(), Instead(heir), traces, advice_on_moving(name))


def named_like_lists(repo: Repo) -> list[str]:
    return repo.select("server lists", lambda paths: list(filter(repo.paths.may_list_servers, paths)))


def _candidates(repo: Repo, scan: Scan) -> list[str]:
    """Files that are named like a list of servers, and settings, workflows and scripts that hold one."""
    by_name = named_like_lists(repo)
    by_content = (path for path in scan.holding(NEEDLES) if scan.kinds[path] == "data")
    configs = {name for file in repo.configs for name in (file.path, repo.real_name(file.path))}
    marketplaces = repo.settings.language.words("marketplaces")
    return sorted(
        path
        for path in {*by_name, *by_content} - configs
        if not path.endswith(marketplaces)
        # A `plugin.json` that is no config is some other kind of manifest.
        if not project_file(path) or path.endswith(MANIFEST)
        if not (repo.paths.is_illustration(path) or repo.paths.is_put_aside(path))
    )


def _departures(revisions: Iterable[Revision[Entries]]) -> dict[tuple[str, str], tuple[Revision[Entries], str | None]]:
    """Return, by file and name, the revision that took a server out, and the new key of the same entry.

    A file that lost its whole table has usually handed it on, and says nothing.
    """
    found = {}
    for step in timeline.walk(revisions):
        for change in step.changes:
            path, before, after = change
            if before is None or after is None or len(before) > _MAX_SERVERS:
                continue
            for name in change.left(iter):
                twins = [key for key in change.came(iter) if after[key] == before[name]]
                found[path, name] = step.revision, twins[0] if len(twins) == 1 else None
    return found


def _names_in(repo: Repo, path: str) -> Entries | None:
    with suppress(UnreadableError):
        if source := repo.workspace.source(path):
            return server_entries(source.text, repo.settings.language)
    return None


def _revisions(repo: Repo, paths: list[str]) -> list[Revision[Entries]]:
    """Return the servers in the committed versions of `paths`, oldest first. None is a version with no table."""
    git, language = repo.workspace.git, repo.settings.language
    assert git and repo.timeline

    def read(blobs: list[str]) -> dict[str, Entries | None]:
        return {blob: server_entries(text_or_nothing(data), language) for blob, data in git.each_blob(blobs)}

    try:
        commits = repo.timeline.commits(paths)
        by_path = defaultdict(list)
        for commit in commits:
            for path, blob in commit.blobs.items():
                by_path[path].append(blob)
        wanted = [blob for blobs in by_path.values() for blob in blobs[-_MAX_VERSIONS:] if blob]
        names = repo.memo.of_objects("loose-configs", wanted, read, inputs=language.words("server_tables"))
    except GitError:
        return []  # The history of the configs has said what git could not read.
    return list(timeline.revisions(commits, names))
