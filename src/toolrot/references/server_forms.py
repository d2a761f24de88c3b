"""Decides whether a server's name, outside `mcp__` form, means the server."""

import re
from functools import cache

from toolrot.clients import spelling
from toolrot.references.page import SERVER_FIELDS, Hit
from toolrot.references.watch import Form, Mention, Watch, is_distinctive, spells, stem, words_of

_TOOL = r"((?:[A-Za-z0-9]|\\?_|-(?=[A-Za-z0-9]))+|(?=\*))"
_NOT_TOOLS = (
    "ai|app|bat|cfg|cloud|co|com|conf|config|css|csv|db|dev|env|exe|git|go|html|ini|io|jar|js|json|jsonc|jsonl"
    "|latest|local|lock|log|main|md|mjs|net|org|pid|png|ps1|py|rb|rs|service|sh|sock|sql|sqlite|svg|toml|ts|tsx"
    r"|txt|xml|yaml|yml|zip|v?\d.*"
)
_CLOSING = r"""(?:[`*_"'”’」\]]|(?<=\])\([^\s)]*\)){0,5}"""
_OPENING = r"""[`*_"'“‘「\[(]{0,4}"""
_SPACE = r"(?:[ \t]*\n[ \t>]*|[ \t\u00a0\u3000-]*)"
_MCP = r"(?:MCPs?|mcp(?= (?:server|tool))|Mcp)(?![A-Za-z_/])"
_SERVER_NOUN = r"(?i:servers?|tools?|toolset|serveur|servidor)\b"
_CUE = (
    r"(?i:\b(?:use[sd]?|using|via|through|prefer|call|calls|calling|ask|query|querying|consult|invoke|try|check"
    r"|activate|with|requires?|fall back to|utilis\w+|us[ae]r?|nutze|verwende)):? (?:the )?"
)
_OTHER_THING = (
    r"(?i:CLI|command|binary|executable|package|library|crate|module|plugin|extension|skill|repo|repository"
    r"|directory|folder|cache|sdk|api key|website|team|maintainers?|source|project|image)\b"
)
_REGISTRATION = r"""\bmcp (?:add|add-json|get|enable|login)(?:(?: |\s*\\\n\s*)+-[\w-]+(?:[ =][^\s-]\S*)?)*\s+(?:\\\s+)?["']?\Z"""


@cache
def name_pattern(server: str) -> re.Pattern[str]:
    """The server's name in any letter case and with any separator, as VS Code cuts it, or without `mcp`."""
    forms = (r"(?:\\?[-_. /])?".join(map(re.escape, words_of(name))) for name in (server, stem(server)))
    return re.compile(
        "|".join([re.escape(server), *forms, re.escape(spelling.vscode(server)) + "(?=_)"]), re.I
    )


def classify(hit: Hit, watch: Watch) -> Mention | None:
    as_key = spells(hit.text, watch.server)
    if hit.in_url:
        return None
    if hit.follows(r"(?<![\w/.-])mcp\\?_"):
        return _gemini(hit, watch) if as_key or hit.text == spelling.vscode(watch.server) else None
    if hit.glued_left:
        return None
    if as_key and (form := _structured(hit)):
        return Mention(hit, watch.server, form, form == "field", server_at=(hit.start, hit.end))
    if hit.follows(r"[.$\\~=]|\$\{|(?<!\w)[/@]|\w/") and not _in_word_list(hit):
        resource = as_key and hit.follows("@") and hit.precedes(r":\w+://")
        return Mention(hit, watch.server, "prose") if resource else None
    if as_key and (mention := _with_tool(hit, watch)):
        return mention
    return Mention(hit, watch.server, "prose") if watch.whole and _in_prose(hit, watch, as_key) else None


