"""Interpret a scene abstractly, over all settings and rolls, to prove what is unreachable."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple, TypeAlias

from hackdsl.diagnostics import BudgetError, Diagnostic, Span
from hackdsl.ir.abstract_evaluator import AbstractEvaluator, Environment, join_environments
from hackdsl.ir.abstract_values import (
    ANY,
    BOTTOM,
    NONE,
    AbstractValue,
    Interval,
    as_abstract_list,
    can_equal,
    get_hull,
    get_top_value,
    join,
    make_interval,
    widen_value,
)
from hackdsl.ir.dataflow import Dataflow
from hackdsl.ir.plan import (
    Block,
    Branch,
    Choice,
    Jump,
    Move,
    Plan,
    Refuse,
    Switch,
    Terminator,
    compute_postorder,
)
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Lookup, Term
from hackdsl.ir.visitor import TerminatorVisitor
from hackdsl.limits import Budget
from hackdsl.lint.inputs import build_abstract_inputs

# The number of loop iterations before values are widened.
_WIDENING_DELAY = 2
_BASE_WORK = 200_000
_WORK_PER_ELEMENT = 100
_ROLL_WORK = 2_000

_Successors: TypeAlias = Iterator[tuple[Block, Environment]]


class Facts(NamedTuple):
    """An over-approximation: anything absent is impossible, and anything present is possible."""

    edges: Mapping[Block, Set[Block]]  # Each reachable block's possible successors.
    lookup_keys: Mapping[Lookup, AbstractValue] | None  # None if the budget ran out.
    table_rolls: Mapping[str, AbstractValue]  # The value of each table's `roll`, by name.
    definite_errors: Mapping[Span, Diagnostic]  # Operations that always failed in some state.
    viable_spans: Set[Span]  # Operations that may succeed in some state.
    may_fail: bool = True  # Whether any operation may fail.


def interpret_plan(
    plan: Plan, external_vars: Set[Slot], input_overrides: Environment | None = None
) -> Facts:
    """Analyse `plan`. `external_vars` may start at any value; `input_overrides` narrows inputs."""
    evaluator = AbstractEvaluator(_create_budget(plan))
    inputs = build_abstract_inputs(plan) | (input_overrides or {})
    try:
        (flow := _ValueAnalysis(plan, evaluator, inputs, external_vars)).solve()
        rolls = _evaluate_standalone_definitions(plan, evaluator, inputs)
    except (BudgetError, RecursionError):
        return compute_structural_facts(plan)
    return Facts(
        flow.edges,
        evaluator.lookup_keys,
        rolls,
        evaluator.errors,
        evaluator.succeeded_spans,
        evaluator.may_fail,
    )


def infer_stored_values(
    plan: Plan, slot: Slot, inputs: Environment, evaluator_class: type[AbstractEvaluator]
) -> AbstractValue:
    """Return the join of all values that may be stored in `slot`, using the sum for a pool."""
    evaluator = evaluator_class(_create_budget(plan))
    try:
        (flow := _ValueAnalysis(plan, evaluator, inputs, observed_slot=slot)).solve()
    except (BudgetError, RecursionError):
        return ANY
    return flow.stored_values


def is_nonterminating(plan: Plan, start_index: int, environment: Environment) -> bool:
    """Return whether execution from block `start_index` provably reaches no choice or terminal."""
    try:
        (
            flow := _ValueAnalysis(
                plan, AbstractEvaluator(_create_budget(plan)), environment, start_index=start_index
            )
        ).solve()
    except (BudgetError, RecursionError):
        return False
    return all(successors and not block.moves for block, successors in flow.edges.items())


def _create_budget(plan: Plan) -> Budget:
    element_count = (
        len(plan.blocks) + len(plan.slots) + sum(len(table.rows) for table in plan.tables.values())
    )
    return Budget(_BASE_WORK + _WORK_PER_ELEMENT * element_count)


def compute_structural_facts(plan: Plan) -> Facts:
    """Return facts from the control-flow graph alone, assuming every branch is feasible."""
    edges = {block: set(block.get_successors()) for block in compute_postorder(plan.blocks[0])}
    rolls, inputs = {}, build_abstract_inputs(plan)
    for name, table in plan.tables.items():
        if table.roll and all(term.type.kind != "unknown" for term in table.roll.walk()):
            try:
                rolls[name] = AbstractEvaluator(Budget(_ROLL_WORK)).evaluate(table.roll, inputs)
            except (BudgetError, RecursionError):
                continue
    return Facts(edges, None, rolls, {}, BOTTOM)


def _evaluate_standalone_definitions(
    plan: Plan, evaluator: AbstractEvaluator, inputs: Environment
) -> dict[str, AbstractValue]:
    """Evaluate uses through `roll --in`, and return the value of each table's `roll`."""
    used_tables = {term.table.base_table for term in evaluator.lookup_keys}
    for table in plan.tables.values():
        if table not in used_tables:
            evaluator.evaluate_all_rows(table, inputs)
    for function in plan.functions:
        if function not in evaluator.called_functions:
            evaluator.evaluate_call(
                function, [get_top_value(param.type) for param in function.params], inputs
            )
    return {
        name: evaluator.evaluate(table.roll, inputs)
        for name, table in plan.tables.items()
        if table.roll
    }


def _sum_pools(pools: AbstractValue) -> AbstractValue:
    if isinstance(pools, frozenset):
        return frozenset(pool if pool is None else sum(pool) for pool in pools)
    return as_abstract_list(pools).total


