"""Report each term that exposes a secret to a seat outside its audience."""

from collections.abc import Iterable

from hackdsl.diagnostics import Report, format_list, quote_text
from hackdsl.ir.constructs import strip_range_clamp
from hackdsl.ir.operations import SAME_SEAT, WITHOUT
from hackdsl.ir.passes.secrecy.data_flow import Labels
from hackdsl.ir.passes.secrecy.refusals import iter_refusal_deciders
from hackdsl.ir.passes.secrecy.viewers import ProgramPoint
from hackdsl.ir.plan import Block, Choice, Plan, Refuse, Statement
from hackdsl.ir.slots import Audience, Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    If,
    Load,
    Term,
    make_audience,
    make_none_test,
    make_singleton_list,
)
from hackdsl.ir.types import TEXT
from hackdsl.model.definitions import GM, LocatedString


class LeakChecker:
    """Reports leaks. A `to: me` reused after `me` changes is guarded at run time instead."""

    def __init__(self, plan: Plan, labels: Labels, report: Report) -> None:
        self._plan = plan
        self._labels = labels
        self._viewers = labels.viewers
        self._report = report
        # A saved game must replay even if its moves depend on a secret input, so such a leak is a
        # warning here. It prevents a new encounter from starting.
        self._can_branch_on_secrets = bool(plan.rules.secret_inputs)
        self._audiences = _collect_computed_audiences(labels)

    def check_leaks(self) -> None:
        for statement in self._labels.statements:
            if statement.slot is None:
                self._check_text(statement)
            elif statement.slot.kind == "var":
                self._check_store(statement, statement.slot)
        for choice_block, choice in self._labels.choices.items():
            self._check_choice(choice_block, choice)
        for slot, _, bounds, *_ in self._plan.vars.values():
            seats = (
                self._viewers.seats
                if slot.audience is None or slot.has_per_seat_entries
                else slot.audience
            )
            for bound in bounds or ():
                self._check_visible_term(bound, seats, "range")
        for choice_block, block in iter_refusal_deciders(self._plan):
            self._check_refusal(choice_block, block)
        for name, var in self._plan.rules.vars.items():
            if var.carry and not var.reveals_carry:
                self._check_carry(self._plan.vars[name].slot, var.carry)

    def _check_carry(self, source: Slot, carry: LocatedString) -> None:
        target = self._plan.vars.get(carry.text)
        if target and is_leak(source, target.slot, self._viewers.seats):
            message = (
                f"the secret {quote_text(source.name)} is carried into a var that more seats see"
            )
            hint = f"make {quote_text(carry.text)} secret too"
            self._report.add_error("leaked-secret", carry.span, message, hint)

    def _check_text(self, statement: Statement) -> None:
        audience, recipients = (
            statement.audience,
            self._viewers.resolve_audience(statement.audience, statement),
        )
        for intended in self._check_exposure(
            statement.term, statement, recipients, "in this text", audience
        ):
            assert statement.audience
            others = Apply(WITHOUT, (statement.audience, intended), intended.type, intended.span)
            statement.audience = Apply(
                WITHOUT, (statement.audience, others), statement.audience.type, intended.span
            )
        seats = self._labels.get_label(statement.term, statement)
        if audience is None and seats is not None:
            # Every seat may see it, but an onlooker may not.
            statement.audience = make_audience(seats & self._viewers.seats, statement.span)
            self._labels.audiences[statement] = seats

    def _check_store(self, statement: Statement, var: Slot) -> None:
        context, recipients = (
            f"in the var {quote_text(var.name)}",
            self._labels.audiences[statement],
        )
        for seats, value in self._labels.writes[statement]:
            # The bounds of a var are checked separately.
            self._check_exposure(strip_range_clamp(value), statement, seats, context)
            if self._labels.can_hide_dice(statement) and value.uses.rolls_dice:
                self._require_audience(value, "this hidden roll", recipients, seats, context)

    def _check_choice(self, choice_block: Block, choice: Choice) -> None:
        acting_seat, seat = frozenset([self._labels.acting_seats[choice_block]]) - {GM}, choice.seat
        if self._can_branch_on_secrets:
            self._warn_of_exposure(seat, choice_block, None, "by whose turn it is")
        else:
            self._check_exposure(seat, choice_block, None, "by whose turn it is")
        for move in choice.moves:
            if self._can_branch_on_secrets and move.when:
                context = "by which moves are legal"
                self._warn_of_exposure(move.when, choice_block, acting_seat, context)
            for term in (
                term
                for term in move.iter_legality_terms()
                if not (self._can_branch_on_secrets and term is move.when)
            ):
                for intended in self._check_exposure(
                    term,
                    choice_block,
                    acting_seat,
                    "by which moves are legal",
                    make_singleton_list(seat),
                ):
                    seat = Apply(SAME_SEAT, (seat, intended), seat.type, seat.span)
            for default in (param.default for param in move.params if param.default):
                if GM in seat.type.names:
                    recipients = self._viewers.resolve_audience(move.audience, choice_block)
                    self._check_exposure(
                        default, choice_block, recipients, "when nobody plays the GM", move.audience
                    )
                else:
                    self._check_visible_term(default, seat.type.names, "default")
        # Legal moves cannot be hidden from their seat, so play fails if the seat has changed.
        choice_block.terminator = choice._replace(seat=seat)

    def _check_refusal(self, choice_block: Block, block: Block) -> None:
        acting_seat, seat = (
            frozenset([self._labels.acting_seats[choice_block]]) - {GM},
            self._labels.choices[choice_block].seat,
        )
        if not isinstance(refusal := block.terminator, Refuse):
            context = "by which moves are refused"
            for test in block.get_terminator_terms():
                if self._can_branch_on_secrets:
                    self._warn_of_exposure(test, block, acting_seat, context)
                else:
                    self._check_exposure(
                        test, block, acting_seat, context, make_singleton_list(seat)
                    )
        elif (
            self._viewers.find_unauthorised_seats(
                self._labels.get_label(refusal.text, block), acting_seat
            )
            if self._can_branch_on_secrets
            else self._check_exposure(
                refusal.text, block, acting_seat, "in this refusal", make_singleton_list(seat)
            )
        ):
            text = Const("the rules do not allow that", refusal.text.span, TEXT)
            block.terminator = refusal._replace(text=text)

    def _warn_of_exposure(
        self, term: Term, point: ProgramPoint, recipients: Audience, context: str
    ) -> None:
        label = self._labels.get_label(term, point)
        if unauthorised := self._viewers.find_unauthorised_seats(label, recipients):
            message = f"it is given away to {format_list(sorted(unauthorised), 'and')} {context}"
            self._report.add_warning("leaked-secret", term.span, message)

    def _check_visible_term(self, term: Term, seats: Iterable[str], description: str) -> None:
        """Check a permanently visible `term`, which would leak a secret whenever it changed."""
        labels = (self._labels.slots[slot] for slot in term.uses.reads)
        if not all(label is None or label >= set(seats) for label in labels):
            message = f"a {description} that is in view cannot read a secret"
            hint = "copy it into a public var with `reveal(...)`, and use that"
            self._report.add_error("leaked-secret", term.span, message, hint)

    def _check_exposure(
        self,
        term: Term,
        point: ProgramPoint,
        recipients: Audience,
        context: str,
        audience: Term | None = None,
    ) -> list[Term]:
        """Report leaks in `term`. Return each secret's original audience, if `audience` changed."""
        intended = []
        for slot in sorted(term.uses.tainting_reads, key=lambda slot: slot.index):
            label = self._labels.get_slot_label(slot, term, point)
            if not self._viewers.find_unauthorised_seats(label, recipients):
                continue
            subterms = (inner for inner in term.walk() if slot in inner.uses.tainting_reads)
            if slot.has_per_seat_entries:
                subterms = (
                    inner for inner in subterms if not isinstance(inner, Load) or inner is term
                )
            subterm = min(subterms, key=lambda inner: inner.span.end - inner.span.start)
            description = f"the secret {quote_text(slot.name)}" if slot.name else "a secret"
            if audience and (
                original_audience := self._audiences.get(slot, {}).get(audience.span.text)
            ):
                name = quote_text(audience.span.text)
                message = f"{name} may be another seat by now, and is then not shown {description}"
                hint = (
                    f"use it before the change, or pass it on with {_format_reveal_hint(subterm)}"
                )
                self._report.add_warning("changed-audience", subterm.span, message, hint)
                intended.append(original_audience)
            else:
                self._require_audience(subterm, description, label, recipients, context)
        return intended

    def _require_audience(
        self, term: Term, description: str, label: Audience, recipients: Audience, context: str
    ) -> None:
        if unauthorised := self._viewers.find_unauthorised_seats(label, recipients):
            message = (
                f"{description} is given away to "
                f"{format_list(sorted(unauthorised), 'and')} {context}"
            )
            hint = f"if that is meant, write {_format_reveal_hint(term)}"
            self._report.add_error("leaked-secret", term.span, message, hint)