def _with_tool_at(
    hit: Hit, watch: Watch, match: re.Match[str], form: Form, *, exact: bool, lead: int = 0
) -> Mention:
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
    certain = "-" in hit.text or not match[1] or bool(watch.tool_named(match[1])) or hit.in_tool_list
    if not certain and (watch.fame in ("common", "own", "shadowed") or not is_distinctive(match[1])):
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
    return (
        "field"
        if "mcp" in hit.field or re.search(r"(?i)(?<!\.)mcp", hit.before[-160:] + hit.after[:80])
        else None
    )


def _with_tool(hit: Hit, watch: Watch) -> Mention | None:
    """`server_tool` and `server-tool` as OpenCode and Copilot write them, and `server.tool`, `server/*` and so on."""
    match = hit.precedes(rf"(?:::?|\\?_|[-./(]){_TOOL}")
    if not match:
        return None
    separator, tool, rest = match[0][: match.start(1)], match[1].replace("\\", ""), hit.after[match.end() :]
    if re.match(r"[/\\]\w|\.\w|\*[*./]\S|/[\s`]", rest) or (separator == "(" and not rest.startswith(")")):
        return None
    known, distinct = bool(watch.tool_named(tool)), watch.fame in ("unique", "plain", "renamed")
    in_field = hit.in_tool_list or bool(hit.follows(r"#tool:|Mcp\("))
    if separator in ("_", "\\_", "-"):
        certain = (known and (is_distinctive(tool) or in_field)) or (
            not tool and (in_field or (separator != "-" and distinct))
        )
        return _with_tool_at(hit, watch, match, "joined", exact=bool(tool) or in_field) if certain else None
    if in_field:
        return _with_tool_at(hit, watch, match, "field", exact=True)
    if re.fullmatch(_NOT_TOOLS, tool) and not (known and separator != "."):
        return None
    if known:
        plausible = distinct or is_distinctive(tool)
    elif separator in ("/", "("):
        plausible = distinct and (not tool or "_" in tool)
    else:
        plausible = (
            distinct and (watch.fame == "unique" or is_distinctive(tool)) and not _is_command_argument(hit)
        )
    return _with_tool_at(hit, watch, match, "shorthand", exact=False) if plausible else None


def _is_command_argument(hit: Hit) -> bool:
    return bool(hit.follows(r"\b(?:run|yarn|pnpm|make|just|task|rake|import|from|-m|pull|image:) "))


def _in_word_list(hit: Hit) -> bool:
    """`Serena/grep/read` is a choice of three, and no path."""
    around = (
        re.split(r"[^\w/.-]", hit.before)[-1] + hit.text + re.split(r"[^\w/.-]", hit.after)[0].rstrip(".")
    )
    return hit.text[:1].isupper() and bool(re.fullmatch(r"[\w-]+(?:/[\w-]+)+", around)) and not hit.code_span


def _in_prose(hit: Hit, watch: Watch, as_key: bool) -> bool:
    if hit.precedes(r"[/.:@(]\w|/|=|\s?=[^=]") and not _in_word_list(hit):
        return False
    if hit.glued_right and not hit.precedes(r"-(?:MCP|Server|Tools)|MCP"):
        return False
    if watch.fame == "shadowed" and not (as_key and hit.set_off):
        return False
    if _beside_mcp(hit, watch):
        return True
    if watch.fame in ("own", "shadowed") or (hit.code_span and not hit.set_off):
        return False
    whole_name = len("".join(words_of(hit.text))) == len("".join(words_of(watch.server)))
    if _in_list_of_servers(hit):
        return True
    if watch.fame == "common" or not (whole_name or watch.fame == "unique"):
        return (
            as_key
            and hit.set_off
            and bool(hit.precedes(rf"{_CLOSING} {_SERVER_NOUN}"))
            and _speaks_of_mcp(hit)
        )
    if " " in hit.text and hit.text.islower():
        return bool(watch.tools and hit.follows(_CUE) and hit.precedes(rf" (?:to|for|when|{_SERVER_NOUN})\b"))
    if hit.precedes(rf"{_CLOSING}(?:'s|’s)?{_SPACE}{_SERVER_NOUN}") or hit.follows(rf"{_SERVER_NOUN} [`*]+"):
        return True
    return watch.fame != "renamed" and _stands_alone(hit, watch)


