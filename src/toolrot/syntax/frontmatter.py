"""Markdown frontmatter, read key by key because real ones are often not valid YAML."""

import re
from typing import Any

from toolrot.errors import ParseError
from toolrot.syntax import yaml
from toolrot.syntax.text import Source

_BLOCK = re.compile(r"\s*---[ \t]*\n(?:.*\n){0,2000}?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


def end(text: str) -> int:
    """The offset at which the body starts: 0 where there is no frontmatter."""
    match = _BLOCK.match(text)
    return match.end() if match else 0


def value(text: str, key: str) -> Any:
    """The value of a top-level key, or None. A value that is not YAML is returned as it is written."""
    entry = rf"^{re.escape(key)}[ \t]*:(.*(?:\n(?:[ \t#].*|-[ \t].*|(?=\n)))*)"
    match = re.search(entry, text[: end(text)], re.MULTILINE)
    if not match:
        return None
    try:
        return yaml.parse(Source("", match[0])).get(key)
    except ParseError:
        return match[1].strip()
