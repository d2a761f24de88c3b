"""Writes docs/rules.md from the manual that `toolrot rules` shows."""

from pathlib import Path

from toolrot.config.load import load_settings
from toolrot.config.manual import manual
from toolrot.report.rules import explain
from toolrot.workspace.root import Workspace

INTRO = """# Rules

`toolrot rules ID` prints each section below, and the tests run every example. Set a rule to `error`, `warning` or
`off` under [`rules:`](config.md). A finding that is only [likely](mentions.md) is at most a warning.

| Rule | Default | Finds |
|---|---|---|
"""

here = Path(__file__).parent
pages, severities = manual(), load_settings(Workspace(here)).severities
rows = "".join(f"| [`{rule}`](#{rule}) | {severities[rule]} | {page.summary} |\n" for rule, page in pages.items())
sections = (explain(rule, page, severities[rule]) for rule, page in pages.items())
(here / "rules.md").write_text("\n".join([INTRO + rows, *sections]), "utf-8", newline="\n")
