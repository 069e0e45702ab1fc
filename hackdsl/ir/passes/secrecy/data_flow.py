"""Propagate secrecy labels forwards into each `let`, and backwards to the dice."""

from collections.abc import Mapping, Sequence

from hackdsl.ir.constructs import as_announcement, as_entry, match_entry_update
from hackdsl.ir.passes.secrecy.viewers import ProgramPoint, Viewers, intersect_audiences
from hackdsl.ir.plan import Block, Choice, Plan, Statement, collect_statements
from hackdsl.ir.slots import Audience, Slot, Slots
from hackdsl.ir.terms import Call, Load, Lookup, MakeRecord, Reveal, Term

EMPTY_AUDIENCE: frozenset[str] = frozenset()


class Labels:
    """The audience that may know each value, derived from the declared secrets."""

    def __init__(self, plan: Plan, order: Sequence[Block]) -> None:
        self.viewers = viewers = Viewers(plan, order)
        self.statements = collect_statements(order)
        self.choices = {
            block: block.terminator for block in order if isinstance(block.terminator, Choice)
        }
        self.acting_seats = {
            block: viewers.resolve_seat(choice.seat, block)
            for block, choice in self.choices.items()
        }
        audiences = {
            statement: viewers.resolve_audience(statement.audience, statement)
            for statement in self.statements
        }
        self.writes = {
            statement: self._collect_writes(statement)
            for statement in self.statements
            if statement.slot
        }
        moves = {
            move.target: (
                move,
                viewers.resolve_audience(move.audience, block),
                self.acting_seats[block],
            )
            for block, choice in self.choices.items()
            for move in choice.moves
        }
        # The moves of a `together` state are announced later, when they run. Keyed by block.
        self.announcements = {
            block: statement
            for block in order
            for statement in block.statements
            if as_announcement(statement.term)
        }
        # All computed seats are now registered, so audiences can be widened to include them.
        self.audiences = {
            statement: viewers.widen_audience(seats) for statement, seats in audiences.items()
        }
        self.slots: dict[Slot, Audience] = {
            slot: viewers.widen_audience(slot.audience) for slot in plan.slots
        }
        self.moves: dict[Block, Audience] = {}  # Keyed by target block.
        for target, (move, seats, acting_seat) in moves.items():
            self.moves[target] = (
                None if seats is None else viewers.widen_audience(seats | {acting_seat})
            )
            self.slots |= {param.slot: self.moves[target] for param in move.params}
        self._per_seat_slots = {slot for slot in plan.slots if slot.has_per_seat_entries}
        self._call_cache: dict[object, Audience] = {}
        self.dice: dict[Statement, Audience] = {}
        self._propagate_backwards()
        while self._propagate_forwards():
            pass

    def _collect_writes(self, statement: Statement) -> list[tuple[Audience, Term]]:
        """Return each value that `statement` stores, with the audience that will see it."""
        slot, resolve_seat = statement.slot, self.viewers.resolve_seat
        assert slot
        if not slot.has_per_seat_entries:
            return [(slot.audience, statement.term)]
        if update := match_entry_update(slot, term := statement.term):
            owner = frozenset([resolve_seat(update[0], statement)])
            return [(owner, value) for value in update]
        if isinstance(term, MakeRecord):
            return [
                (frozenset([name]), value)
                for name, value in zip(term.names, term.args, strict=True)
            ]
        return [(self.viewers.seats, statement.term)]

    def get_target_audience(self, statement: Statement) -> Audience:
        """Return the audience that sees everything that `statement` says or stores in a var."""
        if statement.slot is None:
            return self.audiences[statement]
        owners = intersect_audiences(seats for seats, _ in self.writes[statement])
        writes_all_entries = statement.slot.has_per_seat_entries and owners == self.viewers.seats
        return EMPTY_AUDIENCE if writes_all_entries else self.viewers.widen_audience(owners)

    def can_hide_dice(self, statement: Statement) -> bool:
        """Return whether `statement` rolls outside `reveal`.

        In a secret's initialiser, one `reveal` shows the dice only to the var's audience, and a
        second one around it shows them to all.
        """
        if not statement.term.uses.rolls_dice:
            return False
        is_secret_initialiser = (
            statement.assigns_start and self.get_target_audience(statement) is not None
        )
        return has_unrevealed_roll(statement.term, 2 if is_secret_initialiser else 1)

    def _propagate_backwards(self) -> None:
        sink_audiences: dict[Slot, Audience] = {}
        for statement in reversed(self.statements):
            if slot := statement.slot:
                seats = (
                    self.get_target_audience(statement)
                    if slot.kind == "var"
                    else sink_audiences.get(slot)
                )
                self.dice[statement] = seats if self.can_hide_dice(statement) else None
                for source in statement.term.uses.tainting_reads if seats is not None else ():
                    if source.kind in ("let", "local"):
                        sink_audiences[source] = intersect_audiences(
                            (seats, sink_audiences.get(source))
                        )

    def _propagate_forwards(self) -> bool:
        """Run one forward pass. Return whether the label of a multiply assigned slot changed."""
        changed = False
        for statement in self.statements:
            term, slot = statement.term, statement.slot
            if term.uses.control_dependencies:
                control_label = self._meet_slot_labels(
                    term.uses.control_dependencies, term, statement, False
                )
                self.dice[statement] = intersect_audiences((self.dice[statement], control_label))
            if slot and slot.kind != "var":
                audiences = [self.slots[slot], self.get_label(term, statement)]
                if self.can_hide_dice(statement):
                    audiences += [self.dice[statement], self.audiences[statement]]
                changed |= (
                    slot.kind == "local" and intersect_audiences(audiences) != self.slots[slot]
                )
                self.slots[slot] = intersect_audiences(audiences)
        return changed

    def get_label(self, term: Term, point: ProgramPoint) -> Audience:
        """Return the audience that may know the value of `term`, ignoring its dice."""
        return self._meet_slot_labels(term.uses.tainting_reads, term, point, False)

    def get_full_label(self, term: Term, point: ProgramPoint) -> Audience:
        """Return the audience that may know every value that `term` reads, even inside `reveal`."""
        return self._meet_slot_labels(term.uses.reads, term, point, True)

    def get_slot_label(self, slot: Slot, term: Term, point: ProgramPoint) -> Audience:
        """Return the audience that may know the part of `slot` that `term` exposes."""
        return (
            self._find_entry_owners(term, point, {}, False)
            if slot.has_per_seat_entries
            else self.slots[slot]
        )

    def _meet_slot_labels(
        self, slots: Slots, term: Term, point: ProgramPoint, includes_revealed: bool
    ) -> Audience:
        if self._per_seat_slots.isdisjoint(slots):
            return intersect_audiences(map(self.slots.__getitem__, slots))
        slot_labels = [self.slots[slot] for slot in slots - self._per_seat_slots]
        return intersect_audiences(
            [*slot_labels, self._find_entry_owners(term, point, {}, includes_revealed)]
        )

    def _find_entry_owners(
        self, term: Term, point: ProgramPoint, args: Mapping[Slot, str], includes_revealed: bool
    ) -> Audience:
        """Return the audience of the entries that `term` reads from vars with per-seat entries."""
        if self._per_seat_slots.isdisjoint(term.uses.reads):
            return None
        owners: Audience = None
        subterms = term.args
        match as_entry(term) or term:
            case Reveal() if not includes_revealed:
                return None
            case (Load(slot), key) if slot.has_per_seat_entries:
                is_fixed = len(key.type.names) == 1
                owners = (
                    key.type.names
                    if is_fixed
                    else frozenset([self.viewers.number_value(key, point, args)])
                )
                subterms = (key,)
            case Call() as call:
                owners = self._find_entry_owners_in_call(call, point, args, includes_revealed)
            case Load():
                owners = EMPTY_AUDIENCE
            case Lookup(table) if self._per_seat_slots & table.uses.reads:
                owners = EMPTY_AUDIENCE
        return intersect_audiences(
            [
                owners,
                *(
                    self._find_entry_owners(subterm, point, args, includes_revealed)
                    for subterm in subterms
                ),
            ]
        )

    def _find_entry_owners_in_call(
        self,
        call: Call,
        point: ProgramPoint,
        outer_args: Mapping[Slot, str],
        includes_revealed: bool,
    ) -> Audience:
        function, number_value = call.function, self.viewers.number_value
        names = tuple([number_value(arg, point, outer_args) for arg in call.args])
        key = function, point, names, includes_revealed
        if key not in self._call_cache:
            args = dict(zip(function.params, names, strict=True))
            for slot, term in function.lets:
                args[slot] = number_value(term, point, args)
            terms = [function.value, *(term for _, term in function.lets)]
            is_exposed = includes_revealed or self._per_seat_slots & function.uses.tainting_reads
            owners = (
                self._find_entry_owners(term, point, args, includes_revealed)
                for term in terms
                if is_exposed
            )
            self._call_cache[key] = intersect_audiences(owners)
        return self._call_cache[key]


def has_unrevealed_roll(term: Term, reveal_count: int = 1) -> bool:
    """Return whether `term` has a roll that is not inside `reveal_count` nested `reveal` calls."""
    reveal_count -= isinstance(term, Reveal)
    if not reveal_count or not term.uses.rolls_dice:
        return False
    return term.rolls_directly or any(has_unrevealed_roll(arg, reveal_count) for arg in term.args)
