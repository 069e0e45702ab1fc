"""Map a function over items in a process pool."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from types import ModuleType
from typing import Any, TypeVar

from hackdsl.diagnostics import HackdslError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 61  # The limit on Windows.

_worker_function: Callable[[Any], Any]
_start_lock = Lock()


def map_in_parallel(
    function: Callable[[Item], Result], items: Sequence[Item], worker_count: int
) -> Iterator[Result]:
    """Yield the results in order.

    `function` is sent to each worker once, and Ctrl-C terminates all workers.
    """
    worker_count = min(worker_count, len(items), MAX_WORKERS)
    if worker_count < 2:
        yield from map(function, items)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children
    from multiprocessing.process import BaseProcess

    chunk_size = min(8, 1 + len(items) // (worker_count * 16))
    workers: set[BaseProcess] = set()
    with ProcessPoolExecutor(worker_count, None, _initialise_worker, (function,)) as executor:
        try:
            with _start_lock, _hide_main_module():
                other_children = set(active_children())
                try:
                    futures = [
                        executor.submit(_call_worker_function, items[start : start + chunk_size])
                        for start in range(0, len(items), chunk_size)
                    ]
                finally:
                    workers = set(active_children()) - other_children
            for future in futures:
                yield from future.result()
        except BrokenProcessPool:
            message = "a worker process was ended by the system, perhaps for lack of memory"
            raise HackdslError("system", message, hint="use fewer workers") from None
        finally:
            for worker in workers:
                worker.terminate()


@contextmanager
def _hide_main_module() -> Iterator[None]:
    """Stop spawned workers from running the host's script again, which they do not need."""
    main_module, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main_module


def _initialise_worker(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _call_worker_function(items: Sequence[Any]) -> list[Any]:
    return [_worker_function(item) for item in items]
