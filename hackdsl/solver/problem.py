"""A scene with fixed inputs, prepared for the solvers: its graph and its best moves."""

from functools import cached_property
from typing import TYPE_CHECKING

from hackdsl.ir.passes.taint import TaintAnalysis
from hackdsl.ir.slots import NO_SLOTS, Slots, is_secret
from hackdsl.limits import Budget
from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.choices import ChoiceGraph, LabelledMove
from hackdsl.solver.explore.dominance_pruning import prune_dominated_moves
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.explore.evidence import (
    build_observation_spec,
    find_players,
    has_hidden_information,
    have_same_information,
)
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph, can_compile
from hackdsl.solver.graph.best_play import GraphSolver
from hackdsl.solver.objective import Objective, prune_to_payoff

if TYPE_CHECKING:
    from hackdsl.solver.graph.vectorised.partial_bounds import PartialBounds
    from hackdsl.solver.kernel.sizing import SizeEstimate


MIXED_STRATEGY_REASON = (
    "the seats know different secrets, and best play is worked out only for two sides whose allies "
    "know the same, with no formulas, and within the budget"
)


class UncertainSizeError(Exception):
    """The graph from `position`, whose node is `root`, may not fit. Samples cannot tell."""

    def __init__(self, root: int, position: tuple[Frame, int] | None) -> None:
        self.root, self.position = root, position


class Problem:
    """A setup and an objective, with the game graph on which they are solved.

    `graph` is a `BeliefGraph` only if a secret affects a choice. If `needs_equilibrium`, it is the
    perfect-information relaxation of the game, and must not be used to select moves.
    """

    def __init__(
        self,
        setup: Setup,
        objective: Objective,
        budget: Budget,
        modified_secrets: Slots = NO_SLOTS,
        disclosed_slots: Slots = NO_SLOTS,
        values_only: bool = False,
    ) -> None:
        """Select and create the graph for `setup`.

        `modified_secrets` are the secret vars that may have been changed unobserved.
        `disclosed_slots` are the vars whose start the players are assumed to know, even if the GM
        overrode it. `values_only` declares that the caller will not query which moves are played.
        """
        self.setup = setup = setup._replace(plan=setup.plan._replace(measure=None))
        self.objective = objective
        self.budget = budget
        self.disclosed_slots = disclosed_slots
        actual_plan = setup.build_folded_plan()
        self.players = find_players(actual_plan)
        # The GM's hidden overrides apply to the actual state, but not to the players' prior.
        overridden_slots = setup.initial_values.keys() - disclosed_slots | modified_secrets
        self.overridden_secrets = frozenset(
            slot for slot in overridden_slots if is_secret(slot, self.players)
        )
        self.values_only = values_only and not self.overridden_secrets
        believed_starts = {
            slot: value
            for slot, value in setup.initial_values.items()
            if slot in disclosed_slots or slot not in self.overridden_secrets
        }
        self.believed_setup = setup._replace(initial_values=believed_starts)
        believed_plan = (
            self.believed_setup.build_folded_plan() if self.overridden_secrets else actual_plan
        )
        pruned_plan = prune_to_payoff(believed_plan)
        self.graph: ChoiceGraph
        uncertain_seats = [
            seat
            for seat in (
                self.players
                if self.overridden_secrets or has_hidden_information(pruned_plan.plan)
                else ()
            )
            if TaintAnalysis(pruned_plan.plan, seat, self.overridden_secrets).can_affect_play(
                pruned_plan.live
            )
        ]
        observed_plans = [
            build_observation_spec(believed_plan, seat, self.overridden_secrets)
            for seat in uncertain_seats
        ]
        self.needs_equilibrium = len(self.players) > 1 and not all(
            have_same_information(
                observed_plan.plan, observation_spec, self.players, self.overridden_secrets
            )
            for observed_plan, observation_spec in observed_plans
        )
        if uncertain_seats and not self.needs_equilibrium:
            observed_plan, observation_spec = observed_plans[0]
            self.graph = BeliefGraph(
                EnumeratingMachine(observed_plan, budget, observation_spec), objective
            )
        else:
            pruned_plan = prune_to_payoff(actual_plan) if self.overridden_secrets else pruned_plan
            if self.values_only and not self.needs_equilibrium:
                pruned_plan = prune_dominated_moves(pruned_plan, objective)
            self.graph = PerfectInformationGraph(EnumeratingMachine(pruned_plan, budget), objective)
        self.was_queried = False  # Whether a choice between several moves has been queried.
        self.size_estimate: SizeEstimate | None = None  # Set by the first method that needs it.
        # By the root of an `UncertainSizeError`: its nodes and edges, if they could be counted.
        self.graph_sizes: dict[int, tuple[int, int] | None] = {}
        self.solver = GraphSolver(self.graph, objective.criteria, budget)

    def get_node(self, frame: Frame, block_index: int) -> int:
        """Return the node of a state, in a game where no secret affects a choice."""
        return self.graph.get_node_for_states([(frame, block_index, 1)])

    def get_best_move(self, node: int) -> LabelledMove:
        """Return the move played at `node`. May raise `BudgetError`."""
        return self.get_best_moves(node)[0]

    def get_best_moves(
        self, node: int, estimate: "PartialBounds | None" = None, include_ties: bool = False
    ) -> list[LabelledMove]:
        """Return the selected move, followed by all equally good moves if `include_ties`.

        `estimate` replaces the exact solver where the graph could not be solved.
        """
        node, solver = self.graph.skip_reward_node(node), estimate or self.solver
        moves = list(self.graph.iter_moves(node))
        if len(moves) == 1:
            # Nothing needs solving if the tactics determine every choice.
            return moves
        self.was_queried = True
        if not estimate:
            self.graph.explore([node])
        best_targets = solver.get_best_targets(node)
        selected_move = next(
            move for move in moves if not best_targets or move.target in best_targets
        )
        tied_targets = (
            solver.get_tied_targets(node, len(self.objective.criteria) - 1) if include_ties else ()
        )
        return [
            selected_move,
            *(move for move in moves if move.target in tied_targets and move is not selected_move),
        ]

    @cached_property
    def can_compile(self) -> bool:
        return can_compile(self.graph.machine.plan)
