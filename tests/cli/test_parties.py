"""Rosters, scores, tactics and the other party keywords on the command line."""

import json
import re
import signal
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

import hackdsl
from hackdsl.solver.evaluate.qualifiers import add_qualifiers
from tests.cli.protocol_schema import validate_events
from tests.cli.support import SPIES, VOLLEY, run_cli

DICE = """\
hackdsl: 1
vars: {dice: sort(2d2)}
score: sum(dice)
states:
  throw:
    actions:
      keep:
        args: {kept: {some_of: dice}}
        set: {dice: sort(kept + sort((2 - len(kept))d2))}
    go: done
outcomes: {done: {}}
"""
COINS = """\
hackdsl: 1
seats: [ann, bo]
tables: {odds: {ask: How much?, secret: true, gives: number, rows: {pot: 7007}}}
vars: {shown: {each: seat, start: 0, show: false}}
states:
  choose:
    for: me in [ann, bo]
    together: true
    seat: me
    actions:
      heads: {set: {"shown[me]": 1}}
      tails: {}
    go: same if shown[ann] == shown[bo] else different
outcomes: {same: {win: true}, different: {}}
"""


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("party.csv").write_text("name,aim\nZoë,1\nO'Dell,3\n", "utf-8")
    Path("solo.csv").write_text("name,aim\nZoë,2\n", "utf-8")
    Path("dice.hack.yaml").write_text(DICE)
    Path("coins.hack.yaml").write_text(COINS)


def get_win_probability(*options):
    return run_cli("odds", VOLLEY, "--json", *options).json["win"]


def test_a_roster_comes_from_a_file_and_its_cells_from_set():
    assert get_win_probability() == "2/3"
    assert get_win_probability("--with", "party.csv") == "7/12"
    assert get_win_probability("--set", "party=solo.csv") == "1/3"
    assert get_win_probability("--with", "party.csv", "--set", "party.Zoë.aim=3") == "3/4"


def test_vary_takes_a_cell_or_files():
    cells = run_cli("odds", VOLLEY, "--vary", "party.Bo.aim=0..3", "--json").json
    assert [cell["win"] for cell in cells] == ["1/2", "7/12", "2/3", "3/4"]
    files = ["--vary", "party=party.csv,solo.csv", "--set", "party.Zoë.aim=3"]
    cells = run_cli("odds", VOLLEY, *files, "--json").json
    assert [(cell["set"]["party"], cell["win"]) for cell in cells] == [
        ("party.csv", "3/4"),
        ("solo.csv", "1/2"),
    ]
    assert "solo.csv  50.00%" in run_cli("compare", VOLLEY, VOLLEY, *files).out
    assert run_cli("odds", VOLLEY, *files, "--out", "solo.csv").code == 1
    assert run_cli("odds", VOLLEY, "--vary", "party").code == 2


def test_tactics_are_shown_beside_best_play_with_their_cost():
    out = run_cli("odds", VOLLEY, "--tactics", "thrifty").out
    assert re.search(r"win +66.67% +50.00% +-16.67 points\n", out)
    assert "thrifty costs 16.67 points of the chance to win." in out
    out = run_cli("odds", VOLLEY, "--tactics", "thrifty", "--minimize", "shots").out
    assert "thrifty costs 1 of the mean shots." in out
    table = run_cli(
        "odds", VOLLEY, "--tactics", "thrifty", "--vary", "needed", "--format", "csv"
    ).out
    assert table.splitlines()[::2] == [
        "needed,win,won,lost,best play's win,note",
        "2,0,0,1,0.166666666667,",
    ]


def test_a_score_is_the_primary_objective_unless_a_goal_is_named():
    out = run_cli("odds", VOLLEY, "--maximise", "hits").out
    assert out.endswith("Mean hits: 0.8333 (5/6)\nGoal (won): 66.67% (2/3)\n")
    assert "The target falls" in out
    out = run_cli("odds", VOLLEY, "--maximise", "hits", "--goal", "won").out
    assert out.endswith("Goal (won): 66.67% (2/3)\nMean hits: 0.8333 (5/6)\n")
    assert (
        "mean hits, under" in run_cli("odds", VOLLEY, "--maximise", "hits", "--vary", "needed").out
    )
    assert re.search(r"score +3.5 +3.5 +none", run_cli("compare", "dice", "dice").out)
    assert run_cli("odds", "d6", "--maximise", "1").code == 2


