"""Arithmetic, comparisons and dice over abstract values."""

from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import Any

from hackdsl.dice.modifiers import CLAMPS, EXPLOSIONS, KEEPS
from hackdsl.ir.abstract_values import (
    ANY,
    BOOLEANS,
    BOTTOM,
    MAX_SET_SIZE,
    NON_NEGATIVE_INTEGERS,
    NONE,
    AbstractList,
    AbstractValue,
    Interval,
    can_equal,
    enumerate_values,
    get_hull,
    join,
    limit_set_size,
    make_interval,
    make_singleton,
)
from hackdsl.ir.roll_shape import RollShape
from hackdsl.values import COMPARISONS, NEGATED_COMPARISONS


def lift_to_hulls(function: Callable[..., AbstractValue]) -> Callable[..., AbstractValue]:
    return lambda *args: function(*map(get_hull, args))


def add_intervals(a: Interval, b: Interval) -> AbstractValue:
    return make_interval(a.low + b.low, a.high + b.high, a.is_integer and b.is_integer)


def subtract_intervals(a: Interval, b: Interval) -> AbstractValue:
    return make_interval(a.low - b.high, a.high - b.low, a.is_integer and b.is_integer)


def negate_interval(a: Interval) -> AbstractValue:
    return make_interval(-a.high, -a.low, a.is_integer)


def compute_abs_bounds(a: Interval) -> AbstractValue:
    return make_interval(max(0, a.low, -a.high), max(-a.low, a.high), a.is_integer)


def compute_remainder_bounds(a: Interval, b: Interval) -> AbstractValue:
    return make_interval(0, b.high, a.is_integer and b.is_integer) if b.low > 0 else ANY


def multiply_intervals(a: Interval, b: Interval) -> AbstractValue:
    corners = [x and y and x * y for x in a[:2] for y in b[:2]]
    return make_interval(min(corners), max(corners), a.is_integer and b.is_integer)


def divide_intervals(a: Interval, b: Interval) -> AbstractValue:
    if b.low <= 0 <= b.high:
        return ANY
    low, high = (0 if abs(bound) == inf else 1 / Fraction(bound) for bound in (b.high, b.low))
    return multiply_intervals(a, Interval(low, high, is_integer=False))


def round_interval(a: Interval) -> AbstractValue:
    return make_interval(a.low, a.high) if a.is_integer else make_interval(a.low - 1, a.high + 1)


def make_extremum_bounds(select: Callable[..., Any]) -> Callable[..., AbstractValue]:
    return lambda *args: make_interval(
        select(interval.low for interval in args),
        select(interval.high for interval in args),
        all(interval.is_integer for interval in args),
    )


def clamp_interval(x: Interval, low: Interval, high: Interval) -> AbstractValue:
    minimum, maximum = min(max(x.low, low.low), high.low), max(min(x.high, high.high), low.high)
    return make_interval(minimum, maximum, x.is_integer and low.is_integer and high.is_integer)


def clamp_nullable_interval(x: Interval, low: Interval, high: Interval) -> AbstractValue:
    return join(clamp_interval(x, low, high), NONE if x.is_nullable else BOTTOM)


def compute_range_bounds(low: Interval, high: Interval) -> AbstractValue:
    return AbstractList(NON_NEGATIVE_INTEGERS, make_interval(low.low, high.high), ANY)


def evaluate_comparison(
    comparison: str, left: AbstractValue, right: AbstractValue
) -> frozenset[bool]:
    if comparison not in ("==", "!="):
        left, right = get_hull(left), get_hull(right)
    return frozenset(
        result
        for result, assumed in ((True, comparison), (False, NEGATED_COMPARISONS[comparison]))
        if narrow_by_comparison(left, assumed, right)
    )


