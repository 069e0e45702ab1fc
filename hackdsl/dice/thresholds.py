"""The sum of the best k dice, computed by conditioning on the worst kept die: the threshold."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil, comb, log2
from typing import Any

from hackdsl import limits
from hackdsl.dice.costs import charge_memory, estimate_products_cost
from hackdsl.dice.distribution import Distribution
from hackdsl.dice.packing import Grid, Packer
from hackdsl.limits import Budget
from hackdsl.values import Number


def compute_extreme(
    die: Distribution[Number], die_count: int, is_highest: bool, budget: Budget
) -> Distribution[Number]:
    """Return the maximum or minimum of `die_count` dice, by differencing powers of the CDF."""
    bits = die_count * die.bits
    charge_memory(len(die.weights), bits, budget)
    budget.charge_work(estimate_products_cost(len(die.weights), bits // 2, bits // 2))
    weights, cumulative_weight, previous_power = {}, 0, 0
    for face in sorted(die.weights, reverse=not is_highest):
        cumulative_weight += die.weights[face]
        cumulative_power = cumulative_weight**die_count
        weights[face], previous_power = cumulative_power - previous_power, cumulative_power
    return Distribution(weights, die.total**die_count)


def is_too_sparse(scores: Collection[Number], keep_count: int) -> bool:
    """Return whether most packed slots would be empty, as with scores of 1, 2 and a million."""
    degree = (max(scores) - min(scores)) // Grid.from_values(scores).spacing
    return keep_count * degree > 100 * comb(
        keep_count + len(scores) - 1, min(keep_count, len(scores) - 1, 30)
    )


def sum_best_dice(
    ranks: Sequence[tuple[Number, int]], total: int, die_count: int, keep_count: int, budget: Budget
) -> Distribution[Number]:
    """Return the summed scores of the best `keep_count` of `die_count` dice.

    Requires 0 < `keep_count` < `die_count`. `ranks` lists one die's scores with their weights out
    of `total`, best first.
    """
    scores = {score for score, _ in ranks}
    limits.DISTRIBUTION_VALUES.check(keep_count * (len(scores) - 1) + 1)
    grid, minimum = Grid.from_values(scores), min(scores)
    slots = [((score - minimum) // grid.spacing, weight) for score, weight in ranks]
    length, bits = keep_count * max(slots)[0] + 1, ceil(die_count * log2(total)) + 2
    drop_count = die_count - keep_count
    has_few_dropped = 3 * drop_count < keep_count
    step_count = len(ranks) * (3 * drop_count + 8 if has_few_dropped else keep_count)
    budget.charge_work(step_count * (2 + length * bits // 1_500))
    packer = Packer(length, bits, budget)
    sum_at_threshold = _sum_by_dropped_count if has_few_dropped else _sum_by_kept_count
    packed = packer.integer_type(0)
    for base_offset, packed_better, bit_offset, weight, worse_weight in _iter_thresholds(
        slots, packer
    ):
        packed += (
            sum_at_threshold(
                packed_better, bit_offset, weight, worse_weight, keep_count, drop_count
            )
            << base_offset * keep_count
        )
    return Distribution(
        grid.to_weights(minimum * keep_count, packer.unpack(packed)), total**die_count
    )


def _iter_thresholds(
    slots: Sequence[tuple[int, int]], packer: Packer
) -> Iterator[tuple[int, Any, int, Any, Any]]:
    """Yield (base offset, packed better ranks, bit offset, weight, worse weight) for each rank.

    Bit offsets are relative to the base offset, the lowest so far, which keeps the integers short.
    """
    packed_better, worse_weight = (
        packer.integer_type(0),
        packer.integer_type(sum(weight for _, weight in slots)),
    )
    base_offset = slots[0][0] * packer.bits
    for slot, int_weight in slots:
        bit_offset, weight = slot * packer.bits, packer.integer_type(int_weight)
        if bit_offset < base_offset:
            packed_better, base_offset = packed_better << base_offset - bit_offset, bit_offset
        worse_weight -= weight
        yield base_offset, packed_better, bit_offset - base_offset, weight, worse_weight
        packed_better += weight << bit_offset - base_offset


def _sum_by_kept_count(
    packed_better: Any,
    bit_offset: int,
    weight: Any,
    worse_weight: Any,
    keep_count: int,
    drop_count: int,
) -> Any:
    """Sum over the count of dice above the threshold, from `keep_count` - 1 to 0, by
    Horner's rule."""
    die_count, cumulative_weight = keep_count + drop_count, weight + worse_weight
    # Count the combinations in which no other die beats the threshold and at most `drop_count` are
    # worse.
    combination_count, excess = cumulative_weight**drop_count, worse_weight ** (drop_count + 1)
    binomial, packed = comb(die_count, keep_count), 0
    for level in range(1, keep_count + 1):
        combination_count = combination_count * cumulative_weight - excess
        excess = excess * (weight * (drop_count + level)) // level
        binomial = binomial * (keep_count - level + 1) // (drop_count + level)
        packed = packed * packed_better + (binomial * combination_count << bit_offset * level)
    return packed


def _sum_by_dropped_count(
    packed_better: Any,
    bit_offset: int,
    weight: Any,
    worse_weight: Any,
    keep_count: int,
    drop_count: int,
) -> Any:
    """Return the rolls with `keep_count` dice at or above the threshold, minus those strictly
    above.
    """

    def sum_passing_rolls(packed_passing: Any, failing_weight: Any) -> Any:
        packed = 0
        for count in range(drop_count + 1):
            packed = packed * packed_passing + (
                comb(keep_count + drop_count, count) * failing_weight**count << bit_offset * count
            )
        return packed * packed_passing**keep_count

    difference = sum_passing_rolls(
        packed_better + (weight << bit_offset), worse_weight
    ) - sum_passing_rolls(packed_better, weight + worse_weight)
    # Every dropped die was scored as if it were at the threshold.
    return difference >> bit_offset * drop_count
