"""Some text that looks like a name, and what surrounds it."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from toolrot.model import Span
from toolrot.references.doc import Doc
from toolrot.syntax import markdown

#: Of one name in one file. A file with more is data, not a playbook.
MAX_HITS = 5000

_WINDOW = 400
_QUOTE_PAIRS = ("``", "**", '""', "''", "“”", "‘’", "「」")

_BLOCK_BREAK = r"""(?m)
    \n (?= [ \t>]* (?: \n | [-*+][ ] | \d+[.)][ ] | \# | \| | ``` | ~~~ ) )  # before a blank line, item or fence
  | (?<= \| ) \n                                                             # after a table row
  | ^ \# .* \n                                                               # a heading
"""
#: The ". " in "Run it. Then", but not in "e.g. this".
_SENTENCE_BREAK = r"""(?<! \be\.g ) (?<! \bi\.e ) [.!?] [*_"')]* \s | [。！？]"""
#: The `_` that closes "_name and more_".
_CLOSING_UNDERSCORE = r"[^\n_]{0,200} (?<=\S) _ (?! [A-Za-z0-9] )"
#: "https://example.com/", or the target of a Markdown link, up to the hit.
_OPEN_URL = r"""(?: :// | www\. | \]\( ) [^\s)\]>"'`]* \Z"""
_SERVER_TABLE = r""" "mcpServers": \s* \{ | \[mcp_servers\. """
_STARTS_ITEM_OR_ROW = r"\s* (?: [-+|] | \* (?! \* ) | \d+[.)] )"
_INSIDE_LIST_OR_TABLE = r"\s* (?: [-*+][ ] | \| | \d+[.)][ ] ) | [ ]{2}"
_BEFORE_ITEM = r"""[\[,:=|"'-] \s* | [tT]ools[ ]"""
_AFTER_ITEM = r"""\\? ["'] | [ \t]* (?: [,|\]}#\n] | \Z )"""


def hits(doc: Doc, ranges: Iterable[tuple[int, int]]) -> "list[Hit]":
    """The hits of one name. Hits that are made before any is judged share one parse of the Markdown."""
    found = [Hit(doc, start, end) for start, end in islice(ranges, MAX_HITS)]
    doc.is_crowded |= len(found) == MAX_HITS
    doc.expect(hit.start for hit in found)
    return found


class Hit:
    """Everything here looks only a bounded distance from the hit. Patterns are those of `config.language`."""

    def __init__(self, doc: Doc, start: int, end: int) -> None:
        self.doc, self.start, self.end = doc, start, end
        self.language = doc.language

    @property
    def text(self) -> str:
        return self.doc.text[self.start : self.end].replace("\\", "")

    @property
    def span(self) -> Span:
        return self.doc.span(self.start, self.end)

    @property
    def before(self) -> str:
        return self.reach_back(_WINDOW)

    @property
    def after(self) -> str:
        return self.doc.text[self.end : self.end + _WINDOW]

    @property
    def line_before(self) -> str:
        return self.before.rpartition("\n")[2]

    @property
    def line_after(self) -> str:
        return self.after.partition("\n")[0]

    @property
    def place(self) -> markdown.Place:
        return self.doc.place(self.start)

    def reach_back(self, characters: int) -> str:
        return self.doc.text[max(self.start - characters, 0) : self.start]

    def follows(self, pattern: str) -> re.Match[str] | None:
        """Whether the few words before the hit end with `pattern`."""
        return self.language[f"(?:{pattern}\n)\\Z"].search(self.reach_back(80))

    def precedes(self, pattern: str) -> re.Match[str] | None:
        return self.language[pattern].match(self.after)

    @property
    def glued_left(self) -> bool:
        """Whether the hit is only the end of a longer name."""
        before = self.reach_back(3)
        if before.endswith("_") and not self.language[_CLOSING_UNDERSCORE].match("x" + self.after):
            return True  # With no `_` to close it, this is no emphasis.
        left = before.rstrip("_") if before.endswith("_") else before[-2:]
        return left != "\\n" and (_is_letter(left[-1:]) or (left[-1:] == "-" and left[-2:-1].strip() != ""))

    @property
    def glued_right(self) -> bool:
        right = self.after[:4].lstrip("\\_") if self.after.startswith(("_", "\\_")) else self.after[:2]
        return _is_letter(right.removeprefix("-")[:1])

    @property
    def in_url(self) -> bool:
        return bool(self.language[_OPEN_URL].search(self.line_before.rpartition(" ")[2]))

    @cached_property
    def code_span(self) -> tuple[str, str] | None:
        """The text on either side of the hit within its code span, if it is in one."""
        if "`" not in self.before or self.place.code is False:
            return None
        if not self.place.code:
            line = self.reach_back(5000).rpartition("\n")[2]
            if len(re.findall("`+", line)) % 2 == 0 or "`" not in self.line_after:
                return None
        return self.before.rpartition("`")[2], self.after.partition("`")[0]

    @property
    def opens_code_span(self) -> bool:
        return self.code_span is not None and not self.code_span[0]

    @property
    def in_block(self) -> bool:
        """In a fence, or in a file that is not prose."""
        return self.doc.kind != "doc" or self.place.fence is not None

    @property
    def in_settings(self) -> bool:
        """In frontmatter, or in a file of settings or a script."""
        return self.doc.kind == "data" or self.start < self.doc.body_start

    @property
    def in_sample_page(self) -> bool:
        """In a fence of Markdown, which shows a reply, a report or another project's page."""
        return self.place.fence in ("markdown", "md")

    @property
    def in_comment(self) -> bool:
        """On a line of settings or of a script that is commented out."""
        return self.doc.kind == "data" and self.line_before.lstrip().startswith(("#", "//"))

    @property
    def in_heading(self) -> bool:
        return self.doc.is_markdown and self.line_before.startswith("#") and self.place.fence is None

    @property
    def column_title(self) -> str:
        """The title of its column, if it is in the body of a table."""
        if not self.line_before.lstrip().startswith("|") or "|" not in self.lead_in:
            return ""
        titles = self.lead_in[self.lead_in.index("|") :].split("|")
        column = self.line_before.count("|")
        return titles[column] if column < len(titles) else ""

    @property
    def in_sample_config(self) -> bool:
        """In a fence that shows how to configure servers, and so speaks of no server in this project."""
        if self.place.fence is None:
            return False
        return bool(self.language[_SERVER_TABLE].search(self.reach_back(3000).rpartition("```")[2]))

    @property
    def in_prose(self) -> bool:
        """In sentences, which an unlabelled fence often holds too."""
        fence = self.place.fence
        return self.doc.kind == "doc" and (not fence or fence in self.language.words("prose_fences"))

    @property
    def is_quoted(self) -> bool:
        """Written as a name: alone in a code span, in bold or in quotes."""
        left, right = self.reach_back(1), self.after[:2].lstrip(":")[:1]
        if not left or left + right not in _QUOTE_PAIRS:
            return False
        if left == "`":
            return self.code_span == ("", "")
        return not self.code_span and (left == "*" or self.in_prose)

    @cached_property
    def paragraph(self) -> tuple[str, str]:
        """The text on either side within the paragraph, list item or table row."""
        if self.in_block or self.start < self.doc.body_start or self.line_before.startswith("#"):
            return self.line_before, self.line_after
        # An `x` stands in for the hit, so that a break beside it is seen for what it is.
        breaks = self.language[_BLOCK_BREAK]
        return breaks.split(self.before + "x")[-1][:-1], breaks.split("x" + self.after, maxsplit=1)[0][1:]

    @cached_property
    def sentence(self) -> tuple[str, str]:
        (before, after), breaks = self.paragraph, self.language[_SENTENCE_BREAK]
        return breaks.split(before)[-1], breaks.split(after, maxsplit=1)[0]

    @cached_property
    def lead_in(self) -> str:
        """The line that introduces the list or table that the hit is in, and the table's header."""
        if not self.language[_STARTS_ITEM_OR_ROW].match(self.line_before):
            return ""
        start = self.doc.line_start(self.start)
        lines = [line for line in self.doc.text[max(start - 4000, 0) : start].split("\n") if line.strip()]
        header = ""
        for line in reversed(lines):
            if not self.language[_INSIDE_LIST_OR_TABLE].match(line):
                introduces = header or line.rstrip("*_ ").endswith(":") or line[0] in "#*"
                return f"{line} {header}" if introduces else ""
            header = line if line.lstrip().startswith("|") else ""
        return header

    @cached_property
    def field(self) -> str:
        """The key or flag whose value or list holds the hit, in lower case without `-` and `_`."""
        if self.doc.kind == "doc" and self.start >= self.doc.body_start and not (self.in_block or self.code_span):
            return ""
        return self.doc.fields.at(self.start)

    @property
    def in_tool_list(self) -> bool:
        return self.field in self.language.words("tool_fields")

    @property
    def is_item(self) -> bool:
        """Whether the hit is a whole value or list item."""
        return bool(self.follows(_BEFORE_ITEM) and self.precedes(_AFTER_ITEM))


def _is_letter(character: str) -> bool:
    """Scripts from CJK upwards put no space around a Latin name."""
    return character.isalnum() and character < "\u2e80"
