"""Prints the CPU time and peak memory of toolrot on real repositories, beside the other linters that are on PATH.

Usage: python benchmarks/real.py CHECKOUT...

It deletes toolrot's cache in each checkout. The other linters check other things, and are run with their defaults.
"""

import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from run import TOOLROT, metered

#: List what each commit changed, and search each file: the least that a run with no cache must do.
FLOOR = "git log --first-parent -m --raw --no-renames -n 5000; rg --hidden -g '!.git' -c mcp ."
COMMANDS = {
    "toolrot with no cache": [TOOLROT, "check"],
    "toolrot again": [TOOLROT, "check"],
    "`git log --raw` and ripgrep": ["sh", "-c", FLOOR],
    "agnix": ["agnix", "."],
    "skillsaw": ["skillsaw", "lint", "--no-custom-rules", "--no-plugins"],
    "ctxlint": ["ctxlint"],
}


def main(checkouts: list[Path], home: str) -> None:
    env = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"}
    results: dict[str, list[tuple[float, float]]] = {
        label: [] for label, command in COMMANDS.items() if shutil.which(command[0])
    }
    for checkout in checkouts:
        shutil.rmtree(checkout / ".git" / "toolrot", ignore_errors=True)
        for label, measured in results.items():
            measured.append(metered(COMMANDS[label], checkout, env))
    print("| Run | CPU in all (s) | Median (s) | Slowest (s) | Peak memory (MB) |\n|---|--:|--:|--:|--:|")
    for label, measured in results.items():
        seconds, megabytes = zip(*measured, strict=True)
        times = f"{sum(seconds):.1f} | {statistics.median(seconds):.2f} | {max(seconds):.1f}"
        print(f"| {label} | {times} | {max(megabytes):.0f} |")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main([Path(name) for name in sys.argv[1:]], folder)
