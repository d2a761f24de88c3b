"""A line of a JSON, TOML or YAML config, with its keys and its shape but none of its values."""

from toolrot.redact.fields import HIDDEN, key
from toolrot.redact.words import verbose

# `"env": {`, `  - url: x`, `[mcp_servers.a.http_headers]`
_SETTINGS_KEY = verbose(r"""(?im)
    (?: ^[ \t-]* | ["'{,.\[] \s* )
    (?: env | environment | \w*headers | args | \w*url | command | oauth )
    \\? ["']? \s* [:=.\]]
""")
# `[mcp_servers."my.server".env]`
_TABLE_HEADER = verbose(r"""\s* \[\[? [\w-]+ (?: \. (?: [\w-]+ | "[^"]*" ) )+ \]\]? \s*""")
# The next piece of a line. In `"a": [1]` they are the key `"a":`, signs, the bare value `1`, and a sign.
_PIECE = verbose(r"""
      (?P<signs> [\s{}\[\],]+ | -[ ] )
    | (?P<quote>["']) (?P<quoted_key> [^"'\\]* ) (?P=quote) (?P<separator> \s*[:=] )
    | (?P<bare_key> [\w.-]+ ) (?: :(?=\s|$) | \s*=(?=\s*[^\s=]) )
    | (?P<string> " (?: [^"\\] | \\. )* " | ' [^']* ' ) (?= \s* (?: [,\]}\#:] | // | $ ) )
    | (?P<switch> true | false | null ) (?= \s* (?: [,\]}] | $ ) )
    | (?P<number> \d+ ) (?= \s* [,\]}] )
""")


def holds_settings(text: str) -> bool:
    """Whether `text` has a key whose value is, or holds, an environment, headers, arguments or a URL."""
    return bool(_SETTINGS_KEY.search(text))


def config_line(text: str) -> str:
    """`"env": {"MODE": "fast"}` becomes `"env": {"MODE": "****"}`. Columns stay as they are."""
    if _TABLE_HEADER.fullmatch(text) and key(_without_signs(text)) != HIDDEN:
        return text
    shown, position = [], 0
    while piece := _PIECE.match(text, position):
        position = piece.end()
        name = piece["quoted_key"] or piece["bare_key"]
        if name and key(name) == HIDDEN:
            shown.append(piece[0].replace(name, _stars(name), 1))
        elif string := piece["string"]:
            shown.append(string[0] + _stars(string[1:-1]) + string[-1])
        elif piece["number"]:
            shown.append(_stars(piece[0]))
        else:
            shown.append(piece[0])
    # What is left is a bare value, a comment or broken text. There is no telling where a secret in it ends.
    return "".join(shown) + _stars(text[position:])


def _stars(text: str) -> str:
    return "*" * len(text)


def _without_signs(header: str) -> str:
    return header.strip().strip("[]").replace('"', "")
