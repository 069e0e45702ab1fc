"""Go to definition, and hover."""

import re
from itertools import product

import pytest

from tests.lsp.editor import get_range_text

VAULT_VARIANT = "hackdsl: 1\nextends: vault.hack.yaml\n"
FORCE = VAULT_VARIANT + "states:\n  dial:\n    actions:\n      force:\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (FORCE + "        say: 🎲🎲🎲🎲 {s‸kill}", "  skill:"),
        (FORCE + "        say: It is {total‸}", "          total: 2d6 + skill"),
        (FORCE + "        go: ‸jammed", "  jammed:"),
        (FORCE + "        when: tar‸get(make) > 1", "  target:"),
        (FORCE + "        when: tri‸es >", "  tries: 2"),
        (FORCE + "        pick: co‸st", "  cost:"),
        (FORCE + "        set:\n          tr‸ies: 0", "  tries: 2"),
        (FORCE.replace("force", "fo‸rce") + "        help: Push.", "      force:"),
        (VAULT_VARIANT + "examples:\n  one:\n    outcome: op‸ened", "  opened:"),
        (VAULT_VARIANT.replace("vault", "va‸ult"), "hackdsl: 1"),
    ],
)
def test_a_name_leads_into_the_base(editor, vault, variant, text, line):
    [location] = editor.get_definition(variant, text.replace("\n", "\r\n"))
    assert location.uri == vault.as_uri()
    assert vault.read_text().split("\n")[location.range.start.line] == line


def test_a_definition_is_found_where_the_unsaved_base_has_it(editor, vault, variant):
    moved = "# More\n# lines\n" + vault.read_text()
    editor.type(vault, moved)
    [location] = editor.get_definition(variant, FORCE + "        when: sk‸ill > 1")
    assert get_range_text(moved, location.range) == "skill"


def test_literal_text_has_no_definition_and_no_hover(editor, variant):
    assert not editor.get_definition(variant, FORCE + "        say: What sk‸ill, and 2d6!")
    assert editor.hover(variant, FORCE + "        say: What skill, and 2‸d6!") is None


def test_a_keyword_shows_its_description(editor, variant):
    assert "Changes vars" in editor.hover(variant, FORCE + "        s‸et: [broken")


def test_a_name_shows_its_definition_as_text(editor, variant):
    text = VAULT_VARIANT + "inputs:\n  luck:\n    default: 1\n    ask: A ``` b\nvars:\n  x: lu‸ck\n"
    hover_text = editor.hover(variant, text)
    assert hover_text == "````yaml\nluck:\n  default: 1\n  ask: A ``` b\n````"


def parse_chart_rows(chart):
    return {row[0]: row[1:] for row in re.findall(r"(?m)^ *(\d+) +([\d.]+%) +([\d.]+%)", chart)}


def test_dice_show_their_odds_and_those_of_their_expression(editor, variant):
    hover_text = editor.hover(variant, FORCE + "        let:\n          total: 3d‸6kh2 + skill")
    totals = [sum(sorted(faces)[1:]) for faces in product(range(1, 7), repeat=3)]
    for chart, bonus in zip(hover_text.split("\n\n"), (0, 2), strict=True):
        assert parse_chart_rows(chart) == {
            str(n + bonus): (
                f"{totals.count(n) / 216:.1%}",
                f"{sum(total >= n for total in totals) / 216:.1%}" if n > 2 else "100%",
            )
            for n in range(2, 13)
        }
    assert "defaults" in hover_text


def test_dice_are_found_in_text_and_in_scenes(editor, variant):
    scene = "scenes:\n  a: {}\n  b:\n    dice: {coin: [0, 1]}\n    outcomes:\n"
    hover_text = editor.hover(variant, VAULT_VARIANT + scene + "      jammed: 🎲 {1‸d[coin]} heads")
    assert parse_chart_rows(hover_text) == {"0": ("50.0%", "100%"), "1": ("50.0%", "50.0%")}


def test_literal_dice_keep_their_odds_in_a_file_with_errors(editor, variant):
    hover_text = editor.hover(variant, VAULT_VARIANT + "vars:\n  x: 1‸d2 + skil\n")
    assert parse_chart_rows(hover_text) == {"1": ("50.0%", "100%"), "2": ("50.0%", "50.0%")}


def test_an_arg_is_not_taken_for_the_input_of_its_name(editor, variant):
    text = VAULT_VARIANT + "functions:\n  f:\n    args: [skill]\n    value: (skill)d‸6"
    assert "depend on skill" in editor.hover(variant, text)


@pytest.mark.parametrize("dice", ["d6!", "5000d1000kh2500", "1d1000", "1d6 / 0", "1d6 + nothing"])
def test_inexact_or_unavailable_odds_are_labelled(editor, variant, dice):
    hover_text = editor.hover(variant, VAULT_VARIANT + f"vars:\n  x: ‸{dice}")
    assert re.search("Not exact|No odds here|less likely values", hover_text)
    assert hover_text.count("\n") < 60
