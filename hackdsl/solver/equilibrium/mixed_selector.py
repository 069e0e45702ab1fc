"""Execute a seat's equilibrium strategy from its observations alone."""

from contextlib import suppress
from random import Random
from typing import TypeAlias

from hackdsl.diagnostics import LimitError
from hackdsl.ir.slots import NO_SLOTS, Slots
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine, StateKey
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.solver.equilibrium.hidden_information import HiddenInformationModel
from hackdsl.solver.equilibrium.infoset_tracking import INITIAL_HISTORY, InfosetTracker, SeatHistory
from hackdsl.solver.equilibrium.model import Decision, MoveKey
from hackdsl.solver.equilibrium.simultaneous import SimultaneousModel
from hackdsl.solver.equilibrium.solving import Equilibrium, solve_equilibrium
from hackdsl.solver.evaluate.selectors import RecordingHost, StateSelector
from hackdsl.solver.problem import MIXED_STRATEGY_REASON, Problem
from hackdsl.solver.results import MixedStrategyError, UnsupportedProblemError
from hackdsl.util.memo import Memo
from hackdsl.values import Value

_MoveDistribution: TypeAlias = tuple[list[MoveKey], list[float]]  # Moves and probabilities.


class DecisionResolver:
    """Maps a seat's knowledge to its `Decision`.

    `trackers` is empty if only simultaneous moves are hidden, as the position is then common
    knowledge. If the game cannot be solved, requesting a decision raises InputError.
    """

    def __init__(self, problem: Problem, equilibrium: Equilibrium | None = None) -> None:
        self._problem = problem
        self._equilibria = [equilibrium] if equilibrium else []
        self.trackers: dict[str, InfosetTracker] = {}
        self._has_unmerged_rolls = False
        if not self._equilibria:
            self._try_solve()
        if self._equilibria and isinstance(model := self.equilibrium.model, HiddenInformationModel):
            has_fixed_start = (
                problem.setup.initial_values.keys() != problem.believed_setup.initial_values.keys()
            )
            self.trackers = {
                seat: InfosetTracker(model, seat, has_fixed_start) for seat in problem.players
            }

    @property
    def equilibrium(self) -> Equilibrium:
        if not self._equilibria:
            raise MixedStrategyError("mixed-strategies", MIXED_STRATEGY_REASON)
        return self._equilibria[0]

    def _try_solve(self, start: StateKey | None = None, unmerged_slots: Slots = NO_SLOTS) -> None:
        with suppress(UnsupportedProblemError, LimitError):
            self._equilibria.append(
                solve_equilibrium(self._problem, start=start, unmerged_slots=unmerged_slots)
            )

    def resolve_public_decision(
        self, frame: Frame, first_block_index: int, block_index: int
    ) -> tuple[Equilibrium, Decision]:
        """Return the equilibrium and decision for the choice at `block_index`.

        `frame` is the state at `first_block_index`, the first of the simultaneous choices. Real
        dice or a ruling may leave the solved game. It is then solved again without merging rolls,
        or else from this state.
        """
        model, budget = self.equilibrium.model, self._problem.budget
        assert isinstance(model, SimultaneousModel)
        result = self._find_solved_decision(frame, first_block_index, block_index)
        if (
            not result
            and not self._has_unmerged_rolls
            and (roll_slots := model.find_live_roll_slots())
        ):
            self._has_unmerged_rolls = True
            with budget.cap_work(budget.remaining // 2):
                self._try_solve(unmerged_slots=roll_slots)
            result = self._find_solved_decision(frame, first_block_index, block_index)
        if not result:
            self._try_solve(model.get_position_key(frame, first_block_index))
        if result := result or self._find_solved_decision(frame, first_block_index, block_index):
            return result
        raise MixedStrategyError("mixed-strategies", MIXED_STRATEGY_REASON)

    def _find_solved_decision(
        self, frame: Frame, first_block_index: int, block_index: int
    ) -> tuple[Equilibrium, Decision] | None:
        for equilibrium in self._equilibria:
            assert isinstance(equilibrium.model, SimultaneousModel)
            if decision := equilibrium.model.find_decision(frame, first_block_index, block_index):
                return equilibrium, decision
        return None


class MixedSelector(StateSelector):
    """Plays uniformly at random after an observation that the equilibrium cannot produce."""

    def __init__(
        self, problem: Problem, machine: Machine, rng: Random, equilibrium: Equilibrium | None
    ) -> None:
        super().__init__(problem, machine)
        self._rng, self._resolver = rng, DecisionResolver(problem, equilibrium)
        self.host = RecordingHost(rng, self._resolver.trackers)
        self._histories: dict[str, SeatHistory] = {}
        self._first_choice: tuple[Frame, int] = [], 0
        self._pending_choices: list[int] = []  # Simultaneous with `_first_choice`.
        self._distributions: dict[Value, _MoveDistribution] = {}
        self._entries = Memo(
            lambda block_index: {
                entry.name: entry
                for entry in machine.get_move_generator(block_index).compiled_moves
            }
        )

    def restart(self) -> None:
        self._histories, self._pending_choices = (
            dict.fromkeys(self._resolver.trackers, INITIAL_HISTORY),
            [],
        )
        self.host.clear()

    def observe(self, frame: Frame, block_index: int) -> None:
        machine = self._machine
        if block_index in self._pending_choices:
            self._pending_choices.remove(block_index)
            return
        self._pending_choices = machine.get_pending_choices(frame, block_index)[1:]
        self._first_choice = frame.copy(), block_index
        for seat, tracker in self._resolver.trackers.items():
            observations = self.host.drain_observations(
                seat, tracker.get_view(machine, frame, block_index)
            )
            self._histories[seat] = tracker.extend_history(self._histories[seat], observations)

    def select_move(self, frame: Frame, block_index: int) -> LegalMove:
        if not (
            distribution := self._get_move_distribution(
                self._machine.get_actor(frame, block_index), block_index
            )
        ):
            return self._rng.choice(self._machine.get_legal_moves(frame, block_index))
        ((name, args),) = self._rng.choices(*distribution)
        return LegalMove(self._entries[block_index][name], args)

    def _get_move_distribution(self, seat: str, block_index: int) -> _MoveDistribution | None:
        resolver, history = self._resolver, self._histories.get(seat)
        if history and not history.state_keys:
            return None
        key = (
            history.history_id if history else self._get_state_key(*self._first_choice),
            seat,
            block_index,
        )
        if key not in self._distributions:
            if history:
                equilibrium, decision = (
                    resolver.equilibrium,
                    resolver.trackers[seat].find_decision(history),
                )
            else:
                equilibrium, decision = resolver.resolve_public_decision(
                    *self._first_choice, block_index
                )
            if not decision:
                return None
            probabilities = equilibrium.get_move_probabilities(decision)
            self._distributions[key] = list(probabilities), list(map(float, probabilities.values()))
        return self._distributions[key]
