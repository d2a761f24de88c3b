"""The cost of `toolrot hook` on a harness of 5,000 files, beside the two runs that it is held to."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import generate

TOOLROT = str(Path(sys.executable).with_name("toolrot"))
ROUNDS = 21
#: Unlike a paragraph or a list, this takes the Markdown parser.
TABLE = f"| Step | How |\n|---|---|\n| 1 | {generate.STALE.strip()} |"


def cpu_seconds(command: list[str], folder: Path, payload: dict | None = None, *, says: str = "") -> float:
    """Of one run, git included. It must print `says`, or nothing if that is empty."""
    env = {"PATH": os.environ["PATH"], "HOME": str(folder.parent)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, env=env, input=json.dumps(payload), capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    expected_code = 1 if says and payload is None else 0  # A check with a finding fails, and a hook never does.
    if done.returncode != expected_code or says not in done.stdout or bool(says) != bool(done.stdout):
        sys.exit(f"{command}: unexpected result: {done.stdout}{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def edit(repo: Path, name: str, line: str, *, says: str = "") -> float:
    """Adds a line to a file, as Claude Code's Edit does, and runs the hook."""
    path = repo / name
    original = path.read_text("utf-8") if path.exists() else ""
    path.write_text(f"{original}\n\n{line}\n", "utf-8")
    payload = {
        "hook_event_name": "PostToolUse",
        "cwd": str(repo),
        "tool_name": "Edit",
        "tool_input": {"file_path": str(path), "old_string": "", "new_string": line},
        "tool_response": {"originalFile": original},
    }
    seconds = cpu_seconds([TOOLROT, "hook"], repo, payload, says=says)
    path.write_text(original, "utf-8")
    return seconds


def main(scratch: Path) -> None:
    small, large = scratch / "hook-small", scratch / "hook-large"
    generate.docs(small, 40)
    generate.docs(large, 5000)
    stale = scratch / "hook-stale"
    generate.docs(stale, 40)
    (stale / "CLAUDE.md").write_text(generate.STALE, "utf-8")
    time.sleep(2)  # A file that was written a moment ago is not yet trusted to stay as it is.
    doc, start = ".claude/rules/1/1.md", {"hook_event_name": "SessionStart", "cwd": str(large)}

    def without_cache() -> float:
        (large / ".git" / "toolrot" / "scan").unlink(missing_ok=True)
        return edit(large, doc, "Be brief.")

    runs: dict[str, Callable[[], float]] = {
        "Python's start-up": lambda: cpu_seconds([sys.executable, "-c", "pass"], small),
        "40 files: check": lambda: cpu_seconds([TOOLROT, "check"], small),
        "40 files, one stale: check": lambda: cpu_seconds([TOOLROT, "check"], stale, says="acme-index"),
        "5,000 files: hook after a doc edit, with no cache": without_cache,
        "5,000 files: hook after a clean doc edit": lambda: edit(large, doc, "Be brief."),
        "5,000 files: hook after a stale doc edit": lambda: edit(large, doc, generate.STALE, says="acme-index"),
        "5,000 files: hook after a stale doc edit in a table": lambda: edit(large, doc, TABLE, says="acme-index"),
        "5,000 files: hook after an edit that cannot matter": lambda: edit(large, "app.py", "limit = 3"),
        "5,000 files: hook at session start": lambda: cpu_seconds([TOOLROT, "hook"], large, start, says="acme-index"),
    }
    # The runs take turns, so that a busy spell of the machine falls on all of them. The first round warms up.
    rounds = [[run() for run in runs.values()] for _ in range(ROUNDS + 1)][1:]
    medians = [statistics.median(samples) for samples in zip(*rounds, strict=True)]
    print("\n| Run | CPU (s) | Times Python's start-up | Times a check of 40 files |\n|---|--:|--:|--:|")
    for label, seconds in zip(runs, medians, strict=True):
        print(f"| {label} | {seconds:.3f} | {seconds / medians[0]:.1f} | {seconds / medians[1]:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
