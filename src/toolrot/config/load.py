"""Loads the config and its packs, and reports all of their mistakes at once."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from toolrot.config.mistakes import Vocabulary, mistakes_in
from toolrot.config.parsed import ParsedFiles
from toolrot.config.settings import BuiltIn, Settings
from toolrot.errors import ParseError, ToolrotError
from toolrot.syntax import yaml
from toolrot.syntax.text import Source
from toolrot.syntax.tree import Tree, as_dict
from toolrot.workspace import files
from toolrot.workspace.installation import RULES_FOLDER
from toolrot.workspace.memo import Memo
from toolrot.workspace.root import CONFIG_NAMES, Workspace


def config_path(workspace: Workspace, given: str | None) -> Path:
    """The config that was named, or the one at the root, which need not exist."""
    if given is not None:
        return workspace.argument(given)
    found = [workspace.root / name for name in CONFIG_NAMES if workspace.exists(name)]
    if len({files.real(path) for path in found}) > 1:
        raise ToolrotError(f"both {' and '.join(CONFIG_NAMES)} exist; merge them into one, or name one with --config")
    return found[0] if found else workspace.root / CONFIG_NAMES[0]


def load_settings(workspace: Workspace, given: str | None = None, memo: Memo | None = None) -> Settings:
    parsed = ParsedFiles(memo)
    parse = parsed.parse
    # The tests validate the built-in packs.
    built_in = BuiltIn(
        parse(built_in_pack("builtin.yaml")),
        [parse(built_in_pack(name)) for name in ("core.yaml", "review.yaml")],
        partial(parsed.merged, "language", partial(built_in_packs, "language")),
        partial(parsed.merged, "servers", partial(built_in_packs, "servers")),
        partial(parse, built_in_pack("judging.yaml")),
        partial(parse, built_in_pack("parts.yaml")),
    )
    loader = _Loader(workspace, partial(parse, with_positions=True))
    path = config_path(workspace, given)
    if given is not None or os.path.islink(path) or workspace.exists(path):
        loader.load(path)
    if not loader.trees and not loader.problems:
        return Settings(built_in, [])
    defined = [rule for tree in loader.trees for rule in as_dict(tree.get("define"))]
    known = Vocabulary(list(built_in.rules.value), defined, built_in.word_lists)
    # A file's own mistakes come before those of the packs that it names.
    problems = [text for tree in reversed(loader.trees) for text in mistakes_in(tree, parsed, known)]
    problems += loader.problems
    if problems:
        raise ToolrotError("\n".join(problems))
    return Settings(built_in, loader.trees)


def built_in_pack(name: str) -> Source:
    """A file of `rules/`, not yet parsed."""
    with open(os.path.join(RULES_FOLDER, name), "rb") as stream:
        return Source(f"rules/{name}", stream.read().decode().replace("\r\n", "\n"))


def built_in_packs(folder: str) -> list[Source]:
    """The files in and below a folder of `rules/`, not yet parsed."""
    found = []
    for name in sorted(os.listdir(os.path.join(RULES_FOLDER, folder))):
        path = f"{folder}/{name}".removeprefix("/")
        if name.endswith(".yaml"):
            found.append(built_in_pack(path))
        elif "." not in name:
            found += built_in_packs(path)
    return found


def parse_pack(source: Source) -> Tree:
    """A config or pack that is valid by itself. The rules and word lists that it names are not looked up."""
    tree = _parsed(source, yaml.parse)
    if problems := mistakes_in(tree, ParsedFiles()):
        raise ToolrotError("\n".join(problems))
    return tree


def _parsed(source: Source, parse: Callable[[Source], Tree]) -> Tree:
    try:
        tree = parse(source)
    except ParseError as error:
        raise ToolrotError(f"{source.span(error.offset)}: {error}") from None
    if isinstance(tree.value, dict | None):
        # A section whose entries are all commented out is as good as absent.
        tree.value = {key: value for key, value in (tree.value or {}).items() if value is not None}
    return tree


class _Loader:
    def __init__(self, workspace: Workspace, parse: Callable[[Source], Tree]) -> None:
        self.workspace, self._parse = workspace, parse
        #: Not yet validated. A pack comes before the file that names it.
        self.trees: list[Tree] = []
        self.problems: list[str] = []
        self._seen: set[Path] = set()

    def load(self, path: Path) -> None:
        if files.real(path) in self._seen:
            return
        self._seen.add(files.real(path))
        try:
            tree = _parsed(self.workspace.require(path), self._parse)
        except ToolrotError as error:
            self.problems.append(str(error))
            return
        self._load_packs(tree, path.parent)
        self.trees.append(tree)

    def _load_packs(self, tree: Tree, folder: Path) -> None:
        for name, key in tree.strings("packs"):
            path = self.workspace.locate(name) if name.startswith("~/") else folder / name
            if (inside := self.workspace.contents(path)) is not None:
                for pack in inside:
                    if pack.suffix in (".yaml", ".yml"):
                        self.load(pack)
            elif self.workspace.exists(path):
                self.load(path)
            else:
                self.problems.append(f"{tree.span(*key)}: `packs`: expected a file or folder at {name}")
