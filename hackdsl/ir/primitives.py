"""Implementations of the non-trivial operations. Errors are raised without a span."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from math import ceil, comb, floor

from hackdsl import limits
from hackdsl.diagnostics import PlayError, quote_text
from hackdsl.dice.distribution import Distribution
from hackdsl.values import (
    Bag,
    Number,
    Record,
    Value,
    check_digit_limit,
    format_value,
    normalise_number,
)

IndexPicker = Callable[[Sequence[Value]], int]  # Returns the index of a random item.

SORTED_COUNT_FUNCTIONS: dict[str, Callable[[Value, Value], int]] = {
    "<": bisect_left,
    "<=": bisect_right,
    ">": lambda pool, x: len(pool) - bisect_right(pool, x),
    ">=": lambda pool, x: len(pool) - bisect_left(pool, x),
}


def _require_nonzero(divisor: Number) -> Number:
    if divisor == 0:
        hint = "guard it, as in `a / b if b != 0 else 0`"
        raise PlayError("division-by-zero", "this divides by zero", hint=hint)
    return divisor


def divide(a: Number, b: Number) -> Number:
    if type(a) is int and type(b) is int:
        return Fraction(a, b) if a % _require_nonzero(b) else a // b
    return normalise_number(check_digit_limit(a / _require_nonzero(b)))  # type: ignore[arg-type]


def compute_remainder(a: Number, b: Number) -> Number:
    return a % _require_nonzero(b)


def require_integer(number: Number) -> int:
    if number.denominator != 1:
        message = f"a whole number is needed here, not {format_value(number)}"
        raise PlayError("not-whole", message, hint="round it, with floor(...) or ceil(...)")
    return int(number.numerator)


def make_range(low: Number, high: Number) -> tuple[int, ...]:
    limits.LENGTH.check(floor(high) - ceil(low) + 1)
    return tuple(range(ceil(low), floor(high) + 1))


def _check_index(items: Value, index: Number) -> int:
    integer_index = require_integer(index)
    if not -len(items) <= integer_index < len(items):
        message = f"there is no item {format_value(index)} among {len(items)}"
        raise PlayError("failed-lookup", message, hint="items are counted from 0")
    return integer_index


def get_item(items: Value, index: Number) -> Value:
    return items[_check_index(items, index)]


def get_items(items: Value, indexes: tuple[Number, ...]) -> Value:
    selected = [items[_check_index(items, index)] for index in indexes]
    return "".join(selected) if isinstance(items, str) else tuple(selected)


def get_slice(items: Value, low: Number, high: Number) -> Value:
    first, last = ceil(low), floor(high)
    if first > last:
        return items[:0]
    for bound in (first, last):
        _check_index(items, bound)
    if first < 0 <= last:
        return items[first:] + items[: last + 1]
    return items[first : last + 1 or None]


def replace_item(items: Value, index: Number, value: Value) -> Value:
    updated = list(items)
    updated[_check_index(items, index)] = value
    return tuple(updated)


def _find_field_index(record: Value, name: str) -> int:
    try:
        index: int = record[0].index(name) + 1
    except ValueError:
        raise PlayError(
            "failed-lookup", f"there is no {quote_text(format_value(name))} here"
        ) from None
    return index


def get_entry(record: Value, name: str) -> Value:
    return record[_find_field_index(record, name)]


def replace_entry(record: Value, name: str, value: Value) -> Record:
    updated = list(record)
    updated[_find_field_index(record, name)] = value
    return Record(updated)


def count_symbol(bag: Bag, name: str) -> int:
    for symbol, count in bag:
        if symbol == name:
            return count
    return 0


def remove_items(items: Value, removed: Value) -> Value:
    pending_removals: Counter[Value] = Counter(removed)
    filtered = []
    for item in items:
        if pending_removals[item]:
            pending_removals[item] -= 1
        else:
            filtered.append(item)
    return tuple(filtered)


def make_extremum_function(select: Callable[[Value], Number]) -> Callable[[Value], Number]:
    def find_extremum(items: Value) -> Number:
        if not items:
            hint = "guard it, as in `max(xs) if len(xs) > 0 else 0`"
            raise PlayError("failed-lookup", "there is nothing here to choose among", hint=hint)
        return select(items)

    return find_extremum


def flatten_lists(lists: Value) -> Value:
    limits.LENGTH.check(sum(map(len, lists)))
    return tuple(chain.from_iterable(lists))


def require_member(name: str, allowed: tuple[str, ...]) -> str:
    if name not in allowed:
        raise PlayError("failed-lookup", f"there is no {quote_text(format_value(name))} here")
    return name


def require_same_seat(seat: str, expected_seats: tuple[str, ...]) -> str:
    if seat not in expected_seats:
        message = f"these moves would show {quote_text(seat)} a secret that was for the seat before"
        hint = "change the seat in a later state, or pass the secret on with `reveal(...)`"
        raise PlayError("leaked-secret", message, hint=hint)
    return seat


def count_selections(items: Value, sizes: Value) -> int:
    """Count the distinct sub-multisets of `items` whose size is in `sizes`."""
    limits.SOME_OF_ITEMS.check(len(items))
    max_size = max(0, min(len(items), floor(max(sizes, default=0))))
    counts_by_size = [1] + [0] * max_size
    for multiplicity in Counter[Value](items).values():
        prefix_sums = [0, *accumulate(counts_by_size)]
        counts_by_size = [
            prefix_sums[size + 1] - prefix_sums[max(0, size - multiplicity)]
            for size in range(max_size + 1)
        ]
    return sum(count for size, count in enumerate(counts_by_size) if size in sizes)


def list_selections(items: Value, sizes: Value) -> Value:
    """Return the sub-multisets of `items` with a size in `sizes`, shortest first, in list order."""
    limits.SELECTIONS.check(count_selections(items := items or (), sizes))
    min_size, max_size, remaining = min(sizes, default=0), max(sizes, default=0), len(items)
    selections: list[Value] = [()]
    for item, multiplicity in Counter[Value](items).items():
        remaining -= multiplicity
        selections = [
            selection + (item,) * taken_count
            for selection in selections
            for taken_count in range(multiplicity, -1, -1)
            if min_size - remaining <= len(selection) + taken_count <= max_size
        ]
    return tuple(
        sorted((selection for selection in selections if len(selection) in sizes), key=len)
    )


def pick_item(pick_index: IndexPicker, items: Value) -> Value:
    if not items:
        raise PlayError("failed-lookup", "there is nothing here to draw from")
    return items[pick_index(items)]


def _check_draw_count(items: Sequence[Value], requested_count: Number) -> int:
    if not 0 <= (count := require_integer(requested_count)) <= len(items):
        raise PlayError("failed-lookup", f"cannot draw {count} from {len(items)} items")
    return count


def draw_items(pick_index: IndexPicker, items: Value, requested_count: Number) -> Value:
    remaining = list(items)
    limits.DICE.check(count := _check_draw_count(remaining, requested_count))
    return tuple([remaining.pop(pick_index(remaining)) for _ in range(count)])


def compute_draw_distribution(
    budget: limits.Budget, items: Value, requested_count: Number
) -> Distribution[Value]:
    """Return the distribution of an unordered draw of `requested_count` from `items`."""
    count, remaining = _check_draw_count(items, requested_count), len(items)
    weights: dict[Value, int] = {(): 1}
    for item, multiplicity in Counter[Value](items).items():
        remaining -= multiplicity
        budget.charge_work(len(weights) * (1 + min(multiplicity, count)) * (1 + count // 8))
        weights = {
            hand + (item,) * taken_count: weight * comb(multiplicity, taken_count)
            for hand, weight in weights.items()
            for taken_count in range(
                max(0, count - len(hand) - remaining), min(multiplicity, count - len(hand)) + 1
            )
        }
        limits.DISTRIBUTION_VALUES.check(len(weights))
    return Distribution(weights, comb(len(items), count))


def measure_size(value: Value) -> int:
    """Return the recursive element count of `value`. Raise LimitError above `limits.LENGTH`."""
    if not isinstance(value, tuple):
        return len(value) if isinstance(value, str) else 1
    total = 0
    for element in value[1:] if isinstance(value, Record) else value:
        total += measure_size(element) if isinstance(element, tuple) else 1
        limits.LENGTH.check(total)
    return total or 1
