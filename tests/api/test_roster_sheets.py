"""A GM's own sheet loads as it is, and a cell that could be misread is refused."""

import csv
import io
import json
import sys
from datetime import date
from fractions import Fraction
from pathlib import Path

import pytest

import hackdsl
from hackdsl import InputError, LimitError
from tests.api.sheet_files import build_ods, build_xlsx

SKIRMISH = hackdsl.load("skirmish")
HEADER = "name,health,armour,speed,aim,damage\n"
GEAR = hackdsl.loads("""
hackdsl: 1
tables:
  party:
    ask: Who?
    gives: {rating: number, count: number, pack: list}
    columns:
      rating: {aliases: [cr, challenge]}
      count: {default: 2}
    rows:
      Ash: {rating: 1/2, pack: [rope, lamp]}
  items: {rows: {rope: Long., lamp: Bright.}}
  titles: {ask: How are they addressed?, rows: {Ash: Sister}}
""")


@pytest.fixture
def read_file(tmp_path):
    def write_and_read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hackdsl.read_settings(tmp_path / name)

    return write_and_read


def get_rows(settings, roster="foes", ruleset=SKIRMISH):
    rosters = ruleset.describe(None, settings)["rosters"]
    return next(entry["rows"] for entry in rosters if entry["name"] == roster)


def get_error(settings, ruleset=SKIRMISH):
    with pytest.raises(InputError) as caught:
        ruleset.describe(None, settings)
    return caught.value


def build_sheet(**cells):
    row = {"name": "Rat", "health": 7, "armour": 12, "speed": 1, "aim": 3, "damage": "1d4"} | cells
    text = io.StringIO()
    csv.writer(text).writerows([row, row.values()])
    return text.getvalue()


@pytest.mark.parametrize(
    ("column", "text", "expected"),
    [
        ("health", "7 (2d6)", "7"),
        ("health", "2d6 (7)", "7"),
        ("health", "1,200", "1200"),
        ("health", "１.５", "1.5"),
        ("health", "9.0", "9"),
        ("armour", "15 (hide, buckler)", "15"),
        ("armour", "12 (15 with mage armour)", "12"),
        ("aim", "+4 to hit", "4"),
        ("aim", "−1", "-1"),
        ("aim", "Melee Weapon Attack: +4 to hit", "4"),
        ("aim", "3 if 1 > 2 else 4", "3 if 1 > 2 else 4"),
        ("damage", "7 (2d6)", "2d6"),
        ("damage", "1d6+2 slashing", "1d6+2"),
        ("damage", "5 (1d6 + 2) piercing", "1d6 + 2"),
        ("damage", "5 (1d6 + 2) piercing damage plus 3 (1d6) fire damage.", "1d6 + 2 + 1d6"),
        ("damage", "1d8 (1d10 two-handed)", "1d8"),
        ("damage", "1d6/2", "1d6/2"),
        ("attacks", "", "1"),
        ("attacks", "—", "1"),
    ],
)
def test_stat_block_cell(read_file, column, text, expected):
    rows = get_rows(read_file("foes.csv", build_sheet(**{column: text})))
    assert rows["Rat"][column] == expected
    assert get_rows({"foes": rows}) == rows


@pytest.mark.parametrize(
    ("column", "text", "suggestions"),
    [
        ("health", "12/12", ["`12`"]),
        ("health", "7/12", ["`7`", "`(7/12)`"]),
        ("health", "7 / 12 hp", ["`7`"]),
        ("health", "2d6", ["average"]),
        ("aim", "+12/+7", ["`12`"]),
        ("aim", "1/4", ["`0.25`"]),
        ("damage", "1d3/1d3/1d6", ["`1d3`", "`1d3 + 1d3 + 1d6`"]),
        ("damage", "3-8", ["`1d6+2`"]),
        ("damage", "3–8", ["`1d6+2`"]),
        ("damage", "2-12", ["`2d6`"]),
        ("damage", "8-Mar", ["`1d6+2`"]),
        ("damage", "08. Mär", ["`1d6+2`"]),
        ("aim", "2026-01-04", ["`0.25`", "`1d4`"]),
        ("aim", "1/4/2026", ["`0.25`"]),
        ("aim", "04.01.26", ["`0.25`"]),
        ("aim", "Jan-04", ["`0.25`"]),
    ],
)
def test_ambiguous_cell_is_refused_with_its_meanings(read_file, column, text, suggestions):
    error = get_error(read_file("foes.csv", build_sheet(**{column: text})))
    assert f"row 'Rat', column '{column}'" in error.message
    assert error.diagnostics[0].span.text == text
    assert all(suggestion in error.hint for suggestion in suggestions)
    assert get_error({f"foes.Ogre.{column}": text}).hint == error.hint


