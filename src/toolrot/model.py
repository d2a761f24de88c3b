"""The values that pass between layers.

Records are named tuples throughout: importing `dataclasses` costs as much as starting Python.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

#: The key of a baseline's version, by which a scan knows one under any name and leaves it out.
BASELINE_KEY = "toolrot_baseline"

Severity = Literal["error", "warning"]
Confidence = Literal["exact", "likely"]
Trait = Literal[
    "about-entry",  # It is about a server's entry in a config, which is never quoted.
    "about-reply",  # It is about a reviewer's output, which cannot suppress it.
    "about-file",  # It is about a whole file that the team chose, so being history is no excuse.
    "lists-history",  # Its findings that are excused as history are listed apart.
    "needs-history",  # Without git's whole history it may miss things, so its suppressions are not called unused.
    "promotable",  # Setting it to `error` makes errors of exact mentions with weaker evidence too.
]


class Span(NamedTuple):
    """A place on one line. Lines and columns start at 1 and count characters."""

    path: str
    line: int = 1
    column: int = 1
    width: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Related(NamedTuple):
    """A second place that explains a finding."""

    span: Span
    message: str


class Excerpt(NamedTuple):
    """The part of a line that is safe to show, and where the hit is in it."""

    text: str
    start: int
    width: int


class Edit(NamedTuple):
    """Replace `old` with `new`. `start` is an offset in the file's text as `Source` has it: no BOM, `\\n` line ends."""

    path: str
    start: int
    #: What must still stand there, which guards against a change made meanwhile.
    old: str
    new: str
    #: False for an edit that only `--unsafe-fixes` makes.
    safe: bool = True
    #: Of the whole text that the edit was made for, where `old` is too little to guard it. A missing file is empty.
    checksum: int | None = None


class Cause(NamedTuple):
    """What went away. Many findings can share one."""

    #: Of the server, or of the part.
    name: str
    #: None where the whole server is gone.
    tool: str | None = None
    heir: str | None = None
    #: What seems to have taken its place.
    successor: str | None = None
    #: `server`, or a kind of part.
    kind: str = "server"


class Example(NamedTuple):
    #: The command that judges it.
    run: str
    #: The files of a project in which the rule fires, and those that differ in one where it does not.
    fails: Mapping[str, str]
    passes: Mapping[str, str]


class Rule(NamedTuple):
    """An entry of `rules/builtin.yaml`, or of a team's `define:`."""

    id: str
    #: `error`, `warning` or `off`.
    severity: str
    #: The key in `CHECKS` of the code that finds it.
    check: str
    summary: str
    explanation: str
    traits: frozenset[Trait] = frozenset()
    #: What a team's rule tells its check.
    options: Mapping[str, Any] = {}
    example: Example | None = None
    #: The team set its severity under `rules:`.
    is_chosen: bool = False


class Finding(NamedTuple):
    """One problem. Checks fill in the facts; the verdict adds severity, excerpt and fingerprint."""

    rule: str
    span: Span
    message: str
    server: str | None = None
    tool: str | None = None
    confidence: Confidence = "exact"
    replacement: str | None = None
    related: tuple[Related, ...] = ()
    help: str | None = None
    #: Text to paste: a config block, or a passing RESULT block.
    paste: str | None = None
    #: The evidence is too indirect to fail a commit.
    advisory: bool = False
    historical: bool = False
    #: It is history by its file or its section, and not by its own sentence alone.
    in_record: bool = False
    #: It is about a server's entry in a client config, which is never quoted.
    is_entry: bool = False
    severity: Severity = "error"
    excerpt: Excerpt | None = None
    fingerprint: str = ""
    #: What `--fix` does about it.
    edits: tuple[Edit, ...] = ()
    cause: Cause | None = None
    #: Only this user's home folder shows it, so it fails no gate and goes into no baseline.
    personal: bool = False
    #: The change in hand caused it. None where that is not known, or where the command looks at no change.
    new: bool | None = None
    #: Its line is new and names what the team has retired, so it is an error even if the mention is only likely.
    defies_retirement: bool = False
    #: The skill, agent, command or file that it is about, as `skill:name`.
    part: str | None = None

    @property
    def subject(self) -> str | None:
        return self.server or self.part

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column


class Skip(NamedTuple):
    """Something that could not be checked."""

    check: str
    reason: str
    #: `--strict` fails without it, since the project asked for this check by name.
    required: bool = False
    #: A config that would have been compared is absent or broken, so drift may have gone unseen.
    lacks_config: bool = False
    #: Without it the change in hand cannot be seen, so `check` fails.
    hides_the_change: bool = False


class Matrix(NamedTuple):
    """The state of each server in each compared config."""

    columns: tuple[str, ...]
    rows: dict[str, tuple[str, ...]]


class Usage(NamedTuple):
    """How often a reviewer called one tool."""

    tool: str
    calls: int
    failed: int
    missing: int


class Reviewed(NamedTuple):
    """A reviewer output that was judged. `usage` is None where only its text was available."""

    path: str
    usage: tuple[Usage, ...] | None


class Report(NamedTuple):
    """The result of a command."""

    findings: tuple[Finding, ...] = ()
    historical: tuple[Finding, ...] = ()
    skipped: tuple[Skip, ...] = ()
    files_checked: int = 0
    notes: tuple[str, ...] = ()
    #: Servers that docs name and no config declares.
    undeclared: tuple[str, ...] = ()
    matrix: Matrix | None = None
    reviews: tuple[Reviewed, ...] = ()
    #: Every rule that the project has, by id.
    rules: Mapping[str, Rule] = {}
    #: The command to which a user adds `--fix` for these findings.
    command: str = "toolrot check"

    @property
    def shared(self) -> tuple[Finding, ...]:
        """The findings that do not depend on this user's home folder."""
        return tuple(finding for finding in self.findings if not finding.personal)

    @property
    def blind_spots(self) -> tuple[Skip, ...]:
        """Why the change in hand could not be seen. With any of these, having no findings proves nothing."""
        return tuple(skip for skip in self.skipped if skip.hides_the_change)

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")


class Package(NamedTuple):
    """What a server definition runs: a package, an image, an executable or an endpoint."""

    name: str
    version: str | None = None
    #: False for a bare executable or script, which may wrap anything.
    published: bool = True
    #: `name` is the host and path of a remote server.
    is_address: bool = False


class ToolSchema(NamedTuple):
    """What `toolrot.lock` keeps of one tool."""

    #: The top-level ones. None if the server gave no schema.
    arguments: tuple[str, ...] | None = None
    #: By argument, the values of its `enum`.
    values: Mapping[str, tuple[str, ...]] = {}
    #: It takes other arguments too.
    is_open: bool = False
    #: Of its description, by which it is known under a new name.
    digest: str = ""


class Locked(NamedTuple):
    """A server's entry in `toolrot.lock`."""

    tools: tuple[str, ...]
    removed: tuple[str, ...] = ()
    span: Span = Span("toolrot.lock")
    #: By tool. A tool that is not here may take any argument.
    signatures: Mapping[str, ToolSchema] = {}
    #: For some of those that were removed, the tool's new name.
    renamed: Mapping[str, str] = {}


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def first_few(names: Sequence[str]) -> str:
    """`a, b, c and 2 more`"""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def is_personal(path: str) -> bool:
    """Whether a reported path lies outside the repository."""
    return path.startswith(("~/", "/")) or path[1:3] == ":/"
