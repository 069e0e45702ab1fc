"""The Discord client: slash commands, components and replies."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import islice

import discord
from discord import Interaction, app_commands, ui

from hackdsl import HackdslError
from hackdsl.discord_bot.formatting import build_messages
from hackdsl.discord_bot.handlers import Caller, Handlers, Reply

_VIEW_BUTTON_ID = "view"
_MAX_ROW_COUNT = 5
_MAX_BUTTON_COUNT = 10  # Discord allows 25, but a menu is easier to read.
_MAX_OPTION_COUNT = 25
_MAX_LABEL_LENGTH = 80


def _build_components(moves: Mapping[str, str]) -> ui.View:
    """Return buttons, or menus for many `moves`. Any that do not fit are typed with /move."""
    view = ui.View(timeout=None)
    labels = [(component_id, move[:_MAX_LABEL_LENGTH]) for component_id, move in moves.items()]
    if len(labels) <= _MAX_BUTTON_COUNT:
        for component_id, label in labels:
            view.add_item(ui.Button(label=label, custom_id=component_id))
    else:
        for start in range(0, len(labels), _MAX_OPTION_COUNT)[:_MAX_ROW_COUNT]:
            options = [
                discord.SelectOption(label=label, value=component_id)
                for component_id, label in labels[start : start + _MAX_OPTION_COUNT]
            ]
            placeholder = f"{options[0].label}, ..."
            view.add_item(ui.Select(custom_id=f"{start}", options=options, placeholder=placeholder))
    # discord.py does not retain a stopped view. `on_interaction` handles clicks, across restarts.
    view.stop()
    return view


class GameClient(discord.Client):
    def __init__(self, handlers: Handlers) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self._game_handlers = handlers
        self._channel_locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tree = app_commands.CommandTree(self)
        self._register_commands()

    async def setup_hook(self) -> None:
        await self._tree.sync()

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        match interaction.data:
            case {"values": [str(component_id)]} | {"custom_id": str(component_id)}:
                await self._respond(interaction, lambda caller: self._click(caller, component_id))

    def _click(self, caller: Caller, component_id: str) -> Reply:
        if component_id == _VIEW_BUTTON_ID:
            return self._game_handlers.show_view(caller)
        return self._game_handlers.select_move(caller, component_id)

    async def _respond(
        self,
        interaction: Interaction,
        handler: Callable[[Caller], Reply],
        *,
        is_public: bool = False,
        uses_game: bool = True,
    ) -> None:
        # Discord needs a response within 3 s, and a deferral fixes whether the reply is ephemeral.
        await interaction.response.defer(ephemeral=not is_public, thinking=True)
        channel_id, user = interaction.channel_id or 0, interaction.user
        is_moderator = interaction.permissions.manage_messages
        caller = Caller(channel_id, user.id, user.display_name, is_moderator)
        async with self._channel_locks[channel_id] if uses_game else asyncio.Lock():
            try:
                reply = await asyncio.to_thread(handler, caller)
            except HackdslError as error:
                # `str(error)` may quote a path on the host.
                reply = Reply([error.message, error.hint or ""])
            await _send_reply(interaction, reply, is_public)

    def _register_commands(self) -> None:
        handlers, respond, command = self._game_handlers, self._respond, self._tree.command

        async def complete_ruleset(_: Interaction, text: str) -> list[app_commands.Choice[str]]:
            names = (name for name in handlers.rulesets if text.casefold() in name.casefold())
            return [
                app_commands.Choice(name=name, value=name)
                for name in islice(names, _MAX_OPTION_COUNT)
            ]

        @command(name="start", description="Start a game in this channel.")
        @app_commands.describe(settings="Such as steps=4; modifier=2", gm="Whether you are the GM")
        @app_commands.autocomplete(ruleset=complete_ruleset)
        async def start_game(
            interaction: Interaction,
            ruleset: str,
            scene: str | None = None,
            settings: str = "",
            gm: bool = False,
        ) -> None:
            await respond(
                interaction,
                lambda caller: handlers.start_game(caller, ruleset, scene, settings, gm),
            )

        @command(name="join", description="Take a seat in this channel's game.")
        async def join_game(interaction: Interaction, seat: str | None = None) -> None:
            await respond(interaction, lambda caller: handlers.join_game(caller, seat))

        @command(name="bot", description="Give a free seat to a bot.")
        async def assign_bot(interaction: Interaction, seat: str | None = None) -> None:
            await respond(interaction, lambda caller: handlers.assign_bot(caller, seat))

        @command(name="view", description="See your secrets and your moves.")
        async def show_view(interaction: Interaction) -> None:
            await respond(interaction, handlers.show_view)

        @command(name="move", description="Type a move.")
        async def make_move(interaction: Interaction, move: str) -> None:
            await respond(interaction, lambda caller: handlers.make_move(caller, move))

        @command(name="end", description="Stop this channel's game, and delete it.")
        async def end_game(interaction: Interaction) -> None:
            await respond(interaction, handlers.end_game, is_public=True)

        @command(name="roll", description="Roll dice, such as 4d6kh3.")
        async def roll_dice(interaction: Interaction, dice: str, private: bool = False) -> None:
            await respond(
                interaction,
                lambda caller: handlers.roll_dice(caller, dice),
                is_public=not private,
                uses_game=False,
            )

        @command(name="odds", description="Work out the odds of dice, or of a ruleset.")
        @app_commands.autocomplete(of=complete_ruleset)
        async def compute_odds(
            interaction: Interaction, of: str, scene: str | None = None, settings: str = ""
        ) -> None:
            await respond(
                interaction,
                lambda _: handlers.compute_odds(of, scene, settings),
                is_public=True,
                uses_game=False,
            )


async def _send_reply(interaction: Interaction, reply: Reply, is_public: bool) -> None:
    first_message, *other_messages = build_messages(reply.lines)
    await interaction.edit_original_response(
        content=first_message, view=_build_components(reply.moves)
    )
    for message in other_messages:
        await interaction.followup.send(message, ephemeral=not is_public)
    # Legal moves may depend on secrets, so the channel gets only a button that opens one's own.
    for message in build_messages(reply.announcement):
        await interaction.followup.send(
            message, view=_build_components({_VIEW_BUTTON_ID: "My view"})
        )
