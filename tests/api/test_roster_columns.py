"""A roster's own `pick`, a column's `range`, list cells, and `dice_in` on a cell."""

from fractions import Fraction

import pytest

import hackdsl

SKIRMISH = hackdsl.load("skirmish")
ZOO = """
hackdsl: 1
tables:
  foes:
    ask: Which?
    pick: %s
    gives: {bite: number, weak: list}
    columns: {weak: {default: []}}
    rows:
      Rat: {bite: 1d4 + 2}
      Wolf: {bite: 2d4 - 1 + 1d6}
      Ooze: {bite: 3}
  elements: {rows: {fire: Fire, cold: Cold}}
functions:
  bite: {args: [who], value: foes(who).bite}
"""


def get_foes(ruleset, settings=None):
    return next(r for r in ruleset.describe(None, settings)["rosters"] if r["name"] == "foes")


def test_pick_selects_the_default_rows_and_leaves_a_bestiary():
    zoo = hackdsl.loads(ZOO % "2 rats, Ooze")
    assert list(get_foes(zoo)["rows"]) == ["Rat 1", "Rat 2", "Ooze"]
    assert list(get_foes(zoo)["bestiary"]) == ["Rat", "Wolf", "Ooze"]
    assert list(get_foes(zoo, {"foes.pick": "Wolf, Rat"})["rows"]) == ["Wolf", "Rat"]
    assert list(get_foes(zoo, {"foes": {"Imp": {"bite": 1}}})["rows"]) == ["Imp"]
    assert get_foes(zoo, {"foes.Rat 2.bite": 9})["rows"]["Rat 2"]["bite"] == "9"
    assert "bestiary" not in get_foes(SKIRMISH)


@pytest.mark.parametrize(
    ("pick", "message"),
    [("Wolff", "is called 'Wolff'"), ("0 Rat", "picks no row"), ("201 Rat", "200")],
)
def test_an_invalid_pick_is_reported_at_its_line(pick, message):
    [diagnostic] = hackdsl.validate_text(ZOO % pick)
    assert message in diagnostic.message
    assert ":6:" in str(diagnostic)


@pytest.mark.parametrize(
    ("cell", "expected"), [("cold", ["cold"]), ("Fire; COLD", ["fire", "cold"]), ("", [])]
)
def test_a_list_cell_names_the_rows_of_another_table(cell, expected):
    settings = {"foes": f"name,bite,weak\nImp,1,{cell}\n"}
    expression = hackdsl.loads(ZOO % "Rat").expression("foes(Imp).weak", None, settings)
    assert list(expression.roll().total) == expected


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        ("dice_in(bite(Rat))", "1d4"),
        ("dice_in(bite(Wolf))", "2d4 + 1d6"),
        ("dice_in(foes(Ooze).bite)", "0"),
        ("dice_in(5 - 1d4)", "0 - 1d4"),
        ("dice_in(2 + 4d6kh3 if 1d2 == 1 else 7)", "4d6kh3 if 1d2 == 1 else 0"),
    ],
)
def test_dice_in_omits_the_fixed_addends(text, equivalent):
    odds = hackdsl.loads(ZOO % "Rat, Wolf, Ooze").expression(text).odds()
    assert odds.outcomes == hackdsl.odds(equivalent).outcomes


def test_dice_in_rolls_again():
    odds = hackdsl.loads(ZOO % "Rat").expression("bite(Rat) + dice_in(bite(Rat))").odds()
    assert (odds.outcomes[4], odds.outcomes[7]) == (Fraction(1, 16), Fraction(4, 16))


def test_dice_in_refuses_a_result():
    text = "hackdsl: 1\nfunctions: {f: {let: {n: 1d6 + 1}, value: dice_in(n)}}"
    assert [diagnostic.code for diagnostic in hackdsl.validate_text(text)] == ["misplaced-roll"]


@pytest.mark.parametrize("speed", ["30 ft.", "30", "9 m", "6 squares", "15'", "10 ft.; fly 60 ft."])
def test_a_walking_speed_is_not_read_as_initiative(speed):
    settings = {"foes": f"Name,HP,AC,Speed,To Hit,Damage\nRat,7,12,{speed},4,1d4\n"}
    assert get_foes(SKIRMISH, settings)["rows"]["Rat"]["speed"] == "0"
    assert "so 'speed' is 0 in each row" in SKIRMISH.notes(None, settings)[-1].message


def test_a_bestiary_is_judged_by_all_of_its_rows():
    sheet = "Name,HP,AC,Speed,To Hit,Damage\nOoze,7,8,10,4,1\nRat,7,8,30,4,1\nBat,7,8,40,4,1\n"
    assert get_foes(SKIRMISH, {"foes": sheet, "foes.pick": "Ooze"})["rows"]["Ooze"]["speed"] == "0"


@pytest.mark.parametrize(
    "foes",
    [
        "Name,HP,AC,Init,To Hit,Damage\nOoze,7,8,-2,4,1\nRat,7,8,9 m,4,1\nBat,7,8,+4,4,1\n",
        {"Rat": {"HP": 7, "AC": 8, "Speed": 30, "To Hit": 4, "Damage": 1}},
        {"Rat": {"HP": 7, "AC": 8, "Speed": "30 ft.", "To Hit": 4, "Damage": 1}},
    ],
)
def test_a_single_cell_outside_the_range_is_refused(foes):
    with pytest.raises(hackdsl.InputError, match=r"'Rat'.*not a plain number from -10 to 19"):
        SKIRMISH.describe(None, {"foes": foes})


def test_a_sheet_with_the_rulesets_own_headers_may_exceed_the_range():
    settings = {"foes": "Name,Health,Armour,Speed,Aim,Damage\nRat,7,12,99,4,1d4\n"}
    assert get_foes(SKIRMISH, settings)["rows"]["Rat"]["speed"] == "99"
    assert get_foes(SKIRMISH, {"foes.Ogre.speed": 30})["rows"]["Ogre"]["speed"] == "30"
