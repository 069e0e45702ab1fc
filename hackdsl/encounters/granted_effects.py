"""Handle settings and rulings that give someone an effect whose hooks the plan omits."""

from collections.abc import Iterable

from hackdsl.check.scene import check_scene
from hackdsl.diagnostics import InputError, Report, RulesetError, Span, quote_text
from hackdsl.ir.domains import match_name
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Slot
from hackdsl.model.definitions import Rules
from hackdsl.model.holdable_effects import find_dormant_effects
from hackdsl.runtime.setup import Setting, split_subscript


def _find_missing_hooks(rules: Rules, granted: frozenset[str]) -> set[str]:
    """Return the dormant effects that someone can hold once those in `granted` are held."""
    return find_dormant_effects(rules) - find_dormant_effects(rules, granted) if granted else set()


def apply_granted_effects(plan: Plan, settings: Iterable[Setting]) -> Plan:
    """Return `plan`, recompiled if `settings` name an effect that needs more hooks."""
    if not plan.rules.effects:
        return plan
    effects = list(plan.rules.effects)
    names = (match_name(split_subscript(setting.name)[0], effects) for setting in settings)
    granted = frozenset(filter(None, names))
    if not _find_missing_hooks(plan.rules, granted):
        return plan
    plan, _ = check_scene(plan.rules._replace(granted_effects=granted), report := Report())
    if report.errors:
        raise RulesetError.from_diagnostics(report.errors)
    return plan


def check_effect_ruling(rules: Rules, slot: Slot, ruled_vars: Iterable[Slot], span: Span) -> None:
    """Raise InputError if a ruling on `slot` needs hooks that the running game omits."""
    granted = frozenset(var.name for var in (slot, *ruled_vars) if var.is_effect)
    if slot.is_effect and (missing := _find_missing_hooks(rules, granted)):
        name = min(missing)
        message = f"nobody could hold {quote_text(name)} when this game began, so it is left out"
        hint = f"start again with `{name} 0` in someone's effects, or with `--set {name}.WHO=0`"
        raise InputError("bad-value", message, span, hint)