def test_a_game_with_no_objective_says_so():
    Path("idle.hack.yaml").write_text(DICE.replace("score: sum(dice)\n", ""))
    for args in ["odds"], ["simulate", "--games", 5], ["play"]:
        out = run_cli(*args, "idle", stdin="hint").out
        assert "Nothing to play for" in out and "Goal" not in out


def test_after_carries_values_over_those_of_a_file():
    run_cli("play", VOLLEY, "--save", "night.json", "--faces", "1", stdin="shoot\nwait\n")
    Path("sheet.yaml").write_text("hits: 0\nneeded: 2\n")
    assert get_win_probability("--with", "sheet.yaml") == "1/6"
    assert get_win_probability("--with", "sheet.yaml", "--after", "night.json") == "2/3"
    assert (
        get_win_probability("--with", "sheet.yaml", "--after", "night.json", "--set", "hits=0")
        == "1/6"
    )
    assert run_cli("simulate", VOLLEY, "--after", "night.json", "--json").json["wins"] == 10_000


def test_show_gives_rosters_and_tactics():
    out = run_cli("show", VOLLEY, "--with", "party.csv").out
    assert re.search(r"seats +Zoë, O'Dell\n", out) and re.search(r"tactics +thrifty\n", out)
    assert "    party   aim\n    Zoë     1\n    O'Dell  3\n" in out


def test_the_terminal_shows_titles_tables_and_only_what_was_changed():
    out = run_cli("play", VOLLEY, "--faces", "1", stdin="shoot\nwait\n").out
    assert out.startswith("Volley\n\n  party  aim\n  Ann    3\n  Bo     2\n")
    assert "         Quiver\n    Ann  ●○ 1/2\nhits: 1\nBo: wait\n" in out
    assert out.endswith("Outcome: The target falls\n") and "shots" not in out
    assert "Hits needed: 2\n" in run_cli("play", VOLLEY, "--set", "needed=2").out


def test_dice_are_kept_and_hints_give_scores():
    args = ("play", "dice", "--faces", "1,2,2")
    out = run_cli(*args, stdin="hint\nkeep 2\n").out
    assert "keep <kept: any of 1, 2; or none>" in out
    assert re.search(r"mean score.*\n +keep 2 +3.5 +best\n", out) and "chance" not in out
    assert out.endswith("Outcome: done. Score: 4\n")
    assert (
        validate_events(run_cli(*args, "--json", stdin="hint\nkeep 2\n").events)[-1]["score"] == 4
    )


def test_seats_choose_together_in_any_order_and_unseen():
    lines = [{"move": "tails", "seat": "bo"}, {"request": "moves", "seat": "ann"}]
    stdin = "\n".join(map(json.dumps, [*lines, {"move": "heads", "seat": "ann"}]))
    events = validate_events(run_cli("play", "coins", "--json", "--seat", "gm", stdin=stdin).events)
    to_ann = [event for event in events if "ann" in event.get("to", ["ann"])]
    assert [event["event"] for event in to_ann] == [
        "start",
        "prompt",
        "choice",
        "move",
        "move",
        "outcome",
    ]
    assert (to_ann[1]["view"]["waiting"], to_ann[-1]["outcome"]) == (["ann"], "different")
    assert "7007" in json.dumps(events) and "7007" not in json.dumps(to_ann)


def test_a_seat_types_its_own_choice_first():
    out = run_cli("play", "coins", "--seat", "bo", stdin="tails\nheads\n").out
    assert "Still to choose: ann." in out and "ann: heads\nbo: tails\n" in out
    out = run_cli("play", "coins", stdin="tails\n").out
    assert out.count("tails") == out.count("heads") and "7007" not in out


def test_a_hint_says_how_often_to_play_a_move(monkeypatch):
    probabilities = {"heads": Fraction(1, 3), "tails": Fraction(9, 14)}
    hints = [
        hackdsl.Hint(move, Fraction(1, 2), True, share=probability)
        for move, probability in probabilities.items()
    ]
    monkeypatch.setattr(hackdsl.Game, "hint", lambda *args, **options: hints)
    out = run_cli("play", "coins", stdin="hint").out
    assert re.search("heads .* 1 time in 3, at random\n.*tails .* 64% of the time", out)


