"""Find the cycles of a graph that have no exit."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from hackdsl.ir.graphs import Node, compute_predecessors, find_strong_components, iter_reachable


def find_closed_loops(
    edges: Mapping[Node, Collection[Node]], exits: Iterable[Node]
) -> Iterator[list[Node]]:
    """Yield each cyclic component that reaches neither `exits` nor another such component."""
    predecessor_map = compute_predecessors(edges, edges.__getitem__)
    visited = set(iter_reachable(exits, lambda node: predecessor_map.get(node, ())))
    nonterminating: set[Node] = set()
    for component, is_loop in find_strong_components(
        list(edges), lambda node: list(edges.get(node, ())), visited
    ):
        reaches_other_loop = any(
            successor in nonterminating for node in component for successor in edges.get(node, ())
        )
        visited.update(component)
        if is_loop or reaches_other_loop:
            nonterminating.update(component)
        if is_loop and not reaches_other_loop:
            yield component
