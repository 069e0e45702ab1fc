"""Reject an override of a rolled secret that is outside the support of its roll."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress

from hackdsl.diagnostics import InputError, LimitError, Span, format_list, quote_text
from hackdsl.engine.move_parsing import is_integer_range
from hackdsl.ir.constructs import as_list
from hackdsl.ir.domains import serialise_value
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.slots import Slot, is_secret
from hackdsl.ir.terms import Apply, Each, Term
from hackdsl.limits import Budget
from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.chance_events import compute_distribution
from hackdsl.solver.explore.enumerator import Enumerator
from hackdsl.values import Pool, Value

_WORK_LIMIT = 500_000
_MAX_LISTED_VALUES = 12


def require_possible_secrets(setup: Setup, override_spans: Mapping[Slot, Span]) -> None:
    """Raise `InputError` if a var in `override_spans` has a start that it cannot roll."""
    plan, rolled_slots = setup.plan, set[Slot]()
    for var in plan.vars.values():
        uses = var.initialiser.term.uses
        if is_secret(var.slot, plan.rules.seats) and (uses.rolls_dice or uses.reads & rolled_slots):
            rolled_slots.add(var.slot)
    checked_slots = rolled_slots & override_spans.keys()
    required_slots = set(checked_slots)
    for var in reversed(list(plan.vars.values())):
        if var.slot in required_slots and (
            var.slot in checked_slots or var.slot not in setup.initial_values
        ):
            required_slots |= var.initialiser.term.uses.reads
    error = None
    # A support that is too large to enumerate, or an evaluation error, is left to the solver.
    with suppress(LimitError, *EVALUATION_ERRORS):
        support = _Support(setup)
        frames = [setup.make_frame(support.host)]
        for var in (var for var in plan.vars.values() if var.slot in required_slots):
            slot, term = var.slot, var.initialiser.term
            if slot in checked_slots:
                mismatches = [
                    support.find_mismatch(term, frame, setup.initial_values[slot])
                    for frame in frames
                ]
                if all(mismatches):
                    hint = support.format_hint(term, frames, mismatches)
                    error = _build_error(slot, override_spans[slot], hint)
                    break
                frames = [
                    frame
                    for frame, mismatch in zip(frames, mismatches, strict=True)
                    if not mismatch
                ]
            frames = [
                [*frame[: slot.index], value, *frame[slot.index + 1 :]]
                for frame in frames
                for value in (
                    [setup.initial_values[slot]]
                    if slot in setup.initial_values
                    else support.enumerate_values(term, frame)
                )
            ]
            support.host.budget.charge_work(4 * len(frames))
    if error:
        raise error


def _build_error(slot: Slot, span: Span, hint: str) -> InputError:
    message = f"the secret {quote_text(slot.name)} is never rolled as {span.text[:60]}"
    return InputError("impossible-secret", message, span, hint)


class _Support:
    """Computes a term's support. Lists are checked by item, as their support may be too large."""

    def __init__(self, setup: Setup) -> None:
        self.host = Enumerator(Budget(_WORK_LIMIT))

    def enumerate_values(self, term: Term, frame: Frame) -> Collection[Value]:
        self.host.budget.charge_work(50)
        distribution = compute_distribution(term, frame)
        if distribution.truncated_weight:
            raise self.host.budget.limit.make_error()
        return distribution.weights

    def find_mismatch(self, term: Term, frame: Frame, value: Value) -> str | None:
        """Return a description of the support of `term` if `value` is outside it, or else None."""
        item_terms: list[tuple[Term, Frame]] = []
        match term:
            case Each(args=(source, test, item)) if not (
                source.uses.rolls_dice or test.uses.rolls_dice
            ):
                (items,) = self.enumerate_values(source, frame)
                for frame[term.slot.index] in items:
                    item_terms += [(item, frame.copy())] * all(self.enumerate_values(test, frame))
            case _ if (literal_items := as_list(term)) is not None:
                item_terms = [(literal_item, frame) for literal_item in literal_items]
            case Apply(op, args) if op.is_draw and not any(arg.uses.rolls_dice for arg in args):
                deck, *size = (next(iter(self.enumerate_values(arg, frame))) for arg in args)
                number = size[0] if size else len(deck)
                is_possible = len(value or ()) == number and Counter(value) <= Counter(deck)
                return (
                    None
                    if is_possible
                    else f"it is {number} drawn from {_format_values(deck, 'and')}"
                )
            case _:
                values = self.enumerate_values(term, frame)
                # A pool of one number represents the sum.
                is_sum = isinstance(value, Pool) and len(value) == 1
                if is_sum:
                    value, values = sum(value), set(map(sum, values))
                is_possible = value in values
                return None if is_possible else f"it can be {_format_values(values)}"
        if len(value or ()) != len(item_terms):
            return f"it has {len(item_terms)} items"
        for number, (item_term, item_value) in enumerate(zip(item_terms, value, strict=True), 1):
            if mismatch := self.find_mismatch(*item_term, item_value):
                return f"in item {number}, {mismatch}"
        return None

    def format_hint(self, term: Term, frames: list[Frame], mismatches: list[str | None]) -> str:
        if len(set(mismatches)) > 1 and term.type.kind != "list":
            return "it can be " + _format_values(
                {value for frame in frames for value in self.enumerate_values(term, frame)}
            )
        return str(mismatches[0])


def _format_values(values: Collection[Value], conjunction: str = "or") -> str:
    ordered = sorted(values) if all(type(value) is int for value in values) else list(values)
    if is_integer_range(ordered):
        return f"{ordered[0]} to {ordered[-1]}"
    texts = [serialise_value(value) for value in ordered[:_MAX_LISTED_VALUES]]
    omitted_count = len(ordered) - len(texts)
    return format_list([*texts, f"{omitted_count:,} more"] if omitted_count else texts, conjunction)
