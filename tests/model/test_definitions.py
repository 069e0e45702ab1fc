"""One file becomes the definitions that the format reference describes."""

from fractions import Fraction

import pytest

from hackdsl.model.files import list_builtin_rulesets
from tests.model.support import (
    HEIST,
    load,
    load_rules,
    load_verbatim,
    normalise_document,
    strip_spans,
)
from tests.syntax.outline import format_tree

DOCUMENT, DIAGNOSTICS = load_verbatim(HEIST)
NIGHT = DOCUMENT.scenes["night"]


def test_the_sample_is_valid():
    assert DIAGNOSTICS == []
    assert (DOCUMENT.title, DOCUMENT.credit) == ("The heist", "The hackdsl tests.")


def test_seats():
    sides = [(name, seat.side) for name, seat in NIGHT.seats.items()]
    assert sides == [("ada", "crew"), ("bo", "crew"), ("ice", "ice")]
    assert list(load_rules("seats: [gm, thief]").seats) == ["thief"]
    assert list(load_rules("seats: thief").seats) == ["thief"]
    assert list(load_rules("").seats) == ["player"]


def test_inputs():
    skill, job, loud = NIGHT.inputs.values()
    assert (skill.ask, skill.range, skill.step) == ("How skilled?", (-1, 5), Fraction(1, 2))
    assert (job.options, loud.default.text) == (("bank", "shop"), "false")
    assert load_rules("inputs: {a: {range: 0–5, default: 1}}").inputs["a"].range == (0, 5)


def test_dice():
    faces = [face.format_label() for face in NIGHT.dice["spark"].die.faces]
    assert faces == ["blank", "hit", "hit+hit", "heat+hit"]
    assert NIGHT.dice["key"].die == ("d[key]", range(10))


def test_tables():
    jobs, noise = NIGHT.tables.values()
    assert jobs.gives == {"pool": "number", "risky": "truth"}
    assert [format_tree(row.cell) for row in jobs.rows] == [
        "{pool: 6, risky: True, pitch: The big one}",
        "{pool: (2 + skill), risky: False, pitch: Easy: |‹skill›| will do}",
    ]
    assert [row.ranges for row in noise.rows] == [((1, 3),), ((4, 4), (6, 6)), ((5, 5),)]


def test_numbers_among_named_rows_are_names():
    rows = load_rules("tables: {card: {rows: {9: a, 10: b, J: c}}}").tables["card"].rows
    assert [(row.key.text, row.ranges) for row in rows] == [("9", ()), ("10", ()), ("J", ())]


def test_lists():
    cost = NIGHT.lists["cost"]
    assert format_tree(cost.default) == "'burn-out'"
    assert [item.help for item in cost.items.values()] == ["It takes … nights.", "The deck fries."]


def test_vars():
    heat, depth, code, way, _ = NIGHT.vars.values()
    assert (format_tree(heat.range), heat.carry.text, heat.seen_by) == ("(0 .. 6)", "skill", None)
    assert (depth.each_seat, heat.each_seat) == (True, False)
    assert ([seat.text for seat in code.seen_by], way.seen_by) == (["ice"], ())
    default_var = load_rules("vars: {a: {start: 1, carry: none, secret: no}}").vars["a"]
    assert (default_var.carry, default_var.seen_by) == (None, None)


def test_steps():
    force = NIGHT.states["door"].actions["force"]
    assert [(name, strip_spans(arg[:4])) for name, arg in force.args.items()] == [
        ("effort", [None, "(1 .. 3)", None, None]),
        ("side", [None, "[left, right]", None, "left"]),
        ("grip", [None, "(1 .. 2)", None, None]),
        ("answer", [None, None, "[1, 2]", None]),
    ]
    assert strip_spans(force.step.do) == ["dig(effort)", "dig(1)"]
    assert format_tree(force.step.cases["stuck"].say) == "Nothing gives."
    assert strip_spans(NIGHT.steps["dig"].step.set) == [["depth[ada]", "(depth[ada] + sparks.hit)"]]
    assert [outcome.win for outcome in NIGHT.outcomes.values()] == [True, False]


