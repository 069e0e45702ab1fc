"""Merge the results of a roll that no later term distinguishes."""

from collections.abc import Iterator

from hackdsl.dice.distribution import Distribution
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.plan import Plan, Statement
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Load, Term
from hackdsl.limits import Budget
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Code, Frame
from hackdsl.solver.explore.list_events import DistributionFunction
from hackdsl.values import Value

_ERROR = object()


class OutcomeMerger:
    def __init__(self, plan: Plan, compiler: Compiler, budget: Budget) -> None:
        self._compiler = compiler
        self._budget = budget
        self._readers: dict[Slot, list[tuple[Slot | None, Term]]] = {}
        for block in plan.blocks:
            uses = [(statement.slot, statement.term) for statement in block.statements]
            uses += [
                (None, statement.audience) for statement in block.statements if statement.audience
            ]
            uses += [(None, term) for term in block.get_terminator_terms()]
            uses += [(None, move.audience) for move in block.moves if move.audience]
            for target_slot, term in uses:
                for slot in term.uses.reads:
                    self._readers.setdefault(slot, []).append((target_slot, term))

    def wrap_with_merging(
        self, statement: Statement, get_distribution: DistributionFunction
    ) -> DistributionFunction:
        """Wrap `get_distribution` to return one representative of each class of results.

        For example, after `total: 2d6`, two results suffice if only `total >= 9` is read.
        """
        root = statement.slot
        if root is None or root.kind != "let":
            return get_distribution
        derived, query_terms = self._find_dependents(root)
        if any(isinstance(term, Load) and term.slot is root for term in query_terms):
            return get_distribution
        lets = [(slot.index, self._compiler.compile_term(term)) for slot, term in derived]
        queries = [self._compiler.compile_term(term) for term in query_terms]

        def get_merged_distribution(frame: Frame) -> Distribution[Value]:
            distribution, scratch = get_distribution(frame), frame.copy()
            self._budget.charge_work(len(distribution.weights) * (1 + len(lets) + len(queries)))
            representatives: dict[Value, Value] = {}

            def get_representative(result: Value) -> Value:
                scratch[root.index] = result
                scratch[0].work = 0
                for slot_index, code in lets:
                    scratch[slot_index] = _try_evaluate(code, scratch)
                error_flags = [scratch[slot_index] is _ERROR for slot_index, _ in lets]
                signature = tuple([_try_evaluate(code, scratch) for code in queries] + error_flags)
                return representatives.setdefault(signature, result)

            return distribution.map(get_representative)

        return get_merged_distribution

    def _find_dependents(self, root: Slot) -> tuple[list[tuple[Slot, Term]], list[Term]]:
        """Return the `let`s that depend only on `root`, and the other terms that read
        only those."""
        derived_slots = {root}
        derived: list[tuple[Slot, Term]] = []
        worklist = [root]
        for source_slot in worklist:
            for target_slot, term in self._readers.get(source_slot, ()):
                is_new_let = (
                    target_slot is not None
                    and target_slot.kind == "let"
                    and target_slot not in derived_slots
                )
                if target_slot and is_new_let and _is_determined_by(term, derived_slots):
                    derived_slots.add(target_slot)
                    worklist.append(target_slot)
                    derived.append((target_slot, term))
        users = {
            term: None
            for source_slot in worklist
            for slot, term in self._readers.get(source_slot, ())
            if slot not in derived_slots
        }
        return derived, [query for term in users for query in _iter_queries(term, derived_slots)]


def _is_determined_by(term: Term, derived_slots: set[Slot]) -> bool:
    return not term.uses.rolls_dice and term.uses.reads <= derived_slots


def _iter_queries(term: Term, derived_slots: set[Slot]) -> Iterator[Term]:
    if term.uses.reads.isdisjoint(derived_slots):
        return
    if _is_determined_by(term, derived_slots):
        yield term
    else:
        for arg in term.args:
            yield from _iter_queries(arg, derived_slots)


def _try_evaluate(code: Code, frame: Frame) -> Value:
    try:
        return code(frame)
    except EVALUATION_ERRORS:
        return _ERROR
