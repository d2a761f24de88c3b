"""Tells a record of the past from an instruction.

The words for "gone" must be about the name itself: "run `x` on the removed function" is an instruction.
"""

import re

from toolrot.references.page import Hit

_GONE = (
    "(?:removed|retired|deprecated|dropped|deleted|renamed|replaced|decommissioned|discontinued|superseded"
    "|uninstalled|displaced|phased out|sunset(?:ted)?|obsolete|gone|folded into|merged into|taken out)"
)
# Words that can stand between a name and what is said of it. `N` is any other name.
_FILLER = (
    r"(?:N|MCP|servers?|tools?|integration|calls?|names?|prefix|namespace|entry|support|and|or|its|the|our|all|of|both)"
)
_SAID_AFTER = re.compile(
    rf"(?:[\s,/]|\b{_FILLER}\b|\([^()]{{0,80}}\)){{0,30}}?(?:\)|which |that |itself )?\s*(?:"
    rf"(?:was|were|is|are|has|have|had|got)(?: been| now| since| \w+ly| long| also| all| both)* (?:{_GONE}|no longer)"
    r"|no longer\b|(?:does|do)(?: not|n't) exist(?! yet)|(?:is|are)(?: not|n't) \w+ any ?more|used to\b"
    r"|became\b|went away"
    r"|(?:is|are) now (?:called|named|N)"
    rf"|(?:[(:|—–\[]|-+)?\s*(?:now )?{_GONE}\s*(?:[).,;:|\]—–]|\Z|(?:in|on|by|to|since|as of|from v)\b|v?\d)"
    r")",
    re.IGNORECASE,
)
_SAID_BEFORE = re.compile(
    rf"(?:\b(?:{_GONE}(?: from)?|replaces|supersedes|(?:migrated|moved|switched)(?: away| over)? (?:from|off)"
    r"|formerly(?: known as| called| named)?|previously(?: \w+ed| known as)?(?: on| by)?|used to \w+(?: on)?"
    r"|no longer \w+(?: on)?|stopped using|(?:removal|retirement) of|(?:successor|replacement) (?:to|of|for)"
    rf"|old|former|defunct)|\(was)[:,]?(?:[\s,/(]|\b{_FILLER}\b){{0,30}}\Z"
    r"|\A\W*(?:previously|formerly|historically|originally|in the past|historical \w+|(?:until|before"
    r"|prior to) v?\d)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|once|whether|in case)\b[^,;:]*\Z")
_GONE_IN_OTHER_LANGUAGES = re.compile(
    r"削除(?:され|済|しました)|廃止|已(?:被|经)?(?:移除|删除|刪除|弃用|废弃)|(?:제거|삭제)(?:되었|됨|했)"
    r"|\bwurden?\b.{0,60}\b(?:entfernt|ersetzt|umbenannt)|\b(?:a|ont) été (?:supprim|retir|remplac|renomm)"
    r"|\b(?:fue|foi|ha sido) (?:eliminad|removid|retirad|reemplazad|substituíd)|\bбыл\w? удал"
)
_HEADING = re.compile(
    r"(?i)\W*(?:change ?log|(?:(?:version|revision|release|change|update|document) )?history|release notes"
    r"|(?:recent|breaking) changes|what'?s (?:new|changed).*|historical .*|migration (?:notes|guide|from .*)"
    r"|(?:migrating|upgrading) from .*|(?:removed|retired|deprecated|former)(?: mcp)?(?: servers?| tools?| in .*)?"
    r"|v\d+\.\d+\b.*|\d+\.\d+\.\d+\W*(?:20\d\d.*)?|20\d\d-\d\d-\d\d.*|.*\((?:removed|retired|deprecated|historical)\b.*)\W*"
)
_DONE_ITEM = re.compile(r"\s*(?:[-*+]\s+\[[xX]\]|[-*+|]\W{0,4}(?:v?[\d.]+ \| )?20\d\d-\d\d-\d\d)")
_FINISHED = re.compile(
    r"(?im)^\W{0,6}status\W{1,8}(?:completed?|done|implemented|shipped|closed|superseded|archived|obsolete|rejected)\b"
    r"(?!\W*[|/])|\A# .*\b(?:audit|report|review|notes|retro\w*)\b.*20\d\d-\d\d-\d\d"
)


def is_history(hit: Hit) -> bool:
    if hit.place.struck or any(level > 1 and _HEADING.fullmatch(title) for level, title in hit.place.headings):
        return True
    if hit.page.kind == "doc" and (_DONE_ITEM.match(hit.paragraph[0]) or _FINISHED.search(hit.page.text, 0, 600)):
        return True
    before, after = plain_sentence(hit)
    if _CONDITION.search(before):
        return False
    if _SAID_AFTER.match(after) or _SAID_BEFORE.search(before[-200:]):
        return True
    return bool(
        _GONE_IN_OTHER_LANGUAGES.search(after[:80]) or re.search(rf"(?i)^\W*{_GONE}\b[\w ]{{0,30}}:", hit.lead_in)
    )


def plain_sentence(hit: Hit) -> tuple[str, str]:
    """The sentence on either side of the hit, with no markup and with `N` for each other name."""
    before, after = hit.sentence
    if hit.code_span:
        before, after = before.rpartition("`")[0], after.partition("`")[2]
    return _plain(before), _plain(after)


def _plain(text: str) -> str:
    text = re.sub(r"`[^`]*`|\b[A-Za-z]\w*_\w+", "N", text.replace("’", "'").replace("\\_", "_"))
    return re.sub(r"\s+", " ", re.sub(r"[*_`\"“”]|\n[ \t]*(?:>|#|//)", "", text))
