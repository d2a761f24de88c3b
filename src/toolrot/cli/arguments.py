"""The command line."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from toolrot import __version__
from toolrot.errors import ToolrotError

FORMATS = ("text", "json", "sarif", "github", "markdown")
_NAME_HELP = "server, server/tool, old=new or server/old=new"


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # With a fixed width, argparse need not import shutil to ask for the terminal's.
        super().__init__(allow_abbrev=False, formatter_class=partial(HelpFormatter, width=80), **options)

    def error(self, message: str) -> NoReturn:
        raise ToolrotError(f"{message}\nsee `{self.prog} --help`")


def parse(argv: Sequence[str]) -> Namespace:
    parser = _Parser(
        prog="toolrot",
        description="Find the docs, prompts and configs that still name a removed MCP server or tool.",
        epilog="Exit codes: 0 clean, 1 findings, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"toolrot {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, add_arguments) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in argv[:1]:
            add_arguments(command)
            return command.parse_intermixed_args(argv[1:], Namespace(command=name))
    if not argv:
        parser.print_help(sys.stderr)
    return parser.parse_args(argv)


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files and folders")
    parser.add_argument("--since", metavar="REF", help="treat removals since the merge base with REF as errors")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--tracked", action="store_true", help="leave out files that git does not track")
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument("--baseline", metavar="FILE", help="hide the findings that FILE records")
    baseline.add_argument("--write-baseline", metavar="FILE", help="record the present findings in FILE")
    _codex(parser)
    _fixing(parser)
    _reporting(parser)


def _audit(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help=_NAME_HELP)
    _listed(parser, "--tools", "A,B", "the server's tools, so that their bare names are found")
    parser.add_argument("--home", action="store_true", help="read your own instruction files too")
    parser.add_argument("--repo", action="append", metavar="DIR", help="audit this repository (repeatable)")
    _fixing(parser)
    _reporting(parser)


def _drift(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="client configs; the first is the reference")
    parser.add_argument("--subset", action="store_true", help="let later configs hold more servers than the first")
    _codex(parser)
    _reporting(parser)


def _review(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a reply, a transcript or a folder of them; - is stdin"
    )
    parser.add_argument("--transcript", metavar="FILE", help="take the evidence from this transcript's calls")
    _reporting(parser)


def _hook(parser: ArgumentParser) -> None:
    parser.add_argument("--always", action="store_true", help="on Stop, judge a reply with no RESULT block too")
    _config(parser)


def _lock(parser: ArgumentParser) -> None:
    parser.add_argument("servers", nargs="*", metavar="SERVER", help="only these servers")
    saved = "read a saved tools/list result or Claude Code init line instead (repeatable)"
    parser.add_argument(
        "--from", dest="saved", action="append", type=_pair, default=[], metavar="SERVER=FILE", help=saved
    )
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the lock is out of date")
    parser.add_argument(
        "--timeout", type=_seconds, default=60.0, metavar="SECONDS", help="for each server (default 60)"
    )
    _config(parser)


def _retire(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=_NAME_HELP)
    _listed(parser, "--tools", "A,B", "the server's tools, so that their bare names are found")
    parser.add_argument("--use", metavar="TEXT", help="what to use instead")
    _config(parser)


def _rules(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="ID", help="explain this rule")
    _config(parser)


def _codex(parser: ArgumentParser) -> None:
    parser.add_argument("--codex", metavar="FILE", help="use FILE in place of ~/.codex/config.toml")


def _fixing(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="rewrite exact mentions of what was renamed")
    parser.add_argument("--diff", action="store_true", help="print what --fix would change, and write nothing")


def _reporting(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="the report's format (default text)")
    _listed(parser, "--select", "RULES", "run only these rules")
    _listed(parser, "--ignore", "RULES", "leave out these rules")
    _config(parser)


def _config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="use FILE in place of .toolrot.yaml")


def _listed(parser: ArgumentParser, flag: str, metavar: str, summary: str) -> None:
    def split(text: str) -> list[str]:
        return [item.strip() for item in text.split(",") if item.strip()]

    parser.add_argument(flag, type=split, action="extend", default=[], metavar=metavar, help=summary)


def _pair(text: str) -> tuple[str, str]:
    server, _, path = text.partition("=")
    if not (server and path):
        raise ArgumentTypeError("expected SERVER=FILE")
    return server, path


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise ArgumentTypeError("expected a number of seconds above 0")
    return float(text)


_COMMANDS = {
    "check": ("the gate: run every enabled rule on the repository", _check),
    "audit": ("after a removal, list what still names the server or tool", _audit),
    "drift": ("compare the servers that each client loads", _drift),
    "review": ("judge reviewer outputs and transcripts", _review),
    "hook": ("judge a reviewer as a Stop or SubagentStop hook", _hook),
    "lock": ("record each server's real tools in toolrot.lock", _lock),
    "retire": ("add a retirement to .toolrot.yaml", _retire),
    "init": ("write a starting .toolrot.yaml from the repository and its history", lambda _: None),
    "rules": ("list the rules, or explain one", _rules),
}
