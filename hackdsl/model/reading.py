"""Read merged YAML nodes as text, names, templates or expressions."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from hackdsl.diagnostics import Report, Span, quote_text
from hackdsl.limits import Budget
from hackdsl.model.definitions import Binding, LocatedString
from hackdsl.model.desugar import UNKNOWN_KEY_MARKER
from hackdsl.model.names import check_name
from hackdsl.model.schema_errors import report_unquoted_bracket, suggest_name
from hackdsl.model.variants.inheriting import (
    Override,
    expand_inherited_text,
    expand_placeholders,
    find_inherited_references,
    is_inherited,
    splice_template,
    substitute_inherited,
)
from hackdsl.syntax.expressions import parse_expression
from hackdsl.syntax.nodes import Entry, InvalidNode, Mapping, Node, Scalar, Sequence, get_scalars
from hackdsl.syntax.positions import make_locator
from hackdsl.syntax.scalars import parse_boolean
from hackdsl.syntax.templates import parse_template
from hackdsl.syntax.tokens import shift_locator
from hackdsl.syntax.tree import Expr, Invalid, ListOf, RecordOf, Template
from hackdsl.syntax.yaml_errors import QUOTE_HINT

_Result = TypeVar("_Result")

# Matches in `Room #3`, `tag it #urgent` and `the # of dice`, but not in `text  # a remark`.
_TEXT_PARSED_AS_COMMENT = re.compile(r" +#\d.*| #(?:[^\s#]| of\b).*")
_BINDING_PREFIX = re.compile(r"\s*(\w+)\s+in\b\s*(?=\S)", re.IGNORECASE)


def to_located_string(scalar: Scalar) -> LocatedString:
    return LocatedString(scalar.text, scalar.span)


class NodeReader:
    """Reads nodes with a cache, so that a node shared by several scenes is parsed once."""

    def __init__(self, report: Report, budget: Budget) -> None:
        self.report = report
        self.budget = budget
        self._cache: dict[tuple[object, ...], Any] = {}

    def get_or_build(self, key: tuple[object, ...], build: Callable[[], _Result]) -> _Result:
        if key not in self._cache:
            self._cache[key] = build()
        result: _Result = self._cache[key]
        return result

    def get_fields(self, entry: Entry) -> "Fields":
        return Fields(self, entry.value, entry.key.span, entry.key.text)

    def read_scalar(self, node: Node) -> Scalar | None:
        if isinstance(node, Scalar):
            return node
        if not isinstance(node, InvalidNode):
            self._report_empty(node)
        return None

    def read_text(self, node: Node) -> Scalar | None:
        if isinstance(node, Scalar) and node.style == "flow":
            report_unquoted_bracket(node, self.report)
            return None
        if isinstance(node, Override) and isinstance(node.replaced, Scalar):
            self.read_text(node.replaced)
            expand_placeholders(node)
        source, _, end = node.span
        scalar = self.read_scalar(node)
        if (
            scalar
            and scalar.style == "plain"
            and (comment := _TEXT_PARSED_AS_COMMENT.match(source.text, end))
        ):
            span = Span(source, source.text.index("#", end), comment.end())
            message = (
                f"YAML takes {quote_text(span.text)} as a comment, and leaves it out of the text"
            )
            self.report.add_warning("needs-quotes", span, message, QUOTE_HINT)
        return scalar

    def read_template(self, node: Node) -> Template:
        return self.get_or_build((Template, node), lambda: self._parse_template(node))

    def read_expression(self, node: Node, depth: int = 0) -> Expr:
        return self.get_or_build((Expr, node, depth), lambda: self._parse_expression(node, depth))

    def _parse_template(self, node: Node) -> Template:
        if isinstance(node, Override):
            template = self.read_template(node.original)
            placeholder = next(
                (part for part in template.parts if isinstance(part, Expr) and is_inherited(part)),
                None,
            )
            replaced = placeholder and self._require_replaced(node, placeholder.span)
            return (
                splice_template(node, template, self.read_template(replaced))
                if isinstance(replaced, Node)
                else template
            )
        scalar = self.read_text(node)
        if scalar is None:
            return Template(node.span, (Invalid(node.span),))
        if "{" in scalar.text or "}" in scalar.text:
            return parse_template(scalar.text, make_locator(scalar), self.report, self.budget)
        return Template(node.span, (scalar.text,) if scalar.text else ())

    def _parse_expression(self, node: Node, depth: int) -> Expr:
        if isinstance(node, Override):
            return self._parse_override(node, depth)
        if isinstance(node, Sequence):
            return ListOf(
                node.span, tuple(self.read_expression(item, depth + 1) for item in node.items)
            )
        if isinstance(node, Mapping) and node.entries:
            fields = {
                name: self.read_expression(entry.value, depth + 1)
                for name, entry in node.entries.items()
            }
            return RecordOf(node.span, fields)
        if scalar := self.read_scalar(node):
            return parse_expression(
                scalar.text, make_locator(scalar), self.report, depth, self.budget
            )
        return Invalid(node.span)

    def _parse_override(self, node: Override, depth: int) -> Expr:
        expr = self.read_expression(node.original, depth)
        references = list(find_inherited_references(expr))
        if not references:
            return expr
        replaced = self._require_replaced(node, references[0][0].span)
        if replaced is None:
            return Invalid(node.span)
        inherited_expr = self.read_expression(
            replaced, depth + max(level for _, level in references) + 1
        )
        node.text = expand_inherited_text(node)
        expanded: Expr = substitute_inherited(expr, inherited_expr)
        return expanded

    def read_binding(self, node: Node, keyword: str, hint: str, depth: int = 0) -> Binding | None:
        """Parse `NAME in LIST`, where `inherited` refers to the replaced list."""
        scalar = self.read_scalar(node.original if isinstance(node, Override) else node)
        if scalar is None:
            return None
        match = _BINDING_PREFIX.match(scalar.text)
        if not match:
            message = f"`{keyword}` needs a name, `in` and a list, not {quote_text(scalar.text)}"
            self.report.add_error("wrong-shape", scalar.span, message, hint)
            return None
        locate, prefix_length = make_locator(scalar), match.end()
        name = Scalar(locate(*match.span(1)), match[1])
        check_name(name, self.report)
        items = parse_expression(
            scalar.text[prefix_length:],
            shift_locator(locate, prefix_length),
            self.report,
            depth,
            self.budget,
        )
        if isinstance(node, Override) and (references := list(find_inherited_references(items))):
            replaced = self._require_replaced(node, references[0][0].span)
            inherited_binding = replaced and self.read_binding(
                replaced, keyword, hint, depth + max(level for _, level in references) + 1
            )
            if not (inherited_binding and isinstance(replaced, Scalar)):
                return Binding(to_located_string(name), Invalid(items.span))
            node.text = expand_inherited_text(node, _BINDING_PREFIX.sub("", replaced.text, count=1))
            items = substitute_inherited(items, inherited_binding.value)
        return Binding(to_located_string(name), items)

    def _require_replaced(self, node: Override, span: Span) -> Node | None:
        if node.replaced is None:
            message = "`inherited` is the value that this one replaces, and there is none"
            hint = "check the spelling of the names above it, or write the value in full"
            self.report.add_error("unknown-name", span, message, hint)
        return node.replaced

    def _report_empty(self, node: Node) -> None:
        source, _, end = node.span
        hint = "write a value, or remove the line"
        if re.compile(r" *#").match(source.text, end):
            hint = f"YAML takes all from `#` on as a comment: if it is text, {QUOTE_HINT}"
        self.report.add_error("missing-value", node.span, "a value is missing here", hint)


class Fields:
    """The fields of one definition. Most `read_` methods return None for an absent `keyword`."""

    def __init__(self, reader: NodeReader, node: Node, span: Span, name: str) -> None:
        self.reader = reader
        self.report = reader.report
        self.node = node
        self.span = span
        self.name = name
        self.entries = node.entries if isinstance(node, Mapping) else {}

    def get(self, keyword: str) -> Node | None:
        entry = self.entries.get(keyword)
        return entry.value if entry else None

    def require(self, keyword: str, hint: str) -> None:
        if (
            keyword not in self.entries
            and UNKNOWN_KEY_MARKER not in self.entries
            and isinstance(self.node, Mapping)
        ):
            self.report.add_error(
                "missing-word", self.span, f"{quote_text(self.name)} has no `{keyword}`", hint
            )

    def require_nonempty(self, keyword: str, hint: str) -> None:
        self.require(keyword, hint)
        if isinstance(node := self.get(keyword), Mapping) and not node.entries:
            self.report.add_error(
                "missing-value", self.entries[keyword].key.span, f"`{keyword}` is empty", hint
            )

    def check_exclusive(self, *keywords: str) -> str | None:
        """Return the first of the mutually exclusive `keywords` that is present, and report any
        others.
        """
        present = [keyword for keyword in keywords if keyword in self.entries]
        for other in present[1:]:
            self.report_conflict(f"`{present[0]}` and `{other}`", self.entries[other].value.span)
        return present[0] if present else None

    def report_conflict(self, description: str, span: Span) -> None:
        hint = "keep one; in a variant, remove the other with `null`"
        self.report.add_error(
            "bad-value", span, f"{quote_text(self.name)} has both {description}", hint
        )

    def report_unknown_table(self, name: LocatedString, tables: Iterable[str], hint: str) -> None:
        hint = suggest_name(name.text, tables, self.report) or hint
        message = f"no table is called {quote_text(name.text)}"
        self.report.add_error("unknown-name", name.span, message, hint)

    def value(self, keyword: str, default: bool = False) -> bool:
        raw_value = self.read_string(keyword)
        if raw_value is None:
            return default
        truth = parse_boolean(raw_value.text)
        if truth is None:
            message = f"`{keyword}` is true or false, not {quote_text(raw_value.text)}"
            self.report.add_error("bad-value", raw_value.span, message)
        return bool(truth)

    def read_binding(self, keyword: str, hint: str) -> Binding | None:
        """Parse the value of `keyword` as `NAME in LIST`."""
        entry = self.entries.get(keyword)
        return self.reader.read_binding(entry.value, keyword, hint) if entry else None

    def read_string(self, keyword: str) -> LocatedString | None:
        entry = self.entries.get(keyword)
        scalar = self.reader.read_scalar(entry.value) if entry else None
        return to_located_string(scalar) if scalar else None

    def read_strings(self, keyword: str) -> tuple[LocatedString, ...]:
        entry = self.entries.get(keyword)
        return tuple(map(to_located_string, get_scalars(entry.value))) if entry else ()

    def read_text(self, keyword: str) -> str | None:
        entry = self.entries.get(keyword)
        scalar = self.reader.read_text(entry.value) if entry else None
        return scalar.text if scalar else None

    def read_template(self, keyword: str) -> Template | None:
        entry = self.entries.get(keyword)
        return self.reader.read_template(entry.value) if entry else None

    def read_expression(self, keyword: str) -> Expr | None:
        entry = self.entries.get(keyword)
        return self.reader.read_expression(entry.value) if entry else None

    def read_entries(self, keyword: str) -> Iterable[Entry]:
        entry = self.entries.get(keyword)
        if not entry or not isinstance(entry.value, Mapping):
            return ()
        self.reader.budget.charge_work(len(entry.value.entries))
        return entry.value.entries.values()

    def build_each(
        self, keyword: str, build: Callable[..., _Result], *context: object
    ) -> dict[str, _Result]:
        """Build each named definition under `keyword` by calling `build(fields, *context)`."""
        reader = self.reader
        if keyword not in self.entries:
            return {}

        def build_entry(entry: Entry) -> _Result:
            key = (build, entry.key, entry.value, *context)
            return reader.get_or_build(key, lambda: build(reader.get_fields(entry), *context))

        return reader.get_or_build(
            ("each", build, self.get(keyword), *context),
            lambda: {entry.key.text: build_entry(entry) for entry in self.read_entries(keyword)},
        )
