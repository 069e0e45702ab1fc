"""Render a grid of results as an SVG heat map."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hackdsl.cli.layout import measure_width
from hackdsl.cli.output import to_unstyled_text
from hackdsl.cli.reports.cells import format_cell, format_remark, format_settings
from hackdsl.cli.reports.grids import HEAT_MAP_COLOURS, HeatMap
from hackdsl.cli.sweeps import GridCell

_CHARACTER_WIDTH = 9  # An upper bound, in pixels.
_ROW_HEIGHT = 32
_EMPTY_CELL_COLOUR = "#e4e4e4"
_INVALID_XML_REPLACEMENTS = dict.fromkeys([0xFFFE, 0xFFFF], "\ufffd")


def render_grid_svg(cells: Sequence[GridCell], title: str, nearest_cell: GridCell | None) -> str:
    heat_map = HeatMap.from_cells(cells)
    notes = [
        f"{format_settings(cell.varied_settings)}: {text}"
        for cell in cells
        if (text := format_remark(cell))
    ]
    row_input, *column_inputs = cells[0].varied_settings
    first_row_line = 2 + len(column_inputs)
    label_width = _measure_column_width([row_input, *heat_map.rows])
    column_width = _measure_column_width([*heat_map.columns, *map(format_cell, cells)])
    grid_width = max(
        column_width * len(heat_map.columns), _measure_column_width(["", *column_inputs])
    )
    image_width = max(
        label_width + grid_width + _CHARACTER_WIDTH, _measure_column_width([title, *notes])
    )
    image_height = (
        _ROW_HEIGHT * (first_row_line + len(heat_map.rows) + len(notes)) + _CHARACTER_WIDTH
    )
    svg = Element(
        "svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {image_width} {image_height}"
    )
    svg.attrib |= {"width": str(image_width), "font-family": "sans-serif", "font-size": "14"}
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    _add_text_element(svg, title, _CHARACTER_WIDTH, 0, "start").set("font-weight", "bold")
    for name in column_inputs:
        _add_text_element(svg, name, label_width + grid_width // 2, 1, "middle")
    _add_text_element(svg, row_input, label_width - _CHARACTER_WIDTH, first_row_line - 1, "end")
    for column_index, name in enumerate(heat_map.columns):
        _add_text_element(
            svg,
            name,
            label_width + column_width * column_index + column_width // 2,
            first_row_line - 1,
            "middle",
        )
    for line, (name, row) in enumerate(heat_map.rows.items(), first_row_line):
        _add_text_element(svg, name, label_width - _CHARACTER_WIDTH, line, "end")
        for column_index, (cell, colour_index) in enumerate(row):
            x = label_width + column_width * column_index
            box = {
                "x": x + 1,
                "y": line * _ROW_HEIGHT + 1,
                "width": column_width - 2,
                "height": _ROW_HEIGHT - 2,
            }
            tile = SubElement(svg, "rect", {key: str(value) for key, value in box.items()})
            tile.set(
                "fill",
                _EMPTY_CELL_COLOUR if colour_index is None else HEAT_MAP_COLOURS[colour_index],
            )
            tile.set("stroke", "black" if cell is nearest_cell else _EMPTY_CELL_COLOUR)
            tile.set("stroke-width", "2" if cell is nearest_cell else "1")
            _add_text_element(svg, format_cell(cell), x + column_width // 2, line, "middle")
    for line, text in enumerate(notes, first_row_line + len(heat_map.rows)):
        _add_text_element(svg, text, _CHARACTER_WIDTH, line, "start")
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"


def _measure_column_width(texts: Sequence[str]) -> int:
    return _CHARACTER_WIDTH * (max(map(measure_width, texts)) + 2)


def _add_text_element(svg: Element, text: str, x: int, line: int, anchor: str) -> Element:
    element = SubElement(
        svg, "text", {"text-anchor": anchor}, x=str(x), y=str(line * _ROW_HEIGHT + 21)
    )
    element.text = to_unstyled_text(text).translate(_INVALID_XML_REPLACEMENTS)
    return element
