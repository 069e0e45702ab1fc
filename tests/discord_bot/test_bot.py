"""The bot, through discord.py, against a stand-in server."""

import asyncio
import re
from pathlib import Path

import pytest

import hackdsl
from hackdsl.discord_bot.channel_games import GameStore
from hackdsl.discord_bot.client import GameClient
from hackdsl.discord_bot.formatting import build_messages
from hackdsl.discord_bot.handlers import Handlers
from tests.discord_bot.stand_in import CHANNEL_ID, connect_client

FIRST_USER, SECOND_USER = 11, 22
MARKUP = "@everyone <@22> <#500> **bold** [link](http://example.org)"
GUESSING_GAME = f"""\
hackdsl: 1
vars:
  code: {{start: 1d100 + 7000, secret: true}}
states:
  guessing:
    say: "{MARKUP}"
    actions:
      guess:
        args: {{number: 1..200}}
        go: done
outcomes:
  done: {{win: true}}
"""


@pytest.fixture
def run_session(tmp_path, monkeypatch):
    """Run a coroutine function against a new client. Every client has the same game directory."""
    (path := tmp_path / "guessing.hack.yaml").write_text(GUESSING_GAME)

    def create_client(on_response):
        class ObservedClient(GameClient):
            async def _respond(self, *args, **options):
                try:
                    await super()._respond(*args, **options)
                finally:
                    on_response()

        rulesets = hackdsl.shipped() | {"guessing": path}
        return ObservedClient(Handlers(rulesets, GameStore(tmp_path / "games")))

    async def connect_and_run(session):
        async with connect_client(create_client, monkeypatch) as stand_in:
            return await session(stand_in)

    return lambda session: asyncio.run(connect_and_run(session))


def test_a_duel_keeps_choices_secret_and_survives_a_restart(run_session):
    async def choose_first(server):
        await server.run_command(FIRST_USER, "start", ruleset="firewall-duel")
        runner, announcement = await server.run_command(FIRST_USER, "join", seat="Runner")
        assert runner.is_ephemeral and not announcement.is_ephemeral
        assert list(announcement.choices) == ["My view"]
        (refusal,) = await server.run_command(SECOND_USER, "join", seat="runner")
        assert "choose from warden" in refusal.text
        warden, _ = await server.run_command(SECOND_USER, "join")
        (stolen,) = await server.click(SECOND_USER, runner, "port core")
        assert "out of date" in stolen.text
        messages = await server.click(FIRST_USER, runner, "port core")
        assert all(message.is_ephemeral or "core" not in message.text for message in messages)
        return runner, warden

    runner, warden = run_session(choose_first)

    async def choose_second(server):
        _, announcement = await server.click(SECOND_USER, warden, next(iter(warden.choices)))
        assert "Data taken: 3" in announcement.text and not announcement.is_ephemeral
        (stale,) = await server.click(FIRST_USER, runner, "port core")
        assert "out of date" in stale.text
        (view,) = await server.click(FIRST_USER, announcement, "My view")
        assert view.is_ephemeral and "port mail" in view.choices
        (refusal,) = await server.run_command(SECOND_USER, "start", ruleset="guessing")
        assert "unfinished game" in refusal.text
        (refusal,) = await server.run_command(SECOND_USER, "end")
        assert "only whoever started" in refusal.text
        await server.run_command(FIRST_USER, "end")
        assert "no game" in (await server.run_command(FIRST_USER, "view"))[0].text

    run_session(choose_second)


def test_secrets_are_ephemeral_and_many_moves_become_menus(run_session):
    async def play(server):
        gm, public = await server.run_command(FIRST_USER, "start", ruleset="guessing", gm=True)
        assert gm.is_ephemeral and re.search(r"7\d\d\d", gm.text)
        assert MARKUP in public.text and not re.search(r"(?<!\\)[@<*\[]", public.content)
        (refusal,) = await server.run_command(SECOND_USER, "join", seat="gm")
        assert "not a free seat" in refusal.text
        player, _ = await server.run_command(SECOND_USER, "join")
        assert not re.search(r"7\d\d\d", player.text + public.text)
        assert len(player.choices) == 125
        (refusal,) = await server.run_command(FIRST_USER, "move", move="guess 1")
        assert "not your turn" in refusal.text
        _, ending = await server.click(SECOND_USER, player, "guess 60")
        assert "guess 60" in ending.text and "The end: done" in ending.text

    run_session(play)


def test_a_bot_takes_a_seat(run_session):
    async def play(server):
        await server.run_command(FIRST_USER, "start", ruleset="crack-hack-smack")
        _, announcement = await server.run_command(FIRST_USER, "bot")
        assert "The end" in announcement.text

    run_session(play)


def test_rolls_odds_and_refusals(run_session, tmp_path):
    async def ask(server):
        (roll,) = await server.run_command(FIRST_USER, "roll", dice="3d1+4")
        assert roll.text.endswith("3d1+4: 7") and not roll.is_ephemeral
        (roll,) = await server.run_command(FIRST_USER, "roll", dice="1d6", private=True)
        assert roll.is_ephemeral
        assert "7: 16.67%" in (await server.run_command(FIRST_USER, "odds", of="2d6"))[0].text
        (odds,) = await server.run_command(FIRST_USER, "odds", of="crack-hack-smack")
        assert "under best play\nwin: 49.58%" in odds.text
        path = str(tmp_path / "guessing.hack.yaml")
        (refusal,) = await server.run_command(FIRST_USER, "start", ruleset=path)
        assert "no ruleset is called" in refusal.text
        (tmp_path / "games").mkdir()
        (tmp_path / "games" / f"{CHANNEL_ID}.json").write_text("[")
        (refusal,) = await server.run_command(FIRST_USER, "start", ruleset="guessing")
        assert "cannot be read" in refusal.text

    run_session(ask)


def test_long_text_is_split_without_loss():
    messages = build_messages(["*" * 2500, "\N{GAME DIE}" * 1200])
    assert all(len(message.encode("utf-16-le")) <= 4000 for message in messages)
    assert "".join(messages).replace("\n", "") == "\\*" * 2500 + "\N{GAME DIE}" * 1200


def test_it_plays_only_through_the_public_api():
    allowed = r"discord_bot|util\.|analysis\.metrics |storage\.save_files "
    for path in (Path(hackdsl.__file__).parent / "discord_bot").glob("*.py"):
        assert not re.search(rf"(from|import) hackdsl\.(?!{allowed})", path.read_text()), path
