"""Read settings files: a YAML mapping of names to values, or a spreadsheet for one roster."""

from pathlib import Path, PurePath

from hackdsl.diagnostics import InputError, Report, RulesetError, Source, Span, quote_text
from hackdsl.model.definitions import LocatedString
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.files import read_settings_file
from hackdsl.model.reading import to_located_string
from hackdsl.model.sheet_files import is_spreadsheet
from hackdsl.syntax.nodes import Mapping, Node, Removal, Scalar, is_blank
from hackdsl.syntax.yaml_reader import read_yaml

_SETTINGS_HINT = "write one setting to a line, as in `skill: 3`"


class StructuredString(LocatedString):
    """The flow text of a list or mapping. `node` holds the spans of its elements."""

    node: Node


def read_settings_source(path: Path) -> Source:
    try:
        return read_settings_file(path)
    except RulesetError as error:
        raise InputError.from_diagnostics(error.diagnostics) from None


def read_settings(path: Path) -> list[tuple[LocatedString, LocatedString]]:
    return parse_settings(read_settings_source(path))


def parse_settings(source: Source) -> list[tuple[LocatedString, LocatedString]]:
    """Parse `source` to (name, value) pairs.

    A spreadsheet is one unparsed setting, named by its file stem.
    """
    if is_spreadsheet(source):
        start = Span(source, 0, 0)
        return [
            (LocatedString(PurePath(source.name).stem, start), LocatedString(source.text, start))
        ]
    report = Report()
    root = read_yaml(source, report)
    settings = []
    if isinstance(root, Mapping):
        for key, value, _ in root.entries.values():
            if is_blank(value) or isinstance(value, Removal):
                report.add_error(
                    "missing-value",
                    key.span,
                    f"{quote_text(key.text)} has no value",
                    _SETTINGS_HINT,
                )
            elif key.text.lower() != "hackdsl":
                settings.append((to_located_string(key), _to_setting_value(value)))
    elif root:
        report.add_error(
            "wrong-shape", root.span, "settings are `name: value` lines", _SETTINGS_HINT
        )
    if report.errors:
        raise InputError.from_diagnostics(report.errors)
    return settings


def parse_setting(source: Source, name: str) -> LocatedString:
    """Return the entry `name` of `source`, or the entire file if it has no such entry."""
    settings = parse_settings(source)
    for key, value in settings:
        if key.text.casefold() == name.casefold() or is_spreadsheet(source):
            return value
    return _to_setting_value(read_yaml(source, Report()) or Mapping(source.get_full_span(), {}))


def _to_setting_value(node: Node) -> LocatedString:
    if isinstance(node, Scalar):
        return to_located_string(node)
    value = StructuredString(format_flow_value(node), node.span)
    value.node = node
    return value
