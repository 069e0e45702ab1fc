"""Format an expression with its values substituted, omitting the parts that had no effect."""

from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.slots import Slots
from hackdsl.ir.terms import Apply, Call, Const, Field, If, Load, Lookup, MakeRecord, Reveal, Term
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Frame, NoDiceHost
from hackdsl.values import Bag, Pool, Value, format_value

_UNKNOWN = object()


def get_print_style(term: Term) -> str:
    return term.op.trace_format if isinstance(term, Apply) else "as written"


def is_comparison(term: Term) -> bool:
    return isinstance(term, Apply) and term.op.is_comparison


def _is_reference(term: Term) -> bool:
    return isinstance(term, Load | Field | Lookup | Call) or get_print_style(term) == "with value"


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def format_display_value(value: Value) -> str:
    if isinstance(value, Pool):
        return ", ".join(map(format_value, reversed(value))) or "no dice"
    return format_value(value) or ("nothing" if isinstance(value, tuple | Bag) else "''")


class Substitution:
    """The value substitution for one term, in the frame as it was before the term ran."""

    def __init__(self, term: Term, frame: Frame, compiler: Compiler) -> None:
        self._frame = [NoDiceHost(), *frame[1:]]
        self._compiler = compiler
        self._bound_slots: Slots = term.uses.reads
        self.selecting_comparison: Term | None = None  # The test that selected the `If` branch.
        self.simplified_term = self._simplify(term)

    @property
    def is_trivial(self) -> bool:
        """Whether the term only forwards a value, and so needs no explanation."""
        return isinstance(self.simplified_term, Const | MakeRecord) or _is_reference(
            self.simplified_term
        )

    def format_term(self, term: Term | None = None) -> str:
        term = self._simplify(term) if term else self.simplified_term
        span = term.span
        if _is_reference(term) and (value := self._try_evaluate(term)) is not _UNKNOWN:
            return f"{collapse_whitespace(span.text)} ({format_display_value(value)})"
        text, offset = "", span.start
        for arg in sorted(term.args, key=lambda arg: arg.span.start):
            is_inside = arg.span.source is span.source and offset <= arg.span.start
            if is_inside and arg.span.end <= span.end and not isinstance(arg, Const):
                text += span.source.text[offset : arg.span.start] + self.format_term(arg)
                offset = arg.span.end
        return collapse_whitespace(text + span.source.text[offset : span.end])

    def _try_evaluate(self, term: Term) -> Value:
        if term.uses.rolls_dice or not term.uses.reads <= self._bound_slots:
            return _UNKNOWN
        try:
            return self._compiler.compile_term(term)(self._frame)
        except EVALUATION_ERRORS:
            # The term is in a branch that was not taken.
            return _UNKNOWN

    def _simplify(self, term: Term) -> Term:
        args = term.args
        is_implicit_sum = (
            len(args) == 1 and args[0].span == term.span and args[0].type.kind == "pool"
        )
        if isinstance(term, Reveal) or get_print_style(term) == "first arg" or is_implicit_sum:
            return self._simplify(args[0])
        is_sum = isinstance(term, Apply) and len(term.op.signs) == 2
        if is_sum and not isinstance(args[1], Const) and self._try_evaluate(args[1]) == 0:
            return self._simplify(args[0])
        # `and` and `or` are also lowered to `If`, but are clearer in their source form.
        is_explicit_if = isinstance(term, If) and all(arg.span != term.span for arg in args)
        if is_explicit_if and (test := self._try_evaluate(args[0])) is not _UNKNOWN:
            self.selecting_comparison = args[0] if test and is_comparison(args[0]) else None
            return self._simplify(args[1 if test else 2])
        return term
