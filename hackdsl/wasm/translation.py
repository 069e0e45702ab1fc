"""Translate the routines that `language` declares from Python source to WebAssembly."""

import ast
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, get_args

from hackdsl.util.disk_cache import get_cache_path, get_source_fingerprint, load_cached_bytes
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Function, Label, Local
from hackdsl.wasm.language import LINKAGES, Float32x4, Int32, Struct

Routine: TypeAlias = Callable[..., Any]

_VALUE_TYPES: dict[object, int] = {
    bool: wasm.I32,
    Int32: wasm.I32,
    float: wasm.F64,
    Float32x4: wasm.V128,
    None: wasm.VOID,
}
_PICKLE_PROTOCOL = 5  # The site reads these with another version of Python.
_DEMOTE, _PROMOTE, _SPLAT = b"\xb6", b"\xbb", b"\xfd\x13"
_CONVERSIONS = {
    (wasm.I32, wasm.I64): wasm.I64_EXTEND_I32_U,
    (wasm.I32, wasm.F64): b"\xb8",
    (wasm.I64, wasm.I32): wasm.I32_WRAP_I64,
    (wasm.I64, wasm.F64): b"\xb9",
    (wasm.F64, wasm.I64): b"\xfc\x06",
    (wasm.F64, wasm.V128): _DEMOTE + _SPLAT,
}
# By operator: the opcode for integers, and the opcode for floats.
_OPERATORS: dict[type, tuple[bytes, bytes]] = {
    ast.Add: (b"\x7c", b"\xa0"),
    ast.Sub: (b"\x7d", b"\xa1"),
    ast.Mult: (b"\x7e", b"\xa2"),
    ast.Div: (b"", b"\xa3"),
    ast.FloorDiv: (b"\x7f", b""),
    ast.Mod: (b"\x81", b""),
    ast.BitAnd: (b"\x83", b""),
    ast.BitOr: (b"\x84", b""),
    ast.BitXor: (b"\x85", b""),
    ast.LShift: (b"\x86", b""),
    ast.RShift: (b"\x87", b""),
    ast.Eq: (b"\x51", b"\x61"),
    ast.NotEq: (b"\x52", b"\x62"),
    ast.Lt: (b"\x53", b"\x63"),
    ast.Gt: (b"\x55", b"\x64"),
    ast.LtE: (b"\x57", b"\x65"),
    ast.GtE: (b"\x59", b"\x66"),
}
_VECTOR_OPERATORS: dict[type, bytes] = {
    ast.Add: b"\xfd\xe4\x01",
    ast.Sub: b"\xfd\xe5\x01",
    ast.Mult: b"\xfd\xe6\x01",
    ast.Div: b"\xfd\xe7\x01",
}
_SELECT, _FLOAT_ABS, _I32_EQZ_TWICE = b"\x1b", b"\x99", wasm.I64_EQZ + wasm.I32_EQZ


class _Element(NamedTuple):
    type: type
    byte_count: int
    load: bytes
    store: bytes
    widening: bytes = b""  # Converts what was loaded to `type`.


_ELEMENTS = {
    "i64": _Element(int, 8, wasm.I64_LOAD, wasm.I64_STORE),
    "f64": _Element(float, 8, b"\x2b\x03", b"\x39\x03"),
    "f32": _Element(float, 4, b"\x2a\x02", _DEMOTE + b"\x38\x02", _PROMOTE),
    "f32x4": _Element(Float32x4, 16, b"\xfd\x00\x03", b"\xfd\x0b\x03"),
    "i32": _Element(int, 4, b"\x34\x02", b"\x3e\x02"),
    "u8": _Element(int, 1, b"\x31\x00", b"\x3c\x00"),
}


class _Expression(NamedTuple):
    code: Code
    type: Any  # int, float, bool, None, or a Struct class


@cache
def _get_value_type(annotation: object) -> int:
    return _VALUE_TYPES.get((*get_args(annotation), annotation)[0], wasm.I64)


def _convert(expression: _Expression, annotation: object) -> Code:
    source, target = _get_value_type(expression.type), _get_value_type(annotation)
    if source == target:
        return expression.code
    conversion = _I32_EQZ_TWICE if annotation is bool else _CONVERSIONS[source, target]
    return [*expression.code, conversion]


