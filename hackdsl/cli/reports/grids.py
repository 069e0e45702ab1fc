"""Render a grid of results as a terminal table or heat map, or as CSV."""

import csv
import io
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from hackdsl.cli.formatting import format_json_value
from hackdsl.cli.layout import echo_columns, format_headings
from hackdsl.cli.output import StyledText, TextSegment, to_unstyled_text
from hackdsl.cli.reports.cells import (
    echo_remarks,
    format_cell,
    format_remark,
    get_cell_metrics,
    get_primary_metric,
    list_metric_names,
)
from hackdsl.cli.sweeps import GridCell
from hackdsl.syntax.scalars import parse_number

# From lowest to highest value: each terminal colour index, and its SVG colour.
HEAT_MAP_COLOURS = {231: "#ffffff", 195: "#e8f3fc", 159: "#d1e7f9", 123: "#badbf6", 117: "#a3cff3",
          81: "#8cc3f0", 75: "#75b7ed", 39: "#5eabea"}  # fmt: skip


class HeatMap(NamedTuple):
    """The first varied input indexes the rows, and the second, if any, the columns."""

    corner_label: str
    columns: list[str]
    rows: dict[str, list[tuple[GridCell, int | None]]]  # Each cell with its colour index.

    @classmethod
    def from_cells(cls, cells: Sequence[GridCell]) -> "HeatMap":
        row_input, *column_inputs = cells[0].varied_settings
        metrics = [
            metric if metric and metric.qualifier != "unknown" else None
            for metric in map(get_primary_metric, cells)
        ]
        numbers = [metric.number for metric in metrics if metric]
        low, high = min(numbers, default=0), max(numbers, default=0)
        rows: dict[str, list[tuple[GridCell, int | None]]] = {}
        for cell, metric in zip(cells, metrics, strict=True):
            level = metric and round(
                (metric.number - low) / (high - low or 1) * (len(HEAT_MAP_COLOURS) - 1)
            )
            colour_index = None if level is None else list(HEAT_MAP_COLOURS)[level]
            rows.setdefault(format_json_value(cell.varied_settings[row_input]), []).append(
                (cell, colour_index)
            )
        columns = [
            format_json_value(cell.varied_settings[name])
            for name in column_inputs
            for cell in cells
        ]
        corner = " \\ ".join([row_input, *column_inputs])
        return cls(corner, list(dict.fromkeys(columns)) or list_metric_names(cells)[:1], rows)


def echo_grid(cells: Sequence[GridCell], is_complete: bool) -> None:
    """Print a heat map of a complete grid of two inputs, and otherwise a row for each cell."""
    rows = (
        _build_heat_map_rows(HeatMap.from_cells(cells))
        if is_complete and len(cells[0].varied_settings) == 2
        else _build_table_rows(cells)
    )
    echo_columns(rows, right_aligned=range(len(rows[0])))
    echo_remarks(cells)


def _build_heat_map_rows(heat_map: HeatMap) -> list[list[TextSegment]]:
    max_width = max(len(format_cell(cell)) for row in heat_map.rows.values() for cell, _ in row)
    rows = [format_headings(heat_map.corner_label, *heat_map.columns)]
    for name, row in heat_map.rows.items():
        rows.append(
            [
                name,
                *(
                    StyledText(format_cell(cell).rjust(max_width), "warn", colour_index)
                    for cell, colour_index in row
                ),
            ]
        )
    return rows


def _build_table_rows(cells: Sequence[GridCell]) -> list[list[TextSegment]]:
    names = list_metric_names(cells)
    rows = [format_headings(*cells[0].varied_settings, *names)]
    for cell in cells:
        metrics = get_cell_metrics(cell)
        primary_cell = StyledText(format_cell(cell), "strong" if metrics else "warn")
        secondary_cells = [str(metrics.get(name, "")) for name in names[1:]]
        rows.append(
            [*map(format_json_value, cell.varied_settings.values()), primary_cell, *secondary_cells]
        )
    return rows


def render_grid_csv(cells: Sequence[GridCell], nearest_cell: GridCell | None) -> str:
    """Return CSV with one row per cell. Probabilities are from 0 to 1."""
    names = list_metric_names(cells)
    rows = [[*cells[0].varied_settings, *names, "note"]]
    for cell in cells:
        numbers = {
            name: _format_csv_number(metric.number)
            for name, metric in get_cell_metrics(cell).items()
            if metric.qualifier != "unknown"
        }
        notes = "; ".join(
            filter(None, [format_remark(cell), "nearest the aim" * (cell is nearest_cell)])
        )
        values = map(format_json_value, cell.varied_settings.values())
        rows.append([*values, *(numbers.get(name, "") for name in names), notes])
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_escape_formula, row) for row in rows)
    return buffer.getvalue()


def _format_csv_number(number: Fraction) -> str:
    return str(round(number)) if abs(number) >= 10**15 else f"{float(number):.12g}"


def _escape_formula(text: str) -> str:
    """Escape `text` if a spreadsheet would evaluate it as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and parse_number(text) is None
    return to_unstyled_text("'" * is_formula, text)
