"""Tells a record of the past from an instruction.

The words for "gone" must be about the name itself: "run `x` on the removed function" is an instruction.
"""

import re

from toolrot.references.page import Hit

_GONE = (
    "(?:removed|retired|deprecated|dropped|deleted|renamed|replaced|decommissioned|discontinued|superseded"
    "|uninstalled|displaced|phased out|sunset(?:ted)?|obsolete|gone|folded into|merged into|taken out)"
)
_NO_LONGER = (
    r"no longer (?:exists?|available|supported|used|in use|offered|provided|installed|configured|registered|enabled"
    r"|needed|valid|present|maintained|shipped|part of|an? |works?(?=\W*\Z|[,;]))"
)
# Words that can stand between a name and what is said of it. `N` is any other name.
_FILLER = (
    r"(?:N|\w+(?:-\w+)+|MCP|servers?|tools?|integration|calls?|names?|prefix|namespace|entry|support"
    r"|and|or|its|the|our|all|of|from|both)"
)
_ADVERBS = r"(?: been| now| since| \w+ly| long| also| all| both)*"
_IS_GONE = (
    rf"(?:(?:was|were|has|have|had|got){_ADVERBS} {_GONE}|(?:is|are|'s|'re){_ADVERBS} {_GONE}(?! (?:after|for|when|if))"
    rf"|(?:(?:is|are|'s) )?{_NO_LONGER}|(?:does|do)(?: not|n't) exist(?! yet)|(?:is|are)(?: not|n't) \w+ any ?more"
    r"|used to (?:be|exist|live|provide)|became\b|went away|(?:is|are) now (?:called|named|N))"
)
_LABEL = rf"[(:|—–\[❌-]*\W{{0,3}}(?:now )?{_GONE}\s*(?:[).,;:|\]—–]|\Z|(?:in|on|by|to|since|as of|from v)\b|v?\d)"
_SAID_AFTER = re.compile(
    rf"(?i)(?:[\s,/]|\b{_FILLER}\b(?!-)|\([^()]{{0,80}}\)){{0,30}}?(?:\)|which |that |itself )?\s*(?:{_IS_GONE}"
    rf"|{_LABEL})"
)
_SAID_OF_IT = re.compile(
    rf"(?i)(?: (?:MCP|server|tool|any ?more|again))* ?[;,.:(—–-]+ ?(?:it|they|that tool) ?{_IS_GONE}"
)
_SAID_BEFORE = re.compile(
    rf"(?i)(?:\b(?:{_GONE}|replaces|supersedes|(?:migrated|moved|switched)(?: away| over)? (?:from|off)"
    r"|formerly(?: known as| called| named)?|previously(?: \w+ed| known as)?(?: on)?|used to \w+(?: on)?"
    r"|no longer \w+(?: on)?|stopped using|(?:removal|retirement) of|(?:successor|replacement) (?:to|of|for)"
    rf"|former|defunct)|\(was),?(?:[\s,:/(]|\b{_FILLER}\b(?!-)){{0,30}}\Z"
    r"|\A\W*(?:previously|formerly|historically|originally|in the past|historical \w+|(?:until|before|prior to) v?\d"
    r"|(?:in )?(?:earlier|older|previous) (?:versions|releases))\b"
)
# After these the name is not what the sentence is about: "notes saved with `x` are deleted".
_NOT_THE_SUBJECT = re.compile(
    r"(?i)\b(?:(?:if|when|unless|once|whether|in case)\b[^,;:]*|(?:with|by|via|(?:results?|outputs?) (?:of"
    r"|from)) (?:the )?)\Z"
)
_GONE_IN_OTHER_LANGUAGES = re.compile(
    r"(?:削除|廃止)(?:され(?:ました|てい|た[。\s])|済み[^の]|しました)|已(?:被|经)?(?:移除|删除|刪除|弃用|废弃)(?!的)"
    r"|(?:제거|삭제)(?:되었|됨|했)|\bwurden?\b.{0,60}\b(?:entfernt|ersetzt|umbenannt)"
    r"|\b(?:a|ont) été (?:supprim|retir|remplac|renomm)|\bбыл\w? удал"
    r"|\b(?:fue|foi|ha sido) (?:eliminad|removid|retirad|reemplazad|substituíd)"
)
_HEADING = re.compile(
    r"(?i)\W*(?:change ?log|(?:(?:version|revision|release|change|update|document) )?history|release notes"
    r"|(?:recent|breaking) changes|what'?s (?:new|changed).*|historical .*|migration (?:notes|guide|from .*)"
    r"|(?:migrating|upgrading) from .*|(?:removed|retired|deprecated|former)(?: mcp)?(?: servers?| tools?| in .*)?"
    rf"|{_NO_LONGER}|(?:v\d+|\d+\.\d+)(?:\.\d+)+\W*(?:20\d\d.*)?|20\d\d-\d\d-\d\d.*"
    r"|.*\((?:removed|retired|deprecated|historical)\b.*)\W*"
)
_LEAD_IN = re.compile(
    rf"(?i)\A\W*{_GONE}\b[\w ]{{0,30}}:|\b(?:tools|servers|these) {_IS_GONE}[\w .]{{0,30}}:"
    r"|\A[^|]*\|\W*(?:old|before|was|removed|former|previous)\b"
)
_DONE_ITEM = re.compile(r"\s*(?:[-*+]\s+\[[xX]\]|[-*+|]\W{0,4}(?:v?[\d.]+ \| )?20\d\d-\d\d-\d\d)")
_FINISHED = re.compile(
    r"(?im)^\W{0,6}status\W{1,8}(?:completed?|done|implemented|shipped|closed|superseded|archived|obsolete|rejected)\b"
    r"(?![^\w\n]*[|/])|\A# .*\b(?:audit|report|review|notes|retro\w*)\b.*20\d\d-\d\d-\d\d"
)


