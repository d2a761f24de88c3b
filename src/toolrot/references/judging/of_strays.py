"""Features of a word that stands where a server's tool would, and that the server's list of tools lacks."""

import re

from toolrot.clients.spelling import is_distinctive, spells
from toolrot.facts.doc_lists import ITEM, lists_under
from toolrot.facts.fact import Origin
from toolrot.facts.tool_list import ToolList
from toolrot.references.judging.case import Case, feature
from toolrot.references.judging.of_tools import CALL_VERB, names_server
from toolrot.references.judging.tool_lists import is_among_tools
from toolrot.references.stance import is_an_example, speaks_against

#: "call `", "the tool `", "Atlas's `"
_PRESENTED_AS_TOOL = r"(?i: \b <<tool_introductions>> | 's ) [ ] `"
#: "call `", "a call to `"
_ORDERED = r"(?i: \b <<tool_introductions>> (?: [ ]to )? ) [ ] `"
_THEN_TOOL = r"[^`]* ` [ ] tool \b"
#: "` from Atlas"
_THEN_SOURCE = r"[^`]* ` [ ] <<tool_sources>> [ ]"
#: "`find_route`, `drop_pin` and then `"
_AFTER_OTHERS = r"(?: ` [\w-]+ (?: \( [^`]* \) )? ` (?: [,/+→] | [ ] | <<also>> )+ )+ `"
#: "no `", "Wrong: `"
GIVEN_AS_MISTAKE = r"(?i: \b (?: no | <<bad_example>> ) ) \W*"
#: "` (coming soon)"
THEN_PLANNED = r"(?i) [`*]* [ ] [(|—–-] [ *]* <<planned>> \b"


@feature
def unlisted(case: Case) -> bool:
    """The server's list of tools lacks it, or the tool's list of arguments does."""
    return case.listed is not None or case.passed is not None


@feature
def listed_by_source(case: Case) -> bool:
    """The list was read from the source of the repository's own server."""
    return _listed(case).evidence.origin is Origin.OWN_SOURCE


@feature
def source_may_have_it(case: Case) -> bool:
    """The list was read from source, and some code there has the name, or may build it."""
    is_unclaimed = case.facts.servers.tool_name_uses.get(case.mention.ref) == "unambiguous"
    return _listed(case).evidence.origin is Origin.OWN_SOURCE and not is_unclaimed


@feature
def known_elsewhere(case: Case) -> bool:
    """It is the name of a server or a part, or is or was a tool of another server."""
    name, facts = case.hit.text, case.facts
    if name.startswith(("mcp_", "mcp-")) or spells(name, case.mention.server) or name in facts.project.harness.live:
        return True
    others = {*facts.servers.live, *facts.removals.by_server, *(ref.name for ref in facts.servers.with_tools)}
    others.discard(case.mention.server)
    return any(spells(name, other) or name in facts.servers.known_tools(other) for other in others)


@feature
def not_meant_to_exist(case: Case) -> object:
    """It is planned, forbidden, an example, or given as a mistake."""
    hit = case.hit
    return hit.follows(GIVEN_AS_MISTAKE) or hit.precedes(THEN_PLANNED) or is_an_example(hit) or speaks_against(hit)


@feature
def presented_as_its_tool(case: Case) -> object:
    """Its sentence names the server, and calls it a tool, calls it, or joins it to one of the server's tools."""
    hit = case.hit
    # Finding the sentence takes a parse of the Markdown, so it comes last.
    may_be = _is_put_as_a_tool(case) and names_server((hit.before, hit.after), case.target)
    return may_be and hit.opens_code_span and names_server(hit.sentence, case.target)


def _is_put_as_a_tool(case: Case) -> object:
    hit, listed = case.hit, _listed(case)
    # Source is read in part, so a name that is merely like a tool's may be that of a mode or a skill.
    is_a_slip = listed.evidence.complete and listed.nearest(hit.text, 0.85)
    if is_a_slip or hit.precedes(_THEN_TOOL) or hit.follows(_PRESENTED_AS_TOOL):
        return True
    if not is_distinctive(hit.text):
        return False
    is_next = _follows_a_tool(case) and hit.text not in case.facts.names.generic_tools
    return is_next or (hit.follows(CALL_VERB + "`") and hit.precedes(_THEN_SOURCE))


@feature
def listed_as_its_tool(case: Case) -> bool:
    """It opens an item under the server's name. Most other items are its tools, or one is and no code has the name."""
    hit, listed = case.hit, _listed(case)
    opening = hit.language[ITEM].match(hit.doc.text, hit.doc.line_start(hit.start))
    if not (opening and opening.start(1) == hit.start and hit.lead_in):
        return False
    start = max(hit.start - 4000, 0)
    for items, _ in lists_under(listed.server, hit.doc.text[start : hit.end + 4000], hit.language):
        if any(item.start(1) == hit.start - start for item in items):
            known = sum(listed.offers_in_short(item[1]) for item in items)
            is_unclaimed = listed.evidence.origin is Origin.OWN_SOURCE
            return known >= max(2, len(items) - known) or (is_unclaimed and known > 0)
    return False


@feature
def called_like_its_tools(case: Case) -> object:
    """It has the tools' prefix, or is one with a word more. It is called, or stands among them."""
    hit, listed = case.hit, _listed(case)
    has_prefix = hit.text.startswith(listed.prefixes)
    if not (has_prefix or listed.inside(hit.text)):
        return False
    if hit.follows(_ORDERED) or (hit.is_item and hit.in_tool_list):
        return True
    if not has_prefix:
        return False
    is_placed_so = hit.after.startswith("(") or _follows_a_tool(case) or is_among_tools(hit, case.target.tools)
    return is_placed_so and hit.opens_code_span


def _follows_a_tool(case: Case) -> bool:
    run = case.hit.follows(_AFTER_OTHERS)
    return run is not None and any(map(_listed(case).offers_in_short, re.findall(r"`([\w-]+)", run[0])))


def _listed(case: Case) -> ToolList:
    assert case.listed is not None
    return case.listed
