"""Source text with its comments and prose blanked out, so that patterns and brackets see only code."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from toolrot.patterns import lazy_pattern

# Each form starts with a plain character, which lets `re` skip ahead.
# Each closing mark is optional: a pattern that cannot fail is never retried, which keeps it linear.
_DOUBLE_QUOTED = r""" " (?: [^"\\\n]++ | \\. )*+ "? """
_SINGLE_QUOTED = r""" ' (?: [^'\\\n]++ | \\. )*+ '? """
_TRIPLE_QUOTED = r""" "\"\" .*? (?: "{3} | \Z ) | ''' .*? (?: '{3} | \Z ) """
_SLASH_COMMENT = r""" // [^\n]*+ | /\* .*? (?: \*/ | \Z ) """
_HASH_COMMENT = r""" \# (?!\[) [^\n]*+ """  # but not PHP's #[Attribute]
_TEMPLATE = r"""
    ` (?: [^`\\$]++ | \\. | \$\{ (?: [^`}]++ | ` (?: [^`\\]++ | \\. )*+ `? )*+ \}? | \$ )*+ `?  # `a ${b ? `c` : d}`
"""
_REGEX_LITERAL = r""" / (?<=[(=,:\ ]/) (?![\s>=]) (?: [^/\\\n] | \\. ){1,200}+ / """  # /["']/
_BACKTICKED = r""" ` [^`]*+ `? """
_VERBATIM = r""" @" (?: [^"]++ | "" )*+ "? """  # @"C:\"
_RUST_LITERAL = r"""
    r(\#{1,8})" .*? (?: "\1 | \Z )        # r#"raw"#
  | " (?: [^"\\]++ | \\. )*+ "?           # a string, which may span lines
  | ' (?: [^'\\] | \\. ) '                # '"', but not the lifetime 'a
"""
_HEREDOC = r""" <<[<~-] ['"]? ([A-Z_]{1,40}+) .*? (?: \n[\ \t]*+ \1 \b | \Z ) """  # <<~TEXT ... TEXT

_PLACEHOLDER = r""" < [A-Za-z] [^<>\n]{0,100}+ > """  # <one of: a, b>
_COMMENT_IN_A_SAMPLE = r""" (?: \# | // ) (?= \s ) [^\n]*+ """  # but not #12, or the // of an address

_QUOTED = (_DOUBLE_QUOTED, _SINGLE_QUOTED)
_SCRIPT = (_SLASH_COMMENT, _TEMPLATE, _REGEX_LITERAL, *_QUOTED)
_C_LIKE = (_SLASH_COMMENT, _TRIPLE_QUOTED, _VERBATIM, *_QUOTED)
#: The suffix for a sample in a doc, which may be in any language or in none.
SAMPLE = ".md"
_NOT_CODE = {
    SAMPLE: (_COMMENT_IN_A_SAMPLE, _TRIPLE_QUOTED, _PLACEHOLDER, _BACKTICKED, *_QUOTED),
    ".py": (_HASH_COMMENT, _TRIPLE_QUOTED, *_QUOTED),
    ".rb": (_HASH_COMMENT, _HEREDOC, *_QUOTED),
    ".php": (_SLASH_COMMENT, _HASH_COMMENT, _HEREDOC, *_QUOTED),
    ".go": (_SLASH_COMMENT, _BACKTICKED, *_QUOTED),
    ".rs": (_SLASH_COMMENT, _RUST_LITERAL),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"), _SCRIPT),
}

_NAME_IN_QUOTES = lazy_pattern(r""" (["'`]) [\w.:/@-]{1,100} \1 """, re.VERBOSE)  # "get_issue"
_BRACKET = lazy_pattern(r"[()\[\]{}]")
_OPENINGS = ("(", "[", "{")
#: Code whose brackets all close, at most three deep. `re` passes over it far faster than a loop can.
_SHALLOW_CODE = lazy_pattern(r"(?: [^()\[\]{}]++ | [(\[{]" * 3 + r" [^()\[\]{}]*+ " + r"[)\]}] )*+" * 3, re.VERBOSE)
_NOT_BLANK = lazy_pattern(r"\S")
_SPREAD = lazy_pattern(r" \s*+ (?: \*\* | \.\.\. ) ", re.VERBOSE)  # **options
_COMMA_OR_OPENING = lazy_pattern(r"[,(\[{]")
#: `name=`, `"name":` or `:name =>`
_KEY = lazy_pattern(
    r""" \s*+ (?: (["']) (?P<quoted> [\w-]++ ) \1 | :? (?P<bare> \w++ ) ) \s*+ (?: => | =(?!=) | :(?!:) ) """,
    re.VERBOSE,
)
_RUST_TESTS = lazy_pattern(r" \#\[cfg\(test\)\] \s*+ (?:pub\ )? mod\ \w++ \s*+ \{ ", re.VERBOSE)  # #[cfg(test)] mod a {


