"""Check a state's choice: its seat, its actions and their args."""

from hackdsl.check.expressions import Checker
from hackdsl.check.steps import StepEmitter
from hackdsl.check.tactics import attach_ratings
from hackdsl.diagnostics import quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.plan import Choice, Move, Origin, Param
from hackdsl.ir.terms import (
    Apply,
    Const,
    Term,
    make_item_placeholder,
    make_length,
    make_literal,
    make_singleton_list,
)
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import Action, Arg, State
from hackdsl.values import FREE_TEXT_PLACEHOLDER


def check_choice(
    writer: StepEmitter, checker: Checker, state: State
) -> tuple[Choice, dict[str, Checker]]:
    """Return the choice of `state`, and for each action a checker whose scope holds its args."""
    span = state.step.span
    seat = writer.check_seat(state.seat, checker, next(iter(writer.context.rules.seats)), span)
    scopes = {name: checker.create_child() for name in state.actions}
    moves = [
        _check_action(writer, scopes[name], name, action) for name, action in state.actions.items()
    ]
    default = writer.check_default(
        state.default, checker, types.make_option_type(state.actions), "action"
    )
    return attach_ratings(Choice(span, seat, None, moves, default), scopes), scopes


def _check_action(writer: StepEmitter, checker: Checker, name: str, action: Action) -> Move:
    params = tuple(_check_param(checker, arg_name, arg) for arg_name, arg in action.args.items())
    for param in params[:-1]:
        if param.is_formula or param.prompt is not None:
            kind = "a formula" if param.is_formula else "free text"
            message = f"{kind} takes the rest of the line, so it must be the last arg"
            writer.context.report_error("wrong-args", param.slot.span, message)
    move = writer.build_move(Origin("action", name, action.step.span), action, checker)
    return move._replace(params=params)


def _check_param(checker: Checker, name: str, arg: Arg) -> Param:
    context, expr = checker.context, arg.formula or arg.some_of or arg.options
    source: Term
    if arg.text is not None:
        source = Const((FREE_TEXT_PLACEHOLDER,), arg.span, types.make_list_type(types.TEXT))
    elif expr is None:
        hint = "give it a range such as `1..4`, `options` or a `formula`"
        source = context.report_error(
            "wrong-args", arg.span, f"the arg {quote_text(name)} is empty", hint
        )
    else:
        source = checker.require_no_rolls(checker.check_option_list(expr), "an arg")
    some_of = (source, _check_selection_sizes(checker, arg, source)) if arg.some_of else None
    if some_of:
        selections_type = types.make_list_type(types.make_list_type(source.type.item))
        source = Apply(ops.SELECTIONS, some_of, selections_type, source.span)
    item = make_item_placeholder(source)
    if arg.formula:
        checker.require_kind(item, "number")
    default = None
    if arg.default:
        default = checker.require_no_rolls(checker.check_value(arg.default, item.type), "a default")
        checker.unify_types((item, default), "the arg")
    slot = checker.scope.local_slots[name] = context.create_slot(name, "arg", item.type, arg.span)
    return Param(slot, source, arg.formula is not None, default, some_of, arg.text)


def _check_selection_sizes(checker: Checker, arg: Arg, items: Term) -> Term:
    """Return a term for the list of allowed selection sizes."""
    if arg.number is None:
        endpoints = make_literal(0, items.span), make_length(items)
        return Apply(ops.RANGE, endpoints, types.make_list_type(NUMBER), items.span)
    sizes = checker.require_no_rolls(checker.check_value(arg.number, NUMBER), "a `count`")
    sizes = sizes if sizes.type.kind == "list" else make_singleton_list(sizes)
    checker.require_kind(make_item_placeholder(sizes), "number")
    return sizes
