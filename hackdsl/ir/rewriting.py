"""Copy a plan with rewritten statements and terminators. Block indexes are preserved."""

from collections.abc import Callable, Collection, Iterable, Sequence

from hackdsl.ir.plan import Block, Branch, Choice, Jump, Move, Plan, Statement, Switch, Terminator
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Term
from hackdsl.ir.visitor import TerminatorVisitor


class _Retargeter(TerminatorVisitor[[], Terminator]):
    def __init__(self, map_target: Callable[[Block], Block]) -> None:
        self._map_target = map_target

    def visit_jump(self, jump: Jump) -> Terminator:
        return Jump(self._map_target(jump.target))

    def visit_branch(self, branch: Branch) -> Terminator:
        test, then, otherwise = branch
        return Branch(test, self._map_target(then), self._map_target(otherwise))

    def visit_switch(self, switch: Switch) -> Terminator:
        targets = {name: self._map_target(target) for name, target in switch.targets.items()}
        return Switch(switch.test, targets)

    def visit_choice(self, choice: Choice) -> Terminator:
        moves = [move._replace(target=self._map_target(move.target)) for move in choice.moves]
        return choice._replace(moves=moves)

    def visit_other_terminator(self, terminator: Terminator) -> Terminator:
        return terminator


def retarget_terminator(terminator: Terminator, map_target: Callable[[Block], Block]) -> Terminator:
    return _Retargeter(map_target).visit_terminator(terminator)


def rewrite_plan(
    plan: Plan,
    get_statements: Callable[[Block], Iterable[Statement]],
    get_terminator: Callable[[Block], Terminator] = lambda block: block.terminator,
) -> Plan:
    """Copy `plan`. `get_terminator` must return terminators that target the original blocks."""
    copies = [Block(block.index, block.origin) for block in plan.blocks]
    for block, copy in zip(plan.blocks, copies, strict=True):
        copy.is_loop_header = block.is_loop_header
        copy.explanation, copy.trace_audience = block.explanation, block.trace_audience
        copy.statements = list(get_statements(block))
        copy.terminator = retarget_terminator(
            get_terminator(block), lambda target: copies[target.index]
        )
    named_blocks = {name: copies[block.index] for name, block in plan.named_blocks.items()}
    return plan._replace(blocks=copies, named_blocks=named_blocks)


def replace_initialisers(
    plan: Plan, slots: Collection[Slot], make_initialiser: Callable[[Slot, Term], Term]
) -> Plan:
    """Return `plan` with each initialiser of `slots` replaced by `make_initialiser(slot, term)`."""

    def rewrite_statement(statement: Statement) -> Statement:
        if statement.slot and statement.slot in slots and statement.is_initialiser:
            return statement.with_term(
                make_initialiser(statement.slot, statement.term), statement.audience
            )
        return statement

    return (
        rewrite_plan(plan, lambda block: map(rewrite_statement, block.statements))
        if slots
        else plan
    )


def replace_moves(plan: Plan, get_moves: Callable[[Choice], Sequence[Move]]) -> Plan:
    """Return `plan` with the moves of each choice replaced by `get_moves(choice)`."""

    def rewrite_terminator(block: Block) -> Terminator:
        choice = block.terminator
        return choice._replace(moves=get_moves(choice)) if isinstance(choice, Choice) else choice

    return rewrite_plan(plan, lambda block: block.statements, rewrite_terminator)
