"""`hackdsl site`: the web table as a static site."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from hackdsl.cli import options
from hackdsl.cli.output import StyledText, echo, echo_json

_DIRECTORY_TYPE = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("paths", nargs=-1, metavar="[RULESET]...")
@click.option(
    "--out", type=_DIRECTORY_TYPE, required=True, metavar="FOLDER", help="Where the site goes."
)
@click.option("--cache", type=_DIRECTORY_TYPE, metavar="FOLDER", help="Where downloads are kept.")
@options.as_json
def command(paths: Sequence[str], out: Path, cache: Path | None, as_json: bool) -> None:
    """Write a site that needs no server and no install.

    It offers each RULESET, a file or a folder, and those shipped. Building it needs Node.js.
    """
    from hackdsl.site.builder import build_pages, list_previous_build_files, write_site
    from hackdsl.site.runtime import Runtime

    # Run the cheap validation before any download.
    list_previous_build_files(out)
    page_files, runtime = build_pages(paths), Runtime(cache)
    if not runtime.is_cached and not as_json:
        echo(
            StyledText("Getting Python for the browser. Only the first build does.", "faint"),
            err=True,
        )
    byte_count = sum(map(len, write_site(out, page_files, runtime.build_files()).values()))
    if as_json:
        echo_json({"folder": str(out), "bytes": byte_count})
        return
    echo(f"Wrote {out} ({byte_count / 1e6:.0f} MB). Put it on any static host, or try it here:")
    serve_command = f"python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(out))}"
    echo("  ", StyledText(serve_command, "accent"))
