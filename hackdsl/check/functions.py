"""Check a function for one combination of arg types, with the changes that effects make to it."""

from collections.abc import Iterator, Sequence

from hackdsl.check.context import collect_names
from hackdsl.check.effects import build_holder_test, get_holder_list
from hackdsl.check.expressions import Checker, sum_if_pool
from hackdsl.diagnostics import Span, quote_text
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Call, Const, FunctionDef, If, Load, Term
from hackdsl.ir.types import Type
from hackdsl.model.definitions import HOLDER, Change
from hackdsl.model.variants.inheriting import INHERITED

# Each lazy change nests one more call, and terms are traversed recursively.
_MAX_LAZY_CHANGES = 16


def check_function(checker: Checker, name: str, arg_types: tuple[Type, ...]) -> FunctionDef:
    context = checker.context
    key = name, arg_types, context.unchanged_functions
    if key not in context.functions:
        changes = () if name in context.unchanged_functions else context.changes.get(name, ())
        function = _FunctionBuilder(checker, name, arg_types)
        function.check_body()
        for effect, change in changes:
            function.apply_change(effect, change)
        context.functions[key] = function.build()
    return context.functions[key]


class _FunctionBuilder:
    """Each change becomes one `let`, which is the previous value unless the effect is held."""

    def __init__(self, checker: Checker, name: str, arg_types: tuple[Type, ...]) -> None:
        self._checker, self._context = checker, checker.context
        self._name, self._arg_types = name, arg_types
        self._definition = self._context.rules.functions[name]
        self._lazy_change_count = 0
        self._value: Term = Const(None, self._definition.span)
        self._begin_function()

    def _begin_function(self) -> None:
        self._lets: list[tuple[Slot, Term]] = []
        self._params = [
            self._context.create_slot(arg.text, "let", arg_type, arg.span)
            for arg, arg_type in zip(self._definition.args, self._arg_types, strict=True)
        ]

    def _add_let(self, name: str, term: Term, span: Span) -> Slot:
        self._lets.append((self._context.create_slot(name, "let", term.type, span), term))
        return self._lets[-1][0]

    def build(self) -> FunctionDef:
        title = self._definition.title
        return FunctionDef(self._name, self._params, self._lets, self._value, title)

    def check_body(self) -> None:
        definition, checker = self._definition, self._checker.create_definition_scope(self._params)
        with self._context.enter_definition("function", self._name, definition.span):
            for (name, span), expr in definition.let:
                checker.scope.local_slots[name] = self._add_let(
                    name, checker.check_expr(expr), span
                )
            self._value = checker.check_expr(definition.value)

    def apply_change(self, effect: str, change: Change) -> None:
        context, pattern = self._context, change.pattern
        if effect not in context.effect_holders:
            message = f"a `start` calls {quote_text(self._name)} before this effect has a value"
            hint = "move the effect up, or give it a `start` that reads no var"
            context.report_error("unknown-name", pattern.span, message, hint)
            return
        context.references[pattern.name.span] = self._definition.span
        holder_index = pattern.holder_index
        if holder_index is not None and not build_holder_test(
            context, effect, self._params[holder_index], pattern
        ):
            return
        is_lazy = holder_index is not None and self._defer_replaced_rolls(change)
        for holder in self._iter_holder_slots(effect, holder_index):
            test = build_holder_test(context, effect, holder, pattern)
            assert test
            names = dict(zip((arg.text for arg in pattern.args), self._params, strict=True))
            names[HOLDER] = holder
            if not is_lazy:
                if not isinstance(self._value, Load):
                    slot = self._add_let(self._name, self._value, self._definition.span)
                else:
                    slot = self._value.slot
                names[INHERITED], self._value = slot, Load(slot, self._definition.span)
            changed_value = self._build_changed_value(change, test, names)
            slot = self._add_let(f"{self._name} with {effect}", changed_value, pattern.span)
            self._value = Load(slot, self._definition.span)

    def _defer_replaced_rolls(self, change: Change) -> bool:
        """If `change` discards a rolled value, move the code so far into a call, and return True.

        The call is then evaluated only if the effect is not held.
        """
        if INHERITED in collect_names(change.value) or self._lazy_change_count >= _MAX_LAZY_CHANGES:
            return False
        inner, span = self.build(), self._definition.span
        if inner.uses.rolls_dice:
            self._lazy_change_count += 1
            self._begin_function()
            args = [Load(param, param.span) for param in self._params]
            self._value = Call(inner, args, inner.value.type, span)
        return inner.uses.rolls_dice

    def _iter_holder_slots(self, effect: str, holder_index: int | None) -> Iterator[Slot]:
        if holder_index is not None:
            yield self._params[holder_index]
            return
        holders = get_holder_list(self._context, effect)
        for holder in holders.value:
            yield self._add_let(
                HOLDER, Const(holder, holders.span, holders.type.item), holders.span
            )

    def _build_changed_value(self, change: Change, test: Term, names: dict[str, Slot]) -> Term:
        context, checker = self._context, self._checker.create_definition_scope()
        checker.scope.local_slots.update(names)
        with (
            context.enter_definition("change", self._name, change.pattern.span),
            context.use_unchanged_functions(context.unchanged_functions | {self._name}),
        ):
            new_value = checker.check_expr(change.value, self._value.type)
        description = (
            f"the value of {quote_text(self._name)}, at {self._definition.span.format_location()},"
        )
        value_type = checker.unify_types([self._value, new_value], description)
        arms: Sequence[Term] = new_value, self._value
        if value_type.kind == "number":
            arms = [sum_if_pool(arm) for arm in arms]
        return If((test, *arms), value_type, change.pattern.span)
