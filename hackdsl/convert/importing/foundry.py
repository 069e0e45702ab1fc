"""Read Foundry VTT RollTable documents, from the oldest versions to v14."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise
from typing import Any

from hackdsl import limits
from hackdsl.convert.importing.json_data import get_field, parse_integer
from hackdsl.convert.importing.notation import parse_foundry_roll
from hackdsl.convert.importing.tables import (
    IMAGES_OMITTED,
    Cell,
    Dice,
    Document,
    Link,
    Row,
    Table,
    get_cell_text,
    join_cells,
    normalise_cell,
)
from hackdsl.convert.results import ConversionLog
from hackdsl.diagnostics import quote_text
from hackdsl.syntax.foundry_dice import ROLL_COMMAND

_ENRICHER = re.compile(
    r"(?:\[\[(?P<roll>(?:[^\[\]]|\[[^\[\]]*\]){1,200}?)\]\]"
    r"|[@&](?P<kind>\w{1,30})\[(?P<target>(?:[^\[\]]|\[[^\[\]]*\]){1,300}+)\])(?:\{(?P<label>[^{}]*)\})?"
)
_ROLL_INSTRUCTION = re.compile(r"\brolls?(?: an?| another)?\W*$", re.IGNORECASE)
_ID = re.compile(r"(?=[a-z]*[0-9]|.+[A-Z].*[A-Z])[A-Za-z0-9]{16}")
_LINE_BREAKS = re.compile("[\r\n]+")
_BLOCK_TAGS = {"p", "div", "li", "tr", "ul", "ol", "table", "blockquote", "section", "hr"}
_BLOCK_TAGS |= {f"h{level}" for level in range(1, 7)}


def read_foundry(documents: list[Any], stem: str, log: ConversionLog) -> Document:
    tables = []
    for document in (
        entry for root in documents for entry in (root if isinstance(root, list) else [root])
    ):
        if isinstance(document, dict) and isinstance(document.get("results"), list):
            tables.append(_read_table(document, stem))
        else:
            name = get_field(document, "name", str) or "one with no name"
            log.record_loss("documents that are not roll tables are left out", name)
    return Document(None, tables)


def _read_table(data: dict[str, Any], stem: str) -> Table:
    table = Table(get_field(data, "name", str).strip() or stem, rerolls_gaps=True)
    table.ids = [id for id in (get_field(data, "_id", str), f"name {table.title}") if id]
    if description := get_cell_text(
        _CellHtmlParser(table).parse_cell(get_field(data, "description", str))
    ):
        table.comments.append(description)
    if data.get("replacement") is False:
        table.record_loss("results are no longer used up once drawn")
    formula = str(data.get("formula") or "").strip()
    total_weight = 0
    for result in data["results"]:
        cell = _read_result(result, table)
        bounds = [parse_integer(bound) for bound in get_field(result, "range", list)]
        if not formula:
            # Without a formula, Foundry derives both the ranges and the dice from the weights.
            weight = parse_integer(result.get("weight")) if isinstance(result, dict) else None
            bounds = [
                total_weight + 1,
                total_weight := total_weight + max(1, 1 if weight is None else weight),
            ]
        match bounds:
            case [int(low), int(high)] if low <= high:
                table.rows.append(Row(((low, high),), "", (cell,)))
            case _:
                table.add_unreachable_row("no range", [cell])
    table.roll = parse_foundry_roll(formula or f"1d{total_weight}")
    if table.roll is None and table.rows:
        message = (
            f"the formula {quote_text(formula)} of {quote_text(table.title)} "
            "cannot be translated, so the "
            "table can be looked up, but not rolled"
        )
        table.log.warn("bad-dice", message, hint="give it a line such as `roll: 1d20`")
        table.comments.append(f"Foundry's formula: {formula}")
    _merge_overlaps(table)
    return table


def _merge_overlaps(table: Table) -> None:
    """Merge overlapping rows, because Foundry returns every result that covers the roll."""
    boundaries: dict[int, list[int]] = {}
    for row_index, row in enumerate(table.rows):
        low, high = row.ranges[0]
        assert low is not None and high is not None
        boundaries.setdefault(low, []).append(row_index)
        boundaries.setdefault(high + 1, []).append(row_index)
    rows, size = [], 0
    active_rows: set[int] = set()
    for low, end in pairwise(sorted(boundaries)):
        active_rows ^= set(boundaries[low])
        if active_rows:
            size += len(active_rows)
            limits.RULESET_BYTES.check(size)
            cell = join_cells(
                (table.rows[row_index].cells[0] for row_index in sorted(active_rows)), "; "
            )
            rows.append(Row(((low, end - 1),), "", (cell,)))
        if len(active_rows) > 1:
            table.record_loss("results that overlap all come up, so they are joined in one row")
    table.rows = rows


def _read_result(result: object, table: Table) -> Cell:
    if not isinstance(result, dict):
        return (str(result),)
    name = get_field(result, "name", str).strip()
    text = _CellHtmlParser(table).parse_cell(
        get_field(result, "description", str) or get_field(result, "text", str)
    )
    if result.get("drawn") is True:
        table.record_loss("results that were already drawn can come up again")
    image = get_field(result, "img", str)
    if image and not image.startswith("icons/svg/d20"):
        table.record_loss(IMAGES_OMITTED)
    if result.get("type", 0) in (0, "0", "text"):
        return join_cells([(name,), text] if name != get_cell_text(text) else [text], ": ")
    path = get_field(result, "documentUuid", str).split(".")
    kind = get_field(result, "documentCollection", str) or get_field(result, "collection", str)
    id = path[-1] or get_field(result, "documentId", str) or get_field(result, "resultId", str)
    label = name or get_cell_text(text) or id
    # Before v13, a compendium result does not specify its document type.
    name_ids = [f"name {label}"] if "RollTable" in (kind, *path) else []
    return join_cells([(Link((id, *name_ids), label),), text if name else ()], ": ")


class _CellHtmlParser(HTMLParser):
    """Extracts the text of an HTML field, parsing Foundry's inline rolls and links."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._parts: list[str | Dice | Link] = []
        self._is_hidden = False
        self._is_line_start = True

    def parse_cell(self, html: str) -> Cell:
        # `HTMLParser` fails on a marked section, which browsers do not parse as one.
        self.feed(html.replace("<![", "&lt;!["))
        self.close()
        return normalise_cell(self._parts)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_hidden = tag in ("script", "style")
        if tag == "br" or (tag in _BLOCK_TAGS and not self._is_line_start):
            self._parts.append("\n")
            self._is_line_start = True
        elif tag in ("td", "th") and not self._is_line_start:
            self._parts.append(" | ")
        elif tag == "img":
            self._table.record_loss(IMAGES_OMITTED)
        elif tag not in _BLOCK_TAGS and (attrs or tag != "span"):
            self._table.record_loss("bold, italics, web links and other HTML are left out")

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        if tag in _BLOCK_TAGS:
            self.handle_starttag(tag, [])

    def handle_data(self, data: str) -> None:
        text = " ".join(_LINE_BREAKS.split(data))
        if not self._is_hidden and not (self._is_line_start and text.isspace()):
            self._parts += self._parse_enrichers(text)
            self._is_line_start = False

    def _parse_enrichers(self, text: str) -> Iterator[str | Dice | Link]:
        offset = 0
        for match in _ENRICHER.finditer(text):
            preceding_text, offset = text[offset : match.start()], match.end()
            yield preceding_text
            if match["target"]:
                yield _parse_link(match["kind"], match["target"], match["label"])
            else:
                is_entire_text = match[0] == text.strip()
                yield from self._parse_inline_roll(
                    match["roll"], match["label"], preceding_text, is_entire_text
                )
        yield text[offset:]

    def _parse_inline_roll(
        self, roll_text: str, label: str | None, preceding_text: str, is_entire_text: bool
    ) -> Iterator[str | Dice]:
        formula, _, flavour = roll_text.partition("#")
        # A `/roll` is a button. Its label, or its dice as in "roll 1d4", are literal text.
        is_button = ROLL_COMMAND.match(formula)
        is_text = is_button and (label or _ROLL_INSTRUCTION.search(preceding_text[-30:]))
        if not is_text and (dice := parse_foundry_roll(formula)):
            caption = label or (flavour.strip() if is_entire_text else "")
            yield from (Dice(dice), f" {caption}" if caption else "")
        else:
            self._table.record_loss("buttons, and inline rolls that cannot be read, stay as text")
            yield label or _format_options(ROLL_COMMAND.sub("", formula).removeprefix("/"))


def _parse_link(kind: str, target: str, label: str | None) -> str | Link:
    """Parse a link such as `@UUID[Item.id]`, `@Item[Axe]` or a system-specific `@Check[dex]`."""
    path = (target.partition(" ")[0] if kind == "Embed" else target).partition("#")[0].split(".")
    if not label and _ID.fullmatch(path[-1]):
        label = f"(a linked {path[-2] if len(path) > 1 else kind})"
    elif not label:
        text = _format_options(path[-1] if kind in ("UUID", "Compendium") else target)
        label = f"{text} {kind.lower()}" if kind in ("Check", "Damage", "Template") else text
    return Link((path[-1], f"name {target}" * (kind == "RollTable")), label)


def _format_options(options: str) -> str:
    """Format `save ability=dex dc=15` as `save dex DC 15`, and `2d6[fire]` as `2d6 fire`."""
    text = re.sub(r"\b(\w+)[=:](?=\w)", lambda match: "DC " * (match[1].lower() == "dc"), options)
    return " ".join(re.sub(r"[][|]", " ", text).split())
