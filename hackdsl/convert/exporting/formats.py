"""Export a ruleset in the requested format."""

from collections.abc import Sequence

from hackdsl.api.arguments import Progress, Settings
from hackdsl.api.rulesets import Ruleset
from hackdsl.convert.exporting.foundry import CORE_VERSIONS, export_roll_tables
from hackdsl.convert.exporting.handout import Handout
from hackdsl.convert.exporting.json_export import export_json
from hackdsl.convert.exporting.markup import render_html_page
from hackdsl.convert.exporting.mermaid import export_flowchart
from hackdsl.convert.exporting.scene import Scene
from hackdsl.convert.exporting.spreadsheet import export_csv
from hackdsl.convert.exporting.standalone_tables import TableExporter
from hackdsl.convert.results import ConversionLog, Converted
from hackdsl.diagnostics import InputError, format_list, quote_text, replace_control_characters

FORMATS = ("json", "markdown", "html", "mermaid", "foundry", "csv")


def export(
    ruleset: Ruleset,
    to: str,
    *,
    scene: str | None = None,
    settings: Settings | None = None,
    spoilers: bool = False,
    odds: bool = True,
    strategy: bool = False,
    tables: Sequence[str] = (),
    foundry_version: int = 14,
    budget: int | None = None,
    progress: Progress | None = None,
) -> Converted:
    """Export `ruleset` in the format `to`: json, markdown, html, mermaid, foundry or csv.

    Without `scene` or `settings`, json contains every scene, and the other formats the first.
    `spoilers`, `odds`, `strategy`, `budget` and `progress` apply to handouts; `tables` selects
    tables for foundry and csv.
    """
    if to not in FORMATS:
        raise InputError(
            "bad-value", f"the formats are {format_list(FORMATS, 'and')}, not {quote_text(to)}"
        )
    if foundry_version not in CORE_VERSIONS:
        raise InputError("bad-value", f"the Foundry version is 12, 13 or 14, not {foundry_version}")
    log, name = ConversionLog(), ruleset.compiled_ruleset.resolve_scene(scene)
    if to == "json":
        names = ruleset.scenes if scene is None and not settings else [name]
        text = export_json([Scene(ruleset, scene_name, settings) for scene_name in names], log)
    else:
        names, selected_scene = [name], Scene(ruleset, name, settings)
    if scene is None and len(names) < len(ruleset.scenes):
        log.record_loss(
            f"this is the scene {quote_text(name)}; `--scene` gives another", *ruleset.scenes[1:]
        )
    if to in ("csv", "foundry") and (subgames := selected_scene.rules.subgames):
        log.record_loss("export each subgame's own ruleset for its tables", *subgames)
    if to == "mermaid":
        text = export_flowchart(selected_scene.plan, log)
    elif to == "csv":
        text = export_csv(TableExporter(selected_scene, False, log).export_tables(tables), log)
    elif to == "foundry":
        standalone_tables = TableExporter(selected_scene, True, log).export_tables(tables)
        text = export_roll_tables(
            standalone_tables, f"{ruleset.title}/{name}", foundry_version, log
        )
    elif to != "json":
        handout = Handout(selected_scene, spoilers, log)
        text = handout.render_markdown(
            handout.compute_odds(budget, progress) if odds else None,
            handout.fit_strategy(budget, progress) if strategy else None,
        )
        text = (
            render_html_page(replace_control_characters(ruleset.title), text)
            if to == "html"
            else text
        )
    return Converted(text, log.get_diagnostics())
