"""`hackdsl strategy`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

import hackdsl
from hackdsl.cli import options
from hackdsl.cli.files import check_output_path, format_base_reference, write_document
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output import echo, echo_json
from hackdsl.cli.progress import show_progress
from hackdsl.limits import STRATEGY_RULES


@click.command("strategy")
@click.argument("name", metavar="RULESET")
@options.scene
@options.add_settings_options
@click.option(
    "--rules",
    type=click.IntRange(0, STRATEGY_RULES.maximum),
    default=6,
    metavar="N",
    help="The most rules before the last; 6 by default.",
)
@options.after
@options.add_objective_options
@options.budget
@click.option(
    "--out", type=options.OUTPUT_PATH, help="Writes a variant with the rules as its tactics."
)
@options.as_json
def command(
    name: str,
    scene: str | None,
    settings: Mapping[str, object],
    rules: int,
    after: Path | None,
    goal: Sequence[str] | None,
    maximise: str | None,
    minimise: str | None,
    budget: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Find a few rules that a player could follow, and say how well they do."""
    from hackdsl.cli.queries import Query
    from hackdsl.cli.reports.strategy import echo_strategy

    ruleset = load_ruleset(name, scene, settings)
    if out:
        check_output_path(out)
    with show_progress("Fitting") as progress:
        strategy = ruleset.strategy(
            scene,
            settings,
            rules=rules,
            goal=goal,
            maximise=maximise,
            minimise=minimise,
            after=hackdsl.open_game(after) if after else None,
            budget=budget,
            progress=progress,
        )
    if out:
        write_document(strategy.format_variant(format_base_reference(ruleset.name, out)), out)
    if as_json:
        echo_json(strategy.to_json())
        return
    echo_strategy(strategy, Query(ruleset, scene, settings, budget, goal, (), maximise, minimise))
    if out:
        echo(f"Wrote {out}" + ", with the rules as the tactics simple" * bool(strategy.steps) + ".")
