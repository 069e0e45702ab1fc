"""A table with `ask` takes its rows from the settings, and dependent rules use those rows."""

import json
import pickle
from fractions import Fraction

import pytest

import hackdsl
from hackdsl import InputError, LimitError, limits

SHOT = """
hackdsl: 1
seats: {heroes: {each: party}}
inputs:
  shooter: {options: party, default: Wren}
  cover: 0
tables:
  party:
    ask: Who is there?
    gives: {aim: number, damage: number, lucky: truth}
    rows:
      Brann: {aim: 2, damage: 1d8, lucky: false, cry: "For {cover} reasons!"}
      Wren: {aim: 5, damage: 1d6, lucky: true, cry: Ha!}
vars:
  code: {start: 1d4, secret: true}
  dealt: 0
  last: {start: none, options: party}
functions:
  peek: code + 1
states:
  aiming:
    seat: shooter
    actions:
      shoot:
        set: {last: shooter}
        say: "{party(shooter).cry}"
        cases:
          hit:
            when: 1d20 + party(shooter).aim >= 15 + cover
            set: {dealt: party(shooter).damage}
            go: struck
        go: missed
outcomes:
  struck: {win: true}
  missed:
"""
RULESET = hackdsl.loads(SHOT)
ROW = {"aim": 8, "damage": "2d4", "lucky": "yes", "cry": "Hey"}
TWO_ROWS = {"Sister Zoë": ROW, "O'Dell, Jr.": ROW | {"aim": -1}}
TWO_ROWS_AS_TEXT = {
    "Sister Zoë": {"aim": "8", "damage": "2d4", "lucky": "yes", "cry": "Hey"},
    "O'Dell, Jr.": {"aim": "-1", "damage": "2d4", "lucky": "yes", "cry": "Hey"},
}
CSV_HEADER = "name,aim,damage,lucky,cry\n"
CSV_TEXT = CSV_HEADER + 'Sister Zoë,8,2d4,yes,Hey\n"O\'Dell, Jr.",-1,2d4,yes,Hey\n'


