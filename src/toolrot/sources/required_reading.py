"""The docs that agents are made to read: what an instruction file imports, and what they are always told to follow.

A skill or a command that says "read" may well mean a record, as its input.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse

from toolrot.config.language import Language
from toolrot.facts.locations import places_meant
from toolrot.facts.scan import Scan
from toolrot.sources.repo import Repo

#: Claude Code follows imports so deep.
_MAX_HOPS = 4
_PAGE = r"(?<![\w./-])[\w./-]{1,200}\.mdx?\b"
_IMPORTS = r"(?<! \S ) @ \Z"
#: Before the path, in its sentence: "follow [our method]("
_SAYS_READ = r"(?i) \b <<reads>> \b (?: [^.;|] | \.\w ){0,80} \Z"


def required_reading(repo: Repo, scan: Scan) -> frozenset[str]:
    def in_doc(path: str) -> list[str]:
        leads = [_IMPORTS, _SAYS_READ] if repo.paths.is_always_loaded(path) else [_IMPORTS]
        return sorted(set(_pages_after(leads, scan.text(path), repo.settings.language)))

    found: set[str] = set()
    in_use = repo.select("in use", lambda _: list(filterfalse(repo.paths.is_archived, repo.instruction_files)))
    newest = [path for path in in_use if scan.kinds.get(path) == "doc"]
    for _ in range(_MAX_HOPS):
        named = ((path, page) for path, pages in scan.answers("required reading", newest, in_doc) for page in pages)
        places = (next(filter(scan.kinds.__contains__, places_meant(page, path)), None) for path, page in named)
        pages = {page for page in places if page and page not in found and not repo.paths.is_instruction(page)}
        found |= pages
        # A record that agents read does not make them read all that it cites.
        newest = sorted(page for page in pages if not repo.paths.is_past(page))
    return frozenset(found)


def _pages_after(leads: list[str], text: str, language: Language) -> Iterator[str]:
    for line in (line for line in text.split("\n") if ".md" in line):
        for page in re.finditer(_PAGE, line):
            if any(language[lead].search(line[max(page.start() - 100, 0) : page.start()]) for lead in leads):
                yield page[0]
