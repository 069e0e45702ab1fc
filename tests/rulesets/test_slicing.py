"""Check slicing against a reference implementation of its rules."""

import pytest

import hackdsl
from tests.rulesets.slicing_calculator import (
    LEVELS,
    compute_check_probability,
    compute_encounter_win_probability,
)


@pytest.fixture(scope="module")
def slicing():
    return hackdsl.load("slicing")


@pytest.mark.parametrize(
    "settings",
    [
        *({"difficulty": level} for level in LEVELS),
        *({"difficulty": "easy", "upgrades": upgrades} for upgrades in range(1, 6)),
        {"difficulty": "simple", "upgrades": 3},
        {"characteristic": 1, "skill": 4, "boost": 2},
        {"characteristic": 5, "skill": 0, "setback": 3},
        {"characteristic": 0, "skill": 0, "difficulty": "simple"},
        {"boost": 1, "setback": 1, "upgrades": 1},
    ],
    ids=str,
)
def test_check(slicing, settings):
    assert slicing.odds("check", settings).win == compute_check_probability(**settings)


def test_restart_is_an_average_check(slicing):
    settings = {"characteristic": 2, "skill": 1, "setback": 1}
    assert slicing.odds("restart", settings).outcomes["restarted"] == compute_check_probability(
        **settings
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"rounds": 1, "programs": 0},
        {"defended": False, "alert": True, "commands": 2, "programs": 2},
        {"aim": "lockdown", "rounds": 4},
        {"aim": "lockdown", "alert": True, "programs": 0, "rounds": 5},
        {"credentials": True, "security": "formidable", "command_difficulty": "daunting"},
        {"security": "easy", "program_quality": "hard", "programs": 2, "rounds": 5},
        {"alert": True, "signature_parts": 1, "security": "daunting", "intruder_intellect": 5},
        {"alert": True, "signature_parts": 1, "commands": 3, "programs": 0, "rounds": 7},
        {"alert": True, "defender_intellect": 1, "defender_computers": 0, "commands": 2},
        {"intruder_intellect": 1, "intruder_computers": 3, "defender_intellect": 4, "rounds": 5},
    ],
    ids=str,
)
def test_encounter(slicing, settings):
    odds = slicing.odds("encounter", settings)
    assert odds.exact
    assert odds.win == compute_encounter_win_probability(**settings)
