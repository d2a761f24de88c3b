"""`removed-server` and `removed-tool` in docs."""

import re
from collections.abc import Iterable, Sequence

from toolrot.clients import spelling
from toolrot.model import Finding, Retirement
from toolrot.references.declarations import described
from toolrot.references.history import is_history
from toolrot.references.knowledge import Knowledge
from toolrot.references.qualified import is_own_namespace
from toolrot.references.retirements import Retirements
from toolrot.references.watch import Mention, Watch


def stale_mentions(
    mentions: Sequence[Mention], watches: Iterable[Watch], retirements: Retirements, knowledge: Knowledge
) -> list[Finding]:
    """The findings for one file's mentions."""
    by_server = {watch.server: watch for watch in watches}
    defined_here = {mention.server for mention in mentions if mention.form == "definition"}
    found = []
    for mention in mentions:
        retirement = _retirement(mention, by_server[mention.server], retirements)
        if not retirement or _spells_a_live_server(mention, knowledge):
            continue
        if retirement.inferred:
            # git saw one config lose the server. This file may get it from somewhere else.
            if mention.server in defined_here or (
                mention.namespace and is_own_namespace(mention.namespace, mention.server)
            ):
                continue
            mention = mention._replace(exact=mention.exact and not mention.namespace)
        if mention.exact or mention.hit.page.kind != "source":
            found.append((mention, _finding(mention, retirement, by_server[mention.server], retirements)))
    return _one_per_cause(found)


def _retirement(mention: Mention, watch: Watch, retirements: Retirements) -> Retirement | None:
    path = mention.hit.page.path
    whole = retirements.of_server(mention.server, path)
    if mention.form == "phrase" and not whole:
        return next((r for r in retirements if r.server == watch.server and r.phrases and r.covers(path)), None)
    single = retirements.of_tool(mention.server, mention.tool, path) if mention.tool and not mention.partial else None
    return (single or whole) if mention.form == "bare" and whole and whole.renamed_to else (whole or single)


def _spells_a_live_server(mention: Mention, knowledge: Knowledge) -> bool:
    """`Context7` may have become `context7`, or `a_b` become `a-b`, which Codex spells as before."""
    written = mention.written(mention.server_at)
    return any(
        written == spelling.claude(name)
        or (written == spelling.codex(name) and (written != mention.server or _in_codex(name, knowledge)))
        for name in knowledge.live
        if name != mention.server
    )


def _in_codex(name: str, knowledge: Knowledge) -> bool:
    return any(entry.client.id == "codex" for entry in knowledge.declared.get(name, ()))


def _finding(mention: Mention, retirement: Retirement, watch: Watch, retirements: Retirements) -> Finding:
    hit, path = mention.hit, mention.hit.page.path
    server = retirements.final_server(mention.server, path)
    tool = (
        mention.tool
        if mention.partial or not mention.tool
        else retirements.final_tool(mention.server, mention.tool, path)
    )
    heir = tool if retirement.tool and mention.form != "phrase" else server if not retirement.tool else None
    named = None if mention.partial or not mention.tool else watch.tool_named(mention.tool) or mention.tool
    finding = described(retirement, hit.page.span(hit.start, hit.end), named, heir)
    if mention.form in ("bare", "phrase") and not retirement.tool:
        kind = "was a tool of" if mention.form == "bare" else "belongs to"
        name = mention.tool or " ".join(hit.text.split())
        message = f"`{name}` {kind} `{mention.server}`, which is gone"
        finding = finding._replace(message=message)
    # A sentence with both names is about the rename, and rewriting it would make nonsense of it.
    both = bool(heir and re.search(rf"(?<![A-Za-z0-9-]){re.escape(heir)}(?![A-Za-z0-9-])", " ".join(hit.sentence)))
    contrast = both and hit.page.kind == "doc" and bool(hit.follows(r"(?i:\bnot|instead of|rather than)\W*"))
    mapping = both and bool(hit.precedes(rf"[^\s|]*\s*(?:→|->|=>|\|)\s*\S*{re.escape(heir or '')}"))
    exact = mention.exact and not hit.place.comment and not contrast
    fixable = exact and server and (tool or not mention.tool) and mention.form != "phrase"
    return finding._replace(
        confidence="exact" if exact else "likely",
        replacement=_rewritten(mention, server, tool) if fixable else None,
        historical=mapping or is_history(hit),
    )


def _rewritten(mention: Mention, server: str | None, tool: str | None) -> str | None:
    """The mention's text with the new names, in the spelling that it has."""
    hit = mention.hit
    text = original = hit.page.text[hit.start : hit.end]
    old_server, sanitised = mention.written(mention.server_at), mention.form == "qualified"
    as_codex = sanitised and (
        old_server == spelling.codex(mention.server) != spelling.claude(mention.server)
        or ("-" not in original and bool(re.search(r"(?:^|/)\.codex/", hit.page.path)))
    )
    for place, new, old in ((mention.tool_at, tool, mention.tool), (mention.server_at, server, mention.server)):
        if place and new and new != old:
            spelled = spelling.codex(new) if as_codex else spelling.claude(new) if sanitised else new
            if mention.form == "joined" and place == mention.server_at and len(old_server) < len(mention.server):
                spelled = spelling.vscode(new)
            spelled = spelled.replace("_", "\\_") if "\\_" in original else spelled
            text = text[: place[0] - hit.start] + spelled + text[place[1] - hit.start :]
    return text if text != original else None


def _one_per_cause(found: list[tuple[Mention, Finding]]) -> list[Finding]:
    """On each line, every name that is spelled out in full or can be fixed; else the strongest hint."""
    lines: dict[tuple[object, ...], list[tuple[Mention, Finding]]] = {}
    for mention, finding in found:
        cause = finding.server, finding.tool if finding.rule == "removed-tool" else None
        lines.setdefault((finding.line, finding.historical, *cause), []).append((mention, finding))
    kept = []
    for group in lines.values():
        spelled_out = [f for m, f in group if f.replacement or (m.exact and m.server_at)]
        kept += spelled_out or [min((f for _, f in group), key=lambda f: f.confidence != "exact")]
    return list({finding.span: finding for finding in kept}.values())
