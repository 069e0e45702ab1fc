"""Lower comprehensions, and fuse each into whatever consumes its items."""

from collections.abc import Callable
from typing import TypeAlias

from hackdsl.ir.constructs import as_range
from hackdsl.ir.terms import (
    Call,
    Const,
    Each,
    Load,
    Term,
)
from hackdsl.ir.types import NUMBER
from hackdsl.solver.kernel.heap import Heap
from hackdsl.solver.kernel.layout import FrameLayout
from hackdsl.solver.kernel.routines import lists, memory, words
from hackdsl.solver.kernel.sites import HostSites
from hackdsl.solver.kernel.terms import (
    MAX_UNROLLED_SIZE,
    STACK_TOP,
    Scope,
    TermEmitter,
    count_units,
    emit_load,
)
from hackdsl.wasm import encoding as wasm
from hackdsl.wasm.encoding import Code, Label, Local, emit_i64
from hackdsl.wasm.linking import Linker

Body: TypeAlias = Callable[[Code], Code]  # Emits the code that consumes a value.

_MAX_SPECIALISED_SIZE = 500


class LoopEmitter(TermEmitter):
    def __init__(self, heap: Heap, layout: FrameLayout, sites: HostSites, linker: Linker) -> None:
        super().__init__(heap, layout, sites, linker)
        self._iterability_request = sites.register_function(lambda items: len(list(items)), NUMBER)
        self._deduplication_request = sites.register_function(
            lambda items: tuple(dict.fromkeys(items)), NUMBER
        )

    def visit_each(self, term: Each, scope: Scope) -> Code:
        loop = self.emit_iteration(term, scope, lambda item: self.call(memory.push_word, item))
        return self._check_size(term, self.call(words.pop_list, [*emit_load(STACK_TOP), *loop]))

    def emit_iteration(
        self, term: Term, scope: Scope, emit_body: Body, emit_tally: Body | None = None
    ) -> Code:
        """Run `emit_body(item)` for each item of the list `term`, building it only if necessary.

        A consumer that only counts gives `emit_tally(test)`, which needs no branch.
        """
        term = self.fold_term(term, scope)
        if term.uses.rolls_dice and (rolled := self.emit_roll(term, scope)):
            return self._emit_list_loop(rolled, 0, emit_body)
        if not isinstance(term, Each) and self.tabulate_term(term, scope):
            return self._emit_list_loop(self.emit(term, scope), 0, emit_body)
        if specialised := self._specialise_iteration(term, scope, emit_body, emit_tally):
            return specialised
        match term:
            case Each():
                return self.emit_comprehension(term, scope, emit_body, emit_tally)
            case Call(function) if self._should_inline(term, scope):
                code, inner = self._bind_call(term, scope)
                return code + self.emit_iteration(function.value, inner, emit_body, emit_tally)
        if as_range(term):
            return self._emit_range_loop(term, scope, 0, emit_body)
        return self._emit_list_loop(self.visit(term, scope), 0, emit_body)

    def _specialise_iteration(
        self, term: Term, scope: Scope, emit_body: Body, emit_tally: Body | None
    ) -> Code | None:
        """Unroll a loop for each of two lists, such as either side of a fight."""
        if not (isinstance(term, Each | Call) and term.args) or term.uses.rolls_dice:
            return None
        source, word = term.args[0], Local()
        tabulation = self.tabulate_term(source, scope) if source.type.kind == "list" else None
        variants = tabulation.distinct_values if tabulation else []
        if not 0 < len(variants) <= 2 or not all(isinstance(items, tuple) for items in variants):
            return None
        if self.sizes[term] * sum(map(len, variants)) > _MAX_SPECIALISED_SIZE:
            return None
        code = [*self.call(memory.request_host, memory.UNSUPPORTED, 0, 0), wasm.DROP]
        for items in variants:
            variant = term.with_args([Const(items, source.span, source.type), *term.args[1:]])
            loop = self.emit_iteration(variant, scope, emit_body, emit_tally)
            test: Code = [word.get(), emit_i64(self.heap.encode_value(items)), wasm.I64_EQ]
            code = test + wasm.emit_if(loop, code)
        return [*self.emit(source, scope), word.set(), *code]

    def emit_comprehension(
        self,
        term: Each,
        scope: Scope,
        emit_body: Body,
        emit_tally: Body | None,
        emit_item: Callable[[Term, Scope], Code] | None = None,
    ) -> Code:
        emit_item = emit_item or self.emit_loop_body
        source, test, item = self.fold_term(term.args[0], scope), *term.args[1:]

        def emit_step(inner: Scope) -> Code:
            if isinstance(guard := self.fold_term(test, inner), Const):
                return emit_body(emit_item(item, inner)) if guard.value else []
            is_tallied = emit_tally and isinstance(item, Load)
            body = [] if is_tallied else emit_body(emit_item(item, inner))
            if not (is_tallied or test.uses.rolls_dice):
                return self.emit_conditional(test, inner, body, [])
            condition = [*self.emit_loop_body(test, inner), wasm.I32_WRAP_I64]
            if emit_tally and is_tallied:
                return emit_tally([*condition, wasm.I64_EXTEND_I32_U])
            return condition + wasm.emit_if(body)

        def emit_local_step(element: Code) -> Code:
            local = Local()
            return [*element, local.set(), *emit_step(scope.with_local(term.slot, local))]

        step_size = self.sizes[test] + self.sizes[item]
        values = source.value if isinstance(source, Const) else None
        if isinstance(values, tuple) and step_size * len(values) <= MAX_UNROLLED_SIZE:
            scopes = (scope.with_constant(term.slot, value) for value in values)
            return [part for inner in scopes for part in emit_step(inner)]
        units = count_units(term.args[1:])
        if as_range(source):
            return self._emit_range_loop(source, scope, units, emit_local_step)
        return self._emit_list_loop(self.emit(source, scope), units, emit_local_step)

    def _emit_list_loop(self, items: Code, units: int, emit_body: Body) -> Code:
        entry = self.call(lists.require_list, items, self._iterability_request)
        return self.emit_entry_loop(entry, units, emit_body)

    def emit_distinct_items(self, term: Term) -> Code:
        """Leave the entry of the list `term` without its duplicates."""
        items = self.emit_outermost(term, Scope())
        return self.call(lists.remove_duplicates, items, self._deduplication_request)

    def emit_entry_loop(self, entry: Code, units: int, emit_body: Body) -> Code:
        address = Local()
        length = self.call(lists.get_entry_length, [address.get()])
        loop = self._emit_counted_loop(
            length,
            units,
            lambda index: emit_body(self.call(lists.get_entry_item, [address.get()], index)),
        )
        return [*entry, address.set(), *loop]

    def _emit_range_loop(self, term: Term, scope: Scope, units: int, emit_body: Body) -> Code:
        low, high = Local(), Local()
        code = [*self.emit(term.args[0], scope), *self.emit(term.args[1], scope)]
        site = self.register_fallback(term)
        length = self.call(lists.count_range_items, [low.get()], [high.get()], site)
        first = self.call(lists.get_range_start, [low.get()], site)
        loop = self._emit_counted_loop(
            length, units, lambda index: emit_body([*first, *index, wasm.I64_ADD])
        )
        return [*code, high.set(), low.set(), *loop]

    def _emit_counted_loop(self, length: Code, units: int, emit_body: Body) -> Code:
        count, index, end, start = Local(), Local(), Label(), Label()
        code = [*length, count.set(), emit_i64(0), index.set()]
        code += self.call(words.charge_loop, [count.get()], units)
        leave = [index.get(), count.get(), wasm.I64_EQ, wasm.emit_branch_if(end)]
        advance = [index.get(), emit_i64(1), wasm.I64_ADD, index.set(), wasm.emit_branch(start)]
        body = [*leave, *emit_body([index.get()]), *advance]
        return code + wasm.emit_block(end, wasm.emit_loop(start, body))
