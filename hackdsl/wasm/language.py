"""The declarations of the Python subset that `translation` compiles to WebAssembly.

A routine is never run by Python. In its body an `int` is a wrapping 64-bit integer, `//` and `%`
truncate toward zero, and a `Struct` is an address in linear memory. Module-level numbers and
structs are constants. It may use assignment, `if`, `while`, `for ... in range`, and calls.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeVar

Declaration = TypeVar("Declaration", bound=Callable[..., Any])

WORD_BYTES = 8


class Linkage(NamedTuple):
    kind: str  # routine, inline, external, constant or intrinsic
    opcodes: bytes = b""


LINKAGES: dict[Callable[..., Any], Linkage] = {}


def _declare(kind: str, opcodes: bytes = b"") -> Callable[[Declaration], Declaration]:
    def register(function: Declaration) -> Declaration:
        LINKAGES[function] = Linkage(kind, opcodes)
        return function

    return register


def routine(function: Declaration) -> Declaration:
    """Compile `function` to a WebAssembly function."""
    return _declare("routine")(function)


def inline(function: Declaration) -> Declaration:
    """Compile `function` into each caller. It must not recurse."""
    return _declare("inline")(function)


def external(function: Declaration) -> Declaration:
    """Declare a function that each module binds. Its own body is the default binding."""
    return _declare("external")(function)


def constant(function: Declaration) -> Declaration:
    """Declare an external whose generated code is compiled into each caller."""
    return _declare("constant")(function)


def intrinsic(opcodes: bytes) -> Callable[[Declaration], Declaration]:
    """Declare a function as the `opcodes` that follow its arguments."""
    return _declare("intrinsic", opcodes)


class Struct(int):
    """The address of one word for each annotated field, followed by an array of elements."""

    element: ClassVar[str] = "i64"

    @classmethod
    @cache
    def get_offset(cls, field_name: str | None = None) -> int:
        """Return the byte offset of `field_name`, or of the array if it is None."""
        names = list(cls.__annotations__)
        return WORD_BYTES * (len(names) if field_name is None else names.index(field_name))

    @classmethod
    def list_fields(cls, values: Mapping[str, int | float]) -> list[int | float]:
        """Return the header with these field values, and 0 for the others."""
        return [values.get(name, 0) for name in cls.__annotations__]

    def __getitem__(self, index: int) -> Any:
        raise NotImplementedError

    def __setitem__(self, index: int, value: Any) -> None:
        raise NotImplementedError


class Words(Struct):
    pass


class Floats(Struct):
    element = "f64"


class Float32x4(float):
    """A SIMD vector of four 32-bit floats. A `float` converts to one by filling every lane."""


class Float32x4s(Struct):
    element = "f32x4"


class Float32s(Struct):
    element = "f32"


class Int32s(Struct):
    element = "i32"


class Bytes(Struct):
    element = "u8"


@intrinsic(b"\x00")
def trap() -> None:
    """Abort the call from the host."""


@intrinsic(b"\x88")
def shift_right_unsigned(number: int, bit_count: int) -> int:
    raise NotImplementedError


@intrinsic(b"\x54")
def is_below_unsigned(left: int, right: int) -> bool:
    raise NotImplementedError


@intrinsic(b"\xc4")
def extend_low_half(number: int) -> int:
    """Sign-extend the low 32 bits of `number`."""
    raise NotImplementedError


@intrinsic(b"\x9f")
def compute_square_root(number: float) -> float:
    raise NotImplementedError


@intrinsic(b"\xfd\xe3\x01")
def compute_lane_roots(vector: Float32x4 | float) -> Float32x4:
    raise NotImplementedError


@intrinsic(b"\xfd\xeb\x01")
def select_lane_maxima(left: Float32x4 | float, right: Float32x4 | float) -> Float32x4:
    raise NotImplementedError


@intrinsic(b"\xfd\x44\xfd\x4e")
def keep_lanes_if_greater(
    vector: Float32x4 | float, left: Float32x4 | float, right: Float32x4 | float
) -> Float32x4:
    """Return `vector`, with 0 in each lane where `left` is not greater than `right`."""
    raise NotImplementedError


@intrinsic(b"\xbd")
def to_bits(number: float) -> int:
    raise NotImplementedError


@intrinsic(b"\xbf")
def from_bits(bits: int) -> float:
    raise NotImplementedError


class Int32(int):
    """An intrinsic's 32-bit operand. Any `int` is converted to it."""


@intrinsic(b"\xfc\x0a\x00\x00")
def copy_memory(destination: Int32 | int, source: Int32 | int, byte_count: Int32 | int) -> None:
    pass


@intrinsic(b"\xfc\x0b\x00")
def fill_memory(destination: Int32 | int, byte: Int32 | int, byte_count: Int32 | int) -> None:
    pass


@intrinsic(b"\x40\x00\xac")
def grow_memory(page_count: Int32 | int) -> int:
    """Add `page_count` pages of 64 KiB. Return the previous page count, or -1 on failure."""
    raise NotImplementedError


@external
def call_host(request: int, address: int, count: int) -> int:
    """Call the module's one import."""
    raise NotImplementedError
