"""The JSON, the handouts and the flowchart."""

import json
from fractions import Fraction
from textwrap import dedent

import jsonschema
import pytest

import hackdsl
from hackdsl.convert import export
from hackdsl.convert.exporting.handout_tables import format_odds_summary
from hackdsl.solver.results import Odds
from hackdsl.util.resources import GRAMMARS
from tests.cli.support import RACE, VAULT, run_cli
from tests.convert.support import load_ruleset, load_single_table

VALIDATOR = jsonschema.Draft7Validator(json.loads((GRAMMARS / "export.schema.json").read_text()))
HEIST = """
    seats: [ada, bo]
    dice: {spoiler_die: [7305, 7306]}
    tables:
      codes: {roll: 1d2, gives: number, rows: {1: 7301, 2: 7302}}
      shifts: {gives: number, rows: {1: 7303}}
      whispers: {rows: {a: SPOILER whisper}}
      guards: {rows: {tom: {look: Tall and tired., flaw: SPOILER flaw}}}
      spare: {rows: {a: SPOILER spare}}
      foes: {ask: Who waits?, secret: true, gives: number, rows: {rat: 7304}}
      twists: {gives: steps, rows: {a: Rain falls., b: {to: gm, say: SPOILER twist}}}
    lists:
      dooms: {items: {doom: SPOILER doom}}
    functions:
      is_right: {args: [guess], value: guess == spoiler_code, explain: SPOILER test}
    vars:
      spoiler_code: {start: "roll(codes) + 1d[spoiler_die] + foes(rat)", secret: true}
      tries: 0
    steps:
      plot: {to: gm, say: "{roll(whispers)} {guards(tom).flaw}", explain: SPOILER plot}
    states:
      door:
        explain: A keypad glows.
        say: "{guards(tom).look}"
        do: [plot, twists]
        let: {shift: shifts(1)}
        set: {spoiler_code: spoiler_code + shift}
        actions:
          listen: {to: ada, go: out, cases: {heard: {explain: SPOILER clue}}}
          punch:
            help: Try a number.
            args: {guess: 1..9}
            set: {tries: tries + 1}
            cases:
              tired: {when: tries > 5, explain: Your finger aches., go: out}
              right: {when: is_right(guess), explain: SPOILER right, go: spoiler_room}
              wrong: {explain: SPOILER wrong, go: out}
      spoiler_room: {explain: SPOILER room, pick: dooms, go: inside}
    outcomes:
      inside: {win: true, say: SPOILER ending}
      out: You walk away.
"""
RAID = """
    about: Two crews raid a store.
    tables:
      crew:
        ask: Who comes?
        gives: number
        rows: {Ada: {nerve: 2}, Old Bo: {nerve: 3}}
      mishap:
        roll: 1d4
        gives: steps
        rows: {1: {title: Sirens, go: caught}, 2-4: All is quiet.}
    seats: {thieves: {each: crew}}
    inputs: {shelves: {title: Shelves to clear, default: 2}}
    vars:
      haul: {title: Loot, each: who in crew, start: crew(who).nerve - 2}
      turn: {start: 0, show: false}
    score: sum(haul) + len(thieves)
    states:
      grab:
        title: Grab
        explain: Everyone takes what they dare.
        for: me in crew
        together: true
        seat: me
        actions:
          take:
            title: Take goods
            help: Name up to two.
            args: {goods: {some_of: "[1, 2]", count: 0..2}}
            set: {"haul[me]": "haul[me] + sum(goods)"}
        go: listen
      listen: {do: mishap, set: {turn: turn + 1}, go: grab}
    outcomes:
      away: {title: Clean away, once: turn >= shelves, win: true, explain: The shelves are bare.}
      caught: Hands up.
    tactics: {greedy: {take: sum(goods)}}
"""


@pytest.mark.parametrize("name", [VAULT, RACE, "slicing", "card-deck"])
def test_json_matches_its_schema(name):
    VALIDATOR.validate(json.loads(export(hackdsl.load(name), "json").text))


def test_json_resolves_bare_identifiers():
    rules = load_ruleset("""
        inputs: {aim: {options: [aim, size], default: aim}, size: 2}
        tables: {names: {rows: {x: y}}}
        functions:
          half: 0.5
          test: "[aim == size, aim == aim, size > half, len(names) > 4d6kh3]"
    """)
    data = json.loads(export(rules, "json").text)
    half, test = (function["value"] for function in data["scenes"][0]["functions"])
    assert half == {"op": "number", "value": "1/2"}
    sides = [[side["op"] for side in item["args"]] for item in test["items"]]
    assert sides == [["load", "text"], ["load", "text"], ["load", "call"], ["library", "dice"]]
    assert VALIDATOR.is_valid(data)
    del test["items"][3]["args"][1]["count"]
    assert not VALIDATOR.is_valid(data)


