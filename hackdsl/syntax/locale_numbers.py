"""Parse spreadsheet number formats: `1,200`, `1 200`, `5.0`, `2,5`, `1E+06`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from unicodedata import normalize

from hackdsl.diagnostics import quote_text

# The pattern for each decimal separator. Thousands may be grouped by the other one or a space.
_NUMBER_PATTERNS = {
    separator: re.compile(
        rf"([-−]?(?:0|[1-9][0-9]{{0,17}}|[1-9][0-9]{{0,2}}(?:[{group_separator}'’\s][0-9]{{3}}){{1,5}}))"
        rf"(?:[{separator}]([0-9]{{1,18}}))?([Ee][-+][0-9]{{2}})?"
    )
    for separator, group_separator in (".,", ",.")
}
_AMBIGUOUS_NUMBER = re.compile(r"[-−+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


def parse_locale_number(text: str, separator: str) -> Decimal | None:
    text = normalize("NFKC", text) if text.isdecimal() else text
    match = _NUMBER_PATTERNS[separator].fullmatch(
        f"0{text}" if text.startswith(separator) else text
    )
    if not match:
        return None
    return Decimal(
        re.sub(r"[^-0-9]", "", match[1].replace("−", "-")) + f".{match[2] or 0}{match[3] or ''}"
    )


def find_decimal_separator(texts: Sequence[str]) -> str | None:
    """Return the decimal separator that parses more of `texts`, or None if neither does."""
    punctuated_texts = [text for text in texts if "." in text or "," in text]
    dot_count, comma_count = (
        sum(parse_locale_number(text, separator) is not None for text in punctuated_texts)
        for separator in _NUMBER_PATTERNS
    )
    return None if dot_count == comma_count else "." if dot_count > comma_count else ","


def parse_numbers(texts: Sequence[str]) -> list[Decimal | None]:
    """Parse each of `texts` as a number or None, using the decimal separator that parses more."""
    separator = find_decimal_separator(texts) or "."
    return [parse_locale_number(text, separator) for text in texts]


def has_ambiguous_separator(text: str, separator: str) -> bool:
    """Return whether `separator` may mark thousands or decimals in `text`, as in `1,200`."""
    match = _AMBIGUOUS_NUMBER.fullmatch(text.strip())
    return match is not None and match[1] == separator


def find_ambiguous_number(texts: Sequence[str]) -> str | None:
    """Return a text such as `1.200`, unless `texts` shows whether a dot separates decimals."""
    ambiguous_text = next((text for text in texts if has_ambiguous_separator(text, ".")), None)
    if ambiguous_text and all(
        parse_locale_number(text, separator) is not None
        for text in texts
        for separator in _NUMBER_PATTERNS
    ):
        return ambiguous_text
    return None


def describe_ambiguous_number(text: str) -> tuple[str, str]:
    """Return the diagnostic message and hint for an ambiguous `text`."""
    message = f"the dot in {quote_text(text)} may mark thousands or decimals"
    return message, f"write `{text.replace('.', '')}` or `{text}0`"
