"""Lower a step, with its named steps and cases inlined, to basic blocks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from hackdsl.check.assignments import check_assignment
from hackdsl.check.builder import BlockBuilder
from hackdsl.check.calls import check_arity, check_table_lookup, check_table_roll
from hackdsl.check.context import CheckContext, collect_names
from hackdsl.check.expressions import Checker
from hackdsl.check.subgames.calls import emit_subgame_call
from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.plan import Block, Jump, Move, Origin, Refuse, Statement
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    If,
    Load,
    Term,
    make_comparison,
    make_item_placeholder,
    make_length,
    make_literal,
    make_none_test,
    make_not,
    make_option,
    make_singleton_list,
)
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import Action, Hook, LocatedString, Step
from hackdsl.syntax import tree


class StepCall(NamedTuple):
    """One call of a named step."""

    name: str
    args: Sequence[Slot]


Hooks: TypeAlias = Sequence[tuple[str, Hook]]  # Each with the name of its effect.


class StepEmitter:
    """Lowers steps. `is_tail` means that no enclosing step has code left to run, so a `go` can jump
    immediately.
    """

    def __init__(
        self,
        context: CheckContext,
        builder: BlockBuilder,
        emit_pick: Callable[["StepEmitter", LocatedString, Checker, bool], None],
        emit_hooks: Callable[["StepEmitter", StepCall, Hooks, Checker], None],
    ) -> None:
        self.context = context
        self.builder = builder
        self.entry_blocks: dict[str, Block] = {}
        self.end_conditions: list[tuple[Term, Block]] = []  # Each `once` with its outcome's block.
        self._emit_pick = emit_pick
        self._emit_hooks = emit_hooks
        self.unhooked_steps: frozenset[str] = frozenset()  # Their hooks are being emitted.
        self._loops: list[tuple[Slot, Term]] = []  # Index and items of each loop that `go` exits.
        self.in_action = False
        self.in_outcome = False
        self._guards: list[Statement] = []
        self._entry_block = builder.current_block
        self._pending_go: Slot | None = None  # A deferred `go` target, while outer steps finish.

    def begin_region(self, block: Block) -> None:
        """Start emitting a state, an action or an outcome at `block`."""
        self.builder.current_block = self._entry_block = block
        self._pending_go = None
        self._guards = []

    def check_audience(self, step: Step, checker: Checker) -> Term | None:
        if step.to is None:
            return self.builder.audience
        seats = self.context.seat_type
        term = checker.require_no_rolls(
            checker.check_expr(step.to, types.make_list_type(seats)), "`to`"
        )
        if isinstance(step.to, tree.Name) and term.type.kind != "list":
            term = checker.check_option(step.to, seats, "seat")
        checker.require_options(make_item_placeholder(term), seats, "seat")
        return term if term.type.kind == "list" else make_singleton_list(term)

    @contextmanager
    def use_audience(self, audience: Term | None) -> Iterator[None]:
        outer_audience = self.builder.audience
        if audience and audience is not outer_audience:
            self.builder.audience = self.builder.store_in_temporary(audience)
        yield
        self.builder.audience = outer_audience

    @contextmanager
    def enter_step(self, step: Step, checker: Checker) -> Iterator[None]:
        """Apply the audience and title of `step` to the code emitted in this context."""
        outer_title, self.builder.title = self.builder.title, step.title or self.builder.title
        with self.use_audience(self.check_audience(step, checker)):
            yield
        self.builder.title = outer_title

    @contextmanager
    def emit_guarded(
        self, origin: Origin | None, step: Step, checker: Checker, skip_block: Block
    ) -> Iterator[None]:
        """Run the code emitted in this context if `step.when` holds; otherwise jump to
        `skip_block`.
        """
        body, outer_guards = self.builder.create_block(origin), self._guards
        if origin:
            self.attach_explanation(body, step, checker)
        if step.when is None:
            self.builder.jump_to(body)
        else:
            with self.enter_step(step, checker):
                test = self.builder.emit_branch(checker.check_boolean(step.when), body, skip_block)
            self._guards = [*outer_guards, test]
        yield
        self._guards = outer_guards

    @contextmanager
    def emit_conditional(self, test: Term, skip_block: Block) -> Iterator[None]:
        """Run the code emitted in this context if `test` holds; otherwise jump to `skip_block`."""
        outer_guards, builder = self._guards, self.builder
        self._guards = [
            *outer_guards,
            builder.emit_branch(test, builder.create_block(), skip_block),
        ]
        yield
        self._guards = outer_guards

    @contextmanager
    def emit_state_step(
        self, origin: Origin, step: Step, checker: Checker, skip_block: Block
    ) -> Iterator[None]:
        """Emit a state's `step`.

        The code emitted in this context runs next, unless `step` left the state.
        """
        with self.emit_guarded(origin, step, checker, skip_block), self.enter_step(step, checker):
            self.emit_body(step, checker, is_tail=True)
            self.emit_pending_go(step.span)
            yield

    @contextmanager
    def emit_for_each(
        self, name: LocatedString, items: Term, checker: Checker, exits_on_go: bool = False
    ) -> Iterator[tuple[Checker, Slot, Block]]:
        """Loop over `items` around the code emitted in this context.

        Yield the body's checker, the item's slot and the block that continues the loop.
        """
        builder, span = self.builder, items.span
        items = builder.store_in_temporary(items)
        index = Load(builder.store_in_new_slot("", make_literal(0, span), span, "local"), span)
        header, exit_block, body_checker = (
            builder.create_loop_header(),
            builder.create_block(),
            checker.create_child(),
        )
        builder.jump_to(header)
        builder.emit_guard(make_comparison("<", index, make_length(items), span), exit_block)
        item = Apply(ops.NEXT_ITEM, (items, index), items.type.item, name.span)
        body_checker.scope.local_slots[name.text] = builder.store_in_new_slot(
            name.text, item, name.span
        )
        builder.emit_store(
            index.slot, Apply(ops.ADD, (index, make_literal(1, span)), NUMBER, span), span
        )
        outer_loops = self._loops
        self._loops = [*outer_loops, (index.slot, items)] if exits_on_go else outer_loops
        yield body_checker, body_checker.scope.local_slots[name.text], header
        self._loops = outer_loops
        builder.terminate_block(Jump(header), exit_block)

    def _emit_loop_step(
        self,
        origin: Origin | None,
        step: Step,
        checker: Checker,
        is_tail: bool,
        skip_block: Block | None = None,
    ) -> None:
        """Emit a `step` with a `for`. If `when` holds for no item, jump to `skip_block`, if any."""
        assert step.loop
        builder, span = self.builder, step.span
        has_run = (
            builder.store_in_new_slot("", make_literal(False, span), span, "local")
            if skip_block
            else None
        )
        items = checker.check_option_list(step.loop.value)
        with (
            self.emit_for_each(step.loop.name, items, checker, True) as (
                body_checker,
                _,
                continue_block,
            ),
            self.emit_guarded(origin, step, body_checker, continue_block),
        ):
            if has_run:
                builder.emit_store(has_run, make_literal(True, span), span)
            with self.enter_step(step, body_checker):
                self.emit_body(step, body_checker, is_tail)
        if has_run and skip_block:
            builder.emit_guard(Load(has_run, span), skip_block)
        if step.go:
            self.emit_go(step.go, checker, is_tail)

    def build_move(self, origin: Origin, action: Action, checker: Checker) -> Move:
        """Build the move for an action or item.

        With a `for`, `when` filters the items instead of the move.
        """
        step, when = action.step, None
        if step.when and not step.loop:
            when = checker.require_no_rolls(
                checker.check_boolean(step.when), "the `when` of a move"
            )
        audience, target = (
            self.check_move_audience(step, checker),
            self.builder.create_block(origin),
        )
        self.attach_explanation(target, step, checker)
        return Move(
            origin.name, step.span, action.help, (), when, audience, target, title=step.title
        )

    def attach_explanation(self, block: Block, step: Step, checker: Checker) -> None:
        if step.explain:
            text = Const(step.explain, step.span, types.TEXT)
            block.explanation = Statement(
                None, text, step.span, self.check_move_audience(step, checker)
            )

    def check_move_audience(self, step: Step, checker: Checker) -> Term | None:
        """Return the move's audience, ignoring a `to` that references the loop variable."""
        depends_on_item = step.loop and step.loop.name.text in collect_names(step.to)
        return self.builder.audience if depends_on_item else self.check_audience(step, checker)

    def emit_body(self, step: Step, checker: Checker, is_tail: bool) -> None:
        """Emit the parts of `step` between `when` and `go`."""
        builder = self.builder
        self.context.charge_work(step.span)
        if step.refuse:
            text = builder.hoist_template_rolls(checker.check_expr(step.refuse))
            builder.emit_isolated_terminator(Refuse(text, tuple(self._guards), self.in_action))
        for name, expr in step.let:
            checker.scope.local_slots[name.text] = builder.store_in_new_slot(
                name.text, checker.check_expr(expr), name.span
            )
        is_do_tail = is_tail and not (step.play or step.set or step.say or step.pick or step.cases)
        for call in step.do:
            self._emit_call(call, checker, is_do_tail and call is step.do[-1])
        if step.play:
            emit_subgame_call(builder, checker, step.play)
        for assignment in step.set:
            if checked_assignment := check_assignment(checker, assignment):
                builder.emit_store(*checked_assignment, assignment.target.span)
        if step.say:
            builder.emit_say(checker.check_expr(step.say))
        for pick in step.pick:
            self._emit_pick(
                self, pick, checker, is_tail and not step.cases and pick is step.pick[-1]
            )
        if step.cases:
            self._emit_cases(step, checker, is_tail)

    @contextmanager
    def _emit_with_hooks(
        self, call: StepCall | None, checker: Checker, is_tail: bool
    ) -> Iterator[bool]:
        """Emit the hooks of `call` around the code emitted in this context; yield its `is_tail`."""
        if call is None or call.name in self.unhooked_steps:
            yield is_tail
            return
        context = self.context
        hooks = [
            pair
            for pair in context.hooks.get(call.name, ())
            if pair[0] not in context.dormant_effects
        ]
        later_hooks = [pair for pair in hooks if pair[1].phase != "before"]
        self._emit_hooks(self, call, [pair for pair in hooks if pair[1].phase == "before"], checker)
        yield is_tail and not later_hooks
        self._emit_hooks(self, call, later_hooks, checker)

    def emit_step(
        self, step: Step, checker: Checker, is_tail: bool, call: StepCall | None = None
    ) -> None:
        if step.loop:
            self._emit_loop_step(None, step, checker, is_tail)
            return
        with self.enter_step(step, checker):
            with self._emit_with_hooks(call, checker, is_tail) as is_body_tail:
                self.emit_body(step, checker, is_body_tail)
            if step.go:
                self.emit_go(step.go, checker, is_tail)

    def emit_go(self, expr: tree.Expr, checker: Checker, is_tail: bool) -> None:
        if self.in_outcome:
            hint = "make it a state, which can go on"
            self.context.report_error("misplaced-go", expr.span, "an outcome ends the game", hint)
            return
        target = checker.check_option(expr, self.context.go_target_type, "state or outcome")
        if is_tail:
            self.emit_pending_go(expr.span)
            self._emit_jump(target)
            return
        if self._pending_go is None:
            self._pending_go = self.context.create_slot(
                "", "local", types.make_option_type(()), expr.span
            )
            self.builder.prepend_store(self._entry_block, self._pending_go, Const(None, expr.span))
        slot = self._pending_go
        slot.type = types.make_option_type(slot.type.names | target.type.names)
        previous_target = Load(slot, expr.span)
        first_target = If(
            (make_none_test(previous_target), target, previous_target), slot.type, expr.span
        )
        self.builder.emit_store(slot, first_target, expr.span)
        for index, items in self._loops:
            self.builder.emit_store(index, make_length(items), expr.span)

    def emit_end_checks(self) -> None:
        """Emit a jump to the first outcome whose `once` holds."""
        builder = self.builder
        for test, outcome in self.end_conditions:
            self.context.charge_work(test.span)
            end_block, next_block = builder.create_block(), builder.create_block()
            builder.emit_branch(test, end_block, next_block)
            builder.terminate_block(Jump(outcome), next_block)

    def emit_pending_go(self, span: Span) -> None:
        if self._pending_go:
            next_block, pending = self.builder.create_block(), Load(self._pending_go, span)
            self.builder.emit_guard(make_not(make_none_test(pending), span), next_block)
            self._emit_jump(pending)
            self.builder.current_block = next_block

    def _emit_jump(self, target: Term) -> None:
        builder = self.builder
        targets = {
            name: self.entry_blocks[name]
            for name in sorted(target.type.names & self.entry_blocks.keys())
        }
        self.context.charge_work(target.span, len(targets))
        if isinstance(target, If):
            test, then, otherwise = target.args
            else_block = builder.create_block()
            builder.emit_guard(test, else_block)
            self._emit_jump(then)
            builder.current_block = else_block
            self._emit_jump(otherwise)
        elif isinstance(target, Const) and targets:
            builder.terminate_block(Jump(targets[target.value]))
        else:
            builder.emit_switch(target, targets)

    def _emit_cases(self, step: Step, checker: Checker, is_tail: bool) -> None:
        builder, outer_guards = self.builder, self._guards
        exit_block = builder.create_block()
        for name, case in step.cases.items():
            origin = Origin("case", name, case.span)
            next_block, body_checker = builder.create_block(), checker.create_child()
            if case.loop:
                self._emit_loop_step(origin, case, body_checker, is_tail, next_block)
            else:
                with self.emit_guarded(origin, case, body_checker, next_block):
                    guards = self._guards
                    self.emit_step(case, body_checker, is_tail)
                # Later cases are also control dependent on this case's test.
                self._guards = guards
                checker = checker.create_child()
                checker.tests = body_checker.tests
            builder.terminate_block(Jump(exit_block), next_block)
        builder.jump_to(exit_block)
        self._guards = outer_guards

    def _emit_table_call(self, call: tree.Call, checker: Checker, is_tail: bool) -> None:
        """Emit a roll or lookup on a table of steps, followed by the selected row's step."""
        context, builder, name = self.context, self.builder, call.callee.name
        if call.args and not check_arity(checker, call, ["row"]):
            return
        roll_call = tree.Call(call.span, call.callee, (call.callee,))
        row_term = (
            check_table_lookup(checker, call) if call.args else check_table_roll(checker, roll_call)
        )
        if row_term.type.kind != "option" or not context.check_not_recursive(
            "table of steps", name, call.span
        ):
            return
        rows = [(row.key, row.step) for row in context.rules.tables[name].rows if row.step]
        blocks, exit_block = (
            {key.text: builder.create_block() for key, _ in rows},
            builder.create_block(),
        )
        builder.emit_switch(row_term, blocks)
        with context.enter_definition("table of steps", name, call.span):
            for key, step in rows:
                builder.current_block = blocks[key.text]
                self.emit_conditional_step(
                    Origin("row", *key), step, checker.create_child(), is_tail
                )
                builder.terminate_block(Jump(exit_block))
        builder.current_block = exit_block

    def _emit_call(self, call: tree.Expr, checker: Checker, is_tail: bool) -> None:
        context = self.context
        if isinstance(call, tree.Name):
            call = tree.Call(call.span, call, ())
        if not isinstance(call, tree.Call):
            if not isinstance(call, tree.Invalid):
                context.report_error(
                    "wrong-type", call.span, "`do` takes a named step, as in `dig(3)`"
                )
            return
        name = call.callee.name
        table = context.rules.tables.get(name)
        if table and table.gives == "steps" and name not in context.rules.steps:
            self._emit_table_call(call, checker, is_tail)
            return
        if name == "roll" and call.args and name not in context.rules.steps:
            hint = f"`do` rolls on a table of steps by itself: `do: {call.args[0].span.text}`"
            context.report_error("unknown-name", call.callee.span, "no step is called 'roll'", hint)
            return
        named_step = context.resolve_name("step", name, call.callee.span, context.rules.steps)
        if named_step is None or not check_arity(
            checker, call, [arg.text for arg in named_step.args]
        ):
            return
        context.references[call.callee.span] = named_step.step.span
        context.charge_work(call.span, 24)
        args = [
            self.builder.store_in_new_slot(param.text, checker.check_expr(arg), param.span)
            for param, arg in zip(named_step.args, call.args, strict=True)
        ]
        if context.check_not_recursive("step", name, call.span):
            body_checker = checker.create_definition_scope(args).create_child()
            body_checker.tests = checker.tests
            with context.enter_definition("step", name, call.span):
                self.emit_conditional_step(
                    Origin("step", name, named_step.step.span),
                    named_step.step,
                    body_checker,
                    is_tail,
                    StepCall(name, args),
                )
            checker.scope.local_slots.update(body_checker.scope.local_slots)

    def emit_unreachable_step(self, name: str, checker: Checker) -> tuple[StepCall, Checker]:
        """Emit the named step `name` with args of unknown type. Return the call and its scope."""
        step, params = self.context.rules.steps[name]
        args = [self.context.create_slot(text, "let", types.UNKNOWN, span) for text, span in params]
        self.begin_region(self.builder.create_block())
        step_checker = checker.create_definition_scope(args).create_child()
        self.emit_conditional_step(Origin("step", name, step.span), step, step_checker, True)
        return StepCall(name, args), step_checker

    def emit_conditional_step(
        self,
        origin: Origin,
        step: Step,
        checker: Checker,
        is_tail: bool,
        call: StepCall | None = None,
    ) -> None:
        """Emit `step`. If its `when` is false, it and its hooks are skipped, and its bindings are
        `none`.
        """
        if step.loop:
            with self._emit_with_hooks(call, checker, is_tail) as is_body_tail:
                self._emit_loop_step(origin, step, checker, is_body_tail)
            return
        builder = self.builder
        skip_block, exit_block = builder.create_block(), builder.create_block()
        with self.emit_guarded(origin, step, checker, skip_block):
            guards = self._guards
            self.emit_step(step, checker, is_tail, call)
        local_slots = checker.scope.local_slots
        for name, slot in local_slots.items() if step.when else ():
            local_slots[name] = builder.store_in_new_slot(
                name, Load(slot, slot.span), slot.span, "local"
            )
        builder.terminate_block(Jump(exit_block), skip_block)
        for slot in local_slots.values() if step.when else ():
            # The term reads the guard, so that it inherits the guard's secrecy.
            none_args = [guards[-1].term, *[Const(None, step.span)] * 2]
            builder.emit_store(slot, If(none_args, slot.type, step.span), step.span)
        builder.jump_to(exit_block)

    def check_seat(
        self, expr: tree.Expr | None, checker: Checker, default_seat: str, span: Span
    ) -> Term:
        if expr is None:
            return make_option(default_seat, span)
        return checker.require_no_rolls(
            checker.check_option(expr, self.context.seat_type, "seat"), "the seat"
        )

    def check_default(
        self, expr: tree.Expr | None, checker: Checker, names: types.Type, description: str
    ) -> Term | None:
        return (
            checker.require_no_rolls(checker.check_option(expr, names, description), "a default")
            if expr
            else None
        )
