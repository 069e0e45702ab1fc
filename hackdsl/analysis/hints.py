"""Compute hints for the player to move, using only that player's observations."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from hackdsl.analysis.beliefs import SeatBelief, replay_encounter_chain
from hackdsl.analysis.carried_secrets import find_carried_secrets, has_literal_history
from hackdsl.diagnostics import MoveError
from hackdsl.encounters.encounter import Encounter
from hackdsl.engine.events import get_observations
from hackdsl.ir.plan import find_ambiguous_choices
from hackdsl.ir.slots import Slots
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.choices import WeightedStates
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.solver.literal_secrets import REMEDY, find_literal_secrets, find_literal_starts
from hackdsl.solver.objective import Preferences, build_objective
from hackdsl.solver.portfolio import Portfolio
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import TRIVIAL_BOUNDS, Hint
from hackdsl.solver.solution import Position
from hackdsl.util.memo import Memo

if TYPE_CHECKING:
    from hackdsl.analysis.mixed_hints import MixedHinter


class Hinter:
    """Computes hints. Solutions and beliefs are cached, so only a game's first hint is slow."""

    def __init__(self, encounter: Encounter, goal: Sequence[str] | None, budget: Budget) -> None:
        self._encounter = encounter
        self._preferences = Preferences(
            encounter.compiled_ruleset.resolve_goal(encounter.scene, goal),
            goal is not None,
        )
        self._budget = budget
        self._portfolios = Memo(lambda rulings: Portfolio(self._build_problem(rulings)))
        self._beliefs = Memo(lambda seat: SeatBelief(self._encounter_chain, seat, budget))
        self._mixed_hinters = Memo(_create_mixed_hinter)
        self._literal_dependence = Memo(self._depends_on_literals)

    def _prepare_portfolio(self, progress: Callable[[float], None] | None, seat: str) -> Portfolio:
        play = self._encounter.play
        play.require_no_roll_request()
        if self._encounter.has_secret_inputs:
            message = "a secret was carried into an input, and a hint could give it away"
            raise MoveError("no-hint", message)
        if self._literal_dependence[seat, play.ruled_entry_blocks]:
            message = "a secret here is typed in, and a hint could give it away"
            raise MoveError("no-hint", message, hint=REMEDY)
        self._budget.progress = progress
        self._budget.reset()
        return self._portfolios[play.ruled_vars, play.ruled_entry_blocks]

    def compute_move_probabilities(
        self, progress: Callable[[float], None] | None, seat: str
    ) -> dict[str, float]:
        """Return the probability with which a bot makes each move."""
        portfolio = self._prepare_portfolio(progress, seat)
        position = self._get_position(portfolio.problem, seat)
        return portfolio.run_query(
            lambda solution: solution.compute_move_probabilities(position), position
        )

    def _get_position(self, problem: Problem, seat: str) -> Position:
        play = self._encounter.play
        if play.has_roster_changes and problem.needs_equilibrium:
            message = "a roster has changed in a game of bluff, so there is no hint"
            raise MoveError("no-hint", message)

        def get_belief() -> WeightedStates:
            if not isinstance(problem.graph, BeliefGraph):
                return [(*play.get_position(), 1)]
            if not (weighted_states := self._beliefs[seat].get_weighted_states()):
                message = "what you have seen could not happen under the rules, so there is no hint"
                raise MoveError("no-hint", message)
            return weighted_states

        def get_observations_of_seat() -> Observations:
            return tuple(
                observation
                for turn in play.turns
                for observation in get_observations(turn.events, seat)
            )

        return Position(
            seat,
            *play.get_position(),
            cache(get_belief),
            get_observations_of_seat,
            lambda: self._mixed_hinters[problem].compute_hints(play, seat),
        )

    def compute_hints(
        self, progress: Callable[[float], None] | None, seat: str | None = None
    ) -> list[Hint]:
        """Return a hint for each legal move. `seat` matters only during a simultaneous choice."""
        play = self._encounter.play
        seat = seat if seat is not None and seat in play.get_pending_choices() else play.to_move
        if seat is None or seat == GM:
            raise MoveError("no-hint", "hints are for the player to move, and no player is")
        portfolio = self._prepare_portfolio(progress, seat)
        position = self._get_position(portfolio.problem, seat)
        hints = portfolio.run_query(lambda solution: solution.compute_hints(position), position)
        if isinstance(portfolio.problem.graph, BeliefGraph) and self._beliefs[seat].is_approximate:
            return [hint._replace(outcome=None, bounds=TRIVIAL_BOUNDS) for hint in hints]
        return hints

    def _build_problem(self, rulings: tuple[Slots, frozenset[int]]) -> Problem:
        setup, objective = build_objective(
            self._encounter.play.setup_with_rulings, self._preferences
        )
        overridden_slots, ruled_blocks = rulings
        if ruled_blocks and find_ambiguous_choices(setup.build_folded_plan()):
            message = "the GM has moved the scene on, and a hint could give away where to"
            raise MoveError("no-hint", message)
        var_slots = {var.slot for var in setup.plan.vars.values()}
        # Whether a secret was carried into this encounter may itself be secret.
        overridden_slots |= (
            var_slots if self._encounter.previous_encounters else find_literal_starts(setup)
        )
        return Problem(setup, objective, self._budget, overridden_slots)

    @cached_property
    def _encounter_chain(self) -> list[Encounter]:
        return replay_encounter_chain(self._encounter)

    def _depends_on_literals(self, key: tuple[str, frozenset[int]]) -> bool:
        """Return whether a seat's hints may depend on a literal secret.

        `key` is the seat and the ruled entry blocks. The answer does not depend on the position.
        """
        seat, setup = key[0], self._encounter.play.setup_with_rulings
        *history, _ = self._encounter_chain
        carried_slots = (
            find_carried_secrets(history[-1].play.setup.plan, setup.plan) if history else ()
        )
        return bool(
            find_literal_secrets(setup, [seat], frozenset(carried_slots))
        ) or has_literal_history(history, setup.plan, [seat])


def _create_mixed_hinter(problem: Problem) -> "MixedHinter":
    from hackdsl.analysis.mixed_hints import MixedHinter  # Lazy: it imports numpy.

    return MixedHinter(problem)
