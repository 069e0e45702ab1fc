"""Lay out a report as tables of plain text with bars, for the terminal, HTML and the pages."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, Literal, NamedTuple

from hackdsl.analysis.report.results import (
    ActionValue,
    GameLength,
    Sensitivity,
    get_proven_magnitude,
)
from hackdsl.analysis.strategy.results import Strategy
from hackdsl.diagnostics import format_list
from hackdsl.solver.results import Odds
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.util.decimals import format_mean

VISIBLE_ROWS = 16  # Of a ranking in a page. The others are in a collapsed table.
_MAX_LENGTH_BINS, _LENGTH_COVERAGE = 16, 0.99
_MIN_SHOWN_COUNT = 0.01
_VERDICT_TEXTS = {
    "always": "Always worth making",
    "never": "Never worth making",
    "indifferent": "No loss either way",
}


class Bar(NamedTuple):
    """Positions are fractions of the chart's width."""

    origin: float
    end: float
    tone: Literal["good", "bad", "accent"]
    interval: tuple[float, float] | None = None


class Row(NamedTuple):
    cells: Sequence[str]
    bars: Sequence[Bar] = ()


class Section(NamedTuple):
    title: str
    summary: Sequence[str] = ()  # Sentences that precede the table.
    headings: Sequence[str] = ()
    rows: Sequence[Row] = ()
    notes: Sequence[str] = ()
    steps: Sequence[str] = ()  # An ordered list, which follows the table.
    # A short view may omit the last rows of a ranking, and all those of a histogram.
    kind: Literal["table", "ranking", "histogram"] = "table"
    noise_count: int = 0  # The last rows of a ranking, whose intervals all contain 0.

    def count_leading_rows(self, maximum: int) -> int:
        """Return how many rows a short view shows."""
        if self.kind != "ranking":
            return len(self.rows)
        return max(1, min(maximum, len(self.rows) - self.noise_count))

    def to_json(self) -> dict[str, Any]:
        rows = [
            {"cells": row.cells, "bars": [bar._asdict() for bar in row.bars]} for row in self.rows
        ]
        return self._asdict() | {
            "rows": rows,
            "leading_count": self.count_leading_rows(VISIBLE_ROWS),
        }


def _get_metric(odds: Odds, name: str, is_probability: bool = True) -> BoundedValue:
    ranges = odds.bounds.get(name), odds.intervals.get(name)
    return BoundedValue(odds.get_values()[name], is_probability, odds.exact, *ranges)


def _format_range(metric: BoundedValue) -> str:
    return "" if metric.is_exact else metric.detail


def describe_odds(odds: Odds, outcome_titles: Mapping[str, str]) -> Section:
    rows = []
    for name, probability in odds.outcomes.items():
        ranges = odds.bounds.get(name), odds.intervals.get(name)
        metric = BoundedValue(probability, True, odds.exact, *ranges)
        bar = Bar(0, float(probability), "good" if name in odds.goal else "accent")
        rows.append(
            Row([outcome_titles.get(name, name), str(metric), _format_range(metric)], [bar])
        )
    notes = [] if odds.exact or odds.has_converged else [f"Not exact: {odds.method}."]
    return Section(f"Odds under {odds.play} play", rows=rows, notes=notes)


def describe_skill(strategy: Strategy, metric_name: str) -> Section:
    title = f"Skill: the {metric_name}"
    odds_by_label = {"random play": strategy.random, "simple rules": strategy.simple}
    if not (strategy.steps or strategy.limitations):
        odds_by_label = {"with no choices to make": strategy.best}
    elif strategy.is_best_known:
        odds_by_label[strategy.best_label] = strategy.best
    is_goal = strategy.objective == "win"
    metrics = {
        label: _get_metric(odds, strategy.objective, is_goal)._replace(
            qualifier=odds.qualifiers.get(strategy.objective)
        )
        for label, odds in odds_by_label.items()
    }
    numbers = [0, int(is_goal), *(float(metric.number) for metric in metrics.values())]
    low, width = min(numbers), (max(numbers) - min(numbers)) or 1
    rows = [
        Row(
            [label, str(metric), _format_range(metric)],
            [Bar(-low / width, (float(metric.number) - low) / width, "accent")],
        )
        for label, metric in metrics.items()
    ]
    notes = [strategy.format_summary(), *strategy.limitations.values()] if len(rows) > 1 else []
    return Section(title, rows=rows, notes=notes, steps=strategy.steps)


def _format_count(mean: BoundedValue | None) -> str:
    if mean is None:
        return "?"
    if 0 < mean.number < _MIN_SHOWN_COUNT:
        return f"<{_MIN_SHOWN_COUNT}"
    return "~" * bool(mean.interval and mean.number) + format_mean(round(mean.number, 2), 2)


