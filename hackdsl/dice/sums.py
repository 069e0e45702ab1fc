"""The distribution of the sum of identically distributed dice."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import ceil, comb, log2, prod
from typing import TypeVar

from hackdsl import limits
from hackdsl.dice.costs import (
    charge_memory,
    check_budget,
    estimate_memory_cost,
    estimate_products_cost,
    iter_budgeted_steps,
)
from hackdsl.dice.distribution import Distribution, add_distributions, make_constant, truncate_tail
from hackdsl.dice.packing import Grid, Packer
from hackdsl.limits import Budget
from hackdsl.values import Number

T = TypeVar("T")

_MAX_PACKED_BITS = 2**20
_MIN_ROLLS_PER_SLOT = 4


def sum_dice(
    die: Distribution[Number], die_count: int, inverse_tolerance: int, budget: Budget
) -> Distribution[Number]:
    """Return the sum of `die_count` rolls of `die`.

    If `die` is truncated, each roll loses at most a further 1 / `inverse_tolerance` of probability.
    """
    if die_count < 2:
        return die if die_count else make_constant(0)
    if not die.truncated_weight:
        grid = Grid.from_values(die.weights)
        slots = grid.to_slots(die.weights)
        term_count, degree, bits = len(slots), max(slots), ceil(die_count * log2(die.total))
        length, minimum = die_count * degree + 1, die_count * min(die.weights)
        if term_count == degree + 1 == die.total:
            charge_memory(length, bits // 2, budget)
            return Distribution(
                grid.to_weights(minimum, _compute_uniform_power(term_count, die_count)),
                term_count**die_count,
            )
        if term_count <= min(4 + bits // 100, 100) and degree < 4 * term_count:
            charge_memory(length, bits, budget)
            budget.charge_work(estimate_products_cost(length * term_count, bits, die.bits))
            return Distribution(
                grid.to_weights(minimum, _compute_polynomial_power(slots, die_count)),
                die.total**die_count,
            )
        min_value_count = die_count * (term_count - 1) + 1
        limits.DISTRIBUTION_VALUES.check(min_value_count)
        check_budget(estimate_memory_cost(min_value_count, bits), budget)
    return convolve_repeatedly(
        die, die_count, partial(add_distributions, budget=budget), inverse_tolerance, budget
    )


def sum_dice_groups(
    groups: Sequence[tuple[Distribution[Number], int]], budget: Budget
) -> Distribution[Number]:
    """Return the sum of `groups`, each an untruncated die and its count."""
    grid = Grid.from_values(*(die.weights for die, _ in groups))
    slot_groups = [(grid.to_slots(die.weights), die_count) for die, die_count in groups]
    length = 1 + sum(die_count * max(slots) for slots, die_count in slot_groups)
    bits = 1 + ceil(sum(die_count * log2(die.total) for die, die_count in groups))
    # A single product needs no intermediate results, but costs every slot, even an empty one.
    if length * bits <= _MAX_PACKED_BITS and length * _MIN_ROLLS_PER_SLOT <= prod(
        comb(die_count + len(slots) - 1, die_count) for slots, die_count in slot_groups
    ):
        packer = Packer(length, bits, budget)
        coefficients = packer.unpack(
            prod(packer.pack(slots) ** die_count for slots, die_count in slot_groups)
        )
        minimum = sum(die_count * min(die.weights) for die, die_count in groups)
        total = prod(die.total**die_count for die, die_count in groups)
        return Distribution(grid.to_weights(minimum, coefficients), total)
    sums = (sum_dice(die, die_count, 1, budget) for die, die_count in groups)
    zero: Distribution[Number] = make_constant(0)
    return reduce(partial(add_distributions, budget=budget), sums, zero)


def _compute_uniform_power(sides: int, die_count: int) -> list[int]:
    """Return the coefficients of (1 + x + ... + x^(sides-1))^die_count, by a three-term
    recurrence."""
    length = die_count * (sides - 1) + 1
    coefficients = [0] * sides + [1]
    weight, total_sides = 1, die_count * sides
    for k in range(1, (length + 1) // 2):
        weight = (
            (die_count + k - 1) * weight
            + (k - sides - total_sides) * coefficients[k]
            + (total_sides - die_count - k + sides + 1) * coefficients[k - 1]
        ) // k
        coefficients.append(weight)
    del coefficients[:sides]
    return coefficients + coefficients[: length // 2][::-1]


def _compute_polynomial_power(slots: dict[int, int], die_count: int) -> list[int]:
    """Return the coefficients of `slots` to the power `die_count`, by J. C. P. Miller's
    recurrence."""
    constant_term, degree = slots[0], max(slots)
    terms = [(-slot, (die_count + 1) * slot, weight) for slot, weight in slots.items() if slot]
    coefficients = [0] * degree + [constant_term**die_count]
    for k in range(1, die_count * degree + 1):
        weight = 0
        for offset, scaled_degree, factor in terms:
            weight += (scaled_degree - k) * factor * coefficients[offset]
        coefficients.append(weight // (k * constant_term))
    return coefficients[degree:]


def convolve_repeatedly(
    die: Distribution[T],
    die_count: int,
    convolve: Callable[[Distribution[T], Distribution[T]], Distribution[T]],
    inverse_tolerance: int,
    budget: Budget,
) -> Distribution[T]:
    """Convolve `die_count` >= 1 copies of `die`, by doubling or singly, whichever costs less."""
    result, combined_count = die, 1
    for shift in reversed(range(die_count.bit_length() - 1)):
        target_count = die_count >> shift
        if len(result.weights) <= combined_count * len(die.weights):
            result, combined_count = (
                truncate_tail(convolve(result, result), inverse_tolerance),
                combined_count * 2,
            )
        for _ in iter_budgeted_steps(target_count - combined_count, budget):
            # At least this many more dice are added singly before doubling can be cheaper again.
            single_step_count = (
                min(die_count, len(result.weights) // len(die.weights)) - target_count
            )
            check_budget(single_step_count * len(result.weights) // 4, budget)
            result = truncate_tail(convolve(result, die), inverse_tolerance)
        combined_count = target_count
    return result
