"""Print the sections of a designer's report."""

from collections.abc import Sequence

from hackdsl.analysis.report.sections import Row, Section
from hackdsl.cli.bars import render_bar
from hackdsl.cli.layout import echo_columns, echo_paragraph, format_headings
from hackdsl.cli.output import StyledText, TextSegment, echo

# The rows that the rankings share, so that the report fits one screen.
_RANKED_ROWS, _MIN_RANKED_ROWS = 20, 5
_RANKING_BAR_SCALE = 1 / 2


def echo_sections(sections: Sequence[Section], show_all: bool) -> None:
    rankings = [section for section in sections if section.kind == "ranking"]
    max_rows = _find_row_limit([entry.count_leading_rows(_RANKED_ROWS) for entry in rankings])
    for section in sections:
        row_count = 0 if section.kind == "histogram" else section.count_leading_rows(max_rows)
        rows = section.rows[: None if show_all else row_count]
        echo()
        echo(StyledText(section.title, "strong"))
        for sentence in section.summary:
            echo_paragraph(sentence, indent="  ")
        table = [format_headings(*section.headings)] if rows and section.headings else []
        table += [_format_row(row, section) for row in rows]
        echo_columns(table, right_aligned=range(1, len(rows[0].cells) if rows else 0))
        if 0 < len(rows) < len(section.rows):
            text = f"and {len(section.rows) - len(rows)} more, which --all shows"
            echo_paragraph(text, "faint", "  ")
        for number, step in enumerate(section.steps if show_all else (), 1):
            echo_paragraph(f"{number}. {step}", indent="  ")
        for note in section.notes:
            echo_paragraph(note, "faint", "  ")


def _find_row_limit(row_counts: Sequence[int]) -> int:
    limits = range(_RANKED_ROWS, _MIN_RANKED_ROWS, -1)
    return next(
        (
            limit
            for limit in limits
            if sum(min(limit, row_count) for row_count in row_counts) <= _RANKED_ROWS
        ),
        _MIN_RANKED_ROWS,
    )


def _format_row(row: Row, section: Section) -> list[TextSegment]:
    scale = _RANKING_BAR_SCALE if section.kind == "ranking" else 1
    size = max((abs(bar.end - bar.origin) / (1 - bar.origin or 1) for bar in row.bars), default=0)
    is_goal = section.kind == "table" and row.bars[0].tone == "good"
    return [*row.cells, render_bar(scale * min(1, size), "good" if is_goal else "accent")]
