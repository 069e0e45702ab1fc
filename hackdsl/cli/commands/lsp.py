"""The `lsp` command."""

import sys
from importlib.util import find_spec

import click

from hackdsl import InputError
from hackdsl.cli import options


@click.command("lsp")
# Many editors pass this flag automatically.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
@options.as_json
def command(as_json: bool) -> None:
    """Run the language server, for an editor to start."""
    if find_spec("pygls") is None:
        message = 'this needs the lsp extra: in the hackdsl folder, run `pip install ".[lsp]"`'
        raise InputError("missing-extra", message)
    from hackdsl.lsp.server import run_server

    # pygls closes its output stream, but the CLI must still flush `sys.stdout`.
    with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
        click.get_current_context().exit(run_server(stdout))
