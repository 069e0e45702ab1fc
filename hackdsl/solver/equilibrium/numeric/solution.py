"""An equilibrium of a numeric game, and the distribution of terminals that it induces."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from hackdsl.diagnostics import BudgetError
from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.numeric.bounds import compute_lower_bounds
from hackdsl.solver.equilibrium.numeric.game import Game, split_into_layers
from hackdsl.solver.equilibrium.numeric.proof import find_exact_equilibrium
from hackdsl.solver.equilibrium.numeric.sequence_form import sum_by_index
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.util.rationals import mpq

_PROVABLE_GAP = 1e-3


class TerminalDistribution(NamedTuple):
    probabilities: Array  # By terminal.
    mean_reward: Rational
    nontermination: Rational
    error: float  # A bound on the total absolute error of `probabilities`.


class Solution:
    """Its numbers are rationals if `is_exact`, and otherwise floats."""

    def __init__(
        self,
        game: Game,
        payoffs: Sequence[tuple[Rational, Rational]],
        include_rewards: bool,
        budget: Budget,
    ) -> None:
        """`payoffs` holds the minimum and maximum payoff of each terminal."""
        form = game.form
        self.game, self._layers = game, split_into_layers(game, budget)
        lows, highs = (
            np.array([0] * form.size + [mpq(bounds[end]) for bounds in payoffs], object)
            for end in (0, 1)
        )
        rewards = game.rewards if include_rewards else np.zeros(len(game.targets), object)
        self.profile = [np.ones(side.size) for side in form.sides]
        lower_bounds = compute_lower_bounds(
            self._layers, self.profile, *(array.astype(float) for array in (lows, highs, rewards))
        )
        self.low, self.high = float(lower_bounds[0][0]), float(-lower_bounds[1][0])
        self.scale = float(max(np.abs(lows).max(), np.abs(highs).max(), abs(self.low))) or 1.0
        self.is_exact = False
        if (lows == highs).all() and self.high - self.low < _PROVABLE_GAP * self.scale:
            with suppress(BudgetError), budget.cap_work(budget.remaining // 3):
                if exact_profile := find_exact_equilibrium(
                    self._layers, self.profile, lows, rewards
                ):
                    self.profile, self.is_exact = exact_profile, True
        self._size = len(lows)
        self._rewards = game.rewards.astype(self.profile[0].dtype)
        self._flows = form.compute_flows(self.profile)
        self._is_closed = np.zeros(self._size, bool)
        for layer in self._layers:
            self._is_closed[layer.positions] = layer.find_closed_positions(
                self._flows[layer.leaves]
            )
        self.may_not_terminate = bool(self._is_closed.any())
        self._flows[self._is_closed[form.origins]] = 0

    def compute_terminal_distribution(
        self, conditioned_stage: Game | None = None
    ) -> TerminalDistribution:
        """Propagate probability mass from the start to the terminals.

        `conditioned_stage` replaces the leaves of the first stage, to which play never returns.
        """
        mass = np.zeros(self._size, self._flows.dtype)
        reward, error, flows = 0, 0.0, self._flows
        if conditioned_stage:
            first_flows = conditioned_stage.form.compute_flows(self.profile)
            mass = sum_by_index(conditioned_stage.targets, first_flows, self._size)
            reward = (first_flows * conditioned_stage.rewards.astype(first_flows.dtype)).sum()
        else:
            mass[0] = 1
        for layer in reversed(self._layers):
            inflow, layer_flows = mass[layer.positions], flows[layer.leaves]
            is_closed = self._is_closed[layer.positions]
            visits = layer.solve_linear_system(layer_flows, inflow, transpose=True)
            leaf_mass = visits[layer.form.origins] * layer_flows
            np.add.at(mass, layer.targets, leaf_mass)
            reward += (leaf_mass * self._rewards[layer.leaves]).sum()
            if not self.is_exact:
                error += np.abs(mass[layer.positions] - visits)[~is_closed].sum()
                error += 1e-15 * np.abs(visits).sum()
        size = self.game.form.size
        return TerminalDistribution(mass[size:], reward, mass[self._is_closed].sum(), error)

    def compute_leaf_means(self, payoffs: Sequence[Rational], include_rewards: bool) -> Array:
        """Return, by leaf, the expectation of `payoffs`, which is indexed by terminal."""
        values = np.array([0] * self.game.form.size + list(payoffs), self._flows.dtype)
        rewards = self._rewards * int(include_rewards)
        for layer in self._layers:
            flows = self._flows[layer.leaves]
            exits = layer.sum_by_position(flows * (values[layer.targets] + rewards[layer.leaves]))
            values[layer.positions] = layer.solve_linear_system(flows, exits)
        means: Array = values[self.game.targets] + rewards
        return means

    def compute_leaf_posterior(self, side: int, sequence: int) -> tuple[Array, Array]:
        """Return the leaves that may follow `sequence`, and their conditional probabilities.

        If the opponent's strategy never reaches `sequence`, assume the fewest deviations that do.
        """
        form, opponent_side = self.game.form, 1 - side
        strategy = self.profile[side]
        reach = {sequence: strategy[0]}
        treeplex, opponent = form.sides[side], form.sides[opponent_side]
        worklist = [sequence]
        for parent in worklist:
            for infoset in treeplex.children.get(parent, ()):
                for child in range(
                    treeplex.first_sequences[infoset],
                    treeplex.first_sequences[infoset] + treeplex.sizes[infoset],
                ):
                    if strategy[child]:
                        reach[child] = reach[parent] * strategy[child]
                        worklist.append(child)
        leaves = np.concatenate(
            [form.leaves_by_sequence[side][descendant] for descendant in worklist]
        )
        weights = form.get_probabilities_like(strategy)[leaves] * [
            reach[descendant] for descendant in form.sequences[side][leaves].tolist()
        ]
        moves, deviation_counts = form.sequences[opponent_side][leaves], np.zeros(len(leaves), int)
        while (moves >= opponent.root_count).any():
            probabilities = self.profile[opponent_side][moves]
            deviation_counts += probabilities == 0
            weights = weights * np.where(probabilities == 0, 1, probabilities)
            moves = opponent.parent_sequences[moves]
        is_minimal = deviation_counts == deviation_counts.min()
        return leaves[is_minimal], weights[is_minimal] / weights[is_minimal].sum()
