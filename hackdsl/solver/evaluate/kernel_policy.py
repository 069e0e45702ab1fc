"""Play a policy's games in a kernel."""

from collections import Counter
from collections.abc import Callable, Sequence

from hackdsl.ir.plan import Plan
from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph
from hackdsl.solver.kernel.playouts import PlayoutProgram
from hackdsl.solver.kernel.program import Kernel, StateAbstraction
from hackdsl.solver.kernel.routines import playouts
from hackdsl.solver.objective import prune_to_payoff
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.solver.solution import Policy

_UNLIMITED_WORK = 2**62


class KernelPolicy(Policy):
    """`prepare` runs before each batch. `fallback` plays any batch that the kernel cannot."""

    batch_size = 2**13

    def __init__(
        self,
        program: PlayoutProgram,
        mistake_probability: float,
        prepare: Callable[[], None] = lambda: None,
        fallback: Policy | None = None,
    ) -> None:
        self._program, self._mistake_probability = program, mistake_probability
        self._prepare, self._fallback = prepare, fallback

    @property
    def was_queried(self) -> bool:
        is_fallback_queried = self._fallback is not None and self._fallback.was_queried
        return self._program.was_policy_queried or is_fallback_queried

    def play_games(self, seed: int, games: range) -> Counter[Terminal]:
        heap = self._program.heap
        self._prepare()
        # The caller chose the number of games, so only solving is limited.
        budget, heap.budget = heap.budget, Budget(_UNLIMITED_WORK)
        try:
            return self._program.play_games(seed, games, self._mistake_probability)
        except UnsupportedProblemError:
            if self._fallback is None:
                raise
            return self._fallback.play_games(seed, games)
        finally:
            heap.budget = budget


def compile_policy(
    plan: Plan, problem: Problem | None, mistake_probability: float, fallback: Policy
) -> Policy:
    """Compile random play of the folded `plan`, or best play of a `problem` with no secrets.

    The closures solve the problem, and are asked once about each state.
    """
    kernel, pruned_plan = Kernel(plan, Budget()), prune_to_payoff(plan)
    if problem is None:
        return KernelPolicy(
            PlayoutProgram(kernel, pruned_plan), mistake_probability, fallback=fallback
        )
    graph = problem.graph
    assert isinstance(graph, PerfectInformationGraph)
    program = PlayoutProgram(
        kernel,
        pruned_plan,
        {playouts.select_move: playouts.select_move_on_host},
        abstraction=StateAbstraction(
            problem.objective.counters, graph.saturations, graph.machine.pruned_plan.live
        ),
    )

    def select_best_move(key: Sequence[int]) -> int:
        block_index = key[0]
        move = problem.get_best_move(problem.get_node(program.read_frame(block_index), block_index))
        legal_moves = program.read_legal_moves(block_index)
        return [(entry.name, args) for entry, args in legal_moves].index((move.name, move.args))

    kernel.heap.set_fields(
        playouts.PLAYOUTS, selection_request=kernel.heap.register_request(select_best_move)
    )
    return KernelPolicy(program, mistake_probability, problem.budget.reset, fallback)
