"""Values that a GM types, and values that are carried as text."""

from fractions import Fraction
from random import Random

import pytest

import hackdsl
from hackdsl.ir import types
from hackdsl.ir.domains import Domain, match_name, serialise_value
from hackdsl.values import Bag, Pool, Record

TEXT_FRAGMENTS = [*"ab ,:'\"\\[]{}+\n-é1", "none", "true", ", ", ": "]


def generate_text(rng):
    return "".join(rng.choices(TEXT_FRAGMENTS, k=rng.randrange(5)))


def generate_names(rng):
    """Return random names, excluding `none`: as an option name it would shadow the null value."""
    return sorted({generate_text(rng).strip() for _ in range(3)} - {"none", ""} | {"x"})


def generate_type(rng, depth):
    match rng.randrange(9 if depth else 6):
        case 4:
            return types.make_option_type(generate_names(rng))
        case 5:
            return types.Type("symbols", frozenset(["hit", "heat"]))
        case 6:
            return types.make_list_type(generate_type(rng, depth - 1))
        case 7 | 8:
            return types.make_record_type(
                {name: generate_type(rng, depth - 1) for name in generate_names(rng)}
            )
        case type_index:
            return [types.NUMBER, types.BOOLEAN, types.TEXT, types.POOL][type_index]


def generate_value(rng, type):
    indices = range(rng.randrange(4))
    generators = {
        "number": lambda: Fraction(rng.randint(-9, 9), rng.randint(1, 3)),
        "truth": lambda: rng.random() < 0.5,
        "text": lambda: generate_text(rng),
        "option": lambda: rng.choice(sorted(type.names)),
        "pool": lambda: Pool(sorted(rng.randint(-1, 6) for _ in indices)),
        "symbols": lambda: Bag.from_bags([(rng.choice(["hit", "heat"]), 1)] for _ in indices),
        "list": lambda: tuple(generate_value(rng, type.item) for _ in indices),
        "record": lambda: Record.from_fields(
            {name: generate_value(rng, part) for name, part in type.components}
        ),
    }
    return None if rng.random() < 0.1 else generators[type.kind]()


def test_values_round_trip_through_text():
    rng = Random(1)
    for _ in range(5000):
        value = generate_value(rng, type := generate_type(rng, 3))
        assert (
            Domain("it", type, is_nullable=True).parse_value(serialise_value(value), None) == value
        )


def test_a_name_matches_across_case_and_unicode_forms():
    assert match_name("zoe\u0308 o’dell", ["Zoe", "Zoë O'Dell"]) == "Zoë O'Dell"


def test_a_record_with_commas_and_dice_carries():
    rules = """
hackdsl: 1
tables:
  gear:
    gives: {name: text, cost: number}
    rows: {rope: {name: "Rope, 50 feet: it's [new]", cost: 2d6}, lamp: {name: Lamp, cost: %s}}
vars:
  item: {start: gear(%s), carry: item}
states: {shop: {go: out}}
outcomes: {out: {}}
"""
    first = hackdsl.loads(rules % ("1d6", "rope")).start(faces=[3, 4])
    second = hackdsl.loads(rules % ("1", "lamp")).start(after=first)
    item = hackdsl.restore(second.save()).view("gm")["vars"]["item"]["value"]
    assert item == {"name": "Rope, 50 feet: it's [new]", "cost": 7}


FLOORS = """
hackdsl: 1
tables:
  kinds: {gives: number, rows: {wisp: 2, file: 5}}
vars: {floors: [], tolls: [], depth: 0}
states:
  run:
    say: "{[toll * 2 for toll in tolls]}"
    cases:
      done: {when: depth >= len(floors), go: root}
    actions:
      down:
        let: {here: "floors[depth]"}
        say: "{here == file} {wisp in floors}"
        set: {depth: depth + 1}
        cases:
          hurt: {when: 1d6 < kinds(here), go: out}
        go: run
outcomes: {root: {win: true}, out: {}}
"""


@pytest.mark.parametrize("floors", ["wisp,file", "[wisp, file]", ["wisp", "file"]])
def test_a_list_that_starts_empty_can_be_given_items(floors):
    rules = hackdsl.loads(FLOORS)
    assert rules.odds(None, {"floors": floors}).win == Fraction(5, 6) * Fraction(2, 6)
    game = hackdsl.restore(rules.start(None, {"floors": floors, "tolls": "1, 2.5"}).save())
    assert game.events("gm")[0]["text"] == "2, 5"


@pytest.mark.parametrize("tolls", ["wisp", "1, wisp", "[[1]]", "{a: 1}"])
def test_its_items_must_suit_the_rules(tolls):
    rules = hackdsl.loads(FLOORS)
    with pytest.raises(hackdsl.InputError, match="tolls"):
        rules.start(None, {"tolls": tolls})
    with pytest.raises(hackdsl.InputError, match="tolls"):
        rules.start(None, {"floors": "wisp"}).set("tolls", tolls)


COUNTERS = """
hackdsl: 1
seats: [ann, bob]
inputs: {skill: 3}
vars:
  alarm: 0
  tries: skill + 20
  hours: 0
  health: 5
  code: 1d6
  depth: {start: 0, each: seat}
  mood: {start: 0, range: -3..3}
states:
  work:
    actions:
      try:
        set:
          alarm: alarm + 1d4
          tries: tries - 1
          hours: hours + 1/2
          health: health - 1d6
          depth[ann]: depth[ann] + 1
        cases: {last: {when: tries == 0, go: out}}
        go: work
outcomes: {out: {}}
"""


@pytest.mark.parametrize(
    ("var", "accepts_fraction", "accepts_negative"),
    [
        ("alarm", False, False),
        ("tries", False, False),
        ("code", False, False),
        ("depth[bob]", False, False),
        ("hours", True, False),
        ("health", False, True),
        ("mood", False, True),
    ],
)
def test_a_ruling_gives_only_a_kind_of_number_that_a_rule_could(
    var, accepts_fraction, accepts_negative
):
    rules = hackdsl.loads(COUNTERS)
    for value, is_accepted in [("2.5", accepts_fraction), ("-3", accepts_negative), ("3", True)]:
        game = rules.start()
        if is_accepted:
            game.set(var, value)
        else:
            with pytest.raises(hackdsl.InputError, match="no rule could make"):
                game.set(var, value)
        assert game.turn == is_accepted


def test_a_start_from_the_settings_counts_as_a_rule():
    game = hackdsl.loads(COUNTERS).start(None, {"alarm": "-0.5"})
    game.set("alarm", 1)
    game.set("alarm", "-2.5")
    assert game.view("gm")["vars"]["alarm"]["value"] == "-5/2"


def test_an_old_ruling_of_that_kind_still_replays():
    game = hackdsl.loads(COUNTERS).start()
    game.replay({"set": "alarm", "to": "-5/2"})
    assert game.view("gm")["vars"]["alarm"]["value"] == "-5/2"
