"""Two-sided games with cycles, compared with enumerating every pair of stationary strategies."""

import json
from fractions import Fraction

import pytest

import hackdsl
from hackdsl.solver.portfolio import METHODS
from tests.solver.loop_generator import OUTCOMES, generate_game, list_strategies


def as_ruleset(game):
    states = {
        name: {"go": f"one_of([{', '.join(targets)}])"}
        if actor == "dice"
        else {
            "seat": actor,
            "actions": {f"door{index}": {"go": target} for index, target in enumerate(targets)},
        }
        for name, (actor, targets) in game.items()
    }
    outcomes = {"gold": {"win": True}, "silver": {"win": True}, "lead": {}}
    rules = {"hackdsl": 1, "seats": ["ann", "bob"], "states": states, "outcomes": outcomes}
    return hackdsl.loads(json.dumps(rules))


def compute_probabilities(game, profile):
    """Return the win and outcome probabilities under `profile`, by state elimination."""
    rows = {"start": {"room0": Fraction(1)}}
    for name, (_, targets) in game.items():
        targets = [profile[name]] if name in profile else targets
        rows[name] = {target: Fraction(targets.count(target), len(targets)) for target in targets}
    for name in game:
        row = rows.pop(name)
        self_loop = row.pop(name, 0)
        for other_row in rows.values():
            weight = other_row.pop(name, 0)
            for target, probability in row.items() if self_loop < 1 else ():
                other_row[target] = other_row.get(target, 0) + weight * probability / (
                    1 - self_loop
                )
    gold, silver, lead = (rows["start"].get(outcome, 0) for outcome in OUTCOMES)
    return gold + silver, gold, silver, lead


@pytest.mark.parametrize("seed", range(300))
def test_random_game_with_loops(seed):
    game = generate_game(seed)
    win, *expected = max(
        min(compute_probabilities(game, ann | bob) for bob in list_strategies(game, "bob"))
        for ann in list_strategies(game, "ann")
    )
    odds = as_ruleset(game).odds()
    assert odds.exact
    assert odds.win == win
    assert [odds.outcomes[outcome] for outcome in OUTCOMES[:2]] == expected[:2]
    # Bob prefers his own win to nontermination, but prefers nontermination to losing.
    assert expected[2] <= odds.outcomes["lead"] == 1 - win - odds.outcomes.get("unending", 0)
    if all(actor != "bob" for actor, _ in game.values()):
        assert odds.outcomes["lead"] == expected[2]


@pytest.mark.parametrize("seed", range(0, 300, 5))
def test_bounds_hold_on_any_budget(seed, monkeypatch):
    # The bounds do not depend on how well the estimate within them is learned.
    monkeypatch.setitem(METHODS, "learned", METHODS["learned"]._replace(min_work=50_000))
    ruleset = as_ruleset(generate_game(seed))
    exact = ruleset.odds()
    for budget in (1, 20, 60, 150, 400):
        odds = ruleset.odds(budget=budget)
        if odds.exact:
            assert odds.outcomes == exact.outcomes
        for name, (low, high) in odds.bounds.items():
            assert low <= {"win": exact.win, "unending": 0, **exact.outcomes}[name] <= high
