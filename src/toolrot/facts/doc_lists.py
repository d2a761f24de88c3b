"""The lists and tables in which a doc gives a server's tools."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from toolrot.config.language import Language
from toolrot.facts.targets import name_matches

#: The rest of a line, and the list or table below it.
_LIST_BELOW = r"( [^\n]* ) \n+ ( (?: [ ]* (?: [-*+|] | \d+[.)] ) [^\n]* \n? )+ )"
#: "- `find_route`" or "| **`find_route(a)`** |". A deeper item is an argument.
ITEM = r"(?m) ^ [ ]? (?: [-*+|] | \d+[.)] ) [ *]* ` ( [A-Za-z] [\w-]* ) (?: \( [^`]* \) )? `"
_SAYS_TOOLS = r"(?i) \b tools \b"
_THEN_MCP = r"[`*]* [ ] MCP \b"


class DocList(NamedTuple):
    #: The first group of each is the name that opens an item.
    items: list[re.Match[str]]
    #: Its opening line speaks of tools, or calls the server an MCP.
    says_tools: bool


def lists_under(server: str, text: str, language: Language) -> Iterator[DocList]:
    """Yield each list whose opening line names the server."""
    seen_up_to = 0
    for name in name_matches(server, text):
        start = max(text.rfind("\n", max(name.start() - 300, 0), name.start()) + 1, name.start() - 300)
        before = text[start : name.start()]
        is_glued = re.match(r"[\w/.-]", before[-1:]) or re.match(r"[\w/-]", text[name.end() : name.end() + 1])
        if name.start() < seen_up_to or is_glued or re.match(r"\s*(?:[-*+] |\|)", before):
            continue
        below = language[_LIST_BELOW].match(text, name.end())
        seen_up_to = below.end() if below else text.find("\n", name.end()) % (len(text) + 1)
        if below:
            says_tools = language[_SAYS_TOOLS].search(before + below[1]) or language[_THEN_MCP].match(below[1])
            yield DocList(list(language[ITEM].finditer(text, *below.span(2))), bool(says_tools))
