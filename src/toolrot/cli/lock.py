"""`toolrot lock`."""

from argparse import Namespace
from pathlib import Path

from toolrot.cli.output import say
from toolrot.cli.progress import progress_bar
from toolrot.engine.locking import refresh
from toolrot.engine.project import Project
from toolrot.errors import ToolrotError
from toolrot.report.text import safe
from toolrot.workspace.root import Workspace


def run(arguments: Namespace) -> int:
    project = Project(Workspace(Path.cwd()), arguments.config)
    with progress_bar(after=0) as progress:
        saved, write = dict(arguments.saved), not arguments.check
        outcome = refresh(
            project, arguments.servers, saved, write=write, timeout=arguments.timeout, say=say, progress=progress
        )
    for line in outcome.lines:
        print(safe(line), flush=True)
    if outcome.changed:
        say("Wrote toolrot.lock." if write else "toolrot.lock is out of date; run `toolrot lock`.")
    if outcome.failures:
        raise ToolrotError("\n".join(outcome.failures))
    if not outcome.changed:
        say("toolrot.lock is up to date.")
    return int(outcome.changed and not write)
