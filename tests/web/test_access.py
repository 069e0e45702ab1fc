"""Authorisation, origin checks, and request limits."""

import re
from contextlib import ExitStack

import pytest

from hackdsl import limits
from hackdsl.web.server.addresses import Addresses
from hackdsl.web.server.middleware import RateLimiter
from tests.web.support import VAULT, assert_success, build_auth_headers, get_status_and_code

SEAT_OPERATIONS = {"look", "about", "follow", "move", "why", "hints"}
SEAT_OPERATIONS |= {"submit_roll", "switch_dice", "add_note", "run_bots"}


def iter_operations(server):
    for path, methods in server.http.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            yield method, path.removeprefix("/api/"), operation


def test_unauthenticated_clients_and_players_reach_no_gm_route(open_server):
    table = open_server.start("vault")
    for method, path, operation in iter_operations(open_server):
        path = path.format(id=table.id, name="vault")
        for token in (None, "wrong"):
            assert open_server.call(method, path, token, json={}).status_code == 401, path
        for seat in ("thief", None) if operation["operationId"] not in SEAT_OPERATIONS else ():
            response = open_server.call(method, path, table.tokens[seat], json={})
            assert get_status_and_code(response) == (403, "gm-only"), path


def test_the_key_is_needed_on_loopback_too(server):
    for headers in {}, {"X-Forwarded-For": "192.0.2.7"}:
        assert get_status_and_code(server.call("GET", "games", None, headers)) == (401, "no-key")


def test_an_allowed_site_may_call_the_api_and_no_other(open_server):
    preflight_headers = {
        "Access-Control-Request-Method": "PUT",
        "Access-Control-Request-Headers": "authorization, content-type",
    }
    allowed, other = {"Origin": "https://foundry.example"}, {"Origin": "https://other.example"}
    responses = [
        open_server.call("OPTIONS", "table/hints", None, preflight_headers | allowed),
        open_server.call("GET", "games", headers=allowed),
        open_server.call("GET", "games", None, allowed),
    ]
    assert [response.status_code for response in responses] == [200, 200, 401]
    assert {response.headers["Access-Control-Allow-Origin"] for response in responses} == {
        allowed["Origin"]
    }
    for method, headers in ("OPTIONS", preflight_headers | other), ("GET", other):
        response = open_server.call(method, "games", headers=headers)
        assert response.is_error and "Access-Control-Allow-Origin" not in response.headers


def test_links_keep_long_tokens_after_the_hash(open_server):
    table = open_server.start("vault")
    links = assert_success(table.get("gm", "/controls"))["links"]
    assert {link["seat"]: link["url"] for link in links} == {
        seat: f"https://table.example/table#{token}" for seat, token in table.tokens.items()
    }
    assert len({token for token in table.tokens.values() if len(token) >= 22}) == 3


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "localhost:x"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_sites_are_refused(server, headers):
    code = f"foreign-{next(iter(headers)).lower()}"
    for path in ("/", "/api/games"):
        assert get_status_and_code(server.http.get(path, headers=headers)) == (403, code)


def test_the_servers_own_host_names_are_accepted(server, open_server):
    assert_success(
        server.call("GET", "games", headers={"Host": "localhost:9", "Origin": "http://localhost:9"})
    )
    proxied = {"Host": "table.example", "Origin": "https://table.example"}
    assert_success(open_server.call("GET", "games", open_server.key, proxied))


def test_on_a_network_the_links_name_an_address_that_phones_can_reach(monkeypatch):
    monkeypatch.setattr(
        "hackdsl.web.server.addresses._list_interface_addresses", lambda _: ["192.168.1.5"]
    )
    addresses = Addresses("0.0.0.0", "0.0.0.0", 8000, None)
    assert addresses.is_public
    assert addresses.get_link_origin("localhost:8000") == "http://192.168.1.5:8000"
    assert addresses.get_link_origin("10.0.0.2:8000") == "http://10.0.0.2:8000"
    assert addresses.is_allowed_host("10.0.0.2:8000", local_address="10.0.0.2")
    assert not addresses.is_allowed_host("10.0.0.3:8000", local_address="10.0.0.2")


@pytest.mark.parametrize("path", ["/", "/table", "/static/js/main.js", "/api/table", "/docs"])
def test_every_response_has_the_security_headers(server, path):
    headers = server.http.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert not re.search(r"unsafe|http|\*", headers["Content-Security-Policy"])
    assert headers["Referrer-Policy"] == "no-referrer"


def test_a_large_request_is_refused_by_the_limits_name(server):
    body = b" " * (limits.REQUEST_BYTES.maximum + 1)
    for content in (body, iter([body[:9], body[9:]])):
        response = server.http.post("/api/check", content=content)
        assert response.status_code == 413
        assert limits.REQUEST_BYTES.description in response.text


def test_a_save_may_be_larger_than_other_requests(server):
    save = server.start("vault").get("gm", "/save").content
    assert_success(server.call("POST", "saves", content=save + b" " * limits.REQUEST_BYTES.maximum))


def test_the_rate_limiter_allows_the_rate_and_no_more():
    limiter = RateLimiter(50)
    assert sum(limiter.try_acquire("a", 7.0) for _ in range(99)) == 50
    assert limiter.try_acquire("b", 7.0)
    assert sum(limiter.try_acquire("a", 7.5) for _ in range(99)) == 25
    assert all(limiter.try_acquire("a", 9 + number / 50) for number in range(500))


def test_streams_are_bounded_for_each_seat(server):
    table = server.start("vault")
    with ExitStack() as stack:
        streams = [
            stack.enter_context(table.open_stream("thief"))
            for _ in range(limits.SEAT_STREAMS.maximum)
        ]
        extra = server.http.get(
            "/api/table/events", headers=build_auth_headers(table.tokens["thief"])
        )
        assert limits.SEAT_STREAMS.description in extra.text
        assert next(streams[-1])[1] == table.get_state("thief")


@pytest.mark.parametrize("path", ["check", "odds", "games"])
@pytest.mark.parametrize("name", [VAULT.as_posix(), "tests/data/vault.hack.yaml"])
def test_a_request_can_read_no_file(server, path, name):
    response = server.call("POST", path, json={"text": f"hackdsl: 1\nextends: {name}"}).json()
    assert (response.get("error") or response["diagnostics"][0])["code"] == "not-found"
    if path != "check":
        assert server.call("POST", path, json={"ruleset": name}).status_code == 404
