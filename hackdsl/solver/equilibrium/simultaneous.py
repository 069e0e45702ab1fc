"""The model for games that hide only simultaneous moves: a matrix game for each position."""

from collections.abc import Mapping
from itertools import chain, product
from math import prod
from typing import NamedTuple

import numpy as np

from hackdsl.ir.constructs import as_announcement
from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.plan import Finish, Plan, collect_choices, collect_statements, find_reachable_blocks
from hackdsl.ir.slots import Slot, Slots
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.runtime.machine import StateKey
from hackdsl.solver.equilibrium.model import (
    TRUNCATED,
    Decision,
    GameModel,
    assemble_game,
    get_move_key,
    is_deferred_choice,
)
from hackdsl.solver.equilibrium.numeric.sequence_form import Treeplex
from hackdsl.solver.equilibrium.stale_entries import StaleEntryAnalysis
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.graph.vectorised.arrays import Array, compute_starts
from hackdsl.solver.passes.counters import extract_reward
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.util.rationals import mpq
from hackdsl.values import Number, Value

_MAX_ROLL_DEPTH = 40
_ONE = mpq(1)


class _Transitions(NamedTuple):
    """The distribution of targets after all rolls up to the next player choice."""

    targets: tuple[int, ...]
    probabilities: tuple[Rational, ...] = (_ONE,)
    rewards: tuple[Value, ...] = (0,)


def has_only_simultaneous_secrets(plan: Plan, pruned_plan: PrunedPlan) -> bool:
    """Return whether only simultaneous moves are hidden. `plan` is the plan before pruning."""
    blocks = find_reachable_blocks(pruned_plan.plan)
    choices, statements = collect_choices(blocks), collect_statements(blocks)
    return not (
        any(
            statement.slot and statement.slot.kind == "var" and statement.slot.audience is not None
            for statement in statements
        )
        or any(
            statement.term.uses.rolls_dice
            and (statement.audience or statement.dice_audience is not None)
            for statement in statements
        )
        or any(
            move.audience for choice in choices if not choice.pending_flag for move in choice.moves
        )
        or any(
            statement.audience and as_announcement(statement.term)
            for statement in collect_statements(find_reachable_blocks(plan))
        )
    )


