"""Tells the form of a hit from the characters around it. Whether it counts is for `rules/judging.yaml` to say."""

import re

from toolrot.clients import spelling
from toolrot.clients.spelling import is_distinctive, spells
from toolrot.facts.ref import Ref
from toolrot.facts.targets import SearchTarget, SearchWord
from toolrot.references.hit import Hit
from toolrot.references.mention import Form, Mention

#: A tool's name, or the place of a `*`.
_TOOL = r"( (?: [A-Za-z0-9] | \\?_ | - (?= [A-Za-z0-9] ) )+ | (?= \* ) )"
_GEMINI_PREFIX = r"(?<! [\w/.-] ) mcp \\?_"
#: "_tool", and not "_module.py" or "_variable = "
_GEMINI_TOOL = rf"\\?_ {_TOOL} (?! [\w/{{-] | \.\w | [ ]?[:=][ ] )"
#: Roo Code's `mcp--server--tool`, Zed's `mcp:server:tool` and Kiro's `@server/tool`.
_OTHER_CLIENTS_PREFIX = r"(?<! \w ) (?: mcp-- | mcp: | @ )"
_THEN_TOOL_IN_OTHER_CLIENTS = rf"(?: -- | : | / ) {_TOOL}"
#: "mcp__(other|"
_MATCHER_GROUP = r"mcp__ \( (?: \?: )? (?: [\w-]+ \| )*"
#: `.name`, `$name`, `@name`, `a/name`
_PART_OF_PATH_OR_VARIABLE = r"(?<! \bmcp ) \. | [$\\~=] | \$\{ | (?<! \w ) [/@] | \w/"
#: `name/path`, `name.ext`, `name@1`, `name = 1`
_THEN_CODE = r"[/.:@(] \w | [/@=] | \s? = [^=]"
#: "Serena-based", "SerenaMCP"
_COMPOUND = r"- <<compound_endings>> \b | MCP"
#: "claude mcp add --scope user "
_REGISTRATION = r"""
    \bmcp [ ] <<registration_verbs>>
    (?: (?: [ ] | \s* \\\n \s* )+ -[\w-]+ (?: [ =] [^\s-] \S* )? )*
    \s+ (?: \\ \s+ )? ["']? \Z"""
#: `": {"command"`
_THEN_DEFINITION = r"""\\? ["']? : \s* \{? \s* \\? ["']? <<entry_keys>> \b"""
#: The rest of `"name": {` or `[mcp_servers.name]`.
_ENDS_KEY = r"""["']? \s* (?: : \s* \{ | \] )"""
#: ".tool", ":tool", "_tool", "(tool" or "*"
_JOINED_TOOL = rf"""(?: ::? | \\?_ | [-./(] | (?= \*["'] ) ) {_TOOL}"""
#: What shows that it was a path after all: "/more", ".ext", "**/x"
_PATH_GOES_ON = r"[/\\]\w | \.\w | \* [*./] \S | / [\s`]"
#: `*": false`
_THEN_SWITCH = r"""\*? ["']? : [ ]* ["']? <<switch_values>> \b"""
#: The `"action": "` of one of OpenCode 2's rules, which has an `effect` too.
_RULE_ACTION = r' "action" \s* : \s* " '
_TOOL_SELECTOR = r"\#tool: | Mcp\("

#: After a tool's name: `.ext`, `/folder/`
_THEN_PATH = r"\.[A-Za-z] | /\w+[./] | /[\s`]"
#: Before it: `object.`, `$`, `/`, `--`, `Type::`, `def `
_AFTER_CODE = r"[.$] | (?<! [\w`] ) [/@] | -- | \w::? | mcp\*\* [\w-]+ \*\* | \b <<defining_keywords>> [ ]"
#: `get_a/get_b/`, which in prose is a choice of tools and no path.
_OTHER_TOOLS = r"(?<! [\w./-] ) (?: \w+_\w+ / )+"
#: What sets an ordinary word off as a name.
_MARKUP_BEFORE = r"""[`"'\[,|] [ ]? | \*\* | [-:\#][ ] | \n [ ]*"""


