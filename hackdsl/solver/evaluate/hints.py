"""Turn the values of a choice's moves into hints."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.explore.graph import CHANCE, MIN, Terminal
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Hint, MoveValue
from hackdsl.solver.solution import Position
from hackdsl.values import Number

# Given a choice node, its moves, and the reward that play has accrued.
MoveEvaluator: TypeAlias = Callable[[int, list[LabelledMove], Number], Sequence[MoveValue]]

_MAX_FORMULA_HINTS = 5
_TIE_TOLERANCE = Fraction(1, 10**8)


def find_choice_node(problem: Problem, position: Position) -> int:
    """Return the node of `position` in the problem's graph, past any reward."""
    return problem.graph.skip_reward_node(problem.graph.get_node_for_states(position.get_belief()))


def build_hints(problem: Problem, position: Position, evaluate_moves: MoveEvaluator) -> list[Hint]:
    """Return a hint for each move. Allies who choose at the same time are taken to choose well."""
    graph = problem.graph
    root = graph.get_node_for_states(position.get_belief())
    node, accrued_reward = graph.skip_reward_node(root), graph.rewards.get(root, 0)
    while True:
        moves = list(graph.iter_moves(node))
        values = evaluate_moves(node, moves, accrued_reward)
        order = _rank_moves(problem, node, values)
        if graph.machine.get_actor(*graph.restore_state(node)) == position.seat:
            break
        node = moves[order[0]].target
        # Recording a simultaneous choice rolls no dice, so the node has a single successor.
        while graph.ensure_expanded(node) == CHANCE:
            node = graph.targets[node][0]

    def build_hint(move_index: int) -> Hint:
        move, (win, score, bounds, _) = moves[move_index], values[move_index]
        key = graph.keys[graph.skip_reward_node(move.target)]
        outcome = key.outcome if isinstance(key, Terminal) else None
        return Hint(move.format_text(), win, move_index == order[0], outcome, bounds, score)

    formula_indices = [index for index in order if moves[index].is_formula]
    other_indices = [index for index, move in enumerate(moves) if not move.is_formula]
    return list(map(build_hint, formula_indices[:_MAX_FORMULA_HINTS] + other_indices))


def _rank_moves(problem: Problem, node: int, values: Sequence[MoveValue]) -> list[int]:
    """Return the indices of `values`, best first for the seat that moves at `node`."""
    objective = problem.objective
    sign = 1 if problem.graph.get_side(*problem.graph.restore_state(node)) == MIN else -1

    def get_costs(value: MoveValue) -> tuple[Fraction, Fraction]:
        """Return the mover's worst case and estimate, negated if the mover maximises."""
        if value.score is not None and not objective.is_goal_first:
            return sign * value.score, sign * value.score
        return max(sign * bound for bound in value.bounds or [value.win]), sign * value.win

    costs = list(map(get_costs, values))
    min_cost = min(costs)[0]
    # With counters, ending the game takes priority over the score.
    is_primary_first = not objective.counters or objective.is_goal_first

    def get_sort_key(move_index: int) -> tuple[bool, tuple[Fraction, Fraction]]:
        # The solver ties moves whose bounds overlap, so it may play one that is merely unexplored.
        value, cost = values[move_index], costs[move_index]
        is_worse = value.bounds and cost[0] - min_cost > _TIE_TOLERANCE * (1 + abs(min_cost))
        return not value.is_played or bool(is_worse and is_primary_first), cost

    return sorted(range(len(values)), key=get_sort_key)
