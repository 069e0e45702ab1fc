"""Traverse one file with the schema, expanding shorthands and discarding invalid nodes.

In the result, keywords are lower case and each omitted value is an empty mapping.
"""

from collections.abc import Iterator

from hackdsl.diagnostics import Report, quote_text
from hackdsl.model.names import check_move_name, check_name
from hackdsl.model.rows import parse_row_ranges
from hackdsl.model.schema import Schema, get_step_table_schema, load_ruleset_schema
from hackdsl.model.schema_errors import (
    MAX_DETAILED_ERRORS,
    correct_keyword,
    report_schema_errors,
    report_unquoted_bracket,
)
from hackdsl.syntax.nodes import (
    Entry,
    InvalidNode,
    Mapping,
    Node,
    Removal,
    Scalar,
    Sequence,
    get_entries,
    is_blank,
)
from hackdsl.syntax.positions import to_flow_scalar
from hackdsl.syntax.yaml_errors import QUOTE_HINT, report_duplicate

# Marks a mapping with an unknown key, where a missing-key error would probably be a duplicate.
UNKNOWN_KEY_MARKER = "?"

_KEY_CHECKS = {"name": check_name, "word": check_move_name}
_JSON_TYPES = {Scalar: "string", Sequence: "array", Mapping: "object"}


def desugar(root: Node, report: Report, step_tables: frozenset[str] = frozenset()) -> Node:
    """Desugar `root`. Tables in `step_tables` give steps unless their `gives` overrides that."""
    return _Desugarer(report, step_tables).desugar_node(root, load_ruleset_schema(), "a ruleset")


def find_keyword_value(node: Node | None, keyword: str) -> Node | None:
    """Return the value of `keyword` in `node`, matching keys case-insensitively."""
    return next(
        (entry.value for entry in get_entries(node) if entry.key.text.lower() == keyword), None
    )


def find_step_tables(root: Node) -> Iterator[str]:
    """Yield the names of the tables that `root` or its scenes declare with `gives: steps`."""
    for rules in (
        root,
        *(scene.value for scene in get_entries(find_keyword_value(root, "scenes"))),
    ):
        tables = get_entries(find_keyword_value(rules, "tables"))
        yield from (table.key.text for table in tables if _is_step_table(table.value, False))


def _is_step_table(table: Node, default: bool) -> bool:
    gives = find_keyword_value(table, "gives")
    if gives is None:
        return default
    return isinstance(gives, Scalar) and gives.text.lower() == "steps"


def format_flow_value(node: Node) -> str:
    """Format `node` on one line, in the syntax of `--set`."""
    return node.text if isinstance(node, Scalar) else _format_flow_node(node)


def _format_flow_node(node: Node) -> str:
    if isinstance(node, Sequence):
        return f"[{', '.join(map(_format_flow_node, node.items))}]"
    if isinstance(node, Mapping):
        fields = (
            f"{name}: {_format_flow_node(entry.value)}" for name, entry in node.entries.items()
        )
        return f"{{{', '.join(fields)}}}"
    return "null" if isinstance(node, Removal) else node.span.text


def _get_keyword_strategy(schema: Schema) -> str | None:
    return "explained" if "explain" in schema["properties"] else None


