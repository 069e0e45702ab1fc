"""The cost of big-integer arithmetic, in budget units.

Memory is charged as well as time, at about 20 bytes per unit, so that one budget bounds both.
Results are charged; temporary memory only has to fit in the remaining budget.
"""

from collections.abc import Iterator

from hackdsl import limits
from hackdsl.limits import Budget

FACE_BITS = 64  # The memory that each face adds to a pool.

_BITS_PER_UNIT = 160
_ENTRY_BITS = 800  # A dictionary slot, a key and a weight's object header.


def check_budget(units: int, budget: Budget) -> None:
    """Raise the budget's error now if `units` of unavoidable future work would exceed it."""
    if budget.used + units > budget.limit.maximum:
        budget.charge_work(units)


def iter_budgeted_steps(step_count: int, budget: Budget) -> Iterator[None]:
    """Yield `step_count` times, raising once the remaining steps would exceed `budget`.

    Step costs must be non-decreasing.
    """
    for remaining in reversed(range(step_count)):
        spent_before = budget.used
        yield
        check_budget(remaining * (budget.used - spent_before), budget)


def charge_memory(value_count: int, bits: int, budget: Budget, charged_count: int = 0) -> None:
    """Charge for storing `value_count` values of `bits` each, less the `charged_count` already
    charged.
    """
    limits.DISTRIBUTION_VALUES.check(value_count)
    budget.charge_work(estimate_memory_cost(value_count - charged_count, bits))


def get_remaining_capacity(bits: int, budget: Budget) -> int:
    """Return how many more values of `bits` each fit in `budget`."""
    return (budget.limit.maximum - budget.used) * _BITS_PER_UNIT // (_ENTRY_BITS + bits)


def estimate_memory_cost(value_count: int, bits: int) -> int:
    return value_count * (_ENTRY_BITS + bits) // _BITS_PER_UNIT


def estimate_products_cost(count: int, a_bits: int, b_bits: int) -> int:
    """Return the cost of `count` multiplications of weights, each accumulated into a dictionary."""
    return 1 + count * (120_000 + (a_bits + 60) * (b_bits + 60)) // 600_000


def estimate_packed_cost(length: int, bits: int) -> int:
    """Return the cost to pack, multiply and unpack a product with `length` slots of `bits`."""
    return 10 + length * (bits + 30) // 120


def check_packing_memory(length: int, bits: int, budget: Budget) -> None:
    """Raise if the product's temporary memory, many times its final size, would exceed `budget`."""
    check_budget(length * (bits + 100) * 6 // _BITS_PER_UNIT, budget)
