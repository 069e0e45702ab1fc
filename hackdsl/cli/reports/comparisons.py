"""Compare two rulesets, or two policies, side by side."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from hackdsl.cli.formatting import format_json_value
from hackdsl.cli.layout import echo_columns, echo_paragraph, format_headings
from hackdsl.cli.output import StyledText, TextSegment, echo
from hackdsl.cli.reports.cells import (
    describe_play,
    describe_primary_metric,
    echo_remarks,
    format_cell,
    get_cell_metrics,
    get_primary_metric,
)
from hackdsl.cli.sweeps import GridCell
from hackdsl.diagnostics import format_list
from hackdsl.util.bounded_values import BoundedValue

_ZERO_PROBABILITY = BoundedValue(Fraction(0), is_probability=True)


def echo_changes(names: Sequence[str], changes: Sequence[Mapping[str, str | None]]) -> None:
    echo(StyledText("A: ", "strong"), names[0])
    echo(StyledText("B: ", "strong"), names[1])
    echo()
    echo(StyledText("Rules" if changes else "The rules are the same.", "strong"))
    echo_rule_changes(changes)


def echo_rule_changes(changes: Sequence[Mapping[str, str | None]]) -> None:
    for change in changes:
        echo(f"  {change['path']}")
        if change["before"] is not None:
            echo_paragraph(f"- {change['before']}", "warn", indent="    ")
        if change["after"] is not None:
            echo_paragraph(f"+ {change['after']}", "accent", indent="    ")


def echo_side_by_side(
    first: Sequence[GridCell], second: Sequence[GridCell], scenes: list[str]
) -> None:
    varied_settings, scene_suffix = (
        first[0].varied_settings,
        f", scene {format_list(scenes, 'and')}" if scenes else "",
    )
    metric_descriptions = format_list(
        dict.fromkeys([describe_primary_metric(first), describe_primary_metric(second)]), "against"
    )
    title = metric_descriptions[0].upper() + metric_descriptions[1:] if varied_settings else "Odds"
    echo()
    first_play, second_play = (
        describe_play(cells[0].query, (cell.result for cell in cells)) for cells in (first, second)
    )
    play = first_play if first_play == second_play else f"{first_play} (A) and {second_play} (B)"
    echo(StyledText(title, "strong"), f" under {play}{scene_suffix}")
    if varied_settings:
        rows = [format_headings(*varied_settings, "A", "B", "change")]
        for first_cell, second_cell in zip(first, second, strict=True):
            values = map(format_json_value, first_cell.varied_settings.values())
            rows.append(
                [
                    *values,
                    format_cell(first_cell),
                    format_cell(second_cell),
                    format_change(get_primary_metric(first_cell), get_primary_metric(second_cell)),
                ]
            )
        echo_columns(rows, right_aligned=range(len(rows[0])))
    else:
        echo_metric_pairs(("A", "B"), get_cell_metrics(first[0]), get_cell_metrics(second[0]))
    echo_remarks(first, "A")
    echo_remarks(second, "B")


def format_metric(metric: BoundedValue | None) -> str:
    shows_range = metric and not metric.is_precise and metric.detail
    return f"{metric} ({metric.detail})" if metric and shows_range else str(metric or "-")


def echo_metric_pairs(
    names: tuple[str, str], before: dict[str, BoundedValue], after: dict[str, BoundedValue]
) -> None:
    rows = [format_headings("", *names, "change")]
    for name in before | after:
        change = format_change(
            before.get(name, _ZERO_PROBABILITY), after.get(name, _ZERO_PROBABILITY)
        )
        rows.append([name, format_metric(before.get(name)), format_metric(after.get(name)), change])
    echo_columns(rows, right_aligned={1, 2, 3})


def compute_difference(before: BoundedValue, after: BoundedValue) -> BoundedValue:
    """Return `after` minus `before`, rounded to 6 decimal places unless both are exact."""
    delta, is_exact = after.number - before.number, before.is_exact and after.is_exact
    is_precise = before.is_precise and after.is_precise
    return BoundedValue(delta if is_exact else round(delta, 6), before.is_probability, is_precise)


def format_change(before: BoundedValue | None, after: BoundedValue | None) -> TextSegment:
    """Format the difference. That of two probabilities is in percentage points."""
    if before is None or after is None or before.is_probability != after.is_probability:
        return ""
    if "unknown" in (before.qualifier, after.qualifier):
        return StyledText("unknown", "faint")
    delta = compute_difference(before, after)
    approximation_mark, magnitude = (
        "~" * (not delta.is_exact),
        delta._replace(number=abs(delta.number)).decimal_text,
    )
    if not delta.number:
        return StyledText(f"{approximation_mark}none", "faint")
    sign = "+" if delta.number > 0 else "-"
    return StyledText(f"{approximation_mark}{sign}{magnitude.replace('%', ' points')}", "strong")
