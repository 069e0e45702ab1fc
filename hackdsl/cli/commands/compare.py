"""`hackdsl compare`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

from hackdsl.cli import options
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output import echo_json
from hackdsl.cli.progress import Progress, scale_progress, show_progress

if TYPE_CHECKING:
    from hackdsl.cli.queries import Query
    from hackdsl.cli.sweeps import GridCell


@click.command("compare")
@click.argument("names", nargs=-1, metavar="A B | --base REF [PATH...]")
@click.option("--base", metavar="REF", help="Compares every ruleset with this git revision.")
@click.option(
    "--max-change",
    metavar="N%",
    callback=options.parse_probability,
    help="With --base, fails if a chance moves by more percentage points.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "markdown", "json"]),
    help="Text by default; markdown needs --base.",
)
@options.scene
@options.add_settings_options
@options.after
@options.add_strategy_options
@options.exact
@options.vary
@options.budget
@options.workers
@options.as_json
def command(
    names: Sequence[str],
    base: str | None,
    max_change: Fraction | None,
    output_format: str | None,
    scene: str | None,
    settings: Mapping[str, object],
    vary: Sequence[str],
    workers: int,
    as_json: bool,
    **query_options: Any,
) -> None:
    """Show what a variant or a git change does to the rules and the odds."""
    if as_json and output_format not in (None, "json"):
        raise click.UsageError(f"--json and --format {output_format} cannot both be given.")
    output_format = "json" if as_json else output_format or "text"
    if base is not None:
        from hackdsl.cli.revisions.runner import run_revision_comparison

        if query_options.pop("after") or vary:
            raise click.UsageError("--base cannot be combined with --vary or --after.")
        run_revision_comparison(
            base, names, scene, settings, query_options, max_change, output_format, workers
        )
    elif max_change is not None or output_format == "markdown":
        raise click.UsageError("--max-change and --format markdown need --base REF.")
    elif len(names) != 2:
        raise click.UsageError("Name two rulesets, or a git revision with --base REF.")
    else:
        _compare_pair(names, scene, settings, vary, workers, output_format == "json", query_options)


def _compare_pair(
    names: Sequence[str],
    scene: str | None,
    settings: Mapping[str, object],
    vary: Sequence[str],
    workers: int,
    as_json: bool,
    query_options: Mapping[str, Any],
) -> None:
    from hackdsl.analysis.tuning.axes import build_settings_grid
    from hackdsl.cli.queries import Query
    from hackdsl.cli.reports.comparisons import echo_changes, echo_side_by_side
    from hackdsl.cli.sweeps import parse_axes

    rulesets = first, second = load_ruleset(names[0], scene, settings), load_ruleset(names[1])
    scenes = [ruleset.describe(scene) for ruleset in rulesets]
    grid = build_settings_grid(parse_axes(vary, scenes))
    input_names = [
        {definition["name"] for definition in (*description["inputs"], *description["rosters"])}
        for description in scenes
    ]
    cells_by_ruleset: list[list[GridCell]] = []
    if all(description["playable"] for description in scenes):
        with show_progress("Solving") as progress:
            for index, ruleset in enumerate(rulesets):
                query = Query(ruleset, scene, settings, **query_options)
                excluded_inputs = input_names[1 - index] - input_names[index]
                cells_by_ruleset.append(
                    _solve_ruleset_grid(
                        query, grid, excluded_inputs, workers, scale_progress(progress, index, 2)
                    )
                )
    changes = first.changes(second)
    if as_json:
        odds = [
            [cell.to_json() for cell in cells] if vary else cells[0].result.to_json()
            for cells in cells_by_ruleset
        ]
        first_odds, second_odds = odds or (None, None)
        echo_json({"changes": changes, "a": first_odds, "b": second_odds})
        return
    echo_changes(names, changes)
    if cells_by_ruleset:
        scene_names = dict.fromkeys(description["scene"] for description in scenes)
        echo_side_by_side(
            cells_by_ruleset[0],
            cells_by_ruleset[1],
            list(scene_names) if len(first.scenes + second.scenes) > 2 else [],
        )


def _solve_ruleset_grid(
    query: "Query",
    grid: list[JsonObject],
    excluded_inputs: set[str],
    worker_count: int,
    progress: Progress,
) -> "list[GridCell]":
    """Solve `grid` for one ruleset, ignoring settings of `excluded_inputs`, which only the other
    ruleset has.
    """
    from hackdsl.cli.sweeps import solve_grid

    def filter_settings(settings: Mapping[str, object]) -> JsonObject:
        return {
            name: value
            for name, value in settings.items()
            if name.partition(".")[0] not in excluded_inputs
        }

    query = query._replace(settings=filter_settings(query.settings))
    distinct_settings = {
        tuple(filter_settings(varied_settings).items()): filter_settings(varied_settings)
        for varied_settings in grid
    }
    cells = solve_grid(query, list(distinct_settings.values()), worker_count, progress)
    cells_by_settings = dict(zip(distinct_settings, cells, strict=True))
    return [
        cells_by_settings[tuple(filter_settings(varied_settings).items())]._replace(
            varied_settings=varied_settings
        )
        for varied_settings in grid
    ]
