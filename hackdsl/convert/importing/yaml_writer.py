"""Write imported tables as an editable YAML ruleset."""

from collections.abc import Sequence
from textwrap import wrap

from hackdsl.convert.importing.linking import LinkResolver, generate_unique_names
from hackdsl.convert.importing.tables import Cell, Dice, Link, Table, join_cells
from hackdsl.diagnostics import replace_control_characters
from hackdsl.syntax.locale_numbers import (
    describe_ambiguous_number,
    find_ambiguous_number,
    parse_numbers,
)
from hackdsl.syntax.ranges import format_ranges
from hackdsl.syntax.yaml_emitter import Decorated, YamlValue, format_yaml

_COMMENT_WIDTH = 94


def format_ruleset(title: str, credit: str | None, tables: list[Table], links: LinkResolver) -> str:
    for table in tables:
        if table.columns and links.is_recursive(table):
            table.record_loss("a table that rolls itself cannot have columns, so they are joined")
            table.rows = [row._replace(cells=(join_cells(row.cells, " — "),)) for row in table.rows]
            table.columns = []
        table.columns = list(generate_unique_names(table.columns, "column"))
    definitions = {}
    for index, table in enumerate(tables):
        comments = [line for comment in table.comments for line in _wrap_comment(comment)]
        separator = [""] if index else []
        definitions[table.name] = Decorated(
            _build_table(table, links), lines_above=separator + comments
        )
    header = {"hackdsl": "1", "title": title} | ({"credit": credit} if credit else {})
    return format_yaml({**header, "tables": Decorated(definitions, lines_above=[""])})


def _build_table(table: Table, links: LinkResolver) -> YamlValue:
    definition: dict[str, YamlValue] = {"title": table.title}
    if table.roll:
        definition["roll"] = table.roll
    rows = [[_format_template(cell, table, links) for cell in row.cells] for row in table.rows]
    numeric_flags = []
    for column_index, column_cells in enumerate(zip(*rows, strict=True)):
        numbers = _normalise_numbers(column_cells, table)
        numeric_flags.append(bool(numbers))
        for cells, number in zip(rows, numbers, strict=False):
            cells[column_index] = number
    if not table.columns and numeric_flags[0]:
        definition["gives"] = "number"
    elif any(numeric_flags):
        names = [
            name
            for name, is_numeric in zip(table.columns, numeric_flags, strict=True)
            if is_numeric
        ]
        definition["gives"] = Decorated(dict.fromkeys(names, "number"), is_flow=True)
    definition["rows"] = {
        format_ranges(row.ranges) or row.name: (
            dict(zip(table.columns, texts, strict=True)) if table.columns else texts[0]
        )
        for row, texts in zip(table.rows, rows, strict=True)
    }
    return definition


def _normalise_numbers(texts: Sequence[str], table: Table) -> list[str]:
    """Return `texts` as hackdsl number literals, or an empty list unless all are numbers."""
    if not all(text[-1:].isdigit() for text in texts):
        return []
    if text := find_ambiguous_number(texts):
        message, hint = describe_ambiguous_number(text)
        table.log.warn("guessed", f"{message}, so it stays text", table.span, hint)
        return []
    numbers = parse_numbers(texts)
    return (
        []
        if None in numbers
        else [f"{number.normalize():f}" if number else "0" for number in numbers]
    )


def _wrap_comment(comment: str) -> list[str]:
    text = "".join(
        character if character.isprintable() else " "
        for character in replace_control_characters(comment)
    )
    return wrap(" ".join(text.split()), _COMMENT_WIDTH, break_on_hyphens=False)


def _format_template(cell: Cell, table: Table, links: LinkResolver) -> str:
    return "".join([_format_part(part, table, links) for part in cell])


def _format_part(part: str | Dice | Link, table: Table, links: LinkResolver) -> str:
    if isinstance(part, str):
        return part.replace("{", "{{").replace("}", "}}")
    if isinstance(part, Dice):
        return f"{{{part.expression}}}"
    target, label = links.resolve_link(part), _format_part(part.label, table, links)
    if target is None:
        table.record_loss(
            "links to anything but a table of this file that can be rolled stay as text"
        )
        return label
    (column_name,) = generate_unique_names([part.column], "column")
    column = f".{column_name}" if part.column and column_name in target.columns else ""
    if target.columns and target.links_use_first_column:
        column = f".{target.columns[0]}"
    roll = f"roll({target.name}){column}"
    roll = (
        f"{{{roll}}}"
        if part.repeat_count == "1"
        else f"{{[{roll} for each in 1..{part.repeat_count}]}}"
    )
    return f"{label} ({roll})" if part.keeps_label else roll