class SimultaneousModel(GameModel):
    """Allies who choose simultaneously make one joint move."""

    def __init__(
        self,
        machine: EnumeratingMachine,
        counters: Mapping[Slot, Number],
        start: StateKey | None = None,
    ) -> None:
        super().__init__(machine, counters)
        self._stale_entries = StaleEntryAnalysis(machine)
        self._transition_cache: dict[
            StateKey, _Transitions | None
        ] = {}  # None while the entry is being computed.
        self._positions: dict[StateKey, int] = {}
        self._state_keys: list[StateKey] = [()]
        self._teams: list[tuple[int, int, list[int]]] = []  # Side, position, move counts.
        self._cells: list[tuple[int, int, int, int]] = []  # Position, row, column, leaves.
        self._leaves: tuple[list[int], list[Rational], list[Value]] = [], [], []
        frame = machine.build_frame(start) if start else machine.initial_frame.copy()
        self._add_cell(
            0, 0, 0, self._get_transitions(frame, start[0] if start else machine.advance(frame, 0))
        )
        self._shapes = [(1, 1)]

    def build_game(self, max_size: int | None) -> None:
        """Build the game, truncated at `max_size` positions or at half of the budget."""
        budget, shapes = self.machine.budget, self._shapes
        reserve = budget.remaining // 2
        while len(shapes) not in (len(self._state_keys), max_size) and budget.remaining > reserve:
            shapes.append(self._expand_position(len(shapes)))
        unexpanded = range(len(shapes), len(self._state_keys))
        self.is_truncated = bool(unexpanded)
        sizes = np.array([*shapes, *[(1, 1)] * len(unexpanded)], np.intp).T
        position_count = sizes.shape[1]
        cells = [*self._cells, *((position, 0, 0, 1) for position in unexpanded)]
        positions, rows, columns, repeats = np.array(cells, np.intp).T
        self._first_sequences = [
            position_count + compute_starts(side_sizes) for side_sizes in sizes
        ]
        sequences = [
            np.repeat(first_sequences[positions] + moves, repeats)
            for first_sequences, moves in zip(self._first_sequences, (rows, columns), strict=True)
        ]
        targets, probabilities, rewards = (
            np.fromiter(chain(values, truncated_values * len(unexpanded)), object)
            for values, truncated_values in zip(
                self._leaves, _Transitions((TRUNCATED,)), strict=True
            )
        )
        sides = [
            Treeplex(position_count, np.arange(position_count), side_sizes) for side_sizes in sizes
        ]
        self.game = assemble_game(sides, sequences, probabilities, targets.astype(np.intp), rewards)

    def get_position_key(self, frame: Frame, block_index: int) -> StateKey:
        """Return the key of a real game's choice: the first, if several are simultaneous."""
        frame = frame.copy()
        extract_reward(frame, self.counter_rates)
        self._stale_entries.canonicalise_frame(frame, block_index)
        return self.machine.get_state_key(frame, block_index)

    def find_decision(
        self, real_frame: Frame, first_block_index: int, block_index: int
    ) -> Decision | None:
        """Return the decision at `block_index`, or None if this model does not reach it."""
        state_key = self.get_position_key(real_frame, first_block_index)
        if self._positions.get(state_key, len(self._shapes)) >= len(self._shapes):
            return None
        machine, frame = self.machine, self.machine.build_frame(state_key)
        sides = {
            choice_index: self.sides.get(machine.get_actor(frame, choice_index))
            for choice_index in machine.get_pending_choices(frame, first_block_index)
        }
        side = self.sides[machine.get_actor(frame, block_index)]
        team = [choice_index for choice_index in sides if sides[choice_index] == side]
        joint_moves = product(
            *(self.get_candidate_moves(frame, choice_index) for choice_index in team)
        )
        return Decision(
            side,
            int(self._first_sequences[side][self._positions[state_key]]),
            [get_move_key(moves[team.index(block_index)]) for moves in joint_moves],
            extract_reward(real_frame.copy(), self.counter_rates),
        )

    def find_live_roll_slots(self) -> Slots:
        """Return the slots that may hold a roll at a player's choice."""
        blocks = find_reachable_blocks(self.machine.plan)
        live = {
            slot_index
            for block in blocks
            if block.moves
            for slot_index in self.machine.live_indexes[block.index]
        }
        roll_slots = (block.statements[0].slot for block in blocks if block.starts_with_roll)
        return frozenset(slot for slot in roll_slots if slot and slot.index in live)

    def is_playable(self, strategies: list[Array]) -> bool:
        """Allies cannot correlate their randomisation, so only one of them may mix."""
        for side, position, sizes in self._teams:
            first_sequence = self._first_sequences[side][position]
            support = np.nonzero(
                strategies[side][first_sequence : first_sequence + prod(sizes)].reshape(sizes)
            )
            if sum(len(set(moves)) > 1 for moves in support) > 1:
                return False
        return True

    @property
    def may_have_other_terminals(self) -> bool:
        return self.has_truncated_dice or self.is_truncated

    def _add_position(self, state_key: StateKey) -> _Transitions:
        self._positions[state_key] = len(self._state_keys)
        self._state_keys.append(state_key)
        transitions = self._transition_cache[state_key] = _Transitions(
            (self._positions[state_key],)
        )
        return transitions

    def _get_transitions(self, frame: Frame, block_index: int, depth: int = 0) -> _Transitions:
        reward = extract_reward(frame, self.counter_rates) if self.counter_rates else 0
        self._stale_entries.canonicalise_frame(frame, block_index)
        state_key = self.machine.state_key_getters[block_index](frame)
        transitions = self._transition_cache.get(state_key) or self._compute_transitions(
            state_key, frame, block_index, depth
        )
        return (
            transitions._replace(
                rewards=tuple([later_reward + reward for later_reward in transitions.rewards])
            )
            if reward
            else transitions
        )

    def _compute_transitions(
        self, state_key: StateKey, frame: Frame, block_index: int, depth: int
    ) -> _Transitions:
        machine = self.machine
        if type(machine.plan.blocks[block_index].terminator) is Finish:
            transitions = _Transitions((self.intern_terminal(frame, block_index),))
        elif machine.is_player_choice(frame, block_index):
            return self._add_position(state_key)
        elif is_deferred_choice(machine, frame, block_index):
            raise UnsupportedProblemError
        elif state_key in self._transition_cache or depth > _MAX_ROLL_DEPTH:
            return self._add_position(state_key)
        else:
            self._transition_cache[state_key] = None
            transitions = self._expand_chance_node(frame, block_index, depth + 1)
        transitions = self._transition_cache[state_key] = (
            self._transition_cache.get(state_key) or transitions
        )
        return transitions

    def _expand_chance_node(self, frame: Frame, block_index: int, depth: int) -> _Transitions:
        total, results = self.machine.enumerate_transitions(frame, block_index)
        probabilities: dict[tuple[int, Value], Rational] = {}
        remaining_weight = total
        for weight, next_frame, next_block_index in results:
            remaining_weight, outcome_probability = remaining_weight - weight, mpq(weight, total)
            for target, probability, reward in zip(
                *self._get_transitions(next_frame, next_block_index, depth), strict=True
            ):
                key = target, reward
                probabilities[key] = (
                    probabilities[key] + outcome_probability * probability
                    if key in probabilities
                    else outcome_probability * probability
                )
        if remaining_weight:
            self.has_truncated_dice = True
            probabilities[TRUNCATED, 0] = probabilities.get((TRUNCATED, 0), 0) + mpq(
                remaining_weight, total
            )
        self.machine.budget.charge_work(4 + 2 * len(probabilities))
        targets, rewards = zip(*probabilities, strict=True)
        return _Transitions(targets, tuple(probabilities.values()), rewards)

    def _expand_position(self, position: int) -> tuple[int, int]:
        """Add the cells of `position`, and return the shape of its matrix."""
        machine, state_key = self.machine, self._state_keys[position]
        frame, block_index = machine.build_frame(state_key), state_key[0]
        if not machine.is_player_choice(frame, block_index):
            self._add_cell(position, 0, 0, self._expand_chance_node(frame, block_index, 0))
            return 1, 1
        sizes: list[list[int]] = [[], [], []]  # Move counts of each side and of the GM.
        cells: list[tuple[Frame, int, tuple[int, ...]]] = [(frame, block_index, (0, 0, 0))]
        for choice_index in machine.get_pending_choices(frame, block_index):
            seat = machine.get_actor(frame, choice_index)
            side = self.sides.get(seat, 2)
            candidate_moves = (
                machine.get_default_moves if seat == GM else self.get_candidate_moves
            )(frame, choice_index)
            sizes[side].append(size := len(candidate_moves))
            machine.charge_work(8 + 12 * len(cells) * size)
            previous_cells, cells = cells, []
            for previous_frame, next_block_index, move_indices in previous_cells:
                while next_block_index != choice_index:
                    next_block_index = machine.advance(
                        previous_frame, machine.regions[next_block_index](previous_frame)
                    )
                for move_index, move in enumerate(candidate_moves, move_indices[side] * size):
                    next_frame = previous_frame.copy()
                    move.compiled_move.bind_args(next_frame, move.args)
                    next_indices = (*move_indices[:side], move_index, *move_indices[side + 1 :])
                    cells.append(
                        (
                            next_frame,
                            machine.advance(next_frame, move.compiled_move.target),
                            next_indices,
                        )
                    )
        gm_move_count = prod(sizes[2])
        for next_frame, next_block_index, (row, column, _) in cells:
            transitions = self._get_transitions(next_frame, next_block_index)
            if gm_move_count > 1:
                transitions = transitions._replace(
                    probabilities=tuple(
                        [probability / gm_move_count for probability in transitions.probabilities]
                    )
                )
            self._add_cell(position, row, column, transitions)
        self._teams += [(side, position, sizes[side]) for side in (0, 1) if len(sizes[side]) > 1]
        return prod(sizes[0]), prod(sizes[1])

    def _add_cell(self, position: int, row: int, column: int, transitions: _Transitions) -> None:
        self._cells.append((position, row, column, len(transitions.targets)))
        targets, probabilities, rewards = self._leaves
        targets += transitions.targets
        probabilities += transitions.probabilities
        rewards += transitions.rewards
        self.machine.budget.charge_work(len(transitions.targets) // 2)
