"""Check user-supplied items for a list var whose item type the rules do not determine."""

from hackdsl.check.scene import check_scene
from hackdsl.diagnostics import InputError, Report, Source, Span, quote_text
from hackdsl.ir.slots import Slot
from hackdsl.ir.types import Type
from hackdsl.model.definitions import Rules
from hackdsl.syntax.expressions import parse_source
from hackdsl.values import Record, Value


def check_supplied_items(rules: Rules, var: Slot, value: Value, span: Span) -> None:
    """Check that `rules` type-check with `value` as the start of `var`. Raises InputError."""
    if var.name not in rules.vars or not _has_untyped_element(var.type, value):
        return
    name, definition = var.name, rules.vars[var.name]
    has_entries = definition.has_entries
    sample = _format_sample_expression(
        tuple(item for items in value[1:] for item in items or ()) if has_entries else value
    )
    start = parse_source(Source("<items>", sample), report := Report())
    check_scene(rules._replace(vars={**rules.vars, name: definition._replace(start=start)}), report)
    if report.errors:
        error = report.errors[0]
        hint = "give items of one kind"
        if error.span and error.span.source is not start.span.source:
            hint = f"at `{error.span.text}` on line {error.span.line}, {error.message}"
        raise InputError(
            "bad-value", f"the rules cannot use these items in {quote_text(name)}", span, hint
        )


def _has_untyped_element(type: Type, value: Value) -> bool:
    """Return whether `value` has an element whose type `type` leaves open."""
    if isinstance(value, Record):
        return any(
            _has_untyped_element(type.fields[name], field_value)
            for name, field_value in value.to_dict().items()
        )
    if type.kind == "list":
        return any(_has_untyped_element(type.item, item) for item in value or ())
    return type.is_wildcard and value is not None


def _format_sample_expression(value: Value) -> str:
    """Return the text of an expression with the same type as `value`."""
    if isinstance(value, tuple):
        return f"[{', '.join(dict.fromkeys(map(_format_sample_expression, value)))}]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return '"{1}"' if isinstance(value, str) else "1"
