"""Features of a tool's name: joined to its server's, or on its own."""

import re

from toolrot.clients.spelling import is_distinctive
from toolrot.facts.targets import SearchTarget, name_pattern
from toolrot.references.hit import Hit
from toolrot.references.judging.case import Case, feature
from toolrot.references.judging.tool_lists import is_among_tools

#: "call the "
CALL_VERB = r"(?i: \b (?: <<call>> | <<calling>> ) ) (?: [ ]the )? [ ]"

#: The "json" of `server.json`, or the tag of `image:v2`.
_NO_TOOL = r"<<file_endings>> | v?\d .*"
_AFTER_TASK_RUNNER = r"\b <<task_runners>> [ ]"
#: `": 1`, ` = 1`
_THEN_VALUE = r"""["']? \s? [:=] [^=]"""
#: The rest of "`config status`" or "`config(key)`".
_ACTION_OR_ARGUMENTS = r"""[ ] [a-z][a-z_]* (?: $ | [ (=] ) | \( [\w"'<)]"""
_THEN_TOOL = r"` [ ] (?: MCP[ ] )? tool \b"
_AFTER_TOOL = r"(?i: \b <<tool_introductions>> ) (?: [ ]the )? [ ] `"


# The tool's own name.


@feature
def distinctive_tool(case: Case) -> bool:
    """The tool's name has two words or is long, so it is no ordinary word."""
    return is_distinctive(case.mention.tool or "")


@feature
def known_tool(case: Case) -> object:
    """The server is known to have, or to have had, the tool."""
    return case.target.tool_named(case.mention.tool or "")


@feature
def known_distinctive_tool(case: Case) -> bool:
    """It is a `known_tool` and a `distinctive_tool`."""
    return known_tool(case) and distinctive_tool(case)


@feature
def no_tool(case: Case) -> bool:
    """A `*` stands where the tool would."""
    return case.mention.tool is None


@feature
def listed_tool(case: Case) -> bool:
    """This project lists the tool or the phrase as the server's. It was not merely learned from a pack or a doc."""
    return case.word.listed


@feature
def shared_tool(case: Case) -> bool:
    """A live server has a tool of that name too, or many servers do."""
    return case.word.shared


@feature
def known_only_from_pack(case: Case) -> bool:
    """Only a server pack ties the name to the server."""
    return case.word.pack_only


# Joined to its server.


@feature
def client_prefix(case: Case) -> bool:
    """It starts as a client's own names do: `mcp_`, `mcp--`, `mcp:` or `@`."""
    return case.mention.server_at is not None and case.hit.start < case.mention.server_at[0]


@feature
def may_be_a_variable(case: Case) -> bool:
    """It is `mcp_server_word`, as people name modules and variables, with an unknown tool and in no list of tools."""
    if not (client_prefix(case) and case.hit.text.startswith("mcp_") and case.mention.written_server.isidentifier()):
        return False
    return not (no_tool(case) or known_tool(case) or case.hit.in_tool_list)


@feature
def distinct_throughout(case: Case) -> bool:
    """The server's name is distinct, and the tool's is distinctive."""
    return case.target.is_distinct and distinctive_tool(case)


@feature
def distinct_wildcard(case: Case) -> bool:
    """It is `server_*`, with a distinct name."""
    return no_tool(case) and case.target.is_distinct and _separator(case) == "_"


@feature
def file_ending(case: Case) -> bool:
    """What follows the name is a file's ending or a version, as in `server.json` or `server:v2`."""
    is_the_tool = known_tool(case) and _separator(case) != "."
    return bool(case.hit.language[_NO_TOOL].fullmatch(case.mention.tool or "")) and not is_the_tool


@feature
def extension_id(case: Case) -> bool:
    """It looks like an editor's extension in a data file: `acme.acme-vscode`."""
    return case.doc.kind == "data" and _separator(case) == "." and "-" in (case.mention.tool or "")


@feature
def joined_by_slash(case: Case) -> bool:
    """It is `server/word` or `server(word)`."""
    return _separator(case) in ("/", "(")


@feature
def has_underscore(case: Case) -> bool:
    """The tool's name has a `_`."""
    return "_" in (case.mention.tool or "")


@feature
def after_task_runner(case: Case) -> object:
    """It follows a command such as `npm run`."""
    return case.hit.follows(_AFTER_TASK_RUNNER)


# On its own.


@feature
def in_sample_config(case: Case) -> bool:
    """It is in a fence that shows how to configure servers, and the run is no `audit`."""
    return case.hit.in_sample_config and not case.target.thorough


@feature
def in_tool_list(case: Case) -> bool:
    """It is in the value of a key such as `tools` or `allowed-tools`."""
    return case.hit.in_tool_list