def test_fraction_list_and_count_columns():
    sheet = 'name,CR,count,pack\nBo,1/4,3,\nCy,2,,"lamp, rope"\n'
    assert get_rows({"party": sheet}, "party", GEAR) == {
        "Bo": {"rating": "1/4", "pack": "[]", "count": "3"},
        "Cy": {"rating": "2", "pack": "[lamp, rope]", "count": "2"},
    }
    record = {"name": "Bo", "cr": 0.5, "pack": ["lamp"]}
    assert get_rows({"party": [record]}, "party", GEAR)["Bo"]["pack"] == '["lamp"]'
    assert GEAR.expression("party(Ash).count").odds().mean == 2


def test_rosters_of_one_kind_cannot_share_a_name(read_file):
    settings = read_file("party.csv", build_sheet()) | read_file(
        "foes.csv", build_sheet(name="rat")
    )
    message = get_error(settings).message
    assert "row 'Rat' of 'party'" in message
    assert "row 'rat' of 'foes'" in message
    assert "same name" in get_error({"foes": build_sheet(name="Ilsa")}).message
    assert list(get_rows({"titles": {"Ash": "Dame"}}, "titles", GEAR)) == ["Ash"]


def test_a_released_save_keeps_cells_that_are_now_refused():
    path = Path(__file__).parents[1] / "data" / "save-2.0.0-ambiguous-roster.json"
    game = hackdsl.restore(json.loads(path.read_text("utf-8")))
    assert game.view("gm")["vars"]["health"]["value"] == {"Ash": 3, "Rat": 3}


@pytest.mark.parametrize("header", ["count", "Qty", "QUANTITY"])
def test_count_column_repeats_rows(header):
    sheet = f"{header},Monster,HP,AC,To Hit,Dmg\n2,Imp,1,1,1,1\n,Rat,1,1,1,1\n0,Bat,1,1,1,1\n"
    assert list(get_rows({"foes": sheet})) == ["Imp 1", "Imp 2", "Rat"]
    assert "not a whole number" in get_error({"foes": sheet.replace("\n2", "\nsome")}).message
    with pytest.raises(LimitError):
        get_rows({"foes": sheet.replace("\n2", "\n999999999")})


def test_notes_name_unused_columns_and_remarks():
    sheet = "Player,Name,HP,AC,Speed,Init,To Hit,Damage\nAl,Bo,9,15 (hide),30 ft.,2,4,1d6\n"
    assert get_rows({"party": sheet}, "party")["Bo"]["speed"] == "2"
    assert [note.message for note in SKIRMISH.notes(None, {"party": sheet})] == [
        "'party' does not use the columns 'Player' and 'Speed'",
        "in column 'armour' of 'party', '15 (hide)' is read as '15'",
    ]
    assert SKIRMISH.notes(None, {"foes": build_sheet()}) == []


@pytest.mark.parametrize(
    "sheet", ["Health,Armour\n1,2\n3,4\n", "Name,HP,AC\ntomas,3,4\nIlsa,1,2\n"]
)
def test_partial_sheet_updates_its_columns(sheet):
    rows = get_rows({"party": sheet}, "party")
    assert [(name, *list(row.values())[:3]) for name, row in rows.items()] == [
        ("Ilsa", "1", "2", "1"),
        ("Tomas", "3", "4", "3"),
    ]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Zoë", encoding) for encoding in ("cp1252", "utf-8", "utf-8-sig", "utf-16")),
        *((name, "cp1252") for name in ("Ælfríc’s Œuf", "Müller", "É")),
        *((name, "utf-8") for name in ("龍", "🐀🐀🐀", "Ж", "Ãé§ñ±Øß")),
    ],
)
def test_encodings(read_file, name, encoding):
    assert list(get_rows(read_file("foes.csv", build_sheet(name=name).encode(encoding)))) == [name]


MONSTERS = [
    ["Name", "Size", "HP", "AC", "To Hit", "Damage"],
    ["Goblin", "Small", "7 (2d6)", 15, 4, "1d6+2"],
    ["Wolf", "Medium", 11, 13, 4, "2d4+2"],
    ["Dragon, Red", "Huge", 200, 19, 14, "2d10+8"],
    ["Mist", "Any", "varies", "3-8", "?", "?"],
    *([f"Beast {number}", "Tiny", 1, 1, 1, 1] for number in range(2000)),
]


