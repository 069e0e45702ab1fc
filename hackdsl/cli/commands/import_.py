"""`hackdsl import`: make a ruleset of the tables in a file."""

from collections.abc import Sequence
from pathlib import Path

import click

from hackdsl.cli import options
from hackdsl.cli.commands.export import write_converted
from hackdsl.cli.output import echo, echo_json
from hackdsl.diagnostics import InputError

_FORMATS = ("markdown", "csv", "tsv", "foundry", "datasworn")


@click.command("import")
@click.argument("file", type=options.INPUT_PATH)
@click.option(
    "--from",
    "format",
    type=click.Choice(_FORMATS, False),
    help="The format; by default the file's name or content tells.",
)
@options.out
@click.option("--force", is_flag=True, help="Lets --out replace a file that exists.")
@click.option(
    "--table",
    "tables",
    multiple=True,
    metavar="NAME",
    help="Only this table and those that it rolls. * stands for any text.",
)
@click.option("--list", "list_only", is_flag=True, help="Names the file's tables, and no more.")
@options.as_json
def command(
    file: Path,
    format: str | None,
    out: Path | None,
    force: bool,
    tables: Sequence[str],
    list_only: bool,
    as_json: bool,
) -> None:
    """Makes a ruleset of tables from Markdown, CSV, Foundry or Datasworn. FILE - is stdin."""
    from hackdsl.convert import import_tables, list_tables

    if not list_only:
        converted = import_tables(file, format, tables=tables)
        if out and out.is_file() and not force:
            message = f"{out} already exists, and was left as it is"
            raise InputError("exists", message, hint="choose another name, or add --force")
        write_converted(converted, out, as_json, is_json=False, is_ruleset=True)
    elif as_json:
        fields = ("name", "title", "rows")
        echo_json(
            [
                dict(zip(fields, table_summary, strict=True))
                for table_summary in list_tables(file, format)
            ]
        )
    else:
        for name, title, row_count in list_tables(file, format):
            echo(f"{name}: {' '.join(title.split())} ({row_count:,} row{'s' * (row_count != 1)})")
