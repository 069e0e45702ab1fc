"""The model for games with private state or hidden moves: a history tree for each position."""

from collections.abc import Mapping
from functools import cached_property

from hackdsl.ir.graphs import find_strong_components
from hackdsl.ir.plan import Plan
from hackdsl.ir.slots import Slot, Slots
from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.common_knowledge import find_public_nodes
from hackdsl.solver.equilibrium.model import GameModel
from hackdsl.solver.equilibrium.observed_graph import ObservedGraph
from hackdsl.solver.equilibrium.signal_machine import SignalMachine, find_observables
from hackdsl.solver.equilibrium.unrolling import TreeUnroller
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.values import Number, Value

_WORK_PER_HISTORY = 12  # Includes solving.


class HiddenInformationModel(GameModel):
    def __init__(
        self,
        plan: Plan,
        counters: Mapping[Slot, Number],
        unknown_slots: Slots,
        fixed_starts: Mapping[Slot, Value],
        budget: Budget,
    ) -> None:
        """`fixed_starts` holds the start values that the GM set for vars in `unknown_slots`."""
        self.prior_plan = plan
        self.observables = observables = find_observables(plan, unknown_slots, frozenset(counters))
        machine = SignalMachine(
            observables.pruned_plan, budget, observables.observation_spec, observables
        )
        super().__init__(machine, {slot: counters.get(slot, 0) for slot in observables.counters})
        # `fixed_starts` is applied by conditioning on the dice, so no other var may share them.
        if any(
            read_slot.kind == "var"
            for slot in fixed_starts
            for read_slot in plan.vars[slot.name].initialiser.term.uses.reads
        ):
            raise UnsupportedProblemError
        machine.fixed_starts = fixed_starts
        self.graph = graph = ObservedGraph(self, machine, observables)
        self._edges = {node: graph.build_edges(node) for node in (0, *graph.choice_points)}
        self._positions = [0, *sorted(find_public_nodes(self._edges, budget))]
        self._edges |= {
            node: graph.build_edges(node) for node in self._positions if node not in self._edges
        }
        self._conditioned_root = 1 + max(self._edges) if fixed_starts else None
        if self._conditioned_root:
            self._edges[self._conditioned_root] = graph.build_edges(0, is_conditioned=True)

    @cached_property
    def has_cyclic_stage(self) -> bool:
        """Whether some stage contains a cycle, so that its tree must be truncated."""
        public = set(self._positions)

        def get_successors(node: int) -> list[int]:
            return [
                edge.target
                for edge in self._edges[node]
                if edge.target >= 0 and edge.hidden_roll not in public and edge.target not in public
            ]

        return any(is_cycle for _, is_cycle in find_strong_components(self._edges, get_successors))

    def build_game(self, max_size: int | None) -> None:
        """Build the game with at most about `max_size` histories, or as the budget allows."""
        budget = self.machine.budget
        max_size = max_size or budget.remaining // _WORK_PER_HISTORY
        unroller = TreeUnroller(self._edges, self.graph.choice_points, self._positions, budget)
        self.game = unroller.build_game(self._positions, max_size)
        self.history_tries, self.is_truncated = unroller.history_tries, unroller.is_truncated
        if self._conditioned_root:
            if unroller.is_truncated:
                raise UnsupportedProblemError
            self.conditioned_stage = unroller.build_game([self._conditioned_root], max_size)
