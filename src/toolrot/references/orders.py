"""Whether a sentence tells the agent to do a thing, forbids it, or only speaks of it."""

import re
from typing import Literal

from toolrot.references.history import is_history, plain_sentence
from toolrot.references.page import Hit

Stance = Literal["ordered", "mentioned", "ruled out"]

_FORBIDS = (
    r"(?i)\b(?:never|not|no|nor|cannot|avoid|without|instead of|rather than|forbidden|prohibited|disallowed|denied"
    r"|blocked|banned|refrain|lacks?|off.limits)\b|n't\b|[✗✘❌🚫⛔]"
)
_FORBIDDEN_AFTER = (
    r"(?i)(?:[\s,/]|\b(?:N|and|or|tools?|commands?)\b)*(?:[(:|—–-]\s*)?(?:(?:is|are|must|may|should|will)(?: be)? ?)?"
    r"(?:\w+ly )?(?:n't|not|never|cannot|forbidden|prohibited|disallowed|denied|blocked|banned|unavailable"
    r"|off.limits|reserved)\b"
)
_CLAUSE_BREAK = (
    r"(?i)[;—–]|\b(?:but|then|so)\b|^\W*(?:if|when|unless|once)\b[^,:]*[,:]"
    r"|[,:] (?=(?:always |just |instead )?(?:use|call|run|invoke)\b)"
)
_SOMEONE_ELSE = (
    r"(?i)\b(?:ask|tell|let|have) (?:the|a|an|your) |\b(?:delegate|hand off|leave)\b|\b(?:only )?the [\w-]+(?: agent)? "
    r"(?:will |may |can |has |already )*(?:calls|runs|uses|invokes|called|ran|(?<=will )\w+|(?<=may )\w+"
    r"|(?<=can )\w+)\b"
)
_DOUBLE_NEGATIVE = (
    r"(?i)(?:do not|don't|never) (?:(?:forget|hesitate|fail) to|skip|.{1,60} without)"
    r"|\A\W*(?:if|when|unless)\b.*\b(?:not|no|n't) \w+ (?:run|call|use) \Z"
)
_ONLY_SPOKEN_OF = (
    r"(?i)\b(?:has|have|had|already|was)(?: \w+)? (?:run|called|used) \Z|\b(?:output|results?) (?:of|from) \Z"
)
_ORDERS = r"(?i)\b(?:call|use|run|invoke|execute|query|start|begin|prefer|try|via|with|using|through|then|first)\b"


def stance(hit: Hit) -> Stance:
    before, after = plain_sentence(hit)
    clause = re.split(_CLAUSE_BREAK, re.sub(r"(?i)\b(not|never),[^,]*,", r"\1", before))[-1]
    clause = re.sub(_DOUBLE_NEGATIVE, "run ", clause)
    intro = _introduction(hit)
    if re.search(_FORBIDS, clause) or re.match(_FORBIDDEN_AFTER, after) or re.search(_SOMEONE_ELSE, clause):
        return "ruled out"
    if re.search(_ONLY_SPOKEN_OF, clause) or re.match(r"(?i) ?\| ?(?:no|[✗✘❌🚫⛔]) ?\|", after):
        return "ruled out"
    if re.search(_FORBIDS, re.split(_CLAUSE_BREAK, intro)[-1]) or hit.place.comment or is_history(hit):
        return "ruled out"
    if re.search(
        r"(?i)\b(?:if|when|where)\b.{0,60}\b(?:available|granted|enabled|configured|have access)", before + after
    ):
        return "mentioned"
    # A name that opens its line is an order in a fence, or under "Run these:".
    opens_step = not re.search(r"\w", re.sub(r"^\W*\d+[.)]", "", clause))
    is_step = opens_step and (hit.in_block or (not after.strip(" .") and re.search(_ORDERS, intro)))
    return "ordered" if is_step or re.search(_ORDERS, clause) else "mentioned"


def _introduction(hit: Hit) -> str:
    """What a list item or a fenced command stands under: "Never run these:", or a `# Wrong` comment."""
    if hit.place.fence is None:
        return hit.lead_in
    above, _, inside = hit.before.rpartition("```")
    comments = re.findall(r"(?m)^\s*#.*", inside)
    intro = comments[-1] if comments else above.rstrip().rpartition("\n")[2]
    return re.sub(r"(?i)\b(?:wrong|bad)\b", "not", intro.rpartition(". ")[2])
