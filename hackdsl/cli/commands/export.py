"""`hackdsl export`: write a ruleset in another format."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hackdsl.cli import options
from hackdsl.cli.files import check_output_path, write_document
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output import echo_diagnostic, echo_json
from hackdsl.cli.progress import show_progress
from hackdsl.diagnostics import format_list

if TYPE_CHECKING:
    from hackdsl.convert import Converted

_FORMATS = ("json", "markdown", "html", "mermaid", "foundry", "csv")
_FORMAT_BY_SUFFIX = {
    ".json": "json", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html",
    ".mmd": "mermaid", ".mermaid": "mermaid", ".csv": "csv",
}  # fmt: skip


@click.command("export")
@click.argument("ruleset")
@click.option(
    "--to", type=click.Choice(_FORMATS, False), help="The format; by default, what --out ends in."
)
@options.out
@options.scene
@options.add_settings_options
@click.option("--spoilers", is_flag=True, help="Puts the GM's secrets in a handout too.")
@click.option("--no-odds", is_flag=True, help="Leaves the game's odds out of a handout.")
@click.option("--strategy", is_flag=True, help="Adds a few rules to play by to a handout.")
@click.option(
    "--table", "tables", multiple=True, metavar="NAME", help="Only this table, for foundry or csv."
)
@click.option(
    "--foundry-version",
    type=click.Choice([12, 13, 14]),
    default=14,
    help="14 by default. Foundry opens older versions' data, but not newer.",
)
@options.budget
@options.as_json
def command(
    ruleset: str,
    to: str | None,
    out: Path | None,
    no_odds: bool,
    tables: Sequence[str],
    as_json: bool,
    **export_options: Any,
) -> None:
    """Writes a ruleset as a handout, a flowchart, roll tables or JSON."""
    from hackdsl.convert import export

    to = to or _FORMAT_BY_SUFFIX.get(out.suffix.lower() if out else "")
    if to is None:
        raise click.UsageError(f"Name the format: --to {format_list(_FORMATS)}.")
    if tables and to not in ("foundry", "csv"):
        raise click.UsageError("--table goes with --to foundry or --to csv.")
    if export_options["strategy"] and to not in ("markdown", "html"):
        raise click.UsageError("--strategy goes with --to markdown or --to html.")
    loaded_ruleset = load_ruleset(ruleset, export_options["scene"], export_options["settings"])
    if out:
        check_output_path(out)
    with show_progress("Solving") as progress:
        converted = export(
            loaded_ruleset, to, odds=not no_odds, tables=tables, progress=progress, **export_options
        )
    write_converted(converted, out, as_json, is_json=to in ("json", "foundry"))


def write_converted(
    converted: "Converted",
    output_path: Path | None,
    as_json: bool,
    is_json: bool,
    is_ruleset: bool = False,
) -> None:
    """Write `converted` and its notes.

    With `as_json`, stdout gets the document if it is JSON, and otherwise a JSON report.
    """
    if output_path or is_json or not as_json:
        write_document(converted.text, output_path, is_ruleset=is_ruleset)
    if as_json and (output_path or not is_json):
        report = {"out": str(output_path)} if output_path else {"text": converted.text}
        echo_json({**report, "notes": [note.to_json() for note in converted.notes]})
    for note in converted.notes:
        echo_diagnostic(note, err=True)
