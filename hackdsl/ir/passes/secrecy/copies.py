"""Hide copies of a secret, instead of reporting them, where they are not errors.

This applies if only an onlooker would learn the secret, and to rules with a secret input, which
any subgame with variable inputs may have.
"""

from collections.abc import Callable, Iterator, Sequence

from hackdsl.ir.passes.secrecy.data_flow import Labels
from hackdsl.ir.passes.secrecy.viewers import intersect_audiences
from hackdsl.ir.plan import Block, Plan, collect_statements
from hackdsl.ir.slots import Audience, Slot
from hackdsl.ir.terms import collect_reads, make_audience


def hide_copies_and_label(
    plan: Plan, order: Sequence[Block], charge_work: Callable[[int], None]
) -> Labels:
    """Make vars that receive such values secret, and text that reads a secret input private."""
    for name, seats in plan.rules.secret_inputs.items():
        plan.inputs[name][0].audience = seats
    while leaks := list(_find_leaking_vars(plan, labels := Labels(plan, order))):
        charge_work(len(order))
        for var, label in leaks:
            var.audience, var.has_per_seat_entries = (
                intersect_audiences((var.audience, label, labels.viewers.seats)),
                False,
            )
    exposed_blocks = (
        order
        if plan.rules.secret_inputs
        else [
            block
            for subgame in plan.subgames.values()
            for block in (subgame.blocks if subgame.has_variable_inputs else ())
            if block.statements and block.statements[0] in labels.audiences
        ]
    )
    if not exposed_blocks:
        return labels
    viewers = labels.viewers
    statements = collect_statements(exposed_blocks)
    for text in (statement for statement in statements if statement.slot is None):
        label, audience = (
            labels.get_label(text.term, text),
            viewers.resolve_audience(text.audience, text),
        )
        if viewers.find_unauthorised_seats(label, audience):
            text.audience = make_audience(
                intersect_audiences((label, audience, viewers.seats)) or (), text.span
            )
    return Labels(plan, order)


def _find_leaking_vars(plan: Plan, labels: Labels) -> Iterator[tuple[Slot, Audience]]:
    """Yield each var to hide, with the label of the value that it would expose."""
    viewers = labels.viewers
    for var, label, seats in _iter_var_exposures(plan, labels):
        if viewers.find_unauthorised_seats(label, seats):
            if plan.rules.secret_inputs or any(
                subgame.has_variable_inputs and var in subgame.slots
                for subgame in plan.subgames.values()
            ):
                yield var, label
        elif label is not None and var.audience is None:
            yield var, viewers.seats


def _iter_var_exposures(plan: Plan, labels: Labels) -> Iterator[tuple[Slot, Audience, Audience]]:
    """Yield (var, label, audience) for each value or range assigned to a var."""
    for statement, writes in labels.writes.items():
        if (var := statement.slot) and var.kind == "var":
            yield from ((var, labels.get_label(value, statement), seats) for seats, value in writes)
            # The rolls of a `to` step are secret too. Showing them to another seat is always an
            # error.
            audience = labels.audiences[statement]
            if labels.can_hide_dice(statement) and not labels.viewers.find_unauthorised_seats(
                audience, None
            ):
                yield var, audience, None
    for var, _, bounds, _ in plan.vars.values():
        label = intersect_audiences(labels.slots[slot] for slot in collect_reads(bounds or ()))
        yield var, label, None if var.has_per_seat_entries else var.audience
