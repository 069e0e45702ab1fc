"""Scores, tactics and ties, each compared with a value computed by hand."""

from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

import hackdsl

BET = """
hackdsl: 1
vars: {coins: 0}
score: coins
states:
  table:
    actions:
      safe: {set: {coins: 1}, go: home}
      bold:
        cases:
          lucky: {when: 1d4 == 4, set: {coins: 10}, go: home}
          unlucky: {go: broke}
outcomes:
  home: {win: true}
  broke: {}
tactics:
  timid: {safe: 1}
"""
PAIR = """
hackdsl: 1
vars: {throws: 0, sixes: 0}
states:
  throw:
    actions:
      wait: {}
      both:
        set: {throws: throws + 1, sixes: count(2d6 == 6)}
        go: done if sixes == 2 else throw
      rest:
        set: {throws: throws + 1, sixes: sixes + count((2 - sixes)d6 == 6)}
        go: done if sixes == 2 else throw
outcomes:
  done: {}
tactics:
  greedy: {both: 1}
"""
DIAL = """
hackdsl: 1
vars:
  notch: {start: 1d7, secret: true}
  guesses: 0
states:
  dial:
    actions:
      guess:
        args: {number: 1..7}
        set: {guesses: guesses + 1}
        say: Guess {guesses} is {"high" if reveal(number > notch) else "not high"}.
        go: opened if number == notch else dial
outcomes:
  opened: {win: true}
"""
TARGET = """
hackdsl: 1
vars: {made: 0}
score: made
states:
  sum:
    actions:
      make:
        args: {total: {formula: "[2, 3, 4]"}}
        when: total != none
        set: {made: total}
    go: done
outcomes: {done: {}}
tactics:
  modest: {make: "-abs(total - 14)"}
  keen: {make: 1}
"""
LEVERS = """
hackdsl: 1
seats: {ann: {side: crew}, bo: {side: crew}}
vars:
  pulled: {each: "who in [ann, bo]", start: 0}
states:
  pull:
    for: me in [ann, bo]
    together: true
    seat: me
    actions:
      lever: {args: {which: 1..2}, set: {"pulled[me]": which}}
    go: open if pulled[ann] == 2 and pulled[bo] == 1 else shut
outcomes: {open: {win: true}, shut: {}}
"""


def test_the_score_comes_first_unless_a_goal_is_named():
    bet = hackdsl.loads(BET)
    results = [
        (odds.win, odds.score)
        for odds in (bet.odds(), bet.odds(goal=["home"]), bet.odds(minimise="coins"))
    ]
    assert results == [(Fraction(1, 4), Fraction(5, 2)), (1, 1), (1, 1)]
    assert bet.odds(maximise="-coins").score == -1


def test_tactics_odds_include_best_play_odds():
    assert hackdsl.loads(BET).odds(tactics="timid").to_json() == {
        "exact": True,
        "win": "1",
        "outcomes": {"home": "1", "broke": "0"},
        "goal": ["home"],
        "score": "1",
        "best": {
            "exact": True,
            "win": "1/4",
            "outcomes": {"home": "1/4", "broke": "3/4"},
            "goal": ["home"],
            "score": "5/2",
        },
    }


def test_hints_give_each_move_its_score():
    game = hackdsl.loads(BET).start()
    assert [(hint.move, hint.win, hint.score, hint.best) for hint in game.hint()] == [
        ("safe", 1, 1, False),
        ("bold", Fraction(1, 4), Fraction(5, 2), True),
    ]
    assert [hint.move for hint in game.hint(goal=["home"]) if hint.best] == ["safe"]


def test_a_minimised_counter_is_exact_in_a_loop_and_play_terminates():
    odds = hackdsl.loads(PAIR).odds(minimise="throws", tactics="greedy")
    # The expected maximum of two geometric waits for a six is 6 + 6 - 36/11.
    assert (odds.exact, odds.score, odds.best.score) == (True, 36, Fraction(96, 11))


def test_a_hint_adds_what_has_been_counted_so_far():
    game = hackdsl.loads(PAIR + "score: -throws").start(faces=[6, 1, 2])
    game.move("rest")
    game.move("rest")
    assert [(hint.move, hint.score) for hint in game.hint() if hint.best] == [("rest", -8)]


def test_a_counter_is_exact_beside_a_secret():
    odds = hackdsl.loads(DIAL).odds(minimise="guesses", of="guesses")
    assert (odds.exact, odds.score) == (True, Fraction(1 + 2 * 2 + 4 * 3, 7))
    assert odds.of.outcomes == {1: Fraction(1, 7), 2: Fraction(2, 7), 3: Fraction(4, 7)}
    assert not odds.of.tied


