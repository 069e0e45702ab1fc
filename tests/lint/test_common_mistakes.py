"""Common beginners' mistakes get the correct hint."""

import re

import pytest

import hackdsl
from hackdsl.editor.starters import read_starter_template
from tests.lint.support import get_codes, get_diagnostics, get_single_diagnostic

GAME = """hackdsl: 1
inputs:
  skill:
    ask: How good?
    default: 2
tables:
  noise:
    roll: 1d6
    rows:
      1-3: Quiet.
      4-6: Loud.
vars:
  tries:
    start: 3
    range: 0..3
states:
  door:
    say: A door.
    actions:
      force:
        set:
          tries: tries - 1
        cases:
          gives:
            when: 1d6 + skill > 6
            say: It gives.
            go: inside
          holds: "{roll(noise)}"
        go: door if tries > 0 else caught
      leave:
        go: caught
outcomes:
  inside:
    say: You are in.
    win: true
  caught: They have you.
"""
LINES = GAME.splitlines()


def shift_indentation(line_number, offset):
    line = LINES[line_number - 1]
    moved = " " * offset + line if offset > 0 else line[-offset:]
    return "\n".join([*LINES[: line_number - 1], moved, *LINES[line_number:]]) + "\n"


def iter_indentation_errors():
    for line_number, line in enumerate(LINES[1:], 2):
        yield line_number, 2
        if line.startswith("  "):
            yield line_number, -2


@pytest.mark.parametrize(("line_number", "offset"), list(iter_indentation_errors()))
def test_a_misindented_line_gets_a_hint_with_the_correction(line_number, offset):
    text = shift_indentation(line_number, offset)
    try:
        diagnostics = hackdsl.loads(text).warnings()
    except hackdsl.RulesetError as error:
        [diagnostic] = error.diagnostics
        assert diagnostic.span.line == line_number
        assert f"move it 2 spaces to the {'left' if offset > 0 else 'right'}" in diagnostic.hint
        assert [str(diagnostic) for diagnostic in hackdsl.validate_text(text)] == [str(diagnostic)]
        return
    if hackdsl.loads(text).merged() == hackdsl.loads(GAME).merged():
        return
    assert [(diagnostic.code, diagnostic.span.line) for diagnostic in diagnostics] == [
        ("misindented", line_number)
    ]


def test_every_misindented_line_of_the_starter_is_the_line_marked():
    lines = read_starter_template().splitlines()
    for index, line in enumerate(lines):
        for moved in {"  " + line, line.removeprefix("  ")} - {line}:
            text = "\n".join([*lines[:index], moved, *lines[index + 1 :]])
            try:
                diagnostics = hackdsl.loads(text).warnings()
            except hackdsl.RulesetError as error:
                diagnostics = error.diagnostics
            assert {diagnostic.span.line for diagnostic in diagnostics} <= {index + 1}, moved


OVERRIDES = """hackdsl: 1
extends: crack-hack-smack
inputs:
  steps:
    default: 4
functions:
  errors_to_lock:
    value: 5
outcomes:
  opened:
    say: In.
"""


@pytest.mark.parametrize(
    ("line", "indent", "advice"),
    [
        ("  errors_to_lock:", 0, "under 'functions', move it 2 spaces to the right"),
        ("    value: 5", 0, "under 'errors_to_lock', move it 4 spaces to the right"),
        ("    value: 5", 2, "indent it under 'errors_to_lock'"),
        ("    default: 4", 0, "under 'steps', move it 4 spaces to the right"),
        ("    default: 4", 2, "indent it under 'steps'"),
        ("    say: In.", 2, "indent it under 'opened'"),
    ],
)
@pytest.mark.parametrize("is_alone", [False, True])
def test_a_variant_is_told_the_one_indentation_that_overrides_the_rule(
    line, indent, advice, is_alone
):
    sections = re.findall(r"(?m)^\w+:\n(?: .*\n)+", OVERRIDES)
    body = "".join(section for section in sections if line in section or not is_alone)
    text = f"hackdsl: 1\nextends: crack-hack-smack\n{body}"
    line_number = text.splitlines().index(line) + 1
    first, *_ = hackdsl.validate_text(text.replace(line, " " * indent + line.lstrip()))
    assert first.span.line == line_number
    assert first.hint.endswith(advice) and ";" not in first.hint


def test_an_override_without_its_section_is_told_the_section():
    text = OVERRIDES.replace("functions:\n  errors_to_lock:\n    value: 5", "errors_to_lock: 5")
    [diagnostic] = hackdsl.validate_text(text)
    assert "is under `functions:`" in diagnostic.hint


def test_a_line_between_two_levels_is_offered_both():
    with pytest.raises(hackdsl.RulesetError) as caught:
        hackdsl.loads(shift_indentation(31, -2).replace("leave:", "leave:\n        say: Bye."))
    assert re.findall(r"under '(\w+)'", caught.value.hint) == ["leave", "door"]


def test_a_misspelt_keyword_is_not_reported_as_misindented():
    with pytest.raises(hackdsl.RulesetError) as caught:
        hackdsl.loads(GAME.replace("say: It gives", "sayy: It gives"))
    assert caught.value.hint == "did you mean 'say'?"


