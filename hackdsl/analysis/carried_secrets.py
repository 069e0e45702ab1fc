"""Model the players' prior over carried secrets, for the odds of a later encounter."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, starmap
from math import lcm
from typing import TypeAlias

from hackdsl import limits
from hackdsl.analysis.beliefs import SeatBelief, replay_encounter_chain
from hackdsl.encounters.encounter import Encounter, iter_carry_pairs
from hackdsl.ir.domains import serialise_value
from hackdsl.ir.operations import INDEX, ONE_OF
from hackdsl.ir.plan import Block, Jump, Plan, Statement
from hackdsl.ir.rewriting import replace_initialisers
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Const, If, Load, Term, make_comparison
from hackdsl.ir.types import NUMBER, make_list_type
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setting, Setup
from hackdsl.solver.explore.evidence import find_players
from hackdsl.solver.literal_secrets import find_literal_secrets
from hackdsl.solver.results import as_fraction

# Maps each possible assignment of the secrets, as (name, text) pairs, to an integer weight.
Prior: TypeAlias = Mapping[frozenset[tuple[str, str]], int]


def is_carried(setting: Setting) -> bool:
    return setting.value.span.source.name == "<carried>"


def find_carried_secrets(plan: Plan, next_plan: Plan) -> dict[Slot, Slot]:
    """Map each secret var of `next_plan` that receives a carry to its source in `plan`."""
    return {
        target: source
        for source, target in iter_carry_pairs(plan, next_plan)
        if target.kind == "var" and target.audience is not None
    }


def has_literal_history(
    encounter_chain: Sequence[Encounter], next_plan: Plan, seats: Collection[str]
) -> bool:
    """Return whether a literal secret may affect what `seats` believe of the carried secrets."""
    plans = [*(encounter.play.setup.plan for encounter in encounter_chain), next_plan]
    carries = [{}, *starmap(find_carried_secrets, pairwise(plans))]
    for index in reversed(range(len(encounter_chain))):
        incoming, outgoing = carries[index], carries[index + 1]
        if not outgoing:
            return False
        setup = encounter_chain[index].play.setup_with_rulings
        if find_literal_secrets(setup, seats, frozenset(incoming), frozenset(outgoing.values())):
            return True
    return False


def compute_common_prior(
    previous_encounter: Encounter, plan: Plan, settings: Sequence[Setting], budget: Budget
) -> Prior:
    """Return the players' common prior over the carried secrets.

    It is empty if no secret is carried, if the players' beliefs differ, or if a belief would depend
    on a literal secret or a secret input.
    """
    slot_pairs = iter_carry_pairs(previous_encounter.play.setup.plan, plan)
    overridden_names = {setting.name.text for setting in settings if not is_carried(setting)}
    if all(
        target.kind != "var" or target.audience is None or target.name in overridden_names
        for _, target in slot_pairs
    ):
        return {}
    encounter_chain = replay_encounter_chain(previous_encounter)
    if previous_encounter.has_secret_inputs or has_literal_history(
        encounter_chain, plan, find_players(plan)
    ):
        return {}
    beliefs = []
    for seat in find_players(plan):
        probabilities: dict[frozenset[tuple[str, str]], Fraction] = {}
        inherited = list(filter(is_carried, settings))
        for values, probability in SeatBelief(encounter_chain, seat, budget).iter_carried_secrets(
            plan, inherited
        ):
            texts = ((slot.name, serialise_value(value)) for slot, value in values.items())
            assignment = frozenset(pair for pair in texts if pair[0] not in overridden_names)
            probabilities[assignment] = probabilities.get(assignment, 0) + as_fraction(probability)
        beliefs.append(probabilities)
    if not beliefs or any(belief != beliefs[0] for belief in beliefs):
        return {}
    common_denominator = lcm(*(probability.denominator for probability in beliefs[0].values()))
    prior = {
        assignment: int(probability * common_denominator)
        for assignment, probability in beliefs[0].items()
    }
    return prior if common_denominator <= limits.LENGTH.maximum else {}


def prepend_prior_draw(prior: Prior, setup: Setup) -> Setup:
    """Return `setup` with an initial hidden draw of the carried secrets from `prior`.

    Their actual values are an extra result of that draw, which is selected in `Setup.starts`.
    """
    plan, span, assignments = setup.plan, setup.plan.rules.span, [dict(pairs) for pairs in prior]
    slots = {plan.vars[name].slot for assignment in assignments for name in assignment}
    draw_slot = Slot(len(plan.slots) + 1, "", "var", NUMBER, span)
    draw_slot.audience = frozenset()
    assignments.append(
        {slot.name: serialise_value(value) for slot, value in setup.initial_values.items()}
    )

    def build_start_term(slot: Slot, default_term: Term) -> Term:
        parse_value = plan.vars[slot.name].domain.parse_value
        values = tuple(
            parse_value(assignment[slot.name], None) if slot.name in assignment else None
            for assignment in assignments
        )
        values_term = Const(values, span, make_list_type(slot.type))
        value = Apply(INDEX, (values_term, Load(draw_slot, span)), slot.type, span)
        return If(
            (make_comparison("==", value, Const(None, span), span), default_term, value),
            slot.type,
            span,
        )

    if not slots:
        return setup
    plan = replace_initialisers(plan, slots, build_start_term)
    weighted_indices = tuple(
        index for index, weight in enumerate(prior.values()) for _ in range(weight)
    )
    roll = Apply(ONE_OF, (Const(weighted_indices, span, make_list_type(NUMBER)),), NUMBER, span)
    draw_block, original_entry = Block(0), plan.blocks[0]
    draw_block.statements, draw_block.terminator = (
        [Statement(draw_slot, roll, span, None)],
        Jump(original_entry),
    )
    draw_block.statements[0].dice_audience, original_entry.index = frozenset(), len(plan.blocks)
    starts = {
        statement.slot: statement
        for block in plan.blocks
        for statement in block.statements
        if statement.is_initialiser
    }
    plan = plan._replace(
        slots=[*plan.slots, draw_slot],
        blocks=[draw_block, *plan.blocks[1:], original_entry],
        vars={name: var._replace(initialiser=starts[var.slot]) for name, var in plan.vars.items()},
    )
    remaining_starts = {
        slot: value for slot, value in setup.initial_values.items() if slot not in slots
    }
    return Setup(plan, setup.inputs, {**remaining_starts, draw_slot: len(prior)})
