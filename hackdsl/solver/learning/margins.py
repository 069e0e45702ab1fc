"""Find how narrowly a finished game met or missed its goal, for reward shaping."""

from hackdsl.ir import operations as ops
from hackdsl.ir.constructs import as_not
from hackdsl.ir.plan import Block, Branch, Finish, Jump, Plan, find_reachable_blocks
from hackdsl.ir.terms import Apply, Const, If, Term, make_comparison, make_literal
from hackdsl.ir.types import NUMBER

_DECISIVE_MARGIN = 10**6


def find_margin(plan: Plan, goal: frozenset[str]) -> Term | None:
    """Return the signed margin of the first numeric test of the vars that leads into `goal`."""
    for block in reversed(find_reachable_blocks(plan)):
        if isinstance(branch := block.terminator, Branch):
            uses = branch.test.term.uses
            is_then_outcome_in_goal = _get_outcome(branch.then) in goal
            is_decisive = is_then_outcome_in_goal != (_get_outcome(branch.otherwise) in goal)
            reads_vars = all(slot.kind == "var" for slot in uses.reads)
            if is_decisive and reads_vars and (margin := _build_margin(branch.test.term)):
                return margin
    return None


def _get_outcome(block: Block) -> str | None:
    visited = set()
    while isinstance(block.terminator, Jump) and block not in visited:
        visited.add(block)
        block = block.terminator.target
    return block.terminator.outcome if isinstance(block.terminator, Finish) else None


def _build_margin(test: Term) -> Term | None:
    """Return a number that is positive or 0 where `test` holds, and negative or 0 elsewhere."""
    span = test.span

    def select_term(comparison: str, left: Term, right: Term) -> Term:
        return If((make_comparison(comparison, left, right, span), left, right), NUMBER, span)

    if operands := as_not(test):
        margin = _build_margin(operands)
        return margin and Apply(ops.NEGATE, (margin,), NUMBER, span)
    match test:
        case If((first, second, Const(False))) | If((first, Const(True), second)):
            left, right = _build_margin(first), _build_margin(second)
            comparison = "<" if second is test.args[1] else ">"
            return select_term(comparison, left, right) if left and right else left or right
        case Apply(op, (left, right)) if op in ops.COMPARE.values() and op.name != "!=":
            if left.type.kind != "number" or right.type.kind != "number":
                return None
            below, above = (
                Apply(ops.SUBTRACT, pair, NUMBER, span) for pair in ((right, left), (left, right))
            )
            if op.name != "==":
                return below if op.name.startswith("<") else above
            decisive = make_literal(_DECISIVE_MARGIN, span)
            return If((test, decisive, select_term("<", below, above)), NUMBER, span)
    return None
