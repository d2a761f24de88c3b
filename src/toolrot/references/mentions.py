"""Finds the places in one doc that may name some servers, and gives each its form."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from toolrot.clients import spelling
from toolrot.clients.qualified import Qualified
from toolrot.facts.facts import Facts
from toolrot.facts.ref import Ref
from toolrot.facts.targets import SearchTarget, SearchWord, name_matches, word_pattern
from toolrot.facts.tool_list import ToolList
from toolrot.references import forms
from toolrot.references.config_text import outside_entries
from toolrot.references.doc import Doc
from toolrot.references.hit import Hit, hits
from toolrot.references.mention import Mention

#: ".find_route" or "_find_route", after a server's name
_JOINED_NAME = r"(?: :: | -- | \\_ | [-_./:(] ) ( (?: [\w-] | \\_ ){1,100} )"
#: After a name, what no tool, list or key can be: more letters, " and so on", ".com/"
_ONLY_PROSE = r"[A-Za-z0-9] | [ ] \w | \. \w+ /"
#: From so many words on, listing a doc's own words costs less than searching it for each.
_MANY_WORDS = 60
_FILE_SUFFIX = r"\. (?: md | json ) \b"


def qualified_mentions(doc: Doc, facts: Facts) -> list[Mention]:
    """Return every `mcp__` name, under the server that it spells."""
    return outside_entries(doc, _qualified(doc, facts), facts)


def candidates(
    doc: Doc, targets: Sequence[SearchTarget], facts: Facts, *, every_hit: bool = False
) -> list[tuple[Mention, SearchTarget]]:
    """Return each place that may name a target, in the order of the text.

    Without `every_hit`, those that the first rows of the judging table would turn down are left out, to save time.
    """
    if not targets:
        return []
    by_server = defaultdict(list)
    for target in targets:
        by_server[Ref.of(target.server)].append(target)
    qualified = _qualified(doc, facts)
    found = [
        (mention._replace(ref=Ref.of(target.server, mention.tool)), target)
        for mention in qualified
        for target in by_server.get(mention.ref.root) or _under_a_longer_key(mention, targets, facts)
    ]
    taken = _Ranges(qualified)
    # All hits are gathered before any is looked at, so that the Markdown is parsed once.
    names = [(hit, target) for target in targets for hit in _name_hits(doc, target, taken, every_hit)]
    words = [(hit, target, word) for target in targets for hit, word in _word_hits(doc, target, taken, facts)]
    named = [(forms.of_server_name(hit, target), target) for hit, target in names]
    found += [pair for pair in named if _is_wanted(*pair, every_hit)]
    taken = _Ranges([mention for mention, _ in named if mention.tool])
    found += [(forms.of_word(hit, target, word), target) for hit, target, word in words if hit.start not in taken]
    kept = set(outside_entries(doc, [mention for mention, _ in found], facts))
    return sorted((pair for pair in found if pair[0] in kept), key=lambda pair: pair[0].hit.start)


def _under_a_longer_key(mention: Mention, targets: Sequence[SearchTarget], facts: Facts) -> list[SearchTarget]:
    """Return the servers that `mcp__burrow-north__` may be a second key of, where nothing accounts for that key."""
    key = spelling.key(mention.server)
    shorter = [t for t in targets if t.whole and t.is_distinct and key.startswith(f"{spelling.key(t.server)}_")]
    is_unknown = facts.servers.is_unknown(mention.server) and not facts.removals.has(mention.ref.root)
    return shorter if is_unknown and not mention.namespace else []


def strays(doc: Doc, listed: ToolList) -> list[Mention]:
    """Return the words that may be meant as tools of the list, and that it lacks."""
    found = hits(doc, (match.span() for match in listed.strays(doc.text))) if doc.kind == "doc" else []
    named = (hit for hit in found if forms.is_a_name_of_its_own(hit, SearchWord(hit.text)))
    return [Mention(hit, Ref.of(listed.server, hit.text), "stray", tool_at=(hit.start, hit.end)) for hit in named]


def _is_wanted(mention: Mention, target: SearchTarget, every_hit: bool) -> bool:
    """Return false for a server's name alone, where only its tools matter or the file is source code."""
    if mention.form == "prose":
        return target.whole and mention.hit.doc.kind != "source"
    return mention.form != "fragment" or every_hit


def not_gone(mentions: Sequence[Mention], facts: Facts) -> list[Mention]:
    """Return those that no removal explains, so that one cause gives one finding."""
    removals = facts.removals
    return [
        mention
        for mention in mentions
        if not removals.covers(mention.server, mention.tool, mention.hit.doc.path)
        and mention.prefix not in removals.in_plugins
    ]


@lru_cache(maxsize=1)  # Each check of the doc in hand asks.
def _qualified(doc: Doc, facts: Facts) -> list[Mention]:
    by_server: dict[str, list[Qualified]] = defaultdict(list)
    for name in facts.qualified_names.find(doc.text):
        by_server[name.server].append(name)
    found = []
    for names in by_server.values():
        for hit, name in zip(hits(doc, ((name.start, name.end) for name in names)), names, strict=False):
            if not (hit.in_url or hit.precedes(_FILE_SUFFIX)):
                found.append(_from_qualified(hit, name))
    return sorted(found, key=lambda mention: mention.hit.start)


def _from_qualified(hit: Hit, name: Qualified) -> Mention:
    ref = Ref.of(name.server, name.tool)
    return Mention(hit, ref, "qualified", name.server_at, name.tool_at, name.partial, name.namespace)


def _name_hits(doc: Doc, target: SearchTarget, taken: "_Ranges", every_hit: bool) -> list[Hit]:
    matches: Iterable[re.Match[str]] = name_matches(target.server, doc.text)
    if target.by_tools_only:
        after = doc.language[_JOINED_NAME]
        joined = ((match, after.match(doc.text, match.end())) for match in matches)
        matches = (match for match, tool in joined if tool and tool[1].replace("\\", "") in target.words)
    elif (old_lines := target.prose_lines) is not None and not every_hit:
        only_prose = doc.language[_ONLY_PROSE]
        matches = (
            match
            for match in matches
            if not only_prose.match(doc.text, match.end()) or doc.line_digest_at(match.start()) in old_lines
        )
    return hits(doc, (match.span() for match in matches if match.start() not in taken))


def _word_hits(doc: Doc, target: SearchTarget, taken: "_Ranges", facts: Facts) -> Iterator[tuple[Hit, SearchWord]]:
    if doc.kind == "source" and doc.path not in facts.project.prompt_files:
        return
    is_few = len(target.words) < _MANY_WORDS
    for text, word in target.words.items():
        parts = _parts_of(text)
        if all(part in doc.text for part in parts) if is_few else doc.vocabulary.issuperset(parts):
            found = (Hit(doc, *match.span()) for match in re.finditer(word_pattern(text), doc.text))
            likely = (hit for hit in found if hit.start not in taken and forms.is_a_name_of_its_own(hit, word))
            yield from ((hit, word) for hit in hits(doc, ((hit.start, hit.end) for hit in likely)))


@lru_cache(maxsize=4096)
def _parts_of(word: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", word)


class _Ranges:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._ranges = sorted((mention.hit.start, mention.hit.end) for mention in mentions)

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._ranges, offset, key=lambda pair: pair[0])
        return index > 0 and offset < self._ranges[index - 1][1]