@pytest.fixture
def settings_reader(tmp_path):
    def read_settings(text, name="party.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return hackdsl.read_settings(tmp_path / name)

    return read_settings


def get_rows(settings, ruleset=RULESET):
    return ruleset.describe(None, settings)["rosters"][0]["rows"]


def capture_input_error(settings, ruleset=RULESET):
    with pytest.raises(InputError) as caught:
        ruleset.start(None, settings)
    return caught.value


def test_seats_inputs_and_options_follow_the_rows():
    guaranteed_hit = {"party.O'Dell, Jr..damage": 7, "cover": -20}
    game = RULESET.start(None, {"party": TWO_ROWS, "shooter": "o'dell, jr."} | guaranteed_hit)
    assert (game.seats, game.to_move) == (["Sister Zoë", "O'Dell, Jr.", "gm"], "O'Dell, Jr.")
    assert game.describe()["seats"] == dict.fromkeys(TWO_ROWS, "heroes")
    game.move("shoot", "O'Dell, Jr.")
    values = {name: var["value"] for name, var in game.view("gm")["vars"].items()}
    assert (values["last"], values["dealt"]) == ("O'Dell, Jr.", 7)
    assert RULESET.start().seats == ["Brann", "Wren", "gm"]


def test_an_input_whose_default_row_has_gone_takes_the_first():
    shooter = RULESET.describe(None, {"party": TWO_ROWS})["inputs"][0]
    assert (shooter["default"], shooter["options"]) == ("Sister Zoë", list(TWO_ROWS))


@pytest.mark.parametrize(
    ("settings", "faces_that_hit"),
    [
        ({}, 11),
        ({"party": TWO_ROWS}, 14),
        ({"party.wren.AIM": 0}, 6),
        ({"party.Wren.aim": "cover + 1", "cover": 3}, 7),
        ({"party.O'Dell, Jr..aim": 3, "party": TWO_ROWS, "shooter": "O'Dell, Jr."}, 9),
        ({"party": [{"Name": "Ash", **ROW, "notes": "unused"}]}, 14),
        ({"party": CSV_TEXT}, 14),
    ],
)
def test_odds(settings, faces_that_hit):
    assert RULESET.odds(None, settings).win == Fraction(faces_that_hit, 20)


def test_an_expression_reads_the_rows():
    distribution = RULESET.expression(
        "party(shooter).damage + len(party)", None, {"party": TWO_ROWS}
    ).odds()
    assert distribution.mean == 7


def test_a_save_needs_no_file_and_another_process_gets_the_rows(settings_reader, tmp_path):
    settings = settings_reader(CSV_TEXT) | {"party.Sister Zoë.aim": 9}
    game = RULESET.start(None, settings, seed=1)
    game.move("shoot")
    (tmp_path / "party.csv").unlink()
    restored = hackdsl.restore(json.loads(json.dumps(game.save())))
    assert (restored.events("gm"), restored.describe()) == (game.events("gm"), game.describe())
    assert restored.describe()["rosters"][0]["rows"]["Sister Zoë"]["aim"] == "9"
    settings |= settings_reader(
        "party:\n  Sister Zoë: {aim: 1, damage: 1, lucky: no, cry: x}", "a.yaml"
    )
    ruleset, settings = pickle.loads(pickle.dumps((RULESET, settings)))
    assert ruleset.odds(None, settings).win == Fraction(15, 20)


def test_the_rules_are_checked_once_for_the_same_rows():
    plans = [RULESET.start(None, {"party": rows})._play.setup.plan for rows in (TWO_ROWS, CSV_TEXT)]
    assert plans[0] is plans[1]


@pytest.mark.parametrize(
    "text",
    [
        CSV_TEXT,
        "\ufeff" + CSV_TEXT.replace("\n", "\r\n"),
        "sep=;\nName;Aim;Damage;Lucky;Cry\nSister Zoë;8;2d4;yes;Hey\nO'Dell, Jr.;-1;2d4;yes;Hey",
        "Name\tAIM \tdamage\tlucky\tcry\nSister  Zoe\u0308\t8\t2d4\tyes\tHey\n"
        "O'Dell, Jr.\t-1\t2d4\tyes\tHey",
        "Our party, level 3;;;;\n;;;;\n;aim;damage;lucky;cry\nSister Zoë;8;2d4;yes;Hey\n;;;;\n"
        "O'Dell, Jr.;-1;2d4;yes;Hey\nTotal;7;;;\n",
        "#;Player;cry;lucky;damage;aim;Character\n1;Al;Hey;yes;2d4;8;Sister Zoë\n"
        "2;Bo;Hey;yes;2d4;-1;O'Dell, Jr.\n",
        ";Sister Zoë;O'Dell, Jr.\naim;8;-1\ndamage;2d4;2d4\nlucky;yes;yes\ncry;Hey;Hey\n",
        CSV_TEXT.replace("Hey\n", "Hey,,\n" + CSV_HEADER, 1),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(settings_reader, text):
    assert get_rows(settings_reader(text)) == TWO_ROWS_AS_TEXT


def test_a_sheet_finds_its_roster_by_its_name(settings_reader, tmp_path):
    assert get_rows(settings_reader(CSV_TEXT, "Big Party - Sheet1.v2.csv")) == TWO_ROWS_AS_TEXT
    assert capture_input_error(settings_reader(CSV_TEXT, "heroes.csv")).hint.startswith(
        "call the file party.csv"
    )
    assert get_rows({"party": tmp_path / "heroes.csv"}) == TWO_ROWS_AS_TEXT
    for text in (json.dumps({"party": TWO_ROWS}), json.dumps(TWO_ROWS)):
        settings_reader(text, "any.yaml")
        assert get_rows({"party": tmp_path / "any.yaml"}) == TWO_ROWS_AS_TEXT


def test_a_comma_is_a_decimal_mark_between_semicolons(settings_reader):
    sheet = CSV_HEADER.replace(",", ";") + "Ash;2,5;1;no;1,5"
    assert list(get_rows(settings_reader(sheet))["Ash"].values()) == ["2.5", "1", "no", "1,5"]


@pytest.mark.parametrize(
    ("text", "line", "span_text", "expected_message"),
    [
        ("name,aim,damage,cry\nAsh,1,1,x", 1, "name", "no column 'lucky'"),
        ("name,aim,damge,lucky,cry\nAsh,1,1,no,x", 1, "name", "did you mean 'damage'"),
        (CSV_HEADER, 1, "name", "no rows for 'party'"),
        ("", 1, "", "no rows for 'party'"),
        (
            CSV_HEADER + "Ash,1,1,no,x\nash,2,2,no,x",
            3,
            "ash",
            "rows 1 and 2 of 'party' are both 'ash'",
        ),
        (
            CSV_HEADER + "Ash,high,1,no,x",
            2,
            "high",
            "row 'Ash', column 'aim' of 'party': 'high' is not",
        ),
        (CSV_HEADER + "Ash,1,1d,no,x", 2, "1d", "row 'Ash', column 'damage'"),
        (CSV_HEADER + 'Ash,"1,2,0",1,no,x', 2, "1,2,0", "'1,2,0' is not a number"),
        (CSV_HEADER.replace(",", ";") + "Ash;1.200;1;no;x", 2, "1.200", "two ways"),
        (CSV_HEADER + "Ash,(1),1,no,x", 2, "(1)", "write 1 or -1"),
        (CSV_HEADER + "Ash,#DIV/0!,1,no,x", 2, "#DIV/0!", "is not a number"),
        (CSV_HEADER + "Ash,1,1,maybe,x", 2, "maybe", "column 'lucky'"),
        (CSV_HEADER + "Ash,1,,no,x", 2, "", "row 'Ash' of 'party' has no 'damage'"),
        (CSV_HEADER + "Ash,1,1,no,x\n,1,1,no,x", 3, "", "row 2 of 'party' has no name"),
        (CSV_HEADER + "Ash,1,1,no,Run, you fools", 2, "you fools", "more cells than the header"),
        (CSV_HEADER + "Ash,1,1,no,\x1b[2J", 2, "\x1b[2J", "invisible character"),
        (CSV_HEADER + "GM,1,1,no,x", 2, "GM", "cannot be a seat"),
        (CSV_HEADER + 'Ash,1,1,no,"x', 2, "A", "cannot be read"),
        ("aim,damage,lucky,cry\n1,1,no,x", 1, "aim", "no column holds the names"),
        ("name,aim,Aim,damage,lucky,cry\nAsh,1,2,1,no,x", 1, "Aim", "two columns 'aim'"),
    ],
)
def test_a_bad_sheet_reports_its_row_and_column(
    settings_reader, text, line, span_text, expected_message
):
    [diagnostic] = capture_input_error(settings_reader(text)).diagnostics
    assert diagnostic.span.source.name.endswith("party.csv")
    assert (diagnostic.span.line, diagnostic.span.text) == (line, span_text)
    assert expected_message in f"{diagnostic.message} {diagnostic.hint}"


def test_a_bad_yaml_roster_reports_its_line(settings_reader):
    text = "cover: 1\nparty:\n  Ash:\n    aim: high\n    damage: 1\n    lucky: no\n    cry: x"
    [diagnostic] = capture_input_error(settings_reader(text, "tonight.yaml")).diagnostics
    assert (diagnostic.span.line, diagnostic.span.text) == (4, "high")


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"party.Wern.aim": 1}, "did you mean 'Wren'"),
        ({"party.Wren.aimm": 1}, "did you mean 'aim'"),
        ({"party.Wren": 1}, "party.Brann.aim"),
        ({"party": "Wren"}, "--with party.csv"),
        ({"party": {}}, "no rows"),
        ({"party": {"Ash": 3}}, "has no 'aim', 'damage'"),
        ({"party": {("a",): ROW}}, "not plain data"),
        ({"party.Wren.aim": "code"}, "may not use 'code'"),
        ({"party.Wren.aim": "9 if peek > 2 else 0"}, "may not use 'code'"),
        ({"party.Wren.aim": "reveal(dealt)"}, "may not use 'reveal'"),
    ],
)
def test_bad_settings(settings, expected_message):
    assert expected_message in str(capture_input_error(settings))


