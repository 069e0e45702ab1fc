"""Dice distributions are cached between queries."""

import pytest

import hackdsl
from hackdsl.dice import exact

RULES = """
hackdsl: 1
inputs: {needed: 40}
states: {roll: {go: "made if 13d11kh5 >= needed else missed"}}
outcomes: {made: {win: true}, missed: {}}
"""


def test_a_second_setting_hits_the_cache_and_charges_the_budget(monkeypatch):
    ruleset = hackdsl.loads(RULES)
    assert 0 < ruleset.odds().win < 1
    monkeypatch.setattr(
        exact,
        "compute_total_distribution",
        lambda *_: pytest.fail("the distribution was recomputed"),
    )
    assert ruleset.odds(settings={"needed": 5}).win == 1
    with pytest.raises(hackdsl.HackdslError):
        ruleset.odds(budget=50, exact=True)
