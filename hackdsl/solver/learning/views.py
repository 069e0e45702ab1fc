"""Choose the sources that describe a position or a move, and write them to a kernel."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from hackdsl.ir.plan import Move
from hackdsl.ir.slots import Slot, Slots
from hackdsl.ir.types import Type, make_option_type
from hackdsl.solver.kernel.program import Kernel
from hackdsl.solver.kernel.routines.words import MISSING
from hackdsl.solver.learning.roster_cells import RosterCells
from hackdsl.solver.learning.routines import features
from hackdsl.solver.learning.routines.features import Source
from hackdsl.solver.learning.routines.policy import POLICY, Policy
from hackdsl.util.memo import Memo
from hackdsl.values import Value
from hackdsl.wasm.language import WORD_BYTES

_MAX_SOURCES, _MAX_SELECTORS = 600, 4
# A larger record has totals and linear features, and a still larger one only the totals.
_MAX_PIECEWISE_FIELDS, _MAX_FIELDS = 24, 64
_SEAT_ADDRESS = POLICY + Policy.get_offset("seat")
_ENCODINGS = {"truth": features.FLAG, "number": features.PIECEWISE, "pool": features.MULTISET}


class _Source(NamedTuple):
    """The fields of a `Source`."""

    key: int
    encoding: int
    words: int
    reader: int = features.WORD
    is_boxed: bool = False
    selector: int = 0
    first_name: int = 0
    name_count: int = 0
    positions: int = 0
    dependents: int = 0


class _Selector(NamedTuple):
    """A word that names an entry of a record or a roster's row, or lists several."""

    label: Hashable
    address: int
    type: Type

    @property
    def names(self) -> frozenset[str]:
        return self.type.item.names if self.type.item.kind == "option" else frozenset()


def _hash_label(*label: Hashable) -> int:
    return crc32(repr(label).encode())


def _get_encoding(value_type: Type, is_ordered: bool = True) -> int:
    if value_type.kind == "list":
        return features.SEQUENCE if is_ordered else features.MULTISET
    return _ENCODINGS.get(value_type.kind, features.CATEGORY)


