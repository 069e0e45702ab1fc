"""Request middleware: authentication, Host and Origin checks, and size and rate limits."""

import secrets
from collections.abc import Hashable
from time import monotonic
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hackdsl import limits
from hackdsl.limits import Limit
from hackdsl.web.pages import CONTENT_SECURITY_POLICY
from hackdsl.web.server.addresses import Addresses
from hackdsl.web.server.errors import build_error_response
from hackdsl.web.service.errors import RequestError, make_limit_error
from hackdsl.web.service.routes.base import get_body_limit
from hackdsl.web.service.store import Seat, Store

_POLICY = f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'; require-trusted-types-for 'script'"
_SECURITY_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_MAX_TOKEN_LENGTH = 64


class Caller(NamedTuple):
    seat: Seat | None
    has_key: bool


class RateLimiter:
    """Limits each caller's request rate, with a burst allowance of one second."""

    def __init__(self, per_second: int) -> None:
        self._interval = 1 / per_second
        self._next_allowed_times: dict[Hashable, float] = {}
        self._last_sweep_time = 0.0

    def try_acquire(self, caller: Hashable, now: float) -> bool:
        if now > self._last_sweep_time + 1:
            self._next_allowed_times, self._last_sweep_time = (
                {
                    key: next_allowed_time
                    for key, next_allowed_time in self._next_allowed_times.items()
                    if next_allowed_time > now
                },
                now,
            )
        next_allowed_time = max(now, self._next_allowed_times.get(caller, now))
        if next_allowed_time - now > 1 - self._interval / 2:
            return False
        self._next_allowed_times[caller] = next_allowed_time + self._interval
        return True


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, store: Store, addresses: Addresses) -> None:
        self._app = app
        self._store = store
        self._addresses = addresses
        self._rate_limiter = RateLimiter(limits.REQUEST_RATE.maximum)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api, has_response_started = scope["path"].startswith("/api/"), False

        async def send_with_security_headers(message: Message) -> None:
            nonlocal has_response_started
            if message["type"] == "http.response.start":
                has_response_started = True
                cache_header = b"cache-control", b"no-store" if is_api else b"no-cache"
                message["headers"] = [*message["headers"], *_SECURITY_HEADERS, cache_header]
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._require_allowed_host_and_origin(scope, headers)
            if is_api:
                caller = scope["caller"] = self._authenticate(headers)
                if not self._rate_limiter.try_acquire(
                    caller.seat or scope["client"][0], monotonic()
                ):
                    raise make_limit_error(limits.REQUEST_RATE)
                path = scope["path"].removeprefix("/api/")
                limit = get_body_limit(path) if caller.has_key else limits.REQUEST_BYTES
                receive = _limit_body_size(limit, receive)
            await self._app(scope, receive, send_with_security_headers)
        except ClientDisconnect:
            await build_error_response(HTTPException(400, "the caller left"))(scope, receive, send)
        except Exception as error:
            response = build_error_response(error)
            if not has_response_started:
                await response(scope, receive, send_with_security_headers)

    def _require_allowed_host_and_origin(self, scope: Scope, headers: Headers) -> None:
        """Reject cross-site requests made through the GM's browser."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._addresses.is_allowed_host(host, scope["server"][0]):
            hint = "use a link that the server printed, or name this address with --url"
            raise RequestError("foreign-host", "this server does not go by that name", hint=hint)
        if origin is not None and not self._addresses.is_allowed_origin(origin, host):
            hint = "to let it, start the server with --allow-origin"
            raise RequestError(
                "foreign-origin", "another site's page may not use this server", hint=hint
            )

    def _authenticate(self, headers: Headers) -> Caller:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return Caller(None, has_key=False)
        is_key = secrets.compare_digest(token.encode(), self._store.key.encode())
        return Caller(self._store.find_seat(token[:_MAX_TOKEN_LENGTH]), has_key=is_key)


def _limit_body_size(limit: Limit, receive: Receive) -> Receive:
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit.maximum:
            # FastAPI would turn any other exception into its own "cannot parse the body".
            raise HTTPException(413, limit.make_error().message)
        return message

    return receive_within_limit
