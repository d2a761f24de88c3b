"""The entries in a table of servers, in a text that need not parse: a template, a script, or a workflow."""

import re
import zlib
from collections.abc import Iterator

from toolrot.config.language import Language
from toolrot.patterns import lazy_pattern

#: `{{- if .Windows}}`, `{% endif %}`, `<%= name %>`, `${{ secrets.X }}`, `${NAME}`
_PLACEHOLDER = lazy_pattern(r"\{\{ [^{}]* \}\} | \{% [^%]* %\} | <% [^%]* %> | \$\{ [^{}]* \}", re.VERBOSE)
_JSON_TABLE = r"""["'] <<server_tables>> ["'] \s* : \s* \{"""
_JSON_TOKEN = lazy_pattern(r""" " ( [^"\n]* ) " ( \s* : \s* \{ )? | // [^\n]* | [{}] """, re.VERBOSE)
#: `[mcp_servers.name]` or `[mcp_servers."name".env]`, and the lines up to the next header.
_TOML_HEADER = (
    r"""(?m) ^ [ \t]* \[ <<server_tables>> \. "? ( [^\]".\n]+ ) (?= ( .* (?: \n (?! [ \t]* \[ ) .* ){0,50} ) )"""
)
#: The key, and the lines below it that are indented further.
_YAML_TABLE = r"(?m) ^ ( [ ]* ) <<server_tables>> : [ ]* \n ( (?: (?: \1 [ ] .* | [ ]* ) \n )* )"
_YAML_KEY = lazy_pattern(r"""^ ( [ ]+ ) ["']? ( [\w.@/-]+ ) ["']? : [ ]* (?: \{ | $ )""", re.VERBOSE | re.MULTILINE)
_NAME = lazy_pattern(r"[A-Za-z0-9@][\w.@/-]{0,80}")


def server_entries(text: str, language: Language) -> dict[str, str] | None:
    """Return each name with its `entry_digest`, or None if the text has no such table. A placeholder is left out."""
    # In a shell command or a JSON string, the quotes of the config are escaped.
    text = _PLACEHOLDER.sub(" ", text.replace('\\"', '"')) + "\n"
    tables = [_json_entries(text, match.end()) for match in language[_JSON_TABLE].finditer(text)]
    # The patterns for YAML and TOML are slow, and most large files of servers are JSON.
    if language[r"<<server_tables>> :"].search(text):
        tables += [_yaml_entries(match[2]) for match in language[_YAML_TABLE].finditer(text)]
    headers = language[_TOML_HEADER].findall(text) if language[r"<<server_tables>> \."].search(text) else []
    if not tables and not headers:
        return None
    found: dict[str, str] = {}
    for name, body in (*headers, *(entry for table in tables for entry in table)):
        if _NAME.fullmatch(name):
            found.setdefault(name, entry_digest(body))
    return found


def entry_digest(body: str) -> str:
    """Return a checksum of an entry's words, which is the same in any layout. Nothing can be read from it."""
    words = sorted(set(re.findall(r"\w+", _PLACEHOLDER.sub(" ", body))))
    return f"{zlib.crc32(' '.join(words).encode('utf-8', 'replace')):08x}"


def _json_entries(text: str, start: int) -> Iterator[tuple[str, str]]:
    depth, opening = 1, None
    for token in _JSON_TOKEN.finditer(text, start, start + 200_000):
        if token[2] and depth == 1:
            opening = token
        if token[2] or token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        if depth == 1 and opening:
            yield opening[1], text[opening.end() : token.start()]
            opening = None
        if not depth:
            return
    if opening:  # A sample may break off.
        yield opening[1], ""


def _yaml_entries(block: str) -> Iterator[tuple[str, str]]:
    keys = list(_YAML_KEY.finditer(block))
    outermost = [key for key in keys if key[1] == keys[0][1]]
    ends = [*(key.start() for key in outermost[1:]), len(block)]
    return ((key[2], block[key.end() : end]) for key, end in zip(outermost, ends, strict=False))