class _ValueAnalysis(Dataflow[Environment], TerminatorVisitor[[Environment], _Successors]):
    def __init__(
        self,
        plan: Plan,
        evaluator: AbstractEvaluator,
        inputs: Environment,
        external_vars: Set[Slot] = frozenset(),
        observed_slot: Slot | None = None,
        start_index: int = 0,
    ) -> None:
        start_block = plan.blocks[start_index]
        super().__init__(compute_postorder(start_block)[::-1], {start_block: inputs})
        self.edges: dict[Block, set[Block]] = {}
        self.stored_values: AbstractValue = BOTTOM  # For `observed_slot`.
        self._observed_slot = observed_slot
        self._evaluator = evaluator
        self._entry_blocks = set(plan.named_blocks.values())
        self._subgame_slots = {slot for subgame in plan.subgames.values() for slot in subgame.slots}
        self._in_degrees = Counter(
            successor for block in self.order for successor in block.get_successors()
        )
        self._in_degrees[start_block] += 1
        self._iteration_counts: Counter[Block] = Counter()
        self._bounds: dict[Slot, Interval] = {}
        for var in plan.vars.values():
            if var.bounds and var.slot.type.kind == "number":
                low, high = (evaluator.evaluate(bound, inputs) for bound in var.bounds)
                self._bounds[var.slot] = get_hull(join(low, high))
        self._external_initialisers = {plan.vars[slot.name].initialiser for slot in external_vars}

    def transfer(self, block: Block, fact: Environment) -> Iterator[tuple[Block, Environment]]:
        successors = self.edges.setdefault(block, set())
        for successor, environment in self._iter_successor_states(block, fact):
            successors.add(successor)
            self._evaluator.budget.charge_work(5 + len(environment) // 3)
            if successor in self._entry_blocks:
                environment = {
                    slot: value
                    for slot, value in environment.items()
                    if slot.kind in ("input", "var") or slot in self._subgame_slots
                }
            yield successor, environment

    def join(
        self, block: Block, old: Environment, new: Environment, is_back_edge: bool
    ) -> Environment:
        new = new if self._in_degrees[block] == 1 else join_environments(old, new) or {}
        if is_back_edge and new != old:
            self._iteration_counts[block] += 1
            if self._iteration_counts[block] > _WIDENING_DELAY:
                return {
                    slot: self._widen(slot, old.get(slot), value) for slot, value in new.items()
                }
        return new

    def _widen(self, slot: Slot, old: AbstractValue | None, new: AbstractValue) -> AbstractValue:
        if old is None or old == new or slot.kind == "input":
            return new
        if slot.type.kind in ("option", "truth"):
            return new
        limit = self._bounds.get(slot, ANY)
        # A decreasing counter usually stops at 1 or 0, so try those thresholds before -inf.
        floor = next(
            (threshold for threshold in (1, 0) if limit.low < threshold <= get_hull(new).low),
            limit.low,
        )
        return widen_value(old, new, limit._replace(low=floor))

    def _iter_successor_states(
        self, block: Block, environment: Environment
    ) -> Iterator[tuple[Block, Environment]]:
        evaluator = self._evaluator
        if block.statements:
            environment = dict(environment)
        for statement in block.statements:
            self._evaluate_for_effects(environment, statement.audience)
            value = evaluator.evaluate(statement.term, environment)
            if statement.slot and statement in self._external_initialisers:
                bounds = self._bounds.get(statement.slot)
                value = (
                    make_interval(*bounds[:2], is_integer=False)
                    if bounds
                    else get_top_value(statement.slot.type)
                )
            if statement.slot:
                environment[statement.slot] = value
                if statement.slot is self._observed_slot:
                    is_pool = statement.slot.type.kind == "pool"
                    self.stored_values = join(
                        self.stored_values, _sum_pools(value) if is_pool else value
                    )
        yield from self.visit_terminator(block.terminator, environment)

    def visit_jump(self, jump: Jump, environment: Environment) -> _Successors:
        yield jump.target, environment

    def visit_branch(self, branch: Branch, environment: Environment) -> _Successors:
        environments = self._evaluator.split_environment(branch.test.term, environment)
        for target, narrowed in zip((branch.then, branch.otherwise), environments, strict=True):
            if narrowed is not None:
                yield target, narrowed

    def visit_switch(self, switch: Switch, environment: Environment) -> _Successors:
        names = self._evaluator.evaluate(switch.test.term, environment)
        for name, target in switch.targets.items():
            if can_equal(names, name):
                yield target, environment

    def visit_choice(self, choice: Choice, environment: Environment) -> _Successors:
        self._evaluate_for_effects(environment, choice.seat, choice.default)
        for move in choice.moves:
            if (move_environment := self._bind_move(move, environment)) is not None:
                self._evaluate_for_effects(move_environment, move.gm_rating)
                yield move.target, move_environment

    def visit_refuse(self, refusal: Refuse, environment: Environment) -> _Successors:
        self._evaluate_for_effects(environment, refusal.text)
        return iter(())

    def visit_other_terminator(
        self, terminator: Terminator, environment: Environment
    ) -> _Successors:
        return iter(())

    def _bind_move(self, move: Move, environment: Environment) -> Environment | None:
        for param in move.params:
            options = self._evaluator.evaluate(param.source, environment)
            value = as_abstract_list(options).item if options != NONE else BOTTOM
            if not value:
                return None
            self._evaluate_for_effects(environment, param.default)
            environment = {**environment, param.slot: ANY if param.is_formula else value}
        move_environment = (
            self._evaluator.split_environment(move.when, environment)[0]
            if move.when
            else environment
        )
        if move_environment is not None:
            self._evaluate_for_effects(move_environment, move.audience)
        return move_environment

    def _evaluate_for_effects(self, environment: Environment, *terms: Term | None) -> None:
        """Evaluate `terms` that do not affect control flow, to record their lookups and errors."""
        for term in terms:
            if term:
                self._evaluator.evaluate(term, environment)