def is_history(hit: Hit) -> bool:
    before, after = plain_sentence(hit)
    removed_line = hit.place.fence == "diff" and hit.line_before.startswith("-")
    return hit.place.struck or removed_line or _in_a_record(hit, before) or _said_to_be_gone(hit, before, after)


def plain_sentence(hit: Hit) -> tuple[str, str]:
    """The sentence on either side of the hit, with no markup and with `N` for each other name."""
    return _plain_around(hit, *hit.sentence)


def _in_a_record(hit: Hit, before: str) -> bool:
    page = hit.page
    if page.kind != "doc":
        return False
    if _DONE_ITEM.match(hit.paragraph[0]) or _LEAD_IN.search(hit.lead_in):
        return True
    # Agents load an instruction file whatever its status line says, and obey an order under any heading.
    if not page.instructs and _FINISHED.search(page.text[:600].partition("```")[0]):
        return True
    is_order = page.instructs and re.search(r"(?i)(?:\A\W*|, )(?:always |first )?(?:call|use|run|invoke) \Z", before)
    return not is_order and any(level > 1 and _HEADING.fullmatch(title) for level, title in hit.place.headings)


def _said_to_be_gone(hit: Hit, before: str, after: str) -> bool:
    if _NOT_THE_SUBJECT.search(before):
        return False
    if _SAID_AFTER.match(after) or _SAID_BEFORE.search(before[-200:]) or _GONE_IN_OTHER_LANGUAGES.search(after[:80]):
        return True
    if before.lower().endswith(" old ") and re.match(r" (?:MCP|server|tool|name)", after):
        return True
    if re.search(r"(?i)\bthere(?: is|'s) no \Z", before) and re.match(r"[\w ]{0,12} any ?more", after):
        return True
    return bool(_SAID_OF_IT.match(_plain_around(hit, *hit.paragraph)[1]))


def _plain_around(hit: Hit, before: str, after: str) -> tuple[str, str]:
    if hit.code_span:
        before, after = before.rpartition("`")[0], after.partition("`")[2]
    return _plain(before), _plain(after)


def _plain(text: str) -> str:
    text = re.sub(r"`[^`]*`|\b[A-Za-z]\w*_\w+", "N", text.replace("’", "'").replace("\\_", "_"))
    return re.sub(r"\s+", " ", re.sub(r"[*_`\"“”]|\n[ \t]*(?:>|#|//)", "", text))
