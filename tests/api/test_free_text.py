"""An arg may be free text, which the rules only repeat."""

from fractions import Fraction

import pytest

import hackdsl

RULES = """
hackdsl: 1
seats: [ada, bo]
vars: {code: {start: 1d2, secret: true}}
steps:
  recall: {args: [words], say: "Earlier, {words} ({1d20})."}
states:
  job:
    actions:
      flashback:
        args: {cost: 0..1, story: {text: What did you arrange}}
        do: recall(story)
      guess: {args: {digit: 1..2}, go: won if digit == code else lost}
outcomes: {won: {win: true}, lost: {}}
"""


def list_texts(game):
    return [event.get("text") or event.get("move") for event in game.events("bo")]


def test_the_text_is_repeated_and_saved_but_changes_neither_dice_nor_hints():
    game = hackdsl.loads(RULES).start(faces=[1, 7, 9])
    assert game.view("ada")["moves"][0]["args"][1]["text"] == "What did you arrange"
    game.move("flashback 1 I bribed {code}, the  guard")
    game.undo()
    game.move("fl 1 nothing")
    assert list_texts(hackdsl.restore(game.save())) == [
        *(
            "flashback 1 I bribed {code}, the guard",
            None,
            "Earlier, I bribed {code}, the guard (7).",
        ),
        *(None, "flashback 1 nothing", None, "Earlier, nothing (7)."),
    ]
    assert {hint.win for hint in game.hint()} == {Fraction(1, 2)}
    with pytest.raises(hackdsl.MoveError, match="needs its 'story'"):
        game.move("flashback 1")


def test_each_seat_that_chooses_together_keeps_its_own_text():
    game = hackdsl.loads("""
hackdsl: 1
seats: [ada, bo]
states:
  parley:
    for: me in seats
    together: true
    seat: me
    actions:
      offer: {args: {terms: {text: What do you offer}}, say: "{me} offers {terms} on a {1d6}."}
""").start(dice="ask")
    game.move("offer gold", "bo")
    game.move("offer a map", "ada")
    game.submit_roll([2])
    game.submit_roll([5])
    says = [event["text"] for event in game.events(None) if event["event"] == "say"]
    assert says == ["ada offers a map on a 2.", "bo offers gold on a 5."]


@pytest.mark.parametrize(
    "use", ["when: len(story) > 3", "say: '{len(story)}'", 'cases: {x: {when: story == "a"}}']
)
def test_any_other_use_is_an_error(use):
    with pytest.raises(hackdsl.RulesetError, match="can only repeat"):
        hackdsl.loads(RULES.replace("do: recall(story)", use))
