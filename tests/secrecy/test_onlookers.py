"""A secret that every seat shares is still hidden from an onlooker, and so is each copy of it."""

import json

import pytest

import hackdsl

RULES = """
hackdsl: 1
seats: [ada, bo]
vars:
  code: {start: 1d9999, secret: [ada, bo]}
  copy: 0
  again: 0
  turns: 0
states:
  door:
    actions:
      note:
        cases:
          noted: %s
      pass: {set: {again: copy, turns: turns + 1}, say: "It is {again}."}
      leave: {go: done}
outcomes:
  done: {win: true}
"""


def play_with_step(step):
    game = hackdsl.loads(RULES % step).start(faces=[4321, 4321])
    game.move("note")
    game.move("pass")
    return game


@pytest.mark.parametrize(
    "step",
    [
        "{set: {copy: code}}",
        "{let: {seen: code + 0}, set: {copy: seen}}",
        "{to: seats, set: {copy: 1d9999}}",
        "{to: seats, let: {seen: 1d9999}, set: {copy: seen}}",
    ],
)
def test_a_copy_of_a_shared_secret_is_for_the_seats_alone(step):
    game = play_with_step(step)
    for seat in ("ada", "bo"):
        assert game.view(seat)["vars"]["again"]["value"] == 4321
        assert "It is 4321." in json.dumps(game.events(seat))
    assert list(game.view(None)["vars"]) == ["turns"]
    assert "4321" not in json.dumps(game.events(None))


def test_a_revealed_copy_is_public():
    assert (
        play_with_step("{set: {copy: reveal(code)}}").view(None)["vars"]["again"]["value"] == 4321
    )


CARRY_RULES = """
hackdsl: 1
inputs: {given: {default: 0, range: 0..9999}}
vars:
  code: {start: 1d9999, secret: [player], carry: TARGET}
  kept: 0
  trap: {start: 1d2, secret: true}
states:
  door:
    say: It was {given + kept}.
    actions:
      left: {go: done if trap == 1 and given + kept > 0 else lost}
      right: {go: lost}
outcomes: {done: {win: true}, lost: {}}
"""


def start_second_encounter(target):
    ruleset = hackdsl.loads(CARRY_RULES.replace("TARGET", target))
    first = ruleset.start(faces=[4321, 1])
    first.move("right")
    return first, ruleset.start(after=first, faces=[7, 1])


@pytest.mark.parametrize("target", ["given", "kept"])
def test_a_shared_secret_that_is_carried_stays_with_the_seats(target):
    first, second = start_second_encounter(target)
    for game in second, hackdsl.restore(second.save()):
        assert "It was 4321." in json.dumps(game.events("player"))
        assert "4321" not in json.dumps([game.view(None), game.events(None), game.why(None)])
        assert [(hint.move, hint.win) for hint in game.hint()] == [("left", 0.5), ("right", 0)]
    assert first.ruleset.odds(after=first).win == 0.5


def test_a_revealed_carry_is_public():
    assert start_second_encounter("reveal(given)")[1].view(None)["inputs"] == {"given": 4321}
