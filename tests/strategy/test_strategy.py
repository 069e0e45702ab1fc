"""Fitted rules: their figures, their coverage, and what they may read."""

from fractions import Fraction

import pytest

import hackdsl
from hackdsl.convert import export
from tests.cli.support import run_cli
from tests.solver.ruleset_generator import generate_ruleset_text

# Stop on a total of 4 or more: 1 to 3 must draw again, and a total above 6 loses.
DRAW = """
hackdsl: 1
vars: {total: 0}
states:
  turn:
    actions:
      draw: {set: {total: total + 1d4}}
      stop: {go: won if 1d6 <= total else lost}
outcomes:
  won: {win: true}
  lost: {once: total > 6}
"""
DUEL = """
hackdsl: 1
seats: [north, south]
vars:
  pile: 6
  me: north
states:
  turn:
    seat: me
    actions:
      take:
        args: {number: 1..2}
        when: number <= pile
        set: {pile: pile - number}
        go: (won if me == north else lost) if pile == 0 else swap
  swap: {set: {me: south if me == north else north}, go: turn}
outcomes:
  won: {win: true}
  lost: {}
"""
DOORS = """
hackdsl: 1
vars:
  prize: {start: 1d3, secret: true}
  clue: reveal(prize if 1d6 > 1 else 1d3)
states:
  choose:
    actions:
      open:
        args: {door: 1..3}
        go: won if door == prize else lost
outcomes:
  won: {win: true}
  lost: {}
"""


def load_variant(text, strategy):
    return hackdsl.loads(strategy.format_variant("base"), others={"base": text})


def compute_draw_value(select, total=0):
    if total > 6:
        return Fraction(0)
    draw = sum(compute_draw_value(select, total + face) for face in range(1, 5)) / 4
    return select(draw, Fraction(total, 6))


def test_threshold_matches_hand_written_recursion():
    strategy = hackdsl.loads(DRAW).strategy()
    assert strategy.simple.win == strategy.best.win == compute_draw_value(max)
    assert strategy.random.win == compute_draw_value(lambda draw, stop: (draw + stop) / 2)
    assert strategy.gap_closed == 1
    assert len(strategy.rules) == 1
    assert strategy.to_json()["rules"] == [strategy.rules[0].to_json()]


@pytest.mark.parametrize("rule_count", [0, 1, 2])
def test_rules_leave_no_choice_to_another_policy(rule_count):
    strategy = hackdsl.load("push-your-luck").strategy(rules=rule_count)
    variant = hackdsl.loads(strategy.format_variant("push-your-luck"))
    assert len(strategy.rules) <= rule_count
    assert variant.odds(tactics="simple").win == strategy.simple.win
    # A choice that the rules left open would be played differently for the opposite goal.
    opposite = variant.odds(tactics="simple", goal=["melted", "locked_out"])
    assert opposite.outcomes == strategy.simple.outcomes


@pytest.mark.parametrize("seed", [2, 4, 5, 8, 9, 12])
def test_rules_decide_every_choice_of_a_generated_game(seed):
    text = generate_ruleset_text(str(seed), secrets=seed % 2 == 0)
    strategy = hackdsl.loads(text).strategy(rules=2)
    variant = load_variant(text, strategy)
    assert strategy.random.win < strategy.simple.win <= strategy.best.win
    for outcome, probability in strategy.simple.outcomes.items():
        # Only an opponent may still respond to the goal.
        if len(set(variant.describe()["seats"].values())) == 1:
            assert variant.odds(tactics="simple", goal=[outcome]).win == probability
    assert variant.odds(tactics="simple").win == strategy.simple.win


def test_rules_do_not_bind_an_opponent():
    strategy = hackdsl.loads(DUEL).strategy(settings={"pile": 5})
    assert strategy.simple.win == 1
    # North must leave 3, and then take the rest: one move in two, and one in two after a take of 1.
    assert strategy.random.win == Fraction(1, 4)
    assert all("me == north" in rule.when for rule in (*strategy.rules, *strategy.otherwise))
    assert load_variant(DUEL, strategy).odds(tactics="simple").win == 0


def test_rules_read_a_clue_but_no_secret():
    strategy = hackdsl.loads(DOORS).strategy()
    assert strategy.simple.win == Fraction(5, 6) + Fraction(1, 18)
    assert "prize" not in strategy.format_variant("base")


def test_rules_are_not_fitted_to_a_secret_that_the_gm_set():
    ruleset = hackdsl.loads(DOORS)
    assert ruleset.strategy(settings={"prize": 3}).steps == ruleset.strategy().steps


def test_counter_is_minimised():
    text = """
hackdsl: 1
vars: {throws: 0, sixes: 0}
states:
  throw:
    actions:
      both: {set: {throws: throws + 1, sixes: count(2d6 == 6)}}
      rest: {set: {throws: throws + 1, sixes: sixes + count((2 - sixes)d6 == 6)}}
outcomes:
  done: {once: sixes == 2}
"""
    strategy = hackdsl.loads(text).strategy(minimise="throws", budget=1_000_000)
    assert (strategy.objective, strategy.simple.score) == ("score", Fraction(96, 11))
    with pytest.raises(hackdsl.InputError, match="no win or score"):
        hackdsl.loads(text).strategy()


@pytest.mark.parametrize(
    ("name", "code"),
    [("honeypot", "mixed"), ("keys-and-locks", "formula"), ("password-terminal", "memory")],
)
def test_limitations_are_reported(name, code):
    assert list(hackdsl.load(name).strategy(rules=1).limitations) == [code]


def test_game_with_no_choice_needs_no_rules():
    strategy = hackdsl.loads(
        "hackdsl: 1\nstates: {a: {go: won if 1d2 == 1 else lost}}\n"
        "outcomes: {won: {win: true}, lost: {}}"
    ).strategy()
    assert (list(strategy.steps), strategy.gap_closed) == ([], None)
    assert strategy.simple.win == Fraction(1, 2)


@pytest.mark.parametrize("rule_count", [-1, 1.5, "2", 21])
def test_bad_rule_count_is_refused(rule_count):
    with pytest.raises(hackdsl.HackdslError, match="rules"):
        hackdsl.loads(DRAW).strategy(rules=rule_count)


def test_out_writes_a_variant_of_the_scene(tmp_path):
    base, out = tmp_path / "draw.hack.yaml", tmp_path / "simple.hack.yaml"
    base.write_text(DRAW + "scenes: {first: {}, late: {vars: {total: 2}}}\n")
    result = run_cli("strategy", base, "--scene", "late", "--out", out, "--json").json
    odds = run_cli("odds", out, "--scene", "late", "--tactics", "simple", "--json").json
    assert odds["win"] == result["simple"]["win"] == str(compute_draw_value(max, 2))
    assert "holds a ruleset" in run_cli("strategy", base, "--out", base).err
    assert "close 100% of the gap" in run_cli("strategy", base).out


def test_handout_includes_the_rules_unless_they_reveal_a_secret():
    handout = export(hackdsl.loads(DRAW), "markdown", strategy=True).text
    assert "## A simple strategy" in handout
    assert "when total" in handout
    fixed = hackdsl.loads(DOORS.replace("start: 1d3", "start: 2"))
    assert "strategy" not in export(fixed, "markdown", strategy=True).text
    assert "strategy" in export(fixed, "markdown", strategy=True, spoilers=True).text
