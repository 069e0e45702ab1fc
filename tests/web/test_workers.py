"""Odds and validation, which run in worker processes."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.web.support import (
    INTRACTABLE_RULESET,
    VAULT,
    Server,
    assert_success,
    get_status_and_code,
    wait_until,
)

pytestmark = pytest.mark.slow

VARIANT = "hackdsl: 1\nextends: vault\nvars:\n  tries: 1\n"

requires_linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads /proc")


def list_worker_pids(server):
    pids = []
    for children in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
        with suppress(OSError):
            pids += map(int, children.read_text().split())
    return pids


def test_odds_of_a_ruleset_and_of_its_variant(server):
    assert assert_success(server.call("POST", "odds", json={"ruleset": "vault"}))["win"] == "19/24"
    # With one try, forcing is best: 2d6 + 2 reaches 9 in 21 of 36 rolls.
    payload = {"ruleset": "vault", "text": VARIANT}
    assert assert_success(server.call("POST", "odds", json=payload))["win"] == "7/12"
    assert server.start(**payload).get_state("thief")["view"]["vars"]["tries"]["value"] == 1


def test_odds_of_an_expression_and_for_one(server):
    # Aiming hits one time in 10, and a snap shot one in 20.
    for objective, mean in ("maximise", "1/10"), ("minimise", "1/20"):
        odds = assert_success(
            server.call("POST", "odds", json={"ruleset": "duel", objective: "hits", "of": "hits"})
        )
        assert (odds["score"], odds["of"]["mean"]) == (mean, mean)


def test_a_draft_is_checked_with_positions(server):
    draft = {"ruleset": "vault", "text": VARIANT.replace("tries: 1", "tries: skil")}
    result = assert_success(server.call("POST", "check", json=draft))
    [diagnostic] = result["diagnostics"]
    assert (diagnostic["line"], diagnostic["column"], result["ruleset"]) == (4, 10, None)
    assert "skill" in diagnostic["hint"]


@requires_linux
def test_a_heavy_job_blocks_no_table_and_a_killed_worker_is_replaced(tmp_path):
    with Server(tmp_path / "games.db", VAULT) as server, ThreadPoolExecutor() as pool:
        heavy, other = (
            pool.submit(server.call, "POST", "odds", json={"text": INTRACTABLE_RULESET})
            for _ in range(2)
        )
        wait_until(lambda: len(list_worker_pids(server)) == 2)
        table = server.start(text=VAULT.read_text(), faces=[4], hints=True)
        table.move("thief", "guess 1")
        assert_success(table.get("thief", "/hints"))
        assert not heavy.done() and not other.done()
        for worker in list_worker_pids(server):
            os.kill(worker, signal.SIGKILL)
        assert get_status_and_code(heavy.result()) == (503, "worker-stopped")
        wait_until(lambda: not list_worker_pids(server))
        assert (
            assert_success(server.call("POST", "odds", json={"ruleset": "vault"}))["win"] == "19/24"
        )

        # A job is cancelled when its client disconnects.
        with pytest.raises(httpx.ReadTimeout):
            server.call("POST", "odds", json={"text": INTRACTABLE_RULESET}, timeout=0.5)
        wait_until(lambda: not list_worker_pids(server))
