"""Literal secrets and secrets set by the GM must not leak through odds or hints."""

from fractions import Fraction

import pytest

import hackdsl
from hackdsl.solver.explore.belief_tracking import BeliefTracker


def load_keypad(start, failure_target="shut", message="", extra_states=""):
    return hackdsl.loads(f"""
hackdsl: 1
vars:
  pin: {{start: "{start}", secret: true}}
states:
  keypad:
    say: "{message}"
    actions:
      press:
        args: {{digit: 0..9}}
        go: open if digit == pin else {failure_target}
{extra_states}
outcomes: {{open: {{win: true}}, shut: {{}}}}
""")


def load_with_secret(start):
    return hackdsl.loads(f"""
hackdsl: 1
vars:
  first: {{start: 1d2, secret: true}}
  held: {{start: "{start}", secret: true}}
states: {{only: {{go: done}}}}
outcomes: {{done: {{}}}}
""")


RISK = "go: keypad if 1d2 == 1 else shut"
GUARD = """
hackdsl: 1
vars:
  skill: {start: 4, secret: true}
states:
  gate:
    actions:
      stroll: {go: past if 1d6 > skill else caught}
      sneak: {go: past if 1d6 + 1 > skill else caught}
outcomes: {past: {win: true}, caught: {}}
"""
ROSTER = """
hackdsl: 1
tables:
  doors: {ask: Which are locked?, secret: true, gives: truth, rows: {left: true, right: false}}
states:
  hall:
    actions:
      try: {args: {door: {options: doors}}, go: stuck if doors(door) else through}
outcomes: {through: {win: true}, stuck: {}}
"""
WHICH_WAY = """
hackdsl: 1
vars:
  side: {start: left, options: [left, right], secret: true}
states:
  watch:
    seat: gm
    actions:
      wait: {go: guess}
      sneak: {to: [gm], set: {side: right}, go: ready}
  ready:
    actions:
      wait: {go: guess}
  guess:
    actions:
      left: {go: found if side == left else lost}
      right: {go: found if side == right else lost}
outcomes: {found: {win: true}, lost: {}}
"""


def get_win_probabilities(game):
    return {hint.move: hint.win for hint in game.hint()}


@pytest.mark.parametrize("players_move", ["wait", "stay"])
def test_an_observed_move_is_attributed_to_its_seat(players_move):
    text = WHICH_WAY.replace(
        "  wait: {go: guess}\n  guess", f"  {players_move}: {{go: guess}}\n  guess"
    )
    game = hackdsl.loads(text).start()
    game.move("wait")
    assert get_win_probabilities(game) == {"left": 1, "right": 0}
    game.undo()
    game.move("sneak")
    game.move(players_move)
    assert get_win_probabilities(game) == {"left": 0, "right": 1}


@pytest.mark.parametrize(
    "ruleset",
    [
        load_keypad(7),
        load_keypad(0),
        load_keypad("3 + 4", "keypad"),
        load_keypad(7, message="It is {'odd' if reveal(pin % 2 == 1) else 'even'}."),
        load_keypad(7, "reset", extra_states=f"  reset: {{set: {{pin: 1d10 - 1}}, {RISK}}}"),
        hackdsl.loads(ROSTER),
    ],
)
def test_a_literal_secret_gives_an_upper_bound_and_no_hint(ruleset):
    odds = ruleset.odds()
    assert (odds.exact, odds.win, odds.bounds["win"]) == (False, 1, (0, 1))
    for method in (odds.method, ruleset.simulate(games=5).method):
        assert "ceiling" in method and "roll the secret, then fix it with --set" in method
    with pytest.raises(hackdsl.MoveError, match="typed in"):
        ruleset.start().hint()


def test_an_overridden_literal_secret_gives_the_same_upper_bound():
    assert load_keypad(7).odds(settings={"pin": 3}).to_json() == load_keypad(3).odds().to_json()


def test_a_revealed_literal_secret_is_public():
    ruleset = load_keypad(7, message="It is {reveal(pin)}.")
    assert ruleset.odds().exact
    for settings, move in (({}, "press 7"), ({"pin": 3}, "press 3")):
        assert [hint.move for hint in ruleset.start(settings=settings).hint() if hint.best] == [
            move
        ]


def test_a_literal_secret_that_changes_only_the_figures_gives_no_hint():
    guard = hackdsl.loads(GUARD)
    assert (guard.odds().exact, guard.odds().win) == (False, Fraction(1, 2))
    with pytest.raises(hackdsl.MoveError, match="typed in"):
        guard.start().hint()


