"""A ruling that changes a roster, which moves the position onto a recompiled plan."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hackdsl.diagnostics import MoveError, quote_text
from hackdsl.engine.events import Event
from hackdsl.engine.roll_annotations import AnnotatingMachine
from hackdsl.engine.roll_sites import list_roster_rows
from hackdsl.engine.rulings import (
    UNKNOWN,
    find_satisfied_preconditions,
    resume_after_ruling,
    try_evaluate,
)
from hackdsl.ir.plan import Block, Choice, Finish, Plan, Variable
from hackdsl.ir.scopes import Loop
from hackdsl.ir.slots import Audience, Slot
from hackdsl.ir.subgames import is_in_progress
from hackdsl.ir.terms import Load
from hackdsl.ir.types import Type
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.setup import Setting, Setup
from hackdsl.values import Record, Value


class CompiledScene(NamedTuple):
    """A scene with one version of its rosters."""

    setup: Setup
    machine: AnnotatingMachine
    changed_rosters: Sequence[Setting] = ()  # The rosters that rulings have changed.


@dataclass(frozen=True)
class ChangeRoster:
    """Commands for the same row are equal, so that they reuse its dice after an undo."""

    roster: str
    row: str
    fields: Mapping[str, Any] = field(compare=False)  # Those of the ruling event.
    record: Mapping[str, Any] = field(compare=False)
    audience: Audience = field(compare=False)
    previous_scene: CompiledScene = field(compare=False)
    scene: CompiledScene = field(compare=False)

    def run(self, machine: Machine, frame: Frame, block_index: int) -> int:
        old_machine, host = self.previous_scene.machine, frame[0]
        for name in old_machine.plan.subgames:
            if is_in_progress(old_machine.plan, name, frame):
                message = (
                    f"a roster cannot change while the subgame {quote_text(name)} is unfinished"
                )
                raise MoveError("bad-move", message, hint="change it once that has ended")
        satisfied = find_satisfied_preconditions(old_machine, frame, block_index)
        host.events.append(event := Event({"event": "ruling", **self.fields}, self.audience))
        migration = _Migration(old_machine, frame.copy(), machine, frame)
        frame[:] = self.scene.setup.make_frame(host)
        block = migration.migrate(old_machine.plan.blocks[block_index])
        block_index, choice = block.index, block.terminator
        if not isinstance(choice, Choice | Finish):
            event.consequences += (("go", block_index),)
        elif isinstance(choice, Choice) and try_evaluate(machine, choice.seat, frame) is None:
            message = f"the rules are waiting for {quote_text(self.row)} to move"
            raise MoveError("refused", message, hint="give the turn to another seat first")
        return resume_after_ruling(machine, frame, block_index, satisfied, event)


class _Migration:
    def __init__(
        self, old_machine: Machine, old_frame: Frame, machine: Machine, frame: Frame
    ) -> None:
        self._old_machine, self._old_frame = old_machine, old_frame
        self._machine, self._frame = machine, frame
        old_rows, rows = (set(list_roster_rows(each.plan)) for each in (old_machine, machine))
        self._added, self._removed = rows - old_rows, old_rows - rows
        self._old_slots = match_slots(old_machine.plan, machine.plan)

    def migrate(self, old_block: Block) -> Block:
        """Fill the new frame, and return the block that corresponds to `old_block`."""
        for slot, old_slot in self._old_slots.items():
            value = self._old_frame[old_slot.index]
            self._frame[slot.index] = conform_value(value, slot.type, self._removed)
        for name in self._machine.plan.rules.vars:
            self._migrate_var(self._machine.plan.vars[name])
        if isinstance(old_block.terminator, Finish):
            blocks = self._machine.plan.blocks
            return next(block for block in blocks if block.terminator == old_block.terminator)
        return self._migrate_choice(old_block)

    def _migrate_var(self, var: Variable) -> None:
        machine, frame, index = self._machine, self._frame, var.slot.index
        old_var, term = self._old_machine.plan.vars.get(var.slot.name), var.initialiser.term
        value, old_start, start = frame[index], UNKNOWN, UNKNOWN
        if not term.uses.rolls_dice:
            start = try_evaluate(machine, term, frame)
            if old_var:
                old_term = old_var.initialiser.term
                old_start = try_evaluate(self._old_machine, old_term, self._old_frame)
        elif not old_var or _mentions_any(var.slot.type, self._added):
            # The host repeats the results of existing rows, so only the new row rolls.
            machine.compile_statement(var.initialiser)(frame)
            start = frame[index]
        if start is not UNKNOWN:
            value = self._merge_value(value, old_start, start) if old_var else start
        frame[index] = value
        if var.bounds:
            low, high = (machine.get_checked_code(bound)(frame) for bound in var.bounds)
            frame[index] = _clamp_value(value, low, high)

    def _merge_value(self, value: Value, old_start: Value, start: Value) -> Value:
        """Return `value` with the new rows of `start`. A value still at its start follows it."""
        if isinstance(value, Record) and isinstance(start, Record):
            values = value.to_dict()
            old_starts = old_start.to_dict() if isinstance(old_start, Record) else {}
            return Record.from_fields(
                {
                    key: entry
                    if key in self._added
                    else self._merge_value(values[key], old_starts.get(key, UNKNOWN), entry)
                    for key, entry in start.to_dict().items()
                }
            )
        if value == old_start or (value is None and old_start in tuple(self._removed)):
            return start
        if type(value) is not tuple or type(start) is not tuple:
            return value
        items = list(value)
        for index, item in enumerate(start):
            if item in self._added and item not in items:
                predecessors = [earlier for earlier in start[:index] if earlier in items]
                items.insert(items.index(predecessors[-1]) + 1 if predecessors else 0, item)
        return tuple(items)

    def _migrate_choice(self, old_block: Block) -> Block:
        old_scopes, choice = self._old_machine.scopes, old_block.terminator
        assert isinstance(choice, Choice)
        dominators = old_scopes.list_dominators(old_block)
        slots = {slot for block in dominators for slot in block.arg_slots}
        slots |= {store.slot for block in dominators for store in block.statements if store.slot}
        slots = {slot for slot in slots if slot.kind != "var"}
        named_blocks = self._old_machine.plan.named_blocks
        state = next(name for name, block in named_blocks.items() if block is dominators[0])
        old_candidates, candidates = (
            _list_choice_blocks(machine, state, choice)
            for machine in (self._old_machine, self._machine)
        )
        is_intact = len(old_candidates) == len(candidates) and slots <= {*self._old_slots.values()}
        if not choice.is_for_actions:
            values = [self._old_frame[slot.index] for slot in slots]
            if not is_intact or any(row in values for row in self._removed):
                message = f"the move in progress in {quote_text(state)} depends on this roster"
                raise MoveError("refused", message, hint="finish or undo the move first")
        elif not is_intact or (choice.pending_flag and self._removed):
            return self._machine.plan.named_blocks[state]
        block = candidates[old_candidates.index(old_block)]
        loops = zip(
            old_scopes.list_loops(old_block), self._machine.scopes.list_loops(block), strict=False
        )
        for old_loop, loop in loops:
            self._migrate_loop(old_loop, loop)
            if self._old_frame[old_loop.item_slot.index] in self._removed:
                return self._machine.scopes.list_dominators(loop.body)[-1]
        return block

    def _migrate_loop(self, old_loop: Loop, loop: Loop) -> None:
        """Merge new rows into the loop's items, and keep its index after the same items."""
        machine, frame = self._machine, self._frame
        if isinstance(loop.items, Load):
            index = loop.items.slot.index
            source = try_evaluate(machine, machine.scopes.find_source(loop), frame)
            frame[index] = self._merge_value(frame[index], UNKNOWN, source)
        old_items = try_evaluate(self._old_machine, old_loop.items, self._old_frame)
        visited_items = old_items[: self._old_frame[old_loop.index_slot.index]]
        survivor_count = sum(item not in self._removed for item in visited_items)
        items = try_evaluate(machine, loop.items, frame)
        end_indexes = [index for index, item in enumerate(items, 1) if item not in self._added]
        frame[loop.index_slot.index] = [0, *end_indexes][min(survivor_count, len(end_indexes))]


