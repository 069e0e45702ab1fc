"""Rulings and settings that name a part of a var, and rulings that end the game."""

from fractions import Fraction

import pytest

import hackdsl
from tests.cli.support import run_cli

RULES = """
hackdsl: 1
tables:
  foes:
    ask: Who is there?
    gives: number
    rows:
      Old Grib: {health: 3}
      Zoë O'Dell: {health: 4}
      Wolf [2]: {health: 5}
vars:
  health: {each: foe in foes, start: foes(foe).health, range: 0..foes(foe).health, carry: health}
  guards: [4, 6]
  kit: {start: {picks: 2, rope: true}}
  alarm: 0
states:
  fight:
    actions:
      hit:
        args: {foe: {options: foes}}
        set: {"health[foe]": "health[foe] - 1"}
      flee: {go: fled}
outcomes:
  won: {once: sum(health) == 0, win: true, say: All is quiet.}
  fled: {}
"""
FULL = {"Old Grib": 3, "Zoë O'Dell": 4, "Wolf [2]": 5}
PARTS = [
    ("health[Old Grib]", "health", FULL | {"Old Grib": 1}),
    ("health['old grib']", "health", FULL | {"Old Grib": 1}),
    ("health[Zoe O’Dell]", "health", FULL | {"Zoë O'Dell": 1}),
    ("health[Wolf [2]]", "health", FULL | {"Wolf [2]": 1}),
    ("guards[0]", "guards", [1, 6]),
    ("guards[-1]", "guards", [4, 1]),
    ("kit.picks", "kit", {"picks": 1, "rope": True}),
]


def get_var_value(game, name):
    return game.view("gm")["vars"][name]["value"]


@pytest.mark.parametrize(("part", "var", "expected"), PARTS)
def test_a_part_is_set_alike_everywhere(tmp_path, part, var, expected):
    ruleset = hackdsl.loads(RULES)
    (ruled := ruleset.start()).set(part, 1)
    for game in (ruled, ruleset.start(None, {part: 1})):
        assert (
            get_var_value(game, var) == get_var_value(hackdsl.restore(game.save()), var) == expected
        )
    (path := tmp_path / "fight.hack.yaml").write_text(RULES, encoding="utf-8")
    for line in (f"set {part} 1", f"set {part} = 1", f"set {part}=1"):
        *_, prompt, _ = run_cli("play", path, "--json", stdin=line).events
        assert prompt["view"]["vars"][var]["value"] == expected


@pytest.mark.parametrize(
    ("part", "expected_message"),
    [("health[Grob]", "no part of 'health'"), ("guards[2]", "-2 to 1"), ("alarm[0]", "no parts")],
)
def test_a_part_that_is_not_there_is_refused(part, expected_message):
    with pytest.raises(hackdsl.InputError, match=expected_message):
        hackdsl.loads(RULES).start().set(part, 1)


def test_setting_one_part_keeps_the_others_as_they_were_carried():
    ruleset = hackdsl.loads(RULES)
    first = ruleset.start()
    for move in ("hit zoe", "flee"):
        first.move(move)
    second = ruleset.start(None, {"health[Old Grib]": 2}, after=first)
    assert get_var_value(second, "health") == FULL | {"Old Grib": 2, "Zoë O'Dell": 3}


def test_a_ruling_lets_a_once_end_the_game():
    game = hackdsl.loads(RULES).start()
    for foe in FULL:
        assert game.outcome is None
        game.set(f"health[{foe}]", 0)
    assert [event["event"] for event in game.events(None)[-3:]] == ["ruling", "say", "outcome"]
    assert game.outcome == hackdsl.restore(game.save()).outcome == "won"
    game.undo()
    game.move("flee")
    game.set("health[Wolf [2]]", 0)
    assert game.outcome == "fled"


def test_observations_of_a_secret_persist_after_a_ruling_that_ends_the_game():
    ruleset = hackdsl.loads("""
hackdsl: 1
vars: {pin: {start: 1d3, secret: true, carry: pin}, alarm: 0}
states:
  keypad:
    actions:
      press: {args: {digit: 1..3}, go: open if digit == pin else shut}
      peek: {say: "{reveal(pin == 1)}"}
outcomes: {open: {win: true}, shut: {once: alarm > 0}}
""")
    first = ruleset.start(faces=[2])
    first.move("peek")
    first.set("alarm", 1)
    wins = {hint.move: hint.win for hint in ruleset.start(after=first).hint()}
    assert (wins["press 1"], wins["press 2"]) == (0, Fraction(1, 2))


