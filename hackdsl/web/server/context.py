"""The shared server state that routes use."""

import asyncio
from collections import Counter
from weakref import WeakValueDictionary

from hackdsl.web.server.addresses import Addresses
from hackdsl.web.server.table_cache import TableCache
from hackdsl.web.server.workers import WorkerPool
from hackdsl.web.service.catalogue import Catalogue
from hackdsl.web.service.routes.base import Executor
from hackdsl.web.service.store import Seat, Store


class Context:
    def __init__(
        self, store: Store, catalogue: Catalogue, addresses: Addresses, budget: int | None
    ) -> None:
        self.store = store
        self.catalogue = catalogue
        self.addresses = addresses
        self.budget = budget
        self.tables = TableCache(store)
        # Separate pools, so that neither a check nor a game start queues behind the solver.
        self.pools = {
            Executor.SOLVER: WorkerPool(processes=4),
            Executor.CHECKER: WorkerPool(processes=2),
            Executor.LOADER: WorkerPool(processes=2),
        }
        self.bot_locks = WeakValueDictionary[str, asyncio.Lock]()
        self.stream_counts = Counter[Seat]()

    def close(self) -> None:
        """End the requests that would otherwise block shutdown."""
        self.tables.close()
        for pool in self.pools.values():
            pool.close()
