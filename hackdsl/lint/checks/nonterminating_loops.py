"""Find cycles of states that never terminate."""

from collections.abc import Iterator, Set
from itertools import islice

from hackdsl.diagnostics import Diagnostic, Severity, format_list, quote_text
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Block, Choice, Finish, Plan, Refuse
from hackdsl.lint.closed_loops import find_closed_loops
from hackdsl.lint.context import LintContext

MAX_REPORTED = 20


def find_nonterminating_loops(context: LintContext) -> Iterator[Diagnostic]:
    for scene in context.playable_scenes if context.is_plan_complete else ():
        edges = scene.facts.edges
        terminal_blocks = [
            block
            for block, successors in edges.items()
            if not (successors or isinstance(block.terminator, Refuse))
        ]
        can_terminate = any(isinstance(block.terminator, Finish) for block in terminal_blocks)
        for component in islice(find_closed_loops(edges, terminal_blocks), MAX_REPORTED):
            if diagnostic := build_loop_diagnostic(scene.plan, set(component), can_terminate):
                yield diagnostic


def build_loop_diagnostic(plan: Plan, blocks: Set[Block], can_terminate: bool) -> Diagnostic | None:
    """Report the loop of `blocks`. Return None for an open-ended game: choices but no outcomes."""
    has_choice = any(isinstance(block.terminator, Choice) for block in blocks)
    if has_choice and not plan.rules.outcomes:
        return None
    entry_blocks = set(plan.named_blocks.values())
    state_names = [
        name
        for name in plan.rules.states
        if (start := plan.named_blocks[name]) in blocks
        or any(
            block in blocks
            for block in iter_reachable(start.get_successors(), Block.get_successors, entry_blocks)
        )
    ]
    if not state_names:
        return None
    states = format_list(map(quote_text, state_names), "and")
    message = f"the game can go round {states} for ever, with no way to an outcome"
    hint = "add a case or an action that leaves, or check the `when` of the one that should"
    # The GM can end a loop that has a choice with a ruling; a loop without one hangs the game.
    severity: Severity = "warning" if has_choice and can_terminate else "error"
    return Diagnostic(
        "endless-loop", message, plan.rules.states[state_names[0]].step.span, hint, severity
    )
