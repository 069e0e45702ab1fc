"""Games that are large enough for the portfolio to choose the kernel."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import create_autospec

import pytest

import hackdsl
from hackdsl.limits import Budget
from hackdsl.solver.evaluate import kernel_measures
from hackdsl.solver.explore import kernel_search
from hackdsl.solver.graph.vectorised import fraction_rows
from hackdsl.solver.methods.depth_first import DepthFirstSolution
from hackdsl.solver.methods.kernel_graph import KernelGraphSolution
from hackdsl.solver.objective import Preferences, build_objective
from hackdsl.solver.portfolio import force_methods
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import StateLimitError

pytestmark = pytest.mark.slow

LARGE_GAMES_DIRECTORY = Path(__file__).parents[2] / "data" / "large-games"
FIGHT = """
hackdsl: 1
vars:
  health: {start: 18, range: 0..18}
  foe: {start: 18, range: 0..18}
  blows: 0
states:
  turn:
    actions:
      jab: {set: {foe: foe - DIE, health: health - 1d4}}
      lunge: {set: {foe: foe - 1d10, health: health - 1d8 + 1}}
    go: tally
  tally:
    set: {blows: blows + 1}
    go: won if foe == 0 else lost if health == 0 else turn
outcomes: {won: {win: true}, lost: {}}
"""


def solve_fight(jabs):
    """Return the win probability and the mean number of blows, by direct recursion."""
    lunges = dict.fromkeys(range(1, 11), Fraction(1, 10))

    @cache
    def compute_value(health, foe):
        if foe <= 0 or health <= 0:
            return int(foe <= 0), 0
        moves = []
        for hits, wounds in (jabs, range(1, 5)), (lunges, range(8)):
            cases = [
                (chance / len(wounds), compute_value(health - wound, foe - hit))
                for hit, chance in hits.items()
                for wound in wounds
            ]
            moves.append([sum(p * after[index] for p, after in cases) + index for index in (0, 1)])
        return max(moves, key=lambda move: move[0])

    return compute_value(18, 18)


@force_methods("kernel_graph")
def test_a_measure_is_exact_or_else_sampled(monkeypatch):
    ruleset = hackdsl.loads(FIGHT.replace("DIE", "1d4"))
    win, blows = solve_fight(dict.fromkeys(range(1, 5), Fraction(1, 4)))
    odds = ruleset.odds(of="blows")
    assert (odds.win, odds.of.mean, odds.of.exact) == (win, blows, True)

    def raise_state_limit(*_):
        raise StateLimitError

    monkeypatch.setattr(kernel_measures, "_compute_terminal_spread", raise_state_limit)
    sampled = ruleset.odds(of="blows").of
    assert (sampled.mean, sampled.is_mean_exact, sampled.exact) == (blows, True, False)
    for value, chance in odds.of.outcomes.items():
        assert abs(sampled.outcomes.get(value, 0) - chance) <= sampled.error


@pytest.mark.parametrize("method", ["kernel_graph", "depth_first"])
def test_exploding_dice_leave_certain_bounds(method):
    jabs = {hit: Fraction(1, 4 ** (1 + hit // 4)) for hit in range(1, 20) if hit % 4}
    jabs[20] = 1 - sum(jabs.values())
    with force_methods(method):
        odds = hackdsl.loads(FIGHT.replace("DIE", "1d4!")).odds()
    low, high = odds.bounds["win"]
    assert low <= solve_fight(jabs)[0] <= high < low + 1e-9


@force_methods("kernel_graph")
def test_turns_that_could_be_wasted_for_ever_are_counted():
    ruleset = hackdsl.loads("""
        hackdsl: 1
        vars: {bank: 0, pot: 0, turns: 1}
        states:
          turn:
            actions:
              roll:
                cases:
                  bust: {when: 1d3 == 1, set: {pot: 0, turns: turns + 1}}
                  safe: {set: {pot: pot + 1d2}}
                go: turn if bank + pot < 30 else home
              hold: {set: {bank: bank + pot, pot: 0, turns: turns + 1}}
        outcomes: {home: {}}
    """)
    more = defaultdict(float)
    for bank in reversed(range(30)):
        for _, pot in product(range(200), reversed(range(30 - bank))):
            rolling = (1 + more[bank, 0] + more[bank, pot + 1] + more[bank, pot + 2]) / 3
            more[bank, pot] = min(rolling, 1 + more[bank + pot, 0])
    odds = ruleset.odds(minimise="turns")
    assert odds.exact
    assert float(odds.score) == pytest.approx(1 + more[0, 0], abs=1e-9)


@force_methods("kernel_graph")
def test_fractions_that_grow_too_long_give_way_to_certain_decimals(monkeypatch):
    ruleset, settings = hackdsl.load(LARGE_GAMES_DIRECTORY / "pig.hack.yaml"), {"target": 30}
    win = ruleset.odds("habit", settings, exact=True).win
    monkeypatch.setattr(fraction_rows, "_MAX_FACTORS", 3)
    low, high = ruleset.odds("habit", settings).bounds["win"]
    assert low <= win <= high < low + 1e-9


def test_a_game_that_cannot_fit_is_given_up_early():
    ruleset = hackdsl.load(LARGE_GAMES_DIRECTORY / "ambush.hack.yaml")
    fighter = {"health": 20, "armour": 14, "aim": 4, "damage": "1d8"}
    rosters = {
        side: {f"{side}{index}": fighter for index in range(4)} for side in ("party", "foes")
    }
    scene, budget = ruleset.scenes[0], Budget()
    setup = ruleset.compiled_ruleset.create_validated_setup(
        scene, ruleset.resolve_settings(scene, rosters).merge()
    )
    problem = Problem(*build_objective(setup, Preferences(("victory",))), budget)
    with pytest.raises(StateLimitError):
        KernelGraphSolution(problem).compute_odds(problem.setup)
    assert budget.used < budget.limit.maximum // 10


@force_methods("depth_first")
def test_depth_first_search_gives_hints_measures_and_simulations():
    ruleset = hackdsl.loads(FIGHT.replace("DIE", "1d4"))
    win, blows = solve_fight(dict.fromkeys(range(1, 5), Fraction(1, 4)))
    odds = ruleset.odds(of="blows")
    assert odds.bounds["win"][0] <= win <= odds.bounds["win"][1] < win + 1e-9
    assert odds.of.mean == pytest.approx(blows, abs=0.02)
    (best,) = [hint for hint in ruleset.start(seed=0).hint() if hint.best]
    assert best.win == pytest.approx(win, abs=1e-9)
    tally = ruleset.simulate(games=20_000, seed=1)
    assert tally.wins / tally.games == pytest.approx(win, abs=0.015) and not tally.found


def test_a_game_too_large_for_a_graph_is_searched_depth_first():
    target, turn_limit = 100, 12

    @cache
    def compute_win(bank, pot, turns):
        if bank + pot >= target or turns == turn_limit:
            return float(bank + pot >= target)
        safe = sum(compute_win(bank, pot + face, turns) for face in range(2, 7))
        rolling = (safe + compute_win(bank, 0, turns + 1)) / 6
        return max(rolling, compute_win(bank + pot, 0, turns + 1)) if pot else rolling

    # Filling the cache from the last turn keeps the recursion shallow.
    for turns, bank in product(reversed(range(turn_limit)), range(target)):
        compute_win(bank, 0, turns)
    ruleset = hackdsl.load(LARGE_GAMES_DIRECTORY / "long-pig.hack.yaml")
    with force_methods("kernel_graph", "depth_first"):
        odds = ruleset.odds(settings={"target": target, "limit": turn_limit}, budget=400_000)
    low, high = odds.bounds["win"]
    assert low - 1e-12 <= compute_win(0, 0, 0) <= high + 1e-12 < low + 1e-9


@pytest.mark.parametrize("name", ["long-pig", "pig"])
def test_a_graph_that_samples_put_in_doubt_is_still_solved_exactly(name, monkeypatch):
    """The depth-first search shows that one game fits, and meets a cycle in the other."""
    ruleset = hackdsl.load(LARGE_GAMES_DIRECTORY / f"{name}.hack.yaml")
    scene, settings = ("habit", {}) if name == "pig" else (None, {"limit": 4})
    with force_methods("closure_graph"):
        expected = ruleset.odds(scene, settings | {"target": 16})
    monkeypatch.setattr(kernel_search, "_UNSIZED_FRACTION", 1e-5)
    monkeypatch.setattr(kernel_search, "_USUAL_UNDERESTIMATE", 10**9)
    count_states = create_autospec(
        DepthFirstSolution.count_states, side_effect=DepthFirstSolution.count_states
    )
    monkeypatch.setattr(DepthFirstSolution, "count_states", count_states)
    with force_methods("kernel_graph", "depth_first"):
        assert ruleset.odds(scene, settings | {"target": 16}) == expected
    assert expected.exact and count_states.call_count == 1
