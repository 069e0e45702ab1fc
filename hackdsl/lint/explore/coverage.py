"""Instrument a plan to record which rules execute."""

from collections.abc import Iterator, Sequence

from hackdsl.ir.plan import Block, Plan, Statement
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import Slots
from hackdsl.ir.terms import Const
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.program import Action


def instrument_plan(plan: Plan) -> Plan:
    """Prefix each rule's first block with a `say` of its index, which no real text can equal."""
    entry_blocks = set(plan.named_blocks.values())

    def instrument_block(block: Block) -> Iterator[Statement]:
        if block.origin or block in entry_blocks:
            span = plan.rules.span
            yield Statement(None, Const(block.index, span), span, None)
        yield from block.statements

    return rewrite_plan(plan, instrument_block)


class CoverageMachine(Machine):
    """Runs an instrumented plan, and records the marked blocks that applied moves execute."""

    def __init__(self, plan: Plan, reached: set[int], live: Sequence[Slots] | None = None) -> None:
        super().__init__(plan, live=live)
        self._reached = reached
        self._entry_block_indexes = {block.index for block in plan.named_blocks.values()}
        self.last_state: tuple[int, Frame] = 0, []  # Its block index and frame on entry.

    def compile_statement(self, statement: Statement) -> Action:
        term = statement.term
        if statement.slot or not (isinstance(term, Const) and isinstance(term.value, int)):
            return super().compile_statement(statement)
        index, reached = term.value, self._reached

        def enter_state(frame: Frame) -> None:
            reached.add(index)
            self.last_state = index, frame.copy()

        return (
            enter_state if index in self._entry_block_indexes else lambda frame: reached.add(index)
        )
