"""Find the slots that a seat's policy may read at each choice."""

from typing import NamedTuple

from hackdsl.ir.passes.prune import LivenessRoots, PrunedPlan, eliminate_dead_code
from hackdsl.ir.passes.taint import TaintAnalysis
from hackdsl.ir.plan import Plan, find_ambiguous_choices, find_reachable_blocks
from hackdsl.ir.slots import NO_SLOTS, Slots, can_see
from hackdsl.solver.explore.evidence import find_players, has_hidden_information
from hackdsl.solver.objective import get_terminal_roots, prune_to_payoff


class Knowledge(NamedTuple):
    slots: Slots
    own_entries: Slots = NO_SLOTS  # The records of which the seat sees only its own entry.
    is_block_known: bool = True


def prune_keeping(plan: Plan, at_choices: Slots, at_end: Slots = NO_SLOTS) -> PrunedPlan:
    """Prune `plan` to its payoff and these slots."""
    roots = LivenessRoots(at_choices=at_choices, at_end=get_terminal_roots(plan).at_end | at_end)
    return eliminate_dead_code(plan, roots)


class Visibility:
    """`plan` is the game that the players believe in. The GM may have set `overridden_secrets`."""

    def __init__(self, plan: Plan, overridden_secrets: Slots, memory_slots: Slots) -> None:
        self.pruned_plan = prune_to_payoff(plan)
        self.has_secrets = bool(overridden_secrets) or has_hidden_information(plan)
        self._shown_vars = NO_SLOTS
        seats = find_players(plan) if self.has_secrets else []
        if seats:
            # A var that cannot change the outcome may still be evidence.
            evidence = (
                TaintAnalysis(plan, seat, overridden_secrets).observed_slots for seat in seats
            )
            self._shown_vars = frozenset(
                slot
                for slot in self.find_choice_slots().union(memory_slots, *evidence)
                if slot.kind == "var"
                and (
                    slot.has_per_seat_entries or any(can_see(seat, slot.audience) for seat in seats)
                )
            )
            self.pruned_plan = prune_keeping(plan, self._shown_vars)
        plan = self.pruned_plan.plan
        self._taints = {seat: TaintAnalysis(plan, seat, overridden_secrets) for seat in seats}
        self._ambiguous_choices = find_ambiguous_choices(plan)

    def find_choice_slots(self) -> Slots:
        """Return the slots that are live at any choice."""
        choices = (block for block in find_reachable_blocks(self.pruned_plan.plan) if block.moves)
        return NO_SLOTS.union(*(self.pruned_plan.live[block.index] for block in choices))

    def get_knowledge(self, block_index: int, seat: str) -> Knowledge:
        block, live = self.pruned_plan.plan.blocks[block_index], self.pruned_plan.live[block_index]
        if not self.has_secrets:
            return Knowledge(live)
        shown = frozenset(slot for slot in self._shown_vars if can_see(seat, slot.audience))
        own_entries = frozenset(
            slot for slot in self._shown_vars - shown if slot.has_per_seat_entries
        )
        taint = self._taints.get(seat)
        if taint and block in taint.facts:
            tainted, has_diverged = taint.facts[block]
            # Otherwise even the set of live slots would tell the seat which choice this is.
            if not (has_diverged and block in self._ambiguous_choices):
                return Knowledge(shown | (live - tainted), own_entries)
        return Knowledge(shown, own_entries, is_block_known=False)
