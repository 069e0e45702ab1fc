"""Make found play answer for a game that could be solved."""

from hackdsl.analysis.odds_query import OddsQuery, resolve_query
from hackdsl.limits import Budget
from hackdsl.solver.learning.environment import Environment
from hackdsl.solver.learning.search import StrategySearch
from hackdsl.solver.objective import build_objective
from hackdsl.solver.portfolio import force_methods
from hackdsl.solver.problem import Problem


def compute_learned_odds(ruleset, scene=None, settings=None, **options):
    with force_methods("learned"):
        return ruleset.odds(scene, settings, **options)


def create_search(ruleset, work):
    """Return a finished search of the first scene."""
    scene = ruleset.compiled_ruleset.resolve_scene(None)
    query = OddsQuery(scene, ruleset.resolve_settings(scene, None).merge())
    setup, objective = build_objective(*resolve_query(ruleset.compiled_ruleset, query))
    search = StrategySearch(Environment(Problem(setup, objective, Budget()), None))
    search.find_strategy(work, is_measured=False)
    return search
