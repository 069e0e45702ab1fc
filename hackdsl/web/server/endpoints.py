"""Turn the route table into FastAPI endpoints, and add the event stream."""

import inspect
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal, get_type_hints

from fastapi import APIRouter, Depends, Header, Query, Response
from fastapi.responses import JSONResponse, PlainTextResponse, StreamingResponse
from pydantic_core import to_json

from hackdsl import limits
from hackdsl.web.server import roster_schemas, schemas
from hackdsl.web.server.auth import AUTHORISERS
from hackdsl.web.server.errors import build_error_docs
from hackdsl.web.server.http_request import HttpRequest
from hackdsl.web.service.errors import make_limit_error
from hackdsl.web.service.routes import ROUTES
from hackdsl.web.service.routes.base import JSON_TEXT, PLAIN_TEXT, Access, Route

_Since = Annotated[schemas.Count, Query(description="How many events to leave out.")]
_ViewAs = Annotated[str | None, Query(alias="as", description="For the GM: the seat to look as.")]
_SeatRequest = Annotated[HttpRequest, Depends(AUTHORISERS[Access.SEAT])]
# These replace a handler's annotations, adding validation and documentation.
_PARAMETER_TYPES = {"since": _Since, "view_as": _ViewAs, "skip": schemas.Count}
_JSON_TEXT_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"type": "object"}}},
    }
}


def build_router() -> APIRouter:
    router = APIRouter()
    for route in ROUTES:
        _add_route(router, route)
    router.add_api_route(
        "/table/events",
        _stream_events,
        name="follow",
        tags=["seat"],
        response_class=_EventStream,
        dependencies=[Depends(_count_stream)],
    )
    return router


def _add_route(router: APIRouter, route: Route) -> None:
    async def handle(request: HttpRequest, body: Any = None, **parameters: object) -> object:
        if route.body:
            is_text = route.body == JSON_TEXT
            request.body = await request.connection.body() if is_text else body.model_dump()
        result = await route.handler(request, **parameters)
        if route.response == JSON_TEXT:
            return Response(result, media_type="application/json")
        # Validating a state against its model would dominate the cost of a move.
        if route.response == "State":
            return Response(to_json(result), media_type="application/json")
        return result

    schema_names = {"body": route.body, "response": route.response}
    handle.__annotations__ = {
        key: name for key, name in schema_names.items() if name not in (None, JSON_TEXT, PLAIN_TEXT)
    }
    models = get_type_hints(handle, vars(schemas) | vars(roster_schemas))
    handle.__signature__ = _build_signature(route, models.get("body"))  # type: ignore[attr-defined]
    router.add_api_route(
        f"/{route.path}",
        handle,
        methods=[route.method],
        name=route.operation_id,
        description=inspect.getdoc(route.handler),
        tags=[route.tag],
        status_code=route.status,
        response_model=dict[str, object] if route.response == JSON_TEXT else models.get("response"),
        response_class=PlainTextResponse if route.response == PLAIN_TEXT else JSONResponse,
        responses=build_error_docs(409) if route.can_conflict else None,
        openapi_extra=_JSON_TEXT_BODY if route.body == JSON_TEXT else None,
    )


def _build_signature(route: Route, body_model: object) -> inspect.Signature:
    """Return the signature from which FastAPI derives the route's validation and documentation."""
    kind = inspect.Parameter.KEYWORD_ONLY
    request_type = Annotated[HttpRequest, Depends(AUTHORISERS[route.access])]
    parameters = [inspect.Parameter("request", kind, annotation=request_type)]
    if body_model:
        parameters.append(inspect.Parameter("body", kind, annotation=body_model))
    for parameter in route.parameters:
        annotation = _PARAMETER_TYPES.get(parameter.name, parameter.annotation)
        parameters.append(parameter.replace(kind=kind, annotation=annotation))
    return inspect.Signature(parameters)


class _EventStream(StreamingResponse):
    """Replaces FastAPI's SSE response, whose two extra tasks per message double the cost."""

    media_type = "text/event-stream"


async def _count_stream(request: _SeatRequest) -> AsyncIterator[None]:
    stream_counts, seat = request.context.stream_counts, request.seat
    if stream_counts[seat] >= limits.SEAT_STREAMS.maximum:
        raise make_limit_error(limits.SEAT_STREAMS)
    stream_counts[seat] += 1
    try:
        yield
    finally:
        stream_counts[seat] -= 1
        if not stream_counts[seat]:
            del stream_counts[seat]


async def _stream_events(
    request: _SeatRequest,
    since: _Since = 0,
    view_as: _ViewAs = None,
    last_event_id: Annotated[schemas.Count | Literal[""], Header()] = "",
) -> Response:
    """Sends a `State` now, and at each change that this seat can see. Its id is its `seen`."""
    states = request.context.tables.watch_state(
        request.resolve_viewing_seat(view_as), max(since, last_event_id or 0)
    )
    messages = (
        b"data: %b\nid: %d\n\n" % (to_json(state), state["seen"]) if state else b": ping\n\n"
        async for state in states
    )
    # The header disables nginx's response buffering.
    return _EventStream(messages, headers={"X-Accel-Buffering": "no"})