def _beside_mcp(hit: Hit, watch: Watch) -> bool:
    """ "The Serena MCP", "MCP server `serena`", "the Serena and GitHub MCP servers", or a name with `mcp` in it."""
    named = watch.fame != "common" or hit.set_off or hit.text[:1].isupper()
    others = rf"(?:(?:, ?| ?/ ?|,? (?:and|or|&) ){_OPENING}[\w-]+{_CLOSING}){{1,4}}"
    if re.search(r"\bMCP\b", hit.text):
        return True
    if hit.precedes(rf"{_CLOSING}(?:'s|’s|の|的)?{_SPACE}\(?{_MCP}"):
        # "Fetch MCP settings" and "search MCP docs" start with a verb.
        return (
            named
            or not hit.follows(r"(?:^|[.:;]|\bto|\bthen|\n\W*)\s*")
            or bool(hit.precedes(r" MCP (?:server|tools)"))
        )
    if hit.precedes(rf"{_CLOSING}{others} MCP(?:s| servers| tools)\b"):
        return named
    if hit.follows(rf"\bMCP(?:[ -]{_SERVER_NOUN})?(?: (?:named|called|de|do))?:?{_SPACE}{_OPENING}"):
        return named or bool(hit.precedes(rf" {_SERVER_NOUN}"))
    return False


def _in_list_of_servers(hit: Hit) -> bool:
    """The subject of an item or row under "MCP servers", or one of the names after "MCP servers:"."""
    if re.search(
        rf"\bMCPs?(?: {_SERVER_NOUN})?\W{{0,3}}[:(](?:\W*[\w-]+\W*(?:,|\band|\bor|/))*\W*\Z", hit.sentence[0]
    ):
        return bool(hit.precedes(rf"{_CLOSING}(?:[,.;/)]| \(| and | or |[ \t]*(?:\n|\Z))"))
    is_subject = re.fullmatch(rf"\s*(?:[-*+|]|\d+[.)]|#+)\s*{_OPENING}", hit.line_before) and hit.precedes(
        rf"{_CLOSING}[ \t]*(?:[:|(—–\n]|- |\Z)"
    )
    titles = [title for _, title in hit.place.headings[-2 if hit.line_before.startswith("#") else -1 :]]
    return bool(is_subject and re.search(r"\bMCPs?\b", " ".join([hit.lead_in, *titles])))


def _speaks_of_mcp(hit: Hit) -> bool:
    titles = [title for _, title in hit.place.headings]
    return bool(re.search(r"(?i)\bmcp|\btools?\b", " ".join([*hit.paragraph, *titles])))


def _stands_alone(hit: Hit, watch: Watch) -> bool:
    """The name with no "MCP" or "server" beside it."""
    if hit.precedes(rf"{_CLOSING}(?:'s)? {_OTHER_THING}") or hit.follows(
        rf"(?:{_OTHER_THING}|[iI]nstall|[rR]un|npx|uvx):? {_OPENING}"
    ):
        return False
    if hit.precedes(r"[`*]*\]\("):
        return False
    cued = bool(
        hit.follows(_CUE + _OPENING)
        or hit.precedes(rf"{_CLOSING} (?:is |isn't )?(?:not |un)?(?:available|connected)")
    )
    if not hit.in_prose or (hit.in_block and not hit.text[:1].isupper()):
        return cued and hit.text[:1].isupper()
    if watch.fame == "unique" or cued or hit.code_span:
        return True
    # A capital in the middle of a sentence makes a proper noun of it.
    mid_sentence = bool(re.search(r"[^\W\d]", hit.sentence[0])) or hit.set_off
    in_file = re.search(rf"(?i)mcp__{re.escape(hit.text)}|{re.escape(hit.text)}\W{{1,3}}MCP", hit.page.text)
    return hit.text[:1].isupper() and mid_sentence and bool(in_file)
