"""The commands other than `play`."""

import csv
import io
import re
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest

import hackdsl
from hackdsl.cli import sweeps
from hackdsl.cli.group import COMMANDS
from hackdsl.cli.runner import run_command_line
from hackdsl.util.percentages import format_percent, format_percent_interval
from tests.cli.support import CROWBAR, RACE, VAULT, run_cli

GATE = """
hackdsl: 1
title: <b>Gate & "bars"</b>
inputs:
  need: {range: 1..6, default: 4}
  style: {options: ["=1+1", plain], default: plain}
states:
  try:
    cases:
      silly: {when: need == 1 and style == plain, refuse: Too easy.}
      through: {when: 1d6 >= need, go: open}
    go: shut
outcomes: {open: {win: true}, shut: {}}
"""


@pytest.fixture
def gate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gate.hack.yaml").write_text(GATE)
    return "gate"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_takes_json(name):
    result = run_cli(name, "-h")
    assert (result.code, "--json" in result.out) == (0, True)


@pytest.mark.parametrize(
    "args",
    [["plya"], ["roll"], ["roll", "2d6", "--sed", "1"], ["roll", "d6", "--scene", "a"],
     ["roll", "d6", "--times", "2", "--faces", "1"], ["odds", VAULT, "--set", "skill"],
     ["odds", VAULT, "--aim", "50%"], ["odds", VAULT, "--vary", "skill", "--aim", "65"],
     ["odds", VAULT, "--vary", "skill=1", "--vary", "SKILL=2"], ["odds", "d6", "--goal", "a"],
     ["odds", VAULT, "--vary", "skill="], ["simulate", VAULT, "--games", "0"], ["compare", VAULT]],
)  # fmt: skip
def test_wrong_usage_exits_2(args):
    result, as_json = run_cli(*args), run_cli(*args, "--json")
    assert (result.code, result.out, "--help" in result.err) == (2, "", True)
    assert (as_json.code, as_json.json["error"]["code"], as_json.err) == (2, "usage", "")


def test_an_error_exits_1_with_its_position():
    result, as_json = run_cli("roll", "2d6 +* 1"), run_cli("roll", "2d6 +* 1", "--json")
    assert (result.code, result.out, "<expression>:1:6:" in result.err) == (1, "", True)
    assert (as_json.code, as_json.json["error"]["column"], as_json.err) == (1, 6, "")


def test_an_internal_error_is_reported_without_a_traceback(monkeypatch, capsys):
    monkeypatch.delenv("HACKDSL_DEBUG", raising=False)
    monkeypatch.setattr(hackdsl, "catalogue", lambda: 1 / 0)
    assert run_command_line(["list"]) == 1
    assert capsys.readouterr().err.startswith("error[bug]: this is a bug in hackdsl")


@pytest.mark.parametrize("args", [["-3d6kh2"], ["-", "3d6kh2"], ["--", "-3d6kh2"], ["-9+0*3d6"]])
def test_an_expression_may_start_with_a_minus(args):
    assert run_cli("roll", "--json", "--faces", "4,1,5", *args).json["total"] == -9


def test_roll_repeats_for_a_seed_and_reads_a_ruleset():
    totals = run_cli("roll", "1d6", "--times", "60000", "--seed", "1", "--json").json["totals"]
    assert (len(totals), set(totals)) == (60_000, {1, 2, 3, 4, 5, 6})
    assert run_cli("roll", "1d6", "--times", "60000", "--seed", "1").out.split() == [
        *map(str, totals)
    ]
    assert run_cli("roll", "target(make)", "--in", VAULT, "--set", "make=fine").out == "12\n"


def test_a_grouped_chart_adds_up():
    counts = Counter(a * b for a, b in product(range(1, 41), repeat=2))
    rows = re.findall(r"^ +(\d+)(?: to (\d+))? +([\d.]+)%", run_cli("odds", "d40*d40").out, re.M)
    covered = [[value for value in counts if int(a) <= value <= int(b or a)] for a, b, _ in rows]
    assert 10 < len(rows) <= 60
    assert sorted(value for values in covered for value in values) == sorted(counts)
    for values, (_, _, percentage) in zip(covered, rows, strict=True):
        assert float(percentage) == pytest.approx(sum(map(counts.get, values)) / 16, abs=0.0051)
    assert len(run_cli("odds", "d40*d40", "--all").out.splitlines()) == len(counts) + 2


