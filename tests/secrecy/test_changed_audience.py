"""Rulesets that 1.0.0 accepted, in which `me` changes between a secret's roll and its use."""

import pytest

import hackdsl

RULES = """
hackdsl: 1
seats: [ada, bo]
inputs: {passes: false}
vars: {me: ada}
states:
  deal:
    to: me
    let: {card: 1d9999}
    set:
      me: bo if passes else me
    seat: me
    actions:
      play: {args: {which: {options: "[card]"}}, go: done}
outcomes:
  done: {win: true}
"""


def test_secret_options_are_not_shown_to_the_new_seat():
    ruleset = hackdsl.loads(RULES)
    assert ruleset.start(faces=[4321]).view("ada")["moves"][0]["args"][0]["options"] == ["4321"]
    with pytest.raises(hackdsl.PlayError) as error_info:
        ruleset.start(None, {"passes": True}, faces=[4321])
    assert "4321" not in str(error_info.value)
    assert "would show 'bo' a secret" in error_info.value.message


def test_validate_warns_only_if_me_may_have_changed(tmp_path):
    def collect_warnings(text):
        (path := tmp_path / "game.hack.yaml").write_text(text, encoding="utf-8")
        return [
            diagnostic.span.text
            for diagnostic in hackdsl.validate(path)
            if diagnostic.code == "changed-audience"
        ]

    assert collect_warnings(RULES) == ["card"]
    assert collect_warnings(RULES.replace("    set:\n      me: bo if passes else me\n", "")) == []
