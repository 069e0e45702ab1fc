"""A game in numeric form: its stages, and their topological layers."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hackdsl.ir.graphs import find_strong_components
from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.numeric.sequence_form import (
    Profile,
    SequenceForm,
    Subgame,
    find_unique,
    sum_by_index,
)
from hackdsl.solver.graph.linear import Rows, solve_linear_system
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.util.rationals import mpq

_SWEEPS_PER_NEWTON_STEP = 500
_MAX_DENSE_SIZE = 700


class Game(NamedTuple):
    """Targets index the positions and then the terminals. Nontermination has payoff 0."""

    form: SequenceForm
    targets: Array  # By leaf.
    rewards: Array  # By leaf: the score increment, which counts only if the game terminates.


class Layer:
    """Positions whose successors are all in this layer or in earlier layers."""

    def __init__(self, game: Game, subgame: Subgame, budget: Budget) -> None:
        self.form, self.positions, self.sequences, self.leaves = subgame
        self.targets = game.targets[subgame.leaves]
        self.budget = budget
        local_indices = np.searchsorted(subgame.positions, self.targets).clip(
            max=self.form.size - 1
        )
        self.internal_leaves = np.flatnonzero(subgame.positions[local_indices] == self.targets)
        self._sources, self._destinations = (
            self.form.origins[self.internal_leaves],
            local_indices[self.internal_leaves],
        )

    @property
    def is_cyclic(self) -> bool:
        return len(self.internal_leaves) > 0

    @cached_property
    def source_positions(self) -> Array:
        """By leaf, the global index of its source position."""
        return self.positions[self.form.origins]

    def extract_profile(self, profile: Profile) -> Profile:
        return [
            strategy[sequences] for strategy, sequences in zip(profile, self.sequences, strict=True)
        ]

    def store_profile(self, profile: Profile, layer_profile: Profile) -> None:
        for strategy, sequences, probabilities in zip(
            profile, self.sequences, layer_profile, strict=True
        ):
            strategy[sequences] = probabilities

    def sum_by_position(self, by_leaf: Array) -> Array:
        return sum_by_index(self.form.origins, by_leaf, self.form.size)

    def get_exit_mask(self, is_member: Array) -> Array:
        """Return, by leaf, 0 if it leads to a position in the mask `is_member`, and otherwise 1."""
        mask = np.ones(len(self.targets))
        mask[self.internal_leaves] = ~is_member[self._destinations]
        return mask

    def find_closed_positions(self, flows: Array) -> Array:
        """Return a mask of the positions from which `flows` never leave the layer."""
        is_member, used = np.full(self.form.size, self.is_cyclic), flows != 0
        while (
            can_exit := is_member & (self.sum_by_position(used * self.get_exit_mask(is_member)) > 0)
        ).any():
            self.budget.charge_work(self.form.work_per_pass)
            is_member &= ~can_exit
        return is_member

    def find_end_component(
        self, side: int, strategy: Array, is_member: Array, forbidden: Array | int = 0
    ) -> Array:
        """Return the subset of `is_member` in which the opponent of `side` can stay forever.

        The opponent plays against `strategy`, and uses no `forbidden` sequence.
        """
        form, is_member = self.form, is_member.copy()
        support = form.sides[side].to_realisation_plan((strategy != 0).astype(float))[
            form.sequences[side]
        ]
        opponent = form.sides[1 - side]
        while is_member.any():
            self.budget.charge_work(2 * form.work_per_pass)
            exits = sum_by_index(
                form.sequences[1 - side], support * self.get_exit_mask(is_member), opponent.size
            )
            can_exit = is_member & (
                opponent.compute_best_values(-exits - forbidden)[: form.size] < 0
            )
            if not can_exit.any():
                break
            is_member &= ~can_exit
        return is_member

    def solve_linear_system(
        self, flows: Array, constants: Array, transpose: bool = False, decay: Array | float = 0
    ) -> Array:
        """Solve (1 + decay) * x = constants + (the flows within the layer) @ x.

        Without `decay`, `flows` must have no closed class. A float result may not have converged.
        """
        if not self.is_cyclic:
            return constants
        rows, columns = (
            (self._destinations, self._sources)
            if transpose
            else (self._sources, self._destinations)
        )
        probabilities, size = flows[self.internal_leaves], self.form.size
        if flows.dtype == object:
            return self._solve_by_elimination(rows, columns, probabilities, constants)
        # Summing the outflow is more accurate than subtracting the self-loop from 1.
        diagonal = (
            self.sum_by_position(np.where(self.targets == self.source_positions, 0, flows)) + decay
        )
        diagonal[diagonal == 0] = 1
        used = (rows != columns) & (probabilities > 0)
        rows, columns, probabilities = rows[used], columns[used], probabilities[used]
        x = constants / diagonal
        cost = 15 + len(rows) // 150
        # A Newton step, which always has `decay`, needs only an approximate solution.
        for sweep in range(
            _SWEEPS_PER_NEWTON_STEP if np.any(decay) else self.budget.remaining // (3 * cost)
        ):
            self.budget.charge_work(cost)
            previous, x = (
                x,
                (constants + sum_by_index(rows, probabilities * x[columns], size)) / diagonal,
            )
            if np.abs(x - previous).max() <= 1e-16 * np.abs(x).max():
                break
            if sweep > size // 8 and size <= _MAX_DENSE_SIZE:
                self.budget.charge_work(50 + size**3 // 20_000)
                matrix = np.diag(diagonal)
                np.subtract.at(matrix, (rows, columns), probabilities)
                return np.linalg.solve(matrix + 1e-16 * np.diag(diagonal), constants)
        return x

    def _solve_by_elimination(
        self, rows: Array, columns: Array, probabilities: Array, constants: Array
    ) -> Array:
        equations: Rows = {position: {} for position in range(self.form.size)}
        for row, column, probability in zip(
            rows.tolist(), columns.tolist(), probabilities, strict=True
        ):
            if probability:
                equations[row][column] = equations[row].get(column, 0) + mpq(probability)
        solution = solve_linear_system(equations, dict(enumerate(map(mpq, constants))), self.budget)
        return np.array(list(solution.values()), object)


def split_into_layers(game: Game, budget: Budget) -> list[Layer]:
    """Return the layers of `game` in reverse topological order."""
    size = game.form.size
    is_nonterminal = game.targets < size
    pairs = find_unique(
        game.form.origins[is_nonterminal].astype(np.int64) * size + game.targets[is_nonterminal]
    )
    starts, ends = np.searchsorted(pairs // size, np.arange(size + 1)), (pairs % size).tolist()
    successors: Sequence[list[int]] = [ends[start:end] for start, end in pairwise(starts)]
    heights: dict[int, int] = {}
    for component, _ in find_strong_components(range(size), successors.__getitem__, heights):
        successor_heights = [
            heights.get(successor, -1)
            for position in component
            for successor in successors[position]
        ]
        heights.update(dict.fromkeys(component, 1 + max(successor_heights, default=-1)))
    labels = np.array([heights[position] for position in range(size)], np.intp)
    count = int(labels.max()) + 1
    budget.charge_work(5 * size + len(pairs) // 2 + 500 * count)
    return [Layer(game, subgame, budget) for subgame in game.form.split_by_label(labels, count)]