def _format_reveal_hint(term: Term) -> str:
    return f"`reveal({' '.join(term.span.text.split())[:60]})`"


def _collect_computed_audiences(labels: Labels) -> dict[Slot, dict[str, Term]]:
    """Map each secret with a computed audience to that audience's original value, by
    source text."""
    audiences: dict[Slot, dict[str, Term]] = {}
    for choice in labels.choices.values():
        for move, audience in ((move, move.audience) for move in choice.moves if move.audience):
            texts = [
                term.span.text for term in (audience, choice.seat) if not isinstance(term, Const)
            ]
            saved_slots = [
                statement.slot
                for statement in move.target.statements[:1]
                if statement.slot and statement.span == audience.span
            ]
            seats = _default_to_empty(
                Load(saved_slots[0], audience.span) if saved_slots else audience
            )
            audiences |= {param.slot: dict.fromkeys(texts, seats) for param in move.params}
    for statement in labels.statements:
        if not statement.slot or statement.slot.kind == "var":
            continue
        sources = [
            slot for slot in statement.term.uses.tainting_reads if labels.slots[slot] is not None
        ]
        source_audiences = [audiences.get(slot, {}) for slot in sources]
        if (recipients := statement.audience) and labels.can_hide_dice(statement):
            source_audiences.append(
                {}
                if isinstance(recipients, Const)
                else {recipients.span.text: _default_to_empty(recipients)}
            )
        if source_audiences:
            shared = {
                text: audience
                for text, audience in source_audiences[0].items()
                if all(text in by_text for by_text in source_audiences)
            }
            audiences[statement.slot] = shared
    return audiences


def _default_to_empty(seats: Term) -> Term:
    return If((make_none_test(seats), make_audience((), seats.span), seats), seats.type, seats.span)


def is_leak(source: Slot, target: Slot, seats: frozenset[str]) -> bool:
    """Return whether one of `seats` sees `target` but not `source`."""
    if target.has_per_seat_entries:
        return source.audience is not None and not (
            source.has_per_seat_entries or seats <= source.audience
        )
    recipients = seats if target.audience is None else seats & target.audience
    return source.audience is not None and not recipients <= source.audience
