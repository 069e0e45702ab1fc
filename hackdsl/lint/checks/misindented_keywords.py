"""Find format keywords that wrong indentation has turned into definition names."""

import re
from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, Report, Source, quote_text
from hackdsl.lint.model_walk import SourceFilter, make_root_source_filter
from hackdsl.model.definitions import Document
from hackdsl.model.schema import Schema, load_ruleset_schema
from hackdsl.syntax.expressions import parse_source
from hackdsl.syntax.nodes import Entry, Mapping, Scalar

# These definitions have a scalar shorthand, so a stray line among them is not a schema error.
_SECTIONS = {
    "cases": "case", "items": "item", "outcomes": "outcome", "vars": "var", "inputs": "input",
    "functions": "function", "args": "arg",
}  # fmt: skip
_TEXT_KEYWORDS = ("say", "help", "explain", "ask")
# Sections whose names appear in expressions, where a reference shows that a name is intended.
_REFERENCED_SECTIONS = ("outcomes", "vars", "inputs", "functions", "args")


def find_misindented_keywords(
    document: Document, source_filter: SourceFilter | None = None
) -> Iterator[Diagnostic]:
    return _check_mapping(
        document.merged,
        load_ruleset_schema(),
        None,
        source_filter or make_root_source_filter(document),
    )


def _check_mapping(
    rule: Mapping, schema: Schema, parent_key: Scalar | None, source_filter: SourceFilter
) -> Iterator[Diagnostic]:
    for keyword, (_, section, _) in rule.entries.items():
        if not isinstance(section, Mapping):
            continue
        item_schema = schema.get("properties", {}).get(keyword, {}).get("additionalProperties")
        if not item_schema or "properties" not in item_schema:
            continue
        for entry in section.entries.values() if keyword in _SECTIONS else ():
            name, suggestions = entry.key.text, []
            is_keyword = name in item_schema["properties"] or name in schema["properties"]
            previous_entry = _find_previous_sibling(entry, section) if is_keyword else None
            if previous_entry is None:
                continue
            if name in item_schema["properties"] and _can_accept_keyword(previous_entry, entry.key):
                suggestions.append(f"indent it under {quote_text(previous_entry.key.text)}")
            # At the top level, only outcomes: a keyword such as `score` is a likely name for a var.
            is_missing_keyword = name in schema["properties"] and name not in rule.entries
            if is_missing_keyword and (parent_key or keyword == "outcomes"):
                owner = quote_text(parent_key.text) if parent_key else "the ruleset"
                suggestions.append(f"line it up with `{keyword}`, as part of {owner}")
            if (
                suggestions
                and source_filter(entry.key.span.source)
                and _is_misindented(entry, keyword)
            ):
                message = f"indented like this, `{name}` is the name of a new {_SECTIONS[keyword]}"
                yield Diagnostic(
                    "misindented", message, entry.key.span, ", or ".join(suggestions), "warning"
                )
        for key, child, _ in section.entries.values():
            if isinstance(child, Mapping):
                yield from _check_mapping(child, item_schema, key, source_filter)


def _get_shorthand_value(entry: Entry) -> Scalar | None:
    """Return the scalar of a definition in shorthand form, or None."""
    if not isinstance(entry.value, Mapping) or len(entry.value.entries) != 1:
        return None
    [(key, value, _)] = entry.value.entries.values()
    return value if isinstance(value, Scalar) and key.span == value.span else None


def _find_previous_sibling(entry: Entry, section: Mapping) -> Entry | None:
    """Return the entry written above `entry` in its file. Merging reorders a variant's entries."""
    source, start, _ = entry.key.span
    indent = entry.key.span.column - 1
    for line in reversed(source.text[: start - indent].splitlines()):
        content = line.lstrip(" ")
        if content[:1] not in ("", "#") and len(line) - len(content) <= indent:
            name = content.partition(":")[0].strip("\"' ")
            return section.entries.get(name) if len(line) - len(content) == indent else None
    return None


def _can_accept_keyword(entry: Entry, keyword: Scalar) -> bool:
    """Return whether the file of `keyword` leaves room for it in the definition `entry`."""
    if not isinstance(entry.value, Mapping):
        return False
    values = entry.value.get(keyword.text), _get_shorthand_value(entry)
    return not any(value and value.span.source is keyword.span.source for value in values)


def _is_misindented(entry: Entry, section: str) -> bool:
    name, value = entry.key.text, _get_shorthand_value(entry)
    if value is None or entry.key.span.source.get_line(entry.key.span.line).strip().find(name):
        return False
    if name not in _TEXT_KEYWORDS:
        # Text that is not an expression, under `go` or `refuse`, indicates a case with that name.
        parse_source(Source("", value.text), report := Report())
        if report.errors:
            return False
    code = re.sub(r"(?m)(?:#|\b(?:about|help|explain|ask|title):).*", "", value.span.source.text)
    # Only the placeholders in `say` text can reference a name.
    code = re.sub(
        r"(?m)\bsay:(.*)", lambda match: " ".join(re.findall(r"\{[^{}]*", match[1])), code
    )
    return section not in _REFERENCED_SECTIONS or not re.search(rf"\b{name}\b(?!:)", code)
