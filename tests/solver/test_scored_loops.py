"""Cycles with signed scores and counters, compared with every pair of stationary strategies."""

import json
from fractions import Fraction
from random import Random

import pytest

import hackdsl
from tests.solver.loop_generator import OUTCOMES, generate_game, list_strategies


def build_ruleset(game, prizes, costs):
    def build_state(name, actor, targets):
        cost_step = {"set": {"paid": f"paid + {costs[name]}"}} if costs.get(name) else {}
        if actor == "dice":
            return cost_step | {"go": f"one_of([{', '.join(targets)}])"}
        actions = {f"door{index}": {"go": target} for index, target in enumerate(targets)}
        return cost_step | {"seat": actor, "actions": actions}

    rules = {
        "hackdsl": 1,
        "seats": ["ann", "bob"],
        "vars": {"prize": "0", "paid": "0"},
        "score": "prize - paid",
        "states": {name: build_state(name, *definition) for name, definition in game.items()},
        "outcomes": {
            outcome: {"win": outcome == "gold", "set": {"prize": str(prizes[outcome])}}
            for outcome in OUTCOMES
        },
    }
    return hackdsl.loads(json.dumps(rules))


def compute_expected_rewards(game, profile, terminal_rewards, entry_rewards):
    """Return each state's expected total reward under `profile`, by state elimination."""
    rows = {}
    for name, (_, targets) in game.items():
        targets = [profile[name]] if name in profile else targets
        rows[name] = {target: Fraction(targets.count(target), len(targets)) for target in targets}
        rows[name]["gain"] = Fraction(entry_rewards.get(name, 0))
    for name in game:
        self_loop = rows[name].pop(name, 0)
        rows[name] = {
            target: probability / (1 - self_loop)
            for target, probability in rows[name].items()
            if self_loop < 1
        }
        for other_row in rows.values():
            weight = other_row.pop(name, 0)
            for target, probability in rows[name].items():
                other_row[target] = other_row.get(target, 0) + weight * probability
    rewards = {"gain": 1} | terminal_rewards
    return {
        name: sum(rewards.get(target, 0) * probability for target, probability in row.items())
        for name, row in rows.items()
    }


def compute_win_and_score(game, profile, prizes):
    return tuple(
        compute_expected_rewards(game, profile, rewards, {})["room0"]
        for rewards in ({"gold": 1}, prizes)
    )


@pytest.mark.parametrize("seed", range(80))
def test_scores_of_either_sign(seed):
    game, rng = generate_game(seed), Random(seed)
    prizes = {outcome: rng.randint(-2, 2) for outcome in OUTCOMES}
    table = [
        [compute_win_and_score(game, ann | bob, prizes) for bob in list_strategies(game, "bob")]
        for ann in list_strategies(game, "ann")
    ]
    ruleset = build_ruleset(game, prizes, {})
    odds = ruleset.odds()
    assert (odds.score, odds.win) == max(min(cell[::-1] for cell in row) for row in table)
    assert odds.score == sum(odds.outcomes[outcome] * prizes[outcome] for outcome in OUTCOMES)
    odds = ruleset.odds(goal=["gold"])
    assert (odds.win, odds.score) == max(map(min, table))
    assert odds.score == sum(odds.outcomes[outcome] * prizes[outcome] for outcome in OUTCOMES)


@pytest.mark.parametrize("seed", range(80))
def test_counters_are_rewards(seed):
    rng = Random(seed)
    game = {
        name: ("dice" if actor == "dice" else "ann", targets)
        for name, (actor, targets) in generate_game(seed).items()
    }
    # A self-loop on the first state puts the counter in a cycle.
    game["room0"] = "dice", ["room0", *game["room0"][1]]
    prizes = {outcome: rng.randint(-2, 9) for outcome in OUTCOMES}
    costs = {name: rng.choice([0, 1, 3]) for name in game} | {"room0": 1}

    def compute_termination_and_score(profile):
        termination = compute_expected_rewards(game, profile, dict.fromkeys(OUTCOMES, 1), {})
        entry_rewards = {name: -cost * termination[name] for name, cost in costs.items()}
        return termination["room0"], compute_expected_rewards(game, profile, prizes, entry_rewards)[
            "room0"
        ]

    odds = build_ruleset(game, prizes, costs).odds()
    assert odds.exact
    assert (1 - odds.outcomes.get("unending", 0), odds.score) == max(
        map(compute_termination_and_score, list_strategies(game, "ann"))
    )
