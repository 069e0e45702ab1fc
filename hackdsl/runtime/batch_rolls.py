"""Vectorised evaluation of a dice expression, where numpy gives exact results."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from hackdsl.dice.batches import roll_batch_counts, roll_batch_totals
from hackdsl.ir.operations import Operation
from hackdsl.ir.terms import Apply, Const, If, Roll, Term
from hackdsl.values import COMPARISONS

# The product of two operands below this fits in 64 bits.
_MAX_OPERAND = 2**31


def evaluate_batch(term: Term, sample_count: int, generator: np.random.Generator) -> Any:
    """Return `sample_count` results, a scalar if `term` rolls nothing, or None if unsupported."""
    function: Callable[..., Any]
    match term:
        case Const(value):
            return value if isinstance(value, int) else None
        case Apply(Operation(read_aspects=("total",)), (Roll() as roll,)):
            return (dice := roll.get_constant_dice()) and roll_batch_totals(
                dice, sample_count, generator
            )
        case Apply(
            Operation(read_aspects=("count",), comparison=str(test)), (Roll() as roll, Const(value))
        ) if test in COMPARISONS:
            return (dice := roll.get_constant_dice()) and roll_batch_counts(
                dice, (test, value), sample_count, generator
            )
        case Apply(Operation(numpy_name=str(name))):
            function = getattr(np, name)
        case If():
            function = np.where
        case _:
            return None
    args = [evaluate_batch(arg, sample_count, generator) for arg in term.args]
    if any(arg is None or _can_overflow(arg) for arg in args):
        return None
    return reduce(function, args) if isinstance(term, Apply) and args[1:] else function(*args)


def _can_overflow(numbers: Any) -> bool:
    highest, lowest = int(np.max(numbers, initial=0)), int(np.min(numbers, initial=0))
    return max(highest, -lowest) >= _MAX_OPERAND
