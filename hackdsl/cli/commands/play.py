"""`hackdsl play`."""

from typing import Any

import click

from hackdsl.cli import options


@click.command("play")
@click.argument("ruleset", required=False)
@options.scene
@options.add_settings_options
@options.seat
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SEAT[=KIND]",
    help="hackdsl plays this seat or side: best (the default), random, or by some tactics.",
)
@click.option(
    "--save", type=options.INPUT_PATH, help="Keeps the game here, or resumes it from here."
)
@options.after
@click.option(
    "--dice",
    type=click.Choice(["ask", "auto"]),
    help="ask: stops at each roll for your real dice. auto: hackdsl rolls.",
)
@click.option("--ask-dice", is_flag=True, help="As --dice ask; with --json, asks for each die.")
@click.option("--hints/--no-hints", default=True, help="Whether players may ask for hints.")
@click.option("--transcript", type=options.OUTPUT_PATH, help="Writes a log without spoilers here.")
@options.seed
@options.faces
@options.goal
@options.budget
@options.as_json
def command(**play_options: Any) -> None:
    """Play a ruleset. With none named, choose a shipped one.

    Type one move a line, or `help` for the commands. The game pauses at the end of input.
    """
    from hackdsl.cli.play.launch import launch_session
    from hackdsl.cli.play.options import PlayOptions

    launch_session(PlayOptions(**play_options))
