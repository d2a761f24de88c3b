"""Where this copy of toolrot has its rules, and what tells it from another copy."""

import os
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
#: Wheels carry the rules inside the package. An editable install finds them in the checkout.
RULES_FOLDER = PACKAGE / "rules" if (PACKAGE / "rules").is_dir() else PACKAGE.parent.parent / "rules"


@cache
def code_stamp() -> str:
    """Return a text that stays the same while none of this copy's modules and rules is touched."""
    statuses = (entry.stat() for entry in _files())
    return hex(hash(tuple((status.st_size, status.st_mtime_ns, status.st_ino) for status in statuses)))


@cache
def code_digest() -> str:
    """Return a digest of the modules and rules, which pre-commit's copy and an editor's share if they are the same."""
    total = blake2b(digest_size=16)
    for entry in _files():
        with open(entry.path, "rb", buffering=0) as stream:
            total.update(stream.readall())
    return total.hexdigest()


def _files() -> Iterator[os.DirEntry[str]]:
    yield from _below(os.fspath(PACKAGE), (".py",))
    yield from _below(os.fspath(RULES_FOLDER), (".yaml", ".json"))


def _below(folder: str, suffixes: tuple[str, ...]) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        in_order = sorted(entries, key=lambda entry: entry.name)
    for entry in in_order:
        if entry.name.endswith(suffixes):
            yield entry
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _below(entry.path, suffixes)
