"""The few causes behind many findings, each with its one next step."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from toolrot.model import Finding, Report, plural
from toolrot.report.text import has_old_and_new, needs_unsafe_fix, reasons

_MANY = 12


class Group(NamedTuple):
    """The findings of one rule about one server, which the change in hand either caused or did not."""

    findings: Sequence[Finding]
    title: str
    #: How we know, where it is the same for all of them.
    reason: str | None
    step: str

    @property
    def files(self) -> Counter[str]:
        return Counter(finding.path for finding in self.findings)

    @property
    def extent(self) -> str:
        return f"{plural(len(self.findings), 'finding')} in {plural(len(self.files), 'file')}"

    @property
    def by_tool(self) -> list[tuple[str | None, list[Finding]]]:
        """Each tool with its findings, errors first. None stands for the server itself, and is last."""
        found: dict[str | None, list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda finding: finding.severity != "error"):
            found.setdefault(finding.tool, []).append(finding)
        return sorted(found.items(), key=lambda item: (item[0] is None, -len(item[1])))

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


def groups(report: Report) -> list[Group]:
    """Those of the change in hand come first, then those with errors, and then the largest."""
    by_cause: dict[tuple[str, str | None, bool], list[Finding]] = {}
    for finding in report.findings:
        by_cause.setdefault((finding.rule, finding.subject, bool(finding.new)), []).append(finding)
    found, is_mixed = [], has_old_and_new(report)
    for (_, _, is_new), own in by_cause.items():
        age = ", from before this change" if is_mixed and not is_new else ""
        found.append(Group(own, _title(own, report) + age, _reason(own), _step(own, report.command)))
    return sorted(found, key=lambda group: (not group.findings[0].new, not group.has_errors, -len(group.findings)))


def opens_with_causes(report: Report) -> bool:
    """Where nearly every finding has a cause of its own, a list of causes would only say everything twice."""
    count = len(report.findings)
    return count > _MANY and count >= 2 * len({(finding.rule, finding.subject) for finding in report.findings})


def _title(findings: Sequence[Finding], report: Report) -> str:
    first = findings[0]
    if cause := first.cause:
        if not cause.tool:
            return f"`{cause.name}` is now `{cause.heir}`" if cause.heir else f"`{cause.name}` is gone"
        return f"`{cause.name}` no longer has {_tools(findings)}"
    if len({finding.message for finding in findings}) == 1:
        return first.message
    summary = report.rules[first.rule].summary
    about = f" ({_tools(findings)})" if all(finding.tool for finding in findings) else ""
    return f"`{first.server}`: {summary[0].lower()}{summary[1:]}{about}" if first.server else summary


def _tools(findings: Sequence[Finding]) -> str:
    names = [f"`{tool}`" for tool, _ in Counter(finding.tool for finding in findings).most_common()]
    return f"{', '.join(names[:3])} and {len(names) - 3} more" if len(names) > 4 else ", ".join(names)


def _reason(findings: Sequence[Finding]) -> str | None:
    distinct = {"; ".join(reasons(finding)) for finding in findings}
    return next(filter(None, distinct), None) if len(distinct) == 1 else None


def _step(findings: Sequence[Finding], command: str) -> str:
    first = findings[0]
    fixable = sum(finding.replacement is not None for finding in findings)
    if fixable == len(findings):
        return f"run `{command} --fix`"
    if fixable + sum(map(needs_unsafe_fix, findings)) == len(findings):
        return f"run `{command} --fix --unsafe-fixes`, read what it changed, and rewrite any that are left"
    helps = {finding.help for finding in findings}
    advice = first.help if len(helps) == 1 else None
    if fixable:
        return f"run `{command} --fix` for {fixable} of them, and rewrite the rest"
    if first.cause:
        return f"rewrite or delete these lines; {advice}" if advice else "rewrite or delete these lines"
    return advice or f"see `toolrot rules {first.rule}`"


def first_of_each_cause(findings: Sequence[Finding]) -> list[bool]:
    """For each finding, whether it is the first to give its reasons and its help."""
    said: set[tuple[object, ...]] = set()
    firsts = []
    for finding in findings:
        cause = finding.rule, finding.subject, finding.related, finding.help, finding.paste
        firsts.append(cause not in said)
        said.add(cause)
    return firsts
