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
    project = Project(workspace, arguments.config, tracked=arguments.tracked)
    enabled, wanted = selection.enabled(project.settings), scope_of(project, arguments.paths)

    def was_checked(rule: str, path: str) -> bool:
        return rule in enabled and wanted(path)

    def run_once(project: Project) -> Report:
        with progress_bar() as progress:
            options = {"since": arguments.since, "codex": arguments.codex}
            report = check(project, arguments.paths, selection=selection, progress=progress, **options)
        if arguments.baseline is None:
            return report
        accepted = baseline.read(workspace.require(workspace.argument(arguments.baseline)))
        return baseline.apply(report, accepted, was_checked)

    report = run_with_fixes(arguments, project, run_once)
    if (target := arguments.write_baseline) is not None:
        baseline.write(report, workspace.argument(target), target, was_checked)
        say(f"Wrote {plural(len(report.findings), 'finding')} to {target}.")
        return 0
    print_report(report, "summary" if arguments.diff else arguments.format)
    incomplete = any(skip.required for skip in report.skipped)
    return int(bool(report.errors or (arguments.strict and (report.findings or incomplete))))
