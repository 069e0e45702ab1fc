"""Unused definitions, shadowed vars, and overrides that match nothing."""

import pytest

from tests.lint.support import get_codes, get_diagnostics, get_single_diagnostic

GAME = "states: {try: {go: won if 1d2 == 1 else lost}}\n"
UNUSED_DEFINITIONS = {
    "input": "inputs: {spare: 2}",
    "var": "vars: {spare: 2}",
    "die": "dice: {spare: [1, 2]}",
    "table": "tables: {spare: {rows: {a: b}}}",
    "list": "lists: {spare: {items: {a: b}}}",
    "function": "functions: {spare: 2}",
    "step": "steps: {spare: {say: Hi.}}",
    "effect": "effects: {spare: {}}",
}


def test_table_that_declares_words_is_used():
    assert get_codes(GAME + "tables: {traits: {rows: {sly: x}}}\nvars: {mine: '[sly]'}") == []


@pytest.mark.parametrize("kind", UNUSED_DEFINITIONS)
def test_unused_definitions_count_only_in_the_game_that_wrote_them(kind):
    assert (
        get_single_diagnostic(GAME + UNUSED_DEFINITIONS[kind]).message
        == f"the {kind} 'spare' is never used"
    )
    assert get_codes(UNUSED_DEFINITIONS[kind]) == []
    assert get_codes("extends: base", GAME + UNUSED_DEFINITIONS[kind]) == []


def test_a_definition_is_used_by_any_scene_or_as_a_list_of_options():
    assert (
        get_codes(GAME + "inputs: {n: 1}\nscenes: {a: {}, b: {states: {try: {say: '{n}'}}}}") == []
    )
    text = "tables: {t: {rows: {a: b}}}\nvars: {v: {options: t, start: a}}\n"
    assert get_codes(text + GAME) == []


def test_a_let_that_shadows_a_var():
    text = """
        vars: {tries: 2}
        states: {try: {let: {tries: tries - 1}, go: won if tries > 1d2 - 1 else lost}}
    """
    assert (get_single_diagnostic(text).code, get_single_diagnostic(text).span.line) == (
        "hidden-var",
        3,
    )


BASE = """
    inputs: {skill: {range: 0..5, default: 2}}
    tables: {target: {gives: number, rows: {plain: 9}}}
    states:
      dial:
        actions:
          hack: {go: lost}
          force:
            let: {total: 2d6 + skill}
            cases:
              gives: {when: total >= target(plain), go: won}
            go: lost
"""


@pytest.mark.parametrize(
    ("change", "suggestion"),
    [
        ("inputs: {skil: 4}", "skill"),
        ("tables: {target: {rows: {plian: 7}}}", "plain"),
        ("states: {dail: {say: Hello., go: lost}}", "dial"),
        ("states: {dial: {actions: {forse: {go: lost}}}}", "force"),
        ("states: {dial: {actions: {force: {let: {totl: 3d6}}}}}", "total"),
        ("states: {dial: {actions: {force: {cases: {give: {when: total > 7}}}}}}", "gives"),
        ("outcomes: {wonn: Hooray.}", "won"),
        ("scenes: {a: {}, b: {states: {dial: {actions: {froce: {go: lost}}}}}}", "force"),
    ],
)
def test_an_override_that_matches_nothing(change, suggestion):
    diagnostic = get_single_diagnostic("extends: base\n" + change, BASE)
    assert (diagnostic.code, diagnostic.hint) == (
        "overrides-nothing",
        f"did you mean '{suggestion}'?",
    )


def test_a_scene_overrides_its_own_file_too():
    change = "    scenes: {a: {}, b: {inputs: {skil: 4}}, c: {like: b, inputs: {skill: 1}}}\n"
    assert [
        (diagnostic.code, diagnostic.span.text) for diagnostic in get_diagnostics(BASE + change)
    ] == [("overrides-nothing", "skil")]


@pytest.mark.parametrize("name", ["jack", "force2", "pry"])
def test_a_new_action_is_not_reported_as_a_typo(name):
    assert (
        get_codes(f"extends: base\nstates: {{dial: {{actions: {{{name}: {{go: lost}}}}}}}}", BASE)
        == []
    )


def test_a_carry_is_reported_only_if_it_resembles_a_name():
    text = GAME + "vars: {alarm: {start: 0, carry: %s}}"
    assert get_codes(text % "alram") == ["carries-nothing"]
    assert get_codes(text % "alarm") == get_codes(text % "elsewhere") == []


def test_a_warning_is_silenced_by_its_code_on_its_line_but_an_error_is_not():
    assert get_codes(GAME + "inputs: {n: 2}  # hackdsl: ignore never-occurs, unused") == []
    assert get_codes(GAME + "inputs: {n: 2}  # hackdsl: ignore never-occurs") == ["unused"]
    assert get_codes(GAME + "# hackdsl: ignore unused\ninputs: {n: 2}") == ["unused"]
    assert get_codes("functions: {f: x}  # hackdsl: ignore unknown-name") == ["unknown-name"]
