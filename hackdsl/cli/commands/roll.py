"""`hackdsl roll`."""

from typing import Any

import click

from hackdsl.cli import expressions, options
from hackdsl.cli.formatting import format_event, format_json_value
from hackdsl.cli.output import StyledText, echo, echo_json, encode_json_line

_CHUNK_SIZE = 50_000


@click.command("roll", context_settings=expressions.CONTEXT_SETTINGS)
@click.argument(
    "text", nargs=-1, required=True, metavar="EXPR", callback=expressions.join_arguments
)
@options.scope_ruleset
@options.scene
@options.add_settings_options
@options.seed
@options.faces
@click.option("--times", type=click.IntRange(min=1), metavar="N", help="Prints this many totals.")
@options.as_json
def command(
    seed: int | None, faces: str | None, times: int | None, as_json: bool, **expression_options: Any
) -> None:
    """Roll dice, such as 4d6kh3+2, or any other expression."""
    if times is not None and faces is not None:
        raise click.UsageError("--faces scripts one roll, so it cannot go with --times.")
    expression = expressions.compile_expression(**expression_options)
    if times is not None:
        _echo_totals(expression.rolls(times, seed=seed), as_json)
        return
    roll = expression.roll(seed=seed, faces=faces, show_dice=True)
    if as_json:
        echo_json(roll.to_json())
        return
    for event in roll.events:
        echo(*format_event(event))
    echo(StyledText(str(roll), "strong"))


def _echo_totals(totals: Any, as_json: bool) -> None:
    """Print `totals` in chunks, because millions of totals need far more memory as text than as an
    array.
    """
    for offset in range(0, len(totals), _CHUNK_SIZE):
        chunk = totals[offset : offset + _CHUNK_SIZE].tolist()
        if as_json:
            items = encode_json_line(chunk, default=str)[1:-1]
            click.echo((", " if offset else '{"totals": [') + items, nl=False)
        else:
            echo("\n".join(map(str if totals.dtype.kind == "i" else format_json_value, chunk)))
    if as_json:
        echo("]}")
