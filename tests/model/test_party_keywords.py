"""The keywords for parties, scores and tactics load as definitions."""

import pytest

from hackdsl.analysis.comparison import diff_rules
from hackdsl.model.printing import format_merged_yaml
from tests.model.support import (
    PARTY,
    load,
    load_rules,
    load_verbatim,
    normalise_document,
    strip_spans,
)
from tests.syntax.outline import format_tree

DOCUMENT, DIAGNOSTICS = load_verbatim(PARTY)
RULES = DOCUMENT.scenes["main"]
ROWS = "tables: {t: {rows: {a: x, b: y}}}\n"


def test_a_table_makes_a_seat_of_each_row():
    assert DIAGNOSTICS == []
    assert [(name, seat.side, seat.table) for name, seat in RULES.seats.items()] == [
        ("Wren", "heroes", "party"),
        ("Sister Zoë", "heroes", "party"),
        ("ogre", "ogre", None),
    ]


def test_a_loop_binding_keeps_its_spans():
    loop, each = RULES.states["choose"].step.loop, RULES.vars["health"].each
    assert (loop.name.span.text, each.name.text, format_tree(each.value)) == ("me", "who", "party")
    assert loop.value.span.text == "[Wren, ogre] if gold > 1 else party"


def test_the_remaining_keywords():
    argument = RULES.states["choose"].actions["keep"].args["kept"]
    assert (argument.options, format_tree(argument.some_of), format_tree(argument.number)) == (
        None,
        "(1 .. 3)",
        "(0 .. 2)",
    )
    assert [var.show for var in RULES.vars.values()] == [True, False]
    assert strip_spans(RULES.tactics) == [
        ("greedy", [[("keep", [["keep", None], "sum(kept)"])], []])
    ]
    assert DOCUMENT.examples["spelt"].maximise.text == "gold"


def test_a_variant_need_not_repeat_that_a_table_gives_steps():
    variant = (
        "extends: party\ntables: {mishap: {rows: {1: {set: {gold: 9}}, 2: {cases: {rich: Ha.}}}}}"
    )
    first, second = (
        load_rules(variant, party=PARTY.removeprefix("hackdsl: 1")).tables["mishap"].rows
    )
    assert (format_tree(first.step.say), strip_spans(first.step.set)) == (
        "Nothing happens.",
        [["gold", "9"]],
    )
    assert list(second.step.cases) == ["rich", "hurt", "fine"]


@pytest.mark.parametrize(
    ("text", "code", "span_text"),
    [
        ("states: {s: {for: party}}", "wrong-shape", "party"),
        ("states: {s: {for: d6 in party}}", "bad-name", "d6"),
        ("states: {s: {together: true, seat: a, actions: {b: {}}}}", "missing-word", "s"),
        ("states: {s: {actions: {a: {args: {n: {options: x, count: 1}}}}}}", "bad-value", "count"),
        ("states: {s: {actions: {a: {args: {n: {options: x, some_of: y}}}}}}", "bad-value", "y"),
        ("vars: {a: {start: 1, show: maybe}}", "bad-value", "maybe"),
        ("seats: {all: {each: u}}", "unknown-name", "u"),
        (ROWS + "seats: {a: {}, all: {each: t}}", "duplicate-key", "a"),
        ("tables: {t: {rows: {GM: x}}}\nseats: {all: {each: t}}", "bad-name", "GM"),
        ("tables: {t: {rows: {1-2: x}}}\nseats: {all: {each: t}}", "bad-value", "t"),
        ("tables: {t: {gives: steps, rows: {a: {sey: x}}}}", "unknown-word", "sey"),
        ("tables: {t: {gives: {c: steps}, rows: {a: {c: x}}}}", "bad-value", "steps"),
        ("tactics: {idle: {}}", "missing-value", "idle"),
        ("examples: {e: {mean: 3}}", "missing-word", "e"),
    ],
)  # fmt: skip
def test_each_error_is_reported_once(text, code, span_text):
    _, [diagnostic] = load(text)
    assert (diagnostic.code, diagnostic.span.text) == (code, span_text)


def test_printing_keeps_every_keyword():
    assert normalise_document(load_verbatim(format_merged_yaml(DOCUMENT))[0]) == normalise_document(
        DOCUMENT
    )


def test_changes_name_the_new_keywords_and_the_order_of_turns():
    wren = "      Wren: {health: 10}\n"
    text = PARTY.replace(wren, "").replace("  mishap:", wren + "  mishap:")
    text = text.replace("score: gold", "score: -gold").replace("sum(kept)", "len(kept)")
    assert [tuple(change.values()) for change in diff_rules(DOCUMENT, load_verbatim(text)[0])] == [
        ("score", "gold", "-gold"),
        ("tactics.greedy.keep", "sum(kept)", "len(kept)"),
        ("tables.party.rows (order)", "Wren, Sister Zoë", "Sister Zoë, Wren"),
    ]
