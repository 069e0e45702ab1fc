import json
import pickle
import re
import subprocess
import sys
import weakref
from fractions import Fraction
from pathlib import Path

import pytest

import hackdsl
from hackdsl.util.gc_pause import pause_gc

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"

DOORS = """
hackdsl: 1
vars:
  prize: {start: 1d3, secret: true, carry: prize}
states:
  hall:
    actions:
      open:
        args: {door: 1..3}
        go: found if door == prize else empty
outcomes:
  found: {win: true}
  empty: {}
"""


@pytest.fixture
def vault():
    return hackdsl.load(DATA / "vault.hack.yaml")


def get_win_probabilities(game):
    return {hint.move: hint.win for hint in game.hint()}


@pytest.mark.parametrize("move_text", ["guess 3", "3", "GUESS 3", "g 3", "  guess   3 "])
def test_move_spellings(vault, move_text):
    game = vault.start(faces=[3])
    game.move(move_text)
    assert game.outcome == "opened"


@pytest.mark.parametrize(
    ("move_text", "expected_message"),
    [
        ("gess 2", "did you mean 'guess'"),
        ("guess 9", "from 1 to 4"),
        ("guess", "needs its 'number'"),
        ("force it", "takes nothing more"),
        ("", "choose guess or force"),
        ("1" * 2000, "limit"),
    ],
)
def test_a_bad_move_is_explained_and_changes_nothing(vault, move_text, expected_message):
    game = vault.start(seed=1)
    before = game.save()
    with pytest.raises(hackdsl.MoveError, match=expected_message):
        game.move(move_text)
    assert game.save() == before


def test_every_bad_setting_is_reported_at_once(vault):
    with pytest.raises(hackdsl.InputError) as caught:
        vault.start(settings={"skil": 1, "make": "fien", "skill": 6})
    assert [diagnostic.hint for diagnostic in caught.value.diagnostics] == [
        "did you mean 'skill'?",
        "did you mean 'fine'?",
        None,
    ]
    assert "<set>:1:7: error[bad-value]: 'skill' must be a whole number from 0 to 5" in str(
        caught.value
    )


def test_a_bad_face_has_a_source_position(vault):
    with pytest.raises(hackdsl.InputError, match=r"<faces>:1:3: .* d6 cannot show '7'"):
        vault.start(faces="3,7").move("force")


def test_seeds_repeat_and_unseeded_games_differ():
    assert hackdsl.roll("20d100", seed=5).events == hackdsl.roll("20d100", seed=5).events
    assert (
        hackdsl.roll("20d100", show_dice=True).events
        != hackdsl.roll("20d100", show_dice=True).events
    )


def test_only_the_seat_to_move_may_move_or_get_hints():
    game = hackdsl.load(DATA / "race.hack.yaml").start(seed=1)
    for attempt in (lambda: game.move("probe", "warden"), lambda: game.hint("warden")):
        with pytest.raises(hackdsl.MoveError, match="not your turn"):
            attempt()
    assert game.view("warden")["moves"] == []


def test_rulings_are_logged_undone_and_saved(vault):
    game = vault.start(faces=[3])
    game.set("tries", 5)
    game.set("notch", 1)
    assert [event["set"] for event in game.events("thief") if event["event"] == "ruling"] == [
        "tries"
    ]
    game.go("jammed")
    game = hackdsl.restore(game.save())
    assert game.outcome == "jammed"
    game.undo()
    game.move("1")
    assert (game.outcome, game.view("thief")["vars"]["tries"]["value"]) == ("opened", 4)


def test_a_ruling_can_set_one_seats_part():
    game = hackdsl.load(DATA / "race.hack.yaml").start()
    game.set("depth[warden]", 1)
    assert game.view(None)["vars"]["depth"]["value"] == {"runner": 0, "warden": 1}


def test_real_dice_are_asked_for_and_saved(vault):
    requests = []

    def supply_face(request):
        requests.append((request.die, request.seen_by))
        return 6 if request.seen_by is None else None

    game = vault.start(dice=supply_face)
    game.move("force")
    assert requests == [("d4", frozenset()), ("d6", None), ("d6", None), ("d6", None)]
    assert hackdsl.restore(game.save()).events("gm") == game.events("gm")


def test_why_stops_at_a_secret(vault):
    game = vault.start(faces=[3])
    game.move("guess 2")
    assert "number (2) < notch (3)? Yes." in game.why("gm", detail=True)
    assert game.why("thief", detail=True) == [
        "tries = tries (2) - 1 = 1",
        "The rest depends on something hidden.",
    ]


@pytest.mark.parametrize(
    "start_options", [{"faces": [1]}, {"faces": [4]}, {"settings": {"notch": 4}}]
)
def test_fixing_the_secret_does_not_change_a_hint(vault, start_options):
    assert get_win_probabilities(vault.start(**start_options))["guess 2"] == Fraction(19, 24)


