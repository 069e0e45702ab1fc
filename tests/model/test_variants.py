"""Variants and scenes merge as the format reference specifies, and round-trip through
merged YAML."""

import json
import random

import pytest

from hackdsl import limits
from hackdsl.diagnostics import Report
from hackdsl.model.loading import load_bundle
from hackdsl.model.printing import flatten_document, format_merged_yaml
from tests.model.support import (
    HEIST,
    load,
    load_rules,
    load_valid,
    load_verbatim,
    normalise_document,
)
from tests.syntax.outline import format_tree


def load_variant(text):
    return load_rules(f"extends: heist\n{text}")


def assert_round_trips(document):
    reloaded, diagnostics = load_verbatim(format_merged_yaml(document))
    assert (normalise_document(reloaded), diagnostics) == (normalise_document(document), [])


def test_shorthands_expand_before_merging():
    way = load_variant("vars: {way: right}").vars["way"]
    assert (format_tree(way.start), way.seen_by) == ("right", ())
    changed = load_variant("states: {door: {actions: {force: {args: {effort: {range: 1..9}}}}}}")
    assert format_tree(changed.states["door"].actions["force"].args["effort"].options) == "(1 .. 9)"


def test_null_removes_and_an_empty_value_does_not():
    changed = load_variant("vars:\n  heat: null\n  depth: ~\n  code:\n  way: {secret: null}")
    assert list(changed.vars) == ["code", "way", "hand"]
    assert changed.vars["way"].seen_by is None


def test_a_removal_that_matches_nothing_is_a_warning():
    _, [diagnostic] = load("extends: heist\nvars: {haet: null}")
    assert (diagnostic.code, diagnostic.severity) == ("removes-nothing", "warning")
    assert "'heat'" in diagnostic.hint


def test_records_merge_by_field():
    value = (
        load_variant("functions: {result: {value: {hits: 0, crit: 1}}}").functions["result"].value
    )
    assert format_tree(value) == "{hits: 0, botch: any((pool == 1)), crit: 1}"


def test_a_list_of_seats_replaces_and_a_mapping_merges():
    assert list(load_variant("seats: [bo, cy]").seats) == ["bo", "cy"]
    assert list(load_variant("seats: {cy: {}}").seats) == ["ada", "bo", "ice", "cy"]


@pytest.mark.parametrize(
    ("changes", "cases", "others"),
    [
        ("x: hi", "xabc", "abcx"),
        ("x: hi, y: hi, b: {}", "axybc", "axybc"),
        ("x: hi, c: {}, y: hi, a: {}, z: hi", "zyabxc", "yabxcz"),
        ("x: hi, b: null", "axc", "axc"),
    ],
)
def test_where_new_entries_go(changes, cases, others):
    template = "states: {s: {cases: {THEM}}}\noutcomes: {THEM}"
    merged = load_rules(
        "extends: base\n" + template.replace("THEM", changes),
        base=template.replace("THEM", "a: hi, b: hi, c: hi"),
    )
    assert ("".join(merged.states["s"].step.cases), "".join(merged.outcomes)) == (cases, others)


def test_what_is_inherited():
    document = load_valid("extends: heist")
    assert (document.title, document.about, document.examples) == ("own", None, {})
    assert document.credit == "The hackdsl tests."


def test_a_shared_base_applies_once():
    merged = load_rules(
        "extends: [left, right]",
        base="vars: {a: 0, b: 0, c: 0}",
        left="extends: base\nvars: {a: 1, c: null}",
        right="extends: base\nvars: {b: 2, c: null}",
    )
    assert {name: var.start.value for name, var in merged.vars.items()} == {"a": 1, "b": 2}


def test_a_diagnostic_points_to_the_file_that_it_came_from():
    _, [diagnostic] = load("extends: base\nvars: {b: 1}", base="vars:\n  a: 1 = 2")
    assert (diagnostic.span.source.name, diagnostic.span.line, diagnostic.span.column) == (
        "base",
        3,
        8,
    )


