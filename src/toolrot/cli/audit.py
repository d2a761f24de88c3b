"""`toolrot audit`."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from itertools import takewhile
from pathlib import Path

from toolrot.cli import options
from toolrot.cli.fixing import run_with_fixes
from toolrot.cli.output import print_report
from toolrot.cli.progress import progress_bar
from toolrot.model import Finding, Report, Span, is_personal
from toolrot.run.audit import audit
from toolrot.run.selection import Selection
from toolrot.sources.declared import parse_name
from toolrot.sources.repo import Repo
from toolrot.workspace.root import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help=options.NAME_HELP)
    options.add_listed(parser, "--tools", "A,B", "the server's tools, so that their bare names are found")
    parser.add_argument("--home", action="store_true", help="read your own instruction files too")
    parser.add_argument("--repo", action="append", metavar="DIR", help="audit this repository (repeatable)")
    options.add_fixing(parser)
    options.add_reporting(parser)


def run(arguments: Namespace) -> int:
    workspaces = {(workspace := Workspace(Path(name).expanduser())).root: workspace for name in arguments.repo or ["."]}
    # Paths in the report start at the folder that holds all of the repositories.
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*(r.parts for r in workspaces), strict=False))))
    reports: dict[str, Report] = {}
    for root, workspace in workspaces.items():
        prefix = "".join(f"{part}/" for part in root.parts[shared:])
        reports[prefix] = _audit_one(arguments, workspace, prefix, home=arguments.home and not reports)
    report = _merged(reports)._replace(command=_as_typed(arguments))
    print_report(report, "summary" if arguments.diff else arguments.format)
    return int(bool(report.findings))


def _as_typed(arguments: Namespace) -> str:
    """Return the command with all that decides its findings, since `check` does not know these names."""
    lists = {"--tools": arguments.tools, "--repo": arguments.repo, "--select": arguments.select}
    lists |= {"--ignore": arguments.ignore, "--config": [arguments.config]}
    flags = [f"{flag}={value}" for flag, values in lists.items() for value in values or () if value]
    return shlex.join(["toolrot", "audit", *arguments.names, *flags, *(["--home"] if arguments.home else [])])


def _audit_one(arguments: Namespace, workspace: Workspace, prefix: str, *, home: bool) -> Report:
    audited = [parse_name(name, arguments.tools) for name in arguments.names]
    config = arguments.config and os.path.abspath(os.path.expanduser(arguments.config))

    def run_once(repo: Repo) -> Report:
        selection = Selection(arguments.select, arguments.ignore)
        with progress_bar() as progress:
            return audit(repo, audited, home=home, selection=selection, progress=progress)

    return run_with_fixes(arguments, Repo(workspace, config), run_once, prefix)


def _merged(reports: dict[str, Report]) -> Report:
    """One report, with each path under its repository's folder and each home file once."""

    def gather(field: str) -> tuple[Finding, ...]:
        found = [_prefixed(finding, prefix) for prefix, report in reports.items() for finding in getattr(report, field)]
        unique = {(finding.span, finding.rule): finding for finding in found}.values()
        return tuple(sorted(unique, key=lambda finding: (is_personal(finding.path), finding.span)))

    skipped = (
        s._replace(reason=prefix + s.reason) if s.check == "files" else s
        for prefix, r in reports.items()
        for s in r.skipped
    )
    return Report(
        gather("findings"),
        gather("historical"),
        tuple(dict.fromkeys(skipped)),
        sum(report.files_checked for report in reports.values()),
        tuple(f"{prefix[:-1]}: {note}" if prefix else note for prefix, r in reports.items() for note in r.notes),
        rules={name: rule for report in reports.values() for name, rule in report.rules.items()},
    )


def _prefixed(finding: Finding, prefix: str) -> Finding:
    def moved(span: Span) -> Span:
        return span._replace(path=prefix + span.path) if span.path and not is_personal(span.path) else span

    related = tuple(item._replace(span=moved(item.span)) for item in finding.related)
    return finding._replace(span=moved(finding.span), related=related)