class Argument(NamedTuple):
    """One item between brackets: its key, if it has one, and where its value is."""

    key: str | None
    start: int
    end: int


class Code:
    """`masked` is as long as `text`. A string that is one word stays in it; any other is filled with `~`."""

    def __init__(self, text: str, suffix: str) -> None:
        self.text, self.suffix = without_tests(text, suffix), suffix
        self._arguments: dict[int, list[Argument]] = {}
        self._closings: dict[int, int] = {}

    @cached_property
    def masked(self) -> str:
        pattern = "|".join(_NOT_CODE.get(self.suffix, _C_LIKE))
        return re.sub(pattern, _blanked, self.text, flags=re.VERBOSE | re.DOTALL)

    def is_in_sentence(self, position: int) -> bool:
        """Return whether `position` is in a string of several words."""
        return self.masked.startswith("~", position)

    def closing(self, opening: int) -> int:
        """Where the bracket at `opening` is closed. One that never is ends with the file."""
        masked, closings = self.masked, self._closings
        if not masked.startswith(_OPENINGS, opening):
            return len(masked)
        still_open, position = [] if opening in closings else [opening], opening + 1
        while still_open:
            skipped = _SHALLOW_CODE.match(masked, position)
            position = skipped.end() if skipped else position
            if not masked.startswith(_OPENINGS, position):
                closings[still_open.pop()] = min(position, len(masked))
            elif position in closings:
                position = closings[position]
            else:
                still_open.append(position)
            position += 1
        return closings[opening]

    def written(self, argument: Argument) -> str:
        """Return an item's value as it is masked, with no space around it."""
        return self.masked[argument.start : argument.end].strip()

    def enclosing(self, position: int) -> int | None:
        """The innermost bracket that is open at `position`."""
        positions, open_after = self._brackets
        index = bisect_left(positions, position)
        return open_after[index - 1] if index else None

    def arguments(self, opening: int) -> list[Argument]:
        """The comma-separated items inside the bracket at `opening`."""
        if opening not in self._arguments:
            end, found = self.closing(opening), []
            start = position = opening + 1
            while mark := _COMMA_OR_OPENING.search(self.masked, position, end):
                if mark[0] == ",":
                    found.append(self._argument(start, mark.start()))
                    start = position = mark.end()
                else:
                    position = self.closing(mark.start()) + 1
            if _NOT_BLANK.search(self.masked, start, end):
                found.append(self._argument(start, end))
            self._arguments[opening] = found
        return self._arguments[opening]

    def _argument(self, start: int, end: int) -> Argument:
        if _SPREAD.match(self.masked, start, end):
            return Argument("", start, end)
        key = _KEY.match(self.masked, start, end)
        return Argument(key["quoted"] or key["bare"], key.end(), end) if key else Argument(None, start, end)

    @cached_property
    def _brackets(self) -> tuple[list[int], list[int | None]]:
        """Where each bracket is, and the innermost one that is open after it."""
        masked, stack, open_after = self.masked, list[int | None]([None]), []
        positions = list(map(re.Match.start, _BRACKET.finditer(masked)))
        for position in positions:
            if masked[position] in "([{":
                stack.append(position)
            elif len(stack) > 1:
                stack.pop()
            open_after.append(stack[-1])
        return positions, open_after


def without_tests(text: str, suffix: str) -> str:
    """Rust keeps a file's tests at its end."""
    tests = _RUST_TESTS.search(text) if suffix == ".rs" else None
    return text[: tests.start()] if tests else text


def suffix_of(path: str) -> str:
    return path[path.rfind(".") :]


def _blanked(match: re.Match[str]) -> str:
    text = match[0]
    if text.startswith(("#", "//", "/*")):
        return " " * len(text)
    if len(text) < 2 or _NAME_IN_QUOTES.fullmatch(text):
        return text
    return f'"{"~" * (len(text) - 2)}"'
