"""When each check has something to read. These run every time, so they are cheap and import no check."""

from collections.abc import Iterable, Iterator

from toolrot.clients import spelling
from toolrot.config.settings import Settings
from toolrot.drift.comparison import Configs
from toolrot.facts.fact import Live, Named, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.needles import exact_needle, needle, qualified_needle
from toolrot.facts.project import ToolFilter
from toolrot.facts.readers import Reader
from toolrot.facts.scan import Scan
from toolrot.facts.signatures import tool_of
from toolrot.model import Rule
from toolrot.syntax import globs


def needles(facts: Facts, settings: Settings) -> set[bytes]:
    """What the triggers will ask a scan for, so that one pass over the files serves them all."""
    texts = [text for rule in settings.rules_of("forbid") for text in rule.options["text"]]
    return {
        *facts.gone_targets.by_needle,
        *(item for listed in facts.tool_lists for item in listed.needles),
        *facts.listed_targets.by_needle,
        *map(needle, [*settings.blocked_commands, settings.contract.key]),
        *map(_text_needle, texts),
    }


def naming_what_is_gone(scan: Scan, facts: Facts, _: Settings) -> Iterable[str]:
    found = scan.holding(facts.gone_targets.by_needle)
    if facts.removals.renamed_tools:
        found.update(path for path in scan.qualified if scan.kinds[path] == "data")
    if facts.removals.in_plugins:
        found.update(path for path, names in scan.qualified.items() if any(b"plugin" in name for name in names))
    return found


def naming_gone_parts(scan: Scan, facts: Facts, _: Settings) -> Iterable[str]:
    return facts.project.harness.naming.intersection(scan.kinds)


def with_doubtful_prefixes(scan: Scan, facts: Facts, _: Settings) -> Iterator[str]:
    """Files that nearly name a live server, and those of a plugin that name its servers in the short form."""
    named = facts.of_kind(Named)
    prefixes = {item.namespace + item.ref.server for item in named}
    near = tuple(f"mcp__{prefix}".encode() for prefix in prefixes if facts.servers.near_miss_of(prefix))
    plugins = (item for item in facts.of_kind(Live) if item.namespace)
    short = tuple(
        {f"mcp__{spelling.claude(item.ref.server)}".encode() for item in plugins if item.ref.server in prefixes}
    )
    if len(scan.kinds) == 1 or facts.project.at_home:  # An editor's buffer may be the first to write a name.
        yield from scan.qualified
    elif near or short:
        yield from (path for path, names in scan.qualified.items() if any(n.startswith(near + short) for n in names))


def naming_listed_servers(scan: Scan, facts: Facts, _: Settings) -> Iterable[str]:
    return scan.holding(facts.listed_targets.by_needle)


def naming_locked_servers(scan: Scan, facts: Facts, settings: Settings) -> Iterable[str]:
    has_sure_list = any(listed.origin.is_binding for listed in facts.servers.complete.values())
    return naming_listed_servers(scan, facts, settings) if has_sure_list else ()


def naming_known_tools(scan: Scan, facts: Facts, settings: Settings) -> Iterator[str]:
    yield from naming_listed_servers(scan, facts, settings)
    for listed in facts.tool_lists:
        if listed.evidence.origin is not Origin.OWN_SOURCE or listed.evidence.ref in facts.unknown_to_source:
            yield from scan.holding(listed.needles)
    published = tuple(f"__{server}__".encode() for server in facts.servers.published)
    yield from (path for path, names in scan.qualified.items() if any(p in name for name in names for p in published))
    if facts.project.filters:
        yield from (path for path, kind in scan.kinds.items() if kind == "doc" and filters_for(path, facts))


