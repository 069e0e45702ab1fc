"""Check the `play` of a step: its seats, its inputs and its move count."""

from hackdsl.check.builder import BlockBuilder
from hackdsl.check.expressions import Checker
from hackdsl.check.subgames.instance import CallSite, SubgameInstance
from hackdsl.diagnostics import InputError, format_list, quote_text
from hackdsl.ir.domains import serialise_value
from hackdsl.ir.plan import Jump
from hackdsl.ir.terms import Const, Term, as_constant, make_option
from hackdsl.model.definitions import Binding, SubgameCall


def emit_subgame_call(builder: BlockBuilder, checker: Checker, call: SubgameCall) -> None:
    context, (name, span) = checker.context, call.subgame
    definition = context.resolve_name("subgame", name, span, context.rules.subgames)
    if definition:
        context.references[span] = definition.span
    if builder.audience:
        message = f"the `to` on line {builder.audience.span.line} cannot hide a subgame"
        hint = "move `play` out of that step; a subgame keeps its own secrets"
        context.report_error("wrong-shape", span, message, hint)
    if (instance := context.subgames.get(name)) is None:
        return
    site = CallSite(
        span,
        builder.create_block(),
        builder.create_block(),
        _check_seats(checker, instance, call),
        {
            binding.name.text: term
            for binding in call.set
            if (term := _check_input(checker, instance, binding))
        },
        _check_move_count(checker, call),
    )
    instance.call_sites.append(site)
    builder.jump_to(site.block)
    builder.terminate_block(Jump(site.continuation), site.continuation)


def _check_seats(checker: Checker, instance: SubgameInstance, call: SubgameCall) -> dict[str, Term]:
    context, rules, span = checker.context, instance.plan.rules, call.subgame.span
    terms: dict[str, Term] = {}
    for (name, name_span), expr in call.seats:
        term = checker.require_no_rolls(
            checker.check_option(expr, context.seat_type, "seat"), "a seat"
        )
        if name in rules.seats:
            context.references[name_span] = rules.seats[name].span
            terms[name] = term
        elif side := rules.resolve_seat_group(name):
            terms = dict.fromkeys(side, term) | terms
        else:
            description = f"no seat of {quote_text(instance.name)}"
            context.report_unknown_name(description, name, name_span, rules.seats)
    host_seats = list(context.rules.seats)
    unmapped = [name for name in rules.seats if name not in terms and name not in host_seats]
    if unmapped and len(rules.seats) > 1:
        message = (
            f"the subgame {quote_text(instance.name)} has the seat {quote_text(unmapped[0])} "
            f"({rules.seats[unmapped[0]].span.format_location()}), which no seat here plays"
        )
        example = ", ".join(f"{name}: {host_seats[0]}" for name in unmapped[:3])
        hint = (
            f"write `play: {{subgame: {instance.name}, seats: {{{example}}}}}`, "
            f"with {format_list([*host_seats[:6], 'gm'])}"
        )
        context.report_error("unmapped-seat", span, message, hint)
    return {
        name: terms.get(name) or make_option(name if name in host_seats else host_seats[0], span)
        for name in rules.seats
    }


def _check_input(checker: Checker, instance: SubgameInstance, binding: Binding) -> Term | None:
    context, (name, span), plan = checker.context, binding.name, instance.plan
    if name in plan.vars:
        message = (
            f"{quote_text(name)} is a var of {quote_text(instance.name)} "
            f"({plan.vars[name].slot.span.format_location()}), and `play` sets only inputs"
        )
        context.report_error("bad-target", span, message, "give its start under `subgames`")
        return None
    if name not in plan.inputs:
        context.report_unknown_name(
            f"no input of {quote_text(instance.name)}", name, span, plan.inputs
        )
        return None
    slot, domain = plan.inputs[name]
    context.references[span] = slot.span
    term = checker.require_kind(checker.check_value(binding.value, domain.type), domain.type.kind)
    if term.type.kind != "unknown" and (constant := as_constant(term)):
        try:
            value = domain.parse_value(serialise_value(constant.value), term.span)
        except InputError as error:
            message = f"{error.message} ({slot.span.format_location()})"
            return context.report_error(error.code, term.span, message, error.hint)
        return Const(value, term.span, domain.type)
    return term


def _check_move_count(checker: Checker, call: SubgameCall) -> Term | None:
    if call.moves is None:
        return None
    term = checker.check_number(call.moves)
    constant = as_constant(term) if term.type.kind == "number" else None
    if constant and (constant.value < 0 or constant.value % 1):
        message = "`moves` is a whole number, 0 or more"
        return checker.context.report_error("bad-value", term.span, message)
    return term
