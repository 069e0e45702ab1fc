"""Parse a player's formula: numbers, parentheses and the four arithmetic operators."""

import re
from functools import partial

from hackdsl import limits
from hackdsl.diagnostics import MoveError, Report, Source, Span, quote_text
from hackdsl.syntax.expressions import parse_expression
from hackdsl.syntax.tree import Expr

# Maps one character to one, so that offsets are preserved.
_TO_ASCII = str.maketrans("＋−–xX×⨯÷（）", "+--****/()")
_TOKEN = r"(?P<number>[0-9]*(?:[½⅓⅔¼¾]|\.[0-9]+)|[0-9]+)|\*\*|[^\W\d]+|\S"
_SYNTAX_HINT = "use numbers, `+ - * /` and brackets"


def parse_formula(source: Source, allow_negatives: bool = False) -> Expr:
    """Parse `source` to a tree of `Literal`, `Binary` and `Group` nodes.

    With `allow_negatives`, a `Unary` minus may precede a number. Anything else raises `MoveError`.
    """
    text = source.text.translate(_TO_ASCII)
    if len(text) > limits.MOVE_LENGTH.maximum:
        raise MoveError.from_diagnostics(
            limits.MOVE_LENGTH.make_error(source.get_full_span()).diagnostics
        )
    expects_number = True
    for token in re.finditer(_TOKEN, text):
        if allow_negatives and expects_number and re.match(r"-\d", text[token.start() :]):
            continue
        if reason := _describe_token_error(token[0], bool(token["number"]), expects_number):
            span = Span(source, *token.span())
            raise MoveError("syntax", f"{quote_text(span.text)} {reason}", span, _SYNTAX_HINT)
        expects_number = not token["number"] and token[0] != ")"
    report = Report()
    formula = parse_expression(text, partial(Span, source), report)
    if report.errors:
        raise MoveError.from_diagnostics(report.errors)
    return formula


def _describe_token_error(token: str, is_number: bool, expects_number: bool) -> str | None:
    if is_number or token == "(":
        return None if expects_number else "needs an operator before it"
    if token in ("+", "-", "*", "/", ")"):
        return "needs a number before it" if expects_number else None
    if token in ("^", "**", "²", "³"):
        return "is a power, and powers are not allowed"
    return "cannot be part of a calculation"
