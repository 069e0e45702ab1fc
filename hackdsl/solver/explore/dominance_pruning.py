"""Prune the moves that are dominated by one that immediately reaches the best outcome.

Outcome probabilities are unchanged, but a tie may resolve to a different move. This makes many
infinite graphs finite, such as that of a game that may be left with enough gold.
"""

from collections.abc import Sequence

from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.passes.taint import get_possible_seats
from hackdsl.ir.plan import (
    Block,
    Branch,
    Choice,
    Finish,
    Jump,
    Move,
    Switch,
    collect_statements,
    find_reachable_blocks,
)
from hackdsl.ir.rewriting import replace_moves
from hackdsl.ir.terms import Const, If, Term, make_and, make_comparison, make_not, make_option
from hackdsl.ir.types import BOOLEAN
from hackdsl.solver.objective import Objective, get_first_side

_MAX_LOOKAHEAD_BLOCKS = 8


def prune_dominated_moves(pruned_plan: PrunedPlan, objective: Objective) -> PrunedPlan:
    """Guard each dominated move. Return `pruned_plan` unchanged if all its vars are bounded."""
    plan = pruned_plan.plan
    best_outcome = objective.get_best_outcome(plan.rules.outcomes)
    assigned_slots = {
        statement.slot
        for statement in collect_statements(find_reachable_blocks(plan))
        if not statement.is_initialiser
    }
    has_unbounded_var = any(
        var.slot in assigned_slots and not var.bounds for var in plan.vars.values()
    )
    if best_outcome is None or not has_unbounded_var:
        return pruned_plan
    allies = get_first_side(plan)

    def rewrite_moves(choice: Choice) -> Sequence[Move]:
        seats, moves = get_possible_seats(choice.seat), choice.moves
        if (
            choice.pending_flag
            or not (seats and seats <= allies)
            or any(other_move.ratings for other_move in moves)
        ):
            return moves
        for move in moves:
            if not move.params and (
                win_condition := _build_outcome_condition(
                    best_outcome, move.target, move, _MAX_LOOKAHEAD_BLOCKS
                )
            ):
                no_win_condition = make_not(_conjoin_terms(move.when, win_condition), move.span)
                return [
                    other_move
                    if other_move is move
                    else other_move._replace(when=_conjoin_terms(no_win_condition, other_move.when))
                    for other_move in moves
                ]
        return moves

    # The new guards read only what is already live at their choices.
    return pruned_plan._replace(plan=replace_moves(plan, rewrite_moves))


def _conjoin_terms(first: Term | None, second: Term | None) -> Term:
    if first and second:
        return make_and(first, second, first.span)
    only_term = first or second
    assert only_term
    return only_term


def _build_outcome_condition(outcome: str, block: Block, move: Move, depth: int) -> Term | None:
    """Return a sufficient condition for `block` to reach `outcome` without any statement."""
    if block.statements or not depth:
        return None
    false_term = Const(False, move.span, BOOLEAN)
    match block.terminator:
        case Finish(name) if name == outcome:
            return Const(True, move.span, BOOLEAN)
        case Jump(target):
            return _build_outcome_condition(outcome, target, move, depth - 1)
        case Branch(test, then, otherwise):
            then_condition, else_condition = (
                _build_outcome_condition(outcome, successor, move, depth - 1)
                for successor in (then, otherwise)
            )
            if then_condition or else_condition:
                return If(
                    (test.term, then_condition or false_term, else_condition or false_term),
                    BOOLEAN,
                    move.span,
                )
        case Switch(test, targets):
            for name, target in targets.items():
                if win_condition := _build_outcome_condition(outcome, target, move, depth - 1):
                    return _conjoin_terms(
                        make_comparison("==", test.term, make_option(name, move.span), move.span),
                        win_condition,
                    )
    return None
