"""Report what a deep check did not cover."""

from collections.abc import Iterator, Mapping, Sequence

from hackdsl.diagnostics import Diagnostic, format_list, quote_text
from hackdsl.lint.checks.unreachable_rules import find_outermost_unreached
from hackdsl.lint.context import LintContext
from hackdsl.lint.explore.exploration import Exploration
from hackdsl.lint.inputs import is_unbounded


def report_coverage_gaps(
    context: LintContext, explorations: Sequence[Exploration], solved_counts: Mapping[str, int]
) -> Iterator[Diagnostic]:
    for exploration in explorations:
        name, rules = exploration.scene.name, exploration.scene.plan.rules
        gaps = list(_describe_coverage_gaps(exploration))
        if solved_counts.get(name) == 0:
            gaps.append("best play, which could not be solved exactly")
        if gaps:
            scene = f"the scene {quote_text(name)}" if len(context.scenes) > 1 else "this game"
            position_count = len(exploration.state_keys) - 2
            message = (
                f"{scene} was explored in {_format_count(position_count, 'position')} at "
                f"{_format_count(exploration.setting_count, 'setting')}; "
                f"not covered: {'; '.join(gaps)}"
            )
            span = rules.span if context.is_local(rules.span) else context.file_start_span
            hint = "`--budget` raises the work allowed" if exploration.unexplored_edges else None
            yield Diagnostic("not-covered", message, span, hint, "note")


def find_unreached_rules(
    context: LintContext,
    explorations: Sequence[Exploration],
    reached_in_examples: Mapping[str, set[int]],
) -> Iterator[Diagnostic]:
    reached = [
        (
            exploration.scene.plan,
            exploration.reached_blocks
            | exploration.scene.get_blocks(reached_in_examples.get(exploration.scene.name, ())),
        )
        for exploration in explorations
    ]
    hint = "check that it can occur, with an example that plays it"
    for rule, span in find_outermost_unreached(context, reached):
        message = f"no game that was explored reached {rule}"
        yield Diagnostic("not-reached", message, span, hint, "note")


def _describe_coverage_gaps(exploration: Exploration) -> Iterator[str]:
    scene = exploration.scene
    if exploration.unexplored_edges:
        yield "some rolls and moves"
    elif exploration.state_space.is_sampled:
        yield "some formulas or long runs of dice"
    unbounded = [name for name, (_, domain) in scene.plan.inputs.items() if is_unbounded(domain)]
    if unbounded:
        names = format_list(map(quote_text, unbounded), "and")
        yield f"most values of {names}, for want of a `range`"
    elif not exploration.has_every_setting:
        yield "some settings"
    if scene.external_vars:
        names = format_list(sorted(quote_text(slot.name) for slot in scene.external_vars), "and")
        yield f"other starts for {names}"
    if scene.facts.lookup_keys is None:
        yield "reasoning about values, as the rules are too large"
    if exploration.errors:
        yield "whatever follows a fault"


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