@pytest.mark.parametrize("to", ["markdown", "html"])
def test_a_handout_keeps_secrets_unless_asked(to):
    player_handout, gm_handout = (
        export(load_ruleset(HEIST), to, spoilers=spoilers, odds=False).text
        for spoilers in (False, True)
    )
    assert "spoiler" not in player_handout.lower()
    assert "730" not in player_handout
    public = "A keypad glows.|Listen|Try a number.|finger aches|You walk away.|Tall and|Rain falls"
    assert [phrase for phrase in public.split("|") if phrase not in player_handout] == []
    secret = "whisper doom plot clue right wrong room ending flaw spare test twist"
    assert [phrase for phrase in secret.split() if f"SPOILER {phrase}" not in gm_handout] == []
    assert all(f"730{digit}" in gm_handout for digit in "123456")


@pytest.mark.parametrize("scene", ["chat", "shelf"])
def test_a_handout_keeps_the_secret_tables_of_other_scenes(scene):
    rules = load_ruleset("""
        tables:
          culprits: {rows: {butler: SPOILER butler}}
          motives: {rows: {greed: SPOILER greed}}
          weather: {rows: {a: Fog.}}
        scenes:
          chat:
            states: {talk: {say: "{roll(weather)}", go: done}}
            outcomes: {done: {}}
          shelf: {}
          mystery:
            vars:
              who: {start: roll(culprits), secret: true}
              why: {start: greed, options: motives, secret: true}
            states: {talk: {go: done}}
            outcomes: {done: {}}
    """)
    text = export(rules, "markdown", scene=scene).text
    assert ("SPOILER" in text, "Fog." in text) == (False, True)


def test_odds_do_not_leak_a_fixed_secret():
    rules = load_ruleset("""
        vars: {guilty: {start: true, secret: true}}
        states: {trial: {go: hanged if guilty else freed}}
        outcomes: {hanged: {win: true}, freed: {}}
    """)
    assert "%" not in export(rules, "markdown").text
    assert "100%" in export(rules, "markdown", spoilers=True).text


def test_a_handout_has_tables_and_odds_and_notes_missing_descriptions():
    text, notes = export(hackdsl.load(VAULT), "markdown")
    assert "| 4-5 | A click echoes down the hall. | 33.3% |" in text
    assert "win **79.2%**" in text  # 19/24
    assert any("`explain`" in note.message and "guess and force" in note.message for note in notes)


def test_a_handout_is_made_of_the_authors_text():
    text = export(load_ruleset(RAID), "markdown").text
    for line in (
        "Two crews raid a store.",
        "**Keep track of:** Loot.",
        "| Shelves to clear | 2 |",
        "| Old Bo | 3 |",
        "1. **Grab**. Everyone takes what they dare.",
        "- **Take goods**. Name up to two.",
        "| 1 | Sirens | 25.0% |",
    ):
        assert line in text.splitlines()
    assert "haul" not in text


def test_a_handout_lists_the_moves_and_picks_of_these_settings():
    rules = load_ruleset("""
        inputs: {flying: false}
        vars: {code: {start: 1d6, secret: true}}
        lists: {prize: {chooser: player, items: {peek: {help: See it., say: "{reveal(code)}"}}}}
        states:
          begin: {go: air if flying else land}
          air: {actions: {soar: {go: done}}}
          land: {actions: {walk: {pick: prize, go: done}}}
        outcomes: {done: {}}
    """)
    land, air = (
        export(rules, "markdown", settings={"flying": is_flying}).text
        for is_flying in (False, True)
    )
    assert ("Walk" in land, "Soar" in land, "Walk" in air, "Soar" in air) == (
        True,
        False,
        False,
        True,
    )
    assert "**Peek**. See it." in land


def test_a_handout_gives_what_it_takes_to_play_without_a_screen():
    rules = load_ruleset("""
        about: A house rule.
        inputs: {size: 4, timed: false}
        dice: {spark: [blank, blank, hit, hit+heat]}
        tables:
          jobs:
            gives: {pool: number, allowed: truth}
            rows: {odd_job: {pool: size + 1, allowed: size > 2}}
        vars:
          depth: {start: 0, range: 0..size + 1}
          clock: 3 if timed else none
        scenes:
          dive:
            about: Go down.
            states:
              down:
                actions:
                  bid:
                    when: jobs(odd_job).allowed
                    args: {how_much: 1..3}
                    set: {depth: "(jobs(odd_job).pool)d[spark].hit"}
                    go: done
            outcomes: {done: {}}
    """)
    lines = export(rules, "markdown", odds=False).text.splitlines()
    for line in (
        "A house rule.",
        "Go down.",
        "**Keep track of:** Depth (from 0, up to 5).",
        r"- **Bid \<how much\>**",
        "- **Spark**, or a d4. 1-2: blank; 3: hit; 4: heat+hit",
        "| odd job | size + 1 |",
    ):
        assert line in lines


def test_a_handout_gives_a_score_and_follows_the_settings():
    rules = load_ruleset("""
        inputs: {bonus: 0}
        vars: {total: 1d4 + bonus}
        score: total
        states: {roll: {go: high if total > 4 else low}}
        outcomes: {high: {win: true}, low: {}}
    """)
    text = export(rules, "markdown", settings={"bonus": 1}).text
    assert "| Bonus | 1 |" in text
    assert "you win **25.0%** of the time and the mean score is **3.5**" in text


