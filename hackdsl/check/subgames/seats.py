"""Rewrite a subgame's plan so that the host's seats choose, and are its audiences.

The subgame's values keep its own seat names. They are mapped only where a seat acts or sees.
"""

from collections.abc import Iterator, Mapping

from hackdsl.check.context import CheckContext
from hackdsl.check.subgames.entries import EntryRenaming
from hackdsl.check.subgames.instance import SubgameInstance
from hackdsl.diagnostics import quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.constructs import as_announcement, as_list
from hackdsl.ir.plan import Choice, Plan, Statement, collect_statements
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    Each,
    Load,
    MakeRecord,
    Term,
    make_literal,
    make_option,
    make_option_list,
)
from hackdsl.model.definitions import GM
from hackdsl.values import Record


class SeatMapper:
    def __init__(
        self, context: CheckContext, instance: SubgameInstance, seats: Mapping[str, Term]
    ) -> None:
        """`seats` has, for each seat of `instance`, a constant or a load of the host's seat."""
        self._context = context
        self._instance = instance
        self._seats = {**seats, GM: make_option(GM, instance.definition.span)}
        self._constants = {
            name: term.value for name, term in self._seats.items() if isinstance(term, Const)
        }
        self._audience_slots: set[Slot] = set()
        self.entry_renamings: list[EntryRenaming] = []  # To apply once the host's plan is complete.

    def rewrite_plan(self) -> None:
        plan = self._instance.plan
        if all(self._constants.get(name) == name for name in self._seats):
            return
        for name, var in plan.vars.items():
            self._map_secret(name, var.slot)
        statements = list(_iter_all_statements(plan))
        audiences = (statement.audience for statement in statements)
        self._audience_slots = {
            audience.slot
            for audience in audiences
            if isinstance(audience, Load) and not audience.slot.name
        }
        for statement in statements:
            if statement.slot and statement.slot in self._audience_slots:
                statement.term = self._map_seat_list(statement.term)
                statement.slot.type = statement.term.type
            elif args := as_announcement(statement.term):
                statement.term = statement.term.with_args((self._map_seat(args[0]), *args[1:]))
            statement.audience = statement.audience and self._map_seat_list(statement.audience)
        for block in plan.blocks:
            if isinstance(choice := block.terminator, Choice):
                moves = [
                    move._replace(audience=move.audience and self._map_seat_list(move.audience))
                    for move in choice.moves
                ]
                choice = choice._replace(seat=self._map_seat(choice.seat), moves=moves)
                if choice.is_for_gm:
                    choice = choice._replace(moves=[move._replace(ratings={}) for move in moves])
                block.terminator = choice

    def _map_secret(self, name: str, slot: Slot) -> None:
        slot.has_per_seat_entries &= bool(self._instance.call_sites)  # Else it has no players.
        keys = list(slot.type.fields) if slot.has_per_seat_entries else []
        for seat in (*sorted(slot.audience or ()), *keys):
            if seat in self._seats and seat not in self._constants:
                self._report_secret(name, slot, seat, "so one fixed seat must play it")
                return
        if slot.audience:
            slot.audience = frozenset(self._constants[seat] for seat in slot.audience) - {GM}
        names = {key: self._constants.get(key, key) for key in keys}
        for key, new_name in names.items():
            if key != new_name and list(names.values()).count(new_name) > 1:
                self._report_secret(name, slot, key, "so it cannot share its player with another")
                return
        if list(names.values()) != keys:
            self.entry_renamings.append(EntryRenaming(slot, names, self._map_seat))

    def _report_secret(self, name: str, slot: Slot, seat: str, requirement: str) -> None:
        message = (
            f"the secret {quote_text(name)} ({slot.span.format_location()}) "
            f"is shown to {quote_text(seat)}, {requirement}"
        )
        hint = "give each player a subgame of their own"
        self._context.report_error("leaked-secret", self._seats[seat].span, message, hint)

    def _map_seat(self, seat: Term) -> Term:
        targets = {
            name: self._seats.get(name) or make_option(name, seat.span)
            for name in sorted(seat.type.names)
        }
        if len(targets) == 1:
            (target,) = targets.values()
            if isinstance(target, Const):
                return make_option(target.value, seat.span)
            return target
        if all(term.type.names == {name} for name, term in targets.items()):
            return seat
        seat_type = types.make_option_type(
            name for term in targets.values() for name in term.type.names
        )
        record_type = types.make_record_type(dict.fromkeys(targets, seat_type))
        record: Term = MakeRecord(tuple(targets), list(targets.values()), record_type, seat.span)
        if not record.uses.reads:
            fields = {name: min(term.type.names) for name, term in targets.items()}
            record = Const(Record.from_fields(fields), seat.span, record_type)
        return Apply(ops.ENTRY, (record, seat), seat_type, seat.span)

    def _map_seat_list(self, seats: Term) -> Term:
        span = seats.span
        if isinstance(seats, Load) and seats.slot in self._audience_slots:
            return Load(seats.slot, span)  # Its store is mapped.
        if isinstance(seats, Const):
            items = [self._map_seat(make_option(name, span)) for name in seats.value or ()]
        elif (list_items := as_list(seats)) is not None:
            items = [self._map_seat(item) for item in list_items]
        elif isinstance(seats, Apply) and seats.op is ops.CONCAT:
            args = [self._map_seat_list(arg) for arg in seats.args]
            names = (name for arg in args for name in arg.type.item.names)
            return Apply(
                ops.CONCAT, args, types.make_list_type(types.make_option_type(names)), span
            )
        else:
            slot = self._context.create_slot("", "local", seats.type.item, span)
            item = self._map_seat(Load(slot, span))
            list_type = types.make_list_type(item.type)
            return Each(slot, (seats, make_literal(True, span), item), list_type, span)
        if all(isinstance(item, Const) for item in items):
            return make_option_list(dict.fromkeys(min(item.type.names) for item in items), span)
        item_type = types.make_option_type(name for item in items for name in item.type.names)
        return Apply(ops.LIST, items, types.make_list_type(item_type), span)


def _iter_all_statements(plan: Plan) -> Iterator[Statement]:
    yield from collect_statements(plan.blocks)
    for block in plan.blocks:
        yield from filter(None, (block.test, block.explanation))
