"""Effects in views, `why`, rulings, saves, rosters, variants and exports, and their cost."""

import json
import time

import jsonschema
import pytest

import hackdsl
from hackdsl.convert import export
from hackdsl.ir.plan import find_reachable_blocks
from hackdsl.util.resources import GRAMMARS

BRAWL = hackdsl.load("brawl")
PLAIN_FOES = {"Rat": {"health": 2, "armour": 10, "damage": 1, "traits": ""}}


def list_shown_effects(game):
    views = game.view("gm")["vars"].items()
    return {name: var["text"] for name, var in views if "effect" in var and var.get("show", True)}


def test_view_shows_effects_in_force():
    game = BRAWL.start(seed=1)
    game.move("rally")
    expected = {"prayer": "Mira", "tough": "Zombie", "trip": "Wolf 12", "shield": "Mira"}
    assert list_shown_effects(game) == expected


def test_why_names_effects_that_changed_roll():
    game = BRAWL.start(settings={"blessed.Brann": 2, "prone.Wolf": 1}, faces=[1, 2])
    game.move("attack Wolf")
    (line,) = [line for line in game.why("gm") if "against" in line]
    assert "1 + 4 + 2 + 4 = 11" in line
    assert "(with blessed and prone)" in line


def test_ruling_survives_save():
    game = BRAWL.start(seed=1)
    game.set("prone.Wolf", 2)
    assert list_shown_effects(hackdsl.restore(game.save()))["prone"] == "Wolf 2"


def test_hint_follows_ruling_on_constant_effect():
    rules = """
    hackdsl: 1
    functions: {bonus: {args: [who], value: 0}}
    effects: {blessed: {change: {bonus(holder): inherited + 3}}}
    states:
      act: {actions: {try: {go: won if 1d6 + bonus(player) > 5 else lost}, quit: {go: lost}}}
    outcomes: {won: {win: true}, lost: {}}
    """
    game = hackdsl.loads(rules).start()
    assert game.hint()[0].win * 6 == 1
    game.set("blessed.player", 1)
    assert game.hint()[0].win * 6 == 4


@pytest.mark.parametrize("value", [-1, "1/2", "none"])
def test_ruling_must_be_whole(value):
    with pytest.raises(hackdsl.InputError):
        BRAWL.start(seed=1).set("prone.Wolf", value)


def test_ruling_on_omitted_hook_is_refused():
    with pytest.raises(hackdsl.InputError, match="nobody could hold 'trip'"):
        BRAWL.start(settings={"foes": PLAIN_FOES}).set("trip.Rat", 12)
    game = BRAWL.start(settings={"foes": PLAIN_FOES, "trip.Rat": 0})
    game.set("trip.Rat", 12)
    assert list_shown_effects(game)["trip"] == "Rat 12"


def test_unknown_effect_in_supplied_cell():
    foes = {"Rat": PLAIN_FOES["Rat"] | {"traits": "tough, trp 9"}}
    with pytest.raises(hackdsl.InputError, match=r"row 'Rat'.*no effect is called 'trp'") as caught:
        BRAWL.start(settings={"foes": foes})
    assert "trip" in caught.value.hint


def test_variants_combine():
    template = """
    hackdsl: 1
    extends: brawl
    tables: {party: {rows: {Brann: {traits: "inherited, %s"}}}}
    effects: {%s: {change: {"attack_roll(holder, target)": inherited %s}}}
    """
    others = {"a": template % ("keen", "keen", "+ 1"), "b": template % ("wild", "wild", "* 2")}
    ruleset = hackdsl.loads("{hackdsl: 1, extends: [a, b]}", others=others)
    game = ruleset.start(faces=[1, 1])
    assert {"surge", "keen", "wild"} <= list_shown_effects(game).keys()
    game.move("attack Wolf")  # (1 + 4 + 1) * 2 is just the wolf's armour.
    assert game.view("gm")["vars"]["health"]["value"]["Wolf"] == 3


def test_exports():
    data = json.loads(export(BRAWL, "json").text)
    jsonschema.validate(data, json.loads((GRAMMARS / "export.schema.json").read_text()))
    effects = {effect["name"]: effect for effect in data["scenes"][0]["effects"]}
    assert effects["blessed"]["change"][0]["value"]["args"][0] == {
        "op": "load",
        "name": "inherited",
    }
    handout = export(BRAWL, "markdown", settings={"foes": PLAIN_FOES}, odds=False).text
    assert "Add 1d4 to your attacks." in handout
    assert "fall prone" not in handout


def build_library_text(held_count):
    """Return `brawl` with 12 creatures and 100 more effects, of which `held_count` are held."""
    kinds = [
        {"change": {"attack_roll(holder, target)": "inherited + 1d4"}},
        {"change": {"armour_of(who)": "inherited + (1 if who == holder else 0)"}},
        {"after": {"resolve(holder, target, total)": {"when": "is_hit", "do": "end_turn(target)"}}},
        {"before": {"end_turn(holder)": {"set": {"health[holder]": "health[holder] + 1"}}}},
    ]
    effects = {f"gift{index}": kinds[index % 4] for index in range(100)}
    row = {"health": 5, "armour": 10, "damage": 1, "traits": ", ".join(list(effects)[:held_count])}
    tables = {"foes": {"rows": {f"Imp{index}": row for index in range(8)}}}
    return json.dumps({"hackdsl": 1, "extends": "brawl", "tables": tables, "effects": effects})


def test_library_loads_quickly():
    start = time.process_time()
    hackdsl.loads(build_library_text(24))
    assert time.process_time() - start < 2  # Several times the usual, for a loaded machine.


def test_unheld_effects_fold_away():
    def count_terms(text):
        setup = hackdsl.loads(text).compiled_ruleset.create_setup("main", [])
        blocks = find_reachable_blocks(setup.build_folded_plan())
        terms = [term for block in blocks[:-1] for term in block.get_terms() if term]
        for term in terms:
            function = getattr(term, "function", None)
            terms += [function.value, *(let for _, let in function.lets)] if function else []
            terms += term.args
        return len(terms)

    library = json.loads(build_library_text(0))
    without_library = library | {"effects": {}}
    assert count_terms(json.dumps(library)) == count_terms(json.dumps(without_library))
