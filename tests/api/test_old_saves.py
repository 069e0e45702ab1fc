"""Saves of earlier formats open without data loss.

Each file in `saves-v1` and `saves-v2` holds a save written by 1.0.0 or 2.0.0, and that release's
output for the game. Never regenerate them: they represent users' stored saves.
"""

import json
from pathlib import Path

import pytest

import hackdsl

DATA = Path(__file__).parents[1] / "data"
NAMES = ["absent-gm", "chained", "columns", "real-dice", "rulings", "scripted", "undos"]


def load_stored_game(name):
    return json.loads((DATA / "saves-v1" / f"{name}.json").read_text("utf-8"))


def get_last_total(game):
    return [event["total"] for event in game.events("gm") if "total" in event][-1]


@pytest.mark.parametrize("name", NAMES)
def test_history_is_preserved_through_later_saves(name):
    stored = load_stored_game(name)
    game = hackdsl.restore(stored["save"])
    for _ in range(2):
        assert (game.turn, game.outcome) == (stored["turn"], stored["outcome"])
        for seat, expected in stored["seen"].items():
            for event, expected_event in zip(game.events(seat), expected["events"], strict=True):
                assert expected_event.items() <= event.items()
            assert {
                key: variable["value"] for key, variable in game.view(seat)["vars"].items()
            } == expected["vars"]
        data = json.loads(json.dumps(game.save()))
        assert data["hackdsl_save"] == 3
        for encounter in data["encounters"]:
            encounter["seed"] = "0"
        game = hackdsl.restore(data)


def test_a_die_that_was_seen_and_undone_stays_with_its_move():
    game = hackdsl.restore(load_stored_game("undos")["save"])
    expected_total = get_last_total(game)
    game.move("listen")
    assert get_last_total(game) == expected_total


def test_the_script_goes_on_after_the_last_face_that_was_seen():
    game = hackdsl.restore(load_stored_game("scripted")["save"])
    game.move("lock")
    assert get_last_total(game) == 15


def test_only_the_old_encounters_of_a_chain_have_rewritten_rules():
    game = hackdsl.restore(load_stored_game("chained")["save"])
    game.move("leave")
    next_game = hackdsl.load(DATA / "saves-v1" / "cellar.hack.yaml").start(after=game)
    encounters = hackdsl.restore(next_game.save()).save()["encounters"]
    assert [len(encounter["rules"]["files"]) for encounter in encounters] == [2, 2, 2, 1]


@pytest.mark.parametrize("path", sorted(DATA.glob("saves-v2/*.json")), ids=lambda path: path.stem)
def test_a_format_2_save_replays_and_continues_as_under_its_release(path):
    stored = json.loads(path.read_text("utf-8"))
    game = hackdsl.restore(stored["save"])
    game = hackdsl.restore(json.loads(json.dumps(game.save())))
    assert (game.ruleset.title, game.ruleset.scenes) == (stored["title"], stored["scenes"])
    for move in stored["later_moves"]:
        game.move(move)
    assert game.outcome == stored["outcome"]
    for seat, expected in stored["seen"].items():
        for event, expected_event in zip(game.events(seat), expected["events"], strict=True):
            assert expected_event.items() <= event.items()
        variables = game.view(seat)["vars"]
        assert {name: variable["value"] for name, variable in variables.items()} == expected["vars"]
