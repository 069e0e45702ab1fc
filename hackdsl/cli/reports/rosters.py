"""Print a roster as a table."""

from hackdsl.cli.formatting import JsonObject, format_label
from hackdsl.cli.layout import echo_columns, format_headings


def echo_roster(roster: JsonObject, indent: str = "  ") -> None:
    title = format_label(roster["name"], roster["title"]) + " (secret)" * roster["secret"]
    columns = [column["name"] for column in roster["columns"]]
    rows = [
        [name, *(cells[column] for column in columns)] for name, cells in roster["rows"].items()
    ]
    echo_columns([format_headings(title, *columns), *rows], indent=indent)
