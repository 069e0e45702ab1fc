"""Simulations in the kernel, against exact odds and against the closures."""

import subprocess
import sys
from pathlib import Path

import pytest

import hackdsl
from hackdsl.analysis import simulation
from hackdsl.solver.evaluate import policies
from hackdsl.solver.evaluate.kernel_policy import KernelPolicy
from tests.solver import party_generator, ruleset_generator

pytestmark = pytest.mark.slow

LARGE_GAMES_DIRECTORY = Path(__file__).parents[2] / "data" / "large-games"
GAME_COUNT = 4_000


def assert_similar_counts(first, second):
    for name, count in first.outcomes.items():
        other = second.outcomes[name]
        assert abs(count - other) <= 4.5 * (count + other) ** 0.5


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [{}, {"mistakes": 0.3}, {"policy": "random"}])
def test_the_kernel_ends_games_as_the_closures_do(seed, options, monkeypatch):
    if seed % 2:
        ruleset = hackdsl.loads(party_generator.generate_party(f"{seed}/0").text)
        options = options | {"tactics": "habit"}
    else:
        ruleset = hackdsl.loads(ruleset_generator.generate_ruleset_text(seed))
    monkeypatch.setattr(policies, "KERNEL_START_WORK", 0)
    compiled = ruleset.simulate(games=GAME_COUNT, seed=1, **options)
    monkeypatch.setattr(policies, "KERNEL_START_WORK", 10**12)
    assert_similar_counts(compiled, ruleset.simulate(games=GAME_COUNT, seed=2, **options))


def test_a_large_game_is_played_optimally_or_with_mistakes():
    ruleset, settings = hackdsl.load(LARGE_GAMES_DIRECTORY / "race.hack.yaml"), {"root": 30}
    best = ruleset.odds(None, settings).win
    tally = ruleset.simulate(None, settings, games=20_000, seed=1)
    assert tally.wins / tally.games == pytest.approx(best, abs=0.015) and not tally.found
    all_mistakes = ruleset.simulate(None, settings, games=GAME_COUNT, seed=1, mistakes=1)
    assert_similar_counts(
        all_mistakes, ruleset.simulate(None, settings, games=GAME_COUNT, seed=2, policy="random")
    )


def test_a_game_over_budget_uses_the_learned_policy():
    tally = hackdsl.load(LARGE_GAMES_DIRECTORY / "duel.hack.yaml").simulate(
        games=2_000, seed=1, budget=1_000_000
    )
    # At random the hero wins 81% of the time, and at best 98.6%.
    assert tally.to_json()["found"] and 0.9 < tally.wins / tally.games < 0.995


@pytest.mark.parametrize("policy", ["best", "random"])
def test_a_seed_gives_the_same_counts_on_any_number_of_cores(policy, monkeypatch):
    monkeypatch.setattr(policies, "KERNEL_START_WORK", 0)
    monkeypatch.setattr(KernelPolicy, "batch_size", 1_000)
    monkeypatch.setattr(simulation, "_PARALLEL_THRESHOLD_SECONDS", 0)
    ruleset = hackdsl.load("chase")
    one, two = (ruleset.simulate(games=7_500, seed=5, policy=policy, workers=n) for n in (1, 2))
    assert one == two != ruleset.simulate(games=7_500, seed=6, policy=policy)


def test_very_long_games_are_finished(monkeypatch):
    monkeypatch.setattr(policies, "KERNEL_START_WORK", 0)
    ruleset = hackdsl.loads("""
        hackdsl: 1
        vars: {left: "2500 if 1d100 == 1 else 1"}
        states:
          start: {go: "slow if left > 1 else quick"}
          slow: {set: {left: left - 1d1}, go: "slow if left > 0 else long"}
        outcomes: {quick: {win: true}, long: {}}
    """)
    outcomes = ruleset.simulate(games=2_000, seed=1).outcomes
    assert set(outcomes) == {"quick", "long"} and 5 < outcomes["long"] < 40


def test_seeded_counts_do_not_depend_on_what_is_imported():
    program = "import hackdsl; print(hackdsl.load('push-your-luck').simulate(games=500, seed=1))"
    outputs = {
        subprocess.run(
            [sys.executable, "-c", imports + program], check=True, capture_output=True
        ).stdout
        for imports in ("", "import numpy, wasmtime; ")
    }
    assert len(outputs) == 1


def test_a_small_query_loads_neither_numpy_nor_wasmtime():
    program = (
        "import sys, hackdsl; ruleset = hackdsl.load('skill-challenge'); ruleset.odds();"
        "ruleset.simulate(games=500); ruleset.start().hint();"
        "print([name for name in ('numpy', 'wasmtime') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
