"""A lazily expanded game graph of chance and choice nodes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from hackdsl.limits import Budget
from hackdsl.values import Number, Value

KindFunction = Callable[[int], int]
SuccessorFunction = Callable[[int], Sequence[int]]

TERMINAL, CHANCE, MAX, MIN, UNEXPANDED = range(5)  # MAX and MIN are the sides' choices.
UNKNOWN, NONTERMINATING = 0, 1  # Terminals in every graph. UNKNOWN is for unexplored play.

# Beyond this depth, exploration stops if the remaining probability is negligible.
TRUNCATION_DEPTH = 600
_NEGLIGIBLE_PROBABILITY = 1e-13


class Terminal(NamedTuple):
    outcome: str
    measure: Value = None
    score: Value = None


class Graph(ABC):
    """Nodes are integers. A chance edge's probability is its weight over the node's total."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.keys: list[Value] = [None, None]
        self.kinds = bytearray([TERMINAL, TERMINAL])
        self.targets: list[Sequence[int]] = [(), ()]
        self.weights: list[Sequence[int]] = [(), ()]
        self.totals = [1, 1]
        self.terminals: dict[Terminal, int] = {}
        # The amount added to the score on visiting a node. Such a node has one target.
        self.rewards: dict[int, Number] = {}
        self.is_truncated = False  # Whether any probability mass has been truncated.
        self.has_nonterminating_edge = False  # Whether an edge targets NONTERMINATING.
        self.nodes: dict[Value, int] = {}
        self._reward_nodes: dict[tuple[int, Number], int] = {}
        self._fully_explored: set[int] = set()

    @abstractmethod
    def expand(self, node: int) -> None:
        """Set the kind and targets of an UNEXPANDED `node`."""

    def ensure_expanded(self, node: int) -> int:
        """Expand `node` if necessary, and return its kind."""
        if self.kinds[node] == UNEXPANDED:
            self.expand(node)
        return self.kinds[node]

    def intern_node(self, key: Value) -> int:
        node = self.nodes.get(key)
        if node is None:
            node = self.nodes[key] = self.add_node(key)
        return node

    def intern_terminal(self, terminal: Terminal) -> int:
        if terminal not in self.terminals:
            self.terminals[terminal] = self.add_node(terminal, TERMINAL)
        return self.terminals[terminal]

    def intern_reward_node(self, target: int, reward: Number) -> int:
        """Return a node that pays `reward` and leads to `target`, or `target` if `reward` is 0."""
        if not reward:
            return target
        if (target, reward) not in self._reward_nodes:
            node = self._reward_nodes[target, reward] = self.add_node(None)
            self.rewards[node] = reward
            self.set_chance(node, {target: 1}, 1)
        return self._reward_nodes[target, reward]

    def skip_reward_node(self, node: int) -> int:
        return self.targets[node][0] if node in self.rewards else node

    def add_node(self, key: Value, kind: int = UNEXPANDED) -> int:
        self.keys.append(key)
        self.kinds.append(kind)
        self.targets.append(())
        self.weights.append(())
        self.totals.append(1)
        return len(self.keys) - 1

    def set_chance(self, node: int, weights: dict[int, int], total: int) -> None:
        if truncated_weight := total - sum(weights.values()):
            weights[UNKNOWN] = weights.get(UNKNOWN, 0) + truncated_weight
        self.is_truncated |= UNKNOWN in weights
        self.has_nonterminating_edge |= NONTERMINATING in weights
        self.targets[node], self.weights[node] = tuple(weights), tuple(weights.values())
        self.totals[node], self.kinds[node] = total, CHANCE

    def set_choice(self, node: int, kind: int, targets: Iterable[int]) -> None:
        self.targets[node], self.kinds[node] = tuple(dict.fromkeys(targets)), kind

    def explore(self, roots: Iterable[int]) -> bool:
        """Expand all nodes reachable from `roots`, breadth-first.

        Return False if a negligible tail was left unexplored. On `BudgetError`, the nodes already
        expanded are retained.
        """
        visited, kinds, targets = set(roots), self.kinds, self.targets
        levels = [sorted(visited - self._fully_explored)]
        next_check_depth = TRUNCATION_DEPTH
        while levels[-1]:
            next_level: set[int] = set()
            for node in levels[-1]:
                if kinds[node] == UNEXPANDED:
                    self.expand(node)
                next_level.update(targets[node])
            next_level = next_level - visited - self._fully_explored
            visited |= next_level
            levels.append(sorted(next_level))
            if len(levels) == next_check_depth:
                next_check_depth *= 2
                if (
                    next_level
                    and self._estimate_frontier_probability(levels) < _NEGLIGIBLE_PROBABILITY
                ):
                    return False
        self._fully_explored |= visited
        return True

    def _estimate_frontier_probability(self, levels: list[list[int]]) -> float:
        """Estimate the probability of reaching the last of `levels`, as a stopping criterion."""
        mass = dict.fromkeys(levels[0], 1.0)
        for node in (node for level in levels[:-1] for node in level):
            node_mass, total = mass.get(node, 0.0), self.totals[node]
            for edge_index, target in enumerate(self.targets[node]):
                if self.kinds[node] == CHANCE:
                    mass[target] = mass.get(target, 0.0) + node_mass * (
                        self.weights[node][edge_index] / total
                    )
                else:
                    mass[target] = max(mass.get(target, 0.0), node_mass)
        return sum(mass.get(node, 0.0) for node in levels[-1])


class CyclicComponent(NamedTuple):
    """A strongly connected component, and the values of its successors."""

    graph: Graph
    members: list[int]
    get_kind: KindFunction
    get_successors: SuccessorFunction
    exit_values: Mapping[int, Value]
    rewards: Mapping[int, Value] = {}
    # The nodes where an earlier criterion requires termination: 1 for the maximiser, -1 for the
    # minimiser.
    termination_preferences: Mapping[int, int] = {}


def swap_sides(get_kind: KindFunction) -> KindFunction:
    """Return `get_kind` with MAX and MIN exchanged."""
    return lambda node: {MAX: MIN, MIN: MAX}.get(kind := get_kind(node), kind)


def make_cooperative(get_kind: KindFunction) -> KindFunction:
    """Return `get_kind` with both sides maximising."""
    return lambda node: MAX if (kind := get_kind(node)) == MIN else kind
