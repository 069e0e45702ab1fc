"""The host's side of a kernel: its memory, its values, its requests and its work."""

import struct
import sys
import weakref
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from hackdsl import limits
from hackdsl.diagnostics import Span
from hackdsl.ir.types import UNKNOWN, Type
from hackdsl.limits import Budget
from hackdsl.solver.kernel.routines import memory, words
from hackdsl.solver.kernel.routines.code_tables import BUCKET_BYTES, INITIAL_BUCKET_BITS, CodeTable
from hackdsl.solver.kernel.routines.game import RUN
from hackdsl.solver.kernel.routines.memory import LISTS, MEMO, REGISTERS, Entry, Table, Vector
from hackdsl.solver.results import RollLimitError, StateLimitError, UnsupportedProblemError
from hackdsl.values import Bag, Pool, Record, Value
from hackdsl.wasm.hosting import Export
from hackdsl.wasm.language import WORD_BYTES, Struct
from hackdsl.wasm.linking import Linker
from hackdsl.wasm.translation import Routine

if sys.platform == "emscripten":
    from hackdsl.wasm.pyodide_store import PyodideStore as NativeStore
else:
    from hackdsl.wasm.wasmtime_store import WasmtimeStore as NativeStore

Handler: TypeAlias = Callable[[Sequence[int]], int]
StructType = TypeVar("StructType", bound=Struct)

TICKS_PER_UNIT = 700
# Each unit of the budget allows this much memory, which is about 1 GB by default.
BYTES_PER_UNIT = 52
_MIN_HEAP_BYTES, _MAX_HEAP_BYTES = 2**28, 2**32 - 2**26
_POLL_TICKS, _UNITS_PER_REQUEST = 20_000_000, 40
_SEQUENCE_CLASSES: dict[str, Any] = {"pool": Pool, "symbols": Bag}
_BASE_EXPORTS = memory.allocate_bytes, memory.grow_table, memory.drop_entries, words.intern_lists


class _Checkpoint(NamedTuple):
    heap_top: int
    table_headers: list[bytes]
    atom_count: int


