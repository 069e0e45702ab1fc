"""Canonicalise a record var whose entries are all overwritten before they are read.

Last round's moves are an example. Entries are assigned one at a time, in loops, so liveness
analysis keeps such a var. Path-sensitive constant propagation resolves those loops.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

from hackdsl.diagnostics import HackdslError
from hackdsl.ir.constructs import as_entry, match_entry_update, strip_range_clamp
from hackdsl.ir.plan import Block, Branch, Finish, Switch, collect_choices
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.terms import Apply, Load, Term
from hackdsl.runtime.host import Frame, NoDiceHost
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.values import Value

_Constants: TypeAlias = dict[Slot, Value]

_UNKNOWN = object()
_MAX_STEPS = 3_000


class _OldEntryReadError(Exception):
    pass


class StaleEntryAnalysis:
    def __init__(self, machine: EnumeratingMachine, observed_slots: Slots = NO_SLOTS) -> None:
        """`observed_slots` holds the vars that are read at every player choice."""
        self._machine, self._observed_slots = machine, observed_slots
        plan = machine.plan
        records = {var.slot for var in plan.vars.values() if var.slot.type.kind == "record"}
        self._records = {slot.index: slot for slot in records}
        self._flags = {
            choice.pending_flag.index: choice.pending_flag
            for choice in collect_choices(plan.blocks)
            if choice.pending_flag
        }
        self._candidates: dict[int, tuple[list[Slot], list[int]]] = {}
        self._stale_indices: dict[Value, list[int]] = {}
        self._canonical_values: dict[int, Value] = {}

    def canonicalise_frame(self, frame: Frame, block_index: int) -> None:
        """Replace the value of each stale var in `frame` with its canonical value."""
        if block_index not in self._candidates:
            live = self._machine.live_indexes[block_index]
            records = [
                self._records[slot_index] for slot_index in live if slot_index in self._records
            ]
            self._candidates[block_index] = (
                records,
                [slot_index for slot_index in live if slot_index in self._flags],
            )
        records, flags = self._candidates[block_index]
        if not records:
            return
        key = block_index, *[frame[slot_index] for slot_index in flags]
        if key not in self._stale_indices:
            constants = {self._flags[slot_index]: frame[slot_index] for slot_index in flags}
            self._stale_indices[key] = [
                slot.index for slot in records if self._is_stale(slot, block_index, constants)
            ]
        for slot_index in self._stale_indices[key]:
            if frame[slot_index] is not None:
                frame[slot_index] = self._canonical_values.setdefault(slot_index, frame[slot_index])

    def _is_stale(self, slot: Slot, block_index: int, constants: _Constants) -> bool:
        worklist = [
            (self._machine.plan.blocks[block_index], frozenset(slot.type.fields), constants)
        ]
        visited: set[Value] = set()
        try:
            for block, old_keys, values in worklist:
                live = self._machine.live_indexes[block.index]
                values = {
                    constant_slot: value
                    for constant_slot, value in values.items()
                    if constant_slot.index in live
                }
                key = block, old_keys, frozenset(values.items())
                if old_keys and slot.index in live and key not in visited:
                    visited.add(key)
                    self._machine.budget.charge_work(20)
                    if len(visited) > _MAX_STEPS:
                        return False
                    worklist += self._transfer_block(block, slot, old_keys, values)
        except _OldEntryReadError:
            return False
        return True

    def _transfer_block(
        self, block: Block, slot: Slot, old_keys: frozenset[str], constants: _Constants
    ) -> Iterator[tuple[Block, frozenset[str], _Constants]]:
        for statement in block.statements:
            is_stored = statement.slot is slot
            if is_stored and (
                change := match_entry_update(slot, strip_range_clamp(statement.term))
            ):
                for operand in change:
                    self._check_reads(operand, slot, old_keys, constants)
                old_keys -= {self._evaluate_constant(change[0], constants)}
            else:
                self._check_reads(statement.term, slot, old_keys, constants)
                old_keys = frozenset() if is_stored else old_keys
            self._check_reads(statement.audience, slot, old_keys, constants)
            if statement.slot:
                constants[statement.slot] = self._evaluate_constant(statement.term, constants)
        terminator, plan = block.terminator, self._machine.plan
        terminal_terms = [plan.score, plan.measure] if isinstance(terminator, Finish) else []
        for term in (
            *block.get_terminator_terms(),
            *terminal_terms,
            *(move.audience for move in block.moves),
        ):
            self._check_reads(term, slot, old_keys, constants)
        if old_keys and block.moves and slot in self._observed_slots:
            raise _OldEntryReadError
        constants |= dict.fromkeys(block.arg_slots, _UNKNOWN)
        successors = block.get_successors()
        if isinstance(terminator, Branch | Switch):
            result = self._evaluate_constant(terminator.test.term, constants)
            if isinstance(terminator, Branch) and result is not _UNKNOWN:
                successors = [terminator.then if result else terminator.otherwise]
            elif isinstance(terminator, Switch) and result in terminator.targets:
                successors = [terminator.targets[result]]
        yield from ((successor, old_keys, constants) for successor in successors)

    def _check_reads(
        self, term: Term | None, slot: Slot, old_keys: frozenset[str], constants: _Constants
    ) -> None:
        """Raise `_OldEntryReadError` if `term` may read an entry of `slot` in `old_keys`."""
        if not old_keys or term is None or slot not in term.uses.reads:
            return
        match as_entry(term):
            case (Load(), key) if slot not in key.uses.reads:
                if self._evaluate_constant(key, constants) in (*old_keys, _UNKNOWN):
                    raise _OldEntryReadError
            case _ if isinstance(term, Apply):
                for arg in term.args:
                    self._check_reads(arg, slot, old_keys, constants)
            case _:
                raise _OldEntryReadError

    def _evaluate_constant(self, term: Term, constants: _Constants) -> Value:
        if term.uses.rolls_dice or any(
            constants.get(read_slot, _UNKNOWN) is _UNKNOWN for read_slot in term.uses.reads
        ):
            return _UNKNOWN
        frame = [NoDiceHost(), *self._machine.initial_frame[1:]]
        for slot in term.uses.reads:
            frame[slot.index] = constants[slot]
        with suppress(HackdslError):
            return self._machine.get_checked_code(term)(frame)
        return _UNKNOWN
