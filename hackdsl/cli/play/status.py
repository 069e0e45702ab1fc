"""Print a view's vars: scalars and clocks on one line, and per-row vars as tables."""

import re
from fractions import Fraction

from hackdsl.cli.formatting import JsonObject, format_json_value, format_label
from hackdsl.cli.layout import echo_columns, format_headings, get_line_width, measure_width
from hackdsl.cli.output import StyledText, TextSegment, TextStyle, echo, to_unstyled_text
from hackdsl.values import format_value

_MAX_CLOCK_SEGMENTS = 12
_SEPARATOR = StyledText(" · ", "faint")
_ACTING_MARKER = "→ "


class StatusPrinter:
    """Prints the first view in full, and then only what has changed."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}  # The last text of each scalar, by label.
        self._rows: dict[tuple[str, ...], list[str]] = {}  # Keyed by row name and headings.
        self._turn_order: list[str] = []

    def echo_changes(self, view: JsonObject) -> None:
        visible_vars = {
            format_label(name, var.get("title")) + " (secret)" * ("secret" in var): var
            for name, var in view["vars"].items()
            if var.get("show", True) and var["value"] is not None
        }
        if "tracker" in view:
            self._echo_tracker(view, visible_vars)
        bounded_vars = (var for var in visible_vars.values() if {"range", "ranges"} & var.keys())
        for rows in filter(None, dict.fromkeys(map(_get_row_names, bounded_vars))):
            labels = [label for label, var in visible_vars.items() if _get_row_names(var) == rows]
            columns = [visible_vars.pop(label) for label in labels]
            cells = {row: [_format_row_value(var, row) for var in columns] for row in rows}
            self._echo_table(labels, cells, {})
        self._echo_scalars(visible_vars)

    def _echo_tracker(self, view: JsonObject, visible_vars: JsonObject) -> None:
        """Print the turn order with the per-creature vars, which leave `visible_vars`."""
        names = [entry["name"] for entry in view["tracker"]]
        columns: JsonObject = {}
        effects: JsonObject = {}
        for label, var in list(visible_vars.items()):
            is_per_creature = isinstance(var["value"], dict) and {*names} >= {*var["value"]}
            if is_per_creature or var["value"] == names:
                del visible_vars[label]
            if is_per_creature:
                (effects if "effect" in var else columns)[label] = var
        cells: dict[str, list[str]] = {}
        name_cells: dict[str, StyledText] = {}
        for name, entry in zip(names, view["tracker"], strict=True):
            numbers = {label: var["value"].get(name) for label, var in effects.items()}
            conditions = ["fallen"] * entry["fallen"] + [
                label if number == 1 else f"{label} {number}"
                for label, number in numbers.items()
                if number
            ]
            cells[name] = [_format_row_value(var, name) for var in columns.values()]
            cells[name].append(", ".join(conditions))
            name_cells[name] = (
                StyledText(_ACTING_MARKER + name, "strong")
                if name == view.get("acting")
                else StyledText(f"  {name}", "faint" if entry["fallen"] else "plain")
            )
        if names != self._turn_order:
            self._turn_order, self._rows = names, {}
        self._echo_table(list(columns), cells, name_cells)

    def _echo_table(
        self, headings: list[str], cells: dict[str, list[str]], name_cells: dict[str, StyledText]
    ) -> None:
        body: list[list[TextSegment]] = []
        for name, texts in cells.items():
            if self._rows.get(key := (name, *headings)) != texts:
                self._rows[key] = texts
                name_cell = name_cells.get(name, StyledText(name, "plain"))
                body.append([name_cell, *(name_cell._replace(text=text) for text in texts)])
        if body:
            echo_columns([format_headings("", *headings), *body] if headings else body)

    def _echo_scalars(self, visible_vars: JsonObject) -> None:
        texts = {label: _format_var(var) for label, var in visible_vars.items()}
        # A secret may have left the view with its seat, so only a public var is reported as empty.
        emptied = {label: "none" for label in self._texts if not label.endswith(" (secret)")}
        changed = [pair for pair in (emptied | texts).items() if pair not in self._texts.items()]
        self._texts = texts
        line: list[TextSegment] = []
        for label, text in changed:
            style: TextStyle = "secret" if "secret" in visible_vars.get(label, ()) else "faint"
            segments: list[TextSegment] = [StyledText(f"{label}: ", style), text]
            width = measure_width(to_unstyled_text(*line, _SEPARATOR, *segments))
            if line and width > get_line_width():
                echo(*line)
                line = []
            line += [_SEPARATOR, *segments] if line else segments
        if line:
            echo(*line)


def _get_row_names(var: JsonObject) -> tuple[str, ...]:
    return tuple(var["value"]) if isinstance(var["value"], dict) and "effect" not in var else ()


def _format_row_value(var: JsonObject, row: str) -> str:
    if row not in var["value"]:
        return ""
    value, bounds = var["value"][row], var["ranges"][row] if "ranges" in var else var.get("range")
    is_fraction = isinstance(value, str) and re.fullmatch(r"-?\d+/[1-9]\d*", value)
    text = format_value(Fraction(value)) if is_fraction else format_json_value(value)
    return _format_var({"value": value, "text": text, "range": bounds})


def _format_var(var: JsonObject) -> str:
    value, text = var["value"], var["text"] or "nothing"
    match value, var.get("range"):
        case bool(), _:
            return "yes" if value else "no"
        case dict(), _ if {type(entry_value) for entry_value in value.values()} == {bool}:
            return (
                ", ".join(entry_name for entry_name, is_true in value.items() if is_true) or "none"
            )
        case int(), [int(minimum), int(maximum)] if (
            0 <= minimum <= value <= maximum <= _MAX_CLOCK_SEGMENTS
        ):
            return f"{'●' * value}{'○' * (maximum - value)} {value}/{maximum}".strip()
        case int() | str(), [int(minimum), int(maximum)] if minimum >= 0:
            return f"{text} of {maximum}" if "/" in text else f"{text}/{maximum}"
    return str(text)
