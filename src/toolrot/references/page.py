"""A file being searched, and what surrounds a hit in it."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from toolrot.config.paths import Kind
from toolrot.syntax import frontmatter, markdown
from toolrot.syntax.text import Source

#: Of one name in one file. A file with more is data, not a playbook.
MAX_HITS = 5000

_WINDOW = 400
_BLOCK_BREAK = re.compile(r"\n(?=[ \t>]*(?:\n|[-*+] |\d+[.)] |#|\||```|~~~))|(?<=[|])\n|^#.*\n", re.MULTILINE)
_SENTENCE_BREAK = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][*_\"')]*\s|[。！？]")
_PROSE_FENCES = ("", "text", "txt", "md", "markdown", "plain", "plaintext", "xml", "prompt")

# Keys and flags that list servers or tools, as `Hit.field` gives them.
SERVER_FIELDS = (
    r"(?:en|dis)abledmcp(?:json)?servers|(?:requires?)?mcp(?:s|servers?|name)?|server(?:name)?|value|allowed|excluded"
)
_TOOL_FIELDS = r"(?:(?:dis)?allowed|include|exclude|enabled|disabled)?tools|tool(?:name)?|matcher"
_KEY = re.compile(
    r"""(?<![\w-])(?:([A-Za-z][\w-]{2,24})\\?["']?[ \t]*[:=](?=[\s"'\[\\])|--([\w-]{1,20}[tT]ools)[ =])"""
)


class Page(Source):
    def __init__(self, path: str, text: str, kind: Kind = "doc", *, instructs: bool = False) -> None:
        super().__init__(path, text.replace("\u00a0", " "))
        self.kind = kind
        #: Agents load it by its name or its folder.
        self.instructs = instructs
        self.is_markdown = kind == "doc" and bool(re.search(r"(?i)\.(?:md[xc]?|markdown)\b|rules$", path))
        #: Some name has more hits than were looked at.
        self.crowded = False
        self._expected: set[int] = set()
        self._places: dict[int, markdown.Place] = {}

    @cached_property
    def body_start(self) -> int:
        return frontmatter.end(self.text) if self.kind == "doc" else 0

    @cached_property
    def vocabulary(self) -> set[str]:
        """The runs of letters and digits, to rule a name out without a search."""
        return set(re.findall(r"[A-Za-z0-9]+", self.text.replace("\\n", " ")))

    def hits(self, ranges: Iterable[tuple[int, int]]) -> "list[Hit]":
        """Hits that are made together share one parse of the Markdown."""
        found = [Hit(self, start, end) for start, end in islice(ranges, MAX_HITS)]
        self.crowded |= len(found) == MAX_HITS
        self._expected.update(hit.start for hit in found if hit.start not in self._places)
        return found

    def place(self, offset: int) -> markdown.Place:
        body = self.body_start
        if not self.is_markdown or offset < body:
            return markdown.Place()
        if offset not in self._places:
            wanted = {mark for mark in (offset, *self._expected) if mark >= body}
            found = markdown.places(self.text[body:], (mark - body for mark in wanted))
            self._places |= {mark: found.get(mark - body, markdown.Place()) for mark in wanted}
            self._expected.clear()
        return self._places[offset]


class Hit:
    """Some text that looks like a name. Everything here looks only a bounded distance from it."""

    def __init__(self, page: Page, start: int, end: int) -> None:
        self.page, self.start, self.end = page, start, end

    @property
    def text(self) -> str:
        return self.page.text[self.start : self.end].replace("\\", "")

    @property
    def before(self) -> str:
        return self.page.text[max(self.start - _WINDOW, 0) : self.start]

    @property
    def after(self) -> str:
        return self.page.text[self.end : self.end + _WINDOW]

    @property
    def line_before(self) -> str:
        return self.before.rpartition("\n")[2]

    @property
    def line_after(self) -> str:
        return self.after.partition("\n")[0]

    @property
    def place(self) -> markdown.Place:
        return self.page.place(self.start)

    def follows(self, pattern: str) -> re.Match[str] | None:
        """Whether the few words before the hit end with `pattern`."""
        return re.search(rf"(?:{pattern})\Z", self.before[-80:])

    def precedes(self, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.after)

    @property
    def glued_left(self) -> bool:
        """Whether the hit is only the end of a longer name."""
        if self.before.endswith("_") and not re.match(r"[^\n_]{0,200}(?<=\S)_(?![A-Za-z0-9])", "x" + self.after):
            return True  # With no `_` to close it, this is no emphasis.
        left = self.before[-3:].rstrip("_") if self.before.endswith("_") else self.before[-2:]
        return left != "\\n" and (_is_letter(left[-1:]) or (left[-1:] == "-" and left[-2:-1].strip() != ""))

    @property
    def glued_right(self) -> bool:
        right = self.after[:4].lstrip("\\_") if self.after.startswith(("_", "\\_")) else self.after[:2]
        return _is_letter(right.removeprefix("-")[:1])

    @property
    def in_url(self) -> bool:
        return bool(re.search(r"(?:://|www\.|\]\()[^\s)\]>\"'`]*\Z", self.line_before))

    @cached_property
    def code_span(self) -> tuple[str, str] | None:
        """The text on either side of the hit within its code span, if it is in one."""
        if "`" not in self.before or self.place.code is False:
            return None
        line = self.page.text[max(self.page.line_start(self.start), self.start - 5000) : self.start]
        if not self.place.code and not (len(re.findall("`+", line)) % 2 and "`" in self.line_after):
            return None
        return self.before.rpartition("`")[2], self.after.partition("`")[0]

    @property
    def in_block(self) -> bool:
        """In a fence, or in a file that is not prose."""
        return self.page.kind != "doc" or self.place.fence is not None

    @property
    def in_sample_config(self) -> bool:
        """In a fence that shows how to configure servers, and so speaks of no server in this project."""
        fenced = self.page.text[max(self.start - 3000, 0) : self.start].rpartition("```")[2]
        return self.place.fence is not None and bool(re.search(r'"mcpServers":\s*\{|\[mcp_servers\.', fenced))

    @property
    def in_prose(self) -> bool:
        """In sentences, which an unlabelled fence often holds too."""
        return self.page.kind == "doc" and (self.place.fence or "") in _PROSE_FENCES

    @property
    def set_off(self) -> bool:
        """Written as a name: alone in a code span, in bold or in quotes."""
        left, right = self.before[-1:], self.after[:2].lstrip(":")[:1]
        if not left or left + right not in ("``", "**", '""', "''", "“”", "‘’", "「」"):
            return False
        return self.code_span == ("", "") if left == "`" else not self.code_span and (left == "*" or self.in_prose)

    @cached_property
    def paragraph(self) -> tuple[str, str]:
        """The text on either side within the paragraph, list item or table row."""
        if self.in_block or self.start < self.page.body_start:
            return self.line_before, self.line_after
        if self.line_before.startswith("#"):
            return self.line_before, self.line_after
        breaks = _BLOCK_BREAK.split(self.before + "x")
        return breaks[-1][:-1], _BLOCK_BREAK.split("x" + self.after, maxsplit=1)[0][1:]

    @cached_property
    def sentence(self) -> tuple[str, str]:
        before, after = self.paragraph
        return _SENTENCE_BREAK.split(before)[-1], _SENTENCE_BREAK.split(after, maxsplit=1)[0]

    @cached_property
    def lead_in(self) -> str:
        """The line that introduces the list or table that the hit is in."""
        if not re.match(r"\s*(?:[-*+|]|\d+[.)])", self.line_before):
            return ""
        start = self.page.line_start(self.start)
        lines = [line for line in self.page.text[max(start - 4000, 0) : start].split("\n") if line.strip()]
        header = ""
        for line in reversed(lines):
            if not re.match(r"\s*(?:[-*+] |\||\d+[.)] )|  ", line):
                return f"{line} {header}" if header or line.rstrip("*_ ").endswith(":") or line[0] in "#*" else ""
            header = line if line.lstrip().startswith("|") else ""
        return header

    @cached_property
    def field(self) -> str:
        """The key or flag whose value or list holds the hit, in lower case without `-` and `_`."""
        if self.page.kind == "doc" and self.start >= self.page.body_start and not (self.in_block or self.code_span):
            return ""
        before = self.page.text[max(self.start - 3000, 0) : self.start]
        keys = list(_KEY.finditer(before))
        if not keys:
            return ""
        between = before[keys[-1].end() :]
        if re.search(r"[\]}`]| --", between):
            return ""
        listed = between.lstrip().startswith("[") or all(
            re.match(r"\s*(?:-|#|$)", line) for line in between.split("\n")[1:]
        )
        return re.sub(r"[-_]", "", (keys[-1][1] or keys[-1][2]).lower()) if listed else ""

    @property
    def in_tool_list(self) -> bool:
        return bool(re.fullmatch(_TOOL_FIELDS, self.field))

    @property
    def is_item(self) -> bool:
        """Whether the hit is a whole value or list item."""
        return bool(
            self.follows(r"""[\[,:=|"'-]\s*|[tT]ools """) and self.precedes(r"""\\?["']|[ \t]*(?:[,|\]}#\n]|\Z)""")
        )


def _is_letter(character: str) -> bool:
    """Scripts from CJK upwards put no space around a Latin name."""
    return character.isalnum() and character < "\u2e80"
