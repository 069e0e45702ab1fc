"""Read tables pasted from a PDF, where a row is a range, a space, and text that may wrap."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hackdsl.convert.importing.notation import (
    TITLE_DICE,
    parse_cell,
    parse_row_ranges,
    translate_german_dice,
)
from hackdsl.convert.importing.tables import Line
from hackdsl.convert.results import ConversionLog
from hackdsl.convert.row_odds import compute_roll_odds
from hackdsl.diagnostics import Source, Span
from hackdsl.syntax.ranges import get_lower_bound, get_upper_bound

_RANGE = r"(?:[≤≥<>]=? ?)?[-−]?[0-9]{1,9}(?: ?(?:[-‐‑‒–—]|to) ?[0-9]{1,9}|[-–+]| or (?:more|less))?"
_ROW = re.compile(rf"({_RANGE}(?:, ?{_RANGE}){{0,20}})[.):]?(?:\s++(?![,;|])(?:[-–—:] )?(.*))?")
_LOOKAHEAD_LINES = 8


class _TextLine(NamedTuple):
    """One line. If it starts with a range, `key` is that range and `remainder` the text
    after it."""

    content: str
    span: Span
    key: str = ""
    remainder: str = ""
    low: float = 0
    high: float = 0


def _parse_line(line: str, span: Span) -> _TextLine:
    line = re.sub(
        "[ﬀ-ﬆ]", lambda match: unicodedata.normalize("NFKC", match[0]), " ".join(line.split())
    )
    if (row := _ROW.fullmatch(line)) and (ranges := parse_row_ranges(row[1])):
        return _TextLine(
            line, span, row[1], row[2] or "", get_lower_bound(ranges[0]), get_upper_bound(ranges[0])
        )
    return _TextLine(line, span)


def count_rows(text: str) -> int:
    """Count the lines of `text` that look like rows. `2 goblins` above `5 orcs` is only a list."""
    rows = [
        match
        for line in text.splitlines()
        if "\t" not in line and (match := _ROW.fullmatch(line.strip()))
    ]
    keys = [parse_row_ranges(row[1]) or ((0, 0),) for row in rows[:2]]
    is_ascending = (
        len(keys) == 2 and keys[0][0][0] == 1 and keys[1][0][0] == get_upper_bound(keys[0][0]) + 1
    )
    has_dice = bool(rows) and TITLE_DICE.search(text, 0, text.index(rows[0][0]))
    return len(rows) if is_ascending or (has_dice and len(rows) > 1) else 0


def read_pasted_grids(
    source: Source, line_indexes: range, log: ConversionLog
) -> Iterator[tuple[list[str], list[Line]]]:
    """Yield the titles and grid of each table on the zero-based `line_indexes`."""
    lines = [
        _parse_line(source.get_line(line_index + 1), source.get_line_start_span(line_index))
        for line_index in line_indexes
    ]
    lines = [line for line in lines if line.content]
    first_rows = list(_find_first_rows(lines))
    header_starts = [0, *(_find_header_start(lines, first_row) for first_row in first_rows[1:])]
    for header_start, first_row, end in zip(
        header_starts, first_rows, [*header_starts[1:], len(lines)], strict=False
    ):
        header_lines = [line.content for line in lines[header_start:first_row]]
        dice = label = ""
        dice_index = next(
            (
                line_index
                for line_index in reversed(range(len(header_lines)))
                if TITLE_DICE.search(header_lines[line_index])
            ),
            None,
        )
        if dice_index is not None and (match := TITLE_DICE.search(header_lines[dice_index])):
            dice, label = (
                match[0],
                header_lines[dice_index].replace(match[0], "").replace("()", "").strip(" :"),
            )
            label = re.sub(r"(?i)^roll\b ?(?:on )?", "", label) or " ".join(
                header_lines[dice_index + 1 :]
            )
            del header_lines[dice_index:]
        grid = [
            Line(
                [parse_cell(dice or "Roll"), parse_cell(label or "Result")],
                lines[header_start].span,
            )
        ]
        yield header_lines, grid + list(_read_rows(lines[first_row:end], dice, log))


def _find_first_rows(lines: Sequence[_TextLine]) -> Iterator[int]:
    """Yield the index of each table's first row, where the numbering restarts below a
    dice header."""
    first_row: _TextLine | None = None
    for index, line in enumerate(lines):
        preceding_lines = [
            other_line for other_line in lines[max(index - 2, 0) : index] if not other_line.key
        ]
        has_dice = (
            bool(preceding_lines)
            and not lines[index - 1].key
            and any(TITLE_DICE.search(other_line.content) for other_line in preceding_lines)
        )
        if line.key and (
            first_row is None or (has_dice and _is_minimum_roll(line, preceding_lines, first_row))
        ):
            first_row = line
            yield index


def _is_minimum_roll(
    row: _TextLine, preceding_lines: Sequence[_TextLine], first_row: _TextLine
) -> bool:
    dice = TITLE_DICE.findall(" ".join(other_line.content for other_line in preceding_lines))[-1]
    # Substitute 1 for every die, which gives 11 for `d66`.
    minimum_formula = re.sub(
        r"(?i)[dw](6{2,3})$", lambda match: "1" * len(match[1]), dice.replace(" ", "")
    )
    minimum_formula = re.sub(
        r"(?i)([0-9]*)[dw](?:[0-9]+|%)", lambda match: match[1] or "1", minimum_formula
    )
    minimum = sum(map(int, re.findall(r"[-+]?[0-9]{1,9}", minimum_formula)))
    return row.low <= minimum and row.low != first_row.high + 1


def _find_header_start(lines: Sequence[_TextLine], first_row: int) -> int:
    """Return the index of the header above `first_row`, or of its title if there is one."""
    header_start = (
        first_row - 1 if TITLE_DICE.search(lines[first_row - 1].content) else first_row - 2
    )
    title = lines[header_start - 1]
    follows_blank = title.span.line > lines[header_start - 2].span.line + 1
    follows_sentence = lines[header_start - 2].content.endswith(".") and not title.content.endswith(
        "."
    )
    return header_start - (
        not title.key and (follows_blank or follows_sentence or title.content.istitle())
    )


def _read_rows(lines: Sequence[_TextLine], dice: str, log: ConversionLog) -> Iterator[Line]:
    odds = compute_roll_odds(translate_german_dice(dice)) if dice else None
    max_roll = odds.values[-1] if odds and odds.is_exact else None
    rows: list[tuple[_TextLine, list[str]]] = []
    for index, line in enumerate(lines):
        lookahead = lines[index + 1 : index + _LOOKAHEAD_LINES]
        if line.key and (not rows or _is_row_start(line, rows[-1][0], lookahead, max_roll)):
            rows.append((line, [line.remainder]))
            continue
        rows[-1][1].append(line.content)
        if line.key and not line.remainder[:1].islower():
            message = "this line's number is out of order, so it is read as part of the row above"
            log.warn("guessed", message, line.span, "if it is a row, mend its number")
    for row, parts in rows:
        # A trailing hyphen means that the line wrapped inside a word.
        row_text = re.sub(r"(?<=\w-)\n|\xad\n?", "", "\n".join(parts)).replace("\n", " ")
        yield Line([(row.key,), parse_cell(row_text)], row.span)


def _is_row_start(
    line: _TextLine, previous_row: _TextLine, lookahead: Sequence[_TextLine], max_roll: float | None
) -> bool:
    """Return whether `line` starts a row, rather than being wrapped text such as `50 gold`."""
    candidates = [
        candidate
        for candidate in lookahead
        if candidate.key and previous_row.high < candidate.low <= line.low
    ]
    if any(
        candidate.low < line.low
        or (line.remainder[:1].islower() and candidate.remainder[:1].isupper())
        for candidate in candidates
    ):
        return False
    if line.key == "0" and max_roll == 10 and previous_row.high == 9:
        return True
    is_consecutive = line.low == previous_row.high + 1
    return is_consecutive or (
        line.high > previous_row.high and (max_roll is None or line.low <= max_roll)
    )
