"""Import tables in the layouts of books, spreadsheets and wikis."""

import pytest

import hackdsl
from tests.convert.support import get_table_odds, import_file

HALVES = {"Rope": "1/2", "Key": "1/2"}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "d6,Loot\n1-3,Rope\n4-6,Key", HALVES),
        ("a.csv", "\ufeffd6;Loot\r\n1, 3, 5;Rope\r\n\r\n;\r\n2, 4, 6;Key", HALVES),
        ("a.csv", "sep=;\nD6 ; Loot\n 1 – 3 ; Rope\n4+;Key", HALVES),
        ("a.txt", "d100\tLoot\n1‒50\tRope\n51-00\tKey", HALVES),
        ("a.csv", "d%,Loot\n01–99,Rope\n00,Key", {"Rope": "99/100", "Key": "1/100"}),
        ("a.csv", "d100,Loot\n00-49,Rope\n50-99,Key", HALVES),
        ("a.csv", "d10,Loot\n1-5,Rope\n6-0,Key", HALVES),
        ("a.csv", "d6-5,Loot\n-4--2,Rope\n−1,Key\n0,Key\n1,Key", HALVES),
        (
            "a.csv",
            "2d6,Loot\n≤2,Rope\n3-9,Map\n10+,Key",
            {"Rope": "1/36", "Map": "29/36", "Key": "1/6"},
        ),
        ("a.csv", "d66,Loot\n11-16,Rope\n21-66,Key", {"Rope": "1/6", "Key": "5/6"}),
        ("a.csv", "d66,Loot\n1-33,Rope\n34-66,Key", HALVES),
        ("a.csv", "Loot,\n,\nd6,Find\n1-3,Rope\n4-6,Key", HALVES),
        ("a.csv", "d6,Loot,d6,Loot\n1-2,Rope,4-5,Key\n3,Rope,6,Key", HALVES),
        ("a.csv", "d6,Loot\n1-3,Rope\nd6,Loot\n4-6,Key", HALVES),
        ("a.csv", "Loot,\nDice,Finds\nd6,Find\n1-3,Rope\n4-6,Key", HALVES),
        ("a.csv", "Loot,d6\nRope,1-3\nKey,4-6", HALVES),
        ("a.csv", "Loot,Weight\nRope,3\nKey,1", {"Rope": "3/4", "Key": "1/4"}),
        ("a.csv", "Loot\nRope\nKey", HALVES),
        ("loot.csv", "1.0,Rope\n2.0,Key", HALVES),
        ("a.csv", "d2,Loot\n1,Rope, frayed\n2,Key", {"Rope, frayed": "1/2", "Key": "1/2"}),
        ("a.tsv", 'd2\tLoot\n1\t"Hi," he says\n2\tKey', {'"Hi," he says': "1/2", "Key": "1/2"}),
        ("a.txt", "# Loot\n| d6 | Find |\n|--|--|\n| **1-3** | Rope |\n|||\n| 4-6 | Key |", HALVES),
        ("a.md", "## Loot (d4)\n|||||\n|-|-|-|-|\n|1|Rope|3|Key|\n|2|Rope|4|Key|", HALVES),
        ("a.md", "# Book\n**Loot**\n\nd2 | Find\n--|--\n1 | Rope\n2 | Key", HALVES),
        ("a.md", "---\ntags: x\n---\n# Loot\n1. Rope\n1. Key", HALVES),
        ("a.md", "|d2|Loot|\n|-|-|\n|1|a | b|\n|2|Key|", {"a | b": "1/2", "Key": "1/2"}),
    ],
)
def test_layouts(tmp_path, name, text, expected):
    assert get_table_odds(import_file(tmp_path, name, text)[0]) == expected


@pytest.mark.parametrize(
    ("rows", "expected_note", "expected"),
    [
        (
            "d6,Loot\n1-2,a\n4-6,b",
            "no row covers 3",
            {"a": "1/3", "(no result)": "1/6", "b": "1/2"},
        ),
        (
            "d6,Loot\n1-3,a\n3-6,b",
            "'1-3' (line 2) and '3-6' (line 3) both cover 3",
            {"a": "1/2", "b": "1/2"},
        ),
        ("2d6,Loot\n1,a\n2-12,b", "row '1' is unreachable", {"b": "1"}),
        ("d6,Loot\n2-Jan,a\n3-6,b", "made a date of it", {"(no result)": "1/3", "b": "2/3"}),
        ("Roll,Loot\n2,a\n3-12,b", "taken to roll 2d6", {"a": "1/36", "b": "35/36"}),
    ],
)
def test_errors_are_repaired_and_reported(tmp_path, rows, expected_note, expected):
    rules, notes = import_file(tmp_path, "a.csv", rows)
    assert expected_note in notes
    assert get_table_odds(rules) == expected


