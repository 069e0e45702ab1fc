"""Render a report's sections as one HTML page, with no scripts or external resources."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from hackdsl.analysis.report.sections import VISIBLE_ROWS, Bar, Row, Section

_CHART_HEIGHT = 16


def render_page(title: str, sections: Sequence[Section]) -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>
{Path(__file__).with_name("report.css").read_text("utf-8")}</style>
</head>
<body>
<h1>{escape(title)}</h1>
{"".join(map(_render_section, sections))}</body>
</html>
"""


def _render_elements(tag: str, texts: Sequence[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{escape(text)}</{tag}>" for text in texts)


def _render_section(section: Section) -> str:
    row_count = section.count_leading_rows(VISIBLE_ROWS)
    parts = [
        _render_elements("h2", [section.title]),
        _render_elements("p", section.summary),
        _render_table(section.headings, section.rows[:row_count]),
    ]
    if other_rows := section.rows[row_count:]:
        table = _render_table(section.headings, other_rows)
        parts.append(f"<details><summary>{len(other_rows)} more</summary>{table}</details>")
    if section.steps:
        parts.append("<p>The simple rules: follow the first that fits a legal move.</p>")
        parts.append(f"<ol>{_render_elements('li', section.steps)}</ol>")
    parts.append(_render_elements("p", section.notes, ' class="note"'))
    return "<section>\n" + "\n".join(parts) + "\n</section>\n"


def _render_table(headings: Sequence[str], rows: Sequence[Row]) -> str:
    head = f"<thead><tr>{_render_elements('th', headings)}</tr></thead>" if headings else ""
    return f'<div class="scroll"><table>{head}{"".join(map(_render_row, rows))}</table></div>'


def _render_row(row: Row) -> str:
    label = _render_elements("th", row.cells[:1], ' scope="row"')
    shapes = "".join(map(_render_bar, row.bars))
    chart = f'<svg width="100%" height="{_CHART_HEIGHT}" aria-hidden="true">{shapes}</svg>'
    return (
        f'<tr>{label}{_render_elements("td", row.cells[1:])}<td class="chart">{chart}</td></tr>\n'
    )


def _render_bar(bar: Bar) -> str:
    left, width = min(bar.origin, bar.end), abs(bar.end - bar.origin)
    shapes = f'<rect class="{bar.tone}" x="{left:.2%}" width="{width:.2%}" y="2" height="12"/>'
    shapes += f'<line class="axis" x1="{bar.origin:.2%}" x2="{bar.origin:.2%}" y2="100%"/>'
    if bar.interval:
        low, high = bar.interval
        shapes += f'<line x1="{low:.2%}" x2="{high:.2%}" y1="50%" y2="50%"/>'
    return shapes
