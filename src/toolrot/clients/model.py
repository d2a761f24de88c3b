"""A client, and a server as that client understands it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from toolrot.clients.values import Dialect, Value
from toolrot.model import Finding, Span
from toolrot.syntax.text import Source
from toolrot.syntax.tree import Tree


class Client(NamedTuple):
    """Everything that differs between clients. The defaults describe the commonest JSON layout."""

    id: str
    name: str
    project_files: tuple[str, ...]
    home_files: tuple[str, ...]
    variables: Dialect
    #: The top-level key that holds the servers.
    table: str = "mcpServers"
    syntax: str = "jsonc"
    #: Layers are merged key by key. Otherwise the nearest entry wins whole.
    deep_merge: bool = False
    #: Servers get the client's whole environment.
    inherits_env: bool = True
    #: Each accepted `type` and its transport; the first for a transport is the one to write.
    types: Mapping[str, str] = {"stdio": "stdio", "http": "http", "streamable-http": "http", "sse": "sse"}
    #: The transport of a URL with no `type`. `remote` tries both HTTP and SSE; None rejects the entry.
    default_remote: str | None = "remote"
    url_keys: tuple[str, ...] = ("url",)
    env_key: str = "env"
    headers_key: str = "headers"
    #: `command` is one list with the arguments in it.
    command_is_list: bool = False
    #: Which of `cwd`, `enabled`, `disabled` and `envFile` it obeys.
    honours: tuple[str, ...] = ()
    allow_key: str | None = None
    deny_key: str | None = None
    #: It was seen to reject an entry whose values have the wrong type, and to ignore other keys.
    verified: bool = False
    #: Names and folders of the instruction files that it loads and the others mostly do not.
    instructions: tuple[str, ...] = ()
    #: The user's own instruction files and folders.
    home_instructions: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash(self.id)  # `types` is a mapping, which a tuple's own hash cannot take.


class Server(NamedTuple):
    name: str
    client: Client
    #: Where a key of the entry is written; with no arguments, the entry itself.
    locate: Callable[..., Span]
    transport: str = "stdio"
    command: Value = ()
    args: tuple[Value, ...] = ()
    env: Mapping[str, Value] = {}
    url: Value = ()
    headers: Mapping[str, Value] = {}
    cwd: Value = ()
    #: Variables or headers also come from a file or program that cannot be seen.
    opaque_env: bool = False
    opaque_headers: bool = False
    #: Where it is switched off.
    off: Span | None = None
    allow: tuple[str, ...] | None = None
    deny: tuple[str, ...] = ()
    #: Keys that would matter to another client and do nothing here.
    ignored: tuple[str, ...] = ()
    in_plugin: bool = False

    @property
    def span(self) -> Span:
        return self.locate()

    @property
    def definition(self) -> tuple[object, ...]:
        """What makes it the same server under another name."""
        return self.command, self.args, self.url

    @property
    def is_filtered(self) -> bool:
        return bool(self.deny) or self.allow is not None

    def filter_entries(self) -> Iterator[tuple[str, Span]]:
        """The tool names in the entry's own allow and deny lists."""
        for key, tools in ((self.client.allow_key, self.allow or ()), (self.client.deny_key, self.deny)):
            yield from ((tool, self.locate(key, index)) for index, tool in enumerate(tools) if key)


class ConfigFile(NamedTuple):
    """One client config. `tree` is None when it does not parse, and `problems` then says why."""

    client: Client
    source: Source
    tree: Tree | None
    #: The keys that lead to its servers.
    table: tuple[str, ...]
    problems: tuple[Finding, ...] = ()
    #: The folder whose agents load it, ending in `/`; empty for the root and for home files.
    scope: str = ""
    in_plugin: bool = False

    @property
    def path(self) -> str:
        return self.source.path


class View(NamedTuple):
    """The servers that a client loads from a stack of files."""

    client: Client
    files: tuple[ConfigFile, ...]
    servers: dict[str, Server]
    problems: tuple[Finding, ...]
    #: Entries that are invalid, and so neither present nor absent.
    unusable: frozenset[str]
    #: Entries that only adjust one in a layer that is not here.
    overlays: frozenset[str]
    #: Only the files that a team shares were read, so one user's own servers are not expected in it.
    shared_only: bool = False

    @property
    def broken(self) -> bool:
        return any(file.tree is None for file in self.files)

    @property
    def label(self) -> str:
        return " + ".join(dict.fromkeys(file.path for file in reversed(self.files)))
