"""Authorisation as FastAPI dependencies. None is nested, because each adds latency."""

from collections.abc import Callable
from typing import Any

from fastapi import Request
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase

from hackdsl.web.server.http_request import HttpRequest
from hackdsl.web.server.middleware import Caller
from hackdsl.web.service.errors import RequestError
from hackdsl.web.service.routes.base import Access, require_gm


class _KeyAuth(SecurityBase):
    scheme_name = "key"
    model = HTTPBearer(description="The key in the GM's link.")

    async def __call__(self, request: Request) -> HttpRequest:
        caller: Caller = request.scope["caller"]
        if caller.seat:
            raise RequestError("gm-only", "this takes the GM's key, not a seat's token")
        if not caller.has_key:
            hint = "open the GM's link, which the server printed when it started"
            raise RequestError("no-key", "the lobby is the GM's", hint=hint)
        return HttpRequest(request)


class _TokenAuth(SecurityBase):
    scheme_name = "token"
    model = HTTPBearer(description="A seat's token.")

    def __init__(self, gm_only: bool) -> None:
        self._gm_only = gm_only

    async def __call__(self, request: Request) -> HttpRequest:
        caller: Caller = request.scope["caller"]
        if caller.seat is None:
            hint = "ask the GM for your link; the game may have been deleted"
            raise RequestError("no-token", "this link or token opens no seat", hint=hint)
        if self._gm_only:
            require_gm(caller.seat)
        return HttpRequest(request)


AUTHORISERS: dict[Access, Callable[[Request], Any]] = {
    Access.KEY: _KeyAuth(),
    Access.SEAT: _TokenAuth(gm_only=False),
    Access.GM: _TokenAuth(gm_only=True),
}
