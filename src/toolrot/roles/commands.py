"""`blocked-command` and `missing-fallback`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from toolrot.model import Finding, Span
from toolrot.references.orders import stance
from toolrot.references.page import Page


def blocked_commands(page: Page, blocked: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
    for program, verbs in blocked.items():
        if not verbs:
            continue
        # Options, each with at most one value, may stand between the program and its verb.
        options = r"(?:[ \t]+--?\w[\w-]*(?:=\S+|[ \t]+[./~$\"']\S*)?){0,8}"
        pattern = (
            rf"(?<![\w.-]){re.escape(program)}(?:@\S+)?{options}[ \t]+({'|'.join(map(re.escape, verbs))})(?![\w-])"
        )
        matches = list(re.finditer(pattern, page.text))
        for hit, match in zip(page.hits(m.span() for m in matches), matches, strict=True):
            how, as_code = stance(hit), hit.in_block or hit.code_span is not None
            if hit.start >= page.body_start and (how == "ordered" or (how == "mentioned" and as_code)):
                yield Finding(
                    "blocked-command",
                    page.span(hit.start, hit.end),
                    f"this prompt orders `{program} {match[1]}`, which is blocked",
                    program,
                    confidence="exact" if how == "ordered" else "likely",
                    help="take the step out of the prompt, or have the pipeline run it beforehand",
                )


def missing_fallbacks(fallbacks: Mapping[str, tuple[str, Span]], exists: Callable[[str], bool]) -> Iterator[Finding]:
    for server, (path, span) in fallbacks.items():
        if not exists(path):
            yield Finding("missing-fallback", span, f"the fallback for `{server}` does not exist: {path}", server)
