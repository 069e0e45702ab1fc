"""Match the rows of a table against an abstract key."""

from bisect import bisect_left
from functools import lru_cache
from math import ceil, floor, inf

from hackdsl.ir.abstract_values import ANY, AbstractValue, Interval, enumerate_values, get_hull
from hackdsl.ir.terms import TableDef
from hackdsl.syntax.ranges import IntervalSet, Ranges, get_lower_bound, get_upper_bound
from hackdsl.values import Value


@lru_cache(maxsize=64)
def _sort_ranges(table: TableDef) -> list[tuple[Value, Value, int]]:
    """Return (high, low, row index) for each range of `table`, sorted."""
    ranges = ((bounds, index) for index, row in enumerate(table.rows) for bounds in row.ranges)
    return sorted(
        (get_upper_bound(bounds), get_lower_bound(bounds), index) for bounds, index in ranges
    )


@lru_cache(maxsize=64)
def _build_cover(table: TableDef) -> IntervalSet:
    return IntervalSet(bounds for row in table.rows for bounds in row.ranges)


def _find_overlapping_rows(table: TableDef, low: Value, high: Value) -> list[int]:
    ranges = _sort_ranges(table)
    row_indexes = []
    for range_index in range(bisect_left(ranges, (low,)), len(ranges)):
        _, start, row_index = ranges[range_index]
        if start > high:
            break
        row_indexes.append(row_index)
    return row_indexes


def find_matching_rows(table: TableDef, key: AbstractValue) -> list[int]:
    """Return the indexes of the rows that `key` may match."""
    if not isinstance(key, frozenset):
        interval = get_hull(key)
        if interval[:2] == ANY[:2]:
            return list(range(len(table.rows)))
        return sorted(set(_find_overlapping_rows(table, interval.low, interval.high)))
    row_indexes = {table.row_index_by_name[name] for name in key if name in table.row_index_by_name}
    for number in key:
        if number is not None and not isinstance(number, (str, tuple)):
            row_indexes.update(_find_overlapping_rows(table, number, number))
    return sorted(row_indexes)


def find_uncovered_integers(table: TableDef, key: AbstractValue) -> Ranges:
    """Return the ranges of integers that `key` may equal and that no row covers."""
    if isinstance(key, frozenset):
        integers = [int(value) for value in key if getattr(value, "denominator", None) == 1]
        return merge_into_ranges(
            [number for number in integers if not _find_overlapping_rows(table, number, number)]
        )
    low, high = get_hull(key)[:2]
    bounds = None if low == -inf else ceil(low), None if high == inf else floor(high)
    return _build_cover(table).find_uncovered([bounds])


def can_lookup_fail(table: TableDef, key: AbstractValue) -> bool:
    values = enumerate_values(key)
    if values is not None:
        return bool(find_uncovered_values(table, values))
    is_integer = isinstance(key, Interval) and key.is_integer
    return not is_integer or bool(find_uncovered_integers(table, key))


def find_uncovered_values(table: TableDef, values: frozenset[Value]) -> list[Value]:
    def has_row(value: Value) -> bool:
        is_number = not isinstance(value, (str, tuple))
        return (
            bool(_find_overlapping_rows(table, value, value))
            if is_number
            else value in table.row_index_by_name
        )

    return sorted(value for value in values if value is not None and not has_row(value))


def merge_into_ranges(numbers: list[int]) -> Ranges:
    gaps = IntervalSet((number, number) for number in numbers).find_uncovered([(None, None)])
    return IntervalSet(gaps).find_uncovered([(None, None)])
