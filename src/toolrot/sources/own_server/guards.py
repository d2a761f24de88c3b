"""Signs that a server still answers to a name that no readable declaration gives. Each one means silence."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from toolrot.clients.spelling import camel_words, letters, with_underscores
from toolrot.facts.needles import one_byte_each
from toolrot.sources.own_server.changes import Version
from toolrot.syntax.code import Code, suffix_of

_CONTEXT = 120
_QUOTED = re.compile(r""" ["'`] (?:mcp__[\w-]{1,60}?__)? ( [\w./-]{2,100}+ ) (?=["'`]) """, re.VERBOSE)  # "get_issue"
_LOWER_CASE_WORDS = bytes(ord(chr(b).lower()) if b < 128 and chr(b).isalnum() else 32 for b in range(256))
#: Makes `Get-Issue` and `get_issue` the same word.
_ONE_SPELLING = bytes(ord("_") if chr(b) in "_-" else _LOWER_CASE_WORDS[b] for b in range(256))

# What stands before a quoted name in a declaration of a style that is not known.
_DECLARES = re.compile(
    r"""
    (?: (?: [nN]ame | NAME | [tT]ool | TOOL ) \w{0,40} ["']? (?: :\ [&\w'\ ]{1,20} )? \s* (?: : | :?= | => )  # name:
      | \b (?! \w{0,20}(?i:call|invoke|execute|run|log|track) ) \w{0,30} (?: [tT]ool | [rR]egister | [dD]efine )
        \w{0,30} (?:<[^<>]*>)? \( (?: \s*[\w.]+, )?                                    # addPageTool(server,
      | \b \w{0,30} (?: tool | def | register ) \w{0,30} ! [({] (?: \s*[\w:]+, ){0,3}  # declare_tool!(
      | [nN]ame \( (?: &self )? \) [^;{}]{0,30} (?: \{ | => | = ) \s* (?:return)?      # name() { return
      | \b (?: super | name | tool_name ) \(?                                          # super(
    ) \s* \Z
    """,
    re.VERBOSE,
)
#: A prompt or a resource may have a tool's name: `@mcp.prompt`, `registerResource`
_DECLARES_NO_TOOL = re.compile(r" (?i: prompt | resource ) \(? \Z ", re.VERBOSE)
_BEFORE_ARM = re.compile(r" (?: \b case | \b when | [nN]ame \ ===? ) \s* \Z ", re.VERBOSE)  # case "get_issue":
_AFTER_ARM = re.compile(r""" ["'] \s* (?: =>\ (?!["'\d\[]) | -> | \|\ " ) """, re.VERBOSE)  # "get_issue" => get(args)

_CLASS = re.compile(r" class \s++ (\w++) ", re.VERBOSE)  # class ReadFileTool
_FUNCTION = re.compile(r" (?: def | fn | fun | function ) \ (\w++) ", re.VERBOSE)  # def close_page
_MARKED_FUNCTION = re.compile(
    r"""
    (?: @ | \#?\[ ) [\w.:]{0,40}? (?i: tool | mcp | register | expose ) \w*+    # @register_page_tool(...)
    [^{;]{0,600}? \b (?: def | fn | fun | function ) \s++ (\w++)                # def close_page
    """,
    re.VERBOSE,
)
_REGISTERED_FUNCTION = re.compile(
    r"""
    (?: [tT]ool | [rR]egister ) \w{0,30}+ \( (?: [^()]{0,200}+ \) \( )? \s*+ (?: \w++, \s*+ )?
    (?: \w++\. )*+ (\w++) \s*+ [,)]     # register(app, pages.close_page)
    """,
    re.VERBOSE,
)
_BUILT_TAIL = re.compile(
    r""" (?: \+\ ?["'] | \} | %[sv] ) ( [_.-]? [A-Za-z][\w.-]{2,80}+ ) ["'`] """,  # PREFIX + "_list_tags"
    re.VERBOSE,
)
_BUILT_HEAD = re.compile(
    r""" ["'`] ( [A-Za-z][\w-]{1,80}[_-] ) (?: [$#]?\{ | %[sv] | ["']\ ?\+ ) """,  # f"list_{kind}"
    re.VERBOSE,
)


class Leftovers(NamedTuple):
    """Of the names that were asked about, those that the code around the tools still holds in some way."""

    #: As a string that is declared, dispatched or aliased, or as a part of a string that is built.
    served: set[str]
    #: As a class, or as a function that is marked or registered.
    implemented: set[str]
    #: As any word, outside comments and sentences.
    mentioned: set[str]


def leftovers(names: Collection[str], files: Iterable[Version], alias_words: Collection[str]) -> Leftovers:
    found = Leftovers(set(), set(), set())
    spellings = _grouped((with_underscores(name), name) for name in names)
    symbols = _grouped((_squashed(name), name) for name in names)
    by_word = _grouped((_squashed(re.split("[./]", name)[-1]) + end, name) for name in names for end in ("", "tool"))
    tails: set[str] = set()
    heads: set[str] = set()
    for path, text, scan in files:
        code = Code(text, suffix_of(path))
        if held := _squashed_words(code.text) & by_word.keys():
            outside_sentences = held & _squashed_words(code.masked)
            found.mentioned.update(name for word in outside_sentences for name in by_word[word])
            for match in _QUOTED.finditer(code.text):
                same = spellings.get(with_underscores(match[1]))
                if not same or found.served.issuperset(same) or not _is_code(code, match):
                    continue
                if _is_served(code, match, bool(scan.tools)) or _is_alias(code, match, path, alias_words):
                    found.served.update(same)
            for symbol in _symbols(code.text):
                found.implemented.update(symbols.get(_squashed(symbol), ()))
        if scan.tools or scan.dynamic:
            tails.update(_BUILT_TAIL.findall(code.text))
        if scan.dynamic:
            heads.update(_BUILT_HEAD.findall(code.text))
    found.served.update(_fitting(names, heads, tails))
    return found


def built(names: Collection[str], texts: Collection[str]) -> set[str]:
    """Return those of `names` that one of these files may put together at run time."""
    heads, tails = ({part for text in texts for part in form.findall(text)} for form in (_BUILT_HEAD, _BUILT_TAIL))
    return _fitting(names, heads, tails)


def _fitting(names: Collection[str], heads: Collection[str], tails: Collection[str]) -> set[str]:
    endings = tuple(
        f"_{with_underscores(tail).lstrip('_')}" for tail in tails if len(camel_words(tail)) > 1 or tail[0] in "_-"
    )
    starts = tuple(map(with_underscores, heads))
    return {n for n in names if with_underscores(n).endswith(endings) or with_underscores(n).startswith(starts)}


def quoted(names: Collection[str], texts: Iterable[str]) -> set[str]:
    """Those of `names` that are a whole string somewhere."""
    strings = {with_underscores(string) for text in texts for string in _QUOTED.findall(text)}
    return {name for name in names if with_underscores(name) in strings}


def held(names: Collection[str], texts: Iterable[str]) -> set[str]:
    """Those of `names` that are a word somewhere."""
    found = {_squashed(word) for text in texts for word in _squashed_words(text)}
    return {name for name in names if _squashed(name) in found}


def in_code(names: Collection[str], files: Iterable[tuple[str, str]]) -> set[str]:
    """Return those of `names` that some file has as an identifier or a whole string, and not just in a sentence."""
    left = _grouped((with_underscores(name).lower(), name) for name in names)
    found = set[str]()
    for path, text in files:
        if held := _words_in_one_spelling(text) & left.keys():
            held &= _words_in_one_spelling(Code(text, suffix_of(path)).masked)
            found.update(name for key in held for name in left.pop(key))
        if not left:
            break
    return found


def _words_in_one_spelling(text: str) -> set[str]:
    return set(one_byte_each(text).translate(_ONE_SPELLING).decode().split())


def defined(names: Collection[str], texts: Iterable[str]) -> set[str]:
    """Those of `names` that a function has."""
    functions = {_squashed(function) for text in texts for function in _FUNCTION.findall(text)}
    return {name for name in names if _squashed(name) in functions}


def _is_code(code: Code, string: re.Match[str]) -> bool:
    """Whether it is a string of its own, and not part of a comment or of a longer string."""
    return code.masked[string.start() : string.end()] == string[0]


def _is_served(code: Code, string: re.Match[str], declares: bool) -> bool:
    before = code.masked[max(string.start() - _CONTEXT, 0) : string.start()]
    if _DECLARES.search(before):
        opening = code.enclosing(string.start()) or 0
        return not _DECLARES_NO_TOOL.search(code.masked, max(opening - _CONTEXT, 0), opening)
    return declares and bool(_BEFORE_ARM.search(before) or _AFTER_ARM.match(code.masked, string.end()))


def _is_alias(code: Code, string: re.Match[str], path: str, alias_words: Collection[str]) -> bool:
    opening = code.enclosing(string.start())
    if opening is None:
        return False
    table = code.masked[max(opening - _CONTEXT, 0) : opening].rpartition("\n")[2]
    return any(word in f"{path} {table}".lower() for word in alias_words)


def _symbols(text: str) -> Iterator[str]:
    yield from (name for name in _CLASS.findall(text) if name.endswith("Tool"))
    yield from _MARKED_FUNCTION.findall(text)
    yield from _REGISTERED_FUNCTION.findall(text)


def _squashed(name: str) -> str:
    """What `read_file` and `ReadFileTool` have in common."""
    return letters(name).removesuffix("tool")


def _squashed_words(text: str) -> set[str]:
    """Far cheaper than any pattern, and most files hold none of the names."""
    data = one_byte_each(text).replace(b"__", b" ")
    return set(data.translate(_LOWER_CASE_WORDS, delete=b"_-").decode().split())


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, name in pairs:
        groups.setdefault(key, []).append(name)
    return groups
