"""The route handlers' request interface, over HTTP."""

import asyncio
from collections.abc import Callable

import fastapi
import segno
from anyio import to_thread

from hackdsl.web.server.context import Context
from hackdsl.web.service.routes.base import Arguments, Executor, Request, Result
from hackdsl.web.service.store import Seat, Store
from hackdsl.web.service.table import State, Table


class HttpRequest(Request):
    def __init__(self, connection: fastapi.Request) -> None:
        self.connection = connection
        self.context: Context = connection.app.state.context
        self.catalogue, self.budget = self.context.catalogue, self.context.budget
        self.seat = connection.scope["caller"].seat

    @property
    def store(self) -> Store:
        return self.context.store

    async def run(
        self, executor: Executor, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if executor is Executor.THREAD:
            return await to_thread.run_sync(job, *arguments)
        return await self.context.pools[executor].run(self.connection, job, *arguments)

    async def read_table(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        return await self.context.tables.run_locked(game_id, operation)

    async def update_table(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        return await self.context.tables.run_and_notify(game_id, operation)

    async def get_state(self, seat: Seat, since: int) -> State:
        return await self.context.tables.get_state(seat, since)

    def lock_bots(self, game_id: str) -> asyncio.Lock:
        return self.context.bot_locks.setdefault(game_id, asyncio.Lock())

    def describe_link(self, token: str) -> dict[str, str]:
        origin = self.context.addresses.get_link_origin(self.connection.headers["host"])
        # Browsers never send the URL fragment, so no log or Referer header contains a token.
        url = f"{origin}/table#{token}"
        return {"url": url, "qr": segno.make_qr(url).svg_data_uri(light="#fff", omitsize=True)}
