"""Parse a `range` whose ends are literal numbers."""

from hackdsl.diagnostics import Report, quote_text
from hackdsl.model.definitions import LocatedString
from hackdsl.syntax.ranges import parse_ranges
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import Number


def parse_bounds(range_text: LocatedString, report: Report) -> tuple[Number, Number] | None:
    endpoints: tuple[Number | None, ...] = tuple(map(parse_number, range_text.text.split("..")))
    if len(endpoints) == 1 and len(ranges := parse_ranges(range_text.text) or ()) == 1:
        endpoints = ranges[0] if ranges[0][0] != ranges[0][1] else ()
    low, high = endpoints if len(endpoints) == 2 else (None, None)
    if low is None or high is None:
        message = f"{quote_text(range_text.text)} is not a range of numbers"
        report.add_error("bad-range", range_text.span, message, "write two numbers, as in `0..5`")
    elif low > high:
        message = f"{quote_text(range_text.text)} runs backwards"
        report.add_error("bad-range", range_text.span, message, f"write `{high}..{low}`")
    else:
        return low, high
    return None