def test_several_tables_with_columns_and_awkward_names(tmp_path):
    text = "Roll\nd2,Foe,Hit points\n1,Rat,2\n2,Bat,3\n\nRoll\nd2,X,d4,Y\n1,a,1-2,c\n2,b,3-4,d"
    rules, _ = import_file(tmp_path, "a.csv", text)
    assert rules.describe()["tables"] == ["roll_2", "roll_x", "roll_y"]
    assert rules.expression("roll_2(2).hit_points + 1").roll().total == 4
    assert get_table_odds(rules, "roll_y") == {"c": "1/2", "d": "1/2"}


def test_links_become_nested_rolls_and_bring_their_tables(tmp_path):
    text = """
        ## Loot
        | d2 | Result |
        |---|---|
        | 1 | A [gem](#fine-gems) |
        | 2 | Roll on [Gems](#fine-gems), or [not](#nowhere) |
        ## Fine gems
        | d2 | Result |
        |---|---|
        | 1-2 | ruby |
        ## Other
        | d2 | Result |
        |---|---|
        | 1-2 | [[Other]] |
    """
    rules, notes = import_file(tmp_path, "a.md", text, tables=["lo*"])
    assert rules.describe()["tables"] == ["loot", "fine_gems"]
    assert get_table_odds(rules) == {"A ruby": "1/2", "Roll on Gems (ruby), or not": "1/2"}
    assert "stay as text: Loot" in notes
    assert get_table_odds(import_file(tmp_path, "a.md", text)[0], "other") == {"[[Other]]": "1"}


def test_an_unclosed_quote_names_its_line(tmp_path):
    with pytest.raises(hackdsl.InputError) as caught:
        import_file(tmp_path, "a.csv", 'd2,Loot\n1,"Rope\n2,Key')
    assert caught.value.diagnostics[0].span.line == 2


def test_a_broken_markdown_table_is_pointed_out(tmp_path):
    with pytest.raises(hackdsl.InputError, match="looks like a table"):
        import_file(tmp_path, "a.md", "| d2 | Loot |\n| 1 | Rope |\n| 2 | Key |")


COINS = {"Copper": "5/9", "Silver": "1/3", "Gold": "1/9"}
EIGHTHS = {"a": "5/8", "b": "1/4", "c": "1/8"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Weight,Item\n5,Copper\n3,Silver\n1,Gold", COINS),
        ("Item,Relative weight\nCopper,5.0\nSilver,3.0\nGold,1.0", COINS),
        ("#,Item,Weight\n1,Copper,5\n2,Silver,3\n3,Gold,1", COINS),
        ("Weight,Item\n5,Copper\n3,Silver\n1,Gold\n9,Total", COINS),
        ("Item,Weight\nCopper,5\nSilver,3\nGold,1\n\nTotal,10", COINS),
        ('Item,Frequency\nCopper,"5,000"\nSilver,"3,000"\nGold,"1,000"\nSum:,"9,000"', COINS),
        ("```csv\nWhat,Odds\nItem,Weight\nCopper,5E+00\nSilver,３\nGold,1\n```", COINS),
        ("Item,Weight\na,2.5\nb,1\nc,0.5", EIGHTHS),
        ("Weight;Item\n2,5;a\n1;b\n0,5;c", EIGHTHS),
        ("Item,Chance\na,5/8\nb,1/4\nc,0.125", EIGHTHS),
        ("Share,Item\n62.5%,a\n25%,b\n12.5 %,c\n100%,TOTAL", EIGHTHS),
        ("Item,Weight\na,33%\nb,33%\nc,33%", dict.fromkeys("abc", "1/3")),
        ("Item,Weight\na,0.666666666666667\nb,0.333333333333333", {"a": "2/3", "b": "1/3"}),
        ("Item,Chance (%)\na,40\nb,35", {"a": "2/5", "b": "7/20", "(no result)": "1/4"}),
        ("Chance,Item\n01-75,a\n76-00,b", {"a": "3/4", "b": "1/4"}),
        ("d2,Item\n1,a\n2,Total", {"a": "1/2", "Total": "1/2"}),
        ("d2,Item\n1,Rope\n2,Key\nTotal,2", HALVES),
        ('d2000,Item\n"1-1,000",Rope\n"1,001-2,000",Key', HALVES),
        ("W20,Fund\n1-5,a\n6-10,b", {"a": "1/4", "b": "1/4", "(no result)": "1/2"}),
        ("W4+W8;Fund\n2;a\n3-12;b", {"a": "1/32", "b": "31/32"}),
        ("Funde (W4 + W8)\nWurf;Fund\n2;a\n3-12;b", {"a": "1/32", "b": "31/32"}),
        ("w66,Fund\n11-16,[[1W2+1]]\n21-66,b", {"2": "1/12", "3": "1/12", "b": "5/6"}),
    ],
)
def test_weights_totals_and_german_dice(tmp_path, text, expected):
    rules, _ = import_file(tmp_path, "a.csv", text)
    assert get_table_odds(rules, *rules.describe()["tables"]) == expected


