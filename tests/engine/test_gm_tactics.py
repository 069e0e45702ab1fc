"""`gm_tactics` in play and simulation, and the refusal of `tactics` that rate only the GM."""

import pytest

import hackdsl

RULES = """
hackdsl: 1
vars: {total: 0}
states:
  give:
    for: me in [wolf, player]
    seat: player if me == player else gm
    actions:
      bite:
        args: {n: 1..4}
        when: me == wolf
        set: {total: n}
      wait: {}
    go: high
outcomes:
  high: {win: true}
gm_tactics:
  - {action: bite, when: n > 2}
tactics:
  by guard: {bite: 1}
  by rating: {wait: 1 if me == wolf else none}
  patient: {wait: 1}
"""


def test_play_draws_from_highest_rated_moves():
    ruleset = hackdsl.loads(RULES)
    totals = {
        ruleset.start(seed=seed, gm_plays=False).view("gm")["vars"]["total"]["value"]
        for seed in range(20)
    }
    assert totals == {3, 4}


@pytest.mark.parametrize("tactics", ["by guard", "by rating"])
def test_tactics_for_gm_are_refused(tactics):
    with pytest.raises(hackdsl.InputError, match="only the GM's moves") as caught:
        hackdsl.loads(RULES).odds(tactics=tactics)
    assert "gm_tactics" in caught.value.hint


def test_tactics_for_player_are_accepted():
    assert hackdsl.loads(RULES).odds(tactics="patient").win == 1
