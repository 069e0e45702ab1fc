"""Find what must be hidden from one viewer, in addition to the declared secrets."""

from collections.abc import Callable, Hashable, Sequence, Set
from functools import cached_property

from hackdsl.diagnostics import Span
from hackdsl.ir.passes.secrecy.control_flow import ControlDependence
from hackdsl.ir.passes.secrecy.data_flow import Labels
from hackdsl.ir.passes.secrecy.effects import Effects, ValueNumbering
from hackdsl.ir.plan import Block, Branch, Choice, Plan, Statement, Switch
from hackdsl.ir.slots import Slot, can_see
from hackdsl.ir.subgames import iter_rules
from hackdsl.ir.terms import Load


class SharedAnalysis:
    """The analysis results that are shared between viewers."""

    def __init__(
        self, plan: Plan, order: Sequence[Block], labels: Labels, charge_work: Callable[[int], None]
    ) -> None:
        self.plan = plan
        self.order = order
        self.labels = labels
        self.charge_work = charge_work
        # Each `once` is tested along every path, so it does not distinguish between paths.
        once_spans = [
            outcome.once.span
            for rules in iter_rules(plan)
            for outcome in rules.outcomes.values()
            if outcome.once
        ]
        self.successors = {
            block: block.get_successors()[_is_test_within(block, once_spans) :]
            for block in reversed(order)
        }
        self.numbering = ValueNumbering(labels.statements)
        self.audiences = {
            statement: labels.get_target_audience(statement)
            for statement in labels.statements
            if not statement.slot or statement.slot.kind == "var"
        }
        self.audiences |= {
            statement: labels.audiences[statement]
            for statement in labels.statements
            if statement.term.uses.rolls_dice and not labels.can_hide_dice(statement)
        }
        for statement in labels.announcements.values():
            del self.audiences[statement]
        self.test_labels = {
            block: labels.get_label(test.term, block) for block in order if (test := block.test)
        }
        self._public: dict[Statement, Hashable] = {
            statement: self.numbering.get_statement_key(statement)
            for statement, seats in self.audiences.items()
            if seats is None
        }
        self._onlooker = Effects(self.successors, self.numbering, self._public, set(), charge_work)

    def get_visible_statements(self, viewer: str | None) -> dict[Statement, Hashable]:
        """Map the statements that `viewer` sees to keys that are equal for equal observations."""
        private = (
            statement
            for statement, seats in self.audiences.items()
            if seats is not None and can_see(viewer, seats)
        )
        return self._public | {
            statement: self.numbering.get_statement_key(statement) for statement in private
        }

    def compute_effects(
        self, visible_statements: dict[Statement, Hashable], viewer_choices: Set[Block]
    ) -> Effects:
        """Return a viewer's effects, starting from the branches that an onlooker distinguishes."""
        if visible_statements == self._public and viewer_choices <= self._onlooker.branches:
            return self._onlooker
        return Effects(
            self.successors,
            self.numbering,
            visible_statements,
            self._onlooker.branches | viewer_choices,
            self.charge_work,
        )

    @cached_property
    def gm_effects(self) -> Effects:
        """The effects that the GM observes. All secret statements count as distinct."""
        return self.compute_effects(
            {statement: self._public.get(statement, statement) for statement in self.audiences},
            set(),
        )


def _is_test_within(block: Block, spans: Sequence[Span]) -> bool:
    if not isinstance(block.terminator, Branch):
        return False
    span = block.terminator.test.span
    return any(
        outer.source is span.source and outer.start <= span.start < outer.end for outer in spans
    )


