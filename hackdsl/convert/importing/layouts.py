"""Rearrange the lines of a table that runs across the page, or that holds several tables."""

from collections.abc import Sequence
from itertools import pairwise
from unicodedata import normalize

from hackdsl.convert.importing.notation import TITLE_DICE, is_dice, parse_row_ranges
from hackdsl.convert.importing.tables import Line
from hackdsl.syntax.ranges import get_lower_bound, get_upper_bound


def is_range_line(line: Line) -> bool:
    """Return whether `line` is a series of ranges, after an optional label."""
    texts = [line.get_text(column) for column, cell in enumerate(line.cells) if cell]
    texts = texts[1:] if texts and not parse_row_ranges(texts[0]) else texts
    if len(texts) > 3 and not parse_row_ranges(texts[-1]):
        texts.pop()  # A column of remarks.
    return _is_series(texts)


def transpose_horizontal_table(title: str | None, lines: Sequence[Line]) -> Sequence[Line]:
    """Return `lines` with one range per line, if the ranges run across the first line.

    A long table may wrap, with further lines of ranges.
    """
    if len(lines) < 2 or not is_range_line(lines[0]):
        return lines
    first_column = min(column for line in lines for column, cell in enumerate(line.cells) if cell)
    corner, *keys = (line.get_text(first_column) for line in lines)
    has_labels = not parse_row_ranges(corner)
    texts = [text for column in range(len(lines[0].cells)) if (text := lines[0].get_text(column))]
    if all(map(parse_row_ranges, keys)) and (
        has_labels or len(texts) < 3 or _is_series([corner, *keys])
    ):
        return lines  # The ranges run down, and the columns are numbered or hold numbers.
    names_dice = is_dice(corner) or TITLE_DICE.search(title or "")
    if len(lines) > 2 and not names_dice and all(text.isdigit() for text in texts[1:]):
        return lines  # Named rows, with numbered columns.
    height = next(
        (
            index
            for index, line in enumerate(lines[2:], 2)
            if is_range_line(line)
            and _is_series([texts[-1], line.get_text(first_column + has_labels)])
        ),
        len(lines),
    )
    bands = [lines[start : start + height] for start in range(0, len(lines), height)]
    transposed_lines = (
        Line([line.get_cell(column) for line in band], band[0].span)
        for index, band in enumerate(bands)
        for column in range(
            first_column + (has_labels and index > 0), max(len(line.cells) for line in band)
        )
    )
    return [line for line in transposed_lines if any(line.cells)]


def split_by_table_column(
    body: Sequence[Line], key_column: int, columns: Sequence[int]
) -> tuple[int, dict[str, list[Line]]] | None:
    """Return the column that names several tables, and the lines of each, if there is one.

    Each table's ranges form a series, and all start at the same number.
    """
    for column in columns if len(columns) > 1 else ():
        tables: dict[str, list[Line]] = {}
        names: dict[str, str] = {}  # The first spelling of each.
        name = ""
        for line in body:
            name = line.get_text(column) or name  # A merged cell has its text in the first row.
            name = names.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
            tables.setdefault(name, []).append(line)
        key_lists = [[line.get_text(key_column) for line in lines] for lines in tables.values()]
        if "" in tables or not 1 < len(tables) < len(body):
            continue
        first_ranges = [parse_row_ranges(keys[0]) for keys in key_lists]
        starts = {ranges and get_lower_bound(ranges[0]) for ranges in first_ranges}
        if len(starts) == 1 and all(len(keys) == 1 or _is_ascending(keys) for keys in key_lists):
            return column, tables
    return None


def _is_ascending(texts: Sequence[str], max_step: float = float("inf")) -> bool:
    ranges = [parsed for text in texts if (parsed := parse_row_ranges(text))]
    return len(ranges) == len(texts) > 1 and all(
        0 < get_lower_bound(following[0]) - get_upper_bound(preceding[-1]) <= max_step
        # The highest face of a d10 or d100 is printed as 0.
        or (following is ranges[-1] and following[-1][1] == 0)
        for preceding, following in pairwise(ranges)
    )


def _is_series(texts: Sequence[str]) -> bool:
    """Return whether `texts` are two or more consecutive ranges."""
    return _is_ascending(texts, max_step=5)  # A d66 steps from 16 to 21.
