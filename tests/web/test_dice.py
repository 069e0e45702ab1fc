"""The odds of a dice expression, as the pages draw them."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.web.support import assert_success, get_status_and_code


def fetch_dice_odds(server, expression):
    return assert_success(server.call("POST", "dice", json={"expression": expression}))


@pytest.mark.parametrize("sides", [6, 50, 51, 400])
def test_each_row_holds_the_probability_of_its_results(server, sides):
    counts = Counter(map(sum, product(range(1, sides + 1), repeat=2)))
    odds, next_result = fetch_dice_odds(server, f"2d{sides}"), 2
    for row in odds["rows"]:
        low, _, high = row["label"].partition(" to ")
        assert int(low) == next_result
        next_result = int(high or low) + 1
        for field, end in ("chance", next_result), ("at_least", 2 * sides + 1):
            assert Fraction(row[field]) * sides**2 == sum(map(counts.get, range(int(low), end)))
    assert next_result == 2 * sides + 1
    assert len(odds["rows"]) == 2 * sides - 1 if sides <= 50 else len(odds["rows"]) <= 102
    assert (odds["mean"], odds["exact"]) == (str(sides + 1), True)


def test_results_that_are_not_numbers(server):
    rows = fetch_dice_odds(server, "1d6 > 4")["rows"]
    assert [tuple(row.values()) for row in rows] == [("false", "2/3", None), ("true", "1/3", None)]
    *_, last = fetch_dice_odds(server, "[1d20, 1d20]")["rows"]
    assert (last["label"], last["chance"]) == ("anything else", "301/400")


def test_an_unbounded_roll_is_labelled_and_a_bad_one_refused(server):
    assert fetch_dice_odds(server, "1d6!")["method"]
    assert get_status_and_code(server.call("POST", "dice", json={"expression": "2d"}))[0] == 422
