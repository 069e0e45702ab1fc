"""`hackdsl show`."""

from collections.abc import Mapping

import click

from hackdsl.cli import options
from hackdsl.cli.files import write_document
from hackdsl.cli.formatting import JsonObject, format_json_value, get_display_title
from hackdsl.cli.layout import echo_columns, echo_paragraph
from hackdsl.cli.loading import load_ruleset
from hackdsl.cli.output import StyledText, TextSegment, echo, echo_json
from hackdsl.cli.reports.rosters import echo_roster
from hackdsl.diagnostics import format_list


@click.command("show")
@click.argument("name", metavar="RULESET")
@click.option("--scene", metavar="NAME", help="Only this scene.")
@options.add_settings_options
@click.option("--merged", is_flag=True, help="Prints the rules, with the file each part is from.")
@options.as_json
def command(
    name: str, scene: str | None, settings: Mapping[str, object], merged: bool, as_json: bool
) -> None:
    """Show a ruleset's scenes, inputs and rosters."""
    if merged and (scene is not None or settings):
        raise click.UsageError("--merged prints the rules whole, so it takes no scene or settings.")
    ruleset = load_ruleset(name, scene, settings)
    scenes = [ruleset.describe(scene, settings)]
    scenes += [ruleset.describe(scene_name) for scene_name in ruleset.scenes[1:] if scene is None]
    if as_json:
        fields = {
            name: getattr(ruleset, name)
            for name in ("title", "about", "version", "license", "credit")
        }
        rules = {"merged": ruleset.merged()} if merged else {}
        echo_json({"file": ruleset.name, **fields, "scenes": scenes, **rules})
    elif merged:
        write_document(ruleset.merged(), None)
    else:
        echo(StyledText(get_display_title(ruleset), "strong"))
        echo_paragraph(ruleset.about or "")
        echo_paragraph(ruleset.compiled_ruleset.document.format_attribution() or "", "faint")
        echo()
        if len(ruleset.scenes) > 1:
            _echo_scene_name(scenes[0])
        _echo_scene(scenes[0])
        _echo_scene_summaries(scenes[1:])


def _echo_scene_name(scene: JsonObject) -> None:
    title = f": {scene['title']}" if scene["title"] else ""
    echo(StyledText(f"Scene {scene['scene']}", "strong"), title)


def _echo_scene_summaries(scenes: list[JsonObject]) -> None:
    for scene in scenes:
        echo()
        _echo_scene_name(scene)
        echo_paragraph(
            ", ".join(map(_format_default_setting, scene["inputs"])), "faint", indent="  "
        )
    if scenes:
        echo()
        echo_paragraph("The first scene is the default. `--scene NAME` shows another in full.")


def _format_default_setting(definition: JsonObject) -> str:
    return f"{definition['name']}={format_json_value(definition['default'])}"


def _echo_scene(scene: JsonObject) -> None:
    echo_paragraph(scene["about"] or "", indent="  ")
    outcomes = [outcome["name"] + " (win)" * outcome["win"] for outcome in scene["outcomes"]]
    outcomes += ["and a score"] * scene["score"]
    rosters = {roster["name"]: roster for roster in scene["rosters"]}
    summary = {
        "seats": list(scene["seats"]) if scene["playable"] else [],
        "outcomes": outcomes,
        "tactics": scene["tactics"],
        "subgames": [
            f"{subgame['name']} ({subgame['ruleset'] or subgame['scene']})"
            for subgame in scene["subgames"]
        ],
        "tables": [table_name for table_name in scene["tables"] if table_name not in rosters],
        "dice": [f"d[{name}]" for name in scene["dice"]],
    }
    if not scene["playable"]:
        summary["functions"] = [
            f"{function_name}({', '.join(args)})"
            for function_name, args in scene["functions"].items()
        ]
    echo_columns(
        [
            [StyledText(label, "faint"), ", ".join(names)]
            for label, names in summary.items()
            if names
        ]
    )
    if scene["inputs"]:
        echo(StyledText("  inputs, to change with --set", "faint"))
        echo_columns(
            [_build_input_row(definition) for definition in scene["inputs"]], indent="    "
        )
    for name, roster in rosters.items():
        echo(
            f"  {roster['ask']} ",
            StyledText(f"Change it with --with {name}.csv, or --set", "faint"),
        )
        echo_roster(roster | {"title": name}, indent="    ")


def _build_input_row(definition: JsonObject) -> list[TextSegment]:
    match definition:
        case {"options": choices}:
            allowed_values = format_list(map(format_json_value, choices))
        case {"kind": "truth"}:
            allowed_values = "true or false"
        case {"range": [low, high], "step": step}:
            allowed_values = f"{low} to {high}" + f", in steps of {step}" * (step not in (1, None))
        case _:
            allowed_values = "a number"
    setting = StyledText(_format_default_setting(definition), "accent")
    return [
        setting,
        f"{prompt} ({allowed_values})"
        if (prompt := definition["ask"] or definition["title"])
        else allowed_values,
    ]
