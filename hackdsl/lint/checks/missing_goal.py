"""Find a game that has neither a winning outcome nor a score."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic
from hackdsl.lint.context import LintContext


def find_missing_goal(context: LintContext) -> Iterator[Diagnostic]:
    scene_rules = [scene.plan.rules for scene in context.playable_scenes]
    outcomes = [
        (name, outcome) for rules in scene_rules for name, outcome in rules.outcomes.items()
    ]
    if any(rules.score for rules in scene_rules) or any(outcome.win for _, outcome in outcomes):
        return
    # With one outcome and no choice, the ruleset is a procedure, not a game.
    has_choice = any(state.actions for rules in scene_rules for state in rules.states.values())
    local_spans = [
        outcome.step.span for _, outcome in outcomes if context.is_local(outcome.step.span)
    ]
    if local_spans and (has_choice or len(dict(outcomes)) > 1):
        message = "no outcome is a win and there is no `score`, so there is nothing to play for"
        hint = "add `win: true` to the outcomes that count as success, or give the game a `score`"
        yield Diagnostic("no-goal", message, local_spans[0], hint, "note")
