"""Compute a seat's belief from its observations alone, by Bayesian filtering."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from hackdsl.ir.plan import Choice, DeadEnd, Refuse, Terminator
from hackdsl.ir.rewriting import replace_initialisers
from hackdsl.ir.slots import Slot, Slots
from hackdsl.ir.terms import Const, If, Load, Term, make_comparison
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import CHANCE, StateKey
from hackdsl.runtime.move_generator import fill_formula_placeholder
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.choices import WeightedStates
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine, Observations
from hackdsl.solver.explore.evidence import build_full_observation_spec
from hackdsl.solver.graph.absorption import Transitions, compute_absorption
from hackdsl.solver.graph.linear import Rational
from hackdsl.util.rationals import mpq
from hackdsl.values import Value

Belief: TypeAlias = dict[StateKey, Rational]  # Empty if no state fits the observations.
# Assignments to some vars, each with its probability.
WeightedAssignments: TypeAlias = Sequence[tuple[Mapping[Slot, Value], Rational]]


class _Hypothesis(NamedTuple):
    state_key: StateKey
    matched_count: int  # The number of observations that it has explained.
    can_move: bool = False  # Whether the seat has already observed the state at this choice.


_WeightedHypotheses: TypeAlias = Iterator[tuple[_Hypothesis | None, Rational]]
_REJECTED = _Hypothesis((), -1)


class BeliefTracker:
    def __init__(
        self, believed_setup: Setup, seat: str, budget: Budget, inherited: Slots = frozenset()
    ) -> None:
        """`inherited` names the vars that may start with a value from an earlier encounter."""
        pruned_plan, self.observation_spec = build_full_observation_spec(
            replace_initialisers(
                believed_setup.build_folded_plan(), inherited, _build_inherited_start
            ),
            seat,
        )
        self.machine = EnumeratingMachine(pruned_plan, budget, self.observation_spec)

    def compute_initial_belief(
        self, observations: Observations, inherited_assignments: WeightedAssignments = ()
    ) -> Belief:
        """Return the belief at the first choice, with `inherited_assignments` as the prior."""
        hypotheses: dict[_Hypothesis, Rational] = {}
        for values, probability in inherited_assignments or [({}, 1)]:
            frame = _copy_with_values(self.machine.initial_frame, values)
            if hypothesis := self._match_observations(
                frame, self.machine.advance(frame, 0), observations, 0
            ):
                hypotheses[hypothesis] = hypotheses.get(hypothesis, 0) + mpq(probability)
        return self._fit_observations(hypotheses, observations)

    def update_belief(self, belief: Belief, observations: Observations) -> Belief:
        """Condition `belief` on `observations`, up to and including the next state observation."""
        return self._fit_observations(
            {
                _Hypothesis(state_key, 0, True): probability
                for state_key, probability in belief.items()
            },
            observations,
        )

    def apply_changes(self, belief: Belief, changes: Sequence[Mapping[Slot, Value]]) -> Belief:
        """Apply each of `changes` to each state of `belief`, with equal weight."""
        self.machine.charge_work(len(belief) * len(changes))
        next_belief: Belief = {}
        for frame, block_index, probability in self.list_weighted_states(belief):
            for state_key in (
                self.machine.get_state_key(_copy_with_values(frame, change), block_index)
                for change in changes
            ):
                next_belief[state_key] = next_belief.get(state_key, 0) + probability
        return next_belief

    def list_weighted_states(self, belief: Belief) -> WeightedStates:
        return [
            (self.machine.build_frame(state_key), state_key[0], probability)
            for state_key, probability in belief.items()
        ]

    def _fit_observations(
        self, hypotheses: dict[_Hypothesis, Rational], observations: Observations
    ) -> Belief:
        """Return the posterior, assuming the GM's default moves unless they cannot explain it."""
        return self._compute_posterior(hypotheses, observations, False) or self._compute_posterior(
            hypotheses, observations, True
        )

    def _compute_posterior(
        self,
        hypotheses: dict[_Hypothesis, Rational],
        observations: Observations,
        allow_any_gm_move: bool,
    ) -> Belief:
        def get_transitions(hypothesis: _Hypothesis) -> Transitions[_Hypothesis]:
            weights: dict[_Hypothesis, Rational] = {}
            for successor, weight in (
                self._iter_successors(hypothesis, observations, allow_any_gm_move)
                if 0 <= hypothesis.matched_count < len(observations)
                else ()
            ):
                weights[successor or _REJECTED] = weights.get(successor or _REJECTED, 0) + weight
            if weights and (rejected_weight := 1 - sum(weights.values())):
                weights[_REJECTED] = weights.get(_REJECTED, 0) + rejected_weight
            return tuple(weights), tuple(weights.values()), 1

        try:
            absorbed = compute_absorption(hypotheses, get_transitions, self.machine.budget)
        finally:
            self.machine.host.expected = None
        belief = {
            hypothesis.state_key: probability
            for hypothesis, probability in absorbed.items()
            if hypothesis.matched_count == len(observations)
        }
        total = sum(belief.values())
        return {state_key: probability / total for state_key, probability in belief.items()}

    def _match_observations(
        self, frame: Frame, block_index: int, observations: Observations, matched_count: int
    ) -> _Hypothesis | None:
        emitted = self.machine.drain_observations()
        if emitted != observations[matched_count : matched_count + len(emitted)]:
            return None
        return _Hypothesis(
            self.machine.get_state_key(frame, block_index), matched_count + len(emitted)
        )

    def _iter_successors(
        self, hypothesis: _Hypothesis, observations: Observations, allow_any_gm_move: bool
    ) -> _WeightedHypotheses:
        (state_key, matched_count, can_move), machine = hypothesis, self.machine
        frame, block_index = machine.build_frame(state_key), state_key[0]
        terminator, (kind, *payload) = (
            machine.plan.blocks[block_index].terminator,
            observations[matched_count],
        )
        machine.charge_work(20)
        if isinstance(terminator, Refuse | DeadEnd):
            return
        actor = machine.get_actor(frame, block_index)
        allows_ruling = (
            can_move
            or actor == GM
            or (matched_count and observations[matched_count - 1][0] == "set")
        )
        if allows_ruling and kind in ("set", "go"):
            if kind == "set":
                frame[payload[0].index] = payload[1]
            next_block_index = machine.advance(frame, block_index if kind == "set" else payload[0])
            yield (
                self._match_observations(frame, next_block_index, observations, matched_count + 1),
                1,
            )
        elif can_move and _is_hidden_simultaneous_choice(terminator):
            yield from self._iter_simultaneous_moves(frame, block_index, observations)
        elif actor == GM:
            yield from self._iter_gm_moves(
                frame, block_index, observations, matched_count, allow_any_gm_move
            )
        elif actor == CHANCE:
            machine.host.expected = observations[matched_count:]
            total, transitions = machine.enumerate_transitions(frame, block_index)
            for weight, next_frame, next_block_index in transitions:
                yield (
                    self._match_observations(
                        next_frame, next_block_index, observations, matched_count
                    ),
                    mpq(weight, total),
                )
        elif not can_move or kind != "move":
            if (
                matched_count == len(observations) - 1
                and machine.get_state_observation(frame, block_index) == observations[matched_count]
            ):
                yield _Hypothesis(state_key, matched_count + 1), 1
        elif payload[0] == actor:
            moved_block_index = machine.try_move(
                frame, machine.get_compiled_move(block_index, payload[1]), payload[2]
            )
            yield (
                self._match_observations(frame, moved_block_index, observations, matched_count + 1)
                if moved_block_index is not None
                else None,
                1,
            )
            machine.drain_observations()

    def _iter_simultaneous_moves(
        self, frame: Frame, block_index: int, observations: Observations
    ) -> _WeightedHypotheses:
        """Yield every legal move, as simultaneous moves are unknown until they are announced."""
        machine = self.machine
        moves, is_last = (
            machine.get_legal_moves(frame, block_index),
            set(machine.get_pending_choices(frame, block_index)) <= {block_index},
        )
        for entry, args in moves:
            next_block_index = machine.try_move(next_frame := frame.copy(), entry, args)
            hypothesis = (
                None
                if next_block_index is None
                else self._match_observations(next_frame, next_block_index, observations, 0)
            )
            yield hypothesis and hypothesis._replace(can_move=not is_last), mpq(1, len(moves))

    def _iter_gm_moves(
        self,
        frame: Frame,
        block_index: int,
        observations: Observations,
        matched_count: int,
        allow_any_move: bool,
    ) -> _WeightedHypotheses:
        machine = self.machine
        moves = machine.get_default_moves(frame, block_index)
        if allow_any_move:
            legal_moves = [
                fill_formula_placeholder(move)
                for move in machine.get_legal_moves(frame, block_index)
            ]
            matching_moves = [
                move
                for move in legal_moves
                if machine.get_move_observations(frame, GM, move)
                == observations[matched_count : matched_count + 1]
            ]
            # An unobserved GM move is a default move, unless every default would be observed.
            has_hidden_default = not all(
                machine.get_move_observations(frame, GM, move) for move in moves
            )
            moves = matching_moves or (moves if has_hidden_default else legal_moves)
        total, transitions = machine.enumerate_gm_transitions(frame, moves)
        for weight, next_frame, next_block_index in transitions:
            yield (
                self._match_observations(next_frame, next_block_index, observations, matched_count),
                mpq(weight, total),
            )


def _is_hidden_simultaneous_choice(terminator: Terminator) -> bool:
    return isinstance(terminator, Choice) and bool(
        terminator.pending_flag and terminator.moves[0].audience
    )


def _copy_with_values(frame: Frame, values: Mapping[Slot, Value]) -> Frame:
    frame = frame.copy()
    for slot, value in values.items():
        frame[slot.index] = value
    return frame


def _build_inherited_start(slot: Slot, default_start: Term) -> Term:
    inherited_value = Load(slot, default_start.span)
    is_unset = make_comparison(
        "==", inherited_value, Const(None, default_start.span), default_start.span
    )
    return If((is_unset, default_start, inherited_value), slot.type, default_start.span)
