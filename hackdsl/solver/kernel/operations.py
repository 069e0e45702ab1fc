"""Lower an operation to its routine, or to special code where its args allow."""

from collections.abc import Callable
from functools import partial

from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir.constructs import as_range_test
from hackdsl.ir.terms import (
    Apply,
    Call,
    Const,
    Each,
    MakeRecord,
    Term,
)
from hackdsl.ir.types import BOOLEAN, NUMBER, Type
from hackdsl.solver.kernel.loops import LoopEmitter
from hackdsl.solver.kernel.routines import arithmetic, lists, memory, words
from hackdsl.solver.kernel.terms import STACK_TOP, Scope, emit_load
from hackdsl.values import Record
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Local, emit_i64

_ITEM_TESTS = {**ops.COMPARE, "in": ops.IN, "not in": ops.IN}


class OperationEmitter(LoopEmitter):
    def visit_apply(self, term: Apply, scope: Scope) -> Code:
        if not (lowering := term.op.lowering):
            return self.generic_visit(term, scope)
        emit_fused = getattr(self, f"_fuse_{lowering}", None)
        fused: Code | None = emit_fused and emit_fused(term, scope)
        if fused:
            return fused
        routine = getattr(arithmetic, lowering, None) or getattr(lists, lowering)
        args = [self.emit(arg, scope) for arg in term.args]
        code = self.call(routine, *args, self.register_fallback(term))
        return self._check_size(term, code) if term.op.is_linear else code

    def _register_operation(self, op: ops.Operation, span: Span, *types: Type) -> int:
        """Return the request for a step that a fused or variadic operation is made of."""
        operands = [Const(None, span, operand_type) for operand_type in types]
        return self.register_fallback(Apply(op, operands, BOOLEAN, span))

    # A method `_fuse_<lowering>` emits an operation specially, or returns None for the routine.

    def _fuse_make_list(self, term: Apply, scope: Scope) -> Code:
        items = [self.emit(arg, scope) for arg in term.args]
        return self._check_size(term, self.emit_sequence(items, words.pop_list))

    def _emit_reduction(
        self, items: Term, scope: Scope, emit_step: Callable[[Code, Code], Code]
    ) -> Code:
        """Fold `emit_step(total, item)` over `items`, from 0."""
        total = Local()
        loop = self.emit_iteration(
            items, scope, lambda item: [*emit_step([total.get()], item), total.set()]
        )
        return [emit_i64(0), total.set(), *loop, total.get()]

    def _fuse_sum_items(self, term: Apply, scope: Scope) -> Code:
        site = self._register_operation(ops.ADD, term.span, NUMBER, NUMBER)
        return self._emit_reduction(
            term.args[0],
            scope,
            lambda total, item: self.call(arithmetic.add_numbers, total, item, site),
        )

    def _fuse_get_length(self, term: Apply, scope: Scope) -> Code | None:
        if term.args[0].type.kind != "list" or not isinstance(term.args[0], Each | Call):
            return None
        total = Local()

        def emit_tally(amount: Code) -> Code:
            return [*amount, total.get(), wasm.I64_ADD, total.set()]

        loop = self.emit_iteration(
            term.args[0],
            scope,
            lambda item: emit_tally([*item, wasm.DROP, emit_i64(1)]),
            emit_tally,
        )
        return [emit_i64(0), total.set(), *loop, total.get()]

    def _fuse_round_down(self, term: Apply, scope: Scope) -> Code | None:
        quotient = term.args[0]
        if not (isinstance(quotient, Apply) and quotient.op is ops.ARITHMETIC["/"]):
            return None
        if quotient.uses.rolls_dice and not quotient.uses.reads:
            return None  # It may be one event.
        args = [self.emit(arg, scope) for arg in quotient.args]
        sites = self.register_fallback(quotient), self.register_fallback(term)
        return self.call(arithmetic.divide_and_round_down, *args, *sites)

    def _fuse_sort_pairs_by_key(self, term: Apply, scope: Scope) -> Code | None:
        """Sort scalars on the stack, without a record for each pair."""
        pairs = self.fold_term(term.args[0], scope)
        if not (isinstance(pairs, Each) and isinstance(pair := pairs.args[2], MakeRecord)):
            return None
        is_scalar = all(arg.type.kind in ("number", "option") for arg in pair.args)
        if not is_scalar or tuple(pair.names) != tuple(pair.type.fields):
            return None

        def emit_pair(_: Term, inner: Scope) -> Code:
            key, item = (self.emit_loop_body(arg, inner) for arg in pair.args)
            return self.call(memory.push_word, key) + item

        push_item = partial(self.call, memory.push_word)
        loop = self.emit_comprehension(pairs, scope, push_item, None, emit_pair)
        names, site = self.heap.encode_value(tuple(pair.names)), self.register_fallback(term)
        start = [*emit_load(STACK_TOP), *loop]
        return self.call(
            lists.sort_stacked_pairs, start, names, self.register_size_check(pairs), site
        )

    def _fuse_count_items(self, term: Apply, scope: Scope) -> Code:
        (items, against), comparison = term.args, term.op.comparison or ""
        test, operand = _ITEM_TESTS[comparison], Local()
        site = self._register_operation(test, term.span, items.type.item, against.type)
        lowering = test.lowering or ""
        routine = getattr(arithmetic, lowering, None) or getattr(lists, lowering)
        negation = [wasm.I64_EQZ, wasm.I64_EXTEND_I32_U] if comparison == "not in" else []

        def emit_step(total: Code, item: Code) -> Code:
            passes = self.call(routine, item, [operand.get()], site)
            return [*total, *passes, *negation, wasm.I64_ADD]

        code = [*self.emit(against, scope), operand.set()]
        return code + self._emit_reduction(items, scope, emit_step)

    def _fuse_contains_item(self, term: Apply, scope: Scope) -> Code | None:
        if parts := as_range_test(term):
            loads = [
                self.sites.make_placeholder(position, part.type, part.span)
                for position, part in enumerate(parts)
            ]
            fallback = term.with_args([loads[0], term.args[1].with_args(loads[1:])])
            site = self.sites.register_term(fallback, [load.slot for load in loads])
            args = [self.emit(part, scope) for part in parts]
            return self.call(arithmetic.is_in_range, *args, site)
        items = self.fold_term(term.args[1], scope)
        if not (isinstance(items, Const) and isinstance(items.value, tuple)):
            return None
        if not (table := self.get_dense_table(dict.fromkeys(items.value, 1))):
            return None
        member = self.call(words.load_dense, self.emit(term.args[0], scope), *table)
        return [*member, emit_i64(1), wasm.I64_EQ, wasm.I64_EXTEND_I32_U]

    def _fuse_require_member(self, term: Apply, scope: Scope) -> Code | None:
        items = self.fold_term(term.args[1], scope)
        members = items.value if isinstance(items, Const) else ()
        table = self.get_dense_table({member: self.heap.encode_value(member) for member in members})
        if not (members and table):
            return None
        return self._emit_dense_lookup(term, 0, table, scope)

    def _fuse_get_record_entry(self, term: Apply, scope: Scope) -> Code | None:
        if not (slot := self._get_flat_record(term.args[0])):
            return self._emit_constant_entry(term, scope)
        key, names = self.fold_term(term.args[1], scope), list(slot.type.fields)
        if isinstance(key, Const) and key.value in names:
            return emit_load(self.layout.list_columns(slot)[names.index(key.value)])
        return [*self._locate_field(term, slot, self.emit(key, scope)), wasm.I64_LOAD + b"\0"]

    def _emit_constant_entry(self, term: Apply, scope: Scope) -> Code | None:
        """Index a constant record, such as an effect that never changes, without searching it."""
        record = term.args[0]
        if not (isinstance(record, Const) and isinstance(record.value, Record)):
            return None
        entries = record.value.to_dict().items()
        table = self.get_dense_table({key: self.heap.encode_value(entry) for key, entry in entries})
        if not (entries and table):
            return None
        return self._emit_dense_lookup(term, 1, table, scope)

    def _emit_dense_lookup(
        self, term: Apply, key_position: int, table: tuple[int, ...], scope: Scope
    ) -> Code:
        """Look up one arg of `term` in `table`. The host evaluates `term` for a missing key."""
        args, key = list(term.args), term.args[key_position]
        args[key_position] = placeholder = self.sites.make_placeholder(0, key.type, term.span)
        args[1 - key_position] = self.fold_term(args[1 - key_position], scope)
        site = self.sites.register_term(term.with_args(args), [placeholder.slot])
        return self.call(words.look_up_dense, self.emit(key, scope), *table, site)

    def _fuse_select_minimum(self, term: Apply, scope: Scope) -> Code | None:
        """Apply `min` or `max` to more than two args, a pair at a time."""
        if len(term.args) <= 2:
            return None
        first_pair = term.with_args(term.args[:2])
        return self.emit(term.with_args([first_pair, *term.args[2:]]), scope)

    _fuse_select_maximum = _fuse_select_minimum
