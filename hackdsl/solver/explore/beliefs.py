"""The graph of a game with secrets.

A node is a belief: the states consistent with the players' observations, with integer weights in
lowest terms. A state may have emitted observations that have not yet been used to partition the
belief, so each *particle* of a belief is a state and its pending observations.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from math import gcd, lcm
from typing import Any, TypeAlias

from hackdsl.dice.distribution import Distribution
from hackdsl.ir.plan import Finish
from hackdsl.ir.slots import Slot
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import StateKey, make_uncertain_refusal_error
from hackdsl.runtime.move_generator import CompiledMove, LegalMove
from hackdsl.solver.explore.choices import ChoiceGraph, WeightedStates
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine, Observations
from hackdsl.solver.explore.formula.codes import decode_fraction
from hackdsl.solver.explore.formula.search import REFUSED, Successor
from hackdsl.solver.explore.graph import NONTERMINATING, UNKNOWN
from hackdsl.solver.graph.absorption import Transitions, compute_absorption
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.objective import Objective
from hackdsl.util.memo import Memo
from hackdsl.util.rationals import mpq
from hackdsl.values import Value

Weights: TypeAlias = dict[int, Any]  # By particle: an integer, or an array for a batch of beliefs.

_RUNNING, _AT_CHOICE, _TERMINATED = range(3)
_PROBE_WORK, _MIN_BELIEFS_PER_SUPPORT = 300_000, 10


class BeliefGraph(ChoiceGraph):
    def __init__(
        self,
        machine: EnumeratingMachine,
        objective: Objective,
        actual_flag_slot: Slot | None = None,
    ) -> None:
        """With `actual_flag_slot`, a belief also holds the actual states, where that slot is true.

        The actual states determine the transition probabilities, and the others determine the
        moves.
        """
        assert machine.observation_spec
        counters = {
            slot: coefficient
            for slot, coefficient in objective.counters.items()
            if slot in machine.observation_spec.pure_counters
        }
        super().__init__(machine, objective._replace(counters=counters))
        self.has_empty_belief = False  # Whether observations ever excluded all believed states.
        self._actual_flag_slot = actual_flag_slot
        self._particle_ids: dict[Value, int] = {}
        self._pending_observations: list[Observations] = []
        self._state_keys: list[Value] = []  # For a terminated particle, its terminal node.
        self._phases: list[int] = []
        self._is_actual: list[bool] = []
        self._flushed_particles: list[int] = []  # The same particle with no pending observations.
        self._observation_ids: dict[Value, int] = {}
        self._successor_cache: dict[int, Distribution[int]] = {}
        self._contexts_by_move = Memo(lambda name: Memo(partial(self._get_context_id, name)))
        self._context_ids: dict[Value, int] = {}
        self._move_results: dict[Value, int | None] = {}
        self._formula_results: dict[Value, Memo[int | None]] = {}

    def get_root(self) -> int:
        weights = {}
        self.machine.host.observations.clear()  # A budget error may have interrupted a step.
        for is_actual in (False, True) if self._actual_flag_slot else (True,):
            frame = self.machine.initial_frame.copy()
            if self._actual_flag_slot:
                frame[self._actual_flag_slot.index] = is_actual
            weights[self._intern_state(frame, self.machine.advance(frame, 0))] = 1
        return self._intern_belief(weights)

    def has_shared_supports(self) -> bool:
        """Probe the graph, and return whether many beliefs differ only in their weights."""
        node, work_limit = self.get_root(), self.budget.used + _PROBE_WORK
        while node < len(self.keys) and self.budget.used < work_limit:
            self.ensure_expanded(node)
            node += 1
        supports = {key[: len(key) // 2] for key in self.nodes}
        return node < len(self.keys) and len(self.nodes) > _MIN_BELIEFS_PER_SUPPORT * len(supports)

    def get_node_for_states(self, states: WeightedStates) -> int:
        probabilities: dict[int, Rational] = {}
        for frame, block_index, probability in states:
            particle = self._flushed_particles[
                self._intern_state([self.machine.host, *frame[1:]], block_index)
            ]
            probabilities[particle] = probabilities.get(particle, 0) + probability
        return self._intern_belief(_to_integer_weights(probabilities).weights)

    def _intern_particle(
        self, pending_observations: Observations, state_key: Value, phase: int, is_actual: bool
    ) -> int:
        key = pending_observations, state_key, is_actual
        if key not in self._particle_ids:
            flushed_particle = (
                self._intern_particle((), state_key, phase, is_actual)
                if pending_observations
                else len(self._state_keys)
            )
            self._particle_ids[key] = len(self._state_keys)
            self._pending_observations.append(pending_observations)
            self._state_keys.append(state_key)
            self._phases.append(phase)
            self._is_actual.append(is_actual)
            self._flushed_particles.append(flushed_particle)
        return self._particle_ids[key]

    def _intern_state(self, frame: Frame, block_index: int) -> int:
        machine = self.machine
        observations, terminator = (
            machine.drain_observations(),
            machine.plan.blocks[block_index].terminator,
        )
        is_actual = not self._actual_flag_slot or frame[self._actual_flag_slot.index]
        if isinstance(terminator, Finish):
            return self._intern_terminal_particle(
                self.intern_terminal_state(frame, block_index), is_actual
            )
        is_at_choice = machine.is_player_choice(frame, block_index)
        if is_at_choice:
            observations += (machine.get_state_observation(frame, block_index),)
            for slot in machine.observation_spec.counters if machine.observation_spec else ():
                frame[slot.index] = 0
        # Small integers hash faster than the observations that they identify.
        observation_ids = tuple(
            [
                self._observation_ids.setdefault(observation, len(self._observation_ids))
                for observation in observations
            ]
        )
        return self._intern_particle(
            observation_ids,
            machine.get_state_key(frame, block_index),
            _AT_CHOICE if is_at_choice else _RUNNING,
            is_actual,
        )

    def _intern_terminal_particle(self, node: int, is_actual: bool) -> int:
        # No choice follows a terminal, so the observations leading to it are irrelevant.
        return self._intern_particle((~node,), node, _TERMINATED, is_actual)

    def _intern_belief(self, weights: Weights) -> int:
        if self.counters and not any(self._pending_observations[particle] for particle in weights):
            weights, reward = self._extract_common_reward(weights)
            return self.intern_reward_node(self._intern_weights(weights), reward)
        return self._intern_weights(weights)

    def _extract_common_reward(self, weights: Weights) -> tuple[Weights, Value]:
        """Subtract each counter's minimum over all the states, and return it as a reward."""
        if any(self._phases[particle] == _TERMINATED for particle in weights):
            return weights, 0
        frames = {
            particle: self.machine.build_frame(self._state_keys[particle]) for particle in weights
        }
        reward: Value = 0
        for slot_index, coefficient in self.counters.items():
            counts = [frame[slot_index] for frame in frames.values()]
            if None not in counts and (minimum := min(counts)):
                reward += coefficient * minimum
                for frame in frames.values():
                    frame[slot_index] -= minimum
        self.budget.charge_work(4 * len(frames))
        reduced_weights: Weights = {}
        for particle, frame in frames.items():
            state_key = self.machine.get_state_key(frame, self._state_keys[particle][0])
            reduced_weights[
                self._intern_particle(
                    (), state_key, self._phases[particle], self._is_actual[particle]
                )
            ] = weights[particle]
        return reduced_weights, reward

    def get_common_terminal(self, particles: Sequence[int]) -> int | None:
        """Return the terminal node that all `particles` have reached, or None."""
        if (
            self._phases[particles[0]] == _TERMINATED
            and len({self._state_keys[particle] for particle in particles}) == 1
        ):
            node: int = self._state_keys[particles[0]]
            return node
        return None

    def is_at_choice(self, particle: int) -> bool:
        """Return whether a belief that contains `particle` is at a player's choice."""
        return not self._pending_observations[particle] and self._phases[particle] == _AT_CHOICE

    def _intern_weights(self, weights: Weights) -> int:
        particles = sorted(weights)
        if len(particles) == 1 and self._phases[particles[0]] != _TERMINATED:
            return self.intern_node((particles[0], 1))  # A single particle needs no normalisation.
        if (terminal_node := self.get_common_terminal(particles)) is not None:
            return terminal_node
        if self._actual_flag_slot:
            divisors = {
                is_actual: gcd(
                    *(
                        weight
                        for particle, weight in weights.items()
                        if self._is_actual[particle] == is_actual
                    )
                )
                for is_actual in (0, 1)
            }
            return self.intern_node(
                (
                    *particles,
                    *[
                        weights[particle] // divisors[self._is_actual[particle]]
                        for particle in particles
                    ],
                )
            )
        divisor = gcd(*weights.values())
        return self.intern_node(
            (*particles, *[weights[particle] // divisor for particle in particles])
        )

    def get_weights(self, node: int) -> Weights:
        key = self.keys[node]
        return dict(zip(key[: len(key) // 2], key[len(key) // 2 :], strict=True))

    def restore_state(self, node: int) -> tuple[Frame, int]:
        state_key = self._state_keys[self.keys[node][0]]
        return self.machine.build_frame(state_key), state_key[0]

    def expand(self, node: int) -> None:
        if not self.is_at_choice(self.keys[node][0]):
            self._expand_chance(node, self.get_weights(node))
        elif self.policy:
            # If no believed state remains, the seat is assumed to know the actual state.
            believed_states = self.list_weighted_states(node, is_actual=False)
            self.has_empty_belief |= bool(self._actual_flag_slot and not believed_states)
            self.expand_with_policy(
                node,
                *self.restore_state(node),
                believed_states or self.list_weighted_states(node, True),
            )
        else:
            self.expand_choice(node, *self.restore_state(node))

    def list_weighted_states(self, node: int, is_actual: bool) -> list[tuple[Frame, int, Rational]]:
        return [
            (
                self.machine.build_frame(state_key := self._state_keys[particle]),
                state_key[0],
                mpq(weight),
            )
            for particle, weight in self.get_weights(node).items()
            if self._is_actual[particle] == is_actual
        ]

    def compute_scale(self, particles: Iterable[int]) -> int:
        """Return the factor that keeps weights integral when `particles` advance."""
        return lcm(
            *(
                self._advance_to_observation(particle).total
                for particle in particles
                if not self._pending_observations[particle]
            )
        )

    def split_belief(self, weights: Weights, scale: int) -> list[Weights]:
        """Return the successor beliefs of a chance step, with `weights` multiplied by `scale`."""
        pending_weights = {
            particle: weight * scale
            for particle, weight in weights.items()
            if self._pending_observations[particle]
        }
        for particle in [particle for particle in weights if particle not in pending_weights]:
            transitions = self._successor_cache[particle]
            factor = weights[particle] * (scale // transitions.total)
            for successor, weight in transitions.weights.items():
                pending_weights[successor] = pending_weights.get(successor, 0) + weight * factor
        groups = self._partition_by_observations(pending_weights)
        self.budget.charge_work(
            8 + 4 * len(groups) + len(pending_weights) * (2 + (scale.bit_length() >> 8))
        )
        return groups

    def _expand_chance(self, node: int, weights: Weights) -> None:
        groups = self.split_belief(weights, scale := self.compute_scale(weights))
        targets: dict[int, int] = {}
        for group in groups:
            if weight := self._sum_actual_weights(group):
                target = self._intern_belief(group)
                targets[target] = targets.get(target, 0) + weight
        self.set_chance(node, targets, self._sum_actual_weights(weights) * scale)

    def _sum_actual_weights(self, weights: Weights) -> int:
        if self._actual_flag_slot:
            weights = {
                particle: weight
                for particle, weight in weights.items()
                if self._is_actual[particle]
            }
        total: int = sum(weights.values())
        return total

    def _partition_by_observations(self, pending_weights: Weights) -> list[Weights]:
        """Group particles by the prefix of observations that all in a group have emitted."""
        pending_observations, groups = self._pending_observations, dict[Observations, Weights]()
        # Only a running particle's observations can be a proper prefix of another's.
        running_prefixes = {
            pending_observations[particle]
            for particle in pending_weights
            if self._phases[particle] == _RUNNING
        }
        for particle, weight in pending_weights.items():
            observation_ids, remainder = (
                pending_observations[particle],
                self._flushed_particles[particle],
            )
            for length in range(1, len(observation_ids) if running_prefixes else 0):
                if observation_ids[:length] in running_prefixes:
                    state_key, phase = self._state_keys[particle], self._phases[particle]
                    remainder = self._intern_particle(
                        observation_ids[length:], state_key, phase, self._is_actual[particle]
                    )
                    observation_ids = observation_ids[:length]
                    break
            group = groups.setdefault(observation_ids, {})
            group[remainder] = group.get(remainder, 0) + weight
        return list(groups.values())

    def _advance_to_observation(self, particle: int) -> Distribution[int]:
        """Return the distribution of a running `particle` at its next observation."""
        if particle not in self._successor_cache:
            transitions = self._step_particle(particle)
            if not all(self._pending_observations[successor] for successor in transitions[0]):
                nonterminating = self._intern_terminal_particle(
                    NONTERMINATING, self._is_actual[particle]
                )
                absorbed = compute_absorption(
                    {particle: mpq(1)},
                    self._step_particle,
                    self.budget,
                    nonterminating=nonterminating,
                )
                self._successor_cache[particle] = _to_integer_weights(absorbed)
            else:
                self._successor_cache[particle] = Distribution(
                    dict(zip(transitions[0], transitions[1], strict=True)), transitions[2]
                )
        return self._successor_cache[particle]

    def _step_particle(self, particle: int) -> Transitions[int]:
        if self._pending_observations[particle]:
            return (), (), 1
        state_key: StateKey = self._state_keys[particle]
        total, transitions = self.machine.enumerate_transitions(
            self.machine.build_frame(state_key), state_key[0]
        )
        weights: Weights = {}
        for weight, frame, block_index in transitions:
            successor = self._intern_state(frame, block_index)
            weights[successor] = weights.get(successor, 0) + weight
        self.budget.charge_work(10 * len(weights))
        if truncated_weight := total - sum(weights.values()):
            weights[self._intern_terminal_particle(UNKNOWN, self._is_actual[particle])] = (
                truncated_weight
            )
        return tuple(weights), tuple(weights.values()), total

    def apply_move(
        self, node: int, frame: Frame, entry: CompiledMove, args: Sequence[Value]
    ) -> int | None:
        next_weights = self._apply_move_to_weights(self.get_weights(node), entry.name, tuple(args))
        return self._intern_belief(next_weights) if next_weights else None

    def apply_all_moves(self, weights: Weights) -> tuple[int, list[Weights]]:
        """Return the side to move, and the weights after each move. Formulas are unsupported."""
        state_key = self._state_keys[min(weights)]
        frame, block_index = self.machine.build_frame(state_key), state_key[0]
        side, legal_moves = (
            self.get_side(frame, block_index),
            self.machine.get_tactics_moves(frame, block_index),
        )
        self.machine.charge_work(8 + 4 * len(legal_moves))
        results = (
            self._apply_move_to_weights(weights, entry.name, args) for entry, args in legal_moves
        )
        if successors := [result for result in results if result]:
            return side, successors
        raise self.machine.get_move_generator(block_index).make_no_legal_move_error()

    def _apply_move_to_weights(
        self, weights: Weights, name: str, args: tuple[Value, ...]
    ) -> Weights:
        results = [self._get_move_result(particle, name, args) for particle in weights]
        return self._merge_results(results, weights, name)

    def _merge_results(self, results: Sequence[int | None], weights: Weights, name: str) -> Weights:
        """Sum `weights` by result. Return an empty dict if the move is refused."""
        self.budget.charge_work(2 + len(weights))
        next_weights: Weights = {}
        for result, weight in zip(results, weights.values(), strict=True):
            if result is not None:
                next_weights[result] = next_weights.get(result, 0) + weight
        if next_weights and None in results:
            raise make_uncertain_refusal_error(
                self.machine.get_compiled_move(self._state_keys[min(weights)][0], name).move.span
            )
        return next_weights

    def _get_context_id(self, name: str, particle: int) -> int:
        """Return an id shared by all particles on which the move `name` has the same effect."""
        state_key = self._state_keys[particle]
        entry = self.machine.get_compiled_move(state_key[0], name)
        key = (
            entry,
            self.machine.get_move_context(self.machine.build_frame(state_key), entry),
            self._is_actual[particle],
        )
        return self._context_ids.setdefault(key, len(self._context_ids))

    def _get_move_result(self, particle: int, name: str, args: tuple[Value, ...]) -> int | None:
        key = self._contexts_by_move[name][particle], args
        if key not in self._move_results:
            self._move_results[key] = self._compute_move_result(particle, name, args)
        return self._move_results[key]

    def _compute_move_result(self, particle: int, name: str, args: tuple[Value, ...]) -> int | None:
        machine, state_key = self.machine, self._state_keys[particle]
        frame = machine.build_frame(state_key)
        block_index = machine.try_move(frame, machine.get_compiled_move(state_key[0], name), args)
        result = None if block_index is None else self._intern_state(frame, block_index)
        machine.host.observations.clear()
        machine.charge_work(15)
        return result

    def get_formula_context(self, node: int, frame: Frame, move: LegalMove) -> Value:
        key, contexts = self.keys[node], self._contexts_by_move[move.compiled_move.name]
        half = len(key) // 2
        return *map(contexts.__getitem__, key[:half]), key[half:]

    def build_formula_successor(self, node: int, frame: Frame, move: LegalMove) -> Successor:
        weights, name, leading_args = (
            self.get_weights(node),
            move.compiled_move.name,
            move.args[:-1],
        )
        # A code hashes much faster than the fraction that it encodes.
        tables = [
            self._formula_results.setdefault(
                (self._contexts_by_move[name][particle], leading_args),
                Memo(partial(self._compute_formula_result, particle, name, leading_args)),
            )
            for particle in weights
        ]

        def get_target(results: Sequence[int | None]) -> int:
            next_weights = self._merge_results(results, weights, name)
            return self._intern_belief(next_weights) if next_weights else REFUSED

        nodes = Memo(get_target)
        return lambda code: nodes[tuple([table[code] for table in tables])]

    def _compute_formula_result(
        self, particle: int, name: str, leading_args: tuple[Value, ...], code: int
    ) -> int | None:
        return self._compute_move_result(particle, name, (*leading_args, decode_fraction(code)))


def _to_integer_weights(probabilities: dict[int, Rational]) -> Distribution[int]:
    total = lcm(*(int(probability.denominator) for probability in probabilities.values()))
    return Distribution(
        {particle: int(probability * total) for particle, probability in probabilities.items()},
        total,
    )
