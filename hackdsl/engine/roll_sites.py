"""Track where in the rules each roll is made: for whom, and with which modifiers."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

from hackdsl.engine.events import GameHost, RollSubject
from hackdsl.ir import operations as ops
from hackdsl.ir.plan import Block, Choice, Plan, Statement
from hackdsl.ir.scopes import match_loop
from hackdsl.ir.slots import Slot
from hackdsl.ir.subgames import iter_rules
from hackdsl.ir.terms import Apply, Each, FunctionDef, Lookup, MakeRecord, Roll, Term, collect_reads
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Code, Frame
from hackdsl.runtime.machine import Machine
from hackdsl.util.memo import Memo
from hackdsl.values import Value

Addend: TypeAlias = tuple[int, Term]  # A sign and an operand.


def list_roster_rows(plan: Plan) -> list[str]:
    tables = (table for rules in iter_rules(plan) for table in rules.tables.values())
    rosters = (table for table in tables if table.ask is not None)
    return list(dict.fromkeys(row.key.text for roster in rosters for row in roster.rows))


class RollSiteCompiler(Compiler):
    """Keeps `GameHost.bindings` and `GameHost.roll_term` up to date inside an expression."""

    def __init__(self, addends: dict[Term, list[Addend]]) -> None:
        super().__init__()
        self._addends = addends  # For each roll that starts a sum, its deterministic operands.
        self._binders: dict[Term, Callable[[Frame], Sequence[Value]]] = {}

    def compile_body(self, function: FunctionDef) -> Code:
        code = super().compile_body(function)
        if not (function.uses.rolls_dice and function.params):
            return code
        return _wrap_with_binding(code, lambda frame: [frame[arg.index] for arg in function.params])

    def compile_term(self, term: Term) -> Code:
        if not term.uses.rolls_dice:
            return super().compile_term(term)
        self._register_children(term)
        code, binder = super().compile_term(term), self._binders.get(term)
        return _wrap_with_binding(code, binder) if binder else code

    def _register_children(self, term: Term) -> None:
        named_children: Iterator[tuple[Term, str]] = iter(())
        if isinstance(term, Each):
            for arg in term.args[1:]:
                self._binders[arg] = lambda frame: [frame[term.slot.index]]
        elif isinstance(term, MakeRecord):
            named_children = zip(term.args, term.names, strict=True)
        elif isinstance(term, Lookup):
            row_names = (row.key.text for row in term.table.rows)
            named_children = zip(term.table.terms, row_names, strict=False)
        elif isinstance(term, Apply) and term.op.signs:
            addends = list(_iter_addends(term, 1))
            match next(addend for addend in addends if addend[1].uses.rolls_dice):
                case 1, Apply(ops.SUM, (Roll() as roll,)):
                    constants = [addend for addend in addends if not addend[1].uses.rolls_dice]
                    self._addends.setdefault(roll, constants)
        for child, name in named_children:
            if child.uses.rolls_dice:
                self._binders[child] = _make_constant_binder(name)

    def visit_roll(self, term: Roll) -> Code:
        get_dice = self.compile_dice(term)

        def roll(frame: Frame) -> Value:
            dice, host = get_dice(frame), frame[0]
            if isinstance(host, GameHost):
                host.roll_term = term
            return host.roll(dice)

        return roll


def _make_constant_binder(name: str) -> Callable[[Frame], Sequence[Value]]:
    return lambda frame: [name]


def _iter_addends(term: Term, sign: int) -> Iterator[Addend]:
    if isinstance(term, Apply) and term.op.signs and term.uses.rolls_dice:
        for arg, arg_sign in zip(term.args, term.op.signs, strict=True):
            yield from _iter_addends(arg, sign * arg_sign)
    else:
        yield sign, term


def _wrap_with_binding(code: Code, get_values: Callable[[Frame], Sequence[Value]]) -> Code:
    def run_with_binding(frame: Frame) -> Value:
        if not isinstance(host := frame[0], GameHost):
            return code(frame)
        host.bindings.append(get_values(frame))
        value = code(frame)
        host.bindings.pop()
        return value

    return run_with_binding


class _StatementScope(NamedTuple):
    bindings: list[list[Slot]]  # Each enclosing loop's item or named step's args, innermost first.
    choice_items: list[Slot]  # The loop items that enclose the choice of the enclosing action.
    action_args: list[Slot]


class RollSubjects:
    """Finds the creature or seat that a roll is for."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.ordered_rows = list_roster_rows(machine.plan)
        self.rows = frozenset(self.ordered_rows)
        self._names = self.rows.union(machine.plan.rules.seats)
        self._statement_scopes = Memo(self._build_statement_scope)

    @cached_property
    def blocks_by_statement(self) -> dict[Statement, Block]:
        blocks = self._machine.plan.blocks
        return {block.statements[0]: block for block in blocks if block.starts_with_roll}

    def find_subject(self, statement: Statement, frame: Frame) -> RollSubject | None:
        """Return the innermost bound row or seat that everyone who sees the dice may know."""
        if len(self._names) == 1:
            return None
        host, scope = frame[0], self._statement_scopes[statement]
        is_gm_only = host.dice_audience == frozenset()

        def read_slots(slots: list[Slot]) -> list[Value]:
            return [frame[slot.index] for slot in slots if is_gm_only or slot.audience is None]

        is_open = is_gm_only or statement.trace_audience is None
        bindings = [*(host.bindings[::-1] if is_open else ()), *map(read_slots, scope.bindings)]
        for name in (value for values in bindings for value in values):
            if isinstance(name, str) and name in self._names:
                return RollSubject(name, name in self.rows, name in read_slots(scope.choice_items))
        for name in read_slots(scope.action_args):
            if isinstance(name, str) and name in self.rows:
                return RollSubject(name, False, True)
        return None

    def _build_statement_scope(self, statement: Statement) -> _StatementScope:
        scope = _StatementScope([], [], [])
        if (block := self.blocks_by_statement.get(statement)) is None:
            return scope
        scopes = self._machine.scopes
        steps = (step for rules in iter_rules(self._machine.plan) for step in rules.steps.values())
        arg_positions = {arg.span: index for step in steps for index, arg in enumerate(step.args)}
        dominators = scopes.list_dominators(block)
        calls: list[tuple[Block, list[Slot]]] = []
        loop_items: list[Slot] = []
        for dominator, successor in zip(dominators, [*dominators[1:], block], strict=False):
            if loop := match_loop(dominator):
                loop_items.append(loop.item_slot)
                calls.append((dominator, [loop.item_slot]))
            for slot in (store.slot for store in dominator.statements):
                if slot and slot.kind == "let" and slot.span in arg_positions:
                    if not (arg_positions[slot.span] and calls):
                        calls.append((dominator, []))
                    calls[-1][1].append(slot)
            if isinstance(choice := dominator.terminator, Choice) and choice.is_for_actions:
                scope.choice_items[:] = loop_items
                moves = (move for move in choice.moves if move.target is successor)
                scope.action_args[:] = [param.slot for move in moves for param in move.params]
        for store_block, slots in reversed(calls):
            # A named step has returned once none of its args is read again.
            later_blocks = scopes.iter_reachable(block, store_block)
            reads = collect_reads(term for later in later_blocks for term in later.get_terms())
            if slots[0] in loop_items or not reads.isdisjoint(slots):
                scope.bindings.append(slots)
        return scope
