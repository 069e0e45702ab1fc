"""Serve the route table in a web worker, with the routes that only a static site has."""

import json
import re
from collections.abc import Callable
from urllib.parse import parse_qsl, unquote

from hackdsl import HackdslError
from hackdsl.api.arguments import Progress
from hackdsl.site import links
from hackdsl.site.backend import LocalBackend
from hackdsl.web.service.errors import RequestError, redact_error_for_seat
from hackdsl.web.service.routes import ROUTES
from hackdsl.web.service.routes.base import (
    JSON_TEXT,
    Access,
    Arguments,
    Executor,
    Request,
    Result,
    Route,
    RouteGroup,
    get_body_limit,
    require_gm,
)
from hackdsl.web.service.store import Seat, Store
from hackdsl.web.service.table import State, Table

_site_routes = RouteGroup("links", Access.KEY)


@_site_routes.add("POST links", body="object", response="str")
async def _create_link(request: Request) -> str:
    return links.encode_link(request.body)


@_site_routes.add("POST links/open", body="object", response="object")
async def _open_link(request: Request) -> object:
    return links.decode_link(request.body["link"])


class _LocalRequest(Request):
    """Runs every job inline, so no handler ever suspends."""

    def __init__(self, backend: LocalBackend, progress: Progress) -> None:
        self._backend = backend
        self.catalogue, self.progress = backend.catalogue, progress

    @property
    def store(self) -> Store:
        return self._backend.store

    async def run(
        self, executor: Executor, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        return job(*arguments)

    async def read_table(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        return operation(self._backend.get_table(game_id))

    update_table = read_table

    async def get_state(self, seat: Seat, since: int) -> State:
        return self._backend.get_table(seat.game).get_state(seat.name, since)

    def describe_link(self, token: str) -> dict[str, str]:
        return {}


def handle_request(
    backend: LocalBackend, request_line: str, token: str | None, content: bytes, progress: Progress
) -> str:
    """Return JSON with a `value` or `error`, for a `request_line` such as `GET games?skip=50`."""
    request, seat = _LocalRequest(backend, progress), None
    try:
        route, parameters = _match_route(request_line)
        if route.access is not Access.KEY:
            seat = request.seat = _authenticate(backend, token)
        if route.access is Access.GM:
            require_gm(request.seat)
        if route.body == JSON_TEXT:
            request.body = content
        elif route.body:
            get_body_limit(route.path).check(len(content))
            request.body = json.loads(content)
        route.handler(request, **parameters).send(None)
    except StopIteration as completion:
        return json.dumps({"value": completion.value})
    except HackdslError as error:
        visible_error = redact_error_for_seat(seat.name, error) if seat else error
        return json.dumps({"error": visible_error.to_json()})
    raise AssertionError(f"the handler of request_line={request_line!r} suspended")


def _match_route(request_line: str) -> tuple[Route, dict[str, object]]:
    """Return the route, and its handler's path and query arguments."""
    target, _, query = request_line.partition("?")
    for route in (*ROUTES, *_site_routes):
        pattern = re.sub(r"\{(\w+)}", r"(?P<\1>[^/]+)", f"{route.method} {route.path}")
        if match := re.fullmatch(re.sub(r"\{(\w+):path}", r"(?P<\1>.+)", pattern), target):
            # The pages' query values are all numbers or booleans.
            arguments = {name: json.loads(text) for name, text in parse_qsl(query)}
            return route, arguments | {
                key: unquote(text) for key, text in match.groupdict().items()
            }
    raise RequestError("not-found", "there is nothing at this address")


def _authenticate(backend: LocalBackend, token: str | None) -> Seat:
    if seat := backend.store.find_seat(token or ""):
        return seat
    hint = "a game stays where it began; to move one, download its save"
    raise RequestError("no-token", "this browser has no such game", hint=hint)
