"""Write tables as consecutive sections of one CSV file."""

import csv
import io
import re

from hackdsl.convert.cell_markup import escape_formula, has_brackets, join_roll_markup
from hackdsl.convert.exporting.standalone_tables import Cell, Dice, StandaloneTable
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import replace_control_characters
from hackdsl.syntax.ranges import format_ranges

_CARRIAGE_RETURN = re.compile("\r\n?")


def export_csv(tables: list[StandaloneTable], log: ConversionLog) -> str:
    titles = {table.name: table.title for table in tables}
    lines: list[list[str]] = []
    for table in tables:
        first_row = table.rows[0]
        has_name_and_range = bool(first_row.name and first_row.ranges)
        keys = [table.formula or ("Name" if first_row.name else "Number")] + [
            "Name"
        ] * has_name_and_range
        lines += [[], [table.title], keys + (table.columns or ["Result"])]
        for row in table.rows:
            keys = [format_ranges(row.ranges) or row.name] + [row.name] * has_name_and_range
            lines.append(keys + [_format_cell(cell, titles, log) for cell in row.cells])
    output = io.StringIO()
    escaped_lines = (
        [
            escape_formula(replace_control_characters(_CARRIAGE_RETURN.sub("\n", cell_text)))
            for cell_text in line
        ]
        for line in lines[1:]
    )
    csv.writer(output).writerows(escaped_lines)
    return output.getvalue()


def _format_cell(cell: Cell, titles: dict[str, str], log: ConversionLog) -> str:
    rolls = [segment for segment in cell if not isinstance(segment, str)]
    roll_texts = [
        segment.formula if isinstance(segment, Dice) else titles[segment.table] for segment in rolls
    ]
    for roll_text in filter(has_brackets, roll_texts):
        log.record_loss(
            "a roll on a table with brackets in its title is written as text", roll_text
        )
    return join_roll_markup(zip(map(str, cell[::2]), [*roll_texts, None], strict=True))
