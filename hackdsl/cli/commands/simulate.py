"""`hackdsl simulate`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

import click

import hackdsl
from hackdsl.cli import options
from hackdsl.cli.files import write_json
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output_options import pop_output_options
from hackdsl.cli.progress import show_progress


@click.command("simulate")
@click.argument("name", metavar="RULESET")
@options.scene
@options.add_settings_options
@click.option("--games", type=click.IntRange(min=1), default=10_000, metavar="N", show_default=True)
@click.option(
    "--policy",
    type=click.Choice(["best", "random"], case_sensitive=False),
    default="best",
    help="How the seats choose; best by default.",
)
@click.option(
    "--mistakes",
    metavar="10%",
    callback=options.parse_probability,
    default="0",
    help="How often a best player moves at random instead.",
)
@options.after
@options.add_strategy_options
@options.of
@options.vary
@options.aim
@options.grid_format
@options.out
@options.seed
@options.budget
@options.workers
@options.as_json
def command(
    name: str,
    scene: str | None,
    settings: Mapping[str, object],
    policy: Literal["best", "random"],
    mistakes: Fraction,
    games: int,
    seed: int | None,
    **query_options: Any,
) -> None:
    """Play many games, and count how they end."""
    from hackdsl.api.arguments import resolve_seed
    from hackdsl.cli.grid_runner import run_grid
    from hackdsl.cli.queries import Query, Simulation
    from hackdsl.cli.reports.cells import describe_play
    from hackdsl.cli.reports.outcomes import echo_heading, echo_tally

    if mistakes and policy == "random":
        raise click.UsageError("--mistakes is for --policy best.")
    output_options = pop_output_options(query_options)
    # A grid shares the workers among its settings, and gives each of them the same seed.
    worker_count = 1 if output_options.vary else output_options.workers
    simulation = Simulation(games, policy, mistakes, resolve_seed(seed), worker_count)
    ruleset = load_ruleset(name, scene, settings)
    query = Query(ruleset, scene, settings, simulation=simulation, **query_options)
    if output_options.vary:
        run_grid(query, output_options)
        return
    with show_progress("Playing") as progress:
        tally = query.solve({}, progress)
    assert isinstance(tally, hackdsl.Tally)
    if output_options.output_format == "json":
        write_json(tally.to_json(), output_options.out)
        return
    echo_heading(query, describe_play(query, [tally]))
    echo_tally(tally, query)
