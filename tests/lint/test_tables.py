"""Gaps, unreachable rows and infinitely recursive tables."""

from itertools import product

import pytest

from tests.lint.support import get_codes, get_diagnostics, get_single_diagnostic

D6 = range(1, 7)
ROLLS = {
    "1d6": set(D6),
    "2d6": {a + b for a, b in product(D6, D6)},
    "3d6kh2": {sum(sorted(dice)[1:]) for dice in product(D6, D6, D6)},
    "1d6*10 + 1d6": {a * 10 + b for a, b in product(D6, D6)},
    "2*1d6 - 5": {2 * a - 5 for a in D6},
    "4dF": set(range(-4, 5)),
    "1d6min3": {3, 4, 5, 6},
    "count(3d6 >= 5)": {0, 1, 2, 3},
    "d%": set(range(1, 101)),
    "1d1000": set(range(1, 1001)),
}


def build_table_text(roll, keys):
    return f"tables:\n  t:\n    roll: {roll}\n    rows:\n" + "".join(
        f"      {k}: x\n" for k in keys
    )


@pytest.mark.parametrize("roll", ROLLS)
def test_rows_are_checked_against_the_exact_range_of_their_dice(roll):
    numbers = sorted(ROLLS[roll])
    assert get_codes(build_table_text(roll, numbers)) == []
    for missing_number in numbers[0], numbers[len(numbers) // 2], numbers[-1]:
        gap = get_single_diagnostic(
            build_table_text(roll, [number for number in numbers if number != missing_number])
        )
        assert (gap.code, gap.severity) == ("table-gap", "error")
        assert f"no row for {missing_number}," in gap.message
    for extra in numbers[0] - 1, numbers[-1] + 1:
        row = get_single_diagnostic(build_table_text(roll, [*numbers, extra]))
        assert (row.code, row.severity, row.span.text) == ("unreachable-row", "warning", str(extra))


def test_exploding_dice_need_an_open_end_and_never_show_their_top_face():
    assert get_codes(build_table_text("1d6!", ["1-5", "7+"])) == []
    assert (
        "no row for 13" in get_single_diagnostic(build_table_text("1d6!", ["1-5", "7-12"])).message
    )


def test_a_roll_is_tried_across_its_inputs():
    text = "inputs: {luck: {range: 0..2, default: 0}}\n" + build_table_text(
        "1d6 + luck", ["1-3", "4-7"]
    )
    assert (
        "no row for 8, which '1d6 + luck' can give when luck is 2"
        in get_single_diagnostic(text).message
    )


OPTIONS = """
    inputs: {make: {options: [cheap, plain, fine], default: plain}}
    tables: {target: {gives: number, rows: {cheap: 3, plain: 5}}}
    states:
      dial:
        let: {special: make == fine}
        go: won if %s 1d6 >= target(make) else lost
"""


def test_an_option_with_no_row():
    diagnostic = get_single_diagnostic(OPTIONS % "special and false or")
    assert (diagnostic.code, diagnostic.severity, diagnostic.span.text) == (
        "missing-row",
        "error",
        "target(make)",
    )


@pytest.mark.parametrize("guard", ["special or", "not special and", "make != fine and special or"])
def test_an_option_that_is_dealt_with_first_needs_no_row(guard):
    assert ("missing-row" in get_codes(OPTIONS % guard)) == guard.startswith("make")


def test_a_key_worked_out_in_play_is_caught_with_its_replay():
    diagnostic = get_single_diagnostic("""
        inputs: {skill: {range: 0..5, default: 0}}
        tables: {prize: {gives: truth, rows: {2-8: false, 9-16: true}}}
        states:
          try:
            let: {total: 2d6 + skill}
            go: won if prize(total) else lost
    """)
    assert diagnostic.code == "failed-lookup"
    assert "--set skill=5 --faces 6,6" in diagnostic.hint


def test_a_row_that_only_a_lookup_reaches_is_in_use():
    assert (
        get_codes(build_table_text("1d6", ["1-6", "7+"]) + "functions: {lucky: t(1d6 + 1)}") == []
    )


def test_tables_that_roll_each_other_need_a_row_that_stops():
    text = """
        tables:
          a: {roll: 1d2, rows: {1: "{roll(b)}", 2: "{roll(a)} {roll(c)}"}}
          b: {roll: 1d2, rows: {1: "{roll(a)}", 2: "%s"}}
          c: {rows: {one: Stop.}}
    """
    assert "'a' and 'b' roll each other" in get_single_diagnostic(text % "{roll(b)}").message
    assert get_codes(text % "{roll(c)}") == []


def test_the_row_that_stops_must_be_reachable():
    text = "tables: {a: {roll: 1d2, rows: {1-2: '{roll(a)}', 3: Stop.}}}"
    assert get_codes(text) == ["endless-table", "unreachable-row"]


def test_a_variant_that_changes_the_dice_gets_a_gap_diagnostic():
    (gap,) = get_diagnostics(
        "extends: base\ntables: {t: {roll: 1d8}}", build_table_text("1d6", ["1-6"])
    )
    assert "no row for 7-8" in gap.message
