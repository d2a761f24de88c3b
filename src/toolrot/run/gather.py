"""The one way to build `Facts`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from toolrot.clients.registry import CLAUDE
from toolrot.config.paths import Kind
from toolrot.drift.views import project_views
from toolrot.errors import UnreadableError
from toolrot.facts.fact import Gone
from toolrot.facts.facts import Facts
from toolrot.facts.needles import needle, prepare
from toolrot.facts.project import ProjectFacts, ToolFilter
from toolrot.facts.scan import Scan
from toolrot.model import BASELINE_KEY, Skip
from toolrot.progress import Progress
from toolrot.references import triggers
from toolrot.run.strays import undeclared_tools
from toolrot.sources import dropped_tools, installs, loose_configs, packs
from toolrot.sources.home import servers_at_home
from toolrot.sources.new_lines import new_lines
from toolrot.sources.own_server.evidence import names_in_code, needles_of_lost_tools, prompt_files
from toolrot.sources.parts.survey import Survey
from toolrot.sources.registry import FOLLOW_UPS, SOURCES
from toolrot.sources.repo import Repo
from toolrot.sources.required_reading import required_reading
from toolrot.syntax.tree import as_list, as_text


class Gathered(NamedTuple):
    facts: Facts
    #: The pass over the files that it took, which the checks reuse.
    scan: Scan


def gather(
    repo: Repo,
    files: Mapping[str, Kind] | None = None,
    given: Sequence[Gone] = (),
    progress: Progress | None = None,
) -> Gathered:
    """`files` are the docs to learn from, by default all. `given` is what the command line says is gone."""
    repo.progress = progress or Progress()
    git = repo.workspace.git
    with git.reading_many_blobs() if git else nullcontext():
        gathered = _gather(repo, files_to_read(repo) if files is None else files, given)
    repo.memo.save()
    return gathered


def _gather(repo: Repo, files: Mapping[str, Kind], given: Sequence[Gone]) -> Gathered:
    facts = Facts([*given, *(item for source in SOURCES for item in source(repo))], repo.names)
    files = {**dict.fromkeys(sorted(prompt_files(repo)), "source"), **files}
    # The names that are known by now spare most runs a second pass over the files.
    expected = triggers.needles(facts.plus(packs.published(repo, facts)), repo.settings)
    expected |= {*dropped_tools.needles(repo), *installs.flag_needles(repo), *loose_configs.NEEDLES}
    expected |= needles_of_lost_tools(repo)
    scan = _scanner(repo)(files, partial(_searchable, repo), expected, repo.settings.contract.heading, repo.progress)
    facts = facts.plus(scan.skipped)
    for follow_up in FOLLOW_UPS:
        facts = facts.plus(follow_up(repo, facts, scan))
    facts = facts.plus(names_in_code(repo, facts, scan, list(undeclared_tools(repo, facts, scan))))
    required = required_reading(repo, scan)
    parts = Survey(repo, facts, scan, required)
    facts = facts.plus(parts.facts)
    added, unread = new_lines(repo, facts, scan, parts.harness.naming)
    project = _project(repo, facts, scan)._replace(required_reading=required, harness=parts.harness, new_lines=added)
    return Gathered(facts.plus(unread).about(project), scan)


def files_to_read(repo: Repo, *, with_source: bool = False) -> dict[str, Kind]:
    """The project's docs and data. A symlink's name counts for the file that it leads to."""
    paths, listing = repo.paths, repo.listing
    listed = repo.select("kinds", lambda names: list(map(paths.kind, names)))
    kinds = dict(zip(listing.paths, listed, strict=True))
    for link, target in listing.aliases.items():
        if not paths.excluded(target):
            kinds[target] = kinds[target] or paths.kind(link)
    for file in repo.configs:
        kinds[repo.real_name(file.path)] = None
        kinds[file.path] = "data"
    kinds |= dict.fromkeys(repo.settings.sources)
    return {path: kind for path, kind in kinds.items() if kind and (with_source or kind != "source")}


def _scanner(repo: Repo) -> Callable[..., Scan]:
    if not repo.cached:
        return Scan
    from toolrot.sources.remembered_scan import RememberedScan

    return partial(RememberedScan, repo)


def _searchable(repo: Repo, path: str) -> bytes | Skip | None:
    try:
        raw = repo.workspace.read(path)
        data = None if raw is None else prepare(raw)
    except UnreadableError as error:
        return Skip("files", f"{path}: not read: {error}")
    is_baseline = data and path.endswith(".json") and f'"{BASELINE_KEY}"'.encode() in data
    return None if is_baseline else data


def _project(repo: Repo, facts: Facts, scan: Scan) -> ProjectFacts:
    servers = (server for view in project_views(repo) for server in view.servers.values())
    names_servers = bool(facts.removals.by_server or facts.servers.named)
    return ProjectFacts(
        server_tables={file.path: file.table if file.tree else None for file in repo.configs},
        filters=tuple(ToolFilter.of(server) for server in servers if server.is_filtered),
        allowed=_allowed(repo) if any(map(triggers.is_workflow, scan.qualified)) else (),
        linked=frozenset(repo.listing.aliases.values()),
        uses_review_key=bool(scan.holding([needle(repo.settings.contract.key)])),
        package_folders=tuple(sorted({file.scope for file in repo.configs})),
        active_folders=active_folders(repo, scan) if names_servers else (),
        prompt_files=frozenset(path for path in prompt_files(repo) if scan.kinds.get(path) == "source"),
        at_home=tuple(servers_at_home(repo)) if facts.undeclared else (),
        has_git=repo.workspace.git is not None,
    )


def _allowed(repo: Repo) -> tuple[str, ...]:
    rules = (
        rule for section in repo.shared_settings(CLAUDE, "") for rule in as_list(section.get("permissions", "allow"))
    )
    return tuple(rule.partition("(")[0] for rule in map(as_text, rules) if rule.startswith("mcp__"))


def active_folders(repo: Repo, scan: Scan) -> tuple[str, ...]:
    """One piece of work has a folder of its own, as `specs/search/` is. Its main file's status speaks for the rest."""
    lists, found = repo.paths.lists, set()
    for path in scan.kinds:
        folder, _, name = path.rpartition("/")
        if name.lower() not in lists["status_files"] or folder.rpartition("/")[2].lower() in lists["record_folders"]:
            continue
        if repo.paths.is_record(f"{folder}/"):
            from toolrot.references.records import opening, status_of

            if status_of(opening(scan.text(path)), repo.settings.language) == "active":
                found.add(f"{folder}/")
    return tuple(sorted(found))
