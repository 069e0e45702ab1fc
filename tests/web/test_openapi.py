"""The OpenAPI document matches the server, and malformed requests get its error responses."""

import pytest
from jsonschema import Draft202012Validator

from tests.web.support import get_status_and_code


@pytest.fixture(scope="module")
def document(server):
    return server.http.get("/openapi.json").json()


def test_responses_match_their_schemas(server, document):
    table = server.start("vault", faces=[4])
    responses = [table.get("gm", path) for path in ("", "/about", "/why", "/controls", "/save")]
    responses += [table.post("thief", "moves", move=move) for move in ("1", "9")]
    responses += [table.post("gm", "undo", seen=0), table.get("thief", "/save")]
    responses += [server.call("GET", path) for path in ("games", "rulesets", "table/events")]
    assert {response.status_code for response in responses} == {200, 401, 403, 409, 422}
    for response in responses:
        operation = document["paths"][response.url.path][response.request.method.lower()]
        content = operation["responses"][str(response.status_code)]["content"]
        schema = content[response.headers["Content-Type"]]["schema"]
        Draft202012Validator(schema | {"components": document["components"]}).validate(
            response.json()
        )


def test_every_route_names_its_key_or_token(document):
    operations = [
        operation for methods in document["paths"].values() for operation in methods.values()
    ]
    assert {name for operation in operations for name in operation["security"][0]} == {
        "key",
        "token",
    }


def test_a_wrong_method_gets_an_allow_header(server):
    assert server.call("PATCH", "games/1").headers["Allow"] == "GET, DELETE"


@pytest.mark.parametrize(
    "body",
    [
        "",
        "{",
        "[" * 100_000,
        '{"ruleset": "vault", "sed": 1}',
        '{"ruleset": "\\ud800"}',
        '{"ruleset": "vault", "\\ud800": 1}',
        '{"ruleset": "vault", "settings": {"skill": NaN}}',
        '{"ruleset": "vault", "seed": ' + "9" * 5000 + "}",
        "{}",
    ],
    ids=lambda body: body[:50],
)
def test_malformed_bodies_are_refused(server, body):
    response = server.call(
        "POST", "games", server.key, {"Content-Type": "application/json"}, content=body
    )
    assert get_status_and_code(response) in ((400, "bad-request"), (422, "bad-request"))


def test_json_sent_as_a_form_gets_a_content_type_hint(server):
    response = server.call("POST", "games", content='{"ruleset": "vault"}')
    assert "Content-Type" in response.json()["error"]["hint"]
