"""Typical mistakes in the first rulesets of an author who has read only the manual."""

import json

import pytest

import hackdsl
from hackdsl.convert import export
from tests.lint.support import build_ruleset_text, get_codes, get_diagnostics, get_single_diagnostic

MINE = """
tables:
  party: {gives: number, rows: {Ann: {health: 3}, Bo: {health: 2}}}
  weather: {gives: steps, roll: 1d2, rows: {1: Fair., 2: {set: {gold: gold * 2}}}}
  omen: {roll: 1d2, rows: {1: A crow., 2: A dove.}}
seats: {heroes: {each: party}}
functions: {wealth: gold * 10}
vars:
  gold: {start: 1, range: 0..9}
  wounds: {each: seat, start: 0}
  hand: [1, 2]
states:
  dig:
    for: me in heroes
    go: won if gold + 1d9 > 7 else lost
"""


def validate_mine_with(lines):
    text = MINE + "".join(f"    {line}\n" for line in lines.split("; "))
    return [diagnostic for diagnostic in get_diagnostics(text) if diagnostic.code != "unused"]


@pytest.mark.parametrize(
    ("lines", "expected_hint"),
    [
        ("when: me.health > 2", "`party(me).health`"),
        ("when: party[me].health > 2", "`party(me).health`"),
        ("when: party.Bo.health > 2", "`party(Bo).health`"),
        ("when: wounds(me) > 0", "`wounds[...]`"),
        ("when: wounds > 0", "`wounds[me]`"),
        ("when: highest(hand) > 1", "`max(dice)`"),
        ("do: roll(weather)", "`do: weather`"),
        ("say: You see {omen}", "`roll(omen)`"),
        ("set: {hand: 3d6}", "`sort(3d6)`"),
        ("set: {gold: -1}", "`gold - 1`"),
        ("set: gold += 2", "`gold: gold + 2`"),
        ("set: gold = 2", "`gold: 2`"),
    ],
)
def test_a_mistake_gets_a_hint_with_the_correction(lines, expected_hint):
    (diagnostic,) = validate_mine_with(lines)
    assert expected_hint in diagnostic.hint


@pytest.mark.parametrize(
    "lines",
    [
        "set: {gold: gold + 1}; do: weather",
        "set:;   gold: gold + 1; let:;   # A remark.;   purse: wealth; say: You have {purse}.",
        "say: You had {gold}.; set: {gold: gold + 1}",
        "cases:;   rich: {when: gold > 1, say: Rich.}; set: {gold: gold + 1}",
    ],
)
def test_parts_that_do_not_run_as_written(lines):
    assert [diagnostic.code for diagnostic in validate_mine_with(lines)] == ["out-of-order"]


@pytest.mark.parametrize(
    "lines",
    [
        "do: weather; set: {gold: gold + 1}",
        "say: You dig.; set: {gold: gold + 1}",
        "set: {hand: sort(2d6)}; do: weather",
        "cases:;   one: {when: 1d6 == 1, say: A.};   two: {when: 1d6 == 1, say: B.}",
    ],
)
def test_what_runs_as_it_reads_is_left_alone(lines):
    assert validate_mine_with(lines) == []


@pytest.mark.parametrize(
    "lines",
    [
        "cases:;   a: {when: 2d6 + gold >= 10, say: A.};   b: {when: 2d6 + gold >= 7, say: B.}",
        "set: {gold: gold + 1d4}; say: You find {1d4} coins.",
    ],
)
def test_one_roll_that_is_written_twice(lines):
    assert [diagnostic.code for diagnostic in validate_mine_with(lines)] == ["rolled-twice"]


CAMP = "vars: {wounds: {start: 0, carry: %s}}\nstates: {a: {set: {wounds: wounds + 1}, go: end}}\n"
CAMP += "outcomes: {end: {}}"


@pytest.mark.parametrize(("carry", "wounds"), [("true", 2), ("yes", 2), ("false", 1)])
def test_carry_true_means_the_same_var(carry, wounds):
    camp = hackdsl.loads(build_ruleset_text(CAMP % carry))
    assert camp.odds(after=camp.start(), of="wounds").of.mean == wounds


def test_a_calculation_cannot_be_carried():
    assert get_single_diagnostic(CAMP % "wounds - 1").code == "carries-nothing"


def test_an_outcome_with_only_a_when_gets_a_hint_about_once():
    text = "states: {a: {go: won}}\noutcomes: {won: {win: true}, lost: {when: 1 > 0}}"
    assert "`once`" in get_single_diagnostic(text).hint


AUCTION = """
seats: [Ada, Bo]
states:
  bidding:
    for: me in seats
    together: true
    seat: me
    say: %s
    actions: {bid: {}}
    go: won if 1d2 == 1 else lost
"""


@pytest.mark.parametrize(
    ("say", "expected_texts"),
    [("A spoon.", ["A spoon."]), ("Ready, {me}?", ["Ready, Ada?", "Ready, Bo?"])],
)
def test_a_text_for_all_who_choose_together_is_said_once(say, expected_texts):
    assert get_codes(AUCTION % say) == []
    events = hackdsl.loads(build_ruleset_text(AUCTION % say)).start().events("Ada")
    assert [event["text"] for event in events if event["event"] == "say"] == expected_texts


def test_seats_is_the_list_of_all_seats_in_an_export():
    document = json.loads(export(hackdsl.loads(build_ruleset_text(AUCTION % "Go.")), "json").text)
    seats = document["scenes"][0]["states"][0]["each"]["value"]["items"]
    assert [seat["value"] for seat in seats] == ["Ada", "Bo"]


@pytest.mark.parametrize(
    ("start", "score", "mean"),
    [("1d6", "kept", 3.5), ("4d2", "count(kept == 2)", 2), ("2d2", "max(kept)", 1.75)],
)
def test_dice_that_only_the_score_reads(start, score, mean):
    text = f"vars: {{kept: {start}}}\nstates: {{a: {{go: won}}}}\nscore: {score}"
    assert hackdsl.loads(build_ruleset_text(text)).odds().score == mean


def test_a_cell_that_is_set_without_its_roster():
    mine = hackdsl.loads(build_ruleset_text(MINE.replace("party: {", "party: {ask: Who is here, ")))
    with pytest.raises(hackdsl.InputError) as caught:
        mine.start(settings={"Bo.health": 1})
    assert "`party.Bo.health`" in caught.value.hint


def test_a_handout_lists_the_moves_of_a_private_turn_and_no_more():
    text = """
    seats: [guard, traveller]
    states:
      approach:
        seat: traveller
        to: traveller
        explain: The traveller is briefed.
        actions: {tip: {help: Offer a coin., cases: {a: {explain: It is a fake.}}}, wait: {}}
        go: won if 1d2 == 1 else lost
    """
    handout = export(hackdsl.loads(build_ruleset_text(text)), "markdown", odds=False).text
    assert "Offer a coin." in handout
    assert "briefed" not in handout and "fake" not in handout


@pytest.mark.parametrize(
    ("line", "span_text"),
    [("rich: {win: true, say: You have {gold} gold.}", "{"), ("rich: {once: gold[me] > 1}", "[")],
)
def test_a_bracket_inside_brackets_is_the_one_that_is_marked(line, span_text):
    diagnostic = get_single_diagnostic(f"outcomes:\n  {line}")
    assert (diagnostic.code, diagnostic.span.text) == ("needs-quotes", span_text)
    assert diagnostic.span.column == line.rindex(span_text) + 3
