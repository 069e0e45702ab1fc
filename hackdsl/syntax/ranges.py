"""Parse and format the number ranges of table rows, in the notations that rulebooks use."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from math import inf
from typing import TypeAlias, TypeVar

from hackdsl import limits

# Inclusive lower and upper bounds. None means unbounded.
Range: TypeAlias = tuple[int | None, int | None]
Ranges: TypeAlias = tuple[Range, ...]
_Owner = TypeVar("_Owner")

RANGE_SYNTAX_HINT = "write ranges as `3`, `1-3`, `10+`, `≤2` or `1, 3, 5`"

_DASHES = str.maketrans("‐‑‒–—―−", "-------")
_INTEGER = rf"[-+]?[0-9]{{1,{limits.DIGITS.maximum}}}"
_RANGE = re.compile(
    rf"(?P<low>{_INTEGER})(?:\s*(?:-|\.\.|to)\s*(?P<high>{_INTEGER})"
    r"|\s*(?P<up>\+|or (?:more|higher|above))|\s*(?P<down>-|or (?:less|lower|below)))?"
    rf"|(?P<sign>[≤≥]|[<>]=?)\s*(?P<bound>{_INTEGER})",
    re.IGNORECASE,
)


def parse_ranges(text: str) -> Ranges | None:
    """Parse a row key such as `01–02`, `97-00`, `10+`, `≤2` or `1, 3, 5`.

    Return None if `text` is a name. A reversed range such as `6-1` is returned unchanged.
    """
    ranges = []
    for range_text in (text if text.isascii() else text.translate(_DASHES)).split(","):
        match = _RANGE.fullmatch(range_text.strip())
        if not match:
            return None
        ranges.append(_parse_range(match))
    return tuple(ranges)


def _parse_range(match: re.Match[str]) -> Range:
    low, high, or_more, or_less, sign, bound = match.groups()
    if high:
        return int(low), _parse_upper_bound(high)
    if sign:
        number = _parse_upper_bound(bound) + (sign == ">") - (sign == "<")
        return (None, number) if sign[0] in "<≤" else (number, None)
    number = _parse_upper_bound(low)
    return None if or_less else number, None if or_more else number


def _parse_upper_bound(digits: str) -> int:
    """Parse `digits`, where percentile notation `00` means 100 and `000` means 1000."""
    return int(f"1{digits}" if digits in ("00", "000") else digits)


def format_ranges(ranges: Iterable[Range]) -> str:
    """Format `ranges` as a key that `parse_ranges` accepts."""
    return ", ".join(map(_format_range, ranges))


def _format_range(interval: Range) -> str:
    low, high = interval
    if low is None:
        return f"≤{high}"
    if high is None:
        return f"{low}+"
    return str(low) if low == high else f"{low}-{high}"


def get_lower_bound(interval: Range) -> float:
    return -inf if interval[0] is None else interval[0]


def get_upper_bound(interval: Range) -> float:
    return inf if interval[1] is None else interval[1]


def is_reversed_range(interval: Range) -> bool:
    low, high = interval
    return low is not None and high is not None and low > high


def find_overlaps(
    owned_ranges: Iterable[tuple[Range, _Owner]],
) -> Iterator[tuple[_Owner, _Owner, Range]]:
    """Yield both owners and the intersection for each range that starts inside another."""
    furthest: tuple[Range, _Owner] | None = None
    max_upper_bound = -inf
    for interval, owner in sorted(owned_ranges, key=lambda pair: get_lower_bound(pair[0])):
        if furthest and get_lower_bound(interval) <= max_upper_bound:
            yield (
                furthest[1],
                owner,
                (interval[0], min(interval, furthest[0], key=get_upper_bound)[1]),
            )
        if (high := get_upper_bound(interval)) > max_upper_bound:
            furthest, max_upper_bound = (interval, owner), high


class IntervalSet:
    """A set of integers, stored as sorted disjoint intervals."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._intervals: list[Range] = []
        for interval in sorted(ranges, key=get_lower_bound):
            if (
                self._intervals
                and get_lower_bound(interval) <= get_upper_bound(last := self._intervals[-1]) + 1
            ):
                self._intervals[-1] = last[0], max(last, interval, key=get_upper_bound)[1]
            else:
                self._intervals.append(interval)

    def find_uncovered(self, ranges: Iterable[Range]) -> Ranges:
        """Return the parts of `ranges` that are not in this set."""
        return tuple(gap for interval in ranges for gap in self._iter_gaps(interval))

    def _iter_gaps(self, interval: Range) -> Iterator[Range]:
        for index in range(
            bisect_left(self._intervals, get_lower_bound(interval), key=get_upper_bound),
            len(self._intervals),
        ):
            low, high = covered = self._intervals[index]
            if get_lower_bound(covered) > get_upper_bound(interval):
                break
            if low is not None and low > get_lower_bound(interval):
                yield interval[0], low - 1
            if high is None or high >= get_upper_bound(interval):
                return
            interval = high + 1, interval[1]
        yield interval
