"""Every algorithm for exact distributions matches exhaustive enumeration."""

import random
from fractions import Fraction
from itertools import product
from math import comb
from unittest.mock import patch

import pytest

from hackdsl.diagnostics import LimitError
from hackdsl.dice import modifier_pipeline, packing
from hackdsl.dice.exact import (
    PoolReads,
    compute_count_distribution,
    compute_pool_distribution,
    compute_total_distribution,
)
from hackdsl.limits import Budget
from hackdsl.values import COMPARISONS
from tests.dice.reference import (
    enumerate_rolls,
    limit_explosions,
    map_distribution,
    parse_dice,
    to_probabilities,
)

MODIFIERS = ["kh2", "kl", "dh", "dl1", "!", "!!", "!p", "ro<2", "rr==1", "min2", "max2"]
SELECTED_CASES = [
    *["0d6", "1d1", "3d1", "1d6", "4d6", "5dF", "4d[odd]", "4d[half]", "3d[far]", "0d6 ! kh1"],
    *["4d6 kh3", "4d6 kl3", "2d20 kh", "6d3 dl1", "6d3 dh1", "9d2 dl2", "9d2 dh2", "3d1 kh2"],
    *["5d4 dh1 dl1", "6d3 kh4 kl2", "6d3 kl4 kh1", "4d[half] dl dh", "5d[odd] dl", "5d[half] dh"],
    *["3d4 kh0", "3d4 kl0", "3d4 dh0", "3d4 dl0", "3d4 kh9", "3d4 dl9", "3d4 dh9 !", "3d[far] kh2"],
    *["2d4 !>=3", "2d4 !p>=3", "2d4 !!<2", "2d4 !>9", "3d4 ro>9", "2d6 rr<=4", "2d3 ! kh0 !"],
    *["2d4 ![1,3]", "2d4 !![2,4] kh", "2d4 !p[1,4]", "3d4 ro[1,3]", "2d4 ![3,4] kh2", "2d4 rr[1]"],
    *["2d[half] ! kh2", "2d[half] !!", "2d[odd] !p dl", "3d3 !! dl dh", "3d3 ro<3", "2d3 ! dl !"],
]
PAIR_CASES = [
    f"{3 - ('!' in a and '!' in b) * 2}d3 {a} {b}" for a, b in product(MODIFIERS, repeat=2)
]
_rng = random.Random(7)
_long_candidates = [" ".join(["2d3", *_rng.sample(MODIFIERS, 4)]) for _ in range(80)]
LONG_CASES = [text for text in _long_candidates if text.count("!") + ("ro" in text) < 2]
FACE_TESTS = [(">=", 3), ("==", 2), ("!=", 2), ("<", Fraction(3, 2)), (">", 99), ("<=", 99)]
READS = [
    PoolReads(),
    PoolReads(faces=True),
    PoolReads(total=True),
    PoolReads(size=True),
    PoolReads(highest=True),
    PoolReads(lowest=True),
    PoolReads(tests=(("<", 2),)),
    PoolReads(tests=(("!=", 2),), size=True),
    PoolReads(tests=((">=", 3), ("==", 1))),
    PoolReads(tests=((">=", 2), ("<", 2))),
    PoolReads(tests=(("==", 2),), highest=True),
    PoolReads(tests=(("==", 2),), lowest=True),
    PoolReads(tests=(("==", 2),), total=True),
    PoolReads(highest=True, lowest=True),
    PoolReads(total=True, size=True, highest=True, lowest=True, tests=((">", 1), ("==", 3))),
]


def count_hits(pool, test):
    return sum(COMPARISONS[test[0]](face, test[1]) for face in pool)


def make_projection(reads):
    return lambda pool: (
        reads.faces and tuple(pool),
        reads.total and sum(pool),
        reads.size and len(pool),
        reads.highest and max(pool, default=None),
        reads.lowest and min(pool, default=None),
        *(count_hits(pool, test) for test in reads.tests),
    )


@pytest.mark.parametrize("text", SELECTED_CASES + PAIR_CASES + LONG_CASES)
def test_every_projection_matches_enumeration(text):
    dice = parse_dice(text)
    reference = enumerate_rolls(dice)
    with limit_explosions(2):
        actual = compute_total_distribution(dice, Budget())
        assert to_probabilities(actual) == map_distribution(reference, sum)
        assert all(type(total) is int or total.denominator > 1 for total in actual.weights)
        for test in FACE_TESTS:
            expected = map_distribution(reference, lambda pool, test=test: count_hits(pool, test))
            assert to_probabilities(compute_count_distribution(dice, test, Budget())) == expected
        for reads in READS:
            probabilities, expected = (
                to_probabilities(compute_pool_distribution(dice, reads, Budget())),
                map_distribution(reference, make_projection(reads)),
            )
            assert map_distribution(probabilities, make_projection(reads)) == expected
            assert len(probabilities) == len(expected)
            assert all(list(pool) == sorted(pool) for pool in probabilities)


@pytest.mark.parametrize("text", ["4d6 kh3", "4d6 kl2", "6d3 dl1", "9d2 dh2", "5d[half] dh"])
def test_long_integers_give_the_same_keeps(text):
    with patch.object(packing, "_SMALL_BITS", 0):
        assert to_probabilities(
            compute_total_distribution(parse_dice(text), Budget())
        ) == map_distribution(enumerate_rolls(parse_dice(text)), sum)


