"""Fit rules to a scene, and measure them as a variant of the ruleset."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from hackdsl import limits
from hackdsl.analysis.odds_query import OddsQuery, resolve_query
from hackdsl.analysis.strategy.actions import Action, find_actions, find_subgame_choices
from hackdsl.analysis.strategy.formatting import describe_rule, format_rule
from hackdsl.analysis.strategy.random_odds import compute_random_odds
from hackdsl.analysis.strategy.results import TACTICS_NAME, Strategy, StrategyRule, format_variant
from hackdsl.analysis.strategy.rule_lists import RuleList
from hackdsl.analysis.strategy.rule_search import RuleSearch
from hackdsl.diagnostics import InputError, PlayError, Report, RulesetError, format_list
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.limits import Budget
from hackdsl.model.loading import load_bundle
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.odds import compute_scene_odds
from hackdsl.solver.literal_secrets import get_ceiling_reason
from hackdsl.solver.objective import build_objective
from hackdsl.solver.results import Odds, UnsupportedProblemError

_BASE_NAME = "base"
# Each rule, comparison and key must close this share of the gap.
_PENALTY_SHARE, _MIN_PENALTY = 0.003, 1e-5
_MEMORY_NOTE_SHARE = 0.99
_MEMORY_NOTE = (
    "Best play remembers every clue about a secret. A rule reads only the present values that its "
    "seat can see, so it cannot use a clue that no var keeps."
)


def fit_strategy(
    compiled_ruleset: CompiledRuleset,
    query: OddsQuery,
    max_rules: int,
    create_budget: Callable[[], Budget],
    best: Odds | None = None,
) -> Strategy:
    """Return at most `max_rules` rules for `query`. Each stage calls `create_budget` once.

    `best` saves solving the scene, if the caller has its odds.
    """
    if type(max_rules) is not int or max_rules < 0:
        raise InputError(
            "bad-value", f"`rules` must be a whole number, 0 or more, not {max_rules!r}"
        )
    limits.STRATEGY_RULES.check(max_rules)
    setup, preferences = resolve_query(compiled_ruleset, query)
    if not (preferences.goal or setup.plan.score):
        message = "there is no win or score to fit rules to"
        hint = "say what is played for, with --goal, --maximise or --minimise"
        raise InputError("tied-moves", message, hint=hint)
    name = "win" if build_objective(setup, preferences)[1].is_goal_first else "score"
    scene = query.scene if "scenes" in compiled_ruleset.document.merged.entries else None
    actions = find_actions(setup.plan)
    best = best or compute_scene_odds(setup, preferences, create_budget())
    limitations = _describe_limitations(setup, actions, best)
    if not (actions or limitations):
        return Strategy((), (), (), best, best, best, name, limitations, scene)
    random = compute_random_odds(setup, preferences, not best.intervals, create_budget())
    strategy = Strategy((), (), (), best, random, best, name, limitations, scene)
    if not actions:
        return strategy
    search = RuleSearch(compiled_ruleset, query, create_budget())
    gap = abs(best.get_values()[name] - random.get_values()[name])
    try:
        penalty = max(_MIN_PENALTY, _PENALTY_SHARE * float(gap))
        rule_lists = search.find_rule_lists(max_rules, penalty, not best.intervals)
    except UnsupportedProblemError:
        rule_lists = [RuleList()]
        limitations["unsearched"] = (
            "This game can neither be explored nor compiled, so no rules were fitted. "
            "The actions are simply in written order."
        )

    def measure_list(rule_list: RuleList) -> Strategy:
        parts = rule_list.rules, rule_list.list_last_rules(search.actions)
        rules, otherwise = (search.format_rules(part, format_rule) for part in parts)
        steps, last_steps = (search.format_rules(part, describe_rule) for part in parts)
        if last_steps:
            steps.append("otherwise " * bool(rules) + "; or else ".join(last_steps))
        simple = _measure_rules(compiled_ruleset, query, rules + otherwise, scene, create_budget())
        result = strategy._replace(rules=rules, otherwise=otherwise, steps=steps, simple=simple)
        share = result.gap_closed
        if search.has_clues and share is not None and share < _MEMORY_NOTE_SHARE:
            return result._replace(limitations=limitations | {"memory": _MEMORY_NOTE})
        return result

    for rule_list in rule_lists[:-1]:
        # A feature may fail in a state that the search never sampled, or with other rosters.
        with suppress(PlayError, RulesetError):
            return measure_list(rule_list)
    return measure_list(rule_lists[-1])


def _measure_rules(
    compiled_ruleset: CompiledRuleset,
    query: OddsQuery,
    rules: Sequence[StrategyRule],
    scene: str | None,
    budget: Budget,
) -> Odds:
    """Load `rules` from the text of a variant, and return the odds of its tactics."""
    bundle, report = compiled_ruleset.document.bundle, Report()
    root = {
        "name": "<strategy>",
        "text": format_variant(rules, _BASE_NAME, scene),
        "extends": {_BASE_NAME: len(bundle["files"]) - 1},
    }
    document = load_bundle(bundle | {"files": [*bundle["files"], root]}, report)
    variant = CompiledRuleset(document, report, is_prevalidated=True)
    setup, preferences = resolve_query(variant, query._replace(tactics=TACTICS_NAME))
    return compute_scene_odds(setup, preferences, budget, basic=True)


def _describe_limitations(setup: Setup, actions: Sequence[Action], best: Odds) -> dict[str, str]:
    limitations = {}
    if names := [action.name for action in actions if action.has_formula]:
        limitations["formula"] = (
            f"Rules cannot say which calculation to write for {format_list(names)}. "
            "The figure supposes that the player finds the best one."
        )
    if best.mixed:
        limitations["mixed"] = (
            "Best play mixes its moves at random, which rules cannot do. "
            "The figure is against an opponent who knows the rules and exploits them."
        )
    if actions and get_ceiling_reason(setup):
        limitations["typed-secret"] = (
            "A secret is typed into the ruleset. The rules do not read it, but they were fitted "
            "to its value, so the figures are too high for a player who does not know it."
        )
    if find_subgame_choices(setup.plan):
        limitations["subgame"] = (
            "Rules cannot choose inside a subgame, so the figure leaves those choices to best "
            "play. Run `strategy` on the subgame's own ruleset for them."
        )
    if names := [action.name for action in actions if action.binds_opponent]:
        limitations["shared-action"] = (
            f"An opponent also has {format_list(names, 'and')}, and no expression tells the seats "
            "apart there. In the figure, the opponent follows those rules too."
        )
    return limitations
