"""An LRU cache of games shared between requests, with one lock per game."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from weakref import WeakValueDictionary

from hackdsl import limits
from hackdsl.web.service.errors import RequestError
from hackdsl.web.service.routes.base import Result
from hackdsl.web.service.store import Seat, Store
from hackdsl.web.service.table import State, Table

_THREAD_COUNT = 32
_HEARTBEAT_SECONDS = 15


class _Monitor:
    """One game's lock and change event. It lives as long as any request for that game."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.changed = asyncio.Event()

    def notify(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()


class TableCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._monitors: WeakValueDictionary[str, _Monitor] = WeakValueDictionary()
        self._tables: OrderedDict[str, Table] = OrderedDict()
        self._executor = ThreadPoolExecutor(_THREAD_COUNT)
        self._record_count = 0
        self._is_closed = False

    def _get_monitor(self, game_id: str) -> _Monitor:
        return self._monitors.get(game_id) or self._monitors.setdefault(game_id, _Monitor())

    async def run_locked(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        """Run `operation` in a thread, so that a slow move or replay does not block
        other tables."""
        monitor = self._get_monitor(game_id)
        async with monitor.lock:
            # The table is removed from the cache while in use, so a cancelled caller discards it.
            table = self._tables.pop(game_id, None) or Table(self._store, game_id)
            self._record_count -= table.record_count
            future = self._executor.submit(operation, table)
            try:
                return await asyncio.wrap_future(future)
            finally:
                if future.done() and table.is_loaded:
                    self._insert_and_evict(table)

    async def run_and_notify(self, game_id: str, operation: Callable[[Table], Result]) -> Result:
        """Call `run_locked`, and then notify the game's watchers."""
        monitor = self._get_monitor(game_id)
        try:
            return await self.run_locked(game_id, operation)
        finally:
            # A refusal after a submitted roll also changes the game.
            monitor.notify()

    def _insert_and_evict(self, table: Table) -> None:
        self._tables[table.id] = table
        self._record_count += table.record_count
        while (
            len(self._tables) > limits.LIVE_GAMES.maximum
            or self._record_count > limits.TABLE_TURNS.maximum
        ):
            self._record_count -= self._tables.popitem(last=False)[1].record_count

    async def get_state(self, seat: Seat, since: int) -> State:
        # Reading a cached, idle table directly is faster than dispatching to a thread.
        if table := self._tables.get(seat.game):
            return table.get_state(seat.name, since)
        return await self.run_locked(seat.game, lambda table: table.get_state(seat.name, since))

    async def watch_state(self, seat: Seat, since: int) -> AsyncIterator[State | None]:
        """Yield the state now and on each change, and None as a heartbeat when idle.

        A change that `seat` cannot see yields nothing, and does not reset the heartbeat timer.
        """
        monitor, loop = self._get_monitor(seat.game), asyncio.get_running_loop()
        last_state: State | None = None
        heartbeat_deadline = 0.0
        while not self._is_closed:
            changed = monitor.changed
            try:
                state = await self.get_state(seat, last_state["seen"] if last_state else since)
            except RequestError:
                return
            if state != last_state:
                yield state
                heartbeat_deadline = loop.time() + _HEARTBEAT_SECONDS
            last_state = state | {"events": [], "undone": []}
            while not await _wait_for_event(heartbeat_deadline, changed):
                yield None
                heartbeat_deadline += _HEARTBEAT_SECONDS

    def close(self) -> None:
        self._is_closed = True
        for monitor in self._monitors.values():
            monitor.notify()


async def _wait_for_event(deadline: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            await event.wait()
    return event.is_set()
