"""The words that docs put as tools of the repository's own server, and that its source does not declare."""

from collections.abc import Iterator
from itertools import filterfalse

from toolrot.clients.spelling import is_plain_words
from toolrot.facts.fact import Origin
from toolrot.facts.facts import Facts
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.facts.tool_list import ToolList
from toolrot.references.doc import Doc
from toolrot.sources.repo import Repo
from toolrot.workspace.memo import digest


def undeclared_tools(repo: Repo, facts: Facts, scan: Scan) -> Iterator[Ref]:
    for listed in facts.tool_lists:
        if listed.evidence.origin is Origin.OWN_SOURCE:
            yield from (Ref.of(listed.server, name) for name in sorted(_lacked_by(listed, repo, facts, scan)))


def _lacked_by(listed: ToolList, repo: Repo, facts: Facts, scan: Scan) -> set[str]:
    def in_doc(path: str) -> list[str]:
        from toolrot.references.judging.judge import strays_to_look_up

        doc = Doc(path, repo.text(path), repo.settings, "doc")
        return sorted(filter(is_plain_words, strays_to_look_up(doc, listed, facts)))

    docs = [path for path in sorted(scan.holding(listed.needles)) if scan.kinds[path] == "doc"]
    evidence, name_kind = listed.evidence, facts.servers.name_kind(listed.server)
    question = f"strays {listed.server} {name_kind} {evidence.complete} {digest(*evidence.names, *evidence.unlisted)}"
    answers = scan.answers(question, filterfalse(repo.paths.is_history, docs), in_doc)
    return {name for _, names in answers for name in names}
