"""Recover the guards, bindings and loops that enclose a block, from its state's dominator tree."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hackdsl.ir import operations as ops
from hackdsl.ir.graphs import compute_predecessors, iter_reachable
from hackdsl.ir.plan import Block, Branch, Plan, Statement, compute_postorder
from hackdsl.ir.slots import Slot
from hackdsl.ir.subgames import collect_named_blocks, compute_summary_edges
from hackdsl.ir.terms import Apply, Load, Term


class Guard(NamedTuple):
    """A test that must give `expected` for control to reach some block."""

    test: Statement
    expected: bool
    exit_block: Block  # The successor that is taken otherwise.


class Loop(NamedTuple):
    """A lowered `for`."""

    item_slot: Slot
    items: Term  # A constant, or a load of the temporary that holds the list.
    index_slot: Slot  # The index of the next item.
    body: Block


class Scopes:
    """Dominators within each state. A ruling can enter any named block, so each one is a root."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        roots = [
            plan.blocks[0],
            *(plan.blocks[block.index] for block in collect_named_blocks(plan).values()),
        ]
        self._roots = set(roots)
        summary_edges = compute_summary_edges(plan)
        self._get_successors: Callable[[Block], Sequence[Block]] = lambda block: summary_edges.get(
            block, block.get_successors()
        )
        order = compute_postorder(*roots, get_successors=self._get_successors)[::-1]
        predecessors = compute_predecessors(order, self._get_successors)
        self._chains: dict[Block, tuple[Block | None, int]] = dict.fromkeys(self._roots, (None, 0))
        # Each loop has one header, so a single pass that ignores back edges suffices.
        for root in self._roots:
            for block in compute_postorder(
                root, boundary=self._roots - {root}, get_successors=self._get_successors
            )[-2::-1]:
                visited = [source for source in predecessors[block] if source in self._chains]
                dominator = self._find_common_dominator(visited)
                self._chains[block] = dominator, self._chains[dominator][1] + 1

    def _find_common_dominator(self, blocks: list[Block]) -> Block:
        common, *others = blocks
        for other in others:
            while other is not common:
                if self._chains[other][1] < self._chains[common][1]:
                    other, common = common, other
                other = self._chains[other][0] or common
        return common

    def list_dominators(self, block: Block) -> list[Block]:
        """Return the blocks that run before `block` on every path from its state's entry."""
        dominators: list[Block] = []
        while dominator := self._chains.get(block, (None, 0))[0]:
            dominators.append(block := dominator)
        return dominators[::-1]

    def iter_preconditions(self, block: Block) -> Iterator[Statement | Guard]:
        """Yield, in execution order, the stores and guards on every path to `block`."""
        for dominator in self.list_dominators(block):
            yield from (statement for statement in dominator.statements if statement.slot)
            if isinstance(branch := dominator.terminator, Branch):
                if not self.can_reach(branch.otherwise, block, dominator):
                    yield Guard(branch.test, True, branch.otherwise)
                elif not self.can_reach(branch.then, block, dominator):
                    yield Guard(branch.test, False, branch.then)

    def can_reach(self, start: Block, target: Block, excluded: Block | None = None) -> bool:
        """Return whether a path from `start` to `target` avoids `excluded` and any state entry."""
        return target in self.iter_reachable(start, excluded)

    def iter_reachable(self, start: Block, excluded: Block | None = None) -> Iterator[Block]:
        boundary = self._roots | {excluded} if excluded else self._roots
        return iter_reachable([start], self._get_successors, boundary)

    def list_loops(self, block: Block) -> list[Loop]:
        """Return the loops that enclose `block`, outermost first."""
        blocks = (*self.list_dominators(block), block)
        return [loop for dominator in blocks if (loop := match_loop(dominator))]

    def find_source(self, loop: Loop) -> Term:
        """Return the expression from which `loop` computes its items."""
        slot = loop.items.slot if isinstance(loop.items, Load) else None
        stores = (store for block in self.list_dominators(loop.body) for store in block.statements)
        return next((store.term for store in stores if slot and store.slot is slot), loop.items)


def match_loop(block: Block) -> Loop | None:
    """Return the loop whose body starts at `block`, if any."""
    match block.statements:
        case [Statement(slot=Slot() as slot, term=Apply(ops.NEXT_ITEM, (items, Load(index)))), *_]:
            return Loop(slot, items, index, block)
    return None