def of_server_name(hit: Hit, target: SearchTarget) -> Mention:
    """Return what a server's name is a part of, outside the `mcp__` form."""
    fragment = Mention(hit, Ref.of(target.server), "fragment")
    as_key = spells(hit.text, target.server)
    if hit.in_url:
        return fragment
    if hit.follows(_GEMINI_PREFIX):
        return _in_geminis_form(hit, target) or fragment
    if as_key and (prefixed := _in_another_clients_form(hit, target)):
        return prefixed
    if hit.glued_left:
        return fragment
    if as_key and (form := _as_a_key(hit, target)):
        return fragment._replace(form=form, server_at=(hit.start, hit.end))
    if hit.follows(_PART_OF_PATH_OR_VARIABLE) and not _is_in_a_choice_of_words(hit):
        is_resource = as_key and hit.follows("@") and hit.precedes(r":\w+://")
        return fragment._replace(form="setup") if is_resource else fragment
    is_titled_key = hit.text.istitle() and hit.text.lower() == target.server and hit.precedes(r"[.:] [a-z]+ [-_]")
    if (as_key or is_titled_key) and (joined := _joined_to_a_tool(hit, target)):
        return joined
    return fragment._replace(form="prose") if _ends_as_a_word(hit) else fragment


def of_word(hit: Hit, target: SearchTarget, word: SearchWord) -> Mention:
    """Return a tool's bare name, or a phrase. An ordinary word takes in the action after it: `graph update`."""
    if word.tool is None:
        return Mention(hit, Ref.of(target.server), "phrase")
    mention = Mention(hit, Ref.of(target.server, hit.text), "bare", tool_at=(hit.start, hit.end))
    if not is_distinctive(hit.text) and hit.code_span and (action := hit.precedes(r"[ ] [a-z][a-z_]*")):
        return mention._replace(hit=Hit(hit.doc, hit.start, hit.end + action.end()))
    return mention


def is_a_name_of_its_own(hit: Hit, word: SearchWord) -> bool:
    """Return whether a tool's name or a phrase stands apart, in no path or code. It needs no parse of the Markdown."""
    if hit.glued_left or hit.glued_right or hit.in_url or hit.precedes(_THEN_PATH):
        return False
    if hit.reach_back(1) == "`":
        return True
    is_ordinary_word = word.tool and not is_distinctive(hit.text)
    if (is_ordinary_word and not hit.follows(_MARKUP_BEFORE)) or hit.follows(_AFTER_CODE):
        return False
    return not hit.follows(r"\w/") or bool(hit.follows(_OTHER_TOOLS))


def _in_geminis_form(hit: Hit, target: SearchTarget) -> Mention | None:
    """Read `mcp_server_tool`, in which VS Code cuts the server's name short."""
    match = hit.precedes(_GEMINI_TOOL)
    if not match or not (spells(hit.text, target.server) or hit.text == spelling.vscode(target.server)):
        return None
    prefix = "mcp\\_" if hit.before.endswith("\\_") else "mcp_"
    return _with_tool(hit, target, match, "joined", lead=len(prefix))


def _in_another_clients_form(hit: Hit, target: SearchTarget) -> Mention | None:
    if hit.follows(_MATCHER_GROUP) and hit.after.startswith(("|", ")")):
        return Mention(hit, Ref.of(target.server), "qualified", server_at=(hit.start, hit.end))
    match = hit.precedes(_THEN_TOOL_IN_OTHER_CLIENTS)
    prefix = hit.follows(_OTHER_CLIENTS_PREFIX) if match else None
    if not (match and prefix) or (prefix[0] == "@" and not hit.in_tool_list):
        return None
    return _with_tool(hit, target, match, "joined", lead=len(prefix[0]))