class Heap:
    """One linear memory, which any number of modules share."""

    def __init__(self, budget: Budget, is_limited: bool = True) -> None:
        """If `is_limited`, the size of the memory is limited in proportion to `budget`."""
        self.budget = budget
        self.spans: list[Span] = []  # By `Registers.span_index`.
        self._handlers: list[Handler] = [
            lambda _: self._charge_work(),
            self._discard_memory,
            partial(_raise_error, StateLimitError),
            partial(_raise_error, limits.MOVE_WORK.make_error),
            partial(_raise_error, StateLimitError),
            partial(_raise_error, RollLimitError),
            partial(_raise_error, UnsupportedProblemError),
        ]
        self._atoms: list[Value] = [None]
        self._words: dict[Value, int] = {None: words.NONE}
        self._charged_ticks = 0
        self._checkpoint: _Checkpoint | None = None
        # The store outlives its host function's references, so a strong one would leak it.
        self.store = NativeStore(partial(_serve_request, weakref.ref(self)), memory.HEAP_BASE)
        heap_bytes = max(_MIN_HEAP_BYTES, BYTES_PER_UNIT * budget.limit.maximum)
        self.set_fields(
            REGISTERS,
            stack_top=memory.STACK_BASE,
            heap_top=memory.HEAP_BASE,
            heap_end=memory.HEAP_BASE,
            heap_limit=min(heap_bytes, _MAX_HEAP_BYTES) if is_limited else _MAX_HEAP_BYTES,
        )
        self._base = self._load_library(_BASE_EXPORTS)
        for table in (LISTS, MEMO):
            self._base["grow_table"](table)

    def link_module(self, linker: Linker, exports: Sequence[Routine]) -> Mapping[Routine, Export]:
        """Compile `exports`, and return a function for each that also charges its work."""
        return self._wrap_exports(self.store.instantiate(linker.encode_module(exports)), exports)

    def link_library(self, *exports: Routine) -> Mapping[Routine, Export]:
        """Do the same for routines that need no bindings, and are therefore cached."""
        return self._wrap_exports(self._load_library(exports), exports)

    def _load_library(self, exports: Sequence[Routine]) -> Mapping[str, Export]:
        return self.store.instantiate(_encode_library(*exports), exports[0].__name__)

    def _wrap_exports(
        self, functions: Mapping[str, Export], exports: Sequence[Routine]
    ) -> Mapping[Routine, Export]:
        self.discard_checkpoint()
        return {export: partial(self._call, functions[export.__name__]) for export in exports}

    def _call(self, export: Export, *args: int) -> Any:
        self._charge_work()
        try:
            result = export(*args)
        except BaseException as error:
            is_trial = self.get_field(RUN, "is_trial")
            self.set_fields(REGISTERS, stack_top=memory.STACK_BASE, move_work=0)
            self.set_fields(RUN, is_trial=0)
            if is_trial and getattr(error, "code", "limit") != "limit":
                # The closures count a move whose trial fails as legal. The kernel cannot resume.
                raise UnsupportedProblemError from None
            raise
        self._charge_work()
        return result

    def _charge_work(self) -> int:
        ticks = self.get_field(REGISTERS, "work")
        units = (ticks - self._charged_ticks) // TICKS_PER_UNIT
        self._charged_ticks += units * TICKS_PER_UNIT
        allowance = TICKS_PER_UNIT * max(1, self.budget.remaining - units)
        self.set_fields(REGISTERS, next_poll=ticks + min(_POLL_TICKS, allowance))
        self.budget.charge_work(units)
        return 0

    def _discard_memory(self, args: Sequence[int]) -> int:
        self.store.discard(*args)
        return 0

    def compute_work_limit(self, units: int) -> int:
        """Return the value of `Registers.work` after `units` more units of work."""
        return min(self.get_field(REGISTERS, "work") + units * TICKS_PER_UNIT, 2**62)

    def register_request(self, handler: Handler) -> int:
        self._handlers.append(handler)
        return len(self._handlers) - 1

    def serve_request(self, request: int, address: int, count: int) -> int:
        self.budget.charge_work(_UNITS_PER_REQUEST)
        return self._handlers[request](self.read_words(address, count))

    def read_words(self, address: int, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}q", self.store.read(address, count * WORD_BYTES))

    def read_floats(self, address: int, count: int) -> tuple[float, ...]:
        return struct.unpack(f"<{count}d", self.store.read(address, count * WORD_BYTES))

    def write_words(self, address: int, content: Sequence[int | float]) -> None:
        """Write each `int` as a word, and each `float` as a double."""
        codes = "".join(["d" if isinstance(item, float) else "q" for item in content])
        self.store.write(address, struct.pack(f"<{codes}", *content))

    def get_field(self, address: Struct, name: str) -> int:
        return self.read_words(address + address.get_offset(name), 1)[0]

    def set_fields(self, address: Struct, **values: int | float) -> None:
        for name, value in values.items():
            self.write_words(address + address.get_offset(name), [value])

    def read_entry(self, address: int) -> tuple[int, ...]:
        return self.read_words(address + Entry.get_offset(), self.read_words(address, 1)[0])

    def read_vector(self, vector: Vector) -> bytes:
        data, byte_count = self.read_words(vector, 2)
        return self.store.read(data, byte_count)

    def read_vector_words(self, vector: Vector) -> tuple[int, ...]:
        data, byte_count = self.read_words(vector, 2)
        return self.read_words(data, byte_count // WORD_BYTES)

    def allocate_bytes(self, byte_count: int) -> int:
        address, heap_end = self.read_words(REGISTERS + REGISTERS.get_offset("heap_top"), 2)
        byte_count = (byte_count + 7) & -8
        if address + byte_count > heap_end:
            return int(self._base["allocate_bytes"](byte_count))
        self.set_fields(REGISTERS, heap_top=address + byte_count)  # A call costs 20 times as much.
        return address

    def allocate_copy(self, content: bytes | memoryview) -> int:
        address = self.allocate_bytes(len(content))
        self.store.write(address, content)
        return address

    def allocate_words(self, content: Sequence[int | float]) -> int:
        address = self.allocate_bytes(len(content) * WORD_BYTES)
        self.write_words(address, content)
        return address

    def allocate_struct(self, struct_type: type[StructType], **values: int | float) -> StructType:
        return struct_type(self.allocate_words(struct_type.list_fields(values)))

    def allocate_code_table(self) -> CodeTable:
        byte_count = BUCKET_BYTES << INITIAL_BUCKET_BITS
        buckets, shift = self.allocate_bytes(byte_count), 64 - INITIAL_BUCKET_BITS
        return self.allocate_struct(CodeTable, buckets=buckets, byte_count=byte_count, shift=shift)

    def encode_value(self, value: Value) -> int:
        if isinstance(value, int) and -(2**31) <= value < 2**31:
            return int(value)
        if (word := self._words.get(value)) is None:
            word = self._words[value] = self._encode_new_value(value)
        return word

    def encode_values(self, values: Collection[Value]) -> list[int]:
        """Return the word of each value. Their new lists are interned a level at a time."""
        tuples = dict.fromkeys(value for value in values if isinstance(value, tuple))
        lists = [value for value in tuples if value not in self._words]
        if lists:
            items = iter(self.encode_values([item for value in lists for item in value]))
            self._intern_lists(lists, items)
        return list(map(self.encode_value, values))

    def _intern_lists(self, lists: Sequence[tuple[Value, ...]], items: Iterator[int]) -> None:
        content = [word for value in lists for word in (len(value), *islice(items, len(value)))]
        address = self.get_field(REGISTERS, "stack_top")
        if address + WORD_BYTES * len(content) > memory.HEAP_BASE:
            address = self.allocate_bytes(WORD_BYTES * len(content))
        self.write_words(address, content)
        self._base["intern_lists"](address, len(lists))
        self._words.update(zip(lists, self.read_words(address, len(lists)), strict=True))

    def _encode_new_value(self, value: Value) -> int:
        if isinstance(value, tuple):
            return self.encode_values([value])[0]
        if not isinstance(value, str):
            numerator, denominator = int(value.numerator), int(value.denominator)
            if -(2**31) <= numerator < 2**31 and denominator < words.DENOMINATOR_LIMIT:
                return numerator if denominator == 1 else denominator << 32 | numerator % 2**32
        self._atoms.append(value)
        return words.NONE + len(self._atoms) - 1

    def decode_word(self, word: int, value_type: Type = UNKNOWN) -> Value:
        """Return the value of `word`. `value_type` tells a boolean, pool, bag or record apart."""
        tag, low_half = divmod(word, 2**32)
        if tag <= 0:
            return bool(word) if value_type.kind == "truth" else word
        if tag == words.ATOM_TAG:
            return self._atoms[low_half]
        if tag != words.LIST_TAG:
            return Fraction((low_half + 2**31) % 2**32 - 2**31, tag)
        items = self.read_entry(low_half)
        if value_type.kind == "record":
            names, types = self.decode_word(items[0]), value_type.fields
            fields = zip(items[1:], (types.get(name, UNKNOWN) for name in names), strict=True)
            return Record([names, *[self.decode_word(*field) for field in fields]])
        item_type = value_type.item if value_type.kind == "list" else UNKNOWN
        sequence_class = _SEQUENCE_CLASSES.get(value_type.kind, tuple)
        return sequence_class([self.decode_word(item, item_type) for item in items])

    def ensure_checkpoint(self) -> int:
        """Return the address from which `roll_back` frees memory."""
        if self._checkpoint is None:
            headers = [self.store.read(table, Table.get_offset()) for table in (LISTS, MEMO)]
            heap_top = self.get_field(REGISTERS, "heap_top")
            self._checkpoint = _Checkpoint(heap_top, headers, len(self._atoms))
        return self._checkpoint.heap_top

    def discard_checkpoint(self) -> None:
        """Keep all that has been allocated. Call this after allocating anything that must last."""
        self._checkpoint = None

    def roll_back(self) -> None:
        """Free all that was allocated since the checkpoint, and clear the frame."""
        assert self._checkpoint
        heap_top, headers, atom_count = self._checkpoint
        for table, header in zip((LISTS, MEMO), headers, strict=True):
            self.store.write(table, header)
            self._base["drop_entries"](table, heap_top)
        self.store.write(heap_top, bytes(self.get_field(REGISTERS, "heap_top") - heap_top))
        self.store.write(memory.FRAME_BASE, bytes(memory.STACK_BASE - memory.FRAME_BASE))
        self.set_fields(REGISTERS, heap_top=heap_top)
        del self._atoms[atom_count:]
        self._words = {atom: words.NONE + index for index, atom in enumerate(self._atoms)}


@cache
def _encode_library(*exports: Routine) -> bytes:
    return Linker({}).encode_module(exports)


def _serve_request(heap: "weakref.ref[Heap]", request: int, address: int, count: int) -> int:
    live_heap = heap()
    assert live_heap
    return live_heap.serve_request(request, address, count)


def _raise_error(make_error: Callable[[], Exception], args: Sequence[int]) -> NoReturn:
    raise make_error()
