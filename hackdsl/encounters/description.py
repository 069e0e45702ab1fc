"""Describe a scene as JSON data, for listings and forms."""

from collections.abc import Sequence
from typing import Any

from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.engine.events import format_face
from hackdsl.ir.domains import Domain
from hackdsl.ir.plan import find_used_inputs
from hackdsl.model.definitions import Column, Input, Rules, Subgame, SubgameSetup
from hackdsl.rosters.roster import Roster, Rows
from hackdsl.rosters.settings import to_cell_texts
from hackdsl.runtime.setup import Setting
from hackdsl.values import to_json


def describe_scene(
    compiled_ruleset: CompiledRuleset,
    scene: str,
    settings: Sequence[Setting],
    *,
    include_secrets: bool,
) -> dict[str, Any]:
    """Return the description of `scene`.

    Without `include_secrets`, a secret roster has row names but no cells.
    """
    plan, _ = compiled_ruleset.resolve_plan(scene, settings)
    rules, rosters = plan.rules, compiled_ruleset.get_rosters(scene)
    roster_overrides, _ = rosters.split_settings(settings)
    return {
        "scene": scene,
        "title": rules.title,
        "about": rules.about,
        "playable": bool(rules.states or rules.start),
        "seats": {name: seat.side for name, seat in rules.seats.items()},
        "inputs": [
            _describe_input(name, rules.inputs[name], plan.inputs[name][1])
            for name in find_used_inputs(plan)
        ],
        "rosters": [
            _describe_roster(
                roster, roster_overrides.get(name, roster.default_rows), include_secrets
            )
            for name, roster in rosters.rosters.items()
        ],
        "outcomes": _describe_outcomes(rules),
        "score": rules.score is not None,
        "tactics": list(rules.tactics),
        "effects": [
            {"name": name, "title": rules.vars[name].title, "explain": effect.explain}
            for name, effect in rules.effects.items()
            if include_secrets or rules.vars[name].seen_by is None
        ],
        "subgames": [
            _describe_subgame(name, subgame, subgame.setup)
            for name, subgame in rules.subgames.items()
            if subgame.setup
        ],
        "tables": list(rules.tables),
        "functions": {
            name: [arg.text for arg in function.args] for name, function in rules.functions.items()
        },
        "dice": {
            name: [format_face(face) for face in named_die.die.faces[:100]]
            for name, named_die in rules.dice.items()
        },
    }


def _describe_subgame(name: str, subgame: Subgame, setup: SubgameSetup) -> dict[str, Any]:
    rules = setup.rules
    return {
        "name": name,
        "title": setup.title,
        "ruleset": subgame.ruleset and subgame.ruleset.text,
        "scene": subgame.source and subgame.source.scene,
        "after": subgame.after and subgame.after.text,
        "seats": list(rules.seats),
        "inputs": {
            key: to_json(value) for key, value in setup.inputs.items() if key in setup.used_inputs
        },
        "outcomes": _describe_outcomes(rules),
    }


def _describe_outcomes(rules: Rules) -> list[dict[str, Any]]:
    return [
        {"name": name, "title": outcome.step.title, "win": outcome.win}
        for name, outcome in rules.outcomes.items()
    ]


def _describe_roster(roster: Roster, rows: Rows, include_secrets: bool) -> dict[str, Any]:
    table = roster.table
    shows_cells = include_secrets or not table.secret
    has_bestiary = shows_cells and roster.written_rows is not roster.default_rows
    return {
        "name": roster.name,
        "title": table.title,
        "ask": table.ask,
        "secret": table.secret,
        "columns": [
            {"name": name, "kind": kind} | _describe_column(table.columns.get(name))
            for name, kind in roster.column_kinds.items()
        ],
        "rows": to_cell_texts(rows) if shows_cells else {name: {} for name in rows},
    } | ({"bestiary": to_cell_texts(roster.written_rows)} if has_bestiary else {})


def _describe_column(column: Column | None) -> dict[str, Any]:
    return {"aliases": list(column.aliases), "default": column.default} if column else {}


def _describe_input(name: str, definition: Input, domain: Domain) -> dict[str, Any]:
    default = to_json(domain.parse_value(*definition.default))
    fields = {"name": name, "title": definition.title, "ask": definition.ask, "default": default}
    if domain.choices is not None:
        return fields | {"kind": "option", "options": to_json(domain.choices)}
    if domain.type.kind == "truth":
        return fields | {"kind": "truth"}
    return fields | {"kind": "number", "range": to_json(domain.range), "step": to_json(domain.step)}
