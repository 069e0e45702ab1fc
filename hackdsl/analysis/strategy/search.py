"""Improve a rule list by policy iteration: propose edits, and accept one by evaluating it."""

from collections.abc import Callable

import numpy as np

from hackdsl.analysis.strategy.decisions import Evaluator
from hackdsl.analysis.strategy.proposals import Proposer, SearchSpace, iter_local_edits
from hackdsl.analysis.strategy.rule_lists import RuleList

# After a round with no gain, more random play shows the decisions that the list never reaches.
_EXPLORATIONS = 0.02, 0.25, 1.0
_MAX_ROUNDS, _CHAINED_EDITS = 24, 3


def search_rule_lists(
    evaluator: Evaluator, space: SearchSpace, progress: Callable[[float], None] | None
) -> list[RuleList]:
    """Return the best list, then the lists that led to it, and last the empty list."""
    history = _improve_list(evaluator, space, [RuleList()], progress)
    for restart_index in range(evaluator.restart_count):
        if not history[-1].rules:
            break
        start = _perturb_list(history[-1], restart_index, space)
        attempt = _improve_list(evaluator, space, [RuleList(), start], progress)
        if _select_best(evaluator, space, [history[-1], attempt[-1]]) != history[-1]:
            history = attempt
    return history[::-1]


def _perturb_list(rule_list: RuleList, restart_index: int, space: SearchSpace) -> RuleList:
    """Return a start outside a local optimum: one rule as the default, and some others."""
    position = restart_index // 2 % len(rule_list.rules)
    rules = (
        rule_list.rules[:position] if restart_index % 2 == 0 else rule_list.rules[position + 1 :]
    )
    default = rule_list.rules[position]._replace(conditions=())
    return rule_list._replace(rules=rules).with_default(default, space.actions)


def _select_best(evaluator: Evaluator, space: SearchSpace, candidates: list[RuleList]) -> RuleList:
    candidates = list(dict.fromkeys(candidates))
    penalties = space.penalty * np.array([candidate.complexity for candidate in candidates])
    return candidates[evaluator.select_best(candidates, penalties)]


def _improve_list(
    evaluator: Evaluator,
    space: SearchSpace,
    history: list[RuleList],
    progress: Callable[[float], None] | None,
) -> list[RuleList]:
    """Append each accepted edit of the last list to `history`, and return it."""
    failure_count = 0
    for round_index in range(_MAX_ROUNDS):
        if failure_count == len(_EXPLORATIONS) or evaluator.used_share >= 1:
            break
        exploration = _EXPLORATIONS[failure_count] if round_index else 1.0
        table, gains = evaluator.tabulate(history[-1], exploration)
        current = history[-1].without_features(evaluator.undefined_features)
        candidates = [
            current,
            *(iter_local_edits(current) if evaluator.is_precise and not failure_count else ()),
        ]
        if len(gains):
            proposer = Proposer(space, evaluator, table, gains)
            candidates += (edits := proposer.rank_edits(current, evaluator.edit_count))
            for _ in range(_CHAINED_EDITS):
                candidates += (edits := proposer.rank_edits(edits[0], 2) if edits else [])
        best = _select_best(evaluator, space, candidates)
        if best != history[-1]:
            history.append(best)
        failure_count = failure_count + 1 if best == current and round_index else 0
        if progress:
            progress(min(1, evaluator.used_share))
    return history
