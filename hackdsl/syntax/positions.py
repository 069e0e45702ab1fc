"""Map offsets in a scalar's text to spans in its source file."""

import re
from bisect import bisect_left

from hackdsl.diagnostics import Span
from hackdsl.syntax.nodes import Node, Scalar
from hackdsl.syntax.tokens import Locate

_NON_SPACE = r"[^ \t\n]"
_SOURCE_NON_SPACE = {
    "single": rf"''|{_NON_SPACE}",
    "double": rf"(?s)\\(?:x..|u.{{4}}|U.{{8}}|.)|{_NON_SPACE}",
}
_ESCAPED_SPACE = r"\\(?:[ \t\nnt]|(?:x|u00|U0{6})(?:20|09|0[aA]))"
_STRING_OR_COMMENT = r""""(?:[^"\\]|\\.)*+"?|'[^']*+'?|(?<=\s)(#.*)"""


def make_locator(scalar: Scalar) -> Locate:
    source, content_start, content_end = scalar.span
    if scalar.style in ("single", "double"):
        content_start, content_end = content_start + 1, content_end - 1
    elif scalar.style == "block":
        content_start = source.text.find("\n", content_start, content_end) + 1 or content_end
    if scalar.style == "flow" or source.text.startswith(scalar.text, content_start):
        return lambda start, end: Span(source, content_start + start, content_start + end)

    # Folding and indentation change only whitespace, so the other characters correspond one to one.
    offsets = [match.start() for match in re.finditer(_NON_SPACE, scalar.text)]
    source_ranges = [
        match.span()
        for match in re.compile(_SOURCE_NON_SPACE.get(scalar.style, _NON_SPACE)).finditer(
            source.text, content_start, content_end
        )
        if len(match[0]) == 1 or not re.fullmatch(_ESCAPED_SPACE, match[0])
    ]

    def locate(start: int, end: int) -> Span:
        first_index, last_index = bisect_left(offsets, start), bisect_left(offsets, end) - 1
        if not first_index <= last_index < len(source_ranges):
            return scalar.span
        return Span(source, source_ranges[first_index][0], source_ranges[last_index][1])

    return locate


def to_flow_scalar(node: Node) -> Scalar:
    """Return the source text of the flow node `node` as a scalar, with comments
    replaced by spaces."""
    text = node.span.text
    if "#" in text:
        text = re.sub(_STRING_OR_COMMENT, lambda match: " " * len(match[1] or "") or match[0], text)
    return Scalar(node.span, text, "flow")