def test_scenes():
    night, day, noon = load_valid("extends: heist").scenes.values()
    assert [scene.inputs["loud"].default.text for scene in (night, day, noon)] == [
        "false",
        "true",
        "true",
    ]
    assert [scene.title for scene in (night, day, noon)] == [None, "By day", None]
    assert ["half" in scene.functions for scene in (night, day, noon)] == [True, True, False]
    assert night.states is noon.states
    assert night.inputs["skill"] is day.inputs["skill"]


def test_scenes_apply_after_files_merge():
    text = "extends: heist\ninputs: {loud: 7}\nscenes: {night: null, day: {vars: {hand: null}}}"
    scenes = load_valid(text).scenes
    assert list(scenes) == ["day", "noon"]
    assert scenes["day"].inputs["loud"].default.text == "true"
    assert "hand" not in scenes["noon"].vars


def test_changing_a_scene_does_not_move_what_it_added():
    document = load_valid(
        "extends: base\nscenes: {web: {outcomes: {done: Well done.}}}",
        base="outcomes: {done: , lost: }\nscenes: {web: {outcomes: {dead: }}}",
    )
    assert list(document.scenes["web"].outcomes) == ["done", "lost", "dead"]
    assert_round_trips(document)


def test_a_long_chain_of_scenes():
    chain = "".join(f"  s{n}: {{like: s{n + 1}}}\n" for n in range(1_500))
    assert list(load_rules(f"scenes:\n{chain}  s1500: {{vars: {{a: 1}}}}").vars) == ["a"]


def test_scenes_are_bounded(monkeypatch):
    monkeypatch.setattr(limits, "RULE_PARTS", limits.RULE_PARTS._replace(maximum=2_000))
    rows = ", ".join(f"{n}: x" for n in range(100))
    scenes = ", ".join(f"s{n}: {{tables: {{t: {{roll: {n}}}}}}}" for n in range(50))
    document, [diagnostic] = load(f"tables: {{t: {{rows: {{{rows}}}}}}}\nscenes: {{{scenes}}}")
    assert (document, diagnostic.code) == (None, "limit")


@pytest.mark.parametrize(
    "source_text", ["let: {x: [" + "1, " * 1000 + "]}", f"say: a {'{1}' * 1000}"]
)
def test_the_length_of_expressions_counts_as_parts(monkeypatch, source_text):
    monkeypatch.setattr(limits, "RULE_PARTS", limits.RULE_PARTS._replace(maximum=2_000))
    document, [diagnostic] = load(f"states:\n  here:\n    {source_text}")
    assert (document, diagnostic.code) == (None, "limit")
    assert "1" in diagnostic.span.text


def generate_rows(rng, label, cells):
    """Generate one file's range rows, and apply them to the reference model `cells` number by
    number.
    """
    endpoints = sorted(rng.sample(range(1, 21), 6))
    rows = []
    for low, high in zip(endpoints[::2], endpoints[1::2], strict=True):
        covered = range(low, high + 1)
        removes = rng.random() < 0.3 and any(number in cells for number in covered)
        for number in covered:
            cells.pop(number, None)
            if not removes:
                cells[number] = f"{label}{low}"
        rows.append(f"{low}-{high}: {'null' if removes else f'{label}{low}'}")
    return f"tables: {{t: {{rows: {{{', '.join(rows)}, 99: last}}}}}}"


def test_range_rows_take_over_just_their_numbers():
    rng = random.Random(4)
    for _ in range(60):
        cells = {99: "last"}
        top, changed, scene, changed_scene = (generate_rows(rng, label, cells) for label in "abcd")
        document = load_valid(
            f"extends: base\n{changed}\nscenes: {{s: {{{changed_scene}}}}}",
            base=f"{top}\nscenes: {{s: {{{scene}}}}}",
        )
        actual = [
            (number, format_tree(row.cell))
            for row in document.scenes["s"].tables["t"].rows
            for low, high in row.ranges
            for number in range(low, high + 1)
        ]
        assert sorted(actual) == sorted(cells.items())
        assert_round_trips(document)