def test_examples():
    first = DOCUMENT.examples["first"]
    assert [(k.text, v.text) for k, v in first.set] == [("skill", "3"), ("hand", '[a, "b, c"]')]
    assert [word.text for word in (*first.faces, *first.moves)] == ["3", "4", "wait"]


@pytest.mark.parametrize(
    ("source_text", "expected"),
    [
        ("[a for a in xs]", "[a for a in xs]"),
        ('["a", b, max(1,2)]', "['a', b, max(1, 2)]"),
        ('[1, # one\n        "#2"]', "[1, '#2']"),
        ('{a: "x", b: max(1,2), c: [1]}', "{a: 'x', b: max(1, 2), c: [1]}"),
        ("{a:1, b:2}", "{a: 1, b: 2}"),
        ('"a + b"', "(a + b)"),
        ("\n      - a + 1\n      - [b]", "[(a + 1), [b]]"),
        ("\n      a: 1\n      b:\n        c: 2", "{a: 1, b: {c: 2}}"),
    ],
)
def test_yaml_in_place_of_an_expression(source_text, expected):
    assert (
        format_tree(load_rules(f"functions:\n  f:\n    value: {source_text}").functions["f"].value)
        == expected
    )


def test_keywords_are_case_insensitive():
    uppercased = HEIST.replace("states:", "STATES:").replace("when:", "When:")
    document, diagnostics = load_verbatim(uppercased.replace("hackdsl:", "HackDSL:"))
    assert (normalise_document(document), diagnostics) == (normalise_document(DOCUMENT), [])


def build_step_text(line):
    return f"states:\n  s:\n    {line}"


