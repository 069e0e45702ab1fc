"""Generated games have the value of their normal form, and their hints achieve it."""

import os

import pytest

import hackdsl
from tests.solver.brute_force import GameLimitError
from tests.solver.equilibrium.normal_form import NormalForm
from tests.solver.equilibrium.ruleset_generator import generate_ruleset_text

SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,24").split(",")))


def check_against_normal_form(seed):
    """Check the game of `seed`. Return False if it is too large, or needs no mixed strategy."""
    ruleset = hackdsl.loads(generate_ruleset_text(seed))
    odds = ruleset.odds()
    if not odds.mixed:
        assert odds.exact, odds.method
        return False
    try:
        normal_form = NormalForm(ruleset, max_games=250)
        expected = normal_form.compute_value()
    except GameLimitError:
        return False
    value = odds.win if odds.score is None else odds.score
    assert odds.exact
    assert float(value) == pytest.approx(expected, abs=1e-7)
    for side, seat in enumerate(normal_form.seats):
        probabilities = {}
        for infoset, (_, moves, games) in normal_form.choices[side].items():
            hints = games[0].hint(seat)
            assert [hint.move for hint in hints] == moves
            assert games[-1].hint(seat) == hints
            probabilities |= {(infoset, hint.move): hint.share for hint in hints}
        assert normal_form.compute_guaranteed_payoff(side, probabilities) == value
    return True


@pytest.mark.exhaustive
def test_generated_games():
    checked = []
    for seed in SEEDS:
        try:
            checked.append(check_against_normal_form(seed))
        except Exception as error:
            error.add_note(f"seed {seed}:\n{generate_ruleset_text(seed)}")
            raise
    assert sum(checked) >= len(SEEDS) // 5
