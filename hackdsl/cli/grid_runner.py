"""Run `--vary` and `--aim` for `odds` or `simulate`, and print the result."""

from collections.abc import Iterator, Sequence

import click

from hackdsl.analysis.tuning.axes import Axis, build_settings_grid
from hackdsl.analysis.tuning.conclusion import Tuning, conclude_search
from hackdsl.analysis.tuning.search import Search
from hackdsl.analysis.tuning.targets import Result, list_measures, parse_targets
from hackdsl.analysis.tuning.trials import rank_trials
from hackdsl.cli.files import write_document, write_json
from hackdsl.cli.formatting import get_display_title
from hackdsl.cli.output import StyledText, echo
from hackdsl.cli.output_options import OutputOptions
from hackdsl.cli.progress import show_progress
from hackdsl.cli.queries import Query
from hackdsl.cli.reports import cells, grids, outcomes
from hackdsl.cli.sweeps import (
    GridCell,
    GridInterrupt,
    convert_to_usage_error,
    iter_grid_results,
    parse_axes,
    solve_grid,
)
from hackdsl.diagnostics import HackdslError, format_list

_MAX_SEARCH_ROWS = 10


def run_grid(query: Query, options: OutputOptions) -> None:
    axes = parse_axes(options.vary, [query.description])
    if options.output_format == "svg" and len(axes) > 2:
        raise click.UsageError("An SVG shows one input or two; for more, write CSV.")
    if options.aim:
        _run_search(query, axes, options)
        return
    grid = build_settings_grid(axes)
    try:
        with show_progress("Solving") as progress:
            solved_cells = solve_grid(query, grid, options.workers, progress)
    except GridInterrupt as interrupt:
        _show_grid(interrupt.cells, options.redirect_to_stdout())
        raise
    _show_grid(solved_cells, options)


def _run_search(query: Query, axes: Sequence[Axis], options: OutputOptions) -> None:
    with convert_to_usage_error("--aim"):
        targets = parse_targets(options.aim, query.description, next(iter(query.of), ""))
    query = query._replace(aimed_measures=list_measures(targets))

    def report_progress(_: float) -> None:
        progress(search.get_progress())

    def evaluate(grid: list[dict[str, object]]) -> Iterator[Result | HackdslError]:
        for result in iter_grid_results(query, grid, options.workers, report_progress):
            report_progress(0)  # This raises if Ctrl-C interrupted the result.
            yield result

    search = Search(axes, targets, evaluate)
    try:
        with show_progress("Solving") as progress:
            search.run(is_exhaustive=options.output_format in ("csv", "svg"))
    except KeyboardInterrupt:
        if any(trial.metrics for trial in search.list_trials()):
            _show_search(query, search, options.redirect_to_stdout())
        raise
    _show_search(query, search, options)


def _show_search(query: Query, search: Search, options: OutputOptions) -> None:
    tuning, trials = conclude_search(search), search.list_trials()
    if tuning.tried < tuning.total and options.output_format == "text":
        trials = (rank_trials(search.targets, trials) or trials)[:_MAX_SEARCH_ROWS]
    _show_grid([GridCell(query, trial.settings, trial.result) for trial in trials], options, tuning)
    if options.output_format == "json" and tuning.settings:
        return
    use_stderr = options.output_format != "text"
    if tuning.tried < tuning.total:
        echo(f"Searched {tuning.total:,} settings by trying {tuning.tried:,}.", err=use_stderr)
    if tuning.settings:
        setting = StyledText(cells.format_settings(dict(tuning.settings)), "strong")
        figures = format_list([report.text for report in tuning.aims], "and")
        preposition = "with" if figures.startswith("at ") else "at"
        echo("Nearest the aim: ", setting, f", {preposition} {figures}.", err=use_stderr)
    for note in tuning.notes:
        echo(StyledText(note, "warn"), err=use_stderr)


def _show_grid(
    solved_cells: list[GridCell], options: OutputOptions, tuning: Tuning | None = None
) -> None:
    query = solved_cells[0].query
    nearest_cell = next(
        (cell for cell in solved_cells if tuning and cell.varied_settings is tuning.settings), None
    )
    if options.output_format == "json":
        rows = [cell.to_json() for cell in solved_cells]
        for cell, row in zip(solved_cells, rows, strict=True):
            row |= {"nearest": cell is nearest_cell} if tuning else {}
            if tuning and cell is nearest_cell:
                row |= {"aims": [report.to_json() for report in tuning.aims], "notes": tuning.notes}
        write_json(rows, options.out)
        return
    subtitle = cells.describe_primary_metric(solved_cells)
    if not query.expression:
        play = cells.describe_play(query, (cell.result for cell in solved_cells))
        subtitle += f", {'in' if query.simulation else 'under'} {play}"
    if options.output_format == "csv":
        write_document(grids.render_grid_csv(solved_cells, nearest_cell), options.out)
    elif options.output_format == "svg":
        from hackdsl.cli.reports.svg import render_grid_svg

        title = f"{get_display_title(query.ruleset)}: {subtitle}"
        write_document(render_grid_svg(solved_cells, title, nearest_cell), options.out)
    else:
        outcomes.echo_heading(query, subtitle)
        grids.echo_grid(solved_cells, is_complete=not tuning or tuning.tried == tuning.total)