def test_the_reported_truncated_probability_is_an_upper_bound():
    truncated_probability = Fraction(run_cli("odds", "d6!", "--json").json["cut"])
    reported = Fraction(re.search(r"chance of (\S+) at most", run_cli("odds", "d6!").out)[1])
    assert truncated_probability <= reported < truncated_probability * 100


def test_only_certainty_reads_as_0_or_100():
    tiny = Fraction(1, 10**400)
    assert [*map(format_percent, (0, tiny, 1 - tiny, 1))] == ["0%", "<0.01%", ">99.99%", "100%"]
    assert format_percent_interval(Fraction(2, 3), Fraction(5, 6)) == "66.66% to 83.34%"


@pytest.mark.parametrize(
    ("text", "code"),
    [("keys-and-lock", "not-found"), ("my game.yaml", "not-found"), ("d66", "ambiguous-dice"),
     ("2d6 + skil", "unknown-name")],
)  # fmt: skip
def test_odds_distinguishes_a_mistyped_ruleset_from_a_bad_expression(text, code):
    assert run_cli("odds", text, "--json").json["error"]["code"] == code


def test_odds_of_a_ruleset():
    assert "Goal (opened or forced): 79.17% (19/24)" in run_cli("odds", VAULT).out
    assert run_cli("odds", VAULT, "--goal", "opened", "--json").json["win"] == "3/4"
    assert "tries, at the end" in run_cli("odds", VAULT, "--of", "tries").out


def test_an_estimate_is_labelled_with_bounds():
    out = run_cli("odds", RACE, "--set", "root=9", "--budget", "3000").out
    assert re.search(r"Goal \(breached\): ~\S+ \(\S+ to \S+\)\nNot exact: ", out)
    grid = run_cli("odds", RACE, "--vary", "root=9", "--budget", "3000").out
    assert re.search(r"root=9: not exact, at 95% \S+ to \S+: ", grid)


def test_vary_gives_each_setting_and_keeps_a_refusal_in_its_cell(gate):
    first, *others = run_cli("odds", gate, "--vary", "need", "--aim", "65%", "--json").json
    assert (first["set"], first["error"]["message"]) == ({"need": 1}, "Too easy.")
    assert [Fraction(cell["win"]) for cell in others] == [Fraction(7 - n, 6) for n in range(2, 7)]
    assert [cell["set"] for cell in others if cell["nearest"]] == [{"need": 3}]
    out = run_cli("odds", gate, "--vary", "need=1..2", "--vary", "style").out
    assert [line.split() for line in out.splitlines()[2:4]] == [
        ["1", "100%", "refused"],
        ["2", "83.33%", "83.33%"],
    ]


def test_vary_of_an_expression(gate):
    out = run_cli("odds", "(need)d6", "--in", gate, "--vary", "need=2,1").out
    assert [line.split() for line in out.splitlines()[2:]] == [["2", "7"], ["1", "3.5"]]


def test_a_grid_that_cannot_be_solved_is_an_error(gate):
    assert "did you mean 'need'" in run_cli("odds", gate, "--vary", "ned=1,2").err
    assert (
        run_cli("odds", gate, "--vary", "need=1..1000000000", "--json").json["error"]["code"]
        == "limit"
    )


def test_workers_give_the_same_grid(gate, monkeypatch):
    args = ("odds", gate, "--vary", "need", "--vary", "style", "--json", "--workers")
    serial = run_cli(*args, "1").json
    monkeypatch.setattr(sweeps, "_PARALLEL_THRESHOLD_SECONDS", -1)
    assert run_cli(*args, "2").json == serial


def test_csv_and_svg_keep_text_as_text(gate):
    args = ("odds", gate, "--vary", "style", "--vary", "need=4,-1")
    rows = list(csv.reader(io.StringIO(run_cli(*args, "--format", "csv").out)))
    assert rows[1] == ["'=1+1", "4", "0.5", "0.5", "0.5", ""]
    assert rows[2][:3] == ["'=1+1", "-1", ""]
    assert run_cli(*args, "--out", "grid.svg").out == ""
    texts = [element.text for element in ElementTree.parse("grid.svg").findall("{*}text")]
    assert texts[0].startswith('<b>Gate & "bars"</b>')
    assert (texts.count("50.00%"), texts.count("refused")) == (2, 2)


