"""Track a seat's information set in a real game, from its observations alone."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from hackdsl.ir.plan import Choice, DeadEnd, Finish, Refuse
from hackdsl.ir.slots import Slot
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine, StateKey
from hackdsl.runtime.move_generator import fill_formula_placeholder
from hackdsl.runtime.observations import Observation
from hackdsl.solver.equilibrium.hidden_information import HiddenInformationModel
from hackdsl.solver.equilibrium.model import Decision, is_deferred_choice
from hackdsl.solver.equilibrium.signal_machine import (
    SignalMachine,
    build_seat_view,
    list_pending_choices,
)
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.solver.explore.evidence import build_full_observation_spec
from hackdsl.values import Value

_DICE_KINDS = "roll", "draw"
_EDGE_SEPARATOR = (
    object()
)  # In a sequence of signals, terminates an edge that does not end in a view.
# A state key, the count of observations that it has matched, and the signals emitted so far.
_Candidate: TypeAlias = tuple[StateKey, int, Observations]


class SeatHistory(NamedTuple):
    """A seat's knowledge after one view. Empty `state_keys` means an impossible observation."""

    state_keys: frozenset[StateKey]
    history_id: int = 0
    view: Observation = ()


INITIAL_HISTORY = SeatHistory(frozenset([()]))
IMPOSSIBLE_HISTORY = SeatHistory(frozenset())


