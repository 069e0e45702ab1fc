"""Interpret a number cell as sheets and stat blocks write it, such as `+4 to hit` or `7 (2d6)`.

Text that would silently evaluate to something else, such as `7/12` or `3-8`, is rejected.
"""

import re
from decimal import Decimal
from fractions import Fraction

from hackdsl.syntax.locale_numbers import parse_locale_number
from hackdsl.syntax.scalars import parse_number

DICE_PATTERN = re.compile(r"(?<![^\W\d])[dw](?:\d|%|f\b)|\d[dw]", re.IGNORECASE)

_TERM = r"(?:\d{0,9}[dDwW](?:\d{1,9}|%)|\d{1,9}(?:\.\d{1,9})?)"
_SUM = rf"[-+]? ?{_TERM}(?: ?[-+] ?{_TERM}){{0,9}}"
_WORD = r"[^\W\d_]++[.,]?"
_ANNOTATED = re.compile(
    rf"(?:[^\W\d][^:\d]{{0,40}}: )?(?P<value>{_SUM})(?: ?\((?P<aside>[^()]*)\))?"
    rf"(?P<words>(?: {_WORD})*+)(?: \([^()]*\))?"
)
# Words that change the value, and so cannot be dropped as a remark.
_SIGNIFICANT_WORD = re.compile(
    r"\b(?:if|else|and|or|in|not|for|plus|minus|times|twice|half|halved|doubled?|k[hl]?|d[hl]?"
    r"|adv|dis|disadv|(?:dis)?advantage|exploding|thousand|million)\b",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(\d{1,9}) ?(?:-|—| to ) ?(\d{1,9})(?: [^\W\d]+)*")
_MONTHS = "jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_MONTH = rf"(?P<month>(?:{_MONTHS})(?:[a-z]|uary|ruary|ch|il|ust|tember|ober|ember)?\.?)"
_DATES = [
    re.compile(rf"{pattern}(?:[ T]\d\d?:\d\d.*)?", re.IGNORECASE)
    for pattern in (
        r"\d{4}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?:\d{4}|(?<=[-.])\d\d)",
        rf"(?P<day>\d\d?)\.?[-/ ]{_MONTH}(?:[-/ ]\d{{2,4}})?",
        rf"{_MONTH}[-/ ](?P<day>\d\d?)(?:,? \d{{4}})?",
    )
]
_ASCII_TRANSLATION = str.maketrans("−–０１２３４５６７８９＋－．", "--0123456789+-.")
_DIE_SIZES = (20, 12, 10, 8, 6, 4, 3, 2)


class AmbiguousCellError(Exception):
    """Its arguments are what is wrong with the cell, and the hint."""


def interpret_number_cell(
    text: str, decimal_separator: str | None, *, prefers_dice: bool, allows_fractions: bool
) -> str:
    """Return the expression that `text` denotes, or `text` itself if it is in no such form.

    `prefers_dice` and `allows_fractions` describe the ruleset's own cells in the column.
    """
    text = text.translate(_ASCII_TRANSLATION)
    if text.isdigit():
        return text
    if re.fullmatch(r"\([\d.,]+\)", text):
        raise AmbiguousCellError("could be read two ways", f"write {text[1:-1]} or -{text[1:-1]}")
    _reject_date(text)
    if (number := _parse_formatted_number(text, decimal_separator)) is not None:
        return number
    _reject_range(text)
    _reject_slashes(text, allows_fractions)
    parts = [_strip_annotations(part, prefers_dice) for part in re.split(",? plus ", text)]
    return text if None in parts else " + ".join(filter(None, parts))


def _parse_formatted_number(text: str, decimal_separator: str | None) -> str | None:
    readings = {
        separator: number
        for separator in ".,"
        if (number := parse_locale_number(text.removeprefix("+"), separator)) is not None
    }
    if len(set(readings.values())) > 1:
        if decimal_separator is None:
            hint = f"write {re.sub('[.,]', '', text)}, or a decimal with more or fewer places"
            raise AmbiguousCellError("could be read two ways", hint)
        return _format_decimal(readings[decimal_separator])
    return next(map(_format_decimal, readings.values()), None)


def _format_decimal(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _strip_annotations(text: str, prefers_dice: bool) -> str | None:
    match = _ANNOTATED.fullmatch(text)
    if not match or _SIGNIFICANT_WORD.search(match["words"]):
        return None
    value, aside = match["value"], match["aside"] or ""
    if re.fullmatch(_SUM, aside):
        # One of the two is the roll, and the other its average.
        has_dice = [bool(DICE_PATTERN.search(part)) for part in (value, aside)]
        value = aside if has_dice == [not prefers_dice, prefers_dice] else value
    return value.lstrip("+ ")


def _reject_date(text: str) -> None:
    """Reject a date, which a spreadsheet makes from an entry such as `1/4` or `3-8`."""
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if match is None:
        return
    month = match["month"]
    if not month.isdigit():
        patterns = enumerate(_MONTHS.split("|"), 1)
        month = str(next(number for number, name in patterns if re.match(name, month, re.I)))
    low, high = sorted((int(month), int(match["day"])))
    if not low:
        return
    meanings = (
        f"`{low}`"
        if low == high
        else f"`{_format_fraction(Fraction(low, high))}` if it was {low}/{high}, "
        f"or `{_format_dice_range(low, high)}` if it was {low}-{high}"
    )
    raise AmbiguousCellError("is a date", f"a spreadsheet may have converted it: write {meanings}")


def _reject_range(text: str) -> None:
    if not (match := _RANGE.fullmatch(text)):
        return
    first, second = int(match[1]), int(match[2])
    if first >= second:
        hint = f"write `{first - second}` for the difference, or `{first}`"
    else:
        hint = f"write `{_format_dice_range(first, second)}` to roll from {first} to {second}"
    raise AmbiguousCellError("would be a subtraction", hint)


def _reject_slashes(text: str, allows_fractions: bool) -> None:
    parts = [_strip_annotations(part.strip(), prefers_dice=True) or "" for part in text.split("/")]
    if len(parts) == 1 or not all(parts):
        return
    if any(DICE_PATTERN.search(part) for part in parts[1:]):
        hint = f"write `{parts[0]}` for the first, or `{' + '.join(parts)}` for their sum"
    elif DICE_PATTERN.search(parts[0]):
        return  # A roll that is divided, such as `1d6/2`.
    elif "+" in text or (fraction := parse_number(text)) is None or fraction == 1:
        hint = f"write `{parts[0]}`"
    elif allows_fractions:
        return
    else:
        decimal = _format_fraction(Fraction(fraction))
        hint = f"write `{parts[0]}` for the first number, or `{decimal}` for the fraction"
    raise AmbiguousCellError("would be a division", hint)


def _format_fraction(fraction: Fraction) -> str:
    """Format `fraction` as an exact decimal if it has a short one, and otherwise in brackets."""
    if 10_000 % fraction.denominator:
        return f"({fraction})"
    return _format_decimal(Decimal(fraction.numerator) / fraction.denominator)


def _format_dice_range(low: int, high: int) -> str:
    """Return dice that give `low` to `high`, preferring the sizes in a usual set."""
    width = high - low
    candidates = [(width // (sides - 1), sides) for sides in _DIE_SIZES if width % (sides - 1) == 0]
    count, sides = next((dice for dice in candidates if dice[0] <= low), (1, width + 1))
    return f"{count}d{sides}" + (f"{low - count:+}" if low != count else "")
