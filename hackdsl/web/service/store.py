"""Store games in SQLite: an initial save, and then one row per move."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from hackdsl import SaveError
from hackdsl.web.service.errors import RequestError, make_game_not_found_error
from hackdsl.web.service.history import History, NewGame, to_compact_json
from hackdsl.web.service.migration import migrate_from_format_1, migrate_from_format_2

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"HACK")
_TOKEN_CACHE_SIZE = 2048

# A turn row holds the records that a request added, with the faces drawn. `seen` is NULL if the
# request was refused or needs no deduplication.
_TURNS_TABLE_SQL = """
CREATE TABLE turns (
    game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE, seat TEXT NOT NULL,
    seen INTEGER, asked TEXT NOT NULL, records TEXT NOT NULL, UNIQUE (game, seat, seen)
)"""
# Saves have their own table, because SQLite rewrites an entire row on any update.
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE server (key TEXT NOT NULL);
CREATE TABLE games (
    id TEXT NOT NULL UNIQUE, title TEXT NOT NULL, scene TEXT NOT NULL, started TEXT NOT NULL,
    outcome TEXT, hints INTEGER NOT NULL, next TEXT REFERENCES games (id) ON DELETE SET NULL,
    name TEXT NOT NULL, settings TEXT NOT NULL, titles TEXT NOT NULL
);
CREATE TABLE saves (
    game TEXT PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE, data TEXT NOT NULL
);
CREATE TABLE seats (
    token TEXT PRIMARY KEY, game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE, seat TEXT
);
CREATE INDEX seats_by_game ON seats (game);
{_TURNS_TABLE_SQL};
COMMIT;
"""


class Seat(NamedTuple):
    """The seat that a token authorises. `name` is None for an onlooker."""

    game: str
    name: str | None


class Store:
    """Each method commits before it returns. The store is thread-safe if given a `lock`."""

    def __init__(self, path: Path, lock: AbstractContextManager[object] | None = None) -> None:
        self._lock = lock or nullcontext()
        try:
            self._db = _open_database(path)
        except (OSError, sqlite3.Error) as error:
            raise _make_open_error(path, error) from None
        with self._open_transaction() as db:
            if not (row := db.execute("SELECT key FROM server").fetchone()):
                db.execute("INSERT INTO server VALUES (?)", row := (_generate_token(),))
        self.key: str = row[0]
        # Cached, so that authenticating a request does not wait for another's commit.
        self.find_seat = lru_cache(_TOKEN_CACHE_SIZE)(self._query_seat)

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            yield self._db

    def _execute_query(self, query: str, *values: object) -> list[Any]:
        with self._open_transaction() as db:
            return db.execute(query, values).fetchall()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @property
    def change_count(self) -> int:
        """The number of rows written since the database was opened."""
        return self._db.total_changes

    def serialise(self) -> bytes:
        """Return the database as the bytes of a file."""
        with self._lock:
            return self._db.serialize()

    def add_game(self, new_game: NewGame, previous_id: str | None = None) -> str:
        game_id, now = secrets.token_hex(6), datetime.now(UTC).isoformat(timespec="seconds")
        with self._open_transaction() as db:
            db.execute(
                "INSERT INTO games VALUES"
                " (:id, :title, :scene, :started, :outcome, :hints, NULL, :name, :settings,"
                " :titles)",
                new_game._asdict() | {"id": game_id, "started": now},
            )
            db.execute("INSERT INTO saves VALUES (?, ?)", (game_id, new_game.save))
            seats = [(_generate_token(), game_id, seat) for seat in (*new_game.seats, None)]
            db.executemany("INSERT INTO seats VALUES (?, ?, ?)", seats)
            link_query = "UPDATE games SET next = ? WHERE id = ? AND next IS NULL"
            if (
                previous_id is not None
                and not db.execute(link_query, (game_id, previous_id)).rowcount
            ):
                hint = "play that one, or delete it first"
                raise RequestError("has-next", "this game already has a next encounter", hint=hint)
        return game_id

    def remove_game(self, game_id: str) -> None:
        self._execute_query("DELETE FROM games WHERE id = ?", game_id)
        self.find_seat.cache_clear()

    def list_game_ids(self, skip: int, count: int) -> list[str]:
        """Return up to `count` game ids after the first `skip`, newest first."""
        rows = self._execute_query(
            "SELECT id FROM games ORDER BY rowid DESC LIMIT ?, ?", skip, count
        )
        return [row["id"] for row in rows]

    def get_game_row(self, game_id: str) -> dict[str, Any]:
        if not (rows := self._execute_query("SELECT * FROM games WHERE id = ?", game_id)):
            raise make_game_not_found_error()
        return dict(rows[0])

    def list_previous_game_ids(self, game_id: str) -> list[str]:
        """Return the id of the game that `game_id` follows, as a list of at most one."""
        return [
            row["id"] for row in self._execute_query("SELECT id FROM games WHERE next = ?", game_id)
        ]

    def get_tokens(self, game_id: str | None) -> dict[str | None, str]:
        return dict(
            self._execute_query(
                "SELECT seat, token FROM seats WHERE game = ? ORDER BY rowid", game_id
            )
        )

    def _query_seat(self, token: str) -> Seat | None:
        rows = self._execute_query("SELECT game, seat FROM seats WHERE token = ?", token)
        return Seat(*rows[0]) if rows else None

    def set_hints_allowed(self, game_id: str, allowed: bool) -> None:
        self._execute_query("UPDATE games SET hints = ? WHERE id = ?", allowed, game_id)

    def rename_game(self, game_id: str, name: str) -> None:
        self._execute_query("UPDATE games SET name = ? WHERE id = ?", name, game_id)

    def load_history(self, game_id: str) -> History:
        turns = self._execute_query(
            "SELECT records FROM turns WHERE game = ? ORDER BY rowid", game_id
        )
        if not (saves := self._execute_query("SELECT data FROM saves WHERE game = ?", game_id)):
            raise make_game_not_found_error()
        return History(
            saves[0]["data"], [record for row in turns for record in json.loads(row["records"])]
        )

    def find_command(self, seat: Seat, event_count: int) -> list[str] | None:
        """Return the command that `seat` sent at `event_count`, if any."""
        query = "SELECT asked FROM turns WHERE game = ? AND seat = ? AND seen = ?"
        rows = self._execute_query(query, *seat, event_count)
        return json.loads(rows[0]["asked"]) if rows else None

    def append_turn(
        self,
        seat: Seat,
        event_count: int | None,
        command: Sequence[str],
        records: Sequence[object],
        outcome: str | None,
        new_seats: Sequence[str] = (),
    ) -> None:
        """Store a turn, and a token for each of `new_seats` that has never had one."""
        seat_names = set(new_seats) - self.get_tokens(seat.game).keys() if new_seats else ()
        with self._open_transaction() as db:
            for name in seat_names:
                db.execute(
                    "INSERT INTO seats VALUES (?, ?, ?)", (_generate_token(), seat.game, name)
                )
            row = *seat, event_count, json.dumps(command), to_compact_json(records)
            db.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?)", row)
            update_query = "UPDATE games SET outcome = ? WHERE id = ? AND outcome IS NOT ?"
            db.execute(update_query, (outcome, seat.game, outcome))


