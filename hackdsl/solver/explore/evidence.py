"""Determine which observations a seat must record for its beliefs to be exact."""

from collections.abc import Iterable
from typing import NamedTuple

from hackdsl.ir.passes.prune import LivenessRoots, PrunedPlan, eliminate_dead_code
from hackdsl.ir.passes.taint import (
    TaintAnalysis,
    get_possible_seats,
    is_in_audience,
    is_statement_visible,
)
from hackdsl.ir.plan import (
    Block,
    Plan,
    Statement,
    collect_choices,
    collect_statements,
    find_reachable_blocks,
)
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots, can_see
from hackdsl.ir.terms import Const, Term, Text, collect_reads
from hackdsl.solver.passes.counters import find_pure_counters


class ObservationSpec(NamedTuple):
    """The statements and vars that one seat observes."""

    seat: str
    statements: frozenset[Statement]  # Text, and rolls that are observed die by die.
    vars: tuple[Slot, ...]  # Observed at every player's choice.
    tainted: Slots
    counters: Slots = NO_SLOTS  # Only increments are informative: reset at each observation.
    pure_counters: Slots = NO_SLOTS  # All vars whose magnitude is uninformative to the seat.
    exact_slots: Slots = NO_SLOTS  # Slots besides `vars` whose roll results must not be merged.


def has_hidden_information(plan: Plan) -> bool:
    return (
        any(slot.audience is not None for slot in plan.slots)
        or any(move.audience for block in plan.blocks for move in block.moves)
        or any(
            statement.audience or statement.dice_audience is not None
            for statement in collect_statements(plan.blocks)
        )
    )


def find_players(plan: Plan) -> list[str]:
    """Return the seats that make any choice, in source order."""
    seats = {
        seat
        for choice in collect_choices(find_reachable_blocks(plan))
        for seat in get_possible_seats(choice.seat)
    }
    return [seat for seat in plan.rules.seats if seat in seats]


def build_observation_spec(
    plan: Plan, seat: str, overridden_secrets: Slots, always_live: Slots = NO_SLOTS
) -> tuple[PrunedPlan, ObservationSpec]:
    """Prune `plan` to what affects the outcome or informs `seat`, and return it with its spec."""
    taint = TaintAnalysis(plan, seat, overridden_secrets)
    texts = [statement for statement in taint.informative_statements if statement.slot is None]
    unambiguous_texts = find_unambiguous_texts(texts)
    replacements = {
        statement: _erase_untainted_placeholders(statement, taint.informative_statements[statement])
        for statement in unambiguous_texts
    }
    plan = rewrite_plan(
        plan,
        lambda block: [replacements.get(statement, statement) for statement in block.statements],
    )
    statements = frozenset(
        replacements.get(statement, statement) for statement in taint.informative_statements
    )
    observed_slots, terminal_reads = (
        frozenset(taint.observed_slots),
        collect_reads([plan.measure, plan.score]),
    )
    pruned_plan = eliminate_dead_code(
        plan,
        LivenessRoots(
            statements,
            observed_slots | always_live,
            terminal_reads | always_live,
            keeps_audiences=True,
        ),
    )
    pure_counters = find_pure_counters(pruned_plan.plan, set(replacements.values()))
    ordered_slots = tuple(sorted(observed_slots, key=lambda slot: slot.index))
    return pruned_plan, ObservationSpec(
        seat,
        statements,
        ordered_slots,
        frozenset(taint.ever_tainted),
        observed_slots & pure_counters - terminal_reads,
        pure_counters,
    )


def build_full_observation_spec(plan: Plan, seat: str) -> tuple[PrunedPlan, ObservationSpec]:
    """Return a plan and spec that keep all that `seat` observes, for tracking an actual game."""
    statements = frozenset(
        statement
        for statement in _list_observable_statements(plan.blocks)
        if is_statement_visible(seat, statement) is not False
    )
    slots = (var.slot for var in plan.vars.values())
    visible_slots = tuple(
        slot for slot in slots if slot.has_per_seat_entries or can_see(seat, slot.audience)
    )
    # A ruling may jump to any state, so every var is live at every choice.
    var_slots = frozenset(var.slot for var in plan.vars.values())
    pruned_plan = eliminate_dead_code(
        plan, LivenessRoots(statements, var_slots, var_slots, keeps_audiences=True)
    )
    return pruned_plan, ObservationSpec(
        seat, statements, visible_slots, frozenset(plan.slots), exact_slots=var_slots
    )


def have_same_information(
    plan: Plan, observation_spec: ObservationSpec, seats: list[str], overridden_secrets: Slots
) -> bool:
    """Return whether all `seats` receive the same observations, and so share one belief."""
    blocks = find_reachable_blocks(plan)
    visibility_sets = [
        {is_statement_visible(seat, statement) for seat in seats}
        for statement in _list_observable_statements(blocks)
    ]
    visibility_sets += [
        {can_see(seat, slot.audience) for seat in seats}
        for slot in observation_spec.tainted
        if slot.kind == "var"
    ]
    for choice in collect_choices(blocks):
        movers = get_possible_seats(choice.seat)
        visibility_sets += [
            {movers == {seat} or is_in_audience(seat, move.audience) for seat in seats}
            for move in choice.moves
        ]
    visibility_sets += [
        {None}
        for slot in observation_spec.tainted
        if slot.has_per_seat_entries and slot.type.fields.keys() & seats
    ]
    is_shared = all(visibilities in ({True}, {False}) for visibilities in visibility_sets)
    return (
        is_shared
        and not TaintAnalysis(
            plan, observation_spec.seat, overridden_secrets
        ).can_legal_moves_differ()
    )


def _list_observable_statements(blocks: Iterable[Block]) -> list[Statement]:
    """Return the statements that emit text or roll dice."""
    return [
        statement
        for statement in collect_statements(blocks)
        if statement.slot is None or statement.term.uses.rolls_dice
    ]


def get_text_affixes(term: Term) -> tuple[str, str]:
    """Return the constant prefix and suffix of a text term."""
    if isinstance(term, Text):
        return term.literal_segments[0], term.literal_segments[-1]
    return (term.value, term.value) if isinstance(term, Const) else ("", "")


def can_affixes_match(first: tuple[str, str], second: tuple[str, str]) -> bool:
    prefixes_match = first[0].startswith(second[0]) or second[0].startswith(first[0])
    return prefixes_match and (first[1].endswith(second[1]) or second[1].endswith(first[1]))


def find_unambiguous_texts(statements: list[Statement]) -> list[Statement]:
    """Return the templates whose output can never equal that of another of `statements`."""
    affixes = {statement: get_text_affixes(statement.term) for statement in statements}
    return [
        statement
        for statement in statements
        if isinstance(statement.term, Text)
        and "".join(statement.term.literal_segments).strip()
        and not any(
            other is not statement and can_affixes_match(affixes[statement], affixes[other])
            for other in statements
        )
    ]


def _erase_untainted_placeholders(statement: Statement, tainted: Slots) -> Statement:
    placeholders = [
        arg if arg.uses.reads & tainted else Const("", arg.span) for arg in statement.term.args
    ]
    return statement.with_term(statement.term.with_args(placeholders), statement.audience)
