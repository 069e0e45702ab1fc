"""Run `hackdsl serve` in a subprocess, and call its HTTP API."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import httpx

from hackdsl.web.server.schemas import State

WEB_TESTS_DIRECTORY = Path(__file__).parent
VAULT = WEB_TESTS_DIRECTORY.parent / "data" / "vault.hack.yaml"
RACE = WEB_TESTS_DIRECTORY.parent / "data" / "race.hack.yaml"
DUEL = WEB_TESTS_DIRECTORY / "duel.hack.yaml"
STAKEOUT = WEB_TESTS_DIRECTORY / "stakeout.hack.yaml"
SERVE_COMMAND = [sys.executable, "-m", "hackdsl", "serve"]
SERVER_KEY = object()  # Sentinel for the server's key.

# A game with far more states than any budget can explore.
INTRACTABLE_RULESET = """
hackdsl: 1
vars: {a: 0, b: 0}
states:
  climb:
    actions:
      left: {set: {a: a + 1d6}}
      right: {set: {b: b + 1d6}}
    go: top if a * b > 1000000 else climb
outcomes:
  top: {win: true}
"""


def build_auth_headers(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _reset_signal_handlers():
    """Restore the default handlers, as a child inherits the signals that a background
    job ignores."""
    for signal_number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(signal_number, signal.SIG_DFL)


class Server:
    def __init__(self, database, *arguments, port=None, command=SERVE_COMMAND):
        self.database, self.port = database, port or find_free_port()
        command = [*command, "--port", str(self.port), "--db", str(database), *map(str, arguments)]
        self.process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=_reset_signal_handlers if os.name == "posix" else None,
        )
        self.output = ""
        for line in self.process.stdout:
            self.output += line
            if line.startswith("Games are kept"):
                break
        link = re.search(r"link: \S+?/#key=(\S+)$", self.output, re.MULTILINE)
        assert link, self.output
        self.key = link[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.link = f"{self.url}/#key={self.key}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        """Send SIGKILL and release the pipe and the HTTP client."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.http.close()

    def call(self, method, path, token=SERVER_KEY, headers=(), **options):
        """Send an API request, retrying while it is rate-limited."""
        headers = build_auth_headers(self.key if token is SERVER_KEY else token) | dict(headers)
        while True:
            response = self.http.request(method, f"/api/{path}", headers=headers, **options)
            if response.status_code != 429:
                return response
            time.sleep(0.05)

    def get_page_url(self, **fields):
        return f"{self.link}&{urlencode(fields)}"

    def start(self, ruleset=None, **fields):
        return Table(
            self,
            assert_success(
                self.call("POST", "games", self.key, json={"ruleset": ruleset, **fields})
            ),
        )


class Table:
    def __init__(self, server, summary):
        self.server, self.summary, self.id = server, summary, summary["id"]
        self.tokens = {**summary["tokens"], None: summary["onlooker"]}

    def get(self, seat, path="", **query):
        return self.server.call("GET", f"table{path}", self.tokens[seat], params=query)

    def get_state(self, seat, **query):
        state = assert_success(self.get(seat, **query))
        assert State.model_validate(state, strict=True).model_dump() == state
        return state

    def post(self, seat, path, **fields):
        if "seen" not in fields:
            fields["seen"] = self.get_state(seat)["seen"]
        return self.server.call("POST", f"table/{path}", self.tokens[seat], json=fields)

    def move(self, seat, text):
        return assert_success(self.post(seat, "moves", move=text))

    def allow_hints(self):
        assert_success(
            self.server.call("PUT", "table/hints", self.tokens["gm"], json={"allowed": True})
        )

    def get_link(self, seat):
        return f"{self.server.url}/table#{self.tokens[seat]}"

    @contextmanager
    def open_stream(self, seat, headers=()):
        """Open the event stream of `seat`, and yield an iterator of (event id, state) pairs."""
        headers = build_auth_headers(self.tokens[seat]) | dict(headers)
        with self.server.http.stream("GET", "/api/table/events", headers=headers) as response:
            assert response.status_code == 200
            yield _parse_event_stream(response.iter_lines())


def _parse_event_stream(lines):
    fields = {}
    for line in lines:
        if line:
            name, _, fields[name] = line.partition(": ")
        elif "data" in fields:
            yield int(fields["id"]), json.loads(fields.pop("data"))


def assert_success(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def get_status_and_code(response):
    return response.status_code, response.json()["error"]["code"]


def wait_until(condition):
    for _ in range(1200):
        if result := condition():
            return result
        time.sleep(0.025)
    raise AssertionError(f"condition={condition!r} was still false after 1200 polls")


def contains_expected(actual, expected):
    """Return whether `actual` equals `expected`, ignoring fields added by later versions."""
    if isinstance(expected, dict):
        return all(
            name in actual and contains_expected(actual[name], value)
            for name, value in expected.items()
        )
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(contains_expected, actual, expected))
    return actual == expected
