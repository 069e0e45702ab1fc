"""Extract the metrics that a table shows for each result."""

from collections.abc import Iterable, Sequence

from hackdsl import HackdslError, InputError, Odds, Spread, Tally
from hackdsl.analysis.metrics import (
    get_outcome_metric,
    get_score_metric,
    get_spread_metric,
    get_win_metric,
)
from hackdsl.cli.formatting import JsonObject, format_json_value
from hackdsl.cli.layout import echo_paragraph
from hackdsl.cli.queries import Query
from hackdsl.cli.reports.spreads import TIE_WARNING
from hackdsl.cli.sweeps import GridCell
from hackdsl.diagnostics import format_list
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.util.percentages import format_percent

_REMARK_LABELS = {None: "not exact", "at least": "only a floor", "at most": "only a ceiling"}


def get_objective_metrics(result: Odds | Tally, query: Query) -> dict[str, BoundedValue]:
    """Return the objectives in priority order: the score precedes the default goal, but follows an
    explicit one.
    """
    metrics = [("score", get_score_metric(result)), ("win", get_win_metric(result))]
    return {name: metric for name, metric in metrics[:: -1 if query.goal else 1] if metric}


def get_odds_metrics(result: Odds | Tally, query: Query) -> dict[str, BoundedValue]:
    objectives = get_objective_metrics(result, query)
    # An outcome may also be named `win`, and then need not equal the goal.
    return objectives | {
        name + " (outcome)" * (name in objectives): get_outcome_metric(result, name)
        for name in result.outcomes
    }


def get_cell_metrics(cell: GridCell) -> dict[str, BoundedValue]:
    """Return the metrics by name, the primary one first. A failed cell has none."""
    result, query = cell.result, cell.query
    if isinstance(result, HackdslError):
        return {}
    if isinstance(result, Spread):
        return _get_spread_metrics(result)
    metrics, criterion_metrics = dict[str, BoundedValue](), dict[str, BoundedValue]()
    for text, spread in result.measures.items():
        is_only_measure = list(query.of) == [text]
        (metrics if text in query.of else criterion_metrics).update(
            _get_spread_metrics(spread, "" if is_only_measure else f" {text}")
        )
    metrics |= get_odds_metrics(result, query) | criterion_metrics
    if (
        isinstance(result, Odds)
        and result.score is None
        and result.qualifiers.get("win") == "unknown"
    ):
        # The other figures belong to the same failed search.
        metrics = {name: metric._replace(qualifier="unknown") for name, metric in metrics.items()}
    if isinstance(result, Odds) and result.best:
        for name, metric in list(get_objective_metrics(result.best, query).items())[:1]:
            metrics[f"{result.best.play} play's {name}"] = metric
    return metrics


def describe_play(query: Query, results: Iterable[object]) -> str:
    """Name each kind of play that the figures in `results` are for."""
    simulation = query.simulation
    plays = {
        result.play if isinstance(result, Odds) else "found" if result.found else "best"
        for result in results
        if isinstance(result, Odds | Tally)
    }
    is_random = simulation and simulation.policy == "random"
    description = f"{format_list(['random'] if is_random else sorted(plays) or ['best'])} play"
    if query.tactics is not None:
        has_fallback_policy = bool(simulation or plays - {"best"})
        description = (
            f"the tactics {query.tactics}" + f", and otherwise {description}" * has_fallback_policy
        )
    if simulation is None:
        return description
    mistakes = f", with {format_percent(simulation.mistakes)} of moves at random"
    return f"{simulation.games:,} games of {description}{mistakes * bool(simulation.mistakes)}"


def describe_primary_metric(cells: Sequence[GridCell]) -> str:
    name, query = list_metric_names(cells)[0], cells[0].query
    if name == "score":
        return f"mean {query.score_label}"
    measure = query.expression or next(iter(query.of), None)
    is_mean = measure and name.startswith("mean")
    return f"mean of {measure}" if is_mean else f"chance of {measure or name}"


def _get_spread_metrics(spread: Spread, name_suffix: str = "") -> dict[str, BoundedValue]:
    metric = get_spread_metric(spread)
    if metric is None:
        hint = "ask for a number, or for a test such as `... == something`"
        raise InputError("bad-value", "--vary cannot put this kind of value in a table", hint=hint)
    if metric.is_probability:
        return {name_suffix.lstrip() or "true": metric}
    return {f"mean{name_suffix}": metric}


def get_primary_metric(cell: GridCell) -> BoundedValue | None:
    return next(iter(get_cell_metrics(cell).values()), None)


def list_metric_names(cells: Sequence[GridCell]) -> list[str]:
    return list(dict.fromkeys(name for cell in cells for name in get_cell_metrics(cell)))


def format_cell(cell: GridCell) -> str:
    if isinstance(cell.result, HackdslError):
        if cell.result.code == "stopped":
            return "-"
        return "refused" if isinstance(cell.result, InputError) else "failed"
    metric = get_primary_metric(cell)
    if isinstance(cell.result, Tally) and metric and metric.interval:
        return f"{metric} ({metric.detail})"
    return str(metric)


def format_settings(varied_settings: JsonObject) -> str:
    return ", ".join(
        f"{name}={format_json_value(value)}" for name, value in varied_settings.items()
    )


def format_remark(cell: GridCell) -> str:
    """Return the reason why `cell` has no value, or no exact one."""
    result = cell.result
    if isinstance(result, HackdslError):
        return result.message
    if isinstance(result, Tally):
        return result.method or ""
    spreads = list(result.measures.values()) if isinstance(result, Odds) else [result]
    spread = next(iter(spreads), None)
    remarks = [TIE_WARNING] if any(spread.tied for spread in spreads) else []
    metric = get_primary_metric(cell)
    if metric and metric.qualifier == "unknown":
        remarks.append(f"unknown, as no way to win was found: {result.method}")
    elif metric and not metric.is_precise:
        range_suffix = f", {'at 95% ' * bool(metric.interval)}{metric.detail}" * bool(metric.detail)
        label = _REMARK_LABELS[metric.qualifier]
        remarks.append(f"{label}{range_suffix}: {result.method or (spread and spread.method)}")
    return "; ".join(remarks)


def echo_remarks(cells: Sequence[GridCell], label: str = "") -> None:
    settings_by_remark: dict[str, list[str]] = {}
    for cell in cells:
        if text := format_remark(cell):
            settings_by_remark.setdefault(text, []).append(format_settings(cell.varied_settings))
    for text, (first, *other_settings) in settings_by_remark.items():
        location = " ".join(
            filter(None, [label, first, f"and {len(other_settings)} more" * bool(other_settings)])
        )
        echo_paragraph(f"{location}: {text}", "warn")
