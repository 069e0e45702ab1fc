"""Taint analysis: find what a seat may not know, and which observations are informative.

A slot is *tainted* where its value may differ between states that the seat cannot distinguish. The
states have *diverged* where they may be executing different blocks.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

from hackdsl.ir.dataflow import Dataflow
from hackdsl.ir.plan import (
    Block,
    Choice,
    Plan,
    Statement,
    find_ambiguous_choices,
    find_reachable_blocks,
)
from hackdsl.ir.slots import Slot, Slots, can_see
from hackdsl.ir.terms import Const, Load, Term, collect_reads
from hackdsl.model.definitions import GM

Taint: TypeAlias = tuple[Slots, bool]  # The tainted slots, and whether states have diverged.


def get_possible_seats(seat: Term) -> frozenset[str]:
    return frozenset([seat.value]) if isinstance(seat, Const) else seat.type.names


def is_in_audience(seat: str, audience: Term | None) -> bool | None:
    """Return whether `seat` is in `audience`, or None if that varies at run time."""
    if audience is None:
        return True
    if isinstance(audience, Const):
        return seat in (audience.value or ())
    return None if seat in audience.type.item.names else False


def is_statement_visible(seat: str, statement: Statement) -> bool | None:
    return can_see(seat, statement.dice_audience) and is_in_audience(seat, statement.audience)


class TaintAnalysis(Dataflow[Taint]):
    """A forward analysis of the slots whose values one seat may not know."""

    def __init__(self, plan: Plan, seat: str, unknown: Slots) -> None:
        self._seat = seat
        self._ambiguous_choices = find_ambiguous_choices(plan)
        slots = (var.slot for var in plan.vars.values())
        self._visible = frozenset(slot for slot in slots if can_see(seat, slot.audience))
        self._partly_visible = frozenset(
            slot for slot in plan.slots if slot.has_per_seat_entries and seat in slot.type.fields
        )
        self._unknown = unknown
        self.ever_tainted: set[Slot] = set(unknown)
        self.informative_statements: dict[
            Statement, Slots
        ] = {}  # Each with the slots tainted there.
        self.observed_slots: set[Slot] = set()
        hidden = unknown.union(var.slot for var in plan.vars.values()) - self._visible
        entry_facts = {
            plan.blocks[block_index]: (hidden if block_index else unknown, False)
            for block_index in plan.entry_indexes
        }
        self._entry_blocks = list(entry_facts)
        super().__init__(find_reachable_blocks(plan)[::-1], entry_facts)
        self.solve()

    def join(self, block: Block, old: Taint, new: Taint, is_back_edge: bool) -> Taint:
        return old[0] | new[0], old[1] or new[1]

    def transfer(self, block: Block, fact: Taint) -> Iterator[tuple[Block, Taint]]:
        tainted, diverged = fact
        for statement in block.statements:
            rolls_dice, is_visible = (
                statement.term.uses.rolls_dice,
                is_statement_visible(self._seat, statement),
            )
            differs = diverged or bool(
                tainted & collect_reads((statement.term, statement.audience))
            )
            is_uncertain = differs or (rolls_dice and not is_visible)
            if is_uncertain and is_visible is not False and (rolls_dice or not statement.slot):
                self.informative_statements[statement] = tainted
            if statement.slot and (is_uncertain or statement.slot in self._unknown):
                tainted |= {statement.slot}
                self.ever_tainted.add(statement.slot)
            elif statement.slot:
                tainted -= {statement.slot}
        varies = bool(tainted & collect_reads(block.get_terminator_terms()))
        if not isinstance(choice := block.terminator, Choice):
            yield from (
                (successor, (tainted, diverged or varies)) for successor in block.get_successors()
            )
            return
        seats = get_possible_seats(choice.seat)
        if seats != {GM}:
            self.observed_slots |= tainted & (self._visible | self._partly_visible)
        if GM in seats:
            diverged |= varies
        else:
            tainted -= self._visible
            # Only the acting seat sees the moves, which identify the current block.
            is_block_known = seats == {self._seat} and block not in self._ambiguous_choices
            diverged = (
                diverged or (bool(tainted) and block in self._ambiguous_choices)
            ) and not is_block_known
        for move in choice.moves:
            args = {param.slot for param in move.params}
            if seats == {self._seat} or is_in_audience(self._seat, move.audience):
                yield move.target, (tainted - args, diverged)
            else:
                self.ever_tainted |= args
                yield move.target, (tainted | args, True)

    def can_legal_moves_differ(self) -> bool:
        """Return whether states indistinguishable to others may offer a player different moves."""
        offered: Counter[tuple[str, str]] = Counter()
        for block, (tainted, diverged) in self.facts.items():
            if not isinstance(choice := block.terminator, Choice):
                continue
            seats = get_possible_seats(choice.seat) - {GM}
            # Everyone sees whose turn it is.
            visible = self._visible | (
                {choice.seat.slot} if isinstance(choice.seat, Load) else set()
            )
            uncertain, reads = tainted - visible, collect_reads(block.get_terminator_terms())
            if seats and uncertain and reads & self._remove_derivable(block, uncertain):
                return True
            offered.update((seat, move.name) for seat in seats for move in choice.moves if diverged)
        return any(count > 1 for count in offered.values())

    def _remove_derivable(self, choice: Block, uncertain: Slots) -> Slots:
        """Return `uncertain` without each `let` that the seat can recompute at `choice`."""
        definitions = {
            statement.slot: statement.term
            for statement in self._available_lets[choice]
            if statement.slot
        }
        while True:
            derived = {
                slot for slot, term in definitions.items() if not term.uses.reads & uncertain
            }
            copied = {
                term.slot
                for slot, term in definitions.items()
                if isinstance(term, Load) and slot not in uncertain
            }
            if uncertain.isdisjoint(derived | copied):
                return uncertain
            uncertain -= derived | copied

    @cached_property
    def _available_lets(self) -> dict[Block, frozenset[Statement]]:
        return _AvailableLets(self.order, dict.fromkeys(self._entry_blocks, frozenset())).solve()

    def can_affect_play(self, live: list[Slots]) -> bool:
        """Return whether the seat may have to choose while a live slot or the block is unknown."""
        return any(
            (tainted - self._visible) & live[block.index]
            or (diverged and block in self._ambiguous_choices)
            for block, (tainted, diverged) in self.facts.items()
            if isinstance(block.terminator, Choice)
            and self._seat in get_possible_seats(block.terminator.seat)
        )


class _AvailableLets(Dataflow[frozenset[Statement]]):
    """Available expressions: the `let`s whose values are still current on every path."""

    def join(
        self, block: Block, old: frozenset[Statement], new: frozenset[Statement], is_back_edge: bool
    ) -> frozenset[Statement]:
        return old & new

    def transfer(
        self, block: Block, fact: frozenset[Statement]
    ) -> Iterator[tuple[Block, frozenset[Statement]]]:
        for statement in block.statements:
            if slot := statement.slot:
                fact = frozenset(
                    definition for definition in fact if slot not in definition.term.uses.reads
                )
                if slot.kind == "let" and not statement.term.uses.rolls_dice:
                    fact |= {statement}
        # A `let` that reads an arg is out of scope before the arg is rebound.
        yield from ((successor, fact) for successor in block.get_successors())
