"""Report schema violations."""

import re
from collections.abc import Iterable
from itertools import islice

from hackdsl.diagnostics import Report, format_list, quote_text, suggest_spelling
from hackdsl.model.schema import Schema
from hackdsl.syntax.nodes import Mapping, Node, Scalar, Sequence
from hackdsl.syntax.yaml_errors import QUOTE_HINT

# Detailed errors are slow to build, and more than this many are not useful.
MAX_DETAILED_ERRORS = 100
_ASSIGNMENT = re.compile(r"([\w\[\].]{1,40}) *([-+]?)= *([^=]{1,60})")

# Other formats' equivalents of hackdsl keywords, which edit distance would not match.
_SYNONYMS = {
    "if": "when", "condition": "when", "goto": "go", "next": "go", "text": "say", "print": "say",
    "name": "title", "description": "about", "author": "credit", "players": "seats",
    "variables": "vars", "choices": "actions", "min": "range", "max": "range", "hidden": "secret",
}  # fmt: skip


def report_schema_errors(node: Node, schema: Schema, owner: str, report: Report) -> None:
    """Report the violations of `node` itself. Its children are validated separately."""
    # Imported lazily: the import takes longer than loading a valid ruleset.
    from jsonschema import Draft7Validator

    shallow_schema: Schema = {"type": schema["type"]}
    instance: object = node.text if isinstance(node, Scalar) else []
    keys: dict[str, Scalar] = {}
    if isinstance(node, Mapping):
        instance = keys = {name.lower(): entry.key for name, entry in node.entries.items()}
        if "properties" in schema:
            shallow_schema["propertyNames"] = {"enum": list(schema["properties"])}
    for error in islice(Draft7Validator(shallow_schema).iter_errors(instance), MAX_DETAILED_ERRORS):
        if "propertyNames" in error.schema_path:
            _report_unknown_keyword(keys[str(error.instance)], schema["properties"], owner, report)
        else:
            _report_wrong_shape(node, schema, owner, report)


def suggest_name(name: str, candidates: Iterable[str], report: Report) -> str | None:
    return suggest_spelling(name, candidates) if len(report) < MAX_DETAILED_ERRORS else None


def correct_keyword(key: str, candidates: Iterable[str]) -> str | None:
    """Return the keyword in `candidates` of which `key` is a close misspelling, if any."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(key.lower(), list(candidates), n=1, cutoff=0.8)), None)


def report_unquoted_bracket(node: Node, report: Report) -> None:
    message = f"YAML takes the {quote_text(node.span.text[:1])} that starts this text as a bracket"
    report.add_error("needs-quotes", node.span, message, QUOTE_HINT)


def _report_unknown_keyword(key: Scalar, properties: Schema, owner: str, report: Report) -> None:
    synonym = _SYNONYMS.get(key.text.lower())
    hint = suggest_name(synonym if synonym in properties else key.text, properties, report)
    if key.text == "go" and "win" in properties:
        hint = "an outcome ends the game; to go on, make it a state"
    if key.text in ("set", "say", "go") and "value" in properties:
        hint = "a function only gives a value; to do more, make it a named step"
    if hint is None and "functions" in properties:
        hint = "put it under its section, such as `inputs:`, `vars:` or `functions:`"
    if ":" in key.text:
        hint = "put a space after the colon"
    message = f"{quote_text(key.text)} does not belong in {owner}"
    report.add_error(
        "unknown-word", key.span, message, hint or f"it may hold {format_list(properties)}"
    )


def _report_wrong_shape(node: Node, schema: Schema, owner: str, report: Report) -> None:
    hint = None
    if "object" not in schema["type"]:
        accepts_list = "array" in schema["type"]
        if isinstance(node, Sequence | Mapping) and node.flow and not accepts_list:
            may_be_text = isinstance(node, Sequence) or node.has_bare_key
            hint = f"if this is text, {QUOTE_HINT}" if may_be_text else None
        elif isinstance(node, Mapping):
            hint = f"if this is text with a colon in it, {QUOTE_HINT}"
        expected = "a value or a list of them" if accepts_list else "a single value"
    else:
        expected = "`name: value` lines"
        if "properties" in schema:
            hint = f"it may hold {format_list(schema['properties'])}"
        elif isinstance(node, Sequence):
            hint = "give each a name in place of its dash, as in `first: ...`"
        if isinstance(node, Scalar) and ":" in node.text:
            hint = "put a space after the colon"
        elif isinstance(node, Scalar) and (assignment := _ASSIGNMENT.fullmatch(node.text)):
            name, sign, value = assignment.groups()
            hint = (
                f"on the next line, indented, write `{name}: {sign and f'{name} {sign} '}{value}`"
            )
    actual = "a list" if isinstance(node, Sequence) else "a mapping"
    if isinstance(node, Scalar):
        actual = quote_text(node.text)
    report.add_error("wrong-shape", node.span, f"{owner} needs {expected}, not {actual}", hint)
