"""Run modules under Pyodide, with the engine of the browser or of Node."""

import weakref
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from js import Object, Uint8Array, WebAssembly
from pyodide.ffi import create_proxy, to_js

from hackdsl.wasm.hosting import CACHED_MODULE_COUNT, PAGE_BYTES, Export, HostFunction, Store


def _to_object(fields: Mapping[str, object]) -> Any:
    return to_js(fields, dict_converter=Object.fromEntries)


@lru_cache(CACHED_MODULE_COUNT)
def _compile_module(binary: bytes) -> Any:
    return WebAssembly.Module.new(to_js(binary))


class PyodideStore(Store):
    def __init__(self, host_function: HostFunction, initial_bytes: int) -> None:
        super().__init__(host_function)
        gate = self._gate
        self._memory = WebAssembly.Memory.new(_to_object({"initial": initial_bytes // PAGE_BYTES}))
        # Pyodide passes a small integer as a number, which an i64 refuses. It accepts a string.
        host_proxy = create_proxy(lambda *args: str(gate.call_host(*map(int, args))))
        weakref.finalize(self, host_proxy.destroy)
        self._imports = _to_object({"host": {"call": host_proxy, "memory": self._memory}})

    def instantiate(self, binary: bytes, cache_name: str | None = None) -> Mapping[str, Export]:
        instance = WebAssembly.Instance.new(_compile_module(binary), self._imports)
        entries = Object.entries(instance.exports)
        return {name: partial(self._call_export, export) for name, export in entries}

    def _call_export(self, export: Export, *args: int | str) -> Any:
        result = super()._call_export(export, *[str(int(arg)) for arg in args])
        return int(result) if isinstance(result, int) else result

    def close(self) -> None:
        self._memory = self._imports = None

    def read(self, address: int, byte_count: int) -> bytes:
        content: bytes = Uint8Array.new(self._memory.buffer, address, byte_count).to_bytes()
        return content

    def write(self, address: int, content: bytes | memoryview) -> None:
        Uint8Array.new(self._memory.buffer, address, len(content)).assign(content)
