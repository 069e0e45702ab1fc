"""Read the oracles of a Datasworn package, version 0.0.10 or 0.1.0."""

import re
from collections.abc import Iterator
from typing import Any

from hackdsl.convert.importing.json_data import get_field, parse_integer
from hackdsl.convert.importing.notation import parse_foundry_roll
from hackdsl.convert.importing.tables import (
    STYLING_OMITTED,
    Cell,
    Dice,
    Document,
    Link,
    Row,
    Table,
    get_cell_text,
    join_cells,
    normalise_cell,
)
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import quote_text

_VERSIONS = ("0.0.10", "0.1.0")
_TEXT_FIELDS = ("text", "text2", "text3")
_METADATA_FIELDS = {
    "_id",
    "datasworn_version",
    "type",
    "title",
    "authors",
    "date",
    "url",
    "license",
}
_METADATA_FIELDS |= {"ruleset", "oracles"}
_UNSUPPORTED_FIELDS = (
    "icon",
    "tags",
    "suggestions",
    "embed_table",
    "match",
    "recommended_rolls",
    "replaces",
)
_REFERENCE = re.compile(
    r"\[(?P<label>[^\[\]]*)\]\((?:id:|datasworn:)?(?P<id>(?!https?:)[^\s()]{1,300})\)"
    r"|\{\{(?P<field>\w+)[:>](?P<source>[^\s{}]{1,300})\}\}"
)
_EMPHASIS = re.compile(r"(\*\*|__)(?=\S)([^\n]{1,200}?)\1")
_MAX_ROLLS = 20


def is_package(data: object) -> bool:
    return isinstance(data, dict) and ("datasworn_version" in data or "oracles" in data)


def read_datasworn(package: Any, log: ConversionLog) -> Document:
    version = get_field(package, "datasworn_version", str)
    if version not in _VERSIONS:
        message = (
            f"this is Datasworn {quote_text(version)}; only {' and '.join(_VERSIONS)} are known"
        )
        log.warn("guessed", message, hint="check the tables against the book")
    oracles = list(_iter_oracles(package))
    oracle_ids = {get_field(oracle, "_id", str) for oracle, _, _ in oracles}
    tables = [_read_oracle(*entry, oracle_ids) for entry in oracles]
    parts = package.items() if isinstance(package, dict) else ()
    if omitted_sections := [name for name, part in parts if part and name not in _METADATA_FIELDS]:
        log.record_loss("only oracles are imported, so the rest is left out", *omitted_sections)
    title = get_field(package, "title", str)
    authors = ", ".join(
        get_field(author, "name", str) for author in get_field(package, "authors", list)
    )
    licence = get_field(package, "license", str)
    credit = [title, authors and f"by {authors}", licence and f"under the licence {licence}"]
    return Document(title or None, tables, ", ".join(filter(None, credit)) or None)


def _iter_oracles(package: Any) -> Iterator[tuple[dict[str, Any], tuple[str, ...], str]]:
    """Yield (oracle, key path, parent name) for each table, including those in moves and truths."""
    stack: list[tuple[Any, tuple[str, ...], str]] = [(package, (), "")]
    while stack:
        node, path, parent = stack.pop()
        if isinstance(node, dict) and isinstance(node.get("rows"), list):
            yield node, path, parent
        elif isinstance(node, dict | list):
            parent = get_field(node, "name", str) or parent
            children = node.items() if isinstance(node, dict) else enumerate(node, 1)
            for key, child in reversed(list(children)):
                if isinstance(child, dict | list):
                    is_container = key in ("oracles", "contents", "collections", "options")
                    stack.append((child, path if is_container else (*path[-7:], str(key)), parent))