@cache
def _parse_definitions(module_name: str) -> dict[str, ast.FunctionDef]:
    loader: Any = sys.modules[module_name].__loader__
    statements = ast.parse(loader.get_source(module_name)).body
    return {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}


def _get_param_types(declaration: Routine) -> list[Any]:
    return [hint for name, hint in declaration.__annotations__.items() if name != "return"]


def declare_function(declaration: Routine) -> Function:
    """Return a function with the signature of `declaration` and an empty body."""
    params = [Local(_get_value_type(hint)) for hint in _get_param_types(declaration)]
    result = _get_value_type(declaration.__annotations__["return"])
    return Function(declaration.__name__, params, result)


@cache
def translate_routine(declaration: Routine) -> Function:
    """Return the routine with its inline calls expanded, and a reference for each other call."""
    function: Function = pickle.loads(load_translation(declaration))
    return function


def get_translation_path(declaration: Routine) -> Path:
    return get_cache_path(f"{declaration.__module__}.{declaration.__name__}")


def load_translation(declaration: Routine) -> bytes:
    def translate() -> bytes:
        function = declare_function(declaration)
        function.body = _RoutineTranslator(declaration, function).translate_body()
        return pickle.dumps(function, _PICKLE_PROTOCOL)

    return load_cached_bytes(get_translation_path(declaration), get_source_fingerprint(), translate)


def emit_unlinked_call(declaration: Routine) -> Code:
    """Call `declaration` with the arguments on the stack."""
    kind, opcodes = LINKAGES[declaration]
    if kind != "inline":
        return [opcodes if kind == "intrinsic" else wasm.emit_reference(declaration)]
    function = translate_routine(declaration)
    return [*(local.set() for local in function.params[::-1]), *function.body]


