"""`toolrot retire`."""

from argparse import Namespace
from pathlib import Path

from toolrot.cli.output import say
from toolrot.engine.audit import parse_name
from toolrot.engine.setup import retire
from toolrot.workspace.root import Workspace


def run(arguments: Namespace) -> int:
    item = parse_name(arguments.name, arguments.tools)._replace(use=arguments.use)
    config, changed = retire(Workspace(Path.cwd()), arguments.config, item)
    done = f"Added `{arguments.name}` to {config}." if changed else f"{config} retires `{arguments.name}` already."
    say(f"{done} `toolrot check` lists what still names it.")
    return 0
