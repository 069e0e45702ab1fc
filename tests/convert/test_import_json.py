"""Foundry roll tables and Datasworn oracles."""

import json

import pytest

import hackdsl
from hackdsl.syntax.foundry_dice import from_foundry
from tests.convert.support import get_table_odds, import_file


def build_foundry_table(formula, *results, name="Loot", **extra_fields):
    rows = [{"type": "text", "range": [low, high], **fields} for low, high, fields in results]
    return {"name": name, "formula": formula, "results": rows, **extra_fields}


def test_results_of_every_foundry_version(tmp_path):
    data = build_foundry_table(
        "1d4",
        (1, 1, {"type": 0, "text": "<p>Salt &amp; <b>{iron}</b></p><p>More</p>"}),
        (2, 2, {"name": "A <key>", "description": ""}),
        (3, 3, {"name": "Map", "description": "<p>[[1d2]] left</p>"}),
        (4, 4, {"type": "document", "name": "Axe", "documentUuid": "Item.abc"}),
        replacement=False,
    )
    rules, notes = import_file(tmp_path, "a.json", data)
    assert get_table_odds(rules) == {
        "Salt & {iron}\nMore": "1/4",
        "A <key>": "1/4",
        "Map: 1 left": "1/8",
        "Map: 2 left": "1/8",
        "Axe": "1/4",
    }
    assert all(phrase in notes for phrase in ("used up", "HTML", "stay as text"))


def test_overlaps_all_come_up_and_gaps_are_rolled_again(tmp_path):
    rules, notes = import_file(
        tmp_path, "a.json", build_foundry_table("1d6", (1, 2, {"text": "a"}), (2, 4, {"text": "b"}))
    )
    assert get_table_odds(rules) == {"a": "1/4", "a; b": "1/4", "b": "1/2"}
    assert "no row covers 5-6" in notes


def test_a_blank_formula_goes_by_the_weights(tmp_path):
    data = build_foundry_table(
        "", (1, 1, {"text": "a", "weight": 3}), (2, 2, {"text": "b", "weight": 1})
    )
    assert get_table_odds(import_file(tmp_path, "a.json", data)[0]) == {"a": "3/4", "b": "1/4"}


def test_a_pack_links_its_tables(tmp_path):
    link = {"type": 1, "collection": "RollTable", "resultId": "g", "text": "Old name"}
    pack = [
        build_foundry_table("1d2", (1, 1, link), (2, 2, {"text": "No @UUID[RollTable.g]{Gems}"})),
        build_foundry_table("1d1", (1, 1, {"text": "ruby"}), name="Gems", _id="g"),
    ]
    rules, _ = import_file(tmp_path, "pack.db", "\n".join(map(json.dumps, pack)))
    assert get_table_odds(rules) == {"ruby": "1/2", "No ruby": "1/2"}


def test_an_unknown_formula_leaves_a_table_to_look_up(tmp_path):
    rules, notes = import_file(
        tmp_path, "a.json", build_foundry_table("1d4 + @luck", (1, 9, {"text": "a"}))
    )
    assert "'1d4 + @luck'" in notes
    assert rules.expression("loot(9)").roll().total == "a"


@pytest.mark.parametrize(
    ("foundry_formula", "expected"),
    [
        ("4d6k3", "4d6kh3"),
        ("4d6d1 + 2[luck]", "4d6dl1 + 2"),
        ("2d6r1", "2d6ro==1"),
        ("2d6rr<3", "2d6rr<3"),
        ("1d6x", "1d6!"),
        ("1d6x>4", "1d6!>=5"),
        ("5d10cs>=7", "count(5d10 >= 7)"),
        ("1d66", "1d(66)"),
        ("1d6x2>4", None),
        ("2d6r1=1", None),
        ("sqrt(1d6)", None),
    ],
)
def test_foundry_formulas(foundry_formula, expected):
    assert from_foundry(foundry_formula) == expected


