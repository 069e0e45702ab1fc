"""The roster editor's pastes and files go through the same reader as `--with`."""

from base64 import b64encode

import pytest

import hackdsl
from tests.api.sheet_files import build_xlsx
from tests.web.support import assert_success

SKIRMISH = hackdsl.load("skirmish")
ROWS = [
    {"name": name, "cells": cells}
    for name, cells in SKIRMISH.describe()["rosters"][0]["rows"].items()
]


def request_rows(server, **fields):
    body = {"ruleset": "skirmish", "roster": "party", "rows": ROWS} | fields
    return server.call("POST", "roster", json=body)


def encode_file(name, data):
    return {"name": name, "base64": b64encode(data).decode()}


def to_mapping(rows):
    return {row["name"]: row["cells"] for row in rows}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Player\tClass\tName\tHP\tAC\tAim\tDamage\nAl\tMonk\tZoë\t7 (2d6)\t1\t+4\t1d6\n", ["Zoë"]),
        ('Name\tNotes\tHP\tAC\tAim\tDamage\tQty\nZoë\t"a\nb"\t1\t1\t1\t1\t2\n', ["Zoë 1", "Zoë 2"]),
        ("Health\tArmour\r\n1\t2\r\n3\t4\r\n", ["Ilsa", "Tomas"]),
        ("Name,HP\nTomas,1\n", ["Ilsa", "Tomas"]),
    ],
)
def test_paste_and_file_match_the_python_api(server, text, names):
    expected = SKIRMISH.describe(None, {"party": text})["rosters"][0]["rows"]
    assert list(expected) == names
    for fields in ({"pasted": text}, {"file": encode_file("any.csv", text.encode("cp1252"))}):
        assert to_mapping(assert_success(request_rows(server, **fields))["rows"]) == expected


def test_paste_without_a_header_fills_from_the_cell(server):
    response = request_rows(server, pasted="7/12\t15 (hide)\n3\t4\n", row_index=1, column_index=1)
    assert assert_success(response)["rows"] == [
        ROWS[0],
        {"name": "Tomas", "cells": ROWS[1]["cells"] | {"health": "7/12", "armour": "15"}},
        {"name": "", "cells": {"health": "3", "armour": "4"}},
    ]


@pytest.mark.parametrize("number", ["1,200", "1.200"])
def test_ambiguous_number_is_still_refused_after_a_paste(server, number):
    text = f"Name\tHP\tAC\tAim\tDamage\nZoë\t{number}\t1\t1\t1\n"
    rows = assert_success(request_rows(server, pasted=text))["rows"]
    for party in text, [{"name": row["name"], **row["cells"]} for row in rows]:
        with pytest.raises(hackdsl.InputError, match=r"'1[.,]200' could be read two") as caught:
            SKIRMISH.describe(None, {"party": party})
        assert caught.value.diagnostics[0].hint.startswith("write 1200, or")


def test_dot_in_a_submitted_grid_marks_decimals():
    party = [{"name": "Zoë", **ROWS[0]["cells"], "aim": "1.125"}]
    assert SKIRMISH.describe(None, {"party": party})["rosters"][0]["rows"]["Zoë"]["aim"] == "1.125"


def test_long_workbook_is_a_bestiary(server):
    rows = [[f"Rat {number}", "x" * 1000, number, 1, 1, 1] for number in range(1200)]
    data = build_xlsx({"All": [["Name", "Lore", "HP", "AC", "To Hit", "Damage"], *rows]})
    assert len(data) > hackdsl.limits.REQUEST_BYTES.maximum
    result = assert_success(request_rows(server, file=encode_file("all.xlsx", data)))
    assert (result["rows"], len(result["bestiary"])) == (ROWS, 1200)
    assert result["bestiary"][-1]["cells"]["health"] == "1199"
    assert result["notes"] == ["'party' does not use the column 'Lore'"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"file": encode_file("a.csv", b"Item,Price\nRope,1")}, "no column 'health'"),
        ({"file": encode_file("a.xlsx", b"text")}, "workbook cannot be read"),
        ({"file": {"name": "a.csv", "base64": "é"}}, "Base64"),
        ({"pasted": "a\tb", "roster": "prty"}, "no roster is called"),
    ],
)
def test_invalid_input(server, fields, message):
    response = request_rows(server, **fields)
    assert 400 <= response.status_code < 500
    assert message in response.text


@pytest.mark.parametrize(
    ("name", "expected"), [("👩\u200d💻\u00a0night", "👩\u200d💻\u00a0night"), ("a\x1b[2J", "")]
)
def test_game_name_drops_only_control_characters(server, name, expected):
    assert server.start("skirmish", name=name).summary["name"] == expected
