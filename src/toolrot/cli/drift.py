"""`toolrot drift`."""

from argparse import Namespace
from pathlib import Path

from toolrot.cli.output import print_report
from toolrot.engine.parity import drift
from toolrot.engine.project import Project
from toolrot.engine.verdict import Selection, conclude
from toolrot.workspace.root import Workspace


def run(arguments: Namespace) -> int:
    project = Project(Workspace(Path.cwd()), arguments.config)
    found = drift(project, arguments.files, arguments.codex, subset=arguments.subset)
    report = conclude(project, found.results, Selection(arguments.select, arguments.ignore))
    print_report(report._replace(matrix=found.matrix, notes=found.notes, files_checked=found.files), arguments.format)
    return int(bool(report.findings))
