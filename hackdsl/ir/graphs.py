"""Generic graph algorithms. A graph is a function from a node to its successors."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import TypeVar

Node = TypeVar("Node")


def iter_reachable(
    starts: Iterable[Node],
    successors: Callable[[Node], Iterable[Node]],
    boundary: Container[Node] = (),
) -> Iterator[Node]:
    """Yield each node reachable from `starts` once, stopping at and excluding `boundary`."""
    worklist, visited = list(starts), set()
    while worklist:
        if (node := worklist.pop()) not in visited and node not in boundary:
            visited.add(node)
            yield node
            worklist += successors(node)


def compute_predecessors(
    nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> dict[Node, list[Node]]:
    predecessors: dict[Node, list[Node]] = {node: [] for node in nodes}
    for node in list(predecessors):
        for successor in successors(node):
            predecessors.setdefault(successor, []).append(node)
    return predecessors


def find_strong_components(
    roots: Iterable[Node],
    successors: Callable[[Node], Sequence[Node]],
    completed: Container[Node] | None = None,
) -> Iterator[tuple[list[Node], bool]]:
    """Yield each strongly connected component and whether it has a cycle (Tarjan's algorithm).

    Components come in reverse topological order. Nodes in `completed` are skipped; a caller that
    passes it must add each component's nodes to it before requesting the next.
    """
    emitted: set[Node] = set()
    completed = emitted if completed is None else completed
    stack_indexes: dict[Node, int] = {}  # Only for nodes on `stack`.
    stack: list[Node] = []
    for root in roots:
        if root in completed:
            continue
        stack_indexes[root] = 0
        stack.append(root)
        path, successor_iterators, lowlinks = [root], [iter(successors(root))], [1]
        while path:
            for successor in successor_iterators[-1]:
                if successor in completed:
                    continue
                if successor not in stack_indexes:
                    stack_indexes[successor] = len(stack)
                    stack.append(successor)
                    path.append(successor)
                    successor_iterators.append(iter(successors(successor)))
                    lowlinks.append(len(stack))
                    break
                lowlinks[-1] = min(lowlinks[-1], stack_indexes[successor])
            else:
                successor_iterators.pop()
                lowlink, stack_index = lowlinks.pop(), stack_indexes[path.pop()]
                if lowlink < stack_index:
                    lowlinks[-1] = min(lowlinks[-1], lowlink)
                    continue
                members = stack[stack_index:]
                del stack[stack_index:]
                for member in members:
                    del stack_indexes[member]
                if completed is emitted:
                    emitted.update(members)
                yield members, lowlink == stack_index
