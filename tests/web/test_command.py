"""Starting and stopping `hackdsl serve`."""

import json
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from hackdsl.web.service.store import Store
from tests.web.support import (
    SERVE_COMMAND,
    VAULT,
    Server,
    assert_success,
    build_auth_headers,
    wait_until,
)

pytestmark = pytest.mark.slow

requires_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or a terminal")


def run_failing_command(tmp_path, command):
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (process.returncode, process.stdout, list(tmp_path.glob("*.db"))) == (1, "", [])
    return process.stderr.splitlines()


def test_a_port_in_use_gets_one_line(server, tmp_path):
    [line] = run_failing_command(tmp_path, [*SERVE_COMMAND, "--port", str(server.port)])
    assert f"port {server.port} is in use" in line


def test_a_missing_extra_gets_one_line(tmp_path):
    script = "import sys; sys.modules['uvicorn'] = None; from hackdsl.cli import main; main()"
    [line] = run_failing_command(tmp_path, [sys.executable, "-c", script, "serve"])
    assert 'pip install ".[web]"' in line


def test_a_broken_file_is_named_and_the_rest_are_served(tmp_path):
    broken = tmp_path / "broken.hack.yaml"
    broken.write_text("hackdsl: 1\ntitel: Oops\n")
    assert "broken.hack.yaml:2:1" in run_failing_command(tmp_path, [*SERVE_COMMAND, broken])[0]
    with Server(tmp_path / "games.db", broken, VAULT) as server:
        assert "broken.hack.yaml:2:1" in server.output
        assert assert_success(server.call("GET", "rulesets"))[0]["name"] == "vault"


def test_json_gives_the_address_of_any_free_port(tmp_path):
    command = [*SERVE_COMMAND, "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            startup_info = json.loads(process.stdout.readline())
            assert (
                assert_success(
                    httpx.get(
                        f"{startup_info['url']}/api/games",
                        headers=build_auth_headers(startup_info["key"]),
                        trust_env=False,
                    )
                )
                == []
            )
            assert (tmp_path / startup_info["database"]).exists()
        finally:
            process.kill()


@requires_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_graceful_shutdown_ends_streams_and_leaves_one_complete_file(tmp_path, name):
    with Server(tmp_path / "games.db", VAULT) as server:
        table = server.start("vault")
        with table.open_stream("thief") as stream:
            next(stream)
            server.process.send_signal(getattr(signal, name))
            assert list(stream) == []
        assert (server.process.stdout.read(), server.process.wait()) == ("", 0)
    assert list(tmp_path.iterdir()) == [server.database]
    with closing(Store(shutil.copy(server.database, tmp_path / "copy.db"))) as copy:
        assert copy.list_game_ids(0, 9) == [table.id]


@requires_posix
def test_at_a_terminal_the_link_opens_through_a_private_file(tmp_path):
    browser, capture_file = tmp_path / "browser", tmp_path / "seen"
    browser.write_text(
        f'#!/bin/sh\n(echo "$1"; cat "${{1#file://}}") > part; mv part {capture_file.name}'
    )
    browser.chmod(0o700)
    controller_fd, terminal_fd = os.openpty()
    environment = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(
        [*SERVE_COMMAND, "--port", "0"], cwd=tmp_path, stdout=terminal_fd, env=environment
    ) as process:
        try:
            wait_until(capture_file.exists)
            address, page = capture_file.read_text().splitlines()
            key = re.search(r"#key=([\w-]+)", os.read(controller_fd, 999).decode())[1]
            assert key in page and key not in address
            assert (
                stat.S_IMODE((file := Path(address.removeprefix("file://"))).stat().st_mode)
                == 0o600
            )
        finally:
            process.terminate()
    os.close(controller_fd)
    os.close(terminal_fd)
    assert not file.exists()


def test_a_directory_is_rescanned_on_each_request(tmp_path):
    def get_local_rulesets_and_error_lines():
        rulesets, diagnostics = (
            assert_success(server.call("GET", path)) for path in ("rulesets", "faults")
        )
        return [entry["name"] for entry in rulesets if entry["folder"] is None], [
            entry["line"] for entry in diagnostics
        ]

    (tmp_path / "mine.hack.yaml").write_text("hackdsl: 1\ntitel: Oops\n")
    with Server(tmp_path / "games.db", tmp_path) as server:
        assert get_local_rulesets_and_error_lines() == ([], [2])
        shutil.copy(VAULT, tmp_path)
        assert get_local_rulesets_and_error_lines() == (["vault"], [2])
        shutil.copy(VAULT, tmp_path / "mine.hack.yaml")
        assert get_local_rulesets_and_error_lines() == (["mine", "vault"], [])
