"""Find code that fails whenever it is reached: dead ends, empty choices, invalid operations."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Block, Choice, DeadEnd, Finish
from hackdsl.lint.context import AnalysedScene, LintContext
from hackdsl.runtime.program import make_dead_end_error


def find_definite_errors(context: LintContext) -> Iterator[Diagnostic]:
    if not context.is_plan_complete:
        return
    for scene in context.scenes:
        facts = scene.facts
        yield from (
            diagnostic
            for span, diagnostic in facts.definite_errors.items()
            if span not in facts.viable_spans
        )
    for scene in context.playable_scenes:
        for block, successors in scene.facts.edges.items():
            if isinstance(block.terminator, Choice) and not successors:
                hint = "every action has a `when` that fails here; add one with no `when`"
                yield Diagnostic(
                    "no-legal-move", "no move is legal here", block.terminator.span, hint
                )
        entry_blocks = set(scene.plan.named_blocks.values())
        for start in scene.plan.named_blocks.values():
            if start in scene.facts.edges and (
                dead_end := _find_unavoidable_dead_end(scene, start, entry_blocks)
            ):
                yield from make_dead_end_error(dead_end).diagnostics


def _find_unavoidable_dead_end(
    scene: AnalysedScene, start: Block, entry_blocks: set[Block]
) -> DeadEnd | None:
    """Return the dead end reached from `start`, if no path reaches one of `entry_blocks`."""
    edges, dead_end = scene.facts.edges, None
    for block in iter_reachable([start], edges.__getitem__):
        if isinstance(block.terminator, Finish) or not entry_blocks.isdisjoint(edges[block]):
            return None
        if isinstance(block.terminator, DeadEnd):
            dead_end = block.terminator
    return dead_end