def build_bestiary(suffix):
    if suffix == "json":
        return json.dumps([dict(zip(MONSTERS[0], row, strict=True)) for row in MONSTERS[1:]])
    if suffix == "csv":
        return "\n".join(";".join(map(str, row)) for row in MONSTERS)
    return {"xlsx": build_xlsx, "ods": build_ods}[suffix]({"Notes": [["Mine"]], "All": MONSTERS})


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "ods"])
def test_pick_from_a_bestiary(read_file, suffix):
    bestiary = read_file(f"monsters.{suffix}", build_bestiary(suffix))
    pick = {"foes.pick": "2 goblins, Dragon, Red, Beast 1999, wolves x2, Goblin, Ogre"}
    rows = get_rows(bestiary | pick | {"foes.Goblin 2.health": 1})
    assert {name: row["health"] for name, row in rows.items()} == {
        **{"Goblin 1": "7", "Goblin 2": "1", "Goblin 3": "7", "Dragon, Red": "200"},
        **{"Beast 1999": "1", "Wolf 1": "11", "Wolf 2": "11", "Ogre": "18"},
    }
    assert get_error(bestiary | {"foes.pick": "2 Wolff"}).hint == "did you mean 'Wolf'?"
    assert "row 'Mist', column 'armour'" in get_error(bestiary | {"foes.pick": "Mist"}).message
    assert "--pick" in get_error(bestiary).hint


@pytest.mark.parametrize("pick", ["2 Ogre", ["Ogre", "Ogre"], {"Ogre": 2}])
def test_pick_from_the_roster_is_saved(pick):
    game = hackdsl.restore(SKIRMISH.start(None, {"foes.pick": pick, "party.pick": "Ilsa"}).save())
    assert list(game.view("gm")["vars"]["health"]["value"]) == ["Ilsa", "Ogre 1", "Ogre 2"]


def test_pick_refuses_a_name_with_different_rows():
    sheet = HEADER + "Rat,1,1,1,1,1\nRat,2,1,1,1,1\n"
    assert "lines 2 and 3" in get_error({"foes": sheet, "foes.pick": "Rat"}).message


def test_workbook_with_a_worksheet_for_each_roster(read_file):
    header = HEADER.strip().split(",")
    sheets = {"Foes": [header, ["Rat", 1, 2, 3, 4, 1.125]], "Party": [header, ["Zoë", *[1] * 5]]}
    settings = read_file("tonight.xlsx", build_xlsx(sheets))
    assert list(get_rows(settings, "party")) == ["Zoë"]
    assert list(get_rows(settings)["Rat"].values()) == ["1", "2", "3", "4", "1.125", "1"]
    dated = build_ods({"One": [header, ["Rat", 1, 2, 3, 4, date(2026, 3, 8)]]})
    assert "`1d6+2`" in get_error(read_file("foes.ods", dated)).hint


def test_unreadable_workbook_names_the_cause(read_file, monkeypatch):
    with pytest.raises(InputError, match="workbook cannot be read"):
        read_file("foes.xlsx", HEADER)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(InputError, match="python-calamine"):
        read_file("foes.xlsx", build_xlsx({"One": [["name"]]}))


def test_attacks_against_a_calculation():
    # Any hit kills. The hero acts first and hits 1 in 2; each of three attacks back hits 1 in 4.
    settings = {
        "party": HEADER + "Ash,1,16,99,0,1\n",
        "foes": "name,hp,ac,aim,damage,attacks\nRat,1,11,0,1,3\n",
    }
    repeat_probability = Fraction(1, 2) * Fraction(3, 4) ** 3
    assert SKIRMISH.odds(None, settings).win == Fraction(1, 2) / (1 - repeat_probability)


@pytest.mark.parametrize(
    ("columns", "code"),
    [("{helth: {aliases: hp}}", "unknown-name"), ("{health: {aliases: aim}}", "duplicate-name")],
)
def test_invalid_columns(columns, code):
    text = f"hackdsl: 1\ntables: {{t: {{columns: {columns}, rows: {{a: {{health: 1, aim: 1}}}}}}}}"
    assert code in [diagnostic.code for diagnostic in hackdsl.validate_text(text)]
