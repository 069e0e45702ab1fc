"""Annotate each roll event with the values that the rules read from it, such as a hit count."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from hackdsl.engine.events import GameHost
from hackdsl.engine.roll_sites import Addend, RollSiteCompiler, RollSubjects
from hackdsl.engine.tracker import Tracker
from hackdsl.ir.plan import Plan, Statement, collect_choices, collect_statements
from hackdsl.ir.slots import Slot, Slots
from hackdsl.ir.terms import Apply, Each, FunctionDef, Roll, Term, collect_reads
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Code, Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.move_generator import LegalMove
from hackdsl.runtime.program import Action
from hackdsl.util.memo import Memo
from hackdsl.values import Value, format_value

if TYPE_CHECKING:
    from hackdsl.ir.passes.roll_usage import RollUsage

_MAX_ANNOTATIONS = 4
_LABELS = {
    "total": "sum", "highest": "highest", "lowest": "lowest", "==": "showing {}", "!=": "not {}",
    ">=": "at {}+", ">": "over {}", "<=": "at {} or less", "<": "under {}",
}  # fmt: skip


class AnnotatingMachine(Machine):
    """Tracks each roll's site, and annotates it if its statement reveals no secret."""

    def __init__(self, plan: Plan, live: Sequence[Slots] | None = None) -> None:
        self.roll_addends: dict[Term, list[Addend]] = {}
        super().__init__(plan, RollSiteCompiler(self.roll_addends), live)
        self._annotating_compiler = _AnnotatingCompiler(self.roll_addends)
        self._annotating_machine = Machine(plan, self._annotating_compiler)
        self.roll_subjects = RollSubjects(self)
        self._turn_loops = Memo(lambda index: self.tracker.find_active_loop(index, None))
        choices = collect_choices(plan.blocks)
        self._option_source_slots = collect_reads(
            param.source for choice in choices for move in choice.moves for param in move.params
        )

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self, self.roll_subjects.ordered_rows)

    @cached_property
    def expression_slots(self) -> set[Slot]:
        """The slots that functions and comprehensions bind, which have no audience of their own."""
        plan = self.plan
        stored_slots = {statement.slot for statement in collect_statements(plan.blocks)}
        return {slot for slot in plan.slots if slot.kind == "let" and slot not in stored_slots}

    @cached_property
    def _roll_usages(self) -> dict[Term, "RollUsage"]:
        from hackdsl.ir.passes.prune import PrunedPlan
        from hackdsl.ir.passes.roll_usage import RollUsageAnalysis

        var_slots = [var.slot for var in self.plan.vars.values()]
        return RollUsageAnalysis(PrunedPlan(self.plan, [], {}), frozenset(), var_slots).usages

    def is_only_summed(self, roll: Term) -> bool:
        usage = self._roll_usages.get(roll)
        return bool(usage and usage.aspects <= {"total"} and not (usage.tests or usage.forms))

    def apply_move(self, frame: Frame, block_index: int, move: LegalMove) -> int:
        """Also name the acting creature in the move's event, unless it is the seat itself."""
        loop = self._turn_loops[block_index]
        if not (loop and move.compiled_move.is_action and isinstance(frame[0], GameHost)):
            return super().apply_move(frame, block_index, move)
        creature, events = frame[loop.item_slot.index], frame[0].events
        event_index = len(events)
        try:
            return super().apply_move(frame, block_index, move)
        finally:
            for event in events[event_index : event_index + 1]:
                if creature != event.fields["seat"]:
                    event.fields["for"] = creature

    def compile_statement(self, statement: Statement) -> Action:
        action = self._compile_annotated(statement)
        if not statement.term.uses.rolls_dice:
            return action
        find_subject = self.roll_subjects.find_subject

        def run_at_site(frame: Frame) -> None:
            if isinstance(host := frame[0], GameHost):
                host.statement = statement
                host.find_subject = partial(find_subject, statement, frame)
            action(frame)

        return run_at_site

    def _compile_annotated(self, statement: Statement) -> Action:
        if not _is_public(statement):
            return super().compile_statement(statement)
        if statement.slot and statement.slot.name:
            self._annotating_compiler.term_names[statement.term] = statement.slot.name
        if statement.slot in self._option_source_slots:
            # A pool that a player chooses from is read for its individual faces.
            self._annotating_compiler.consumers[statement.term] = statement.term
        return self._annotating_machine.compile_statement(statement)

    def compile_test(self, statement: Statement) -> Code:
        return (
            self._annotating_machine.compile_test(statement)
            if _is_public(statement)
            else super().compile_test(statement)
        )


