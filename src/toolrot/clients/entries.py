"""Turns one entry of a config into a `Server`, as its client would."""

import re
from collections.abc import Callable
from typing import Any

from toolrot.clients.model import Client, Server
from toolrot.clients.registry import CLAUDE, CODEX
from toolrot.clients.values import Value, Var, render
from toolrot.model import Span

_RESERVED = ("workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser")
_CODEX_STDIO_KEYS = ("args", "env", "env_vars", "cwd")
_CODEX_HTTP_KEYS = ("url", "bearer_token_env_var", "http_headers", "env_http_headers", "http_headers_helper")
_Test = tuple[Callable[[Any], bool], str]
_SECONDS: _Test = (lambda value: type(value) in (int, float) and value >= 0, "a number that is not negative")
_BOOLEAN: _Test = (lambda value: isinstance(value, bool), "true or false")
_CODEX_VALUES: dict[str, _Test] = {
    "bearer_token": (lambda _: False, "replaced by `bearer_token_env_var`"),
    "env_vars": (lambda value: isinstance(value, list) and all(map(_is_env_var, value)), "a list of names"),
    "startup_timeout_sec": _SECONDS,
    "startup_timeout_ms": (lambda value: type(value) is int and value >= 0, "a whole number that is not negative"),
    "tool_timeout_sec": _SECONDS,
    "required": _BOOLEAN,
    "supports_parallel_tool_calls": _BOOLEAN,
    "tools": (lambda value: isinstance(value, dict), "a table; the allow list is `enabled_tools`"),
    "default_tools_approval_mode": (
        lambda value: value in ("auto", "prompt", "writes", "approve"),
        "auto, prompt, writes or approve",
    ),
}
_FILTER_KEYS = ("disabledTools", "includeTools", "excludeTools", "allowedTools", "enabled_tools", "disabled_tools")
#: An entry with one of these, and no command, may only adjust a lower layer's. Without one it is a typo.
_OVERLAY_KEYS = {
    *_CODEX_STDIO_KEYS,
    *_CODEX_HTTP_KEYS,
    *_CODEX_VALUES,
    *_FILTER_KEYS,
    "enabled",
    "environment",
    "headers",
}
_OVERLAY_KEYS |= {"timeout", "scopes", "oauth", "auth", "omit_tools_from"}


class EntryError(Exception):
    """The client rejects the entry, because of `key` if one is given."""

    def __init__(self, message: str, *key: str) -> None:
        super().__init__(message)
        self.key = key


class NoTransportError(EntryError):
    """The entry says neither what to run nor where to connect. A lower layer may."""


def read_entry(client: Client, name: str, raw: Any, locate: Callable[..., Span]) -> Server:
    if not isinstance(raw, dict):
        raise EntryError("it must be a table" if client is CODEX else "it must be an object")
    if client is CLAUDE and name in _RESERVED:
        raise EntryError("its name is reserved")
    entry = _Entry(client, raw)
    allow, deny = entry.strings(client.allow_key), entry.strings(client.deny_key)
    switch = next((key for key, off in (("enabled", False), ("disabled", True)) if entry.switch(key) is off), None)
    server = Server(
        name,
        client,
        locate,
        transport=entry.transport(),
        off=locate(switch) if switch else None,
        allow=None if allow is None or (allow == ["*"] and client is not CODEX) else tuple(allow),
        deny=tuple(deny or ()),
        ignored=entry.ignored_keys(),
    )
    server = entry.with_process(server) if server.transport == "stdio" else entry.with_endpoint(server)
    return _with_codex_keys(server, entry) if client is CODEX else server


