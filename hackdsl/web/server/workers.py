"""Run expensive jobs in worker processes, so that they block no table."""

import asyncio
from collections.abc import Callable, Hashable
from weakref import WeakValueDictionary

from anyio import BrokenWorkerProcess, CancelScope, CapacityLimiter, current_time, to_process
from fastapi import Request
from starlette.exceptions import HTTPException

from hackdsl import limits
from hackdsl.web.server.worker_entry import run_at_low_priority
from hackdsl.web.service.errors import RequestError, make_limit_error
from hackdsl.web.service.routes.base import Arguments, Result

_MAX_PROCESSES_PER_CLIENT = 2  # Per pool. A client is the lobby or one table.


class WorkerPool:
    def __init__(self, processes: int) -> None:
        self._limiter = CapacityLimiter(processes)
        self._client_semaphores: WeakValueDictionary[Hashable, asyncio.Semaphore] = (
            WeakValueDictionary()
        )
        self._cancel_scopes: set[CancelScope] = set()

    async def run(
        self, request: Request, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Run `job` in a worker process, which is killed on client disconnect or timeout."""
        seat = request.scope["caller"].seat
        semaphore = self._client_semaphores.setdefault(
            seat and seat.game, asyncio.Semaphore(_MAX_PROCESSES_PER_CLIENT)
        )
        scope = CancelScope(deadline=current_time() + limits.WORKER_SECONDS.maximum)
        watcher = asyncio.create_task(_cancel_on_disconnect(request, scope))
        self._cancel_scopes.add(scope)
        try:
            with scope:
                async with semaphore:
                    return await to_process.run_sync(
                        run_at_low_priority,
                        job,
                        *arguments,
                        cancellable=True,
                        limiter=self._limiter,
                    )
        except (BrokenWorkerProcess, MemoryError):
            pass
        finally:
            watcher.cancel()
            self._cancel_scopes.remove(scope)
        if current_time() >= scope.deadline:
            raise make_limit_error(limits.WORKER_SECONDS)
        message = "the process that was working this out has stopped"
        raise RequestError("worker-stopped", message, hint="try again")

    def close(self) -> None:
        for scope in self._cancel_scopes:
            scope.cancel()


async def _cancel_on_disconnect(request: Request, scope: CancelScope) -> None:
    try:
        while (await request.receive())["type"] != "http.disconnect":
            pass
    except HTTPException:
        pass
    scope.cancel()