@feature
def item_of_tool_list(case: Case) -> bool:
    """It is `in_tool_list`, as a whole item."""
    return case.hit.is_item and case.hit.in_tool_list


@feature
def in_program(case: Case) -> object:
    """It is in a fence of program code, or is a key or a variable in a block."""
    hit = case.hit
    return hit.place.fence in hit.language.words("program_fences") or (hit.in_block and hit.precedes(_THEN_VALUE))


@feature
def written_as_code(case: Case) -> bool:
    """It is in a code span or a fence. In a script or data, it is called, or is in a list of tools."""
    hit = case.hit
    if hit.code_span is not None:
        return True
    return hit.in_block and (hit.doc.kind == "doc" or hit.after.startswith("(") or hit.in_tool_list)


@feature
def two_plain_words(case: Case) -> bool:
    """It is two words in lower case with a hyphen, with no markup: "ready-set"."""
    is_two_words = bool(re.fullmatch(r"[a-z]+[- ][a-z]+", case.hit.text))
    return is_two_words and not (written_as_code(case) or case.hit.is_quoted)


@feature
def called_in_words(case: Case) -> object:
    """It follows "call", or comes before "tool"."""
    return case.hit.follows(CALL_VERB) or case.hit.after.startswith(" tool")


@feature
def called_in_code(case: Case) -> object:
    """It is "call `name`", `name(` or in a list of tools, and the server's name is no common word."""
    hit = case.hit
    is_called = hit.follows(CALL_VERB + "`") or hit.after.startswith("(") or hit.in_tool_list
    return is_called and case.target.kind != "common"


@feature
def server_in_sentence(case: Case) -> bool:
    """The sentence names the server, or the line that introduces its list does."""
    return names_server((*case.hit.sentence, case.hit.lead_in), case.target)


@feature
def server_nearby(case: Case) -> bool:
    """The server is named within a few lines."""
    return names_server((case.hit.before, case.hit.after), case.target)


@feature
def among_its_tools(case: Case) -> bool:
    """It is a listed tool, in a list that is mostly of the server's other tools."""
    return case.word.listed and is_among_tools(_tool_alone(case), case.target.siblings)


@feature
def with_an_action(case: Case) -> bool:
    """It is `graph update` or `graph(key)`. The tool is listed and not shared, or the paragraph names the server."""
    hit = _tool_alone(case)
    before, after = hit.code_span or (None, "")
    if before != "" or not hit.language[_ACTION_OR_ARGUMENTS].match(after):
        return False
    return _is_surely_its_own(case) or names_server(hit.paragraph, case.target)


@feature
def called_a_tool(case: Case) -> bool:
    """It is "the `graph` tool" and is listed and not shared. Or it is called, or called a tool, by its server."""
    hit = _tool_alone(case)
    if hit.code_span is None:
        is_tool = (hit.is_item and hit.in_tool_list) or (hit.is_quoted and hit.precedes(r"\W+ tool \b"))
        return bool(is_tool) and names_server(hit.sentence, case.target)
    if hit.code_span != ("", ""):
        return False
    as_tool = hit.precedes(_THEN_TOOL) or hit.follows(_AFTER_TOOL)
    if as_tool and _is_surely_its_own(case):
        return True
    speaks_of_tools = re.search(r"\btools?\b", " ".join((*hit.sentence, hit.lead_in)))
    is_cued = as_tool or hit.follows(CALL_VERB + "`") or speaks_of_tools
    return bool(is_cued) and names_server((*hit.paragraph, hit.lead_in), case.target)


def names_server(texts: tuple[str, ...], target: SearchTarget) -> bool:
    """Return whether one of the texts names the server. An ordinary word must be marked as a server's name."""
    for text in texts:
        for match in name_pattern(target.server).finditer(text):
            start, end = match.span()
            if re.match(r"[A-Za-z0-9-]", text[start - 1 : start]) or re.match(r"-?[A-Za-z0-9]", text[end : end + 2]):
                continue
            around = text[max(start - 12, 0) : end + 12]
            is_marked = re.search(r"(?i)mcp|server|'s", around) or f"`{match[0]}`" in around or match[0][0].isupper()
            if target.is_distinct or is_marked:
                return True
    return False


def _separator(case: Case) -> str:
    server_at, tool_at = case.mention.server_at, case.mention.tool_at
    return case.doc.text[server_at[1] : tool_at[0]].replace("\\", "") if server_at and tool_at else ""


def _tool_alone(case: Case) -> Hit:
    """Return the tool's name without the action after it."""
    start, end = case.mention.tool_at or (case.hit.start, case.hit.end)
    return case.hit if end == case.hit.end else Hit(case.doc, start, end)


def _is_surely_its_own(case: Case) -> bool:
    return case.word.listed and not case.word.shared
