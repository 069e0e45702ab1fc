"""Odds, hints, bots and simulations of games that are past the budget."""

import pytest

import hackdsl
from hackdsl.solver.portfolio import force_methods

pytestmark = pytest.mark.slow

BUDGET = 300_000
# Six dice make far too many positions, though only the first matters.
WIDE = """
hackdsl: 1
seats: [ann]
vars:
  a: 1d20
  b: 1d20
  c: 1d20
  d: 1d20
  e: 1d20
  f: 1d20
  SECRET
states:
  call:
    actions:
      high: {go: won if a + 1d2 > 11 else lost}
      low: {go: won if a + 1d2 <= 11 else lost}
      guess: {go: won if reveal(a * b * c * d * e * f * coin == 23) else lost}
outcomes: {won: {win: true}, lost: {}}
tactics: {always_high: {high: 1}}
"""
OPEN = WIDE.replace("SECRET", "coin: 1d2")
HIDDEN = WIDE.replace("SECRET", "coin: {start: 1d2, secret: true}")
# The call is sure unless the first die is 10, which is a toss-up.
BEST = 39 / 40


@pytest.mark.parametrize("text", [OPEN, HIDDEN], ids=["open", "hidden"])
def test_odds_are_found(text):
    odds = hackdsl.loads(text).odds(budget=BUDGET)
    assert odds.win == pytest.approx(BEST, abs=0.03)
    assert odds.bounds["win"][0] <= BEST <= odds.bounds["win"][1]
    assert set(odds.to_json()["intervals"]) == {"win", "won", "lost"}


def test_tactics_are_measured_beside_found_play():
    odds = hackdsl.loads(OPEN).odds(tactics="always_high", budget=BUDGET)
    low, high = odds.bounds["win"]
    assert low <= 21 / 40 <= high < low + 0.1
    assert odds.best.win > 0.9


def test_hints_play_each_move_out():
    waiting = OPEN.replace("      guess:", "      wait: {go: throw}\n      guess:").replace(
        "outcomes:",
        "  throw:\n    set: {a: 1d20, b: 1d20, c: 1d20, d: 1d20, e: 1d20, f: 1d20}\n"
        "    go: call if 1d2 == 1 else lost\noutcomes:",
    )
    game = hackdsl.loads(waiting).start(faces=[3] * 6 + [1])
    hints = {hint.move: hint for hint in game.hint(budget=BUDGET)}
    assert (hints["high"].win, hints["low"].win, hints["guess"].win) == (0, 1, 0)
    assert hints["wait"].win == pytest.approx(BEST / 2, abs=0.04)
    assert [move for move, hint in hints.items() if hint.best] == ["low"]
    assert all(hint.bounds[0] <= hint.win <= hint.bounds[1] for hint in hints.values())


def test_ctrl_c_gives_the_best_answer_so_far():
    def interrupt_once(fraction):
        fractions.append(fraction)
        if len(fractions) == 3:
            raise KeyboardInterrupt

    fractions = []
    with force_methods("learned"), pytest.raises(hackdsl.Interrupted) as stop:
        hackdsl.loads(OPEN).odds(budget=BUDGET, progress=interrupt_once)
    odds = stop.value.odds
    assert odds.method.startswith("stopped early")
    assert odds.bounds["win"][0] <= BEST and odds.win > 0.45


def test_a_bot_plays_on_its_own_view(monkeypatch):
    monkeypatch.setattr("hackdsl.api.games.Budget", lambda _: hackdsl.limits.Budget(BUDGET))
    ruleset = hackdsl.loads(HIDDEN)
    for first, coin, move in ((2, 1, "low"), (19, 2, "high")):
        game = ruleset.start(faces=[first] + [9] * 5 + [coin], bots={"ann": "best"})
        assert [event["move"] for event in game.events("gm") if event["event"] == "move"] == [move]


# Each turn shuffles a deck, so that even a few games are a great deal of work.
LONG = """
hackdsl: 1
vars: {deck: shuffle(1..52), total: 0, turn: 0}
states:
  play:
    actions:
      top: {set: {deck: shuffle(deck), total: "total + deck[0]", turn: turn + 1}}
      second: {set: {deck: shuffle(deck), total: "total + deck[1]", turn: turn + 1}}
    go: play if turn < 30000 else won if total % 3 == 0 else lost
outcomes: {won: {win: true}, lost: {}}
"""


def test_a_small_budget_stops_found_play():
    ruleset = hackdsl.loads(LONG)
    odds = ruleset.odds(budget=1_000)
    assert "random play" in odds.method and odds.bounds["win"][0] <= 1 / 3
    with pytest.raises(hackdsl.BudgetError, match="finding play"):
        ruleset.start(seed=1).hint(budget=1_000)


def test_random_play_says_when_it_cut_long_games_short():
    odds = hackdsl.loads(LONG).odds(budget=1_000)
    assert odds.outcomes["unending"] == 1 and odds.bounds["win"] == (0, 1)
    assert "unending after 1,000 steps" in odds.method
