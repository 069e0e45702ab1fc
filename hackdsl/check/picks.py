"""Lower a pick from an outcome list to basic blocks."""

from hackdsl.check.expressions import Checker
from hackdsl.check.steps import StepEmitter
from hackdsl.check.tactics import attach_ratings
from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.plan import Choice, Jump, Move, Origin
from hackdsl.ir.terms import (
    Apply,
    Const,
    If,
    Load,
    Term,
    make_and,
    make_comparison,
    make_length,
    make_not,
    make_option,
    make_option_list,
    make_positive_test,
    make_singleton_list,
)
from hackdsl.ir.types import BOOLEAN
from hackdsl.model.definitions import GM, LocatedString, OutcomeList
from hackdsl.syntax import tree


def emit_pick(
    emitter: StepEmitter, list_name: LocatedString, checker: Checker, is_tail: bool
) -> None:
    context = emitter.context
    outcome_list = context.resolve_name("list", list_name.text, list_name.span, context.rules.lists)
    if outcome_list is None or not context.check_not_recursive(
        "list", list_name.text, list_name.span
    ):
        return
    context.references[list_name.span] = outcome_list.span
    with context.enter_definition("list", list_name.text, list_name.span):
        if _get_chooser_name(outcome_list) != "all":
            _emit_selection(emitter, outcome_list, checker, is_tail and outcome_list.number is None)
            return
        for name, item in outcome_list.items.items():
            emitter.emit_conditional_step(
                Origin("item", name, item.step.span), item.step, checker.create_child(), False
            )


def _emit_selection(
    emitter: StepEmitter, outcome_list: OutcomeList, checker: Checker, is_tail: bool
) -> None:
    builder, span = emitter.builder, outcome_list.span
    item_type = types.make_option_type(outcome_list.items)
    exit_block, picked_names = builder.create_block(), None
    if outcome_list.number:
        requested_count = builder.store_in_temporary(checker.check_number(outcome_list.number))
        empty_list = Const((), span, types.make_list_type(item_type))
        picked_names = Load(builder.store_in_new_slot("", empty_list, span, "local"), span)
    moves = [
        _build_item_move(emitter, name, outcome_list, checker, picked_names)
        for name in outcome_list.items
    ]
    available_names = _build_available_names(moves, span)
    continue_block = exit_block
    if picked_names:
        builder.jump_to(continue_block := builder.create_loop_header())
        needs_more = make_comparison("<", make_length(picked_names), requested_count, span)
        builder.emit_guard(
            make_and(needs_more, make_positive_test(make_length(available_names)), span), exit_block
        )
    _emit_item_choice(emitter, outcome_list, checker, moves, available_names)
    for move in moves:
        builder.current_block = move.target
        if picked_names:
            name = make_singleton_list(Const(move.name, span, item_type))
            extended_list = Apply(ops.CONCAT, (picked_names, name), picked_names.type, span)
            builder.emit_store(
                picked_names.slot, Apply(ops.SORT, (extended_list,), picked_names.type, span), span
            )
        emitter.emit_step(outcome_list.items[move.name].step, checker.create_child(), is_tail)
        builder.terminate_block(Jump(continue_block))
    builder.current_block = exit_block


def _build_item_move(
    emitter: StepEmitter,
    name: str,
    outcome_list: OutcomeList,
    checker: Checker,
    picked_names: Term | None,
) -> Move:
    item, span = outcome_list.items[name], outcome_list.span
    move = emitter.build_move(Origin("item", name, item.step.span), item, checker)
    if picked_names is None:
        return move
    is_unpicked = make_not(Apply(ops.IN, (Const(name, span), picked_names), BOOLEAN, span), span)
    return move._replace(when=make_and(is_unpicked, move.when, span) if move.when else is_unpicked)


def _emit_item_choice(
    emitter: StepEmitter,
    outcome_list: OutcomeList,
    checker: Checker,
    moves: list[Move],
    available_names: Term,
) -> None:
    span, item_type = outcome_list.span, types.make_option_type(outcome_list.items)
    if _get_chooser_name(outcome_list) == "random":
        random_item = Apply(ops.ONE_OF, (available_names,), item_type, span)
        emitter.builder.emit_switch(random_item, {move.name: move.target for move in moves})
        return
    seat = _check_chooser(emitter, outcome_list, checker)
    default = emitter.check_default(outcome_list.default, checker, item_type, "item")
    choice = Choice(span, seat, outcome_list.ask, moves, default)
    scopes = dict.fromkeys(outcome_list.items, checker)
    emitter.builder.emit_isolated_terminator(attach_ratings(choice, scopes))


def _check_chooser(emitter: StepEmitter, outcome_list: OutcomeList, checker: Checker) -> Term:
    """Return the seat that chooses, which is the GM for a row that has no seat."""
    context, expr = emitter.context, outcome_list.chooser
    if expr is None or _get_chooser_name(outcome_list) in context.seat_type.names:
        return emitter.check_seat(expr, checker, GM, outcome_list.span)
    rows = (row.key.text for table in context.rules.tables.values() for row in table.rows)
    allowed = types.make_option_type([*context.seat_type.names, *rows])
    if isinstance(expr, tree.Name) and checker.scope.get(expr.name):
        # A row must not shadow a local with the same name.
        allowed = types.make_option_type(allowed.names - {expr.name})
    chooser = checker.require_no_rolls(checker.check_option(expr, allowed, "seat"), "the seat")
    seats, span = (
        make_option_list(sorted(chooser.type.names & context.seat_type.names), expr.span),
        expr.span,
    )
    if chooser.type.names <= context.seat_type.names:
        return chooser
    if not seats.value:
        return make_option(GM, span)
    has_seat = Apply(ops.IN, (chooser, seats), BOOLEAN, span)
    seat = Apply(ops.AMONG, (chooser, seats), seats.type.item, span)
    return If(
        (has_seat, seat, make_option(GM, span)), types.make_option_type([*seats.value, GM]), span
    )


def _get_chooser_name(outcome_list: OutcomeList) -> str | None:
    return outcome_list.chooser.name if isinstance(outcome_list.chooser, tree.Name) else None


def _build_available_names(moves: list[Move], span: Span) -> Term:
    all_names = make_option_list((move.name for move in moves), span)
    if not any(move.when for move in moves):
        return all_names
    list_type = all_names.type
    sublists = []
    for move in moves:
        name = Const((move.name,), span, list_type)
        sublists.append(
            If((move.when, name, Const((), span)), list_type, span) if move.when else name
        )
    return Apply(
        ops.FLATTEN,
        (Apply(ops.LIST, sublists, types.make_list_type(list_type), span),),
        list_type,
        span,
    )
