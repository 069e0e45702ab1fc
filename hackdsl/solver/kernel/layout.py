"""Where each slot is stored in a kernel's frame."""

from collections.abc import Iterable

from hackdsl.ir.constructs import match_entry_update
from hackdsl.ir.plan import Plan, Statement, collect_statements
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Const, MakeRecord
from hackdsl.runtime.host import Frame
from hackdsl.solver.kernel.heap import Heap
from hackdsl.solver.kernel.routines.memory import FRAME_BASE, STACK_BASE
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.values import Record
from hackdsl.wasm.language import WORD_BYTES


class FrameLayout:
    """A slot is one word. A record that is updated in place has a header and a word per field."""

    def __init__(self, heap: Heap, plan: Plan) -> None:
        self._heap = heap
        self._addresses: dict[Slot, int] = {}
        self.end = FRAME_BASE
        statements = [statement for statement in collect_statements(plan.blocks) if statement.slot]
        updated = {
            statement.slot: None
            for statement in statements
            if match_entry_update(statement.slot, statement.term)
        }
        for statement in statements:
            if not _stores_record(statement):
                updated.pop(statement.slot, None)
        # The word of each such record's field names.
        self.flat_records = {
            slot: heap.encode_value(tuple(slot.type.fields)) for slot in updated if slot
        }
        for slot in plan.slots:
            self.get_address(slot)

    def get_address(self, slot: Slot) -> int:
        if slot not in self._addresses:
            self._addresses[slot] = self.end
            field_count = len(slot.type.components) if slot in self.flat_records else 0
            self.end += WORD_BYTES * (1 + field_count)
            if self.end > STACK_BASE:
                raise UnsupportedProblemError
        return self._addresses[slot]

    def list_columns(self, slot: Slot) -> range:
        """Return the addresses of the words that hold the value of `slot`."""
        address = self.get_address(slot)
        if slot not in self.flat_records:
            return range(address, address + WORD_BYTES, WORD_BYTES)
        first = address + WORD_BYTES
        return range(first, first + WORD_BYTES * len(slot.type.components), WORD_BYTES)

    def write_frame(self, frame: Frame, slots: Iterable[Slot]) -> None:
        for slot in slots:
            values = [frame[slot.index]]
            if slot in self.flat_records:
                if values[0] is None or values[0][0] != tuple(slot.type.fields):
                    raise UnsupportedProblemError
                values = list(values[0][1:])
            words = list(map(self._heap.encode_value, values))
            self._heap.write_words(self.list_columns(slot).start, words)

    def read_frame(self, frame: Frame, slots: Iterable[Slot]) -> Frame:
        """Copy `slots` from the kernel to `frame`, and return it."""
        heap = self._heap
        for slot in slots:
            columns = self.list_columns(slot)
            words = heap.read_words(columns.start, len(columns))
            if slot in self.flat_records:
                values = map(heap.decode_word, words, slot.type.fields.values())
                frame[slot.index] = Record([tuple(slot.type.fields), *values])
            else:
                frame[slot.index] = heap.decode_word(words[0], slot.type)
        return frame


def _stores_record(statement: Statement) -> bool:
    term = statement.term
    is_record = isinstance(term, MakeRecord) or (isinstance(term, Const) and term.value is not None)
    return is_record or bool(match_entry_update(statement.slot, term))
