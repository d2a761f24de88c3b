"""Piped output: one line per finding on stdout, and everything else on stderr."""

from collections.abc import Iterator

from toolrot.model import Finding, Report
from toolrot.report.text import reasons, remarks, safe, safe_lines, tally, usage_note


def render(report: Report) -> str:
    return "".join(f"{safe(line(finding))}\n" for finding in report.findings)


def line(finding: Finding) -> str:
    details = "; ".join(filter(None, (*reasons(finding), finding.help)))
    return f"{finding.span}: {finding.severity}[{finding.rule}]: {finding.message}" + (
        f" [{details}]" if details else ""
    )


def summary(report: Report) -> str:
    return "".join(f"{safe_lines(part)}\n" for part in _summary(report))


def _summary(report: Report) -> Iterator[str]:
    snippets = {finding.snippet: finding for finding in report.findings if finding.snippet}
    for snippet, finding in snippets.items():
        title = f"For `{finding.server}`, {finding.help}" if finding.server else "A passing block looks like this"
        yield f"\n{safe(title)}:\n{snippet}\n"
    for item in report.reviews:
        yield from (safe(f"{item.path}: {usage.tool}: {usage_note(usage)}") for usage in item.usage or ())
    yield from (safe(f"{label}: {text}") for label, text in remarks(report))
    yield tally(report)