class ViewerKnowledge:
    """The rolls and moves that are hidden from one viewer. A `viewer` of None is an onlooker.

    A roll or move is hidden if it has an effect for the GM but none for this viewer, or if it would
    reveal the direction of a hidden branch.
    """

    def __init__(self, shared: SharedAnalysis, viewer: str | None) -> None:
        self._shared = shared
        self._labels = labels = shared.labels
        self._viewer = viewer
        viewer_choices = {
            block for block, acting_seat in labels.acting_seats.items() if acting_seat == viewer
        }
        self._effects = shared.compute_effects(
            visible_statements := shared.get_visible_statements(viewer), viewer_choices
        )
        self.hidden_moves = {
            target
            for block, choice in labels.choices.items()
            if block not in viewer_choices
            for target in self._find_hidden_moves(block, choice)
        }
        if labels.announcements:
            self.hidden_moves.update(*map(self._find_hidden_announcements, shared.test_labels))
        self._pending_flags = {choice.pending_flag for choice in labels.choices.values()}
        observed_choices = {
            block
            for block, choice in labels.choices.items()
            if choice.pending_flag
            or viewer in choice.seat.type.names
            or not self.hidden_moves.issuperset(block.get_successors())
        }
        output_blocks = {
            block
            for block in shared.order
            if not visible_statements.keys().isdisjoint(block.statements)
        }
        self.control_dependence = ControlDependence(
            shared.plan, shared.order, observed_choices, viewer_choices, output_blocks
        )
        self.unknown: set[Slot] = self._find_secret_sources()  # Excludes slots that have a label.
        self.hidden_dice: set[Statement] = set()
        while self._propagate_unknown():
            pass

    def _is_secret_source(self, slot: Slot) -> bool:
        is_unobserved = slot.kind != "var" and slot not in self._effects.relevant_slots
        return is_unobserved and slot in self._shared.gm_effects.relevant_slots

    def _find_indistinguishable(self, successors: Sequence[Block]) -> list[Block]:
        """Return the `successors` that differ from another only in secret effects."""
        get_viewer_key = self._effects.continuations.get
        if len(set(map(get_viewer_key, successors))) == len(successors):
            return []
        gm_keys_by_viewer_key: dict[object, set[object]] = {}
        get_gm_key = self._shared.gm_effects.continuations.get
        for successor in successors:
            gm_keys_by_viewer_key.setdefault(get_viewer_key(successor), set()).add(
                get_gm_key(successor)
            )
        return [
            successor
            for successor in successors
            if len(gm_keys_by_viewer_key[get_viewer_key(successor)]) > 1
        ]

    def _find_hidden_moves(self, block: Block, choice: Choice) -> list[Block]:
        return self._find_indistinguishable(block.get_successors()) + [
            move.target
            for move in choice.moves
            if not can_see(self._viewer, self._labels.moves[move.target])
            or any(self._is_secret_source(param.slot) for param in move.params)
        ]

    def _find_hidden_announcements(self, branch: Block) -> list[Block]:
        labels, successors = self._labels, branch.get_successors()
        announcements = {
            successor: labels.announcements[successor]
            for successor in successors
            if successor in labels.announcements
        }
        indistinguishable = self._find_indistinguishable(list(announcements))
        return [
            successor
            for successor, statement in announcements.items()
            if statement.term.args[0].type.names != {self._viewer}
            if successor in indistinguishable
            or not can_see(self._viewer, labels.audiences[statement])
            or any(map(self._is_secret_source, statement.term.uses.reads))
        ]

    def _find_secret_sources(self) -> set[Slot]:
        """Return the slots that hold the results of hidden rolls, draws and moves."""
        drawn = {
            key.slot
            for block in self._shared.test_labels
            if isinstance(block.terminator, Switch)
            if isinstance(key := block.terminator.test.term, Load) and not key.slot.name
            if self._find_indistinguishable(block.get_successors())
        }
        rolled = {
            statement.slot
            for statement in self._labels.statements
            if statement.slot and self._labels.can_hide_dice(statement)
            if statement.slot in drawn or self._is_secret_source(statement.slot)
        }
        moves = (move for choice in self._labels.choices.values() for move in choice.moves)
        args = {
            param.slot
            for move in moves
            if move.target in self.hidden_moves
            for param in move.params
        }
        copies = {
            statement.slot
            for successor, announcement in self._labels.announcements.items()
            for statement in successor.statements
            if successor in self.hidden_moves
            and statement.slot
            and statement.term in announcement.term.args
        }
        return rolled | args | copies

    def _propagate_unknown(self) -> bool:
        """Propagate unknown slots forwards once. Return whether anything changed."""
        unknown, hidden, labels = (
            self.unknown,
            self.control_dependence.hidden_dice_blocks,
            self._labels,
        )
        old_sizes = len(unknown), len(hidden)
        self._shared.charge_work(len(self._shared.order))
        for block in self._shared.order:
            for statement in block.statements:
                slot, uses = statement.slot, statement.term.uses
                if slot is None:
                    continue
                if uses.rolls_dice and (
                    not unknown.isdisjoint(uses.control_dependencies)
                    or ((block in hidden or slot in unknown) and labels.can_hide_dice(statement))
                ):
                    self.hidden_dice.add(statement)
                if slot.kind != "var" and (
                    statement in self.hidden_dice
                    or not unknown.isdisjoint(uses.tainting_reads)
                    or (
                        slot.kind == "local" and block in hidden and slot not in self._pending_flags
                    )
                ):
                    unknown.add(slot)
            if block in self._shared.test_labels or block in labels.choices:
                self.control_dependence.add_hidden_branch(
                    block, self._find_hidden_successors(block)
                )
        return old_sizes != (len(unknown), len(hidden))

    def _find_hidden_successors(self, block: Block) -> Sequence[Block]:
        if test := block.test:
            is_known = can_see(self._viewer, self._shared.test_labels[block])
            if not (is_known and self.unknown.isdisjoint(test.term.uses.tainting_reads)):
                return block.get_successors()
        return [successor for successor in block.get_successors() if successor in self.hidden_moves]
