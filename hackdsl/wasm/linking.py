"""Link translated routines and generated code into a module."""

from collections.abc import Mapping, Sequence

from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Function
from hackdsl.wasm.language import LINKAGES, call_host
from hackdsl.wasm.translation import (
    Routine,
    declare_function,
    emit_unlinked_call,
    translate_routine,
)


class Linker:
    """`bindings` maps an external declaration to another routine, or to a generator of its code."""

    def __init__(self, bindings: Mapping[Routine, Routine]) -> None:
        self._bindings = bindings
        self._host_function = declare_function(call_host)
        self._functions: dict[Routine, Function] = {call_host: self._host_function}
        self._pending: list[tuple[Routine, Function]] = []
        self._inlined: dict[Routine, Code] = {}

    def emit_call(self, declaration: Routine) -> Code:
        """Call `declaration` with the arguments on the stack."""
        if self._bindings.get(declaration) in LINKAGES:
            declaration = self._bindings[declaration]
        kind = LINKAGES[declaration].kind
        if kind == "constant":
            return list(self._bindings[declaration]())
        if kind in ("routine", "external"):
            return [self._get_function(declaration).call()]
        if declaration not in self._inlined:
            self._inlined[declaration] = self._resolve_references(emit_unlinked_call(declaration))
        return self._inlined[declaration]

    def _resolve_references(self, code: Code) -> Code:
        resolved: Code = []
        for instruction in code:
            if isinstance(instruction, tuple) and callable(instruction[1]):
                resolved += self.emit_call(instruction[1])
            else:
                resolved.append(instruction)
        return resolved

    def _get_function(self, declaration: Routine) -> Function:
        if declaration not in self._functions:
            self._functions[declaration] = declare_function(declaration)
            self._pending.append((declaration, self._functions[declaration]))
        return self._functions[declaration]

    def encode_module(self, exports: Sequence[Routine]) -> bytes:
        functions = {export.__name__: self._get_function(export) for export in exports}
        while self._pending:
            declaration, function = self._pending.pop()
            binding = self._bindings.get(declaration, declaration)
            if binding in LINKAGES:
                translated = translate_routine(binding)
                function.params = translated.params
                function.body = self._resolve_references(translated.body)
            else:
                function.body = binding(*function.params)
        return wasm.encode_module(self._host_function, functions)
