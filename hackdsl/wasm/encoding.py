"""Encode functions and modules in the WebAssembly binary format."""

import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

I32, I64, F32, F64, V128, VOID = 0x7F, 0x7E, 0x7D, 0x7C, 0x7B, 0x40

UNREACHABLE, ELSE, RETURN, DROP = b"\x00", b"\x05", b"\x0f", b"\x1a"
I32_EQZ, I64_EQZ, I64_EQ, I64_ADD, I64_SUB = b"\x45", b"\x50", b"\x51", b"\x7c", b"\x7d"
I32_WRAP_I64, I64_EXTEND_I32_U, I64_LT_S = b"\xa7", b"\xad", b"\x53"
I64_MUL, I64_AND, I64_OR, I64_SHL, I64_SHR_U = b"\x7e", b"\x83", b"\x84", b"\x86", b"\x88"
I64_LOAD, I64_STORE = b"\x29\x03", b"\x37\x03"
_BLOCK, _LOOP, _IF, _END = 0x02, 0x03, 0x04, 0x0B
_LOCAL_GET, _LOCAL_SET, _BR, _BR_IF, _BR_TABLE, _CALL = 0x20, 0x21, 0x0C, 0x0D, 0x0E, 0x10
_TYPE_SECTION, _IMPORT_SECTION, _FUNCTION_SECTION = 1, 2, 3
_EXPORT_SECTION, _CODE_SECTION = 7, 10


class Label:
    """The branch target of a block, loop or `if`."""

    __slots__ = ()


class Local:
    """A local variable. A function declares every local that its body uses."""

    __slots__ = ("type",)

    def __init__(self, value_type: int = I64) -> None:
        self.type = value_type

    def get(self) -> "Instruction":
        return _LOCAL_GET, self

    def set(self) -> "Instruction":
        return _LOCAL_SET, self


@dataclass(eq=False)
class Function:
    name: str
    params: Sequence[Local]
    result: int = VOID
    body: "Code" = field(default_factory=list)

    def call(self) -> "Instruction":
        return _CALL, self


class _Structure(NamedTuple):
    label: Label | None
    result: int


# Bytes are final. Other operands are symbolic, so that code can be inlined without relocation.
Instruction: TypeAlias = (
    bytes
    | tuple[int, Local | Label | Function | _Structure | list[Label] | Callable[..., object] | None]
)
Code: TypeAlias = list[Instruction]


def encode_unsigned(number: int) -> bytes:
    """Return `number` as unsigned LEB128."""
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number])


def _encode_signed(number: int) -> bytes:
    encoded = bytearray()
    while not -0x40 <= number < 0x40:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number & 0x7F])


def emit_i32(number: int) -> bytes:
    """Push `number` modulo 2**32."""
    return b"\x41" + _encode_signed((number + 2**31) % 2**32 - 2**31)


def emit_i64(number: int) -> bytes:
    """Push `number` modulo 2**64."""
    return b"\x42" + _encode_signed((number + 2**63) % 2**64 - 2**63)


def emit_f64(number: float) -> bytes:
    return b"\x44" + struct.pack("<d", number)


def emit_block(label: Label | None, body: Code, result: int = VOID) -> Code:
    return [open_block(label, result), *body, END]


def open_block(label: Label | None, result: int = VOID) -> Instruction:
    """Start a block, which a later `END` closes."""
    return _BLOCK, _Structure(label, result)


END: Instruction = _END, None


def emit_loop(label: Label, body: Code) -> Code:
    return [(_LOOP, _Structure(label, VOID)), *body, END]


def emit_if(then: Code, otherwise: Code | None = None, result: int = VOID) -> Code:
    """Branch on the i32 on the stack."""
    else_arm: Code = [ELSE, *otherwise] if otherwise else []
    return [(_IF, _Structure(None, result)), *then, *else_arm, END]


