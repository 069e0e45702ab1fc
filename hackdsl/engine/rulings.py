"""The GM's rulings, and the repair of a pending choice whose preconditions a ruling changes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hackdsl.diagnostics import HackdslError
from hackdsl.engine.events import GM_ONLY, Event
from hackdsl.ir.plan import Block, Choice, Finish, Jump, Statement
from hackdsl.ir.scopes import Guard
from hackdsl.ir.slots import Slot
from hackdsl.ir.subgames import collect_named_blocks, list_enclosing_subgames
from hackdsl.ir.terms import Const, Term
from hackdsl.runtime.host import DiceNeededError, Frame, NoDiceHost
from hackdsl.runtime.machine import Machine
from hackdsl.values import Value, format_value, to_json

UNKNOWN = object()


class SetVar(NamedTuple):
    """A ruling that sets a var."""

    slot: Slot
    value: Value
    rechecks: bool = True  # False in a record from before save format 3.

    def run(self, machine: Machine, frame: Frame, block_index: int) -> int:
        slot, value, rechecks = self
        satisfied = find_satisfied_preconditions(machine, frame, block_index) if rechecks else set()
        frame[slot.index] = value
        fields = {
            "event": "ruling",
            "set": slot.name,
            "value": to_json(value),
            "text": format_value(value),
        }
        frame[0].events.append(event := Event(fields, slot.audience, ("set", slot, value)))
        return resume_after_ruling(machine, frame, block_index, satisfied, event)


class GoTo(NamedTuple):
    """A ruling that jumps to a state or outcome."""

    target: str

    def run(self, machine: Machine, frame: Frame, block_index: int) -> int:
        block_index = collect_named_blocks(machine.plan)[self.target].index
        fields = {"event": "ruling", "go": self.target}
        if title := machine.plan.rules.place_titles.get(self.target):
            fields["title"] = title
        frame[0].events.append(Event(fields, GM_ONLY, ("go", block_index)))
        return machine.advance(frame, block_index)


def try_evaluate(machine: Machine, term: Term, frame: Frame) -> Value:
    """Return the value of `term`, or `UNKNOWN` if it rolls or fails. `frame` is not modified."""
    with suppress(HackdslError, DiceNeededError):
        return machine.get_checked_code(term)([NoDiceHost(), *frame[1:]])
    return UNKNOWN


def find_satisfied_preconditions(machine: Machine, frame: Frame, block_index: int) -> set[object]:
    """Return the keys of the guards and `let` bindings that agree with `frame`.

    One that the rules themselves have invalidated since is no concern of a ruling.
    """
    return {
        key
        for key, _, precondition in _iter_preconditions(machine, block_index)
        if _evaluate_precondition(machine, frame, precondition)
        == (
            precondition.expected
            if isinstance(precondition, Guard)
            else precondition.slot and frame[precondition.slot.index]
        )
    }


def resume_after_ruling(
    machine: Machine, frame: Frame, block_index: int, satisfied: set[object], event: Event
) -> int:
    """End the game if a `once` holds, or else recheck the `satisfied` preconditions.

    Return the next yield point. Each store and jump is added to `event.consequences`.
    """
    plan = machine.plan
    if isinstance(plan.blocks[block_index].terminator, Finish):
        return block_index
    subgame_names = list_enclosing_subgames(plan, block_index)
    current_game = plan.subgames[subgame_names[-1]] if subgame_names else plan
    outcome_indexes = (
        current_game.named_blocks[name].index
        for name, condition in current_game.outcome_conditions.items()
        if machine.get_checked_code(condition)(frame)
    )
    target_index = next(outcome_indexes, None)
    if target_index is None:
        target_index = _recheck_preconditions(machine, frame, block_index, satisfied, event)
    if target_index != block_index:
        event.consequences += (("go", target_index),)
    return machine.advance(frame, target_index)


def _recheck_preconditions(
    machine: Machine, frame: Frame, block_index: int, satisfied: set[object], event: Event
) -> int:
    """Recompute bindings and retest guards, and return the block at which play continues."""

    def store(slot: Slot | None, value: Value) -> None:
        if slot and value is not UNKNOWN and frame[slot.index] != value:
            frame[slot.index] = value
            event.consequences += (("set", slot, value),)

    target_index = block_index
    for key, choice_block, precondition in _iter_preconditions(machine, block_index):
        if key not in satisfied:
            continue
        value = _evaluate_precondition(machine, frame, precondition)
        if not isinstance(precondition, Guard):
            store(precondition.slot, value)
        elif value is not UNKNOWN and bool(value) != precondition.expected:
            choice, exit_block = choice_block.terminator, precondition.exit_block
            assert isinstance(choice, Choice)
            if not (choice.pending_flag and machine.scopes.can_reach(exit_block, choice_block)):
                return exit_block.index
            # Only this seat leaves a `together` state, along with any action that it recorded.
            recording_block = choice.moves[0].target
            store(recording_block.statements[0].slot, None)
            store(choice.pending_flag, False)
            if choice_block.index == block_index and isinstance(
                jump := recording_block.terminator, Jump
            ):
                target_index = jump.target.index
    return target_index


def _evaluate_precondition(machine: Machine, frame: Frame, item: Statement | Guard) -> Value:
    return try_evaluate(machine, (item.test if isinstance(item, Guard) else item).term, frame)


def _iter_preconditions(
    machine: Machine, block_index: int
) -> Iterator[tuple[object, Block, Statement | Guard]]:
    """Yield each precondition of a state's choice, with a key and the choice block it belongs to.

    Keys are stable across roster changes. A pick has none, because its step is partly executed.
    """
    block = machine.plan.blocks[block_index]
    if not (isinstance(choice := block.terminator, Choice) and choice.is_for_actions):
        return
    targets = (
        [
            (machine.plan.blocks[index], _find_flag_block(machine, flag))
            for index, flag in machine.together_groups[choice.span]
        ]
        if choice.pending_flag
        else [(block, block)]
    )
    for choice_block, target in targets:
        assert isinstance(choice_block.terminator, Choice)
        seat = choice.pending_flag and choice_block.terminator.seat.get_structural_key()
        own_stores = [statement for statement in target.statements if statement.slot]
        for precondition in (*machine.scopes.iter_preconditions(target), *own_stores):
            if isinstance(precondition, Guard):
                yield (seat, precondition.test.span[1:]), choice_block, precondition
            elif _is_named_binding(precondition):
                yield (seat, precondition.span[1:]), choice_block, precondition


def _is_named_binding(statement: Statement) -> bool:
    slot, term = statement.slot, statement.term
    return bool(
        slot
        and slot.name
        and slot.kind != "var"
        and term.uses.reads
        and all(read.name for read in term.uses.reads)
    )


def _find_flag_block(machine: Machine, pending_flag: Slot) -> Block:
    """Return the block that sets `pending_flag`, at the end of that seat's step."""
    return next(
        block
        for block in machine.plan.blocks
        for statement in block.statements
        if statement.slot is pending_flag and isinstance(statement.term, Const)
        if statement.term.value is True
    )
