"""Unreachable rules, nonterminating loops and runtime errors."""

import re
import shlex

import pytest

import hackdsl
from tests.lint.support import build_ruleset_text, get_codes, get_diagnostics, get_single_diagnostic


def build_cases_text(*conditions, roll="2d6"):
    lines = "".join(
        f"      case{n}: {{when: '{condition}', go: won}}\n"
        for n, condition in enumerate(conditions)
    )
    return f"states:\n  try:\n    let: {{r: '{roll}'}}\n    cases:\n{lines}    go: lost\n"


@pytest.mark.parametrize(
    ("conditions", "unreachable_case"),
    [
        (["r >= 7", "r >= 10"], "case1"),
        (["r > 12", "r == 12"], "case0"),
        (["r < 4 and r > 8", "r == 3"], "case0"),
        (["r == 2", "count(r == 6) > 2"], "case1"),
        (["r in [2, 3]", "r <= 3"], "case1"),
        (["r >= 10", "r >= 7"], None),
        (["r == 12", "r == 2"], None),
    ],
)
def test_cases_that_can_never_occur(conditions, unreachable_case):
    assert [
        diagnostic.span.text for diagnostic in get_diagnostics(build_cases_text(*conditions))
    ] == ([unreachable_case] if unreachable_case else [])


def test_exhaustive_exploration_finds_what_static_analysis_cannot():
    notes = get_diagnostics(build_cases_text("max(r) == 6", "min(r) == 6"), deep=True)
    assert [diagnostic.span.text for diagnostic in notes if diagnostic.code == "never-occurs"] == [
        "case1"
    ]


def test_static_analysis_works_where_there_is_too_much_to_explore():
    assert (
        get_single_diagnostic(build_cases_text("r > 350", "r > 600", roll="100d6")).span.text
        == "case1"
    )


def test_a_rule_counts_if_any_setting_scene_carry_or_example_reaches_it():
    game = "states: {try: {go: won if edge > 3 else lost}}\n"
    assert get_codes("inputs: {edge: {range: 0..3, default: 0}}\n" + game) == ["never-occurs"]
    assert get_codes("inputs: {edge: {range: 0..4, default: 0}}\n" + game) == []
    assert get_codes("inputs: {edge: 0}\n" + game) == []
    assert get_codes("vars: {edge: 0}\n" + game) == ["never-occurs"]
    assert get_codes("vars: {edge: 0}\nscenes: {a: {}, b: {vars: {edge: 5}}}\n" + game) == []
    assert get_codes("vars: {edge: 0, next: {start: 1d6, carry: edge}}\n" + game) == []
    assert (
        get_codes("vars: {edge: 0}\nexamples: {x: {set: {edge: 4}, outcome: won}}\n" + game) == []
    )


def test_only_the_outermost_unreachable_rule_is_reported():
    state = get_single_diagnostic("""
        states:
          first: {go: won if 1d2 == 1 else lost}
          attic: {actions: {look: {cases: {dusty: Dust.}}}, go: lost}
    """)
    assert (state.span.text, state.hint[:18]) == ("attic", "nothing leads here")


LOOP = """
    inputs: {gain: {range: %s..2, default: 1}}
    vars: {depth: 0}
    states:
      turn:
        cases: {there: {when: depth >= 3, go: won if 1d2 == 1 else lost}}
        actions: {dig: {set: {depth: depth + gain}, go: turn}}
"""


def test_a_loop_that_has_no_exit_at_one_setting():
    assert get_codes(LOOP % 1) == []
    loop = get_single_diagnostic(LOOP % 0)
    assert (loop.code, loop.span.text) == ("endless-loop", "turn")
    assert "--set gain=0" in loop.hint


def test_a_game_with_no_outcomes_may_go_on_for_ever_if_it_asks():
    assert get_codes("states: {a: {actions: {more: {say: More.}}}}\noutcomes: {}") == []
    assert get_codes("states: {a: {go: a}}\noutcomes: {}") == ["endless-loop"]


