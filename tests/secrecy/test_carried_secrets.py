"""A secret that is carried into an input stays secret."""

import pytest

import hackdsl

RULES = """
hackdsl: 1
inputs: {alarm: {default: 0, range: 0..9999}, doors: 2}
vars:
  noise: {start: 1d9999, secret: true, carry: alarm}
  same_doors: {start: doors, secret: true, carry: doors}
  dread: alarm + 1
states:
  enter:
    let: {steps: (1 + alarm % 2)d6}
    say: The alarm is at {alarm}, behind {doors} doors.
    actions:
      leave: {say: You leave., go: done}
      rest: {args: {hours: HOURS}}
outcomes:
  done: {win: true}
"""


def start_second_encounter(noise, hours="1..2", rules=RULES, settings=None):
    ruleset = hackdsl.loads(rules.replace("HOURS", hours))
    first = ruleset.start(faces=[noise])
    first.move("leave")
    return ruleset.start(None, settings, after=first, seed=1)


def leave_and_observe(game):
    game.move("leave")
    return [game.view("player"), game.events("player"), game.why("player", detail=True)]


def test_a_carried_secret_is_hidden_even_in_a_restored_game():
    quiet, loud = start_second_encounter(1234), start_second_encounter(8765)
    assert loud.view("gm")["inputs"] == {"alarm": 8765, "doors": 2}
    assert loud.view("gm")["vars"]["dread"]["value"] == 8766
    assert loud.view("player")["inputs"] == {"doors": 2}
    assert (
        leave_and_observe(hackdsl.restore(loud.save()))
        == leave_and_observe(quiet)
        == leave_and_observe(loud)
    )
    assert {"event": "say", "text": "You leave."} in loud.events("player")


def test_hints_are_refused_with_a_carried_secret():
    game = start_second_encounter(1234)
    for _ in range(2):
        with pytest.raises(hackdsl.MoveError, match="carried"):
            game.hint()
        game.move("leave")
        game = game.ruleset.start(None, {"alarm": 1}, after=game)


def test_args_that_would_leak_a_carried_secret_prevent_the_start():
    with pytest.raises(hackdsl.InputError, match="'alarm' came from a secret"):
        start_second_encounter(1234, hours="1..alarm")
    game = start_second_encounter(1234, hours="1..alarm", settings={"alarm": 5})
    assert game.view("player")["inputs"]["alarm"] == 5


def test_reveal_makes_a_carried_secret_public():
    game = start_second_encounter(8765, rules=RULES.replace("carry: alarm", "carry: reveal(alarm)"))
    assert game.view("player")["inputs"]["alarm"] == 8765


def test_validate_warns_of_a_carried_secret(tmp_path):
    (path := tmp_path / "game.hack.yaml").write_text(RULES.replace("HOURS", "1..2"), "utf-8")
    warnings = [
        diagnostic for diagnostic in hackdsl.validate(path) if diagnostic.code == "carried-secret"
    ]
    assert [(diagnostic.span.text, diagnostic.severity) for diagnostic in warnings] == [
        ("alarm", "warning")
    ]
