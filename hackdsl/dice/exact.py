"""Exact distributions of dice, each computed by the fastest applicable algorithm."""

from collections.abc import Callable
from itertools import groupby
from math import gcd

from hackdsl.dice.costs import FACE_BITS, charge_memory
from hackdsl.dice.distribution import (
    Distribution,
    add_distributions,
    make_constant,
    merge_distributions,
    truncate_tail,
)
from hackdsl.dice.faces import FaceTest, build_predicate, count_passing_faces
from hackdsl.dice.modifier_pipeline import IdenticalDice, ModifierPipeline, identity
from hackdsl.dice.pool_statistics import (
    MultisetStatistic,
    PoolReads,
    ScoreStatistic,
    SummaryStatistic,
)
from hackdsl.dice.spec import Dice
from hackdsl.dice.sums import sum_dice
from hackdsl.dice.sweep import sweep_pools
from hackdsl.dice.symbols import compute_bag_distribution, compute_form_distribution
from hackdsl.dice.thresholds import compute_extreme, is_too_sparse, sum_best_dice
from hackdsl.limits import Budget
from hackdsl.values import Number, Pool, normalise_number

__all__ = [
    "PoolReads",
    "compute_bag_distribution",
    "compute_count_distribution",
    "compute_form_distribution",
    "compute_identical_pools",
    "compute_pool_distribution",
    "compute_total_distribution",
    "sum_identical_scores",
]


def compute_total_distribution(dice: Dice, budget: Budget) -> Distribution[Number]:
    """Return the distribution of the sum of the kept faces."""
    return _sum_scores(ModifierPipeline(dice, budget), identity, PoolReads(total=True), budget)


def compute_count_distribution(dice: Dice, test: FaceTest, budget: Budget) -> Distribution[int]:
    """Return the distribution of the number of kept faces that pass `test`."""
    if dice.modifiers:
        return _sum_scores(
            ModifierPipeline(dice, budget), build_predicate(test), PoolReads(tests=(test,)), budget
        ).map(int)
    sides, hit_count = len(dice.die.faces), count_passing_faces(dice.die, test)
    divisor = gcd(sides, hit_count)
    weights = {0: (sides - hit_count) // divisor, 1: hit_count // divisor}
    die = Distribution[Number](
        {hit: weight for hit, weight in weights.items() if weight}, sides // divisor
    )
    return sum_dice(die, dice.die_count, 1, budget).map(int)


def _sum_scores(
    pipeline: ModifierPipeline, score: Callable[[Number], Number], reads: PoolReads, budget: Budget
) -> Distribution[Number]:
    """Return the distribution of the sum of `score` over the faces.

    `reads` must determine that sum.
    """

    def sum_identical(identical: IdenticalDice) -> Distribution[Number]:
        return sum_identical_scores(identical, score, reads, pipeline.inverse_tolerance, budget)

    if not pipeline.remaining_modifiers:
        return sum_identical(pipeline.identical)
    cases = pipeline.split_by_explosion_count()
    if cases is None:
        return pipeline.compute_statistic(ScoreStatistic(score, budget))
    by_window = {case.low.window: case.low for case in cases}
    low_sums = {window: sum_identical(low) for window, low in by_window.items()}
    parts = (
        add_distributions(low_sums[low.window], sum_identical(high), budget).scale(weight, total)
        for weight, total, low, high in cases
    )
    return truncate_tail(merge_distributions(parts, budget), pipeline.inverse_tolerance)


def sum_identical_scores(
    identical: IdenticalDice,
    score: Callable[[Number], Number],
    reads: PoolReads,
    inverse_tolerance: int,
    budget: Budget,
) -> Distribution[Number]:
    die, die_count, window = identical
    budget.charge_work(10 + len(die.weights))
    if not window:
        return make_constant(0)
    if len(window) == die_count:
        return sum_dice(die.map(score), die_count, inverse_tolerance, budget)
    is_highest = window.stop == die_count
    is_extreme_window = is_highest or window.start == 0
    if is_extreme_window and len(window) == 1:
        sums = compute_extreme(die, die_count, is_highest, budget).map(score)
    elif not is_extreme_window or is_too_sparse(set(map(score, die.weights)), len(window)):
        kept_pools = sweep_pools(die, die_count, window, reads, budget)
        sums = kept_pools.map(lambda pool: normalise_number(sum(map(score, pool))))
    else:
        best_first = sorted(die.weights, reverse=is_highest)
        ranks = [
            (rank, sum(map(die.weights.__getitem__, faces)))
            for rank, faces in groupby(best_first, score)
        ]
        sums = sum_best_dice(ranks, die.total, die_count, len(window), budget)
    return truncate_tail(sums, inverse_tolerance)


def compute_pool_distribution(dice: Dice, reads: PoolReads, budget: Budget) -> Distribution[Pool]:
    """Return one representative pool per combination of `reads`.

    Its other properties are arbitrary.
    """
    if reads == PoolReads():
        return make_constant(Pool())
    if reads == PoolReads(total=True):
        return compute_total_distribution(dice, budget).map(lambda total: Pool((total,)))
    if len(reads.tests) == 1 and reads == PoolReads(tests=reads.tests):
        return _compute_hit_pools(dice, reads.tests[0], budget)
    pipeline = ModifierPipeline(dice, budget)
    if pipeline.remaining_modifiers and reads.faces:
        return pipeline.compute_statistic(MultisetStatistic(slice(None), budget)).map(Pool)
    if pipeline.remaining_modifiers:
        summaries = SummaryStatistic(reads, budget)
        return pipeline.compute_statistic(summaries).map(summaries.get_witness_pool)
    return compute_identical_pools(pipeline.identical, reads, pipeline.inverse_tolerance, budget)


def compute_identical_pools(
    identical: IdenticalDice, reads: PoolReads, inverse_tolerance: int, budget: Budget
) -> Distribution[Pool]:
    die, die_count, window = identical
    if reads == PoolReads(highest=True):
        window = window[-1:]
    elif reads == PoolReads(lowest=True):
        window = window[:1]
    return truncate_tail(sweep_pools(die, die_count, window, reads, budget), inverse_tolerance)


def _compute_hit_pools(dice: Dice, test: FaceTest, budget: Budget) -> Distribution[Pool]:
    operand = test[1]
    passing_face = next(filter(build_predicate(test), (operand, operand + 1, operand - 1)))
    hit_counts = compute_count_distribution(dice, test, budget)
    charge_memory(len(hit_counts.weights), FACE_BITS * max(hit_counts.weights) // 2, budget)
    return hit_counts.map(lambda count: Pool((passing_face,) * count))
