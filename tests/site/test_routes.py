"""The worker's routes, run natively."""

import json
import zlib
from base64 import urlsafe_b64encode

import pytest

from hackdsl.site.backend import LocalBackend
from hackdsl.site.routes import handle_request
from tests.web.support import VAULT


@pytest.fixture
def backend(tmp_path):
    (tmp_path / "rulesets").mkdir()
    (tmp_path / "rulesets" / VAULT.name).write_bytes(VAULT.read_bytes())
    backend = LocalBackend(tmp_path)
    yield backend
    backend.close()


def call_route(backend, line, body=None, token=None):
    response = json.loads(
        handle_request(backend, line, token, json.dumps(body).encode(), lambda progress: None)
    )
    return response["value"] if "value" in response else response["error"]["code"]


def encode_link(data):
    return urlsafe_b64encode(zlib.compress(data.encode())).decode()


def test_the_worker_authorises_as_the_server_does(backend):
    game = call_route(backend, "POST games", {"ruleset": "vault"})
    assert call_route(backend, "GET table/save", token=game["tokens"]["thief"]) == "gm-only"
    assert call_route(backend, "GET table/save") == "no-token"
    assert call_route(backend, "GET rulesets/vault/nothing") == "not-found"


def test_a_game_resumes_from_the_persisted_database(backend, tmp_path):
    game = call_route(backend, "POST games", {"ruleset": "vault", "faces": [4], "hints": True})
    thief, gm = game["tokens"]["thief"], game["tokens"]["gm"]
    assert backend.take_snapshot_if_changed() and not backend.take_snapshot_if_changed()
    event_count = call_route(backend, "GET table?since=0", token=thief)["seen"]
    moved = call_route(backend, "POST table/moves", {"move": "guess 1", "seen": event_count}, thief)
    assert "notch" not in moved["view"]["vars"]
    (tmp_path / "elsewhere").mkdir()
    other = LocalBackend(tmp_path / "elsewhere", backend.take_snapshot_if_changed())
    assert call_route(other, "GET table", token=thief)["view"] == moved["view"]
    assert not other.take_snapshot_if_changed()

    def post_as_gm(name, **body):
        body["seen"] = call_route(other, "GET table", token=gm)["seen"]
        return call_route(other, f"POST table/{name}", body, gm)["view"]

    assert post_as_gm("undo")["vars"]["tries"]["value"] == 2
    assert post_as_gm("rulings", set="tries", to="1")["vars"]["tries"]["value"] == 1
    assert post_as_gm("rulings", go="opened")["outcome"] == "opened"
    next_game = call_route(other, "POST games", {"after": game["id"]})
    assert call_route(other, "GET table", token=gm)["next"] == next_game["tokens"]["gm"]
    assert call_route(other, f"PUT games/{game['id']}/name", {"name": "First"})["name"] == "First"
    call_route(other, f"DELETE games/{next_game['id']}")
    assert call_route(other, "GET table", token=gm)["next"] is None
    assert call_route(other, "GET table", token=next_game["tokens"]["gm"]) == "no-token"
    assert [summary["name"] for summary in call_route(other, "GET games?skip=0")] == ["First"]
    other.close()


def test_a_link_round_trips(backend):
    values = {"skill": "3", "lit": True, "party": [{"name": "Zoë", "cells": {"health": "8"}}]}
    shared = {"ruleset": "vault", "text": "title: 🎲\n", "scene": "main", "values": values}
    link = call_route(backend, "POST links", shared)
    assert call_route(backend, "POST links/open", {"link": link}) == shared
    for end in range(len(link)):
        assert call_route(backend, "POST links/open", {"link": link[:end]}) == "bad-link"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ('{"text": "a", "values": {}, "bots": 1, "scene": 2}', {"text": "a", "values": {}}),
        ('{"values": {}}', "bad-link"),
        ('{"ruleset": "/draft", "text": "", "values": {}}', "bad-link"),
        ('{"text": "", "values": {"a": NaN}}', "bad-link"),
        ('{"text": "", "values": {"a": {"b": 1}}}', "bad-link"),
        ('{"text": "", "values": {"a": [{"name": "b"}]}}', "bad-link"),
        ("[" * 100_000, "bad-link"),
        (json.dumps({"text": "", "values": {"a": [{"name": "", "cells": {}}] * 201}}), "limit"),
        (" " * 5_000_000, "limit"),
    ],
    ids=lambda value: str(value)[:60],
)
def test_an_untrusted_link_is_only_data(backend, data, expected):
    assert call_route(backend, "POST links/open", {"link": encode_link(data)}) == expected
