"""Lay out text in paragraphs and columns that fit the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Container, Sequence

from hackdsl.cli.output import StyledText, TextSegment, TextStyle, echo, to_unstyled_text

_MAX_LINE_WIDTH = 110
_MIN_COLUMN_WIDTH = 24
_COLUMN_GAP = "  "


def get_line_width() -> int:
    """Return the maximum line width.

    Piped output is not wrapped, so that other programs can parse it.
    """
    return (
        min(shutil.get_terminal_size().columns - 1, _MAX_LINE_WIDTH)
        if sys.stdout.isatty()
        else 10**9
    )


def measure_width(segment: TextSegment) -> int:
    text = to_unstyled_text(segment)
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrap_text(text: str, max_width: int) -> list[str]:
    max_width = max(max_width, _MIN_COLUMN_WIDTH)
    return [
        wrapped_line
        for line in text.strip("\n").split("\n")
        for wrapped_line in ([line] if len(line) <= max_width else textwrap.wrap(line, max_width))
    ]


def echo_paragraph(text: str, style: TextStyle = "plain", indent: str = "") -> None:
    for line in _wrap_text(text, get_line_width() - len(indent)) if text else ():
        echo(indent, StyledText(line, style))


def format_headings(*names: str) -> list[TextSegment]:
    return [StyledText(name, "faint") for name in names]


def echo_columns(
    rows: Sequence[Sequence[TextSegment]],
    right_aligned: Container[int] = (),
    indent: str = _COLUMN_GAP,
) -> None:
    """Print `rows` as aligned columns.

    `right_aligned` has column indices; a row's last cell wraps if necessary.
    """
    widths: dict[int, int] = {}
    for row in rows:
        for column_index, cell in enumerate(row):
            if column_index in right_aligned or column_index < len(row) - 1:
                widths[column_index] = max(widths.get(column_index, 0), measure_width(cell))
    max_width = get_line_width()
    for row in rows:
        cells = [
            cell if isinstance(cell, StyledText) else StyledText(cell, "plain") for cell in row
        ]
        while len(cells) > 1 and not cells[-1].text:
            cells.pop()
        segments: list[TextSegment] = [indent]
        for column_index, cell in enumerate(cells[:-1]):
            padding = " " * (widths[column_index] - measure_width(cell))
            segments += (
                [padding, cell, _COLUMN_GAP]
                if column_index in right_aligned
                else [cell, padding, _COLUMN_GAP]
            )
        column_index, last_cell = len(cells) - 1, cells[-1]
        if column_index in right_aligned:
            echo(*segments, " " * (widths[column_index] - measure_width(last_cell)), last_cell)
            continue
        margin = sum(map(measure_width, segments))
        for line in _wrap_text(last_cell.text, max_width - margin) or [""]:
            echo(*segments, last_cell._replace(text=line))
            segments = [" " * margin]
