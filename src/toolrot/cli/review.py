"""`toolrot review`."""

import sys
from argparse import Namespace
from pathlib import Path

from toolrot.cli.output import print_report
from toolrot.engine.project import Project
from toolrot.engine.review import review
from toolrot.engine.verdict import Selection
from toolrot.workspace.root import Workspace


def run(arguments: Namespace) -> int:
    project, selection = (
        Project(Workspace(Path.cwd()), arguments.config),
        Selection(arguments.select, arguments.ignore),
    )
    report = review(project, arguments.files, arguments.transcript, sys.stdin.buffer, selection)
    print_report(report, arguments.format)
    return int(bool(report.findings))
