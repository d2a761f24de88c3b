"""Decides whether a server's name in a sentence means the server.

The less a name says by itself, the more its surroundings must: see `Fame`.
"""

import re

from toolrot.references.page import Hit
from toolrot.references.watch import Watch, spells, words_of

_CLOSING = r"""(?:[`*_"'”’」\]]|(?<=\])\([^\s)]*\)){0,5}"""
_OPENING = r"""[`*_"'“‘「\[(]{0,4}"""
_SPACE = r"(?:[ \t]*\n[ \t>]*|[ \t\u3000-]*)"
_MCP = r"(?:MCPs?|Mcp|mcp(?= (?:server|tool)))(?![A-Za-z_/])"
_NOUN = r"(?i:servers?|tools?|toolset|serveur|servidor)\b"
_CUE = (
    r"(?i:\b(?:use[sd]?|using|via|through|prefer|call|calls|calling|ask|query|querying|consult|invoke|try"
    r"|check|activate|enable|with|requires?|fall back to|utilis\w+|us[ae]r?|nutze|verwende)):? (?:the )?"
)
_OTHER_THING = (
    r"(?i:CLI|command|binary|executable|package|library(?! ID)|crate|module|plugin|extension|skill|repo"
    r"|repository|directory|folder|cache|sdk|api key|website|team|maintainers?|source|project|image)\b"
)
_COMPOUND = r"-(?:MCP|Server|Tools|based|powered|enhanced|backed|driven|first)\b|MCP"


def means_server(hit: Hit, watch: Watch) -> bool:
    as_key = spells(hit.text, watch.server)
    if hit.precedes(r"[/.:@(]\w|[/@=]|\s?=[^=]") and not in_word_list(hit):
        return False
    if hit.glued_right and not hit.precedes(_COMPOUND):
        return False
    if watch.fame == "family":
        return as_key and hit.set_off and _beside_mcp(hit, watch)
    if watch.fame == "shadowed":
        # Only the old key, written as a key, tells the two apart.
        as_server = (_beside_mcp(hit, watch), _in_list_of_servers(hit, watch), hit.precedes(rf"{_CLOSING} {_NOUN}"))
        return as_key and hit.set_off and any(as_server)
    if _beside_mcp(hit, watch):
        return True
    if watch.fame == "own":
        return False
    if _in_list_of_servers(hit, watch):
        return True
    whole_name = len("".join(words_of(hit.text))) == len("".join(words_of(watch.server)))
    if watch.fame == "common" or not (whole_name or watch.fame == "unique"):
        return _common_name_counts(hit, as_key)
    if hit.code_span and not hit.set_off:
        return False
    if " " in hit.text and hit.text.islower():
        return bool(watch.tools and hit.follows(_CUE) and hit.precedes(rf" (?:to|for|when|{_NOUN})\b"))
    if hit.precedes(rf"{_CLOSING}(?:'s|’s)?{_SPACE}{_NOUN}") or hit.follows(rf"{_NOUN} [`*]+"):
        return True
    return watch.fame != "renamed" and _stands_alone(hit, watch)


def in_word_list(hit: Hit) -> bool:
    """`Serena/grep/read` is a choice of three, and no path."""
    left, right = re.split(r"[^\w/.-]", hit.before[-80:])[-1], re.split(r"[^\w/.-]", hit.after[:80])[0]
    is_list = re.fullmatch(r"[\w-]+(?:/[\w-]+)+", left + hit.text + right.rstrip("."))
    return hit.text[:1].isupper() and bool(is_list) and not hit.code_span


def _beside_mcp(hit: Hit, watch: Watch) -> bool:
    """As in: the Serena MCP; MCP server `serena`; the Serena and GitHub MCP servers."""

    def is_named() -> bool:
        return watch.fame != "common" or hit.text[:1].isupper() or hit.set_off

    if re.search(r"\bMCP\b", hit.text):
        return True
    if match := hit.precedes(rf"{_CLOSING}(?:'s|’s|の|的)?{_SPACE}\(?{_MCP}"):
        if match[0].endswith("mcp") and (hit.code_span or hit.in_block):
            return False  # `name mcp tools` is a command.
        # "search MCP docs" starts with a verb.
        is_verb = hit.follows(r"(?:^|[.:;]|\bto|\bthen|\n[^\w\n]*)\s*")
        return is_named() or not is_verb or bool(hit.precedes(r" MCP (?:server|tools)"))
    others = rf"(?:(?:, ?| ?/ ?|,? (?:and|or|&) ){_OPENING}[\w-]+{_CLOSING}){{1,4}}"
    if hit.precedes(rf"{_CLOSING}{others} MCP(?:s| servers| tools)\b"):
        return is_named()
    if hit.follows(rf"\bMCP(?:[ -]{_NOUN})?(?: (?:named|called|de|do))?:?{_SPACE}{_OPENING}"):
        return is_named() or bool(hit.precedes(rf" {_NOUN}"))
    return False


