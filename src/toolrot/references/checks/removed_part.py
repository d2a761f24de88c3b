"""`removed-skill`, `removed-agent`, `removed-command` and `removed-file`."""

import posixpath
from collections.abc import Iterator

from toolrot.config.settings import Settings
from toolrot.facts.fact import Gone, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.locations import folders_above
from toolrot.model import Cause, Edit, Finding
from toolrot.references.doc import Doc
from toolrot.references.judging import of_time
from toolrot.references.judging.judge import Judgement, judge_parts


def in_doc(doc: Doc, facts: Facts, _: Settings) -> Iterator[Finding]:
    """Yield one finding for each part on a line, and one more for each place there that can be fixed."""
    seen = set()
    reported = (judgement for judgement in judge_parts(doc, facts) if judgement.outcome not in ("other", "quiet"))
    for finding in sorted(map(_finding, reported), key=lambda finding: finding.confidence != "exact"):
        place = finding.line, finding.part, finding.historical
        if place not in seen or finding.edits:
            seen.add(place)
            yield finding


def _finding(judgement: Judgement) -> Finding:
    case, gone, hit = judgement.case, judgement.fact, judgement.mention.hit
    assert gone is not None
    ref, heir, edit = gone.ref, case.heir, _edit(judgement)
    is_history = judgement.outcome == "history"
    is_in_record = of_time.in_a_log, of_time.in_a_record, of_time.in_passage_on_the_past
    return Finding(
        f"removed-{ref.kind}",
        hit.span,
        _message(gone, judgement.mention.group) + (f"; it is now `{heir}`" if heir else ""),
        part=str(ref),
        confidence="exact" if case.is_exact else "likely",
        replacement=edit.new if edit and edit.safe else None,
        related=(gone.why,),
        help=None if heir else gone.help,
        advisory=not judgement.fails,
        historical=is_history,
        in_record=is_history and any(holds(case) for holds in is_in_record),
        edits=(edit,) if edit else (),
        cause=Cause(ref.name, None, heir, gone.instead.successor, ref.kind),
        new=True if gone.origin is Origin.THIS_CHANGE else None,
        defies_retirement=judgement.fails and not case.is_exact,
    )


def _message(gone: Gone, group: str) -> str:
    if gone.ref.kind == "file":
        return f"`{gone.ref.name}` " + ("does not exist" if gone.origin is Origin.ABSENT else "is no longer here")
    return f"the {gone.ref.kind} `{f'{group}:' if group else ''}{gone.ref.name}` is no longer here"


def _edit(judgement: Judgement) -> Edit | None:
    """Only the team's own word puts a new name into a permission. Git may have seen a rewrite as a rename."""
    case, hit, heir = judgement.case, judgement.mention.hit, judgement.case.heir
    assert case.gone is not None
    if not heir or of_time.set_against_new_name(case):
        return None
    is_granted = any(entry.holds(hit.start) and entry.effect in ("grants", "selects") for entry in hit.doc.entries)
    if is_granted and not case.gone.origin.is_stated:
        return None
    if not case.is_exact and hit.in_settings:
        return None  # A likely rename is made only in prose.
    new = _new_path(hit.text, hit.doc.path, case.gone.ref.name, heir) if case.gone.ref.kind == "file" else heir
    return Edit(hit.doc.path, hit.start, hit.doc.text[hit.start : hit.end], new, safe=case.is_exact) if new else None


def _new_path(written: str, holder: str, old: str, new: str) -> str | None:
    """Return the path to `new` from the folder at which the old one started. None if it must leave a plugin."""
    start = next((folder for folder in folders_above(holder) if posixpath.normpath(folder + written) == old), None)
    if start is None:
        return posixpath.basename(new)  # It was written with no folder.
    path = posixpath.relpath(new, start or ".")
    if path.startswith("../"):
        return path if start == next(folders_above(holder)) else None
    return f"./{path}" if written.startswith("./") else path
