"""The kernel's solvers, against the closures."""

import json
import os
from fractions import Fraction
from random import Random

import pytest

import hackdsl
from hackdsl.solver.graph.vectorised import best_play, bounds
from hackdsl.solver.portfolio import force_methods
from tests.solver import party_generator, ruleset_generator

pytestmark = pytest.mark.slow

# For a longer run: HACKDSL_SEEDS=0,2000
SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,12").split(",")))
OUTCOMES = ["gold", "silver", "lead"]


@pytest.fixture
def both(monkeypatch):
    """A function that answers a query with the closures and then with the kernel's graph."""

    def run_both(query, seed=0, in_decimals=False):
        with force_methods("closure_graph"):
            expected = query()
        # The closures remain for what the kernel's graph declines, such as an unbounded score.
        with monkeypatch.context() as patch, force_methods("kernel_graph", "closure_graph"):
            if seed % 3:
                patch.setattr(bounds, "_MAX_CHEAP_WIDTH", 0)
                patch.setattr(bounds, "_MAX_DENSE_OPERATIONS", 0 if seed % 3 == 1 else 10**6)
                patch.setattr(bounds, "_SWEEPS_BEFORE_FACTORING", 2 if seed % 2 else 10**4)
            if in_decimals:
                solve = best_play.ArraySolver.solve
                patch.setattr(
                    best_play.ArraySolver,
                    "solve",
                    lambda solver, roots, _=0: solve(solver, roots, False),
                )
            return expected, query()

    return run_both


def generate_maze(seed, **more):
    """Rooms in loops of every kind, played over and over while the fuel lasts."""
    rng = Random(seed)
    rooms = [f"room{number}" for number in range(rng.randint(2, 12))]
    places = rooms * rng.choice([1, 3]) + OUTCOMES + ["burn"] * 2
    owners = rng.choice([["dice", "ann"], ["dice", "dice", "ann", "bob"]])
    states = {}
    for name in rooms:
        who, doors = rng.choice(owners), rng.choices(places, k=rng.randint(2, 4))
        actions = {f"door{index}": {"go": to} for index, to in enumerate(doors)}
        by_dice = {"set": {"steps": "steps + 1"}, "go": f"one_of([{', '.join(doors)}])"}
        states[name] = by_dice if who == "dice" else {"seat": who, "actions": actions}
    states["burn"] = {"set": {"fuel": "fuel - 1d2"}, "go": "room0 if fuel > 0 else lead"}
    outcomes = {"gold": {"win": True}, "silver": {"win": rng.random() < 0.5}, "lead": {}}
    rules = {"hackdsl": 1, "seats": ["ann", "bob"], "vars": {"fuel": 4, "steps": 0}}
    return hackdsl.loads(json.dumps(rules | {"states": states, "outcomes": outcomes} | more))


def assert_bounded(exact, actual, main="win"):
    assert not actual.exact
    truth = {"unending": 0} | exact.get_values()
    for name, (low, high) in actual.bounds.items():
        assert low <= truth[name] <= high
        assert abs(actual.get_values()[name] - truth[name]) < 1e-9
    assert actual.bounds[main][1] - actual.bounds[main][0] < 1e-9


def collect_hints(ruleset, seed):
    game, rng, hint_lists = ruleset.start(seed=seed, gm_plays=False), Random(seed), []
    while not game.outcome and len(hint_lists) < 3:
        hint_lists.append(game.hint())
        game.move(rng.choice(hint_lists[-1]).move)
    return hint_lists


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_game(seed, both):
    ruleset = hackdsl.loads(ruleset_generator.generate_ruleset_text(seed, secrets=False))
    expected, actual = both(lambda: ruleset.odds(of="score + tally").to_json(), seed)
    assert actual == expected
    expected, actual = both(lambda: collect_hints(ruleset, seed), seed)
    assert actual == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_party(seed, both):
    ruleset = hackdsl.loads(party_generator.generate_party(seed)[0])
    tactics = (ruleset.describe()["tactics"] or [None])[0]
    expected, actual = both(lambda: ruleset.odds(tactics=tactics).to_json(), seed)
    assert actual == expected


@pytest.mark.parametrize("seed", range(2 * SEEDS.start, 2 * SEEDS.stop))
def test_loops(seed, both):
    ruleset = generate_maze(seed)
    expected, actual = both(ruleset.odds, seed)
    assert actual == expected
    assert_bounded(*both(ruleset.odds, seed, in_decimals=True))


