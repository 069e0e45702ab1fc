"""The designer's report: sampled differences, verdicts, the command and the page."""

import json
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import pytest

import hackdsl
from hackdsl.solver.portfolio import force_methods
from tests.cli.support import run_cli

# Ann wins if a d20, plus her aim and the bonuses, reaches 16. Each point is worth 1/20.
ARCHERY = """
hackdsl: 1
title: <script>alert(1)</script>
inputs:
  wind: {range: 0..3, default: 0}
tables:
  party:
    ask: Who shoots?
    gives: {aim: number, height: number, traits: effects}
    rows:
      Ann: {aim: 2, height: 5, traits: keen 4}
effects:
  keen:
    change:
      bonus(holder): inherited + keen[holder]
functions:
  bonus: {args: [who], value: party(who).aim - wind}
states:
  shot:
    actions:
      steady: {go: hit if 1d20 + bonus(Ann) + 2 >= 16 else miss}
      snap: {go: hit if 1d20 + bonus(Ann) >= 16 else miss}
outcomes:
  hit: {win: true, title: <img src=x onerror=alert(1)>}
  miss: {}
"""
EXPECTED_CHANGES = {
    "keen.Ann": {"removed": -4, "down": -1, "up": 1},
    "wind": {"up": -1},
    "party.Ann.aim": {"down": -1, "up": 1},
    "party.Ann.height": {"down": 0, "up": 0},
}


def test_a_solved_game_has_exact_changes_and_verdicts():
    report = hackdsl.loads(ARCHERY).analyse().to_json()
    assert (report["win"], report["random"]["win"], report["simple"]["win"]) == (
        "13/20",
        "3/5",
        "13/20",
    )
    assert report["length"].items() >= {"mean": "1", "median": 1, "p90": 1}.items()
    assert report["actions"]["steady"] == {
        "mean_uses": "1",
        "loss_if_banned": "1/10",
        "loss_if_forced": "0",
        "exact": True,
        "verdict": "always",
    }
    assert report["actions"]["snap"]["verdict"] == "never"
    changes = {
        entry["name"]: {key: 20 * Fraction(entry[key]) for key in entry["values"]}
        for entry in report["sensitivity"]
    }
    assert list(changes.items()) == list(EXPECTED_CHANGES.items())


def test_paired_intervals_cover_the_true_changes():
    with force_methods("learned"):
        analysis = hackdsl.loads(ARCHERY).analyse(budget=300_000)
    assert (analysis.policy, analysis.sensitivity[0].name) == ("found", "keen.Ann")
    pairs = [(analysis.actions["steady"].loss_if_banned, 2)] + [
        (entry.changes[direction], points)
        for entry in analysis.sensitivity
        for direction, points in EXPECTED_CHANGES[entry.name].items()
    ]
    for change, points in pairs:
        half_width = (change.interval[1] - change.interval[0]) / 2
        assert abs(change.number - Fraction(points, 20)) < 1.7 * half_width < 0.02
        # On different dice, a change of nothing would not come out as exactly 0.
        assert points or change.number == 0
    assert [action.verdict for action in analysis.actions.values()] == ["always", "never"]


@pytest.mark.parametrize("methods", [(), ("learned",)])
def test_a_loss_is_positive_when_the_score_is_minimised(methods):
    ruleset = hackdsl.loads("""
hackdsl: 1
inputs: {fee: {range: 1..5, default: 2}}
vars: {cost: 0}
states:
  shop:
    actions:
      buy: {set: {cost: fee + 1d2}, go: done}
      hire: {set: {cost: fee + 3 + 1d2}, go: done}
outcomes: {done: {}}
""")
    with force_methods(*methods):
        analysis = ruleset.analyse(minimise="cost", budget=100_000)
    assert analysis.actions["buy"].loss_if_banned.number == 3
    assert analysis.sensitivity[0].changes["up"].number == 1
    with pytest.raises(hackdsl.InputError, match="no win or score"):
        ruleset.analyse()


def test_a_ban_does_not_apply_where_the_other_moves_are_refused():
    ruleset = hackdsl.loads("""
hackdsl: 1
vars: {lock: 1d2}
states:
  door:
    actions:
      kick: {go: open if 1d4 > 1 else shut}
      pick:
        let: {depth: lock * 2}
        cases:
          deep: {when: depth > 2, refuse: It is too deep.}
        go: open if 1d4 > 3 else shut
outcomes: {open: {win: true}, shut: {}}
""")
    actions = ruleset.analyse().actions
    assert actions["kick"].loss_if_banned.number == Fraction(1, 4)
    assert actions["pick"].loss_if_forced.number == Fraction(1, 4)


def test_a_change_that_the_rules_refuse_has_no_figure():
    guard = "  gale:\n    cases: {wild: {when: wind > 0, refuse: No shots today.}}\n    go: shot\n"
    text = ARCHERY.replace("states:\n", "states:\n" + guard)
    wind = hackdsl.loads(text).analyse().to_json()["sensitivity"][-1]
    assert (wind["name"], wind["up"], wind["values"]) == ("wind", None, {"up": "1"})


def test_the_page_is_self_contained_and_escapes_the_rulesets_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("archery.hack.yaml").write_text(ARCHERY)
    result = run_cli("analyze", "archery.hack.yaml", "--out", "report.html", "--json")
    assert json.loads(result.out)["policy"] == "best"
    parser, tags, texts = HTMLParser(), {}, []
    parser.handle_starttag = lambda tag, pairs: tags.setdefault(tag, set()).update(dict(pairs))
    parser.handle_data = texts.append
    parser.feed(Path("report.html").read_text("utf-8"))
    assert "rect" in tags
    assert tags.keys().isdisjoint(["script", "img", "link"])
    assert set().union(*tags.values()).isdisjoint(["src", "href"])
    assert {"<script>alert(1)</script>", "<img src=x onerror=alert(1)>"} <= set(texts)
    assert run_cli("analyse", "archery.hack.yaml", "--out", "archery.hack.yaml").code == 1
