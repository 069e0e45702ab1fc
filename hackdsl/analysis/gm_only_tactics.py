"""Refuse tactics that would change nothing, because they rate only the GM's moves."""

from collections.abc import Iterator, Mapping

from hackdsl.diagnostics import InputError, quote_text
from hackdsl.ir.passes.fold import fold_term
from hackdsl.ir.plan import Choice, Move, collect_choices
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Const
from hackdsl.model.definitions import GM
from hackdsl.runtime.setup import Setup
from hackdsl.values import Value


def require_player_ratings(setup: Setup, tactics: str) -> None:
    """Raise InputError if `tactics` names a move of the GM, and can rate no move of a player."""
    spans = dict(setup.plan.rules.tactics[tactics].list_actions())
    named_moves = [
        (choice, move)
        for choice in collect_choices(setup.plan.blocks)
        for move in choice.moves
        if move.name in spans
    ]
    gm_moves = [move for choice, move in named_moves if GM in choice.seat.type.names]
    if gm_moves and not any(_can_rate(setup, tactics, *pair) for pair in named_moves):
        message = f"the tactics {quote_text(tactics)} rate only the GM's moves"
        hint = "`tactics` are the players' habits; write the GM's under `gm_tactics`"
        raise InputError("bad-value", message, spans[gm_moves[0].name], hint)


def _can_rate(setup: Setup, tactics: str, choice: Choice, move: Move) -> bool:
    """Return False if constant folding proves that `move` is illegal or unrated for each player."""
    rating, evaluate = move.ratings.get(tactics), setup.make_evaluator()
    for constants in _iter_mover_bindings(choice):
        guard = move.when and fold_term(move.when, constants, evaluate)
        if rating and not (isinstance(guard, Const) and not guard.value):
            folded_rating = fold_term(rating, constants, evaluate)
            if not (isinstance(folded_rating, Const) and folded_rating.value is None):
                return True
    return False


def _iter_mover_bindings(choice: Choice) -> Iterator[Mapping[Slot, Value]]:
    """Yield each value of `me` in a seat such as `me if me in party else gm`, or else no values."""
    match list(choice.seat.uses.reads):
        case [slot] if slot.type.kind == "option":
            yield from ({slot: name} for name in slot.type.names)
        case _:
            yield {}
