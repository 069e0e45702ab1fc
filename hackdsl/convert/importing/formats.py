"""Detect a file's format and import its tables."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from hackdsl import limits
from hackdsl.api.rulesets import loads
from hackdsl.convert.importing.datasworn import is_package, read_datasworn
from hackdsl.convert.importing.delimited import read_delimited
from hackdsl.convert.importing.foundry import read_foundry
from hackdsl.convert.importing.json_data import parse_json_documents
from hackdsl.convert.importing.linking import LinkResolver, assign_table_names
from hackdsl.convert.importing.repair import repair_table
from hackdsl.convert.importing.tables import Document, Table
from hackdsl.convert.importing.yaml_writer import format_ruleset
from hackdsl.convert.results import ConversionLog, Converted
from hackdsl.diagnostics import (
    HackdslError,
    InputError,
    LimitError,
    Source,
    Span,
    format_list,
    quote_text,
)
from hackdsl.model.files import decode_source, read_settings_file, read_source

FORMATS = ("markdown", "csv", "tsv", "foundry", "datasworn")
_SUFFIXES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')
_MARKDOWN = re.compile(r"^(?:[ |:]*+-[- |:]*+(?<=[-| :])$|#+ )", re.MULTILINE)
_LIST = re.compile(r"^1[.)] ", re.MULTILINE)
_RANGE_ROW = re.compile(r"^[0-9]+ ?[-–—] ?[0-9]", re.MULTILINE)
_FENCED = re.compile(r"```\w*(\n[^`]*+)```\s*")
_EXPORT_STAMP = re.compile(
    r'(?:"?# ?(?:(?:exported|generated|created|downloaded|saved|(?:last )?(?:updated|modified))'
    r"(?::| (?:on|at|by|from|with)\b| \d)|(?:export date|source|date|version|author):).*\n)+",
    re.IGNORECASE,
)
_STDIN = Path("-")
_SELECTION_HINT = "`--list` names the tables, and `--table NAME` or `--table 'part*'` picks some"


def import_tables(
    path: str | Path, format: str | None = None, *, tables: Sequence[str] = ()
) -> Converted:
    """Import the tables in `path` as the YAML of a ruleset. The path `-` is standard input.

    `format` is markdown, csv, tsv, foundry or datasworn; by default it is detected from the file's
    name or content. `tables` selects tables by name or title, with `*` as a wildcard, together with
    all the tables that they roll on.
    """
    log = ConversionLog()
    document = _read_document(Path(path), format, log)
    links = LinkResolver(document.tables)
    selected_tables = links.select_tables(tables) if tables else document.tables
    node_count = sum(len(table.rows) * 2 * (1 + len(table.columns)) for table in selected_tables)
    _check_size(limits.YAML_NODES, node_count, selected_tables)
    for table in selected_tables:
        if table.error:
            raise table.error
        repair_table(table)
    nonempty_tables = [table for table in selected_tables if table.rows]
    title = document.title or (
        nonempty_tables[0].title if len(nonempty_tables) == 1 else _make_title(Path(path))
    )
    text = format_ruleset(title, document.credit, nonempty_tables, LinkResolver(nonempty_tables))
    for table in selected_tables:
        if not table.rows:
            table.record_loss("tables with no row that can come up are left out")
        log.extend(table.log)
    if not nonempty_tables:
        raise _make_no_tables_error(Path(path), log)
    _check_size(limits.RULESET_BYTES, len(text.encode()), nonempty_tables)
    try:
        loads(text)
    except HackdslError as error:
        error_class = LimitError if error.code == "limit" else InputError
        message = f"these tables do not make a ruleset: {error.message}"
        raise error_class(error.code, message, hint=_SELECTION_HINT) from None
    return Converted(text, log.get_diagnostics())


def list_tables(path: str | Path, format: str | None = None) -> list[tuple[str, str, int]]:
    """Return the generated name, the title and the row count of each table in `path`."""
    tables = _read_document(Path(path), format, ConversionLog()).tables
    return [(table.name, table.title, len(table.rows)) for table in tables]


def _make_title(path: Path) -> str:
    text = re.sub(r"[-_\s]+", " ", path.stem).strip() or "tables"
    return text[0].upper() + text[1:]


def _read_document(path: Path, format: str | None, log: ConversionLog) -> Document:
    if format not in (None, *FORMATS):
        message = f"the formats are {format_list(FORMATS, 'and')}, not {quote_text(str(format))}"
        raise InputError("bad-value", message)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".docx", ".pdf") and not format:
        message = f"{path} is not in a format that can be imported"
        raise InputError("unreadable", message, hint="save its tables as CSV or Markdown")
    if path == _STDIN:
        data = sys.stdin.buffer.read(limits.IMPORT_BYTES.maximum + 1) if sys.stdin else b""
        source = decode_source("<stdin>", data, limits.IMPORT_BYTES)
    elif path.suffix.lower() in (".csv", ".tsv"):
        source = read_settings_file(path)
    else:
        source = read_source(path, limits.IMPORT_BYTES)
    # Text copied from a chat or a wiki often comes inside a code fence.
    if fenced := _FENCED.fullmatch(source.text):
        source = Source(source.name, fenced[1])
    if stamp := _EXPORT_STAMP.match(source.text):
        # Its line breaks stay, so that line numbers are unchanged.
        source = Source(source.name, "\n" * stamp[0].count("\n") + source.text[stamp.end() :])
        log.record_loss("the comment on where the file came from is left out")
    format = format or _detect_format(path, source)
    if format in ("markdown", "csv", "tsv"):
        limits.TEXT_IMPORT_BYTES.check(len(source.text), Source(source.name, "").get_full_span())
    if format == "markdown":
        # Only this reader needs a library that is slow to import.
        from hackdsl.convert.importing.markdown import read_markdown

        document = read_markdown(source, _make_title(path), log)
    elif format in ("csv", "tsv"):
        document = read_delimited(source, _make_title(path), "\t" if format == "tsv" else ",", log)
    else:
        json_documents = parse_json_documents(source) or [None]
        if format == "datasworn" or (format == "json" and is_package(json_documents[0])):
            document = read_datasworn(json_documents[0], log)
        else:
            document = read_foundry(json_documents, _make_title(path), log)
    if not document.tables:
        raise _make_no_tables_error(path, log)
    assign_table_names(document.tables)
    return document


def _detect_format(path: Path, source: Source) -> str:
    if format := _SUFFIXES.get(path.suffix.lower()):
        return format
    if _JSON.match(source.text):
        return "json"
    if re.search("^hackdsl:", source.text, re.MULTILINE):
        message = f"{path} is a ruleset already"
        raise InputError("nothing-to-import", message, hint="`hackdsl export` converts a ruleset")
    is_list = _LIST.search(source.text) and not _RANGE_ROW.search(source.text)
    return "markdown" if is_list or _MARKDOWN.search(source.text) else "csv"


def _make_no_tables_error(path: Path, log: ConversionLog) -> InputError:
    hint = (
        "hackdsl reads Markdown tables, CSV, TSV, Foundry roll tables and Datasworn oracles; "
        "`--from` says which this is"
    )
    start = Span(Source("<stdin>" if path == _STDIN else str(path), ""), 0, 0)
    error = InputError("nothing-to-import", "no table was found in this file", start, hint)
    error.diagnostics += [
        diagnostic for diagnostic in log.get_diagnostics() if diagnostic.severity == "warning"
    ]
    return error


def _check_size(limit: limits.Limit, size: int, tables: list[Table]) -> None:
    if size > limit.maximum:
        is_plural = len(tables) > 1
        subject = f"these {len(tables):,} tables" if is_plural else "this table"
        message = (
            f"as a ruleset, {subject} would be past the limit of "
            f"{limit.maximum:,} {limit.description}"
        )
        raise LimitError("limit", message, hint=_SELECTION_HINT if is_plural else "split the table")
