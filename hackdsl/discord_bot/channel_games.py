"""A channel's game and its players, stored in one file per channel."""

import json
import secrets
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import hackdsl
from hackdsl import Game, InputError, MoveError, SaveError
from hackdsl.storage.save_files import describe_json_error, write_temporary_sibling

_FORMAT_KEY, _FORMAT_VERSION = "hackdsl_discord", 1


@dataclass
class ChannelGame:
    game: Game
    owner_id: int
    user_ids: dict[str, int] = field(default_factory=dict)  # By seat.
    shown_counts: dict[str, int] = field(default_factory=dict)  # Events already sent, by seat.
    nonce: str = field(default_factory=secrets.token_hex)

    def get_active_seat(self, user_id: int) -> str:
        """Return the user's seat that is to move, or else their first."""
        seats = [seat for seat, holder_id in self.user_ids.items() if holder_id == user_id]
        if not seats:
            raise MoveError("no-seat", "you have no seat in this game", hint="take one with /join")
        return next((seat for seat in seats if self.is_to_move(seat)), seats[0])

    def is_to_move(self, seat: str) -> bool:
        view = self.game.view(seat)
        return seat in view["waiting"] if view.get("waiting") else seat == view["to_move"]

    def list_free_seats(self) -> list[str]:
        taken = {"gm", *self.user_ids, *self.game.bots}
        return [seat for seat in self.game.seats if seat not in taken]

    def list_moves(self, seat: str) -> dict[str, str]:
        """Return the legal moves by component ID. An ID expires when `seat` sees another event."""
        if not self.is_to_move(seat):
            return {}
        state = self.nonce, seat, len(self.game.events(seat))
        return {
            sha256(json.dumps([state, move]).encode()).hexdigest()[:32]: move
            for move in self.game.view(seat, legal_moves=True).get("legal_moves", [])
        }


def _find_invalid_field(channel_game: ChannelGame) -> str | None:
    """Return the name of a field that has the wrong type, such as an ID that is a string."""
    if type(channel_game.owner_id) is not int:
        return "owner_id"
    for name in "user_ids", "shown_counts":
        by_seat = getattr(channel_game, name)
        if type(by_seat) is not dict or any(type(number) is not int for number in by_seat.values()):
            return name
    return None


class GameStore:
    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def _get_path(self, channel_id: int) -> Path:
        return self._directory / f"{channel_id}.json"

    def contains(self, channel_id: int) -> bool:
        return self._get_path(channel_id).exists()

    def read(self, channel_id: int) -> ChannelGame:
        if not self.contains(channel_id):
            raise InputError("no-game", "this channel has no game", hint="begin one with /start")
        path = self._get_path(channel_id)
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop(_FORMAT_KEY)) != _FORMAT_VERSION:
                message = f"{path.name} has the unknown format version {version!r:.20}"
                raise SaveError("bad-save", message)
            channel_game = ChannelGame(**fields | {"game": hackdsl.restore(fields["game"])})
            if not (invalid_field := _find_invalid_field(channel_game)):
                return channel_game
            cause = f": its `{invalid_field}` is invalid"
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = describe_json_error(error)
        hint = "whoever runs the bot can restore or delete that file"
        raise SaveError("bad-save", f"{path.name} cannot be read{cause}", hint=hint)

    def write(self, channel_id: int, channel_game: ChannelGame) -> None:
        fields = vars(channel_game) | {"game": channel_game.game.save()}
        path = self._get_path(channel_id)
        content = json.dumps({_FORMAT_KEY: _FORMAT_VERSION, **fields}).encode()
        try:
            self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            with write_temporary_sibling(path, content) as temporary_path:
                temporary_path.replace(path.resolve())
        except OSError as error:
            message = f"the game cannot be saved, so nothing changed: {error.strerror}"
            raise SaveError("unwritable", message) from None

    def delete(self, channel_id: int) -> None:
        self._get_path(channel_id).unlink()
