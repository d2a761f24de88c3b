"""Whether a sentence tells the agent to do a thing, forbids it, or only speaks of it."""

import re
from typing import Literal

from toolrot.references.history import is_history
from toolrot.references.hit import Hit
from toolrot.references.sentences import caption, plain_sentence

Stance = Literal["ordered", "mentioned", "ruled out"]

_CROSS = "[✗✘❌🚫⛔]"
_FORBIDS = rf"(?i) \b <<forbids>> \b | n't \b | {_CROSS}"
#: After the name: " and `y` are strictly forbidden"
_FORBIDDEN_AFTER = r"""(?i)
    (?: [\s,/] | \b (?: N | <<forbidden_fillers>> ) \b )* (?: [(:|—–-] \s* )?
    (?: <<auxiliaries>> (?: [ ]be )? [ ]? )? (?: \w+ly[ ] )? <<forbidden>> \b"""
#: The next cell of a table of permissions: " | no |"
_CELL_SAYS_NO = rf"(?i) [ ]? \| [ ]? (?: no | {_CROSS} ) [ ]? \|"
#: "We got rid of the "
_TAKEN_OUT_BEFORE = r"(?i) \b <<takes_out>> [ ] (?: the[ ] )? \Z"
#: " MCP was turned off", ", remove it"
_TAKEN_OUT_AFTER = r"(?i) \b (?: (?: <<was>> | <<is>> ) [ ] <<takes_out>> | <<takes_out>> [ ] <<it>> ) \b"
_CLAUSE_BREAK = r"""(?i)
    [;—–] | \b <<clause_joins>> \b
  | ^ \W* <<conditions>> \b [^,:]* [,:]                            # If it fails,
  | [,:][ ] (?= (?: <<order_adverbs>> [ ] )? <<call>> \b )         # , just call
"""
#: The aside in "never, even for a small change, call".
_ASIDE = r"(?i) \b ( not | never ) , [^,]* ,"
_SOMEONE_ELSE = r"""(?i)
    \b <<asks_another>> [ ] | \b <<delegates>> \b                  # ask the planner to
  | \b the [ ] [\w-]+ (?: [ ]agent )? [ ] (?: (?: <<modals>> | <<completed_auxiliaries>> ) [ ] )*
    (?: <<another_calls>> | <<modals>> [ ] \w+ ) \b                # the planner already ran
"""
#: "Walk the warden through these steps:", "Tell the user to run:"
_FOR_SOMEONE_ELSE = (
    r"(?i) \A \W* \w+ [ ] (?: the | a | your ) [ ] [\w-]+ [ ] (?: through | how [ ] to ) \b | \b <<asks_another>> [ ]"
)
_DOUBLE_NEGATIVE = r"""(?i)
    <<do_not>> [ ] (?: <<omits>> | .{1,60} [ ]without )            # never forget to
  | \A \W* <<conditions>> \b .* \b (?: not | no | n't ) [ ] \w+ [ ] <<call>> [ ] \Z   # if it is not cached call
"""
#: "has already run ", "the output of "
_ONLY_SPOKEN_OF = r"""(?i)
    \b (?: <<completed_auxiliaries>> | was ) (?: [ ]\w+ )? [ ] <<was_called>> [ ] \Z | \b <<output_of>> [ ] \Z"""
#: "if it is available"
_ONLY_IF_GRANTED = r"(?i) \b <<if>> \b .{0,60} \b <<granted>>"
#: "(e.g. `", or a quotation after those words: `e.g., "cannot find `
_AS_EXAMPLE = r"""(?i: \b <<for_example>> ) ,? [ ] (?: [`*]* | " [^"\n]* )"""
_ORDERS = r"(?i) \b (?: <<call>> | <<orders>> ) \b"
_STEP_NUMBER = r"^ \W* \d+ [.)]"
_BAD_EXAMPLE = r"(?i) \b <<bad_example>> \b"


def stance(hit: Hit) -> Stance:
    language = hit.language
    before, after = plain_sentence(hit)
    clause = _clause_before(hit)
    is_not_for_the_reader = language[_SOMEONE_ELSE].search(clause) or language[_ONLY_SPOKEN_OF].search(clause)
    if is_not_for_the_reader or _is_forbidden(hit) or hit.place.comment or is_history(hit):
        return "ruled out"
    is_comment = hit.place.fence is not None and hit.line_before.lstrip().startswith(("#", "//"))
    is_a_sample = hit.in_sample_page or is_an_example(hit)
    if is_comment or is_a_sample or language[_ONLY_IF_GRANTED].search(before + after):
        return "mentioned"
    return "ordered" if has_an_order_word(hit) or _is_a_step(hit, clause) else "mentioned"


def _is_a_step(hit: Hit, clause: str) -> bool:
    """Return whether the name opens its line under "Run these:", or in a fence that no sentence gives to another."""
    language, introduction = hit.language, _introduction(hit)
    if re.search(r"\w", language[_STEP_NUMBER].sub("", clause)):
        return False
    if hit.in_block:
        return not language[_FOR_SOMEONE_ELSE].search(introduction)
    return not plain_sentence(hit)[1].strip(" .") and bool(language[_ORDERS].search(introduction))


def has_an_order_word(hit: Hit) -> bool:
    return bool(hit.language[_ORDERS].search(_clause_before(hit)))


def is_an_example(hit: Hit) -> bool:
    return bool(hit.follows(_AS_EXAMPLE))


def speaks_against(hit: Hit) -> bool:
    """Return whether the sentence forbids the name, or has it taken out: "Uninstall the `x` server"."""
    before, after = plain_sentence(hit)
    is_taken_out = hit.language[_TAKEN_OUT_BEFORE].search(before) or hit.language[_TAKEN_OUT_AFTER].search(after)
    return bool(is_taken_out) or _is_forbidden(hit)


def _is_forbidden(hit: Hit) -> bool:
    language, after = hit.language, plain_sentence(hit)[1]
    if language[_FORBIDDEN_AFTER].match(after) or language[_CELL_SAYS_NO].match(after):
        return True
    end_of_introduction = language[_CLAUSE_BREAK].split(_introduction(hit))[-1]
    return any(language[_FORBIDS].search(text) for text in (_clause_before(hit), end_of_introduction))


def _clause_before(hit: Hit) -> str:
    """Return the start of the clause that holds the hit, with no aside and no double negative."""
    language = hit.language
    clause = language[_CLAUSE_BREAK].split(language[_ASIDE].sub(r"\1", plain_sentence(hit)[0]))[-1]
    return language[_DOUBLE_NEGATIVE].sub("run ", clause)


def _introduction(hit: Hit) -> str:
    """What a list item or a fenced command stands under: "Never run these:", or a `# Wrong` comment."""
    if hit.place.fence is None:
        return hit.lead_in
    return hit.language[_BAD_EXAMPLE].sub("not", caption(hit).rpartition(". ")[2])
