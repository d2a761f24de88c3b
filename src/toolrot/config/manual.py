"""The manual of the rules. The tests run its examples, and docs/rules.md is made from it."""

from pathlib import Path
from typing import NamedTuple

from toolrot.syntax import yaml
from toolrot.workspace import files


class RulePage(NamedTuple):
    summary: str
    explanation: str
    #: The command that judges the example.
    run: str
    #: The files of a project in which the rule fires, and those that differ in one where it does not.
    fails: dict[str, str]
    passes: dict[str, str]


def manual() -> dict[str, RulePage]:
    pages = yaml.parse(files.require_source(Path(__file__).with_suffix(".yaml"), "manual.yaml")).value
    return {rule: RulePage(**page) for rule, page in pages.items()}