class InfosetTracker:
    def __init__(self, model: HiddenInformationModel, seat: str, has_fixed_start: bool) -> None:
        """With `has_fixed_start`, ignore the initial dice: a var set by the GM rolls none."""
        self._model, self._seat, self._has_fixed_start = model, seat, has_fixed_start
        self._trie = model.history_tries[model.sides[seat]]
        pruned_plan, observation_spec = build_full_observation_spec(model.prior_plan, seat)
        self._visible_slots: tuple[Slot, ...] = observation_spec.vars
        self._machine = SignalMachine(
            pruned_plan, model.machine.budget, observation_spec, model.observables
        )
        self._transition_cache: dict[tuple[SeatHistory, Observations], SeatHistory] = {}

    def get_view(self, machine: Machine, frame: Frame, block_index: int) -> Observation:
        """Return the seat's view at a player's choice."""
        choices = list_pending_choices(machine, frame, block_index)
        return build_seat_view(machine, frame, choices, self._seat, self._visible_slots)

    def extend_history(self, history: SeatHistory, observations: Observations) -> SeatHistory:
        """Return `history` extended by `observations`, which end with a view.

        A deferred simultaneous move is not followed by a view.
        """
        if observations == (history.view,) and not _is_simultaneous(history.view):
            return history
        if (history, observations) not in self._transition_cache:
            try:
                self._transition_cache[history, observations] = self._compute_extension(
                    history, observations
                )
            finally:
                self._machine.host.expected = None
        return self._transition_cache[history, observations]

    def find_decision(self, history: SeatHistory) -> Decision | None:
        infoset = self._trie.infosets.get(history.history_id) if history.state_keys else None
        if infoset is None or infoset.choice_point.seat != self._seat:
            return None
        frame = self._machine.build_frame(next(iter(history.state_keys)))
        accrued = sum(
            rate * frame[slot_index]
            for slot_index, rate in self._model.counter_rates.items()
            if rate
        )
        return Decision(
            infoset.choice_point.side,
            infoset.first_sequence,
            list(infoset.choice_point.moves),
            accrued - infoset.accrued_reward,
        )

    def _compute_extension(self, history: SeatHistory, observations: Observations) -> SeatHistory:
        machine, ignores_dice = self._machine, self._has_fixed_start and history is INITIAL_HISTORY
        if ignores_dice:
            observations = tuple(
                observation for observation in observations if observation[0] not in _DICE_KINDS
            )
        worklist: list[_Candidate] = [(state_key, 0, ()) for state_key in history.state_keys]
        visited, states_by_signals = set(worklist), dict[Observations, set[StateKey]]()
        for state_key, matched_count, signals in worklist:
            machine.host.expected = None if ignores_dice else observations[matched_count:]
            for frame, block_index, is_deferred in self._iter_successors(
                state_key, observations[matched_count], history
            ):
                machine.charge_work(20)
                emitted = tuple(
                    observation
                    for observation in machine.drain_observations()
                    if not ignores_dice or observation[0] not in _DICE_KINDS
                )
                next_signals = (
                    signals
                    + machine.take_signals().get(self._seat, ())
                    + (_EDGE_SEPARATOR,) * is_deferred
                )
                next_count, terminator = (
                    matched_count + len(emitted),
                    machine.plan.blocks[block_index].terminator,
                )
                if observations[matched_count:next_count] != emitted or isinstance(
                    terminator, Finish | Refuse | DeadEnd
                ):
                    continue
                if not is_deferred and machine.is_player_choice(frame, block_index):
                    view = self.get_view(machine, frame, block_index)
                    if next_count or view != history.view or _is_simultaneous(view):
                        if observations[next_count:] == (view,):
                            view_signal = self._model.graph.build_view_signal(
                                machine, frame, block_index, self._seat
                            )
                            states_by_signals.setdefault((*next_signals, view_signal), set()).add(
                                machine.get_state_key(frame, block_index)
                            )
                        continue
                if (
                    candidate := (
                        machine.get_state_key(frame, block_index),
                        next_count,
                        next_signals,
                    )
                ) not in visited:
                    visited.add(candidate)
                    worklist.append(candidate)
        history_ids = {self._find_history_id(history, signals) for signals in states_by_signals}
        if len(history_ids) != 1 or (history_id := history_ids.pop()) is None:
            return IMPOSSIBLE_HISTORY
        return SeatHistory(
            frozenset[StateKey]().union(*states_by_signals.values()), history_id, observations[-1]
        )

    def _find_history_id(self, history: SeatHistory, signals: Observations) -> int | None:
        machine, graph, trie = self._machine, self._model.graph, self._trie
        if len(signals) == 1 and history.view and not _is_simultaneous(history.view):
            state_key = next(iter(history.state_keys))
            if signals[0] == graph.build_view_signal(
                machine, machine.build_frame(state_key), state_key[0], self._seat
            ):
                return history.history_id
        history_id: int | None = history.history_id
        for is_separator, edge_signals in groupby(
            signals, lambda signal: signal is _EDGE_SEPARATOR
        ):
            if not is_separator:
                label = graph.find_label(tuple(edge_signals))
                history_id = (
                    None
                    if history_id is None or label is None
                    else trie.children.get((history_id, label))
                )
        return history_id

    def _iter_successors(
        self, state_key: StateKey, next_observation: Value, history: SeatHistory
    ) -> Iterator[tuple[Frame, int, bool]]:
        """Yield each successor of `state_key`, and whether its move is a deferred
        simultaneous one."""
        machine = self._machine
        frame = machine.build_frame(state_key) if state_key else machine.initial_frame.copy()
        if not state_key:
            machine.counter_baselines = {}
            yield frame, machine.advance(frame, 0), False
            return
        block_index = state_key[0]
        if state_key in history.state_keys:
            machine.counter_baselines = {
                slot_index: frame[slot_index] for slot_index in self._model.counter_rates
            }
        if not isinstance(machine.plan.blocks[block_index].terminator, Choice):
            for _, next_frame, next_block_index in machine.enumerate_transitions(
                frame, block_index
            )[1]:
                yield next_frame, next_block_index, False
            return
        seat, is_deferred = (
            machine.get_actor(frame, block_index),
            is_deferred_choice(machine, frame, block_index),
        )
        for move in map(fill_formula_placeholder, machine.get_legal_moves(frame, block_index)):
            next_frame = frame.copy()
            machine.host.observations += machine.get_move_observations(next_frame, seat, move)
            if machine.host.observations and machine.host.observations[0] != next_observation:
                machine.drain_observations()
                machine.take_signals()
                continue
            yield next_frame, machine.run_move(next_frame, move, is_deferred), is_deferred


def _is_simultaneous(view: Observation) -> bool:
    return bool(view and view[2])
