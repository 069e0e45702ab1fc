"""Recognise the language constructs that are represented as an `Apply`.

Each `as_` function returns the construct's operands, or None if the term does not match.
"""

from hackdsl.ir import operations as ops
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Const, Field, Load, Reveal, Term, make_option


def _match_operation(op: ops.Operation, term: Term) -> tuple[Term, ...] | None:
    return term.args if isinstance(term, Apply) and term.op is op else None


def as_not(term: Term) -> Term | None:
    """Return the `test` of `not test`."""
    return term.args[0] if _match_operation(ops.NOT, term) else None


def as_list(term: Term) -> tuple[Term, ...] | None:
    """Return the items of `[a, b]`."""
    return _match_operation(ops.LIST, term)


def as_range(term: Term) -> tuple[Term, ...] | None:
    """Return the bounds of `low..high`."""
    return _match_operation(ops.RANGE, term)


def as_range_test(term: Term) -> tuple[Term, ...] | None:
    """Return the `item`, `low` and `high` of `item in low..high`."""
    bounds = _match_operation(ops.IN, term) and as_range(term.args[1])
    return (term.args[0], *bounds) if bounds else None


def as_range_clamp(term: Term) -> tuple[Term, ...] | None:
    """Return the value assigned to a var, and the low and high bounds that clamp it."""
    return _match_operation(ops.WITHIN_RANGE, term)


def strip_range_clamp(term: Term) -> Term:
    """Return the value assigned to a var, without the clamp to its range."""
    return term.args[0] if as_range_clamp(term) else term


def as_announcement(term: Term) -> tuple[Term, ...] | None:
    """Return the seat, action and args of a move that was chosen `together`."""
    return _match_operation(ops.ANNOUNCE, term)


def as_entry(term: Term) -> tuple[Term, ...] | None:
    """Return the record and key of `record[key]` or `record.key`."""
    if isinstance(term, Field):
        return term.args[0], make_option(term.name, term.span)
    return _match_operation(ops.ENTRY, term)


def as_subscript(term: Term) -> tuple[Term, ...] | None:
    """Return the container and key of a record entry or list item access."""
    return as_entry(term) or _match_operation(ops.INDEX, term)


def as_entry_write(term: Term) -> tuple[Term, ...] | None:
    """Return the record, key and new value of a single-entry record update."""
    return _match_operation(ops.WITH_ENTRY, term)


def match_entry_update(slot: Slot | None, term: Term) -> tuple[Term, Term] | None:
    """Return the key and new value if `term` updates one entry of the record in `slot`."""
    match as_entry_write(term):
        case (Load(record), key, value) if record is slot:
            return key, value
    return None


def as_effect_test(term: Term) -> Slot | None:
    """Return the effect's slot if `term` is the generated test that someone holds it."""
    slots = (slot for slot in term.uses.reads if slot.is_effect and slot.span == term.span)
    return next(slots, None)


def is_blank(term: Term) -> bool:
    """Return whether `term` is the value of a var before its subgame starts."""
    match term:
        case Reveal((Const(None),)):
            return True
    return False
