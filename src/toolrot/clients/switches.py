"""Switches that sit outside a server's own entry: lists of disabled servers, and denied tools."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from toolrot.clients import spelling
from toolrot.clients.configs import entries, stack
from toolrot.clients.model import Client, ConfigFile, Server, View
from toolrot.clients.registry import CLAUDE
from toolrot.clients.values import render
from toolrot.model import Span
from toolrot.syntax.tree import Tree, as_dict, as_list

#: A settings file, and the keys that lead to the settings in it.
Section = tuple[Tree, tuple[str, ...]]


def load_view(
    client: Client, files: Sequence[ConfigFile], settings: Sequence[Section] = (), *, complete: bool = False
) -> View:
    """`stack`, with the client's switches applied. `settings` are Claude Code's."""
    view = stack(client, files, complete=complete)
    if client is CLAUDE:
        servers = {name: _claude(server, view, settings) for name, server in view.servers.items()}
    else:
        servers = {name: _listed_off(server, view) for name, server in view.servers.items()}
    return view._replace(servers=servers)


def _claude(server: Server, view: View, settings: Sequence[Section]) -> Server:
    name, spelled = server.name, spelling.claude(server.name)
    rejected = (span for item, span in _items(settings, "disabledMcpjsonServers") if spelling.claude(item) == spelled)
    if server.span.path.endswith("mcp.json") and (span := next(rejected, None)):
        # With the project's entry rejected, the user's own entry of that name takes over.
        personal = [file for file in view.files if not file.path.endswith("mcp.json") and name in entries(file)]
        server = stack(CLAUDE, personal).servers.get(name) or server._replace(off=span)
    # This switch works only in the project's own section of `~/.claude.json`.
    off = [span for item, span in _items([s for s in settings if s[1]], "disabledMcpServers") if item == name]
    off += [span for rule, span in _rules(settings, "deniedMcpServers") if _describes(rule, server)]
    allowed = list(_rules(settings, "allowedMcpServers"))
    if allowed and not any(_describes(rule, server) for rule, _ in allowed):
        off.append(allowed[0][1])
    prefix, denied = f"mcp__{spelled}__", []
    for rule, span in _items(settings, "permissions", "deny"):
        if rule == f"mcp__{spelled}" or (rule.endswith("*") and fnmatchcase(prefix, rule)):
            off.append(span)
        elif rule.startswith(prefix) and (tool := rule.removeprefix(prefix)) and not {".", "("} & set(tool):
            denied.append(tool)
    return server._replace(off=server.off or next(iter(off), None), deny=tuple(denied))


def _rules(settings: Sequence[Section], key: str) -> Iterator[tuple[dict[str, object], Span]]:
    for tree, path in settings:
        yield from ((as_dict(rule), tree.span(*path, key, n)) for n, rule in enumerate(as_list(tree.get(*path, key))))


def _describes(rule: dict[str, object], server: Server) -> bool:
    command = [render(value) for value in (server.command, *server.args)]
    by_url = bool(server.url) and fnmatchcase(render(server.url), str(rule.get("serverUrl")))
    return rule.get("serverName") == server.name or rule.get("serverCommand") == command or by_url


def _listed_off(server: Server, view: View) -> Server:
    """Gemini CLI's `mcp.excluded` and `mcp.allowed`, and OpenCode's `tools` map."""
    for tree in (file.tree for file in view.files if file.tree):
        allowed = as_list(tree.get("mcp", "allowed"))
        if server.name in as_list(tree.get("mcp", "excluded")) or (allowed and server.name not in allowed):
            server = server._replace(off=tree.span("mcp"))
        for pattern, enabled in as_dict(tree.get("tools")).items() if view.client.id == "opencode" else ():
            if enabled is False and pattern.startswith(f"{server.name}_"):
                server = server._replace(deny=(*server.deny, pattern.removeprefix(f"{server.name}_")))
    return server


def _items(settings: Sequence[Section], *key: str) -> Iterator[tuple[str, Span]]:
    for tree, path in settings:
        yield from ((item, tree.span(*at)) for item, at in tree.strings(*path, *key))


def hides(server: Server, tool: str) -> bool:
    """Whether the client's filters keep `tool`, in any spelling, from its agents."""
    name = spelling.codex(tool)
    # Codex compares raw names exactly. The others take globs.
    globs = server.client.id != "codex"

    def listed(items: tuple[str, ...]) -> bool:
        return any(
            fnmatchcase(name, "*".join(map(spelling.codex, item.split("*") if globs else [item]))) for item in items
        )

    return listed(server.deny) or (server.allow is not None and not listed(server.allow))
