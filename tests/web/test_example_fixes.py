"""Updating and removing a draft's failing examples."""

import pytest

import hackdsl
from hackdsl.editor.example_fixes import remove_example, update_example

RULES = """hackdsl: 1
inputs: {target: 9}
vars: {total: 0}
states:
  climb:
    actions:
      step: {set: {total: total + 1d4}, say: Up.}
outcomes:
  top: {once: total >= target, win: true}
"""


def get_updated_example(example, rules=RULES):
    text = update_example(hackdsl.loads(f"{rules}examples:\n{example}"), "a", None)
    assert [entry for entry in hackdsl.validate_text(text) if entry.severity == "error"] == []
    assert text.startswith(f"{rules}examples:\n")
    return text.partition("examples:\n")[2]


def test_moves_and_faces_past_the_end_are_dropped_and_other_keys_are_kept():
    example = """  a:
    set:
      target: 5
    faces: [4, 3, 2]
    moves:
      - step
      - step
      - step
    outcome: top
    vars: {total: 9}
    says: [Up, Down]
  b: {moves: [step]}  # Untouched.
"""
    expected = """  a:
    set:
      target: 5
    faces: [4, 3]
    moves: [step, step]
    outcome: top
    vars: {total: 7}
    says: [Up]
  b: {moves: [step]}  # Untouched.
"""
    assert get_updated_example(example) == expected


@pytest.mark.parametrize("faces", ["[4]", "[6]"])
def test_an_unfinished_game_is_played_to_its_end(faces):
    example = f"  a: {{faces: {faces}, moves: [step], outcome: top}}"
    assert "moves: [step, step, step" in get_updated_example(example)


def test_odds_and_means_take_their_current_values():
    rules = RULES.replace("say: Up.", "go: top if total > 1 else fall") + "  fall: {}\n"
    updated = get_updated_example("  a: {odds: {win: 50%}, of: total, mean: 3}\n", rules)
    assert updated == "  a:\n    odds: {win: 3/4}\n    of: total\n    mean: 5/2\n"


def test_removing_the_last_example_removes_its_section():
    assert remove_example(hackdsl.loads(f"{RULES}examples:\n  a: {{says: No}}"), "a") == RULES


@pytest.mark.parametrize(
    "examples", ["{a: {outcome: top}}", "\n  a: {vary: {target: 1..2}, odds: {win: 0}}"]
)
def test_an_example_that_cannot_be_rewritten_is_refused(examples):
    with pytest.raises(hackdsl.InputError, match="cannot be rewritten"):
        update_example(hackdsl.loads(f"{RULES}examples: {examples}\n"), "a", None)
