"""Find the values and branches that have an observable effect for one viewer."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from typing import NamedTuple

from hackdsl.ir.plan import Block, Branch, Choice, Finish, Refuse, Statement, Switch, Terminator
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Load, Term, collect_reads
from hackdsl.ir.visitor import TerminatorVisitor
from hackdsl.util.memo import Memo

# Each sweep propagates a difference around one more loop. Stopping early only hides more.
_MAX_SWEEPS = 20


class _BackEdge(NamedTuple):
    rank: int  # Higher for an outer loop, which is the exit of an inner one.
    header: Block


class ValueNumbering(TerminatorVisitor[[Block], Hashable]):
    """Value numbering of statements and tests: equivalent ones get the same number."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._terms: dict[Term, int] = {}
        self._lets: dict[Slot, int] = {}
        self.terminator_keys = Memo(self._compute_terminator_key)  # Keyed by block.
        self.stores: dict[Slot, list[Statement]] = {}
        for statement in statements:
            if slot := statement.slot:
                self.stores.setdefault(slot, []).append(statement)
                if slot.kind == "let":
                    self._lets[slot] = self.number_term(statement.term)

    def number_term(self, term: Term) -> int:
        if isinstance(term, Load) and term.slot in self._lets:
            return self._lets[term.slot]
        if term not in self._terms:
            key = type(term), term.payload, *map(self.number_term, term.args)
            self._terms[term] = self._numbers.setdefault(key, len(self._numbers))
        return self._terms[term]

    def get_statement_key(self, statement: Statement) -> Hashable:
        return (
            statement.slot,
            self.number_term(statement.term),
            statement.audience and self.number_term(statement.audience),
        )

    def _compute_terminator_key(self, block: Block) -> Hashable:
        return self.visit_terminator(block.terminator, block)

    def visit_branch(self, branch: Branch, block: Block) -> Hashable:
        return Branch, self.number_term(branch.test.term)

    def visit_switch(self, switch: Switch, block: Block) -> Hashable:
        return Switch, self.number_term(switch.test.term), tuple(switch.targets)

    def visit_choice(self, choice: Choice, block: Block) -> Hashable:
        if block.arg_slots:
            return block
        return choice.span, tuple(map(self.number_term, block.get_terminator_terms()))

    def visit_finish(self, finish: Finish, block: Block) -> Hashable:
        return finish.outcome

    def visit_other_terminator(self, terminator: Terminator, block: Block) -> Hashable:
        return block


class Effects:
    """Optimistic value numbering of each block's continuation, as observable by one viewer.

    Blocks with equal `continuations` produce the same observations from there on. `relevant_slots`
    holds the slots that can affect those observations.
    """

    def __init__(
        self,
        successors: Mapping[Block, Sequence[Block]],
        numbering: ValueNumbering,
        visible_statements: Mapping[Statement, Hashable],
        branches: Set[Block],
        charge_work: Callable[[int], None],
    ) -> None:
        """Run the analysis to a fixed point.

        `successors` is ordered from the last block to the first. `visible_statements` maps what the
        viewer sees to keys that are equal for equal observations. `branches` are blocks whose
        successors are already known to differ.
        """
        self._successors = successors
        self._ranks = {block: rank for rank, block in enumerate(successors)}
        self._numbering = numbering
        self._effects = dict(visible_statements)
        self.branches = set(branches)  # The blocks whose successors differ.
        self.continuations: dict[Block, object] = {}
        self.relevant_slots: set[Slot] = set()
        self._mark_relevant(
            [
                term
                for statement in visible_statements
                for term in (statement.term, statement.audience)
            ]
        )
        self._mark_relevant([term for block in branches for term in _get_deciding_terms(block)])
        while True:
            effect_count = len(self._effects)
            for _ in range(_MAX_SWEEPS):
                charge_work(len(successors))
                if not self._run_sweep():
                    break
            self._mark_relevant(
                [term for block in self.branches - branches for term in _get_deciding_terms(block)]
            )
            if len(self._effects) == effect_count:
                return

    def _mark_relevant(self, terms: list[Term | None]) -> None:
        worklist = list(collect_reads(terms))
        while worklist:
            if (slot := worklist.pop()) in self.relevant_slots or slot.kind == "var":
                continue
            self.relevant_slots.add(slot)
            for statement in self._numbering.stores.get(slot, ()):
                worklist += statement.term.uses.reads
                # A `let` is read only in its own scope, but a local outlives its branch.
                if slot.kind == "local":
                    self._effects[statement] = self._numbering.get_statement_key(statement)

    def _run_sweep(self) -> bool:
        """Number the continuations, assuming that back edges change nothing.

        Return whether any does.
        """
        representatives: dict[Hashable, object] = {}
        continuations, effects, branches = self.continuations, self._effects, self.branches
        continuations.clear()
        undecided = []
        for block, successors in self._successors.items():
            successor_keys = tuple(
                [
                    continuations.get(successor) or _BackEdge(self._ranks[successor], successor)
                    for successor in successors
                ]
            )
            if len(successor_keys) == 1 and block not in branches:
                continuation = successor_keys[0]
            elif (
                block in branches
                or len(forward_keys := _remove_back_edges(successor_keys)) > 1
                or not successor_keys
            ):
                branches.add(block)
                continuation = representatives.setdefault(
                    (self._numbering.terminator_keys[block], successor_keys), block
                )
            else:
                undecided.append(block)
                continuation = (
                    forward_keys.pop()
                    if forward_keys
                    else max(key for key in successor_keys if type(key) is _BackEdge)
                )
            for statement in reversed(block.statements):
                if statement in effects:
                    continuation = representatives.setdefault(
                        (effects[statement], continuation), statement
                    )
            continuations[block] = continuation
        # Iterate forwards, so that a loop header precedes the sources of its back edges.
        for block in reversed(self._ranks):
            if type(edge := continuations[block]) is _BackEdge:
                continuations[block] = continuations[edge.header]
        differing = [
            block
            for block in undecided
            if len(set(map(continuations.get, self._successors[block]))) > 1
        ]
        branches.update(differing)
        return bool(differing)


def _remove_back_edges(continuations: Sequence[object]) -> set[object]:
    return {continuation for continuation in continuations if type(continuation) is not _BackEdge}


def _get_deciding_terms(block: Block) -> list[Term]:
    if isinstance(block.terminator, Refuse):
        return [block.terminator.text]
    return block.get_terminator_terms()