@pytest.mark.parametrize("intervals", [{}, {"win": (Fraction("0.4119"), Fraction("0.4201"))}])
def test_an_estimate_is_printed_only_as_ranges_that_round_outwards(intervals):
    bounds = {"win": (Fraction("0.3339"), Fraction("0.6661"))}
    odds = Odds(Fraction("0.416"), {}, ("won",), "sampled", bounds, intervals=intervals)
    text = format_odds_summary(odds, "you win")
    assert ("33.3% to 66.7%" in text, "41.6" in text) == (True, False)
    assert ("41.1% to 42.1%" in text) == bool(intervals)


def test_json_has_every_keyword_and_the_settings():
    settings = {"crew": {"Cy": {"nerve": 5}}, "shelves": 3, "turn": 1}
    data = json.loads(export(load_ruleset(RAID), "json", settings=settings).text)
    VALIDATOR.validate(data)
    (scene,) = data["scenes"]
    (crew, mishap), (haul, turn), (grab, listen) = scene["tables"], scene["vars"], scene["states"]
    assert (crew["ask"], crew["rows"][0]["key"]) == ("Who comes?", "Cy")
    assert (scene["seats"], scene["inputs"][0]["default"]) == (
        [{"name": "Cy", "side": "thieves"}],
        3,
    )
    assert mishap["rows"][0]["step"]["go"] == {"op": "text", "value": "caught"}
    assert haul["each"] == {"name": "who", "value": {"op": "row_names", "table": "crew"}}
    assert haul["start"]["args"][0]["of"]["args"] == [{"op": "load", "name": "who"}]
    assert (turn["show"], turn["given"]) == (False, {"op": "number", "value": 1})
    assert (grab["together"], grab["seat"]) == (True, {"op": "load", "name": "me"})
    assert grab["actions"][0]["args"][0].keys() == {"name", "some_of", "count"}
    assert listen["do"] == [{"table": "mishap", "args": []}]
    assert scene["outcomes"][0]["once"]["op"] == ">="
    assert scene["score"]["args"][1]["args"][0]["items"] == [{"op": "text", "value": "Cy"}]
    assert scene["tactics"][0]["ratings"][0]["value"]["args"] == [{"op": "load", "name": "goods"}]


def test_flowchart_has_loops_rows_and_once():
    lines = [line.strip() for line in export(load_ruleset(RAID), "mermaid").text.splitlines()]
    assert 'n1{{"Grab<br>each me in crew#44; together"}}' in lines
    assert [line for line in lines if "->" in line][1:] == [
        'n1 -->|"Take goods"| n2',
        'n2 -->|"mishap 1"| n4',
        "n2 --> n1",
        'once>"at any time"] -.->|"turn #62;#61; shelves"| n3',
    ]


def test_tables_have_the_supplied_roster_and_the_text_of_steps(tmp_path):
    (tmp_path / "raid.yaml").write_text("hackdsl: 1\n" + dedent(RAID))
    (tmp_path / "crew.csv").write_text("Name,nerve\nCy,5")
    settings = ("--with", tmp_path / "crew.csv", "--set", "crew.Cy.nerve=6")
    lines = run_cli("export", tmp_path / "raid.yaml", "--to", "csv", *settings).out.splitlines()
    assert lines[1:3] + lines[-2:] == ["Name,nerve", "Cy,6", "1,Sirens", "2-4,All is quiet."]
    assert (
        json.loads(export(load_ruleset(RAID), "foundry").text)[1]["results"][0]["description"]
        == "Sirens"
    )


def test_html_keeps_text_as_text():
    text = export(load_single_table("1d1", {"1": '<img src="x">\x1b'}), "html").text
    assert "&lt;img src=&quot;x&quot;&gt;\ufffd" in text


def test_flowchart():
    lines = export(hackdsl.load(RACE), "mermaid").text.splitlines()
    assert [line.strip() for line in lines if "-->" in line] == [
        "n0 --> n1",
        'n1 -->|"probe<br>rush"| n2',
        'n2 -->|"there"| n3',
        'n2 -->|"there"| n4',
        'n2 -->|"not yet"| n1',
    ]


def test_flowchart_follows_a_computed_go_and_escapes_labels():
    rules = load_ruleset("""
        functions: {fate: won if 1d2 == 1 else lost}
        states: {end: {cases: {'<b>"': {go: fate}}}}
        outcomes: {won: {}, lost: {}}
    """)
    text = export(rules, "mermaid").text
    assert all(f'n1 -->|"#60;b#62;#34;"| {node}' in text for node in ("n2", "n3"))


def test_a_secret_that_is_drawn_later_does_not_suppress_the_odds():
    assert "win **49.6%**" in export(hackdsl.load("crack-hack-smack"), "markdown").text  # 119/240
    rules = load_ruleset("""
        vars:
          traps: {start: "[1]", secret: true}
          armed: {start: traps, secret: true}
        states: {hall: {set: {armed: "armed + [2]"}, go: hurt if 1 in armed else safe}}
        outcomes: {safe: {win: true}, hurt: {}}
    """)
    assert "%" not in export(rules, "markdown").text
