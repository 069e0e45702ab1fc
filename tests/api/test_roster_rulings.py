"""The GM changes a roster's cell, or adds or removes a row, in mid-game."""

import json
from fractions import Fraction

import pytest

import hackdsl

GOBLIN = {"health": 5, "armour": 10, "speed": 2, "aim": 3, "damage": "1d4"}
SKIRMISH = hackdsl.load("skirmish")


@pytest.fixture
def game():
    """Initiative is Ilsa 21, Tomas 13, Ogre 5. The next d20 shows 15."""
    return SKIRMISH.start(faces=[20, 10, 5, 15], seed=1)


def restore(game):
    return hackdsl.restore(json.loads(json.dumps(game.save())))


def list_order(game):
    return [entry["name"] for entry in game.view(None)["tracker"]]


def get_health(game):
    return game.view(None)["vars"]["health"]["value"]


def test_a_new_row_rolls_only_its_own_initiative_and_acts_in_this_round(game):
    game.add_row("foes", "Goblin", GOBLIN)
    for instance in (restore(game), game):
        assert list_order(instance) == ["Ilsa", "Goblin", "Tomas", "Ogre"]
        assert get_health(instance)["Goblin"] == 5
        ruling, roll = instance.events(None)[3:]
        assert (ruling["change"], roll["for"]) == ("add", "Goblin")
        instance.move("attack Goblin" if instance is not game else "attack Ogre")
    assert (game.to_move, game.view(None)["acting"]) == ("gm", "Goblin")
    assert game.why("gm")
    game.undo()
    assert game.why("Ilsa") == ["The GM changed Goblin with a ruling."]
    game.undo()
    assert list_order(game) == list_order(restore(game)) == ["Ilsa", "Tomas", "Ogre"]


def test_a_new_hero_gets_a_seat_and_rolls_at_the_table(game):
    game.replay({"roll": "1d20", "seat": "gm", "private": True, "faces": [15], "scripted": 1})
    game.use_dice("ask")
    game.add_row("party", "Wren", GOBLIN)
    game = restore(game)
    assert game.view("Wren")["roll_request"]["dice"] == "1d20+2"
    game.submit_roll(total=22)
    assert (list_order(game)[0], game.to_move) == ("Wren", "Ilsa")
    assert game.seats == ["Ilsa", "Tomas", "Wren", "gm"]


def test_a_numbered_row_copies_its_namesake(game):
    game.add_row("foes", "Ogre 2", {"health": 3})
    rows = game.describe()["rosters"][1]["rows"]
    assert rows["Ogre 2"] == rows["Ogre"] | {"health": "3"}


def test_removing_the_acting_creature_passes_the_turn(game):
    game.remove_row("party", "ilsa")
    assert (game.to_move, list_order(game)) == ("Tomas", ["Tomas", "Ogre"])
    assert restore(game).view("gm") == game.view("gm")


def test_removing_the_last_standing_foe_ends_the_game(game):
    game.add_row("foes", "Goblin", GOBLIN)
    game.set("health[Ogre]", 0)
    assert {"name": "Ogre", "fallen": True} in game.view(None)["tracker"]
    game.remove_row("foes", "Goblin")
    assert game.outcome == "victory"


def test_an_unhurt_creature_follows_its_cell_and_a_hurt_one_is_clamped(game):
    game.set("foes.Ogre.health", 30)
    assert get_health(game)["Ogre"] == 30
    game.set("health[Ogre]", 12)
    game.set("foes.Ogre.health", 20)
    assert get_health(game)["Ogre"] == 12
    game.set("foes.Ogre.health", 4)
    assert get_health(game)["Ogre"] == 4


def test_hints_and_bots_use_the_new_rows():
    def start(foes):
        party = {"Ilsa": GOBLIN | {"health": 2}}
        return SKIRMISH.start(None, {"party": party, "foes": foes}, faces=[20, 2, 1], seed=1)

    rat, wolf = GOBLIN | {"health": 1, "damage": "0"}, GOBLIN | {"health": 1}
    game = start({"Rat": rat})
    game.hint()
    game.add_row("foes", "Wolf", wolf)
    assert game.hint() == start({"Rat": rat, "Wolf": wolf}).hint()
    game.set_bot("Ilsa", "best")
    assert next(event["move"] for event in game.events(None) if "move" in event) == "attack Wolf"