def stub_odds(monkeypatch, is_attainable=True, **fields):
    probability = Fraction("0.839")
    odds = hackdsl.Odds(probability, {"won": probability}, ("won",), "a method", **fields)
    odds = add_qualifiers(odds, "win", is_attainable, 1)
    monkeypatch.setattr(hackdsl.Ruleset, "odds", lambda *args, **options: odds)


def make_bounds(low, high):
    return dict.fromkeys(["win", "won"], (Fraction(low), Fraction(high)))


def test_each_kind_of_estimate_has_its_wording(monkeypatch):
    stub_odds(monkeypatch, bounds=make_bounds("0.839", "0.8390000001"))
    assert "Goal (won): 83.90%\nNot exact: a method. Every digit" in run_cli("odds", VOLLEY).out
    ranges = {"bounds": make_bounds("0.83", "1"), "intervals": make_bounds("0.83509", "0.84301")}
    stub_odds(monkeypatch, play="found", **ranges)
    out = run_cli("odds", VOLLEY).out
    assert "Goal (won): at least about 83.9% (83.50% to 84.31%)" in out
    assert "Best play's chance is 83.00% to 100%" in out
    stub_odds(monkeypatch, is_attainable=False, play="found", **ranges)
    assert "Goal (won): ~83.9% (" in run_cli("odds", "coins").out
    stub_odds(monkeypatch, bounds=make_bounds("0.839", "1"))
    assert "Goal (won): at least 83.90% (83.90% to 100%)" in run_cli("odds", VOLLEY).out


def test_exact_fails_rather_than_estimate():
    assert get_win_probability("--exact") == "2/3"
    assert run_cli("odds", "d6!", "--exact", "--json").json["error"]["code"] == "limit"


@pytest.fixture
def _interrupted(monkeypatch):
    """Raise SIGINT when `needed` is 2, and let the solver return its result anyway."""
    solve, previous_handler = (
        hackdsl.Ruleset.odds,
        signal.signal(signal.SIGINT, signal.default_int_handler),
    )

    def solve_with_interrupt(ruleset, scene, settings, **options):
        if str(settings["needed"]) == "2":
            with suppress(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)
        return solve(ruleset, scene, settings, **options)

    monkeypatch.setattr(hackdsl.Ruleset, "odds", solve_with_interrupt)
    yield
    signal.signal(signal.SIGINT, previous_handler)


@pytest.mark.usefixtures("_interrupted")
@pytest.mark.parametrize("options", [[], ["--out", "odds.json"]])
def test_ctrl_c_prints_partial_results_and_writes_no_file(options):
    result = run_cli("odds", VOLLEY, "--set", "needed=2", *options)
    assert result.code == 130 and "Goal (won): 16.67%" in result.out
    result = run_cli("odds", VOLLEY, "--vary", "needed", *options)
    assert result.code == 130 and re.search(r"1 +66.67%.*\n +2 +-", result.out)
    assert not Path("odds.json").exists()


def get_moves(result):
    return [
        (event["seat"], event["move"])
        for event in validate_events(result.events)
        if event["event"] == "move"
    ]


def test_bots_play_a_seat_or_a_side():
    result = run_cli("play", VOLLEY, "--json", "--bot", "archers=thrifty", "--faces", 1)
    assert get_moves(result) == [("Ann", "shoot"), ("Bo", "wait")]
    assert result.events[-1]["outcome"] == "won"
    result = run_cli("play", VOLLEY, "--json", "--bot", "bo", "--ask-dice", stdin="shoot\n6\n")
    assert get_moves(result) == [("Ann", "shoot"), ("Bo", "shoot")]
    assert [event["event"] for event in result.events].count("die") == 1
    assert run_cli("play", VOLLEY, "--bot", "Cy", "--save", "a.json").code == 1
    assert not Path("a.json").exists()


def test_a_save_keeps_its_bots_until_a_seat_is_taken_back():
    run_cli("play", VOLLEY, "--bot", "Bo=thrifty", "--save", "a.json")
    assert "hackdsl plays Bo (thrifty)." in run_cli("play", "--save", "a.json").out
    run_cli("play", "--save", "a.json", "--bot", "Bo=none")
    assert hackdsl.open_game("a.json").bots == {}


def test_a_bots_secrets_are_not_printed():
    out = run_cli("play", SPIES, "--bot", "bo=random", stdin="wait\nplant south\n").out
    assert out.endswith("Outcome: out\n") and "8000" not in out
