"""List the names that a subgame defines, where the cursor expects one of them."""

import re

from hackdsl.editor.cursor import Cursor
from hackdsl.editor.drafts import load_draft, replace_with_spaces
from hackdsl.editor.scope import Name, Scope
from hackdsl.model.definitions import OUTCOME, Rules
from hackdsl.model.files import FileResolver

_FIELD_PREFIX = re.compile(r"(\w+)\.$")
_COMPARISON_PREFIX = re.compile(r"(\w+)\.(\w+)\s*(?:[=!]=|in\s*\[[\w\s,]*)\s*$")


def list_subgame_names(cursor: Cursor, library: FileResolver) -> list[Name]:
    """Return a subgame's fields, options, inputs or seats, or nothing elsewhere."""
    prefix = (cursor.value or "").removesuffix(
        cursor.word.text[: cursor.offset - cursor.word.start]
    )
    match = _FIELD_PREFIX.search(prefix) or _COMPARISON_PREFIX.search(prefix)
    is_at_key = cursor.value is None and cursor.is_at("subgames * set", "play set", "play seats")
    source = cursor.word.source
    if not (match or is_at_key) or not re.search("(?i)subgames|extends", source.text):
        return []
    draft = load_draft(
        replace_with_spaces(cursor.word) if is_at_key else source, library, cursor.offset
    )
    if draft is None:
        return []
    path = cursor.keys[2:] if cursor.scene else cursor.keys
    if match:
        name: str | None = match[1]
    elif cursor.is_at("subgames * set"):
        name = path[1]
    else:
        name = Scope(draft.document, cursor).find_text(*path[:-1], "subgame")
    scenes = draft.document.scenes
    for host in (
        [scenes[cursor.scene]] if cursor.scene and cursor.scene in scenes else scenes.values()
    ):
        if (subgame := host.subgames.get(name or "")) and subgame.source:
            rules = subgame.source.rules
            return _list_values(rules, match) if match else _list_keys(rules, cursor)
    return []


def _list_vars(rules: Rules) -> list[Name]:
    return [Name(name, "var", var.span) for name, var in rules.vars.items()]


def _list_values(rules: Rules, match: re.Match[str]) -> list[Name]:
    if match.re is _FIELD_PREFIX:
        return [Name(OUTCOME, "var"), *_list_vars(rules)]
    if match[2] == OUTCOME:
        return [Name(name, "outcome") for name in (*rules.outcomes, "none")]
    var = rules.vars.get(match[2])
    return [Name(option, "option") for option in (var and var.options) or ()]


def _list_keys(rules: Rules, cursor: Cursor) -> list[Name]:
    if cursor.is_at("play seats"):
        return [Name(name, "seat", seat.span) for name, seat in rules.seats.items()]
    inputs = [Name(name, "input", definition.span) for name, definition in rules.inputs.items()]
    return inputs if cursor.is_at("play set") else inputs + _list_vars(rules)
