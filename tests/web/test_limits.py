"""Limits that take too long to reach, lowered and tested on an in-process server."""

import asyncio
import gc
import threading
import weakref

import httpx
import pytest

from hackdsl import limits
from hackdsl.web.server.addresses import Addresses
from hackdsl.web.server.app import create_app
from hackdsl.web.server.context import Context
from hackdsl.web.service.catalogue import Catalogue
from hackdsl.web.service.store import Store
from tests.web.support import (
    INTRACTABLE_RULESET,
    STAKEOUT,
    assert_success,
    build_auth_headers,
    get_status_and_code,
)


@pytest.fixture
def scenario_runner(tmp_path, monkeypatch):
    def run_scenario(scenario, budget=None, **limit_overrides):
        for name, maximum in limit_overrides.items():
            monkeypatch.setattr(limits, name, getattr(limits, name)._replace(maximum=maximum))
        addresses = Addresses("127.0.0.1", "127.0.0.1", 80, None)
        context = Context(store, Catalogue([STAKEOUT]), addresses, budget)
        transport = httpx.ASGITransport(create_app(context))
        http = httpx.AsyncClient(
            transport=transport,
            base_url="http://127.0.0.1/api/",
            headers=build_auth_headers(store.key),
        )
        asyncio.run(scenario(http, context))

    store = Store(tmp_path / "games.db", threading.Lock())
    yield run_scenario
    store.close()


async def start_game(http):
    return assert_success(await http.post("games", json={"ruleset": "stakeout"}))


async def post_move(http, game):
    headers = build_auth_headers(game["tokens"]["guard"])
    event_count = assert_success(await http.get("table", headers=headers))["seen"]
    return await http.post(
        "table/moves", headers=headers, json={"move": "pace", "seen": event_count}
    )


async def count_moves(http, game):
    events = assert_success(
        await http.get("table", headers=build_auth_headers(game["tokens"]["gm"]))
    )["events"]
    return sum(event["event"] == "move" for event in events)


@pytest.mark.parametrize("limit_overrides", [{"LIVE_GAMES": 2}, {"TABLE_TURNS": 7}])
def test_games_are_evicted_and_reloaded(scenario_runner, limit_overrides):
    async def exercise_server(http, context):
        games, live_games = [await start_game(http) for _ in range(5)], weakref.WeakSet()
        for game in games * 3:
            assert_success(await post_move(http, game))
            await context.tables.run_locked(game["id"], lambda live: live_games.add(live.game))
        gc.collect()
        assert len(live_games) == 2
        assert [await count_moves(http, game) for game in games] == [3] * 5

    scenario_runner(exercise_server, **limit_overrides)


def test_a_game_has_only_so_many_moves(scenario_runner):
    async def exercise_server(http, _):
        game = await start_game(http)
        assert_success(await post_move(http, game))
        assert limits.TABLE_TURNS.description in (await post_move(http, game)).text

    scenario_runner(exercise_server, TABLE_TURNS=1)


def test_the_rate_limit_applies_to_each_seat_separately(scenario_runner, monkeypatch):
    monkeypatch.setattr("hackdsl.web.server.middleware.monotonic", lambda: 1.0)

    async def exercise_server(http, _):
        spy, guard, _ = map(build_auth_headers, (await start_game(http))["tokens"].values())
        responses = [await http.get("table", headers=spy) for _ in range(4)]
        assert [response.status_code for response in responses] == [200, 200, 200, 429]
        assert responses[-1].headers["Retry-After"] == "1"
        assert_success(await http.get("table", headers=guard))

    scenario_runner(exercise_server, REQUEST_RATE=3)


def test_a_move_that_cannot_be_stored_is_not_played(scenario_runner):
    async def exercise_server(http, context):
        game = await start_game(http)
        context.store._db.execute("PRAGMA query_only = ON")
        assert get_status_and_code(await post_move(http, game)) == (503, "unwritable")
        assert await count_moves(http, game) == 0
        context.store._db.execute("PRAGMA query_only = OFF")
        assert_success(await post_move(http, game))
        assert await count_moves(http, game) == 1

    scenario_runner(exercise_server)


def test_a_move_writes_as_little_late_in_a_game_as_early(scenario_runner, tmp_path):
    async def exercise_server(http, _):
        game, sizes = await start_game(http), []
        for _ in range(120):
            assert_success(await post_move(http, game))
            sizes.append((tmp_path / "games.db-wal").stat().st_size)
        assert 0 < sizes[-1] - sizes[-21] <= 1.5 * (sizes[20] - sizes[0]) < 400_000

    scenario_runner(exercise_server, REQUEST_RATE=10**6)


def test_a_job_is_stopped_at_its_timeout(scenario_runner):
    async def exercise_server(http, _):
        response = await http.post("odds", json={"text": INTRACTABLE_RULESET})
        assert (response.status_code, limits.WORKER_SECONDS.description in response.text) == (
            503,
            True,
        )

    scenario_runner(exercise_server, WORKER_SECONDS=1)


def test_past_the_budget_odds_are_labelled(scenario_runner):
    async def exercise_server(http, _):
        odds = assert_success(await http.post("odds", json={"ruleset": "slicing"}))
        assert (odds["exact"], len(odds["bounds"]["win"])) == (False, 2)

    scenario_runner(exercise_server, budget=200_000)
