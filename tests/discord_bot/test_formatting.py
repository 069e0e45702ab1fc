from fractions import Fraction

import pytest

from hackdsl import Odds
from hackdsl.discord_bot.formatting import format_odds

THIRD = Fraction(1, 3)


@pytest.mark.parametrize(
    ("win", "fields", "expected"),
    [
        (1 - Fraction(1, 10**9), {}, ">99.99%"),
        (THIRD, {"bounds": {"win": (Fraction(1, 6), THIRD)}}, "~33.33% (16.66% to 33.34%)"),
        (2 * THIRD, {"qualifiers": {"win": "at least"}}, "at least 66.66%"),
        (THIRD, {"qualifiers": {"win": "at most"}}, "at most 33.34%"),
        (Fraction(0), {"qualifiers": {"win": "unknown"}}, "unknown"),
    ],
)
def test_rounding_never_claims_more_than_is_known(win, fields, expected):
    odds = Odds(win, {}, ("won",), "the budget ran out" if fields else None, **fields)
    assert format_odds(odds)[1] == f"win: {expected}"
