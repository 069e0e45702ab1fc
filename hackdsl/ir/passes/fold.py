"""Constant folding with the inputs as constants, so that disabled rules cost nothing."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy as shallow_copy
from fractions import Fraction

from hackdsl.ir.constructs import as_entry
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import (
    Block,
    Branch,
    Choice,
    Jump,
    Move,
    Plan,
    Statement,
    Switch,
    Terminator,
    collect_statements,
)
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import Slot, Uses
from hackdsl.ir.subgames import narrow_resumptions
from hackdsl.ir.terms import Apply, Call, Const, FunctionDef, If, Load, Lookup, TableDef, Term
from hackdsl.ir.visitor import TerminatorVisitor, Visitor
from hackdsl.util.rationals import mpq
from hackdsl.values import Record, Value

# Evaluates a deterministic term, given the values of the slots that it reads.
Evaluate = Callable[[Term, Mapping[Slot, Value]], Value]


def fold_constants(plan: Plan, inputs: Mapping[Slot, Value], evaluate: Evaluate) -> Plan:
    """Fold `plan`, optimistically taking each effect as constant until reachable code stores it."""
    constants = {slot: inputs.get(slot) for slot in plan.slots if slot.kind == "input"}
    effects = _find_constant_starts(plan, _ConstantFolder(constants, evaluate))
    while True:
        constant_folder = _ConstantFolder(constants | effects, evaluate)
        constant_folder.record_lets(plan)
        stored_slots = _find_stored_slots(plan, constant_folder) if effects else set()
        if stored_slots.isdisjoint(effects):
            break
        effects = {slot: value for slot, value in effects.items() if slot not in stored_slots}
    plan = rewrite_plan(
        plan,
        lambda block: map(constant_folder.fold_statement, block.statements),
        lambda block: constant_folder.visit_terminator(block.terminator),
    )
    for block, switch in narrow_resumptions(plan, Block.get_successors).items():
        block.terminator = switch
    return plan._replace(
        measure=constant_folder.fold_optional(plan.measure),
        score=constant_folder.fold_optional(plan.score),
    )


def _find_constant_starts(plan: Plan, constant_folder: "_ConstantFolder") -> dict[Slot, Value]:
    """Return the initial value of each public effect for which it is a constant."""
    # The solver replaces the initialisers of secret and carried vars after folding.
    slots = {
        var.slot
        for name, var in plan.vars.items()
        if var.slot.is_effect and var.slot.audience is None and not plan.rules.get_var(name).carry
    } - plan.ruled_vars
    return {
        statement.slot: start.value
        for statement in (collect_statements(plan.blocks) if slots else ())
        if statement.slot in slots and statement.assigns_start
        if isinstance(start := constant_folder.fold_term(statement.term), Const)
    }


def _find_stored_slots(plan: Plan, constant_folder: "_ConstantFolder") -> set[Slot | None]:
    """Return the slots that are stored, except by initialisers, in blocks reachable once folded."""

    def get_successors(block: Block) -> Sequence[Block]:
        folded_block = shallow_copy(block)
        folded_block.terminator = constant_folder.visit_terminator(block.terminator)
        return folded_block.get_successors()

    blocks = iter_reachable([plan.blocks[index] for index in plan.entry_indexes], get_successors)
    statements = collect_statements(blocks)
    return {statement.slot for statement in statements if not statement.assigns_start}


def fold_term(term: Term, constants: Mapping[Slot, Value], evaluate: Evaluate) -> Term:
    return _ConstantFolder(constants, evaluate).fold_term(term)


def _as_mpq(term: Const) -> Term:
    """Convert a `Fraction` constant to `mpq`, which adds and hashes ten times faster."""
    is_fraction = type(term.value) is Fraction
    return Const(mpq(term.value), term.span, term.type) if is_fraction else term


class _ConstantFolder(Visitor[[], Term], TerminatorVisitor[[], Terminator]):
    def __init__(self, inputs: Mapping[Slot, Value], evaluate: Evaluate) -> None:
        self._constants = dict(inputs)
        self._evaluate = evaluate
        self._copies: dict[Slot, Slot] = {}  # The source of each function `let` that is a copy.
        self._terms: dict[Term, Term] = {}
        self._functions: dict[FunctionDef, FunctionDef] = {}
        self._tables: dict[TableDef, TableDef] = {}

    def record_lets(self, plan: Plan) -> None:
        # In slot order, each `let` is folded before anything that reads it.
        lets = [
            (statement.slot, statement.term)
            for statement in collect_statements(plan.blocks)
            if statement.slot and statement.slot.kind == "let"
        ]
        for slot, term in sorted(lets, key=lambda let: let[0].index):
            self.record_constant(slot, self.fold_term(term))

    def record_constant(self, slot: Slot, term: Term) -> None:
        if isinstance(term, Const):
            self._constants[slot] = term.value

    def fold_optional(self, term: Term | None) -> Term | None:
        return term and self.fold_term(term)

    def fold_term(self, term: Term) -> Term:
        if isinstance(term, Const):
            return _as_mpq(term)
        if term not in self._terms:
            self._terms[term] = self._fold_uncached(term)
        return self._terms[term]

    def _fold_uncached(self, term: Term) -> Term:
        if not term.uses.rolls_dice and term.uses.reads <= self._constants.keys():
            # An error is raised only if play reaches the term.
            with suppress(*EVALUATION_ERRORS):
                return _as_mpq(Const(self._evaluate(term, self._constants), term.span, term.type))
        folded_term = self.visit(term)
        # An entry of a constant effect folds even if its key does not.
        is_newly_constant = (
            isinstance(folded_term, Apply) and term.uses.reads and not folded_term.uses.reads
        )
        return self._fold_uncached(folded_term) if is_newly_constant else folded_term

    def generic_visit(self, term: Term) -> Term:
        return term.with_args([self.fold_term(arg) for arg in term.args])

    def visit_load(self, term: Load) -> Term:
        return Load(self._copies[term.slot], term.span) if term.slot in self._copies else term

    def visit_apply(self, term: Apply) -> Term:
        match as_entry(term):
            case (Load(slot), key) if slot.is_effect and not key.uses.rolls_dice:
                record = self._constants.get(slot)
                if isinstance(record, Record) and len(set(record[1:])) == 1:
                    return Const(record[1], term.span, term.type)
        return self.generic_visit(term)

    def visit_call(self, term: Call) -> Term:
        args = [self.fold_term(arg) for arg in term.args]
        return Call(self._fold_function(term.function), args, term.type, term.span)

    def visit_lookup(self, term: Lookup) -> Term:
        return Lookup(
            self._fold_table(term.table), [self.fold_term(term.args[0])], term.type, term.span
        )

    def visit_if(self, term: If) -> Term:
        test = self.fold_term(term.args[0])
        if isinstance(test, Const):
            return self.fold_term(term.args[1 if test.value else 2])
        then, otherwise = self.fold_term(term.args[1]), self.fold_term(term.args[2])
        has_equal_arms = (
            isinstance(then, Const)
            and isinstance(otherwise, Const)
            and then.value is otherwise.value
        )
        return (
            then
            if has_equal_arms and not test.uses.rolls_dice
            else term.with_args((test, then, otherwise))
        )

    def _fold_function(self, function: FunctionDef) -> FunctionDef:
        if function not in self._functions:
            lets = []
            for slot, term in function.lets:
                folded_term = self.fold_term(term)
                self.record_constant(slot, folded_term)
                if isinstance(folded_term, Load) and folded_term.type == slot.type:
                    self._copies[slot] = folded_term.slot
                elif not isinstance(folded_term, Const):
                    lets.append((slot, folded_term))
            value = self.fold_term(function.value)
            if lets and isinstance(value, Load) and value.slot is lets[-1][0]:
                value = lets.pop()[1]
            self._functions[function] = FunctionDef(function.name, function.params, lets, value)
        return self._functions[function]

    def _fold_table(self, table: TableDef) -> TableDef:
        if table not in self._tables:
            reads = table.uses.reads.difference(self._constants)
            uses = Uses(reads, reads, rolls_dice=table.uses.rolls_dice)
            copy = self._tables[table] = shallow_copy(table)
            copy.uses, copy.base_table, copy.roll = uses, copy, None
            # Fast path: most cells of a long table are constant strings.
            copy.terms = [
                cell if type(cell) is Const and type(cell.value) is str else self.fold_term(cell)
                for cell in table.terms
            ]
        return self._tables[table]

    def fold_statement(self, statement: Statement) -> Statement:
        return statement.with_term(
            self.fold_term(statement.term), self.fold_optional(statement.audience)
        )

    def visit_branch(self, branch: Branch) -> Terminator:
        test = self.fold_statement(branch.test)
        if isinstance(test.term, Const):
            return Jump(branch.then if test.term.value else branch.otherwise)
        return branch._replace(test=test)

    def visit_switch(self, switch: Switch) -> Terminator:
        test = self.fold_statement(switch.test)
        if isinstance(test.term, Const) and test.term.value in switch.targets:
            return Jump(switch.targets[test.term.value])
        return switch._replace(test=test)

    def visit_choice(self, choice: Choice) -> Terminator:
        moves = map(self._fold_move, choice.moves)
        return choice._replace(
            seat=self.fold_term(choice.seat),
            moves=[move for move in moves if not isinstance(move.when, Const) or move.when.value],
            default=self.fold_optional(choice.default),
        )

    def visit_other_terminator(self, terminator: Terminator) -> Terminator:
        return terminator

    def _fold_move(self, move: Move) -> Move:
        params = tuple(
            param._replace(
                source=self.fold_term(param.source), default=self.fold_optional(param.default)
            )
            for param in move.params
        )
        return move._replace(
            params=params,
            ratings={name: self.fold_term(rating) for name, rating in move.ratings.items()},
            gm_rating=self.fold_optional(move.gm_rating),
            when=self.fold_optional(move.when),
            audience=self.fold_optional(move.audience),
        )
