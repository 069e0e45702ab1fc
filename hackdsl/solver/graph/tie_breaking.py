"""Break ties in a cycle in favour of moves that exit it."""

from collections.abc import Iterable, Sequence

from hackdsl.ir.graphs import compute_predecessors
from hackdsl.solver.explore.graph import CHANCE, MAX, KindFunction, SuccessorFunction


def select_progress_moves(
    members: list[int], get_successors: SuccessorFunction, kind_functions: Iterable[KindFunction]
) -> dict[int, Sequence[int]]:
    """Return a move for each choice node: its first, unless that prevents exiting the cycle.

    The first of `kind_functions` is adversarial, so that a win never relies on the opponents'
    cooperation.
    """
    strategy = {node: get_successors(node)[0] for node in members}
    unresolved = set(members)
    predecessor_map = compute_predecessors(
        members, lambda node: unresolved.intersection(get_successors(node))
    )

    def can_exit(node: int, kind: int) -> bool:
        if kind == MAX:
            return strategy[node] not in unresolved
        return (any if kind == CHANCE else all)(
            target not in unresolved for target in get_successors(node)
        )

    for get_kind in kind_functions:
        worklist, switch_candidates = sorted(unresolved, reverse=True), list[int]()
        while worklist or switch_candidates:
            if not worklist and (node := switch_candidates.pop()) in unresolved:
                strategy[node] = next(
                    target for target in get_successors(node) if target not in unresolved
                )
                worklist.append(node)
            if not worklist or (node := worklist.pop()) not in unresolved:
                continue
            if can_exit(node, get_kind(node)):
                unresolved.remove(node)
                worklist += predecessor_map[node]
            elif get_kind(node) == MAX and not unresolved.issuperset(get_successors(node)):
                switch_candidates.append(node)
    return {node: [target] for node, target in strategy.items() if get_kind(node) != CHANCE}
