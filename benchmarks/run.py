"""Prints the CPU time and peak memory of toolrot on generated data, beside ripgrep and skillsaw if they are on PATH.

Needs a POSIX system and 2 GB of scratch space. Each figure is the median of a few runs, after one to warm the cache.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import generate
import growth
import hooks
import keystroke

TOOLROT = str(Path(sys.executable).with_name("toolrot"))
CHECK = [TOOLROT, "check", "--format", "json"]
RIPGREP = ["rg", "-in", "--hidden", "--glob=!.git", "acme.index|lookup_symbol|rank_files", "."]
# A child's peak memory starts at its parent's, so a small process does the measuring.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))
"""


def metered(command: list[str], folder: Path, env: dict[str, str]) -> tuple[float, float]:
    """Return the seconds of CPU and the peak megabytes of one run."""
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", METER, *command], cwd=folder, env=env).split()
    return float(seconds), float(megabytes)


def measure(label: str, command: list[str], folder: Path, *, findings: int | None = None, runs: int = 5) -> None:
    if not shutil.which(command[0]):
        print(f"| {label} | not installed | |")
        return
    env = {"PATH": os.environ["PATH"], "HOME": str(folder.parent)}
    warm = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=False)
    if findings is not None and (found := len(json.loads(warm.stdout)["findings"])) != findings:
        sys.exit(f"{label}: {found} findings, expected {findings}")
    samples = [metered(command, folder, env) for _ in range(runs)]
    seconds, megabytes = map(statistics.median, zip(*samples, strict=True))
    print(f"| {label} | {seconds:.3f} | {megabytes:.0f} |", flush=True)


def main(scratch: Path) -> None:
    print("| Run | CPU (s) | Peak memory (MB) |\n|---|--:|--:|")
    small, large, huge = (scratch / name for name in ("small", "large", "huge"))
    generate.docs(small, 40)
    measure("Python's start-up", [sys.executable, "-c", "pass"], small, runs=15)
    measure("40 files: toolrot", CHECK, small, findings=0, runs=15)
    measure("40 files: skillsaw", ["skillsaw", "lint"], small)
    cold = ["sh", "-c", 'rm -rf .git/toolrot; exec "$@"', "sh", *CHECK]
    measure("40 files with no cache: toolrot", cold, small, findings=0, runs=15)
    generate.history(small, 50_000)
    measure("40 files and 50,000 commits: toolrot", CHECK, small, findings=0)

    generate.docs(shop := scratch / "shop", 40)
    generate.server(shop, files=2000, commits=3000)
    measure("40 files and an own server (2,000 source files, 3,000 commits): toolrot", CHECK, shop, findings=0, runs=15)
    measure("The same with no cache: toolrot", cold, shop, findings=0, runs=3)
    (shop / ".toolrot.yaml").write_text(generate.CONFIG + "language:\n  sample_code_folders: [src]\n", "utf-8")
    measure("The same with the source left unread: toolrot", CHECK, shop, findings=0, runs=15)

    generate.docs(kit := scratch / "kit", 40)
    generate.parts(kit, 1000)
    measure("900 skills, and 100 that were deleted: toolrot", CHECK, kit, findings=100)
    measure("The same with no cache: toolrot", cold, kit, findings=100, runs=3)

    generate.docs(large, 10_000)
    measure("10,000 files (100 MB): toolrot", CHECK, large, findings=100)
    measure("10,000 files with no cache: toolrot", cold, large, findings=100, runs=3)
    measure("10,000 files: ripgrep", RIPGREP, large)
    (large / ".toolrot.yaml").write_text(generate.many_names(1000), "utf-8")
    measure("10,000 files and 1,000 retired servers: toolrot", CHECK, large, findings=100, runs=3)

    generate.docs(huge, 100_000)
    measure("100,000 files (1 GB): toolrot", CHECK, huge, findings=1000, runs=3)
    measure("100,000 files: ripgrep", RIPGREP, huge, runs=3)

    generate.transcript(small / "run.jsonl", 500_000_000)
    measure(
        "A 500 MB transcript: toolrot review", [TOOLROT, "review", "run.jsonl", *CHECK[2:]], small, findings=0, runs=1
    )
    keystroke.measure(scratch / "edited")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
        hooks.main(Path(folder))
    growth.main()
