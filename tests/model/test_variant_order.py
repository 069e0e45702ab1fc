"""The rules that a variant writes run in its order."""

from itertools import permutations

import pytest

import hackdsl

BASE = """
hackdsl: 1
vars: {a: 1, b: 0, c: 0}
states:
  s:
    let: {x: 1, y: x + 1, z: 3}
    set: {a: a + 1, b: a, c: b}
    cases:
      high: {when: a > 9}
      low: {when: a > 0}
      rest: {}
    go: end
  end: {go: won}
outcomes: {won: {once: a > 99}, lost: {once: a > 98}}
"""


def load_variant(changes):
    return hackdsl.loads(f"hackdsl: 1\nextends: base\n{changes}", others={"base": BASE})


def get_step(ruleset, scene="main"):
    return ruleset.compiled_ruleset.document.scenes[scene].states["s"].step


def get_values(ruleset):
    return {name: var["value"] for name, var in ruleset.start().view("gm")["vars"].items()}


@pytest.mark.parametrize("names", list(permutations("abc")), ids="".join)
def test_assignments_run_as_written_and_survive_printing(names):
    expected = {"a": 1, "b": 0, "c": 0}
    for name in names:
        expected[name] = sum(expected.values()) + 1
    entries = ", ".join(f"{name}: a + b + c + 1" for name in names)
    changes = f"states: {{s: {{set: {{{entries}}}}}}}"
    scene_base = BASE + "scenes: {one: {title: One}}"
    text = f"hackdsl: 1\nextends: base\nscenes: {{one: {{{changes}}}}}"
    for ruleset in load_variant(changes), hackdsl.loads(text, others={"base": scene_base}):
        assert get_values(ruleset) == get_values(hackdsl.loads(ruleset.merged())) == expected


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ("low: {when: a > 1}, high: {when: a > 8}", "low high rest"),
        ("low: {say: Low.}, high: {say: High.}", "high low rest"),
        ("top: {when: a > 20}, high: {when: a > 8}, mid: {when: a > 4}", "top high mid low rest"),
        ("low: {say: Low.}, top: {when: a > 20}", "top high low rest"),
    ],
)
def test_a_case_moves_only_if_its_test_is_written(cases, expected):
    ruleset = load_variant(f"states: {{s: {{cases: {{{cases}}}}}}}")
    assert list(get_step(ruleset).cases) == expected.split()


@pytest.mark.parametrize(
    ("bindings", "expected"), [("z: 5, x: z + 1", 7), ("y: x * 2, x: 4", 8), ("z: y, x: 2", 3)]
)
def test_a_let_moves_up_unless_it_reads_a_name_above(bindings, expected):
    ruleset = load_variant(f"states: {{s: {{let: {{{bindings}}}, set: {{c: y}}}}}}")
    assert get_values(ruleset)["c"] == expected


def test_outcomes_are_tested_as_written():
    ruleset = load_variant("outcomes: {lost: {once: a > 1}, won: {once: a > 1}}")
    assert ruleset.start().outcome == "lost"
