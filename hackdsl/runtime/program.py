"""A plan's blocks compiled to closures, executed from one yield point to the next."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import TypeAlias

from hackdsl import limits
from hackdsl.diagnostics import PlayError, Span, quote_text
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Block, Branch, DeadEnd, Jump, Plan, Statement, Switch, find_used_inputs
from hackdsl.ir.slots import Audience
from hackdsl.ir.terms import Const, Load, Term
from hackdsl.ir.visitor import TerminatorVisitor
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Code, Frame
from hackdsl.util.memo import Memo
from hackdsl.values import Value

Action: TypeAlias = Callable[[Frame], None]
# Runs one or more blocks, and returns the index of the next.
Region: TypeAlias = Callable[[Frame], int]

_MAX_REGION_DEPTH = 24


class Program(TerminatorVisitor[[int], Region]):
    """Compiles blocks lazily, inlining a block with a single predecessor into its region."""

    def __init__(
        self, plan: Plan, compiler: Compiler | None = None, yields_at_rolls: bool = False
    ) -> None:
        self.plan = plan
        self.compiler = compiler or Compiler()
        self._yields_at_rolls = yields_at_rolls
        self.is_yield_point = [
            not isinstance(block.terminator, Jump | Branch | Switch)
            or (yields_at_rolls and block.starts_with_roll)
            for block in plan.blocks
        ]
        self._loop_header_flags = [int(block.is_loop_header) for block in plan.blocks]
        self._in_degrees = Counter(
            successor for block in plan.blocks for successor in block.get_successors()
        )
        self.regions = Memo(lambda block_index: self._compile_region(plan.blocks[block_index], 0))
        self._checked_cache = Memo(self._compile_checked)

    @cached_property
    def used_inputs(self) -> frozenset[str]:
        return frozenset(find_used_inputs(self.plan))

    def advance(self, frame: Frame, block_index: int) -> int:
        """Run from `block_index` to the next yield point, and return its index."""
        is_yield_point, regions, loop_header_flags = (
            self.is_yield_point,
            self.regions,
            self._loop_header_flags,
        )
        remaining = limits.AUTOMATIC_STATES.maximum
        while not is_yield_point[block_index]:
            remaining -= loop_header_flags[block_index]
            if remaining < 0:
                raise limits.AUTOMATIC_STATES.make_error(
                    _find_next_rule_span(self.plan.blocks[block_index])
                )
            block_index = regions[block_index](frame)
        return block_index

    def get_checked_code(self, term: Term) -> Code:
        """Return the closure of `term`, with evaluation errors converted to `HackdslError`."""
        return self._checked_cache[term]

    def _compile_checked(self, term: Term) -> Code:
        code = self.compiler.compile_term(term)
        if isinstance(term, Const | Load):
            return code

        def run_checked(frame: Frame) -> Value:
            try:
                return code(frame)
            except EVALUATION_ERRORS as error:
                raise convert_evaluation_error(term.span, error) from None

        return run_checked

    def compile_audience(
        self, audience: Term | None, outer_audience: Audience = None
    ) -> Callable[[Frame], Audience]:
        if audience is None:
            return lambda frame: outer_audience
        seats = self.get_checked_code(audience)
        if outer_audience is None:
            return lambda frame: frozenset(seats(frame) or ())
        return lambda frame: outer_audience.intersection(seats(frame) or ())

    def compile_statements(self, block: Block) -> list[Action]:
        return [
            self.compile_statement(statement)
            for statement in block.statements[self._yields_at_rolls and block.starts_with_roll :]
        ]

    def compile_statement(self, statement: Statement) -> Action:
        if statement.slot is None:
            text, audience = (
                self.get_checked_code(statement.term),
                statement.audience and self.compile_audience(statement.audience),
            )
            return lambda frame: frame[0].say(text(frame), audience and audience(frame))
        slot_index, code = statement.slot.index, self.compiler.compile_term(statement.term)

        def store(frame: Frame) -> None:
            try:
                frame[slot_index] = code(frame)
            except EVALUATION_ERRORS as error:
                raise convert_evaluation_error(statement.term.span, error) from None

        return self.wrap_roll(statement, store) if statement.term.uses.rolls_dice else store

    def wrap_roll(self, statement: Statement, store: Action) -> Action:
        """Wrap `store` to set the host's dice audience and title first."""
        dice_audience, title = statement.dice_audience, statement.title
        audience = statement.audience and self.compile_audience(statement.audience, dice_audience)

        def run_roll(frame: Frame) -> None:
            frame[0].dice_audience, frame[0].dice_title = (
                audience(frame) if audience else dice_audience,
                title,
            )
            store(frame)

        return run_roll

    def compile_test(self, statement: Statement) -> Code:
        return self.compiler.compile_term(statement.term)

    def _compile_region(self, block: Block, depth: int) -> Region:
        actions = self.compile_statements(block)
        while isinstance(block.terminator, Jump) and self._can_inline(
            block.terminator.target, depth
        ):
            block = block.terminator.target
            actions += self.compile_statements(block)
        if isinstance(block.terminator, Jump):
            return _make_jump_region(actions, block.terminator.target.index)
        run_terminator = self.visit_terminator(block.terminator, depth + 1)
        if not actions:
            return run_terminator

        def run_region(frame: Frame) -> int:
            for action in actions:
                action(frame)
            return run_terminator(frame)

        return run_region

    def _can_inline(self, block: Block, depth: int) -> bool:
        is_inlinable = self._in_degrees[block] == 1 or not (block.statements or block.test)
        return (
            is_inlinable
            and not (block.is_loop_header or self.is_yield_point[block.index])
            and depth < _MAX_REGION_DEPTH
        )

    def _compile_successor(self, block: Block, depth: int) -> Region:
        return (
            self._compile_region(block, depth)
            if self._can_inline(block, depth)
            else _make_jump_region([], block.index)
        )

    def visit_branch(self, branch: Branch, depth: int) -> Region:
        test, span = self.compile_test(branch.test), branch.test.span
        then = self._compile_successor(branch.then, depth)
        otherwise = self._compile_successor(branch.otherwise, depth)

        def run_branch(frame: Frame) -> int:
            try:
                is_true = test(frame)
            except EVALUATION_ERRORS as error:
                raise convert_evaluation_error(span, error) from None
            return then(frame) if is_true else otherwise(frame)

        return run_branch

    def visit_switch(self, switch: Switch, depth: int) -> Region:
        test, span = self.compile_test(switch.test), switch.test.span
        targets = {name: target.index for name, target in switch.targets.items()}

        def run_switch(frame: Frame) -> int:
            try:
                return targets[test(frame)]
            except (*EVALUATION_ERRORS, KeyError) as error:
                raise convert_evaluation_error(span, error) from None

        return run_switch


def _find_next_rule_span(block: Block) -> Span | None:
    """Return the span of the first rule that runs from `block`, skipping `once` tests."""
    reachable = chain(block.get_successors(), iter_reachable([block], Block.get_successors))
    return next(
        (
            candidate.origin.span
            for candidate in reachable
            if candidate.origin and candidate.origin.kind != "outcome"
        ),
        None,
    )


def _make_jump_region(actions: list[Action], target: int) -> Region:
    if not actions:
        return lambda frame: target

    def run_region(frame: Frame) -> int:
        for action in actions:
            action(frame)
        return target

    return run_region


def make_dead_end_error(dead_end: DeadEnd) -> PlayError:
    if dead_end.failure:
        return PlayError.from_diagnostics([dead_end.failure])
    if dead_end.origin is None:
        hint = "roll on its tables with `hackdsl roll --in`, or add `states`"
        return PlayError("nothing-to-play", "this ruleset has no states", hint=hint)
    message = f"the state {quote_text(dead_end.origin.name)} ends with nowhere to go"
    return PlayError("dead-end", message, dead_end.origin.span, "give it a `go`, or `actions`")
