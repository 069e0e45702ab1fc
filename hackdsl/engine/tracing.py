"""Replay turns, recording each value's provenance and its visibility to one seat."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from hackdsl.engine.dice_source import DiceSource
from hackdsl.engine.events import GameHost
from hackdsl.engine.play import Play
from hackdsl.engine.substitution import collapse_whitespace, get_print_style
from hackdsl.ir.constructs import as_effect_test
from hackdsl.ir.plan import Block, Statement
from hackdsl.ir.slots import Slot, can_see
from hackdsl.ir.terms import Call, Const, FunctionDef, Load, MakeRecord, Term
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Code, Frame
from hackdsl.runtime.machine import Machine
from hackdsl.runtime.program import Action
from hackdsl.values import Value


@dataclass(slots=True, eq=False)
class Evaluation:
    """The record of one evaluation of a term."""

    term: Term
    value: Value = None
    name: str | None = None  # The source-level name, if the value gets a detail line.
    frame: Frame | None = None  # The frame before evaluation, if `name` is set.
    children: list["Evaluation"] = field(default_factory=list)
    source: "Evaluation | None" = None  # For a `Load`, the evaluation that was stored.
    events: list[dict[str, Any]] = field(default_factory=list)  # Its roll and draw events.
    roll_dependencies: frozenset["TraceEntry"] = frozenset()
    var_roll_dependencies: frozenset["TraceEntry"] = frozenset()  # Those reached through a var.

    def get_arg(self, index: int) -> "Evaluation":
        term = self.term.args[index]
        fallback = Evaluation(term, term.value if isinstance(term, Const) else None)
        return next((child for child in self.children if child.term is term), fallback)

    def walk(self) -> Iterator["Evaluation"]:
        """Yield the evaluations of this subtree in post-order."""
        for child in self.children:
            yield from child.walk()
        yield self


@dataclass(slots=True, eq=False)
class TraceEntry:
    """An executed statement, or the `explain` text of an entered step."""

    kind: Literal["store", "test", "explain"]
    statement: Statement
    block: Block
    is_execution_visible: bool  # Whether the seat may know that it ran.
    are_values_visible: bool  # Whether the seat may also know every value in it.
    is_in_move: bool  # Whether it ran before the next state was entered.
    evaluation: Evaluation
    rolls: list[dict[str, Any]]  # Its roll and draw events that the seat saw.


class Tracer(Machine):
    def __init__(self, play: Play, seat: str | None, capture_frames: bool) -> None:
        self._host = GameHost(DiceSource(0))
        self._tracing_compiler = _TracingCompiler(self._host, capture_frames)
        super().__init__(play.machine.plan, self._tracing_compiler)
        self._play = play
        self._seat = seat
        self._entries: list[TraceEntry] = []
        self._current_block = self.plan.blocks[0]
        self._is_execution_visible = self._is_in_move = True

    def trace(self, turns: range) -> list[TraceEntry]:
        """Replay `turns`, and return their trace entries."""
        self._entries, self._is_in_move = [], True
        for turn_index in turns:
            self._play.replay_turn(self, self._host, turn_index)
        self._tracing_compiler.last_stores.clear()
        return self._entries

    def _is_visible(self, audience: Term | None, frame: Frame) -> bool:
        return can_see(self._seat, self.compile_audience(audience)(frame))

    def compile_statements(self, block: Block) -> list[Action]:
        def enter_block(frame: Frame) -> None:
            self._current_block, self._is_execution_visible = (
                block,
                self._is_visible(block.trace_audience, frame),
            )
            self._is_in_move &= not (block.origin and block.origin.kind == "state")

        actions: list[Action] = [enter_block]
        if block.explanation:
            actions.append(
                self._wrap_with_tracing(
                    "explain", block.explanation, self.get_checked_code(block.explanation.term)
                )
            )
        for statement in block.statements:
            if statement.slot:
                self._tracing_compiler.register_store(statement, statement.slot)
                actions.append(
                    self._wrap_with_tracing("store", statement, self.compile_statement(statement))
                )
            else:
                actions.append(self.compile_statement(statement))
        return actions

    def compile_test(self, statement: Statement) -> Code:
        is_named = all(slot.name for slot in statement.term.uses.reads)
        if is_named and not as_effect_test(statement.term):
            self._tracing_compiler.term_names[statement.term] = ""
        return self._wrap_with_tracing("test", statement, super().compile_test(statement))

    def _wrap_with_tracing(
        self, kind: Literal["store", "test", "explain"], statement: Statement, run: Code
    ) -> Code:
        def run_and_trace(frame: Frame) -> Value:
            is_execution_visible = self._is_execution_visible and self._is_visible(
                statement.audience, frame
            )
            are_values_visible = is_execution_visible and self._is_visible(
                statement.trace_audience, frame
            )
            root, first_event_index = Evaluation(statement.term), len(self._host.events)
            entry = TraceEntry(
                kind,
                statement,
                self._current_block,
                is_execution_visible,
                are_values_visible,
                self._is_in_move,
                root,
                [],
            )
            self._tracing_compiler.set_entry(entry)
            value = run(frame)
            # The last child, because the audience is evaluated first.
            entry.evaluation = root.children[-1]
            self._tracing_compiler.set_entry(None)
            entry.rolls = [
                event.fields
                for event in self._host.events[first_event_index:]
                if can_see(self._seat, event.audience)
            ]
            self._entries.append(entry)
            return value

        return run_and_trace


class _TracingCompiler(Compiler):
    def __init__(self, host: GameHost, capture_frames: bool) -> None:
        super().__init__()
        self.term_names: dict[Term, str] = {}
        self.last_stores: dict[Slot, Evaluation | None] = {}
        self._host = host
        self._capture_frames = capture_frames
        self._target_slots: dict[Term, Slot] = {}
        self._entry: TraceEntry | None = None
        self._evaluation_stack: list[Evaluation] = []

    def set_entry(self, entry: TraceEntry | None) -> None:
        self._entry, self._evaluation_stack = entry, [entry.evaluation] if entry else []

    def register_store(self, statement: Statement, slot: Slot) -> None:
        self._target_slots[term := statement.term] = slot
        while get_print_style(term) == "last arg":
            term = term.args[-1]
        if slot.name or term.uses.rolls_dice:
            # A countdown has no target in the source.
            target = collapse_whitespace(statement.span.text)
            has_target = slot.kind == "var" and (not slot.is_effect or target.startswith(slot.name))
            self.term_names[term] = target if has_target else slot.name

    def compile_body(self, function: FunctionDef) -> Code:
        for slot, term in function.lets:
            self.term_names[term], self._target_slots[term] = slot.name, slot
        if isinstance(function.value, MakeRecord):
            self.term_names |= dict(zip(function.value.args, function.value.names, strict=True))
        else:
            self.term_names[function.value] = function.name
        return super().compile_body(function)

    def compile_term(self, term: Term) -> Code:
        if isinstance(term, Call):
            self._target_slots |= dict(zip(term.args, term.function.params, strict=True))
        code, name, slot = (
            super().compile_term(term),
            self.term_names.get(term),
            self._target_slots.get(term),
        )

        def run_and_trace(frame: Frame) -> Value:
            if self._entry is None:
                return code(frame)
            node, first_event_index = Evaluation(term, name=name), len(self._host.events)
            node.frame = frame.copy() if name is not None and self._capture_frames else None
            self._evaluation_stack[-1].children.append(node)
            self._evaluation_stack.append(node)
            node.value = code(frame)
            self._evaluation_stack.pop()
            node.events = [event.fields for event in self._host.events[first_event_index:]]
            self._link_dependencies(node, self._entry)
            if slot:
                # `reveal` can make a value visible while its derivation stays hidden.
                self.last_stores[slot] = node if self._entry.are_values_visible else None
            return node.value

        return run_and_trace

    def _link_dependencies(self, node: Evaluation, entry: TraceEntry) -> None:
        node.roll_dependencies = node.roll_dependencies.union(
            [entry] * bool(node.events), *(child.roll_dependencies for child in node.children)
        )
        node.var_roll_dependencies = node.var_roll_dependencies.union(
            *(child.var_roll_dependencies for child in node.children)
        )
        source = self.last_stores.get(node.term.slot) if isinstance(node.term, Load) else None
        if source is None or not isinstance(node.term, Load) or source.value != node.value:
            return
        if node.term.slot.kind == "var":
            node.var_roll_dependencies = source.roll_dependencies
        else:
            node.source, node.roll_dependencies, node.var_roll_dependencies = (
                source,
                source.roll_dependencies,
                source.var_roll_dependencies,
            )
