"""Features of the name of a skill, agent or command, and of the path of a script or page."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from toolrot.clients.spelling import is_distinctive, key
from toolrot.facts.digests import context_digest
from toolrot.facts.fact import Origin
from toolrot.facts.facts import Facts
from toolrot.facts.locations import folders_above, places_meant, written_paths
from toolrot.facts.parts import words_in
from toolrot.references import history
from toolrot.references.doc import Doc
from toolrot.references.hit import Hit, hits
from toolrot.references.judging.case import Case, feature
from toolrot.references.judging.of_evidence import binding, stated
from toolrot.references.part_mentions import before_a_call, nouns_of

_MARKUP = r"""[`*"'\]]*"""
_VERB = r"(?i: \b (?: <<call>> | <<calling>> | <<starts_a_part>> | <<starts_only_a_part>> ) ) :? (?: [ ]the )? [ ]"
_INVOKES = r"(?i: \b <<starts_only_a_part>> ) :? (?: [ ]the )? [ ]"
_USES = rf"(?: {_VERB} | (?i: \b (?: <<reads>> | <<refers_to>> | <<interpreters>> ) ) [*:]* [ ] )"
#: What a mention's span leaves out: "/kit:", "${CLAUDE_PLUGIN_ROOT}/", "Skill(", ".claude/skills/"
_LEADS_UP_TO_IT = r"""[^\s`]*"""
_FROM_A_PLUGIN = r"""
    [^.;\n|]{0,20}? \b from [ ] the [ ] [`*]* (?P<name> [\w-]+ (?: [ ][\w-]+ )? ) [`*]* [ ] plugin \b"""
_REQUEST = r"\b <<request_methods>> [ ] /"
_PROVENANCE = r"(?i) \b <<provenance>> (?! \w )"
#: "rm -f ", "ls ", "[ -f ": a command that looks for a file or deletes it.
_LOOKS_FOR_IT = r"(?: \b (?: rm | ls | test | find | Remove-Item ) [ ] | \[ [ ] !? [ ]? -[efx] [ ] ) [^|;&]*"
#: "if it exists", "(if present)"
_IF_IT_IS_THERE = r"(?i) \b <<if>> \b [^.;]{0,80} \b (?: exists? | present | available ) \b"
_IMPORT_OR_LINK = r"(?<! \S ) @ | \]\("
#: "- **`", "| `"
_OPENS_ITEM = r"""\s* (?: [-*+|] | \d+[.)] ) [\s`*\[@]*"""
_NEARBY_LINES = 600


@feature
def audited(case: Case) -> bool:
    """It is an argument of `audit`, `rename` or `remove`."""
    return case.origin is Origin.COMMAND_LINE


# A name.


@feature
def one_word(case: Case) -> bool:
    """The part's name is one word, and has no plugin before it."""
    return not is_distinctive(case.mention.ref.name) and not case.mention.group


@feature
def anothers_prefix(case: Case) -> bool:
    """Before its colon stands no plugin or folder that it was in, or the two together are a live name."""
    mention, gone = case.mention, case.gone
    if not (mention.group and gone):
        return False
    if f"{mention.group}-{mention.ref.name}" in case.facts.project.harness.live:
        return True
    own = {group for fact in case.facts.gone_parts.by_name[gone.ref.name] for group in fact.namespace.split(":")}
    own |= case.facts.project.harness.live.get(gone.ref.name, frozenset()) if audited(case) else frozenset()
    return mention.group not in own and mention.group not in case.hit.language.words("command_scopes")


@feature
def credited_to_a_plugin(case: Case) -> bool:
    """It is followed by "from the Harbour plugin", and no plugin here has that name."""
    credit = case.hit.precedes(_FROM_A_PLUGIN)
    own = {key(name) for name in case.facts.project.harness.plugins.values()}
    return credit is not None and key(credit["name"].replace(" ", "-").lower()) not in own


@feature
def in_a_request(case: Case) -> object:
    """It follows a word such as GET."""
    return case.hit.follows(_REQUEST)


@feature
def put_as_a_command(case: Case) -> object:
    """It is run, has arguments, is called a command or a skill, or stands near a live one with a slash."""
    hit = case.hit
    is_run = hit.follows(rf"{_VERB} {_MARKUP} /")
    is_named = hit.precedes(rf"{_MARKUP} [ ] (?: command \b | {nouns_of(hit, case.mention.ref.kind)} )")
    live = case.facts.project.harness.live
    is_typed = hit.follows(r"(?: ` | (?m: ^ ) ) /") and hit.precedes(r"[ ] [\w<\[-]") and named_while_it_lived(case)
    return is_run or is_named or is_typed or any(name in live for name in re.findall(r"[\s`]/([\w-]+)", _around(hit)))


@feature
def called_its_kind(case: Case) -> object:
    """The word for its kind stands beside it: "the `name` skill", "agent `name`"."""
    hit, noun = case.hit, nouns_of(case.hit, case.mention.ref.kind)
    return hit.precedes(rf"{_MARKUP} [ ] {noun} (?! - )") or hit.follows(rf"\b {noun} [*:]* [ ] (?: ` | \*\* )")


@feature
def started_by_name(case: Case) -> object:
    """It is "launch the `name` agent": quoted, `called_its_kind`, and after a verb that starts it."""
    return case.hit.is_quoted and called_its_kind(case) and case.hit.follows(rf"{_VERB} {_MARKUP}")


@feature
def invoked(case: Case) -> object:
    """It is quoted after a word such as "invoke", and is `named_while_it_lived`."""
    return case.hit.is_quoted and case.hit.follows(rf"{_INVOKES} {_MARKUP}") and named_while_it_lived(case)


@feature
def named_as_it_goes(case: Case) -> object:
    """It is `binding`, and is quoted or has the word for its kind in its sentence."""
    if not binding(case):
        return False
    hit, noun = case.hit, nouns_of(case.hit, case.mention.ref.kind)
    return hit.is_quoted or hit.language[rf"\b {noun}"].search(" ".join(hit.sentence))


@feature
def retired_name_in_code(case: Case) -> object:
    """It is `stated`, is a whole code span, and is neither `one_word` nor `name_has_another_use`."""
    is_whole_span = case.hit.code_span == ("", "")
    return stated(case) and is_whole_span and not one_word(case) and not name_has_another_use(case)


@feature
def set_off(case: Case) -> bool:
    """It is alone in a code span, in bold or in quotes."""
    return case.hit.is_quoted


@feature
def called_in_the_doc(case: Case) -> bool:
    """Somewhere the doc has the name in a call, as in `subagent_type: "name"`."""
    ref = case.mention.ref
    before = before_a_call(case.doc.settings.part_kinds[ref.kind])
    return case.doc.has(rf"{before} {re.escape(ref.name)} (?! [\w-] )")


@feature
def among_live_parts(case: Case) -> bool:
    """It opens an item or stands in a run of names, beside a live part, where the text speaks of its kind."""
    hit, live = case.hit, case.facts.project.harness.live
    if not any(name in live and is_distinctive(name) for name in _neighbours(hit)):
        return False
    titles = [title for _, title in hit.place.headings[-1:]]
    about = " ".join([hit.line_before, hit.line_after, hit.lead_in, *titles])
    return bool(hit.language[rf"\b {nouns_of(hit, case.mention.ref.kind)}"].search(about))


@feature
def in_a_fence(case: Case) -> bool:
    """It is in a fenced block."""
    return case.hit.place.fence is not None


@feature
def name_has_another_use(case: Case) -> bool:
    """A server, a folder or a file here has the name, or the doc runs or installs a program by it."""
    name, facts = case.mention.ref.name, case.facts
    if name in facts.servers.live or name in _stems(facts):
        return True
    return case.doc.has(
        rf"(?m) (?: ` | ^ [ ]* (?: \$[ ] )? | \b <<launchers>> [ ] (?: -\w [ ] )? ) {re.escape(name)} [ ] [a-z-]"
    )


# A path.


@feature
def client_follows_it(case: Case) -> object:
    """It is in a config or in settings, or is an `@` import outside code."""
    hit = case.hit
    return case.doc.kind == "data" or (hit.follows(r"(?<! \S ) @") and not (hit.code_span or hit.in_block))


@feature
def never_existed(case: Case) -> bool:
    """Git does not show that there ever was such a file."""
    return case.origin is Origin.ABSENT


@feature
def file_name_alone(case: Case) -> bool:
    """It has no folder, and is no link, import or path from a variable."""
    return "/" not in case.hit.text and not case.hit.follows(_IMPORT_OR_LINK) and not _is_anchored(case.hit)


@feature
def only_script_so_named(case: Case) -> bool:
    """It is a script's name of several words that no live file has, in a sentence from before it left, or `audited`."""
    name = case.hit.text
    is_its_own = name in case.facts.gone_parts.scripts and is_distinctive(name.rpartition(".")[0])
    if not is_its_own or name in _by_file_name(case.facts):
        return False
    return audited(case) or (named_while_it_lived(case) and not in_a_fence(case))


@feature
def fits_a_live_file(case: Case) -> bool:
    """A live path ends in it, or it leads to a file without its first folder, as it would once installed there."""
    hit, facts = case.hit, case.facts
    written = hit.text.removeprefix("./")
    first, _, rest = written.partition("/")
    once_installed = places_meant(rest, case.doc.path) if re.match(r"\.\w", first) and "/" in rest else ()
    if any(place in facts.project.harness.files for place in once_installed):
        return True
    if hit.follows(r"\]\(") or _is_anchored(hit):
        return False
    is_history = case.doc.settings.paths.is_history
    alike = _by_file_name(facts).get(written.rpartition("/")[2], ())
    return any(path.endswith(f"/{written}") and not is_history(path) for path in alike)


@feature
def in_the_users_project(case: Case) -> bool:
    """The doc is shipped in a plugin or a template, and the file lay outside that."""
    doc, harness = case.doc, case.facts.project.harness
    shipped = (f for f in folders_above(doc.path) if f and (f in harness.plugins or doc.settings.paths.is_sample(f)))
    folder = next(shipped, None)
    if folder is None or case.hit.text.startswith("../"):
        return False
    return not case.mention.ref.name.startswith((folder, *filter(None, harness.plugins)))


@feature
def looked_for(case: Case) -> object:
    """A command tests for it or deletes it, or its line says "if it exists"."""
    hit = case.hit
    return hit.follows(_LOOKS_FOR_IT) or hit.language[_IF_IT_IS_THERE].search(hit.line_before + "N" + hit.line_after)


# Either.


@feature
def named_while_it_lived(case: Case) -> bool:
    """Just before it left, a loaded file had the same words on each side of it."""
    hit, ref = case.hit, case.mention.ref
    start = hit.end - len(ref.name.rpartition("/")[2])
    return context_digest(case.doc.text, start, hit.end) in case.facts.gone_parts.earlier.get(ref, ())


@feature
def put_to_use(case: Case) -> object:
    """It is run, read, linked or listed, or its client follows it."""
    hit, is_a_call = case.hit, case.mention.form == "call"
    if client_follows_it(case) or (is_a_call and (hit.in_block or hit.start < case.doc.body_start)):
        return True
    is_run = hit.language[rf"{_USES} {_MARKUP} {_LEADS_UP_TO_IT} \Z"].search(hit.line_before)
    opens_line = hit.language[rf"(?: {_OPENS_ITEM} | [\s`]* ) {_LEADS_UP_TO_IT}"].fullmatch(hit.line_before)
    is_listed = opens_line or not case.facts.project.harness.live.keys().isdisjoint(_joined_to(hit))
    return is_run or hit.follows(_IMPORT_OR_LINK) or (is_listed and not _is_mapped_to_another(hit))


@feature
def in_sample_text(case: Case) -> bool:
    """It is in a fence of Markdown, which shows a reply, a report or another project's page."""
    return case.hit.in_sample_page


@feature
def gives_an_origin(case: Case) -> object:
    """Its sentence says that something was forked, ported or taken from it."""
    return case.hit.language[_PROVENANCE].search(case.hit.sentence[0])


@feature
def doc_knows_it_is_gone(case: Case) -> bool:
    """Another line of the doc says that it is gone."""
    return _says_it_is_gone(case.doc, case.hit.text)


def _is_mapped_to_another(hit: Hit) -> bool:
    """Return whether an arrow follows it, or it is in a column of what was."""
    return bool(
        hit.precedes(rf"{_MARKUP} [ ] (?: → | -> )")
        or hit.language[r"(?i) \b <<old_column>> \b"].search(hit.column_title)
    )


def _around(hit: Hit) -> str:
    return " ".join((hit.before[-200:], hit.after[:200]))


def _neighbours(hit: Hit) -> Iterator[str]:
    """Yield the names that open the other items of its list, or that commas join to it."""
    if hit.language[_OPENS_ITEM].fullmatch(hit.line_before):
        above = hit.reach_back(_NEARBY_LINES).rpartition("\n\n")[2]
        below = hit.doc.text[hit.end : hit.end + _NEARBY_LINES].partition("\n\n")[0]
        yield from hit.language[rf"(?m) ^ {_OPENS_ITEM} (?: [\w-]+ : )? ( [\w-]+ )"].findall(f"{above}\n{below}")
    yield from _joined_to(hit)


def _joined_to(hit: Hit) -> set[str]:
    run = rf"(?: {_MARKUP} (?: ,[ ] | ,?[ ] <<list_joins>> [ ] | [ ][/→][ ] ) {_MARKUP} )"
    before, after = hit.follows(rf"(?: [\w-]++ {run} )+"), hit.precedes(rf"(?: {run} [\w-]++ )+")
    return words_in(" ".join(match[0] for match in (before, after) if match))


def _is_anchored(hit: Hit) -> bool:
    line = hit.line_before + hit.text
    return any(path.is_anchored and path.end == len(line) for path in written_paths(line))


@lru_cache(maxsize=1)
def _by_file_name(facts: Facts) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in facts.project.harness.files:
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found


@lru_cache(maxsize=1)
def _stems(facts: Facts) -> Collection[str]:
    """Return the names of the folders and files that are there, apart from what only a gone part left behind."""
    paths = (path for path in facts.project.harness.files if path not in facts.gone_parts.by_name)
    return {re.sub(r"\.\w+$", "", name) for path in paths for name in path.split("/")[-2:]}


@lru_cache(maxsize=16)
def _says_it_is_gone(doc: Doc, name: str) -> bool:
    word = re.escape(name)
    spans = (match.span() for match in re.finditer(rf"{word}(?<![\w-]{word})(?![\w-])", doc.text))
    return any(map(history.is_said_to_be_gone, hits(doc, spans)[:50]))