@pytest.mark.parametrize(
    ("method", "args", "expected_message"),
    [
        ("add_row", ("foes", "Ogre"), "already has"),
        ("add_row", ("foes", "Ilsa", GOBLIN), "Ilsa"),
        ("add_row", ("foes", "Imp", {"health": 2}), "armour"),
        ("add_row", ("foes", "Ogre 2", {"helth": 2}), "health"),
        ("add_row", ("fos", "Imp"), "no roster"),
        ("remove_row", ("foes", "Ogre"), "last row"),
        ("set", ("foes.Ogre.armour", "thick"), "thick"),
        ("set", ("foes", "Imp"), "one cell at a time"),
    ],
)
def test_an_invalid_change_leaves_the_game_unchanged(game, method, args, expected_message):
    saved = game.save()
    with pytest.raises(hackdsl.InputError, match=expected_message):
        getattr(game, method)(*args)
    assert game.save() == saved


CAMP = """
hackdsl: 1
tables:
  crew: {ask: Who?, gives: number, rows: {Ada: {grit: 2}, Bo: {grit: 3}}}
  traps: {ask: Which?, secret: true, gives: number, rows: {Pit: {depth: 2}}}
seats: {team: {each: crew}}
vars:
  grit: {each: who in crew, start: crew(who).grit, carry: true}
states:
  plan:
    for: me in crew
    together: true
    seat: me
    actions: {rest: {}, dig: {set: {"grit[me]": "grit[me] - 1"}}}
    go: done
outcomes: {done: {}}
"""


def test_a_new_seat_joins_a_simultaneous_choice_and_the_next_encounter():
    ruleset = hackdsl.loads(CAMP)
    game = ruleset.start()
    game.move("dig", "Ada")
    game.set("traps.Pit.depth", 9)
    assert (game.view("Ada")["waiting"], game.events("Bo")) == (["Bo"], [])
    game.add_row("crew", "Cy", {"grit": 5})
    for seat in ("Cy", "Ada", "Bo"):
        game.move("dig", seat)
    grit = ruleset.start(after=restore(game)).view(None)["vars"]["grit"]["value"]
    assert grit == {"Ada": 1, "Bo": 2, "Cy": 4}


LOCK = """
hackdsl: 1
tables:
  crew: {ask: Who?, gives: number, rows: {Ada: {tries: 2}}}
vars:
  code: {start: 1d6, secret: true}
  tries: {each: who in crew, start: crew(who).tries}
states:
  lock:
    actions:
      guess:
        args: {who: {options: crew}, digit: 1..6}
        when: tries[who] > 0
        set: {"tries[who]": "tries[who] - 1"}
        cases: {right: {when: digit == code, go: opened}}
outcomes: {opened: {win: true}, jammed: {once: sum(tries) == 0}}
"""


@pytest.mark.parametrize("code", [3, 6])
def test_a_hint_keeps_what_was_learnt_before_a_roster_change(code):
    game = hackdsl.loads(LOCK).start(faces=[code])
    game.move("guess Ada 1")
    game.add_row("crew", "Bo", {"tries": 1})
    game.set("crew.Bo.tries", 2)
    assert max(hint.win for hint in game.hint()) == Fraction(3, 5)
    game.move("guess Bo 2")
    wins = {hint.move: hint.win for hint in game.hint()}
    assert (wins["guess Bo 1"], wins["guess Bo 3"]) == (Fraction(1, 4), Fraction(2, 4))


def test_undo_reopens_revealed_choices_on_both_sides_of_a_roster_change():
    game = hackdsl.loads(CAMP).start()
    game.move("dig", "Ada")
    game.set("crew.Bo.grit", 9)
    game.move("dig", "Bo")
    game.undo()
    view = restore(game).view("Bo")
    assert (view["waiting"], view["vars"]["grit"]["value"]["Bo"]) == (["Ada", "Bo"], 9)


def test_a_row_can_come_from_the_bestiary():
    game = hackdsl.load("d20-combat").start(seed=1)
    game.add_row("foes", "Bandit")
    assert get_health(restore(game))["Bandit"] == 11


def test_the_tracker_follows_initiative_although_another_state_loops_over_the_party():
    game = hackdsl.load("d20-combat").start(faces=[2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 20])
    assert list_order(game)[0] == game.view("gm")["acting"] == "Wolf"
