"""A checked expression: every name resolved to a slot, every operator to one operation."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import ClassVar, Self

from hackdsl.diagnostics import HackdslError, Span
from hackdsl.dice.spec import Dice
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.operations import COMPARE, LEN, LIST, NOT, Operation
from hackdsl.ir.roll_shape import RollShape
from hackdsl.ir.slots import NO_SLOTS, NO_USES, Slot, Slots, Uses
from hackdsl.ir.types import BOOLEAN, NONE, NUMBER, UNKNOWN, Type, make_list_type, make_option_type
from hackdsl.model.definitions import Row
from hackdsl.values import Record, Value


class Term:
    """A typed expression. Its subclasses are the only kinds of term."""

    __slots__ = ("args", "span", "type", "uses")
    visit_method: ClassVar[str]

    def __init__(self, args: Sequence["Term"], type: Type, span: Span) -> None:
        self.args = tuple(args)
        self.type = type
        self.span = span
        self.uses: Uses = self._compute_uses()

    def __init_subclass__(cls) -> None:
        cls.visit_method = f"visit_{re.sub('(?<=[a-z])(?=[A-Z])', '_', cls.__name__).lower()}"

    def _compute_uses(self) -> Uses:
        return Uses.merge_all([arg.uses for arg in self.args])

    @property
    def payload(self) -> tuple[Hashable, ...]:
        """The fields other than `args`, in constructor order."""
        return tuple([getattr(self, name) for name in self.__slots__])

    @property
    def rolls_directly(self) -> bool:
        """Whether it rolls dice besides those of its args."""
        match self:
            case Call(definition) | Lookup(definition):
                return definition.uses.rolls_dice
            case Apply(op):
                return op.is_random
        return isinstance(self, Roll)

    def with_args(self, args: Sequence["Term"]) -> Self:
        constructor: Callable[..., Self] = type(self)
        return constructor(*self.payload, args, self.type, self.span)

    def walk(self) -> Iterator["Term"]:
        """Yield this term and its subterms in preorder, without entering functions or tables."""
        stack = [self]
        while stack:
            term = stack.pop()
            yield term
            stack.extend(reversed(term.args))

    def get_structural_key(self) -> object:
        """Return a key that is equal for terms that differ only in their spans."""
        return type(self), self.payload, tuple([arg.get_structural_key() for arg in self.args])


class Const(Term):
    __slots__ = __match_args__ = ("value",)

    def __init__(self, value: Value, span: Span, type: Type = NONE) -> None:
        self.value, self.args, self.type, self.span, self.uses = value, (), type, span, NO_USES

    def with_args(self, args: Sequence[Term]) -> Self:
        return self


class Load(Term):
    __slots__ = __match_args__ = ("slot",)

    def __init__(self, slot: Slot, span: Span) -> None:
        reads = frozenset((slot,))
        self.slot, self.args, self.type, self.span = slot, (), slot.type, span
        self.uses = Uses(reads, reads)

    def with_args(self, args: Sequence[Term]) -> Self:
        return self


class Apply(Term):
    """An `Operation` applied to `args`."""

    __slots__ = ("op",)
    __match_args__ = ("op", "args")

    def __init__(self, op: Operation, args: Sequence[Term], type: Type, span: Span) -> None:
        self.op = op
        super().__init__(args, type, span)

    def _compute_uses(self) -> Uses:
        uses = super()._compute_uses()
        return _mark_rolling(uses) if self.op.is_random else uses


class Roll(Term):
    __slots__ = ("shape",)

    def __init__(self, shape: RollShape, args: Sequence[Term], type: Type, span: Span) -> None:
        self.shape = shape
        super().__init__(args, type, span)

    def _compute_uses(self) -> Uses:
        return _mark_rolling(super()._compute_uses())

    def get_constant_dice(self) -> Dice | None:
        """Return the `Dice` if all args are constant and valid, or None."""
        values = [arg.value if isinstance(arg, Const) else None for arg in self.args]
        with suppress(HackdslError):
            return None if None in values else self.shape.build_dice(values)
        return None


class If(Term):
    """A conditional with a test and two arms. It also represents `and` and `or`."""

    __slots__ = ()
    __match_args__ = ("args",)

    def _compute_uses(self) -> Uses:
        test, then, otherwise = self.args
        return (
            super()
            ._compute_uses()
            .add_control_dependency(test.uses, then.uses.rolls_dice or otherwise.uses.rolls_dice)
        )


class Each(Term):
    """A comprehension. Its args are the source, the filter and the element expression."""

    __slots__ = ("slot",)

    def __init__(self, slot: Slot, args: Sequence[Term], type: Type, span: Span) -> None:
        self.slot = slot
        super().__init__(args, type, span)

    def _compute_uses(self) -> Uses:
        source, test, item = (arg.uses for arg in self.args)
        inner = Uses.merge_all((test, item)).add_control_dependency(test, item.rolls_dice)
        return Uses.merge_all((inner.bind_slot(self.slot, source), source)).add_control_dependency(
            source, inner.rolls_dice
        )


class Call(Term):
    __slots__ = __match_args__ = ("function",)

    def __init__(
        self, function: "FunctionDef", args: Sequence[Term], type: Type, span: Span
    ) -> None:
        self.function = function
        super().__init__(args, type, span)

    def _compute_uses(self) -> Uses:
        uses = self.function.uses
        for param, arg in zip(self.function.params, self.args, strict=True):
            uses = uses.bind_slot(param, arg.uses)
        return uses


class Lookup(Term):
    """A table lookup. Its only arg is the key."""

    __slots__ = __match_args__ = ("table",)

    def __init__(self, table: "TableDef", args: Sequence[Term], type: Type, span: Span) -> None:
        self.table = table
        super().__init__(args, type, span)

    def _compute_uses(self) -> Uses:
        key, cells = self.args[0].uses, self.table.uses
        return Uses.merge_all((key, cells)).add_control_dependency(key, cells.rolls_dice)


class Reveal(Term):
    __slots__ = ()
    __match_args__ = ("args",)

    def _compute_uses(self) -> Uses:
        return super()._compute_uses()._replace(tainting_reads=NO_SLOTS)


class Field(Term):
    __slots__ = ("name",)

    def __init__(self, name: str, args: Sequence[Term], type: Type, span: Span) -> None:
        self.name = name
        super().__init__(args, type, span)


class MakeRecord(Term):
    """A record literal. `args` are in source order, and `names` has the field name of each."""

    __slots__ = ("names",)

    def __init__(
        self, names: tuple[str, ...], args: Sequence[Term], type: Type, span: Span
    ) -> None:
        self.names = names
        super().__init__(args, type, span)

    def make_builder(self) -> Callable[..., Record]:
        """Return a function that builds the record from the values of the args."""
        field_names, arg_index_by_name = (
            tuple(self.type.fields),
            {name: index for index, name in enumerate(self.names)},
        )
        arg_indexes = [arg_index_by_name[name] for name in field_names]
        return lambda *values: Record([field_names, *[values[index] for index in arg_indexes]])


class Text(Term):
    """A string template: `literal_segments` interleaved with `args`."""

    __slots__ = ("literal_segments",)

    def __init__(
        self, literal_segments: tuple[str, ...], args: Sequence[Term], type: Type, span: Span
    ) -> None:
        self.literal_segments = literal_segments
        super().__init__(args, type, span)


def _mark_rolling(uses: Uses) -> Uses:
    return uses._replace(
        control_dependencies=uses.control_dependencies | uses.tainting_reads, rolls_dice=True
    )


def make_option(text: str, span: Span) -> Const:
    return Const(text, span, make_option_type([text]))


def make_option_list(names: Iterable[str], span: Span) -> Const:
    return Const(ordered := tuple(names), span, make_list_type(make_option_type(ordered)))


def make_literal(value: Value, span: Span) -> Const:
    """Return the constant for a number, boolean, option or `none`."""
    if isinstance(value, str):
        return make_option(value, span)
    return Const(value, span, NONE if value is None else BOOLEAN if type(value) is bool else NUMBER)


def make_error_term(span: Span) -> Const:
    """Return a placeholder for a term with a reported error. It suppresses cascading errors."""
    return Const(None, span, UNKNOWN)


def make_comparison(comparison: str, left: Term, right: Term, span: Span) -> Term:
    return Apply(COMPARE[comparison], (left, right), BOOLEAN, span)


def make_none_test(term: Term) -> Term:
    return make_comparison("==", term, Const(None, term.span), term.span)


def make_positive_test(term: Term) -> Term:
    return make_comparison(">", term, make_literal(0, term.span), term.span)


def make_not(test: Term, span: Span) -> Term:
    return Apply(NOT, (test,), BOOLEAN, span)


def make_and(first: Term, second: Term, span: Span) -> Term:
    return If((first, second, make_literal(False, span)), BOOLEAN, span)


def make_length(items: Term) -> Term:
    return Apply(LEN, (items,), NUMBER, items.span)


def make_singleton_list(term: Term) -> Term:
    list_type = make_list_type(term.type)
    if isinstance(term, Const):
        return Const((term.value,), term.span, list_type)
    return Apply(LIST, (term,), list_type, term.span)


def make_audience(seats: Iterable[str], span: Span) -> Const:
    return make_option_list(sorted(seats), span)


def make_item_placeholder(items: Term) -> Term:
    """Return a placeholder for an item of `items`, for type checking. It is never evaluated."""
    return Term((), items.type.item, items.span)


def as_constant(term: Term) -> Const | None:
    """Evaluate `term` if it has only constants and deterministic operations, or return None."""
    if isinstance(term, Const):
        return term
    args = [as_constant(arg) for arg in term.args] if not term.uses.reads else []
    values = [arg.value for arg in args if arg]
    if isinstance(term, Apply) and args and len(values) == len(args) and not term.uses.rolls_dice:
        with suppress(*EVALUATION_ERRORS):
            return Const(term.op.function(*values), term.span, term.type)
    return None


def collect_reads(terms: Iterable[Term | None]) -> Slots:
    return NO_SLOTS.union(*[term.uses.reads for term in terms if term])


def match_increment(slot: Slot | None, term: Term) -> Term | None:
    """Return `amount` if `term` is `slot + amount` or `slot - amount`, or None."""
    match term:
        case Apply(Operation(signs=(1, _)), (Load(counter), amount)) if counter is slot:
            return amount
    return None


class FunctionDef:
    """A function, checked for one combination of argument types."""

    __slots__ = ("lets", "name", "params", "title", "uses", "value")

    def __init__(
        self,
        name: str,
        params: Sequence[Slot],
        lets: Sequence[tuple[Slot, Term]],
        value: Term,
        title: str | None = None,
    ) -> None:
        self.name = name
        self.params = params
        self.title = title
        self.lets = lets
        self.value = value
        self.uses = value.uses
        for slot, term in reversed(lets):
            self.uses = self.uses.bind_slot(slot, term.uses)

    def with_value(self, value: Term) -> "FunctionDef":
        return FunctionDef(self.name, self.params, self.lets, value, self.title)


class TableDef:
    """A checked table. It is created empty and then populated, because it may be recursive."""

    __slots__ = (
        "base_table",
        "is_recursive",
        "name",
        "roll",
        "row_index_by_name",
        "rows",
        "secret_slot",
        "span",
        "terms",
        "type",
        "uses",
    )  # fmt: skip

    def __init__(self, name: str, span: Span, rows: Sequence[Row], type: Type, uses: Uses) -> None:
        self.name = name
        self.span = span
        self.rows = rows
        self.row_index_by_name = {
            row.key.text: index for index, row in enumerate(rows) if not row.ranges
        }
        self.type = type
        self.uses = uses
        self.terms: list[Term] = []
        self.roll: Term | None = None
        self.is_recursive = False
        self.secret_slot: Slot | None = (
            None  # A pseudo-slot for its cells, if only the GM sees them.
        )
        self.base_table = self  # For a column projection, the original table.

    def with_cells(self, terms: list[Term], type: Type) -> "TableDef":
        """Return a copy with the cells replaced by `terms`, such as a single column."""
        table = copy(self)
        table.terms, table.type, table.uses = terms, type, self.compute_uses(terms)
        return table

    def compute_uses(self, cells: Iterable[Term]) -> Uses:
        uses = Uses.merge_all(cell.uses for cell in cells)
        if self.secret_slot is None:
            return uses
        secret = Load(self.secret_slot, self.span).uses
        return Uses.merge_all((uses, secret)).add_control_dependency(secret, uses.rolls_dice)
