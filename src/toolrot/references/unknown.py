"""`unknown-server`."""

from collections.abc import Iterable, Iterator

from toolrot.model import Finding
from toolrot.references.history import is_history
from toolrot.references.knowledge import Knowledge
from toolrot.references.watch import Mention


def unknown_servers(mentions: Iterable[Mention], knowledge: Knowledge) -> Iterator[Finding]:
    for mention in mentions:
        hit, server = mention.hit, mention.server
        if mention.namespace or (mention.partial and not mention.tool and hit.end == (mention.server_at or (0, 0))[1]):
            continue
        if knowledge.is_unknown(server):
            yield Finding(
                "unknown-server",
                hit.page.span(hit.start, hit.end),
                f"no config in this project declares `{server}`",
                server,
                None if mention.partial else mention.tool,
                help=f"declare it, list it under `elsewhere`, or run `toolrot retire {server}`",
                historical=is_history(hit),
            )
