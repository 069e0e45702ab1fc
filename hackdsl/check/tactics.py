"""Check `tactics` and `gm_tactics`, and lower them to move ratings."""

from collections.abc import Iterable, Mapping

from hackdsl.check.expressions import Checker
from hackdsl.diagnostics import Report, quote_text, suggest_spelling
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.plan import Choice, Move
from hackdsl.ir.terms import Apply, Const, If, Term, make_comparison, make_literal, make_option
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import GM, Rules, Tactics, TacticsRule
from hackdsl.model.walk import iter_moves

_RANK_TYPE = types.make_list_type(NUMBER)


def attach_ratings(choice: Choice, scopes: Mapping[str, Checker]) -> Choice:
    """Return `choice` with its moves rated. `scopes` has the checker for each move's name."""
    moves = [_rate_move(scopes[move.name], move, choice) for move in choice.moves]
    return choice._replace(moves=moves)


def _rate_move(checker: Checker, move: Move, choice: Choice) -> Move:
    rules, seat = checker.context.rules, choice.seat
    ratings, gm_rating = {}, None
    for name, tactics in () if choice.is_for_gm else rules.tactics.items():
        if rating := _check_rating(checker, tactics, move.name):
            ratings[name] = _exclude_gm(rating, seat)
    if rules.gm_tactics and GM in seat.type.names:
        gm_rating = _check_rating(checker, rules.gm_tactics, move.name)
    for param in move.params:
        if gm_rating and param.is_formula and param.slot in gm_rating.uses.reads:
            message = f"`gm_tactics` cannot read the formula {quote_text(param.slot.name)}"
            hint = "give that arg `options` instead"
            checker.context.report_error("wrong-args", gm_rating.span, message, hint)
    return move._replace(ratings=ratings, gm_rating=gm_rating)


def _exclude_gm(rating: Term, seat: Term) -> Term:
    """Return a term that is `none` if `seat` is the GM, and otherwise `rating`."""
    if GM not in seat.type.names:
        return rating
    span = rating.span
    is_gm = make_comparison("==", seat, make_option(GM, span), span)
    return If((is_gm, Const(None, span), rating), rating.type, span)


def _check_rating(checker: Checker, tactics: Tactics, move_name: str) -> Term | None:
    """Return the rating of `move_name`, or None if `tactics` does not name it."""
    if binding := tactics.ratings.get(move_name):
        term = checker.require_no_rolls(checker.check_value(binding.value, NUMBER), "tactics")
        return term if term.type.kind == "none" else checker.require_kind(term, "number")
    rating: Term | None = None
    for index, rule in reversed(list(enumerate(tactics.rules))):
        if rule.action.text == move_name:
            rank, span = _check_rank(checker, rule, index), rule.action.span
            if rule.when:
                test = checker.require_no_rolls(checker.check_boolean(rule.when), "tactics")
                rank = If((test, rank, rating or Const(None, span)), _RANK_TYPE, span)
            rating = rank
    return rating


def _check_rank(checker: Checker, rule: TacticsRule, rule_index: int) -> Term:
    """Return `[-rule_index, key]`, which is highest for the first rule and its best args."""
    span, expr = rule.action.span, rule.minimise or rule.maximise
    if expr is None:
        return Const((-rule_index, 0), span, _RANK_TYPE)
    number = checker.require_no_rolls(checker.check_number(expr), "tactics")
    # Adding to 0 makes `none` an evaluation error here, rather than in the comparison of ranks.
    op = ops.SUBTRACT if rule.minimise else ops.ADD
    key = Apply(op, (make_literal(0, span), number), NUMBER, expr.span)
    return Apply(ops.LIST, (make_literal(-rule_index, span), key), _RANK_TYPE, expr.span)


def check_rated_names(scenes: Iterable[Rules], report: Report) -> None:
    """Report rated actions that no scene defines.

    Scenes share tactics, so one definition suffices.
    """
    scenes = list(scenes)
    moves = {name for rules in scenes for name, _ in iter_moves(rules)}
    rated_names = (
        name
        for rules in scenes
        for tactics in filter(None, (*rules.tactics.values(), rules.gm_tactics))
        for name in tactics.list_actions()
    )
    for name, span in rated_names if moves else ():
        if name not in moves:
            message = f"no action is called {quote_text(name)}"
            report.add_error("unknown-name", span, message, suggest_spelling(name, moves))
