"""Lower the hooks that effects have on a named step: `before`, `after` and `countdown`."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager

from hackdsl.check.effects import build_entry_key, build_holder_test, get_holder_list
from hackdsl.check.expressions import Checker
from hackdsl.check.steps import StepCall, StepEmitter
from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir.plan import Origin
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Load, Term, make_literal, make_positive_test
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import HOLDER, Hook, LocatedString


def emit_hooks(
    emitter: StepEmitter, call: StepCall, hooks: Sequence[tuple[str, Hook]], checker: Checker
) -> None:
    """Emit `hooks`, each paired with its effect. `checker` has the scope of the called step."""
    outer_steps = emitter.unhooked_steps
    emitter.unhooked_steps = outer_steps | {call.name}
    for effect, hook in hooks:
        lets = checker.scope.local_slots if hook.phase == "after" else {}
        with emitter.context.enter_definition("hook", effect, hook.pattern.span):
            _emit_hook(emitter, call, effect, hook, _create_hook_scope(checker, call, hook, lets))
    emitter.unhooked_steps = outer_steps


def check_unused_hooks(emitter: StepEmitter, checker: Checker, unused: Set[Span]) -> None:
    """Check the hooks whose patterns are in `unused`, emitting them into unreachable blocks."""
    context = emitter.context
    emitter.unhooked_steps = frozenset(context.rules.steps)
    for name, all_hooks in context.hooks.items():
        if hooks := [pair for pair in all_hooks if pair[1].pattern.span in unused]:
            call, step_checker = emitter.emit_unreachable_step(name, checker)
            emit_hooks(emitter, call, hooks, step_checker)
    emitter.unhooked_steps = frozenset()


def _create_hook_scope(
    checker: Checker, call: StepCall, hook: Hook, lets: Mapping[str, Slot]
) -> Checker:
    hook_checker = checker.create_definition_scope()
    arg_names = (arg.text for arg in hook.pattern.args)
    hook_checker.scope.local_slots.update({**lets, **dict(zip(arg_names, call.args, strict=True))})
    return hook_checker


def _emit_hook(
    emitter: StepEmitter, call: StepCall, effect: str, hook: Hook, checker: Checker
) -> None:
    context, builder, pattern = emitter.context, emitter.builder, hook.pattern
    with _bind_holder(emitter, call, effect, hook, checker) as (holder, holder_checker):
        test = build_holder_test(context, effect, holder, pattern)
        if test is None:
            return
        context.references[pattern.span] = pattern.span
        context.references[pattern.name.span] = context.rules.steps[call.name].step.span
        exit_block = builder.create_block()
        with emitter.emit_conditional(test, exit_block):
            if hook.step:
                title = context.rules.vars[effect].title or effect.replace("_", " ").capitalize()
                step = hook.step._replace(
                    title=hook.step.title or title,
                    explain=hook.step.explain or context.rules.effects[effect].explain,
                )
                origin = Origin("effect", effect, step.span)
                emitter.emit_conditional_step(origin, step, holder_checker.create_child(), False)
            elif holder.type.kind != "unknown":
                slot = context.globals[effect]
                builder.emit_store(slot, _build_decrement(slot, holder, pattern.span), pattern.span)
        builder.jump_to(exit_block)


@contextmanager
def _bind_holder(
    emitter: StepEmitter, call: StepCall, effect: str, hook: Hook, checker: Checker
) -> Iterator[tuple[Slot, Checker]]:
    """Yield the slot of the arg called `holder`. With no such arg, loop over the holders."""
    if (holder_index := hook.pattern.holder_index) is not None:
        yield call.args[holder_index], checker
        return
    context, exit_block = emitter.context, emitter.builder.create_block()
    slot = context.globals[effect]
    # Constant folding removes this test, and with it the loop, if nobody can hold the effect.
    entries = checker.to_iterable(Load(slot, slot.span))
    emitter.builder.emit_guard(
        make_positive_test(Apply(ops.SUM, (entries,), NUMBER, slot.span)), exit_block
    )
    name = LocatedString(HOLDER, hook.pattern.span)
    with emitter.emit_for_each(name, get_holder_list(context, effect), checker) as loop:
        yield loop[1], loop[0]
    emitter.builder.jump_to(exit_block)


def _build_decrement(slot: Slot, holder: Slot, span: Span) -> Term:
    record, key = Load(slot, span), build_entry_key(slot, Load(holder, span))
    entry = Apply(ops.ENTRY, (record, key), NUMBER, span)
    decremented = Apply(ops.SUBTRACT, (entry, make_literal(1, span)), NUMBER, span)
    return Apply(ops.WITH_ENTRY, (record, key, decremented), slot.type, span)
