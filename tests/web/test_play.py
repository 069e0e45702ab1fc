"""Playing through the HTTP API."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import hackdsl
from tests.web.support import (
    DUEL,
    VAULT,
    WEB_TESTS_DIRECTORY,
    Server,
    assert_success,
    get_status_and_code,
)


def get_moves(state):
    return [event["move"] for event in state["events"] if event["event"] == "move"]


def test_a_game_is_played_to_its_end(server):
    table = server.start("vault", faces=[3])
    assert {"event": "say", "text": "Higher."} in table.move("thief", "2")["events"]
    assert table.move("thief", "GUESS 3")["view"]["outcome"] == "opened"
    assert assert_success(server.call("GET", f"games/{table.id}"))["outcome"] == "opened"
    assert table.id in [game["id"] for game in assert_success(server.call("GET", "games"))]


def test_the_shipped_systems_show_as_in_the_python_api(server):
    rulesets = assert_success(server.call("GET", "rulesets"))
    assert [entry["name"] for entry in rulesets[:3]] == ["vault", "race", "duel"]
    for name in [entry["name"] for entry in rulesets if entry["folder"] == ""]:
        scene = assert_success(server.call("GET", f"rulesets/{name}"))["scenes"][0]
        table = server.start(name, seed=1)
        assert assert_success(table.get(None, "/about"))["seats"] == scene["seats"]
        assert table.get_state("gm")["view"] == hackdsl.load(name).start(seed=1).view("gm")


def test_a_refused_move_is_explained_and_changes_nothing(server):
    table = server.start("race")
    before = table.get_state("gm")
    assert "probe" in table.post("runner", "moves", move="prbe").json()["error"]["hint"]
    assert get_status_and_code(table.post("warden", "moves", move="probe")) == (
        409,
        "not-your-turn",
    )
    assert get_status_and_code(table.post(None, "moves", move="probe")) == (403, "onlooker")
    assert table.get_state("gm") == before


def test_a_repeated_request_plays_once(server):
    table = server.start("vault", faces=[4])
    event_count = table.get_state("thief")["seen"]
    first, second = (
        assert_success(table.post("thief", "moves", move="1", seen=event_count)) for _ in range(2)
    )
    assert first == second
    assert get_status_and_code(table.post("thief", "moves", move="2", seen=event_count)) == (
        409,
        "stale",
    )
    assert get_status_and_code(table.post("thief", "moves", move="2", seen=event_count + 99)) == (
        409,
        "stale",
    )
    assert get_moves(table.get_state("gm")) == ["guess 1"]


def test_of_racing_requests_one_plays(server):
    table = server.start("vault", faces=[4], settings={"tries": 9})
    event_counts = {seat: table.get_state(seat)["seen"] for seat in ("thief", "gm")}
    attempts = [(seat, f"guess {n}") for seat in event_counts for n in (1, 2, 3)] * 2

    def send_move(seat, move):
        return table.post(seat, "moves", move=move, seen=event_counts[seat]).status_code

    with ThreadPoolExecutor(len(attempts)) as pool:
        statuses = list(pool.map(send_move, *zip(*attempts, strict=True)))
    assert sorted(statuses) == [200] * 2 + [409] * 10
    assert get_moves(table.get_state("gm")) == [attempts[statuses.index(200)][1]]


def test_rulings_and_undo(server):
    table = server.start("vault")
    assert (
        assert_success(table.post("gm", "rulings", set="tries", to="5"))["view"]["vars"]["tries"][
            "value"
        ]
        == 5
    )
    state = assert_success(table.post("gm", "rulings", go="jammed"))
    assert state["view"]["outcome"] == "jammed"
    for _ in range(2):
        view = assert_success(table.post("gm", "undo", seen=state["seen"]))["view"]
        assert (view["outcome"], view["vars"]["tries"]["value"]) == (None, 5)
    assert assert_success(server.call("GET", f"games/{table.id}"))["outcome"] is None


def test_a_stream_catches_up_after_a_reconnect(server):
    table = server.start("vault", faces=[4])
    with table.open_stream("thief") as stream:
        last_id, first = next(stream)
    table.move("thief", "guess 1")
    with table.open_stream("thief", {"Last-Event-ID": str(last_id)}) as stream:
        missed = next(stream)[1]
        table.move("thief", "guess 4")
        last_id, live = next(stream)
    full_state = table.get_state("thief")
    assert first["events"] + missed["events"] + live["events"] == full_state["events"]
    assert last_id == len(full_state["events"])


def test_an_empty_last_event_id_is_none(server):
    table = server.start("vault")
    with table.open_stream("thief", {"Last-Event-ID": ""}) as stream:
        assert next(stream)[1] == table.get_state("thief")


def test_a_setting_may_be_a_json_list(server):
    table = server.start("crack-hack-smack", settings={"sequence": ["hack", "smack", "hack"]})
    assert table.get_state("gm")["view"]["vars"]["sequence"]["value"] == ["hack", "smack", "hack"]


def test_a_save_is_downloaded_and_uploaded_again(server):
    table = server.start("vault", faces=[3])
    table.move("thief", "guess 1")
    save = assert_success(table.get("gm", "/save"))
    assert hackdsl.restore(save).view("gm") == table.get_state("gm")["view"]
    tokens = assert_success(
        server.call("POST", "saves", content=json.dumps(save).encode("utf-16"))
    )["tokens"]
    assert assert_success(server.call("GET", "table", tokens["thief"])) == table.get_state("thief")


@pytest.mark.parametrize(
    "body", [b"", b"\xff\x00", b"[" * 100_000, b'{"hackdsl_save": 1}'], ids=len
)
def test_a_damaged_save_is_refused(server, body):
    assert get_status_and_code(server.call("POST", "saves", content=body)) == (422, "bad-save")


def test_the_next_encounter_carries_values_and_players(server):
    first = server.start("stakeout")
    early = server.call("POST", "games", json={"ruleset": "stakeout", "after": first.id})
    assert get_status_and_code(early) == (422, "not-over")
    for move in ("settle", "wait", "wait", "dig"):
        first.move("gm", move)
    with first.open_stream("spy") as stream:
        assert next(stream)[1]["next"] is None
        second = server.start("stakeout", after=first.id)
        assert next(stream)[1]["next"] == second.tokens["spy"]
    assert second.get_state("spy")["view"]["vars"]["alarm"]["value"] == 2


def test_a_game_has_one_next_encounter_until_that_is_deleted(server):
    first = server.start(text=VAULT.read_text().replace("tries: 2", "tries: 7"))
    assert_success(first.post("gm", "rulings", go="jammed"))
    second = server.start(after=first.id)
    assert second.get_state("thief")["view"]["vars"]["tries"]["value"] == 7
    assert get_status_and_code(server.call("POST", "games", json={"after": first.id})) == (
        409,
        "has-next",
    )
    assert assert_success(server.call("GET", "games"))[0]["id"] == second.id
    assert_success(server.call("DELETE", f"games/{second.id}"))
    assert first.get_state("thief")["next"] is None
    third = server.start(after=first.id)
    assert first.get_state("thief")["next"] == third.tokens["thief"]


def test_an_undo_names_the_events_that_it_takes_back(server):
    table = server.start("stakeout")
    for move in ("pace", "settle", "wait", "wait"):
        table.move("gm", move)
    for _ in range(4):
        assert_success(table.post("gm", "undo"))
    # The spy saw two moves, each one event, and then the two undos of them.
    assert table.get_state("spy")["undone"] == [[1, 2], [0, 1]]
    assert table.get_state("spy", since=3)["undone"] == [[0, 1]]
    state = table.get_state("gm")
    undone_indices = [index for run in state["undone"] for index in range(*run)]
    assert sorted(undone_indices) == list(range(1, state["seen"] - 4))


def test_a_secret_rosters_cells_reach_only_the_gm(server):
    text = DUEL.read_text().replace("    gives: number", "    gives: number\n    secret: true")
    text = text.replace("(1 if 1d10 <= party(me).aim + party(me).luck else 0)", "1")
    table = server.start(
        text=text, settings={"party": [{"name": "O'Dell", "aim": 7734, "luck": 0}]}
    )
    assert list(table.tokens) == ["O'Dell", "gm", None]
    assert ["7734" in table.get(seat, "/about").text for seat in table.tokens] == [
        False,
        True,
        False,
    ]


def test_bots_are_kept_in_the_database(tmp_path):
    with Server(tmp_path / "games.db") as server:
        table = server.start(
            text=DUEL.read_text(), settings={"party": "name,aim,luck\nA,1,0\nB,1,0"}
        )
        for seat, bot, status in ("B", "hasty", 204), ("A", "nobody", 422):
            payload = {"seat": seat, "bot": bot}
            response = server.call("PUT", "table/bots", table.tokens["gm"], json=payload)
            assert response.status_code == status
    with Server(tmp_path / "games.db") as table.server:
        state = table.move("A", "aim")
        assert (get_moves(state), state["bots"]) == (["aim", "snap"], {"B": "hasty"})


def test_deleting_a_game_ends_its_streams_and_links(server):
    table = server.start("vault")
    with table.open_stream("thief") as stream:
        next(stream)
        assert_success(server.call("DELETE", f"games/{table.id}"))
        assert list(stream) == []
    assert get_status_and_code(table.get("thief")) == (401, "no-token")


def test_an_edited_file_shows_in_the_next_game_only(tmp_path):
    path = tmp_path / "mine.hack.yaml"
    path.write_text(VAULT.read_text())
    with Server(tmp_path / "games.db", tmp_path) as server:
        before = server.start("mine")
        path.write_text(VAULT.read_text().replace("tries: 2", "tries: 7"))
        tables = before, server.start("mine")
        assert [table.get_state("thief")["view"]["vars"]["tries"]["value"] for table in tables] == [
            2,
            7,
        ]


def test_the_manual_script_plays_a_game(server):
    manual = (WEB_TESTS_DIRECTORY.parents[1] / "docs" / "web.md").read_text(encoding="utf-8")
    script, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", manual, re.S).groups()
    command = [
        sys.executable,
        "-c",
        script.replace("http://127.0.0.1:8000", server.url),
        server.key,
    ]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == printed