def _read_oracle(
    oracle: dict[str, Any], path: tuple[str, ...], parent: str, oracle_ids: set[str]
) -> Table:
    name = get_field(oracle, "name", str)
    title = f"{parent}: {name}" if parent and name and parent != name else name or parent
    table = Table(title or "Oracle", name="_".join(path), links_use_first_column=True)
    table.ids = [get_field(oracle, "_id", str) or f"oracle {id(oracle)}"]
    comments = (
        get_cell_text(_parse_cell(get_field(oracle, field_name, str), {}))
        for field_name in ("summary", "description")
    )
    table.comments = [comment for comment in comments if comment]
    dice = get_field(oracle, "dice", str) or "1d100"
    table.roll = parse_foundry_roll(dice)
    if table.roll is None:
        message = f"the dice {quote_text(dice)} of {quote_text(table.title)} cannot be read"
        table.log.warn("bad-dice", message, hint="give it a line such as `roll: 1d100`")
    rows = oracle["rows"]
    text_fields = [
        field_name
        for field_name in _TEXT_FIELDS
        if field_name == "text" or any(get_field(row, field_name, str) for row in rows)
    ]
    if len(text_fields) > 1:
        table.columns = [
            get_field(get_field(oracle, "column_labels", dict), field_name, str) or field_name
            for field_name in text_fields
        ]
    for row in rows:
        cells = _read_cells(row, text_fields, table, oracle_ids)
        bounds = get_field(row, "roll", dict) or (row if isinstance(row, dict) else {})
        low, high = parse_integer(bounds.get("min")), parse_integer(bounds.get("max"))
        if low is None or high is None:
            table.add_unreachable_row("never rolled", cells)
        else:
            table.rows.append(Row(((low, high),), "", cells))
    parts = [part for part in (oracle, *rows) if isinstance(part, dict)]
    if any(part[field_name] for part in parts for field_name in part.keys() & _UNSUPPORTED_FIELDS):
        table.record_loss(
            "icons, tags, suggestions and advice on matches or repeated rolls are left out"
        )
    return table


def _read_cells(
    row: object, text_fields: list[str], table: Table, oracle_ids: set[str]
) -> tuple[Cell, ...]:
    rolls: dict[str, Cell] = {}
    automatic_targets = set()
    for roll in get_field(row, "oracle_rolls", list):
        target = get_field(roll, "oracle", str) or table.ids[0]
        roll_count = (
            parse_integer(roll.get("number_of_rolls")) or 1 if isinstance(roll, dict) else 1
        )
        if get_field(roll, "dice", str) or not 0 < roll_count <= _MAX_ROLLS:
            table.record_loss("further rolls with dice of their own stay as text")
            continue
        if roll_count > 1 and get_field(roll, "duplicates", str) in ("reroll", ""):
            table.record_loss("a row that rolls several times may give one result twice")
        repeated_links = join_cells([(Link((target,), target),)] * roll_count, "; ")
        rolls[target] = join_cells([rolls.get(target, ()), repeated_links], "; ")
        if get_field(roll, "auto", bool):
            automatic_targets.add(target)
    template = get_field(row, "template", dict)
    if template and not oracle_ids.issuperset(_iter_template_sources(template, text_fields)):
        table.record_loss(
            "templates that need a table from outside the file give way to the plain text"
        )
        template = {}
    cell_texts = [
        get_field(template, field_name, str) or get_field(row, field_name, str)
        for field_name in text_fields
    ]
    cells = [_parse_cell(text, rolls) for text in cell_texts]
    linked_targets = {part.ids[0] for cell in cells for part in cell if isinstance(part, Link)}
    extra_rolls = [
        rolls[target] for target in rolls if target in automatic_targets - linked_targets
    ]
    if extra_rolls:
        cells[0] = join_cells([cells[0], join_cells(extra_rolls, "; ")], ": ")
    if rolls.keys() - automatic_targets - linked_targets:
        table.record_loss("further rolls that are left to the player are not made")
    if any(map(_EMPHASIS.search, cell_texts)):
        table.record_loss(STYLING_OMITTED)
    return tuple(cells)


def _iter_template_sources(template: dict[str, Any], text_fields: list[str]) -> Iterator[str]:
    """Yield the ids of the tables that the placeholders in `template` roll on."""
    for name in text_fields:
        matches = _REFERENCE.finditer(get_field(template, name, str))
        yield from (match["source"] for match in matches if match["source"])


def _parse_cell(markdown: str, rolls: dict[str, Cell]) -> Cell:
    """Parse `markdown`.

    A link becomes a roll only if it is in `rolls`; a placeholder always does.
    """
    text = _EMPHASIS.sub(r"\2", markdown)
    parts: list[str | Dice | Link] = []
    offset = 0
    for match in _REFERENCE.finditer(text):
        parts.append(text[offset : match.start()])
        offset, label = match.end(), match["label"]
        if match["field"] in ("text", "result"):
            parts.append(Link((match["source"],), match["source"]))
        elif match["source"]:
            parts.append(f"(see {match['source']})")
        else:
            roll = rolls.get(match["id"], (label,))
            parts += [
                part._replace(label=label) if isinstance(part, Link) else part for part in roll
            ]
    return normalise_cell([*parts, text[offset:]])
