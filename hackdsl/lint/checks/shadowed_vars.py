"""Find a `let` that shadows a var, where `set` was probably intended."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, quote_text
from hackdsl.lint.context import LintContext
from hackdsl.model.walk import iter_steps


def find_shadowed_vars(context: LintContext) -> Iterator[Diagnostic]:
    for scene in context.playable_scenes:
        rules = scene.plan.rules
        slot_spans = {slot.span for slot in scene.plan.slots}
        for name, span in (let_name for step in iter_steps(rules) for let_name, _ in step.let):
            if name not in rules.vars or span not in slot_spans:
                continue
            local_span = next(filter(context.is_local, (span, rules.vars[name].span)), None)
            if local_span:
                message = f"a `let` hides the var {quote_text(name)}, which keeps its old value"
                hint = "to change the var, write `set`; otherwise give one of them another name"
                yield Diagnostic("hidden-var", message, local_span, hint, "warning")
