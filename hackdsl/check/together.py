"""Lower a state whose seats choose simultaneously.

The state is unrolled for each seat. Each choice is recorded, and the recorded actions run after all
seats have chosen.
"""

from typing import NamedTuple

from hackdsl.check.actions import check_choice
from hackdsl.check.context import collect_names
from hackdsl.check.expressions import Checker
from hackdsl.check.steps import StepEmitter
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.plan import Block, Jump, Origin, Refuse
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    Load,
    Reveal,
    Term,
    as_constant,
    make_comparison,
    make_literal,
    make_option,
    make_option_list,
    make_singleton_list,
)
from hackdsl.ir.types import BOOLEAN, TEXT, Type
from hackdsl.model.definitions import Binding, State, Step


class _RecordedChoice(NamedTuple):
    """The slots that record one seat's choice."""

    checker: Checker
    seat: Term
    action: Slot
    args: dict[str, list[Slot]]  # By action.


def _is_say_loop_invariant(step: Step, loop: Binding) -> bool:
    local_names = {binding.name.text for binding in (loop, *step.let)}
    return local_names.isdisjoint(collect_names(step.say)) and not (
        step.to or step.do or step.play or step.set
    )


class TogetherEmitter:
    def __init__(self, emitter: StepEmitter, origin: Origin, state: State) -> None:
        self._emitter, self._builder = emitter, emitter.builder
        self._origin, self._state, self._span = origin, state, origin.span
        self._entry_block = self._builder.create_block()

    def emit(self, checker: Checker, loop: Binding) -> None:
        builder, span = self._builder, self._span
        items = checker.require_kind(checker.check_option_list(loop.value), "list")
        sample_item = Const(None, items.span, items.type.item)
        if checker.require_kind(sample_item, "option", "a list of names").type.kind != "option":
            return
        builder.jump_to(self._entry_block)
        builder.jump_to(builder.create_block())
        step = self._state.step
        if step.say and _is_say_loop_invariant(step, loop):
            with self._emitter.enter_step(step, checker):
                builder.emit_say(checker.check_expr(step.say))
            step = step._replace(say=None)
        items, dispatch_block = builder.store_in_temporary(items), builder.create_loop_header()
        rank = {name: index for index, name in enumerate(checker.context.rules.seats)}
        names = sorted(items.type.item.names, key=lambda name: (rank.get(name, len(rank)), name))
        scopes = {
            name: checker.bind_alias(loop.name, make_option(name, loop.name.span)) for name in names
        }
        pending_flags = {
            name: self._emit_seat_step(step, scopes[name], name, items) for name in names
        }
        builder.jump_to(dispatch_block)
        recorded_choices = {
            name: self._emit_seat_choice(scopes[name], pending_flags[name], dispatch_block)
            for name in names
        }
        with self._emitter.emit_for_each(loop.name, items, checker) as (_, item, continue_block):
            blocks = {name: builder.create_block() for name in names}
            builder.emit_switch(Load(item, span), blocks)
            for name, block in blocks.items():
                builder.current_block = block
                self._emit_recorded_action(recorded_choices[name], continue_block)
        self._emitter.emit_pending_go(span)

    def _create_local(self, name: str, type: Type) -> Slot:
        """Create a slot that is cleared on entry to the state, so that no stale value remains."""
        slot = self._emitter.context.create_slot(name, "local", type, self._span)
        self._builder.prepend_store(self._entry_block, slot, Const(None, self._span))
        return slot

    def _copy_slot(self, slot: Slot) -> Slot:
        copy = self._create_local(slot.name, slot.type)
        copy.span = slot.span
        self._builder.emit_store(copy, Load(slot, slot.span), slot.span)
        return copy

    def _emit_seat_step(self, step: Step, checker: Checker, name: str, items: Term) -> Slot:
        """Emit the state's `step` for the item `name`.

        Return the slot that is true until its seat chooses.
        """
        builder, span = self._builder, self._span
        pending_flag, exit_block, body_checker = (
            self._create_local("", BOOLEAN),
            builder.create_block(),
            checker.create_child(),
        )
        if not isinstance(items, Const):
            builder.emit_guard(
                Apply(ops.IN, (make_option(name, span), items), BOOLEAN, span), exit_block
            )
        with self._emitter.emit_state_step(self._origin, step, body_checker, exit_block):
            checker.scope.local_slots.update(
                {
                    local_name: self._copy_slot(slot)
                    for local_name, slot in body_checker.scope.local_slots.items()
                }
            )
        builder.emit_store(pending_flag, make_literal(True, span), span)
        builder.jump_to(exit_block)
        return pending_flag

    def _emit_seat_choice(
        self, checker: Checker, pending_flag: Slot, dispatch_block: Block
    ) -> _RecordedChoice:
        builder, span = self._builder, self._span
        answered_block, next_block = builder.create_block(), builder.create_block()
        builder.emit_guard(
            make_comparison("==", Load(pending_flag, span), make_literal(True, span), span),
            next_block,
        )
        choice, _ = check_choice(self._emitter, checker, self._state)
        moves = [move._replace(audience=make_option_list((), span)) for move in choice.moves]
        builder.emit_isolated_terminator(choice._replace(moves=moves, pending_flag=pending_flag))
        recorded = _RecordedChoice(
            checker,
            choice.seat,
            self._create_local("", types.make_option_type(self._state.actions)),
            {},
        )
        for move in moves:
            builder.current_block = move.target
            builder.emit_store(recorded.action, make_option(move.name, move.span), move.span)
            recorded.args[move.name] = [self._copy_slot(param.slot) for param in move.params]
            builder.terminate_block(Jump(answered_block))
        builder.current_block = answered_block
        builder.emit_store(pending_flag, make_literal(False, span), span)
        builder.terminate_block(Jump(dispatch_block), next_block)
        return recorded

    def _emit_recorded_action(self, recorded: _RecordedChoice, continue_block: Block) -> None:
        emitter, builder, span = self._emitter, self._builder, self._span
        chosen_action = Reveal((Load(recorded.action, span),), recorded.action.type, span)
        builder.emit_guard(
            make_comparison("!=", chosen_action, Const(None, span), span), continue_block
        )
        blocks = {name: builder.create_block() for name in self._state.actions}
        builder.emit_switch(chosen_action, blocks)
        first_block_index = len(builder.blocks)
        for name, action in self._state.actions.items():
            builder.current_block, body_checker = blocks[name], recorded.checker.create_child()
            body_checker.scope.local_slots.update({slot.name: slot for slot in recorded.args[name]})
            with emitter.enter_step(self._state.step, body_checker):
                audience = emitter.check_move_audience(action.step, body_checker)
                emitter.attach_explanation(blocks[name], action.step, body_checker)
                self._emit_announcement(recorded, name, body_checker, audience)
                emitter.emit_step(action.step, body_checker, is_tail=False)
            builder.terminate_block(Jump(continue_block))
        for block in builder.blocks[first_block_index:]:
            if isinstance(block.terminator, Refuse):
                message = "an action that is chosen `together` runs too late to be refused"
                hint = "give the action a `when` instead"
                emitter.context.report_error(
                    "wrong-shape", block.terminator.text.span, message, hint
                )

    def _emit_announcement(
        self, recorded: _RecordedChoice, name: str, checker: Checker, audience: Term | None
    ) -> None:
        """Announce the move, which reveals its args to `audience`."""
        builder, span = self._builder, self._state.actions[name].step.span
        if audience:
            acting_seat = make_singleton_list(recorded.seat)
            audience = Apply(
                ops.CONCAT,
                (audience, acting_seat),
                types.join_types(audience.type, acting_seat.type) or audience.type,
                audience.span,
            )
        with self._emitter.use_audience(audience and (as_constant(audience) or audience)):
            args = [
                Reveal((Load(slot, slot.span),), slot.type, slot.span)
                for slot in recorded.args[name]
            ]
            builder.emit_say(
                Apply(ops.ANNOUNCE, (recorded.seat, make_option(name, span), *args), TEXT, span)
            )
        for slot, arg in zip(recorded.args[name], args, strict=True) if audience is None else ():
            checker.scope.local_slots[slot.name] = builder.store_in_new_slot(
                slot.name, arg, slot.span
            )
