"""The events that start a session: the game, its rosters and bots, and ignored options."""

from collections.abc import Iterator

import hackdsl
from hackdsl import Game, HackdslError
from hackdsl.cli.formatting import JsonObject, format_json_value, format_label, get_display_title
from hackdsl.cli.play.console import make_note_event, restrict_audience
from hackdsl.cli.play.options import PlayOptions
from hackdsl.cli.play.protocol import PROTOCOL_VERSION
from hackdsl.diagnostics import format_list, quote_text
from hackdsl.model.definitions import GM


def iter_start_events(
    game: Game, options: PlayOptions, is_resumed: bool, previous_game: Game | None
) -> Iterator[JsonObject]:
    yield _build_start_event(game, is_resumed)
    seat = game.resolve_seat(options.seat)
    for roster in game.describe(seat)["rosters"]:
        roster.pop("bestiary", None)  # Only the rows in play are announced.
        if seat == GM or not roster["secret"]:
            yield restrict_audience({"event": "roster", **roster}, GM if roster["secret"] else None)
    if bots := [f"{name} ({kind})" for name, kind in game.bots.items()]:
        yield make_note_event(f"hackdsl plays {format_list(bots, 'and')}.")
    if is_resumed:
        yield from map(make_note_event, _iter_resume_notes(game, options))
    elif previous_game and not previous_game.hands_anything_to(game):
        yield make_note_event(f"Nothing carries over from {options.after} into this scene.")


def _build_start_event(game: Game, is_resumed: bool) -> JsonObject:
    scene = game.describe()
    inputs = game.view(None)["inputs"]
    title = get_display_title(game.ruleset)
    if len(game.ruleset.scenes) > 1 and scene["title"] != title:
        title = f"{title}: {scene['title'] or game.scene}"
    return {
        "event": "start",
        "protocol": PROTOCOL_VERSION,
        "title": title,
        "about": scene["about"] or game.ruleset.about,
        "scene": game.scene,
        "seats": game.seats,
        "inputs": inputs,
        "changed": {
            format_label(definition["name"], definition["title"]): format_json_value(
                inputs[definition["name"]]
            )
            for definition in scene["inputs"]
            if inputs.get(definition["name"], definition["default"]) != definition["default"]
        },
        "resumed": is_resumed,
    }


def _iter_resume_notes(game: Game, options: PlayOptions) -> Iterator[str]:
    """Yield notes on the options that cannot apply to a resumed game."""
    yield f"Resuming the game in {options.save}."
    if options.ruleset is not None and (
        mismatch := _describe_ruleset_mismatch(game, options.ruleset)
    ):
        yield f"{mismatch}; this game goes on under the rules that it began with."
    if options.scene is not None and options.scene.casefold() != game.scene.casefold():
        yield f"It is in the scene {quote_text(game.scene)}, not {quote_text(options.scene)}."
    new_game_options = {
        "--set/--with": options.settings or None,
        "--seed": options.seed,
        "--faces": options.faces,
        "--after": options.after,
    }
    if ignored := [option for option, value in new_game_options.items() if value is not None]:
        yield f"Ignored {format_list(ignored, 'and')}: for a new game, save to another file."


def _describe_ruleset_mismatch(game: Game, ruleset_name: str) -> str | None:
    try:
        ruleset = hackdsl.load(ruleset_name)
    except HackdslError:
        return f"{ruleset_name} cannot be loaded now"
    if ruleset.title != game.ruleset.title:
        return (
            f"It was saved from {quote_text(get_display_title(game.ruleset))}, "
            f"not from {ruleset_name}"
        )
    return f"{ruleset_name} has changed since" if game.ruleset.changes(ruleset) else None
