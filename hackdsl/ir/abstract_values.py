"""The abstract value domain. Each form over-approximates a set of concrete values."""

from collections.abc import Iterable
from math import ceil, floor, inf
from typing import Any, NamedTuple, TypeAlias

from hackdsl.ir.types import Type
from hackdsl.values import Value

MAX_SET_SIZE = 256
# Larger bounds are treated as infinite, which keeps arithmetic with `inf` safe.
_MAX_FINITE_BOUND = 10**15


class Interval(NamedTuple):
    low: Any
    high: Any
    is_integer: bool = True
    is_nullable: bool = False


class AbstractList(NamedTuple):
    """An abstract list or pool."""

    length: "AbstractValue"
    item: "AbstractValue"
    total: "AbstractValue"


AbstractValue: TypeAlias = frozenset[Value] | Interval | AbstractList

ANY = Interval(-inf, inf, is_integer=False, is_nullable=True)  # The top element, for any type.
BOTTOM: frozenset[Value] = frozenset()
NONE: frozenset[Value] = frozenset([None])
NON_NEGATIVE_INTEGERS = Interval(0, inf)
BOOLEANS = frozenset([True, False])


def make_singleton(value: Value) -> frozenset[Value]:
    return frozenset((value,))


def make_interval(
    low: Any, high: Any, is_integer: bool = True, is_nullable: bool = False
) -> AbstractValue:
    low = -inf if low < -_MAX_FINITE_BOUND else min(low, _MAX_FINITE_BOUND)
    high = inf if high > _MAX_FINITE_BOUND else max(high, -_MAX_FINITE_BOUND)
    if is_integer:
        low, high = low if low == -inf else ceil(low), high if high == inf else floor(high)
    if low > high:
        return NONE if is_nullable else BOTTOM
    return Interval(low, high, is_integer, is_nullable)


def get_top_value(type: Type) -> AbstractValue:
    if type.kind == "truth":
        return BOOLEANS | {None}
    return type.names | {None} if type.kind == "option" else ANY


def enumerate_values(abstract: AbstractValue) -> frozenset[Value] | None:
    """Return the concrete values of `abstract`, or None if there are too many to enumerate."""
    if isinstance(abstract, frozenset):
        return abstract
    if isinstance(abstract, AbstractList) or not abstract.is_integer:
        return None
    if abstract.high - abstract.low >= MAX_SET_SIZE:
        return None
    numbers: frozenset[Value] = frozenset(range(abstract.low, abstract.high + 1))
    return numbers | {None} if abstract.is_nullable else numbers


def get_hull(abstract: AbstractValue) -> Interval:
    """Return the smallest interval that contains `abstract`, or `ANY` if it is not numeric."""
    if not isinstance(abstract, frozenset):
        return abstract if isinstance(abstract, Interval) else ANY
    numbers = abstract - {None} if None in abstract else abstract
    if not numbers or isinstance(next(iter(numbers)), (str, tuple, bool)):
        return ANY
    is_integer = {number.denominator for number in numbers} == {1}
    interval = make_interval(min(numbers), max(numbers), is_integer, numbers is not abstract)
    assert isinstance(interval, Interval)
    return interval


def as_abstract_list(abstract: AbstractValue) -> AbstractList:
    if isinstance(abstract, AbstractList):
        return abstract
    if isinstance(abstract, Interval) or any(isinstance(value, str) for value in abstract):
        return AbstractList(NON_NEGATIVE_INTEGERS, ANY, ANY)
    lists = abstract - {None}
    items = frozenset(item for concrete_list in lists for item in concrete_list)
    return AbstractList(frozenset(map(len, lists)), limit_set_size(items), ANY)


def limit_set_size(values: frozenset[Value]) -> AbstractValue:
    return values if len(values) <= MAX_SET_SIZE else get_hull(values)


def join(first: AbstractValue, second: AbstractValue) -> AbstractValue:
    if first is second or not second:
        return first
    if not first:
        return second
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        return first if second <= first else limit_set_size(first | second)
    if isinstance(first, AbstractList) and isinstance(second, AbstractList):
        return AbstractList(*map(join, first, second))
    if first == NONE or second == NONE:
        return get_hull(second if first == NONE else first)._replace(is_nullable=True)
    a, b = get_hull(first), get_hull(second)
    return Interval(
        min(a.low, b.low),
        max(a.high, b.high),
        a.is_integer and b.is_integer,
        a.is_nullable or b.is_nullable,
    )


def join_all(values: Iterable[AbstractValue]) -> AbstractValue:
    joined: AbstractValue = BOTTOM
    for value in values:
        joined = join(joined, value)
    return joined


def widen_value(old: AbstractValue, new: AbstractValue, limit: Interval) -> AbstractValue:
    """Widen each bound that grew from `old` to `new` as far as `limit`."""
    old_hull, new_hull = get_hull(old), get_hull(new)
    low = min(limit.low, new_hull.low) if new_hull.low < old_hull.low else new_hull.low
    high = max(limit.high, new_hull.high) if new_hull.high > old_hull.high else new_hull.high
    return make_interval(low, high, new_hull.is_integer, new_hull.is_nullable)


def can_equal(abstract: AbstractValue, value: Value) -> bool:
    if isinstance(abstract, frozenset):
        return value in abstract
    if abstract == ANY or isinstance(abstract, AbstractList):
        return True
    if value is None:
        return abstract.is_nullable
    if isinstance(value, (str, tuple)):
        return True
    return bool(abstract.low <= value <= abstract.high) and (
        value.denominator == 1 or not abstract.is_integer
    )
