"""Rulings that change a roster's cell, or add or remove a row, during an encounter."""

import json
import re
from collections.abc import Mapping
from typing import Any

from hackdsl.diagnostics import InputError, Report, quote_text
from hackdsl.encounters.encounter import Encounter
from hackdsl.engine.events import GM_ONLY
from hackdsl.engine.roster_changes import ChangeRoster, CompiledScene, conform_value
from hackdsl.ir.domains import match_name, resolve_name
from hackdsl.ir.plan import Plan
from hackdsl.rosters.name_clashes import check_name_clashes
from hackdsl.rosters.roster import normalise_cell
from hackdsl.rosters.settings import CellTexts, to_cell_texts
from hackdsl.runtime.setup import Setting, Setup
from hackdsl.values import format_value

_ORDINAL_SUFFIX_PATTERN = re.compile(r"\s+\d+$")


def set_cell(encounter: Encounter, roster: str, setting: Setting) -> None:
    """Apply `setting`, whose name is `ROSTER.ROW.COLUMN`."""
    old_rows = _get_rows(encounter, roster)
    if "." not in setting.name.text:
        message = f"{quote_text(roster)} is a roster, which a ruling changes one cell at a time"
        hint = f"write `{roster}.ROW.COLUMN`, or add or remove a row"
        raise InputError("bad-value", message, setting.name.span, hint)
    rows = _read_rows(encounter, roster, setting)
    for row in (row for row in rows if rows[row] != old_rows.get(row)):
        change_row(encounter, roster, row, rows[row])


def add_row(encounter: Encounter, roster: str, name: str, cells: Mapping[str, str]) -> None:
    """Add the row `name`. Omitted cells are copied from a namesake in play or in the bestiary."""
    roster, name = _resolve_roster(encounter, roster), normalise_cell(name)
    rows, stem = _get_rows(encounter, roster), _ORDINAL_SUFFIX_PATTERN.sub("", name)
    if match_name(name, rows):
        message = f"{quote_text(roster)} already has a row {quote_text(name)}"
        hint = f"give it its own name, such as {quote_text(f'{stem} {len(rows) + 1}')}"
        raise InputError("bad-roster", message, hint=hint)
    definition = encounter.compiled_ruleset.get_rosters(encounter.scene).rosters[roster]
    templates = {**to_cell_texts(definition.written_rows), **rows}
    templates = {_ORDINAL_SUFFIX_PATTERN.sub("", row): texts for row, texts in templates.items()}
    columns = list(definition.column_kinds)
    texts = templates.get(match_name(stem, templates) or "", {}) | {
        definition.match_column(header) or resolve_name("column", header, columns): text
        for header, text in cells.items()
    }
    setting = Setting.from_text(roster, json.dumps({name: texts}, ensure_ascii=False), "<row>")
    for row, row_texts in _read_rows(encounter, roster, setting).items():
        change_row(encounter, roster, row, row_texts)


def remove_row(encounter: Encounter, roster: str, name: str) -> None:
    roster = _resolve_roster(encounter, roster)
    rows = list(_get_rows(encounter, roster))
    row = resolve_name(f"row of {quote_text(roster)}", normalise_cell(name), rows)
    if len(rows) == 1:
        message = f"{quote_text(row)} is the last row of {quote_text(roster)}"
        raise InputError("bad-roster", message, hint="add another first, or go to an outcome")
    change_row(encounter, roster, row, None)


def change_row(encounter: Encounter, roster: str, row: str, cells: dict[str, str] | None) -> None:
    """Replace or add `row` with the canonical `cells`, or remove it if they are None."""
    roster, play = _resolve_roster(encounter, roster), encounter.play
    rows, audience = _get_rows(encounter, roster), None
    fields: dict[str, Any] = {"roster": roster, "row": row, "change": "add"}
    if cells is None:
        fields["change"] = "remove"
        rows.pop(row, None)
    elif row in rows:
        column = next((column for column in cells if cells[column] != rows[row].get(column)), "")
        fields |= {"change": "set", "column": column, "text": cells.get(column, "")}
        audience = GM_ONLY if play.setup.plan.rules.tables[roster].secret else None
    rows |= {} if cells is None else {row: cells}
    changed_rosters = [
        *(setting for setting in play.scene.changed_rosters if setting.name.text != roster),
        Setting.from_text(roster, json.dumps(rows, ensure_ascii=False), "<row>"),
    ]
    ruleset, scene = encounter.compiled_ruleset, encounter.scene
    settings, rosters = encounter.merge_rosters(changed_rosters), ruleset.get_rosters(scene)
    check_name_clashes(rosters.rosters, rosters.split_settings(settings)[0], play.setup.plan.rules)
    plan, _ = ruleset.resolve_plan(scene, [*encounter.inherited_settings, *settings])
    setup = _transfer_setup(play.setup, plan, {row} if cells is None else set())
    machine = ruleset.get_machine(scene, setup._replace(initial_values={}))
    new_scene = CompiledScene(setup, machine, changed_rosters)
    record = {"roster": roster, "row": row, "cells": cells}
    ruling = ChangeRoster(roster, row, fields, record, audience, play.scene, new_scene)
    play.apply_ruling(dict(record), ruling)


def _transfer_setup(setup: Setup, plan: Plan, removed_rows: set[str]) -> Setup:
    """Return `setup` for `plan`, without any initial value that the rows make invalid."""
    inputs = {}
    for old_slot, value in setup.inputs.items():
        if value in removed_rows:
            message = f"the input {quote_text(old_slot.name)} is {format_value(value)}"
            raise InputError("bad-roster", message, hint="that row stays for this encounter")
        inputs[plan.inputs[old_slot.name][0]] = value
    initial_values = {
        var.slot: value
        for old_slot, value in setup.initial_values.items()
        if (var := plan.vars.get(old_slot.name))
        and conform_value(value, var.slot.type, removed_rows) == value
    }
    return Setup(plan, inputs, initial_values)


def _resolve_roster(encounter: Encounter, name: str) -> str:
    rosters = encounter.compiled_ruleset.get_rosters(encounter.scene).rosters
    return resolve_name("roster", name, list(rosters))


def _get_rows(encounter: Encounter, roster: str) -> CellTexts:
    rosters = encounter.compiled_ruleset.get_rosters(encounter.scene)
    overrides, _ = rosters.split_settings(encounter.current_settings)
    return to_cell_texts(overrides.get(roster, rosters.rosters[roster].default_rows))


def _read_rows(encounter: Encounter, roster: str, setting: Setting) -> CellTexts:
    """Return the rows of `roster` under a user's `setting`, interpreted as at the start."""
    rosters = encounter.compiled_ruleset.get_rosters(encounter.scene)
    settings = rosters.read_settings([setting], encounter.current_settings, Report())
    return to_cell_texts(rosters.split_settings(settings)[0][roster])
