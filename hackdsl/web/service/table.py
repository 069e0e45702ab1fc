"""One game in memory, synchronised with the database."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from hackdsl import Game, HackdslError, InputError, MoveError, limits
from hackdsl.model.definitions import GM
from hackdsl.web.service.catalogue import get_title
from hackdsl.web.service.errors import RequestError, make_limit_error
from hackdsl.web.service.history import History, ReplayCache, to_compact_json
from hackdsl.web.service.lobby import TABLE_FIELD
from hackdsl.web.service.store import Seat, Store

# Matches `schemas.State`. It is a dict because building the model for each message is slow.
State: TypeAlias = dict[str, Any]


class Table:
    """A game that is loaded lazily from the database. Not thread-safe."""

    def __init__(self, store: Store, game_id: str) -> None:
        self.id = game_id
        self.record_count = 0
        self._store = store
        self._game: Game | None = None
        self._event_counts: dict[str | None, int] = {}
        self._are_hints_allowed = False
        self._next_tokens: dict[str | None, str] = {}
        self.bot_cache = ReplayCache()  # A copy of the game, on which bots think without the lock.

    @property
    def is_loaded(self) -> bool:
        return self._game is not None

    @property
    def game(self) -> Game:
        if self._game is None:
            game = self._store.load_history(self.id).replay()
            self.refresh()
            self._game, self._event_counts, self.record_count = game, {}, len(game.records())
        return self._game

    def refresh(self) -> None:
        """Reload the hint switch and the next encounter's tokens."""
        row = self._store.get_game_row(self.id)
        self._are_hints_allowed = bool(row["hints"])
        self._next_tokens = self._store.get_tokens(row["next"])

    def set_hints_allowed(self, allowed: bool) -> None:
        self._store.set_hints_allowed(self.id, allowed)
        self.refresh()

    def remove(self) -> None:
        self._store.remove_game(self.id)
        self._game, self.record_count = None, 0

    def count_visible_events(self, seat: str | None) -> int:
        """Count the events visible to `seat`. A shared count would reveal hidden events."""
        game, count = self.game, self._event_counts.get(seat, 0)
        self._event_counts[seat] = count + len(game.event_numbers(seat, count))
        return self._event_counts[seat]

    def get_state(self, seat: str | None, since: int) -> State:
        return {
            "seen": self.count_visible_events(seat),
            "events": self.game.events(seat, since),
            "undone": self.game.undone(seat, since),
            "view": self.game.view(seat),
            "bots": self.game.bots,
            "hints": self._are_hints_allowed,
            "asked_seats": self.game.asked_seats,
            "next": self._find_next_token(seat),
            "next_onlooker": self._next_tokens.get(None),
        }

    def _find_next_token(self, seat: str | None) -> str | None:
        """Return the token of the next encounter's seat of the same name, or of its only player."""
        if not self._next_tokens or seat in self._next_tokens:
            return self._next_tokens.get(seat)
        players = self._next_tokens.keys() - {GM, None}
        is_solo = len(players) == 1 and self.game.seats == [seat, GM]
        return self._next_tokens[players.pop()] if is_solo else None

    def describe(self, seat: str | None) -> dict[str, Any]:
        ruleset, scene = self.game.ruleset, self.game.describe(seat)
        about = scene["about"] or ruleset.about
        return scene | {
            "title": get_title(ruleset),
            "about": about,
            "credit": ruleset.compiled_ruleset.document.format_attribution(),
        }

    def get_controls(self) -> dict[str, Any]:
        name = self._store.get_game_row(self.id)["name"]
        links = [
            {"seat": seat, "token": token}
            for seat, token in self._store.get_tokens(self.id).items()
            if seat in (None, *self.game.seats)
        ]
        places = self.game.places
        titles = self.game.get_place_titles()
        return {"id": self.id, "name": name, "places": places, "titles": titles, "links": links}

    def export_save(self) -> str:
        row = self._store.get_game_row(self.id)
        table = {"name": row["name"], "hints": bool(row["hints"])}
        return to_compact_json(self.game.save() | {TABLE_FIELD: table})

    def load_history_for_hints(self, seat: str | None) -> History:
        game = self.game
        if _require_player(seat) != GM and not self._are_hints_allowed:
            raise RequestError("no-hints", "the GM has switched hints off")
        if seat != GM and game.view(seat)["to_move"] != seat:
            raise MoveError("not-your-turn", "it is not your turn")
        return self._store.load_history(self.id)

    def play_command(
        self, seat: str | None, event_count: int, command: list[str], defers_bots: bool = False
    ) -> State:
        """Apply `command`, unless this same request has already been applied."""
        if event_count == self.count_visible_events(_require_player(seat)):
            self._commit_command(seat, event_count, command, defers_bots)
        elif self._store.find_command(Seat(self.id, seat), event_count) != command:
            hint = "look at the table again, and then choose"
            raise RequestError("stale", "the game has moved on since you last saw it", hint=hint)
        return self.get_state(seat, event_count)

    def set_bot(self, seat: str, kind: str | None, defers_bots: bool = False) -> None:
        self._commit_command(GM, None, ["bot", seat, kind or ""], defers_bots)

    def set_asking(self, seat: str | None, asks: bool, defers_bots: bool) -> None:
        command = ["dice", "ask" if asks else "auto"]
        self._commit_command(_require_player(seat), None, command, defers_bots)

    def load_history_for_bots(self) -> tuple[History, int] | None:
        """Return the history and `record_count` if a bot is to move, or else None."""
        if not self.game.is_bot_pending or self._next_tokens:
            return None
        return self._store.load_history(self.id), self.record_count

    def append_bot_records(self, record_count: int, records: Sequence[object]) -> None:
        """Replay `records`, unless the game has changed since it had `record_count` records."""

        def replay_records(game: Game) -> None:
            for record in records if record_count == self.record_count else ():
                game.replay(record)

        self._commit(GM, None, ["bots"], replay_records)

    def _commit_command(
        self, seat: str | None, event_count: int | None, command: Sequence[str], defers_bots: bool
    ) -> None:
        self.game.defers_bots = defers_bots
        if self._next_tokens and command[0] not in ("note", "roll"):
            message = "play has moved on to the next encounter"
            raise RequestError("has-next", message, hint="to reopen this one, delete that one")
        self._commit(seat, event_count, command, lambda game: _apply_command(game, seat, command))

    def _commit(
        self,
        seat: str | None,
        event_count: int | None,
        command: Sequence[str],
        operation: Callable[[Game], None],
    ) -> None:
        game, applied_event_count = self.game, None
        if self.record_count >= limits.TABLE_TURNS.maximum:
            raise make_limit_error(limits.TABLE_TURNS)
        seats = game.seats
        try:
            operation(game)
            # `event_count` identifies a request only if the seat's next one will have another.
            if self.count_visible_events(seat) != event_count:
                applied_event_count = event_count
        finally:
            # A move refused after a roll also adds a record, so that its dice are consumed.
            if records := game.records(self.record_count):
                # If the commit fails, the next access reloads the game from the database.
                self._game = None
                new_seats = [name for name in game.seats if name not in seats]
                self._store.append_turn(
                    Seat(self.id, seat),
                    applied_event_count,
                    command,
                    records,
                    game.outcome,
                    new_seats,
                )
                self._game, self.record_count = game, self.record_count + len(records)


