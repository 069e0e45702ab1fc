"""Collect the parts of a scene that a handout may show.

The checker has computed the audience of each statement. This traversal starts at the first state
and follows only public terms, so a case with a secret condition hides all of its successors.
"""

from collections.abc import Iterable
from functools import cached_property

from hackdsl.convert.exporting.scene import (
    get_rolled_table,
    get_start_state,
    iter_statements,
)
from hackdsl.convert.exporting.transitions import TransitionFinder
from hackdsl.diagnostics import Span
from hackdsl.ir.passes.taint import is_in_audience
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Audience, Slot, can_see
from hackdsl.ir.terms import Term
from hackdsl.model.definitions import GM, OutcomeList, Step
from hackdsl.model.holdable_effects import find_holdable_effects
from hackdsl.model.walk import StepGroup, iter_step_groups
from hackdsl.syntax import tree

ALL_COLUMNS = ""


def is_chosen_by_player(outcome_list: OutcomeList) -> bool:
    """Return whether a player chooses from `outcome_list`, so that its items are public moves."""
    return outcome_list.chooser is not None and outcome_list.chooser.span.text not in (
        GM,
        "random",
        "all",
    )


class SceneOutline:
    """The public steps and definitions of a scene, or with `spoilers` all that it uses."""

    def __init__(self, plan: Plan, spoilers: bool) -> None:
        self._plan, self._spoilers = plan, spoilers
        rules = self._rules = plan.rules
        self._public_spans = set() if spoilers else self._collect_public_spans()
        self.steps: set[Span] = set()  # Includes states, actions and cases.
        self.targets: set[str] = set()
        self.functions: set[str] = set()
        self.dice: set[str] = set()
        self.lists: set[str] = set()
        self.subgames: set[str] = set()
        self.tables: dict[str, set[str]] = {}  # Table name to the columns read.
        self.vars = [name for name in rules.vars if self.is_visible(plan.vars[name].slot.audience)]
        holdable_effects = find_holdable_effects(rules) if rules.states else rules.effects
        self.effects = [name for name in self.vars if name in holdable_effects]
        self._worklist: list[str] = []
        for name in self.effects:
            self._collect_references([change.value for change in rules.effects[name].changes])
        for var in (rules.vars[name] for name in self.vars):
            self._collect_references(var.start, var.range, var.each)
        if plan.score and self._has_only_public_reads(plan.score):
            self._collect_references(rules.score, is_public=True)
        for name, outcome in rules.outcomes.items():
            if outcome.once and self.is_public(outcome.once):
                self._collect_references(outcome.once)
                self._worklist.append(name)
        self._worklist += plan.named_blocks if spoilers else filter(None, [get_start_state(rules)])
        while self._worklist:
            if (name := self._worklist.pop()) not in self.targets:
                self.targets.add(name)
                self._visit_target(name)

    @cached_property
    def _transitions(self) -> TransitionFinder:
        return TransitionFinder(self._plan)

    def is_visible(self, audience: Audience) -> bool:
        return self._spoilers or all(can_see(seat, audience) for seat in self._rules.seats)

    def _includes_all_seats(self, audience: Term | None) -> bool:
        return all(is_in_audience(seat, audience) for seat in self._rules.seats)

    def _has_only_public_reads(self, term: Term) -> bool:
        return all(self.is_visible(slot.audience) for slot in term.uses.reads)

    def _collect_public_spans(self) -> set[Span]:
        """Return the spans of public terms. A `let` is included only if a public term reads it."""
        terms = [
            term
            for block in self._plan.blocks
            if block.moves
            for term in block.get_terminator_terms()
        ]
        terms = list(filter(self._has_only_public_reads, terms))
        lets: dict[Slot, list[Term]] = {}
        for statement in iter_statements(self._plan):
            if (
                self._includes_all_seats(statement.audience)
                and self._includes_all_seats(statement.trace_audience)
                and self.is_visible(statement.dice_audience)
            ):
                is_pure_binding = (
                    statement.slot
                    and statement.slot.kind != "var"
                    and not statement.term.uses.rolls_dice
                )
                (
                    lets.setdefault(statement.slot, [])
                    if statement.slot and is_pure_binding
                    else terms
                ).append(statement.term)
        for term in terms:
            terms += [let for slot in term.uses.reads for let in lets.pop(slot, ())]
        return {subterm.span for term in terms for subterm in term.walk()}

    def is_public(self, expr: tree.Expr | None) -> bool:
        if expr is None or self._spoilers:
            return True
        return not self._public_spans.isdisjoint(part.span for part in tree.walk(expr))

    def _is_private(self, step: Step) -> bool:
        """Return whether `step.to` may exclude a seat."""
        if step.to is None or self._spoilers:
            return False
        recipients = {node.span.text.strip("\"'") for node in tree.walk(step.to)}
        is_constant = isinstance(step.to, tree.Name | tree.Literal | tree.ListOf)
        return not (is_constant and recipients >= {*self._rules.seats})

    def _visit_target(self, name: str) -> None:
        if name in self._rules.outcomes:
            self._visit_step(self._rules.outcomes[name].step)
            return
        state = self._rules.states[name]
        if not self._visit_step(state.step):
            # A hidden state's successors are still reachable.
            self._visit_go(state.step.go)
            return
        self._collect_references(state.repeat_while)
        if state.then:
            self._visit_step(state.then)
        is_gm_turn = isinstance(state.seat, tree.Name) and state.seat.name == GM
        for action in state.actions.values():
            self._collect_references(action.step.when, action.args)
            if not self._visit_step(
                action.step._replace(when=action.step.when if is_gm_turn else None)
            ):
                self._visit_go(None if is_gm_turn else action.step.go)

    def _visit_step(self, step: Step) -> bool:
        """Record `step` and its references if it is public, and return whether it is."""
        if self._is_private(step) or not self.is_public(step.when):
            return False
        if step.span in self.steps:
            return True
        self.steps.add(step.span)
        self._collect_references(
            step.loop, step.when, step.refuse, step.let, step.do, step.set, step.say
        )
        if step.play:
            self.subgames.add(step.play.subgame.text)
            self._collect_references(step.play)
        for group in iter_step_groups(self._rules, step):
            self._visit_group(group)
        self._visit_go(step.go)
        return True

    def _visit_group(self, group: StepGroup) -> None:
        kind, name, steps = group
        if kind == "table":
            self._visit_table(name, ALL_COLUMNS)
        elif kind == "list":
            if self._visit_steps(steps.values()) or is_chosen_by_player(self._rules.lists[name]):
                self.lists.add(name)
        elif kind != "hook" or name in self.effects:
            for step in steps.values():
                # Each later case implies that a secret test failed.
                if not self._visit_step(step) and step.when and kind == "cases":
                    break

    def _visit_steps(self, steps: Iterable[Step]) -> bool:
        """Visit the steps of a list or table, and return whether any is public.

        A pick or roll that only produces secrets is itself hidden.
        """
        visibility_flags = [
            self._visit_step(step)
            for step in steps
            if self._spoilers or self._has_public_effect(step)
        ]
        return any(visibility_flags)

    def _has_public_effect(self, step: Step) -> bool:
        return bool(step.go or step.do or step.play or step.cases or step.pick) or any(
            self.is_public(expr) for expr in (step.say, *(value for _, value in step.set)) if expr
        )

    def _visit_go(self, go: tree.Expr | None) -> None:
        match go and tree.strip_groups(go):
            case tree.Conditional(_, test, then, otherwise) if self.is_public(test):
                self._collect_references(test)
                self._visit_go(then)
                self._visit_go(otherwise)
            case tree.Conditional() | None:
                pass
            case tree.Expr() as target if self.is_public(
                target
            ) or self._transitions.get_literal_target(target):
                self._collect_references(target)
                if not self._spoilers:  # With spoilers, every target is already queued.
                    self._worklist += self._transitions.get_targets(target)

    def _collect_references(self, *roots: object, is_public: bool = False) -> None:
        """Record the functions, tables and dice that the public expressions in `roots` use."""
        rules, column_calls = self._rules, set()
        for expr in tree.walk(list(filter(None, roots))):
            if not (is_public or self._spoilers or expr.span in self._public_spans):
                continue
            match expr:
                case tree.Field(_, tree.Call(_, callee) as call, field) if (
                    callee.name in rules.tables
                ):
                    column_calls.add(call)
                    self._visit_table(callee.name, field.name)
                case tree.Call(_, callee) if (
                    callee.name in rules.tables and expr not in column_calls
                ):
                    self._visit_table(callee.name, ALL_COLUMNS)
                case tree.Call() if name := get_rolled_table(expr, rules):
                    self._visit_table(name, ALL_COLUMNS)
                case tree.Call(_, tree.Name(span, name)) | tree.Name(span, name):
                    self._visit_name(name, span)
                case tree.Roll(die_name=tree.Name(_, name)):
                    self.dice.add(name)

    def _visit_name(self, name: str, use: Span) -> None:
        function, definition = self._rules.functions.get(name), self._plan.references.get(use)
        if function and definition == function.span and name not in self.functions:
            self.functions.add(name)
            self._collect_references(function, is_public=True)
        elif name in self._rules.tables:
            self.tables.setdefault(name, set())

    def _visit_table(self, name: str, column: str) -> None:
        table, columns = self._rules.tables[name], self.tables.setdefault(name, set())
        if column in columns or (table.secret and not self._spoilers):
            return
        columns.add(column)
        if table.gives == "steps":
            if self._visit_steps(row.step for row in table.rows if row.step):
                self._collect_references(table.roll)
            else:
                columns.clear()
            return
        cells = [row.cell for row in table.rows]
        if column:
            cells = [
                cell.fields[column] if isinstance(cell, tree.RecordOf) else cell for cell in cells
            ]
        self._collect_references(table.roll, cells, is_public=True)