def _is_public(statement: Statement) -> bool:
    return statement.audience is None and statement.trace_audience is None


def _is_annotation_redundant(term: Term, consumer: Term) -> bool:
    """Return whether the roll event already shows the value: a single face, or a sum."""
    if not isinstance(term, Roll):
        return False
    if isinstance(consumer, Apply) and consumer.op.read_aspects == ("total",):
        return True
    dice = term.get_constant_dice()
    return dice is not None and dice.die_count == 1 and not dice.modifiers


class _AnnotatingCompiler(RollSiteCompiler):
    def __init__(self, addends: dict[Term, list[Addend]]) -> None:
        super().__init__(addends)
        self.term_names: dict[Term, str] = {}  # The source-level name of each term's value.
        self.consumers: dict[Term, Term] = {}  # Maps each pool term to its parent term.

    def compile_body(self, function: FunctionDef) -> Code:
        self.term_names |= {term: slot.name for slot, term in function.lets}
        self.term_names[function.value] = function.name
        return super().compile_body(function)

    def compile_term(self, term: Term) -> Code:
        consumer = self.consumers.pop(term, None)
        if isinstance(term, Apply | Each):
            self.consumers |= {arg: term for arg in term.args if arg.type.kind == "pool"}
        code = super().compile_term(term)
        if consumer is None or _is_annotation_redundant(term, consumer):
            return code
        return self._wrap_with_annotation(code, term, consumer)

    def _wrap_with_annotation(self, code: Code, term: Term, consumer: Term) -> Code:
        describe = self._compile_annotation(consumer) if consumer.args[:1] == (term,) else None

        def run_and_annotate(frame: Frame) -> Value:
            pool, host = code(frame), frame[0]
            if isinstance(host, GameHost) and id(pool) in host.pools:
                _, fields, annotations = host.pools[id(pool)]
                if describe and pool and len(annotations) < _MAX_ANNOTATIONS:
                    annotations |= describe(frame, pool)
                fields["read"] = list(annotations.values())
                if list(annotations) == ["sum"]:
                    del fields["read"]
            return pool

        return run_and_annotate

    def _compile_annotation(
        self, consumer: Term
    ) -> Callable[[Frame, Value], dict[str, str]] | None:
        """Return a function that re-evaluates `consumer` and returns `{label: text}`.

        Return None if `consumer` needs the individual faces.
        """
        if not isinstance(consumer, Apply) or any(arg.uses.rolls_dice for arg in consumer.args[1:]):
            return None
        op, name = consumer.op, self.term_names.get(consumer)
        is_count = op.read_aspects == ("count",)
        label = _LABELS.get(
            op.comparison or "" if is_count else op.read_aspects[0] if op.read_aspects else ""
        )
        if label is None:
            return None
        if not is_count:
            return lambda frame, pool: {label: f"{label} {format_value(op.function(pool))}"}
        operand = Compiler().compile_term(consumer.args[1])

        def describe_count(frame: Frame, pool: Value) -> dict[str, str]:
            operand_value = operand(frame)
            key, value = (
                label.format(format_value(operand_value)),
                format_value(op.function(pool, operand_value)),
            )
            return {key: f"{name.replace('_', ' ')}: {value}" if name else f"{value} {key}"}

        return describe_count
