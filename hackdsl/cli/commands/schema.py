"""The `schema` command."""

from pathlib import Path

import click

from hackdsl.cli import options
from hackdsl.cli.files import write_document


@click.command("schema")
@options.out
@options.as_json
def command(out: Path | None, as_json: bool) -> None:
    """Print the JSON Schema of a ruleset, for editors."""
    from hackdsl.model.schema import SCHEMA_PATH

    write_document(SCHEMA_PATH.read_text(encoding="utf-8"), out)
