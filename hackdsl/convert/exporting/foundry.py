"""Write tables as Foundry VTT RollTable documents."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from typing import Any

from hackdsl.convert.exporting.standalone_tables import (
    Dice,
    NestedRoll,
    StandaloneRow,
    StandaloneTable,
)
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import replace_control_characters

# The first stable build of each version, because Foundry rejects data from a newer build.
# RollTable and TableResult have the same schema in v13 and v14.
CORE_VERSIONS = {12: "12.324", 13: "13.341", 14: "14.359"}
_UNBOUNDED_RANGE_WIDTH = 10_000
# Foundry evaluates `[[1d6]]` and `@Macro[...]` wherever one text node contains the entire pattern.
_ENRICHER_START = re.compile(r"\[(?=\[|$)|(?:@|&amp;)(?=\w+\[)")


def export_roll_tables(
    tables: list[StandaloneTable], seed: str, version: int, log: ConversionLog
) -> str:
    """Return `tables` as JSON. `seed` makes the ids distinct from those of other rulesets."""
    writer = _RollTableWriter({table.name: table.title for table in tables}, seed, version, log)
    documents = [writer.build_document(table) for table in tables]
    return json.dumps(documents[0] if len(documents) == 1 else documents, indent=2) + "\n"


def _escape_html(text: str) -> str:
    escaped = _ENRICHER_START.sub(
        lambda match: f"<span>{match[0]}</span>",
        escape(replace_control_characters(text), quote=False),
    )
    return escaped.replace("\n", "<br>")


def _sanitise_label(title: str) -> str:
    """Return `title` as link text that is valid both as HTML (v12) and as plain text (v13)."""
    return re.sub(r"[][{}@<>]|&(?=#|\w+;)", "", title)


class _RollTableWriter:
    def __init__(self, titles: dict[str, str], seed: str, version: int, log: ConversionLog) -> None:
        self._titles, self._seed, self._version, self._log = titles, seed, version, log

    def _make_id(self, *names: object) -> str:
        return sha256(ascii((self._seed, *names)).encode()).hexdigest()[:16]

    def build_document(self, table: StandaloneTable) -> dict[str, Any]:
        if table.columns:
            self._log.record_loss("Foundry has no columns, so each row's are joined", table.name)
        row_ranges = list(self._iter_ranges(table))
        formula = table.formula
        if formula is None:
            low, high = (
                min(row_range[1] for row_range in row_ranges),
                max(row_range[2] for row_range in row_ranges),
            )
            formula = f"1d{high - low + 1}" + (f" {'+-'[low < 1]} {abs(low - 1)}" * (low != 1))
            if table.rows[0].ranges:
                self._log.record_loss("a table with no dice gets one die that spans it", table.name)
        results = [
            {"_id": self._make_id(table.name, index), **self._build_result(table, row)}
            | {"range": [low, high], "weight": high - low + 1, "drawn": False}
            for index, (row, low, high) in enumerate(row_ranges)
        ]
        return {
            "_id": self._make_id(table.name),
            "name": replace_control_characters(table.title),
            "description": "",
            "formula": formula,
            "replacement": True,
            "displayRoll": True,
            "results": results,
            "_stats": {"coreVersion": CORE_VERSIONS[self._version]},
        }

    def _iter_ranges(self, table: StandaloneTable) -> Iterator[tuple[StandaloneRow, int, int]]:
        """Yield (row, low, high) for each range, because a Foundry result has one closed range."""
        for row_number, row in enumerate(table.rows, 1):
            for low, high in row.ranges or ((row_number, row_number),):
                bound = low if high is None else high
                assert bound is not None
                margin = _UNBOUNDED_RANGE_WIDTH if table.formula else 0
                minimum, maximum = table.value_range or (bound - margin, bound + margin)
                yield (
                    row,
                    min(minimum, bound) if low is None else low,
                    max(maximum, bound) if high is None else high,
                )

    def _build_result(self, table: StandaloneTable, row: StandaloneRow) -> dict[str, Any]:
        is_v12 = self._version == 12
        match row.cells:
            case [["", NestedRoll(name), ""]] if not row.name:
                title, target = replace_control_characters(self._titles[name]), self._make_id(name)
                if is_v12:
                    link = {"documentCollection": "RollTable", "documentId": target}
                    return {"type": "document", "text": _sanitise_label(title), **link}
                link = {"description": "", "documentUuid": f"RollTable.{target}"}
                return {"type": "document", "name": title, **link}
        labels = [f"{column}: " for column in table.columns] or [""]
        cells = [
            "".join([self._format_segment(segment, table.name) for segment in cell])
            for cell in row.cells
        ]
        html = "<br>".join([label + cell for label, cell in zip(labels, cells, strict=True)])
        if not is_v12:
            return {
                "type": "text",
                "name": replace_control_characters(row.name),
                "description": html,
            }
        name = f"<strong>{_escape_html(row.name)}</strong>: " if row.name else ""
        return {"type": "text", "text": name + html}

    def _format_segment(self, segment: str | Dice | NestedRoll, table: str) -> str:
        if not isinstance(segment, NestedRoll):
            return _escape_html(segment) if isinstance(segment, str) else f"[[{segment.formula}]]"
        self._log.record_loss("a roll inside a row's text becomes a link to click", table)
        label = _sanitise_label(self._titles[segment.table]) or segment.table
        return f"@UUID[RollTable.{self._make_id(segment.table)}]{{{_escape_html(label)}}}"
