"""The files of `rules/` as JSON, which the build makes just as it makes bytecode. A first run then parses no YAML.

Each is found by a digest of its text, so a file that was edited since is simply not here.
"""

import json
from collections.abc import Iterable
from functools import cache

from toolrot.syntax import yaml
from toolrot.syntax.text import Source
from toolrot.workspace.installation import RULES_FOLDER
from toolrot.workspace.memo import digest

LOCATION = RULES_FOLDER / "prebuilt.cache"


def as_json(text: str, with_positions: bool) -> str:
    """Return a YAML text's value and its positions."""
    tree = yaml.parse(Source("", text))
    return json.dumps([tree.value, tree.positions if with_positions else None])


def write(sources: Iterable[Source]) -> None:
    lines = (f"{digest(source.text)} {as_json(source.text, with_positions=False)}\n" for source in sources)
    LOCATION.write_text("".join(lines), "ascii")


def find(text: str) -> str | None:
    """Return `as_json` of a built-in file's text, without positions."""
    return _by_digest().get(digest(text))


@cache
def _by_digest() -> dict[str, str]:
    lines = LOCATION.read_text("ascii").splitlines() if LOCATION.exists() else []
    return {key: value for key, _, value in (line.partition(" ") for line in lines)}
