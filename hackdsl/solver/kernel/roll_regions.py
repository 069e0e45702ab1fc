"""Choose how much of a roll's block to evaluate once for each distinct set of inputs.

A region should read little, so that its outcomes are reused, and merge much, so that they are few.
`hp - (1d6 + 2)` keeps the subtraction out, and two pools that are only compared are rolled as one.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hackdsl.diagnostics import Span
from hackdsl.ir import operations as ops
from hackdsl.ir.plan import Block, Jump
from hackdsl.ir.slots import Slot, Slots
from hackdsl.ir.terms import Apply, Load, Term, collect_reads, make_literal
from hackdsl.ir.types import NUMBER
from hackdsl.solver.kernel.rolls import is_primitive_roll

_MAX_FUSED_BLOCKS = 3


class Assignment(NamedTuple):
    slot: Slot
    term: Term
    span: Span


class RollRegion(NamedTuple):
    assignments: list[Assignment]
    outputs: list[Slot]  # The slots of `assignments` that are read afterwards.
    remainder: list[Assignment]  # What runs after the region, before the terminator of `last`.
    last: Block


def list_assignments(block: Block) -> list[Assignment]:
    return [
        Assignment(statement.slot, statement.term, statement.term.span)
        for statement in block.statements
        if statement.slot
    ]


def find_roll_region(
    block: Block, live: Sequence[Slots], predecessors: Mapping[Block, Sequence[Block]]
) -> RollRegion:
    region: list[Assignment] = []
    for block_count in range(1, _MAX_FUSED_BLOCKS + 1):
        roll, *remainder = list_assignments(block)
        hoisted: list[Assignment] = []
        remainder.insert(0, roll._replace(term=_hoist_rolls(roll.term, roll.span, hoisted)))
        region += hoisted
        while remainder and _is_determined(remainder[0], region):
            region.append(remainder.pop(0))
        if remainder or block_count == _MAX_FUSED_BLOCKS or not isinstance(block.terminator, Jump):
            break
        following = block.terminator.target
        if len(predecessors[following]) > 1 or following.is_loop_header:
            break
        if not following.starts_with_roll or _reads_much(following.statements[0].term):
            break
        if any(_reads_much(assignment.term) for assignment in region):
            break
        block = following
    terms = [*(assignment.term for assignment in remainder), *block.get_terminator_terms()]
    needed = collect_reads(terms).union(*(live[after.index] for after in block.get_successors()))
    outputs = list(dict.fromkeys(slot for slot, _, _ in region if slot in needed))
    return RollRegion(region, outputs, remainder, block)


def _reads_much(term: Term) -> bool:
    """Return whether `term` reads vars that are likely to differ from state to state."""
    variables = [slot for slot in term.uses.reads if slot.kind == "var"]
    return bool(variables) and (
        term.type.kind == "truth" or any(slot.type.components for slot in variables)
    )


def _is_determined(assignment: Assignment, region: list[Assignment]) -> bool:
    inputs = collect_reads(term for _, term, _ in region)
    known = inputs.union(slot for slot, _, _ in region)
    return assignment.slot.kind == "let" and assignment.term.uses.reads <= known


def _hoist_rolls(term: Term, span: Span, hoisted: list[Assignment]) -> Term:
    """Return `term` with each part that rolls moved to a new slot in `hoisted`."""
    if not term.uses.rolls_dice:
        return term
    reads_vars = any(slot.kind == "var" for slot in term.uses.reads)
    if not (isinstance(term, Apply) and reads_vars) or is_primitive_roll(term):
        return _hoist_term(term, span, hoisted)
    if term.type.kind == "truth":
        return _hoist_term(term, span, hoisted)
    addends = list(_iter_addends(term, 1))
    rolling = [(addend, sign) for addend, sign in addends if addend.uses.rolls_dice]
    if len(rolling) < 2:
        return term.with_args([_hoist_rolls(arg, span, hoisted) for arg in term.args])
    total = _hoist_term(_sum_addends(rolling, term.span), span, hoisted)
    others = [(addend, sign) for addend, sign in addends if not addend.uses.rolls_dice]
    return _sum_addends([*others, (total, 1)], term.span)


def _hoist_term(term: Term, span: Span, hoisted: list[Assignment]) -> Term:
    hoisted.append(Assignment(Slot(0, "", "let", term.type, span), term, span))
    return Load(hoisted[-1].slot, span)


def _iter_addends(term: Term, sign: int) -> Iterator[tuple[Term, int]]:
    if isinstance(term, Apply) and term.op.signs and term.uses.rolls_dice:
        for arg, arg_sign in zip(term.args, term.op.signs, strict=True):
            yield from _iter_addends(arg, sign * arg_sign)
    else:
        yield term, sign


def _sum_addends(addends: list[tuple[Term, int]], span: Span) -> Term:
    total = addends.pop(0)[0] if addends[0][1] > 0 else make_literal(0, span)
    for addend, sign in addends:
        total = Apply(ops.ADD if sign > 0 else ops.SUBTRACT, (total, addend), NUMBER, span)
    return total
