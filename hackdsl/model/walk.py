"""Traverse the steps of a scene. A keyword that holds or runs steps is added here, once."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from hackdsl.model.definitions import Action, Rules, Step
from hackdsl.syntax import tree


class StepGroup(NamedTuple):
    """The steps that one clause of an enclosing step may run."""

    kind: Literal["step", "table", "list", "cases", "hook"]
    name: str  # The named step, table, list or effect. Empty for cases.
    steps: Mapping[str, Step]  # By label, which is empty for a named step.


def unpack_call(expr: tree.Expr) -> tuple[str, tuple[tree.Expr, ...]]:
    """Return the name and arguments of one entry of a `do`."""
    if isinstance(expr, tree.Call):
        return expr.callee.name, expr.args
    assert isinstance(expr, tree.Name)
    return expr.name, ()


def iter_step_groups(rules: Rules, step: Step) -> Iterator[StepGroup]:
    """Yield the steps that `step` runs directly, in execution order. Unknown names are skipped."""
    for name, _ in map(unpack_call, step.do):
        if name in rules.steps:
            yield from _iter_hook_groups(rules, name, "before")
            yield StepGroup("step", name, {"": rules.steps[name].step})
            yield from _iter_hook_groups(rules, name, "after")
        elif name in rules.tables:
            rows = rules.tables[name].rows
            steps = {f"{name} {row.key.text}": row.step for row in rows if row.step}
            yield StepGroup("table", name, steps)
    for name, _ in step.pick:
        if name in rules.lists:
            items = rules.lists[name].items
            yield StepGroup("list", name, {key: item.step for key, item in items.items()})
    if step.cases:
        yield StepGroup("cases", "", step.cases)


def _iter_hook_groups(rules: Rules, step_name: str, phase: str) -> Iterator[StepGroup]:
    for name, effect in rules.effects.items():
        for hook in effect.hooks:
            if hook.step and hook.phase == phase and hook.pattern.name.text == step_name:
                yield StepGroup("hook", name, {name: hook.step})


def iter_moves(rules: Rules) -> Iterator[tuple[str, Action]]:
    """Yield the name and definition of each action and list item."""
    for state in rules.states.values():
        yield from state.actions.items()
    for outcome_list in rules.lists.values():
        yield from outcome_list.items.items()


def iter_root_steps(rules: Rules) -> Iterator[Step]:
    """Yield the steps of the states, actions and outcomes, from which all others are run."""
    for state in rules.states.values():
        yield from filter(None, (state.step, state.then))
        yield from (action.step for action in state.actions.values())
    yield from (outcome.step for outcome in rules.outcomes.values())


def iter_steps(rules: Rules) -> Iterator[Step]:
    """Yield each step that `rules` defines once, including cases and unused steps."""
    worklist = [
        *iter_root_steps(rules),
        *(item.step for choices in rules.lists.values() for item in choices.items.values()),
        *(hook.step for effect in rules.effects.values() for hook in effect.hooks if hook.step),
        *(named_step.step for named_step in rules.steps.values()),
        *(row.step for table in rules.tables.values() for row in table.rows if row.step),
    ]
    while worklist:
        step = worklist.pop()
        yield step
        worklist += step.cases.values()
