"""Prompt for a shipped ruleset, and then for one of its scenes."""

from collections.abc import Mapping

import hackdsl
from hackdsl.cli.formatting import format_directory_heading
from hackdsl.cli.layout import echo_columns, echo_paragraph
from hackdsl.cli.output import StyledText, echo
from hackdsl.cli.play.requests import normalise_command_name
from hackdsl.cli.play.terminal import Terminal
from hackdsl.diagnostics import format_list, quote_text, suggest_spelling


def choose_game(terminal: Terminal, scene: str | None) -> tuple[hackdsl.Ruleset, str | None]:
    """Return the chosen ruleset and scene. Raise `EOFError` on `quit` or at the end of input."""
    groups: dict[str, dict[str, str]] = {}
    for entry in hackdsl.catalogue():
        if entry["folder"] != "parts":
            groups.setdefault(format_directory_heading(entry["folder"]), {})[entry["name"]] = entry[
                "title"
            ]
    ruleset = hackdsl.load(hackdsl.shipped()[_choose_menu_item(terminal, "ruleset", groups)])
    scenes = [ruleset.describe(name) for name in ruleset.scenes]
    playable_scenes = {
        description["scene"]: description["title"] or description["about"] or ruleset.about or ""
        for description in scenes
        if description["playable"]
    }
    if scene is None and len(playable_scenes) > 1:
        scene = _choose_menu_item(terminal, "scene", {"": playable_scenes})
    return ruleset, scene


def _choose_menu_item(
    terminal: Terminal, noun: str, groups: Mapping[str, Mapping[str, str]]
) -> str:
    names = [name for titles in groups.values() for name in titles]
    names_by_number = {str(number): name for number, name in enumerate(names, 1)}
    _echo_menu(noun, groups, names)
    while True:
        response = terminal.read_input(f"{noun}> ", lambda words: names).lower() or "1"
        if normalise_command_name(response) == "quit":
            raise EOFError
        if normalise_command_name(response) == "help":
            _echo_menu(noun, groups, names)
            continue
        prefix_matches = [name for name in names if name.lower().startswith(response)]
        exact_matches = [name for name in prefix_matches if name.lower() == response]
        matches = (
            [names_by_number[response]]
            if response in names_by_number
            else exact_matches or prefix_matches
        )
        if len(matches) == 1:
            echo()
            return matches[0]
        if matches:
            echo_paragraph(f"That could be {format_list(matches)}; type more of the name.", "warn")
        else:
            hint = suggest_spelling(response, names) or f"type a number from 1 to {len(names)}."
            echo_paragraph(f"There is no {noun} {quote_text(response)}; {hint}", "warn")


def _echo_menu(noun: str, groups: Mapping[str, Mapping[str, str]], names: list[str]) -> None:
    prompt = f"Which {noun}? Type its number or name, or `quit`. Enter takes the first."
    echo_paragraph(prompt, "strong")
    for heading, titles in groups.items():
        echo_paragraph(heading, "faint")
        echo_columns(
            [
                [f"{names.index(name) + 1:2}", StyledText(name, "accent"), title]
                for name, title in titles.items()
            ]
        )
