"""Convert every error to a uniform JSON response with the appropriate status."""

import json
import logging
import sqlite3
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from hackdsl import HackdslError, limits
from hackdsl.web.server.schemas import Failure
from hackdsl.web.service.errors import RequestError, redact_error_for_seat

_STATUS_DESCRIPTIONS = {
    400: "The request cannot be read.",
    401: "The token or key is missing or unknown.",
    403: "This is not the caller's to do, or the Host or Origin is foreign.",
    404: "There is no such ruleset or game.",
    409: "The game has moved on, or has its next encounter, or it is another seat's turn.",
    413: "The request is too large.",
    422: "The request, move, setting or ruleset is refused.",
    429: "There are too many requests.",
    503: "A worker or the database failed. Nothing was changed.",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_STATUS_OF_CODE = {
    "no-key": 401,
    "no-token": 401,
    "foreign-host": 403,
    "foreign-origin": 403,
    "gm-only": 403,
    "no-hints": 403,
    "onlooker": 403,
    "not-found": 404,
    "has-next": 409,
    "stale": 409,
    "worker-stopped": 503,
}
_STATUS_OF_LIMIT = {
    limits.REQUEST_RATE.description: 429,
    limits.SEAT_STREAMS.description: 429,
    limits.WORKER_SECONDS.description: 503,
}


def build_error_docs(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Return the OpenAPI responses for `statuses`. Errors are JSON even on non-JSON routes."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
    return {
        status: {"description": _STATUS_DESCRIPTIONS[status], "content": content}
        for status in statuses
    }


def build_failure_schemas() -> dict[str, Any]:
    """Return the schemas that `build_error_docs` references."""
    schema = Failure.model_json_schema(ref_template="#/components/schemas/{model}")
    return {**schema.pop("$defs"), "Failure": schema}


def build_error_response(exception: Exception) -> Response:
    status, error = _classify_exception(exception)
    # ASCII-escaped, because a message may quote text that is not valid Unicode.
    body = json.dumps({"error": error.to_json()})
    return Response(
        body,
        status,
        _HEADERS.get(status) or getattr(exception, "headers", None),
        "application/json",
    )


def _classify_exception(exception: Exception) -> tuple[int, HackdslError]:
    match exception:
        case RequestError(code="limit"):
            matching_statuses = (
                status
                for limit_name, status in _STATUS_OF_LIMIT.items()
                if exception.message.endswith(limit_name)
            )
            return next(matching_statuses, 422), exception
        case RequestError():
            return _STATUS_OF_CODE.get(exception.code, 422), exception
        case HTTPException():
            code = {404: "not-found", 413: "limit"}.get(exception.status_code, "bad-request")
            return exception.status_code, HackdslError(code, exception.detail.lower())
        case RequestValidationError():
            first_error = exception.errors()[0]
            message = f"{'.'.join(map(str, first_error['loc']))[:200]}: {first_error['msg']}"
            is_raw = isinstance(first_error.get("input"), bytes)
            hint = "send JSON, with the header Content-Type: application/json" if is_raw else None
            return 422, HackdslError("bad-request", message, hint=hint)
        case HackdslError():
            return 409 if exception.code == "not-your-turn" else 422, exception
        case sqlite3.OperationalError():
            message = f"the database failed: {exception}"
            return 503, HackdslError("unwritable", message, hint="nothing was changed; try again")
    logging.getLogger("hackdsl").error("error[internal]: a request failed: %r", exception)
    return 500, HackdslError("internal", "hackdsl failed; the server's terminal says how")


def add_error_handlers(app: FastAPI) -> None:
    async def handle_exception(request: Request, exception: Exception) -> Response:
        caller = request.scope.get("caller")
        if caller and caller.seat and isinstance(exception, HackdslError):
            exception = redact_error_for_seat(caller.seat.name, exception)
        response = build_error_response(exception)
        if response.status_code == 405:
            # The router lists the methods of only the first route at a path.
            for path, methods in app.openapi()["paths"].items():
                if compile_path(path)[0].match(request.scope["path"]):
                    response.headers["Allow"] = ", ".join(methods).upper()
        return response

    for exception_class in (HTTPException, RequestValidationError, HackdslError):
        app.add_exception_handler(exception_class, handle_exception)