class _Entry:
    def __init__(self, client: Client, raw: dict[str, Any]) -> None:
        self.client, self.raw = client, raw
        self.parse = client.variables.parse
        self.url_key = next((key for key in client.url_keys if key in raw), None)

    def transport(self) -> str:
        client, stated = self.client, self.raw.get("type")
        if "command" not in self.raw and not self.url_key:
            kind = NoTransportError if not self.raw or self.raw.keys() & _OVERLAY_KEYS else EntryError
            raise kind(f"it has neither `command` nor `{client.url_keys[0]}`")
        if isinstance(stated, str) and stated in client.types:
            return client.types[stated]
        if stated is not None and client is CLAUDE:
            raise EntryError(f"`type` must be one of {', '.join(client.types)}", "type")
        if "command" in self.raw:
            return "stdio"
        if client.default_remote is None:
            raise EntryError('a `url` needs `"type": "http"` beside it', "url")
        return client.default_remote

    def with_process(self, server: Server) -> Server:
        if self.client.command_is_list:
            command, *args = self.strings("command") or [""]
        else:
            command, args = self.text("command"), self.strings("args") or []
        if not command and self.client is not CODEX:
            raise EntryError("a local server needs a `command`")
        return server._replace(
            command=self.parse(command),
            args=tuple(map(self.parse, args)),
            env=self.mapping(self.client.env_key),
            cwd=self.parse(self.text("cwd")) if "cwd" in self.client.honours else (),
            opaque_env="envFile" in self.client.honours and "envFile" in self.raw,
        )

    def with_endpoint(self, server: Server) -> Server:
        if not self.url_key:
            raise EntryError(f"a remote server needs a `{self.client.url_keys[0]}`")
        return server._replace(
            url=self.parse(self.text(self.url_key)),
            headers=self.mapping(self.client.headers_key),
            opaque_headers="headersHelper" in self.raw or "http_headers_helper" in self.raw,
        )

    def ignored_keys(self) -> tuple[str, ...]:
        client, raw = self.client, self.raw
        meant = [key for key in ("disabled", "headers", *_FILTER_KEYS) if raw.get(key)]
        meant += ["enabled"] * (raw.get("enabled") is False) + ["cwd"] * ("cwd" in raw)
        obeyed = (*client.honours, client.headers_key, client.allow_key, client.deny_key)
        return tuple(key for key in meant if key not in obeyed) if client.verified else ()

    def switch(self, key: str) -> bool | None:
        value = self.raw.get(key) if key in self.client.honours else None
        if not isinstance(value, bool | None):
            raise EntryError(f"`{key}` must be true or false", key)
        return value

    def text(self, key: str) -> str:
        if not isinstance(value := self.raw.get(key, ""), str):
            raise EntryError(f"`{key}` must be a string", key)
        return value

    def strings(self, key: str | None) -> list[str] | None:
        if key not in self.raw:
            return None
        if not isinstance(value := self.raw[key], list) or not all(isinstance(item, str) for item in value):
            raise EntryError(f"`{key}` must be a list of strings", key)
        return value

    def mapping(self, key: str) -> dict[str, Value]:
        if not isinstance(value := self.raw.get(key, {}), dict):
            raise EntryError(f"`{key}` must map names to strings", key)
        for name, item in value.items():
            if not isinstance(item, str) and (self.client.verified or isinstance(item, dict | list)):
                raise EntryError(f"`{key}.{name}` must be a string", key, name)
        return {name: self.parse(str(item)) for name, item in value.items() if item is not None}


def _with_codex_keys(server: Server, entry: _Entry) -> Server:
    """Codex has no variables. It has keys that name a variable instead."""
    own, foreign = ("command", _CODEX_HTTP_KEYS) if server.transport == "stdio" else ("url", _CODEX_STDIO_KEYS)
    if clash := next((key for key in foreign if key in entry.raw), None):
        raise EntryError(f"`{clash}` cannot be used with `{own}`", clash)
    for key, (is_valid, expected) in _CODEX_VALUES.items():
        if key in entry.raw and not is_valid(entry.raw[key]):
            raise EntryError(f"`{key}` must be {expected}", key)
    entry.strings("scopes")
    names = (item if isinstance(item, str) else item["name"] for item in entry.raw.get("env_vars", ()))
    # `env_vars = ["KEY=secret"]` names no variable, and must not be repeated.
    env: dict[str, Value] = {re.sub(r"(?s)=.*", "=***", name): (Var(name),) for name in names}
    headers: dict[str, Value] = {
        name: (Var(render(value)),) for name, value in entry.mapping("env_http_headers").items()
    }
    if token := entry.text("bearer_token_env_var"):
        headers["Authorization"] = ("Bearer ", Var(token))
    return server._replace(env={**env, **server.env}, headers={**server.headers, **headers})


def _is_env_var(item: Any) -> bool:
    if not isinstance(item, dict):
        return isinstance(item, str)
    known = item.keys() <= {"name", "source"} and item.get("source", "local") in ("local", "remote")
    return known and isinstance(item.get("name"), str)
