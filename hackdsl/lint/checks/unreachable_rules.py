"""Find states, cases, actions, items and outcomes that no game can reach."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from hackdsl.diagnostics import Diagnostic, Span, quote_text
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Block, Branch, Origin, Plan, compute_postorder
from hackdsl.lint.context import LintContext


class Rule(NamedTuple):
    origin: Origin
    guard: Span | None

    def __str__(self) -> str:
        return f"the {self.origin.kind} {quote_text(self.origin.name)}"


def _map_blocks_to_rules(plan: Plan) -> dict[Block, Rule]:
    """Map each block whose execution shows that a rule occurred to that rule."""
    guards: dict[Block, Span] = {}
    for block in plan.blocks:
        if isinstance(block.terminator, Branch):
            guards[block.terminator.then] = block.terminator.test.span
        guards |= {move.target: move.when.span for move in block.moves if move.when}
    rules = {block: Rule(block.origin, guards.get(block)) for block in plan.blocks if block.origin}
    # An outcome's `when` skips its step, and the game still ends there.
    for name, outcome in plan.rules.outcomes.items():
        rules[plan.named_blocks[name]] = Rule(Origin("outcome", name, outcome.step.span), None)
    return rules


def find_outermost_unreached(
    context: LintContext, reached: Iterable[tuple[Plan, Collection[Block]]]
) -> Iterator[tuple[Rule, Span]]:
    """Yield the rules that no scene reaches, except those nested in another such rule.

    Each is paired with the span of its name or else its `when`, whichever is not inherited.
    """
    scenes = [(plan, blocks, _map_blocks_to_rules(plan)) for plan, blocks in reached]
    reached_origins = {
        rules[block].origin for _, blocks, rules in scenes for block in blocks if block in rules
    }
    outermost: dict[Origin, Rule] = {}
    for plan, _, rules in scenes:
        unreached = {
            block: rule for block, rule in rules.items() if rule.origin not in reached_origins
        }
        for block in _find_frontier_blocks(plan, unreached) if unreached else ():
            outermost.setdefault(unreached[block].origin, unreached[block])
    for rule in outermost.values():
        if local_spans := [
            span for span in (rule.origin.span, rule.guard) if span and context.is_local(span)
        ]:
            yield rule, local_spans[0]


def _find_frontier_blocks(plan: Plan, blocks: Collection[Block]) -> Iterator[Block]:
    """Return the `blocks` reachable from a state or outcome without passing through another."""
    visited = iter_reachable(
        plan.named_blocks.values(), lambda block: () if block in blocks else block.get_successors()
    )
    return (block for block in visited if block in blocks)


def find_unreachable_rules(
    context: LintContext, reached_by_scene: Mapping[str, Collection[Block]] | None = None
) -> Iterator[Diagnostic]:
    """Yield a warning per rule. `reached_by_scene` covers the exhaustively explored scenes."""
    reached = [
        (scene.plan, set(compute_postorder(scene.plan.blocks[0])))
        if scene.rosters
        else (scene.plan, (reached_by_scene or {}).get(scene.name, scene.facts.edges))
        for scene in context.playable_scenes
    ]
    unreached = list(find_outermost_unreached(context, reached))
    targets = {
        name
        for scene in context.playable_scenes
        if unreached
        for name in _iter_jump_target_names(scene.plan)
    }
    for rule, span in unreached:
        kind, name, _ = rule.origin
        if context.is_plan_complete or (
            kind in ("state", "outcome") and not context.is_possibly_referenced(name)
        ):
            message = f"{rule} can never occur"
            yield Diagnostic("never-occurs", message, span, _build_hint(rule, targets), "warning")


def _iter_jump_target_names(plan: Plan) -> Iterator[str]:
    successors = {successor for block in plan.blocks for successor in block.get_successors()}
    return (name for name, block in plan.named_blocks.items() if block in successors)


def _build_hint(rule: Rule, targets: set[str]) -> str:
    kind, name, _ = rule.origin
    if kind == "outcome" and name not in targets:
        return f"nothing leads here: add `go: {name}` somewhere, or give it a test under `once`"
    if kind == "state" and name not in targets:
        return f"nothing leads here: add `go: {name}` somewhere, or take it out"
    if kind == "case":
        when = "its `when` never holds, or " if rule.guard else ""
        return f"{when}a case above it always comes first"
    if rule.guard:
        return "its `when` never holds when it is tried"
    return "whatever leads here never happens"
