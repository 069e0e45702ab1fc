"""Migrate a database from an earlier format. Format 1 stored moves without their dice."""

import json
import sqlite3
from contextlib import suppress
from typing import Any

from hackdsl import HackdslError
from hackdsl.web.service.history import History, NewGame, collect_titles, to_compact_json

_FIELDS = {"move": ("move",), "set": ("set", "to"), "go": ("go",)}


def migrate_from_format_1(db: sqlite3.Connection, turns_table_sql: str) -> None:
    """Migrate in one transaction. Moves are appended to the save, whose migration adds dice."""
    with db:
        db.execute("BEGIN EXCLUSIVE")
        db.execute("ALTER TABLE games ADD name TEXT NOT NULL DEFAULT ''")
        db.execute("ALTER TABLE games ADD settings TEXT NOT NULL DEFAULT '{}'")
        for (game_id,) in db.execute("SELECT game FROM saves").fetchall():
            _migrate_game(db, game_id)
        db.execute("ALTER TABLE turns RENAME TO old_turns")
        db.execute(turns_table_sql)
        db.execute("INSERT INTO turns SELECT game, seat, seen, asked, '[]' FROM old_turns")
        db.execute("DROP TABLE old_turns")
        db.execute("PRAGMA user_version = 2")


def migrate_from_format_2(db: sqlite3.Connection) -> None:
    """Add each game's titles, in one transaction. A save is migrated when its game is opened."""
    with db:
        db.execute("BEGIN EXCLUSIVE")
        db.execute("ALTER TABLE games ADD titles TEXT NOT NULL DEFAULT '{}'")
        for game_id, save in db.execute("SELECT game, data FROM saves").fetchall():
            # A game that fails to replay is preserved, and reports the error when it is opened.
            with suppress(HackdslError):
                titles = to_compact_json(collect_titles(History(save, []).replay()))
                db.execute("UPDATE games SET titles = ? WHERE id = ?", [titles, game_id])
        db.execute("PRAGMA user_version = 3")


def _migrate_game(db: sqlite3.Connection, game_id: str) -> None:
    data = json.loads(db.execute("SELECT data FROM saves WHERE game = ?", [game_id]).fetchone()[0])
    rows = db.execute("SELECT played FROM turns WHERE game = ? ORDER BY rowid", [game_id])
    data["encounters"][-1]["log"] += [
        _build_log_entry(*json.loads(command_json)) for (command_json,) in rows
    ]
    save, settings = to_compact_json(data), "{}"
    # A game that fails to replay is preserved, and reports the error when it is opened.
    with suppress(HackdslError):
        new_game = NewGame.from_game(History(save, []).replay(), {})
        save, settings = new_game.save, new_game.settings
    db.execute("UPDATE saves SET data = ? WHERE game = ?", [save, game_id])
    db.execute("UPDATE games SET settings = ? WHERE id = ?", [settings, game_id])


def _build_log_entry(kind: str, *values: str) -> dict[str, Any]:
    return dict(zip(_FIELDS[kind], values, strict=True)) if values else {kind: True}
