"""The tools and servers that a script or a workflow names as it starts a client.

The command may stand inside a string of another language, so only the words after each option are read.
"""

import io
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from toolrot.clients.client import Client
from toolrot.clients.registry import CLAUDE, CODEX
from toolrot.references.lists.entry import Effect, Form, ListEntry, Subject


class _Option(NamedTuple):
    #: A text without this, in any letter case, is not searched for the pattern.
    sign: str
    pattern: str
    effect: Effect
    subject: Subject
    #: The one client that has it, if only one does.
    client: Client | None = None
    #: How a further word starts that is one more of its values, and not the prompt.
    goes_on_with: str = "(?!)"


_A_TOOL = r"""["']? (?: mcp_ | [A-Z]\w* (?: [(,"'] | \Z ) )"""
_OPTIONS = (
    _Option("--allowed", r"--allowedTools", "selects", "tool", CLAUDE, _A_TOOL),
    _Option("--disallowed", r"--disallowed (?: Tools | -tools )", "restricts", "tool", CLAUDE, _A_TOOL),
    _Option("--allowed", r"--allowed-tools", "selects", "tool", None, _A_TOOL),
    _Option("--exclude-", r"--exclude-tools", "restricts", "tool", None, _A_TOOL),
    # The same lists as an action's inputs, an SDK's arguments or a script's variables.
    _Option("allowed", r"(?: [A-Z_]+_ )? (?i: allowed_?tools )", "selects", "tool"),
    _Option("disallowed", r"(?: [A-Z_]+_ )? (?i: disallowed_?tools )", "restricts", "tool"),
    # Settings that are given as JSON text.
    _Option('"allow', r"""(?<=") allow (?= \\?" \s*:\s* \[ )""", "grants", "tool"),
    _Option('"', r"""(?<=") (?: deny | ask ) (?= \\?" \s*:\s* \[ )""", "restricts", "tool"),
    _Option("--allow-", r"--allow-tool", "grants", "call"),
    _Option("--deny-", r"--deny-tool", "restricts", "call"),
    _Option("--allowed", r"--allowed-mcp-server-names", "selects", "server", None, r"""["']? [\w,-]+ ["']? \Z"""),
    _Option("disable", r"--disable-mcp-server | mcp [ ] disable", "restricts", "server"),
)
#: What leads to the value: `--a x`, `--a=x`, `a: x`, `a = x`, or the `", ` between two items of an argument list.
_TO_VALUE = r"""(?: \\?["'] [ ]* [,:] \s* | [ ]* = [ ]* | : [ ]+ | (?: \s | \\\n )+ )"""
#: Any of a server's settings, as Codex takes it after `-c`: `mcp_servers.notes.enabled=false`.
_CODEX_OVERRIDE = re.compile(
    r"""(?<![\w-]) (?: -c | --config ) ["',\s=\\]+ mcp_servers \. \\?["']? (?P<name> [\w-]+ )""", re.VERBOSE
)
#: Words that every file with one of the options above holds.
TELLING_WORDS = ("allowed", "--allow-tool", "--deny-tool", "exclude-tools", "mcp-server", "mcp disable", "mcp_servers.")
#: The options that are given as JSON text start so. Whole settings have another telling word, `permission`.
_JSON_KEYS = ('"allow', '"deny', '"ask')

#: So many characters after an option are read.
_REACH = 20_000
_WORD_SIGNS = ",:@+%"
#: What makes a word part of a longer one, such as the `$EXTRA` of `Read,Edit$EXTRA` or of `"Read,Edit"$EXTRA`.
_GOES_ON = re.compile(r"""["']? [\w${\\] | \(""", re.VERBOSE)
_NAME = re.compile(r"""[\w*@/.:-]+ (?: \( [^()]* \) )?  # Read, or Bash(git add:*)""", re.VERBOSE)
#: An item of a value such as `Read,Bash(git add:*) ${EXTRA:+,Edit}`. Brackets keep their separators inside.
_ITEM = re.compile(r"""(?: \$?\{+ [^{}]* \}+ | \( [^()]* \) | ` [^`]* ` | [^\s,] )+""", re.VERBOSE)
#: A list in a programming language, or the lines of a YAML block.
_ARRAY_OR_BLOCK = re.compile(
    r"""\[ [^\]]* \] | [|>][+-]? \n (?P<indent> [ ]+ ) .* (?: \n (?P=indent) .* )*""", re.VERBOSE
)


