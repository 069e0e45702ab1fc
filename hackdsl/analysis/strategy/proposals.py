"""Propose edits to a rule list, by the first-order gain that a table of action values predicts."""

from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from hackdsl.analysis.strategy.actions import Action
from hackdsl.analysis.strategy.decisions import Array, DecisionTable, Evaluator, evaluate_condition
from hackdsl.analysis.strategy.features import ActionFeatures
from hackdsl.analysis.strategy.rule_lists import Condition, Rule, RuleList
from hackdsl.util.memo import Memo

_MAX_DECISIONS, _MAX_THRESHOLDS, _MAX_EQUALITIES = 3_000, 16, 7
_DEFAULTS_PER_ACTION, _MIN_SINGLES, _PAIR_SEEDS, _PAIRS_PER_KEY = 3, 4, 10, 3
_SHORTLIST_FACTOR, _NOISE_PENALTY = 8, 0.12
_MIN_KEYS, _MAX_KEYED_DECISIONS, _WEIGHT_EXPONENT = 2, 4_000, 0.75


class SearchSpace(NamedTuple):
    actions: Sequence[Action]
    features: Sequence[ActionFeatures]
    max_rules: int
    penalty: float  # The value that each unit of complexity must gain.


class _InsertionPoint(NamedTuple):
    rule_list: RuleList
    position: int


