"""The manual of the rules as Markdown, for `toolrot rules` and for docs/rules.md."""

from collections.abc import Mapping

from toolrot.config.manual import RulePage


def explain(rule: str, page: RulePage, severity: str) -> str:
    parts = [f"## {rule}", f"{page.summary}. Severity: {severity}.", page.explanation.strip()]
    parts += [f"`toolrot {page.run}` reports it for:", _files(page.fails), "It passes with:", _files(page.passes)]
    return "\n\n".join(parts) + "\n"


def _files(files: Mapping[str, str]) -> str:
    return "```text\n" + "\n".join(f"--- {path}\n{text.rstrip()}" for path, text in files.items()) + "\n```"
