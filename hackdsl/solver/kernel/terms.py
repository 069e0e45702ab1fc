"""Lower terms to WebAssembly. The code of a term leaves its word on the stack."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir.constructs import as_not, match_entry_update
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.primitives import measure_size
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Call,
    Const,
    Each,
    Field,
    FunctionDef,
    If,
    Load,
    Lookup,
    MakeRecord,
    Reveal,
    TableDef,
    Term,
)
from hackdsl.ir.types import NUMBER
from hackdsl.ir.visitor import Visitor
from hackdsl.runtime.closures import wrap_with_span
from hackdsl.solver.kernel.heap import Heap
from hackdsl.solver.kernel.layout import FrameLayout
from hackdsl.solver.kernel.routines import lists, memory, words
from hackdsl.solver.kernel.sites import HostSites
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.util.memo import Memo
from hackdsl.values import Value
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Function, Label, Local, emit_i64
from hackdsl.wasm.linking import Linker
from hackdsl.wasm.translation import Routine

# In nodes, with calls expanded. They trade the speed of the code against the time to compile it.
_MAX_INLINED_SIZE, MAX_UNROLLED_SIZE = 24, 120
_MAX_DENSE_KEYS, _MAX_TABULATED_SIZE = 2**14, 20_000
_NODES_PER_TICK = 3
_MAX_CHARGED_NODES = 3_000  # Beyond this, a term's own loops and calls do the charging.
_WORK = memory.REGISTERS + memory.Registers.get_offset("work")
STACK_TOP = memory.REGISTERS + memory.Registers.get_offset("stack_top")
_SPAN_INDEX = memory.REGISTERS + memory.Registers.get_offset("span_index")


class Scope(NamedTuple):
    """The slots that are not in the frame: those held in locals, and those with known values."""

    locals: Mapping[Slot, Local] = {}
    constants: Mapping[Slot, Value] = {}

    def with_local(self, slot: Slot, local: Local) -> "Scope":
        constants = {other: value for other, value in self.constants.items() if other is not slot}
        return Scope({**self.locals, slot: local}, constants)

    def with_constant(self, slot: Slot, value: Value) -> "Scope":
        return Scope(self.locals, {**self.constants, slot: value})


class Tabulation(NamedTuple):
    slot: Slot
    table: tuple[int, ...]  # The args of `load_dense`.
    request: int  # Evaluates the term for any other value of `slot`.
    distinct_values: list[Value]


def emit_load(address: int) -> Code:
    return [wasm.emit_i32(0) + wasm.I64_LOAD + wasm.encode_unsigned(address)]


def emit_store(address: int, value: Code) -> Code:
    return [wasm.emit_i32(0), *value, wasm.I64_STORE + wasm.encode_unsigned(address)]


def emit_increment(address: int, amount: int) -> Code:
    return emit_store(address, [*emit_load(address), emit_i64(amount), wasm.I64_ADD])


def emit_switch(index: Code, arms: Mapping[int, Code], result: int, default: Code) -> Code:
    """Run the arm that the i64 `index` selects."""
    if len(arms) == 1 and default == [wasm.UNREACHABLE]:
        return [*index, wasm.DROP, *next(iter(arms.values()))]
    end, fallback, labels = Label(), Label(), {key: Label() for key in arms}
    targets = [labels.get(key, fallback) for key in range(max(arms, default=-1) + 1)]
    code = [wasm.open_block(end, result), wasm.open_block(fallback)]
    code += map(wasm.open_block, reversed(labels.values()))
    code += [*index, wasm.I32_WRAP_I64, wasm.emit_branch_table(targets, fallback)]
    for arm in arms.values():
        code += [wasm.END, *arm, wasm.emit_branch(end)]
    return [*code, wasm.END, *default, wasm.END]


class TermEmitter(Visitor[[Scope], Code]):
    """Lowers the terms that neither loop, roll nor apply an operation. Subclasses add those."""

    def __init__(self, heap: Heap, layout: FrameLayout, sites: HostSites, linker: Linker) -> None:
        self.heap, self.layout, self.sites, self._linker = heap, layout, sites, linker
        self._fallbacks: dict[Term, int] = {}
        self._functions: dict[FunctionDef | TableDef, Function] = {}
        self._row_indexes = Memo(_build_row_index_table)
        self._dense_tables = Memo(self._build_dense_table)
        self._tabulations = Memo(self._build_tabulation)
        self.sizes = Memo(self._measure_term)

    @abstractmethod
    def emit_roll(self, term: Term, scope: Scope) -> Code | None:
        """Return the code of a `term` that rolls, or None to lower it part by part."""

    def emit_loop_body(self, term: Term, scope: Scope) -> Code:
        return self.emit(term, scope)

    def emit(self, term: Term, scope: Scope) -> Code:
        term = self.fold_term(term, scope)
        if tabulation := self.tabulate_term(term, scope):
            key = self.visit_load(Load(tabulation.slot, term.span), scope)
            return self.call(words.look_up_dense, key, *tabulation.table, tabulation.request)
        return (term.uses.rolls_dice and self.emit_roll(term, scope)) or self.visit(term, scope)

    def tabulate_term(self, term: Term, scope: Scope) -> Tabulation | None:
        """Precompute a term that depends on only one option, such as a roster's cell."""
        if isinstance(term, Load | Reveal) or term.uses.rolls_dice:
            return None
        unknowns = term.uses.reads - scope.constants.keys()
        is_comparison = isinstance(term, Apply) and term.op in ops.COMPARE.values()
        if len(unknowns) != 1 or (is_comparison and self.sizes[term] <= 3):
            return None
        (slot,) = unknowns
        if (
            slot.type.kind != "option"
            or len(slot.type.names) * self.sizes[term] > _MAX_TABULATED_SIZE
        ):
            return None
        constants = tuple((read, scope.constants[read]) for read in term.uses.reads - unknowns)
        return self._tabulations[term, slot, constants]

    def _build_tabulation(
        self, key: tuple[Term, Slot, tuple[tuple[Slot, Value], ...]]
    ) -> Tabulation | None:
        term, slot, constants = key[0], key[1], dict(key[2])
        values = self.sites.tabulate_term(term, slot, constants)
        encoded = dict(zip(values, self.heap.encode_values(values.values()), strict=True))
        if not (values and (table := self.get_dense_table(encoded))):
            return None
        request = self.sites.register_term(term, [slot], constants)
        return Tabulation(slot, table, request, list(dict.fromkeys(values.values())))

    def emit_outermost(self, term: Term, scope: Scope, span: Span | None = None) -> Code:
        """Emit a term whose position is given to the errors that have none of their own."""
        is_safe = isinstance(term, Const | Load)
        return ([] if is_safe else self.emit_position(span or term.span)) + self.emit(term, scope)

    def emit_optional(self, term: Term | None) -> Code:
        return self.emit_outermost(term, Scope()) if term else [emit_i64(words.NONE)]

    def emit_position(self, span: Span) -> Code:
        self.heap.spans.append(span)
        return emit_store(_SPAN_INDEX, [emit_i64(len(self.heap.spans) - 1)])

    def emit_charge(self, terms: Sequence[Term]) -> Code:
        """Count the work of evaluating `terms` once."""
        size = min(sum(self.sizes[term] for term in terms), _MAX_CHARGED_NODES)
        return emit_increment(_WORK, 1 + size // _NODES_PER_TICK)

    def call(self, routine: Routine, *args: Code | int) -> Code:
        operands = [[emit_i64(arg)] if isinstance(arg, int) else arg for arg in args]
        return [part for code in operands for part in code] + self._linker.emit_call(routine)

    def fold_term(self, term: Term, scope: Scope) -> Term:
        """Return a constant for `term`, or for the test of an `If`, where `scope` decides it."""
        reads = term.uses.reads
        if reads and not term.uses.rolls_dice and reads <= scope.constants.keys():
            with suppress(*EVALUATION_ERRORS):
                values = {slot: scope.constants[slot] for slot in reads}
                return Const(self.sites.evaluate_constant(term, values), term.span, term.type)
        if isinstance(term, If) and isinstance(test := self.fold_term(term.args[0], scope), Const):
            return self.fold_term(term.args[1 if test.value else 2], scope)
        return term

    def _measure_term(self, term: Term) -> int:
        """Return the node count of `term`, with calls expanded and constant loops unrolled."""
        size = 1 + sum(self.sizes[arg] for arg in term.args)
        match term:
            case Call(function):
                return size + sum(self.sizes[part] for part in _list_body_terms(function))
            case Each() if isinstance(source := term.args[0], Const) and source.value:
                return size * len(source.value)
        return size

    def emit_sequence(self, items: Sequence[Code], consumer: Routine) -> Code:
        """Push `items` on the value stack, and call `consumer` with the address of the first."""
        pushes = [part for item in items for part in self.call(memory.push_word, item)]
        return self.call(consumer, [*emit_load(STACK_TOP), *pushes])

    def register_fallback(self, term: Term) -> int:
        """Return the request that evaluates `term` from the words of its args."""
        if term not in self._fallbacks:
            loads = [
                self.sites.make_placeholder(position, arg.type, arg.span)
                for position, arg in enumerate(term.args)
            ]
            slots = [load.slot for load in loads]
            self._fallbacks[term] = self.sites.register_term(term.with_args(loads), slots)
        return self._fallbacks[term]

    def generic_visit(self, term: Term, scope: Scope) -> Code:
        args = [self.emit(arg, scope) for arg in term.args]
        return self.emit_sequence(
            [[emit_i64(self.register_fallback(term))], *args], words.call_site
        )

    def visit_const(self, term: Const, scope: Scope) -> Code:
        return [emit_i64(self.heap.encode_value(term.value))]

    def visit_load(self, term: Load, scope: Scope) -> Code:
        slot, layout = term.slot, self.layout
        if slot in scope.locals:
            return [scope.locals[slot].get()]
        if slot in layout.flat_records:
            return self.call(lists.load_record, layout.get_address(slot), layout.flat_records[slot])
        return emit_load(layout.get_address(slot))

    def emit_slot_store(self, slot: Slot, value: Code) -> Code:
        address = self.layout.get_address(slot)
        if slot in self.layout.flat_records:
            return self.call(lists.store_record, value, address, self.layout.flat_records[slot])
        return emit_store(address, value)

    def emit_assignment(self, slot: Slot, term: Term, span: Span) -> Code:
        scope = Scope()
        if slot in self.layout.flat_records and (update := match_entry_update(slot, term)):
            key, value = Local(), Local()
            code = [*self.emit_position(span), *self.emit(update[0], scope), key.set()]
            code += [*self.emit(update[1], scope), value.set()]
            entry = Apply(ops.ENTRY, term.args[:2], update[1].type, term.span)
            field = self._locate_field(entry, slot, [key.get()])
            return [*code, *field, value.get(), wasm.I64_STORE + b"\0"]
        return self.emit_slot_store(slot, self.emit_outermost(term, scope, span))

    def _locate_field(self, entry: Term, slot: Slot, key: Code) -> Code:
        """Leave the i32 address of one field of the flat record `slot`."""
        addresses = zip(slot.type.fields, self.layout.list_columns(slot), strict=True)
        if not (table := self.get_dense_table(dict(addresses))):
            raise UnsupportedProblemError
        record = self.layout.get_address(slot), self.layout.flat_records[slot]
        site = self.register_fallback(entry)
        return [*self.call(lists.locate_field, key, *table, *record, site), wasm.I32_WRAP_I64]

    def _get_flat_record(self, term: Term) -> Slot | None:
        is_flat = isinstance(term, Load) and term.slot in self.layout.flat_records
        return term.slot if isinstance(term, Load) and is_flat else None

    def get_dense_table(self, words_by_key: Mapping[Value, int]) -> tuple[int, ...]:
        """Return the args of `load_dense` for a mapping, or () if its keys are too sparse."""
        encode = self.heap.encode_value
        return self._dense_tables[tuple((encode(key), word) for key, word in words_by_key.items())]

    def _build_dense_table(self, pairs: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        table = dict(pairs)
        keys = range(min(table, default=0), max(table, default=0) + 1)
        if keys.stop - keys.start > _MAX_DENSE_KEYS:
            return ()
        content = [table.get(key, words.MISSING) for key in keys]
        return keys.start, len(keys), self.heap.allocate_words(content)

    def visit_reveal(self, term: Reveal, scope: Scope) -> Code:
        return self.emit(term.args[0], scope)

    def visit_if(self, term: If, scope: Scope) -> Code:
        then, otherwise = (self.emit(arg, scope) for arg in term.args[1:])
        return self.emit_conditional(term.args[0], scope, then, otherwise, wasm.I64)

    def emit_conditional(
        self, test: Term, scope: Scope, then: Code, otherwise: Code, result: int = wasm.VOID
    ) -> Code:
        emit_skip = partial(self.emit_jump, test, scope, False)
        return wasm.emit_conditional(emit_skip, then, otherwise, result)

    def emit_jump(self, test: Term, scope: Scope, truth: bool, label: Label) -> Code:
        """Branch to `label` if the truth value of `test` is `truth`."""
        test = self.fold_term(test, scope)
        if isinstance(test, Const):
            return [wasm.emit_branch(label)] if bool(test.value) == truth else []
        if not (test.uses.rolls_dice or self.tabulate_term(test, scope)):
            if isinstance(test, If):
                arms = (self.emit_jump(arm, scope, truth, label) for arm in test.args[1:])
                return self.emit_conditional(test.args[0], scope, next(arms), next(arms))
            if operand := as_not(test):
                return self.emit_jump(operand, scope, not truth, label)
        negation = [] if truth else [wasm.I32_EQZ]
        return [*self.emit(test, scope), wasm.I32_WRAP_I64, *negation, wasm.emit_branch_if(label)]

    def visit_field(self, term: Field, scope: Scope) -> Code:
        names = list(term.args[0].type.fields)
        if term.name not in names:
            return self.generic_visit(term, scope)
        if slot := self._get_flat_record(term.args[0]):
            return emit_load(self.layout.list_columns(slot)[names.index(term.name)])
        record, site = self.emit(term.args[0], scope), self.register_fallback(term)
        return self.call(lists.get_field, record, names.index(term.name) + 1, site)

    def visit_make_record(self, term: MakeRecord, scope: Scope) -> Code:
        names = tuple(term.type.fields)
        fields = {name: Local() for name in term.names}
        code: Code = []
        for name, arg in zip(term.names, term.args, strict=True):
            code += [*self.emit(arg, scope), fields[name].set()]
        items: list[Code] = [[emit_i64(self.heap.encode_value(names))]]
        items += [[fields[name].get()] for name in names]
        return self._check_size(term, code + self.emit_sequence(items, words.pop_list))

    def _check_size(self, term: Term, code: Code) -> Code:
        if term.type.depth <= 2:
            return code
        return self.call(words.check_nested_size, code, self.register_size_check(term))

    def register_size_check(self, term: Term) -> int:
        return self.sites.register_function(wrap_with_span(measure_size, term.span), term.type)

    def visit_call(self, term: Call, scope: Scope) -> Code:
        function = term.function
        if self._should_inline(term, scope):
            code, inner = self._bind_call(term, scope)
            return code + self.emit(function.value, inner)
        if function not in self._functions:
            params = {slot: Local() for slot in function.params}
            lets, inner = self._bind_slots(function.lets, Scope(params))
            charge = self.call(words.charge_move_work, count_units(_list_body_terms(function)))
            body = charge + lets + self.emit(function.value, inner)
            self._functions[function] = Function(function.name, [*params.values()], wasm.I64, body)
        args = [part for arg in term.args for part in self.emit(arg, scope)]
        return [*args, self._functions[function].call()]

    def _should_inline(self, term: Call, scope: Scope) -> bool:
        size = sum(self.sizes[part] for part in _list_body_terms(term.function))
        args = [self.fold_term(arg, scope) for arg in term.args]
        has_constant_list = any(isinstance(arg, Const) and arg.type.kind == "list" for arg in args)
        return size <= (MAX_UNROLLED_SIZE if has_constant_list else _MAX_INLINED_SIZE)

    def _bind_call(self, term: Call, scope: Scope) -> tuple[Code, Scope]:
        code, inner = list[wasm.Instruction](), Scope()
        for param, arg in zip(term.function.params, term.args, strict=True):
            binding, inner = self._bind_slot(param, arg, scope, inner)
            code += binding
        lets, inner = self._bind_slots(term.function.lets, inner)
        return code + lets, inner

    def _bind_slots(self, lets: Sequence[tuple[Slot, Term]], scope: Scope) -> tuple[Code, Scope]:
        code: Code = []
        for slot, term in lets:
            binding, scope = self._bind_slot(slot, term, scope, scope)
            code += binding
        return code, scope

    def _bind_slot(self, slot: Slot, term: Term, outer: Scope, inner: Scope) -> tuple[Code, Scope]:
        if isinstance(term := self.fold_term(term, outer), Const):
            return [], inner.with_constant(slot, term.value)
        local = Local()
        return [*self.emit(term, outer), local.set()], inner.with_local(slot, local)

    def visit_lookup(self, term: Lookup, scope: Scope) -> Code:
        table = term.table
        if table.is_recursive:
            slots = sorted(term.uses.reads, key=lambda slot: slot.index)
            site = self.sites.register_term(term, slots)
            return self.emit_request(site, [], slots, term.span, scope, words.call_site)
        if all(isinstance(cell, Const) for cell in table.terms):
            return self._emit_constant_lookup(term, scope)
        if table not in self._functions:
            row = Local()
            cells = {index: self.emit(cell, Scope()) for index, cell in enumerate(table.terms)}
            body = emit_switch([row.get()], cells, wasm.I64, [wasm.UNREACHABLE])
            charge = self.call(words.charge_move_work, 1)
            self._functions[table] = Function(table.name, [row], wasm.I64, charge + body)
        row_lookup = Lookup(self._row_indexes[table], term.args, NUMBER, term.span)
        return [*self._emit_constant_lookup(row_lookup, scope), self._functions[table].call()]

    def emit_request(
        self,
        site: int,
        operands: Sequence[Code],
        slots: Sequence[Slot],
        span: Span,
        scope: Scope,
        consumer: Routine,
    ) -> Code:
        """Pass `consumer` the request `site`, then `operands`, then the values of `slots`."""
        loads = [self.emit(Load(slot, span), scope) for slot in slots]
        return self.emit_sequence([[emit_i64(site)], *operands, *loads], consumer)

    def _emit_constant_lookup(self, term: Lookup, scope: Scope) -> Code:
        cells = [cell.value for cell in term.table.terms if isinstance(cell, Const)]
        values = {
            name: self.heap.encode_value(cells[index])
            for name, index in term.table.row_index_by_name.items()
        }
        if not (values and (table := self.get_dense_table(values))):
            return self.generic_visit(term, scope)
        key = self.emit(term.args[0], scope)
        return self.call(words.look_up_dense, key, *table, self.register_fallback(term))


def _list_body_terms(function: FunctionDef) -> list[Term]:
    return [function.value, *(term for _, term in function.lets)]


def count_units(terms: Sequence[Term]) -> int:
    """Return the work that the closures charge for one evaluation of `terms`."""
    return 1 + sum(1 for term in terms for _ in term.walk()) // 8


def _build_row_index_table(table: TableDef) -> TableDef:
    indexes: list[Term] = [Const(index, table.span, NUMBER) for index in range(len(table.terms))]
    return table.with_cells(indexes, NUMBER)
