"""Approximate an equilibrium by predictive CFR+, which needs only numpy."""

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.equilibrium.numeric.sequence_form import Profile, SequenceForm, Treeplex
from hackdsl.solver.graph.vectorised.arrays import Array

_TOLERANCE = 1e-12
_CHECK_INTERVAL = 25


class _RegretMinimiser:
    def __init__(self, treeplex: Treeplex) -> None:
        self._treeplex = treeplex
        self._regrets = np.zeros(treeplex.size)
        self.strategy = treeplex.make_uniform_strategy()
        self.plan = treeplex.to_realisation_plan(self.strategy)
        self.weighted_plan_sum = np.zeros(treeplex.size)

    def update_strategy(self, gains: Array, weight: float) -> None:
        treeplex = self._treeplex
        values = treeplex.evaluate_strategy(gains, self.strategy)
        self._regrets = (
            self._regrets + values - treeplex.sum_by_infoset(values * self.strategy)
        ).clip(0)
        # Predict that `gains` will repeat, and value each move under the updated subtree.
        strategy, values = self.strategy, gains.copy()
        for parents, sizes, starts, sequences in reversed(treeplex.levels):
            level_values = values[sequences]
            means = np.repeat(np.add.reduceat(level_values * strategy[sequences], starts), sizes)
            weights = np.maximum(self._regrets[sequences] + level_values - means, 1e-200)
            probabilities = weights / np.repeat(np.add.reduceat(weights, starts), sizes)
            probabilities[probabilities < 1e-30] = 0
            strategy[sequences] = probabilities
            np.add.at(values, parents, np.add.reduceat(level_values * probabilities, starts))
        self.plan = treeplex.to_realisation_plan(strategy)
        self.weighted_plan_sum += weight * self.plan


def approximate_plans(form: SequenceForm, payoffs: Array, work: int, budget: Budget) -> Profile:
    """Return, for each side, the least exploitable of its average and latest plans."""
    minimisers = [_RegretMinimiser(side) for side in form.sides]
    best = [(-np.inf, minimiser.plan) for minimiser in minimisers]
    cost = 4 * form.work_per_pass + sum(side.size for side in form.sides) // 20
    for iteration in range(1, max(work // cost, _CHECK_INTERVAL) + 1):
        budget.charge_work(cost)
        for side, minimiser in enumerate(minimisers):
            minimiser.update_strategy(
                form.compute_gains(side, minimisers[1 - side].plan, payoffs), float(iteration) ** 2
            )
        if iteration % _CHECK_INTERVAL:
            continue
        for side, minimiser in enumerate(minimisers):
            for plan in (
                minimiser.weighted_plan_sum / minimiser.weighted_plan_sum[0],
                minimiser.plan,
            ):
                responses = form.sides[1 - side].compute_best_values(
                    form.compute_gains(1 - side, plan, payoffs)
                )
                if (lower_bound := -responses[: form.size].sum()) > best[side][0]:
                    best[side] = lower_bound, plan
        if -best[0][0] - best[1][0] < _TOLERANCE:
            break
    return [plan for _, plan in best]
