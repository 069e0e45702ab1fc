"""Read one or more tables from CSV, TSV or plain text."""

from collections.abc import Iterator

from hackdsl.convert.cell_markup import unescape_formula
from hackdsl.convert.importing.grids import CELLS_JOINED_MESSAGE, extract_tables
from hackdsl.convert.importing.layouts import is_range_line
from hackdsl.convert.importing.notation import is_dice, parse_cell, parse_row_ranges
from hackdsl.convert.importing.pasted import count_rows, read_pasted_grids
from hackdsl.convert.importing.tables import Document, Line, get_cell_text, join_cells
from hackdsl.convert.importing.weights import is_weight_header
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import Source
from hackdsl.syntax.csv_reader import (
    detect_delimiter,
    get_declared_delimiter,
    read_rows,
    sample_rows,
)

_SAMPLE_LENGTH = 100_000
_SAMPLE_ROW_COUNT = 200


def read_delimited(
    source: Source, stem: str, default_delimiter: str, log: ConversionLog
) -> Document:
    """Read `source`, using `default_delimiter` unless another delimiter or whitespace scores
    higher.
    """
    delimiter = detect_delimiter(source, _count_row_keys, default_delimiter)
    sample = "\n".join(source.text[:_SAMPLE_LENGTH].split("\n")[:_SAMPLE_ROW_COUNT])
    key_count = _count_row_keys(sample_rows(source, delimiter))
    if not get_declared_delimiter(source) and count_rows(sample) > key_count:
        blocks = read_pasted_grids(source, range(len(source.line_starts)), log)
    else:
        rows = read_rows(source, delimiter)
        blocks = _split_into_grids(
            [Line(list(map(parse_cell, row.cells)), row.span) for row in rows]
        )
    tables = []
    for titles, grid in blocks:
        grid = _merge_overflow_cells(grid, delimiter, log)
        for table in extract_tables(titles[0] if titles else None, stem, grid):
            table.comments[:0] = titles[1:]
            table.ids.append(table.title.lower())
            tables.append(table)
    return Document(None, tables)


def _merge_overflow_cells(grid: list[Line], delimiter: str, log: ConversionLog) -> list[Line]:
    """Merge cells beyond the header's last column into it, if only a minority of rows have them."""
    last_column = max(column for column, cell in enumerate(grid[0].cells) if cell)
    overflowing_lines = [line for line in grid if any(line.cells[last_column + 1 :])]
    if not last_column or len(overflowing_lines) * 2 >= len(grid) or delimiter not in ",;":
        return grid
    hint = f"put quotes around text that holds `{delimiter}`"
    for line in overflowing_lines:
        log.warn("guessed", CELLS_JOINED_MESSAGE, line.span, hint)
    return [
        Line([*cells[:last_column], join_cells(cells[last_column:], f"{delimiter} ")], span)
        for cells, span in grid
    ]


def _count_row_keys(rows: list[list[str]]) -> int:
    """Return how many of `rows` are split after dice or a range."""
    split_rows = [row for row in rows if len(row) > 1]
    keys = [unescape_formula(next((cell for cell in row if cell), "")) for row in split_rows]
    delimiter_free_flags = [
        not any(other_delimiter in key for other_delimiter in "\t;|") for key in keys
    ]
    header_count = sum(
        is_clean and is_dice(key) and "," not in key
        for key, is_clean in zip(keys, delimiter_free_flags, strict=True)
    )
    return header_count + sum(parse_row_ranges(key) is not None for key in keys)


def _split_into_grids(lines: list[Line]) -> Iterator[tuple[list[str], list[Line]]]:
    """Yield the titles and lines of each table. A blank line alone does not end a table."""
    nonempty_lines = [
        (line_index, line) for line_index, line in enumerate(lines) if any(line.cells)
    ]
    nonempty_cells = [list(filter(None, line.cells)) for _, line in nonempty_lines]
    keys = [get_cell_text(cells[0]) for cells in nonempty_cells]
    is_single_cell = [len(cells) == 1 for cells in nonempty_cells]
    is_range = [parse_row_ranges(key) is not None for key in keys] + [False]
    titles: list[str] = []
    grid: list[Line] = []
    pending: list[int] = []  # Single-cell lines: titles, if a table starts next.
    for index, (_, line) in enumerate(nonempty_lines):
        if (
            is_single_cell[index]
            and not is_range[index]
            and not (is_dice(keys[index]) and is_range[index + 1] and " " not in keys[index])
        ):
            pending.append(index)
            continue
        indexes_after_blank = [
            pending_index
            for pending_index in pending
            if pending_index
            and nonempty_lines[pending_index][0] > nonempty_lines[pending_index - 1][0] + 1
        ]
        is_header = is_range[index + 1] and not is_range[index] and is_dice(keys[index])
        # Skip a repeated header, as at the top of a page, unless the numbering restarts too.
        is_repeat = is_header and len(grid) > 1 and not pending and line.cells == grid[0].cells
        if is_repeat and nonempty_lines[index + 1][1].cells[0] != grid[1].cells[0]:
            continue
        is_second_line = len(grid) == 1 and not pending and not is_range[index - 1]
        if is_second_line and (
            is_header or any(is_weight_header(get_cell_text(cell)) for cell in line.cells)
        ):
            # The first line was a title containing a comma, or the upper row of a header.
            titles.append(get_cell_text(join_cells(grid.pop().cells, ", ")))
        elif (
            not grid
            or is_header
            or (indexes_after_blank and (not is_range[index] or is_range_line(line)))
        ):
            title_start = (
                indexes_after_blank[0]
                if indexes_after_blank and grid
                else pending[0]
                if pending
                else index
            )
            grid += [
                nonempty_lines[pending_index][1]
                for pending_index in pending
                if pending_index < title_start
            ]
            if grid:
                yield titles, grid
            titles, grid = (
                [keys[pending_index] for pending_index in pending if pending_index >= title_start],
                [],
            )
        else:
            grid += [nonempty_lines[pending_index][1] for pending_index in pending]
        pending = []
        grid.append(line)
    grid += [nonempty_lines[pending_index][1] for pending_index in pending]
    if grid:
        yield titles, grid
