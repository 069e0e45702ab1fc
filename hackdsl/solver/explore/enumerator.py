"""Run a closure once for each combination of its dice results."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from hackdsl import limits
from hackdsl.dice import exact
from hackdsl.dice.distribution import Distribution, merge_distributions
from hackdsl.dice.faces import has_symbols
from hackdsl.dice.pool_statistics import PoolReads
from hackdsl.dice.spec import Dice
from hackdsl.limits import Budget
from hackdsl.runtime.host import Code, Frame, Host
from hackdsl.values import Value


class PathDiscarded(Exception):
    """Aborts a run, whose probability is omitted from the distribution."""


# The untried alternatives, the current value, and the cumulative weight and total of the path. It
# is a bare tuple because one is allocated for every run.
_ChoicePoint: TypeAlias = tuple[Iterator[tuple[Value, int]], Value, int, int]
_ROOT: _ChoicePoint = iter(()), None, 1, 1


class Enumerator(Host):
    """Backtracks by replay: each run repeats the previous choices and advances the last one."""

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self.budget = budget
        self._choice_points = [_ROOT]
        self._choice_depth = 0
        self._roll_distributions: dict[Dice, Distribution[Value]] = {}

    def enumerate_outcomes(self, code: Code, frame: Frame) -> Distribution[Value]:
        saved_state = self._choice_points, self._choice_depth, self.work
        choice_points = self._choice_points = [_ROOT]
        weights_by_total: dict[int, dict[Value, int]] = {}
        try:
            while True:
                self._choice_depth = self.work = 0
                try:
                    value = code(frame)
                except PathDiscarded:
                    _, _, _, total = choice_points[-1]
                else:
                    _, _, weight, total = choice_points[-1]
                    weights = weights_by_total.setdefault(total, {})
                    weights[value] = weights.get(value, 0) + weight
                    if len(weights) > limits.DISTRIBUTION_VALUES.maximum:
                        raise limits.DISTRIBUTION_VALUES.make_error()
                self.budget.charge_work(
                    2 + len(choice_points) + self.work + (total.bit_length() >> 9)
                )
                while len(choice_points) > 1 and not (
                    alternative := next(choice_points[-1][0], None)
                ):
                    choice_points.pop()
                if len(choice_points) == 1:
                    distributions = (
                        Distribution(partial_weights, total)
                        for total, partial_weights in weights_by_total.items()
                    )
                    return merge_distributions(distributions, self.budget)
                assert alternative
                (_, _, weight, _), (alternatives, _, _, total) = (
                    choice_points[-2],
                    choice_points[-1],
                )
                choice_points[-1] = alternatives, alternative[0], weight * alternative[1], total
        finally:
            self._choice_points, self._choice_depth, self.work = saved_state

    def choose(self, distribution: Distribution[Value]) -> Value:
        self._choice_depth += 1
        choice_points = self._choice_points
        if self._choice_depth == len(choice_points):
            alternatives = iter(distribution.weights.items())
            value, weight = next(alternatives, (None, 0))
            if not weight:
                raise PathDiscarded
            _, _, weight_before, total_before = choice_points[-1]
            choice_points.append(
                (alternatives, value, weight_before * weight, total_before * distribution.total)
            )
        return choice_points[self._choice_depth][1]

    def roll(self, dice: Dice) -> Value:
        if dice not in self._roll_distributions:
            self._roll_distributions[dice] = (
                exact.compute_bag_distribution([dice], None, self.budget)
                if has_symbols(dice.die)
                else exact.compute_pool_distribution(dice, PoolReads(faces=True), self.budget)
            )
        return self.choose(self._roll_distributions[dice])

    def pick(self, items: Sequence[Value]) -> int:
        if self._choice_depth + 1 < len(self._choice_points):
            self._choice_depth += 1
            return int(self._choice_points[self._choice_depth][1])
        self.charge_work(len(items) // 4)
        first_indices: dict[Value, int] = {}
        weights: dict[int, int] = {}
        for item_index, item in enumerate(items):
            index = first_indices.setdefault(item, item_index)
            weights[index] = weights.get(index, 0) + 1
        return int(self.choose(Distribution(weights, len(items))))
