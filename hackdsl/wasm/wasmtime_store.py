"""Run modules natively, with wasmtime."""

import ctypes
import mmap
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

import wasmtime

from hackdsl.util.disk_cache import get_cache_path, load_cached_bytes
from hackdsl.wasm.hosting import CACHED_MODULE_COUNT, PAGE_BYTES, Export, HostFunction, Store

# wasmtime reserves all of a 32-bit memory at once, so its address never changes.
_MAX_MEMORY_BYTES, _SMALL_HEAP_BYTES = 2**32, 2**25


@cache
def _get_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    # A thread pool would not survive the fork that starts a simulation worker.
    config.parallel_compilation = False
    return wasmtime.Engine(config)


@lru_cache(CACHED_MODULE_COUNT)
def _compile_module(binary: bytes, cache_name: str | None) -> wasmtime.Module:
    engine = _get_engine()
    if cache_name:
        path = get_cache_path(f"{cache_name}_native")
        code = load_cached_bytes(
            path, binary, lambda: bytes(wasmtime.Module(engine, binary).serialize())
        )
        try:
            return wasmtime.Module.deserialize(engine, code)
        except wasmtime.WasmtimeError:
            # Another version of wasmtime, or another processor, compiled it.
            with suppress(OSError):
                path.unlink()
    return wasmtime.Module(engine, binary)


class WasmtimeStore(Store):
    def __init__(self, host_function: HostFunction, initial_bytes: int) -> None:
        super().__init__(host_function)
        self._store = wasmtime.Store(_get_engine())
        memory_type = wasmtime.MemoryType(wasmtime.Limits(initial_bytes // PAGE_BYTES, None))
        self._memory = wasmtime.Memory(self._store, memory_type)
        word = wasmtime.ValType.i64
        signature = wasmtime.FuncType([word(), word(), word()], [word()])
        self._imports = [wasmtime.Func(self._store, signature, self._gate.call_host), self._memory]
        self._base_address = ctypes.addressof(self._memory.data_ptr(self._store).contents)
        array = (ctypes.c_char * _MAX_MEMORY_BYTES).from_address(self._base_address)
        self._view = memoryview(array).cast("B")
        # Huge pages save most of the page faults and TLB misses of a large hash table.
        self._advise("MADV_HUGEPAGE", _SMALL_HEAP_BYTES, _MAX_MEMORY_BYTES - _SMALL_HEAP_BYTES)

    def instantiate(self, binary: bytes, cache_name: str | None = None) -> Mapping[str, Export]:
        module = _compile_module(binary, cache_name)
        imports: Any = self._imports
        exports: Any = wasmtime.Instance(self._store, module, imports).exports(self._store)
        return {
            name: partial(self._call_export, partial(exports[name], self._store))
            for name in exports
        }

    def _call_export(self, export: Export, *args: int | str) -> Any:
        is_main_thread = threading.current_thread() is threading.main_thread()
        if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            return super()._call_export(export, *args)
        signal.signal(signal.SIGINT, self._on_interrupt)
        try:
            return super()._call_export(export, *args)
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _on_interrupt(self, *_: object) -> None:
        """Hold Ctrl-C until the host function runs, as ctypes would swallow it on the way in."""
        if self._gate.is_in_host:
            raise KeyboardInterrupt
        self._gate.error = KeyboardInterrupt()

    def close(self) -> None:
        self._view.release()
        self._store.close()

    def read(self, address: int, byte_count: int) -> bytes:
        return self._view[address : address + byte_count].tobytes()

    def write(self, address: int, content: bytes | memoryview) -> None:
        self._view[address : address + len(content)] = content

    def discard(self, address: int, byte_count: int) -> None:
        self._advise("MADV_DONTNEED", address, byte_count)

    def _advise(self, advice: str, address: int, byte_count: int) -> None:
        """Apply `advice` to the whole pages of a range."""
        if sys.platform == "linux":
            padding = -address % PAGE_BYTES
            ctypes.CDLL(None).madvise(
                ctypes.c_void_p(self._base_address + address + padding),
                ctypes.c_size_t((byte_count - padding) & -PAGE_BYTES),
                getattr(mmap, advice),
            )