def test_a_row_that_the_rules_name_must_stay():
    ruleset = hackdsl.loads(SHOT.replace("seat: shooter", "seat: Brann"))
    assert (
        capture_input_error({"party": TWO_ROWS}, ruleset).message
        == "the rules need 'party' to have a row 'Brann'"
    )


def test_text_from_settings_is_literal_and_the_authors_is_a_template():
    def get_cry_text(text):
        game = RULESET.start(None, {"party.Wren.cry": text})
        game.move("shoot")
        return next(event["text"] for event in game.events("Wren") if event["event"] == "say")

    assert get_cry_text("{reveal(code)} }{") == "{reveal(code)} }{"
    assert get_cry_text(get_rows({})["Brann"]["cry"]) == "For 0 reasons!"


def test_only_the_gm_is_given_the_cells_of_a_secret_roster():
    text = "hackdsl: 1\ntables: {foes: {ask: Who, secret: true, rows: {Rat: x}}}\n"
    game = hackdsl.loads(text + "states: {s: {go: o}}\noutcomes: {o: {}}").start()
    visible_rows = [game.describe(seat)["rosters"][0]["rows"] for seat in ("gm", "player", None)]
    assert visible_rows == [{"Rat": {"value": "x"}}, {"Rat": {}}, {"Rat": {}}]


