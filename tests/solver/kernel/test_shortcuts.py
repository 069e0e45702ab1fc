"""Packed states and precomputed terms, where their guesses fail, against the closures."""

import json

import pytest

import hackdsl
from hackdsl.solver.portfolio import force_methods

# Each starts inside its bit field, and some games take it outside.
GROWING_VARS = {
    "large": "large * 1d3 * 1100",
    "negative": "negative - 1d2 * 3000",
    "fraction": "fraction / 1d2",
    "maybe": "one_of([none, 1])",
    "faces": "faces + [1d3]",
    "side": "one_of([side, none])",
}
ROSTER = {"gives": "number", "rows": {"ann": {"luck": 2}, "bob": {"luck": 0}}}


def load_rules(**rules):
    return hackdsl.loads(json.dumps({"hackdsl": 1, "outcomes": {"end": {}}} | rules))


def compute_with(method, ruleset, **options):
    try:
        with force_methods(method):
            return ruleset.odds(**options)
    except hackdsl.HackdslError as error:
        return error.code, str(error)


@pytest.mark.parametrize("name", GROWING_VARS)
@pytest.mark.parametrize("padding_count", [0, 3, 14])
def test_a_state_that_overflows_its_fields_keeps_its_value(name, padding_count):
    starts = {
        "large": 1,
        "negative": 0,
        "fraction": 4,
        "maybe": 1,
        "faces": [1],
        "side": "one_of([left, right])",
    }
    padding = [f"pad{index}" for index in range(padding_count)]
    step = {name: GROWING_VARS[name], "turn": "turn + 1"} | {pad: f"{pad} + 1" for pad in padding}
    ruleset = load_rules(
        tables={"sides": {"rows": {"left": "x", "right": "x"}}},
        vars={name: {"start": starts[name]}, "turn": 0} | dict.fromkeys(padding, 0),
        states={"play": {"set": step, "go": "play if turn < 3 else end"}},
    )
    measure = f"{name} if {' + '.join(['turn', *padding])} == {3 + 3 * padding_count} else none"
    expected = compute_with("closure_graph", ruleset, of=measure)
    assert len(expected.of.outcomes) > 1
    assert compute_with("kernel_graph", ruleset, of=measure) == expected


@pytest.mark.parametrize(
    ("options", "expected_code"),
    [("[ann, ann]", None), ("[ann, bob]", "division-by-zero"), ("[ann, none]", "failed-lookup")],
)
def test_a_precomputed_term_fails_only_for_an_option_that_is_reached(options, expected_code):
    roll = {"set": {"total": "1d4 + 6 / party(who).luck"}, "go": "end"}
    ruleset = load_rules(
        tables={"party": ROSTER},
        vars={"who": f"one_of({options}) if 1d2 > 0 else bob", "total": 0},
        states={"play": {"actions": {"roll": roll, "pass": {"go": "end"}}}},
        score="total",
    )
    expected = compute_with("closure_graph", ruleset)
    assert (expected[0] if expected_code else expected.score) == (expected_code or 5.5)
    assert compute_with("kernel_graph", ruleset) == expected


@pytest.mark.parametrize("method", ["closure_graph", "kernel_graph"])
def test_a_guard_on_the_actor_is_tested_before_the_args(method):
    gamble = {"args": {"bet": "1..3"}, "when": "party(who).luck > 0 and bet < 3", "go": "end"}
    ruleset = load_rules(
        tables={"party": ROSTER},
        vars={"who": "one_of([ann, bob])", "total": 0},
        states={
            "play": {
                "actions": {"gamble": gamble | {"set": {"total": "bet"}}, "pass": {"go": "end"}}
            }
        },
        score="total",
    )
    assert compute_with(method, ruleset).score == (2 + 0) / 2