class _Desugarer:
    def __init__(self, report: Report, step_tables: frozenset[str]) -> None:
        self._report = report
        self._step_tables = step_tables
        self._schema_error_count = 0

    def desugar_node(self, node: Node, schema: Schema, owner: str) -> Node:
        kind = schema.get("x-kind")
        if isinstance(node, Scalar):
            if is_blank(node):
                return Mapping(node.span, {}, merge_strategy=schema.get("x-merge"))
            if node.style == "split":
                message = "between `{` and `}`, a comma ends the value"
                hint = f"{QUOTE_HINT}, or write one entry to a line without the braces"
                self._report.add_error("needs-quotes", node.span, message, hint)
                return InvalidNode(node.span)
            if kind in ("expression", "cell"):
                return node
        elif isinstance(node, (Removal, InvalidNode)):
            return node
        if kind == "value":
            return Scalar(node.span, format_flow_value(node))
        if kind == "expression" or (kind == "cell" and not isinstance(node, Mapping)):
            return self._desugar_expression(node)
        if kind == "names" and not isinstance(node, Mapping):
            return self._desugar_name_list(node, schema, owner)
        if isinstance(node, Mapping) and node.has_bare_key and kind != "names":
            report_unquoted_bracket(node, self._report)
            return InvalidNode(node.span)
        if _JSON_TYPES[type(node)] not in schema["type"]:
            self._report_schema_error(node, schema, owner)
            return InvalidNode(node.span)
        if isinstance(node, Mapping):
            if "properties" in schema:
                return self._desugar_properties(node, schema, owner)
            return self._desugar_named_entries(node, schema)
        if keyword := schema.get("x-shorthand"):
            value = self.desugar_node(node, schema["properties"][keyword], owner)
            entries = {keyword: Entry(Scalar(node.span, keyword), value)}
            return Mapping(node.span, entries, merge_strategy=_get_keyword_strategy(schema))
        if isinstance(node, Sequence):
            item_owner = f"each item of {owner}"
            return Sequence(
                node.span,
                [self.desugar_node(item, schema["items"], item_owner) for item in node.items],
            )
        return node

    def _report_schema_error(self, node: Node, schema: Schema, owner: str) -> None:
        self._schema_error_count += 1
        if self._schema_error_count <= MAX_DETAILED_ERRORS:
            report_schema_errors(node, schema, owner, self._report)

    def _desugar_properties(self, mapping: Mapping, schema: Schema, owner: str) -> Mapping:
        properties = schema["properties"]
        entries: dict[str, Entry] = {}
        unknown_entries = []
        for name, (key, value, _) in mapping.entries.items():
            keyword = name.lower()
            property_schema = properties.get(keyword)
            if property_schema is None:
                unknown_entries.append(Entry(key, value))
            elif (keyword := property_schema.get("x-same-as", keyword)) in entries:
                report_duplicate(key, entries[keyword].key, self._report)
            else:
                entries[keyword] = Entry(
                    key, self.desugar_node(value, property_schema, f"`{name}`")
                )
        if unknown_entries:
            self._report_schema_error(mapping, schema, owner)
            # Still read a misspelt key such as `vars`, or each name under it would cause another
            # error.
            for key, value, _ in (
                unknown_entries[: len(properties)]
                if self._schema_error_count < MAX_DETAILED_ERRORS
                else ()
            ):
                correction = correct_keyword(key.text, properties)
                if (
                    correction
                    and correction not in entries
                    and "x-same-as" not in properties[correction]
                ):
                    entries[correction] = Entry(
                        key, self.desugar_node(value, properties[correction], f"`{correction}`")
                    )
            entries[UNKNOWN_KEY_MARKER] = Entry(
                Scalar(mapping.span, UNKNOWN_KEY_MARKER), InvalidNode(mapping.span)
            )
        return Mapping(mapping.span, entries, merge_strategy=_get_keyword_strategy(schema))

    def _desugar_named_entries(self, mapping: Mapping, schema: Schema) -> Mapping:
        entry_schema, check_key = (
            schema["additionalProperties"],
            _KEY_CHECKS.get(schema.get("x-names", "")),
        )
        entries, are_tables = {}, entry_schema.get("x-kind") == "table"
        for name, (key, value, _) in mapping.entries.items():
            if check_key:
                check_key(key, self._report)
            is_step_table = are_tables and _is_step_table(value, name in self._step_tables)
            value_schema = get_step_table_schema() if is_step_table else entry_schema
            entries[name] = Entry(key, self.desugar_node(value, value_schema, quote_text(name)))
        if schema.get("x-merge") == "ranges":
            entries = parse_row_ranges(entries, self._report)
        return Mapping(mapping.span, entries, merge_strategy=schema.get("x-merge"))

    def _desugar_name_list(self, node: Node, schema: Schema, owner: str) -> Mapping:
        """Convert a list of names to a mapping that, like any list, replaces the
        inherited value."""
        entries: dict[str, Entry] = {}
        for item in node.items if isinstance(node, Sequence) else [node]:
            item_entries = []
            if isinstance(item, Scalar):
                item_entries = [Entry(item, Mapping(item.span, {}))]
            elif isinstance(item, Mapping):
                item_entries = list(item.entries.values())
            elif isinstance(item, Sequence):
                self._report_schema_error(item, schema["items"], f"each item of {owner}")
            for entry in item_entries:
                if (first := entries.setdefault(entry.key.text, entry)) is not entry:
                    report_duplicate(entry.key, first.key, self._report)
        return self._desugar_named_entries(
            Mapping(node.span, entries), schema | {"x-merge": "replace"}
        )

    def _desugar_expression(self, node: Node, in_flow: bool = False) -> Node:
        """Desugar an expression.

        Flow collections revert to source text, so `["a", b]` is a string and a name.
        """
        if isinstance(node, Removal | InvalidNode):
            return node
        if is_blank(node):
            return Mapping(node.span, {})
        # A record stays a mapping, so that a variant can override one field.
        if isinstance(node, Mapping) and not node.has_bare_key:
            entries = {
                name: Entry(key, self._desugar_expression(value, node.flow))
                for name, (key, value, _) in node.entries.items()
            }
            return Mapping(node.span, entries)
        if isinstance(node, Sequence) and not node.flow:
            return Sequence(node.span, [self._desugar_expression(item) for item in node.items])
        return node if isinstance(node, Scalar) and not in_flow else to_flow_scalar(node)
