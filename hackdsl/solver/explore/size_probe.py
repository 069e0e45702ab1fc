"""Explore the start of a game with the closures, to forecast whether a kernel would be faster."""

from collections import Counter

from hackdsl.solver.explore.perfect_information import PerfectInformationGraph

# A kernel repays its start-up once a graph has this many edges.
_MIN_KERNEL_EDGES = 12_000
# While its frontier grows, a graph is taken to have this many times the edges that are in sight.
_GROWTH_FACTOR = 2.5
_MIN_SAMPLED_EDGES, _WORK_PER_FORECAST = 500, 4_000
_MAX_DEPTH = 500


def is_graph_large(graph: PerfectInformationGraph, root: int) -> bool:
    visited, level, max_width, next_forecast_work = {root}, [root], 0, 0
    # By block: the nodes that were found, and the nodes and edges that were expanded.
    found, expanded, edges = Counter[int](), Counter[int](), Counter[int]()

    def get_block_index(node: int) -> int:
        key = graph.keys[node]
        return key[0] if type(key) is tuple else -1

    for _ in range(_MAX_DEPTH):
        next_level: list[int] = []
        for position, node in enumerate(level, 1):
            graph.ensure_expanded(node)
            expanded[get_block_index(node)] += 1
            edges[get_block_index(node)] += len(graph.targets[node])
            new_nodes = [target for target in graph.targets[node] if target not in visited]
            visited.update(new_nodes)
            found.update(map(get_block_index, new_nodes))
            next_level += new_nodes
            if graph.budget.used > next_forecast_work or position == len(level):
                next_forecast_work = graph.budget.used + _WORK_PER_FORECAST
                is_growing = len(next_level) * len(level) > max_width * position
                edge_count = (_GROWTH_FACTOR if is_growing else 1) * sum(
                    count * edges[index] / expanded[index] if expanded[index] else count
                    for index, count in found.items()
                )
                if edge_count >= _MIN_KERNEL_EDGES and edges.total() > _MIN_SAMPLED_EDGES:
                    return True
        level, max_width = next_level, max(max_width, len(level))
    return False
