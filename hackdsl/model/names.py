"""Validate user-defined names."""

import re

from hackdsl.diagnostics import Report, quote_text
from hackdsl.syntax.nodes import Scalar
from hackdsl.syntax.tokens import RESERVED, is_name


def check_name(name: Scalar, report: Report) -> None:
    """Report an error if `name` is not a valid identifier in expressions."""
    text = name.text
    if is_name(text):
        return
    sanitised = re.sub(r"\W+", "_", text).strip("_")
    if text.lower() in RESERVED:
        reason = "is a word of the expression language"
    elif text[:1].isdigit():
        reason = "starts with a digit"
    elif text and sanitised == text:
        reason = "reads as dice"
    else:
        reason = "is not just letters, digits and `_`"
    suggestion = sanitised if is_name(sanitised) else f"my_{sanitised or 'name'}"
    message = f"{quote_text(text)} cannot be a name: it {reason}"
    report.add_error("bad-name", name.span, message, f"try {quote_text(suggestion)}")


def check_move_name(name: Scalar, report: Report) -> None:
    """Report an error if `name` is not a valid move name."""
    if not is_name(f"_{name.text.replace('-', '_')}") or not name.text:
        suggestion = re.sub(r"\W+", "-", name.text).strip("-") or "name"
        message = f"{quote_text(name.text)} must be one word of letters, digits, `_` and `-`"
        report.add_error("bad-name", name.span, message, f"try {quote_text(suggestion)}")
