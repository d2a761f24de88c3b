"""What the docs said of a server just before it left: its tools' names, and which lines were already there."""

import re
from collections import defaultdict
from collections.abc import Iterator

from toolrot.clients import spelling
from toolrot.clients.qualified import TOKEN
from toolrot.clients.spelling import stem, words_of
from toolrot.facts.digests import line_digest
from toolrot.facts.fact import EarlierText, Fact, Gone, Members, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.ref import Ref
from toolrot.facts.scan import Scan
from toolrot.facts.targets import is_short, name_pattern
from toolrot.model import Related, Span
from toolrot.sources.committed_lines import lines_with
from toolrot.sources.repo import Repo
from toolrot.sources.written import tools_by_server
from toolrot.workspace.memo import digest

#: Each costs a search of one whole commit. Older removals go without, so only their exact mentions are found.
_MAX_COMMITS = 12

#: For each server, its qualified names in a commit, and a digest of each line there that names it.
_Found = dict[str, tuple[list[str], list[str]]]


def before_removal(repo: Repo, facts: Facts, _: Scan) -> Iterator[Fact]:
    """Cleaning up the qualified mentions of a server must not hide the bare names that were learned from them."""
    git = repo.workspace.git
    by_commit: dict[str, list[str]] = defaultdict(list)
    for gone in facts.of_kind(Gone):
        if (commit := gone.traces.commit) and not gone.ref.tool:
            by_commit[(repo.base.commit or "") if commit == "HEAD" else commit].append(gone.ref.name)
    by_commit.pop("", None)
    if not (git and by_commit):
        return
    newest = {f"{commit} {digest(*servers)}": commit for commit, servers in list(by_commit.items())[-_MAX_COMMITS:]}

    def search(keys: list[str]) -> dict[str, _Found]:
        commits = {key: newest[key] for key in keys}
        words = {_word_of(server) for commit in commits.values() for server in by_commit[commit]}
        # Source counts too: the list of tools that a program allows its agent names them in full.
        lines = lines_with(git, words, commits.values(), lambda path: repo.paths.kind(path) is not None)
        return {key: _found_in(lines[commit], by_commit[commit]) for key, commit in commits.items()}

    inputs = [git.extent, repo.settings_key]
    for found in repo.memo.of_objects("earlier-docs", newest, search, inputs=inputs).values():
        for server, (tokens, lines) in found.items():
            tools = tools_by_server(tokens, facts).get(spelling.key(server), ())
            why = Related(Span(""), "the docs named it before it left")
            yield Members(Ref.of(server), Origin.DOCS, why, tuple(sorted(tools)), former=True)
            yield EarlierText(Ref.of(server), Origin.DOCS, why, frozenset(lines))


def _word_of(server: str) -> str:
    """Return a word that each line which names the server has."""
    return "mcp" if is_short(server) else max(words_of(stem(server)) or [server], key=len).lower()


def _found_in(committed: list[str], servers: list[str]) -> _Found:
    by_word = defaultdict(list)
    for server in servers:
        by_word[_word_of(server)].append(server)
    tokens: dict[str, set[str]] = defaultdict(set)
    lines: dict[str, set[str]] = defaultdict(set)
    any_word = re.compile("|".join(map(re.escape, sorted(by_word, key=len, reverse=True))))
    for line in set(committed):
        if not (words := set(any_word.findall(line.lower()))):
            continue
        for token in (found.decode("utf-8", "replace") for found in TOKEN.findall(line.encode())):
            tokens[spelling.key(token.removeprefix("mcp__").partition("__")[0])].add(token)
        for server in (server for word in words for server in by_word[word][:50]):
            if name_pattern(server).search(line):
                lines[server].add(line_digest(line))
    return {server: (sorted(tokens[spelling.key(server)]), sorted(lines[server])) for server in servers}
