"""`toolrot check`."""

from argparse import Namespace
from pathlib import Path

from toolrot.cli.fixing import run_with_fixes
from toolrot.cli.output import print_report, say
from toolrot.cli.progress import progress_bar
from toolrot.engine import baseline
from toolrot.engine.check import check, scope_of
from toolrot.engine.project import Project
from toolrot.engine.verdict import Selection
from toolrot.model import Report, plural
from toolrot.workspace.root import Workspace


def run(arguments: Namespace) -> int:
    workspace, selection = Workspace(Path.cwd()), Selection(arguments.select, arguments.ignore)
    accepted = (
        None if arguments.baseline is None else baseline.read(workspace.require(workspace.argument(arguments.baseline)))
    )

    def run_once() -> Report:
        project = Project(workspace, arguments.config, tracked=arguments.tracked)
        with progress_bar() as progress:
            report = check(
                project,
                arguments.paths,
                since=arguments.since,
                codex=arguments.codex,
                selection=selection,
                progress=progress,
            )
        if accepted is None:
            return report
        enabled, wanted = selection.enabled(project.settings), scope_of(project, arguments.paths)
        return baseline.apply(report, accepted, lambda rule, path: rule in enabled and wanted(path))

    report = run_with_fixes(arguments, workspace, run_once)
    if arguments.write_baseline is not None:
        baseline.write(report, workspace.argument(arguments.write_baseline), arguments.write_baseline)
        say(f"Wrote {plural(len(report.findings), 'finding')} to {arguments.write_baseline}.")
        return 0
    print_report(report, "summary" if arguments.diff else arguments.format)
    incomplete = any(skip.required for skip in report.skipped)
    return int(bool(report.errors or (arguments.strict and (report.findings or incomplete))))
