"""Check the variants for several characters against reference implementations of their rules."""

from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import hackdsl
from tests.rulesets import keys_calculator as keys
from tests.rulesets import slicing_calculator as slicing
from tests.rulesets.mage_calculator import (
    chain_distribution,
    compute_roll_distribution,
    resolve_extended_roll,
)

pytestmark = pytest.mark.slow

load = cache(hackdsl.load)


@pytest.mark.parametrize(
    ("crew", "max_keys"),
    [
        ([("novice", False)], 2),
        ([("novice", False), ("novice", False), ("novice", False)], 2),
        ([("novice", False), ("competent", False)], 3),
    ],
)
def test_a_crew_sends_whoever_has_the_most_keys(crew, max_keys):
    rows = {
        f"Zoë {index}": {"proficiency": member[0], "tool": member[1]}
        for index, member in enumerate(crew)
    }
    odds = load("keys-crew").odds(None, {"hackers": rows, "protection": "minimal"})
    assert odds.outcomes == keys.compute_visible_lock_odds("minimal", max_keys)


@pytest.mark.parametrize(("character", "count"), [("Ana", 5 + 1 + 1), ("Bo", 4 + 1), ("Cy", 2 + 1)])
def test_whoever_is_sent_plays_with_their_own_keys_and_one_for_help(character, count):
    sheet = "name,proficiency,tool\nAna,master,true\nBo,expert,false\nCy,novice,false\n"
    game = load("keys-crew").start(None, {"hackers": sheet, "hidden_lock": True}, seed=1)
    game.move(f"send {character}")
    assert game.view(character)["to_move"] == character
    assert len(game.events(character)[-2]["faces"]) == count


@pytest.mark.parametrize(
    ("pools", "settings"),
    [
        ((5, 3), {"rolls": 10}),
        ((1,), {"intelligence": 1, "cryptography": 1, "needed": 22}),
        ((2, 0, 4), {"difficulty": 6, "rolls": 5}),
    ],
)
def test_a_team_on_a_code(pools, settings):
    config = {"intelligence": 3, "cryptography": 3, "difficulty": 8, "needed": 20, "rolls": 0}
    config |= settings

    def solve_job(dice, helpers):
        if not helpers:
            return resolve_extended_roll(
                dice, config["difficulty"], config["needed"], config["rolls"]
            )
        distribution = compute_roll_distribution(helpers[0], config["difficulty"])
        return chain_distribution(
            distribution, lambda successes: solve_job(dice + max(successes, 0), helpers[1:])
        )

    team = {
        f"Helper {index}": {"intelligence": pool, "cryptography": 0}
        for index, pool in enumerate(pools)
    }
    actual = load("mage-code-team").odds(None, settings | {"team": team}).outcomes
    expected = solve_job(config["intelligence"] + config["cryptography"], pools)
    assert {name: probability for name, probability in actual.items() if probability} == expected


class SharedState(NamedTuple):
    active: int
    aware: bool
    enacted: int = 0
    defender: tuple = (True, 0, 0)  # (access, boost, Access difficulty increase)


def compute_crew_win_probability(crew, **settings):
    """Return the crew's win probability, treating each action as a duel of one intruder with the
    defender.

    An intruder's state is (access, boost, penalty, parts held, parts lost).
    """
    config = slicing.DEFAULTS | {"rounds": 4} | settings
    defender_ranks = config["defender_intellect"], config["defender_computers"]
    duels = [SimpleNamespace(**config, ranks=[ranks, defender_ranks]) for ranks in crew]

    def to_duel_position(shared, intruder_state):
        access, boost, penalty = zip(intruder_state[:3], shared.defender, strict=True)
        return slicing.Position(*shared[:3], access, boost, intruder_state[3:], penalty)

    def end_turn(shared, intruder_states, mover, rounds):
        if mover + 1 < len(crew) + shared.aware:
            return solve_turn(shared, intruder_states, mover + 1, rounds)
        return solve_turn(shared, intruder_states, 0, rounds - 1) if rounds > 1 else 0

    @cache
    def solve_turn(shared, intruder_states, mover, rounds):
        side = int(mover == len(crew))
        optimise = min if side else max

        def evaluate_result(intruder_index, position, boosted, is_detected):
            if isinstance(position, int):
                return position
            position = position.replace_seat_value(side, "boost", int(boosted))
            intruder_state, defender_state = zip(
                position.access, position.boost, position.harder, strict=True
            )
            aware = position.aware or (is_detected and not side)
            changed = (
                *intruder_states[:intruder_index],
                (*intruder_state, *position.parts),
                *intruder_states[intruder_index + 1 :],
            )
            return end_turn(
                SharedState(position.active, aware, position.enacted, defender_state),
                changed,
                mover,
                rounds,
            )

        move_values = [end_turn(shared, intruder_states, mover, rounds)]
        for intruder_index in range(len(crew)) if side else [mover]:
            position = to_duel_position(shared, intruder_states[intruder_index])
            pool = (
                slicing.build_skill_pool(*duels[intruder_index].ranks[side])
                + ("boost",) * position.boost[side]
            )
            move_values += [
                sum(
                    probability
                    * optimise(
                        evaluate_result(intruder_index, successor, *extras)
                        for successor in (on_pass if passed else [position])
                    )
                    for (passed, *extras), probability in slicing.compute_check_distribution(
                        pool + dice
                    ).items()
                )
                for dice, on_pass in slicing.iter_checks(duels[intruder_index], position, side)
            ]
        return optimise(move_values)

    start = SharedState(config["programs"], config["alert"])
    return Fraction(solve_turn(start, ((False, 0, 0, 0, 0),) * len(crew), 0, config["rounds"]))


@pytest.mark.parametrize(
    ("crew", "settings"),
    [
        ([(3, 2), (2, 1)], {}),
        ([(2, 2), (1, 3)], {"alert": True, "signature_parts": 1, "commands": 2, "programs": 0}),
        ([(1, 1), (2, 0), (3, 1)], {"rounds": 2, "alert": True}),
    ],
    ids=str,
)
@pytest.mark.exhaustive
def test_a_crew_of_intruders(crew, settings):
    rows = {
        f"O'Dell {index}": {"intellect": member[0], "computers": member[1]}
        for index, member in enumerate(crew)
    }
    odds = load("slicing-crew").odds(None, settings | {"intruders": rows})
    assert odds.exact
    assert odds.win == compute_crew_win_probability(crew, **settings)


def test_a_crew_of_one_equals_the_base_game():
    settings = {"alert": True, "rounds": 5, "signature_parts": 1}
    solo_settings = {"intruders": {"Vex": {"intellect": 3, "computers": 2}}}
    assert load("slicing-crew").odds(
        None, settings | solo_settings
    ).win == slicing.compute_encounter_win_probability(**settings)
