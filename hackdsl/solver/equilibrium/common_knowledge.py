"""Find the nodes that are common knowledge, at which the history can be discarded."""

from collections.abc import Mapping

from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.observed_graph import Edge
from hackdsl.values import Value


def find_public_nodes(edges: Mapping[int, list[Edge]], budget: Budget) -> set[int]:
    """Return the choice nodes, and the hidden rolls, that both sides identify by their
    next view."""
    all_edges = [edge for out_edges in edges.values() for edge in out_edges]
    nodes = {edge.target for edge in all_edges if edge.target >= 0}
    nodes |= {edge.hidden_roll for edge in all_edges if edge.hidden_roll is not None}
    return nodes - _find_uncertain_nodes(edges, 0, budget) - _find_uncertain_nodes(edges, 1, budget)


def _find_uncertain_nodes(
    edges: Mapping[int, list[Edge]], side: int, budget: Budget
) -> set[int | None]:
    """Return the nodes that `side` cannot always identify, by subset construction on its labels."""
    if not any(edge.labels[side] for out_edges in edges.values() for edge in out_edges):
        return set()  # No seat of `side` ever chooses.
    uncertain: set[int | None] = set()
    beliefs, visited = [frozenset([0])], set()
    for belief in beliefs:
        nodes, silent_closure = list(belief), set(belief)
        by_label: dict[int, tuple[set[int], set[Value]]] = {}
        for node in nodes:
            budget.charge_work(2 + len(edges[node]))
            for edge in edges[node]:
                if edge.target < 0:
                    continue
                if edge.labels[side]:
                    targets, hidden_rolls = by_label.setdefault(edge.labels[side], (set(), set()))
                    targets.add(edge.target)
                    hidden_rolls.add((edge.hidden_roll, edge.hidden_roll_labels[side]))
                    continue
                uncertain |= {edge.target, edge.hidden_roll}
                if edge.target not in silent_closure:
                    silent_closure.add(edge.target)
                    nodes.append(edge.target)
        for targets, hidden_rolls in by_label.values():
            uncertain.update(targets if len(targets) > 1 else ())
            uncertain.update(
                hidden_roll for hidden_roll, _ in hidden_rolls if len(hidden_rolls) > 1
            )
            if (successor := frozenset(targets)) not in visited:
                visited.add(successor)
                beliefs.append(successor)
    return uncertain