def option_entries(text: str) -> Iterator[ListEntry]:
    lowered = text.lower()
    if not any(word in lowered for word in (*TELLING_WORDS, *_JSON_KEYS)):
        return
    for option in (option for option in _OPTIONS if option.sign in lowered):
        pattern = rf"(?<![\w-]) (?P<option> {option.pattern} ) {_TO_VALUE}"
        for number, found in enumerate(re.finditer(pattern, text, re.VERBOSE)):
            for name, start, form in _names_after(text, found.end(), option):
                yield ListEntry(
                    name, start, option.effect, option.subject, form, (found["option"], number), client=option.client
                )
    for number, override in enumerate(_CODEX_OVERRIDE.finditer(text) if "mcp_servers" in text else ()):
        yield ListEntry(
            override["name"], override.start("name"), "restricts", "server", "embedded", ("-c", number), client=CODEX
        )


def _names_after(text: str, start: int, option: _Option) -> Iterator[tuple[str, int, Form]]:
    # Both replacements keep every offset. `\"` quotes a word of a command that is itself inside a string.
    rest = text[start : start + _REACH].replace("\\\n", "  ").replace('\\"', ' "')
    if other_language := _ARRAY_OR_BLOCK.match(rest):
        yield from _names_in(other_language[0], start, is_understood=False)
        return
    if rest.startswith(("$", "{", "`")):
        yield from _embedded_names(rest, 0, start)
    for number, (word, position) in enumerate(_words(rest)):
        if number and not re.match(option.goes_on_with, word, re.VERBOSE):
            return
        is_quoted = word[0] in "\"'"
        # A quote that opens nothing closes the string that the whole command stands in.
        value = word[1:-1] if is_quoted else re.split("[\"']", word)[0]
        end = position + (len(word) if is_quoted else len(value))
        is_whole = not _GOES_ON.match(rest, end)
        yield from _names_in(value, start + position + is_quoted, is_understood=is_whole)
        if not is_whole:
            yield from _embedded_names(rest, end, start)
        if not is_whole or not rest[end : end + 1].isspace():
            return


def _embedded_names(text: str, position: int, shift: int) -> Iterator[tuple[str, int, Form]]:
    """Yield the names from `position` to the next option, where there is no telling how the shell splits them."""
    rest = re.split(r"\n|\s--?[a-z]", text[position:], maxsplit=1)[0]
    return _names_in(rest, shift + position, is_understood=False)


def _words(text: str) -> Iterator[tuple[str, int]]:
    """Yield the shell words at the start of `text` with their offsets, up to an operator, an option or a new line."""
    lexer = shlex.shlex(io.StringIO(text), posix=False, punctuation_chars=True)
    lexer.wordchars += _WORD_SIGNS
    lexer.commenters, lexer.whitespace = "", " \t"
    position = 0
    try:
        for word in lexer:
            position = text.index(word, position)
            if word[0] == "-" or (word[0] not in lexer.wordchars and word[0] not in lexer.quotes):
                return
            yield word, position
            position += len(word)
    except ValueError:  # The quote never closes, so it ends the string that the command stands in.
        return


def _names_in(value: str, start: int, *, is_understood: bool) -> Iterator[tuple[str, int, Form]]:
    for item in _ITEM.finditer(value):
        # `"mcp__notes__" + tool` goes on outside its string.
        if is_understood and _NAME.fullmatch(item[0]) and not item[0].endswith("_"):
            yield item[0], start + item.start(), "argument"
        else:
            yield from ((name[0], start + name.start(), "embedded") for name in _NAME.finditer(value, *item.span()))
