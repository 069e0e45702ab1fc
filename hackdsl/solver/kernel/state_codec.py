"""Lay out the bit fields of each block's state codes, and emit the code that packs them.

A layout is only a guess at what the columns will hold. A state that does not fit it is interned.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Slot
from hackdsl.ir.types import Type
from hackdsl.solver.kernel.routines import states, words
from hackdsl.solver.kernel.routines.game import BLOCK_BYTES, BlockInfo
from hackdsl.solver.kernel.routines.memory import Vector
from hackdsl.solver.kernel.terms import TermEmitter, emit_load, emit_store, emit_switch
from hackdsl.util.memo import Memo
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Local, emit_i64

_CODE_BITS, _MIN_SHARED_BITS, _MAX_SHARED_BITS = 63, 5, 32


class KeyLayout(NamedTuple):
    slots: Sequence[Slot]
    counters: Sequence[Slot]


class _Column(NamedTuple):
    address: int
    saturation: tuple[int, int] | None
    values: range | None  # The words that it is expected to hold, if they are known.
    is_indexed: bool  # Whether its field holds an index in the dictionary, and not the word.


class Field(NamedTuple):
    column: _Column
    base: int  # The value that is stored as 0.
    shift: int
    bit_count: int

    def extract(self, code: int) -> int:
        return code >> self.shift & (1 << self.bit_count) - 1


class StateCodec:
    """`keys` has each block at which a state can stop, and `blocks` is their table."""

    def __init__(
        self,
        plan: Plan,
        terms: TermEmitter,
        keys: Mapping[int, KeyLayout],
        saturations: Mapping[Slot, tuple[int, int]],
        blocks: BlockInfo,
    ) -> None:
        self._plan, self._terms, self._keys = plan, terms, keys
        self._saturations, self._blocks = saturations, blocks
        self._bounds = {var.slot: var.bounds for var in plan.vars.values() if var.bounds}
        self._indexes = terms.heap.allocate_code_table()
        self._words = terms.heap.allocate_struct(Vector)
        self._columns = Memo(lambda slot: list(self._iter_columns(slot)))
        # The bits of a packed code that hold 1 more than its block's index.
        self.block_mask = (1 << len(plan.blocks).bit_length()) - 1
        # By block, unless its columns cannot fit in a word.
        self.fields = {
            index: fields
            for index, key in keys.items()
            if (fields := self._lay_out_fields(key.slots)) is not None
        }

    def _iter_columns(self, slot: Slot) -> Iterator[_Column]:
        layout = self._terms.layout
        is_flat = slot in layout.flat_records
        types = list(slot.type.fields.values()) if is_flat else [slot.type]
        ranges: Sequence[range | None] = [None] * len(types)
        with suppress(*EVALUATION_ERRORS):
            if (bounds := self._bounds.get(slot)) and not any(end.uses.reads for end in bounds):
                lows, highs = (self._terms.sites.evaluate_constant(end, {}) for end in bounds)
                pairs = zip(lows[1:], highs[1:], strict=True) if is_flat else [(lows, highs)]
                ranges = [range(low, high + 1) for low, high in pairs]
        for address, value_type, values in zip(
            layout.list_columns(slot), types, ranges, strict=True
        ):
            is_indexed = value_type.kind not in ("number", "truth", "option")
            is_small = values and max(-values.start, values.stop) < 2**31
            values = values if is_small else self._list_words(value_type, slot.kind == "var")
            yield _Column(address, self._saturations.get(slot), values, is_indexed)

    def _list_words(self, value_type: Type, may_be_none: bool) -> range | None:
        if value_type.kind == "option" and value_type.names:
            atoms = list(map(self._terms.heap.encode_value, sorted(value_type.names)))
            return range(words.NONE if may_be_none else min(atoms), max(atoms) + 1)
        return range(2) if value_type.kind == "truth" else None

    def _lay_out_fields(self, slots: Sequence[Slot]) -> list[Field] | None:
        """The columns with no known range share the bits that the others leave."""
        columns = [column for slot in slots for column in self._columns[slot]]
        known_bits = [(len(column.values) - 1).bit_length() for column in columns if column.values]
        shift, shared_count = self.block_mask.bit_length(), len(columns) - len(known_bits)
        spare_bits = _CODE_BITS - shift - sum(known_bits)
        if spare_bits < _MIN_SHARED_BITS * shared_count:
            return None
        fields, shared_bits = [], min(_MAX_SHARED_BITS, spare_bits // max(1, shared_count))
        for column in columns:
            if column.values:
                base, bit_count = column.values.start, (len(column.values) - 1).bit_length()
            else:
                base, bit_count = 0 if column.is_indexed else -(1 << shared_bits - 2), shared_bits
            fields.append(Field(column, base, shift, bit_count))
            shift += bit_count
        return fields

    def emit_encode_state(self, terms: TermEmitter, block_index: Local) -> Code:
        """Emit for the program of `terms`. Only this codec's own adds to the dictionary."""
        code, overflow, value = Local(), Local(), Local()

        def emit_arm(index: int, fields: Sequence[Field]) -> Code:
            arm: Code = [emit_i64(index + 1), code.set(), emit_i64(0), overflow.set()]
            for column, base, shift, bit_count in fields:
                word = emit_load(column.address)
                if column.saturation:
                    word = terms.call(states.saturate_word, word, *column.saturation)
                if column.is_indexed:
                    is_own: Code = [wasm.emit_i32(terms is self._terms)]
                    word = terms.call(
                        states.find_word_index, word, self._indexes, self._words, is_own
                    )
                arm += [*word, emit_i64(base) + wasm.I64_SUB, value.set()]
                arm += [value.get(), emit_i64(shift) + wasm.I64_SHL, code.get(), wasm.I64_OR]
                arm += [code.set(), value.get(), emit_i64(bit_count) + wasm.I64_SHR_U]
                arm += [overflow.get(), wasm.I64_OR, overflow.set()]
            return [*arm, overflow.get(), wasm.I64_EQZ, *wasm.emit_if([code.get(), wasm.RETURN])]

        arms = {
            index: emit_arm(index, fields)
            for index, fields in self.fields.items()
            if terms is self._terms or self._plan.blocks[index].moves
        }
        block: Code = [block_index.get(), emit_i64(BLOCK_BYTES) + wasm.I64_MUL]
        block.append(emit_i64(self._blocks) + wasm.I64_ADD)
        packing = emit_switch([block_index.get()], arms, wasm.VOID, [])
        return packing + terms.call(states.intern_state, block, [block_index.get()])

    def emit_decode_state(self, code: Local) -> Code:
        terms = self._terms

        def emit_arm(key: KeyLayout, fields: Sequence[Field]) -> Code:
            arm: Code = []
            for column, base, shift, bit_count in fields:
                word: Code = [code.get(), emit_i64(shift) + wasm.I64_SHR_U]
                word += [emit_i64(2**bit_count - 1) + wasm.I64_AND + emit_i64(base) + wasm.I64_ADD]
                if column.is_indexed:
                    word = terms.call(states.get_indexed_word, word, self._words)
                arm += emit_store(column.address, word)
            for slot in key.counters:
                arm += emit_store(terms.layout.get_address(slot), [emit_i64(0)])
            return arm

        arms = {
            index + 1: emit_arm(self._keys[index], fields) for index, fields in self.fields.items()
        }
        block: Code = [code.get(), emit_i64(self.block_mask) + wasm.I64_AND]
        restoring = terms.call(states.restore_interned_state, [code.get()])
        unpacking = emit_switch(block, arms, wasm.VOID, [])
        return [code.get(), emit_i64(0) + wasm.I64_LT_S, *wasm.emit_if(restoring, unpacking)]

    def split_code(self, code: int) -> tuple[int, Sequence[int]]:
        """Return the block of a state, and a number that stands for each of its columns."""
        if code < 0:
            block_index, *columns = self._terms.heap.read_entry(-code)
            return block_index, columns
        block_index = (code & self.block_mask) - 1
        return block_index, [field.extract(code) for field in self.fields[block_index]]
