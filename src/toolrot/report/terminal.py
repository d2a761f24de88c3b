"""Output for people. rich only ever gets `Text`, so nothing from a file is read as markup."""

from collections.abc import Iterator

from rich.box import SIMPLE_HEAD
from rich.cells import cell_len
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from toolrot.model import Finding, Matrix, Report, Reviewed, plural
from toolrot.report.text import by_name, reasons, remarks, safe, safe_lines, tally, trimmed, usage_note

_SEVERITY = {"error": "bold red", "warning": "bold yellow"}
_STATE = {"on": "green", "differs": "yellow", "absent": "red", "off": "red", "invalid": "red", "unknown": "dim"}
_GUTTER = "blue"


def show(report: Report, console: Console) -> None:
    if report.matrix and report.matrix.rows:
        console.print(_matrix(report.matrix))
    said: set[tuple[object, ...]] = set()
    for finding in report.findings:
        # An audit has hundreds of findings with one cause. Saying it once keeps the list readable.
        cause = finding.rule, finding.server, finding.related, finding.help, finding.snippet
        _finding(finding, console, explain=cause not in said)
        said.add(cause)
    for item in report.reviews:
        if item.usage is not None:
            console.print(_calls(item))
    if len(report.findings) > 3:
        for table in _by_name(report):
            console.print(table, "")
    for label, text in remarks(report):
        console.print(_hanging(Text(f"{label}:", "yellow" if label == "skipped" else "cyan"), _marked(text)))
    style = "bold red" if report.errors else "bold yellow" if report.findings else "bold green"
    console.print(Text(tally(report), style))


def _finding(finding: Finding, console: Console, *, explain: bool) -> None:
    style, number = _SEVERITY[finding.severity], str(finding.line)
    pad = " " * len(number)
    console.print(Text.assemble((f"{finding.severity}[{finding.rule}]", style), ": ", _marked(finding.message, "bold")))
    console.print(Text.assemble((f"{pad}--> ", _GUTTER), safe(str(finding.span))), soft_wrap=True)
    if finding.excerpt:
        room = max(console.width - len(number) - 6, 20)
        text, start, width = trimmed(finding.excerpt, room)
        if cell_len(text) > room + 2:  # Wide characters take two cells each.
            text, start, width = trimmed(finding.excerpt, room // 2)
        source = Text(text)
        source.stylize(style, start, start + width)
        console.print(Text.assemble((f"{number} | ", _GUTTER), source), soft_wrap=True)
        if width:
            marks = " " * cell_len(text[:start]) + "^" * cell_len(text[start : start + width])
            console.print(Text.assemble((f"{pad} | ", _GUTTER), (marks, style)), soft_wrap=True)
    notes = [*reasons(finding), *([f"help: {finding.help}"] if finding.help else [])] if explain else []
    for note in notes + ([f"fix: {finding.replacement}"] if finding.replacement else []):
        console.print(_hanging(Text(f"{pad} =", _GUTTER), _marked(note)))
    if finding.snippet and explain:
        lead = "" if finding.server else f"{pad}   A passing block looks like this:\n"
        console.print(Text(lead, "dim"), end="")
        # Not wrapped or padded, so that it can be copied.
        console.print(
            Text("\n".join(f"    {line}" for line in safe_lines(finding.snippet).split("\n")), "green"), soft_wrap=True
        )
    console.print()


def _marked(text: str, style: str = "") -> Text:
    marked = Text(safe(text), style)
    marked.highlight_regex(r"`[^`]+`", "cyan")
    return marked


def _hanging(label: Text, body: Text) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(label, body)
    return grid


def _matrix(matrix: Matrix) -> Table:
    table = Table(box=SIMPLE_HEAD, pad_edge=False)
    for title in ("server", *matrix.columns):
        table.add_column(Text(safe(title).replace(" (", "\n", 1).removesuffix(")")), overflow="fold")
    for name, states in matrix.rows.items():
        table.add_row(Text(safe(name), "bold"), *(Text(state, _STATE[state]) for state in states))
    return table


def _calls(item: Reviewed) -> Group:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(overflow="fold")
    for usage in item.usage or ():
        style = "yellow" if usage.failed or usage.missing else ""
        grid.add_row(Text(f"  {safe(usage.tool)}"), Text(usage_note(usage), style))
    return Group(Text(f"{'Calls' if item.usage else 'No calls'} in {safe(item.path)}", "bold"), grid, "")


def _by_name(report: Report) -> Iterator[Table]:
    for name, counts in by_name(report).items():
        grid = Table.grid(padding=(0, 2))
        grid.add_column(justify="right")
        grid.add_column(overflow="fold")
        total = Text.assemble((safe(name), "bold cyan"), f" in {plural(len(counts), 'file')}")
        grid.add_row(Text(str(counts.total()), "bold"), total)
        for path, count in counts.most_common():
            grid.add_row(Text(str(count)), Text(f"  {safe(path)}"))
        yield grid
