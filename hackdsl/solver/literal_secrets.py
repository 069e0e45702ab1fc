"""Literal secrets: those that are written into the rules, which the solver cannot avoid knowing.

A seat has no prior over such a secret. Hints that could depend on one are withheld, and odds that
could are only an upper bound.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from hackdsl.diagnostics import LimitError, format_list, quote_text
from hackdsl.ir.passes.literals import LiteralAnalysis
from hackdsl.ir.passes.prune import LivenessRoots, eliminate_dead_code
from hackdsl.ir.passes.taint import TaintAnalysis
from hackdsl.ir.plan import Block, Choice, Finish, Plan, find_reachable_blocks
from hackdsl.ir.slots import NO_SLOTS, Slots, is_secret
from hackdsl.ir.terms import collect_reads
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.evidence import build_observation_spec, find_players

REMEDY = "roll the secret, then fix it with --set"
_MAX_ANALYSIS_WORK = 1_000_000


@dataclass(frozen=True)
class _SetupKey:
    """A setup, compared by only what the analysis reads, as one query asks about several copies."""

    setup: Setup = field(compare=False)
    parts: tuple[object, ...]


def _make_key(setup: Setup) -> _SetupKey:
    plan = setup.plan
    return _SetupKey(setup, (*plan.blocks, plan.entry_indexes, plan.score, *setup.inputs.items()))


def find_literal_starts(setup: Setup) -> Slots:
    """Return the secret vars that start with a literal, and whose literals are used."""
    plan = setup.plan
    secret_vars = frozenset(
        var.slot for var in plan.vars.values() if is_secret(var.slot, plan.rules.seats)
    )
    if not secret_vars:
        return NO_SLOTS
    analysis = _analyse_literals(_make_key(setup), NO_SLOTS)
    if not analysis:
        return secret_vars
    if not (literal_starts := secret_vars & analysis.literal_starts):
        return NO_SLOTS
    used_literals = find_literal_secrets(setup, plan.rules.seats) | analysis.revealed_literals
    return literal_starts & used_literals


def find_literal_secrets(
    setup: Setup,
    seats: Collection[str],
    random_starts: Slots = NO_SLOTS,
    carried_slots: Slots = NO_SLOTS,
) -> Slots:
    """Return the secrets whose literal values may affect the ending, or what `seats` believe.

    The initialisers of `random_starts` are ignored. The final values of `carried_slots` count as
    part of the ending.
    """
    secrets = frozenset(
        slot
        for slot in setup.plan.slots
        if slot.kind in ("var", "input") and is_secret(slot, seats)
    )
    return secrets and _find_read_literals(
        _make_key(setup), secrets, tuple(seats), random_starts, carried_slots
    )


@lru_cache(maxsize=1)
def _find_read_literals(
    key: _SetupKey,
    secrets: Slots,
    seats: tuple[str, ...],
    random_starts: Slots,
    carried_slots: Slots,
) -> Slots:
    plan, analysis = key.setup.plan._replace(measure=None), _analyse_literals(key, random_starts)
    if not analysis:
        return secrets
    secret_inputs = frozenset(slot for slot in secrets if slot.kind == "input")
    final_reads = collect_reads([plan.score]) | carried_slots

    def collect_literal_reads(plan: Plan) -> Slots:
        literal_reads = NO_SLOTS
        for block in find_reachable_blocks(plan):
            literals = analysis.literals_by_block.get(block.index)
            if literals is None:
                continue
            for statement in block.statements:
                reads = collect_reads((statement.term, statement.audience))
                literal_reads |= reads & (literals[statement.span] | secret_inputs)
            is_final = isinstance(block.terminator, Finish)
            reads = final_reads if is_final else collect_reads(block.get_terminator_terms())
            literal_reads |= reads & (literals[None] | secret_inputs)
        return secrets & literal_reads

    # Pruning only removes reads, so it is skipped if the whole plan has none.
    if not collect_literal_reads(plan):
        return NO_SLOTS
    pruned_plans = _iter_pruned_plans(plan, seats, random_starts, final_reads)
    return NO_SLOTS.union(*map(collect_literal_reads, pruned_plans))


def get_ceiling_reason(setup: Setup) -> str | None:
    """Return why the odds of best play are only an upper bound, or None if they are not."""
    if not any(map(_is_free_choice, find_reachable_blocks(setup.plan))):
        return None
    slots = find_literal_secrets(setup, find_players(setup.plan))
    if not slots:
        return None
    ordered_slots = sorted(slots, key=lambda slot: slot.index)
    names = format_list([quote_text(slot.name) for slot in ordered_slots], "and")
    return (
        f"what is secret in {names} is typed in, so this is a ceiling: the odds for a player who "
        f"knows it. For honest odds, {REMEDY}"
    )


@lru_cache(maxsize=1)
def _analyse_literals(key: _SetupKey, random_starts: Slots) -> LiteralAnalysis | None:
    """Return None if the plan is too large, in which case any secret may be a literal."""
    try:
        return LiteralAnalysis(
            key.setup.plan, key.setup.compute_constants(), random_starts, Budget(_MAX_ANALYSIS_WORK)
        )
    except LimitError:
        return None


def _iter_pruned_plans(
    plan: Plan, seats: Collection[str], unknown_slots: Slots, final_reads: Slots
) -> Iterator[Plan]:
    """Yield the code that affects the ending, and then the evidence that each seat relies on."""
    pruned = eliminate_dead_code(plan, LivenessRoots(at_end=final_reads))
    yield pruned.plan
    for seat in seats:
        taint = TaintAnalysis(pruned.plan, seat, unknown_slots)
        if taint.can_affect_play(pruned.live) or taint.ever_tainted & final_reads:
            yield build_observation_spec(plan, seat, unknown_slots)[0].plan


def _is_free_choice(block: Block) -> bool:
    """Return whether `block` may offer a player more than one move."""
    if not isinstance(block.terminator, Choice) or block.terminator.is_for_gm:
        return False
    return len(block.moves) > 1 or any(move.params for move in block.moves)
