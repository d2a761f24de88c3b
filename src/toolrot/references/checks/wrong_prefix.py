"""`wrong-prefix`: a qualified name that no client would produce, where a live server is clearly meant."""

from collections.abc import Iterator, Sequence

from toolrot.clients import spelling
from toolrot.clients.registry import CLIENTS
from toolrot.clients.spelling import loose_key
from toolrot.config.settings import Settings
from toolrot.facts.fact import Live, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.readers import Reader
from toolrot.model import Edit, Finding
from toolrot.references.doc import Doc
from toolrot.references.history import is_history
from toolrot.references.mention import Mention
from toolrot.references.mentions import not_gone, qualified_mentions
from toolrot.references.stance import stance

#: "not `", "Wrong: "
_GIVEN_AS_MISTAKE = r"(?i: \b (?: <<contrasts>> | <<bad_example>> | never ) ) \W*"


def in_doc(doc: Doc, facts: Facts, _: Settings) -> Iterator[Finding]:
    mentions = qualified_mentions(doc, facts)
    for mention in not_gone(mentions, facts):
        if mention.server_is_partial or mention.server_at is None:
            continue
        if live := _own_plugin(mention, facts):
            fault = "a plugin's own tools have its name in their prefix"
        elif live := _nearly_spelled(mention, facts):
            fault = f"the server is called `{live.ref.server}`"
        elif live := _at_home(mention, facts):
            fault = f"on this machine it is `{live.namespace}{live.ref.server}`"
        else:
            continue
        prefix = live.namespace + spelling.claude(live.ref.server)
        if not _is_listed_beside(mention, prefix, mentions) and not mention.hit.follows(_GIVEN_AS_MISTAKE):
            yield _finding(mention, live, prefix, fault)


def _own_plugin(mention: Mention, facts: Facts) -> Live | None:
    """Return the plugin's server that one of its own agents, skills or hooks names in the short form."""
    hit, path = mention.hit, mention.hit.doc.path
    holders = [live for live in facts.servers.facts(Live, mention.server) if live.scope.covers(path)]
    # Where the project has the server too, the short form is the project's.
    if mention.namespace or any(not live.namespace and not live.packaged for live in holders):
        return None
    parts = tuple(f"{part}/" for part in hit.language.words("plugin_parts"))
    own = (live for live in holders if live.namespace and path.removeprefix(live.scope.folder).startswith(parts))
    live = next(own, None)
    if live is None or hit.in_settings:
        return live if hit.in_tool_list else None
    # A body that has the long form too knows of both ways to install the server.
    return None if live.namespace in hit.doc.text or stance(hit) == "ruled out" else live


def _at_home(mention: Mention, facts: Facts) -> Live | None:
    """Return the one server of this user's that a permission or a matcher nearly names, if nothing else fits."""
    if mention.namespace or not _is_a_pattern(mention) or not facts.servers.is_unknown(mention.server):
        return None
    alike = [live for live in facts.project.at_home if loose_key(live.ref.server) == loose_key(mention.server)]
    prefixes = {live.namespace + spelling.claude(live.ref.server) for live in alike}
    return alike[0] if len(prefixes) == 1 and mention.prefix not in prefixes else None


def _nearly_spelled(mention: Mention, facts: Facts) -> Live | None:
    doc, written = mention.hit.doc, mention.prefix
    live = facts.servers.near_miss_of(written)
    if not live or facts.names.is_placeholder(written):
        return None
    if not (live.namespace or any(other.scope.covers(doc.path) for other in facts.servers.live[live.ref.server])):
        return None
    if " " in live.ref.server:
        return None  # `claude mcp add` takes no such name, so its users chose their own.
    if facts.names.is_host_supplied(mention.server) and doc.language["<<hosts>>"].search(doc.text):
        return None
    if written == spelling.codex(live.ref.server) and _may_be_read_as_written(doc, written, live, facts):
        return None
    # In a permission or a matcher, a slip of case or separator is `dead-pattern`'s to report.
    is_slip = spelling.key(written) == spelling.key(live.ref.server)
    return None if is_slip and _is_a_pattern(mention) else live


def _may_be_read_as_written(doc: Doc, written: str, live: Live, facts: Facts) -> bool:
    """Whether a client that spells the server this way may read the doc."""
    if doc.path in facts.project.linked:
        return True
    readers = Reader(doc.path).clients
    return not readers or any(client.spell(live.ref.server) == written for client in readers)


def _is_a_pattern(mention: Mention) -> bool:
    hit = mention.hit
    if hit.doc.path.endswith(tuple(name for client in CLIENTS for name in client.hook_files)):
        return True
    return hit.start < hit.doc.body_start and hit.in_tool_list and Reader(hit.doc.path).of_frontmatter is not None


def _is_listed_beside(mention: Mention, prefix: str, mentions: Sequence[Mention]) -> bool:
    """A list that has the right form too is meant to work either way, and a line that has both explains them."""
    hit = mention.hit
    line = hit.doc.line_number(hit.start)
    for other in mentions:
        if other.prefix == prefix:
            is_same_grant = other.tool in (None, mention.tool) and hit.in_tool_list and other.hit.field == hit.field
            if is_same_grant or hit.doc.line_number(other.hit.start) == line:
                return True
    return False


def _finding(mention: Mention, live: Live, prefix: str, fault: str) -> Finding:
    hit = mention.hit
    old, new = hit.doc.text[hit.start : hit.end], mention.with_prefix(prefix)
    written, is_personal = mention.prefix, live.origin is Origin.HOME_CONFIG
    return Finding(
        "wrong-prefix",
        hit.span,
        f"no tool's name starts with `mcp__{written}__`; write `{new.replace(chr(92), '')}`",
        live.ref.server,
        mention.whole_tool,
        replacement=None if is_personal else new,
        related=(live.why,),
        help=fault,
        historical=is_history(hit),
        edits=() if is_personal else (Edit(hit.doc.path, hit.start, old, new),),
        personal=is_personal,
    )
