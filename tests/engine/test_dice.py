"""After an undo or a refusal, the same move draws the same faces and any other move new ones."""

import json
from contextlib import suppress
from random import Random

import pytest

import hackdsl

# The dice have so many sides that two independent rolls practically never match.
RULES = """
hackdsl: 1
vars:
  code: {start: 0, secret: true}
  dark: false
  bonus: 0
states:
  hall:
    actions:
      listen: {say: "{1d1000000000}"}
      lock: {set: {code: 1d1000000000}}
      push: {args: {force: 1..3}, say: "{1d1000000000}"}
      reckon: {args: {sum: {formula: [1, 2, 3]}}, say: "{1d1000000000}"}
      grope:
        cases:
          blind: {when: dark, set: {code: 1d1000000000}}
          seeing: {say: "{1d1000000000}"}
      trip: {refuse: "{1d1000000000}"}
      knock: {go: door}
      ring: {go: door}
      leave: {go: out}
  door:
    seat: gm
    actions:
      answer: {args: {knocks: 1..1000}, go: hall}
outcomes: {out: {win: true}}
"""
LEDGE = """
hackdsl: 1
states:
  ledge:
    actions:
      jump: {cases: {slip: {when: 1d6 < 6, refuse: You slip.}}, go: out}
      climb: {cases: {slip: {when: 1d6 < 6, refuse: You slip.}}, go: out}
      fly: {refuse: You have no wings.}
outcomes: {out: {win: true}}
"""


@pytest.fixture(scope="module")
def rules():
    return hackdsl.loads(RULES)


def save_and_restore(game):
    return hackdsl.restore(json.loads(json.dumps(game.save())))


def probe_move(game, move):
    """Make `move`, undo it, and return its random result."""
    event_count = len(game.events("gm"))
    try:
        game.move(move)
    except hackdsl.MoveError as error:
        return int(error.message)
    event = game.events("gm", event_count)[1]
    game.undo()
    return event.get("total") or event["move"]


@pytest.mark.parametrize("transform", [lambda game: game, save_and_restore])
def test_each_move_keeps_its_own_dice(rules, transform):
    game = rules.start(seed=1, gm_plays=False)
    moves = ["listen", "lock", "trip", "push 1", "push 2", "reckon 3", "reckon 2", "knock", "ring"]
    first = [probe_move(game := transform(game), move) for move in moves]
    assert len(set(first)) == len(moves)
    second = [probe_move(game := transform(game), move) for move in reversed(moves)]
    assert second == first[::-1]


@pytest.mark.parametrize(
    "spellings", [["listen", "LIS"], ["push 2", "p  2", "push 4/2"], ["reckon 3", "reckon 2+1"]]
)
def test_a_move_is_the_same_however_it_is_typed(rules, spellings):
    game = rules.start(seed=1)
    assert len({probe_move(game, move) for move in spellings}) == 1


def test_a_move_keeps_its_dice_until_it_is_committed(rules):
    game = rules.start(seed=1)
    first_result = probe_move(game, "listen")
    game.move("lock")
    assert probe_move(game, "listen") == first_result
    game.move("listen")
    second = probe_move(game, "listen")
    game.undo()
    game.move("listen")
    assert probe_move(game, "listen") == second != first_result


def test_a_refused_move_gets_fresh_dice_once_the_game_has_moved_on(rules):
    game = rules.start(seed=1)
    first_result = probe_move(game, "trip")
    game.move("listen")
    assert probe_move(game, "trip") != first_result
    game.undo()
    assert probe_move(game, "trip") == first_result


def test_a_ruling_keeps_a_moves_dice_but_never_turns_a_seen_one_into_a_secret(rules):
    game = rules.start(seed=1)
    first_result = probe_move(game, "grope")
    game.set("bonus", 2)
    assert probe_move(game, "grope") == first_result
    game.set("dark", True)
    assert probe_move(game, "grope") != first_result


def test_a_scripted_face_serves_one_move(rules):
    game = rules.start(faces=[7, 12, 15], dice=lambda request: 99)
    moves = ["listen", "trip", "listen", "lock", "trip", "push 1", "listen"]
    assert [probe_move(game, move) for move in moves] == [7, 12, 7, 15, 12, 99, 7]


def test_real_dice_are_asked_for_again(rules):
    answers = iter([None, None, 5, 6])
    game = rules.start(seed=1, dice=lambda request: next(answers))
    rolled = probe_move(game, "listen")
    assert [probe_move(game, "listen") for _ in range(3)] == [rolled, 5, 6]


def test_a_refusal_persists_while_another_move_remains():
    game = hackdsl.loads(LEDGE).start(faces=[1, 6])
    for _ in range(3):
        with pytest.raises(hackdsl.MoveError, match="slip"):
            game.move("jump")
    assert (game.turn, len(game.records())) == (0, 1)
    game.move("climb")
    assert game.outcome == "out"


def test_a_game_whose_every_move_was_refused_gets_fresh_dice():
    game = hackdsl.loads(LEDGE).start(faces=[1, 2, 3, 6])
    for move in ["jump", "climb", "jump"]:
        with pytest.raises(hackdsl.MoveError, match="slip"):
            game.move(move)
        game = save_and_restore(game)
    game.move("jump")
    assert save_and_restore(game).outcome == "out"


@pytest.mark.parametrize("seed", range(8))
def test_records_rebuild_the_game_and_its_future_dice(rules, seed):
    rng, game = Random(seed), rules.start(seed=seed, faces=[1, 2, 3][: seed % 4], gm_plays=False)
    first, copy = game.save(), save_and_restore(game)
    for _ in range(40):
        action = rng.choice(["listen", "lock", "grope", "trip", "knock", "undo", "undo", "set"])
        for instance in (game, copy := save_and_restore(copy)):
            with suppress(hackdsl.MoveError):
                instance.undo() if action == "undo" else instance.set(
                    "dark", True
                ) if action == "set" else instance.move(action)
    assert copy.save() == game.save()
    # Use a different seed: replaying records must not need the random generator.
    first["encounters"][0]["seed"] = "12345"
    rebuilt = hackdsl.restore(first)
    for record in game.records():
        rebuilt.replay(record)
    assert (rebuilt.events("gm"), rebuilt.records()) == (game.events("gm"), game.records())


@pytest.mark.parametrize(
    "change",
    [
        {"faces": [0]},
        {"faces": [1, 1]},
        {"faces": [], "rolled": 0},
        {"faces": ["1"]},
        {"rolled": 9},
    ],
)
def test_inconsistent_faces_are_reported_as_damage(rules, change):
    game = rules.start()
    game.move("listen")
    with pytest.raises(hackdsl.SaveError, match="damaged"):
        rules.start().replay(game.records()[0] | change)