def describe_length(length: GameLength) -> Section:
    summary = (
        f"Moves in a game: {_format_count(length.mean)} on average, at most {length.median} in "
        f"half of all games, and at most {length.p90} in nine out of ten."
    )
    first, total = min(length.probabilities), 0.0
    last = next(
        count
        for count, probability in length.probabilities.items()
        if (total := total + probability) >= _LENGTH_COVERAGE
    )
    width = ceil((last - first + 1) / _MAX_LENGTH_BINS)
    bins = {range(start, start + width): 0.0 for start in range(first, last + 1 + width, width)}
    *_, overflow = ranges = list(bins)
    for count, probability in length.probabilities.items():
        bins[ranges[min((count - first) // width, len(ranges) - 1)]] += probability
    rows = []
    for counts, probability in bins.items():
        label = f"{counts[0]} to {counts[-1]}" if width > 1 else str(counts[0])
        label = f"{counts[0]} or more" if counts is overflow else label
        if probability or counts is not overflow:
            bar = Bar(0, probability / max(bins.values()), "accent")
            rows.append(Row([label, f"{probability:.1%}"], [bar]))
    return Section("Length", [summary], ("moves", "games"), rows, kind="histogram")


def _format_difference(difference: BoundedValue | None, is_signed: bool = True) -> str:
    """Format a probability in percentage points, and an interval by its half-width."""
    if difference is None:
        return "?"
    scale, decimals = (
        (100, 1 if difference.interval else 2) if difference.is_probability else (1, 3)
    )
    number = scale * float(difference.number)
    text = f"{number:{'+' * is_signed}z.{decimals}f}"
    if difference.interval:
        half_width = scale * float(difference.interval[1] - difference.interval[0]) / 2
        return f"{text} ± {max(half_width, 10**-decimals):.{decimals}f}"
    return "~" * (not difference.is_precise) + (text if number else "0")


def _build_bars(differences: Sequence[BoundedValue], extent: float, origin: float) -> list[Bar]:
    """Scale `differences` so that `extent` reaches the right edge from `origin`."""

    def locate(number: Any) -> float:
        return max(0.0, min(1.0, origin + (1 - origin) * float(number) / (extent or 1)))

    return [
        Bar(
            origin,
            locate(difference.number),
            "bad" if difference.number < 0 else "good",
            difference.interval
            and (locate(difference.interval[0]), locate(difference.interval[1])),
        )
        for difference in differences
    ]


def _find_extent(differences: Sequence[BoundedValue]) -> float:
    """Return the largest magnitude to chart. Noise sets it only if there is nothing else."""
    proven = [difference for difference in differences if get_proven_magnitude(difference) > 0]
    ends = (end for entry in proven or differences for end in entry.interval or [entry.number])
    return max((abs(float(end)) for end in ends), default=0)


def describe_actions(
    actions: Mapping[str, ActionValue], unit: str, is_found: bool
) -> Section | None:
    if not actions:
        return None

    def get_rank_key(name: str) -> tuple[float, float]:
        uses, loss, *_ = actions[name]
        return float(loss.number) if loss else 0, float(uses.number) if uses else 0

    extent = _find_extent([loss for _, loss, *_ in actions.values() if loss])
    rows = []
    for name in sorted(actions, key=get_rank_key, reverse=True):
        uses, losses = actions[name].mean_uses, actions[name][1:3]
        cells = [name, _format_count(uses), *(_format_difference(loss, False) for loss in losses)]
        bars = _build_bars([losses[0]] if losses[0] else [], extent, 0)
        rows.append(Row(cells, [bar._replace(tone="accent") for bar in bars]))
    summary = [f"What is lost, in {unit}, if a move is avoided or made wherever possible."]
    notes = [
        f"{text}{', by found play' * is_found}: {format_list(names, 'and')}."
        for verdict, text in _VERDICT_TEXTS.items()
        if (names := [name for name, action in actions.items() if action.verdict == verdict])
    ]
    headings = "", "uses a game", "if banned", "if forced"
    return Section("Moves", summary, headings, rows, notes, kind="ranking")


def describe_sensitivity(title: str, entries: Sequence[Sensitivity], unit: str) -> Section | None:
    if not entries:
        return None
    directions = ["removed", "down", "up"] if entries[0].kind == "effect" else ["down", "up"]
    charted = directions[:1] if "removed" in directions else directions
    changes = [[entry.changes[key] for key in charted if key in entry.changes] for entry in entries]
    extent = _find_extent([change for row_changes in changes for change in row_changes])
    rows = []
    for entry, row_changes in zip(entries, changes, strict=True):
        cells = [entry.name, entry.value]
        for direction in directions:
            text = entry.values.get(direction)
            # Only an option's neighbours need naming.
            label = f"{text}: " if text and text[0].isalpha() and entry.kind == "input" else ""
            cells.append(label + _format_difference(entry.changes.get(direction)) if text else "")
        rows.append(Row(cells, _build_bars(row_changes, extent, 0.5)))
    headings = "", "now", *(key if key == "removed" else f"one step {key}" for key in directions)
    is_incomplete = any(len(entry.changes) < len(entry.values) for entry in entries)
    notes = [
        "A ? marks a change that the rules refuse, or that is past the budget."
    ] * is_incomplete
    noise_count = sum(
        entry.rank_key[0] == 0 and any(change.interval for change in entry.changes.values())
        for entry in entries
        if entry.kind != "effect"
    )
    summary = [f"The change in {unit}."]
    return Section(title, summary, headings, rows, notes, kind="ranking", noise_count=noise_count)
