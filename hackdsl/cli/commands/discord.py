"""`hackdsl discord`: the chat bot."""

import logging
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import click

import hackdsl
from hackdsl import InputError
from hackdsl.cli import options
from hackdsl.cli.output import echo, echo_json

_TOKEN_VARIABLE = "DISCORD_TOKEN"


@click.command("discord")
@click.argument("paths", nargs=-1, type=options.INPUT_PATH, metavar="[FILE]...")
@click.option(
    "--games",
    "games_directory",
    type=click.Path(file_okay=False, path_type=Path),
    default="hackdsl-discord",
    show_default=True,
    help="Where the games are kept.",
)
@options.as_json
def command(paths: Sequence[Path], games_directory: Path, as_json: bool) -> None:
    """Play in Discord channels.

    The bot offers each FILE, and the shipped rulesets. It reads its token from DISCORD_TOKEN.
    """
    if find_spec("discord") is None:
        hint = 'in the hackdsl folder, run `pip install ".[discord]"`'
        raise InputError("missing-extra", "this needs the discord extra", hint=hint)
    if not (token := os.environ.get(_TOKEN_VARIABLE, "").strip()):
        hint = "set it to the token on your application's Bot page in Discord's developer portal"
        raise InputError("bad-token", f"{_TOKEN_VARIABLE} is not set", hint=hint)
    import aiohttp
    import discord

    from hackdsl.discord_bot.channel_games import GameStore
    from hackdsl.discord_bot.client import GameClient
    from hackdsl.discord_bot.handlers import Handlers

    for path in paths:
        hackdsl.load(path)  # Fail now, on the host's terminal, if it is invalid.
    rulesets = hackdsl.shipped() | {path.stem.removesuffix(".hack"): path for path in paths}
    if as_json:
        echo_json({"rulesets": list(rulesets), "games": str(games_directory)})
    else:
        echo(f"Games are kept in {games_directory}. Ctrl-C stops the bot.")
    try:
        client = GameClient(Handlers(rulesets, GameStore(games_directory)))
        client.run(token, log_level=logging.ERROR)
    except discord.LoginFailure:
        hint = "reset the token on your application's Bot page, and copy the new one"
        raise InputError("bad-token", f"Discord refused {_TOKEN_VARIABLE}", hint=hint) from None
    except (aiohttp.ClientError, OSError, discord.DiscordException) as error:
        raise InputError("no-connection", f"the connection to Discord failed: {error}") from None