def test_a_row_with_the_same_numbers_merges_its_columns():
    template = "tables: {t: {rows: {ROWS}}}"
    merged = load_rules(
        "extends: base\n" + template.replace("ROWS", "01–03: {b: new}"),
        base=template.replace("ROWS", "1-3: {a: old, b: old}"),
    )
    assert [format_tree(row.cell) for row in merged.tables["t"].rows] == ["{a: old, b: new}"]


@pytest.mark.parametrize(
    "text",
    [
        "extends: heist",
        "extends: heist\nscenes: {day: {seats: [bo]}, noon: {seats: {ada: {side: x}}}}",
        "extends: heist\nscenes: {day: {states: {door: {actions: {force: {cases: {x: hi}}}}}}}",
        "extends: heist\nscenes: {day: {vars: {z: 1, code: {}}}, noon: {like: null}}",
        "about: |\n  two: lines\n  # here\ncredit: 'null'",
        'outcomes: {a: "- \\e \\u2028 😀 ", b: "", c: "{1}", d: "x:"}',
        "tables: {t: {rows: {'<<': a, '- x': b, '': c, '~': d}}}",
        f"tables:\n  t:\n    rows:\n      ? {', '.join(map(str, range(500)))}\n      : x",
    ],
    ids=range(8),
)
def test_merged_yaml_loads_to_the_same_rules(text):
    assert_round_trips(load_valid(text))


def test_merged_yaml_keeps_every_keyword():
    assert_round_trips(load_verbatim(HEIST)[0])


def test_merged_yaml_names_where_each_part_came_from():
    document = load_valid("extends: base\nvars: {a: 2, c: 3}", base="vars: {a: 1, b: 1}")
    assert format_merged_yaml(document).splitlines() == [
        "hackdsl: 1",
        "vars:  # from base",
        "  a:",
        "    start: 2  # from own.hack.yaml",
        "  b:",
        "    start: 1",
        "  c:  # from own.hack.yaml",
        "    start: 3",
    ]
    assert "#" not in format_merged_yaml(document, show_origins=False)


def test_flatten():
    document = load_valid(
        "extends: base\ndice: {k: [0, 1]}", base="vars: {a: 1}\noutcomes: {end: }"
    )
    assert flatten_document(document) == {
        "hackdsl": "1",
        "vars.a.start": "1",
        "outcomes.end": "{}",
        "dice.k": "[0, 1]",
    }


def test_a_bundle_holds_all_that_is_needed():
    document = load_valid(
        "extends: [a, b]", a="extends: heist", b="extends: heist\nvars: {heat: 3}"
    )
    report = Report()
    reloaded = load_bundle(json.loads(json.dumps(document.bundle)), report)
    assert (normalise_document(reloaded), reloaded.bundle, report.diagnostics) == (
        normalise_document(document),
        document.bundle,
        [],
    )


def build_bundle(text="hackdsl: 1\nextends: x", **links):
    return {"files": [{"name": "a", "text": text, "extends": links}]}


@pytest.mark.parametrize(
    ("bundle", "code"),
    [
        *[
            (bad, "bad-bundle")
            for bad in (None, [], {"files": []}, {"files": "ab"}, {"files": [1]})
        ],
        *[(build_bundle(x=link), "bad-bundle") for link in (1, -1, "0", None, False)],
        (build_bundle(text=3), "bad-bundle"),
        (build_bundle(), "bad-bundle"),
        (build_bundle(x=0), "cycle"),
    ],
)
def test_a_malformed_bundle_is_refused(bundle, code):
    report = Report()
    assert load_bundle(bundle, report) is None
    assert [diagnostic.code for diagnostic in report.errors] == [code]
