"""What the database persists, and which files it rejects."""

import json
import shutil
import sqlite3
import stat
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from textwrap import dedent

import httpx
import pytest

import hackdsl
from hackdsl import SaveError
from hackdsl.engine.dice_source import DiceSource
from hackdsl.web.service.history import NewGame
from hackdsl.web.service.store import FORMAT_VERSION, Store
from hackdsl.web.service.table import Table as LoadedTable
from tests.web.support import (
    STAKEOUT,
    WEB_TESTS_DIRECTORY,
    Server,
    Table,
    assert_success,
    contains_expected,
)


def test_acknowledged_moves_survive_a_kill(tmp_path):
    with Server(tmp_path / "games.db", STAKEOUT) as server:
        table = server.start("stakeout")
        events = table.get_state("guard")["events"]
        for _ in range(10):
            event_count = len(events)
            events += assert_success(table.post("guard", "moves", move="pace", seen=event_count))[
                "events"
            ]
        # The kill occurs at an arbitrary point during the following moves.
        threading.Timer(0.05, server.process.kill).start()
        with suppress(httpx.TransportError):
            while True:
                events += assert_success(
                    table.post("guard", "moves", move="pace", seen=len(events))
                )["events"]
        if sys.platform != "win32":
            assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}
    with Server(tmp_path / "games.db") as table.server:
        state = table.get_state("guard")
        assert state["events"][: len(events)] == events
        assert (
            assert_success(table.post("guard", "moves", move="pace", seen=event_count))["seen"]
            == state["seen"]
        )


def test_a_version_1_database_opens_and_plays_on(tmp_path):
    with Server(shutil.copy(WEB_TESTS_DIRECTORY / "version-1.db", tmp_path)) as server:
        [summary] = assert_success(server.call("GET", "games"))
        table = Table(server, summary)
        variables = table.get_state("gm")["view"]["vars"]
        assert (variables["notch"]["value"], variables["tries"]["value"]) == (3, 4)
        assert table.move("thief", "guess 3")["view"]["outcome"] == "opened"


def test_a_version_1_database_keeps_every_die_and_link(tmp_path):
    """The JSON file holds the states that 1.0.0 served, after undos, rulings and a carry."""
    served = json.loads((WEB_TESTS_DIRECTORY / "version-1-played.json").read_text())
    path = Path(shutil.copy(WEB_TESTS_DIRECTORY / "version-1-played.db", tmp_path))
    for _ in ("migrating", "migrated"):
        with closing(Store(path)) as store:
            assert set(store.list_game_ids(0, 9)) == set(served)
            for game, states in served.items():
                assert json.loads(store.load_history(game).save)["hackdsl_save"] == 3
                for seat in store.get_tokens(game):
                    assert contains_expected(
                        LoadedTable(store, game).get_state(seat, 0), states[str(seat)]
                    )
            assert store.get_game_row(game)["settings"] == '{"skill":4}'


def test_stored_games_need_no_generator(tmp_path, monkeypatch):
    with closing(Store(tmp_path / "games.db")) as store:
        game = store.add_game(NewGame.from_game(hackdsl.load(STAKEOUT).start(), {}))
        table = LoadedTable(store, game)
        for _ in range(30):
            table.play_command("guard", table.count_visible_events("guard"), ["move", "pace"])
        monkeypatch.setattr(DiceSource, "generate_index", None)
        assert LoadedTable(store, game).get_state("gm", 0) == table.get_state("gm", 0)


def test_the_dice_of_a_refused_move_stay_consumed_after_a_restart(tmp_path):
    text = """
    hackdsl: 1
    states:
      door:
        actions:
          peek: {let: {luck: 1d1000000}, cases: {shut: {refuse: "It shows {luck}."}}}
          push: {say: "It shows {1d1000000}.", go: through}
    outcomes: {through: {}}
    """
    with closing(Store(tmp_path / "games.db")) as store:
        game = store.add_game(NewGame.from_game(hackdsl.loads(dedent(text)).start(seed=1), {}))
        with pytest.raises(hackdsl.MoveError) as refused:
            LoadedTable(store, game).play_command("player", 0, ["move", "peek"])
        events = LoadedTable(store, game).play_command("player", 0, ["move", "push"])["events"]
    [say_text] = [event["text"] for event in events if "text" in event]
    assert say_text != refused.value.message


def execute_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def create_newer_database(path):
    Store(path).close()
    execute_sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")


@pytest.mark.parametrize(
    ("create_file", "expected_message"),
    [
        (create_newer_database, "later hackdsl"),
        (lambda path: path.write_text("Notes for Friday's game.\n" * 9), "not a database of"),
        (lambda path: path.write_text("x"), "not a database of"),
        (lambda path: execute_sql(path, "CREATE TABLE games (id)"), "not a database of"),
        (lambda path: execute_sql(path, "PRAGMA user_version = 1"), "not a database of"),
    ],
)
def test_another_file_is_refused_untouched(tmp_path, create_file, expected_message):
    def take_snapshot():
        return {path: (path.read_bytes(), path.stat().st_mode) for path in tmp_path.iterdir()}

    create_file(tmp_path / "games.db")
    before = take_snapshot()
    with pytest.raises(SaveError, match=expected_message):
        Store(tmp_path / "games.db")
    assert take_snapshot() == before


def test_a_second_server_is_refused(server):
    with pytest.raises(SaveError, match="in use by another server"):
        Store(server.database)


def test_the_key_persists(tmp_path):
    keys = []
    for name in ("one #1.db", "one #1.db", "two.db"):
        with closing(Store(tmp_path / name)) as store:
            keys.append(store.key)
    assert keys[0] == keys[1] != keys[2]
