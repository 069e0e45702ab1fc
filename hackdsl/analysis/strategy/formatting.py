"""Write a candidate rule in the ruleset's expression language."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from hackdsl.analysis.strategy.actions import Action
from hackdsl.analysis.strategy.candidates import Feature
from hackdsl.analysis.strategy.results import StrategyRule
from hackdsl.analysis.strategy.rule_lists import NO_KEY, Condition, Rule
from hackdsl.diagnostics import Report, Source
from hackdsl.syntax import tree
from hackdsl.syntax.expressions import parse_source

_NEGATIONS = {"==": "!=", "!=": "==", "in": "not in", "not in": "in"}


def format_rule(rule: Rule, action: Action, features: Sequence[Feature]) -> StrategyRule:
    when = " and ".join(filter(None, [action.seat_test, _format_conditions(rule, features)]))
    if rule.key_index == NO_KEY:
        return StrategyRule(action.name, when or None)
    key = features[rule.key_index].number_text
    extremes = (None, key) if rule.key_sign > 0 else (key, None)
    return StrategyRule(action.name, when or None, *extremes)


def describe_rule(rule: Rule, action: Action, features: Sequence[Feature]) -> str:
    """Return `rule` as an instruction to the first side, which needs no test of the seat."""
    text = action.name
    if rule.key_index != NO_KEY and (key := features[rule.key_index]).is_boolean:
        text += f" (if possible with {key.text if rule.key_sign > 0 else _negate_test(key.text)})"
    elif rule.key_index != NO_KEY:
        text += f" with the {'highest' if rule.key_sign > 0 else 'lowest'} {key.number_text}"
    return f"{text} when {_format_conditions(rule, features)}" if rule.conditions else text


def _format_conditions(rule: Rule, features: Sequence[Feature]) -> str:
    tests = (_format_condition(test, features[test.feature_index]) for test in rule.conditions)
    return " and ".join(tests)


def _format_condition(condition: Condition, feature: Feature) -> str:
    _, low, high = condition
    if feature.is_boolean:
        return feature.text if low == 1 else _negate_test(feature.text)
    operator = "==" if low == high else ">=" if high == inf else "<="
    threshold = Fraction(low if high == inf else high).limit_denominator()
    if not feature.subtrahend:
        return f"{feature.text} {operator} {threshold}"
    offset = f" {'+' if threshold > 0 else '-'} {abs(threshold)}" if threshold else ""
    return f"{feature.text} {operator} {feature.subtrahend}{offset}"


def _negate_test(text: str) -> str:
    expr = parse_source(Source("<feature>", text), Report())
    if isinstance(expr, tree.Binary) and expr.operator in _NEGATIONS:
        return f"{expr.left.span.text} {_NEGATIONS[expr.operator]} {expr.right.span.text}"
    return f"not {text}"