def test_a_hint_uses_observations_from_an_earlier_encounter_but_no_secret():
    doors = hackdsl.loads(DOORS)
    first = doors.start(faces=[3])
    first.move("open 1")
    second = hackdsl.restore(doors.start(after=first).save())
    assert get_win_probabilities(second) == {
        "open 1": 0,
        "open 2": Fraction(1, 2),
        "open 3": Fraction(1, 2),
    }
    second.move("open 2")
    assert get_win_probabilities(doors.start(after=second))["open 3"] == 1


def test_an_unfinished_encounter_carries_nothing():
    doors = hackdsl.loads(DOORS)
    with pytest.raises(hackdsl.InputError, match="not over"):
        doors.start(after=doors.start())


def test_a_save_keeps_the_rules_that_it_began_with(tmp_path):
    rules = tmp_path / "doors.hack.yaml"
    rules.write_text(DOORS)
    hackdsl.load(rules).start(faces=[2]).save_to(tmp_path / "game.json")
    rules.unlink()
    game = hackdsl.open_game(tmp_path / "game.json")
    game.move("2")
    assert game.outcome == "found"


def test_a_second_writer_loses_nothing(vault, tmp_path):
    path = tmp_path / "game.json"
    vault.start(faces=[3]).save_to(path)
    first, second = hackdsl.open_game(path), hackdsl.open_game(path)
    first.move("3")
    first.save_to(path)
    second.move("1")
    with pytest.raises(hackdsl.SaveError, match="your game is safe in") as caught:
        second.save_to(path)
    assert hackdsl.open_game(path).outcome == "opened"
    assert hackdsl.open_game(caught.value.hint.split(" in ", 1)[1]).turn == 1


@pytest.mark.parametrize("field", ["rules", "scene", "settings", "seed", "faces", "log"])
@pytest.mark.parametrize("invalid_value", [None, 7, [[]], {"x": {}}, "?"])
def test_a_damaged_save_is_reported(vault, field, invalid_value):
    data = vault.start().save()
    data["encounters"][0][field] = invalid_value
    with pytest.raises(hackdsl.SaveError):
        hackdsl.restore(data)


def test_a_later_format_is_named():
    with pytest.raises(hackdsl.SaveError, match="later hackdsl"):
        hackdsl.restore({"hackdsl_save": 4})


def test_the_version_1_save_always_opens():
    """Never regenerate these two files: they represent users' stored saves."""
    game = hackdsl.open_game(DATA / "save-v1.json")
    game.move("force")
    stored_events = json.loads((DATA / "save-v1-events.json").read_text("utf-8"))
    for event, stored_event in zip(game.events("gm"), stored_events, strict=True):
        assert stored_event.items() <= event.items()


def test_the_front_end_in_the_docs():
    program = re.search(
        r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.S
    )[1]
    command = [sys.executable, "-c", program, str(DATA / "vault.hack.yaml")]
    process = subprocess.run(
        command, input="dance\nforce\n", capture_output=True, text=True, check=True
    )
    assert "'dance' is not a legal move now" in process.stdout
    assert re.search(r"2d6: \[\d, \d\].*The end: (forced|jammed)", process.stdout, re.S)


def test_a_dropped_game_is_freed_without_the_garbage_collector():
    game = hackdsl.load("slicing").start(seed=1)
    reference = weakref.ref(game)
    with pause_gc():
        del game
        assert reference() is None


def test_a_pickled_game_continues_with_the_same_dice():
    game = hackdsl.load("skirmish").start(seed=3, gm_plays=False)
    copy = pickle.loads(pickle.dumps(game))
    for instance in (game, copy):
        instance.move("attack Ogre")
    assert (copy.events("gm"), copy.ruleset.title) == (game.events("gm"), "Skirmish")


WHISPERS = """
hackdsl: 1
seats: [ada, bo, cy]
states:
  talk:
    actions:
      whisper: {to: "[ada, bo]", say: Psst.}
      take:
        args: {low: 1..3, high: 1..3}
        when: low < high
      pack: {args: {items: {some_of: "[rope, lamp]", count: 1..2}}}
      reckon: {args: {total: {formula: [1, 2]}}}
"""


def test_an_event_names_its_audience_without_naming_one_player_to_another():
    game = hackdsl.loads(WHISPERS).start()
    game.move("whisper")
    game.move("take 1 2")
    assert [event.get("to") for event in game.events("gm")] == [["ada", "bo", "gm"]] * 2 + [None]
    assert [event.get("to") for event in game.events("bo")] == [["bo", "gm"]] * 2 + [None]


def test_a_view_lists_every_complete_legal_move():
    game = hackdsl.loads(WHISPERS).start()
    moves = game.view("ada", legal_moves=True)["legal_moves"]
    assert moves[:4] == ["whisper", "take 1 2", "take 1 3", "take 2 3"]
    assert sorted(moves[4:]) == ["pack lamp", "pack rope", "pack rope, lamp"]
    assert [game.move(move) for move in moves] == moves
    assert game.view("bo", legal_moves=True)["legal_moves"] == []
