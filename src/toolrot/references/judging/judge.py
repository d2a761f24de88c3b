"""Gives each mention in a doc its outcome, and the reason for that."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple, get_args

from toolrot.config.judging import Outcome, Row
from toolrot.facts.fact import Gone, Instead, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.targets import SearchTarget
from toolrot.facts.tool_list import ToolList
from toolrot.references.doc import Doc
from toolrot.references.judging import (  # noqa: F401  They fill FEATURES.
    of_arguments,
    of_evidence,
    of_own_tools,
    of_packs,
    of_parts,
    of_servers,
    of_strays,
    of_time,
    of_tools,
)
from toolrot.references.judging.case import Case
from toolrot.references.mention import Mention
from toolrot.references.mentions import candidates, not_gone, qualified_mentions, strays
from toolrot.references.part_mentions import part_mentions

_OUTCOMES = get_args(Outcome)


class Judgement(NamedTuple):
    case: Case
    #: The first row that matches.
    row: Row

    @property
    def mention(self) -> Mention:
        return self.case.mention

    @property
    def fact(self) -> Gone | None:
        return self.case.gone

    @property
    def outcome(self) -> Outcome:
        return self.row.outcome

    @property
    def reason(self) -> str:
        return self.row.id

    @property
    def fails(self) -> bool:
        """Whether it is an error, or would be one if it were not history."""
        row = self.case.first_row("likely", "warning", "error") if self.outcome == "history" else self.row
        return row is not None and row.outcome == "error"


def judge(case: Case) -> Judgement:
    row = case.first_row(*_OUTCOMES)
    assert row is not None, "the last row matches everything"
    return Judgement(case, row)


def judge_gone(doc: Doc, facts: Facts, *, every_hit: bool = False) -> list[Judgement]:
    """Judge the places that may name something that is gone. `every_hit` keeps those that plainly do not."""
    found = candidates(doc, facts.gone_targets.within(doc.searchable), facts, every_hit=every_hit)
    defined_here = {mention.server for mention, _ in found if mention.form == "definition"}
    cases = _under_old_prefixes(doc, facts)
    taken = {case.hit.span for case in cases}
    for mention, target in found:
        gone = _removal_of(mention, facts)
        if gone and not (taken and mention.hit.span in taken):
            cases.append(Case(mention, target, facts, gone, defined_here))
    return list(map(judge, cases))


def judge_parts(doc: Doc, facts: Facts) -> list[Judgement]:
    """Judge the places that may name a skill, agent, command or file that is gone."""
    found = part_mentions(doc, facts) if facts.gone_parts else []
    return [judge(Case(mention, _target_of(mention), facts, gone)) for mention, gone in found]


def judge_strays(doc: Doc, facts: Facts, *, every_hit: bool = False) -> list[Judgement]:
    """Judge the words that a server's list of tools lacks. Each word gets the judgement that says the most.

    Without `every_hit`, a list from source is passed over where the doc has no name that the source is known to lack.
    """
    by_start: dict[int, Judgement] = {}
    for listed in facts.tool_lists:
        unknown = facts.unknown_to_source.get(listed.evidence.ref, ())
        if listed.evidence.origin is Origin.OWN_SOURCE and not (every_hit or any(map(doc.text.__contains__, unknown))):
            continue
        target = _target_of_list(listed, facts)
        for mention in not_gone(strays(doc, listed), facts):
            if mention.hit.start not in by_start or by_start[mention.hit.start].outcome == "other":
                by_start[mention.hit.start] = judge(Case(mention, target, facts, listed=listed))
    return list(by_start.values())


def strays_to_look_up(doc: Doc, listed: ToolList, facts: Facts) -> set[str]:
    """Return the words that the list lacks, and that no row decides before one asks about the server's source."""
    rows = list(takewhile(lambda row: "source_may_have_it" not in row.when, doc.settings.judging))
    rows, target = [row for row in rows if not row.forms or "stray" in row.forms], _target_of_list(listed, facts)
    cases = (Case(mention, target, facts, listed=listed) for mention in strays(doc, listed))
    return {case.hit.text for case in cases if not any(map(case.matches, rows))}