def emit_conditional(
    emit_skip: Callable[[Label], Code], then: Code, otherwise: Code, result: int = VOID
) -> Code:
    """Run `then`, unless the code from `emit_skip` branches to the label that it is given.

    Short-circuit tests are faster in this form, as the engines do not thread jumps.
    """
    skip, end = Label(), Label()
    if not otherwise:
        return emit_block(skip, [*emit_skip(skip), *then])
    first_arm = emit_block(skip, [*emit_skip(skip), *then, emit_branch(end)])
    return emit_block(end, first_arm + otherwise, result)


def emit_reference(declaration: Callable[..., object]) -> Instruction:
    """Stand for a call, which a linker replaces."""
    return _CALL, declaration


def emit_branch(label: Label) -> Instruction:
    return _BR, label


def emit_branch_if(label: Label) -> Instruction:
    return _BR_IF, label


def emit_branch_table(labels: Iterable[Label], default: Label) -> Instruction:
    return _BR_TABLE, [*labels, default]


def _encode_vector(items: Sequence[bytes]) -> bytes:
    return encode_unsigned(len(items)) + b"".join(items)


def _encode_sized(content: bytes) -> bytes:
    return encode_unsigned(len(content)) + content


def _encode_body(function: Function, functions: dict[Function, int]) -> bytes:
    """Encode the code of `function`, and add each function that it calls to `functions`."""
    local_indexes = {local: encode_unsigned(index) for index, local in enumerate(function.params)}
    depths: dict[Label | None, int] = {}
    encoded, depth = bytearray(), 0
    for instruction in function.body:
        if isinstance(instruction, bytes):
            encoded += instruction
            continue
        opcode, operand = instruction
        encoded.append(opcode)
        if isinstance(operand, Local):
            if operand not in local_indexes:
                local_indexes[operand] = encode_unsigned(len(local_indexes))
            encoded += local_indexes[operand]
        elif operand is None:
            depth -= 1
        elif isinstance(operand, _Structure):
            depth += 1
            depths[operand.label] = depth
            encoded.append(operand.result)
        elif isinstance(operand, Label):
            encoded += encode_unsigned(depth - depths[operand])
        elif isinstance(operand, Function):
            encoded += encode_unsigned(functions.setdefault(operand, len(functions)))
        elif isinstance(operand, list):
            encoded += encode_unsigned(len(operand) - 1)
            encoded += b"".join([encode_unsigned(depth - depths[label]) for label in operand])
    declared = [bytes([1, local.type]) for local in list(local_indexes)[len(function.params) :]]
    return _encode_sized(_encode_vector(declared) + encoded + bytes([_END]))


def encode_module(host_function: Function, exports: Mapping[str, Function]) -> bytes:
    """Encode `exports` and all that they call. The module imports `host_function` and a memory."""
    indexes = dict.fromkeys((host_function, *exports.values()), 0)
    indexes = {function: index for index, function in enumerate(indexes)}
    bodies: list[bytes] = []
    while len(bodies) + 1 < len(indexes):
        bodies += [_encode_body(function, indexes) for function in list(indexes)[len(bodies) + 1 :]]
    signatures = [
        b"\x60"
        + _encode_sized(bytes(param.type for param in function.params))
        + _encode_sized(bytes([] if function.result == VOID else [function.result]))
        for function in indexes
    ]
    sections = {
        _TYPE_SECTION: signatures,
        _IMPORT_SECTION: [b"\x04host\x04call\x00\x00", b"\x04host\x06memory\x02\x00\x01"],
        _FUNCTION_SECTION: [encode_unsigned(index) for index in range(1, len(indexes))],
        _EXPORT_SECTION: [
            _encode_sized(name.encode()) + b"\x00" + encode_unsigned(indexes[function])
            for name, function in exports.items()
        ],
        _CODE_SECTION: bodies,
    }
    return b"\0asm\1\0\0\0" + b"".join(
        bytes([section]) + _encode_sized(_encode_vector(items))
        for section, items in sections.items()
    )
