"""`hackdsl list`."""

from itertools import groupby

import click

import hackdsl
from hackdsl.cli import options
from hackdsl.cli.formatting import format_directory_heading
from hackdsl.cli.layout import echo_columns, echo_paragraph
from hackdsl.cli.output import StyledText, echo, echo_json


@click.command("list")
@options.as_json
def command(as_json: bool) -> None:
    """List the shipped rulesets."""
    entries = hackdsl.catalogue()
    if as_json:
        echo_json(entries)
        return
    for directory, group in groupby(entries, lambda entry: entry["folder"]):
        echo(StyledText(format_directory_heading(directory), "strong"))
        echo_columns([[StyledText(entry["name"], "accent"), entry["title"]] for entry in group])
        echo()
    echo_paragraph(
        "Next: `hackdsl play NAME`, `hackdsl show NAME` or `hackdsl odds NAME`.", "faint"
    )
