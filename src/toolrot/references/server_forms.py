"""A server's name outside `mcp__` form: other clients' spellings, shorthand, fields and commands."""

import re

from toolrot.clients import spelling
from toolrot.references.page import SERVER_FIELDS, Hit
from toolrot.references.prose_forms import in_word_list, means_server
from toolrot.references.watch import Form, Mention, Watch, is_distinctive, spells

_TOOL = r"((?:[A-Za-z0-9]|\\?_|-(?=[A-Za-z0-9]))+|(?=\*))"
_NOT_TOOLS = (
    "ai|app|bat|cfg|cloud|co|com|conf|config|css|csv|db|dev|env|exe|git|go|html|ini|io|jar|js|json|jsonc|jsonl"
    "|latest|local|lock|log|main|md|mjs|net|org|pid|png|ps1|py|rb|rs|service|sh|sock|sql|sqlite|svg|toml|ts|tsx"
    r"|txt|xml|yaml|yml|zip|v?\d.*"
)
_REGISTRATION = (
    r"""\bmcp (?:add|add-json|get|enable|login)(?:(?: |\s*\\\n\s*)+-[\w-]+(?:[ =][^\s-]\S*)?)*\s+(?:\\\s+)?["']?\Z"""
)


def classify(hit: Hit, watch: Watch) -> Mention | None:
    as_key = spells(hit.text, watch.server)
    if hit.in_url:
        return None
    if hit.follows(r"(?<![\w/.-])mcp\\?_"):
        return _gemini(hit, watch) if as_key or hit.text == spelling.vscode(watch.server) else None
    if as_key and hit.follows(r"mcp__\((?:\?:)?(?:[\w-]+\|)*") and hit.precedes("[|)]"):
        return Mention(hit, watch.server, "qualified", exact=True, server_at=(hit.start, hit.end))
    if hit.glued_left:
        return None
    if as_key and (form := _structured(hit)):
        return Mention(hit, watch.server, form, form == "field", server_at=(hit.start, hit.end))
    if hit.follows(r"(?<!\bmcp)\.|[$\\~=]|\$\{|(?<!\w)[/@]|\w/") and not in_word_list(hit):
        resource = as_key and hit.follows("@") and hit.precedes(r":\w+://")
        return Mention(hit, watch.server, "prose") if resource else None
    is_titled_key = hit.text.istitle() and hit.text.lower() == watch.server and hit.precedes(r"[.:][a-z]+[-_]")
    if (as_key or is_titled_key) and (mention := _with_tool(hit, watch)):
        return mention
    in_prose = watch.whole and hit.page.kind != "source" and means_server(hit, watch)
    return Mention(hit, watch.server, "prose") if in_prose else None


def _with_tool_at(hit: Hit, watch: Watch, match: re.Match[str], form: Form, *, exact: bool, lead: int = 0) -> Mention:
    start, end = (hit.end + offset for offset in match.span(1))
    return Mention(
        Hit(hit.page, hit.start - lead, end),
        watch.server,
        form,
        exact,
        tool=match[1].replace("\\", "") or None,
        server_at=(hit.start, hit.end),
        tool_at=(start, end),
        partial=bool(re.match(r"\*(?!\*)", hit.page.text[end : end + 2])),
    )


def _gemini(hit: Hit, watch: Watch) -> Mention | None:
    """`mcp_server_tool`, which is also how people name modules and variables."""
    match = hit.precedes(rf"\\?_{_TOOL}(?![\w/{{-]|\.\w| ?[:=] )")
    if not match:
        return None
    certain = not hit.text.isidentifier() or not match[1] or bool(watch.tool_named(match[1])) or hit.in_tool_list
    if not certain and not (watch.is_distinct and is_distinctive(match[1])):
        return None
    return _with_tool_at(hit, watch, match, "joined", exact=certain, lead=4 + hit.before.endswith("\\_"))


def _structured(hit: Hit) -> Form | None:
    """A list of servers, an inline definition or a registration command."""
    if re.search(_REGISTRATION, hit.before) and hit.precedes(r"""["'`\s]|\Z"""):
        return "prose"
    if hit.precedes(r"""\\?["']?:\s*\{?\s*\\?["']?(?:command|type|url|args|env)\b"""):
        own = hit.page.kind == "data" or hit.start < hit.page.body_start
        return "definition" if own and re.search(r"(?i)mcp[-_]?servers", hit.page.text[: hit.start]) else None
    if not hit.is_item or not re.fullmatch(SERVER_FIELDS, hit.field):
        return None
    # `server`, `value` and the like name an MCP server only where the entry around them says so.
    return "field" if "mcp" in hit.field or re.search(r"(?i)(?<!\.)mcp", hit.before[-160:] + hit.after[:80]) else None


def _with_tool(hit: Hit, watch: Watch) -> Mention | None:
    """The name joined to a tool or a wildcard."""
    match = hit.precedes(r"(?:::?|\\?_|[-./(]|(?=\*[\"']))" + _TOOL)
    if not match:
        return None
    separator, tool, rest = match[0][: match.start(1)], match[1].replace("\\", ""), hit.after[match.end() :]
    if re.match(r"[/\\]\w|\.\w|\*[*./]\S|/[\s`]", rest) or (separator == "(" and not rest.startswith(")")):
        return None
    is_switch = re.match(r"""\*?["']?: *(?:true|false|["']?(?:allow|ask|deny))\b""", rest) and hit.page.kind == "data"
    in_field = bool(hit.in_tool_list or is_switch or hit.follows(r"#tool:|Mcp\("))
    known = bool(watch.tool_named(tool))
    if separator in ("_", "\\_", "-"):
        # As OpenCode and Copilot write it. It could as well be another name, so the tool must be known.
        counts = (known and (in_field or is_distinctive(tool))) if tool else in_field or watch.is_distinct
        return _with_tool_at(hit, watch, match, "joined", exact=bool(tool) or in_field) if counts else None
    if in_field:
        return _with_tool_at(hit, watch, match, "field", exact=True)
    counts = bool(separator) and _is_shorthand(hit, watch, separator, tool, known=known)
    return _with_tool_at(hit, watch, match, "shorthand", exact=False) if counts else None


def _is_shorthand(hit: Hit, watch: Watch, separator: str, tool: str, *, known: bool) -> bool:
    """`server.tool`, `server:tool` or `server/tool`, and no file, image tag or folder."""
    if re.fullmatch(_NOT_TOOLS, tool) and not (known and separator != "."):
        return False
    if known:
        return watch.is_distinct or is_distinctive(tool)
    if separator in ("/", "("):
        return watch.is_distinct and (not tool or "_" in tool)
    return watch.is_distinct and (watch.fame == "unique" or is_distinctive(tool)) and not _is_command_argument(hit)


def _is_command_argument(hit: Hit) -> bool:
    return bool(hit.follows(r"\b(?:run|yarn|pnpm|make|just|task|rake|import|from|-m|pull|image:) "))
