"""The options that say what `odds` and `simulate` print, and where."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from hackdsl.cli.files import check_output_path


class OutputOptions(NamedTuple):
    """The output options. Field names must match the click parameter names."""

    vary: Sequence[str]
    aim: Sequence[str]
    output_format: str | None
    out: Path | None
    workers: int
    as_json: bool

    def redirect_to_stdout(self) -> "OutputOptions":
        """Return the options for an interrupted run, whose partial result must not overwrite a
        file.
        """
        return (
            self._replace(output_format="json" if self.as_json else "text", out=None)
            if self.out
            else self
        )


def pop_output_options(parameters: dict[str, Any]) -> OutputOptions:
    """Remove the output options from `parameters`, validate them, and resolve `output_format`."""
    output_options = OutputOptions(*map(parameters.pop, OutputOptions._fields))
    if output_options.as_json and output_options.output_format not in (None, "json"):
        raise click.UsageError(f"--json cannot go with --format {output_options.output_format}.")
    implied_format = output_options.out.suffix[1:].lower() if output_options.out else "text"
    output_format = (
        "json" if output_options.as_json else output_options.output_format or implied_format
    )
    if output_options.out and output_format not in ("json", "csv", "svg"):
        raise click.UsageError("--out writes a .csv, .svg or .json file; or add --format.")
    if not output_options.vary and (output_options.aim or output_format in ("csv", "svg")):
        raise click.UsageError("--aim, CSV and SVG are for a grid: add --vary NAME=A,B.")
    if output_options.out:
        check_output_path(output_options.out)
    return output_options._replace(output_format=output_format)