@pytest.mark.parametrize(
    ("rows", "line", "expected_message"),
    [
        ("a,5\nb,\nc,1", 3, "no weight"),
        ("a,5\nb,lots\nc,1", 3, "'lots' is not a weight"),
        ("a,5\nb,1\nc,-1", 4, "not a weight"),
        ("a,50%\nb,50", 3, "has no `%`"),
        ("a,70%\nb,50%", 2, "add up to 120"),
        ("a,300\nb,1.200", 3, "thousands or decimals"),
    ],
)
def test_an_ambiguous_or_invalid_weight_is_refused(tmp_path, rows, line, expected_message):
    text = f"Item,Weight\n{rows}\n\nLoot\nd2,Find\n1,Rope\n2,Key"
    with pytest.raises(hackdsl.InputError, match=expected_message) as caught:
        import_file(tmp_path, "a.csv", text)
    assert caught.value.diagnostics[0].span.line == line
    assert get_table_odds(import_file(tmp_path, "a.csv", text, tables=["loot"])[0]) == HALVES


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        (['"1,200"', "30"], 1230),
        (["5.0", "−2.0"], 3),
        (["1 200", "0.5"], 1200.5),
        (['"1.200,5"', '"2,5"'], 1203),
        (["1.200", "30"], "1.20030"),
        (["007", "1"], "0071"),
    ],
)
def test_columns_of_numbers(tmp_path, cells, total):
    text = "Loot\nd2,Item,Weight\n1,a,{}\n2,b,{}".format(*cells)
    rules, notes = import_file(tmp_path, "a.csv", text)
    assert rules.expression("loot(1).weight + loot(2).weight").roll().total == total
    assert ("thousands or decimals" in notes) == (cells[0] == "1.200")


PASTED = {"A few coins": "1/2", "A brass key": "1/3", "A torn map": "1/6"}


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d6 Loot\n1-3 A few coins\n4-5 A brass key\n6 A torn map", PASTED),
        ("Loot (1d6)\n1–3. A few\ncoins\n4 - 5: A brass key\n6 A torn\nmap", PASTED),
        ("Loot\nd6 Find\n1-3\nA few coins\n4-5\nA brass key\n6\nA torn map", PASTED),
        (
            "d4 Loot\n1-2 Rope, worth\n50 gold, or\n3 hens\n3 Some half-\neaten ﬁsh and\n"
            "2d6 rats\n4 Key",
            {
                "Rope, worth 50 gold, or 3 hens": "1/2",
                "Some half-eaten fish and 2d6 rats": "1/4",
                "Key": "1/4",
            },
        ),
        ("d66 Loot\n11-36 Rope\n41-66 Key", HALVES),
        ("d100 Loot\n01-50 Rope\n51-99 Key\n00 Key", HALVES),
        ("d4 Sky\n1-4 Rain\nLoot\n2d4 Find\n2-4 Rope\n5-8 Key", {"Rope": "3/8", "Key": "5/8"}),
    ],
)
def test_text_pasted_from_a_pdf(tmp_path, name, text, expected):
    assert get_table_odds(import_file(tmp_path, name, text)[0]) == expected


def test_a_list_that_starts_with_numbers_is_no_table(tmp_path):
    rules, _ = import_file(tmp_path, "a.txt", "Loot\n2 ropes\n5 keys")
    assert get_table_odds(rules) == {"2 ropes": "1/2", "5 keys": "1/2"}


@pytest.mark.parametrize("separator", ["", "**Loot**\n", "^sky\n", "^sky\n**Loot**\n"])
def test_adjacent_markdown_tables(tmp_path, separator):
    text = (
        f"|d2|Sky|\n|-|-|\n|1|Sun|\n|2|-|\n{separator}| d4 |Loot|\n|:--|--|\n|1-2|Rope|\n|3+|Key|"
    )
    rules, _ = import_file(tmp_path, "a.md", text)
    assert (get_table_odds(rules, "sky"), get_table_odds(rules)) == (
        {"Sun": "1/2", "-": "1/2"},
        HALVES,
    )


def test_a_rule_between_all_rows_leaves_one_table(tmp_path):
    text = "|d2|Loot|\n|--|--|\n|1|Rope|\n|--|--|\n|2|Key|\n|--|--|"
    assert get_table_odds(import_file(tmp_path, "a.md", text)[0]) == HALVES


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("dice: [[Notes^gems]]", "stone ruby, hue red"),
        ("dice: [[Notes#^Gems]]\\|Hue", "red"),
        ("dice-mod: [Gems](My%20notes.md#^gems)\\|Stone\\|nodice", "ruby"),
        ("dice: 2[[Notes^gems]]\\|Hue", "red, red"),
        ("dice: 1d1+2[[#^gems]]\\|Hue", "red, red, red"),
        ("dice+: 1d1+4\\|render", "5"),
    ],
)
def test_obsidian_ids_and_rolls(tmp_path, code, expected):
    text = f"""
        | dice: 1d2 | Result |
        |---|---|
        | 1-2 | A `{code}` |
        ^finds

        ## Stones
        | `dice: 1d4` | Stone | Hue |
        |---|---|---|
        | 1-4 | ruby | red |

        ^gems
    """
    rules, _ = import_file(tmp_path, "a.md", text)
    assert rules.describe()["tables"] == ["finds", "stones"]
    assert get_table_odds(rules, "finds") == {f"A {expected}": "1"}
