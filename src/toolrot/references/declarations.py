"""`removed-server` and `removed-tool` in client configs, and the wording of both rules."""

from collections.abc import Iterable, Iterator

from toolrot.clients.configs import declared
from toolrot.clients.model import ConfigFile, Server
from toolrot.model import Finding, Retirement, Span
from toolrot.references.retirements import Retirements


def still_declared(files: Iterable[ConfigFile], retirements: Retirements) -> Iterator[Finding]:
    """The other half of a removal: configs that have not caught up."""
    for file in files:
        for name, span in declared(file).items():
            retirement = retirements.of_server(name, file.path)
            if retirement and retirement.origin == "declared":
                heir = retirements.final_server(name, file.path)
                message = f"`{name}` is retired, but {file.client.name} is still configured with it"
                advice = f"rename the entry to `{heir}`" if heir else "delete the entry"
                yield Finding(
                    "removed-server", span, message, name, related=(retirement.evidence,), help=advice, is_entry=True
                )


def stale_filters(server: Server, retirements: Retirements) -> Iterator[Finding]:
    for tool, span in server.filter_entries():
        if (retirement := retirements.of_tool(server.name, tool, span.path)) and retirement.tool == tool:
            yield described(retirement, span, tool, retirements.final_tool(server.name, tool, span.path))


def described(retirement: Retirement, span: Span, tool: str | None, heir: str | None) -> Finding:
    server = retirement.server
    if retirement.tool:
        rule, message = "removed-tool", f"`{retirement.tool}` is no longer a tool of `{server}`"
    else:
        rule, message = "removed-server", f"`{server}` is no longer an MCP server here"
    advice = f"use {retirement.use}" if retirement.use else None
    if heir:
        message += f"; it is now `{heir}`"
    elif retirement.successor:
        advice = advice or f"`{retirement.successor}` seems to have taken its place"
    elif retirement.inferred:
        advice = f"if it only moved out of the repository, add `elsewhere: [{server}]` to .toolrot.yaml"
    if retirement.origin == "upstream":
        advice = advice or "if the project runs an older version, pin it or run `toolrot lock`"
    advisory = retirement.origin in ("history", "upstream")
    tool = retirement.tool or tool
    return Finding(rule, span, message, server, tool, related=(retirement.evidence,), help=advice, advisory=advisory)
