"""Make play wait for the GM wherever it might have waited for a hidden choice.

If a hidden branch decides whether such a choice is made, a seat could infer the branch from having
to wait. Each path that bypasses the choice therefore gets a *pause*: a GM's choice with one move.
Pauses affect no result, so only live games have them.
"""

from hackdsl.ir.graphs import compute_predecessors, iter_reachable
from hackdsl.ir.passes.taint import is_in_audience
from hackdsl.ir.plan import (
    Block,
    Choice,
    Move,
    Plan,
    find_ambiguous_choices,
    find_reachable_blocks,
)
from hackdsl.ir.rewriting import retarget_terminator, rewrite_plan
from hackdsl.ir.terms import make_audience, make_option
from hackdsl.model.definitions import GM

_PAUSE_MOVE = "continue"
_PAUSE_PROMPT = "There is no hidden choice this time. The players wait as if there were."


def insert_pauses(plan: Plan) -> Plan:
    """Return `plan` with pause blocks appended. The indexes of its other blocks are unchanged."""
    edges = _find_bypassing_edges(plan)
    if not edges:
        return plan
    plan = rewrite_plan(plan, lambda block: block.statements)
    blocks = list(plan.blocks)
    pauses: dict[int, dict[Block, Block]] = {}
    for source_index, target_index in sorted(edges):
        blocks.append(_make_pause(plan, len(blocks), blocks[target_index]))
        pauses.setdefault(source_index, {})[blocks[target_index]] = blocks[-1]
    for source_index, pause_by_target in pauses.items():
        source = blocks[source_index]
        targets = {target: target for target in source.get_successors()} | pause_by_target
        source.terminator = retarget_terminator(source.terminator, targets.__getitem__)
    return plan._replace(blocks=blocks)


def _make_pause(plan: Plan, index: int, target: Block) -> Block:
    span, pause = plan.rules.span, Block(index)
    pause.trace_audience = gm_only = make_audience((), span)
    move = Move(_PAUSE_MOVE, span, None, (), None, gm_only, target)
    pause.terminator = Choice(span, make_option(GM, span), _PAUSE_PROMPT, [move], None)
    return pause


def _find_bypassing_edges(plan: Plan) -> set[tuple[int, int]]:
    """Return the index pairs of the edges on which a hidden choice ceases to be possible."""
    blocks = find_reachable_blocks(plan)
    # The blocks of which some seat may not know that they run.
    hidden_blocks = {
        block
        for block in blocks
        if block.trace_audience
        and not all(is_in_audience(seat, block.trace_audience) for seat in plan.rules.seats)
    }
    hidden_choices = {
        block
        for block in hidden_blocks
        if isinstance(block.terminator, Choice) and not block.terminator.pending_flag
        if all(move.audience for move in block.moves)
    }
    if not hidden_choices:
        return set()
    predecessors = compute_predecessors(blocks, Block.get_successors)
    # The hidden blocks from which a hidden choice may be the next choice.
    approaches = set(
        iter_reachable(
            hidden_choices,
            lambda block: (
                source for source in predecessors[block] if source in hidden_blocks
                if not source.moves
            ),
        )
    )  # fmt: skip
    entries = {
        source for block in approaches for source in predecessors[block] if source not in approaches
    }
    # The search stops at a hidden choice, because one wait is indistinguishable from several.
    forks = iter_reachable(
        entries,
        lambda block: (target for target in block.get_successors() if target in approaches),
        hidden_choices,
    )
    edges = {
        (fork.index, target.index)
        for fork in forks
        if fork.test
        for target in fork.get_successors()
        if target not in approaches
    }
    # A seat cannot distinguish these choices, so the same move must wait in all of them or in none.
    moves = [(block, move) for block in find_ambiguous_choices(plan) for move in block.moves]
    waiting_names = {move.name for _, move in moves if move.target in approaches}
    return edges | {
        (block.index, move.target.index)
        for block, move in moves
        if block in hidden_blocks and move.name in waiting_names and move.target not in approaches
    }
