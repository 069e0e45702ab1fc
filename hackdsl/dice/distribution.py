"""Distributions with integer weights, and arithmetic on independent ones."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import gcd, lcm
from typing import Generic, TypeVar

from hackdsl import limits
from hackdsl.dice.costs import charge_memory, estimate_packed_cost, estimate_products_cost
from hackdsl.dice.packing import Grid, Packer
from hackdsl.limits import Budget
from hackdsl.values import Number, normalise_number

T = TypeVar("T")
U = TypeVar("U")

_MAX_DIRECT_PAIRS = 150
_FRACTION_COST = 3
_UNCHARGED_VALUES = 100


@dataclass(slots=True)
class Distribution(Generic[T]):
    """A value's probability is its weight / `total`, plus at most `truncated_weight` / `total`."""

    weights: dict[T, int]
    total: int

    @property
    def truncated_weight(self) -> int:
        """The weight dropped from the tail of exploding dice; 0 when exact."""
        return self.total - sum(self.weights.values())

    @property
    def bits(self) -> int:
        """The bit length of the largest possible weight."""
        return self.total.bit_length()

    def scale(self, numerator: int, denominator: int) -> "Distribution[T]":
        """Return a copy with every probability multiplied by a positive fraction."""
        weights = {value: weight * numerator for value, weight in self.weights.items()}
        return Distribution(weights, self.total * denominator)

    def map(self, function: Callable[[T], U]) -> "Distribution[U]":
        weights: dict[U, int] = {}
        for value, weight in self.weights.items():
            image = function(value)
            # Reuse an unmerged weight instead of adding it to 0, which would copy kilobytes.
            weights[image] = weights[image] + weight if image in weights else weight
        return Distribution(weights, self.total)


def make_constant(value: T) -> Distribution[T]:
    return Distribution({value: 1}, 1)


def add_distributions(
    a: Distribution[Number], b: Distribution[Number], budget: Budget
) -> Distribution[Number]:
    """Return the distribution of the sum of independent `a` and `b`."""
    pair_count = len(a.weights) * len(b.weights)
    if pair_count > _MAX_DIRECT_PAIRS:
        grid = Grid.from_values(a.weights, b.weights)
        first, second = grid.to_slots(a.weights), grid.to_slots(b.weights)
        length, total = max(first) + max(second) + 1, a.total * b.total
        if estimate_packed_cost(length, total.bit_length()) < estimate_products_cost(
            pair_count, a.bits, b.bits
        ):
            limits.DISTRIBUTION_VALUES.check(len(first) + len(second) - 1)
            packer = Packer(length, total.bit_length(), budget)
            coefficients = packer.unpack(packer.pack(first) * packer.pack(second))
            return Distribution(
                grid.to_weights(min(a.weights) + min(b.weights), coefficients), total
            )
    if isinstance(sum(a.weights) + sum(b.weights), int):
        return combine_distributions(a, b, operator.add, budget)
    budget.charge_work(pair_count * _FRACTION_COST)
    return combine_distributions(a, b, lambda x, y: normalise_number(x + y), budget)


def subtract_distributions(
    a: Distribution[Number], b: Distribution[Number], budget: Budget
) -> Distribution[Number]:
    return add_distributions(a, b.map(lambda value: -value), budget)


def combine_distributions(
    a: Distribution[T],
    b: Distribution[T],
    join: Callable[[T, T], U],
    budget: Budget,
    value_bits: int = 0,
) -> Distribution[U]:
    """Return the distribution of `join` over every pair of values of independent `a` and `b`."""
    budget.charge_work(2 + estimate_products_cost(len(a.weights) * len(b.weights), a.bits, b.bits))
    bits = a.bits + b.bits + value_bits
    weights: dict[U, int] = {}
    get_weight, b_items, charged_count = weights.get, b.weights.items(), 0
    for x, x_weight in a.weights.items():
        for y, y_weight in b_items:
            value = join(x, y)
            weights[value] = get_weight(value, 0) + x_weight * y_weight
        if len(weights) > charged_count + _UNCHARGED_VALUES:
            charge_memory(len(weights), bits, budget, charged_count)
            charged_count = len(weights)
    limits.DISTRIBUTION_VALUES.check(len(weights))
    return Distribution(weights, a.total * b.total)


def merge_distributions(parts: Iterable[Distribution[T]], budget: Budget) -> Distribution[T]:
    """Sum the probabilities of mutually exclusive `parts`."""
    # Group by denominator, so that the parts need not all be in memory at once.
    weights_by_total: dict[int, dict[T, int]] = {}
    for part in parts:
        weights = weights_by_total.setdefault(part.total, {})
        charged_count = len(weights)
        _add_scaled(part.weights, 1, weights)
        charge_memory(len(weights), part.bits, budget, charged_count)
    common_total = lcm(*weights_by_total)
    weights = weights_by_total.pop(common_total, {})
    for total, other_weights in weights_by_total.items():
        _add_scaled(other_weights, common_total // total, weights)
    limits.DISTRIBUTION_VALUES.check(len(weights))
    return Distribution(weights, common_total)


def _add_scaled(source: dict[T, int], factor: int, target: dict[T, int]) -> None:
    for value, weight in source.items():
        target[value] = target.get(value, 0) + weight * factor


def truncate_tail(distribution: Distribution[T], inverse_tolerance: int) -> Distribution[T]:
    """Drop the rarest values if `distribution` is already truncated.

    At most 1 / `inverse_tolerance` of probability is lost.
    """
    if not distribution.truncated_weight:
        return distribution
    threshold = distribution.total // (inverse_tolerance * len(distribution.weights))
    weights = {
        value: weight for value, weight in distribution.weights.items() if weight > threshold
    }
    divisor = gcd(distribution.total, *weights.values())
    if divisor > 1:
        weights = {value: weight // divisor for value, weight in weights.items()}
    return Distribution(weights, distribution.total // divisor)
