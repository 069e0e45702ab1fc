"""Several `--vary`, `--aim` and `--of` options, for `odds` and `simulate`."""

import pytest

from hackdsl.solver.portfolio import force_methods
from tests.cli.support import ROOT, run_cli

CHECK = """
hackdsl: 1
inputs:
  need: {range: 1..1000, default: 50}
  price: {range: 1..20, default: 1}
  bonus: {range: 0..1, default: 0}
vars: {roll_total: 1d100, stress: price * 1d3}
states: {start: {go: won if roll_total + bonus >= need else lost}}
outcomes: {won: {win: true}, lost: {}}
"""


@pytest.fixture
def check(tmp_path):
    path = tmp_path / "check.hack.yaml"
    path.write_text(CHECK)
    return path


def test_three_inputs_give_a_row_for_each_setting(check):
    options = "--vary", "need=11,21", "--vary", "price=1,2", "--vary", "bonus"
    rows = [line.split() for line in run_cli("odds", check, *options).out.splitlines()[2:]]
    assert (len(rows), rows[-1][:4]) == (8, ["21", "2", "1", "81.00%"])
    assert run_cli("odds", check, *options, "--format", "svg").code == 2


def test_a_large_grid_is_searched(check):
    options = "--vary", "need", "--vary", "price", "--aim", "70%", "--aim", "stress=3..5"
    out = run_cli("odds", check, *options, "--workers", "1").out
    assert "Searched 20,000 settings" in out
    assert "Nearest the aim: need=31, price=2, at 70.00% and stress 4." in out


@pytest.mark.parametrize("command", [["odds"], ["simulate", "--games", "50"]])
def test_each_repeated_measure_is_given(check, command):
    options = "--of", "price * 2", "--of", "price * 3"
    measures = run_cli(*command, check, *options, "--json").json["measures"]
    assert [spread["mean"] for spread in measures.values()] == ["2", "3"]
    assert run_cli(*command, check, *options).out.count(", at the end") == 2
    lines = run_cli(*command, check, *options, "--vary", "price=5", "--format", "csv").out
    assert lines.splitlines()[1].startswith("5,10,15,")


def test_simulate_gives_each_setting_the_counts_of_a_single_run(check):
    options = "--games", "200", "--seed", "1", "--json"
    rows = run_cli("simulate", check, "--vary", "need=20,80", "--aim", "75%", *options).json
    single = run_cli("simulate", check, "--set", "need=80", *options).json
    assert rows[1] == {"set": {"need": 80}, **single, "nearest": False}
    assert rows[0]["nearest"]


def test_no_setting_is_picked_from_random_play():
    farm = ROOT / "tests/data/large-games/farm.hack.yaml"
    options = "--vary", "target=0,5000", "--set", "years=8", "--aim", "60%", "--workers", "1"
    with force_methods("random_play"):
        out = run_cli("odds", farm, *options, "--budget", "1000").out
    assert ("No setting can be named" in out, "Nearest" in out) == (True, False)
