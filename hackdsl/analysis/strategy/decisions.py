"""A table of the first side's decisions, and the interface of the evaluators that fill it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hackdsl.analysis.strategy.rule_lists import NO_KEY, Condition, Rule, RuleList
from hackdsl.util.memo import Memo

Array: TypeAlias = NDArray[Any]


def evaluate_condition(condition: Condition, features: Array) -> Array:
    """Return whether each row of `features` passes `condition`."""
    column = features[:, condition.feature_index]
    return np.asarray((column >= condition.low) & (column <= condition.high))


class DecisionTable:
    """One row for each legal move, in the order of decisions and then of moves.

    `features` is NaN where a feature is `none` or fails.
    """

    def __init__(self, decisions: Array, actions: Array, features: Array) -> None:
        self.decisions, self.actions, self.features = decisions, actions, features
        self.starts = np.flatnonzero(np.diff(decisions, prepend=-1))  # Each decision's first row.
        self.selections = Memo(self._select_rows)
        self._preference_orders = Memo(self._sort_rows)

    def _sort_rows(self, rule: Rule) -> Array:
        rows = np.flatnonzero(self.actions == rule.action_index)
        if rule.key_index == NO_KEY:
            return rows
        keys = -rule.key_sign * self.features[rows, rule.key_index]
        return rows[np.lexsort((keys, self.decisions[rows]))]

    def _select_rows(self, rule: Rule) -> Array:
        """Return the row that `rule` plays at each decision, or -1."""
        rows = self._preference_orders[rule._replace(conditions=())]
        for condition in rule.conditions:
            rows = rows[evaluate_condition(condition, self.features)[rows]]
        rows = rows[np.diff(self.decisions[rows], prepend=-1) != 0]
        selection = np.full(len(self.starts), -1, np.int32)
        selection[self.decisions[rows]] = rows
        return selection

    def play_rules(self, rules: Sequence[Rule]) -> tuple[Array, Array]:
        """Return the row that `rules` play at each decision, and the position of its rule."""
        rows, positions = self.starts.copy(), np.full(len(self.starts), len(rules))
        for position, rule in reversed(list(enumerate(rules))):
            is_match = (selection := self.selections[rule]) >= 0
            rows[is_match], positions[is_match] = selection[is_match], position
        return rows, positions

    def find_undefined_features(self) -> Iterable[tuple[int, int]]:
        """Return the action and feature indexes of each feature that is NaN in some row."""
        rows, columns = np.nonzero(np.isnan(self.features))
        return set(zip(self.actions[rows].tolist(), columns.tolist(), strict=True))

    def select_decisions(self, is_kept: Array) -> tuple["DecisionTable", Array]:
        """Return the table of the decisions where `is_kept`, and its rows' indexes in this one."""
        rows = np.flatnonzero(is_kept[self.decisions])
        decisions = (np.cumsum(is_kept) - 1)[self.decisions[rows]]
        return DecisionTable(decisions, self.actions[rows], self.features[rows]), rows


class Evaluator(ABC):
    """Evaluates rule lists on one game, with no compilation for each."""

    # The action and feature indexes that a rule must not use, because they were `none` or failed.
    undefined_features: set[tuple[int, int]]
    # How many edits in each round, and how many more local searches, its speed affords.
    edit_count, restart_count = 14, 0
    is_sampled = False
    is_precise = True  # Whether it can tell apart lists that differ by a small edit.

    @property
    @abstractmethod
    def used_share(self) -> float:
        """The share of its work that has been used."""

    @abstractmethod
    def tabulate(self, rule_list: RuleList, exploration: float) -> tuple[DecisionTable, Array]:
        """Return decisions, and each row's action value times its decision's expected visits.

        Play follows `rule_list`, but moves at random with the probability `exploration`.
        """

    @abstractmethod
    def select_best(self, rule_lists: Sequence[RuleList], penalties: Array) -> int:
        """Return the index of the list with the highest value less its penalty. Ties go to 0."""
