"""The summary and the detailed output of `why`."""

from contextlib import suppress
from random import Random

import pytest

import hackdsl
from tests.engine.support import PLAYABLE, choose_random_move

FIGHT = """
hackdsl: 1
seats: [ada, bo]
tables:
  mishap:
    gives: steps
    roll: 1d4
    rows:
      1-3: {explain: nothing comes of it}
      4: {explain: The blade snaps., set: {wounds: 0}}
functions:
  pool: {title: Sneak, explain: Each 5 or 6 is a hit., value: count(4d6 >= 5)}
vars:
  armour: 15
  wounds: {start: 0, title: Wounds dealt}
  ward: {start: 1d20, secret: true}
states:
  round:
    for: me in [ada, bo]
    seat: me
    actions:
      strike:
        title: Aim
        cases:
          hit:
            when: 1d20 + 5 >= armour
            explain: a hit
            do: harm
          miss: {explain: a miss}
      sneak:
        cases:
          past: {when: 2 <= pool, say: Past.}
      curse:
        cases:
          through: {when: 1d20 + 2 > ward, explain: The ward is weak., say: It hisses.}
      peek:
        let: {glimpse: reveal(ward + 1d4)}
        cases:
          high: {when: glimpse > 10, say: It glows.}
      fumble: {do: mishap}
      rest: {set: {wounds: wounds + 3}}
      plot: {to: me, explain: You lay a plan., cases: {good: {when: 1d8 > 4, say: Good.}}}
steps:
  harm: {title: Damage, set: {wounds: wounds + 1d8}}
outcomes:
  won: {win: true, once: wounds >= 6}
"""


def play_moves(moves, faces, ward=9):
    game = hackdsl.loads(FIGHT).start(faces=[ward, *faces])
    for move in moves:
        game.move(move)
    return game


@pytest.mark.parametrize(
    ("move", "faces", "lines"),
    [
        ("strike", [14, 2], ["Aim 14 + 5 = 19, against armour 15: a hit.", "Damage 2."]),
        ("strike", [3], ["Aim 3 + 5 = 8, against armour 15: a miss."]),
        (
            "sneak",
            [6, 2, 5, 1],
            [
                "Each 5 or 6 is a hit.",
                "Sneak: rolled 4d6 (6, 2, 5, 1), so Sneak 2, against 2: high enough.",
            ],
        ),
        ("fumble", [4], ["Mishap: rolled 1d4 (4): The blade snaps."]),
        ("rest", [], ["Wounds dealt: now 3."]),
    ],
)
def test_the_dice_the_test_and_the_authors_sentence(move, faces, lines):
    assert play_moves([move], faces).why("ada") == lines


def test_what_ended_the_game():
    assert play_moves(["rest", "rest"], []).why("bo") == ["Wounds dealt 6, against 6: high enough."]


def test_ones_own_roll_comes_first_after_others_have_moved():
    assert play_moves(["strike", "strike"], [3, 4]).why("ada") == [
        "Aim 3 + 5 = 8, against armour 15: a miss.",
        "Aim 4 + 5 = 9, against armour 15: a miss.",
    ]


def test_a_public_roll_against_a_secret():
    weak, strong = (play_moves(["curse"], [12], ward) for ward in (2, 19))
    assert weak.why("ada") == strong.why("ada")
    assert weak.why("ada")[0] == "Rolled 12 + 2 = 14, against something hidden."
    assert weak.why("gm") == ["Rolled 12 + 2 = 14, against ward 2: The ward is weak."]


def test_a_revealed_value_is_explained_without_its_parts():
    first = play_moves(["peek"], [4], ward=9)
    for detail in (False, True):
        assert "9" not in " ".join(first.why("ada", detail))
    assert "glimpse (13) > 10? Yes." in first.why("ada", detail=True)


def test_a_private_step_is_explained_only_to_its_seats():
    game = play_moves(["plot"], [7])
    assert game.why("ada") == ["You lay a plan.", "Rolled 7, against 4: higher."]
    assert game.why("bo") == play_moves([], []).why("bo")


def test_the_detail_has_every_rule_with_its_values():
    assert play_moves(["strike"], [14, 2]).why("ada", detail=True) == [
        "1d20 + 5 >= armour (15) (dice 14)? Yes.",
        "wounds = wounds (0) + 1d8 = 2 (dice 2)",
        "wounds (2) >= 6? No.",
    ]


@pytest.mark.parametrize(("name", "scene"), PLAYABLE)
def test_a_shipped_game_explains_each_players_roll_in_three_lines(name, scene):
    game, rng = hackdsl.load(name).start(scene, seed=2), Random(2)
    for _ in range(6):
        if game.outcome:
            return
        seat = game.to_move
        event_count = len(game.events(seat))
        with suppress(hackdsl.MoveError):
            game.move(choose_random_move(game, rng))
        lines = game.why(seat)
        assert len(lines) <= 3
        for roll in [event for event in game.events(seat, event_count) if "total" in event][:1]:
            assert all(str(face) in " ".join(lines) for face in roll["faces"][:20])


CAMP = """
hackdsl: 1
inputs: {season: 2}
tables:
  bad_weather: {gives: steps, roll: 2d6, rows: {2-7: Rain., 8-12: Sun.}}
  luck: {gives: option, rows: {1-3: poor, 4-6: fair}}
  beasts: {gives: number, rows: {wolf: {armour: 12}}}
functions:
  beast: {args: [kind], value: beasts(kind)}
vars: {gold: 5}
states:
  camp:
    explain: Pass the day.
    actions:
      wait: {do: bad_weather}
      dig: {set: {gold: gold + 1d4}}
      hunt: {cases: {hit: {when: 1d20 >= beast(wolf).armour, go: fed}}}
      fish:
        let: {catch: luck(1d6)}
        cases: {nothing: {when: catch == poor, explain: nothing bites}}
      rest:
        explain: Resting is free.
        cases: {early: {when: season <= 2, say: Snow.}}
        go: camp
outcomes: {fed: {}}
"""


@pytest.mark.parametrize(
    ("move", "faces", "line"),
    [
        ("wait", [1, 2], "Bad weather: rolled 2d6 (1, 2)."),
        ("dig", [3], "Gold: rolled 3."),
        ("hunt", [4], "Rolled 4, against armour 12: too low."),
        ("fish", [2], "Rolled 1d6 (2), so catch poor: nothing bites."),
        ("fish", [5], "Rolled 1d6 (5), so catch fair."),
        ("rest", [], "Resting is free."),
    ],
)
def test_why_names_a_rolls_purpose_and_omits_internal_updates(move, faces, line):
    game = hackdsl.loads(CAMP).start(faces=faces)
    game.move(move)
    assert game.why("player")[-1] == line
