"""Seats that choose simultaneously may move in any order."""

from pathlib import Path

import pytest

import hackdsl

RULES = Path(__file__).parents[1] / "conformance" / "loops" / "together.hack.yaml"


@pytest.fixture
def game():
    return hackdsl.load(RULES).start()


def test_every_waiting_seat_sees_its_own_moves(game):
    for seat in ("ada", "bo"):
        view = game.view(seat)
        assert (view["waiting"], view["to_move"]) == (["ada", "bo"], seat)
        assert [move["name"] for move in view["moves"]] == ["add", "fold"]


def test_the_later_seat_may_answer_first_and_only_once(game):
    game.move("add 4", "bo")
    assert game.view("ada")["waiting"] == ["ada"]
    assert game.events("ada") == []
    with pytest.raises(hackdsl.MoveError, match="not your turn"):
        game.move("add 5", "bo")
    game = hackdsl.restore(game.save())
    game.move("add 7", "ada")
    assert game.view(None)["vars"]["pot"]["value"] == 147
    moves = [
        (event["seat"], event["move"]) for event in game.events(None) if event["event"] == "move"
    ]
    assert moves == [("bo", "add 4"), ("ada", "add 7")]


def test_undo_takes_back_one_choice(game):
    game.move("add 4", "bo")
    game.undo()
    assert game.view("bo")["waiting"] == ["ada", "bo"]


def test_undoing_revealed_choices_reopens_them_all(game):
    game.move("add 4", "bo")
    game.set("pot", 2)
    game.move("add 7", "ada")
    game.undo()
    for instance in (game, hackdsl.restore(game.save())):
        view = instance.view("bo")
        assert (view["waiting"], view["vars"]["pot"]["value"]) == (["ada", "bo"], 2)


def test_a_bot_does_not_repeat_a_choice_that_was_revealed_and_reopened():
    game, bot_moves = hackdsl.load(RULES).start(seed=1, bots={"bo": "random"}), set()
    for _ in range(6):
        game.move("add 7", "ada")
        moves = [event for event in game.events(None) if event.get("seat") == "bo"]
        bot_moves.add(moves[-1]["move"])
        game.undo()
        assert game.view("ada")["waiting"] == ["ada"]
    assert len(bot_moves) > 1


DUEL = """
hackdsl: 1
seats: [ada, bo, cy]
vars: {health: {each: seat, start: 1}}
states:
  duel:
    for: me in seats
    when: health[me] > 0
    together: true
    seat: me
    actions: {fire: {}, duck: {}}
    go: done
outcomes: {done: {}}
"""


@pytest.mark.parametrize("fallen", ["ada", "bo", "cy"])
def test_a_ruling_removes_a_seat_whose_guard_fails(fallen):
    game = hackdsl.loads(DUEL).start()
    game.move("fire", "ada")
    game.set(f"health[{fallen}]", 0)
    while game.to_move:
        game.move("fire")
    movers = [event["seat"] for event in game.events(None) if event["event"] == "move"]
    assert movers == [seat for seat in ("ada", "bo", "cy") if seat != fallen]