def test_a_count_that_skips_past_its_end():
    text = """
        vars: {n: 0}
        states:
          spin: {set: {n: n + 2}, go: (won if 1d2 == 1 else lost) if n == 51 else spin}
        examples: {ends: {outcome: won}}
    """
    assert [(diagnostic.code, diagnostic.severity) for diagnostic in get_diagnostics(text)] == [
        ("endless-loop", "error")
    ]


FAILING_STEPS = {
    "division-by-zero": "let: {x: 12 / (skill - n - 1d4)}\n            say: '{x}'",
    "failed-lookup": "say: '{[1, 2, 3, 4, 5, 6][skill + n]}'",
    "none-used": "let: {x: none if skill + n == 7 else 1}\n            say: '{x + 1}'",
    "bad-dice": "say: '{(5 - skill - n)d6}'",
    "no-legal-move": "go: shut if skill + n > 6 else won",
    "dead-end": "go: fork if skill + n > 6 else won",
}


def build_failing_ruleset(code):
    return f"""
    inputs:
      skill: {{range: 0..5, default: 0}}
      name: {{options: [ada, bo], default: ada}}
    states:
      door: {{say: '{{name}}', actions: {{leave: {{go: lost}}, enter: {{go: hall}}}}}}
      hall:
        actions:
          push:
            args: {{n: 1..2}}
            {FAILING_STEPS[code]}
        go: won
      shut: {{actions: {{knock: {{when: skill < 5, go: won}}}}}}
      fork: {{cases: {{low: {{when: skill < 5, go: won}}}}}}
    """


@pytest.mark.parametrize("code", FAILING_STEPS)
@pytest.mark.parametrize("deep", [False, True])
def test_a_runtime_error_comes_with_a_replay_that_reproduces_it(code, deep):
    (diagnostic,) = [
        diagnostic
        for diagnostic in get_diagnostics(build_failing_ruleset(code), deep=deep)
        if diagnostic.severity == "error"
    ]
    assert diagnostic.code == code
    options, *moves = re.findall("`(.*?)`", diagnostic.hint.partition("to see it")[2])
    args = shlex.split(options)
    option_values = dict(zip(args[::2], args[1::2], strict=True))
    assert args.count("--set") == 1 and len(moves) == 2
    settings = dict([option_values["--set"].split("=")])
    game = hackdsl.loads(build_ruleset_text(build_failing_ruleset(code))).start(
        None, settings, faces=option_values.get("--faces")
    )
    game.move(moves[0])
    with pytest.raises(hackdsl.PlayError) as error:
        game.move(moves[1])
    assert error.value.code == code


def test_a_guarded_division_is_no_error():
    text = """
        states:
          try:
            let: {a: 1d6, b: 1d6}
            go: won if a != b and 6 / (a - b) > 2 else lost
    """
    assert get_codes(text) == []


def test_deep_finds_a_distant_error_by_the_shortest_path():
    text = """
        vars: {x: 0, y: 0}
        states:
          walk:
            say: "{1 / (abs(x - 9) + abs(y - 8))}"
            actions:
              east: {when: x < 40, set: {x: x + 1}}
              north: {when: y < 40, set: {y: y + 1}}
              stop: {go: won if x > y else lost}
            go: walk
    """
    (diagnostic,) = [
        diagnostic
        for diagnostic in get_diagnostics(text, deep=True)
        if diagnostic.severity == "error"
    ]
    assert (diagnostic.hint.count("east"), diagnostic.hint.count("north")) == (9, 8)


def test_a_formula_that_divides_by_zero():
    text = """
        states:
          sum:
            actions:
              write:
                args: {value: {formula: "[3, 3, 5]"}}
                go: won if %s value > 9 else lost
    """
    assert get_single_diagnostic(text % "").code == "none-used"
    assert get_codes(text % "value != none and") == []


def test_an_input_with_no_range_gives_no_definite_error():
    text = "inputs: {n: 3}\nstates: {a: {go: won if %s > 1 else lost}}"
    assert get_codes(text % "1d(n)") == []
    assert get_single_diagnostic(text % "6 / n").severity == "warning"


