"""Find the states and outcomes that a `go` or a step can transition to."""

from collections.abc import Iterator

from hackdsl.convert.exporting.scene import iter_statements
from hackdsl.diagnostics import Span
from hackdsl.ir.plan import Plan
from hackdsl.ir.terms import Const, Term
from hackdsl.model.definitions import Step
from hackdsl.model.walk import StepGroup, iter_step_groups
from hackdsl.syntax import tree
from hackdsl.syntax.tree import strip_groups


def iter_terms(plan: Plan) -> Iterator[Term]:
    roots = [term for block in plan.blocks for term in block.get_terminator_terms()]
    roots += [
        term
        for statement in iter_statements(plan)
        for term in (statement.term, statement.audience)
        if term
    ]
    roots += [plan.score] if plan.score else []
    for function in plan.functions:
        roots += [function.value, *(term for _, term in function.lets)]
    for table in plan.tables.values():
        roots += [*table.terms, table.roll] if table.roll else table.terms
    return (term for root in roots for term in root.walk())


class TransitionFinder:
    """Finds the transitions of one scene's steps."""

    def __init__(self, plan: Plan) -> None:
        self._rules = plan.rules
        self._target_indexes = {name: index for index, name in enumerate(plan.named_blocks)}
        self._computed_targets: dict[Span, set[str]] = {}
        for term in iter_terms(plan):
            if term.type.kind != "option" or isinstance(term, Const):
                continue
            # A local slot stores a nested step's `go`, but has the enclosing step's span.
            if not any(
                slot.kind == "local" and slot.type.kind == "option" for slot in term.uses.reads
            ):
                self._computed_targets.setdefault(term.span, set()).update(term.type.names)

    def get_literal_target(self, go: tree.Expr) -> str | None:
        """Return the state or outcome that `go` names directly, or None if it is computed."""
        match strip_groups(go):
            case tree.Name(span, name) | tree.Literal(span, str(name)):
                return (
                    name
                    if name in self._target_indexes and span not in self._computed_targets
                    else None
                )
        return None

    def get_targets(self, go: tree.Expr) -> list[str]:
        go = strip_groups(go)
        if isinstance(go, tree.Conditional):
            return list(dict.fromkeys(self.get_targets(go.then) + self.get_targets(go.otherwise)))
        if name := self.get_literal_target(go):
            return [name]
        candidates = self._computed_targets.get(go.span, set())
        return sorted(
            (candidate for candidate in candidates if candidate in self._target_indexes),
            key=self._target_indexes.__getitem__,
        )

    def iter_exits(self, step: Step, label: str = "") -> Iterator[tuple[str, str]]:
        """Yield (target, label) for each transition.

        The label lists the cases and items on its path.
        """
        yield from self.iter_nested_exits(step, label)
        if step.go and not self.has_guaranteed_early_exit(step):
            yield from ((target, label) for target in self.get_targets(step.go))

    def iter_nested_exits(self, step: Step, label: str = "") -> Iterator[tuple[str, str]]:
        for group in iter_step_groups(self._rules, step):
            for name, nested_step in group.steps.items():
                yield from self.iter_exits(nested_step, ", ".join(filter(None, (label, name))))

    def has_guaranteed_exit(self, step: Step) -> bool:
        """Return whether `step` always reaches a `go` or a refusal."""
        return bool(step.go) or self.has_guaranteed_early_exit(step)

    def has_guaranteed_early_exit(self, step: Step) -> bool:
        """Return whether `step` always reaches a nested `go` or a refusal before `step.go`."""
        if step.loop:
            return False
        groups = iter_step_groups(self._rules, step)
        return bool(step.refuse) or any(map(self._has_guaranteed_group_exit, groups))

    def _has_guaranteed_group_exit(self, group: StepGroup) -> bool:
        steps = group.steps.values()
        if group.kind == "list":
            has_count = self._rules.lists[group.name].number is not None
            always_picks_item = not has_count and not all(step.when for step in steps)
            return always_picks_item and all(map(self.has_guaranteed_exit, steps))
        for step in steps if group.kind in ("step", "cases") else ():
            if not self.has_guaranteed_exit(step):
                return False
            if not step.when:
                return True
        return False
