"""The clients. To add one, add an entry here."""

from toolrot.clients import values
from toolrot.clients.model import Client

CLAUDE = Client(
    id="claude",
    name="Claude Code",
    project_files=(".mcp.json",),
    home_files=("~/.claude.json",),
    variables=values.BRACED,
    syntax="json",
    types={"stdio": "stdio", "http": "http", "streamable-http": "http", "sse": "sse", "ws": "ws"},
    default_remote=None,
    verified=True,
    instructions=("CLAUDE.md", "CLAUDE.local.md", ".claude"),
    home_instructions=tuple(
        f"~/.claude/{name}" for name in ("CLAUDE.md", "settings.json", "rules", "commands", "agents", "skills")
    ),
)
CODEX = Client(
    id="codex",
    name="Codex",
    project_files=(".codex/config.toml",),
    home_files=("~/.codex/config.toml",),
    variables=values.LITERAL,
    table="mcp_servers",
    syntax="toml",
    deep_merge=True,
    inherits_env=False,
    types={},
    default_remote="http",
    headers_key="http_headers",
    honours=("cwd", "enabled"),
    allow_key="enabled_tools",
    deny_key="disabled_tools",
    verified=True,
    instructions=("AGENTS.md", "AGENTS.override.md", ".codex", ".agents"),
    home_instructions=(
        "~/.agents/skills",
        *(
            f"~/.codex/{name}"
            for name in ("AGENTS.md", "AGENTS.override.md", "hooks.json", "agents", "prompts", "skills")
        ),
    ),
)
CLIENTS = (
    CLAUDE,
    CODEX,
    Client(
        id="cursor",
        name="Cursor",
        project_files=(".cursor/mcp.json",),
        home_files=("~/.cursor/mcp.json",),
        variables=values.EDITOR,
        honours=("envFile",),
        instructions=(".cursor", ".cursorrules"),
    ),
    Client(
        id="vscode",
        name="VS Code",
        project_files=(".vscode/mcp.json",),
        home_files=(
            "~/.config/Code/User/mcp.json",
            "~/Library/Application Support/Code/User/mcp.json",
            "~/AppData/Roaming/Code/User/mcp.json",
        ),
        variables=values.EDITOR,
        table="servers",
        honours=("cwd", "envFile"),
    ),
    Client(
        id="copilot",
        name="Copilot CLI",
        project_files=(".github/mcp.json",),
        home_files=("~/.copilot/mcp-config.json",),
        variables=values.BRACED,
        types={"stdio": "stdio", "local": "stdio", "http": "http", "streamable-http": "http", "sse": "sse"},
        honours=("cwd",),
        allow_key="tools",
    ),
    Client(
        id="gemini",
        name="Gemini CLI",
        project_files=(".gemini/settings.json",),
        home_files=("~/.gemini/settings.json",),
        variables=values.SHELL,
        url_keys=("url", "httpUrl"),
        honours=("cwd",),
        allow_key="includeTools",
        deny_key="excludeTools",
        instructions=("GEMINI.md", ".gemini"),
        home_instructions=tuple(f"~/.gemini/{name}" for name in ("GEMINI.md", "agents", "commands")),
    ),
    Client(
        id="opencode",
        name="OpenCode",
        project_files=("opencode.json", "opencode.jsonc"),
        home_files=("~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc"),
        variables=values.OPENCODE,
        table="mcp",
        deep_merge=True,
        types={"local": "stdio", "remote": "remote"},
        env_key="environment",
        command_is_list=True,
        honours=("enabled",),
        instructions=(".opencode",),
        home_instructions=tuple(f"~/.config/opencode/{name}" for name in ("AGENTS.md", "agents", "commands", "skills")),
    ),
    Client(
        id="windsurf",
        name="Windsurf",
        project_files=(".devin/mcp_config.json",),
        home_files=("~/.codeium/windsurf/mcp_config.json", "~/.config/devin/mcp_config.json"),
        variables=values.EDITOR,
        url_keys=("serverUrl", "url"),
        honours=("disabled",),
        deny_key="disabledTools",
        instructions=(".devin", ".windsurf", ".windsurfrules"),
    ),
    Client(
        id="claude-desktop",
        name="Claude Desktop",
        project_files=(),
        home_files=(
            "~/Library/Application Support/Claude/claude_desktop_config.json",
            "~/AppData/Roaming/Claude/claude_desktop_config.json",
        ),
        variables=values.BRACED,
    ),
)

#: A Claude Code plugin's manifest, which may hold servers too.
PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
PROJECT_FILES = {name: client for client in CLIENTS for name in client.project_files} | {PLUGIN_MANIFEST: CLAUDE}
_ENDINGS = tuple(f"/{name}" for name in PROJECT_FILES)


def project_file(path: str) -> tuple[Client, str] | None:
    """The client that reads `path` as a project config, and the folder that it applies to."""
    if not f"/{path}".endswith(_ENDINGS):
        return None
    name = next(name for name in PROJECT_FILES if f"/{path}".endswith(f"/{name}"))
    return PROJECT_FILES[name], path.removesuffix(name)


def identify(path: str, text: str) -> Client:
    """The client of a file that the user named: by where it is, then by its name, then by what it holds."""
    if found := project_file(path):
        return found[0]
    for depth in (2, 1):
        for client in CLIENTS:
            endings = ("/".join(name.split("/")[-depth:]) for name in client.home_files)
            if any(f"/{path}".endswith(f"/{ending}") for ending in endings if ending != "mcp.json"):
                return client
    if path.lower().endswith(".toml"):
        return CODEX
    return next((client for client in CLIENTS if f'"{client.table}"' in text), CLAUDE)