class _RoutineTranslator:
    def __init__(self, declaration: Routine, function: Function) -> None:
        self._function = function
        self._globals = declaration.__globals__
        self._definition = _parse_definitions(declaration.__module__)[declaration.__name__]
        self._result_type = declaration.__annotations__["return"]
        names = [arg.arg for arg in self._definition.args.args]
        params = zip(function.params, _get_param_types(declaration), strict=True)
        self._locals: dict[str, tuple[Local, Any]] = dict(zip(names, params, strict=True))
        self._exit = Label()
        self._loops: list[tuple[Label, Label]] = []  # The targets of `break` and `continue`.

    def translate_body(self) -> Code:
        *statements, last = self._definition.body
        result = self._function.result
        code = self._translate_statements(statements)
        if isinstance(last, ast.Return) and last.value:
            code += self._translate_as(last.value, self._result_type)
        else:
            code += self._translate_statement(last) + [wasm.UNREACHABLE] * (result != wasm.VOID)
        has_branch = wasm.emit_branch(self._exit) in code
        return wasm.emit_block(self._exit, code, result) if has_branch else code

    def _fail(self, node: ast.AST) -> SyntaxError:
        return SyntaxError(f"{self._definition.name}: cannot translate `{ast.unparse(node)}`")

    def _translate_statements(self, statements: Sequence[ast.stmt]) -> Code:
        return [part for statement in statements for part in self._translate_statement(statement)]

    def _translate_statement(self, node: ast.stmt) -> Code:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                return []
            case ast.Expr(value):
                expression = self._translate(value)
                return expression.code + [wasm.DROP] * (expression.type is not None)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                spills = [self._spill(self._translate(value)) for value in values]
                code = [part for store, _ in spills for part in store]
                for target, (_, load) in zip(targets, spills, strict=True):
                    code += self._assign(target, load)
                return code
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self._assign(target, self._translate(value))
            case ast.AugAssign(target, operator, value):
                return self._assign(target, self._translate(ast.BinOp(target, operator, value)))
            case ast.If(test, then, otherwise):
                then_code, otherwise_code = map(self._translate_statements, (then, otherwise))
                skip = partial(self._translate_jump, test, False)
                return wasm.emit_conditional(skip, then_code, otherwise_code)
            case ast.While(test, body, []):
                return self._translate_loop(partial(self._translate_jump, test, False), body, [])
            case ast.For(ast.Name() as target, ast.Call(ast.Name("range"), bounds), body, []):
                return self._translate_range(target, bounds, body)
            case ast.Break() | ast.Continue():
                return [wasm.emit_branch(self._loops[-1][isinstance(node, ast.Continue)])]
            case ast.Return(result):
                code = self._translate_as(result, self._result_type) if result else []
                return [*code, wasm.emit_branch(self._exit)]
            case ast.Raise():
                return [wasm.UNREACHABLE]
        raise self._fail(node)

    def _translate_jump(self, test: ast.expr, truth: bool, label: Label) -> Code:
        """Branch to `label` if the truth value of `test` is `truth`."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._translate_jump(operand, not truth, label)
            case ast.BoolOp(operator, [*leading, last]):
                decisive, end = isinstance(operator, ast.Or), Label()
                target = label if decisive == truth else end
                jumps = [self._translate_jump(operand, decisive, target) for operand in leading]
                jumps.append(self._translate_jump(last, truth, label))
                return wasm.emit_block(end, [part for jump in jumps for part in jump])
        negation = [] if truth else [wasm.I32_EQZ]
        return [*self._translate_as(test, bool), *negation, wasm.emit_branch_if(label)]

    def _translate_loop(
        self, emit_exit: Callable[[Label], Code], body: Sequence[ast.stmt], step: Code
    ) -> Code:
        end, following, start = Label(), Label(), Label()
        self._loops.append((end, following))
        iteration = wasm.emit_block(following, self._translate_statements(body))
        self._loops.pop()
        code = [*emit_exit(end), *iteration, *step, wasm.emit_branch(start)]
        return wasm.emit_block(end, wasm.emit_loop(start, code))

    def _translate_range(
        self, target: ast.Name, bounds: Sequence[ast.expr], body: Sequence[ast.stmt]
    ) -> Code:
        start, stop, *steps = bounds if len(bounds) > 1 else [ast.Constant(0), *bounds]
        step = steps[0] if steps else ast.Constant(1)
        store_stop, load_stop = self._spill(self._translate(stop))
        code = store_stop + self._assign(target, self._translate(start))
        comparison = _OPERATORS[ast.LtE if isinstance(step, ast.UnaryOp) else ast.GtE][0]
        is_past: Code = [*self._translate(target).code, *load_stop.code, comparison]
        increment = self._translate_statement(ast.AugAssign(target, ast.Add(), step))
        return code + self._translate_loop(
            lambda end: [*is_past, wasm.emit_branch_if(end)], body, increment
        )

    @staticmethod
    def _spill(expression: _Expression) -> tuple[Code, _Expression]:
        """Return code that stores `expression` in a new local, and the local's value."""
        local = Local(_get_value_type(expression.type))
        return [*expression.code, local.set()], _Expression([local.get()], expression.type)

    def _assign(self, target: ast.expr, value: _Expression) -> Code:
        if isinstance(target, ast.Name):
            new_local = Local(_get_value_type(value.type)), value.type
            local, local_type = self._locals.setdefault(target.id, new_local)
            if local_type is not float and value.type is float:
                raise self._fail(target)
            return [*_convert(value, local_type), local.set()]
        address, element, offset = self._locate(target)
        stored = _convert(value, element.type if issubclass(element.type, float) else int)
        return [*address, *stored, element.store + offset]

    def _locate(self, node: ast.expr) -> tuple[Code, _Element, bytes]:
        """Return the base address, the element and the encoded offset of a field or array item."""
        match node:
            case ast.Attribute(value, name):
                address, struct = self._translate(value)
                field_type = struct.__annotations__[name]
                element = _ELEMENTS["f64" if field_type is float else "i64"]
                element, offset = element._replace(type=field_type), struct.get_offset(name)
            case ast.Subscript(value, index):
                address, struct = self._translate(value)
                element, offset = _ELEMENTS[struct.element], struct.get_offset()
                scale = wasm.emit_i64(element.byte_count) + _OPERATORS[ast.Mult][0] + wasm.I64_ADD
                if isinstance(index, ast.Constant) and isinstance(index.value, int):
                    offset += index.value * element.byte_count
                else:
                    address = [*address, *self._translate_as(index, int), scale]
            case _:
                raise self._fail(node)
        return [*address, wasm.I32_WRAP_I64], element, wasm.encode_unsigned(offset)

    def _translate_as(self, node: ast.expr, annotation: object) -> Code:
        return _convert(self._translate(node), annotation)

    def _translate(self, node: ast.expr) -> _Expression:
        match node:
            case ast.Constant(value):
                return self._translate_constant(value)
            case ast.Name(name) if name in self._locals:
                local, local_type = self._locals[name]
                return _Expression([local.get()], local_type)
            case ast.Name(name):
                return self._translate_constant(self._globals[name])
            case ast.Attribute() | ast.Subscript():
                address, element, offset = self._locate(node)
                load = _Expression(
                    [*address, element.load + offset + element.widening], element.type
                )
                if element.type is bool:
                    load.code.append(wasm.I32_WRAP_I64)
                return load
            case ast.UnaryOp(ast.Not(), operand):
                return _Expression([*self._translate_as(operand, bool), wasm.I32_EQZ], bool)
            case ast.UnaryOp(ast.USub(), operand):
                return self._translate(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left, operator, right):
                return self._apply_operator(operator, self._translate(left), self._translate(right))
            case ast.Compare(left, [comparison], [right]):
                operands = self._translate(left), self._translate(right)
                return _Expression(self._apply_operator(comparison, *operands).code, bool)
            case ast.BoolOp():
                return self._translate(ast.IfExp(node, ast.Constant(True), ast.Constant(False)))
            case ast.IfExp(test, then, otherwise):
                first_arm, skip = self._translate(then), partial(self._translate_jump, test, False)
                second_arm = self._translate_as(otherwise, first_arm.type)
                result = _get_value_type(first_arm.type)
                code = wasm.emit_conditional(skip, first_arm.code, second_arm, result)
                return _Expression(code, first_arm.type)
            case ast.Call(ast.Name(name), args, []):
                return self._translate_call(name, args)
        raise self._fail(node)

    @staticmethod
    def _translate_constant(value: Any) -> _Expression:
        emitters: dict[type, Callable[[Any], bytes]] = {bool: wasm.emit_i32, float: wasm.emit_f64}
        return _Expression([emitters.get(type(value), wasm.emit_i64)(value)], type(value))

    @staticmethod
    def _apply_operator(operator: ast.AST, left: _Expression, right: _Expression) -> _Expression:
        if Float32x4 in (left.type, right.type):
            operands = _convert(left, Float32x4) + _convert(right, Float32x4)
            return _Expression([*operands, _VECTOR_OPERATORS[type(operator)]], Float32x4)
        is_float = float in (left.type, right.type) or isinstance(operator, ast.Div)
        result_type = float if is_float else int
        if not (opcode := _OPERATORS[type(operator)][is_float]):
            raise SyntaxError(f"{type(operator).__name__} is not defined for floats")
        code = [*_convert(left, result_type), *_convert(right, result_type), opcode]
        return _Expression(code, result_type)

    def _translate_call(self, name: str, args: Sequence[ast.expr]) -> _Expression:
        if name in ("min", "max"):
            (store_left, left), (store_right, right) = map(self._spill, map(self._translate, args))
            test = self._apply_operator(ast.Lt() if name == "min" else ast.Gt(), left, right)
            operands = _convert(left, test.type) + _convert(right, test.type)
            code = [*store_left, *store_right, *operands, *test.code, _SELECT]
            return _Expression(code, test.type)
        if name == "abs":
            return _Expression([*self._translate_as(args[0], float), _FLOAT_ABS], float)
        callee: Any = {"int": int, "float": float}.get(name) or self._globals[name]
        if callee in (int, float, Float32x4) or (
            isinstance(callee, type) and issubclass(callee, Struct)
        ):
            return _Expression(self._translate_as(args[0], callee), callee)
        params = zip(args, _get_param_types(callee), strict=True)
        code = [part for arg, hint in params for part in self._translate_as(arg, hint)]
        return _Expression(code + emit_unlinked_call(callee), callee.__annotations__["return"])
