"""Keeps credentials out of every report.

Arguments and URLs are shown by allow-list: a word appears only if it is of a kind that cannot be a
secret. Env and header values are never shown at all.
"""

import re
from collections.abc import Sequence

HIDDEN = "***"

_WORDS = (
    "add|api|attach|client|dev|dlx|docs|exec|http|latest|main|mcp|messages|node|prod|proxy|python|readonly|run"
    "|serve|server|sse|start|stdio|stream|streamable|tool|true|false|x|xtask|v\\d"
)
_SWITCHES = ("-y", "--yes", "-i", "--rm", "--init", "-q", "--quiet", "--")
_HARMLESS_OPTIONS = (
    "-m --browser --config --context --directory --from --host --log-level --mode --package --port --project"
    " --python --root --toolsets --transport"
)
_SECRET_NAME = r"(?i)key|token|secret|passw|pwd|auth|credential|cookie|bearer|dsn"


def arguments(words: Sequence[str], package: str | None = None) -> list[str]:
    """`words` with everything that could be a credential hidden. `package` is known to be none."""
    return [
        word if word == package and "://" not in word else _argument(word, previous)
        for previous, word in zip(["", *words], words, strict=False)
    ]


def _argument(word: str, previous: str) -> str:
    if previous.startswith("-") and "=" not in previous and re.search(_SECRET_NAME, previous):
        return HIDDEN
    if re.match(r"[a-z+]+://", word):
        return url(word)
    if option := re.fullmatch(r"(--[a-z][a-z\d]*(?:-[a-z]+)*|--[a-z]+[A-Z][a-z]+|-[a-zA-Z])(?:=(.*))?", word, re.S):
        return word if option[2] is None else f"{option[1]}={_argument(option[2], option[1])}"
    if assignment := re.match(r"([A-Z][A-Z_]*)=[^=]", word):
        return f"{assignment[1]}={HIDDEN}"
    if previous in _HARMLESS_OPTIONS.split() and re.fullmatch(r"[\w.,/~-]+(?:[@=]=?[\d.]+)?", word):
        return word
    if previous in ("-e", "--env") and re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", word):
        return word
    follows_option = previous.startswith("-") and previous not in _SWITCHES and "=" not in previous
    harmless = (
        re.fullmatch(rf"(?:{_WORDS})(?:-(?:{_WORDS}))*|mcp(?:-[a-z]+)+|\$\{{[\w:]+\}}|\.\.?", word)
        or re.fullmatch(r"[\w${}.~/\\:-]+\.(?:py|[cm]?[jt]s|sh|jar|exe|toml|json|ya?ml)", word)
        or (not follows_option and re.fullmatch(r"(?:~|\.\.?|\$\{\w+\})?(?:/[A-Za-z][a-z._-]*)+/?", word))
    )
    return word if harmless else HIDDEN


def command(text: str) -> str:
    """A command, which some people fill with a whole shell line."""
    program, *rest = text.split() or [""]
    return " ".join([_argument(program, "") if re.search("=|://", program) else program, *arguments(rest)])


def url(text: str) -> str:
    """The scheme and host, and those path segments that are plain words of the trade."""
    match = re.fullmatch(r"([a-z+]+://)(.*@)?([^/?#@]*)([^?#]*)(.*)", text, re.DOTALL)
    if not match:
        return text if re.fullmatch(r"\$\{\w+\}(?:/mcp)?", text) else HIDDEN
    scheme, user, host, path, query = match.groups()
    if user and re.search(r"[/?#]", user):
        return scheme + HIDDEN  # The `@` may be part of a password or of a token, so no part is surely the host.
    # Some hosts put the token in the subdomain.
    host = re.sub(r"(?<![\w-])(?=(?:[\w-]*\d){3})(?=[\w-]*[A-Za-z])[\w-]{12,}(?=\.)", HIDDEN, host)
    segments = (part if re.fullmatch(rf"{_WORDS}|\$\{{\w+\}}|", part) else HIDDEN for part in path.split("/"))
    return scheme + (f"{HIDDEN}@" if user else "") + host + "/".join(segments) + (f"?{HIDDEN}" if query else "")


def is_variable(name: str) -> bool:
    """Whether `name` reads as a variable's name. People paste the token itself where its name belongs."""
    return bool(re.fullmatch(r"(?:[A-Z]+\d{0,2}[A-Z]?(?:_+|\Z))+|(?:[a-z]{1,16}\d?(?:_|\Z))+", name))


def holds_settings(text: str) -> bool:
    """Whether `text` has a key whose value is, or holds, an environment, headers, arguments or a URL."""
    keys = r"env|environment|\w*headers|args|\w*url|command|oauth"
    return bool(re.search(rf"""(?i)(?:^[ \t-]*|["'{{,.\[]\s*)(?:{keys})\\?["']?\s*[:=.\]]""", text, re.MULTILINE))


def line(text: str) -> str:
    """A line of a doc or script with what looks like a credential starred out. Columns stay as they are."""
    value = r"""(?:"[^"]*"|'[^']*'|[^\s"'`]+)"""
    patterns = (
        rf"""(?<![\w-])(?:-e|--env|-H|--header)[ =]["']?[\w-]+(?:=|: ?)([^"'`]+(?=["'])|{value})""",
        rf"""(?i)(?:api[-_]?key|[-_]key|token|secret|password|authorization)["']?(?:=|: )((?:Bearer )?{value})""",
        rf"(?i)--[\w-]{{0,20}}(?:key|token|secret|password) ({value})",
        rf"\b[A-Z]+_[A-Z_]+=({value})",
        rf"Bearer ({value})",
        r"://([^\s/@]+)@",
        r"""://[^\s?"'`]{1,200}\?([^\s"'`)]+)""",
    )
    for pattern in patterns:
        text = re.sub(pattern, _starred, text)
    return text


def _starred(match: re.Match[str]) -> str:
    start, end = (position - match.start() for position in match.span(1))
    return match[0][:start] + "*" * (end - start) + match[0][end:]
