"""Allies, the GM, and dice, in games that need mixed strategies."""

from fractions import Fraction

import pytest

import hackdsl

PINCER = """
hackdsl: 1
seats: {ada: {side: crew}, bo: {side: crew}, ice: {}}
vars:
  at: {each: "who in [ada, bo, ice]", start: 0}
  edge: 0
states:
  choose:
    for: me in [ada, bo, ice]
    together: true
    seat: me
    actions:
      door: {args: {n: 1..2}, set: {"at[me]": n}}
    go: won if TEST else lost
outcomes:
  won: {win: true}
  lost: {}
"""

PENNIES = """
hackdsl: 1
seats: [seeker, hider]
vars:
  coin: {start: 0, secret: [hider]}
  luck: 0
  heard: 0
states:
  hide:
    seat: hider
    actions:
      put: {to: hider, args: {hand: 1..2}, set: {coin: hand}, go: between}
  between: BETWEEN
  seek:
    actions:
      call: {args: {hand: 1..2}, go: won if hand == coin or luck > 0 else lost}
outcomes:
  won: {win: true}
  lost: {}
"""


def load_pennies(between):
    return hackdsl.loads(PENNIES.replace("BETWEEN", between))


def play_moves(ruleset, *moves, **options):
    game = ruleset.start(**options)
    for move in moves:
        game.move(move)
    return game


def test_allies_of_whom_one_mixes():
    ruleset = hackdsl.loads(PINCER.replace("TEST", "at[ada] == 2 and at[bo] != at[ice]"))
    assert ruleset.odds().win == Fraction(1, 2)
    game = ruleset.start()
    assert [hint.share for hint in game.hint("ada")] == [0, 1]
    before = game.hint("bo")
    assert [hint.share for hint in before] == [Fraction(1, 2)] * 2
    game.move("door 1", "ice")
    assert game.hint("bo") == before


@pytest.mark.exhaustive
def test_allies_who_need_correlated_randomisation_get_bounds():
    # With independent randomisation, they win with probability 1/4.
    ruleset = hackdsl.loads(PINCER.replace("TEST", "at[ada] == at[bo] and at[bo] != at[ice]"))
    odds = ruleset.odds()
    low, high = odds.bounds["win"]
    assert not odds.mixed
    assert low <= Fraction(1, 4) <= high


def test_a_ruling_moves_a_public_game_to_a_new_position():
    ruleset = hackdsl.loads(PINCER.replace("TEST", "at[ada] + edge != at[ice]"))
    game = ruleset.start()
    assert max(hint.win for hint in game.hint("ada")) == Fraction(1, 2)
    game.set("edge", 1)
    assert [(hint.share, hint.win) for hint in game.hint("ada")][1] == (1, 1)


def test_a_noisy_signal_updates_the_strategy():
    guess = "let: {guess: coin if 1d3 > 1 else 3 - coin}"
    ruleset = load_pennies(f"{{to: gm, {guess}, set: {{heard: reveal(guess)}}, go: seek}}")
    assert ruleset.odds().win == Fraction(2, 3)
    assert [hint.share for hint in play_moves(ruleset, "put 1", faces=[1]).hint()] == [0, 1]


def test_equivalent_visible_rolls_are_merged():
    ruleset = load_pennies("{let: {pool: 4d6}, set: {luck: floor(count(pool == 6) / 4)}, go: seek}")
    assert ruleset.odds().win == (1 + Fraction(1, 6**4)) / 2
    assert [hint.win for hint in play_moves(ruleset, "put 1", faces=[5, 2, 6, 1]).hint()] == [
        0.5,
        0.5,
    ]
    assert [hint.win for hint in play_moves(ruleset, "put 1", faces=[6, 6, 6, 6]).hint()] == [1, 1]


def test_exploding_dice_give_proven_bounds():
    odds = load_pennies("{set: {luck: 1 if 1d6! > 6 else 0}, go: seek}").odds()
    low, high = odds.bounds["win"]
    assert low <= Fraction(7, 12) <= high < low + 1e-9


def test_the_gm_chooses_uniformly():
    ruleset = load_pennies("{seat: gm, actions: {help: {set: {luck: 1}}, pass: {}}, go: seek}")
    assert ruleset.odds().win == Fraction(3, 4)
    game = play_moves(ruleset, "put 2", "pass", gm_plays=True)
    assert [hint.share for hint in game.hint()] == [Fraction(1, 2)] * 2


def test_a_hidden_ruling_changes_no_hint_and_an_open_one_ends_them():
    game = play_moves(load_pennies("{go: seek}"), "put 2")
    before = game.hint()
    game.set("coin", 1)
    assert game.hint() == before
    game.set("luck", 1)
    with pytest.raises(hackdsl.MoveError, match="no hint"):
        game.hint()


def test_bots_mix():
    ruleset = load_pennies("{go: seek}")
    bots = {"hider": "best"}
    outcomes = [play_moves(ruleset, "call 1", seed=seed, bots=bots).outcome for seed in range(16)]
    assert set(outcomes) == {"won", "lost"}
