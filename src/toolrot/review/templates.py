"""`template-incomplete`: a prompt that shows reviewers a block that would fail."""

import re
from collections.abc import Iterator

from toolrot.model import Finding, Span
from toolrot.review import prose
from toolrot.review.blocks import declaration, find_blocks, read_lines
from toolrot.review.graph import Graph
from toolrot.syntax.text import Source


def incomplete_templates(source: Source, graph: Graph) -> Iterator[Finding]:
    contract = graph.contract
    for block in find_blocks(read_lines(source.text), contract):
        fields = [line for line in block.lines[:8] if re.match(r"[\w -]{1,30}:", line.text)]
        # Outside a fence, the heading may only be the title of a section about results.
        is_template = fields and (block.fenced or block.lines[0] in fields)
        if not (block.is_marked and is_template):
            continue
        if contract.require == "when-discussed" and not prose.discusses_graph(block.lines, graph):
            continue
        keyed = [line for line in block.lines if declaration(line, contract) is not None]
        if keyed[:1] != [block.lines[0]]:
            fault = f"has `{contract.key}` on line {keyed[0].number}, not first" if keyed else f"lacks `{contract.key}`"
            advice = f"make `{contract.key}: yes|no` its first line"
            yield Finding(
                "template-incomplete",
                Span(source.path, block.number),
                f"this {contract.heading} template {fault}",
                help=advice,
            )
