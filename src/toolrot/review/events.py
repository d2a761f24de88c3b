"""Turns the rows of Claude Code's and Codex's transcripts into one kind of event."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from toolrot.syntax.jsonstream import MAX_STRING
from toolrot.syntax.tree import as_dict, as_list, as_text, dig

Outcome = Literal["ok", "failed", "missing", "unanswered"]

_CLAUDE_ROWS = ("assistant", "user", "system", "attachment")
_EXEC_ROWS = ("thread.started", "turn.started", "item.started", "item.completed", "turn.completed", "turn.failed")
_CODEX_ROWS = (*_EXEC_ROWS, "session_meta", "event_msg", "response_item")
_MAX_WAITING = 10_000


class Call(NamedTuple):
    #: `mcp__server__tool` for an MCP tool, with the names as the transcript has them.
    name: str
    outcome: Outcome
    action: str = ""
    command: str = ""


class Reply(NamedTuple):
    text: str
    line: int
    #: A subagent reported through a tool call, so later text is only a sign-off.
    handed_back: bool = False


class Offer(NamedTuple):
    """A change in the tools that the client lists."""

    added: list[str]
    removed: list[str]
    pending: list[str]


class Mark(NamedTuple):
    #: `prompt`: the user spoke. `logged`: this format records calls. `failed`: the run ended in an error.
    kind: Literal["prompt", "logged", "failed"]


Event = Call | Reply | Offer | Mark


def is_client_row(row: dict[str, Any]) -> bool:
    final = row.get("type") == "result" and ("result" in row or "subtype" in row)
    return final or row.get("type") in _CLAUDE_ROWS + _CODEX_ROWS or "hook_event_name" in row


def events(rows: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Event]:
    claude = _Claude()
    for line, row in rows:
        kind = row.get("type")
        if kind in _CLAUDE_ROWS:
            yield from claude.read(line, row)
        elif kind == "result":
            yield from claude.finish(line, row)
        elif kind in _CODEX_ROWS:
            yield from _codex(line, row)
        elif "hook_event_name" in row and (text := as_text(row.get("last_assistant_message"))):
            yield Reply(text, line)
    yield from claude.waiting.values()


class _Claude:
    def __init__(self) -> None:
        self.waiting: dict[str, Call] = {}
        self._sidechain: bool | None = None
        self._message: object = None
        self._reply = ""

    def read(self, line: int, row: dict[str, Any]) -> Iterator[Event]:
        if row["type"] in ("assistant", "user") and self._sidechain is None:
            self._sidechain = bool(row.get("isSidechain"))
            yield Mark("logged")
        # A subagent's calls are its own evidence, not its parent's.
        if row.get("parent_tool_use_id") or (row.get("isSidechain") and self._sidechain is False):
            return
        content = dig(row, "message", "content")
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else map(as_dict, as_list(content))
        if row["type"] == "assistant":
            yield from self._assistant(line, dig(row, "message", "id") or line, blocks)
        elif row["type"] == "user":
            yield from self._user(row, blocks)
        elif row.get("subtype") == "init":
            servers = map(as_dict, as_list(row.get("mcp_servers")))
            yield Offer(
                _strings(row.get("tools")), [], [str(s.get("name")) for s in servers if s.get("status") == "pending"]
            )
        elif dig(row, "attachment", "type") == "deferred_tools_delta":
            delta = row["attachment"]
            added = _strings(delta.get("addedNames")) + _strings(delta.get("readdedNames"))
            yield Offer(added, _strings(delta.get("removedNames")), _strings(delta.get("pendingMcpServers")))

    def finish(self, line: int, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("is_error"):
            yield Mark("failed")
        elif not self._reply:  # `result` joins text blocks with nothing between them, so it is second best.
            yield Reply(as_text(row.get("result")), line)

    def _assistant(self, line: int, message: object, blocks: Iterable[dict[str, Any]]) -> Iterator[Event]:
        for block in blocks:
            name, arguments = as_text(block.get("name")), as_dict(block.get("input"))
            if name == "SubagentHandback":
                self._message, self._reply = "handed back", as_text(arguments.get("message"))
                yield Reply(self._reply, line, handed_back=True)
            elif block.get("type") == "tool_use":
                if len(self.waiting) >= _MAX_WAITING:
                    yield self.waiting.pop(next(iter(self.waiting)))
                command = as_text(arguments.get("command"))[:2000] if name in ("Bash", "PowerShell") else ""
                self.waiting[str(block.get("id"))] = Call(
                    name, "unanswered", as_text(arguments.get("action"))[:100], command
                )
            elif (text := as_text(block.get("text"))) and self._message != "handed back":
                self._reply = f"{self._reply[-MAX_STRING:]}\n{text}" if message == self._message else text
                self._message = message
                yield Reply(self._reply, line)

    def _user(self, row: dict[str, Any], blocks: Iterable[dict[str, Any]]) -> Iterator[Event]:
        for block in blocks:
            if block.get("type") == "text":
                self._message = None
                injected = any(row.get(key) for key in ("isMeta", "isSynthetic", "isCompactSummary"))
                if not injected and not as_text(block.get("text")).startswith("<"):
                    yield Mark("prompt")
            elif call := self.waiting.pop(str(block.get("tool_use_id")), None):
                said = str(block.get("content"))[:300] if block.get("is_error") else None
                # A search that finds nothing exits with 1.
                if said is None or (call.command and re.search(r"Exit code 1\b", said)):
                    yield call._replace(outcome="ok")
                else:
                    yield call._replace(outcome="missing" if "No such tool available" in said else "failed")


def _codex(line: int, row: dict[str, Any]) -> Iterator[Event]:
    payload = as_dict(row.get("payload"))
    kind = payload.get("type") if row["type"] == "event_msg" else row["type"]
    if kind in ("thread.started", "session_meta"):
        yield Mark("logged")
    elif kind in ("turn.started", "task_started"):
        yield Mark("prompt")
    elif kind == "turn.failed":
        yield Mark("failed")
    elif kind == "task_complete" and (text := as_text(payload.get("last_agent_message"))):
        yield Reply(text, line)
    elif kind in ("item.completed", "item_completed"):
        yield Mark("logged")
        yield from _codex_item(line, as_dict(row.get("item") or payload.get("item")))


def _codex_item(line: int, item: dict[str, Any]) -> Iterator[Event]:
    """`exec --json` writes `mcp_tool_call` where a rollout writes `McpToolCall`."""
    worked = item.get("status") == "completed" and not dig(item, "result", "isError")
    match as_text(item.get("type")).replace("_", "").lower():
        case "agentmessage":
            parts = (as_text(dig(part, "text")) for part in as_list(item.get("content")))
            yield Reply(as_text(item.get("text")) or "\n".join(parts), line)
        case "mcptoolcall":
            name = f"mcp__{item.get('server')}__{item.get('tool')}"
            yield Call(name, "ok" if worked else "failed", as_text(dig(item, "arguments", "action")))
        case "commandexecution":
            command = as_text(item.get("command")) or " ".join(_strings(item.get("command")))
            yield Call("shell", "ok" if worked or item.get("exit_code") == 1 else "failed", command=command[:2000])
        case "collabtoolcall" | "subagentactivity" if (
            item.get("tool") == "spawn_agent" or item.get("kind") == "started"
        ):
            yield Call("spawn_agent", "failed" if item.get("status") == "failed" else "ok")


def _strings(value: Any) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]
