"""Complete the format's keywords and the ruleset's names at the cursor."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hackdsl.diagnostics import Source
from hackdsl.editor.cursor import Cursor
from hackdsl.editor.drafts import load_draft, replace_with_spaces
from hackdsl.editor.scope import Scope
from hackdsl.editor.subgames import list_subgame_names
from hackdsl.model.files import FileResolver, list_builtin_rulesets


class Completion(NamedTuple):
    label: str
    kind: str
    suffix: str = ""  # Inserted after the label.
    description: str | None = None


def list_completions(
    cursor: Cursor, library: FileResolver, siblings: Sequence[str]
) -> list[Completion]:
    """Return the completions at `cursor` without duplicate labels, most likely first."""
    candidates = (
        _complete_keys(cursor, library)
        if cursor.value is None
        else _complete_values(cursor, library, siblings)
    )
    by_label: dict[str, Completion] = {}
    if subgame_names := list_subgame_names(cursor, library):
        suffix = ": " if cursor.value is None else ""
        candidates = (Completion(name.text, name.kind, suffix) for name in subgame_names)
    for candidate in candidates:
        by_label.setdefault(candidate.label, candidate)
    return list(by_label.values())


def _load_scope(source: Source, cursor: Cursor, library: FileResolver) -> Scope | None:
    draft = load_draft(source, library, cursor.offset, yaml_only=True)
    return Scope(draft.document, cursor) if draft else None


def _complete_keys(cursor: Cursor, library: FileResolver) -> Iterator[Completion]:
    source, _, end = cursor.word
    has_colon = re.compile(r" *:").match(source.text, end)
    suffix = "" if has_colon else ": "
    line_prefix = source.text[source.text.rfind("\n", 0, cursor.offset) + 1 : cursor.offset]
    schema = cursor.schema
    if "properties" in schema.get("items", ()) and _is_in_list_item(
        source, cursor.offset - len(line_prefix), line_prefix
    ):
        schema = schema["items"]
    if "properties" in schema:
        for keyword, property_schema in schema["properties"].items():
            yield Completion(keyword, "word", suffix, property_schema.get("description"))
        return
    # An incomplete key without its colon would make its entire mapping parse as a scalar.
    if scope := _load_scope(
        source if has_colon else replace_with_spaces(cursor.word), cursor, library
    ):
        for name in (*scope.list_assignable_keys(), *scope.list_inherited_keys()):
            yield Completion(name.text, name.kind, suffix)


def _is_in_list_item(source: Source, line_start: int, line_prefix: str) -> bool:
    """Return whether the line that starts with `line_prefix` begins or continues a list item."""
    indent = len(line_prefix) - len(line_prefix.lstrip(" "))
    lines = reversed(source.text[:line_start].splitlines())
    parent = next((line for line in lines if line[:indent].strip()), "")
    return any(line.lstrip().startswith("-") for line in (line_prefix, parent))


def _complete_values(
    cursor: Cursor, library: FileResolver, siblings: Sequence[str]
) -> Iterator[Completion]:
    source = cursor.word.source
    if cursor.is_at("extends", "ruleset"):
        yield from (Completion(name, "ruleset") for name in (*siblings, *list_builtin_rulesets()))
        return
    keywords = cursor.schema.get("enum") or cursor.schema.get("examples") or ()
    if cursor.is_at("win", "show", "together", "tables * secret"):
        keywords = ("true", "false")
    elif cursor.is_at("hackdsl"):
        keywords = ("1",)
    yield from (Completion(keyword, "keyword") for keyword in keywords if keyword)
    if scope := _load_scope(source, cursor, library):
        yield from (Completion(name.text, name.kind) for name in scope.list_value_names())
