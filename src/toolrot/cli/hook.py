"""`toolrot hook`. It blocks through its output, so that no failure of its own can block."""

import json
import os
import sys
from argparse import Namespace
from pathlib import Path

from toolrot.engine.hook import reason_to_block
from toolrot.engine.project import Project
from toolrot.errors import ToolrotError, UnreadableError
from toolrot.syntax.text import decode
from toolrot.syntax.tree import as_dict, as_text
from toolrot.workspace.root import Workspace


def run(arguments: Namespace) -> int:
    try:
        payload = as_dict(json.loads(decode(sys.stdin.buffer.read())))
    except (ValueError, RecursionError, UnreadableError):
        payload = {}
    if payload.get("hook_event_name") not in ("Stop", "SubagentStop"):
        raise ToolrotError("stdin: expected the JSON object of a Stop or SubagentStop hook")
    # The reviewer has been sent back once already. Codex would let a hook do so for ever.
    if payload.get("stop_hook_active"):
        return 0
    folder = as_text(payload.get("cwd"))
    project = Project(Workspace(Path(folder) if os.path.isdir(folder) else Path.cwd()), arguments.config)
    if reason := reason_to_block(project, payload, always=arguments.always):
        print(json.dumps({"decision": "block", "reason": reason}))
    return 0
