"""Finds the places in one doc that may name a skill, agent, command or file that is gone."""

from collections.abc import Iterator, Sequence

from toolrot.config.language import any_of
from toolrot.config.part_kinds import PartKind
from toolrot.facts.fact import Gone
from toolrot.facts.facts import Facts
from toolrot.facts.locations import gone_file, written_paths
from toolrot.facts.parts import names_in, spans_of
from toolrot.references.doc import Doc
from toolrot.references.hit import Hit, hits
from toolrot.references.lists.part_rules import patterns_in
from toolrot.references.mention import Form, Mention

#: Before the name: "kit:" or "kit:ops:"
_GROUPS = r"(?<! [\w:.-] ) (?: [\w-]+ : )* ( [\w-]+ ) :"
#: Before those: "/" or Codex's "$", at the start of a word.
_SLASH = r"""(?: ^ | [\s`"'(\[*|>：、，（] ) [/$] (?: [\w-]+ : )*"""
_BEFORE_GROUPS = r"(?: [\w-]+ : )*"
#: Before the value of some other program's option: `--chown=baker:`
_VALUE = rf"= {_BEFORE_GROUPS}"
#: In `issue:plan` the first word is only a group, and in `skill: "plan"` a key.
_NAME_GOES_ON = r""" : [A-Za-z] | [:=] [ ]? ["'] """
#: After the name, what makes it a part of a path, a file's name or an address.
_GOES_ON = r"/ | \.\w | : \w | @ \w | \{ | \* (?! \* ) | \? \w"


def part_mentions(doc: Doc, facts: Facts) -> list[tuple[Mention, Gone]]:
    """Return each place with the fact that would make it stale, in the order of the text."""
    paths = list(_paths(doc, facts))
    in_paths = {offset for mention, _ in paths for offset in range(mention.hit.start, mention.hit.end)}
    names = (pair for pair in _names(doc, facts) if pair[0].hit.start not in in_paths)
    return sorted([*paths, *names], key=lambda pair: pair[0].hit.start)


def _paths(doc: Doc, facts: Facts) -> Iterator[tuple[Mention, Gone]]:
    gone, files = facts.gone_parts.by_name, facts.project.harness.files
    scripts = facts.gone_parts.scripts
    places = ((written, gone_file(written.text, doc.path, gone, files, scripts)) for written in written_paths(doc.text))
    stale = [(written, place) for written, place in places if place and gone[place][0].ref.kind == "file"]
    for hit, (_, place) in zip(hits(doc, (written[:2] for written, _ in stale)), stale, strict=False):
        if not hit.in_url or hit.follows(r"\]\("):
            yield Mention(hit, gone[place][0].ref, "path"), gone[place][0]


def _names(doc: Doc, facts: Facts) -> Iterator[tuple[Mention, Gone]]:
    by_name = facts.gone_parts.by_name
    names = sorted(names_in(doc.text, facts.gone_parts.wanted))
    # All hits are gathered before any is looked at, so that the Markdown is parsed once.
    all_hits = [(name, hits(doc, spans_of(name, doc.text))) for name in names]
    for name, own in all_hits:
        yield from filter(None, (_read(hit, by_name[name]) for hit in own))


def _read(hit: Hit, gone: Sequence[Gone]) -> tuple[Mention, Gone] | None:
    """Return the surest form that the hit has, for a kind that has lost the name."""
    group = match[1] if (match := hit.follows(_GROUPS)) else ""
    # Without its prefix, a name that another plugin has means that one.
    meant = (fact for fact in gone if fact.ref.kind != "file" and (group or not fact.qualified_only))
    gone = sorted(meant, key=lambda fact: bool(group) and group not in fact.namespace.split(":"))
    for form in ("call", "folder", "slash", "loose"):
        for fact in gone:
            if _has_form(hit, form, hit.doc.settings.part_kinds[fact.ref.kind], group):
                return Mention(hit, fact.ref, form, group=group), fact
    return None


def _has_form(hit: Hit, form: Form, kind: PartKind, group: str) -> bool:
    if form == "call":
        if hit.precedes(_NAME_GOES_ON):
            return False
        is_listed = hit.in_settings and hit.field in kind.fields and hit.is_item
        is_in_a_rule = any(
            start <= hit.start < start + len(text)
            for entry in (hit.doc.entries if hit.in_settings else ())
            for start, text in patterns_in(entry, kind)
        )
        return is_listed or is_in_a_rule or bool(hit.follows(before_a_call(kind)))
    if form == "folder":
        return bool(
            kind.folders
            and hit.follows(kind.folders)
            and not hit.precedes(r"\.\w")
            and "://" not in hit.line_before.rpartition(" ")[2]
        )
    if hit.in_url or hit.precedes(_GOES_ON):
        return False
    if form == "slash":
        return bool((group and not hit.follows(_VALUE)) or (kind.slash and hit.follows(_SLASH)))
    return not (hit.follows(r"[/$\\#]") or hit.follows(_VALUE))


def before_a_call(kind: PartKind) -> str:
    """Return a pattern for what stands before a part's name in a call."""
    return f"(?: {kind.calls} ) {_BEFORE_GROUPS}"


def nouns_of(hit: Hit, kind: str) -> str:
    """Return a pattern for the words for this kind of part. The kinds that a slash calls pass for each other."""
    kinds = hit.doc.settings.part_kinds
    alike = (other for other in kinds.values() if other.name == kind or (other.slash and kinds[kind].slash))
    return f"(?i: {any_of([noun for other in alike for noun in other.nouns])} ) \\b"
