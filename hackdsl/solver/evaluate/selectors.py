"""Policies that select best moves during simulation."""

from collections.abc import Callable, Iterable
from random import Random
from typing import TypeAlias

from hackdsl.ir.slots import Audience, can_see
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.runtime.observations import Observation, ObservationRecorder
from hackdsl.runtime.sampling import SamplingHost
from hackdsl.solver.explore.belief_tracking import Belief, BeliefTracker
from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.explore.enumerating_machine import Observations
from hackdsl.solver.problem import Problem
from hackdsl.values import Value

# Maps a node of the problem's graph to the move to play there.
MoveSelector: TypeAlias = Callable[[int], LabelledMove]


class StateSelector:
    """Selects best moves in a game where no secret affects a choice."""

    def __init__(
        self, problem: Problem, machine: Machine, select_move: MoveSelector | None = None
    ) -> None:
        self._problem = problem
        self._move_selector = select_move or problem.get_best_move
        self._machine = machine
        self._get_state_key = problem.graph.machine.get_state_key
        self._move_cache: dict[Value, LegalMove] = {}

    def restart(self) -> None:
        """Reset the policy for a new game."""

    def observe(self, frame: Frame, block_index: int) -> None:
        """Record a player's decision point, whether or not `select_move` is then called."""

    def select_move(self, frame: Frame, block_index: int) -> LegalMove:
        state_key = self._get_state_key(frame, block_index)
        if state_key not in self._move_cache:
            self._move_cache[state_key] = self._resolve_move(
                self._problem.get_node(frame, block_index), block_index
            )
        return self._move_cache[state_key]

    def _resolve_move(self, node: int, block_index: int) -> LegalMove:
        move = self._move_selector(node)
        return LegalMove(
            self._machine.get_move_generator(block_index).get_compiled_move(move.name), move.args
        )


class RecordingHost(ObservationRecorder, SamplingHost):
    """Samples dice, and logs the observations of each of `seats`."""

    def __init__(self, rng: Random, seats: Iterable[str]) -> None:
        super().__init__(rng.random)
        self._logs: dict[str, list[Observation]] = {seat: [] for seat in seats}

    def record_observation(self, observation: Observation, to: Audience) -> None:
        for seat, log in self._logs.items():
            if can_see(seat, to):
                log.append(observation)

    def drain_observations(self, seat: str, observation: Observation) -> Observations:
        """Return and clear the log of `seat`, with `observation` appended."""
        observations, self._logs[seat] = (*self._logs[seat], observation), []
        return observations

    def clear(self) -> None:
        for log in self._logs.values():
            log.clear()


class BeliefSelector(StateSelector):
    """Selects best moves from the players' observations. The frame is used only to observe."""

    def __init__(
        self,
        problem: Problem,
        machine: Machine,
        rng: Random,
        select_move: MoveSelector | None = None,
    ) -> None:
        super().__init__(problem, machine, select_move)
        self._seat = seat = problem.players[0]
        self.host = RecordingHost(rng, [seat])
        # The second setup includes the GM's overrides, for when the players' belief becomes empty.
        setups = (
            [problem.believed_setup, problem.setup]
            if problem.overridden_secrets
            else [problem.setup]
        )
        self._trackers = [BeliefTracker(setup, seat, problem.budget) for setup in setups]
        self._belief_ids: dict[Value, int] = {}
        self._beliefs: list[list[Belief]] = []
        self._transitions: dict[tuple[int | None, Observations], int] = {}
        self._current_belief_id: int | None = None
        self._pending_observations: list[Observations] = []  # Applied lazily, by `select_move`.

    def restart(self) -> None:
        self._current_belief_id = None
        self._pending_observations.clear()
        self.host.clear()

    def observe(self, frame: Frame, block_index: int) -> None:
        observation = self._machine.observe(
            frame, block_index, self._seat, self._trackers[0].observation_spec.vars
        )
        self._pending_observations.append(self.host.drain_observations(self._seat, observation))

    def select_move(self, frame: Frame, block_index: int) -> LegalMove:
        for observations in self._pending_observations:
            if (self._current_belief_id, observations) not in self._transitions:
                self._transitions[self._current_belief_id, observations] = self._update_beliefs(
                    observations
                )
            self._current_belief_id = self._transitions[self._current_belief_id, observations]
        self._pending_observations.clear()
        belief_id = self._current_belief_id
        assert belief_id is not None
        if (belief_id, block_index) not in self._move_cache:
            tracker, belief = next(
                pair
                for pair in zip(self._trackers, self._beliefs[belief_id], strict=True)
                if pair[1]
            )
            node = self._problem.graph.get_node_for_states(tracker.list_weighted_states(belief))
            self._move_cache[belief_id, block_index] = self._resolve_move(node, block_index)
        return self._move_cache[belief_id, block_index]

    def _update_beliefs(self, observations: Observations) -> int:
        if self._current_belief_id is None:
            beliefs = [tracker.compute_initial_belief(observations) for tracker in self._trackers]
        else:
            pairs = zip(self._trackers, self._beliefs[self._current_belief_id], strict=True)
            beliefs = [tracker.update_belief(belief, observations) for tracker, belief in pairs]
        belief_id = self._belief_ids.setdefault(
            tuple(frozenset(belief.items()) for belief in beliefs), len(self._belief_ids)
        )
        if belief_id == len(self._beliefs):
            self._beliefs.append(beliefs)
        return belief_id