def judge_arguments(doc: Doc, facts: Facts) -> list[Judgement]:
    """Judge the keys and values that a call passes, and that its tool lacks."""
    from toolrot.references.argument_mentions import argument_mentions

    found = argument_mentions(doc, facts)
    return [judge(Case(passed.mention, _target_of(passed.mention), facts, passed=passed)) for passed in found]


def judge_live(doc: Doc, targets: Sequence[SearchTarget], facts: Facts) -> list[Judgement]:
    """Judge the mentions of `targets`, with no regard to what is gone."""
    judged = (judge(Case(mention, target, facts)) for mention, target in candidates(doc, targets, facts))
    return _without_others(judged)


def judge_all(doc: Doc, facts: Facts) -> list[Judgement]:
    """Return one judgement for each place that names a server or a tool, gone or not, in the order of the text."""
    targets = [*facts.gone_targets.within(doc.searchable), *facts.callable_targets.within(doc.searchable)]
    cases = [Case(mention, target, facts) for mention, target in candidates(doc, targets, facts)]
    cases += [Case(mention, _target_of(mention), facts) for mention in qualified_mentions(doc, facts)]
    by_start: dict[int, Judgement] = {}
    for judgement in _without_others([*judge_gone(doc, facts), *judge_strays(doc, facts), *judge_parts(doc, facts)]):
        by_start.setdefault(judgement.mention.hit.start, judgement)
    for case in cases:
        if case.hit.start not in by_start and case.first_row("other") is None:
            by_start[case.hit.start] = judge(case)
    return [by_start[start] for start in sorted(by_start)]


def find_mentions(doc: Doc, targets: Sequence[SearchTarget], facts: Facts) -> list[Mention]:
    """Return the mentions of `targets`, history or not, for a rule that has its own reason to report them."""
    cases = (Case(mention, target, facts) for mention, target in candidates(doc, targets, facts))
    return [case.mention._replace(exact=case.is_exact) for case in cases if case.first_row("other") is None]


def _without_others(judgements: Iterable[Judgement]) -> list[Judgement]:
    return [judgement for judgement in judgements if judgement.outcome != "other"]


def _target_of(mention: Mention) -> SearchTarget:
    """Return a target for a qualified name or a part, which needs nothing to be known of a server."""
    return SearchTarget(mention.server, "unique")


def _target_of_list(listed: ToolList, facts: Facts) -> SearchTarget:
    return SearchTarget(listed.server, facts.servers.name_kind(listed.server), frozenset(listed.evidence.names))


def _under_old_prefixes(doc: Doc, facts: Facts) -> list[Case]:
    """Return the names under a prefix that one of the repository's plugins had, before it or its server was renamed."""
    old = facts.removals.in_plugins
    mentions = qualified_mentions(doc, facts) if old else ()
    return [
        Case(mention, _target_of(mention), facts, old[mention.prefix]) for mention in mentions if mention.prefix in old
    ]


def _removal_of(mention: Mention, facts: Facts) -> Gone | None:
    """Return the fact that makes the mention stale: that its server is gone, or else that its tool is."""
    removals, path = facts.removals, mention.hit.doc.path
    whole = removals.of_server(mention.server, path)
    if mention.form == "phrase" and not whole:
        with_phrases = (gone for gone in removals.by_server[mention.server] if gone.traces.phrases)
        return next((gone for gone in with_phrases if gone.scope.covers(path)), None)
    single = removals.of_tool(mention.server, mention.whole_tool, path) if mention.whole_tool else None
    if whole is None or single is None:
        return whole or single
    if single.qualified_only and mention.form == "bare":
        return whole
    is_only_on_this_machine = whole.origin is Origin.HOME_BACKUP
    # A server's new name changes nothing about a bare tool name.
    is_renamed_away = mention.form == "bare" and whole.instead.heir is not None
    if is_only_on_this_machine or is_renamed_away:
        return single
    if single.instead.use:  # The team's advice on the tool says more than that on its server.
        return whole._replace(instead=Instead(whole.instead.heir, use=single.instead.use))
    return whole