class Proposer:
    def __init__(
        self, space: SearchSpace, evaluator: Evaluator, table: DecisionTable, gains: Array
    ) -> None:
        """`table` and `gains` are from `evaluator.tabulate`."""
        starts = table.starts
        spreads = np.maximum.reduceat(gains, starts) - np.minimum.reduceat(gains, starts)
        is_kept = np.zeros(len(starts), bool)
        is_kept[np.argsort(-spreads, kind="stable")[:_MAX_DECISIONS]] = True
        self._table, rows = table.select_decisions(is_kept & (spreads > 0))
        # Among hundreds of conditions, some would fit the sampling error of the table.
        noise = _NOISE_PENALTY * float(np.linalg.norm(spreads)) * evaluator.is_sampled
        self._space = space._replace(penalty=max(space.penalty, noise))
        self._gains, self._excluded = gains[rows], evaluator.undefined_features
        self._weights = spreads[table.decisions[rows]]
        self._distinct_rules = Memo(self._list_distinct_rules)
        self._plays = Memo(self._play_list)
        self._conditions = Memo(self._tabulate_conditions)

    def _play_list(self, rule_list: RuleList) -> Array:
        return self._table.play_rules(rule_list.expand(self._space.actions))[0]

    def _predict_score(self, rule_list: RuleList) -> float:
        gain = self._gains[self._plays[rule_list]].sum()
        return float(gain) - self._space.penalty * rule_list.complexity

    def rank_edits(self, rule_list: RuleList, count: int) -> list[RuleList]:
        """Return up to `count` varied edits that are predicted to improve on `rule_list`.

        A prediction overstates an edit that changes many decisions, so every other edit is ranked
        by its gain for the weight of the decisions that it changes.
        """
        edits = [*self._iter_default_edits(rule_list), *self._iter_insertions(rule_list, count)]
        baseline, old_rows = self._predict_score(rule_list), self._plays[rule_list]
        gains = {edit: self._predict_score(edit) - baseline for edit in dict.fromkeys(edits)}
        distinct_edits: dict[bytes, RuleList] = {}
        for edit in sorted(gains, key=lambda edit: -gains[edit]):
            if gains[edit] > 0:
                distinct_edits.setdefault(self._plays[edit].tobytes(), edit)

        def compute_efficiency(edit: RuleList) -> float:
            changed_weight = self._weights[old_rows[self._plays[edit] != old_rows]].sum()
            return float(gains[edit] / (changed_weight + self._space.penalty) ** _WEIGHT_EXPONENT)

        by_gain = list(distinct_edits.values())
        by_efficiency = sorted(by_gain, key=compute_efficiency, reverse=True)
        return list(dict.fromkeys(chain(*zip(by_gain, by_efficiency, strict=True))))[:count]

    def _list_distinct_rules(self, action_index: int) -> list[Rule]:
        """Return the action's unconditional rules, one for each way to select among its args."""
        indexes = self._space.features[action_index].arg_indexes
        indexes = [index for index in indexes if (action_index, index) not in self._excluded]
        keyed_rules = (Rule(action_index, (), index, sign) for index in indexes for sign in (1, -1))
        rules: dict[bytes, Rule] = {}
        for rule in (Rule(action_index), *keyed_rules):
            rules.setdefault(self._table.selections[rule].tobytes(), rule)
        return list(rules.values())

    def _iter_default_edits(self, rule_list: RuleList) -> Iterator[RuleList]:
        def compute_total_gain(rule: Rule) -> float:
            rows = self._table.selections[rule]
            return float(self._gains[rows[rows >= 0]].sum())

        for index in range(len(self._space.actions)):
            rules = self._distinct_rules[index]
            for rule in nlargest(_DEFAULTS_PER_ACTION, rules, compute_total_gain):
                yield rule_list.with_default(rule, self._space.actions)
                yield rule_list.with_fallback(rule)

    def _iter_insertions(self, rule_list: RuleList, count: int) -> Iterator[RuleList]:
        """Yield promising ways to insert a rule, or to replace one."""
        rule_count, table = len(rule_list.rules), self._table
        points = [_InsertionPoint(rule_list.without_rule(i), i) for i in range(rule_count)]
        if rule_count < self._space.max_rules:
            points += [_InsertionPoint(rule_list, i) for i in range(rule_count + 1)]
        if not (points and len(table.starts)):
            return
        plays = [table.play_rules(point.rule_list.expand(self._space.actions)) for point in points]
        old_gains = np.array([self._gains[rows] for rows, _ in plays])
        is_open = np.array(
            [play[1] >= point.position for play, point in zip(plays, points, strict=True)]
        )
        offsets = np.array([self._predict_score(point.rule_list) for point in points])

        def compute_deltas(rule: Rule) -> Array:
            """Return the gain of `rule` at each insertion point and decision."""
            rows = table.selections[rule]
            return np.asarray((self._gains[rows] - old_gains) * (is_open & (rows >= 0)), np.float32)

        scores: dict[tuple[int, Rule], float] = {}
        for action_index in range(len(self._space.actions)):
            for rule in self._select_keyed_rules(action_index, compute_deltas, offsets):
                single_count, deltas = max(_MIN_SINGLES, count // 8), compute_deltas(rule)
                for score, point, tests in self._iter_conditions(
                    rule, deltas, offsets, single_count
                ):
                    new_rule = rule._replace(conditions=tests)
                    scores[point, new_rule] = score - self._space.penalty * new_rule.complexity
        for point, rule in nlargest(_SHORTLIST_FACTOR * count, scores, scores.__getitem__):
            base, position = points[point]
            yield from (base.with_rule(position, variant) for variant in self._iter_spellings(rule))

    def _select_keyed_rules(
        self, action_index: int, compute_deltas: Callable[[Rule], Array], offsets: Array
    ) -> list[Rule]:
        """Return the keys that are best with no condition, and those best with a perfect one."""
        table, totals, upper_bounds = self._table, {}, {}
        for rule in self._distinct_rules[action_index]:
            deltas = compute_deltas(rule)
            totals[rule] = (offsets + deltas.sum(1)).max()
            upper_bounds[rule] = (offsets + np.maximum(deltas, 0).sum(1)).max()
        count = max(
            _MIN_KEYS, _MAX_KEYED_DECISIONS // len(table.starts) // len(self._space.actions)
        )
        rankings = (
            nlargest(count, scores, scores.__getitem__) for scores in (totals, upper_bounds)
        )
        return list(dict.fromkeys(chain(*rankings)))

    def _iter_spellings(self, rule: Rule) -> Iterator[Rule]:
        """Yield `rule`, and the same with a boolean key as a condition, which reads better."""
        features = self._space.features[rule.action_index].features
        if rule.key_index >= 0 and features[rule.key_index].is_boolean and len(rule.conditions) < 2:
            value = max(0, rule.key_sign)
            condition = Condition(rule.key_index, value, value)
            yield Rule(rule.action_index, tuple(sorted({condition, *rule.conditions})))
        yield rule

    def _iter_conditions(
        self, rule: Rule, deltas: Array, offsets: Array, single_count: int
    ) -> Iterator[tuple[float, int, tuple[Condition, ...]]]:
        """Yield the best sets of zero, one and two conditions, each after its score and point."""
        totals = offsets + deltas.sum(1)
        yield totals.max(), int(totals.argmax()), ()
        conditions, passes_by_row = self._conditions[rule.action_index]
        rows = self._table.selections[rule]
        decisions = np.flatnonzero((rows >= 0) & deltas.any(0))
        if not (conditions and len(decisions)):
            return
        passes, deltas = passes_by_row[rows[decisions]].astype(np.float32), deltas[:, decisions]
        scores = deltas @ passes + offsets[:, None]
        point_indexes, best_scores = scores.argmax(0), scores.max(0)
        order = np.argsort(-best_scores, kind="stable")
        # One seed for each feature and direction, since neighbouring thresholds behave alike.
        seeds_by_feature: dict[tuple[int, bool], int] = {}
        for index in order:
            feature_index, low, high = conditions[index]
            seeds_by_feature.setdefault((feature_index, high == inf or low == high == 1), index)
        seeds = np.array(list(seeds_by_feature.values()))
        for index in np.union1d(order[:2], seeds[:single_count]):
            yield best_scores[index], point_indexes[index], (conditions[index],)
        seeds = seeds[:_PAIR_SEEDS]
        seed_points = point_indexes[seeds]
        pairs = (deltas[seed_points] * passes[:, seeds].T) @ passes + offsets[seed_points, None]
        for seed in np.argsort(-pairs.max(1), kind="stable")[:_PAIRS_PER_KEY]:
            first, second = conditions[seeds[seed]], conditions[pairs[seed].argmax()]
            yield pairs[seed].max(), seed_points[seed], tuple(sorted({first, second}))

    def _tabulate_conditions(self, action_index: int) -> tuple[list[Condition], Array]:
        """Return the distinct conditions on an action, and which rows of the table pass each."""
        table, columns = self._table, dict[bytes, tuple[Condition, Array]]()
        is_action = table.actions == action_index
        for index, feature in enumerate(self._space.features[action_index].features):
            if (action_index, index) in self._excluded:
                continue
            values, weights = table.features[is_action, index], self._weights[is_action]
            for low, high in _list_intervals(values, weights, feature.is_boolean):
                condition = Condition(index, low, high)
                passes = evaluate_condition(condition, table.features) & is_action
                columns.setdefault(np.packbits(passes).tobytes(), (condition, passes))
        passes_by_row = np.array([passes for _, passes in columns.values()]).T.copy()
        return [condition for condition, _ in columns.values()], passes_by_row


def _list_intervals(values: Array, weights: Array, is_boolean: bool) -> list[tuple[float, float]]:
    distinct, inverse = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return []
    if is_boolean:
        return [(1, 1), (0, 0)]
    cuts = np.arange(len(distinct) - 1)
    if len(cuts) > _MAX_THRESHOLDS:
        cumulative = np.cumsum(np.bincount(inverse, weights))
        quantiles = np.linspace(0, cumulative[-1], _MAX_THRESHOLDS)
        cuts = np.unique(np.minimum(np.searchsorted(cumulative, quantiles), cuts[-1]))
    numbers = distinct.tolist()
    intervals = [pair for cut in cuts for pair in ((numbers[cut + 1], inf), (-inf, numbers[cut]))]
    inner = numbers[1:-1] if len(numbers) <= _MAX_EQUALITIES else []
    return intervals + [(number, number) for number in inner]


def iter_local_edits(rule_list: RuleList) -> Iterator[RuleList]:
    """Yield the simplifications, swaps and threshold steps, which the tables do not propose."""
    for position, rule in enumerate(rule_list.rules):
        yield (base := rule_list.without_rule(position))
        if position:
            yield base.with_rule(position - 1, rule)
        for index, (feature_index, low, high) in enumerate(rule.conditions):
            before, after = rule.conditions[:index], rule.conditions[index + 1 :]
            yield base.with_rule(position, rule._replace(conditions=before + after))
            for step in (-1, 1) if low != high else ():
                conditions = (*before, Condition(feature_index, low + step, high + step), *after)
                yield base.with_rule(position, rule._replace(conditions=conditions))
