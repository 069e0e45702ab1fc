"""Build a scene's seats. `each` creates one seat per row of a table."""

from collections.abc import Iterator, Mapping

from hackdsl.diagnostics import quote_text
from hackdsl.model.definitions import GM, Seat, Table
from hackdsl.model.reading import Fields

DEFAULT_SEAT = "player"


def build_seats(scene: Fields, tables: Mapping[str, Table]) -> dict[str, Seat]:
    seats: dict[str, Seat] = {}
    for entry in scene.read_entries("seats"):
        for name, seat in _expand_seat(scene.reader.get_fields(entry), tables):
            if seat.table and name.lower() == GM:
                message = f"the row {quote_text(name)} of {quote_text(seat.table)} cannot be a seat"
                hint = "`gm` is the GM's own seat: give the row another name"
                scene.report.add_error("bad-name", seat.span, message, hint)
            elif name in seats:
                message = f"two seats are called {quote_text(name)}"
                row_seat = seat if seat.table else seats[name]
                hint = f"rename the row in {quote_text(row_seat.table or '')}"
                scene.report.add_error("duplicate-key", row_seat.span, message, hint)
            elif name != GM:
                seats[name] = seat
    return seats or {DEFAULT_SEAT: Seat(scene.span, DEFAULT_SEAT)}


def _expand_seat(fields: Fields, tables: Mapping[str, Table]) -> Iterator[tuple[str, Seat]]:
    side_name, each = fields.read_string("side"), fields.read_string("each")
    side = side_name.text if side_name else fields.name
    table = tables.get(each.text) if each else None
    if each and table and not any(row.ranges for row in table.rows):
        fields.reader.budget.charge_work(len(table.rows))
        yield from ((row.key.text, Seat(row.key.span, side, each.text)) for row in table.rows)
        return
    if each and table:
        message = f"the rows of {quote_text(each.text)} are numbers, and a seat needs a name"
        fields.report.add_error("bad-value", each.span, message, "give each row a name")
    elif each:
        fields.report_unknown_table(each, tables, "write just a table's name")
    yield fields.name, Seat(fields.span, side)