@pytest.mark.parametrize(
    ("table", "rows", "mean"),
    [
        ("rows: {a: 1}", "Item,Price\nrope,2\nlamp,6\n", 4),
        ("rows: {a: 1}", "rope;2\nlamp;6\nTotal;8\n", 4),
        ("rows: {a: 1}", {"1": 2, "2": {"value": 6}}, 4),
        ("roll: 1d4, rows: {1-4: 1}", {"1-3": 0, "4": 8}, 2),
    ],
)
def test_a_roster_with_no_columns(table, rows, mean):
    ruleset = hackdsl.loads(f"hackdsl: 1\ntables: {{loot: {{ask: What, gives: number, {table}}}}}")
    assert ruleset.expression("roll(loot)", None, {"loot": rows}).odds().mean == mean
    first = next(iter(get_rows({"loot": rows}, ruleset)))
    assert get_rows({"loot": rows, f"loot.{first}": 5}, ruleset)[first] == {"value": "5"}


def test_limits():
    max_rows = limits.ROSTER_ROWS.maximum
    party = {f"Hero {number}": ROW for number in range(max_rows)}
    assert len(RULESET.start(None, {"party": party}).seats) == max_rows + 1
    for over_limit_party in (
        party | {"One more": ROW},
        {"x" * 101: ROW},
        {"Ash": ROW | {"cry": "x" * 1001}},
    ):
        with pytest.raises(LimitError):
            RULESET.start(None, {"party": over_limit_party})


def test_a_scene_ignores_a_files_roster_for_another_scene(settings_reader):
    ruleset = hackdsl.loads(
        "hackdsl: 1\nscenes: {rest: {}, fight: {tables: {party: {ask: Who, rows: {a: x}}}}}"
    )
    settings = settings_reader("name,cry\nAsh,Hey") | settings_reader("party.Ash: Ho", "more.yaml")
    assert ruleset.describe("rest", settings)["rosters"] == []
    assert ruleset.describe("fight", settings)["rosters"][0]["rows"] == {"Ash": {"value": "Ho"}}


def test_an_example_reads_a_file_only_from_the_rulesets_directory(tmp_path):
    def get_error_codes(name):
        text = SHOT + f"examples:\n  e: {{with: {name}, set: {{cover: 4}}, odds: {{win: 1/2}}}}"
        (tmp_path / "game" / "shot.hack.yaml").write_text(text, "utf-8")
        results = [
            hackdsl.validate(tmp_path / "game" / "shot.hack.yaml"),
            hackdsl.validate_text(text),
            hackdsl.validate_text(text, others={"party.csv": CSV_TEXT}),
        ]
        return [
            [diagnostic.code for diagnostic in diagnostics if diagnostic.severity == "error"]
            for diagnostics in results
        ]

    (tmp_path / "game").mkdir()
    for path in ("party.csv", "game/party.csv", "game/party.txt"):
        (tmp_path / path).write_text(CSV_TEXT, "utf-8")
    assert get_error_codes("party.csv") == [[], ["unreadable"], []]
    assert get_error_codes("../party.csv") == get_error_codes("party.txt") == [["unreadable"]] * 3
    assert get_error_codes("praty.csv")[0] == ["not-found"]


CAMP = """
hackdsl: 1
tables:
  party:
    ask: Who is there?
    gives: {most: number, weapon: option, kind: option}
    rows:
      Brann: {most: 12, weapon: axe, kind: melee}
      Wren: {most: 10, weapon: bow, kind: ranged}
  weapons: {gives: number, rows: {axe: 3, bow: 2, long sword: 4}}
vars:
  health: {each: who in party, start: party(who).most, range: 0..party(who).most, carry: health}
states:
  night:
    for: me in party
    set:
      health[me]: health[me] - weapons(party(me).weapon) - (1 if party(me).kind == ranged else 0)
    go: dawn
outcomes: {dawn: {win: true}}
"""
FIGHTER = {"most": 9, "weapon": "Long Sword", "kind": "melee"}


