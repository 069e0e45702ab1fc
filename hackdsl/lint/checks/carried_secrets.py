"""Find a secret that is carried into an input, which players would otherwise see."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, quote_text
from hackdsl.encounters.secret_inputs import is_carried_to_secret_input
from hackdsl.lint.context import LintContext


def find_carried_secrets(context: LintContext) -> Iterator[Diagnostic]:
    plans = [scene.plan for scene in context.playable_scenes]
    for plan in plans:
        for name, definition in plan.rules.vars.items():
            var, carry = plan.vars[name], definition.carry
            is_secret = var.slot.audience is not None and not var.slot.is_inferable
            if not (is_secret and carry and context.is_local(carry.span)):
                continue
            if any(is_carried_to_secret_input(plan, var.slot, next_plan) for next_plan in plans):
                message = (
                    f"the secret {quote_text(name)} is carried into an input, so the next encounter"
                    f" hides {quote_text(carry.text)} and all that would show it"
                )
                hint = f"write `reveal({carry.text})` to show it then, or carry it to a secret var"
                yield Diagnostic("carried-secret", message, carry.span, hint, "warning")
