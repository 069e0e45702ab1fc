"""Convert exceptions raised during term evaluation to errors with a source position."""

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, PlayError, Span

# Includes what Python raises when an operand is `none` or calls nest too deeply. Catching these is
# free until they occur, unlike a check before each operation.
EVALUATION_ERRORS = (TypeError, AttributeError, RecursionError, HackdslError)


def convert_evaluation_error(span: Span, error: Exception) -> HackdslError:
    if isinstance(error, HackdslError):
        return error.attach_span(span)
    if isinstance(error, RecursionError):
        return limits.CALL_DEPTH.make_error(span)
    hint = "test for it first, as in `x != none and x > 2`"
    return PlayError("none-used", "a value here is none", span, hint)
