"""Copies the example harness into a scratch repository, removes a server, and runs `toolrot check`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomlkit

SERVER = "code-map"


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        repo = Path(shutil.copytree(Path(__file__).with_name("harness"), Path(scratch, "harness")))
        kept = ("PATH", "TERM", "LANG", "COLUMNS", "NO_COLOR", "FORCE_COLOR", "SYSTEMROOT")
        env = {name: os.environ[name] for name in kept if name in os.environ} | {"HOME": scratch}
        identity = ("-c", "user.name=demo", "-c", "user.email=demo@example.com")
        for step in (("init", "-q"), ("add", "-A"), ("commit", "-q", "-m", "Add the harness")):
            subprocess.run(["git", *identity, *step], cwd=repo, env=env, check=True)

        claude, codex = repo / ".mcp.json", repo / ".codex" / "config.toml"
        for path, syntax, table in ((claude, json, "mcpServers"), (codex, tomlkit, "mcp_servers")):
            config = syntax.loads(path.read_text("utf-8"))
            del config[table][SERVER]
            path.write_text(syntax.dumps(config), "utf-8")

        print(f"Removed `{SERVER}` from the example's configs, and touched no doc.\n\n$ toolrot check", flush=True)
        found = subprocess.run([sys.executable, "-m", "toolrot", "check"], cwd=repo, env=env, check=False)
    return 0 if found.returncode == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
