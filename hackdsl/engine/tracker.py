"""The turn order of a scene whose states loop over roster rows."""

from typing import NamedTuple

from hackdsl.engine.json_types import TrackerEntry
from hackdsl.engine.rulings import UNKNOWN, try_evaluate
from hackdsl.ir.plan import Branch, Choice
from hackdsl.ir.scopes import Loop
from hackdsl.ir.slots import can_see
from hackdsl.ir.subgames import is_in_progress, list_enclosing_subgames
from hackdsl.ir.terms import Term
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine


class _TurnLoop(NamedTuple):
    loop: Loop
    source: Term  # The expression after `in`.
    guard: Term | None  # The state's `when`.
    subgames: list[str]  # Those that contain the state.


class Tracker:
    def __init__(self, machine: Machine, rows: list[str]) -> None:
        self._machine = machine
        self._turn_loops: dict[Loop, _TurnLoop] = {}
        self._rows = rows
        for block in machine.plan.blocks if rows else ():
            if isinstance(choice := block.terminator, Choice) and choice.is_for_actions:
                for loop in machine.scopes.list_loops(block)[:1]:
                    if (names := loop.item_slot.type.names) and names.issubset(rows):
                        test = loop.body.terminator
                        has_guard = isinstance(test, Branch) and test.then.origin is not None
                        self._turn_loops[loop] = _TurnLoop(
                            loop,
                            machine.scopes.find_source(loop),
                            test.test.term if has_guard and isinstance(test, Branch) else None,
                            list_enclosing_subgames(machine.plan, block.index),
                        )

        self.is_empty = not self._turn_loops

    def find_active_loop(self, block_index: int, seat: str | None) -> Loop | None:
        """Return the turn loop that encloses the block, if `seat` may know its current item."""
        if self.is_empty:
            return None
        block = self._machine.plan.blocks[block_index]
        loop = next(iter(self._machine.scopes.list_loops(block)), None)
        is_visible = loop and can_see(seat, loop.item_slot.audience)
        return loop if is_visible and loop in self._turn_loops else None

    def list_entries(
        self, frame: Frame, seat: str | None, active_loop: Loop | None
    ) -> list[TrackerEntry]:
        """Return each creature in turn order. One that would be skipped is marked `fallen`."""

        def evaluate(term: Term, item_frame: Frame) -> object:
            is_visible = all(can_see(seat, slot.audience) for slot in term.uses.tainting_reads)
            return try_evaluate(self._machine, term, item_frame) if is_visible else UNKNOWN

        can_act: dict[str, bool] = {}
        turn_loops = [
            turn_loop
            for turn_loop in self._turn_loops.values()
            if all(is_in_progress(self._machine.plan, name, frame) for name in turn_loop.subgames)
        ]
        name_sets = [turn_loop.loop.item_slot.type.names for turn_loop in turn_loops]
        for loop, source, guard, _ in turn_loops:
            # A loop over part of another loop's creatures, such as a rest, is not the turn order.
            if any(loop.item_slot.type.names < names for names in name_sets):
                continue
            current_items = evaluate(source, frame)
            round_items = evaluate(loop.items, frame) if loop == active_loop else current_items
            candidates = [row for row in self._rows if row in loop.item_slot.type.names]
            ordered_items = round_items if isinstance(round_items, tuple) else ()
            for name in dict.fromkeys([*ordered_items, *candidates]):
                item_frame = frame.copy()
                item_frame[loop.item_slot.index] = name
                is_listed = not isinstance(current_items, tuple) or name in current_items
                is_able = is_listed and not (guard and evaluate(guard, item_frame) is False)
                can_act[name] = can_act.get(name, False) or is_able
        return [{"name": name, "fallen": not is_able} for name, is_able in can_act.items()]
