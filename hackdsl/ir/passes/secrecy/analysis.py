"""The secrecy pass: label secrets, report leaks, and narrow the audience of each roll and move."""

from collections.abc import Callable, Hashable

from hackdsl import limits
from hackdsl.diagnostics import Report, quote_text
from hackdsl.ir.passes.secrecy.copies import hide_copies_and_label
from hackdsl.ir.passes.secrecy.knowledge import SharedAnalysis, ViewerKnowledge
from hackdsl.ir.passes.secrecy.leaks import LeakChecker
from hackdsl.ir.passes.secrecy.viewers import ProgramPoint, intersect_audiences
from hackdsl.ir.plan import (
    Block,
    Choice,
    Move,
    Plan,
    Statement,
    collect_statements,
    compute_postorder,
)
from hackdsl.ir.slots import Audience, Slot, Slots, can_see
from hackdsl.ir.terms import Const, Term, make_audience, make_singleton_list


def analyse_secrecy(plan: Plan, report: Report) -> None:
    """Set the audiences in `plan` in place, and add leaks to `report`. May raise LimitError."""
    for name in plan.rules.seats_only:
        (plan.inputs.get(name) or plan.vars[name])[0].audience = frozenset(plan.rules.seats)
    audiences = [statement.audience for statement in collect_statements(plan.blocks)]
    audiences += [move.audience for block in plan.blocks for move in block.moves]
    has_secrets = plan.rules.secret_inputs or any(slot.audience is not None for slot in plan.slots)
    if not (has_secrets or any(audiences)):
        return
    order, work = compute_postorder(*plan.blocks)[::-1], 0

    def charge_work(units: int) -> None:
        nonlocal work
        work += units
        limits.SECRECY_WORK.check(work, plan.rules.span)

    labels = hide_copies_and_label(plan, order, charge_work)
    LeakChecker(plan, labels, report).check_leaks()
    _AudienceNarrower(SharedAnalysis(plan, order, labels, charge_work), report).narrow_audiences()