def _in_list_of_servers(hit: Hit, watch: Watch) -> bool:
    """The subject of an item or row under "MCP servers", or one of the names after "MCP servers:"."""
    if "MCP" in hit.line_before:
        # What follows "MCP tools:" may be their subjects, such as memory or GitHub.
        noun = "(?i:servers?)" if watch.fame == "common" else _NOUN
        _, *listed = re.split(rf"\bMCPs?(?: {noun})?[`*]* ?[:(|]", hit.line_before)
        items = re.split(r",|\band\b|\bor\b|/", listed[-1]) if listed else []
        if items and all(len(item.split()) <= 2 for item in items) and not re.search(r"\w", items[-1]):
            return bool(hit.precedes(rf"{_CLOSING}(?:[,.;/)]| [(|]| and | or |[ \t]*(?:\n|\Z))"))
    opens_item = re.fullmatch(rf"\s*(?:[-*+|]|\d+[.)]|#+)\s*{_OPENING}", hit.line_before)
    if not (opens_item and hit.precedes(rf"{_CLOSING}[ \t]*(?:[:|(—–\n]|- |\Z)")):
        return False
    titles = [title for _, title in hit.place.headings[-2 if hit.line_before.startswith("#") else -1 :]]
    return bool(re.search(r"\bMCPs?\b", " ".join([hit.lead_in, *titles])))


def _common_name_counts(hit: Hit, as_key: bool) -> bool:
    """The `memory` server, in a passage about MCP; or "use Playwright" just by "Playwright MCP"."""
    if as_key and hit.precedes(rf"{_CLOSING} {_NOUN}") and hit.set_off:
        passage = " ".join([*hit.paragraph, *(title for _, title in hit.place.headings)])
        return bool(re.search(r"(?i)\bmcp|\btools?\b", passage) or hit.follows(rf"(?i:\buse|\bask) the {_OPENING}"))
    told_to_use = hit.text[:1].isupper() and hit.follows(rf"(?i:\buse|\bvia|\bcall|\bprefer) {_OPENING}")
    return bool(told_to_use and hit.precedes(r"\** (?:to|for)\b") and _is_called_mcp(hit, hit.before + hit.after))


def _stands_alone(hit: Hit, watch: Watch) -> bool:
    """The name with no "MCP" or "server" beside it."""
    if hit.precedes(rf"{_CLOSING}(?:'s)? {_OTHER_THING}|[`*]*\]\(|\W*https?://"):
        return False
    if hit.follows(rf"(?:{_OTHER_THING}|[iI]nstall|[rR]un|npx|uvx):? {_OPENING}"):
        return False
    capital = hit.text[:1].isupper()
    available = rf"{_CLOSING} (?:is |isn't )?(?:not |un)?(?:available|connected)"
    cued = bool(hit.follows(_CUE + _OPENING) or hit.precedes(available))
    if not hit.in_prose or (hit.in_block and not capital):
        return cued and capital
    if _is_also_a_command(hit, watch):
        return False
    if watch.fame == "unique" or cued or hit.code_span:
        return True
    # A capital in the middle of a sentence makes a proper noun of it.
    mid_sentence = bool(re.search(r"[^\W\d]", hit.sentence[0])) or hit.set_off
    return capital and mid_sentence and _is_called_mcp(hit, hit.page.text[:50_000])


def _is_called_mcp(hit: Hit, text: str) -> bool:
    name = re.escape(hit.text)
    return bool(re.search(rf"(?i)mcp__{name}|{name}\W{{1,3}}MCP", text))


def _is_also_a_command(hit: Hit, watch: Watch) -> bool:
    """Where the page runs a CLI of that name, the name alone is the product."""
    key, text = re.escape(watch.server), hit.page.text[max(hit.start - 10_000, 0) : hit.end + 10_000]
    runs = re.findall(rf"(?m)(?:npx |uvx |`|^\s*\$ ){key}(?:@\S+)? ([a-z][\w-]*)", text)
    return sum(not re.search("mcp|serve|start", verb) for verb in runs) > 1
