"""`hackdsl analyse`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

import hackdsl
from hackdsl.cli import options
from hackdsl.cli.files import check_output_path, write_document
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output import echo, echo_json
from hackdsl.cli.progress import show_progress


@click.command("analyse")
@click.argument("name", metavar="RULESET")
@options.scene
@options.add_settings_options
@options.after
@options.add_objective_options
@options.budget
@click.option("--all", "show_all", is_flag=True, help="Shows every row, and the simple rules.")
@click.option("--out", type=options.OUTPUT_PATH, help="Writes the report as a page with charts.")
@options.as_json
def command(
    name: str,
    scene: str | None,
    settings: Mapping[str, object],
    after: Path | None,
    goal: Sequence[str] | None,
    maximise: str | None,
    minimise: str | None,
    budget: int | None,
    show_all: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Report on a design: skill, length, and the moves and settings that matter."""
    from hackdsl.cli.queries import Query
    from hackdsl.cli.reports.analysis import echo_sections
    from hackdsl.cli.reports.outcomes import echo_heading

    ruleset = load_ruleset(name, scene, settings)
    if out:
        check_output_path(out)
    with show_progress("Analysing") as progress:
        analysis = ruleset.analyse(
            scene,
            settings,
            goal=goal,
            maximise=maximise,
            minimise=minimise,
            after=hackdsl.open_game(after) if after else None,
            budget=budget,
            progress=progress,
        )
    if out:
        write_document(analysis.to_html(), out)
    if as_json:
        echo_json(analysis.to_json())
        return
    echo_heading(Query(ruleset, scene, settings), "a designer's report")
    echo_sections(analysis.build_sections(), show_all)
    if out:
        echo(f"Wrote {out}.")
