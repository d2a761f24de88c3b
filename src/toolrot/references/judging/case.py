"""One mention before the judge, and how a row of the table is tried on it."""

from collections.abc import Callable, Collection
from functools import cached_property, wraps
from typing import TYPE_CHECKING

from toolrot.config.judging import Outcome, Row
from toolrot.facts.fact import Gone, Origin
from toolrot.facts.facts import Facts
from toolrot.facts.targets import SearchTarget, SearchWord
from toolrot.facts.tool_list import ToolList
from toolrot.references.mention import Mention

if TYPE_CHECKING:
    from toolrot.references.argument_mentions import Passed

Feature = Callable[["Case"], bool]

#: By the name that the table uses.
FEATURES: dict[str, Feature] = {}


class Case:
    def __init__(
        self,
        mention: Mention,
        target: SearchTarget,
        facts: Facts,
        gone: Gone | None = None,
        defined_here: Collection[str] = (),
        listed: ToolList | None = None,
        passed: "Passed | None" = None,
    ) -> None:
        self.mention, self.hit, self.doc = mention, mention.hit, mention.hit.doc
        #: What was looked for: the server, and what is known of its name and its tools.
        self.target = target
        self.facts = facts
        #: What says that it is gone. None for a name that is still there.
        self.gone = gone
        self.origin: Origin | None = gone.origin if gone else None
        #: The servers that the doc defines for itself.
        self.defined_here = defined_here
        #: The server's tools, for a name that is none of them.
        self.listed = listed
        #: The call, for an argument or a value that its tool lacks.
        self.passed = passed
        #: The features that have been worked out.
        self.known: dict[str, bool] = {}

    def first_row(self, *outcomes: Outcome) -> Row | None:
        """Return the first row that matches, among those with one of `outcomes`."""
        rows = self.doc.settings.judging
        return next((row for row in rows if row.outcome in outcomes and self.matches(row)), None)

    @cached_property
    def is_exact(self) -> bool:
        return self.first_row("likely") is None

    @cached_property
    def word(self) -> SearchWord:
        """What is known of a bare tool name or a phrase. A phrase may be wrapped over two lines."""
        text = self.mention.tool or self.hit.text
        return self.target.words.get(text) or self.target.words[" ".join(text.split())]

    @cached_property
    def new_names(self) -> tuple[str | None, str | None]:
        """What the server and the tool are called now. None for one that is gone for good."""
        mention, removals, path = self.mention, self.facts.removals, self.doc.path
        if self.gone and self.gone.namespace:
            return removals.final_prefix(mention.prefix), mention.tool
        tool = removals.final_tool(mention.server, mention.whole_tool, path) if mention.whole_tool else mention.tool
        return removals.final_server(mention.server, path), tool

    @property
    def heir(self) -> str | None:
        """The new name of what is gone."""
        if self.gone is None:
            return None
        if self.gone.ref.is_part:
            return self.facts.gone_parts.heir_of(self.gone)
        server, tool = self.new_names
        return tool if self.gone.ref.tool else server

    def matches(self, row: Row) -> bool:
        if row.forms and self.mention.form not in row.forms:
            return False
        return all(FEATURES[name](self) for name in row.when) and not any(FEATURES[name](self) for name in row.unless)


def feature(function: Callable[[Case], object]) -> Feature:
    """Let the table ask whether `function` gives a true value. It is worked out once for a case, when first asked."""
    name = function.__name__

    @wraps(function)
    def holds(case: Case) -> bool:
        if name not in case.known:
            case.known[name] = bool(function(case))
        return case.known[name]

    FEATURES[name] = holds
    return holds
