"""Route declarations, and the request interface that their handlers use."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, nullcontext
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias, TypeVar, TypeVarTuple

from hackdsl import limits
from hackdsl.api.arguments import Progress
from hackdsl.model.definitions import GM
from hackdsl.web.service.catalogue import Catalogue, Draft
from hackdsl.web.service.errors import RequestError
from hackdsl.web.service.lobby import Job
from hackdsl.web.service.store import Seat, Store
from hackdsl.web.service.table import State, Table

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")
Handler: TypeAlias = Callable[..., Coroutine[Any, Any, Any]]

# The `body` or `response` of a route whose content is not parsed.
JSON_TEXT = "json text"
PLAIN_TEXT = "plain text"


class Access(Enum):
    KEY = auto()  # The GM's key to the lobby.
    SEAT = auto()  # Any token of a game.
    GM = auto()  # A game's GM token.


class Executor(Enum):
    """Where the server runs a job. Each but `THREAD` is a process pool, which pickles the job."""

    THREAD = auto()
    LOADER = auto()
    CHECKER = auto()
    SOLVER = auto()


class Request(ABC):
    """One authenticated request, independent of its transport."""

    catalogue: Catalogue
    seat: Seat  # Only on routes that take a token.
    body: Any  # Parsed JSON, or bytes if the route's `body` is `JSON_TEXT`.
    budget: int | None = None
    progress: Progress | None = None

    @property
    @abstractmethod
    def store(self) -> Store: ...

    @abstractmethod
    async def run(
        self, executor: Executor, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Return `job(*arguments)`, without blocking other requests."""

    @abstractmethod
    async def read_table(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        """Run `operation` with exclusive access to the game's table."""

    @abstractmethod
    async def update_table(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        """Do as `read_table`, and then notify the game's subscribers."""

    @abstractmethod
    async def get_state(self, seat: Seat, since: int) -> State: ...

    @abstractmethod
    def describe_link(self, token: str) -> dict[str, str]:
        """Return the fields with which another device opens the seat of `token`."""

    async def build_job(self) -> Job:
        return await self.run(
            Executor.THREAD, Job.from_request, self.body, self.catalogue, self.store
        )

    async def run_light_job(
        self, job: Callable[[Job, *Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Run `job` in a thread, or in a worker process if the body contains ruleset text."""
        resolved = await self.build_job()
        executor = Executor.LOADER if isinstance(resolved.rules, Draft) else Executor.THREAD
        return await self.run(executor, job, resolved, *arguments)

    async def play_command(self, *command: str) -> State:
        seat, event_count = self.seat.name, self.body["seen"]
        return await self.update_table(
            self.seat.game,
            lambda table: table.play_command(seat, event_count, list(command), self.defers_bots),
        )

    @property
    def defers_bots(self) -> bool:
        return bool(self.body.get("defer_bots"))

    def lock_bots(self, game_id: str) -> AbstractAsyncContextManager[object]:
        """Return a lock that lets one request at a time compute the game's bot moves."""
        return nullcontext()

    def resolve_viewing_seat(self, name: str | None) -> Seat:
        if name is None:
            return self.seat
        require_gm(self.seat)
        if name not in self.store.get_tokens(self.seat.game):
            raise RequestError("not-found", "this game has no such seat")
        return Seat(self.seat.game, name)


def require_gm(seat: Seat) -> None:
    if seat.name != GM:
        raise RequestError("gm-only", "only the GM may do this")


def get_body_limit(path: str) -> limits.Limit:
    """Return the size limit of a request by the GM to `path`, which is relative to `/api/`."""
    uploads = {"saves": limits.SAVE_BYTES, "roster": limits.SHEET_BYTES}
    return uploads.get(path, limits.REQUEST_BYTES)


class Route(NamedTuple):
    """`body` and `response` are type expressions over the names in `server.schemas`.

    They are strings because the browser has no pydantic.
    """

    method: str
    path: str
    handler: Handler
    tag: str
    access: Access
    operation_id: str
    body: str | None
    response: str | None
    status: int
    can_conflict: bool

    @property
    def parameters(self) -> list[inspect.Parameter]:
        """The path and query parameters, which follow `request` in the handler's signature."""
        return list(inspect.signature(self.handler).parameters.values())[1:]


class RouteGroup(list[Route]):
    """The routes with one OpenAPI `tag`. A handler's docstring is its route's description."""

    def __init__(self, tag: str, access: Access) -> None:
        self._tag, self._access = tag, access

    def add(
        self,
        request_line: str,
        *,
        operation_id: str | None = None,
        body: str | None = None,
        response: str | None = None,
        status: int = 200,
        can_conflict: bool = False,
    ) -> Callable[[Handler], Handler]:
        """Return a decorator that adds the route for a `request_line` such as `GET games/{id}`."""
        method, path = request_line.split()

        def register(handler: Handler) -> Handler:
            self.append(
                Route(
                    method,
                    path,
                    handler,
                    self._tag,
                    self._access,
                    operation_id or handler.__name__,
                    body,
                    response,
                    status if response else 204,
                    can_conflict,
                )
            )
            return handler

        return register