def test_simulate_agrees_with_the_odds():
    tally = run_cli("simulate", VAULT, "--games", "3000", "--seed", "1", "--json").json
    assert sum(tally["outcomes"].values()) == 3000
    assert tally["wins"] / 3000 == pytest.approx(19 / 24, abs=0.03)


def test_compare_gives_rules_and_odds():
    result = run_cli("compare", VAULT, CROWBAR, "--json").json
    assert (result["a"]["win"], result["b"]["win"]) == ("19/24", "65/72")
    assert {"2d6 + skill", None} == {change["before"] for change in result["changes"]}
    assert re.search(
        r"jammed +20.83% +9.72% +-11.11 points", run_cli("compare", VAULT, CROWBAR).out
    )


def test_compare_varies_an_input_that_only_the_variant_has(gate):
    rules = "inputs: {luck: 0}\nstates: {try: {cases: {through: {when: 1d6 + luck >= need}}}}"
    Path("lucky.yaml").write_text(f"hackdsl: 1\nextends: gate\n{rules}\n")
    result = run_cli("compare", gate, "lucky.yaml", "--vary", "luck=0..1", "--json").json
    assert [[cell["win"] for cell in result[side]] for side in "ab"] == [
        ["1/2", "1/2"],
        ["1/2", "2/3"],
    ]


def test_list_and_show():
    assert {entry["name"] for entry in run_cli("list", "--json").json} == set(hackdsl.shipped())
    assert "keys-and-locks" in run_cli("list").out
    assert "skill=2     How skilled is the thief? (0 to 5)" in run_cli("show", VAULT).out
    merged = run_cli("show", CROWBAR, "--merged").out
    assert hackdsl.loads(merged).odds().win == Fraction(65, 72)


def test_the_starter_is_clean_and_never_overwrites(gate):
    assert run_cli("new").code == 0
    assert hackdsl.validate("my-game.hack.yaml") == []
    assert run_cli("new", gate, "--json").json["error"]["code"] == "exists"
    assert Path("gate.hack.yaml").read_text() == GATE


@pytest.mark.parametrize("base", ["gate", "keys-and-locks", "mage-hacking", "slicing"])
def test_a_variants_suggestions_are_the_originals_own_rules(gate, base):
    Path("sub").mkdir()
    file = Path(run_cli("new", "sub/mine", "--extends", base, "--json").json["file"])
    assert hackdsl.validate(file) == []
    head, _, suggestions = file.read_text("utf-8").rpartition("\n\n")
    assert "default:" in suggestions
    file.write_text(head + "\n" + re.sub("(?m)^# ", "", suggestions), "utf-8")
    assert hackdsl.load(base).changes(hackdsl.load(file)) == []


def test_a_variant_offers_the_default_scenes_inputs_first():
    suggestions = run_cli("new", "-", "--extends", "slicing").out.rpartition("\n\n")[2]
    assert suggestions.split()[1:6:2] == ["scenes:", "encounter:", "inputs:"]
    assert "rounds:" in suggestions
    assert "when:" not in suggestions


def test_compare_warns_of_a_misspelt_override(tmp_path):
    file = tmp_path / "mine.hack.yaml"
    file.write_text("hackdsl: 1\nextends: crack-hack-smack\nfunctions: {error_to_lock: 3}\n")
    result = run_cli("compare", "crack-hack-smack", file, "--json")
    assert result.json["a"] == result.json["b"]
    assert "errors_to_lock" in result.err


def test_a_tables_name_alone_rolls_it():
    assert "A click echoes" in run_cli("roll", "noise", "--in", VAULT, "--faces", "4").out
    for options in [], ["--vary", "skill=1,2"]:
        bare, full = (
            run_cli("odds", expression, "--in", VAULT, *options, "--json")
            for expression in ("noise", "roll(noise)")
        )
        assert bare == full


@pytest.mark.parametrize("command", ["odds", "roll", "roll --times 2"])
def test_a_value_in_json_cannot_inject_a_ci_command(command):
    result = run_cli(*command.split(), '"##[error]x"', "--json")
    assert "##[" not in result.out
    assert "##[error]x" in str(result.json)
