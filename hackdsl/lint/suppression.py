"""Honour `# hackdsl: ignore CODE` on the line of a warning or note."""

import re

from hackdsl.diagnostics import Diagnostic

_IGNORE = re.compile(r"#\s*hackdsl\s*:\s*ignore\b([^#]*)", re.IGNORECASE)


def is_suppressed(diagnostic: Diagnostic) -> bool:
    span = diagnostic.span
    if span is None or diagnostic.severity == "error":
        return False
    comment = _IGNORE.search(span.source.get_line(span.line))
    return comment is not None and diagnostic.code in re.findall(r"[\w-]+", comment[1].lower())