def naming_tools_with_signatures(scan: Scan, facts: Facts, _: Settings) -> Iterator[str]:
    """A tool whose name is an ordinary word is looked for only in the docs that name its server, or another tool."""
    if not facts.about_arguments:
        return
    tools = {tool_of(fact.ref) for fact in facts.about_arguments}
    with_ordinary_names = {tool.root for tool in tools if not spelling.is_distinctive(tool.name)}
    wanted = {exact_needle(tool.name) for tool in tools if spelling.is_distinctive(tool.name)}
    wanted.update(qualified_needle(tool.name) for tool in tools)
    wanted.update(item for own in facts.tool_lists if own.evidence.ref in with_ordinary_names for item in own.needles)
    yield from (path for path in scan.holding(wanted) if scan.kinds[path] == "doc")


def with_qualified_names(scan: Scan, *_: object) -> Iterable[str]:
    return scan.qualified


def naming_any_server(scan: Scan, *_: object) -> Iterable[str]:
    return {*scan.qualified, *scan.holding([needle("MCP")])}


def granting_tools(scan: Scan, *_: object) -> Iterable[str]:
    return [path for path in scan.qualified if Reader(path).of_frontmatter]


def of_agents_and_roles(scan: Scan, _: Facts, settings: Settings) -> Iterator[str]:
    yield from (path for path, kind in scan.kinds.items() if kind == "doc" and Reader(path).is_agent)
    yield from filter(is_workflow, scan.qualified)
    for role in settings.roles:
        yield from filter(globs.matcher(role.prompts), scan.kinds)


def naming_blocked_commands(scan: Scan, _: Facts, settings: Settings) -> Iterator[str]:
    # With roles, the pipeline's prompts are known, and a README may tell people to run the same command.
    for path in scan.holding(map(needle, settings.blocked_commands)):
        is_prompt = scan.kinds[path] == "doc" and (settings.paths.is_instruction(path) or not settings.roles)
        if is_prompt or any(globs.matcher(role.prompts)(path) for role in settings.roles):
            yield path


def with_result_heading(scan: Scan, *_: object) -> Iterable[str]:
    return scan.headed


def with_forbidden_text(scan: Scan, _: Facts, settings: Settings) -> Iterator[str]:
    for rule in settings.rules_of("forbid"):
        yield from (path for path in scan.holding(map(_text_needle, rule.options["text"])) if applies_to(rule, path))


def with_required_text(scan: Scan, _: Facts, settings: Settings) -> Iterator[str]:
    for rule in settings.rules_of("require"):
        yield from (path for path in scan.kinds if applies_to(rule, path))


def configs_may_be_behind(configs: Configs, facts: Facts, _: Settings) -> bool:
    if any(item.origin.is_stated for item in facts.removals):
        return bool(configs.files)
    return bool(facts.removals.by_server) and any(server.is_filtered for server in configs.servers)


def tools_are_listed(_: Configs, facts: Facts, __: Settings) -> bool:
    return bool(facts.servers.complete)


def configs_were_compared(configs: Configs, *_: object) -> bool:
    return any((configs.comparison.views, configs.comparison.skipped, *configs.other_files))


def has_roles(_: Configs, __: Facts, settings: Settings) -> bool:
    return bool(settings.roles)


def has_fallbacks(_: Configs, __: Facts, settings: Settings) -> bool:
    return bool(settings.fallbacks or settings.replacement_scripts)


def is_workflow(path: str) -> bool:
    return path.startswith(".github/workflows/") and path.endswith((".yml", ".yaml"))


def applies_to(rule: Rule, path: str) -> bool:
    """Whether a team's rule covers the file."""
    return not rule.options.get("files") or globs.matcher(rule.options["files"])(path)


def filters_for(path: str, facts: Facts) -> list[ToolFilter]:
    """The tool filters of the client that alone reads the file."""
    if path in facts.project.linked:
        return []
    readers = {client.id for client in Reader(path).clients}
    return [item for item in facts.project.filters if item.client in readers]


def _text_needle(text: str) -> bytes:
    """The text may be wrapped over two lines, so only its longest word is certain to stand whole."""
    return needle(max(text.split(), key=len))
