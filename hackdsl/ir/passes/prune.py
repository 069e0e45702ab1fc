"""Liveness analysis, and elimination of code that cannot affect the outcome."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

from hackdsl.ir.dataflow import Dataflow
from hackdsl.ir.graphs import compute_predecessors
from hackdsl.ir.plan import (
    Block,
    Branch,
    Choice,
    Finish,
    Jump,
    Plan,
    Statement,
    Switch,
    Terminator,
    compute_postorder,
)
from hackdsl.ir.rewriting import retarget_terminator, rewrite_plan
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.terms import Term, collect_reads
from hackdsl.util.memo import Memo

_AUTOMATIC_TERMINATORS = Jump, Branch, Switch


class LivenessRoots(NamedTuple):
    """The statements and slots that stay live even if the outcome does not depend on them."""

    statements: Set[Statement] = frozenset()
    at_choices: Slots = NO_SLOTS
    at_end: Slots = NO_SLOTS
    keeps_audiences: bool = False  # Whether the audience of each move is live.


class PrunedPlan(NamedTuple):
    plan: Plan
    live: list[Slots]  # By block index: the slots that are live on entry.
    overwritten: dict[Slot, set[Slot]]  # For each pool, the slots written while it is live.


def eliminate_dead_code(plan: Plan, roots: LivenessRoots) -> PrunedPlan:
    """Remove dead code optimistically: a test is kept only once its branches prove to differ.

    Branches that only produce text are therefore removed together with their tests.
    """
    order = compute_postorder(*plan.blocks)
    liveness, pending = _Liveness(order, roots), order
    test_blocks = [block for block in order if block.test]
    while True:
        liveness.solve(pending)
        skip_targets = _compute_skip_targets(order, liveness)
        pending = [
            block
            for block in test_blocks
            if len({skip_targets[successor] for successor in liveness.successors[block]}) != 1
        ]
        if not pending:
            break
        liveness.live_branches.update(pending)
        test_blocks = [block for block in test_blocks if block not in liveness.live_branches]

    def rewrite_terminator(block: Block) -> Terminator:
        if block.test and block not in liveness.live_branches:
            return Jump(skip_targets[liveness.successors[block][0]])
        return retarget_terminator(block.terminator, skip_targets.__getitem__)

    pruned_plan = rewrite_plan(plan, liveness.live_statements.__getitem__, rewrite_terminator)
    slots = Memo(lambda bits: frozenset(_iter_bitset_slots(bits, plan)))
    return PrunedPlan(
        pruned_plan,
        [slots[liveness.live[block]] for block in plan.blocks],
        liveness.find_overwritten_slots(plan),
    )


def _compute_skip_targets(order: list[Block], liveness: "_Liveness") -> dict[Block, Block]:
    """Map each block to the first block from it, inclusive, that has an effect."""
    skip_targets = {block: block for block in order}
    for block in order:
        if liveness.live_statements[block] or block in liveness.live_branches:
            continue
        targets = {skip_targets[successor] for successor in liveness.successors[block]}
        if len(targets) != 1:
            continue
        (target,) = targets
        if isinstance(block.terminator, Choice):
            can_skip = isinstance(target.terminator, Finish) and block.terminator.is_for_gm
        else:
            # A loop header may be skipped if a choice follows, as its cycles include the choice.
            can_skip = not block.is_loop_header or isinstance(target.terminator, Choice | Finish)
        if can_skip:
            skip_targets[block] = target
    return skip_targets


def _to_bitset(slots: Iterable[Slot]) -> int:
    return sum(1 << slot.index for slot in slots)


def _iter_bitset_slots(bits: int, plan: Plan) -> Iterator[Slot]:
    while bits:
        yield plan.slots[bits.bit_length() - 2]
        bits ^= 1 << bits.bit_length() - 1


class _Liveness(Dataflow[int]):
    """A fact is the slots live after a block, stored as a bitset because there may be thousands."""

    def __init__(self, order: list[Block], roots: LivenessRoots) -> None:
        super().__init__(order, dict.fromkeys(order, 0))
        self._roots = roots
        self.live_branches: set[Block] = set()
        self.live = dict.fromkeys(order, 0)
        self.live_statements: dict[Block, list[Statement]] = {block: [] for block in order}
        self.successors = {block: block.get_successors() for block in order}
        self._predecessors = compute_predecessors(order, self.successors.__getitem__)
        self._statement_reads = Memo(
            lambda statement: _to_bitset(
                collect_reads(
                    (statement.term, statement.audience if statement in roots.statements else None)
                )
            )
        )
        self._effects = Memo(self._compute_terminator_effect)

    def transfer(self, block: Block, fact: int) -> Iterable[tuple[Block, int]]:
        live = self.live[block] = self._transfer_block(block, None)
        return [(predecessor, live) for predecessor in self._predecessors[block]]

    def join(self, block: Block, old: int, new: int, is_back_edge: bool) -> int:
        return old | new

    def find_overwritten_slots(self, plan: Plan) -> dict[Slot, set[Slot]]:
        pools = _to_bitset(slot for slot in plan.slots if slot.type.kind == "pool")
        changes: dict[Slot, set[Slot]] = {}

        def record_write(live: int, written: int) -> None:
            for slot in _iter_bitset_slots(live & pools, plan):
                changes.setdefault(slot, set()).update(_iter_bitset_slots(written, plan))

        for block in self.order if pools else ():
            self._transfer_block(block, record_write)
        return changes

    def _transfer_block(self, block: Block, on_write: Callable[[int, int], None] | None) -> int:
        live = self.facts[block]
        if block in self.live_branches or not isinstance(block.terminator, _AUTOMATIC_TERMINATORS):
            reads, written = self._effects[block]
            if on_write:
                on_write(live | reads, written)
            live = (live | reads) & ~written
        live_statements = []
        for statement in reversed(block.statements):
            written = 1 << statement.slot.index if statement.slot else 0
            if live & written or statement in self._roots.statements:
                if on_write:
                    on_write(live, written)
                live = live & ~written | self._statement_reads[statement]
                live_statements.append(statement)
        self.live_statements[block] = live_statements[::-1]
        return live

    def _compute_terminator_effect(self, block: Block) -> tuple[int, int]:
        """Return bitsets of the slots that the terminator of `block` reads and writes."""
        terms: list[Term | None] = [*block.get_terminator_terms()]
        root_slots, roots = NO_SLOTS, self._roots
        if isinstance(block.terminator, Finish):
            root_slots = roots.at_end
        elif isinstance(block.terminator, Choice):
            root_slots = roots.at_choices
            terms += [move.audience for move in block.moves if roots.keeps_audiences]
        return _to_bitset(collect_reads(terms) | root_slots), _to_bitset(block.arg_slots)
