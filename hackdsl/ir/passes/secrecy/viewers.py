"""Identify viewers: the seats, and computed seats such as `me`.

A computed seat is identified by value numbering, so each assignment to `me` creates a new viewer.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TypeAlias

from hackdsl.ir.constructs import as_list
from hackdsl.ir.graphs import compute_predecessors
from hackdsl.ir.plan import Block, Choice, Plan, Statement, collect_statements, compute_postorder
from hackdsl.ir.slots import Audience, Slot
from hackdsl.ir.subgames import find_preserved_slots
from hackdsl.ir.terms import Const, Load, Reveal, Term, collect_reads
from hackdsl.model.definitions import GM

# Just before a statement, or at a block's terminator.
ProgramPoint: TypeAlias = Statement | Block
# The version number of each slot since the state began.
_Versions: TypeAlias = dict[Slot, int]
_SINGLE_ASSIGNMENT_KINDS = ("let", "arg")


def intersect_audiences(audiences: Iterable[Audience]) -> Audience:
    """Return the intersection of `audiences`, where None is everyone."""
    common = None
    for audience in audiences:
        if audience is not None:
            common = audience if common is None else common & audience
    return common


class Viewers:
    def __init__(self, plan: Plan, order: Sequence[Block]) -> None:
        """`order` is a reverse postorder of the blocks."""
        self.seats = frozenset(plan.rules.seats)
        self.computed_seats: dict[str, frozenset[str]] = {}  # Each with its possible seats.
        self._numbers: dict[object, str] = {}
        self._copies: dict[Slot, str] = {}
        self._definitions = {
            statement.slot: statement
            for statement in collect_statements(order)
            if statement.slot
            and statement.slot.kind == "let"
            and not statement.term.uses.rolls_dice
        }
        tracked = set(collect_reads(_iter_seat_terms(plan, order)))
        for slot in reversed(self._definitions):
            if slot in tracked:
                tracked |= self._definitions[slot].term.uses.reads
        option_slots = [
            slot for slot in plan.slots if slot in tracked and slot.type.kind == "option"
        ]
        self._globals = [slot for slot in option_slots if slot.kind in ("var", "input")]
        mutable_slots = tracked - self._definitions.keys()
        self._versions = _compute_versions(plan, order, mutable_slots.union(option_slots))
        for slot, statement in self._definitions.items():
            if slot in tracked:
                self._copies[slot] = self.number_value(statement.term, statement)

    def number_value(
        self, term: Term, point: ProgramPoint, args: Mapping[Slot, str] | None = None
    ) -> str:
        """Return an ID that is equal for provably equal terms.

        `args` has IDs for function slots.
        """
        match term:
            case Const(str(seat)):
                return seat
            case Load(slot) if value_number := (args or {}).get(slot) or self._copies.get(slot):
                return value_number
            case Load(slot):
                return self._intern_value((slot.name, self._versions.get(point, {}).get(slot, 0)))
            case Reveal((inner,)):
                return self.number_value(inner, point, args)
        arg_numbers = tuple([self.number_value(arg, point, args) for arg in term.args])
        indirect_reads = term.uses.reads - collect_reads(term.args)
        loads = frozenset(
            self.number_value(Load(slot, term.span), point, args) for slot in indirect_reads
        )
        roll_identity = term if term.rolls_directly else None
        return self._intern_value((type(term), term.payload, arg_numbers, loads, roll_identity))

    def _intern_value(self, value: object) -> str:
        # A seat name cannot contain a newline, so these IDs never collide with one.
        return self._numbers.setdefault(value, f"\n{len(self._numbers)}")

    def resolve_audience(self, audience: Term | None, point: ProgramPoint) -> Audience:
        """Return the viewers in `audience`, a term for a list of seats."""
        match audience:
            case None:
                return None
            case Const(seats):
                return self.seats.intersection(seats if isinstance(seats, tuple) else ())
            case Load(slot) if slot in self._definitions:
                return self.resolve_audience(self._definitions[slot].term, self._definitions[slot])
            case _ if (items := as_list(audience)) is not None:
                return frozenset(self.resolve_seat(item, point) for item in items) - {GM}
        return frozenset(
            [
                self._register_computed_seat(
                    self.number_value(audience, point), audience.type.item.names
                )
            ]
        )

    def resolve_seat(self, term: Term, point: ProgramPoint) -> str:
        if len(term.type.names) == 1:
            return min(term.type.names)
        return self._register_computed_seat(self.number_value(term, point), term.type.names)

    def _register_computed_seat(self, name: str, seats: frozenset[str]) -> str:
        if name not in self.seats and name != GM:
            self.computed_seats[name] = self.computed_seats.get(name, frozenset()) | seats - {GM}
        return name

    def widen_audience(self, audience: Audience) -> Audience:
        """Add each computed seat whose possible values are all in `audience`."""
        if audience is None or not self.computed_seats:
            return audience
        return audience.union(
            name for name, seats in self.computed_seats.items() if seats <= audience
        )

    def find_unauthorised_seats(self, label: Audience, recipients: Audience) -> frozenset[str]:
        """Return the seats that may be among `recipients` but are not in `label`."""
        if label is None:
            return frozenset()
        viewers = (self.seats if recipients is None else recipients) - label
        return (
            frozenset(
                seat for viewer in viewers for seat in self.computed_seats.get(viewer, [viewer])
            )
            - label
        )

    def iter_seat_loads(self, point: ProgramPoint) -> Iterator[tuple[str, Term]]:
        """Yield the viewer ID and a load of each slot that may hold a seat at `point`."""
        versions = self._versions.get(point, {})
        for slot in [*versions, *self._globals]:
            if slot.type.kind == "option":
                yield self.number_value(load := Load(slot, slot.span), point), load


def _iter_seat_terms(plan: Plan, order: Sequence[Block]) -> Iterator[Term | None]:
    """Yield the terms that may compute a seat."""
    per_seat_slots = {slot for slot in plan.slots if slot.has_per_seat_entries}
    for block in order:
        if per_seat_slots:
            terms = [
                *(statement.term for statement in block.statements),
                *block.get_terminator_terms(),
            ]
            yield from (term for term in terms if not per_seat_slots.isdisjoint(term.uses.reads))
        yield from [statement.audience for statement in block.statements]
        if isinstance(block.terminator, Choice):
            yield block.terminator.seat
            yield from (move.audience for move in block.terminator.moves)


def _compute_versions(
    plan: Plan, order: Sequence[Block], tracked: set[Slot]
) -> dict[ProgramPoint, _Versions]:
    """Compute SSA-style versions of the `tracked` slots, iterating to find writes in loops."""
    if not tracked:
        return {}
    named_blocks, preserved = set(plan.named_blocks.values()), find_preserved_slots(plan)
    if preserved:
        # Visit each choice of a subgame after its state's step, whether or not it is resumed.
        order = compute_postorder(
            *plan.blocks,
            get_successors=lambda block: () if block in preserved else block.get_successors(),
        )[::-1]
    ranks = {block: rank for rank, block in enumerate(order)}
    predecessors = compute_predecessors(order, Block.get_successors)
    # A choice may be resumed by a later call, which assigns the seats of its subgame again.
    loop_writes: dict[Block, set[Slot]] = {}
    for subgame in plan.subgames.values():
        for block in subgame.resume_blocks:
            for gate in block.get_successors():
                loop_writes[gate] = tracked & (subgame.slots - preserved[block])
    while True:
        versions: dict[ProgramPoint, _Versions] = {}
        entry_versions: dict[Block, _Versions] = {}
        for block in order:
            incoming = [
                versions[predecessor]
                for predecessor in predecessors[block]
                if predecessor in versions and block not in named_blocks
                if predecessor not in preserved
            ]
            incoming += [
                _restore_versions(versions[predecessor], incoming[0], preserved[predecessor])
                for predecessor in predecessors[block]
                if incoming and predecessor in versions and predecessor in preserved
            ]
            current = entry_versions[block] = _merge_versions(
                incoming, loop_writes.get(block, set())
            )
            for statement in block.statements:
                versions[statement] = current
                current = _merge_versions([current], tracked & {statement.slot})
            versions[block] = _merge_versions([current], block.arg_slots & tracked)
        new_loop_writes = [
            (block, slot)
            for block in order
            for predecessor in predecessors[block]
            if ranks[predecessor] >= ranks[block] and block not in named_blocks
            for slot, version in versions[predecessor].items()
            if version != entry_versions[block].get(slot) and slot not in loop_writes.get(block, ())
            if slot.kind not in _SINGLE_ASSIGNMENT_KINDS
            if slot not in preserved.get(predecessor, ())
        ]
        if not new_loop_writes:
            return versions
        for block, slot in new_loop_writes:
            loop_writes.setdefault(block, set()).add(slot)


def _restore_versions(resuming: _Versions, suspended: _Versions, slots: Set[Slot]) -> _Versions:
    """Return `resuming`, with the versions of `slots` that they had when `suspended`."""
    restored = {slot: version for slot, version in suspended.items() if slot in slots}
    return {slot: version for slot, version in resuming.items() if slot not in slots} | restored


def _merge_versions(incoming: list[_Versions], changed: set[Slot]) -> _Versions:
    first = incoming[0] if incoming else {}
    differing = {slot for versions in incoming[1:] for slot, _ in versions.items() ^ first.items()}
    if not (changed or differing):
        return first
    # A single-assignment slot is out of scope unless every incoming path assigns it.
    out_of_scope = {slot for slot in differing if slot.kind in _SINGLE_ASSIGNMENT_KINDS}
    first = {slot: version for slot, version in first.items() if slot not in out_of_scope}
    latest = max((version for versions in incoming for version in versions.values()), default=0)
    return first | dict.fromkeys(
        sorted(changed | differing - out_of_scope, key=lambda slot: slot.index), latest + 1
    )
