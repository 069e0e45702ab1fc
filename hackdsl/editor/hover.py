"""Build hover text for the keyword, name or dice under the cursor."""

from textwrap import dedent
from typing import NamedTuple

from hackdsl.diagnostics import Span
from hackdsl.editor.cursor import Cursor, get_entry_span
from hackdsl.editor.definitions import find_definitions
from hackdsl.editor.dice_odds import render_dice_charts
from hackdsl.editor.drafts import Draft
from hackdsl.ir.operations import LIBRARY

_MAX_LINES = 12
_MAX_LINE_LENGTH = 160


class HoverBlock(NamedTuple):
    text: str
    language: str | None = None  # "yaml" or "text" is preformatted. None is a description.


def build_hover(cursor: Cursor, draft: Draft | None) -> list[HoverBlock]:
    word = cursor.word.text.lower()
    if cursor.value is None and (property_schema := cursor.schema.get("properties", {}).get(word)):
        return [HoverBlock(f"{word}: {property_schema['description']}")]
    if draft is None:
        return []
    blocks = [
        HoverBlock(_format_excerpt(span), "yaml")
        for span in find_definitions(cursor, draft)[:1]
        if span.text
    ]
    if not blocks and cursor.word.source.text.startswith("(", cursor.word.end):
        signatures = [
            f"{word}({', '.join(operation.params or ())})" for operation in LIBRARY.get(word, ())
        ]
        blocks = [HoverBlock("\n".join(signatures), "text")] if signatures else []
    return blocks + [HoverBlock(chart, "text") for chart in render_dice_charts(cursor, draft)]


def _format_excerpt(definition: Span) -> str:
    lines = dedent(get_entry_span(definition.source, definition.start).text).rstrip().split("\n")
    truncated_lines = [line[:_MAX_LINE_LENGTH] for line in lines[:_MAX_LINES]]
    return "\n".join(truncated_lines + ["  …"] * (len(lines) > _MAX_LINES))