def _generate_token() -> str:
    return secrets.token_urlsafe(16)


def _open_database(path: Path) -> sqlite3.Connection:
    if path.exists():
        _check_format(path)
    else:
        path.touch(0o600)
    path.chmod(0o600)
    db = sqlite3.connect(path, timeout=0, check_same_thread=False)
    try:
        db.row_factory = sqlite3.Row
        # Lock out a second server, whose copies of the games would diverge.
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        match _read_format_version(db, path):
            case 0:
                db.executescript(_SCHEMA)
            case 1:
                migrate_from_format_1(db, _TURNS_TABLE_SQL)
                migrate_from_format_2(db)
            case 2:
                migrate_from_format_2(db)
        # Each commit reaches the operating system, so it survives a crash of this process.
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
            "BEGIN EXCLUSIVE; COMMIT;"
        )
    except BaseException:
        db.close()
        raise
    return db


def _check_format(path: Path) -> None:
    """Check the format in immutable mode, since SQLite may otherwise modify the file on open."""
    if not path.is_file():
        raise _make_foreign_database_error(path)
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as db:
        if not _read_format_version(db, path) and path.stat().st_size:
            raise _make_foreign_database_error(path)


def _read_format_version(db: sqlite3.Connection, path: Path) -> int:
    """Return the format version, or 0 for an uninitialised database."""
    application_id: int = db.execute("PRAGMA application_id").fetchone()[0]
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version and application_id != APPLICATION_ID:
        raise _make_foreign_database_error(path)
    if version > FORMAT_VERSION:
        message = f"{path} was written in format {version}, by a later hackdsl"
        raise SaveError("newer-database", message, hint="upgrade hackdsl to open it")
    return version


def _make_foreign_database_error(path: Path) -> SaveError:
    message = f"{path} is not a database of hackdsl games, and was left as it is"
    return SaveError("bad-database", message, hint="name another file with --db")


def _make_open_error(path: Path, error: OSError | sqlite3.Error) -> SaveError:
    match getattr(error, "sqlite_errorname", None):
        case "SQLITE_NOTADB":
            return _make_foreign_database_error(path)
        case "SQLITE_BUSY":
            message = f"{path} is in use by another server"
        case _:
            message = f"{path} cannot be opened: {getattr(error, 'strerror', error)}"
    return SaveError("bad-database", message, hint="name another file with --db")
