"""Notes and free rolls go into the log and the save, and leave the position unchanged."""

import pytest

import hackdsl

RULES = """
hackdsl: 1
seats: [ada, bo]
dice: {spark: [blank, hit]}
tables: {omen: {rows: {crow: A crow lands.}}}
vars: {code: {start: 7, secret: true}}
states:
  play:
    actions:
      wait: {say: "{1d6}"}
"""


@pytest.fixture
def game():
    return hackdsl.loads(RULES).start(faces=[1, 5, 6, 3])


def test_a_private_note_is_seen_by_its_author_and_the_gm(game):
    game.note("  I pocket\nthe \x1bkey. ", "ADA", private=True)
    game.note("Dusk.")
    private = {"event": "player_note", "seat": "ada", "text": "I pocket the \ufffdkey."}
    public = {"event": "player_note", "seat": "gm", "text": "Dusk."}
    for instance in (game, hackdsl.restore(game.save())):
        assert instance.events("gm") == [private | {"to": ["ada", "gm"]}, public]
        assert (instance.events("bo"), instance.turn) == ([public], 0)


def test_a_free_roll_is_saved_and_survives_an_undo(game):
    game.move("wait")
    event = game.roll("2d6kh1 + 1d4 + 2", "bo")
    assert (event["faces"], event["dropped"], event["total"]) == ([5, 6, 3], [0], 11)
    game.undo()
    assert (event, [[0, 3]]) == (game.events("ada")[3], game.undone("ada"))
    assert hackdsl.restore(game.save()).events("ada") == game.events("ada")


def test_only_the_gm_has_more_than_the_dice_in_scope():
    game = hackdsl.loads(RULES).start()
    assert "symbols" in game.roll("3d[spark]", "ada")
    assert game.roll("1d1 + code")["total"] == 8
    assert game.roll("roll(omen)", private=True)["read"] == ["A crow lands."]
    for expression in ("1d1 + code", "roll(omen)", "2 + 2", "1d", ""):
        with pytest.raises(hackdsl.InputError):
            game.roll(expression, "ada")
    assert len(game.records()) == 3