@pytest.mark.parametrize(
    ("start", "possible", "impossible", "hint"),
    [
        ("1d4", "4", "77", "it can be 1 to 4"),
        ("2d6", "7", "1", "it can be 2 to 12"),
        ("2 * 1d3", "6", "3", "it can be 2, 4 or 6"),
        ("first + 10", "12", "13", "it can be 11 or 12"),
        ("draw(1..50, 3)", "9, 2, 40", "9, 9, 40", "it is 3 drawn from 1 to 50"),
        (
            "[1d8 + 0 for n in 1..12]",
            "1," * 11 + "8",
            "1," * 11 + "9",
            "in item 12, it can be 1 to 8",
        ),
        ("[one_of(1..8) for n in 1..7]", "1," * 6 + "8", "1, 2", "it has 7 items"),
    ],
)
def test_a_rolled_secret_cannot_be_set_to_what_it_never_rolls(start, possible, impossible, hint):
    ruleset = load_with_secret(start)
    assert ruleset.odds(settings={"held": possible}).exact
    for query in (ruleset.odds, ruleset.simulate):
        with pytest.raises(hackdsl.InputError) as error_info:
            query(settings={"held": impossible})
        assert (error_info.value.code, error_info.value.hint) == ("impossible-secret", hint)


def test_secrets_that_are_set_must_be_possible_together():
    with pytest.raises(hackdsl.InputError, match="it can be 11"):
        load_with_secret("first + 10").odds(settings={"first": 1, "held": 12})


def test_hints_continue_after_a_ruling_and_do_not_leak_it():
    def collect_hints(pin):
        game = load_keypad("1d4", "keypad").start(faces=[4])
        game.set("pin", pin)
        hint_history = [game.hint()]
        for digit in (1, 2, 3, 4, 1):
            game.move(f"press {digit}")
            hint_history.append(game.hint())
        return hint_history

    hint_history = collect_hints(8)
    assert hint_history == collect_hints(9)
    assert [hints[0].bounds is None for hints in hint_history] == [True] * 4 + [False] * 2


def test_a_hint_reads_only_the_turns_since_the_last(monkeypatch):
    game, updates, original_update = (
        load_keypad("1d9", "keypad").start(faces=[9]),
        [],
        BeliefTracker.update_belief,
    )
    monkeypatch.setattr(
        BeliefTracker, "update_belief", lambda *args: updates.append(1) or original_update(*args)
    )
    for digit in range(1, 9):
        game.move(f"press {digit}")
        game.hint()
    assert len(updates) == 8
    game.undo()
    game.move("press 1")
    assert [hint.move for hint in game.hint() if hint.outcome] == []


def test_odds_after_an_encounter_use_what_the_player_learnt_in_it():
    ruleset = hackdsl.loads("""
hackdsl: 1
vars:
  pin: {start: 1d4, secret: true, carry: pin}
states:
  keypad:
    actions:
      press: {args: {digit: 1..4}, go: open if digit == pin else shut}
outcomes: {open: {win: true}, shut: {}}
""")
    game, probabilities = None, []
    for digit in (1, 2):
        game = ruleset.start(after=game, faces=None if game else [3])
        game.move(f"press {digit}")
        probabilities.append(ruleset.odds(after=game).to_json()["win"])
    # The player tries the first digit that has not failed yet.
    assert probabilities == ["0", "1"]
    assert ruleset.simulate(after=game, games=20).wins == 20


@pytest.mark.parametrize(
    ("start", "step", "is_literal"),
    [
        ("codes(level)", "{}", True),
        ("7 if level == 1 else 4", "{}", True),
        ("0", "{set: {pin: 7}}", True),
        ("level", "{}", False),
        ("0", "{when: 1d2 == 1, set: {pin: 7}}", False),
    ],
)
def test_literal_secrets_are_detected_in_tables_and_steps(start, step, is_literal):
    ruleset = hackdsl.loads(f"""
hackdsl: 1
inputs: {{level: 1}}
tables: {{codes: {{gives: number, rows: {{1: 7, 2: 4}}}}}}
vars: {{pin: {{start: {start}, secret: true}}}}
steps: {{lock: {step}}}
states:
  keypad:
    do: lock
    actions:
      press: {{args: {{digit: 0..9}}, go: open if digit == pin else shut}}
outcomes: {{open: {{win: true}}, shut: {{}}}}
""")
    assert ruleset.odds().exact != is_literal
    if is_literal:
        with pytest.raises(hackdsl.MoveError, match="typed in"):
            ruleset.start().hint()
