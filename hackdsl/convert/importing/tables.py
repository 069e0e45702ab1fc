"""The intermediate representation of imported tables, before naming, repair and output."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import InputError, Span
from hackdsl.syntax.ranges import Ranges

IMAGES_OMITTED = "pictures are left out"
STYLING_OMITTED = "bold, italics and other styling are left out"


class Dice(NamedTuple):
    expression: str


class Link(NamedTuple):
    """A roll on another table. If no table in the file matches `ids`, only `label` is written."""

    ids: tuple[str, ...]
    label: str
    keeps_label: bool = False  # True if the sentence needs it, as in "roll on Loot".
    repeat_count: str = "1"  # A number or a dice formula.
    column: str = ""  # The header of the one column to read, if any.


Cell: TypeAlias = tuple[str | Dice | Link, ...]


class Line(NamedTuple):
    cells: Sequence[Cell]
    span: Span

    def get_cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ()

    def get_text(self, column: int) -> str:
        return get_cell_text(self.cells[column]) if column < len(self.cells) else ""


class Row(NamedTuple):
    ranges: Ranges  # Empty for a named row.
    name: str
    cells: tuple[Cell, ...]
    span: Span | None = None


@dataclass(eq=False)
class Table:
    title: str
    roll: str | None = None
    columns: list[str] = field(default_factory=list)  # Empty when a row is one cell.
    rows: list[Row] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)  # The identifiers that links may use.
    name: str = ""  # The reader's suggestion, replaced by the final name.
    comments: list[str] = field(default_factory=list)  # Written above the table.
    rerolls_gaps: bool = False
    # Whether a nested roll on this table shows only its first column.
    links_use_first_column: bool = False
    span: Span | None = None
    error: InputError | None = None  # Raised only if this table is selected.
    log: ConversionLog = field(default_factory=ConversionLog)

    def record_loss(self, description: str) -> None:
        self.log.record_loss(description, self.title)

    def add_omitted_row(self, key: str, cells: Iterable[Cell]) -> None:
        """Preserve the text of a row that cannot be imported as a comment."""
        self.comments.append(f"Left out: {key}: {' | '.join(map(get_cell_text, cells))}")

    def add_unreachable_row(self, cause: str, cells: Iterable[Cell]) -> None:
        self.add_omitted_row(cause, cells)
        self.record_loss("rows that are never rolled are kept as comments")


class Document(NamedTuple):
    title: str | None
    tables: list[Table]
    credit: str | None = None


def get_cell_text(cell: Cell) -> str:
    if len(cell) == 1 and isinstance(cell[0], str):
        return cell[0]
    return "".join(
        part if isinstance(part, str) else part.label if isinstance(part, Link) else part.expression
        for part in cell
    )


def join_cells(cells: Iterable[Cell], separator: str) -> Cell:
    """Concatenate the non-empty `cells` with `separator`."""
    return tuple(part for cell in cells if any(cell) for part in (separator, *cell))[1:]


def normalise_cell(parts: Iterable[str | Dice | Link]) -> Cell:
    """Merge adjacent text in `parts`, and strip leading and trailing whitespace."""
    merged: list[str | Dice | Link] = []
    text_run: list[str] = []
    for part in parts:
        if isinstance(part, str):
            text_run.append(part)
        else:
            merged += "".join(text_run), part
            text_run = []
    merged.append("".join(text_run).rstrip())
    merged[0] = str(merged[0]).lstrip()
    return tuple(part for part in merged if part)
