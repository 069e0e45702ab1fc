"""The table of operations. Each entry holds everything that any stage needs about one operation.

An entry with `params` is a library function, which needs no code anywhere else.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import repeat
from math import ceil, floor
from typing import Any, Literal, TypeAlias

from hackdsl.ir import interval_arithmetic as intervals
from hackdsl.ir import primitives
from hackdsl.ir.abstract_values import (
    ANY,
    BOOLEANS,
    NON_NEGATIVE_INTEGERS,
    AbstractList,
    AbstractValue,
    as_abstract_list,
    can_equal,
)
from hackdsl.ir.interval_arithmetic import lift_to_hulls
from hackdsl.ir.primitives import require_integer
from hackdsl.ir.types import NUMBER, Type
from hackdsl.values import COMPARISONS, Announcement, Bag, Value, check_digit_limit, format_value

# A closure over a frame.
Code: TypeAlias = Callable[[Any], Value]
# "numbers" is a list of numbers, "sized" a list or text, and "more" variadic numbers.
Param: TypeAlias = Literal["number", "list", "numbers", "sized", "more"]
# The property of a roll that is read. "count" and "symbol" take a test or name as second arg.
Aspect: TypeAlias = Literal[
    "total", "size", "highest", "lowest", "faces", "count", "symbol", "everything"
]  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Operation:
    name: str
    # The implementation. It raises errors without a span.
    function: Callable[..., Value]

    # The signature of a library function. "item" and "list" derive from the first arg's type.
    params: Mapping[str, Param] | None = None
    result_type: Type | Literal["item", "list"] = NUMBER

    # Compilation.
    is_random: bool = False  # If true, `function` first takes a random index picker.
    is_linear: bool = False  # Whether work is charged by the length of args and result.
    can_fail: bool = False
    # Closure builders that save a call: from two closures, and from a closure and a constant.
    inline: tuple[Callable[[Code, Code], Code], Callable[[Code, Value], Code]] | None = None
    lowering: str | None = None  # The kernel routine that does the same.
    numpy_name: str | None = None  # The equivalent numpy function.

    # Abstract interpretation: result bounds and possible failure, given abstract args.
    bounds: Callable[..., AbstractValue] = lambda *args: ANY
    may_fail: Callable[..., bool] = lambda *args: False
    accepts_none: bool = False

    # Properties that the solver relies on.
    read_aspects: tuple[Aspect, ...] = ()  # Per arg; the default is "everything".
    signs: tuple[int, ...] = ()  # For a signed sum of the args, the sign of each.
    proportional_args: tuple[int, ...] = ()  # Indexes of args that the result is proportional to.
    comparison: str | None = None  # The test applied to the first arg, or to each of its items.
    joins_rolls: bool = False  # Whether its args are parts of one roll.
    is_draw: bool = False  # Whether it draws from the first arg: as many as the second, or all.
    # For a random list: its distribution when order is never read, given a budget and the args.
    unordered_distribution: Callable[..., Any] | None = None

    # How `why` prints it: as source text, with its value, or as one of its args.
    trace_format: Literal["as written", "with value", "first arg", "last arg"] = "as written"

    @property
    def is_comparison(self) -> bool:
        """Whether it compares its two args with each other."""
        return self.comparison in COMPARISONS and not self.read_aspects


LIBRARY: dict[str, list[Operation]] = {}  # Overloads by name, one for each arity.


def _register_function(
    name: str, params: Mapping[str, Param], function: Callable[..., Value], **options: Any
) -> Operation:
    LIBRARY.setdefault(name, []).append(Operation(name, function, params, **options))
    return LIBRARY[name][-1]


def _can_always_fail(*args: AbstractValue) -> bool:
    return True


def _can_be_empty(items: AbstractValue) -> bool:
    return can_equal(as_abstract_list(items).length, 0)


def _get_item_bounds(items: AbstractValue, *others: AbstractValue) -> AbstractValue:
    return as_abstract_list(items).item


# Arithmetic

ADD = Operation(
    "+",
    operator.add,
    inline=(
        lambda a, b: lambda frame: a(frame) + b(frame),
        lambda a, constant: lambda frame: a(frame) + constant,
    ),
    numpy_name="add",
    bounds=lift_to_hulls(intervals.add_intervals),
    signs=(1, 1),
    lowering="add_numbers",
)
SUBTRACT = Operation(
    "-",
    operator.sub,
    inline=(
        lambda a, b: lambda frame: a(frame) - b(frame),
        lambda a, constant: lambda frame: a(frame) - constant,
    ),
    numpy_name="subtract",
    bounds=lift_to_hulls(intervals.subtract_intervals),
    signs=(1, -1),
    lowering="subtract_numbers",
)
NEGATE = Operation(
    "negate",
    operator.neg,
    numpy_name="negative",
    bounds=lift_to_hulls(intervals.negate_interval),
    signs=(-1,),
    lowering="negate_number",
)
_MULTIPLY = Operation(
    "*",
    lambda a, b: check_digit_limit(a * b),
    can_fail=True,
    numpy_name="multiply",
    bounds=lift_to_hulls(intervals.multiply_intervals),
    proportional_args=(0, 1),
    lowering="multiply_numbers",
)
_DIVIDE = Operation(
    "/",
    primitives.divide,
    can_fail=True,
    bounds=lift_to_hulls(intervals.divide_intervals),
    may_fail=lambda a, b: can_equal(b, 0),
    proportional_args=(0,),
    lowering="divide_numbers",
)
_REMAINDER = Operation(
    "%",
    primitives.compute_remainder,
    can_fail=True,
    bounds=lift_to_hulls(intervals.compute_remainder_bounds),
    may_fail=_DIVIDE.may_fail,
    lowering="compute_remainder",
)
ARITHMETIC = {
    operation.name: operation for operation in (ADD, SUBTRACT, _MULTIPLY, _DIVIDE, _REMAINDER)
}
# Clamps a var to its range, and passes `none` through.
WITHIN_RANGE = Operation(
    "within range",
    lambda x, low, high: x if x is None else low if x < low else high if x > high else x,
    bounds=lift_to_hulls(intervals.clamp_nullable_interval),
    accepts_none=True,
    trace_format="first arg",
    lowering="clamp_number",
)

# Comparisons

NOT = Operation(
    "not", operator.not_, numpy_name="logical_not", accepts_none=True, lowering="negate_boolean"
)


_COMPARISON_LOWERINGS = {
    "==": "is_equal",
    "!=": "is_unequal",
    "<": "is_less",
    "<=": "is_at_most",
    ">": "is_greater",
    ">=": "is_at_least",
}


def _make_comparison(
    symbol: str,
    numpy_name: str,
    inline_closures: Callable[[Code, Code], Code],
    inline_constant: Callable[..., Code],
) -> Operation:
    return Operation(
        symbol,
        COMPARISONS[symbol],
        inline=(inline_closures, inline_constant),
        numpy_name=numpy_name,
        bounds=lambda a, b: intervals.evaluate_comparison(symbol, a, b),
        accepts_none=symbol in ("==", "!="),
        comparison=symbol,
        lowering=_COMPARISON_LOWERINGS[symbol],
    )


COMPARE = {
    operation.name: operation
    for operation in (
        _make_comparison(
            "==",
            "equal",
            lambda a, b: lambda frame: a(frame) == b(frame),
            lambda a, constant: lambda frame: a(frame) == constant,
        ),
        _make_comparison(
            "!=",
            "not_equal",
            lambda a, b: lambda frame: a(frame) != b(frame),
            lambda a, constant: lambda frame: a(frame) != constant,
        ),
        _make_comparison(
            "<",
            "less",
            lambda a, b: lambda frame: a(frame) < b(frame),
            lambda a, constant: lambda frame: a(frame) < constant,
        ),
        _make_comparison(
            "<=",
            "less_equal",
            lambda a, b: lambda frame: a(frame) <= b(frame),
            lambda a, constant: lambda frame: a(frame) <= constant,
        ),
        _make_comparison(
            ">",
            "greater",
            lambda a, b: lambda frame: a(frame) > b(frame),
            lambda a, constant: lambda frame: a(frame) > constant,
        ),
        _make_comparison(
            ">=",
            "greater_equal",
            lambda a, b: lambda frame: a(frame) >= b(frame),
            lambda a, constant: lambda frame: a(frame) >= constant,
        ),
    )
}
IN = Operation(
    "in",
    lambda item, items: item in items,
    is_linear=True,
    bounds=lambda item, items: BOOLEANS,
    read_aspects=("everything", "faces"),
    comparison="in",
    lowering="contains_item",
)


def _make_count_operation(comparison: str, test: Callable[[Value, Value], bool]) -> Operation:
    return Operation(
        f"count {comparison}",
        tuple.count if comparison == "==" else lambda items, x: sum(map(test, items, repeat(x))),
        is_linear=True,
        bounds=lambda items, operand: intervals.compute_count_bounds(
            as_abstract_list(items), comparison, operand
        ),
        read_aspects=("count",),
        comparison=comparison,
        lowering="count_items",
    )


_ITEM_TESTS = {**COMPARISONS, "in": IN.function, "not in": lambda item, items: item not in items}
COUNT = {
    comparison: _make_count_operation(comparison, test) for comparison, test in _ITEM_TESTS.items()
}
# A pool is sorted, so it is counted by bisection.
COUNT_IN_POOL = COUNT | {
    comparison: replace(COUNT[comparison], function=function, is_linear=False)
    for comparison, function in primitives.SORTED_COUNT_FUNCTIONS.items()
}

# Lists, records and symbols

RANGE = Operation(
    "..",
    primitives.make_range,
    is_linear=True,
    bounds=lift_to_hulls(intervals.compute_range_bounds),
    lowering="make_range",
)
LIST = Operation("list", lambda *items: items, accepts_none=True, lowering="make_list")
CONCAT = Operation("concat", operator.add, is_linear=True, lowering="concatenate_lists")
WITHOUT = Operation(
    "without",
    primitives.remove_items,
    is_linear=True,
    read_aspects=("everything", "faces"),
    lowering="remove_items",
)
FLATTEN = Operation("flatten", primitives.flatten_lists, is_linear=True, lowering="flatten_lists")
INDEX = Operation(
    "index",
    primitives.get_item,
    can_fail=True,
    bounds=_get_item_bounds,
    may_fail=_can_always_fail,
    trace_format="with value",
    lowering="get_item",
)
NEXT_ITEM = Operation(
    "next item",
    primitives.get_item,
    bounds=_get_item_bounds,
    trace_format="with value",
    lowering="get_item",
)
SELECTIONS = Operation(
    "selections",
    primitives.list_selections,
    is_linear=True,
    bounds=lambda items, sizes: AbstractList(
        NON_NEGATIVE_INTEGERS,
        AbstractList(as_abstract_list(sizes).item, as_abstract_list(items).item, ANY),
        ANY,
    ),
)
SORT_BY_KEY = Operation(
    "sort by key",
    lambda pairs: tuple([pair[2] for pair in sorted(pairs, key=operator.itemgetter(1))]),
    is_linear=True,
    lowering="sort_pairs_by_key",
)
# The entries of a var with `each: n in 1..3` are named by those numbers.
AS_NAME = Operation("as name", format_value, trace_format="first arg")
AS_NUMBER = Operation("as number", int, trace_format="first arg")
AMONG = Operation(
    "among",
    primitives.require_member,
    can_fail=True,
    bounds=lambda name, names: intervals.narrow_by_comparison(
        name, "==", as_abstract_list(names).item
    ),
    may_fail=_can_always_fail,
    trace_format="first arg",
    lowering="require_member",
)
SAME_SEAT = replace(AMONG, name="same seat", function=primitives.require_same_seat)
ANNOUNCE = Operation("announce", Announcement.from_move, accepts_none=True)
PART = Operation("part", primitives.get_items, is_linear=True, may_fail=_can_always_fail)
SLICE = Operation(
    "slice", primitives.get_slice, is_linear=True, may_fail=_can_always_fail, lowering="slice_list"
)
WITH_INDEX = Operation(
    "with index",
    primitives.replace_item,
    is_linear=True,
    may_fail=_can_always_fail,
    trace_format="last arg",
    lowering="replace_item",
)
ENTRY = Operation(
    "entry",
    primitives.get_entry,
    can_fail=True,
    trace_format="with value",
    lowering="get_record_entry",
)
WITH_ENTRY = Operation(
    "with entry",
    primitives.replace_entry,
    can_fail=True,
    accepts_none=True,
    trace_format="last arg",
    lowering="replace_record_entry",
)
SYMBOL = Operation(
    "symbol",
    primitives.count_symbol,
    bounds=lambda bag, name: NON_NEGATIVE_INTEGERS,
    lowering="count_symbol",
    read_aspects=("symbol",),
    trace_format="with value",
)
JOIN = Operation("join", lambda *bags: Bag.from_bags(bags), joins_rolls=True)

# The library

_HALF = Fraction(1, 2)
_register_function(
    "abs",
    {"x": "number"},
    abs,
    numpy_name="abs",
    bounds=lift_to_hulls(intervals.compute_abs_bounds),
    lowering="compute_absolute",
)
for _name, _lowering, _round_function in (
    ("floor", "round_down", floor),
    ("ceil", "round_up", ceil),
    ("round", "round_half_away", lambda x: floor(x + _HALF) if x >= 0 else ceil(x - _HALF)),
):
    _register_function(
        _name,
        {"x": "number"},
        lambda x, rounding=_round_function: require_integer(rounding(x)),
        bounds=lift_to_hulls(intervals.round_interval),
        lowering=_lowering,
    )
_register_function(
    "clamp",
    {"x": "number", "low": "number", "high": "number"},
    lambda x, low, high: low if x < low else high if x > high else x,
    bounds=lift_to_hulls(intervals.clamp_interval),
    lowering="clamp_number",
)
for _name, _select, _aspect in (("min", min, "lowest"), ("max", max, "highest")):
    _register_function(
        _name,
        {"list": "numbers"},
        primitives.make_extremum_function(_select),
        is_linear=True,
        bounds=_get_item_bounds,
        may_fail=_can_be_empty,
        read_aspects=(_aspect,),
        lowering=f"find_{_name}imum",
    )
    _register_function(
        _name,
        {"a": "number", "...": "more"},
        _select,
        numpy_name=f"{_name}imum",
        lowering=f"select_{_name}imum",
        bounds=lift_to_hulls(intervals.make_extremum_bounds(_select)),
    )
SUM = _register_function(
    "sum",
    {"list": "numbers"},
    sum,
    is_linear=True,
    bounds=lambda items: as_abstract_list(items).total,
    read_aspects=("total",),
    lowering="sum_items",
)
LEN = _register_function(
    "len",
    {"list": "sized"},
    len,
    bounds=lambda items: as_abstract_list(items).length,
    read_aspects=("size",),
    lowering="get_length",
)
SORT = _register_function(
    "sort",
    {"list": "list"},
    lambda items: tuple(sorted(items)),
    result_type="list",
    is_linear=True,
    bounds=as_abstract_list,
    read_aspects=("faces",),
    lowering="sort_list",
)
_register_function(
    "reverse",
    {"list": "list"},
    lambda items: items[::-1],
    result_type="list",
    is_linear=True,
    bounds=as_abstract_list,
    lowering="reverse_list",
)
ONE_OF = _register_function(
    "one_of",
    {"list": "list"},
    primitives.pick_item,
    result_type="item",
    is_random=True,
    bounds=_get_item_bounds,
    may_fail=_can_be_empty,
    lowering="pick_item",
)
_register_function(
    "draw",
    {"list": "list", "n": "number"},
    primitives.draw_items,
    result_type="list",
    is_random=True,
    bounds=lambda items, number: AbstractList(number, as_abstract_list(items).item, ANY),
    may_fail=_can_always_fail,
    is_draw=True,
    unordered_distribution=primitives.compute_draw_distribution,
    lowering="draw_items",
)
_register_function(
    "shuffle",
    {"list": "list"},
    lambda pick_index, items: primitives.draw_items(pick_index, items, len(items)),
    result_type="list",
    is_random=True,
    bounds=as_abstract_list,
    is_draw=True,
    unordered_distribution=lambda budget, items: primitives.compute_draw_distribution(
        budget, items, len(items)
    ),
    lowering="shuffle_items",
)