def _require_player(seat: str | None) -> str:
    if seat is None:
        raise RequestError("onlooker", "an onlooker only watches")
    return seat


def _apply_command(game: Game, seat: str | None, command: Sequence[str]) -> None:
    match command:
        case ["move", text]:
            game.move(text, seat)
        case ["submit", answer]:
            with _expose_errors(InputError):
                game.submit_roll(**json.loads(answer), seat=seat)
        case ["note" | "roll" as kind, text, audience]:
            with _expose_errors(HackdslError):
                add_to_log = game.note if kind == "note" else game.roll
                add_to_log(text, _require_player(seat), private=audience == "private")
        case ["dice", mode]:
            game.use_dice("ask" if mode == "ask" else None, seat)
        case ["set", name, value]:
            game.set(name, value)
        case ["add_row", roster, row, cells]:
            game.add_row(roster, row, json.loads(cells))
        case ["remove_row", roster, row]:
            game.remove_row(roster, row)
        case ["go", target]:
            game.go(target)
        case ["bot", name, kind]:
            game.set_bot(name, kind or None)
        case ["undo"]:
            game.undo()


@contextmanager
def _expose_errors(error_class: type[HackdslError]) -> Iterator[None]:
    """Convert errors that concern only the seat's own input, so that they are not redacted."""
    try:
        yield
    except error_class as error:
        raise RequestError.from_diagnostics(error.diagnostics) from None
