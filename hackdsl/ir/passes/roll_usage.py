"""Find which aspects of each roll are read, so that the solver can merge equivalent results."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat
from typing import NamedTuple, TypeVar

from hackdsl.ir.operations import CONCAT, COUNT, LIST, Operation
from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.plan import Statement, collect_statements
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.terms import (
    Apply,
    Call,
    Const,
    Each,
    FunctionDef,
    If,
    Load,
    Lookup,
    Reveal,
    Roll,
    TableDef,
    Term,
    collect_reads,
)
from hackdsl.ir.visitor import Visitor
from hackdsl.values import COMPARISONS

Key = TypeVar("Key")
LinearForm = tuple[tuple[str, int], ...]

_ROLLED_KINDS = ("pool", "symbols", "list")
_MAX_TESTS = 12
# A much larger product could exceed the digit limit, which a linear form would not detect.
_MAX_FACTOR = 10**6


class RollUsage(NamedTuple):
    aspects: frozenset[str] = frozenset()  # Each an `Aspect`, or "order".
    # Face-count tests, keyed by structure, each as its comparison and operand.
    tests: Mapping[object, tuple[str, Term]] = {}
    forms: frozenset[LinearForm] = frozenset()  # Integer linear combinations of symbol counts.

    def merge(self, other: "RollUsage") -> "RollUsage":
        tests = {**other.tests, **self.tests}
        if len(tests) > _MAX_TESTS or "faces" in self.aspects | other.aspects:
            return RollUsage(self.aspects | other.aspects | {"faces"})
        return RollUsage(self.aspects | other.aspects, tests, self.forms | other.forms)


NO_USAGE = RollUsage()
FACES_USAGE = RollUsage(frozenset(["faces"]))
FULL_USAGE = RollUsage(frozenset(["faces", "order"]))


def _make_test_usage(tests: Iterable[tuple[str, Term]]) -> RollUsage:
    return RollUsage(
        tests={
            (comparison, term.get_structural_key()): (comparison, term)
            for comparison, term in tests
        }
    )


class RollUsageAnalysis(Visitor[[RollUsage], None]):
    """`usages[term]` is the usage of a roll, a join of symbol rolls, a draw or a rolled list."""

    def __init__(
        self, program: PrunedPlan | Term, tainted: Slots, fully_read_slots: Iterable[Slot]
    ) -> None:
        """`program` is a plan, or a term that is evaluated alone."""
        self.usages: dict[Term, RollUsage] = {}
        self._tainted = tainted
        self._slot_usages = dict.fromkeys(fully_read_slots, FULL_USAGE)
        self._return_usages: dict[FunctionDef, RollUsage] = {}
        roots: list[Term | None]
        if isinstance(program, Term):
            self._overwritten, statements, roots = {}, [], [program]
        else:
            plan, self._overwritten = program.plan, program.overwritten
            statements = collect_statements(plan.blocks)
            roots = [term for block in plan.blocks for term in block.get_terminator_terms()]
            roots += [plan.score, plan.measure]
        self._lets = {
            statement.slot: statement.term
            for statement in statements
            if statement.slot and statement.slot.kind == "let"
        }
        self._changed = True
        while self._changed:
            self._changed = False
            self._visited: set[FunctionDef | TableDef] = set()
            for term in filter(None, roots):
                self.visit(term, FULL_USAGE)
            for statement in reversed(statements):
                self.visit(statement.term, self._get_statement_usage(statement))

    def _get_statement_usage(self, statement: Statement) -> RollUsage:
        if statement.slot is None:
            return FULL_USAGE
        overwritten = self._overwritten.get(statement.slot, set())
        # A var outlives its step, so a test may read a `let` assigned before or after it.
        lets = self._lets if statement.slot.kind == "let" else {}
        later_definitions = {slot: lets.get(slot) for slot in overwritten | {statement.slot}}
        return self._hoist_tests(
            self._slot_usages.get(statement.slot, NO_USAGE), later_definitions, is_slot=True
        )

    def _hoist_tests(
        self, usage: RollUsage, later_definitions: Mapping[Slot, Term | None], is_slot: bool
    ) -> RollUsage:
        """Return `usage` with tests that can be evaluated before `later_definitions`
        are assigned."""
        tests = [
            (comparison, _inline_definitions(term, later_definitions))
            for comparison, term in usage.tests.values()
        ]
        inlined_tests = [(comparison, term) for comparison, term in tests if term]
        reads = [slot for _, term in inlined_tests for slot in term.uses.reads]
        if len(inlined_tests) < len(tests) or any(
            is_slot and slot.kind == "local" for slot in reads
        ):
            return usage.merge(FACES_USAGE)
        return usage._replace(tests=_make_test_usage(inlined_tests).tests)

    def _merge_usage(self, usages: dict[Key, RollUsage], key: Key, usage: RollUsage) -> None:
        old = usages.get(key, NO_USAGE)
        new = usages[key] = old.merge(usage)
        self._changed |= new != old

    def generic_visit(self, term: Term, usage: RollUsage) -> None:
        for arg in term.args:
            self.visit(arg, FULL_USAGE)

    def visit_load(self, term: Load, usage: RollUsage) -> None:
        if term.type.kind in _ROLLED_KINDS:
            self._merge_usage(self._slot_usages, term.slot, usage)

    def visit_roll(self, term: Roll, usage: RollUsage) -> None:
        self._record_usage(term, usage)
        self.generic_visit(term, usage)

    def _record_usage(self, term: Term, usage: RollUsage) -> RollUsage:
        reads = collect_reads(test for _, test in usage.tests.values())
        # Otherwise the form of the roll that a seat observes would depend on a secret.
        usage = usage if self._tainted.isdisjoint(reads) else usage.merge(FACES_USAGE)
        self._merge_usage(self.usages, term, usage)
        return usage

    def visit_if(self, term: If, usage: RollUsage) -> None:
        for arg, arg_usage in zip(term.args, (FULL_USAGE, usage, usage), strict=True):
            self.visit(arg, arg_usage)

    def visit_each(self, term: Each, usage: RollUsage) -> None:
        if term.uses.rolls_dice:
            self._record_usage(term, usage)
        self.generic_visit(term, usage)

    def visit_reveal(self, term: Reveal, usage: RollUsage) -> None:
        self.visit(term.args[0], usage)

    def visit_lookup(self, term: Lookup, usage: RollUsage) -> None:
        if term.table not in self._visited:
            self._visited.add(term.table)
            for cell in term.table.terms:
                self.visit(cell, FULL_USAGE)
        self.generic_visit(term, usage)

    def visit_apply(self, term: Apply, usage: RollUsage) -> None:
        op, is_join = term.op, term.op.joins_rolls
        if op.signs or op.read_aspects == ("symbol",):
            self._visit_sum(term)
            return
        if counted := _match_counted_items(term):
            self.visit(*counted)
            self.visit(term.args[0].args[2].args[1], FULL_USAGE)
            return
        if op.unordered_distribution or is_join or (op in (LIST, CONCAT) and term.uses.rolls_dice):
            usage = self._record_usage(term, usage)
        for arg, aspect in zip(
            term.args, chain(op.read_aspects, repeat("everything")), strict=False
        ):
            self.visit(arg, usage if is_join else _get_aspect_usage(aspect, term))

    def _visit_sum(self, term: Term) -> None:
        forms, others = extract_symbol_forms(term)
        for operand in others:
            self.visit(operand, FULL_USAGE)
        for bag, form in forms:
            self.visit(bag, RollUsage(forms=frozenset([form])))

    def visit_call(self, call: Call, usage: RollUsage) -> None:
        function = call.function
        if any(not isinstance(term, Const) for _, term in usage.tests.values()):
            usage = usage.merge(FACES_USAGE)
        self._merge_usage(self._return_usages, function, usage)
        later_definitions: dict[Slot, Term | None] = {}
        is_first_visit = function not in self._visited
        self._visited.add(function)
        if is_first_visit:
            self.visit(function.value, self._return_usages[function])
        for slot, term in reversed(function.lets):
            later_definitions[slot] = term
            if is_first_visit:
                self.visit(
                    term,
                    self._hoist_tests(
                        self._slot_usages.get(slot, NO_USAGE), later_definitions, True
                    ),
                )
        param_usages = [
            self._hoist_tests(self._slot_usages.get(param, NO_USAGE), later_definitions, True)
            for param in function.params
        ]
        args_by_param = dict(zip(function.params, call.args, strict=True))
        for arg, arg_usage in zip(call.args, param_usages, strict=True):
            self.visit(arg, self._hoist_tests(arg_usage, args_by_param, False))


def analyse_term_usage(term: Term) -> dict[Term, RollUsage]:
    return RollUsageAnalysis(term, NO_SLOTS, ()).usages


def _get_aspect_usage(aspect: str, term: Apply) -> RollUsage:
    if aspect != "count":
        return FULL_USAGE if aspect == "everything" else RollUsage(frozenset([aspect]))
    comparison, operand = term.op.comparison or "", term.args[1]
    is_numeric_comparison = comparison in COMPARISONS and operand.type.kind == "number"
    return (
        _make_test_usage([(comparison, operand)])
        if is_numeric_comparison and not operand.uses.rolls_dice
        else FACES_USAGE
    )


def _match_counted_items(term: Apply) -> tuple[Term, RollUsage] | None:
    """Return the source of `count(x > limit for x in source)`, and the usage that it has."""
    if term.op is not COUNT["=="] or term.uses.rolls_dice:
        return None
    match term.args:
        case (
            Each(slot=slot, args=(source, Const(True), Apply(op, (Load(item), limit)))),
            Const(True),
        ) if item is slot and slot not in limit.uses.reads:
            if op.comparison in COMPARISONS and limit.type.kind == slot.type.kind == "number":
                return source, _make_test_usage([(op.comparison, limit)])
    return None


def extract_symbol_forms(term: Term) -> tuple[list[tuple[Term, LinearForm]], list[Term]]:
    """Split the sum `term` into a linear form for each symbol bag, and the other operands."""
    forms: dict[object, tuple[Term, dict[str, int]]] = {}
    others = []
    for operand, factor in _iter_scaled_operands(term, 1):
        match operand:
            case Apply(Operation(read_aspects=("symbol",)), (bag, Const(symbol))):
                _, form = forms.setdefault(bag.slot if isinstance(bag, Load) else bag, (bag, {}))
                form[symbol] = form.get(symbol, 0) + factor
            case _:
                others.append(operand)
    return [(bag, tuple(sorted(form.items()))) for bag, form in forms.values()], others


def _iter_scaled_operands(term: Term, factor: int) -> Iterator[tuple[Term, int]]:
    match term:
        case Apply(op, args) if op.signs:
            for arg, sign in zip(args, op.signs, strict=True):
                yield from _iter_scaled_operands(arg, factor * sign)
        case Apply(op, (Const(int(multiplier)), operand) | (operand, Const(int(multiplier)))) if (
            op.proportional_args == (0, 1) and 0 < abs(factor * multiplier) <= _MAX_FACTOR
        ):
            yield from _iter_scaled_operands(operand, factor * multiplier)
        case _:
            yield term, factor


def _inline_definitions(
    term: Term, later_definitions: Mapping[Slot, Term | None], depth: int = 0
) -> Term | None:
    """Inline `later_definitions` into `term`. Return None unless all are deterministic."""
    if term.uses.reads.isdisjoint(later_definitions):
        return term
    if isinstance(term, Load):
        value = later_definitions[term.slot]
        other_definitions = {
            slot: other for slot, other in later_definitions.items() if slot is not term.slot
        }
        is_usable = value and not value.uses.rolls_dice and term.slot not in value.uses.reads
        return (
            _inline_definitions(value, other_definitions, depth + 1)
            if value and is_usable and depth < 4
            else None
        )
    args = [_inline_definitions(arg, later_definitions, depth) for arg in term.args]
    inlined_args = [arg for arg in args if arg]
    inlined = term.with_args(inlined_args) if len(inlined_args) == len(args) else None
    return inlined if inlined and inlined.uses.reads.isdisjoint(later_definitions) else None
