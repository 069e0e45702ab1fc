"""A state graph with one edge, and one row of features, for each move that a rule can play."""

from collections.abc import Sequence
from math import nan

import numpy as np

from hackdsl.analysis.strategy.actions import Action
from hackdsl.analysis.strategy.decisions import Array, DecisionTable
from hackdsl.diagnostics import HackdslError
from hackdsl.ir.passes.prune import eliminate_dead_code
from hackdsl.ir.plan import Plan
from hackdsl.ir.rewriting import replace_moves
from hackdsl.ir.terms import Term, collect_reads
from hackdsl.limits import Budget
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import LegalMove, has_formula_placeholder
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.explore.evidence import has_hidden_information
from hackdsl.solver.explore.graph import MAX, UNEXPANDED
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph
from hackdsl.solver.objective import Objective, get_terminal_roots

DECISION = UNEXPANDED + 1  # In place of `MAX`, for a choice that the rules make.
_FEATURES_PER_UNIT = 2


class DecisionGraph(PerfectInformationGraph):
    def __init__(
        self, plan: Plan, objective: Objective, actions: Sequence[Action], budget: Budget
    ) -> None:
        """`plan` is folded, and rated as `compile_features` leaves it."""
        self._action_indexes = {action.name: index for index, action in enumerate(actions)}
        self._rule_blocks = {index for action in actions for index in action.moves}
        self._feature_count = len(plan.rules.tactics)
        self._terms = {
            (index, move.name): list(move.ratings.values())
            for index in self._rule_blocks
            for move in plan.blocks[index].moves
        }
        reads = collect_reads(term for terms in self._terms.values() for term in terms)
        roots = get_terminal_roots(plan)
        if has_hidden_information(plan):
            roots = roots._replace(at_choices=frozenset(s for s in reads if s.kind == "var"))
        plan = replace_moves(plan, lambda choice: [m._replace(ratings={}) for m in choice.moves])
        machine = EnumeratingMachine(eliminate_dead_code(plan, roots), budget, exact_slots=reads)
        super().__init__(machine, objective)
        self.first_rows: dict[int, int] = {}  # By decision node.
        self._rows: list[tuple[int, LegalMove, int]] = []  # Each a node, a move and its target.

    def expand_choice(self, node: int, frame: Frame, block_index: int) -> None:
        if block_index not in self._rule_blocks or self.get_side(frame, block_index) != MAX:
            super().expand_choice(node, frame, block_index)
            return
        generator, rows = self.machine.get_move_generator(block_index), []
        for move in generator.get_legal_moves(frame):
            if (target := self._find_target(node, frame, move)) is not None:
                rows.append((node, move, target))
        if not rows:
            raise generator.make_no_legal_move_error()
        self.kinds[node], self.targets[node] = MAX, [target for _, _, target in rows]
        if len(set(self.targets[node])) > 1:
            self.first_rows[node] = len(self._rows)
            self._rows += rows
            self.machine.charge_work(len(rows) * self._feature_count // _FEATURES_PER_UNIT)
        self.machine.charge_work(8 + 4 * len(rows))

    def _find_target(self, node: int, frame: Frame, move: LegalMove) -> int | None:
        """Return the successor of `move`. For a formula, that is a choice among its values."""
        if not has_formula_placeholder(move):
            return self.apply_move(node, frame, *move)
        targets = self._get_formula_search(node, frame, move, MAX).find_targets(move.args[-1])
        if not targets:
            return None
        self.set_choice(formula_node := self.add_node(None), MAX, targets)
        return formula_node

    def build_table(self) -> tuple[DecisionTable, Array]:
        """Return the decisions of the explored graph, and the successor of each row."""
        features = np.zeros((len(self._rows), self._feature_count))
        failed_terms = set[Term]()
        for row_index, (node, move, _) in enumerate(self._rows):
            if self.first_rows[node] == row_index:
                frame, block_index = self.restore_state(node)
            move.compiled_move.bind_args(frame, move.args)
            terms = self._terms[block_index, move.compiled_move.name]
            values = [self._evaluate_feature(term, frame, failed_terms) for term in terms]
            features[row_index, : len(terms)] = values
        nodes = np.array([node for node, _, _ in self._rows], int)
        actions = [self._action_indexes[move.compiled_move.name] for _, move, _ in self._rows]
        decisions = np.cumsum(np.diff(nodes, prepend=-1) != 0) - 1
        targets = np.array([target for _, _, target in self._rows], int)
        return DecisionTable(decisions, np.array(actions, int), features), targets

    def _evaluate_feature(self, term: Term, frame: Frame, failed_terms: set[Term]) -> float:
        if term in failed_terms:
            return nan
        frame[0].work = 0
        try:
            return float(self.machine.get_checked_code(term)(frame))
        except (HackdslError, TypeError, OverflowError):
            failed_terms.add(term)
            return nan
