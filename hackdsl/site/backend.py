"""The server's replacement in a web worker: the ruleset catalogue and the game store."""

from functools import cached_property, lru_cache
from pathlib import Path

from hackdsl.web.service.catalogue import Catalogue
from hackdsl.web.service.store import Store
from hackdsl.web.service.table import Table

_TABLE_CACHE_SIZE = 8


class LocalBackend:
    """Operates on a copy, in `directory`, of the database that the browser persists."""

    def __init__(self, directory: str, database: bytes = b"") -> None:
        self.catalogue = Catalogue([Path(directory, "rulesets")])
        self.get_table = lru_cache(_TABLE_CACHE_SIZE)(lambda game_id: Table(self.store, game_id))
        self._path = Path(directory, "games.db")
        self._database = database
        self._change_count: int | None = None

    @cached_property
    def store(self) -> Store:
        self._path.write_bytes(self._database)
        store = Store(self._path)
        self._change_count = store.change_count
        return store

    def take_snapshot_if_changed(self) -> bytes | None:
        """Return the serialised database if it has changed since the last call, else None."""
        if self._change_count is None or self._change_count == self.store.change_count:
            return None
        self._change_count = self.store.change_count
        return self.store.serialise()

    def close(self) -> None:
        if self._change_count is not None:
            self.store.close()
