"""`tool-not-granted`, and tools that a client's filter hides from its own files."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from toolrot.clients import spelling
from toolrot.clients.model import Server
from toolrot.clients.switches import hides
from toolrot.config.settings import Role
from toolrot.model import Finding, Related
from toolrot.references.knowledge import Knowledge
from toolrot.references.orders import stance
from toolrot.references.page import Page
from toolrot.references.watch import Mention, Watch, Word, is_distinctive, spells
from toolrot.syntax import frontmatter


def tool_watches(servers: Mapping[str, Iterable[str]], knowledge: Knowledge) -> list[Watch]:
    """Watches for every known tool of `servers`, which come with more tool names of their own."""
    tools = {server: knowledge.tools(server) | {t for t in extra if "*" not in t} for server, extra in servers.items()}
    generic = knowledge.settings.names("generic_tools")
    watches = []
    for server, names in tools.items():
        others = {name for other, theirs in tools.items() if other != server for name in theirs}
        words = {
            text: Word(name, shared=name in generic or name in others)
            for name in sorted(names, key=len)
            for text in (name.removesuffix("_tool"), name)
            if is_distinctive(text) or text == name
        }
        watches.append(Watch(server, knowledge.fame(server), frozenset(names), words, whole=False))
    return watches


def callable_mentions(mentions: Iterable[Mention], knowledge: Knowledge) -> list[Mention]:
    """Whole tool names in the body. A placeholder is none, and a name that the lock lacks is `unknown-tool`."""
    found = {}
    for mention in mentions:
        if not mention.tool or mention.partial or mention.hit.start < mention.hit.page.body_start:
            continue
        locked = knowledge.lock.get(mention.server)
        exists = not locked or any(spells(mention.tool + end, tool) for tool in locked.tools for end in ("", "_tool"))
        if exists and not knowledge.is_placeholder(mention.server):
            found[mention.hit.start] = mention
    return list(found.values())


def beyond_role(mentions: Sequence[Mention], role: Role) -> Iterator[Finding]:
    granted = [f"mcp__{server}__{tool}" for server, tools in role.tools.items() for tool in tools]
    reason = Related(role.span, f"the tools of `{role.name}` are listed here")
    return _ungranted(mentions, _grants(granted), f"the role `{role.name}`", reason)


def agent_limits(page: Page) -> tuple[list[str] | None, list[str]] | None:
    """An agent's `tools` (None grants all) and `disallowedTools`. None if the file limits nothing."""
    allowed, denied = (_tool_list(frontmatter.value(page.text, key)) for key in ("tools", "disallowedTools"))
    return (allowed, denied or []) if allowed is not None or denied else None


def beyond_frontmatter(
    page: Page, mentions: Sequence[Mention], limits: tuple[list[str] | None, list[str]]
) -> Iterator[Finding]:
    allowed, denied = limits
    # Servers that the agent lists for itself come with their tools.
    own = re.findall(r"[\w-]+", str(frontmatter.value(page.text, "mcpServers") or ""))
    is_allowed, is_denied = (
        _grants(["*"] if allowed is None else [*allowed, *(f"mcp__{name}" for name in own)]),
        _grants(denied),
    )
    key = re.search(r"(?m)^(?:tools|disallowedTools)\b", page.text)
    reason = Related(page.span(*key.span()) if key else page.span(0), "its tools are listed here")
    yield from _ungranted(mentions, lambda *name: is_allowed(*name) and not is_denied(*name), "this agent", reason)


def hidden_by_filter(mentions: Sequence[Mention], servers: Iterable[Server]) -> Iterator[Finding]:
    for server in servers:
        for mention, tool in _calls(mentions):
            if spelling.key(mention.server) != spelling.key(server.name) or stance(mention.hit) == "ruled out":
                continue
            if hides(server, tool) and (server.allow is None or hides(server, f"{tool}_tool")):
                message = f"{server.client.name} hides `{tool}` of `{server.name}` from the agents that read this file"
                reason = Related(server.span, "a tool filter applies to this server")
                yield _finding("unknown-tool", mention, message, reason, exact=mention.exact)


def _ungranted(
    mentions: Sequence[Mention], is_granted: Callable[[str, str], bool], holder: str, reason: Related
) -> Iterator[Finding]:
    for mention, tool in _calls(mentions):
        if not is_granted(mention.server, tool) and (how := stance(mention.hit)) != "ruled out":
            message = f"{holder} is told to use `{tool}` of `{mention.server}`, which it is not granted"
            finding = _finding("tool-not-granted", mention, message, reason, exact=mention.exact and how == "ordered")
            yield finding._replace(help="grant the tool, or take the step out of the prompt")


def _calls(mentions: Sequence[Mention]) -> Iterator[tuple[Mention, str]]:
    return ((m, m.tool) for m in mentions if m.tool)


def _finding(rule: str, mention: Mention, message: str, reason: Related, *, exact: bool) -> Finding:
    span = mention.hit.page.span(mention.hit.start, mention.hit.end)
    return Finding(rule, span, message, mention.server, mention.tool, "exact" if exact else "likely", related=(reason,))


def _grants(entries: Iterable[str]) -> Callable[[str, str], bool]:
    """A test for a list of grants in any client's spelling, with globs."""
    plain = (re.sub(r"\(.*|\.(?=\*)|(?<=^mcp__)(?:plugin_[^_]+|claude_ai)_", "", entry) for entry in entries)
    patterns = ["*".join(map(spelling.key, entry.split("*"))) for entry in plain]

    def is_granted(server: str, tool: str) -> bool:
        server, tool = spelling.key(server), spelling.key(tool).removesuffix("_tool")
        forms = ("mcp__{0}", "mcp__{0}__{1}", "mcp_{0}_{1}", "{0}_{1}", "{0}") + ("{1}",) * is_distinctive(tool)
        names = [form.format(server, name) for form in forms for name in (tool, f"{tool}_tool")]
        return any(fnmatchcase(name, pattern) for pattern in patterns for name in names)

    return is_granted


def _tool_list(value: object) -> list[str] | None:
    """A YAML list, or one string with commas or spaces. OpenCode's map of switches is neither."""
    if isinstance(value, list):
        return [str(item) for item in value]
    return re.findall(r"""[^\s,\[\]"'(]+(?:\([^)]*\))?""", value) or None if isinstance(value, str) else None