def match_slots(old_plan: Plan, plan: Plan) -> dict[Slot, Slot]:
    """Map each slot of `plan` to the slot of `old_plan` that the same rule declares, if any."""
    groups: dict[object, tuple[list[Slot], list[Slot]]] = {}
    for side, slots in enumerate((plan.slots, old_plan.slots)):
        for slot in slots:
            key = slot.name, slot.kind, slot.span.start, slot.span.end
            groups.setdefault(key, ([], []))[side].append(slot)
    return {
        slot: old_slot
        for slots, old_slots in groups.values()
        if len(slots) == len(old_slots)
        for slot, old_slot in zip(slots, old_slots, strict=True)
    }


def _list_choice_blocks(machine: Machine, state: str, choice: Choice) -> list[Block]:
    """Return the copies of `choice` that inlining and unrolling made in `state`."""
    return [
        block
        for block in machine.plan.blocks
        if isinstance(block.terminator, Choice)
        and block.terminator.span == choice.span
        and machine.scopes.list_dominators(block)[:1] == [machine.plan.named_blocks[state]]
    ]


def conform_value(value: Value, value_type: Type, removed_rows: Collection[str]) -> Value:
    """Return `value` with the fields of `value_type`, and without `removed_rows`."""
    if isinstance(value, Record):
        fields = value.to_dict()
        return Record.from_fields(
            {
                name: conform_value(fields.get(name), field_type, removed_rows)
                for name, field_type in value_type.fields.items()
            }
        )
    if type(value) is tuple:
        items = (item for item in value if item not in removed_rows)
        return tuple(conform_value(item, value_type.item, removed_rows) for item in items)
    return None if value in removed_rows else value


def _mentions_any(value_type: Type, names: Collection[str]) -> bool:
    return not value_type.names.isdisjoint(names) or any(
        name in names or _mentions_any(component, names)
        for name, component in value_type.components
    )


def _clamp_value(value: Value, low: Value, high: Value) -> Value:
    if not isinstance(value, Record):
        return None if value is None else max(low, min(value, high))
    lows, highs = (
        bound.to_dict() if isinstance(bound, Record) else dict.fromkeys(value[0], bound)
        for bound in (low, high)
    )
    return Record.from_fields(
        {key: _clamp_value(entry, lows[key], highs[key]) for key, entry in value.to_dict().items()}
    )
