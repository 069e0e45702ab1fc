"""Explore a scene's states and record the transition graph."""

from collections import deque
from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from itertools import count, product
from math import prod
from random import Random

from hackdsl.diagnostics import HackdslError, LimitError
from hackdsl.ir.plan import Block, Choice, DeadEnd
from hackdsl.lint.context import AnalysedScene
from hackdsl.lint.explore.state_space import TERMINAL_KEY, StateSpace, Transition
from hackdsl.lint.inputs import (
    Inputs,
    enumerate_domain,
    get_boundary_values,
    get_default_inputs,
    iter_single_input_changes,
)

ROOT, TERMINAL_NODE = 0, 1

# The work budget of a quick exploration, as (base, per block).
_WORK_IF_SAFE = 1_500, 8
_WORK_IF_RISKY = 14_000, 30
_STEP_WORK = 40
_LIMIT_ERROR_WORK = 2_000
_MAX_ROLLOUT_LENGTH = 300
_LONG_GAME_WORK = 150_000
_MAX_STALL_COUNT = 40  # Consecutive steps that do not extend the longest path.
_MAX_COMBINATIONS = 5_000


def compute_quick_budget(scene: AnalysedScene) -> int:
    """Return the work budget, which is larger if static analysis could not prove `scene` safe."""
    is_risky = scene.facts.may_fail or any(map(_can_get_stuck, scene.facts.edges))
    base_work, per_block = _WORK_IF_RISKY if is_risky else _WORK_IF_SAFE
    return base_work + per_block * len(scene.plan.blocks)


def _can_get_stuck(block: Block) -> bool:
    if not isinstance(block.terminator, Choice):
        return isinstance(block.terminator, DeadEnd)
    has_formula = any(param.is_formula for move in block.moves for param in move.params)
    return has_formula or all(move.when for move in block.moves)


