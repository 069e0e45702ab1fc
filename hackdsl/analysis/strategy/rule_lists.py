"""Candidate rule lists, which refer to actions and features by index."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from hackdsl.analysis.strategy.actions import Action

NO_KEY = -1


class Condition(NamedTuple):
    """A feature lies in a closed interval. One end is infinite, or the two are equal."""

    feature_index: int
    low: float
    high: float


class Rule(NamedTuple):
    action_index: int
    conditions: tuple[Condition, ...] = ()
    key_index: int = NO_KEY  # The feature that selects among the action's args.
    key_sign: int = 1  # -1 to minimise it.

    @property
    def complexity(self) -> int:
        return 1 + len(self.conditions) + (self.key_index != NO_KEY)

    def list_features(self) -> list[tuple[int, int]]:
        """Return the action and feature indexes of all that it reads."""
        indexes = [self.key_index, *(condition.feature_index for condition in self.conditions)]
        return [(self.action_index, index) for index in indexes if index != NO_KEY]


class RuleList(NamedTuple):
    rules: tuple[Rule, ...] = ()
    defaults: tuple[Rule, ...] = ()  # Unconditional. No two are offered by the same choice.
    fallbacks: tuple[Rule, ...] = ()  # Keys for the actions that follow, in written order.

    @property
    def complexity(self) -> int:
        keyed_defaults = sum(rule.key_index != NO_KEY for rule in self.defaults)
        return sum(rule.complexity for rule in self.rules) + keyed_defaults + len(self.fallbacks)

    def without_features(self, features: Set[tuple[int, int]]) -> "RuleList":
        return RuleList(
            *(
                tuple(rule for rule in part if features.isdisjoint(rule.list_features()))
                for part in self
            )
        )

    def with_rule(self, position: int, rule: Rule) -> "RuleList":
        return self._replace(rules=(*self.rules[:position], rule, *self.rules[position:]))

    def without_rule(self, position: int) -> "RuleList":
        return self._replace(rules=self.rules[:position] + self.rules[position + 1 :])

    def with_default(self, rule: Rule, actions: Sequence[Action]) -> "RuleList":
        blocks = actions[rule.action_index].moves.keys()
        others = (
            old for old in self.defaults if blocks.isdisjoint(actions[old.action_index].moves)
        )
        return self._replace(defaults=tuple(sorted([*others, rule])))

    def with_fallback(self, rule: Rule) -> "RuleList":
        others = [old for old in self.fallbacks if old.action_index != rule.action_index]
        return self._replace(fallbacks=tuple(sorted(others + [rule] * (rule.key_index != NO_KEY))))

    def list_last_rules(self, actions: Sequence[Action]) -> list[Rule]:
        """Return `defaults`, and then each other action that a choice may still need."""
        covered_blocks, used_actions, last_rules = set[int](), set[int](), []
        fallbacks = {index: Rule(index) for index in range(len(actions))}
        fallbacks |= {rule.action_index: rule for rule in self.fallbacks}
        for position, rule in enumerate([*self.rules, *self.defaults, *fallbacks.values()]):
            action = actions[rule.action_index]
            if rule.conditions or rule.action_index in used_actions:
                continue
            if position >= len(self.rules) and not covered_blocks.issuperset(action.moves):
                last_rules.append(rule)
            used_actions.add(rule.action_index)
            covered_blocks |= action.certain_blocks
        return last_rules

    def expand(self, actions: Sequence[Action]) -> list[Rule]:
        return [*self.rules, *self.list_last_rules(actions)]
