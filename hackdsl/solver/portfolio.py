"""Choose a method for each query, and divide the budget. No other module does either.

The methods are tried in the order of `METHODS`. One that proves too slow or too large for a game
is never tried on it again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from hackdsl.diagnostics import BudgetError, HackdslError, LimitError
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.hints import find_choice_node
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph
from hackdsl.solver.explore.size_probe import is_graph_large
from hackdsl.solver.problem import Problem, UncertainSizeError
from hackdsl.solver.results import (
    MixedStrategyError,
    Odds,
    RollLimitError,
    StateLimitError,
    UnsupportedProblemError,
)
from hackdsl.solver.solution import Position, Solution
from hackdsl.util.gc_pause import pause_gc

if TYPE_CHECKING:
    from hackdsl.solver.methods.depth_first import DepthFirstSolution

Result = TypeVar("Result")


class Method(NamedTuple):
    class_name: str  # In the module of the method's name, which is imported on first use.
    # Its work is what earlier methods left of `total_share` of the budget, or else `min_share`.
    total_share: float
    min_share: float
    min_work: int = 0  # An estimate needs this much, however small the budget is.


METHODS = {
    "equilibrium": Method("EquilibriumSolution", 1, 1),
    "kernel_graph": Method("KernelGraphSolution", 1, 1),
    "belief_batches": Method("BeliefBatchSolution", 1, 1),
    "closure_graph": Method("ClosureGraphSolution", 1, 1 / 4),
    "depth_first": Method("DepthFirstSolution", 0.7, 1 / 4),
    "learned": Method("LearnedSolution", 0.7, 1 / 4, 2_000_000),
    "lazy_solving": Method("LazySolution", 1 / 4, 1 / 4, 200_000),
    "short_formulas": Method("ShortFormulaSolution", 1 / 2, 1 / 2, 500_000),
    "sparse_sampling": Method("SparseSamplingSolution", 1 / 4, 1 / 4, 3_000_000),
    "random_play": Method("RandomPlaySolution", 1 / 4, 1 / 4, 200_000),
}
_EXACT_METHODS = "equilibrium", "kernel_graph", "belief_batches", "closure_graph"
_MAX_PROBE_WORK = 150_000
# Each further operand multiplies a formula's values by ten or more, in every belief.
_MAX_EXACT_OPERANDS, _FORMULA_PROBE_FRACTION = 3, 0.025

_forced_methods = ContextVar[tuple[str, ...]]("forced_methods", default=())


@contextmanager
def force_methods(*names: str) -> Iterator[None]:
    """Try only the methods `names`, even on a game that is too small to repay their start-up."""
    token = _forced_methods.set(names)
    try:
        yield
    finally:
        _forced_methods.reset(token)


class Portfolio:
    def __init__(self, problem: Problem, can_estimate: bool = True) -> None:
        """Without `can_estimate`, a query fails if the game cannot be solved."""
        self.problem, self._can_estimate = problem, can_estimate
        self._solutions: dict[str, Solution] = {}
        self._exhausted: set[str] = set()
        self._last_error: HackdslError | None = None
        self._rule_error: LimitError | None = None  # More informative than any later error.

    def compute_odds(self, setup: Setup) -> Odds:
        """Return the odds of `setup`. After Ctrl-C, return a quick estimate."""

        def query(solution: Solution) -> Odds:
            odds = solution.compute_odds(setup)
            if setup.plan.measure and not odds.of:
                odds = odds._replace(of=solution.compute_spread(setup, odds))
            for name in [] if solution.is_solved else list(self._solutions):
                if name in self._exhausted:
                    odds = self._solutions[name].refine_estimate(setup, odds)
            return odds

        return self.run_query(query, survives_interrupt=True)

    @pause_gc()
    def run_query(
        self,
        query: Callable[[Solution], Result],
        position: Position | None = None,
        survives_interrupt: bool = False,
    ) -> Result:
        """Return the first answer to `query`, which is about `position` or the game's start."""
        budget = self.problem.budget
        budget.reset()
        work_before = budget.previously_used
        for name in _forced_methods.get() or METHODS:
            try:
                if not self._is_applicable(name, position):
                    continue
                budget.reset()
                with budget.allow_work(
                    self._allot_work(name, budget.previously_used - work_before)
                ):
                    return self._query_method(name, query, position)
            except StateLimitError as error:
                self._abandon(name)
                if isinstance(error, RollLimitError):
                    self._abandon("depth_first")  # It would meet the same roll.
            except (LimitError, MixedStrategyError) as error:
                self._last_error = error.with_traceback(None)
                if isinstance(error, LimitError) and error.is_rule_limit:
                    self._rule_error = error
                self._abandon(name)
            except UnsupportedProblemError:
                pass
            except KeyboardInterrupt:
                if not survives_interrupt or budget.is_interrupted:
                    raise
                budget.interrupt()
                self._abandon(name)
        # With no stand-in, a later position of the game deserves another try.
        self._exhausted.discard("closure_graph")
        raise self._explain_failure()

    def _query_method(
        self, name: str, query: Callable[[Solution], Result], position: Position | None
    ) -> Result:
        try:
            return query(self.get_solution(name))
        except UncertainSizeError as error:
            root, root_position = error.root, error.position
        # A depth-first search counts the states, and its values serve if there are too many.
        self.problem.graph_sizes[root] = None
        is_allowed = "depth_first" in (_forced_methods.get() or METHODS)
        if is_allowed and self._is_applicable("depth_first", position):
            try:
                with self.problem.budget.cap_work(self._allot_work("depth_first", 0)):
                    search = cast("DepthFirstSolution", self.get_solution("depth_first"))
                    self.problem.graph_sizes[root] = search.count_states(root_position)
            except UnsupportedProblemError:
                self._abandon("depth_first")
            except BudgetError:
                self._abandon("depth_first")
                raise
        return query(self.get_solution(name))

    def _explain_failure(self) -> BaseException:
        if self._rule_error and not self.problem.budget.is_interrupted:
            return self._rule_error
        if not self.problem.objective.exact:
            return self._last_error or self.problem.budget.make_error()
        if self.problem.budget.is_interrupted:
            return KeyboardInterrupt()
        message = "this game is too large for an exact figure within the budget"
        hint = "raise the budget, or do not insist on an exact figure"
        return BudgetError("limit", message, hint=hint)

    def _allot_work(self, name: str, used_work: int) -> int:
        method, total = METHODS[name], self.problem.budget.limit.maximum
        work = max(method.total_share * total - used_work, method.min_share * total)
        return max(int(work), method.min_work)

    def get_solution(self, name: str) -> Solution:
        if name not in self._solutions:
            module = import_module(f"hackdsl.solver.methods.{name}")
            self._solutions[name] = getattr(module, METHODS[name].class_name)(self.problem)
        return self._solutions[name]

    def _abandon(self, name: str) -> None:
        self._exhausted.add(name)
        if name in self._solutions:
            self._solutions[name].release_memory()

    def _is_applicable(self, name: str, position: Position | None) -> bool:
        problem, graph = self.problem, self.problem.graph
        is_perfect = isinstance(graph, PerfectInformationGraph) and not problem.needs_equilibrium
        is_preferred = name in self._solutions or name in _forced_methods.get()
        if name in self._exhausted:
            return False
        if not (self._can_estimate or name in (*_EXACT_METHODS, "depth_first")):
            return False
        if name not in _EXACT_METHODS and problem.objective.exact:
            # Only an equilibrium's failure needs an estimate, to say why it is not exact.
            return name == "random_play" and problem.needs_equilibrium
        match name:
            case "equilibrium":
                return problem.needs_equilibrium
            case "kernel_graph":
                is_suited = is_perfect and problem.can_compile
                return is_suited and (is_preferred or self._is_large(position))
            case "belief_batches" if isinstance(graph, BeliefGraph):
                is_suited = problem.values_only and problem.can_compile and not graph.counters
                return is_suited and (is_preferred or graph.has_shared_supports())
            case "closure_graph" if position and self._has_long_formulas(position):
                return False
            case "closure_graph":
                return not problem.needs_equilibrium and "kernel_graph" not in self._exhausted
            case "depth_first":
                return is_perfect and problem.can_compile
            case "learned":
                return problem.can_compile
            case "sparse_sampling" if position is None:
                return False
            case "sparse_sampling" | "lazy_solving" | "short_formulas":
                return not (problem.can_compile or problem.needs_equilibrium)
        return name == "random_play"

    def _has_long_formulas(self, position: Position) -> bool:
        """Return whether a probe predicts that formulas make an exact hint too slow."""
        graph = self.problem.graph
        if self.problem.can_compile or not isinstance(graph, BeliefGraph):
            return False
        node = find_choice_node(self.problem, position)
        probe_work = int(_FORMULA_PROBE_FRACTION * graph.budget.limit.maximum)
        with suppress(LimitError), graph.budget.cap_work(probe_work):
            graph.explore([node])
            return False
        graph.machine.host.observations.clear()  # The limit may have interrupted a step.
        return not 0 < graph.max_operand_count <= _MAX_EXACT_OPERANDS

    def _is_large(self, position: Position | None) -> bool:
        graph = self.problem.graph
        assert isinstance(graph, PerfectInformationGraph)
        # A roll with too many results for the closures may still suit the kernel.
        with suppress(LimitError), graph.budget.cap_work(_MAX_PROBE_WORK):
            return is_graph_large(
                graph, find_choice_node(self.problem, position) if position else graph.get_root()
            )
        return graph.budget.limit.maximum > _MAX_PROBE_WORK