def test_maximising_an_unbounded_counter_is_an_error():
    with pytest.raises(hackdsl.InputError, match="for ever"):
        hackdsl.loads(DIAL).odds(maximise="guesses")


def test_the_mean_of_a_counter_is_exact_though_its_tail_is_truncated():
    spread = hackdsl.loads(PAIR).odds(of="2 * throws + 1", minimise="throws").of
    assert (spread.exact, spread.is_mean_exact) == (False, True)
    assert spread.mean == 2 * Fraction(96, 11) + 1


def test_a_measure_reports_when_it_depends_on_a_tie():
    dial = hackdsl.loads(DIAL)
    assert dial.odds(of="guesses").of.to_json()["tied"]
    assert dial.simulate(of="guesses", games=10).of.tied
    assert not dial.odds(of="notch").of.tied


def test_a_measure_that_depends_on_play_requires_an_objective():
    pair = hackdsl.loads(PAIR)
    for query in (pair.odds, partial(pair.simulate, games=10)):
        with pytest.raises(hackdsl.InputError, match="--maximise"):
            query(of="throws")
    assert pair.odds(of="sixes").of.outcomes == {2: 1}


def test_tactics_may_rate_a_formula_by_its_value():
    target = hackdsl.loads(TARGET)
    assert [target.odds(tactics=tactics).score for tactics in ("modest", "keen")] == [14, 24]
    assert target.simulate(tactics="modest", games=5).score == 14


def test_simulated_scores_and_measures():
    tally = hackdsl.loads(PAIR).simulate(minimise="throws", of="throws", games=3000, seed=2)
    low, high = tally.score_interval
    assert low < 96 / 11 < high < low + 0.6
    assert abs(tally.of.outcomes[1] - Fraction(1, 36)) < 0.01


def test_exploding_dice_give_an_estimate_of_an_unbounded_score():
    odds = hackdsl.loads(BET.replace("coins: 10", "coins: 1d6!")).odds()
    assert not odds.exact and "score" not in odds.bounds
    assert float(odds.to_json()["score"]) == pytest.approx(1.05)


def test_allies_who_choose_together_agree_beforehand_and_learn_nothing_from_a_hint():
    levers = hackdsl.loads(LEVERS)
    assert levers.odds().to_json()["win"] == "1"
    for choice in ("lever 1", "lever 2"):
        game = levers.start()
        assert [(hint.move, hint.win) for hint in game.hint("bo")] == [
            ("lever 1", 1),
            ("lever 2", 0),
        ]
        game.move(choice, "ann")
        assert [(hint.move, hint.win) for hint in game.hint("bo")] == [
            ("lever 1", 1),
            ("lever 2", 0),
        ]


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"tactics": "timd"}, "timid"),
        ({"maximise": "coins", "minimise": "coins"}, "not both"),
        ({"maximise": "coins + 1d6"}, "roll"),
        ({"maximise": "coins if coins > 0 else none"}, "is none"),
    ],
)
def test_invalid_odds_queries(options, pattern):
    with pytest.raises(hackdsl.HackdslError, match=pattern):
        hackdsl.loads(BET).odds(**options)


@pytest.mark.parametrize(
    ("example", "expected_error"),
    [
        ("odds: {score: 5/2, win: 25%}", None),
        ("tactics: timid, odds: {score: 1}", None),
        ("maximise: -coins, odds: {score: -1.5..-0.5}", None),
        ("of: coins * 2, mean: 5", None),
        ("of: coins > 0, mean: 25%", None),
        ("vary: {coins: 0..3}, odds: {score: 2.5..4.75}", None),
        ("vary: {coins: 0..3}, odds: {score: 2.5..4}", "at coins=3: the mean score is 4.75 (19/4)"),
        ("of: coins, mean: 2.4", "the mean of 'coins' is 2.5 (5/2), not 2.4"),
        ("of: coin, mean: 1", "nothing is called 'coin'"),
        ("odds: {score: high}", "'high' is not a mean"),
    ],
)
def test_examples(example, expected_error, tmp_path):
    path = tmp_path / "bet.hack.yaml"
    path.write_text(f"{BET}examples:\n  it: {{{example}}}\n")
    errors = [diagnostic for diagnostic in hackdsl.validate(path) if diagnostic.severity == "error"]
    assert [
        expected_error in diagnostic.message and diagnostic.span.line for diagnostic in errors
    ] == ([19] if expected_error else [])


def test_the_manuals_example(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "best-play.md").read_text(encoding="utf-8")
    path = tmp_path / "sixes.hack.yaml"
    path.write_text(page.split("```yaml\n")[1].split("```")[0])
    assert "mean: 36" in path.read_text()
    assert [
        diagnostic for diagnostic in hackdsl.validate(path) if diagnostic.severity == "error"
    ] == []
