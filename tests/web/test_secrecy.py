"""No response to a seat leaks what that seat may not see."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.support import (
    STAKEOUT,
    Server,
    assert_success,
    build_auth_headers,
    get_status_and_code,
    wait_until,
)


def collect_responses(table, seat):
    responses = [table.get(seat, path) for path in ("", "/about", "/why", "/hints")]
    event_count = table.get_state(seat)["seen"]
    responses += [
        table.post(seat, "moves", move="nonsense", seen=count)
        for count in (event_count, event_count + 1)
    ]
    return [(response.status_code, response.text) for response in responses]


def perform_hidden_actions(table):
    table.move("guard", "pace")
    assert_success(table.post("gm", "rulings", set="post", to="2"))
    table.move("guard", "pace")
    assert_success(table.post("gm", "undo"))


@pytest.mark.parametrize("seat", ["spy", None])
def test_hidden_events_change_no_response(server, seat):
    quiet, busy = (server.start("stakeout", faces=[post], hints=True) for post in (1, 2))
    perform_hidden_actions(busy)
    assert quiet.get_state("guard") != busy.get_state("guard")
    assert collect_responses(quiet, seat) == collect_responses(busy, seat)
    for table in quiet, busy:
        table.move("guard", "settle")
        table.move("spy", "wait")
    assert_success(busy.post("gm", "rulings", set="post", to="2"))
    assert collect_responses(quiet, seat) == collect_responses(busy, seat)


def test_hidden_events_wake_no_stream(server):
    table = server.start("stakeout")
    with table.open_stream("spy") as stream:
        assert next(stream)[0] == 0
        perform_hidden_actions(table)
        table.move("guard", "settle")
        number, state = next(stream)
    assert (number, state["events"], state["view"]["to_move"]) == (0, [], "spy")


def test_a_quiet_stream_is_pinged_however_much_happens_unseen(tmp_path):
    patch_script = "import hackdsl.web.server.table_cache as cache; cache._HEARTBEAT_SECONDS = 0.2"
    with Server(
        tmp_path / "games.db",
        STAKEOUT,
        command=[
            sys.executable,
            "-c",
            f"{patch_script}; from hackdsl.cli import main; main()",
            "serve",
        ],
    ) as server:
        table = server.start("stakeout")
        with (
            server.http.stream(
                "GET", "/api/table/events", headers=build_auth_headers(table.tokens["spy"])
            ) as stream,
            ThreadPoolExecutor() as pool,
        ):
            lines = filter(None, stream.iter_lines())
            assert {next(lines)[:3], next(lines)[:3]} == {"id:", "dat"}
            next_line = pool.submit(next, lines)
            wait_until(lambda: table.move("guard", "pace") and next_line.done())
    assert next_line.result() == ": ping"


def test_hidden_events_make_no_move_stale(server):
    table = server.start("vault", faces=[4])
    event_count = table.get_state("thief")["seen"]
    assert_success(table.post("gm", "rulings", set="notch", to="1"))
    assert (
        assert_success(table.post("thief", "moves", move="1", seen=event_count))["view"]["outcome"]
        == "opened"
    )


def test_an_error_in_the_rules_is_detailed_only_to_the_gm(server):
    table = server.start("stakeout")
    assert_success(table.post("gm", "rulings", set="post", to="7734"))
    table.move("guard", "settle")
    response = table.post("spy", "moves", move="dig")
    assert get_status_and_code(response) == (422, "rules-failed")
    assert "7734" not in response.text
    assert "line" not in response.json()["error"]
    assert "7734" in table.post("gm", "moves", move="dig").text


def test_hints_are_the_gms_to_allow_and_leak_no_secret(server):
    tables = [server.start("vault", faces=[notch]) for notch in (1, 4)]
    assert get_status_and_code(tables[0].get("thief", "/hints")) == (403, "no-hints")
    for table in tables:
        table.allow_hints()
        assert (
            max(assert_success(table.get("thief", "/hints")), key=lambda hint: hint["best"])["win"]
            == "19/24"
        )
    tables[1].move("thief", "guess 3")
    best = [hint for hint in assert_success(tables[1].get("thief", "/hints")) if hint["best"]]
    assert (best[0]["move"], best[0]["win"]) == ("guess 4", "1")


def test_only_the_gm_views_as_another(server):
    table = server.start("stakeout")
    assert table.get_state("gm", **{"as": "spy"}) == table.get_state("spy") != table.get_state("gm")
    for path in ("", "/events", "/why", "/hints"):
        assert get_status_and_code(table.get("spy", path, **{"as": "guard"})) == (403, "gm-only")
