"""Find the effects that anyone can hold. The checker emits the hooks of no others."""

from collections.abc import Iterable

from hackdsl.model.definitions import Assignment, Rules, Step
from hackdsl.model.walk import iter_moves, iter_root_steps, iter_step_groups, iter_steps
from hackdsl.syntax import tree


def find_holdable_effects(rules: Rules, granted: Iterable[str] = ()) -> set[str]:
    """Return a superset of the effects that can be above 0, given that those in `granted` can."""
    if not rules.effects:
        return set()
    carry_targets = {var.carry.text for var in rules.vars.values() if var.carry}
    holdable = {*granted, *rules.granted_effects} | {
        name
        for name, effect in rules.effects.items()
        if effect.starts or name in carry_targets or not _is_zero(rules.vars[name].start)
    }
    unshadowed_effects = rules.effects.keys() - _collect_local_names(rules)
    # Each step is paired with the effect whose hook it is, if any.
    worklist: list[tuple[Step, str | None]] = [(step, None) for step in iter_root_steps(rules)]
    blocked: dict[str, list[tuple[Step, str | None]]] = {}
    visited: set[int] = set()
    while worklist:
        step, owner = worklist.pop()
        required = ({owner} if owner else set()) | _find_required(step.when) & unshadowed_effects
        if missing := required - holdable:
            blocked.setdefault(min(missing), []).append((step, owner))
        elif id(step) not in visited:
            visited.add(id(step))
            for name in filter(None, map(_get_raised_var, step.set)):
                if name in rules.effects:
                    holdable.add(name)
                    worklist += blocked.pop(name, ())
            for kind, name, steps in iter_step_groups(rules, step):
                worklist += [(inner, name if kind == "hook" else None) for inner in steps.values()]
    return holdable


def find_dormant_effects(rules: Rules, granted: Iterable[str] = ()) -> set[str]:
    """Return the effects that have a `before` or `after` step, and that nobody can hold."""
    holdable = find_holdable_effects(rules, granted)
    return {
        name
        for name, effect in rules.effects.items()
        if name not in holdable and any(hook.step for hook in effect.hooks)
    }


def _collect_local_names(rules: Rules) -> set[str]:
    bindings = (binding for step in iter_steps(rules) for binding in (*step.let, step.loop))
    arg_lists = [named_step.args for named_step in rules.steps.values()]
    arg_lists += [hook.pattern.args for effect in rules.effects.values() for hook in effect.hooks]
    return {
        *(binding.name.text for binding in bindings if binding),
        *(arg.text for args in arg_lists for arg in args),
        *(name for _, move in iter_moves(rules) for name in move.args),
    }


def _is_zero(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.Literal) and expr.value == 0


def _find_required(test: tree.Expr | None) -> set[str]:
    """Return each `name` for which `test` has a conjunct such as `name[who] > 0`."""
    match test and tree.strip_groups(test):
        case tree.Binary(_, "and", left, right):
            return _find_required(left) | _find_required(right)
        case tree.Binary(
            _,
            ">" | ">=" as operator,
            tree.Index(_, tree.Name(_, name)),
            tree.Literal(_, int(bound)),
        ) if bound >= (operator == ">="):
            return {name}
    return set()


def _get_raised_var(assignment: Assignment) -> str | None:
    """Return the var whose entry `assignment` sets, unless it sets it to 0 or decrements it."""
    match assignment:
        case Assignment(_, value) if _is_zero(value):
            return None
        case Assignment(target, tree.Binary(_, "-", left, tree.Literal(_, int(amount)))) if (
            left.span.text == target.span.text and amount >= 0
        ):
            return None
        case Assignment(
            tree.Index(target=tree.Name(_, name)) | tree.Field(target=tree.Name(_, name))
        ):
            return name
    return None
