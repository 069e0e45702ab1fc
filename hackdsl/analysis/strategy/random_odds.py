"""The odds when the first side moves at random, and any opponent plays best."""

from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.plan import Block, Choice, Terminator
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.terms import Apply, Const, If, Term, make_option, make_option_list
from hackdsl.limits import Budget
from hackdsl.model.definitions import GM
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.odds import compute_scene_odds
from hackdsl.solver.evaluate.policies import create_policy
from hackdsl.solver.evaluate.sampled_odds import build_sampled_odds
from hackdsl.solver.explore.perfect_information import can_compile
from hackdsl.solver.objective import Preferences, build_objective, get_first_side, has_opponent
from hackdsl.solver.results import Odds

_COMPILED_GAMES, _INTERPRETED_GAMES = 10_000, 2_000
_BUDGET_DIVISOR, _MIN_WORK = 4, 100_000


def compute_random_odds(
    setup: Setup, preferences: Preferences, is_solvable: bool, budget: Budget
) -> Odds:
    """Solve the game with random moves if `is_solvable` or it has an opponent; else sample it."""
    is_compilable = can_compile(setup.plan)
    if is_compilable and (is_solvable or has_opponent(setup.plan)):
        # On a large game, exact fractions for a baseline would take longer than all the rest.
        budget = Budget(max(_MIN_WORK, budget.limit.maximum // _BUDGET_DIVISOR), budget.progress)
        return compute_scene_odds(_randomise_first_side(setup), preferences, budget, basic=True)
    setup, _ = build_objective(setup, preferences)
    game_count = _COMPILED_GAMES if is_compilable else _INTERPRETED_GAMES
    counts = create_policy(setup, None, game_count, 0, budget).play_games(0, range(game_count))
    method = f"this is random play by every seat, measured on {game_count:,} games"
    odds = build_sampled_odds(counts, setup.plan, preferences.goal, method)
    return odds._replace(play="random").with_score_sign(preferences.sign)


def _randomise_first_side(setup: Setup) -> Setup:
    """Give the first side's choices to an absent GM with no defaults, who draws moves evenly."""
    allies = get_first_side(setup.plan)

    def rewrite_terminator(block: Block) -> Terminator:
        choice = block.terminator
        if not isinstance(choice, Choice) or not (seats := choice.seat.type.names) & allies:
            return choice
        span = choice.seat.span
        ally_list = make_option_list(sorted(allies), span)
        is_ally = Apply(ops.IN, (choice.seat, ally_list), types.BOOLEAN, span)

        def exclude_allies(term: Term | None) -> Term | None:
            if term is None or GM not in seats:
                return None
            return If((is_ally, Const(None, span), term), term.type, span)

        moves = [
            move._replace(
                params=tuple(
                    param._replace(default=exclude_allies(param.default)) for param in move.params
                ),
                gm_rating=exclude_allies(move.gm_rating),
            )
            for move in choice.moves
        ]
        seat: Term = make_option(GM, span)
        if others := seats - allies - {GM}:
            seat = If((is_ally, seat, choice.seat), types.make_option_type([*others, GM]), span)
        return choice._replace(seat=seat, moves=moves, default=exclude_allies(choice.default))

    plan = rewrite_plan(setup.plan, lambda block: block.statements, rewrite_terminator)
    return setup._replace(plan=plan)
