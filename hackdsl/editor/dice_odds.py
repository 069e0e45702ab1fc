"""Render the distribution of the dice under the cursor as a text chart."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from hackdsl import Expression, HackdslError, Spread
from hackdsl.diagnostics import Span, format_list
from hackdsl.editor.cursor import Cursor
from hackdsl.editor.drafts import Draft
from hackdsl.ir.plan import Plan
from hackdsl.model.definitions import Rules
from hackdsl.syntax import tree
from hackdsl.util.decimals import format_mean
from hackdsl.util.percentages import format_percent
from hackdsl.values import format_value

_BUDGET = 300_000
_MAX_ROWS = 20
_BAR_WIDTH = 20
_MAX_LABEL_LENGTH = 40


def render_dice_charts(cursor: Cursor, draft: Draft) -> list[str]:
    """Return a chart of the dice at `cursor`, and one of the enclosing expression if it differs."""
    plans = [plan for scene, plan in draft.plans.items() if cursor.scene in (None, scene)]
    for plan in plans:
        enclosing = list(_iter_enclosing_exprs(plan.rules, cursor.offset, draft))
        rolls = [expr for expr in enclosing if _is_roll(expr)]
        if rolls:
            outermost = next(expr for expr in enclosing if not isinstance(expr, tree.Template))
            return [
                _render_odds(span, plan) for span in dict.fromkeys((rolls[-1].span, outermost.span))
            ]
    return []


def _is_roll(expr: tree.Expr) -> bool:
    is_call = isinstance(expr, tree.Call) and expr.callee.name in ("roll", "one_of")
    return is_call or isinstance(expr, tree.Roll)


def _iter_enclosing_exprs(rules: Rules, offset: int, draft: Draft) -> Iterator[tree.Expr]:
    """Yield the expressions that contain `offset`, outermost first."""
    # A record written as a mapping may have its fields in several files.
    exprs = tree.walk(
        rules._replace(dice={}),
        lambda expr: isinstance(expr, tree.RecordOf) or draft.contains_offset(expr.span, offset),
    )
    return (expr for expr in exprs if not isinstance(expr, tree.RecordOf))


def _render_odds(span: Span, plan: Plan) -> str:
    title = " ".join(span.text.split())
    kinds = {slot.span: slot.kind for slot in plan.slots if slot.name}
    referenced_kinds = {
        use.text: kinds.get(definition)
        for use, definition in plan.references.items()
        if _is_within(use, span) and not _is_within(definition, span)
    }
    if runtime_names := [
        name for name, kind in referenced_kinds.items() if kind in ("let", "arg", "changing")
    ]:
        return (
            f"{title}\nThe odds depend on {format_list(runtime_names, 'and')}, known only in play."
        )
    try:
        # Self-contained dice are evaluated without the rules, so an error elsewhere does not affect
        # them.
        distribution = Expression(f"({title})", plan.rules if referenced_kinds else None).odds(
            budget=_BUDGET
        )
    except HackdslError as error:
        return f"{title}\nNo odds here: {error.message}."
    notes = ["With inputs at their defaults, and vars as they start."] * bool(referenced_kinds)
    notes += [f"Not exact: {distribution.method}."] * (not distribution.exact)
    return "\n".join([title, *notes, *_render_chart(distribution)])


def _is_within(inner: Span, outer: Span) -> bool:
    return inner.source is outer.source and outer.start <= inner.start <= inner.end <= outer.end


def _render_chart(distribution: Spread) -> Iterator[str]:
    probabilities = distribution.outcomes
    # Show only the most probable values, in their original order.
    top_values = sorted(probabilities, key=lambda value: -distribution.weights[value])[:_MAX_ROWS]
    labels = {value: format_value(value)[:_MAX_LABEL_LENGTH] for value in top_values}
    width = max(map(len, labels.values()), default=0)
    if distribution.mean is not None and distribution.deviation is not None:
        yield f"mean {format_mean(distribution.mean, 2)}, spread {distribution.deviation:.2f}"
        yield f"{'':{width}}  exactly  at least"
    cumulative_weights = accumulate(distribution.weights[value] for value in probabilities)
    for value, cumulative_weight in zip(probabilities, cumulative_weights, strict=True):
        if value in labels:
            probability = probabilities[value]
            columns = [probability]
            if distribution.mean is not None:
                columns.append(1 - Fraction(cumulative_weight, distribution.total) + probability)
            bar = "█" * round(_BAR_WIDTH * probability / probabilities[top_values[0]])
            percentages = " ".join(f"{format_percent(fraction, 1):>9}" for fraction in columns)
            yield f"{labels[value]:>{width}}{percentages}  {bar}".rstrip()
    if len(probabilities) > len(labels):
        yield f"and {len(probabilities) - len(labels):,} less likely values"
