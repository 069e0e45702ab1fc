"""Both evaluators must give a rule list the value that its text has as tactics."""

from math import inf, sqrt
from random import Random

import pytest

import hackdsl
from hackdsl.analysis.odds_query import OddsQuery
from hackdsl.analysis.strategy.formatting import format_rule
from hackdsl.analysis.strategy.results import format_variant
from hackdsl.analysis.strategy.rule_lists import NO_KEY, Condition, Rule, RuleList
from hackdsl.analysis.strategy.rule_search import RuleSearch
from hackdsl.limits import Budget

GAME_COUNT = 20_000


def generate_rule(rng, search, undefined_features):
    action_index = rng.randrange(len(search.actions))
    features, arg_indexes = search.features[action_index]
    indexes = [i for i in range(len(features)) if (action_index, i) not in undefined_features]
    conditions = []
    for index in rng.sample(indexes, rng.randint(0, 2)):
        value = rng.randint(0, 1 if features[index].is_boolean else 4)
        intervals = [(value, value), (value, inf), (-inf, value)]
        interval = intervals[0] if features[index].is_boolean else rng.choice(intervals)
        conditions.append(Condition(index, *interval))
    key_index = rng.choice([NO_KEY, *(index for index in arg_indexes if index in indexes)])
    return Rule(action_index, tuple(conditions), key_index, rng.choice([1, -1]))


@pytest.mark.parametrize("name", ["net-run", "skill-challenge", "crack-hack-smack"])
def test_random_lists_match_their_odds(name):
    ruleset, rng = hackdsl.load(name), Random(0)
    search = RuleSearch(ruleset.compiled_ruleset, OddsQuery("main", []), Budget())
    graph, kernel = search.create_graph_evaluator(10**6), search.create_kernel_evaluator()
    rule_lists = [
        RuleList(tuple(generate_rule(rng, search, graph.undefined_features) for _ in range(3)))
        for _ in range(6)
    ]
    expected_values = []
    for rule_list in rule_lists:
        rules = search.format_rules(rule_list.expand(search.actions), format_rule)
        variant = hackdsl.loads(format_variant(rules, name, None))
        expected_values.append(float(variant.odds(tactics="simple").win))
    assert len(set(expected_values)) > 1
    assert list(graph.compute_values(rule_lists)) == pytest.approx(expected_values)
    sampled_values = kernel.sample_payoffs(rule_lists, GAME_COUNT).mean(1)
    assert list(sampled_values) == pytest.approx(expected_values, abs=2 / sqrt(GAME_COUNT))


def test_kernel_excludes_a_feature_that_fails():
    ruleset = hackdsl.load("five-dice")
    search = RuleSearch(ruleset.compiled_ruleset, OddsQuery("main", []), Budget(200_000))
    kernel = search.create_kernel_evaluator()
    kernel.tabulate(RuleList(), 1)
    texts = {search.features[0].features[index].text for _, index in kernel.undefined_features}
    assert "min(kept)" in texts
    assert "sum(kept)" not in texts
