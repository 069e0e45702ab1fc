"""Lobby operations: describe a ruleset, compute its odds, and start or restore a game."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import hackdsl
from hackdsl import Game, Ruleset
from hackdsl.api.arguments import Progress
from hackdsl.model.definitions import GM
from hackdsl.storage.save_files import parse_upload
from hackdsl.web.service.catalogue import Catalogue, Draft, get_title
from hackdsl.web.service.errors import RequestError, make_game_not_found_error
from hackdsl.web.service.history import History, NewGame
from hackdsl.web.service.store import Store

# The key under which a downloaded save stores table metadata.
TABLE_FIELD = "table"
GAMES_PER_PAGE = 50
_TUNING_SECONDS = 45  # A search then gives its nearest so far, well before the worker's timeout.


class Job(NamedTuple):
    """A request with its rules and previous game resolved. It is picklable."""

    rules: Ruleset | Draft | None  # None to use the previous game's rules.
    previous_history: History | None
    body: Mapping[str, Any]

    @classmethod
    def from_request(cls, body: Mapping[str, Any], catalogue: Catalogue, store: Store) -> "Job":
        name, text, previous_id = body.get("ruleset"), body.get("text"), body.get("after")
        previous_history = None if previous_id is None else store.load_history(previous_id)
        if text is not None:
            return cls(catalogue.create_draft(body), previous_history, body)
        return cls(
            None if previous_history and name is None else catalogue.load(name),
            previous_history,
            body,
        )

    def load(self) -> tuple[Ruleset, Game | None]:
        """Return the ruleset, and the game whose values carry over, if any."""
        previous_game = self.previous_history.replay() if self.previous_history else None
        rules = self.rules.load() if isinstance(self.rules, Draft) else self.rules
        if rules is None:
            assert previous_game
            rules = previous_game.ruleset
        if self.body.get("revision") not in (None, _compute_revision(rules)):
            hint = "look over the settings, and try again"
            raise RequestError("stale", "the rules have just been changed", hint=hint)
        return rules, previous_game if self.body.get("carry", True) else None

    def get_options(self, *names: str) -> dict[str, Any]:
        return {name: self.body[name] for name in names if self.body.get(name) is not None}


def _compute_revision(ruleset: Ruleset) -> str:
    """Return a digest of the text of `ruleset` and of every file that it extends."""
    texts = [file["text"] for file in ruleset.compiled_ruleset.document.bundle["files"]]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def describe_ruleset(ruleset: Ruleset) -> dict[str, Any]:
    return {
        "title": get_title(ruleset),
        "about": ruleset.about,
        "credit": ruleset.compiled_ruleset.document.format_attribution(),
        "revision": _compute_revision(ruleset),
        "warnings": [warning.to_json() for warning in ruleset.warnings()],
        "scenes": [ruleset.describe(scene) for scene in ruleset.scenes],
    }


def preview_encounter(job: Job) -> dict[str, Any]:
    """Describe the ruleset, with the values that the previous game carries into each scene."""
    ruleset, previous_game = job.load()
    description = describe_ruleset(ruleset)
    if previous_game is None:
        return description
    description["carried_earlier"] = list(previous_game.save()["encounters"][-1].get("carried", ()))
    for scene in description["scenes"]:
        scene |= {"carried": None, "over": None, "bots": previous_game.bots}
        # If the values cannot carry into a scene, `compute_odds` and `start_game` report why.
        with suppress(hackdsl.HackdslError):
            carried = ruleset.resolve_settings(scene["scene"], None, previous_game).carried_settings
            scene["carried"] = {name.text: value.text for name, value in carried}
            scene["over"] = (
                _find_forced_outcome(ruleset, scene["scene"], previous_game) if carried else None
            )
    return description


def describe_scene(job: Job) -> dict[str, Any]:
    """Describe one scene with the requested rosters and the resulting seats."""
    return job.load()[0].describe(**job.get_options("scene", "settings"))


def _find_forced_outcome(ruleset: Ruleset, scene: str, previous_game: Game) -> str | None:
    """Return the outcome that `scene` reaches before any move or roll, if any."""
    game = ruleset.start(scene, after=previous_game)
    has_chance_event = any(event["event"] in ("roll", "draw") for event in game.events(GM))
    return None if has_chance_event else game.outcome


def compute_odds(job: Job, budget: int | None, progress: Progress | None = None) -> dict[str, Any]:
    ruleset, previous_game = job.load()
    options = job.get_options("scene", "settings", "goal", "of", "maximise", "minimise", "tactics")
    return ruleset.odds(**options, after=previous_game, budget=budget, progress=progress).to_json()


def analyse_scene(job: Job, budget: int | None, progress: Progress | None = None) -> dict[str, Any]:
    ruleset, previous_game = job.load()
    options = job.get_options("scene", "settings", "goal", "maximise", "minimise")
    analysis = ruleset.analyse(**options, after=previous_game, budget=budget, progress=progress)
    sections = [section.to_json() for section in analysis.build_sections()]
    return {"analysis": analysis.to_json(), "sections": sections, "html": analysis.to_html()}


def tune_settings(job: Job, budget: int | None, progress: Progress | None = None) -> dict[str, Any]:
    ruleset, previous_game = job.load()
    options = job.get_options("scene", "settings", "vary", "aim", "tactics")
    return ruleset.tune(
        **options, after=previous_game, budget=budget, timeout=_TUNING_SECONDS, progress=progress
    ).to_json()


def start_game(job: Job, progress: Progress | None = None) -> NewGame:
    ruleset, previous_game = job.load()
    options = job.get_options("scene", "settings", "seed", "faces", "dice", "gm_plays", "bots")
    return NewGame.from_game(
        ruleset.start(**options, after=previous_game, progress=progress), job.body
    )


def restore_game(save: bytes) -> NewGame:
    data = parse_upload(save)
    game = hackdsl.restore(data)
    table = data.get(TABLE_FIELD) if isinstance(data, dict) else None
    return NewGame.from_game(game, table if isinstance(table, dict) else {})


def list_summaries(store: Store, skip: int) -> list[dict[str, Any]]:
    return [get_summary(store, game_id) for game_id in store.list_game_ids(skip, GAMES_PER_PAGE)]


def get_summary(store: Store, game_id: str) -> dict[str, Any]:
    tokens, row = store.get_tokens(game_id), store.get_game_row(game_id)
    if None not in tokens:
        raise make_game_not_found_error()
    seat_tokens = {seat: token for seat, token in tokens.items() if seat}
    parsed = {name: json.loads(row[name]) for name in ("settings", "titles")}
    parsed["hints"] = bool(row["hints"])
    return row | parsed | {"tokens": seat_tokens, "onlooker": tokens[None]}
