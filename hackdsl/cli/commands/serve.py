"""`hackdsl serve`: the web table and its HTTP API."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from hackdsl import InputError
from hackdsl.cli import options
from hackdsl.cli.output import StyledText, echo, echo_error, echo_json

if TYPE_CHECKING:
    from hackdsl.web.server.context import Context


class _OriginParamType(click.ParamType[str]):
    """A URL normalised to the form of an `Origin` header."""

    name = "URL"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        with suppress(ValueError):
            url = urlsplit(value.lower())
            if url.scheme and url.hostname and url.path in ("", "/") and "*" not in value:
                default_port_suffix = {"http": ":80", "https": ":443"}.get(url.scheme, "")
                return f"{url.scheme}://{url.netloc.removesuffix(default_port_suffix)}"
        raise click.BadParameter("write it as https://NAME or http://NAME:PORT.", ctx, param)


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--host", default="127.0.0.1", help="0.0.0.0 lets phones on your network join.", metavar="IP"
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="8000 by default; 0 takes any free port.",
)
@click.option(
    "--db",
    type=options.INPUT_PATH,
    default="hackdsl-games.db",
    show_default=True,
    help="Where the games are kept.",
)
@click.option("--url", type=_OriginParamType(), help="The address of a proxy or tunnel.")
@click.option(
    "--allow-origin",
    "allowed_origins",
    type=_OriginParamType(),
    multiple=True,
    help="A site whose pages may call the API.",
)
@click.option("--no-browser", is_flag=True, help="Only prints the GM's link.")
@options.budget
@options.as_json
def command(
    paths: Sequence[str], db: Path, no_browser: bool, as_json: bool, **server_options: Any
) -> None:
    """Play in a browser, and from phones.

    The lobby offers the rulesets in each PATH, a file or a folder, and those shipped.
    """
    try:
        from hackdsl.web.server.browser import open_in_browser
        from hackdsl.web.server.serving import serve
        from hackdsl.web.service.catalogue import Catalogue
    except ModuleNotFoundError:
        message = 'serving needs the web extra: in the hackdsl folder, run `pip install ".[web]"`'
        raise InputError("missing-extra", message) from None

    catalogue = Catalogue(paths)
    listing = catalogue.get_listing()
    errors, has_directory = listing.errors, any(Path(path).is_dir() for path in paths)
    if errors and len(errors) == len(catalogue.find_local_files()) and not has_directory:
        raise listing.combine_errors()
    for error in (*errors, *listing.notes):
        echo_error(error)
        echo(err=True)
    if errors:
        echo(StyledText("What is named above is left out until it is mended.", "warn"), err=True)

    def print_server_links(context: "Context") -> None:
        origins, key = context.addresses.origins, context.store.key
        if as_json:
            echo_json({"url": origins[0], "key": key, "database": str(db)})
            return
        links = [f"{origin}/#key={key}" for origin in origins]
        for link in links:
            echo("The GM's link: ", StyledText(link, "accent"))
        echo("Keep it to yourself. Each game has its own links for the players.")
        if not context.addresses.is_public:
            echo("Only this computer can join. For phones, add --host 0.0.0.0")
        echo(StyledText(f"Games are kept in {db}. Ctrl-C stops the server.", "faint"))
        if sys.stdout.isatty() and not no_browser:
            open_in_browser(links[0])

    serve(catalogue, db, print_server_links, **server_options)
