"""Works out the name that an expression stands for, where that needs no running."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from toolrot.syntax.code import Code

_LONGEST_EXPRESSION = 400
#: Up to here a search for each constant is faster than listing them all.
_FEW_CONSTANTS = 30
_CONVERSION = r"""
    (?: \.(?: into | to_string | to_owned | as_str | toString | freeze ) (?:\(\))? | \.value | \s++ as \s++ \w++ )?
"""
_LITERAL = re.compile(
    rf"""
    (?: (?: Some | String::from | Cow::Borrowed ) \( )?
    (?: \w* namespace \w* \s*+ \+ \s*+ (?= ["'][A-Za-z] ) )?  # namespace + "get_issue": it is empty unless set
    (?: ["'`] (?P<text> [^"'`{{}}$%\\\n]++ ) ["'`] | : (?P<symbol> \w++ ) )  # "get_issue".into(), or :get_issue
    {_CONVERSION} \)?
    """,
    re.VERBOSE,
)
_REFERENCE = re.compile(
    rf"""
    (?: string\( )?
    (?P<owner> (?: \w++ (?: \. | :: ) (?! value\b | \w++\( ) )*+ ) (?P<constant> [A-Za-z_]\w*+ )  # Tools.STATUS.value
    {_CONVERSION} \)?
    """,
    re.VERBOSE,
)
_CONSTANT = re.compile(
    r"""
    \b (?! const\b | var\b ) (?P<constant> [A-Za-z_]\w*+ )
    (?: (?: :\ ?[&\w'\[\]\ .]{1,30}? | \ ++ (?: string | (?: \w++\. )? [A-Z]\w*+ ) )? \ *+ :?= | : ) \s{0,40}+
    ["'`] (?P<text> [\w.:/@ -]{1,100}+ ) ["'`] (?! \ *+ [+%] )     # TOOL_NAME: &str = "get_issue"
    """,
    re.VERBOSE,
)


class Value(NamedTuple):
    """A name, or the constant in another file that holds it. With neither, it is built at run time."""

    name: str | None = None
    constant: str | None = None


class Values:
    """The expressions of one file."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._constants = Constants([code.text])

    def at(self, start: int, end: int) -> Value:
        masked = self._code.masked[start : min(end, start + _LONGEST_EXPRESSION)]
        start += len(masked) - len(masked.lstrip())
        expression = self._code.text[start : start + len(masked.strip())]
        if literal := _LITERAL.fullmatch(expression):
            return Value(literal["text"] or literal["symbol"])
        reference = _REFERENCE.fullmatch(expression)
        if reference is None:
            return Value()
        owner, constant = reference["owner"], reference["constant"]
        # `tool.name` is a field of whatever a loop holds.
        if constant in ("name", "Name") or (owner.islower() and constant.islower()):
            return Value()
        texts = self._constants.of(constant)
        if len(texts) == 1:
            return Value(next(iter(texts)))
        return Value() if constant.islower() else Value(constant=constant)


class Constants:
    """The short strings that some files give a name to."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        self._found: dict[str, set[str]] = {}
        self._is_complete = False

    def of(self, constant: str) -> set[str]:
        if constant not in self._found and not self._is_complete:
            if len(self._found) < _FEW_CONSTANTS:
                self._found[constant] = {value for text in self._texts for value in _values_of(constant, text)}
            else:
                self._is_complete = True
                for name, value in chain.from_iterable(map(_CONSTANT.findall, self._texts)):
                    self._found.setdefault(name, set()).add(value)
        return self._found.get(constant, set())


def _values_of(constant: str, text: str) -> Iterator[str]:
    position = text.find(constant)
    while position >= 0:
        match = _CONSTANT.match(text, position)
        if match and match["constant"] == constant:
            yield match["text"]
        position = text.find(constant, position + len(constant))
