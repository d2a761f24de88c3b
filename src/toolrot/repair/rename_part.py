"""`rename`, for a skill, agent, command or file: its own name, its file's name, and every exact mention."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress

from toolrot.errors import ToolrotError, UnreadableError
from toolrot.facts.fact import Gone, Instead
from toolrot.facts.ref import Ref
from toolrot.model import Edit, Report, plural
from toolrot.progress import Progress
from toolrot.references.lists.part_rules import patterns_in
from toolrot.repair import settings
from toolrot.repair.drafts import Drafts
from toolrot.repair.edits.moves import Move, after_moves
from toolrot.repair.guards.trial import Intent, RenamedPart
from toolrot.repair.plan import Plan
from toolrot.repair.planner import Planner
from toolrot.run.audit import all_servers, audit, near_name
from toolrot.run.gather import Gathered
from toolrot.sources.parts.declared import Part, declared, name_in
from toolrot.sources.repo import Repo


def rename_part(
    planner: Planner, gathered: Gathered, gone: Gone, *, names_settings: bool, progress: Progress | None
) -> Plan:
    """Every part of that kind and name is renamed, since copies for several clients go by one name."""
    repo, old, new = planner.drafts.repo, gone.ref.name, gone.instead.heir or ""
    harness = gathered.facts.project.harness
    own = [part for part in declared(repo, gathered.scan) if part.file.kind == gone.ref.kind and old in part.names]
    if own and new in harness.live:
        raise ToolrotError(f"`{new}` is already the name of a skill, agent or command; nothing was written")
    moves = _moves(repo, gone, own)
    moved_files = (move for move in moves if move.old in repo.listing.paths and move.old != old)
    audited = [gone, *(Gone(Ref("file", move.old), gone.origin, instead=Instead(move.new)) for move in moved_files)]
    prefixes = ["", *(f"{group}:" for group in sorted(harness.live.get(old, ())))]
    renamed = RenamedPart(gone.ref.kind, [(prefix + old, prefix + new) for prefix in prefixes])

    def rename_everywhere(drafts: Drafts) -> None:
        drafts.add(edit for part in own for edit in _in_its_own_file(drafts, part, old, new))
        drafts.add(_in_rules(planner, drafts, renamed))
        found = audit(drafts.repo, audited, progress=progress).findings
        if not (found or moves or drafts.edits()):
            hint = near_name(repo, gone, gathered, all_servers(repo))
            raise ToolrotError(hint or f"there is no `{gone.ref}` here, and no file names it")
        edits = (edit for finding in found for edit in finding.edits if edit.safe)
        drafts.add(edit for edit in edits if drafts.is_writable(edit.path))
        settings.revive(drafts, gone.ref._replace(name=new))
        settings.record(drafts, {gone.ref.kind: old, "renamed_to": new})

    planner.require(rename_everywhere, Intent(part=renamed))
    report = audit(planner.drafts.repo, audited, progress=progress)
    if likely := sum(bool(finding.edits) for finding in report.findings if finding.part == str(gone.ref)):
        command = f"toolrot audit {gone.ref} --fix --unsafe-fixes"
        report = report._replace(notes=(f"`{command}` may rewrite {plural(likely, 'likely mention')}", *report.notes))
    left = _remaining(report, moves)
    return planner.plan(left, names_settings=names_settings, moves=moves)


def _moves(repo: Repo, gone: Gone, own: Sequence[Part]) -> list[Move]:
    """Return the files and folders that go by the old name. Each stays in its folder, so its own links still hold."""
    old, new = gone.ref.name, gone.instead.heir or ""
    moves = [_move(part.file.path, old, new) for part in own if part.file.name == old]
    if gone.ref.kind == "file" and repo.workspace.exists(old):
        if posixpath.dirname(old) != posixpath.dirname(new):
            raise ToolrotError(f"{old}: to move it to another folder, use `git mv` and then `toolrot check --fix`")
        moves.append(Move(old, new))
    for link, target in (repo.listing.aliases | repo.listing.folder_aliases).items():
        # A link to the folder around it moves with it.
        if after_moves(target, moves) != target and not _is_under_a_linked_folder(repo, link, moves):
            raise ToolrotError(f"{link}: it links to {target}, and would lead nowhere; nothing was written")
    return [move for move in moves if not _is_under_a_linked_folder(repo, move.old, moves)]


def _move(path: str, old: str, new: str) -> Move:
    folder, name = posixpath.split(path)
    if posixpath.basename(folder) == old and not name.startswith(f"{old}."):
        return Move(folder, posixpath.join(posixpath.dirname(folder), new))
    return Move(path, posixpath.join(folder, new + name.removeprefix(old)))


def _is_under_a_linked_folder(repo: Repo, path: str, moves: Sequence[Move]) -> bool:
    """Return whether a path is only another way to something that moves, as when `.claude/skills` is a link."""
    moved = next((move.old for move in moves if after_moves(path, [move]) != path), None)
    folder = repo.workspace.root / posixpath.dirname(moved or "")
    return moved is not None and os.path.realpath(folder) != os.fspath(folder)


def _in_its_own_file(drafts: Drafts, part: Part, old: str, new: str) -> Iterator[Edit]:
    stated = name_in(part.file.path, drafts.source(part.file.path).text)
    if stated and stated["name"] == old:
        yield Edit(part.file.path, stated.start("name"), old, new)


def _in_rules(planner: Planner, drafts: Drafts, renamed: RenamedPart) -> Iterator[Edit]:
    """A rule in the user's home is for every project, so it is left as it is."""
    kind, spellings = drafts.repo.settings.part_kinds.get(renamed.kind), dict(renamed.spellings)
    for path in planner.harness.rule_files if kind else ():
        with suppress(ToolrotError, UnreadableError):
            if kind and drafts.is_writable(path) and (source := drafts.read(path)):
                found = (pattern for entry in planner.harness.entries(source) for pattern in patterns_in(entry, kind))
                yield from (Edit(path, start, text, spellings[text]) for start, text in found if text in spellings)


def _remaining(report: Report, moves: Sequence[Move]) -> Report:
    moved = (
        finding._replace(span=finding.span._replace(path=after_moves(finding.path, moves)), replacement=None, edits=())
        for finding in report.findings
    )
    return report._replace(findings=tuple(moved))