class Exploration:
    """A rollout search of one scene.

    Each rollout continues until it reaches a visited state. The next takes an unexplored edge,
    round-robin by block. The search therefore gets deep early, and is exhaustive given enough work.
    """

    def __init__(self, scene: AnalysedScene) -> None:
        self.scene = scene
        self._random = Random(0)
        self.state_space = StateSpace(scene.plan, self._random)
        self.state_keys = [TERMINAL_KEY, TERMINAL_KEY]  # Indexed by node.
        self.edges: list[dict[int, Transition]] = [{}, {}]
        self.errors: dict[int, HackdslError] = {}
        self.unexplored_edges: dict[int, Iterator[Transition | None]] = {}
        self.setting_count = 0  # Settings tried so far.
        self.has_every_setting = False
        self._nodes: dict[Hashable, int] = {TERMINAL_KEY: TERMINAL_NODE}
        self._queues: dict[int, deque[int]] = {}  # Nodes with unexplored edges, by block.
        self._defaults = get_default_inputs(scene.plan)
        self._changes = self._iter_input_changes()
        self._remaining_work = 0

    @property
    def reached_blocks(self) -> set[Block]:
        """The first block of each executed rule."""
        return self.scene.get_blocks(self.state_space.reached_indexes)

    @property
    def is_complete(self) -> bool:
        """Whether the exploration was exhaustive and raised no errors."""
        is_partial = (
            self.unexplored_edges or self.state_space.is_sampled or self.scene.external_vars
        )
        return self.has_every_setting and not (is_partial or self.errors)

    def explore(self, work: int) -> None:
        """Explore within `work` units, reserving the first quarter for the default settings."""
        self._remaining_work = work
        self._start_rollout({})
        while self._queues and self._remaining_work > work * 3 // 4:
            self._resume_rollout()
        for iteration in count():
            should_change_inputs = iteration % 3 == 0 or not self._queues
            change = next(self._changes, None) if should_change_inputs else None
            if self._remaining_work <= 0 or (change is None and not self._queues):
                break
            self._resume_rollout() if change is None else self._start_rollout(change)
        if self.scene.facts.may_fail and self.unexplored_edges and not self.errors:
            self._remaining_work = max(_LONG_GAME_WORK, work // 8)
            self._search_long_game()

    def _search_long_game(self) -> None:
        """Search depth-first, backtracking at terminal states, for errors that need a long game."""
        path = [next(iter(self.edges[ROOT]))]
        while (newest := max(self.edges[path[-1]], default=ROOT)) > path[-1]:
            path.append(newest)
        max_length, stall_count = len(path), 0
        while (
            path and stall_count < _MAX_STALL_COUNT and self._remaining_work > 0 and not self.errors
        ):
            try:
                successor = self._record_edge(
                    path[-1], next(self.unexplored_edges.get(path[-1], iter(())))
                )
                path += [successor] if successor else []
            except StopIteration:
                self.unexplored_edges.pop(path.pop(), None)
            max_length, stall_count = (
                max(max_length, len(path)),
                (stall_count + 1) * (len(path) <= max_length),
            )

    def _iter_input_changes(self) -> Iterator[Inputs]:
        plan, defaults = self.scene.plan, self._defaults
        domains = {
            slot: domain
            for slot, domain in plan.inputs.values()
            if slot in self.state_space.live_inputs
        }
        yield from iter_single_input_changes(plan, get_default_inputs(plan, domains.keys()))
        enumerated_values = {slot: enumerate_domain(domain) for slot, domain in domains.items()}
        values = {
            slot: enumerated_values[slot]
            or [defaults[slot], *get_boundary_values(domain, defaults[slot])]
            for slot, domain in domains.items()
        }
        combinations: Iterator[tuple[object, ...]]
        if prod(map(len, values.values())) <= _MAX_COMBINATIONS:
            shuffled = list(product(*values.values()))
            self._random.shuffle(shuffled)
            combinations = iter(shuffled)
        else:
            choose = self._random.choice
            combinations = (
                tuple(
                    choose((defaults[slot], candidates[0], candidates[-1], choose(candidates)))
                    for slot, candidates in values.items()
                )
                for _ in count()
            )
        for combination in combinations:
            pairs = zip(values, combination, strict=True)
            if len(change := {slot: value for slot, value in pairs if value != defaults[slot]}) > 1:
                yield change
        self.has_every_setting = None not in enumerated_values.values()

    def _start_rollout(self, change: Inputs) -> None:
        self.setting_count += 1
        self._run_rollout(
            self._record_edge(
                ROOT, self.state_space.create_start_transition(self._defaults, change)
            )
        )

    def _resume_rollout(self) -> None:
        block_index = next(iter(self._queues))
        queue = self._queues.pop(block_index)
        node = queue.popleft()
        if queue:
            self._queues[block_index] = queue
        self._run_rollout(node)

    def _run_rollout(self, node: int | None) -> None:
        for _ in range(_MAX_ROLLOUT_LENGTH):
            if node is None or self._remaining_work <= 0:
                break
            current_node, node = node, None
            try:
                edge = next(self.unexplored_edges[current_node])
            except StopIteration:
                del self.unexplored_edges[current_node]
            else:
                self._enqueue(current_node)
                node = self._record_edge(current_node, edge)
        if node is not None:
            self._enqueue(node)

    def _enqueue(self, node: int) -> None:
        self._queues.setdefault(self.state_keys[node][0], deque()).append(node)

    def _record_edge(self, node: int, edge: Transition | None) -> int | None:
        """Record `edge` from `node`, and return its target node if that is a new state."""
        host = self.state_space.host
        self._remaining_work -= _STEP_WORK + host.work + len(self.state_space.plan.slots) // 16
        host.work = 0
        if edge is None:
            return None
        target = edge.target
        key: Hashable = target
        if isinstance(target, HackdslError):
            key = target.code, target.diagnostics[0].span
            self._remaining_work -= _LIMIT_ERROR_WORK * isinstance(target, LimitError)
        is_new = key not in self._nodes
        successor = self._nodes.setdefault(key, len(self.state_keys))
        existing_edge = self.edges[node].get(successor)
        if existing_edge is None or _get_edge_cost(edge) < _get_edge_cost(existing_edge):
            self.edges[node][successor] = edge._replace(target=TERMINAL_KEY)
        if not is_new:
            return None
        self.edges.append({})
        if isinstance(target, HackdslError):
            self.state_keys.append(TERMINAL_KEY)
            self.errors[successor] = target
            return None
        self.state_keys.append(target)
        self.unexplored_edges[successor] = self.state_space.iter_transitions(target)
        return successor

    def compute_shortest_paths(self) -> dict[int, tuple[int, Transition]]:
        """Map each node to its (predecessor, edge) on the path of fewest settings, moves, dice."""
        predecessors: dict[int, tuple[int, Transition]] = {}
        heap = [((0, 0, 0), ROOT, ROOT)]
        while heap:
            cost, node, predecessor = heappop(heap)
            if node in predecessors:
                continue
            predecessors[node] = (
                predecessor,
                self.edges[predecessor].get(node, Transition(TERMINAL_KEY)),
            )
            for successor, edge in self.edges[node].items():
                if successor not in predecessors:
                    setting_count, move_count, face_count = _get_edge_cost(edge)
                    heappush(
                        heap,
                        (
                            (cost[0] + setting_count, cost[1] + move_count, cost[2] + face_count),
                            successor,
                            node,
                        ),
                    )
        return predecessors


def _get_edge_cost(edge: Transition) -> tuple[int, int, int]:
    return len(edge.inputs or ()), edge.move is not None, len(edge.faces)