class ViewBuilder:
    """Each `build_` method returns the address of a view.

    `rule_sources` collects the key of each source that a rule could rank moves by, with the
    signs that are worth trying.
    """

    def __init__(self, kernel: Kernel, cells: RosterCells) -> None:
        self._heap, self._layout, self._cells = kernel.heap, kernel.layout, cells
        self.rule_sources: dict[int, tuple[int, ...]] = {}
        self._constants = Memo(self._allocate_values)
        self._position_tables = Memo(self._allocate_position_table)
        self._sources = Memo(lambda source: self._heap.allocate_struct(Source, **source._asdict()))
        self._views = Memo(self._allocate_view)

    def _allocate_values(self, values: tuple[Value, ...]) -> int:
        return self._heap.allocate_words(list(map(self._heap.encode_value, values)))

    def _allocate_position_table(self, names: tuple[str, ...]) -> tuple[int, int, int]:
        """Positions start at 1, as the first word of a record is its header."""
        table = {self._heap.encode_value(name): index for index, name in enumerate(names, 1)}
        words = range(min(table), max(table) + 1)
        content = [table.get(word, MISSING) for word in words]
        return words.start, len(words), self._heap.allocate_words(content)

    def _allocate_view(self, sources: tuple[_Source, ...]) -> int:
        addresses = [self._sources[source] for source in sources[:_MAX_SOURCES]]
        return self._heap.allocate_words([len(addresses), 0, *addresses])

    def _make_flag(self, *label: Hashable) -> _Source:
        return _Source(_hash_label(*label), features.FLAG, self._constants[1,])

    def _make_header(self, *label: Hashable) -> list[_Source]:
        """Return the sources of the output weights and the flag for an action or a block."""
        flag = self._make_flag(*label)
        return [flag._replace(key=flag.key - 1, encoding=features.OUTPUT_WEIGHTS), flag]

    def build_flag(self, label: str) -> int:
        """Return the address of a source that is always true."""
        return self._sources[self._make_flag(label)]

    def build_state_view(
        self,
        block_index: int | None,
        slots: Slots,
        seats: Iterable[str] = (),
        own_entries: Slots = frozenset(),
    ) -> int:
        """Describe `slots`, which of `seats` is choosing, and its `own_entries`."""
        ordered = _sort_slots(slots)
        selectors = [self._make_selector(slot.index, slot) for slot in ordered[::-1]]
        sources = self._make_header("block", block_index)
        seat = _Selector("seat", _SEAT_ADDRESS, make_option_type(seats))
        if len(seat.names) > 1:
            sources.append(_Source(_hash_label("seat"), features.CATEGORY, seat.address))
            selectors.append(seat)
        for slot in _sort_slots(own_entries):
            sources += self._select_entry(seat, slot)
        selectors = [selector for selector in selectors if selector.type.kind == "option"]
        cells = {}
        for selector in [selector for selector in selectors if selector.names][:_MAX_SELECTORS]:
            sources += self._select_entries(selector, ordered)
            cells[selector.address] = self._select_cells(selector)
        for slot in sorted(ordered, key=lambda slot: len(slot.type.components)):
            sources += self._describe_slot(slot)
        return self._views[
            tuple(self._attach_cells(source, cells.get(source.words, ())) for source in sources)
        ]

    def build_move_view(self, move: Move, slots: Slots) -> int:
        """Describe the action, its args, and what those select from `slots` and the rosters."""
        sources = self._make_header("action", move.name)
        self.rule_sources[sources[-1].key] = (1,)
        for position, param in enumerate(move.params):
            selector = self._make_selector((move.name, position), param.slot)
            encoding = _get_encoding(selector.type, is_ordered=False)
            arg = _Source(_hash_label(selector.label), encoding, selector.address)
            entries = list(self._select_entries(selector, _sort_slots(slots)))
            cells = self._select_cells(selector)
            sources += [self._attach_cells(arg, cells), *entries]
            for source in (arg, *entries, *cells):
                if source.encoding in (features.LINEAR, features.PIECEWISE):
                    self.rule_sources[source.key] = -1, 1
        return self._views[tuple(sources)]

    def _attach_cells(self, source: _Source, cells: tuple[_Source, ...]) -> _Source:
        return source._replace(dependents=self._views[cells]) if cells else source

    def _make_selector(self, label: Hashable, slot: Slot) -> _Selector:
        return _Selector(label, self._layout.get_address(slot), slot.type)

    def _describe_slot(self, slot: Slot) -> Iterator[_Source]:
        address, fields = self._layout.get_address(slot), slot.type.fields
        if slot.type.kind != "record":
            encoding = _get_encoding(slot.type, is_ordered=slot.kind != "arg")
            yield _Source(_hash_label(slot.index), encoding, address)
            return
        is_large = len(fields) > _MAX_PIECEWISE_FIELDS
        if is_large and all(field.kind in ("number", "truth") for field in fields.values()):
            for rows in self._cells.row_groups:
                if fields.keys() >= set(rows):
                    for reader in (features.ENTRY_SUM, features.ENTRY_COUNT):
                        key = _hash_label(slot.index, rows, reader)
                        source = self._read_record(slot, key, self._constants[rows,])
                        yield source._replace(reader=reader, encoding=features.LINEAR)
        for position, (name, field) in enumerate(
            fields.items() if len(fields) <= _MAX_FIELDS else ()
        ):
            key, encoding = _hash_label(slot.index, name), _get_encoding(field)
            if encoding == features.PIECEWISE and is_large:
                encoding = features.LINEAR
            if slot in self._layout.flat_records:
                yield _Source(key, encoding, address + WORD_BYTES * (1 + position))
            else:
                yield self._read_record(slot, key, self._constants[name,])._replace(
                    encoding=encoding
                )

    def _read_record(self, slot: Slot, key: int, selector_address: int) -> _Source:
        return _Source(
            key,
            features.PIECEWISE,
            self._layout.get_address(slot),
            features.ENTRY_SUM,
            slot not in self._layout.flat_records,
            selector_address,
            *self._position_tables[tuple(slot.type.fields)],
        )

    def _select_entry(self, selector: _Selector, slot: Slot) -> Iterator[_Source]:
        key, is_single = _hash_label(selector.label, slot.index), selector.type.kind == "option"
        if slot.type.kind == "record":
            types = [field for name, field in slot.type.components if name in selector.names]
            if types and (is_single or types[0].kind in ("number", "truth")):
                source = self._read_record(slot, key, selector.address)
                yield source._replace(encoding=_get_encoding(types[0])) if is_single else source
        elif is_single and slot.type.kind == "list" and slot.type.item.names & selector.names:
            address = self._layout.get_address(slot)
            yield _Source(
                key, features.LINEAR, address, features.ITEM_POSITION, True, selector.address
            )

    def _select_entries(self, selector: _Selector, slots: Sequence[Slot]) -> Iterator[_Source]:
        for slot in slots:
            yield from self._select_entry(selector, slot)

    def _select_cells(self, selector: _Selector) -> tuple[_Source, ...]:
        return tuple(
            self._read_cells(_hash_label(selector.label, column), cells, selector)
            for column, cells in self._cells.columns.items()
            if len({cells[name] for name in selector.names if name in cells}) > 1
        )

    def _read_cells(self, key: int, cells: Mapping[str, int], selector: _Selector) -> _Source:
        words, table = self._constants[0, *cells.values()], self._position_tables[tuple(cells)]
        return _Source(
            key, features.LINEAR, words, features.ENTRY_SUM, False, selector.address, *table
        )


def _sort_slots(slots: Slots) -> list[Slot]:
    return sorted(slots, key=lambda slot: slot.index)
