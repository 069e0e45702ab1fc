"""Only best play is called best play, a floor says "at least", and a failed search is unknown."""

import csv
import io
from fractions import Fraction

import pytest

import hackdsl
from hackdsl.convert.exporting.handout_tables import format_odds_summary
from hackdsl.solver.portfolio import force_methods
from tests.cli.support import run_cli

# Best play always wins. Random play wins with probability 2 ** -length.
CORRIDOR = """
hackdsl: 1
inputs: {length: {range: 1..40, default: 40}}
vars: {distance: 0, has_fallen: false}
states:
  corridor:
    actions:
      walk: {set: {distance: distance + 1}}
      jump: {set: {has_fallen: true}}
outcomes:
  through: {once: distance == length, win: true}
  fallen: {once: has_fallen}
"""


@pytest.fixture
def corridor(tmp_path):
    path = tmp_path / "corridor.hack.yaml"
    path.write_text(CORRIDOR)
    with force_methods("random_play"):
        yield path


def run_odds(*args):
    return run_cli("odds", *args, "--budget", "1000", "--workers", "1")


def test_random_play_is_named_and_is_a_lower_bound(corridor):
    out = run_odds(corridor, "--set", "length=1").out
    assert out.splitlines()[0].endswith(": random play")
    assert "Goal (through): at least about " in out


def test_a_search_that_never_won_is_unknown(corridor):
    assert "Goal (through): unknown" in run_odds(corridor).out
    odds = hackdsl.load(corridor).odds(budget=1000)
    assert odds.to_json()["qualifiers"] == {"win": "unknown"}
    assert "the odds are unknown" in format_odds_summary(odds, "you win")


def test_a_grid_labels_each_cell(corridor):
    heading, _, first, second, *_ = run_odds(corridor, "--vary", "length=1,40").out.splitlines()
    assert heading.endswith("under random play")
    assert (first.split()[:4], second.split()[:2]) == (
        ["1", "at", "least", "about"],
        ["40", "unknown"],
    )
    text = run_odds(corridor, "--vary", "length=40", "--format", "csv").out
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["win"], row["note"].split(",")[0]) == ("", "unknown")


def test_compare_gives_no_change_between_unknown_figures(corridor):
    out = run_cli("compare", corridor, corridor, "--budget", "1000").out
    assert "Odds under random play" in out
    assert ["win", "unknown", "unknown", "unknown"] in map(str.split, out.splitlines())


def test_a_minimised_score_is_an_upper_bound(corridor):
    assert "Mean distance: at most about" in run_odds(corridor, "--minimise", "distance").out


def test_random_play_does_not_satisfy_an_example(corridor):
    corridor.write_text(CORRIDOR + "examples:\n  wrong: {odds: {win: 0%..5%}}\n")
    assert "example-failed" in [diagnostic.code for diagnostic in hackdsl.validate(corridor)]


def test_certain_decimals_are_not_printed_as_fractions(tmp_path):
    path = tmp_path / "coin.hack.yaml"
    path.write_text(CORRIDOR.replace("distance + 1}", "distance + 1, has_fallen: 1d2 == 1}"))
    with force_methods("depth_first"):
        out = run_cli("odds", path, "--set", "length=3").out
        fields = run_cli("odds", path, "--set", "length=3", "--json").json
    assert ("Goal (through): 25.00%\nNot exact" in out, "1/4" in out) == (True, False)
    assert not fields["exact"]
    assert float(fields["win"]) == pytest.approx(Fraction(1, 4))
