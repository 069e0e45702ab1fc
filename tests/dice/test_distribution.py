"""Sums of distributions match pairwise enumeration."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from hackdsl.diagnostics import LimitError
from hackdsl.dice.distribution import (
    Distribution,
    add_distributions,
    make_constant,
    subtract_distributions,
)
from hackdsl.limits import Budget
from hackdsl.values import normalise_number


def generate_distribution(rng):
    spacing = rng.choice([1, 1, 1, 3, Fraction(1, 2), Fraction(2, 3), 10**12])
    offset, max_weight = rng.choice([0, -7, Fraction(1, 2)]), rng.choice([1, 9, 10**40])
    indices = rng.sample(range(60), rng.choice([1, 5, 20, 50]))
    weights = {
        normalise_number(offset + spacing * index): rng.randint(1, max_weight) for index in indices
    }
    return Distribution(weights, sum(weights.values()) + rng.choice([0, 0, 5]))


@pytest.mark.parametrize(
    ("operation", "sign"), [(add_distributions, 1), (subtract_distributions, -1)]
)
def test_every_pair_is_counted(operation, sign):
    rng = random.Random(3)
    for _ in range(150):
        a, b = generate_distribution(rng), generate_distribution(rng)
        expected = Counter()
        for x, y in product(a.weights, b.weights):
            expected[x + sign * y] += a.weights[x] * b.weights[y]
        actual = operation(a, b, Budget())
        assert (actual.weights, actual.total) == (dict(expected), a.total * b.total)
        assert all(type(value) is int or value.denominator > 1 for value in actual.weights)


def test_mapping_merges_values_and_preserves_truncated_weight():
    mapped = Distribution({-1: 2, 1: 3, 4: 1}, 10).map(abs)
    assert (mapped.weights, mapped.total, mapped.truncated_weight) == ({1: 5, 4: 1}, 10, 4)
    assert make_constant("x").truncated_weight == 0


def test_too_many_values_are_refused():
    low = Distribution(dict.fromkeys(range(1001), 1), 1001)
    with pytest.raises(LimitError, match="values in a distribution"):
        add_distributions(low, low.map(lambda value: value * 1001), Budget())
