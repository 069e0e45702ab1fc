"""Chart a scene's outcomes, from its odds or from a tally of simulated games."""

from fractions import Fraction

from hackdsl import Odds, Tally
from hackdsl.analysis.metrics import get_outcome_metric
from hackdsl.cli.bars import render_bar
from hackdsl.cli.formatting import NO_OBJECTIVE_MESSAGE, get_display_title
from hackdsl.cli.layout import echo_columns, echo_paragraph, format_headings
from hackdsl.cli.output import StyledText, TextSegment, echo
from hackdsl.cli.queries import Query
from hackdsl.cli.reports.cells import get_objective_metrics, get_odds_metrics
from hackdsl.cli.reports.comparisons import compute_difference, echo_metric_pairs
from hackdsl.cli.reports.spreads import echo_spread
from hackdsl.diagnostics import format_list
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.util.percentages import format_percent, format_percent_interval

_MIXED_STRATEGY_NOTE = (
    "Best play here mixes its moves at random. It fixes what is played for; the other figures "
    "belong to the equilibrium that was found."
)


def echo_heading(query: Query, subtitle: str) -> None:
    scene_suffix = f", scene {query.description['scene']}" if len(query.ruleset.scenes) > 1 else ""
    echo(StyledText(get_display_title(query.ruleset), "strong"), f"{scene_suffix}: {subtitle}")


def echo_odds(odds: Odds, query: Query, show_all_values: bool) -> None:
    if odds.best:
        _echo_tactics(odds, odds.best, query)
    else:
        titles, rows = _get_outcome_titles(query), list[list[TextSegment]]()
        for name, probability in odds.outcomes.items():
            metric = get_outcome_metric(odds, name)._replace(qualifier=None)
            chart = render_bar(probability, "good" if name in odds.goal else "accent")
            rows.append([titles.get(name, name), str(metric), metric.detail, chart])
        echo_columns(rows, right_aligned={1, 2})
        objectives = get_objective_metrics(odds, query)
        for name, metric in objectives.items():
            _echo_objective(name, metric, odds.goal, query)
        if not objectives:
            echo_paragraph(NO_OBJECTIVE_MESSAGE, "warn")
        _echo_method(odds, query)
    if odds.mixed:
        echo_paragraph(_MIXED_STRATEGY_NOTE, "faint")
    _echo_measure(odds, query, show_all_values)


def _get_outcome_titles(query: Query) -> dict[str, str]:
    return {
        outcome["name"]: outcome["title"]
        for outcome in query.description["outcomes"]
        if outcome["title"]
    }


def _echo_objective(name: str, metric: BoundedValue, goal: tuple[str, ...], query: Query) -> None:
    label = f"Goal ({format_list(goal)})" if name == "win" else f"Mean {query.score_label}"
    detail = "no way to win was found" if metric.qualifier == "unknown" else metric.detail
    echo(f"{label}: ", StyledText(str(metric), "strong"), f" ({detail})" * bool(detail))


def _echo_method(odds: Odds, query: Query, policy_suffix: str = "") -> None:
    if odds.exact:
        return
    metrics = get_odds_metrics(odds, query).values()
    text = f"Not exact{policy_suffix}: {odds.method}."
    if all(metric.is_precise for metric in metrics):
        echo_paragraph(f"{text} Every digit shown is certain.", "faint")
        return
    if odds.intervals:
        text += " The ranges are 95% intervals."
        if odds.goal and odds.bounds.get("win", (0, 1)) != (0, 1) and not odds.best:
            text += f" Best play's chance is {format_percent_interval(*odds.bounds['win'])}."
    echo_paragraph(text, "warn")


def _echo_tactics(tactics_odds: Odds, best_odds: Odds, query: Query) -> None:
    echo_metric_pairs(
        (f"{best_odds.play} play", str(query.tactics)),
        get_odds_metrics(best_odds, query),
        get_odds_metrics(tactics_odds, query),
    )
    for name, metric in list(get_objective_metrics(tactics_odds, query).items())[:1]:
        best_metric = get_objective_metrics(best_odds, query)[name]
        if best_odds.play == "random" or "unknown" in (metric.qualifier, best_metric.qualifier):
            echo(StyledText(f"What {query.tactics} costs is unknown.", "strong"))
            continue
        cost = compute_difference(best_metric, metric)
        baseline = ", against found play" * (best_odds.play == "found")
        if not cost.number:
            echo(
                StyledText(
                    f"{query.tactics} costs {'about ' * (not cost.is_exact)}nothing{baseline}.",
                    "strong",
                )
            )
            continue
        is_gain = (cost.number > 0) != bool(query.minimise and name == "score")
        amount = str(cost._replace(number=abs(cost.number)))
        cost_description = f"{amount[:-1]} points of the chance to win"
        cost_description = (
            cost_description if cost.is_probability else f"{amount} of the mean {query.score_label}"
        )
        echo(
            StyledText(
                f"{query.tactics} {'gains' if is_gain else 'costs'} {cost_description}{baseline}.",
                "strong",
            )
        )
    _echo_method(best_odds, query, f" for {best_odds.play} play")
    _echo_method(tactics_odds, query, f" for {query.tactics}")


def echo_tally(tally: Tally, query: Query) -> None:
    titles, rows = (
        _get_outcome_titles(query),
        [format_headings("", "games", "share", "95% interval")],
    )
    for name, count in tally.outcomes.items():
        frequency, interval = (
            Fraction(count, tally.games),
            format_percent_interval(*tally.interval(name)),
        )
        chart = render_bar(frequency, "good" if name in tally.goal else "accent")
        rows.append(
            [titles.get(name, name), f"{count:,}", format_percent(frequency), interval, chart]
        )
    echo_columns(rows, right_aligned={1, 2, 3})
    objectives = get_objective_metrics(tally, query)
    for name, metric in objectives.items():
        _echo_objective(name, metric, tally.goal, query)
    if not objectives:
        echo_paragraph(NO_OBJECTIVE_MESSAGE, "warn")
    if tally.found:
        text = "Best play is out of reach, so this is the best that was found."
        is_unknown = bool(tally.goal) and not tally.wins
        echo_paragraph(
            text + " It never won, so best play's chance is unknown." * is_unknown, "warn"
        )
    if tally.method:
        echo_paragraph(f"Not fair play: {tally.method}.", "warn")
    _echo_measure(tally, query, show_all_values=False)


def _echo_measure(result: Odds | Tally, query: Query, show_all_values: bool) -> None:
    for text, spread in result.measures.items():
        echo()
        echo(StyledText(text, "strong"), ", at the end")
        echo_spread(spread, show_all_values)
