"""The solver's optimisations must preserve results: compare with exhaustive enumeration."""

import os
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

import hackdsl
from tests.solver import gm_move_generator, party_generator, ruleset_generator
from tests.solver.brute_force import BruteForce, GameLimitError

pytestmark = pytest.mark.slow

# For a longer run: HACKDSL_SEEDS=0,2000
SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,32").split(",")))


def generate_small_game(seed):
    for attempt in range(50):
        ruleset = hackdsl.loads(
            ruleset_generator.generate_ruleset_text(f"{seed}/{attempt}", secrets=seed % 4 != 0)
        )
        if (odds := ruleset.odds()).mixed or "different secrets" in (odds.method or ""):
            assert len(ruleset.describe()["seats"]) == 2
            continue
        with suppress(GameLimitError):
            return ruleset, BruteForce(ruleset, max_games=400)
    raise AssertionError("every game was too large")


def filter_nonzero(probabilities):
    return {name: probability for name, probability in probabilities.items() if probability}


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_game(seed):
    ruleset, reference = generate_small_game(seed)
    odds = ruleset.odds(of="score")
    assert odds.exact
    assert sum(odds.outcomes.values()) == 1
    assert filter_nonzero(odds.outcomes) == filter_nonzero(reference.probabilities)
    assert odds.of.outcomes == reference.evaluate_policy(
        None, lambda game: game.view("gm")["vars"]["score"]["value"]
    )

    positions = list(reference.positions.values())
    for game, best, wins, *_ in Random(seed).sample(positions, min(12, len(positions))):
        hints = game.hint()
        assert {hint.move: hint.win for hint in hints} == wins
        assert [hint.move for hint in hints if hint.best] == [best]

    tally = ruleset.simulate(games=400, seed=seed)
    for name, probability in odds.outcomes.items():
        standard_error = float(probability * (1 - probability) / 400) ** 0.5
        assert abs(tally.outcomes[name] / 400 - probability) <= 5 * standard_error + 0.01 * bool(
            standard_error
        )

    if seed % 4:
        # The GM fixes the secret, and the players use the policy for a rolled secret.
        fixed = reference.evaluate_policy({"key": 1}, lambda game: game.outcome)
        assert filter_nonzero(ruleset.odds(settings={"key": 1}).outcomes) == filter_nonzero(fixed)


def generate_small_host(seed):
    for attempt in range(50):
        text = ruleset_generator.generate_host_text(f"{seed}/{attempt}", secrets=seed % 4 != 0)
        ruleset = hackdsl.loads(text)
        with suppress(GameLimitError):
            return ruleset, BruteForce(ruleset, max_games=150)
    raise AssertionError("every game was too large")


@pytest.mark.parametrize("seed", SEEDS[5::10])
def test_generated_host_of_subgames(seed):
    ruleset, reference = generate_small_host(seed)
    assert filter_nonzero(ruleset.odds().outcomes) == filter_nonzero(reference.probabilities)
    positions = list(reference.positions.values())
    for game, _, wins, *_ in Random(seed).sample(positions, min(6, len(positions))):
        assert {hint.move: hint.win for hint in game.hint()} == wins


def replay_with_explicit_gm_moves(game):
    """Replay `game`, making the GM's automatic moves explicitly."""
    events = game.events("gm")
    faces = [face for event in events for face in event.get("faces", ())]
    replay = game.ruleset.start(faces=faces, seed=0)

    def skip_continue_prompts():
        # Only a GM who plays is asked to `continue` where a secret test skips a hidden pick.
        while [move["name"] for move in replay.view("gm")["moves"]] == ["continue"]:
            replay.move("continue")

    skip_continue_prompts()
    for event in events:
        if event["event"] == "move":
            replay.move(event["move"])
            skip_continue_prompts()
    return replay


@pytest.mark.parametrize("seed", SEEDS)
def test_every_hint_with_hidden_gm_moves(seed):
    ruleset = hackdsl.loads(gm_move_generator.generate_ruleset_text(seed))
    reference = BruteForce(ruleset, max_games=20_000)
    assert filter_nonzero(ruleset.odds().outcomes) == filter_nonzero(reference.probabilities)
    positions = list(reference.positions.values())
    for game, best, wins, *_ in Random(seed).sample(positions, min(6, len(positions))):
        for hints in (game.hint(), replay_with_explicit_gm_moves(game).hint()):
            assert {hint.move: hint.win for hint in hints} == wins
            assert [hint.move for hint in hints if hint.best] == [best]
            assert all(hint.bounds is None for hint in hints)


def generate_small_party(seed):
    for attempt in range(50):
        party = party_generator.generate_party(f"{seed}/{attempt}")
        ruleset = hackdsl.loads(party.text)
        with suppress(GameLimitError):
            return party, ruleset, BruteForce(ruleset, 400, party.score)
    raise AssertionError("every game was too large")


@pytest.mark.parametrize("seed", SEEDS[1::3])
def test_generated_party(seed):
    party, ruleset, reference = generate_small_party(seed)
    tactics_reference = BruteForce(ruleset, 400, party.score, party.rate_move)
    odds = ruleset.odds(tactics="habit")
    for actual, expected in ((odds, tactics_reference), (odds.best, reference)):
        assert actual.exact
        assert (actual.score, filter_nonzero(actual.outcomes)) == (
            expected.score,
            filter_nonzero(expected.probabilities),
        )

    # A hint in a simultaneous choice cannot depend on an ally's actual move.
    positions = [
        position
        for position in reference.positions.values()
        if len(position.game.view("gm").get("waiting", "ab")) > 1
    ]
    for position in Random(seed).sample(positions, min(6, len(positions))):
        hints = position.game.hint()
        assert sorted((hint.win, hint.score) for hint in hints) == sorted(
            (position.wins[move], position.scores[move]) for move in position.wins
        )
        (best,) = (hint for hint in hints if hint.best)
        assert (best.win, best.score) == (
            position.wins[position.best],
            position.scores[position.best],
        )

    tally = ruleset.simulate(games=300, seed=seed, tactics="habit")
    low, high = tally.score_interval
    assert abs(tally.score - tactics_reference.score) <= 1.3 * (high - low) + Fraction(1, 20)

    if seed % 4:
        other = BruteForce(ruleset, 400, lambda game: -party.score(game), goal=["fled"])
        odds = ruleset.odds(goal=["fled"], minimise="score")
        assert (odds.score, filter_nonzero(odds.outcomes)) == (
            -other.score,
            filter_nonzero(other.probabilities),
        )