def test_an_unconditional_error_is_reported_even_in_an_unexplored_block():
    text = build_cases_text("r == 351", roll="100d6").replace(
        "go: won}", "say: '{1 / 0}', go: won}"
    )
    assert [(diagnostic.code, diagnostic.severity) for diagnostic in get_diagnostics(text)] == [
        ("division-by-zero", "error")
    ]


def test_a_refusal_may_read_dice_rolled_before_the_choice_but_not_after():
    text = """
        states:
          try:
            let: {before: 1d6}
            actions:
              wait: {go: lost}
              force:
                let: {after: 1d6 + before}
                cases: {weak: {when: %s, refuse: Too weak.}}
                go: won if after > 0 else lost
    """
    assert get_codes(text % "before < 3") == []
    assert get_codes(text % "after < 4") == ["uncertain-refusal"]


def test_other_diagnostics_accompany_an_error_without_false_positives():
    text = """
        tables:
          noise: {roll: 1d6, rows: {1-2: Hush., 4-6: Bang.}}
          spare: {rows: {a: b}}
          level: {gives: number, rows: {a: 1}}
        states:
          first: {say: "{roll(noise)} {levle(a)}", go: secnod}
          second: {go: won if 1d2 == 1 else lost}
          attic: {go: lost}
    """
    assert [(diagnostic.code, diagnostic.span.text) for diagnostic in get_diagnostics(text)] == [
        ("table-gap", "noise"),
        ("unused", "spare"),
        ("unknown-name", "levle"),
        ("unknown-name", "secnod"),
        ("never-occurs", "attic"),
    ]


def test_deep_notes():
    text = """
        inputs: {edge: 0}
        states:
          try:
            actions:
              good: {go: won if 1d6 + edge > 2 else lost}
              poor: {go: won if 1d6 + edge > 4 else lost}
        examples: {wins: {faces: [6], moves: [good], outcome: won}}
    """
    assert get_codes(text) == []
    notes = get_diagnostics(text, deep=True)
    assert {diagnostic.severity for diagnostic in notes} == {"note"}
    assert sorted((diagnostic.code, diagnostic.span.text) for diagnostic in notes) == [
        ("never-best", "poor"),
        ("no-example", "lost"),
        ("no-example", "poor"),
        ("not-covered", "hackdsl"),
    ]
    assert "'edge', for want of a `range`" in notes[0].message


LONG_GAME = """
    vars: {deck: 1..%d, points: 0}
    states:
      table:
        actions:
          take:
            let: {card: "draw(deck, 1)"}
            set: {deck: deck - card, points: "points + card[0]"}
            cases: {bust: {when: 1d6 == 1, go: lost}}
            %s
          stop: {go: won if points > 20 else lost}
"""


@pytest.mark.parametrize("cards", [52, 108])
def test_a_deck_that_only_a_long_game_empties(cards):
    assert get_single_diagnostic(LONG_GAME % (cards, "")).message == "cannot draw 1 from 0 items"
    assert get_codes(LONG_GAME % (cards, "when: len(deck) > 0")) == []


def test_a_long_automatic_game_is_not_reported_as_nonterminating():
    halls = "".join(f"  hall{n}: {{go: hall{n + 1}}}\n" for n in range(9))
    last = "  hall9: {set: {room: room + 1}, go: won if room == 2000 else hall0}\n"
    text = f"vars: {{room: 0}}\nstates:\n{halls}{last}outcomes: {{won: {{win: true}}}}"
    assert get_codes(text) == []
    assert hackdsl.loads(build_ruleset_text(text)).start().outcome == "won"


@pytest.mark.parametrize("outcome", ["{}", "{once: n < 0}"])
@pytest.mark.parametrize(("end", "code"), [(120_000, "limit"), (51, "endless-loop")])
def test_a_long_run_is_reported_as_nonterminating_only_if_it_is(end, code, outcome):
    text = f"""
        vars: {{n: 0}}
        states:
          spin: {{set: {{n: n + 2}}, go: won if n == {end} else spin}}
        outcomes: {{won: {{win: true}}, lost: {outcome}}}
    """
    assert [
        diagnostic.code for diagnostic in get_diagnostics(text) if diagnostic.severity == "error"
    ] == [code]
