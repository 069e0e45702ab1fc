"""Ban or force one action of the first side, by guarding the moves of a plan."""

from collections.abc import Collection, Sequence
from functools import reduce
from typing import NamedTuple

from hackdsl.analysis.report.refusals import RefusalTests
from hackdsl.ir import operations as ops
from hackdsl.ir.passes.taint import get_possible_seats
from hackdsl.ir.plan import Choice, Move, Plan
from hackdsl.ir.rewriting import replace_moves
from hackdsl.ir.terms import (
    Apply,
    Const,
    Each,
    If,
    Term,
    make_and,
    make_length,
    make_literal,
    make_not,
    make_option_list,
    make_positive_test,
)
from hackdsl.ir.types import BOOLEAN, make_list_type
from hackdsl.solver.objective import get_first_side


class Restriction(NamedTuple):
    """Make `action` wherever it is legal if `is_forced`, or else only where no other move is."""

    action: str
    is_forced: bool


def build_seat_test(choice: Choice, seats: Collection[str]) -> Term | None:
    """Return a test that one of `seats` makes `choice`, or None if none of them ever does."""
    possible_seats, span = set(get_possible_seats(choice.seat)), choice.seat.span
    if possible_seats.isdisjoint(seats):
        return None
    if possible_seats.issubset(seats):
        return make_literal(True, span)
    return Apply(ops.IN, (choice.seat, make_option_list(sorted(seats), span)), BOOLEAN, span)


def apply_restriction(plan: Plan, restriction: Restriction) -> Plan:
    allies, refusals = get_first_side(plan), RefusalTests(plan)

    def guard_moves(choice: Choice) -> Sequence[Move]:
        preferred = [
            move
            for move in choice.moves
            if (move.name == restriction.action) == restriction.is_forced
        ]
        is_ally = build_seat_test(choice, allies)
        if not (is_ally and preferred):
            return choice.moves
        offers = (_build_legality_test(move, refusals.get_test(move.target)) for move in preferred)
        is_displaced = make_and(is_ally, reduce(_make_or, offers), choice.span)
        names = {move.name for move in preferred}
        return [
            move if move.name in names else _guard_move(move, make_not(is_displaced, move.span))
            for move in choice.moves
        ]

    return replace_moves(plan, guard_moves)


def _make_or(first: Term, second: Term) -> Term:
    return If((first, make_literal(True, first.span), second), BOOLEAN, first.span)


def _build_legality_test(move: Move, is_refused: Term | None) -> Term:
    """Return a test that `move` is legal with some args. Some formula is taken to be allowed."""
    true = make_literal(True, move.span)
    test: Term = true
    formula_slots = {param.slot for param in move.params if param.is_formula}
    for condition in (is_refused and make_not(is_refused, move.span), move.when):
        if condition and formula_slots.isdisjoint(condition.uses.reads):
            test = make_and(condition, test, move.span)
    for param in reversed(move.params):
        if param.slot in test.uses.reads:
            args = param.source, test, true
            matches = Each(param.slot, args, make_list_type(BOOLEAN), move.span)
            test = make_positive_test(make_length(matches))
        else:
            test = make_and(make_positive_test(make_length(param.source)), test, move.span)
    return test


def _guard_move(move: Move, guard: Term) -> Move:
    if not move.params:
        return move._replace(when=make_and(guard, move.when, move.span) if move.when else guard)
    # A guard that reads a formula is not tested when moves are listed, so remove the options.
    first, *others = move.params
    no_options = Const((), move.span, first.source.type)
    source = If((guard, first.source, no_options), first.source.type, first.source.span)
    return move._replace(params=(first._replace(source=source), *others))
