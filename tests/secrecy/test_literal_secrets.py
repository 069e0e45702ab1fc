"""Rulesets that differ only in a literal secret must give a seat the same hints, or none."""

import json
from itertools import product

import pytest

import hackdsl

# Each entry gives the start of a secret, an optional step, and the expression that reads it.
# `K` is the literal.
LITERAL_SOURCES = {
    "start": ({"start": "K"}, {}, "pin"),
    "sum": ({"start": "level + K - 1"}, {}, "pin"),
    "table": ({"start": "codes(level)"}, {}, "pin"),
    "function": ({"start": "identity(K)"}, {}, "pin"),
    "input branch": ({"start": "K if level == 1 else 1d3"}, {}, "pin"),
    "public branch": ({"start": "1d3 if turns > 5 else K"}, {}, "pin"),
    "single draw": ({"start": "one_of([K])"}, {}, "pin"),
    "void roll": ({"start": "K + 0 * 1d6"}, {}, "pin"),
    "boolean": ({"start": "K == 2"}, {}, "(2 if pin else 0)"),
    "entry": ({"each": "i in 0..2", "start": "i == K"}, {}, "(2 if pin[2] else 0)"),
    "mixed entries": ({"each": "i in 0..1", "start": "K if i == 0 else 1d3"}, {}, "pin[0]"),
    "mixed list": ({"start": "[1d3, K]"}, {}, "pin[1]"),
    "updated item": ({"start": "[1d3, 1d3]"}, {"set": {"pin[0]": "K"}}, "pin[0]"),
    "appended item": ({"start": "[1d3]"}, {"set": {"pin": "pin + [K]"}}, "pin[1]"),
    "empty list": ({"start": "[1 for i in 1..K]"}, {"set": {"pin": "pin + [1d3]"}}, "len(pin)"),
    "none": (
        {"start": "none if K == 0 else 1"},
        {"when": "turns > 0", "set": {"pin": "one_of(1..3)"}},
        "(0 if pin == none else 2)",
    ),
    "step": ({"start": "1d3"}, {"set": {"pin": "K"}}, "pin"),
    "let": ({"start": "1d3"}, {"let": {"code": "K"}, "set": {"pin": "code"}}, "pin"),
    "step arg": ({"start": "1d3"}, {"do": "store(K)"}, "pin"),
    "certain roll": ({"start": "1d3"}, {"when": "1d6 > 0", "set": {"pin": "K"}}, "pin"),
    "single pick": ({"start": "1d3"}, {"pick": "only"}, "pin"),
    "roll with no alternative": (
        {"start": "1d3"},
        {"cases": {"on": {"when": "1d6 > 1", "set": {"pin": "K"}}, "off": {"go": "lost"}}},
        "pin",
    ),
    "threshold of a roll": ({"start": "1d3"}, {"set": {"pin": "1d3 if bias > 1 else 0"}}, "pin"),
    "evidence": ({"start": "1d3"}, {"say": "{reveal(pin > bias)}"}, "pin"),
}
SELECTED_SOURCES = {
    "roll": ({"start": "1d2 + K - 1"}, {}, "pin"),
    "draw": ({"start": "one_of([K, 1])"}, {}, "pin"),
    "rolled branch": ({"start": "K if 1d2 == 1 else 1"}, {}, "pin"),
    "rolled step": ({"start": "1"}, {"when": "1d2 == 1", "to": "gm", "set": {"pin": "K"}}, "pin"),
    "pick": ({"start": "0"}, {"to": "gm", "pick": "either"}, "pin"),
    "replaced start": ({"start": "K"}, {"set": {"pin": "1d3"}}, "pin"),
    "declared public": ({"start": "1d3"}, {"set": {"pin": "reveal(K)"}}, "pin"),
    "declared start": ({"start": "reveal(K)"}, {}, "pin"),
    "declared entries": ({"each": "i in 0..1", "start": "reveal(K)"}, {}, "pin[0]"),
    "input": ({"start": "level"}, {}, "pin"),
}
USES = {"guess": "digit == {}", "difficulty": "1d6 + digit > {} + 2"}


