"""Print fitted rules, with their value between random and best play."""

from hackdsl import Strategy
from hackdsl.cli.layout import echo_columns, echo_paragraph, format_headings
from hackdsl.cli.output import echo
from hackdsl.cli.queries import Query
from hackdsl.cli.reports.cells import get_objective_metrics
from hackdsl.cli.reports.outcomes import echo_heading
from hackdsl.diagnostics import format_list


def echo_strategy(strategy: Strategy, query: Query) -> None:
    echo_heading(query, "a strategy")
    if not (strategy.steps or strategy.limitations):
        echo_paragraph("The first side has no choices to make, so it needs no rules.")
        return
    if len(strategy.steps) > 1:
        echo_paragraph("Follow the first rule that fits a legal move.", "faint")
    numbered_steps = [[f"{number}.", step] for number, step in enumerate(strategy.steps, 1)]
    echo_columns(numbered_steps, right_aligned={0})
    echo()
    _echo_values(strategy, query)
    echo_paragraph(strategy.format_summary(), "strong")
    for text in strategy.limitations.values():
        echo_paragraph(text, "warn")


def _echo_values(strategy: Strategy, query: Query) -> None:
    is_goal = strategy.objective == "win"
    label = f"goal ({format_list(strategy.best.goal)})" if is_goal else f"mean {query.score_label}"
    odds_by_name = {
        "random play": strategy.random,
        "these rules": strategy.simple,
        strategy.best_label: strategy.best if strategy.is_best_known else None,
    }
    rows = [format_headings("", label)]
    for name, odds in odds_by_name.items():
        metric = odds and get_objective_metrics(odds, query)[strategy.objective]
        rows.append([name, str(metric), metric.detail] if metric else [name, "not known"])
    echo_columns(rows, right_aligned={1})
    if any(odds and odds.intervals for odds in odds_by_name.values()):
        echo_paragraph("The ranges are 95% intervals, from sampled games.", "faint")