class _AudienceNarrower:
    def __init__(self, shared: SharedAnalysis, report: Report) -> None:
        self._shared = shared
        self._labels = labels = shared.labels
        self._viewers = labels.viewers
        self._report = report
        declared = [*labels.slots.values(), *labels.moves.values(), *labels.dice.values()]
        declared += [*shared.audiences.values(), *shared.test_labels.values()]
        declared += [choice.seat.type.names for choice in labels.choices.values()]
        distinct = {
            *declared,
            *(frozenset([acting_seat]) for acting_seat in labels.acting_seats.values()),
        }
        # Viewers that are in all the same audiences share one analysis.
        groups: dict[Hashable, list[str | None]] = {}
        for viewer in (None, *sorted(self._viewers.seats), *self._viewers.computed_seats):
            groups.setdefault(
                tuple([can_see(viewer, audience) for audience in distinct]), []
            ).append(viewer)
        self._groups = {ViewerKnowledge(shared, group[0]): group for group in groups.values()}
        self._onlooker = next(iter(self._groups))
        self._unknown = set[Slot]().union(
            *(knowledge.unknown for knowledge in self._groups)
        )  # To any viewer.
        # The viewers that may know that a block runs, if not everyone.
        self._block_audiences = {
            block: self._find_block_audience(block)
            for knowledge in self._groups
            for block in knowledge.control_dependence.dependent | knowledge.hidden_moves
        }

    def _select_viewers(self, predicate: Callable[[ViewerKnowledge], bool]) -> Audience:
        if all(map(predicate, self._groups)):
            return None
        groups = (group for knowledge, group in self._groups.items() if predicate(knowledge))
        return frozenset(viewer for group in groups for viewer in group if viewer)

    def _find_slot_audience(self, slots: Slots) -> Audience:
        if self._unknown.isdisjoint(slots):
            return None
        return self._select_viewers(lambda knowledge: knowledge.unknown.isdisjoint(slots))

    def _filter_seats(self, viewers: Audience) -> Audience:
        return None if viewers is None else viewers & self._viewers.seats

    def narrow_audiences(self) -> None:
        for var in self._shared.plan.vars.values():
            var.slot.is_inferable = var.slot.audience is not None
        for block in self._shared.order:
            self._narrow_block(block)
            for statement in block.statements:
                self._narrow_statement(block, statement)
            if test := block.test:
                audience = self._viewers.resolve_audience(test.audience, block)
                self._set_trace_audience(block, test, block, self._viewers.widen_audience(audience))
            elif isinstance(choice := block.terminator, Choice):
                moves = [self._narrow_move(block, move) for move in choice.moves]
                block.terminator = choice._replace(moves=moves)
        for slot, label in self._labels.slots.items():
            if slot.kind not in ("var", "input"):
                informed = self._find_slot_audience(frozenset([slot]))
                slot.audience = self._filter_seats(intersect_audiences((label, informed)))

    def _narrow_block(self, block: Block) -> None:
        viewers = self._block_audiences.get(block)
        entry = block.statements[0] if block.statements else block
        block.trace_audience = (
            None if viewers is None else self._build_audience_term(entry, viewers)
        )
        announcement = self._labels.announcements.get(block)
        if announcement and (viewers := self._find_move_audience(block)) is not None:
            seats = viewers | announcement.term.args[0].type.names
            announcement.audience = self._narrow_audience(
                announcement.audience, announcement, seats
            )

    def _find_move_audience(self, target: Block) -> Audience:
        return self._select_viewers(lambda knowledge: target not in knowledge.hidden_moves)

    def _find_block_audience(self, block: Block) -> Audience:
        viewers = self._select_viewers(
            lambda knowledge: (
                not (
                    block in knowledge.control_dependence.dependent
                    or block in knowledge.hidden_moves
                )
            )
        )
        return self._restrict_to_state(block, viewers)

    def _build_audience_term(self, point: ProgramPoint, viewers: frozenset[str]) -> Term:
        seats = make_audience(viewers & self._viewers.seats, self._shared.plan.rules.span)
        return self._find_computed_seat(point, viewers) or seats

    def _narrow_audience(
        self, audience_term: Term | None, point: ProgramPoint, viewers: frozenset[str]
    ) -> Term:
        """Return `audience_term` restricted to those who are definitely among `viewers`."""
        audience = self._viewers.resolve_audience(audience_term, point)
        if audience_term and audience is not None and audience <= viewers:
            return audience_term
        return self._build_audience_term(point, viewers if audience is None else viewers & audience)

    def _narrow_statement(self, block: Block, statement: Statement) -> None:
        labels, slot, dice_audience = self._labels, statement.slot, None
        if statement.term.uses.rolls_dice:
            dice_viewers = self._select_viewers(
                lambda knowledge: statement not in knowledge.hidden_dice
            )
            dice_audience = intersect_audiences(
                (labels.dice[statement], self._restrict_to_state(block, dice_viewers))
            )
        label = labels.slots[slot] if slot else None
        if slot and slot.kind == "var":
            slot.is_inferable = slot.is_inferable and self._is_inferable(block, statement)
            label = labels.get_target_audience(statement)
        self._set_trace_audience(
            block,
            statement,
            statement,
            intersect_audiences((labels.audiences[statement], dice_audience, label)),
        )
        audience = self._viewers.resolve_audience(statement.audience, statement)
        if dice_audience is None or (audience is not None and audience <= dice_audience):
            return
        if audience is None and (seat := self._find_computed_seat(statement, dice_audience)):
            statement.audience = seat
        else:
            statement.dice_audience = self._filter_seats(dice_audience)

    def _is_inferable(self, block: Block, statement: Statement) -> bool:
        """Return whether `statement` publicly stores an empty value or one built from public
        values.
        """
        term = statement.term
        is_literal = not term.uses.reads and not (isinstance(term, Const) and not term.value)
        audiences = (
            self._labels.get_full_label(term, statement),
            self._find_slot_audience(term.uses.reads),
        )
        is_public = (
            intersect_audiences(
                [*audiences, self._block_audiences.get(block), self._labels.audiences[statement]]
            )
            is None
        )
        return is_public and not (is_literal or term.uses.rolls_dice)

    def _restrict_to_state(self, block: Block, viewers: Audience) -> Audience:
        """Drop computed seats from `viewers` in a later state, where `me` may be another seat."""
        is_later_state = block in self._onlooker.control_dependence.later_state_blocks
        return (
            self._viewers.widen_audience(self._filter_seats(viewers)) if is_later_state else viewers
        )

    def _find_computed_seat(self, point: ProgramPoint, viewers: frozenset[str]) -> Term | None:
        """Return an audience term for the only seat in `viewers`, if it is a computed seat."""
        if not viewers or self._filter_seats(viewers):
            return None
        return next(
            (
                make_singleton_list(load)
                for name, load in self._viewers.iter_seat_loads(point)
                if name in viewers
            ),
            None,
        )

    def _set_trace_audience(
        self, block: Block, statement: Statement, point: ProgramPoint, outer_audience: Audience
    ) -> None:
        """Record who may know that `statement` runs, and every value that it reads."""
        value_audience = self._labels.get_full_label(statement.term, point)
        inferred = self._restrict_to_state(
            block, self._find_slot_audience(statement.term.uses.reads)
        )
        if (
            viewers := intersect_audiences(
                (outer_audience, value_audience, inferred, self._block_audiences.get(block))
            )
        ) is not None:
            statement.trace_audience = self._narrow_audience(statement.audience, point, viewers)

    def _narrow_move(self, block: Block, move: Move) -> Move:
        acting_seat = self._labels.acting_seats[block]
        for rating in move.ratings.values():
            informed = self._find_slot_audience(rating.uses.reads)
            if not can_see(
                acting_seat,
                intersect_audiences((informed, self._labels.get_full_label(rating, block))),
            ):
                message = f"this rating of {quote_text(move.name)} reads what its seat cannot see"
                hint = "tactics are a player's habits, so they may read only what that player knows"
                # As in `LeakChecker`, a saved game with a secret input must still replay.
                is_warning = bool(self._shared.plan.rules.secret_inputs)
                report = self._report.add_warning if is_warning else self._report.add_error
                report("leaked-secret", rating.span, message, hint)
        viewers = self._find_move_audience(move.target)
        return (
            move
            if viewers is None
            else move._replace(audience=self._narrow_audience(move.audience, block, viewers))
        )
