"""A stored game: its initial save, and the log records added since."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import hackdsl
from hackdsl import Game, limits
from hackdsl.api.arguments import Progress
from hackdsl.diagnostics import is_displayable_line
from hackdsl.model.definitions import GM
from hackdsl.web.service.catalogue import get_title


class History(NamedTuple):
    save: str
    records: Sequence[dict[str, Any]]

    def replay(self) -> Game:
        game = hackdsl.restore(json.loads(self.save))
        for record in self.records:
            game.replay(record)
        return game


class NewGame(NamedTuple):
    """A game that is ready to store."""

    name: str
    title: str
    scene: str
    settings: str  # JSON of the settings that differ from the scene's defaults.
    titles: str  # JSON from `collect_titles`.
    outcome: str | None
    hints: bool
    seats: Sequence[str]
    save: str

    @classmethod
    def from_game(cls, game: Game, table_options: Mapping[str, Any]) -> "NewGame":
        """Build from `game`. `table_options` may have `name` and `hints`, and is untrusted."""
        name = table_options.get("name")
        is_valid_name = isinstance(name, str) and is_displayable_line(name)
        return cls(
            name=str(name)[: limits.MOVE_LENGTH.maximum] if is_valid_name else "",
            title=get_title(game.ruleset),
            scene=game.scene,
            settings=to_compact_json(_get_non_default_settings(game)),
            titles=to_compact_json(collect_titles(game)),
            outcome=game.outcome,
            hints=table_options.get("hints") is True,
            seats=game.seats,
            save=to_compact_json(game.save()),
        )


def collect_titles(game: Game) -> dict[str, dict[str, str]]:
    """Return the titles that a list of games shows, so that it need not load their rules."""
    scene = game.describe()
    groups = {
        "scenes": [{"name": game.scene, "title": scene["title"]}],
        "settings": [*scene["inputs"], *scene["rosters"]],
        "outcomes": scene["outcomes"],
    }
    return {
        kind: {entry["name"]: entry["title"] for entry in entries if entry["title"]}
        for kind, entries in groups.items()
    }


def _get_non_default_settings(game: Game) -> dict[str, Any]:
    default_description, inputs = game.ruleset.describe(game.scene), game.view(None)["inputs"]
    rosters = {entry["name"]: entry["rows"] for entry in game.describe(GM)["rosters"]}
    defaults = {entry["name"]: entry["default"] for entry in default_description["inputs"]}
    defaults |= {entry["name"]: entry["rows"] for entry in default_description["rosters"]}
    return {
        name: value for name, value in (rosters | inputs).items() if value != defaults.get(name)
    }


def to_compact_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


class ReplayCache:
    """Caches the most recently replayed game, because a game caches its solver results."""

    def __init__(self) -> None:
        self._last: tuple[History, Game] | None = None

    def get_game(self, history: History) -> Game:
        (save, records), cached, self._last = history, self._last, None
        if cached and cached[0] == (save, records[: (replayed_count := len(cached[0].records))]):
            game = cached[1]
            for record in records[replayed_count:]:
                game.replay(record)
        else:
            game = history.replay()
        self._last = history, game
        return game

    def compute_bot_records(self, history: History, progress: Progress | None) -> list[Any]:
        """Return the records of the bots' moves after `history`."""
        game, self._last = self.get_game(history), None
        record_count = len(game.records())
        game.run_bots(progress)
        records = game.records(record_count)
        self._last = History(history.save, [*history.records, *records]), game
        return records


_replay_cache = ReplayCache()


def compute_hints(
    history: History, seat: str | None, budget: int | None, progress: Progress | None = None
) -> list[dict[str, Any]]:
    hints = _replay_cache.get_game(history).hint(seat, budget=budget, progress=progress)
    return [hint.to_json() for hint in hints]
