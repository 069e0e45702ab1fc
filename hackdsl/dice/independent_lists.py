"""Exact distributions of lists whose items are independent, and whose order is not read."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from hackdsl.dice import exact
from hackdsl.dice.distribution import Distribution, add_distributions, make_constant
from hackdsl.dice.modifier_pipeline import INVERSE_TOLERANCE, IdenticalDice, identity
from hackdsl.dice.pool_statistics import (
    MultisetStatistic,
    PoolReads,
    Statistic,
    SummaryStatistic,
)
from hackdsl.dice.sums import sum_dice
from hackdsl.limits import Budget
from hackdsl.values import Number, Value

ABSENT = object()  # The value of an item that a filter removes from the list.


class ItemGroup(NamedTuple):
    """Items that are independent and identically distributed."""

    item: Distribution[Value]
    item_count: int


def compute_list_distribution(
    groups: Sequence[ItemGroup], reads: PoolReads, budget: Budget
) -> Distribution[tuple[Value, ...]]:
    """Return one representative list per combination of `reads`."""
    values = dict.fromkeys(value for group in groups for value in group.item.weights)
    values.pop(ABSENT, None)
    if all(map(_is_number, values)):
        return _compute_number_lists(groups, reads, budget).map(tuple)
    # Other values cannot be sorted, so their indexes take their place.
    items, index_by_value = list(values), {value: index for index, value in enumerate(values)}
    indexed_groups = [
        ItemGroup(item.map(lambda value: index_by_value.get(value, ABSENT)), item_count)
        for item, item_count in groups
    ]
    return _compute_number_lists(indexed_groups, PoolReads(faces=True), budget).map(
        lambda indexes: tuple(items[index] for index in indexes)
    )


def as_identical_dice(groups: Sequence[ItemGroup]) -> IdenticalDice | None:
    """Return `groups` as a pool, or None unless they are one group of numbers."""
    if len(groups) != 1 or not groups[0].item.weights:
        return None
    item, item_count = groups[0]
    is_pool = item_count and all(map(_is_number, item.weights))
    return IdenticalDice(item, item_count, range(item_count)) if is_pool else None


def sum_sorted_window(identical: IdenticalDice, budget: Budget) -> Distribution[Number]:
    return exact.sum_identical_scores(
        identical, identity, PoolReads(total=True), INVERSE_TOLERANCE, budget
    )


def _is_number(value: Value) -> bool:
    return not isinstance(value, bool) and hasattr(value, "denominator")


def _compute_number_lists(
    groups: Sequence[ItemGroup], reads: PoolReads, budget: Budget
) -> Distribution[Value]:
    inverse_tolerance = INVERSE_TOLERANCE * max(1, sum(group.item_count for group in groups))
    if reads == PoolReads(total=True):
        totals: Distribution[Number] = make_constant(0)
        for item, item_count in groups:
            die = item.map(lambda value: 0 if value is ABSENT else value)
            group_totals = sum_dice(die, item_count, inverse_tolerance, budget)
            totals = add_distributions(totals, group_totals, budget)
        return totals.map(lambda total: (total,))
    if identical := as_identical_dice(groups):
        return exact.compute_identical_pools(identical, reads, inverse_tolerance, budget)
    if reads.faces:
        return _convolve_groups(groups, MultisetStatistic(slice(None), budget), inverse_tolerance)
    summaries = SummaryStatistic(reads, budget)
    return _convolve_groups(groups, summaries, inverse_tolerance).map(summaries.get_witness_pool)


def _convolve_groups(
    groups: Sequence[ItemGroup], statistic: Statistic[Value], inverse_tolerance: int
) -> Distribution[Value]:
    def get_key(value: Value) -> Value:
        return statistic.empty_key if value is ABSENT else statistic.get_face_key(value)

    group_keys = (
        statistic.convolve_repeatedly(item.map(get_key), item_count, inverse_tolerance)
        for item, item_count in groups
    )
    return reduce(statistic.convolve, group_keys, make_constant(statistic.empty_key))
