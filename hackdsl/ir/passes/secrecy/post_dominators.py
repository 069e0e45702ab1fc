"""Post-dominators and reachable yield points in a plan that is cut at some of its blocks."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence, Set
from typing import TypeAlias

from hackdsl.ir.dataflow import Dataflow
from hackdsl.ir.graphs import compute_predecessors
from hackdsl.ir.plan import Block

_YieldPoints: TypeAlias = frozenset[Block]


class CutGraph:
    """A post-dominator tree that ignores terminating paths where a choice is reachable.

    The end of the game is always observable.
    """

    def __init__(
        self,
        order: Sequence[Block],
        choices: Sequence[Block],
        terminals: Sequence[Block],
        charge_work: Callable[[int], None],
    ) -> None:
        self._charge_work = charge_work
        self._yield_points = {*choices, *terminals}
        self._predecessors = compute_predecessors(order, Block.get_successors)
        self._rank: dict[Block | None, int] = {None: 0}
        self._parent: dict[Block, Block | None] = {}
        self._extend_tree(choices)
        self.continuing_blocks = set(self._parent)  # The blocks that can reach a choice.
        self._extend_tree(terminals)
        self.next_yield_points = _NextYieldPoints(
            order, self._yield_points, self._predecessors, charge_work
        ).solve()

    def find_join_block(self, successors: Sequence[Block]) -> Block | None:
        """Return the nearest common post-dominator of `successors`."""
        in_tree = [block for block in successors if block in self._parent]
        return self._find_common_ancestor(
            [block for block in in_tree if block in self.continuing_blocks] or in_tree
        )

    def _extend_tree(self, yield_points: Iterable[Block]) -> None:
        """Compute post-dominators by Cooper, Harvey and Kennedy's method, from a breadth-first
        tree.
        """
        parents: dict[Block, Block | None] = dict.fromkeys(yield_points)
        queue = deque(parents)
        while queue:
            self._rank[block := queue.popleft()] = len(self._rank)
            for predecessor in self._predecessors[block]:
                if not (
                    predecessor in parents
                    or predecessor in self._parent
                    or predecessor in self._yield_points
                ):
                    parents[predecessor] = block
                    queue.append(predecessor)
        self._parent |= parents
        changed = True
        while changed:
            changed = False
            for block in (block for block in parents if block not in self._yield_points):
                parent = self._find_common_ancestor(
                    [successor for successor in block.get_successors() if successor in parents]
                )
                changed |= parent is not self._parent[block]
                self._parent[block] = parent

    def _find_common_ancestor(self, blocks: Sequence[Block]) -> Block | None:
        common: Block | None = blocks[0] if blocks else None
        step_count = 0
        for block in blocks[1:]:
            other: Block | None = block
            while other is not common:
                step_count += 1
                if other and self._rank[other] > self._rank[common]:
                    other = self._parent[other]
                elif common:
                    common = self._parent[common]
        self._charge_work(step_count)
        return common


class _NextYieldPoints(Dataflow[_YieldPoints]):
    def __init__(
        self,
        order: Sequence[Block],
        yield_points: Set[Block],
        predecessors: dict[Block, list[Block]],
        charge_work: Callable[[int], None],
    ) -> None:
        super().__init__(
            order[::-1], {yield_point: frozenset([yield_point]) for yield_point in yield_points}
        )
        self._yield_points, self._predecessors, self._charge_work = (
            yield_points,
            predecessors,
            charge_work,
        )

    def transfer(self, block: Block, fact: _YieldPoints) -> Iterable[tuple[Block, _YieldPoints]]:
        return [
            (predecessor, fact)
            for predecessor in self._predecessors[block]
            if predecessor not in self._yield_points
        ]

    def join(
        self, block: Block, old: _YieldPoints, new: _YieldPoints, is_back_edge: bool
    ) -> _YieldPoints:
        self._charge_work(1 + (len(old) + len(new)) // 8)
        return old | new
