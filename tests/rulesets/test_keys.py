"""Check keys-and-locks against a reference implementation of its rules."""

import pytest

import hackdsl
from tests.rulesets.keys_calculator import (
    BONUS,
    EXTRAS,
    KEYS,
    compute_hidden_lock_win_probability,
    compute_visible_lock_odds,
)


@pytest.mark.parametrize(
    "settings",
    [
        *({"protection": level, "proficiency": "novice"} for level in list(BONUS)[:4]),
        {"protection": "minimal", "proficiency": "novice", "assistance": True},
        {"protection": "advanced", "proficiency": "novice", "linked": True, "glitch": True},
        {"protection": "heavy", "proficiency": "competent"},
    ],
    ids=str,
)
def test_a_lock_in_view(settings):
    keys = KEYS[settings["proficiency"]] + sum(extra in settings for extra in EXTRAS)
    odds = hackdsl.load("keys-and-locks").odds(None, settings)
    assert odds.outcomes == compute_visible_lock_odds(settings["protection"], keys)


@pytest.mark.parametrize(
    ("protection", "turns", "glitch"),
    [("minimal", 1, False), ("standard", 2, True), ("advanced", 4, False), ("heavy", 3, False)],
)
def test_a_hidden_lock(protection, turns, glitch):
    settings = {"protection": protection, "turns": turns, "glitch": glitch}
    settings |= {"proficiency": "novice", "hidden_lock": True}
    odds = hackdsl.load("keys-and-locks").odds(None, settings)
    assert odds.win == compute_hidden_lock_win_probability(protection, 2, turns)


def test_military_grade():
    odds = hackdsl.load("keys-military-grade").odds(None, {"protection": "military"})
    assert odds.outcomes == compute_visible_lock_odds("military", 3)


def test_one_edge_gives_one_key_for_all_four():
    settings = {"proficiency": "novice"} | dict.fromkeys(EXTRAS, True)
    assert hackdsl.load("keys-one-edge").odds(None, settings).outcomes == compute_visible_lock_odds(
        "standard", 3
    )


def test_the_hacker_never_sees_a_hidden_lock():
    def observe_game(d20):
        ruleset = hackdsl.load("keys-and-locks")
        game = ruleset.start(None, {"hidden_lock": True}, faces=[d20, 1, 2, 3, 4, 5, 6])
        game.move("1+2")
        return game.view("hacker"), game.events("hacker")

    assert observe_game(1) == observe_game(20)
