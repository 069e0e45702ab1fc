"""Build a YAML mapping from its keys and values, reporting the mistakes that YAML would accept."""

import re

from hackdsl.diagnostics import Report
from hackdsl.syntax import yaml_errors
from hackdsl.syntax.nodes import Entry, InvalidNode, Mapping, Node, Removal, Scalar, Sequence

NULLS = ("null", "Null", "NULL", "~")

_COLON = re.compile(r"\s*:")


def populate_mapping(mapping: Mapping, pairs: list[tuple[Node, Node]], report: Report) -> Mapping:
    entries = mapping.entries
    explicit_keys: dict[str, Scalar] = {}
    last_entry = None
    for key, value in pairs:
        if mapping.flow and not value.span.text and not _has_colon_after(key):
            if last_entry and isinstance(last_entry.value, Scalar):
                last_entry = entries[last_entry.key.text] = last_entry._replace(
                    value=_join_split_scalar(last_entry.value, key)
                )
                continue
            mapping.has_bare_key = True
        if not isinstance(key, Scalar):
            if not isinstance(key, InvalidNode) and not mapping.has_bare_key:
                message = "YAML takes this key as a list or a mapping"
                report.add_error("needs-quotes", key.span, message, yaml_errors.QUOTE_HINT)
        elif key.text == "<<" and key.style == "plain":
            _merge_into(entries, value, report)
        elif key.text in explicit_keys:
            yaml_errors.report_duplicate(key, explicit_keys[key.text], report)
        else:
            yaml_errors.check_indent(key)
            if isinstance(value, Scalar) and value.style == "plain" and value.text in NULLS:
                value = Removal(value.span)
            explicit_keys[key.text] = key
            last_entry = entries[key.text] = Entry(key, value)
    return mapping


def _has_colon_after(key: Node) -> bool:
    return bool(_COLON.match(key.span.source.text, key.span.end))


def _merge_into(entries: dict[str, Entry], merge_source: Node, report: Report) -> None:
    for other in merge_source.items if isinstance(merge_source, Sequence) else [merge_source]:
        if isinstance(other, Mapping):
            for name, entry in other.entries.items():
                entries.setdefault(name, entry)
        else:
            message = "`<<` copies a mapping, and this is not one"
            report.add_error("yaml-syntax", other.span, message)


def _join_split_scalar(value: Scalar, continuation: Node) -> Scalar:
    """Extend the span of `value` over `continuation`, which follows a comma.

    The text is not joined, since more continuations may follow.
    """
    return Scalar(value.span._replace(end=continuation.span.end), value.text, "split")
