"""Convert between source offsets and LSP positions in the client's encoding."""

from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from hackdsl.diagnostics import Source, Span

# pygls's conversions are not used, because unlike editors they treat a form feed as a line break.


def to_offset(source: Source, position: Position, codec: PositionCodec) -> int:
    if position.line >= len(source.line_starts):
        return len(source.text)
    character_ends = accumulate(map(codec.client_num_units, source.get_line(position.line + 1)))
    return source.line_starts[position.line] + bisect_right(
        list(character_ends), position.character
    )


def to_range(span: Span, codec: PositionCodec) -> Range:
    def to_position(offset: int) -> Position:
        line, column = span.source.get_position(offset)
        return Position(
            line - 1, codec.client_num_units(span.source.text[offset - column + 1 : offset])
        )

    return Range(to_position(span.start), to_position(span.end))
