"""The schedules of random graphs, against the nodes that each node can reach."""

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.graph.routines.ordering import ACYCLIC, FEEDBACK_VERTEX
from hackdsl.solver.graph.vectorised.array_graph import ArrayGraph, WeightTable
from hackdsl.solver.graph.vectorised.schedule import Schedule


def test_schedule_matches_the_transitive_closure():
    rng, size = np.random.default_rng(0), 40
    blank = np.zeros(size, np.intp)
    for edges in range(10, 110):
        sources = np.sort(rng.integers(size, size=edges, dtype=np.intp))
        targets = (sources + rng.integers(-4, 5, edges, np.intp)) % size
        order = rng.permutation(size) if edges % 2 else np.arange(size)
        sources, targets = np.array(
            sorted(zip(order[sources], order[targets], strict=True)), np.intp
        ).T
        graph = ArrayGraph(*[blank] * 5, WeightTable([], []), {}).with_edges(sources, targets)
        is_reachable = np.eye(size, dtype=bool)
        is_reachable[sources, targets] = True
        is_reachable = np.linalg.matrix_power(is_reachable, size)
        schedule = Schedule.from_graph(graph, Budget())
        labels, roles, levels = schedule.components, schedule.roles, schedule.levels
        assert ((labels[:, None] == labels) == (is_reachable & is_reachable.T)).all()
        is_internal = is_reachable[targets, sources]
        assert set(np.flatnonzero(roles != ACYCLIC)) == set(sources[is_internal])
        assert ((levels[sources] > levels[targets]) == ~is_internal).all()
        is_forward = ~is_internal | (roles[targets] != FEEDBACK_VERTEX)
        positions = schedule.order.argsort()
        assert (positions[sources] > positions[targets])[is_forward].all()
