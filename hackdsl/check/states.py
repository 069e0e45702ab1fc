"""Lower states and outcomes to basic blocks."""

from hackdsl.check.actions import check_choice
from hackdsl.check.expressions import Checker
from hackdsl.check.steps import StepEmitter
from hackdsl.check.together import TogetherEmitter
from hackdsl.ir.plan import Block, DeadEnd, Finish, Jump, Origin
from hackdsl.model.definitions import Outcome, State


def emit_state(emitter: StepEmitter, checker: Checker, name: str, state: State) -> None:
    builder, step = emitter.builder, state.step
    origin = Origin("state", name, step.span)
    emitter.begin_region(emitter.entry_blocks[name])
    emitter.emit_end_checks()
    if step.loop is None:
        _emit_non_loop_state(emitter, checker, origin, state)
        return
    if state.together:
        TogetherEmitter(emitter, origin, state).emit(checker, step.loop)
    else:
        items = checker.check_option_list(step.loop.value)
        with emitter.emit_for_each(step.loop.name, items, checker) as (
            body_checker,
            _,
            continue_block,
        ):
            with emitter.emit_state_step(origin, step, body_checker, continue_block):
                if state.is_turn:
                    _emit_turn(emitter, body_checker, origin, state)
                elif state.actions:
                    _emit_choice(emitter, body_checker, state)
            emitter.emit_end_checks()
    emitter.begin_region(builder.current_block)
    if step.go:
        emitter.emit_go(step.go, checker, is_tail=True)
    elif state.actions:
        builder.terminate_block(Jump(emitter.entry_blocks[name]))
    builder.emit_isolated_terminator(DeadEnd(origin))


def _emit_non_loop_state(
    emitter: StepEmitter, checker: Checker, origin: Origin, state: State
) -> None:
    builder, step = emitter.builder, state.step
    skip_block, body_checker = builder.create_block(), checker.create_child()
    with emitter.emit_state_step(origin, step, body_checker, skip_block):
        repeat_block = None
        if state.is_turn:
            _emit_turn(emitter, body_checker, origin, state)
            repeat_block = emitter.entry_blocks[origin.name]
        elif state.actions:
            repeat_block = _emit_choice(emitter, body_checker, state)
        if state.then or (repeat_block and not step.go):
            emitter.emit_end_checks()
        if step.go:
            emitter.emit_go(step.go, body_checker, is_tail=True)
        elif repeat_block:
            builder.terminate_block(Jump(repeat_block))
        builder.emit_isolated_terminator(DeadEnd(origin))
    emitter.begin_region(skip_block)
    if step.when and step.go:
        emitter.emit_go(step.go, checker, is_tail=True)
    builder.emit_isolated_terminator(DeadEnd(origin))


def _emit_turn(emitter: StepEmitter, checker: Checker, origin: Origin, state: State) -> None:
    """Emit the choice of `state`, repeated for its `while`, and then its `then` step."""
    builder = emitter.builder
    test_block, then_block = builder.create_block(), builder.create_block()
    builder.jump_to(test_block)
    if state.repeat_while:
        # With the state's origin, `why` does not take this test for the result of a move.
        test = checker.check_boolean(state.repeat_while)
        builder.emit_branch(test, builder.create_block(origin), then_block)
    _emit_choice(emitter, checker, state)
    emitter.emit_end_checks()
    builder.terminate_block(Jump(test_block if state.repeat_while else then_block))
    emitter.begin_region(then_block)
    if state.then:
        then_origin = Origin("step", "then", state.then.span)
        emitter.emit_conditional_step(then_origin, state.then, checker.create_child(), is_tail=True)
        emitter.emit_pending_go(state.then.span)


def _emit_choice(emitter: StepEmitter, checker: Checker, state: State) -> Block:
    """Emit the choice of `state` and return its block.

    Emission continues where actions without a `go` rejoin.
    """
    builder = emitter.builder
    choice, scopes = check_choice(emitter, checker, state)
    choice_block, exit_block = builder.emit_isolated_terminator(choice), builder.create_block()
    emitter.in_action = True
    for move in choice.moves:
        emitter.begin_region(move.target)
        emitter.emit_step(state.actions[move.name].step, scopes[move.name], is_tail=True)
        emitter.emit_pending_go(move.span)
        builder.terminate_block(Jump(exit_block))
    emitter.in_action = False
    emitter.begin_region(exit_block)
    return choice_block


def emit_outcome(emitter: StepEmitter, checker: Checker, name: str, outcome: Outcome) -> None:
    emitter.begin_region(emitter.entry_blocks[name])
    emitter.in_outcome = True
    origin = Origin("outcome", name, outcome.step.span)
    emitter.emit_conditional_step(origin, outcome.step, checker.create_child(), is_tail=True)
    emitter.in_outcome = False
    emitter.builder.emit_isolated_terminator(Finish(name))
