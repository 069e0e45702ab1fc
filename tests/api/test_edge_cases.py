"""Edge cases in which an optimisation could give wrong odds, leak a secret or change a save."""

from fractions import Fraction
from pathlib import Path

import pytest

import hackdsl

CODE = "vars: {code: {start: 1d6, secret: true}}\n"
KEYPAD = "{actions: {guess: {args: {n: 1..6}, go: won if n == code else lost}}}"


def load_ruleset(text):
    return hackdsl.loads(f"hackdsl: 1\n{text}\noutcomes: {{won: {{win: true}}, lost: {{}}}}")


def test_a_hint_leaks_no_secret_in_a_state_that_only_a_ruling_reaches():
    rules = load_ruleset(
        f"{CODE}states:\n  hall: {{actions: {{leave: {{go: lost}}}}}}\n  pad: {KEYPAD}"
    )
    game = rules.start(faces=[4])
    game.go("pad")
    assert {hint.win for hint in game.hint()} == {Fraction(1, 6)}


def test_no_hint_reveals_which_indistinguishable_state_a_ruling_chose():
    game = load_ruleset(f"{CODE}states:\n  pad: {KEYPAD}\n  twin: {KEYPAD}").start()
    game.go("twin")
    with pytest.raises(hackdsl.MoveError, match="give away"):
        game.hint()


def test_only_the_gm_reads_a_secret_in_an_error():
    game = load_ruleset(
        f"{CODE}tables: {{t: {{rows: {{1-3: Low}}}}}}\n"
        "states: {pad: {actions: {try: {say: '{reveal(t(code + 70))}'}}}}"
    ).start(faces=[6])
    for seat in ("gm", "player", None):
        with pytest.raises(hackdsl.PlayError) as caught:
            game.move("try", seat)
        assert ("76" in str(caught.value)) == (seat == "gm")


def test_an_error_at_one_setting_stops_both_odds_and_play():
    rules = load_ruleset(
        "inputs: {level: 1, hard: true}\ntables: {t: {gives: number, rows: {1-3: 4}}}\n"
        "states: {a: {go: won if 1d6 >= (t(level) if hard else 2) else lost}}"
    )
    for attempt in (rules.start, rules.odds):
        with pytest.raises(hackdsl.PlayError, match="no row for '9'"):
            attempt(settings={"level": 9})


@pytest.mark.parametrize("budget", [300, 1000, 3000])
def test_bounds_hold_against_a_secret_that_was_set(budget):
    vault = hackdsl.load(Path(__file__).parents[1] / "data" / "vault.hack.yaml")
    odds = vault.odds(settings={"notch": 1}, budget=budget)
    # Best play guesses 2, observes "lower", and then opens the vault.
    assert odds.bounds.get("win", (odds.win, odds.win))[1] == 1


def test_an_outcome_called_win_is_not_mistaken_for_the_goal():
    rules = hackdsl.loads(
        "hackdsl: 1\nstates: {a: {let: {die: 1d6!}, go: crit if die > 5 else win}}\n"
        "outcomes: {crit: {win: true}, win: {win: true}}"
    )
    with pytest.raises(hackdsl.InputError, match="rename"):
        rules.odds()


def test_a_range_that_reads_another_var_holds_for_a_setting():
    rules = load_ruleset("vars: {cap: 3, x: {start: 0, range: 0..cap}}\nstates: {a: {go: won}}")
    with pytest.raises(hackdsl.InputError, match="from 0 to 3"):
        rules.start(settings={"x": 9})


def test_strings_with_quotes_and_commas_survive_a_save():
    game = load_ruleset(
        """vars: {got: '"a" + "b"', all: '[got]'}
states:
  a:
    actions:
      cut:
        args:
          what: {options: '["red", "red wire"]'}
          part: {options: [wire, pipe], default: wire}
        set: {all: "all + [what]"}"""
    ).start()
    game.set("got", '"none"')
    game.set("all", ['it\'s "x", y'])
    game.move("cut red")
    variables = hackdsl.restore(game.save()).view("gm")["vars"]
    assert (variables["got"]["value"], variables["all"]["value"]) == (
        "none",
        ['it\'s "x", y', "red"],
    )
