"""Check the gallery's party games against reference implementations of their rules."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import pytest

import hackdsl


def compute_mean(values):
    values = list(values)
    return Fraction(sum(values)) / len(values)


def list_faces(sides):
    return range(1, sides + 1)


def test_skill_challenge():
    party = [(5, 0, 2), (3, 1, 4), (-1, 6, 1)]

    @cache
    def compute_win_probability(turn, successes, failures, strain, last):
        if successes == 5 or failures == 3:
            return Fraction(successes == 5)
        options, next_turn = [], (turn + 1) % 3
        for skill in {0, 1, 2} - {last}:
            hit = compute_mean(roll + party[turn][skill] >= 13 + strain for roll in list_faces(20))
            missed = compute_mean(
                compute_win_probability(
                    next_turn, successes, failures + 1, strain + (face > 4), skill
                )
                for face in list_faces(6)
            )
            options.append(
                hit * compute_win_probability(next_turn, successes + 1, failures, strain, skill)
                + (1 - hit) * missed
            )
        return max(options)

    assert hackdsl.load("skill-challenge").odds().win == compute_win_probability(0, 0, 0, 0, None)


def test_five_dice():
    def score_dice(dice):
        if len(set(dice)) == 1:
            return 50
        is_run = dice in ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6))
        return 25 if is_run else max(face * dice.count(face) for face in dice)

    @cache
    def evaluate_roll(retained_dice, remaining):
        rolls = product(list_faces(6), repeat=5 - len(retained_dice))
        return compute_mean(
            evaluate_choice(tuple(sorted(retained_dice + new)), remaining) for new in rolls
        )

    @cache
    def evaluate_choice(dice, remaining):
        if not remaining:
            return score_dice(dice)
        return max(
            evaluate_roll(retained_dice, remaining - 1)
            for size in range(6)
            for retained_dice in combinations(dice, size)
        )

    assert hackdsl.load("five-dice").odds().score == evaluate_roll((), 2)


def test_chase():
    @cache
    def compute_win_probability(actor, positions, breaths):
        if positions[0] == 16 or positions[1] >= positions[0]:
            return Fraction(positions[0] == 16)

        def evaluate_move(gain, breath):
            moved, remaining = list(positions), list(breaths)
            moved[actor], remaining[actor] = min(16, positions[actor] + gain), breath
            return compute_win_probability(1 - actor, tuple(moved), tuple(remaining))

        options = [compute_mean(evaluate_move(roll, breaths[actor]) for roll in list_faces(4))]
        if (breath := breaths[actor] - 1) >= 0:
            stumble = compute_mean(
                [evaluate_move(0, breath)] * 3
                + [evaluate_move(1, breath)] * 2
                + [evaluate_move(0, 0)]
            )
            options.append(
                compute_mean(
                    stumble if a == b else evaluate_move(a + b, breath)
                    for a in list_faces(4)
                    for b in list_faces(4)
                )
            )
        return (min if actor else max)(options)

    assert hackdsl.load("chase").odds().win == compute_win_probability(0, (4, 0), (2, 2))


def test_skirmish():
    speed, aim, armour = (1, 3, 0), (5, 5, 4), (15, 13, 11)
    damage = [
        [face + 2 for face in list_faces(6)],
        [face + 3 for face in list_faces(4)],
        [face + 3 for face in list_faces(6)],
    ]

    @cache
    def compute_win_probabilities(order, health):
        """Return the win probability at each turn of the round.

        A round of misses returns to the same state.
        """
        if not health[2] or not any(health[:2]):
            return [float(not health[2])] * 3
        gains, misses = [], []
        for turn, actor in enumerate(order):
            targets = (
                []
                if not health[actor]
                else [2]
                if actor < 2
                else [target for target in (0, 1) if health[target]]
            )
            hits = [
                (
                    1 / len(targets) * (21 + aim[actor] - armour[target]) / 20 / len(damage[actor]),
                    target,
                    damage_roll,
                )
                for target in targets
                for damage_roll in damage[actor]
            ]
            misses.append(1 - sum(probability for probability, _, _ in hits))
            gains.append(
                sum(
                    probability
                    * compute_win_probabilities(
                        order,
                        (
                            *health[:target],
                            max(0, health[target] - damage_roll),
                            *health[target + 1 :],
                        ),
                    )[(turn + 1) % 3]
                    for probability, target, damage_roll in hits
                )
            )
        return [
            (gains[t] + misses[t] * (gains[t - 2] + misses[t - 2] * gains[t - 1]))
            / (1 - misses[0] * misses[1] * misses[2])
            for t in range(3)
        ]

    orders = dict.fromkeys(permutations(range(3)), 0)
    for rolls in product(list_faces(20), repeat=3):
        orders[tuple(sorted(range(3), key=lambda actor: rolls[actor] + speed[actor])[::-1])] += 1
    expected = sum(
        count / 8000 * compute_win_probabilities(order, (9, 7, 18))[0]
        for order, count in orders.items()
    )
    assert float(hackdsl.load("skirmish").odds().win) == pytest.approx(expected, abs=1e-9)


def test_a_hand_of_three_tricks_is_private():
    game = hackdsl.load("three-tricks").start(faces=[1, 4, 7, 2, 5, 6])
    assert game.view("north")["vars"]["hand"]["value"] == {"north": [1, 4, 7]}
    assert game.view("south")["vars"]["hand"]["value"] == {"south": [2, 5, 6]}
    assert "hand" not in game.view(None)["vars"]
    assert game.events("south") == []
