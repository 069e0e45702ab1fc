"""Parse text templates with `{expression}` placeholders."""

import re

from hackdsl.diagnostics import Report
from hackdsl.limits import Budget
from hackdsl.syntax.expressions import parse_expression
from hackdsl.syntax.tokens import STRING, Locate, shift_locator
from hackdsl.syntax.tree import Expr, Invalid, Template

_BRACE = re.compile(r"\{\{|\}\}|[{}]")
_BRACE_OR_STRING = re.compile(rf"[{{}}]|{STRING}")


def parse_template(
    text: str, locate: Locate, report: Report, budget: Budget | None = None
) -> Template:
    parts: list[str | Expr] = []
    literal_segments: list[str] = []
    offset = 0
    while brace := _BRACE.search(text, offset):
        literal_segments.append(text[offset : brace.start()])
        offset = brace.end()
        if len(brace[0]) == 2:
            literal_segments.append(brace[0][0])
            continue
        parts.append("".join(literal_segments))
        literal_segments.clear()
        end = _find_placeholder_end(text, offset) if brace[0] == "{" else None
        if end is None:
            span = locate(*brace.span())
            hint = f"write `{brace[0] * 2}` to show a brace"
            report.add_error("syntax", span, f"this `{brace[0]}` has no partner", hint)
            parts.append(Invalid(span))
            break
        parts.append(
            parse_expression(text[offset:end], shift_locator(locate, offset), report, budget=budget)
        )
        offset = end + 1
    parts.append("".join(literal_segments) + text[offset:])
    return Template(locate(0, len(text)), tuple(part for part in parts if part))


def _find_placeholder_end(text: str, start: int) -> int | None:
    depth = 1
    for match in _BRACE_OR_STRING.finditer(text, start):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            return match.start()
    return None
