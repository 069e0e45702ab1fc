"""A variant that changes a rule drops the base rule's `explain` text."""

import pytest

import hackdsl

BASE = """
hackdsl: 1
vars: {explain: 0}
states:
  climb:
    cases:
      over: {explain: Roll 8 or more., when: 2d6 >= 8, set: {explain: 1}}
    go: done
outcomes:
  done: {}
"""


@pytest.mark.parametrize(
    ("change", "is_preserved"),
    [("when: 2d6 >= 9", False), ("set: {explain: 2}", False), ("say: Well done.", True)],
)
def test_explain_is_dropped_only_when_the_rule_is_replaced(change, is_preserved):
    text = f"hackdsl: 1\nextends: base\nstates: {{climb: {{cases: {{over: {{{change}}}}}}}}}"
    merged = hackdsl.loads(text, others={"base": BASE}).merged()
    assert ("Roll 8 or more." in merged) == is_preserved


@pytest.mark.parametrize(
    ("change", "is_preserved"),
    [
        ("cases: {hit: {when: 2d6 >= 11}}", False),
        ("cases: {hit: {go: lost}}", False),
        ("cases: {hit: null}", False),
        ("cases: {snake_eyes: {when: 2d6 == 2, go: won}}", False),
        ("go: won", False),
        ("cases: {hit: {when: 2d6 >= 8, say: In.}}", True),
        ("cases: {hit: {}}, title: Act", True),
    ],
)
def test_explain_is_dropped_when_a_nested_rule_changes(change, is_preserved):
    base = """
hackdsl: 1
states:
  s:
    actions:
      act:
        explain: On 8 or more you get in.
        cases: {hit: {when: 2d6 >= 8, go: won}}
        go: lost
outcomes: {won: {win: true}, lost: {}}
"""
    text = f"hackdsl: 1\nextends: base\nstates: {{s: {{actions: {{act: {{{change}}}}}}}}}"
    assert ("On 8 or more" in hackdsl.loads(text, others={"base": base}).merged()) == is_preserved


def test_inherited_keeps_an_explanation():
    change = "{when: 2d6 >= 9, explain: '{inherited} Then add 1.'}"
    text = f"hackdsl: 1\nextends: base\nstates: {{climb: {{cases: {{over: {change}}}}}}}"
    assert "Roll 8 or more. Then add 1." in hackdsl.loads(text, others={"base": BASE}).merged()
