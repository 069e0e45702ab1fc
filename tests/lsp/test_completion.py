"""Completion offers the candidates valid at the caret, even in a file with errors."""

import pytest

from tests.lsp.editor import CARET, get_range_text

VAULT_VARIANT = "hackdsl: 1\nextends: vault.hack.yaml\n"
RACE_VARIANT = "hackdsl: 1\nextends: race.hack.yaml\n"
FORCE = VAULT_VARIANT + "states:\n  dial:\n    actions:\n      force:\n"
SCENES = VAULT_VARIANT + "scenes:\n  a:\n    vars: {heat: 0}\n  b:\n    vars: {cold: 0}\n"
GO_TARGETS = "dial opened forced jammed"

EXACT_CASES = [
    (VAULT_VARIANT + "inputs:\n  skill:\n    ‸", "default range step options ask title"),
    (VAULT_VARIANT + "inputs:\n  luck: {default: 1, ra‸", "default range step options ask title"),
    (VAULT_VARIANT + "inputs: {luck: {default: 1}, ‸}", "skill make"),
    (VAULT_VARIANT + "inputs:\n  make: ‸", "cheap plain fine"),
    (VAULT_VARIANT + "states:\n  di‸", "dial"),
    (VAULT_VARIANT + "outcomes:\n  fled: Run.\n  ‸\n", "opened forced jammed"),
    (VAULT_VARIANT + "tables:\n  target:\n    rows:\n      ‸", "cheap plain fine"),
    (
        VAULT_VARIANT + "tables:\n  new:\n    gives: ‸",
        "text number truth option list value effects steps",
    ),
    (VAULT_VARIANT + "start: ‸", "dial"),
    (FORCE + "        go: ‸", GO_TARGETS),
    (FORCE + "        cases:\n          new: {when: max(1, 2) > 1, go: ja‸", GO_TARGETS),
    (FORCE + "        pick:\n        - ‸", "cost"),
    (FORCE + "        set:\n          ‸", "notch tries"),
    (FORCE + "        say: Plain wo‸", ""),
    (FORCE + "        say: '{{ a‸", ""),
    (FORCE + "        when: true  # no‸", ""),
    (FORCE + "        say: '{roll(‸", "target noise"),
    (RACE_VARIANT + "vars:\n  x: 2d[‸", "spark"),
    (RACE_VARIANT + "vars:\n  x: (2d[spark]).‸", "hit heat"),
    (RACE_VARIANT + "states:\n  turn:\n    do: ‸", "dig"),
    (VAULT_VARIANT + "examples:\n  one:\n    set: {‸}", "skill make notch tries"),
    (VAULT_VARIANT + "examples:\n  one:\n    set: {make: ‸}", "cheap plain fine"),
    (VAULT_VARIANT + "examples:\n  one:\n    outcome: ‸", "opened forced jammed"),
    (SCENES + "  c:\n    like: a\n    vars:\n      own: 1\n      ‸", "notch tries heat"),
    ("hackdsl: 1\nextends: gone.yaml\nstates:\n  a:\n    go: ‸\n  b: {}\n", "a b"),
]

SCOPE_CASES = [
    ("‸", "hackdsl title states", "go"),
    (FORCE + "        ‸", "help args when go", "actions win"),
    (VAULT_VARIANT + "outcomes:\n  fled:\n    w‸", "win say", "go"),
    (FORCE + "        say: You get {‸", "total skill tries target max cheap", "number"),
    (FORCE + '        say: "Oh: {1 + to‸\n        go: dial\n', "total", "number"),
    (FORCE + "        say: |\n          Note: 🎲\n          {‸", "total", "when"),
    (FORCE + "        when: ‸", "skill", "total"),
    (FORCE + "        let:\n          a: 1\n          b: (‸\n          c: 3", "total a", "b c"),
    (FORCE + "        when: true and\n          ‸", "skill", "help"),
    (FORCE + "        go: dial if ‸", "total jammed", "number"),
    (FORCE + "      guess:\n        when: any(x > ‸", "number", "total"),
    (FORCE + "        when: 1 in [x for x in 1..3 if ‸]", "x", "total"),
    (VAULT_VARIANT + "functions:\n  f:\n    args: [n]\n    value: ‸", "n skill", "total"),
    (VAULT_VARIANT + "tables:\n  target:\n    rows:\n      fine: 1 + ‸", "skill", "total"),
    (
        RACE_VARIANT + "states:\n  turn:\n    actions:\n      rush:\n        say: '{‸",
        "sparks",
        "size",
    ),
    (SCENES + "  c:\n    like: a\n    vars:\n      x: ‸", "heat tries", "cold"),
    (FORCE + "        when: ‸\nlists: [oops\ndice:\n\tx: 1\n", "skill", "total"),
    ("hackdsl: 1\nextends: ‸", "vault.hack.yaml race.hack.yaml", "mine.hack.yaml"),
]


@pytest.mark.parametrize(("text", "labels"), EXACT_CASES)
def test_only_what_fits_is_offered(editor, variant, text, labels):
    assert list(editor.complete(variant, text)) == labels.split()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "expected_labels", "excluded_labels"), SCOPE_CASES)
def test_what_is_in_scope_is_offered(
    editor, variant, text, expected_labels, excluded_labels, newline
):
    labels = editor.complete(variant, text.replace("\n", newline)).keys()
    assert labels >= set(expected_labels.split())
    assert labels.isdisjoint(excluded_labels.split())


def test_a_keyword_comes_with_its_colon_and_description(editor, variant):
    item = editor.complete(variant, FORCE + "        ref‸")["refuse"]
    assert item.text_edit.new_text == "refuse: "
    assert "illegal" in item.documentation
    assert (
        editor.complete(variant, FORCE + "        ref‸: No")["refuse"].text_edit.new_text
        == "refuse"
    )


def test_the_whole_word_is_replaced(editor, variant):
    text = FORCE + "        say: 🎲🎲 {1-sk‸l} more"
    edit = editor.complete(variant, text)["skill"].text_edit
    assert get_range_text(text.replace(CARET, ""), edit.range) == "skl"


def test_names_come_from_the_unsaved_text_of_a_base(editor, vault, variant):
    editor.type(vault, vault.read_text().replace("jammed", "stuck"))
    assert "stuck" in editor.complete(variant, FORCE + "        go: ‸")
