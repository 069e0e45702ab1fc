"""Source texts and spans within them."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple


class Source:
    """A named text: a file, or typed input such as a move. Line endings are LF."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the 1-based line and column of `offset`."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def get_line(self, line_number: int) -> str:
        start = self.line_starts[line_number - 1]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]

    def get_line_start_span(self, line_index: int) -> "Span":
        """Return the span of the first character of the line at the 0-based `line_index`."""
        return Span(self, self.line_starts[line_index], self.line_starts[line_index] + 1)

    def get_full_span(self) -> "Span":
        return Span(self, 0, len(self.text))


class Span(NamedTuple):
    # Offsets, because a folded YAML scalar can spread one expression over several lines.
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.get_position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.get_position(self.start)[1]

    def format_location(self) -> str:
        return f"{self.source.name}:{self.line}"