def narrow_by_comparison(
    left: AbstractValue, comparison: str, right: AbstractValue
) -> AbstractValue:
    """Return the subset of `left` for which `comparison` with `right` may be true."""
    if comparison == "!=":
        is_singleton = isinstance(right, frozenset) and len(right) == 1
        if is_singleton and right == NONE and isinstance(left, Interval):
            return left._replace(is_nullable=False)
        values = enumerate_values(left) if is_singleton else None
        return values - right if values and isinstance(right, frozenset) else left
    if comparison == "==":
        if isinstance(left, frozenset):
            return frozenset([value for value in left if can_equal(right, value)])
        if isinstance(right, frozenset):
            return narrow_by_comparison(right, "==", left)
        if isinstance(left, AbstractList) or isinstance(right, AbstractList):
            return left
        low, high = max(left.low, right.low), min(left.high, right.high)
        return make_interval(
            low, high, left.is_integer or right.is_integer, left.is_nullable and right.is_nullable
        )
    right_hull, test = get_hull(right), COMPARISONS[comparison]
    bound = right_hull.high if "<" in comparison else right_hull.low
    if isinstance(left, frozenset):
        return frozenset([value for value in left if value is not None and test(value, bound)])
    left_hull = get_hull(left)
    gap = int(left_hull.is_integer and right_hull.is_integer and "=" not in comparison)
    if "<" in comparison:
        return make_interval(left_hull.low, min(left_hull.high, bound - gap), left_hull.is_integer)
    return make_interval(max(left_hull.low, bound + gap), left_hull.high, left_hull.is_integer)


def compute_count_bounds(
    items: AbstractList, comparison: str, operand: AbstractValue
) -> AbstractValue:
    results = (
        evaluate_comparison(comparison, items.item, operand)
        if comparison in COMPARISONS
        else BOOLEANS
    )
    if True not in results:
        return make_singleton(0)
    return make_interval(0, get_hull(items.length).high) if False in results else items.length


def compute_roll_bounds(shape: RollShape, args: list[AbstractValue]) -> AbstractValue:
    """Return the abstract pool of a roll of numeric dice."""
    amounts = map(get_hull, args)
    dice_count = next(amounts)
    face: AbstractValue
    if shape.die is None:
        face = make_interval(1, max(1, next(amounts).high))
    elif isinstance(shape.die.faces, range):
        face = make_interval(shape.die.faces[0], shape.die.faces[-1])
    else:
        face = limit_set_size(frozenset(shape.die.faces))
    min_count, max_count = max(0, dice_count.low), max(0, dice_count.high)
    for (kind, *_), has_amount in shape.modifiers:
        amount, sides = next(amounts) if has_amount else Interval(1, 1), get_hull(face)
        if kind in ("kh", "kl"):
            min_count, max_count = (
                min(min_count, max(0, amount.low)),
                min(max_count, max(0, amount.high)),
            )
        elif kind in KEEPS:
            min_count, max_count = (
                max(0, min_count - amount.high),
                max(0, max_count - max(0, amount.low)),
            )
        elif kind in CLAMPS:
            face = make_extremum_bounds(max if kind == "min" else min)(sides, amount)
        elif kind == "!!":
            face = make_interval(sides.low if sides.low >= 0 else -inf, inf, sides.is_integer)
        elif kind in EXPLOSIONS:
            max_count = inf
            # An earlier clamp does not apply to the added dice.
            face = ANY if len(shape.modifiers) > 1 else face
            face = join(face, subtract_intervals(sides, Interval(1, 1))) if kind == "!p" else face
        elif len(shape.modifiers) > 1:
            face = ANY
    length = make_interval(min_count, max_count)
    return (
        AbstractList(length, face, _compute_total_bounds(get_hull(length), face)) if length else ANY
    )


def _compute_total_bounds(length: Interval, face: AbstractValue) -> AbstractValue:
    if not isinstance(face, frozenset) or length.low != length.high or length.low > 8:
        return multiply_intervals(length, get_hull(face))
    totals = make_singleton(0)
    for _ in range(length.low):
        totals = frozenset(total + value for total in totals for value in face)
        if len(totals) * len(face) > 4 * MAX_SET_SIZE:
            return multiply_intervals(length, get_hull(face))
    return limit_set_size(totals)
