"""The interface to an engine that runs modules."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

HostFunction: TypeAlias = Callable[[int, int, int], int]
Export: TypeAlias = Callable[..., Any]

HOST_FAILED = -(2**63)  # What the host function returns after an exception. The caller must trap.
PAGE_BYTES = 2**16
CACHED_MODULE_COUNT = 8


class HostGate:
    """Calls the host function for a module, and holds the exception that it raises."""

    def __init__(self, host_function: HostFunction) -> None:
        self._host_function = host_function
        self.error: BaseException | None = None
        self.is_in_host = False

    def call_host(self, request: int, address: int, count: int) -> int:
        was_in_host = self.is_in_host
        try:
            self.is_in_host = True
            return HOST_FAILED if self.error else self._host_function(request, address, count)
        except BaseException as error:
            self.error = error
            return HOST_FAILED
        finally:
            self.is_in_host = was_in_host

    def raise_held_error(self) -> None:
        error, self.error = self.error, None
        if error:
            raise error from None


class Store(ABC):
    """One linear memory and one host function, which any number of modules share."""

    def __init__(self, host_function: HostFunction) -> None:
        self._gate = HostGate(host_function)

    def _call_export(self, export: Export, *args: int | str) -> Any:
        try:
            return export(*args)
        finally:
            # An exception cannot cross a module intact, so it is raised again after the trap.
            self._gate.raise_held_error()

    @abstractmethod
    def instantiate(self, binary: bytes, cache_name: str | None = None) -> Mapping[str, Export]:
        """Compile the module `binary`, and return its exported functions by name.

        With `cache_name`, the machine code may be kept on disk.
        """

    @abstractmethod
    def close(self) -> None:
        """Free the memory now, as the garbage collector may be paused."""

    @abstractmethod
    def read(self, address: int, byte_count: int) -> bytes: ...

    @abstractmethod
    def write(self, address: int, content: bytes | memoryview) -> None: ...

    def discard(self, address: int, byte_count: int) -> None:  # noqa: B027
        """Return a range that will never be read again to the system, where that is possible."""
