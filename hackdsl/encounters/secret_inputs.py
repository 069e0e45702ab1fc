"""Keep an input secret in the encounter that a secret is carried into.

A carried setting named `secret NAME` marks the input as secret, and lists the seats that may see
it. One named `seats only NAME` hides an input or var from onlookers, if every seat knew the secret.
"""

import json
from collections.abc import Iterable

from hackdsl.check.scene import check_scene
from hackdsl.diagnostics import Diagnostic, InputError, Report, format_list, quote_text
from hackdsl.ir.passes.secrecy.leaks import is_leak
from hackdsl.ir.plan import Plan, find_used_inputs
from hackdsl.ir.slots import Slot
from hackdsl.model.definitions import Rules
from hackdsl.runtime.setup import Setting

SECRET_PREFIX, SEATS_ONLY_PREFIX = "secret ", "seats only "


def is_carried_to_secret_input(
    plan: Plan, source: Slot, next_plan: Plan, is_set_by_gm: bool = False
) -> bool:
    """Return whether `source` is unknown to some seat, and is carried into an input without
    `reveal`.
    """
    carry = plan.rules.vars[source.name].carry
    if carry is None or carry.text not in find_used_inputs(next_plan):
        return False
    if is_revealed(plan, source, next_plan):
        return False
    target, seats = next_plan.inputs[carry.text][0], frozenset(next_plan.rules.seats)
    return is_leak(source, target, seats) and (is_set_by_gm or not source.is_inferable)


def is_for_seats_only(plan: Plan, source: Slot, target: Slot, next_plan: Plan) -> bool:
    """Return whether `source` is a secret known to every seat that `target` would expose to
    onlookers.
    """
    is_secret = source.audience is not None and not is_revealed(plan, source, next_plan)
    is_shared = is_secret and not is_leak(source, target, frozenset(next_plan.rules.seats))
    return is_shared and target.audience is None


def is_revealed(plan: Plan, source: Slot, next_plan: Plan) -> bool:
    """Return whether either plan reveals the carry.

    `next_plan` counts too, because a saved game keeps its older rules.
    """
    declarations = (rules.vars.get(source.name) for rules in (plan.rules, next_plan.rules))
    return any(var and var.reveals_carry for var in declarations)


def make_secret_marker(target: Slot, source: Slot) -> Setting:
    return Setting.from_text(
        SECRET_PREFIX + target.name, json.dumps(sorted(source.audience or ())), "<carried>"
    )


def make_seats_only_marker(target: Slot) -> Setting:
    return Setting.from_text(SEATS_ONLY_PREFIX + target.name, "true", "<carried>")


def strip_marker_prefix(name: str) -> str:
    return name.removeprefix(SECRET_PREFIX).removeprefix(SEATS_ONLY_PREFIX)


def apply_secrecy_markers(plan: Plan, settings: Iterable[Setting]) -> tuple[Plan, list[Setting]]:
    """Return `plan` recompiled with the secrecy markers in `settings`, and the
    remaining settings."""
    secret_inputs, seats_only, remaining_settings = {}, set(), []
    for setting in settings:
        name = strip_marker_prefix(setting_name := setting.name.text)
        if setting_name == SECRET_PREFIX + name and name in plan.inputs:
            secret_inputs[name] = frozenset(
                seat for seat in plan.rules.seats if json.dumps(seat) in setting.value.text
            )
        elif setting_name == SEATS_ONLY_PREFIX + name and (
            name in plan.inputs or name in plan.vars
        ):
            seats_only.add(name)
        else:
            remaining_settings.append(setting)
    if secret_inputs or seats_only:
        plan = _recompile_plan(
            plan.rules._replace(secret_inputs=secret_inputs, seats_only=frozenset(seats_only))
        )
    return plan, remaining_settings


def require_hidden_inputs(plan: Plan) -> None:
    """Raise `InputError` if the moves of `plan` would show a secret that an input has received."""
    if plan.rules.secret_inputs:
        check_scene(plan.rules, report := Report())
        for diagnostic in report.diagnostics:
            if diagnostic.code == "leaked-secret":
                raise _make_leak_error(plan.rules, diagnostic)


def _recompile_plan(rules: Rules) -> Plan:
    report = Report()
    plan, _ = check_scene(rules, report)
    if report.errors:
        raise _make_leak_error(rules, report.errors[0])
    return plan


def _make_leak_error(rules: Rules, leak: Diagnostic) -> InputError:
    names = [*rules.secret_inputs, *sorted(rules.seats_only)]
    message = f"{format_list(map(quote_text, names), 'and')} came from a secret, and {leak.message}"
    hint = f"write `carry: reveal({names[0]})` if it may be known, or give it with `--set`"
    return InputError("leaked-secret", message, leak.span, hint)
