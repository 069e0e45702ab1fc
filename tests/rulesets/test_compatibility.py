"""Users' variants extend the shipped rulesets, so these must keep the names and odds of 1.0.0."""

import json
from functools import cache
from pathlib import Path

import pytest

import hackdsl
from tests.rulesets.snapshots import collect_names, describe_interface, format_odds

pytestmark = pytest.mark.slow

RELEASE = json.loads(Path(__file__).with_name("release-1.0.0.json").read_text("utf-8"))
RULESETS, VARIANTS = RELEASE["rulesets"], RELEASE["variants"]
# The changelog names the replacement for each.
REMOVED = {"progress-clock": ["states.work.cases"]}
load = cache(hackdsl.load)


@pytest.mark.parametrize("name", RULESETS)
def test_every_name_is_where_it_was_and_in_its_old_order(name):
    expected, actual = RULESETS[name]["names"], collect_names(load(name))
    assert load(name).scenes == RULESETS[name]["order"]
    assert [path for path in expected if path not in actual] == REMOVED.get(name, [])
    for path in expected.keys() & actual.keys():
        old_names = expected[path].split()
        retained_names = [
            entry_name for entry_name in actual[path].split() if entry_name in old_names
        ]
        # Order matters where it decides what runs first, or what is offered first.
        is_ordered = path.endswith(("cases", "actions", "let", "set", "args", "rows", "items"))
        assert (
            retained_names == old_names if is_ordered else set(retained_names) == set(old_names)
        ), path
        assert actual[path] == expected[path] or not path.endswith("actions")


@pytest.mark.parametrize(
    ("name", "scene"),
    [(name, scene) for name, snapshot in RULESETS.items() for scene in snapshot["scenes"]],
)
def test_a_scene_keeps_its_inputs_outcomes_and_odds(name, scene):
    actual = {
        "interface": describe_interface(load(name), scene),
        "odds": format_odds(load(name), scene),
    }
    assert actual == RULESETS[name]["scenes"][scene]


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_written_for_the_first_release_keeps_its_odds(name):
    expected = VARIANTS[name]
    variant = hackdsl.loads(expected["text"])
    assert variant.warnings() == []
    assert format_odds(variant, expected["scene"], expected["settings"]) == expected["odds"]
    if name in RULESETS:
        assert format_odds(load(name), expected["scene"], expected["settings"]) == expected["odds"]


def test_a_game_saved_by_the_first_release_leads_on_to_todays_rules():
    """The save is from 1.0.0: the sequence is twist, tap, turn, and the player left after one
    correct move.
    """
    earlier = hackdsl.open_game(Path(__file__).with_name("twist-tap-turn-1.0.0.json"))
    game = load("twist-tap-turn").start(None, {"same_lock": True}, after=earlier)
    game.move("tap")
    game.move("turn")
    assert game.outcome == "opened"
