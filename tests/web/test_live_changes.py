"""Real dice, roster changes and deferred bots, over HTTP and in the database."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import hackdsl
from hackdsl.web.service.history import NewGame
from hackdsl.web.service.lobby import get_summary
from hackdsl.web.service.store import Store
from hackdsl.web.service.table import Table as LoadedTable
from tests.web.support import (
    WEB_TESTS_DIRECTORY,
    assert_success,
    contains_expected,
    get_status_and_code,
)

BURST = "hackdsl: 1\nstates: {play: {actions: {burst: {say: '{1d6!}'}}}}"


def test_only_the_roller_or_the_gm_answers_and_a_retry_plays_once(server):
    table = server.start("skirmish", dice="ask")
    assert table.post("Tomas", "dice", total=17).status_code == 409
    assert get_status_and_code(table.post("Ilsa", "dice", total=1)) == (422, "bad-face")
    assert table.post(None, "notes", note="Hello").status_code == 403
    for _ in range(2):
        state = assert_success(table.post("Ilsa", "dice", total=17, seen=0))
        assert (state["seen"], state["view"]["to_move"]) == (1, "Tomas")
    assert_success(table.post("gm", "dice", faces=[3]))


def test_an_answer_that_adds_no_event_can_be_followed_by_another(server):
    table = server.start(text=BURST, dice="ask")
    table.move("player", "burst")
    for face in (6, 6, 2):
        state = assert_success(table.post("player", "dice", faces=[face]))
    assert state["events"][-1] == {"event": "say", "text": "14"}


def test_a_removed_seat_can_still_watch(server):
    table = server.start("skirmish", faces=[20, 10, 1])
    assert table.post("Ilsa", "rulings", roster="party", remove_row="Tomas").status_code == 403
    assert_success(table.post("gm", "rulings", roster="party", remove_row="Ilsa"))
    assert table.get_state("Ilsa")["view"]["to_move"] == "Tomas"
    assert table.post("Ilsa", "moves", move="attack Ogre").status_code == 409


def test_the_only_player_gets_the_next_encounters_only_seat(server):
    table = server.start("vault", faces=[4])
    table.move("thief", "guess 4")
    following = server.start("crack-hack-smack", after=table.id)
    assert table.get_state("thief")["next"] == following.tokens["hacker"]


def test_bot_moves_are_discarded_if_the_game_changed_while_they_were_computed(tmp_path):
    game = hackdsl.load("skirmish").start(faces=[20, 10, 1], bots={"Tomas": "random"})
    with closing(Store(tmp_path / "games.db")) as store:
        table = LoadedTable(store, store.add_game(NewGame.from_game(game, {})))
        state = table.play_command("Ilsa", 3, ["move", "attack Ogre"], defers_bots=True)
        for is_changed in (True, False):
            assert table.game.to_move == "Tomas"
            history, record_count = table.load_history_for_bots()
            records = table.bot_cache.compute_bot_records(history, None)
            if is_changed:
                table.play_command("Ilsa", state["seen"], ["note", "Wait!", "public"], True)
            table.append_bot_records(record_count, records)
        assert LoadedTable(store, table.id).game.to_move == "gm"


def test_a_version_2_database_keeps_every_event_and_plays_on(tmp_path):
    """The JSON file holds the states that 2.0.0 served, after rulings and undos."""
    served = json.loads((WEB_TESTS_DIRECTORY / "version-2-played.json").read_text())
    path = Path(shutil.copy(WEB_TESTS_DIRECTORY / "version-2-played.db", tmp_path))
    for _ in ("migrating", "migrated"):
        with closing(Store(path)) as store:
            for game_id, states in served.items():
                table = LoadedTable(store, game_id)
                for seat in store.get_tokens(game_id):
                    assert contains_expected(table.get_state(seat, 0), states[str(seat)])
    with closing(Store(path)) as store:
        table = LoadedTable(store, game_id)
        state = table.play_command("ada", states["ada"]["seen"], ["move", "add 1"])
        assert state["view"]["vars"]["pot"]["value"] == 141
        assert set(get_summary(store, game_id)["titles"]) == {"scenes", "settings", "outcomes"}
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