def _as_a_key(hit: Hit, target: SearchTarget) -> Form | None:
    """Return the form of a name in a sample config, a command that adds the server, an entry, or a list of servers."""
    if target.thorough and hit.in_sample_config and hit.precedes(_ENDS_KEY):
        return "setup"
    if hit.language[_REGISTRATION].search(hit.before) and hit.precedes(r"""["'`\s] | \Z"""):
        return "setup"
    if hit.precedes(_THEN_DEFINITION):
        is_loaded = hit.in_settings
        return "definition" if is_loaded and re.search(r"(?i)mcp[-_]?servers", hit.doc.text[: hit.start]) else None
    if not hit.is_item or hit.field not in hit.language.words("server_fields"):
        return None
    # `server`, `value` and the like name an MCP server only where the entry around them says so.
    nearby = hit.reach_back(160) + hit.after[:80]
    return "field" if "mcp" in hit.field or re.search(r"(?i)(?<!\.)mcp", nearby) else None


def _joined_to_a_tool(hit: Hit, target: SearchTarget) -> Mention | None:
    """Read `server_tool`, `server.tool` or `server/*`."""
    match = hit.precedes(_JOINED_TOOL)
    if not match:
        return None
    separator, tool = (text.replace("\\", "") for text in (match[0][: match.start(1)], match[1]))
    rest, is_known = hit.after[match.end() :], bool(target.tool_named(tool))
    if hit.language[_PATH_GOES_ON].match(rest) or (separator == "(" and not rest.startswith(")")):
        return None
    whole_name = hit.text + separator + tool
    if whole_name in target.siblings or whole_name in target.words:
        return None  # The server puts its name before those of its tools.
    is_one_word = separator in ("_", "-")  # As OpenCode and Copilot write it.
    if is_one_word and tool and not is_known:
        return None  # It could as well be another name.
    # `"git.autofetch": true` is an editor's setting.
    is_switch = hit.doc.kind == "data" and hit.language[_THEN_SWITCH].match(rest) and (is_known or separator != ".")
    if is_switch or _is_where_tools_are_chosen(hit):
        return _with_tool(hit, target, match, "field")
    closes_bold_text = not tool and rest.startswith("**")
    if not separator or closes_bold_text or (not is_known and _is_in_a_choice_of_words(hit)):
        return None
    return _with_tool(hit, target, match, "joined" if is_one_word else "shorthand")


def _is_where_tools_are_chosen(hit: Hit) -> bool:
    if hit.in_tool_list or hit.follows(_TOOL_SELECTOR):
        return True
    return bool(hit.follows(_RULE_ACTION)) and '"effect"' in hit.reach_back(160) + hit.after[:160]


def _with_tool(hit: Hit, target: SearchTarget, match: re.Match[str], form: Form, lead: int = 0) -> Mention:
    """Return the name with the tool that `match` found after it, and with the `lead` characters before it."""
    start, end = (hit.end + offset for offset in match.span(1))
    rest = hit.doc.text[end : end + 2]
    return Mention(
        Hit(hit.doc, hit.start - lead, end),
        Ref.of(target.server, match[1].replace("\\", "")),
        form,
        server_at=(hit.start, hit.end),
        tool_at=(start, end),
        partial=rest.startswith("*") and rest != "**",
    )


def _ends_as_a_word(hit: Hit) -> bool:
    if hit.precedes(_THEN_CODE) and not _is_in_a_choice_of_words(hit):
        return False
    return not hit.glued_right or bool(hit.precedes(_COMPOUND) and hit.in_prose)


def _is_in_a_choice_of_words(hit: Hit) -> bool:
    """Return whether it is as in `Serena/grep/read`, which is a choice of three and no path."""
    left, right = re.split(r"[^\w/.-]", hit.reach_back(80))[-1], re.split(r"[^\w/.-]", hit.after[:80])[0]
    is_list = re.fullmatch(r"[\w-]+(?:/[\w-]+)+", left + hit.text + right.rstrip("."))
    return hit.text[:1].isupper() and bool(is_list) and not hit.code_span