@pytest.mark.parametrize(
    ("text", "code", "span_text", "expected_message"),
    [
        (build_step_text("let: {k: max(1,2)}"), "needs-quotes", "max(1,2)", "comma"),
        ("outcomes: {a: {say: Too hot, start again}}", "needs-quotes", "Too hot, start again", ""),
        (build_step_text("say: {name}"), "needs-quotes", "{name}", "quotes"),
        ("outcomes: {a: {name}}", "needs-quotes", "{name}", "quotes"),
        ("tables:\n  t:\n    rows:\n      1: [sic]", "needs-quotes", "[sic]", "quotes"),
        (build_step_text("say: Room #3"), "needs-quotes", "#3", "comment"),
        (build_step_text("say: #3 wins"), "missing-value", "", "comment"),
        (build_step_text("when:"), "missing-value", "", "remove the line"),
        (build_step_text("acitons: {}"), "unknown-word", "acitons", "'actions'"),
        (build_step_text("goto: s"), "unknown-word", "goto", "'go'"),
        (build_step_text("do: 1 + 1"), "bad-value", "1 + 1", "named steps"),
        (build_step_text("set: {f(x): 1}"), "bad-value", "f(x)", "cannot be set"),
        (build_step_text("set: {heat: +1}"), "bad-value", "+1", "`heat + 1`"),
        (build_step_text("actions: {go left: {}}"), "bad-name", "go left", "'go-left'"),
        (build_step_text("actions: {a: {args: {n: {default: 1}}}}"), "missing-word", "n", "`1..4`"),
        (
            build_step_text("actions: {a: {args: {n: {range: x, options: y}}}}"),
            "duplicate-key",
            "options",
            "",
        ),
        ("outcomes: {a: {go: b}}", "unknown-word", "go", "ends the game"),
        ("outcomes: {a: {win: maybe}}", "bad-value", "maybe", "true or false"),
        ("vars: [a, b]", "wrong-shape", "[a, b]", "name: value"),
        ("vars: {a: {start: 1, each: side}}", "wrong-shape", "side", "`seat`"),
        ("vars: {a: {secret: true}}", "missing-word", "a", "`start:`"),
        ("vars: {a: {strat: 1}}", "unknown-word", "strat", "'start'"),
        ("vars: {d6: 1}", "bad-name", "d6", "dice"),
        ("vars: {for: 1}", "bad-name", "for", "word of the"),
        ("vars: {hit points: 1}", "bad-name", "hit points", "'hit_points'"),
        ("seats: [a, a]", "duplicate-key", "a", "twice"),
        ("functions: {f: {args: [a, a], value: 1}}", "duplicate-key", "a", "twice"),
        ("inputs: {a: {range: 5..1, default: 2}}", "bad-range", "5..1", "`1..5`"),
        ("inputs: {a: {range: 5, default: 2}}", "bad-range", "5", "`0..5`"),
        ("inputs: {a: {step: 0, default: 2}}", "bad-value", "0", "above 0"),
        ("inputs: {a: {options: nope, default: x}}", "unknown-name", "nope", "[a, b]"),
        ("dice: {a: [1, blank]}", "bad-dice", "blank", "`0` among numbers"),
        ("dice: {a: 6}", "bad-dice", "6", "`0..9`"),
        ("dice: {a: []}", "missing-value", "a", "no faces"),
        ("dice: {a: 0..9999999999}", "limit", "0..9999999999", "sides"),
        ("tables: {t: {rows: {1-3: a, 3-6: b}}}", "overlapping-rows", "3-6", "'1-3' (line 2)"),
        ("tables: {t: {rows: {6-1: a}}}", "bad-range", "6-1", "`1-6`"),
        ("tables: {t: {rows: {1-3: a, 4_6: b}}}", "bad-range", "4_6", "not a range"),
        ("tables: {t: {gives: numbr, rows: {a: b c}}}", "bad-value", "numbr", "'number'"),
        (
            "tables: {t: {gives: {pol: number}, rows: {a: {pool: 1}}}}",
            "unknown-name",
            "pol",
            "pool",
        ),
        ("lists: {l: {items: {}}}", "missing-value", "items", "name: text"),
        ("scenes: {a: {like: nigth}, night: {}}", "unknown-name", "nigth", "'night'"),
        ("scenes: {a: {like: b}, b: {like: a}}", "cycle", "a", "itself"),
        ("scenes: {a: {extends: b}}", "unknown-word", "extends", "does not belong"),
    ],
)
def test_each_error_is_reported_once(text, code, span_text, expected_message):
    document, [diagnostic] = load(text)
    assert document is not None
    assert (diagnostic.code, diagnostic.span.text) == (code, span_text)
    assert expected_message in f"{diagnostic.message} {diagnostic.hint}"


def test_a_comment_after_text_is_no_error():
    assert load(build_step_text("say: Hello  # a greeting"))[1] == []


def test_broken_definitions_keep_their_names():
    document, diagnostics = load(
        "var: {a: 1 +, b: {start: 1, each: []}}\ntables: {t: 3}\nsteps: {s: [x]}"
    )
    main = document.scenes["main"]
    assert [*main.vars, *main.tables, *main.steps] == ["a", "b", "t", "s"]
    assert [diagnostic.code for diagnostic in diagnostics] == [
        "unknown-word",
        "syntax",
        *["wrong-shape"] * 3,
    ]


def test_yaml_nesting_counts_towards_the_depth_of_an_expression():
    deep = "+".join("1" * 90)
    assert load(f"vars:\n  a:\n    - {deep}")[1] == []
    assert [diagnostic.code for diagnostic in load(f"vars:\n  a:\n    {'- ' * 20}{deep}")[1]] == [
        "limit"
    ]


@pytest.mark.parametrize(
    ("text", "code", "usable"),
    [
        ("", "not-a-ruleset", False),
        ("Just some words.", "not-a-ruleset", False),
        ("title: x", "missing-word", True),
        ("hackdsl: one", "format-version", True),
        ("hackdsl: 2\nnovelty: 1", "format-version", False),
    ],
)
def test_version(text, code, usable):
    document, [diagnostic] = load_verbatim(text)
    assert (diagnostic.code, document is not None) == (code, usable)


def test_shipped_rulesets_load_by_name():
    assert [name for name in list_builtin_rulesets() if load(f"extends: {name}")[1]] == []
