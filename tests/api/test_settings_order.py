"""Setting precedence, lowest first: defaults, files, carried values, other settings."""

from fractions import Fraction

import pytest

import hackdsl

NIGHTS = hackdsl.loads("""
hackdsl: 1
inputs: {wounds: 0, skill: 0}
vars:
  hurt: {start: wounds, carry: wounds}
  door: {start: 1d4, secret: true, carry: door}
states:
  s:
    actions:
      climb:
        set: {hurt: hurt + 2}
        go: up if 1d10 + skill > 5 + wounds else down
scenes:
  wall: {}
  doors:
    states:
      s:
        actions:
          climb: null
          low: {go: up if door == 1 else down}
          high: {go: up if door > 1 else down}
outcomes: {up: {win: true}, down: {}}
""")


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "kestrel.yaml").write_text("Wounds: 1\nskill: 3", "utf-8")
    return hackdsl.read_settings(tmp_path / "kestrel.yaml")


def play_first_encounter(door=1):
    game = NIGHTS.start(faces=[door])
    game.move("climb")
    return game


def get_inputs(game):
    assert hackdsl.restore(game.save()).view("gm") == game.view("gm")
    return game.view("gm")["inputs"]


def test_precedence(sheet):
    assert get_inputs(NIGHTS.start(None, sheet)) == {"wounds": 1, "skill": 3}
    assert get_inputs(NIGHTS.start(None, sheet, after=play_first_encounter())) == {
        "wounds": 2,
        "skill": 3,
    }
    assert (
        get_inputs(NIGHTS.start(None, {"wounds": 4} | sheet, after=play_first_encounter()))[
            "wounds"
        ]
        == 4
    )


def test_odds_and_simulation_start_from_the_carried_values(sheet):
    assert NIGHTS.odds(None, sheet, after=play_first_encounter()).win == Fraction(6, 10)
    carried = NIGHTS.simulate(None, sheet, after=play_first_encounter(), games=200, seed=1)
    assert carried == NIGHTS.simulate(None, {"wounds": 2, "skill": 3}, games=200, seed=1)


def test_a_carried_secret_fixes_the_value_but_not_the_players_belief():
    # The player cannot observe `door`, so the best move is `high`.
    assert [NIGHTS.odds("doors", after=play_first_encounter(door)).win for door in (1, 2)] == [0, 1]
