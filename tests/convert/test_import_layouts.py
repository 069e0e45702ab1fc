"""Import tables that run across the page, or that share one sheet."""

import pytest

from hackdsl.convert import list_tables
from tests.convert.support import get_table_odds, import_file

MOOD = {"Sour": "1/6", "Guarded": "2/3", "Warm": "1/6"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Mood (2d6)\n|2-4|5-9|10-12|\n|-|-|-|\n|Sour|Guarded|Warm|"),
        ("a.md", "Mood (2d6)\n\n|Roll|2-4|5-9|10-12|\n|-|-|-|-|\n|Mood|Sour|Guarded|Warm|"),
        ("a.md", "## Mood (2d6)\n||2-4|5-9|10+|\n|-|-|-|-|\n|Result|Sour|Guarded|Warm|"),
        ("a.md", "## Mood (2d6)\n||||\n|-|-|-|\n|2-4|5-9|10-12|\n|Sour|Guarded|Warm|"),
        ("a.md", "|2d6|2–4|5–9|10–12|\n|-|-|-|-|\n|Mood|Sour|Guarded|Warm|"),
        ("a.md", "Mood (2d6)\n|2-4|5-9|10-12|\n|Sour|Guarded|Warm|"),
        ("a.csv", "Mood (2d6)\n|2-4|5-9|10-12|\n|Sour|Guarded|Warm|"),
        ("a.csv", "Mood (2d6)\n2-4,5-9,10-12\nSour,Guarded,Warm"),
        ("a.csv", "Mood (2d6),,,\nRoll,2-4,5-9,10-12\nMood,Sour,Guarded,Warm"),
        ("a.csv", "Mood (2d6);;;\n;2-4;5-9;10-12\nResult;Sour;Guarded;Warm"),
        ("a.tsv", "2d6\t2-4\t5-9\t10-12\nMood\tSour\tGuarded\tWarm"),
        ("mood.csv", "2d6\n2-4,5-9,10-12\nSour,Guarded,Warm"),
        ("a.csv", "Mood (2d6)\n2-3,4,5-6\nSour,Sour,Guarded\n7-9,10-12\nGuarded,Warm"),
        ("a.csv", "# Exported: 3 May 2026, 10:00\n2d6,Mood\n2-4,Sour\n5-9,Guarded\n10+,Warm"),
        ("a.txt", "# Exported: 2026-05-03\n2d6,Mood\n2-4,Sour\n5-9,Guarded\n10+,Warm"),
    ],
)
def test_mood_table(tmp_path, name, text):
    ruleset, notes = import_file(tmp_path, name, text)
    assert get_table_odds(ruleset, "mood") == MOOD
    assert "warning" not in notes


def test_two_horizontal_tables(tmp_path):
    text = "Mood (2d6)\n2-4,5-9,10-12\nSour,Guarded,Warm\n\nLoot (d4)\n1-3,4\nRope,Key"
    ruleset, _ = import_file(tmp_path, "a.csv", text)
    assert get_table_odds(ruleset, "mood") == MOOD
    assert get_table_odds(ruleset) == {"Rope": "3/4", "Key": "1/4"}


@pytest.mark.parametrize(
    "text",
    [
        "d6,Find,Table\n1-4,Rags,Cellar\n5-6,Candle,Cellar\n1-2,Quill,Study\n3-6,Ink,Study",
        "Room,d6,Find\nCellar,1-4,Rags\n,5-6,Candle\nStudy,1-2,Quill\n,3-6,Ink",
        "d6,Room,Find\n1-4,Cellar,Rags\n1-2,Study,Quill\n3-6,study.,Ink\n5-6,Cellar,Candle",
    ],
)
def test_a_column_names_several_tables(tmp_path, text):
    ruleset, _ = import_file(tmp_path, "a.csv", text)
    assert get_table_odds(ruleset, "cellar") == {"Rags": "2/3", "Candle": "1/3"}
    assert get_table_odds(ruleset, "study") == {"Quill": "1/3", "Ink": "2/3"}


@pytest.mark.parametrize(
    ("text", "row_count"),
    [
        ("d6,Find,Room\n1-2,Rags,Cellar\n3,Candle,Cellar\n4,Quill,Study\n5-6,Ink,Study", 4),
        ("d2,1,2,3\n1,a,b,c\n2,d,e,f", 2),
        ("Class,1,2,3\nFighter,a,b,c\nMage,d,e,f", 2),
        ("1,2\n2,4\n3,6", 3),
    ],
)
def test_other_tables_keep_their_rows(tmp_path, text, row_count):
    (tmp_path / "a.csv").write_text(text)
    assert [count for _, _, count in list_tables(tmp_path / "a.csv")] == [row_count]


def test_windows_1252(tmp_path):
    (tmp_path / "a.csv").write_bytes("d2,Café\n1,Thé\n2,Crème".encode("cp1252"))
    assert list_tables(tmp_path / "a.csv")[0][1] == "Café"