def test_a_definition_may_have_a_keyword_for_its_name():
    text = GAME.replace("states:", "  secret: 1d4\nstates:").replace("+ skill", "+ skill + secret")
    assert hackdsl.loads(text.replace('holds: "{roll(noise)}"', "refuse: No way.")).warnings() == []


def build_variant_text(base, table, row):
    return f"hackdsl: 1\nextends: {base}\ntables:\n  {table}:\n    rows:\n      {row}\n"


@pytest.mark.parametrize(
    ("base", "table", "row", "suggestion"),
    [
        ("crack-hack-smack", "moves", "smak: You kick it.", "smack"),
        ("crack-hack-smack", "moves", "Crack: You guess.", "crack"),
        ("keys-and-locks", "lock_bonus", "standrad: 30", "standard"),
        ("keys-and-locks", "lock_bonus", "stnadrad: 30", "standard"),
        ("keys-and-locks", "lock_bonus", "eavy: 30", "heavy"),
    ],
)
def test_a_mistyped_row_is_flagged_wherever_the_variant_is_used(base, table, row, suggestion):
    text = build_variant_text(base, table, row)
    derived_args = "hackdsl: 1\nextends: house\n", "top", {"house": text}
    for diagnostics in (
        hackdsl.validate_text(text),
        hackdsl.loads(text).warnings(),
        hackdsl.validate_text(*derived_args),
        hackdsl.loads(*derived_args).warnings(),
    ):
        assert [
            (diagnostic.code, diagnostic.span.line, diagnostic.hint) for diagnostic in diagnostics
        ] == [("overrides-nothing", 6, f"did you mean '{suggestion}'?")]


@pytest.mark.parametrize(
    "rows",
    [
        "legendary: 60",
        "heavy2: 60",
        "heavy: 45\n      heady: 60",
        "heady: 60\ninputs: {protection: heady}",
        "heady: 60  # hackdsl: ignore overrides-nothing",
    ],
)
def test_a_new_row_is_not_reported_as_a_typo(rows):
    assert hackdsl.loads(build_variant_text("keys-and-locks", "lock_bonus", rows)).warnings() == []


def test_a_mistyped_function_is_a_warning_of_the_loaded_ruleset():
    text = "hackdsl: 1\nextends: keys-and-locks\nfunctions: {new_lok: 1d10}"
    assert [diagnostic.hint for diagnostic in hackdsl.loads(text).warnings()] == [
        "did you mean 'new_lock'?"
    ]


TABLES = """
inputs: {level: {default: 1, range: 1..2}}
functions: {depth: level + 1}
tables:
  noise: {roll: 1d6, rows: {1-3: a, 4-6: b}}
  floor: {rows: {2: a, 3: b}}
states: {s: {say: "{roll(noise)} {floor(depth)}", go: won}}
"""


@pytest.mark.parametrize(
    ("change", "span_text"),
    [
        ("tables: {noise: {rows: {1: c, 5: null}}}", "5"),
        ("tables: {noise: {roll: 1d8}}", "1d8"),
        ("inputs: {level: {range: 1..3}}", "1..3"),
        ("functions: {depth: level + 2}", "level + 2"),
    ],
)
def test_a_gap_in_an_inherited_table_marks_the_variants_line(change, span_text):
    gap = get_single_diagnostic(f"extends: base\n{change}", TABLES.replace("floor", "storey"))
    assert (gap.code, gap.span.source.name, gap.span.text) == (
        "table-gap",
        "game.hack.yaml",
        span_text,
    )


def test_a_game_with_no_objective_gets_a_note():
    game = "states: {s: {go: a if 1d2 == 1 else b}}\noutcomes: {a: {}, b: {}}\n"
    assert [(diagnostic.code, diagnostic.severity) for diagnostic in get_diagnostics(game)] == [
        ("no-goal", "note")
    ]
    assert get_codes(game + "score: 1") == get_codes(game.replace("a: {}", "a: {win: true}")) == []


@pytest.mark.parametrize(
    ("overrides", "code"),
    [
        ("states: {door: {actions: {froce: {go: inside}}}}", "overrides-nothing"),
        ("vars: {trys: 5}", "overrides-nothing"),
        ("states: {door: {say: '{tries}', set: {tries: 1}}}", "out-of-order"),
        ("states: {door: {Say: '{tries}', SET: {tries: 1}}}", "out-of-order"),
        ("states: {door: {say: '{1d4}', set: {tries: 1d4}}}", "rolled-twice"),
        ("outcomes:\n  caught:\n    say: Got you.\n  win: true", "misindented"),
    ],
)
def test_a_mistake_deep_in_a_chain_of_variants_is_reported_as_in_its_own_file(overrides, code):
    others = {
        "game": GAME,
        "house": f"hackdsl: 1\nextends: game\n{overrides}\n",
        "club": "hackdsl: 1\nextends: house\ninputs: {skill: 3}\n",
    }
    expected = hackdsl.loads(others["house"], "house", others).warnings()
    assert code in [diagnostic.code for diagnostic in expected]
    derived_args = "hackdsl: 1\nextends: club\n", "top", others
    for diagnostics in (
        hackdsl.loads(*derived_args).warnings(),
        hackdsl.validate_text(*derived_args),
    ):
        assert {str(diagnostic) for diagnostic in expected} <= {
            str(diagnostic) for diagnostic in diagnostics
        }