@pytest.mark.parametrize(("remaining_health", "codes"), [(2, []), (3, ["example-failed"])])
def test_an_example_may_check_one_part(remaining_health, codes):
    example = (
        "examples: "
        f"{{x: {{moves: [hit old grib], vars: {{'health[Old Grib]': {remaining_health}}}}}}}"
    )
    diagnostics = hackdsl.validate_text(RULES + example, "fight.hack.yaml")
    assert [
        diagnostic.code for diagnostic in diagnostics if diagnostic.severity == "error"
    ] == codes


def test_why_says_whose_entry_changed():
    game = hackdsl.loads(RULES).start()
    game.move("hit old grib")
    assert "Health (Old Grib): now 2." in game.why(None)


def list_event_kinds(game, seat=None):
    return [event["event"] for event in game.events(seat)]


def test_a_creature_that_a_ruling_fells_loses_its_turn():
    game = hackdsl.load("skirmish").start(faces=[20, 10, 1])
    assert game.to_move == "Ilsa"
    game.set("health[Ilsa]", 0)
    assert game.to_move == hackdsl.restore(game.save()).to_move == "Tomas"
    assert [hint.move for hint in game.hint()] == ["attack Ogre"]
    game.undo()
    assert game.to_move == "Ilsa"


def test_a_ruling_after_the_end_does_not_announce_it_again():
    game = hackdsl.load("skirmish").start(seed=1)
    game.set("health[Ogre]", 0)
    game.set("health[Ilsa]", 3)
    assert list_event_kinds(game)[-4:] == ["ruling", "say", "outcome", "ruling"]
    assert hackdsl.restore(game.save()).events(None) == game.events(None)


def test_a_ruling_recorded_by_an_earlier_release_replays_as_it_did():
    game = hackdsl.load("skirmish").start(faces=[20, 10, 1])
    game.replay({"set": "health", "to": "{Ilsa: 0}"})
    assert game.to_move == hackdsl.restore(game.save()).to_move == "Ilsa"


SHOP = """
hackdsl: 1
vars: {level: 1, gold: 10, visits: 0, alarm: 0, code: {start: 1d2, secret: true}}
states:
  shop:
    when: visits == 0
    let: {price: 2 * level}
    set: {visits: visits + 1}
    cases:
      chased: {when: alarm > 0, say: Run!, go: street}
    actions:
      buy: {set: {gold: gold - price}}
    go: street
  street:
    actions:
      guess: {args: {digit: 1..2}, go: home if digit == code else lost}
outcomes: {home: {win: true}, lost: {}}
"""


def test_a_ruling_recomputes_a_states_let_and_ignores_a_guard_that_the_state_itself_falsified():
    game = hackdsl.loads(SHOP).start()
    game.set("level", 3)
    game.move("buy")
    assert get_var_value(game, "gold") == 4


def test_a_ruling_takes_a_case_that_leaves_the_state():
    game = hackdsl.loads(SHOP).start()
    game.set("alarm", 1)
    assert game.events(None)[-1] == {"event": "say", "text": "Run!"}
    assert [hint.win for hint in game.hint()] == [Fraction(1, 2)] * 2


@pytest.mark.parametrize(
    ("first_moves", "progress", "remaining_moves"),
    [([], 1, ["hack", "smack"]), (["crack", "hack"], 0, ["crack", "hack", "smack"]), ([], 3, [])],
)
def test_the_sequence_follows_a_ruling_on_progress(first_moves, progress, remaining_moves):
    settings = {"test": "failure", "sequence": "crack, hack, smack"}
    game = hackdsl.load("crack-hack-smack").start(None, settings)
    for move in first_moves:
        game.move(move)
    game.set("progress", progress)
    for move in remaining_moves:
        game.move(move)
    assert (game.outcome, get_var_value(game, "errors")) == ("opened", 0)


@pytest.mark.parametrize("name", ["crack-hack-smack", "twist-tap-turn"])
def test_filling_the_clock_of_errors_ends_the_game(name):
    game = hackdsl.load(name).start(None, {"test": "failure"})
    game.set("errors", 2)
    assert game.outcome == "locked"