def get_health(game):
    return hackdsl.restore(game.save()).view("gm")["vars"]["health"]["value"]


def test_options_are_matched_to_the_rules_and_those_of_absent_rows_stay_known():
    ruleset = hackdsl.loads(CAMP)
    party = {"1": FIGHTER, "2": FIGHTER | {"kind": "mounted"}}
    assert get_health(ruleset.start(None, {"party": party})) == {"1": 5, "2": 5}
    assert capture_input_error({"party.Wren.weapon": "axx"}, ruleset).hint == "did you mean 'axe'?"


@pytest.mark.parametrize(
    ("cell", "expected_message"), [("2d6", "not dice"), ("none", "'none' is not a")]
)
def test_a_cell_that_the_rules_cannot_use_is_named(cell, expected_message):
    message = capture_input_error({"party.Wren.most": cell}, hackdsl.loads(CAMP)).message
    assert "row 'Wren', column 'most'" in message
    assert expected_message in message


def test_the_party_is_carried_with_its_wounds_and_may_change():
    ruleset = hackdsl.loads(CAMP)
    first = ruleset.start(None, {"party": TWO_ROWS.fromkeys(TWO_ROWS, FIGHTER)})
    assert get_health(ruleset.start(after=first)) == {"Sister Zoë": 1, "O'Dell, Jr.": 1}
    changed = {"party": {"Ash": FIGHTER, "O'Dell, Jr.": FIGHTER}}
    assert get_health(ruleset.start(None, changed, after=first)) == {"Ash": 5, "O'Dell, Jr.": 1}
    replacement_party = {"party": {"Ash": FIGHTER}}
    assert get_health(ruleset.start(None, replacement_party, after=first)) == {"Ash": 5}
    assert get_health(ruleset.start(None, {"health": {"Wren": 5}})) == {"Brann": 9, "Wren": 2}


FIGHT = hackdsl.loads("""
hackdsl: 1
tables:
  foes: {ask: Who?, gives: number, rows: {Rat: {health: 2}}}
seats: {pack: {each: foes}}
vars:
  health: {each: it in foes, start: foes(it).health, range: 0..foes(it).health}
  blows: 0
functions:
  alive: "[it for it in pack if health[it] > 0]"
states:
  fight:
    actions:
      hit:
        args: {foe: {options: alive}}
        set: {"health[foe]": "health[foe] - 1", blows: blows + 1}
        say: "{foe}: {health[foe]} of {foes(foe).health}, with {len(foes)} here"
outcomes:
  won: {once: len(alive) == 0, win: true}
""")


@pytest.mark.parametrize("others", [{}, {"Rat": {"health": 2}}])
def test_a_cell_that_inverts_a_range_is_refused(others):
    error = capture_input_error({"foes": others | {"Old Grib": {"health": -3}}}, FIGHT)
    assert "row 'Old Grib', column 'health'" in error.message
    assert "from 0 down to -3" in error.message


@pytest.mark.parametrize("name", ["foe", "foes", "it", "health", "blows", "alive", "pack", "won"])
def test_a_row_may_have_a_name_that_the_rules_use(name):
    settings = {"foes": {name: {"health": 2}, "Imp": {"health": 1}}}
    game = FIGHT.start(None, settings)
    for foe in ("Imp", name):
        game.move(f"hit {foe}")
    texts = [
        event["text"] for event in hackdsl.restore(game.save()).events("gm") if "text" in event
    ]
    assert texts == ["Imp: 0 of 1, with 2 here", f"{name}: 1 of 2, with 2 here"]
    assert FIGHT.odds(None, settings, of="blows").of.outcomes == {3: 1}


@pytest.mark.parametrize("damage", ["2W4+1", "[[2d4+1]]", "2d4[fire] + 1", "/r 2d4+1 # axe"])
def test_a_cell_takes_dice_as_other_rollers_write_them(damage):
    settings = {"party.Wren.damage": damage}
    distribution = RULESET.expression("party(Wren).damage", None, settings).odds()
    assert (min(distribution.outcomes), distribution.mean, max(distribution.outcomes)) == (3, 6, 9)
