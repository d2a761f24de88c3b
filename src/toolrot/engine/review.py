"""Reads reviewer outputs and transcripts, recognises them by content, and has them judged."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from toolrot.engine.project import Project
from toolrot.engine.verdict import Selection, conclude, excerpt_of
from toolrot.errors import ToolrotError, UnreadableError
from toolrot.model import Finding, Report, Reviewed, Span
from toolrot.review.events import events, is_client_row
from toolrot.review.graph import Graph
from toolrot.review.judge import judge
from toolrot.review.transcript import Transcript
from toolrot.syntax import jsonstream
from toolrot.syntax.text import text_stream
from toolrot.workspace import files
from toolrot.workspace.listing import walk

MAX_REPLY = 2 << 20
_OUTPUT_SUFFIXES = (".md", ".markdown", ".txt", ".json", ".jsonl", ".ndjson", ".log", ".out", ".output")


class Judged(NamedTuple):
    findings: list[Finding]
    reviewed: Reviewed
    notes: list[str]


@cache
def graph_of(project: Project) -> Graph:
    contract = project.settings.contract
    packs = [known for server in contract.servers for known in project.packs.find(server)]
    tools = [tool for server in contract.servers if server in project.lock for tool in project.lock[server].tools]
    return Graph(
        contract, [*tools, *(t for known in packs for t in known.tools)], [p for known in packs for p in known.phrases]
    )


def review(
    project: Project, names: Sequence[str], transcript: str | None, stdin: BinaryIO, selection: Selection
) -> Report:
    workspace = project.workspace
    evidence = read_transcript(project, workspace.argument(transcript)) if transcript is not None else None
    judged = []
    for name in dict.fromkeys(names):
        if name == "-":
            judged.append(judge_output(project, "<stdin>", read_output(stdin, "<stdin>", graph_of(project)), evidence))
        else:
            judged += [judge_file(project, path, evidence) for path in _expand(project, name)]
    report = conclude(project, [finding for item in judged for finding in item.findings], selection)
    notes = tuple(note for item in judged for note in item.notes)
    return report._replace(files_checked=len(judged), notes=notes, reviews=tuple(item.reviewed for item in judged))


def judge_file(project: Project, path: Path, evidence: Transcript | None = None) -> Judged:
    shown = project.workspace.shown(path)
    with files.open_stream(path, shown) as stream:
        return judge_output(project, shown, read_output(stream, shown, graph_of(project)), evidence)


def read_transcript(project: Project, path: Path) -> Transcript:
    shown = project.workspace.shown(path)
    with files.open_stream(path, shown) as stream:
        found = read_output(stream, shown, graph_of(project))
    if isinstance(found, str) or not found.activity:
        raise ToolrotError(f"{shown}: expected a Claude Code or Codex transcript that records tool calls")
    return found


def read_output(stream: BinaryIO, shown: str, graph: Graph) -> str | Transcript:
    """A plain reply as text, or a client's output as a transcript."""
    try:
        text = text_stream(stream)
    except UnreadableError as error:
        raise ToolrotError(f"{shown}: cannot be read: {error}") from None
    head = text.read(MAX_REPLY)
    if _is_transcript(head, graph):
        return Transcript(events(jsonstream.rows(text, head)), graph)
    if text.read(1):
        raise ToolrotError(f"{shown}: it is no transcript, and larger than the {MAX_REPLY >> 20} MB limit for a reply")
    return head


def judge_output(project: Project, shown: str, output: str | Transcript, evidence: Transcript | None) -> Judged:
    graph = graph_of(project)
    if isinstance(output, str):
        lines = output.split("\n")
        found = [
            finding._replace(excerpt=excerpt_of(lines[finding.line - 1], finding.span) if output.strip() else None)
            for finding in judge(shown, output, graph, evidence)
        ]
    else:
        evidence = evidence or output
        found = [
            f._replace(span=Span(shown, output.reply.line)) for f in judge(shown, output.reply.text, graph, evidence)
        ]
    notes = []
    if evidence and evidence.failed:
        notes.append(f"{shown}: the run ended in an error")
    for server in filter(graph.is_server, (evidence and evidence.pending_at_start) or ()):
        notes.append(
            f"{shown}: `{server}` was still pending when the run started; set MCP_CONNECTION_NONBLOCKING=0 to "
            "wait for it"
        )
    return Judged(found, Reviewed(shown, evidence.activity.usage if evidence and evidence.activity else None), notes)


def _is_transcript(head: str, graph: Graph) -> bool:
    """A client's rows, after at most a few lines of its warnings. A reply may quote such rows too."""
    start = re.match(r"(?:[^\n{\[`#]*\n){0,5}?\s*[\[{]", head)
    if not start or graph.contract.key in start[0].lower():
        return False
    rows = (row for _, row in jsonstream.rows(io.StringIO(head)))
    return any(map(is_client_row, rows)) or (len(head) == MAX_REPLY and not start[0][:-1].strip())


def _expand(project: Project, name: str) -> Iterator[Path]:
    path = project.workspace.argument(name)
    if not os.path.isdir(path):
        yield path
        return
    inside = (file for file in walk(path, project.paths.vendored, project.skipped) if file.is_file())
    found = [f for f in inside if f.suffix.lower() in _OUTPUT_SUFFIXES and not f.name.endswith(".meta.json")]
    if not found:
        raise ToolrotError(f"{name}: no reviewer output in this folder (looked for {', '.join(_OUTPUT_SUFFIXES)})")
    yield from found
