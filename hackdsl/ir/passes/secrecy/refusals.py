"""Find the blocks through which a refused move could leak information to its seat."""

from collections.abc import Iterator

from hackdsl.ir.graphs import compute_predecessors, iter_reachable
from hackdsl.ir.plan import Block, Choice, Plan, Refuse


def iter_refusal_deciders(plan: Plan) -> Iterator[tuple[Block, Block]]:
    """Yield each choice with each refusal or test that decides whether its move is refused."""
    reachable_refusals = _find_reachable_refusals(plan)

    def get_refusing_successors(block: Block) -> list[Block]:
        return [
            successor for successor in block.get_successors() if successor in reachable_refusals
        ]

    for choice in (block for block in plan.blocks if isinstance(block.terminator, Choice)):
        for block in iter_reachable(get_refusing_successors(choice), get_refusing_successors):
            refusal_sets = {
                frozenset(reachable_refusals.get(successor, ()))
                for successor in block.get_successors()
            }
            if isinstance(block.terminator, Refuse) or len(refusal_sets) > 1:
                yield choice, block


def _find_reachable_refusals(plan: Plan) -> dict[Block, set[Block]]:
    """Map each block to the refusals that it can reach before the next choice."""
    refusals = [
        block
        for block in plan.blocks
        if isinstance(block.terminator, Refuse) and not _is_input_refusal(block.terminator)
    ]
    if not refusals:
        return {}
    predecessors = compute_predecessors(
        plan.blocks, lambda block: () if block.moves else block.get_successors()
    )
    reachable_refusals: dict[Block, set[Block]] = {}
    for refusal in refusals:
        for block in iter_reachable([refusal], predecessors.__getitem__):
            reachable_refusals.setdefault(block, set()).add(refusal)
    return reachable_refusals


def _is_input_refusal(refusal: Refuse) -> bool:
    """Return whether `refusal` depends only on inputs, and so cannot occur on re-entry."""
    slot_kinds = [slot.kind for test in refusal.guards[-1:] for slot in test.term.uses.reads]
    is_public = all(slot.audience is None for slot in refusal.text.uses.tainting_reads)
    return is_public and not refusal.in_action and set(slot_kinds) == {"input"}
