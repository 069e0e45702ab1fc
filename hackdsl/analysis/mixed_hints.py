"""Compute hints where best play is a mixed strategy, using only the seat's observations."""

from functools import partial
from typing import NamedTuple

from hackdsl.diagnostics import MoveError
from hackdsl.engine.events import get_observations
from hackdsl.engine.play import Play
from hackdsl.engine.turns import Turn, sync_turn_updates
from hackdsl.model.definitions import GM
from hackdsl.runtime.machine import NOBODY
from hackdsl.solver.equilibrium.infoset_tracking import INITIAL_HISTORY, SeatHistory
from hackdsl.solver.equilibrium.mixed_selector import DecisionResolver
from hackdsl.solver.equilibrium.model import Decision
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Hint


class _HistoryUpdate(NamedTuple):
    turn: Turn
    seat_history: SeatHistory  # As of the last player decision.
    pending_observations: Observations = ()  # Observations since that decision.


class MixedHinter:
    def __init__(self, problem: Problem) -> None:
        self._policy_source = DecisionResolver(problem)
        self._updates: dict[str, list[_HistoryUpdate]] = {
            seat: [] for seat in self._policy_source.trackers
        }

    def compute_hints(self, play: Play, seat: str) -> list[Hint]:
        """Return each legal move of `seat`, with its equilibrium probability."""
        if self._policy_source.trackers:
            return self._policy_source.equilibrium.build_hints(self._find_decision(play, seat))
        equilibrium, decision = self._policy_source.resolve_public_decision(
            *play.get_position(), play.get_pending_choices()[seat]
        )
        return equilibrium.build_hints(decision)

    def _find_decision(self, play: Play, seat: str) -> Decision:
        last_update = sync_turn_updates(
            self._updates[seat], play.turns, partial(self._compute_update, play, seat)
        )
        if decision := self._policy_source.trackers[seat].find_decision(last_update.seat_history):
            return decision
        message = "best play has no answer to what you have seen, so there is no hint"
        hint = "a ruling, or a secret that the GM set, can take a game out of its rules"
        raise MoveError("no-hint", message, hint=hint)

    def _compute_update(
        self, play: Play, seat: str, last_update: _HistoryUpdate | None, turn: Turn
    ) -> _HistoryUpdate:
        tracker, previous_update = (
            self._policy_source.trackers[seat],
            last_update or _HistoryUpdate(turn, INITIAL_HISTORY),
        )
        new_observations = get_observations(turn.events, seat)
        observations = (*previous_update.pending_observations, *new_observations)
        if turn.is_uncommitted_choice or turn.actor in (GM, NOBODY):
            return _HistoryUpdate(turn, previous_update.seat_history, observations)
        state_observation = tracker.get_view(play.machine, play.copy_frame(turn), turn.block_index)
        is_hidden_ruling = (
            last_update
            and not new_observations
            and not turn.mover
            and last_update.turn.actor != NOBODY
        )
        if is_hidden_ruling and state_observation == tracker.get_view(
            play.machine, play.copy_frame(previous_update.turn), previous_update.turn.block_index
        ):
            return previous_update._replace(turn=turn)
        return _HistoryUpdate(
            turn,
            tracker.extend_history(
                previous_update.seat_history, (*observations, state_observation)
            ),
        )
