"""A mention with its new names, in the spelling that it has."""

import re
from collections.abc import Callable

from toolrot.clients import spelling
from toolrot.references.watch import Mention


def rewritten(mention: Mention, server: str, tool: str | None) -> str | None:
    """None if nothing in the mention's own text changes."""
    hit, spell = mention.hit, _speller(mention)
    text = original = hit.page.text[hit.start : hit.end]
    is_cut = mention.form == "joined" and len(mention.written(mention.server_at)) < len(mention.server)
    # The tool comes last in the text, so replacing it first moves nothing.
    for place, old, new in ((mention.tool_at, mention.tool, tool), (mention.server_at, mention.server, server)):
        if place and new and new != old:
            spelled = spelling.vscode(new) if is_cut and place == mention.server_at else spell(new)
            spelled = spelled.replace("_", "\\_") if "\\_" in original else spelled
            text = text[: place[0] - hit.start] + spelled + text[place[1] - hit.start :]
    return text if text != original else None


def _speller(mention: Mention) -> Callable[[str], str]:
    if mention.form != "qualified":
        return str
    if spelling.codex(mention.server) != spelling.claude(mention.server):
        as_codex = mention.written(mention.server_at) == spelling.codex(mention.server)
    else:
        # Both clients spell the old name alike, so the file's owner decides.
        as_codex = "-" not in mention.hit.text and bool(re.search(r"(?:^|/)\.codex/", mention.hit.page.path))
    return spelling.codex if as_codex else spelling.claude
