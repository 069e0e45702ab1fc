"""Exporting and then importing a table preserves its text and odds."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hackdsl.convert import export
from tests.convert.support import get_table_odds, import_file, load_ruleset, load_single_table

FORMATS = [
    ("csv", "a.csv", 12),
    ("markdown", "a.md", 12),
    ("foundry", "a.json", 12),
    ("foundry", "a.json", 13),
]
SPECIAL_TEXTS = [
    "=SUM(A1)", "+1 sword", "-2", "@home", "'=quoted", "{name} wins", "Alarm: run", "Room #3",
    "no", "null", "! alive", ">7", "a | b", "<script>x</script>", "&amp;", "*bold* _a_ `c`",
    "two\nlines", '"hi"', "a\\", "[[1d6]]", "[[Loot]]", "@Macro[x]{y}", "[a](#loot)",
    "http://a.example", "“é” 🎲", "50%", "",
]  # fmt: skip
each_format = pytest.mark.parametrize(("to", "name", "version"), FORMATS)


def load_table_of_texts(texts):
    cells = [text.replace("{", "{{").replace("}", "}}") for text in texts]
    return load_single_table(
        f"1d{len(texts)}", {str(index): cell for index, cell in enumerate(cells, 1)}
    )


def run_round_trip(directory, rules, to, name, version):
    return import_file(directory, name, export(rules, to, foundry_version=version).text)[0]


@each_format
def test_special_characters_stay_text(tmp_path, to, name, version):
    rules = run_round_trip(tmp_path, load_table_of_texts(SPECIAL_TEXTS), to, name, version)
    assert [
        rules.expression(f"loot({index + 1})").roll().total for index in range(len(SPECIAL_TEXTS))
    ] == SPECIAL_TEXTS


@each_format
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"[]{}\\|`*_<>&#@'\"=-!:,; a\n", "[[", "]]", "1d6"])).map("".join))
def test_any_text(tmp_path_factory, to, name, version, text):
    texts = [text.strip(), "other"]
    rules = run_round_trip(
        tmp_path_factory.getbasetemp(), load_table_of_texts(texts), to, name, version
    )
    assert get_table_odds(rules) == dict.fromkeys(texts, "1/2")


@each_format
def test_nested_rolls_and_open_ranges(tmp_path, to, name, version):
    rules = load_ruleset("""
        tables:
          loot:
            roll: 3d4kh2
            rows:
              ≤3: "{roll(gems)}"
              4, 6: You roll past {1d2} {roll(gems)}s.
              5: Dust
              7+: Air
          gems: {title: Fine gems, roll: 1d3, rows: {1: opal, 2-3: pearl}}
    """)
    assert get_table_odds(run_round_trip(tmp_path, rules, to, name, version)) == get_table_odds(
        rules
    )


@pytest.mark.parametrize(("to", "name"), [("csv", "a.csv"), ("foundry", "a.json")])
def test_dice_that_cannot_be_translated_keep_their_odds(tmp_path, to, name):
    rules = load_ruleset("""
        dice: {odd: [1, 1, 5]}
        tables:
          loot: {roll: "1d[odd]", rows: {1: a, 5: b}}
    """)
    text, notes = export(rules, to)
    assert get_table_odds(import_file(tmp_path, name, text)[0]) == {"a": "2/3", "b": "1/3"}
    assert any("renumbered" in note.message for note in notes)


@pytest.mark.parametrize(("to", "name"), [("csv", "a.csv"), ("markdown", "a.md")])
def test_named_rows_and_columns(tmp_path, to, name):
    rules = load_ruleset("""
        tables:
          steps: {gives: number, rows: {d4: 4, d6: -6}}
          jobs: {gives: {pay: number}, rows: {bank: {pay: 6, pitch: Hi}, shop: {pay: 2, pitch: No}}}
    """)
    rules = run_round_trip(tmp_path, rules, to, name, 12)
    assert rules.expression('jobs(bank).pay + steps("d4")').roll().total == 10
    assert rules.expression("jobs(shop).pitch").roll().total == "No"


def test_no_csv_cell_starts_like_a_formula():
    rows = csv.reader(
        io.StringIO(export(load_table_of_texts([*SPECIAL_TEXTS, "\t=1", " =1"]), "csv").text)
    )
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("expression", "expected_formula"),
    [
        ("d%", "1d100"),
        ("1d6!", "1d6x"),
        ("2d6!kh1", "2d6x=6kh1"),
        ("1d6!>=5", "1d6x>=5"),
        ("2d6ro<3", "2d6r<3"),
        ("count(5d10 >= 7)", "5d10cs>=7"),
        ("max(3d6) + 1", "3d6kh1 + 1"),
    ],
)
def test_foundry_formulas(expression, expected_formula):
    assert (
        json.loads(export(load_single_table(expression, {"0+": "a"}), "foundry").text)["formula"]
        == expected_formula
    )


@pytest.mark.parametrize(
    ("version", "field"), [(12, "text"), (13, "description"), (14, "description")]
)
def test_foundry_documents(version, field):
    rules = load_single_table("2d6", {"≤4": "<b>", "5+": "[[1d6]]"})
    document = json.loads(export(rules, "foundry", foundry_version=version).text)
    assert document["_stats"]["coreVersion"].startswith(f"{version}.")
    assert [
        (result["range"], result["weight"], result[field]) for result in document["results"]
    ] == [
        ([2, 4], 3, "&lt;b&gt;"),
        ([5, 12], 8, "<span>[</span>[1d6]]"),
    ]


@pytest.mark.parametrize(("version", "field"), [(12, "text"), (13, "name"), (14, "name")])
def test_a_nested_title_is_plain_text(version, field):
    rules = load_ruleset("""
        tables:
          loot: {roll: 1d1, rows: {1: "{roll(gems)}"}}
          gems: {title: Salt & iron, rows: {a: b}}
    """)
    loot, _ = json.loads(export(rules, "foundry", foundry_version=version).text)
    assert loot["results"][0][field] == "Salt & iron"


def test_foundry_defaults_to_the_first_stable_v14_build():
    document = json.loads(export(load_single_table("1d1", {"1": "a"}), "foundry").text)
    assert document["_stats"] == {"coreVersion": "14.359"}
    assert set(document["results"][0]) == {
        "_id", "type", "name", "description", "range", "weight", "drawn",
    }  # fmt: skip