@pytest.mark.parametrize("version", ["0.0.10", "0.1.0"])
def test_datasworn(tmp_path, version):
    is_old = version == "0.0.10"

    def build_row(low, high, text, **extra_fields):
        bounds = {"min": low, "max": high}
        return (bounds if is_old else {"roll": low and bounds}) | {"text": text, **extra_fields}

    gems = "x/oracles/gems" if is_old else "oracle_rollable:x/gems"
    link = f"({'id:' * is_old}{gems})"
    rows = [
        build_row(1, 1, f"A [Gem]{link}", oracle_rolls=[{"oracle": gems, "auto": True}]),
        build_row(2, 2, "Two", oracle_rolls=[{"oracle": gems, "auto": True, "number_of_rolls": 2}]),
        build_row(3, 3, "Plain", template={"text": f"Big {{{{text{'>:'[is_old]}{gems}}}}}"}),
        build_row(4, 4, f"See [Gems]{link}"),
        build_row(None, None, "Never"),
    ]
    inner = {"gems": {"_id": gems, "dice": "1d2", "rows": [build_row(1, 2, "ruby", text2="red")]}}
    core = {
        "contents": {"loot": {"dice": "1d4", "rows": rows}},
        "collections": {"more": {"contents": inner}},
    }
    data = {"datasworn_version": version, "title": "Book", "authors": [{"name": "The tests"}]}
    rules, notes = import_file(
        tmp_path, "a.json", data | {"oracles": {"core": core}, "npcs": {"a": 1}}
    )
    expected = ("A ruby", "Two: ruby; ruby", "Big ruby", "See Gems")
    assert get_table_odds(rules, "core_loot") == dict.fromkeys(expected, "1/4")
    assert rules.expression("roll(core_more_gems).text2").roll().total == "red"
    assert rules.credit == "Book, by The tests"
    assert all(phrase in notes for phrase in ("never rolled", "npcs", "one result twice"))


@pytest.mark.parametrize(
    "text", ["", "[]", "7", '{"results": [null, 3]', "[" * 5000, '{"oracles": 1}']
)
def test_other_json_is_refused(tmp_path, text):
    with pytest.raises(hackdsl.InputError):
        import_file(tmp_path, "a.json", text)


@pytest.mark.parametrize(
    ("formula", "mean"),
    [
        ("1d6 # weather", "7/2"),
        ("/r 1d6[sky] + 1d4[wind] #weather", "6"),
        ("1d6xo", "49/12"),
        ("2d6xo>=5", "28/3"),
        ("3d6even + 1d3odd", "13/6"),
        ("6d6cs + 3d6cf", "3/2"),
        ("10d10cs>=8df=1", "2"),
        ("3d6cs>4df", "-1"),
        ("3d6cf<3df", "-1"),
        ("1d6df<3", "8/3"),
        ("1d6sf<3", "5/2"),
        ("3d6ms>10 + 1d6ms<6", "3"),
        ("{1d20,1d20}kh", "553/40"),
        ("{1d2, 1d2, 5}dh1", "3"),
        ("{1d2, 1d2, 0}kh2", "3"),
        ("{1d4, 1d8}cs>=4", "7/8"),
        ("{1d4, 2}", "9/2"),
        ("(1d3)d6 + 1d(2+2)", "19/2"),
        ("round(1d4 / 2 - 2)", "-1/2"),
        ("4dc", "2"),
        ("1d%", "101/2"),
    ],
)
def test_foundrys_modifiers_keep_their_meaning(formula, mean):
    assert str(hackdsl.odds(from_foundry(formula)).mean) == mean


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[/r 1d1+2#Rats]]", "3 Rats"),
        ("[[/R 1d1+2 # Rats]] rats attack", "3 rats attack"),
        ("[[/broll 1d1[fire]]] damage", "1 damage"),
        ("[[/gmr 2d4#Rats]]{A few rats}", "A few rats"),
        ("Roll [[/r 1d4#Way]] for the way", "Roll 1d4 for the way"),
        ("[[/save ability=dex dc=15]] or fall", "save dex DC 15 or fall"),
        ("@Check[reflex|dc:15], @Damage[2d6[fire]]", "reflex DC 15 check, 2d6 fire damage"),
        ("&amp;Reference[prone] on @Item[Mr. Axe]", "prone on Mr. Axe"),
        ("@Compendium[dnd5e.items.Longsword]", "Longsword"),
        ("@UUID[Compendium.a.b.Item.aB3dE5gH7jK9mN1p]", "(a linked Item)"),
        ("@UUID[JournalEntry.aB3dE5gH7jK9mN1p#top]{The map}", "The map"),
    ],
)
def test_inline_commands_and_links(tmp_path, text, expected):
    rules, _ = import_file(
        tmp_path, "a.json", build_foundry_table("1d1 # loot", (1, 1, {"text": text}))
    )
    assert get_table_odds(rules) == {expected: "1"}
