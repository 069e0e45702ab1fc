"""Symbol pools match exhaustive enumeration."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest

import hackdsl
from hackdsl.diagnostics import LimitError
from hackdsl.dice.exact import compute_bag_distribution, compute_form_distribution
from hackdsl.dice.spec import Dice, Die
from hackdsl.limits import Budget
from hackdsl.values import Bag
from tests.dice.reference import map_distribution, to_probabilities


def make_die(*faces):
    return Die("d[test]", tuple(Bag(sorted(Counter(face).items())) for face in faces))


@pytest.mark.parametrize("seed", range(60))
def test_one_bag_for_each_projection(seed):
    rng = random.Random(seed)
    groups = [
        Dice(
            rng.randint(0, 2),
            make_die(*(rng.choices("abcd", k=rng.randint(0, 3)) for _ in range(4))),
        )
        for _ in range(rng.randint(0, 3))
    ]
    forms = [
        {symbol: rng.randint(-2, 2) for symbol in rng.sample("abcdz", 3)} for _ in range(seed % 5)
    ]
    rolls = list(product(*(dice.die.faces for dice in groups for _ in range(dice.die_count))))
    expected = {
        bag: Fraction(n, len(rolls)) for bag, n in Counter(map(Bag.from_bags, rolls)).items()
    }
    assert to_probabilities(compute_bag_distribution(groups, None, Budget())) == expected

    def project_bag(bag):
        return tuple(sum(form.get(symbol, 0) * count for symbol, count in bag) for form in forms)

    probabilities = to_probabilities(compute_bag_distribution(groups, forms, Budget()))
    assert map_distribution(probabilities, project_bag) == map_distribution(expected, project_bag)
    assert len(probabilities) == len(map_distribution(expected, project_bag))
    assert probabilities.keys() <= expected.keys()


def test_an_infeasible_pool_is_refused():
    with pytest.raises(LimitError):
        compute_bag_distribution([Dice(10_000, make_die(*"abcdefgh"))], None, Budget())


@pytest.mark.parametrize("seed", range(30))
def test_one_form_of_a_large_pool_matches_iterated_convolution(seed):
    rng = random.Random(seed)
    groups = [
        Dice(
            rng.randint(0, 6),
            make_die(*(rng.choices("abc", k=rng.randint(0, 2)) for _ in range(6))),
        )
        for _ in range(rng.randint(0, 3))
    ]
    form = {symbol: rng.choice([-100, -2, -1, 0, 1, 2, 30]) for symbol in "abc"}
    expected = {0: Fraction(1)}
    for faces in (dice.die.faces for dice in groups for _ in range(dice.die_count)):
        previous, expected = expected, Counter()
        for (value, probability), face in product(previous.items(), faces):
            expected[value + sum(form[symbol] * count for symbol, count in face)] += probability / 6
    assert to_probabilities(compute_form_distribution(groups, form, Budget())) == dict(expected)


@pytest.mark.parametrize(
    "value",
    [
        "p.S - p.F",
        "10 * (p.S - p.F) - p.A * 3",
        "-(2 * p.S) + 2 * p.S",
        "2 * p.S - p.F + n",
        "p.S * p.F + 0 * p.A",
        "max(p.A, 2 * p.S - p.F) - 3 * p.F",
    ],
)
def test_a_function_of_symbols_matches_exhaustive_enumeration(value):
    ruleset = hackdsl.loads(
        "hackdsl: 1\ndice:\n  good: [blank, S, S+A, S+S]\n  bad: [F, F+F, A]\n"
        "functions:\n  net:\n    args: [n]\n    let:\n      m: n + 1\n"
        f"      p: (m)d[good] + 2d[bad]\n    value: {value}\n"
    )
    good, bad, expected = ["", "S", "SA", "SS"], ["F", "FF", "A"], Counter()
    for n in 1, 2:
        rolls = list(map("".join, product(*[good] * (n + 1), bad, bad)))
        for roll in rolls:
            pool = SimpleNamespace(**{symbol: roll.count(symbol) for symbol in "SFA"})
            expected[eval(value, {"p": pool, "n": n})] += Fraction(1, 2 * len(rolls))
    assert ruleset.expression("net(1d2)").odds().outcomes == expected