@pytest.mark.parametrize("maze_seed", [24, 129])
def test_an_upper_bound_converges_beside_a_move_that_never_leaves(maze_seed, both):
    assert_bounded(*both(generate_maze(maze_seed).odds, in_decimals=True))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("score", ["fuel + 1", "fuel / 3 - 1", "-steps", "fuel + steps / 2"])
def test_scores_in_loops(seed, score, both):
    ruleset = generate_maze(seed, score=score)

    def compute_odds():
        try:
            return ruleset.odds()
        except hackdsl.HackdslError as error:
            return error.code

    expected, actual = both(compute_odds, seed)
    assert actual == expected
    if not isinstance(expected, str) and not (actual := both(compute_odds, seed, True)[1]).exact:
        assert_bounded(expected, actual, "score")


@pytest.mark.parametrize("better", ["left", "right"])
@pytest.mark.parametrize("miss", ["lost", "pick"])
def test_a_gain_too_small_for_floats_is_still_taken(better, miss, both):
    """One move has a way to win, once in 10**27 times, that the other lacks."""
    edge = "1d1000 == 1"
    chain = {f"luck{index}": {"go": f"luck{index + 1} if {edge} else lost"} for index in range(8)}
    actions = {
        name: {"go": f"one_of([won, {miss}, {'luck0' if name == better else 'lost'}])"}
        for name in ("left", "right")
    }
    states = {"pick": {"actions": actions}, **chain, "luck8": {"go": f"won if {edge} else lost"}}
    outcomes = {"won": {"win": True}, "lost": {}}
    ruleset = hackdsl.loads(json.dumps({"hackdsl": 1, "states": states, "outcomes": outcomes}))
    win = (1 + Fraction(1, 10**27)) / (3 if miss == "lost" else 2)
    assert [odds.win for odds in both(ruleset.odds)] == [win, win]
    for hints in both(lambda: ruleset.start(seed=0).hint()):
        assert [hint.move for hint in hints if hint.best] == [better]


@pytest.mark.parametrize("seed", SEEDS)
def test_depth_first_search_bounds_the_exact_values(seed):
    ruleset = hackdsl.loads(ruleset_generator.generate_ruleset_text(seed, secrets=False))
    for options in ({}, {"maximise": "score + tally"}):
        expected = ruleset.odds(**options)
        with force_methods("depth_first", "closure_graph"):
            actual = ruleset.odds(**options)
        for name, (low, high) in actual.bounds.items():
            assert low <= expected.get_values()[name] <= high
        assert actual.get_values() == pytest.approx(expected.get_values(), abs=1e-9)


@pytest.mark.parametrize("seed", range(2 * SEEDS.start, 2 * SEEDS.stop))
def test_hints_in_loops_lead_out_of_them(seed, both):
    ruleset = generate_maze(seed)

    def list_hints():
        game = ruleset.start(seed=seed)
        return [(hint.move, hint.win, hint.outcome) for hint in game.hint()] if game.to_move else []

    def play_best_moves():
        game = ruleset.start(seed=seed)
        for _ in range(400):
            if not game.outcome:
                game.move(next(hint.move for hint in game.hint() if hint.best))
        return game.outcome

    expected, actual = both(list_hints, seed)
    assert actual == expected
    if "unending" not in ruleset.odds().outcomes:
        assert all(both(play_best_moves, seed))


@pytest.mark.parametrize("of", ["throws", "3 - 2 * throws", "throws + sixes", "pips"])
def test_a_count_with_no_limit(both, of):
    ruleset = hackdsl.loads("""
hackdsl: 1
vars: {throws: 1, pips: 0, sixes: {start: 0, range: 0..3}}
states:
  throw:
    actions:
      one: {set: {throws: throws + 1, pips: pips + 1d3 - 1, sixes: sixes + count(1d4 == 4)}}
      two:
        set: {throws: throws + 2, sixes: sixes + count(2d2 == 2)}
        go: bust if 1d9 == 1 else throw
outcomes: {done: {win: true, once: sixes == 3}, bust: {}}
""")
    expected, actual = both(lambda: ruleset.odds(of=of).of)
    assert (actual.mean, actual.tied, actual.exact) == (expected.mean, expected.tied, False)
    for value in expected.outcomes.keys() | actual.outcomes.keys():
        assert abs(actual.outcomes.get(value, 0) - expected.outcomes.get(value, 0)) < 1e-10
