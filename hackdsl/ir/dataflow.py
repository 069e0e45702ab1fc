"""A generic worklist solver that propagates facts along a plan's edges to a fixed point."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Generic, TypeVar

from hackdsl.ir.plan import Block

Fact = TypeVar("Fact")


class Dataflow(ABC, Generic[Fact]):
    """A dataflow analysis. `transfer` sets the direction, and `order` should match it."""

    def __init__(self, order: Sequence[Block], facts: dict[Block, Fact]) -> None:
        self.order = order
        self.facts = facts  # The input fact of each reached block.
        self._rank = {block: rank for rank, block in enumerate(order)}

    @abstractmethod
    def transfer(self, block: Block, fact: Fact) -> Iterable[tuple[Block, Fact]]:
        """Return the fact that flows from `block` to each of its neighbours."""

    @abstractmethod
    def join(self, block: Block, old: Fact, new: Fact, is_back_edge: bool) -> Fact:
        """Return an upper bound of `old` and `new`."""

    def solve(self, changed: Iterable[Block] | None = None) -> dict[Block, Fact]:
        """Propagate from the `changed` blocks to a fixed point, in sweeps that batch updates."""
        facts, ranks = self.facts, self._rank
        worklist = set(facts if changed is None else changed)
        while worklist:
            sweep = sorted(map(ranks.__getitem__, worklist))
            while sweep:
                block = self.order[rank := heappop(sweep)]
                worklist.remove(block)
                for neighbour, fact in self.transfer(block, facts[block]):
                    if neighbour in facts:
                        fact = self.join(
                            neighbour, facts[neighbour], fact, ranks[neighbour] <= rank
                        )
                        if fact == facts[neighbour]:
                            continue
                    facts[neighbour] = fact
                    if neighbour not in worklist and ranks[neighbour] > rank:
                        heappush(sweep, ranks[neighbour])
                    worklist.add(neighbour)
        return facts
