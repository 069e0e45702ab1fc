"""What each command does. These block, and do not depend on discord.py."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import hackdsl
from hackdsl import InputError, MoveError
from hackdsl.discord_bot.channel_games import ChannelGame, GameStore
from hackdsl.discord_bot.formatting import format_event, format_odds, format_spread, format_view


class Caller(NamedTuple):
    channel_id: int
    user_id: int
    name: str
    is_moderator: bool


class Reply(NamedTuple):
    lines: Sequence[str]  # For the caller alone, unless the command is public.
    moves: Mapping[str, str] = {}  # The caller's legal moves, by component ID.
    announcement: Sequence[str] = ()  # For the whole channel.


def _parse_settings(text: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for item in filter(str.strip, text.split(";")):
        name, separator, value = map(str.strip, item.partition("="))
        if not separator or name in settings:
            hint = "give each once, as in `steps=4; modifier=2`"
            raise InputError("bad-setting", f"the setting {name!r} cannot be read", hint=hint)
        settings[name] = value
    return settings


class Handlers:
    def __init__(self, rulesets: Mapping[str, Path], store: GameStore) -> None:
        self.rulesets, self._store = rulesets, store

    def start_game(
        self, caller: Caller, name: str, scene: str | None, settings: str, has_gm: bool
    ) -> Reply:
        if name not in self.rulesets:
            hint = "choose one from the list that appears as you type"
            raise InputError("not-found", f"no ruleset is called {name!r}", hint=hint)
        channel_id = caller.channel_id
        if self._store.contains(channel_id) and not self._store.read(channel_id).game.outcome:
            raise InputError("exists", "this channel has an unfinished game", hint="/end stops it")
        ruleset = hackdsl.load(self.rulesets[name])
        game = ruleset.start(scene, _parse_settings(settings), gm_plays=has_gm)
        state = ChannelGame(game, caller.user_id, {"gm": caller.user_id} if has_gm else {})
        self._store.write(channel_id, state)
        announcement = [
            f"{caller.name} starts {ruleset.title or name}.",
            *map(format_event, game.events(None)),
            *format_view(game.view(None)),
            f"Seats to /join: {', '.join(state.list_free_seats())}",
        ]
        reply = self.show_view(caller) if has_gm else Reply(["Take a seat with /join."])
        return reply._replace(announcement=announcement)

    def join_game(self, caller: Caller, seat: str | None) -> Reply:
        def assign_seat(state: ChannelGame) -> str:
            free_seat = _resolve_free_seat(state, seat)
            state.user_ids[free_seat] = caller.user_id
            return f"{caller.name} plays {free_seat}."

        return self._update_game(caller, assign_seat)

    def assign_bot(self, caller: Caller, seat: str | None) -> Reply:
        def assign_seat(state: ChannelGame) -> str:
            _require_owner(state, caller)
            free_seat = _resolve_free_seat(state, seat)
            state.game.set_bot(free_seat, "best")
            return f"A bot plays {free_seat}."

        return self._update_game(caller, assign_seat)

    def show_view(self, caller: Caller) -> Reply:
        return self._update_game(caller, lambda _: None)

    def make_move(self, caller: Caller, text: str) -> Reply:
        def apply_move(state: ChannelGame) -> None:
            seat = state.get_active_seat(caller.user_id)
            # `Game.move` lets the GM move for any seat, which a stray click must not do.
            if not state.game.outcome and not state.is_to_move(seat):
                raise MoveError("not-your-turn", "it is not your turn")
            state.game.move(text, seat)

        return self._update_game(caller, apply_move)

    def select_move(self, caller: Caller, component_id: str) -> Reply:
        notices: list[str] = []

        def apply_move(state: ChannelGame) -> None:
            seat = state.get_active_seat(caller.user_id)
            if move := state.list_moves(seat).get(component_id):
                state.game.move(move, seat)
            else:
                notices.append("That choice is out of date.")

        reply = self._update_game(caller, apply_move)
        return reply._replace(lines=[*notices, *reply.lines])

    def end_game(self, caller: Caller) -> Reply:
        _require_owner(self._store.read(caller.channel_id), caller)
        self._store.delete(caller.channel_id)
        return Reply([f"{caller.name} ends the game."])

    def roll_dice(self, caller: Caller, dice: str) -> Reply:
        roll = hackdsl.roll(dice, show_dice=True).to_json()
        return Reply(
            [*map(format_event, roll["rolls"]), f"{caller.name} rolls {dice}: {roll['text']}"]
        )

    def compute_odds(self, subject: str, scene: str | None, settings: str) -> Reply:
        if subject not in self.rulesets:
            return Reply([subject, *format_spread(hackdsl.odds(subject))])
        odds = hackdsl.load(self.rulesets[subject]).odds(scene, _parse_settings(settings))
        return Reply([f"{subject} {settings}", *format_odds(odds)])

    def _update_game(self, caller: Caller, update: Callable[[ChannelGame], str | None]) -> Reply:
        """Apply `update`, which may return a line to announce. Save, and report what changed."""
        state = self._store.read(caller.channel_id)
        game = state.game
        public_count = len(game.events(None))
        announcement = list(filter(None, [update(state)]))
        # A hidden move has no public event, and so no announcement that would reveal it.
        if public_events := game.events(None, public_count):
            announcement += [*map(format_event, public_events), *format_view(game.view(None))]
        reply = Reply(["You have no seat in this game. Take one with /join."])
        if caller.user_id in state.user_ids.values():
            seat = state.get_active_seat(caller.user_id)
            events = game.events(seat)
            unseen = events[state.shown_counts.get(seat, 0) :]
            state.shown_counts[seat] = len(events)
            private_lines = [format_event(event) for event in unseen if "to" in event]
            lines = [f"You are {seat}.", *private_lines, *format_view(game.view(seat))]
            reply = Reply(lines, state.list_moves(seat))
        self._store.write(caller.channel_id, state)
        return reply._replace(announcement=announcement)


def _resolve_free_seat(state: ChannelGame, name: str | None) -> str:
    free_seats = state.list_free_seats()
    for seat in free_seats:
        if name is None or seat.casefold() == name.casefold():
            return seat
    if not free_seats:
        raise InputError("no-seat", "every seat is taken")
    hint = f"choose from {', '.join(free_seats)}"
    raise InputError("no-seat", f"{name!r} is not a free seat", hint=hint)


def _require_owner(state: ChannelGame, caller: Caller) -> None:
    if caller.user_id != state.owner_id and not caller.is_moderator:
        raise InputError("forbidden", "only whoever started the game, or a moderator, may do that")
