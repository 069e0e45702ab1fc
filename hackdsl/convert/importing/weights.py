"""Convert a column of weights or percentages to ranges on one die."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from hackdsl import limits
from hackdsl.diagnostics import InputError, Span, quote_text
from hackdsl.syntax.locale_numbers import (
    describe_ambiguous_number,
    find_ambiguous_number,
    parse_numbers,
)
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import format_value

_WEIGHT_HEADER = re.compile(r"(?:\w+ )?(?:weight|weights|weighting|wt\.?|gewichtung|gewicht)", re.I)
_PROBABILITY_HEADER = re.compile(
    r"chances?|odds|prob(?:\.|ability)?|likelihood|frequency|percent(?:age)?", re.I
)
# Spreadsheets save 1/3 as 0.333333333333333.
_MAX_DENOMINATOR = 10**6


def _parse_weights(texts: Sequence[str]) -> list[Fraction | None]:
    stripped_texts = [text.removesuffix("%").strip() for text in texts]
    values = (
        parse_number(text) if number is None else number
        for text, number in zip(stripped_texts, parse_numbers(stripped_texts), strict=True)
    )
    return [
        None if number is None else Fraction(number).limit_denominator(_MAX_DENOMINATOR)
        for number in values
    ]


def is_weight_header(label: str) -> bool:
    return bool(_WEIGHT_HEADER.fullmatch(label))


def is_weight_column(label: str, texts: Sequence[str]) -> bool:
    """Return whether `texts` under the header `label` are row weights, in a table without dice."""
    header = re.sub(r"\(?(?:in )?%\)?|:", "", label).strip()
    is_probability_header = _PROBABILITY_HEADER.fullmatch(header) or label == "%"
    if not (
        is_weight_header(header)
        or is_probability_header
        or all(text.endswith("%") for text in texts)
    ):
        return False
    values = [value for value in _parse_weights(texts) if value is not None]
    if len(values) * 2 < sum(map(bool, texts)) or not values:
        return False
    if is_probability_header:
        # `1, 2, 3` or `01-50` under a probability header are die faces.
        is_sequential = values == list(range(1, len(values) + 1))
        return not is_sequential and not any(re.search(r"[0-9] ?[-–—]", text) for text in texts)
    # Allow a rounding error of 0.5 for each percentage.
    return is_weight_header(header) or abs(sum(values, Fraction(-100))) * 2 <= len(values)


def compute_integer_weights(
    label: str, texts: Sequence[str], spans: Sequence[Span]
) -> tuple[list[int], int]:
    """Return each row's face count and the die's side count. Raise InputError for a bad weight."""
    weights = []
    has_percent = any(text.endswith("%") for text in texts)
    ambiguous_text = find_ambiguous_number(texts)
    for text, value, span in zip(texts, _parse_weights(texts), spans, strict=True):
        if not text:
            raise _make_weight_error(
                "this row has no weight", span, "give it one, or 0 if it never comes up"
            )
        if value is None or value < 0:
            raise _make_weight_error(
                f"{quote_text(text)} is not a weight", span, "write `3`, `2.5`, `1/6` or `40%`"
            )
        if value and has_percent and not text.endswith("%"):
            message = f"{quote_text(text)} has no `%`, although other weights do"
            raise _make_weight_error(message, span, "write all of them as percentages, or none")
        if text == ambiguous_text:
            message, hint = describe_ambiguous_number(text)
            raise _make_weight_error(message, span, hint)
        weights.append(value)
    total, scale = sum(weights, Fraction()), lcm(*(weight.denominator for weight in weights))
    # Percentages may miss 100 through rounding. A larger shortfall becomes faces with no result.
    if (has_percent or "%" in label) and abs(total - 100) > Fraction(len(weights), 2 * scale):
        if total > 100:
            message = f"these percentages add up to {format_value(total)}, not 100"
            raise _make_weight_error(
                message, spans[0], "mend them, or leave out the `%` to use them as weights"
            )
        total = Fraction(100)
    if total * scale > limits.SIDES.maximum:
        message = (
            f"these weights need more than {limits.SIDES.maximum:,} {limits.SIDES.description}"
        )
        raise _make_weight_error(message, spans[0], "round them to fewer digits")
    return [int(weight * scale) for weight in weights], int(total * scale)


def _make_weight_error(message: str, span: Span, hint: str) -> InputError:
    return InputError("bad-weight", message, span, hint)