def convolve_naively(die, dice_count):
    probabilities = {0: Fraction(1)}
    for _ in range(dice_count):
        next_probabilities = {}
        for (total, probability), (face, face_probability) in product(
            probabilities.items(), die.items()
        ):
            next_probabilities[total + face] = (
                next_probabilities.get(total + face, 0) + probability * face_probability
            )
        probabilities = next_probabilities
    return probabilities


@pytest.mark.parametrize(
    ("dice_count", "die"),
    [(31, "d6"), (60, "d6 ro<3"), (9, "d20 ro<3"), (13, "d[half]"), (12, "d[far]"), (40, "d[odd]")],
)
def test_long_sums_match_adding_one_die_at_a_time(dice_count, die):
    expected = convolve_naively(
        map_distribution(enumerate_rolls(parse_dice(f"1{die}")), sum), dice_count
    )
    assert (
        to_probabilities(compute_total_distribution(parse_dice(f"{dice_count}{die}"), Budget()))
        == expected
    )


@pytest.mark.parametrize(
    "text",
    [
        "2d6 !",
        "2d6 !!",
        "2d6 !p",
        "2d6 !! kh1",
        "2d6 ! kh1",
        "2d6 kh1 !",
        "2d6 ! dl",
        "2d6 ! dh dl",
    ],
)
def test_truncated_weight_bounds_the_error(text):
    dice = parse_dice(text)
    reference = map_distribution(enumerate_rolls(dice, 7), sum)
    with limit_explosions(7), patch.object(modifier_pipeline, "INVERSE_TOLERANCE", 100):
        actual = compute_total_distribution(dice, Budget())
    truncated_mass, probabilities = (
        Fraction(actual.truncated_weight, actual.total),
        to_probabilities(actual),
    )
    assert 0 < truncated_mass <= Fraction(1, 100)
    assert probabilities.keys() <= reference.keys()
    assert all(
        0 <= probability - probabilities.get(total, 0) <= truncated_mass
        for total, probability in reference.items()
    )


@pytest.mark.parametrize(
    "text",
    [
        "4d6 ! kh3",
        "3d6 ! dl",
        "3d6 ! kl2",
        "2d6 ! kl3",
        "2d6 ! dl3",
        "3d6 ! dh dl",
        "2d9 !>=8 kh3",
        "2d9 !>=8 kl3",
        "2d6 ! kh0",
        "0d6 ! dl",
        "2d[half] ! kh2",
    ],
)
def test_counting_explosions_matches_pool_enumeration(text):
    dice = parse_dice(text)
    assert modifier_pipeline.ModifierPipeline(dice, Budget()).split_by_explosion_count()
    for actual, score in (
        (compute_total_distribution(dice, Budget()), lambda face: face),
        (compute_count_distribution(dice, (">=", 3), Budget()), lambda face: face >= 3),
    ):
        expected = map_distribution(
            to_probabilities(compute_pool_distribution(dice, PoolReads(faces=True), Budget())),
            lambda pool, score=score: sum(map(score, pool)),
        )
        probabilities = to_probabilities(actual)
        assert all(
            abs(probabilities.get(value, 0) - expected.get(value, 0)) < 1e-12
            for value in probabilities | expected
        )


@pytest.mark.parametrize(
    "text", ["1d6 !", "100d6 !", "10d10 !>=8", "5d10 !! kh3", "4d6 kh3 !", "4d6 ! kh3", "2d6 !! !"]
)
def test_truncated_weight_is_negligible(text):
    actual = compute_total_distribution(parse_dice(text), Budget())
    assert 0 < actual.truncated_weight * 10**12 <= actual.total


def test_an_exploding_die_matches_the_closed_form():
    probabilities = to_probabilities(compute_total_distribution(parse_dice("1d6 !"), Budget()))
    assert probabilities == {total: Fraction(1, 6 ** (total // 6 + 1)) for total in probabilities}
    assert not any(total % 6 == 0 for total in probabilities)


def test_a_die_that_reaches_the_limit_on_explosions_is_exact():
    actual = compute_count_distribution(parse_dice("1d100 !>=2"), (">=", 1), Budget())
    assert actual.truncated_weight == 0
    assert to_probabilities(actual)[101] == Fraction(99, 100) ** 100


def test_hits_are_binomial_however_many_sides():
    probabilities = to_probabilities(
        compute_count_distribution(parse_dice("300d1000000000"), (">", 700_000_000), Budget())
    )
    assert probabilities == {
        k: Fraction(comb(300, k) * 3**k * 7 ** (300 - k), 10**300) for k in range(301)
    }


def test_two_tests_make_a_multinomial():
    actual = compute_pool_distribution(
        parse_dice("30d10"), PoolReads(tests=((">=", 7), ("==", 1))), Budget(50_000)
    )
    assert len(actual.weights) == comb(32, 2)


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("1d1000000000", PoolReads(total=True)),
        ("10000d1000", PoolReads(total=True)),
        ("10000d100", PoolReads(total=True)),
        ("10000d100 ro<2", PoolReads(total=True)),
        ("10000d100 kh5000", PoolReads(total=True)),
        ("100d20", PoolReads(faces=True)),
        ("5000d10", PoolReads(tests=((">=", 7), ("==", 1)))),
        ("1d6" + " !p" * 2000, PoolReads(total=True)),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_infeasible_work_is_refused_before_it_starts(text, reads):
    reports = []
    with pytest.raises(LimitError, match="limit of"):
        compute_pool_distribution(parse_dice(text), reads, Budget(progress=reports.append))
    assert max(reports, default=0) < 0.01
