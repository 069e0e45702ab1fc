"""Check crack-hack-smack and its variants against a reference implementation of their rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import pytest

import hackdsl

TESTS = ("critical_success", "full_success", "partial_success", "failure", "critical_failure")


@cache
def count_opened_sequences(candidates, index, remaining_errors, moves):
    """Return how many of the equally likely `candidates` optimal guessing opens."""
    if not candidates or not remaining_errors:
        return 0
    if index == len(candidates[0]):
        return len(candidates)
    return max(
        count_opened_sequences(
            tuple(sequence for sequence in candidates if sequence[index] == move),
            index + 1,
            remaining_errors,
            moves,
        )
        + count_opened_sequences(
            tuple(sequence for sequence in candidates if sequence[index] != move),
            index,
            remaining_errors - 1,
            moves,
        )
        for move in range(moves)
    )


def compute_test_distribution(modifier, target):
    tests = Counter(["critical_success", "critical_failure"])
    for die in range(2, 20):
        total = die + modifier
        tests[TESTS[1 + (total < target + 5) + (total < target)]] += 1
    return {test: Fraction(faces, 20) for test, faces in tests.items()}


def compute_win_probability(steps=3, test="roll", modifier=0, target=10, moves=3, errors=2):
    all_sequences = product(range(moves), repeat=steps)
    sequences = [
        sequence for sequence in all_sequences if all(a != b for a, b in pairwise(sequence))
    ]

    def solve_given_first_moves(first_moves):
        candidates = tuple(sequence for sequence in sequences if sequence[0] in first_moves)
        return Fraction(count_opened_sequences(candidates, 0, errors, moves), len(candidates))

    # The moves are symmetric, so it does not matter which one the test reveals.
    win_probabilities = [
        1,
        solve_given_first_moves([0]),
        solve_given_first_moves(range(1, moves)),
        solve_given_first_moves(range(moves)),
        0,
    ]
    tests = compute_test_distribution(modifier, target) if test == "roll" else {test: 1}
    return sum(
        probability * win_probabilities[TESTS.index(name)] for name, probability in tests.items()
    )


@pytest.mark.parametrize("name", ["crack-hack-smack", "twist-tap-turn"])
def test_every_test_and_length(name):
    ruleset = hackdsl.load(name)
    for steps, test in product([1, 2, 4, 7], ["roll", *TESTS]):
        settings = {"steps": steps, "test": test}
        assert ruleset.odds(None, settings).win == compute_win_probability(**settings), settings


def test_modifiers_and_targets():
    ruleset = hackdsl.load("crack-hack-smack")
    for modifier, target in product([-10, -1, 3, 10], [0, 7, 15, 30]):
        settings = {"modifier": modifier, "target": target}
        assert ruleset.odds(None, settings).win == compute_win_probability(**settings), settings


def test_the_longest_sequence_is_exact():
    odds = hackdsl.load("crack-hack-smack").odds(None, {"steps": 30, "test": "full_success"})
    # Each of the 29 later moves is a coin toss, and at most one toss may be lost.
    assert odds.exact
    assert odds.win == Fraction(1 + 29, 2**29)


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("crack-fourth-move", {"moves": 4}),
        ("crack-three-strikes", {"errors": 3}),
        ("crack-mainframe", {"moves": 4, "errors": 3}),
    ],
)
def test_variants(name, rules):
    ruleset = hackdsl.load(name)
    for steps in (1, 3, 4):
        assert ruleset.odds(None, {"steps": steps}).win == compute_win_probability(steps, **rules)


def test_the_hacker_never_sees_the_sequence():
    def observe_game(sequence):
        settings = {"test": "failure", "sequence": sequence}
        game = hackdsl.load("crack-hack-smack").start(None, settings)
        game.move("crack")
        return game.view("hacker"), game.events("hacker")

    assert observe_game("crack,hack,smack") == observe_game("crack,smack,crack")


@pytest.mark.parametrize("sequence", ["tap,turn,twist", "tap,twist,turn"])
def test_a_hint_at_the_next_lock_uses_exactly_the_earlier_observations(sequence):
    ruleset = hackdsl.load("twist-tap-turn")
    first = ruleset.start(None, {"test": "failure", "sequence": sequence})
    for move in ("twist", "tap", "leave"):
        first.move(move)
    hints = ruleset.start(None, {"test": "failure"}, after=first).hint()
    # After the known tap come two coin tosses, of which one may be lost.
    assert [(hint.move, hint.win) for hint in hints if hint.best] == [("try tap", Fraction(3, 4))]


def test_only_the_gm_is_told_that_a_sequence_of_the_wrong_length_is_not_used():
    settings = {"test": "failure", "sequence": "crack, hack, smack"}
    game = hackdsl.load("crack-hack-smack").start(None, settings)
    game.set("sequence", "hack, crack")
    game.move("crack")
    assert "must have 3 moves" in str(game.events("gm"))
    assert "must have 3 moves" not in str(game.events("hacker"))
    assert game.view("hacker")["vars"]["progress"]["value"] == 1
