"""Every exact figure of the report must equal exhaustive enumeration."""

import json
import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest

import hackdsl
from tests.solver import party_generator, ruleset_generator
from tests.solver.brute_force import BruteForce, GameLimitError, group_by_observations

pytestmark = pytest.mark.slow

# For a longer run: HACKDSL_SEEDS=0,200
SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "2,4").split(",")))
MAX_GAMES = 2_000


def is_first_side(reference, game):
    return reference.sides[game.to_move] == reference.sides[game.seats[0]]


class RestrictedBruteForce(BruteForce):
    def __init__(self, ruleset, score, action, is_forced):
        self._action, self._is_forced = action, is_forced
        super().__init__(ruleset, MAX_GAMES, score)

    def _list_candidate_moves(self, game):
        moves = super()._list_candidate_moves(game)
        kept = [move for move in moves if (move.split()[0] == self._action) == self._is_forced]
        return kept if kept and is_first_side(self, game) else moves


def get_value(reference, score):
    return reference.score if score else sum(reference.probabilities[n] for n in reference.wins)


def count_best_moves(reference):
    """Return the distribution of the number of moves, and the first side's mean uses."""
    lengths, uses, worklist = Counter(), Counter(), [([((), Fraction(1))], [])]
    while worklist:
        histories, moves = worklist.pop()
        groups = group_by_observations(reference.ruleset, None, histories, moves)
        for observations, (game, group) in groups.items():
            probability = sum(weight for _, weight in group)
            if game.outcome:
                lengths[len(moves)] += probability
                continue
            move = reference.positions[observations].best
            uses[move.split()[0]] += probability * is_first_side(reference, game)
            worklist.append((group, [*moves, move]))
    return lengths, uses


def evaluate_random_play(reference, score, histories=(((), Fraction(1)),), moves=()):
    """Return the value when every seat draws its moves evenly."""
    total = 0
    groups = group_by_observations(reference.ruleset, None, histories, moves)
    for observations, (game, group) in groups.items():
        if game.outcome:
            payoff = score(game) if score else game.outcome in reference.wins
            total += payoff * sum(weight for _, weight in group)
            continue
        options = reference.positions[observations].wins
        values = [evaluate_random_play(reference, score, group, [*moves, m]) for m in options]
        total += sum(values) / len(values)
    return total


def get_exact_number(figure):
    assert figure.is_exact
    return figure.number


def edit_rules(text, entry, new_value):
    rules = json.loads(text)
    if entry.kind == "input":
        rules["inputs"][entry.name]["default"] = new_value
    elif entry.kind == "cell":
        roster, row, column = entry.name.split(".")
        rules["tables"][roster]["rows"][row][column] = new_value
    else:
        effect, holder = entry.name.split(".")
        start = rules["effects"][effect].get("start", 0)
        rules["effects"][effect]["start"] = f'{new_value} if holder == "{holder}" else ({start})'
    return json.dumps(rules)


def check_report(text, reference, score=None):
    analysis, baseline = reference.ruleset.analyse(), get_value(reference, score)
    assert analysis.odds.get_values()[analysis.strategy.objective] == baseline
    if len(set(reference.sides.values())) == 1 and not score:
        assert analysis.random.win == evaluate_random_play(reference, score)

    lengths, uses = count_best_moves(reference)
    assert get_exact_number(analysis.length.mean) == sum(n * p for n, p in lengths.items())
    for percentile, share in (analysis.length.median, "1/2"), (analysis.length.p90, "9/10"):
        below = sum(probability for n, probability in lengths.items() if n < percentile)
        assert below < Fraction(share) <= below + lengths[percentile]

    assert analysis.actions.keys() >= (+uses).keys()
    for name, action in analysis.actions.items():
        assert get_exact_number(action.mean_uses) == uses[name]
        for is_forced, loss in enumerate([action.loss_if_banned, action.loss_if_forced]):
            restricted = RestrictedBruteForce(reference.ruleset, score, name, is_forced)
            assert get_exact_number(loss) == baseline - get_value(restricted, score)

    for entry in analysis.sensitivity:
        assert entry.changes or not entry.values
        for direction, change in entry.changes.items():
            ruleset = hackdsl.loads(edit_rules(text, entry, entry.values[direction]))
            expected = get_value(BruteForce(ruleset, MAX_GAMES, score), score) - baseline
            assert get_exact_number(change) == expected, (entry.name, direction)
    sizes = [max(abs(c.number) for c in entry.changes.values()) for entry in analysis.sensitivity]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_game(seed):
    for attempt in range(500):
        text = ruleset_generator.generate_ruleset_text(f"{seed}/{attempt}", secrets=seed % 2 == 1)
        ruleset = hackdsl.loads(text)
        if (odds := ruleset.odds()).exact and not odds.mixed and 0 < odds.win < 1:
            with suppress(GameLimitError):
                return check_report(text, BruteForce(ruleset, 100))
    raise AssertionError("every game was too large")


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_generated_party(seed):
    for attempt in range(500):
        party = party_generator.generate_party(f"{seed}/{attempt}")
        ruleset = hackdsl.loads(party.text)
        if "if holder" in party.text and ruleset.odds().exact:  # Someone holds an effect.
            with suppress(GameLimitError):
                return check_report(party.text, BruteForce(ruleset, 40, party.score), party.score)
    raise AssertionError("every game was too large")