def load_game(source, use, literal):
    """Return a game in which `enter` runs the step, and the player then tests the secret."""
    var, step, read = source
    store_literal = {"set": {"pin": "K"}} if "pick" in step else {}
    rules = {
        "hackdsl": 1,
        "inputs": {"level": 1},
        "tables": {"codes": {"gives": "number", "rows": {"1": "K"}}},
        "functions": {"identity": {"args": ["n"], "value": "n"}},
        "vars": {
            "turns": 0,
            "bias": {"start": "K", "secret": True},
            "pin": var | {"secret": True},
        },
        "steps": {
            "lock": step,
            "store": {"args": ["n"], "set": {"pin": "n"} if "do" in step else {}},
        },
        "lists": {
            "only": {"items": {"a": store_literal}},
            "either": {"items": {"a": store_literal, "b": {}}},
        },
        "states": {
            "hall": {"actions": {"enter": {"do": "lock", "go": "room"}, "leave": {"go": "lost"}}},
            "room": {
                "actions": {
                    "press": {
                        "args": {"digit": "0..2"},
                        "go": f"won if {use.format(read)} else lost",
                    }
                }
            },
        },
        "outcomes": {"won": {"win": True}, "lost": {}},
    }
    return hackdsl.loads(json.dumps(rules).replace("K", str(literal)))


def get_hints(game):
    try:
        return game.hint()
    except hackdsl.MoveError as error:
        assert error.code == "no-hint"
        return None


def collect_hints(ruleset):
    game = ruleset.start(seed=1)
    first_hints = get_hints(game)
    game.move("enter")
    while game.to_move == "gm":
        game.move(game.view("gm")["moves"][0]["name"])
    return first_hints, get_hints(game)


@pytest.mark.parametrize(("name", "use"), list(product(LITERAL_SOURCES, USES)))
def test_hints_do_not_depend_on_a_literal(name, use):
    rulesets = [load_game(LITERAL_SOURCES[name], USES[use], literal) for literal in (0, 2)]
    assert collect_hints(rulesets[0]) == collect_hints(rulesets[1])
    assert "ceiling" in rulesets[0].odds().method


@pytest.mark.parametrize("name", SELECTED_SOURCES)
def test_a_value_that_chance_or_the_gm_selects_is_a_public_rule(name):
    ruleset = load_game(SELECTED_SOURCES[name], USES["guess"], 2)
    assert all(collect_hints(ruleset))
    assert ruleset.odds().exact


@pytest.mark.parametrize("name", ["start", "step", "entry"])
def test_a_bot_does_not_depend_on_a_literal(name):
    def collect_bot_moves(literal):
        rules = load_game(LITERAL_SOURCES[name], USES["guess"], literal)
        games = (rules.start(seed=seed, bots={"player": "best"}) for seed in range(6))
        return [
            [event["move"] for event in game.events("gm") if event["event"] == "move"]
            for game in games
        ]

    moves = collect_bot_moves(0)
    assert moves == collect_bot_moves(2)
    assert any(len(game_moves) == 2 for game_moves in moves)


def test_none_is_a_placeholder_if_a_roll_fills_it_before_the_first_move():
    game = hackdsl.loads("""
hackdsl: 1
vars: {pin: {start: none, secret: true}}
steps: {lock: {when: pin == none, set: {pin: one_of(1..3)}}}
states:
  room:
    do: lock
    actions: {press: {args: {digit: 1..3}, go: won if digit == pin else lost}}
outcomes: {won: {win: true}, lost: {}}
""").start()
    assert [3 * hint.win for hint in game.hint()] == [1, 1, 1]


def test_a_start_of_false_is_a_literal_although_a_move_sets_it():
    game = hackdsl.loads("""
hackdsl: 1
vars: {trapped: {start: false, secret: true}}
states:
  room:
    actions:
      disarm: {set: {trapped: false}, go: hurt if 1d6 == 1 else rich}
      open: {go: hurt if trapped else rich}
outcomes: {rich: {win: true}, hurt: {}}
""").start()
    assert get_hints(game) is None


@pytest.mark.parametrize(("start", "has_hints"), [("2", False), ("1d3", True)])
def test_a_carried_secret_keeps_its_provenance(start, has_hints):
    first = hackdsl.loads(f"""
hackdsl: 1
vars: {{pin: {{start: {start}, secret: true, carry: pin}}}}
states: {{only: {{actions: {{walk: {{go: out}}}}}}}}
outcomes: {{out: {{win: true}}}}
""").start()
    first.move("walk")
    second = load_game(LITERAL_SOURCES["start"], USES["guess"], 0).start(after=first)
    assert bool(get_hints(second)) == has_hints
