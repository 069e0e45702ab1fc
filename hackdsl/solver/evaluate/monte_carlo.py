"""Monte Carlo estimates of the odds, for games whose graph cannot be fully explored."""

from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING

from hackdsl.diagnostics import LimitError
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.sampled_odds import build_sampled_odds, to_lower_bound
from hackdsl.solver.evaluate.simulation import Simulator
from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.objective import has_opponent
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import NONTERMINATING_OUTCOME, Odds

if TYPE_CHECKING:
    from hackdsl.solver.graph.vectorised.partial_bounds import PartialBounds

_GUIDED_BUDGET_DIVISOR = 4
_MAX_GAMES, _MIN_GAMES = 20_000, 200
_WORK_MULTIPLIER = 3  # Accounts for move generation, which simulation does not charge.
# The pilot games must fit in this fraction of the budget, or `_MIN_GAMES` is unreachable.
_PILOT_GAMES, _PILOT_BUDGET_DIVISOR = 5, 5


def estimate_guided_odds(setup: Setup, problem: Problem, estimate: "PartialBounds") -> Odds | None:
    """Estimate the odds of the policy that attains the proven bound of the explored subgraph."""
    graph, budget = problem.graph, problem.budget

    def select_maximin_move(node: int) -> LabelledMove:
        moves = list(graph.iter_moves(node := graph.skip_reward_node(node)))
        maximin_target = estimate.get_maximin_target(node)
        return next((move for move in moves if move.target == maximin_target), moves[0])

    budget.reset()
    graph.machine.host.observations.clear()
    with budget.allow_work(budget.limit.maximum // _GUIDED_BUDGET_DIVISOR):
        simulator = Simulator(setup, problem, 0, budget, select_move=select_maximin_move)
        terminal_counts = _sample_games(simulator, budget, budget, budget.remaining)
    if terminal_counts.total() < _MIN_GAMES:
        return None
    odds = _summarise_games(terminal_counts, setup, problem, "this is the best play found,")
    return _bound_best_play(odds._replace(play="found"), problem)


def _create_sampling_budget(problem: Problem) -> Budget:
    return Budget(problem.budget.remaining, problem.budget.progress)


def _sample_games(
    simulator: Simulator, budget: Budget, parent_budget: Budget, pilot_work: int
) -> Counter[Terminal]:
    """Simulate games until `budget` is exhausted or Ctrl-C is pressed, and count the terminals."""
    terminal_counts = Counter[Terminal]()
    simulator.rng.seed(0)

    def play_games(game_count: int) -> None:
        for _ in range(game_count):
            terminal_counts[simulator.play_game()] += 1
            budget.charge_work(_WORK_MULTIPLIER * simulator.work)

    try:
        with suppress(LimitError):
            with budget.cap_work(pilot_work):
                play_games(_PILOT_GAMES)
            play_games(_MAX_GAMES - _PILOT_GAMES)
    except KeyboardInterrupt:
        parent_budget.interrupt()
    return terminal_counts


def _summarise_games(
    terminal_counts: Counter[Terminal], setup: Setup, problem: Problem, policy_description: str
) -> Odds:
    method = (
        f"too large to solve, so {policy_description} measured on "
        f"{terminal_counts.total():,} fresh games"
    )
    return build_sampled_odds(terminal_counts, setup.plan, problem.objective.goal, method)


def estimate_by_lazy_solving(setup: Setup, problem: Problem) -> Odds | None:
    """Solve only the subgames that sampled games reach, for a game too wide to enumerate."""
    budget = _create_sampling_budget(problem)
    lazy_problem = Problem(
        setup, problem.objective, budget, disclosed_slots=problem.disclosed_slots
    )
    simulator = Simulator(setup, lazy_problem, 0, budget)
    terminal_counts = _sample_games(
        simulator, budget, problem.budget, budget.remaining // _PILOT_BUDGET_DIVISOR
    )
    if terminal_counts.total() < _MIN_GAMES:
        return None
    return _summarise_games(terminal_counts, setup, problem, "best play was")


def estimate_random_odds(setup: Setup, problem: Problem) -> Odds:
    budget = _create_sampling_budget(problem)
    simulator = Simulator(setup, None, 0, budget)
    simulator.max_steps = budget.remaining // _MIN_GAMES
    terminal_counts = _sample_games(simulator, budget, problem.budget, budget.remaining)
    if not terminal_counts:
        raise problem.budget.make_error()
    is_rated = any(move.ratings for block in setup.plan.blocks for move in block.moves)
    policy_description = (
        "the tactics, with any other move at random," if is_rated else "random play,"
    )
    odds = _summarise_games(terminal_counts, setup, problem, f"this is {policy_description}")
    if NONTERMINATING_OUTCOME in odds.outcomes:
        truncation_note = f"a game counts as unending after {simulator.max_steps:,} steps"
        odds = odds._replace(method=f"{odds.method}; {truncation_note}")
    return _bound_best_play(odds._replace(play="random"), problem)


def _bound_best_play(odds: Odds, problem: Problem) -> Odds:
    if (
        has_opponent(problem.setup.plan)
        or problem.overridden_secrets
        or not problem.objective.is_goal_first
    ):
        return odds.with_trivial_bounds(str(odds.method))
    return to_lower_bound(odds)
