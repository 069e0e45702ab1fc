"""The state of one subgame while its host is checked."""

from typing import NamedTuple

from hackdsl.diagnostics import Span
from hackdsl.ir import types
from hackdsl.ir.plan import Block, Plan
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Const, If, Load, MakeRecord, Reveal, Term
from hackdsl.model.definitions import OUTCOME, Subgame, SubgameSetup


class CallSite(NamedTuple):
    """One checked `play`. Its `block` is filled when the subgame is linked."""

    span: Span
    block: Block
    continuation: Block
    seats: dict[str, Term]  # The host's seat for each seat of the subgame.
    inputs: dict[str, Term]
    moves: Term | None


class SubgameInstance:
    """A subgame's own plan. Linking mutates that plan, so an instance is linked at most once."""

    def __init__(self, name: str, definition: Subgame, setup: SubgameSetup, plan: Plan) -> None:
        self.name = name
        self.definition = definition
        self.setup = setup
        self.plan = plan
        self.call_sites: list[CallSite] = []
        outcome_type = types.make_option_type(plan.rules.outcomes)
        self.outcome_slot = Slot(0, OUTCOME, "var", outcome_type, definition.span)
        self.has_started = Slot(0, "", "local", types.BOOLEAN, definition.span)
        # What the host may read, by unqualified name.
        self.fields = {name: var.slot for name, var in plan.vars.items()}
        self.fields[OUTCOME] = self.outcome_slot
        for slot in [*self.fields.values(), *(slot for slot, _ in plan.inputs.values())]:
            slot.name = f"{name}.{slot.name}"

    def list_entry_slots(self) -> list[Slot]:
        """Return the slots of the vars that have `each`."""
        rules = self.plan.rules
        return [var.slot for name, var in self.plan.vars.items() if rules.get_var(name).has_entries]

    def list_unset_effects(self) -> list[Slot]:
        """Return the effects that stay unset until it starts, so that they can be folded."""
        rules, variables = self.plan.rules, self.plan.vars.items()
        return [
            var.slot
            for name, var in variables
            if var.slot.is_effect and not rules.get_var(name).carry
        ]

    def build_field_load(self, name: str, span: Span) -> Term:
        slot = self.fields[name]
        if slot not in self.list_unset_effects():
            return Load(slot, span)
        owner = self.plan.subgames.get(name.rpartition(".")[0])
        has_started = Load(owner.has_started if owner else self.has_started, span)
        return If((has_started, Load(slot, span), make_blank_record(slot, span)), slot.type, span)


def make_blank(span: Span) -> Term:
    """Return the value of a var before its subgame starts, which `is_blank` recognises."""
    return Reveal((Const(None, span),), types.NONE, span)


def make_blank_record(slot: Slot, span: Span) -> Term:
    """Return the value, before its subgame starts, of a var that has `each`."""
    names = tuple(slot.type.fields)
    return MakeRecord(names, [make_blank(span)] * len(names), slot.type, span)
