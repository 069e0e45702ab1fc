"""Find possible keys for which a table has no row."""

import re
from collections.abc import Iterator
from itertools import islice

from hackdsl.check.context import collect_names
from hackdsl.diagnostics import (
    Diagnostic,
    HackdslError,
    Span,
    format_list,
    quote_text,
    suggest_spelling,
)
from hackdsl.ir.abstract_rows import (
    can_lookup_fail,
    find_uncovered_integers,
    find_uncovered_values,
    merge_into_ranges,
)
from hackdsl.ir.abstract_values import (
    AbstractValue,
    Interval,
    can_equal,
    enumerate_values,
    make_singleton,
)
from hackdsl.ir.terms import Const, Load, Lookup, TableDef, Term
from hackdsl.limits import Budget
from hackdsl.lint.absint.abstract_interpreter import interpret_plan
from hackdsl.lint.context import AnalysedScene, LintContext
from hackdsl.lint.inputs import Inputs, get_default_inputs, is_unbounded, iter_single_input_changes
from hackdsl.model.definitions import Rules
from hackdsl.runtime.setup import Setup
from hackdsl.syntax.nodes import Removal, find_node, get_entries
from hackdsl.syntax.ranges import Ranges, format_ranges
from hackdsl.values import Value, format_value

_MAX_SETTINGS = 40
_MAX_CANDIDATES = 100
_ROLL_WORK = 200_000
# After one of these errors, a row in the source may be missing from the model.
_ROW_DROPPING_CODES = ("bad-range", "duplicate-key", "wrong-shape")


def find_table_gaps(context: LintContext) -> Iterator[tuple[Diagnostic, list[Span]]]:
    """Yield each gap's diagnostic, with the spans of the lookups that it explains."""
    if any(error.code in _ROW_DROPPING_CODES for error in context.errors):
        return
    reported_spans: set[Span] = set()
    for scene in context.scenes:
        candidates = (
            candidate
            for candidate in _iter_key_terms(scene)
            if candidate[1].span not in reported_spans and can_lookup_fail(*candidate[::2])
        )
        for table, key, key_values, lookups in islice(candidates, _MAX_CANDIDATES):
            span = table.span if key is table.roll or not lookups else lookups[0].span
            if diagnostic := _prove_gap(scene, table, key, lookups, span) or _find_interior_gap(
                table, key_values, span
            ):
                reported_spans.add(key.span)
                diagnostic = diagnostic._replace(
                    span=_find_cause_span(context, scene, table, key, span)
                )
                yield diagnostic, [lookup.span for lookup in lookups]


def _find_cause_span(
    context: LintContext, scene: AnalysedScene, table: TableDef, key: Term, span: Span
) -> Span:
    """Return `span`, or for an inherited table the span in the variant that caused the gap."""
    if context.is_local(span):
        return span
    local_root = context.document.unmerged
    layers = [layer for layer in (find_node(local_root, "scenes", scene.name), local_root) if layer]
    rows = [
        row
        for layer in layers
        for row in get_entries(find_node(layer, "tables", table.name, "rows"))
    ]
    candidate_spans = [row.key.span for row in rows if isinstance(row.value, Removal)]
    candidate_spans += [key.span] * context.is_local(key.span)
    for name in _collect_referenced_names(key, scene.plan.rules):
        definitions = (
            find_node(layer, keyword, name)
            for keyword in ("inputs", "vars", "functions")
            for layer in layers
        )
        candidate_spans += [
            entry.value.span for definition in definitions for entry in get_entries(definition)
        ]
    candidate_spans += [row.key.span for row in rows]
    return next(iter(candidate_spans), span)


def _collect_referenced_names(key: Term, rules: Rules) -> list[str]:
    """Return the names in `key` and, transitively, in the functions that it calls."""
    names = list(dict.fromkeys(re.findall(r"\w+", key.span.text)))
    for name in names:
        names += [
            referenced_name
            for referenced_name in dict.fromkeys(collect_names(rules.functions.get(name)))
            if referenced_name not in names
        ]
    return names


def _iter_key_terms(
    scene: AnalysedScene,
) -> Iterator[tuple[TableDef, Term, AbstractValue, list[Lookup]]]:
    """Yield (table, key term, possible values, lookups) for each term that selects a row."""
    roll_lookups: dict[TableDef, list[Lookup]] = {}
    for lookup, key_values in (scene.facts.lookup_keys or {}).items():
        if lookup.args[0] is lookup.table.base_table.roll:
            roll_lookups.setdefault(lookup.table.base_table, []).append(lookup)
        else:
            yield lookup.table.base_table, lookup.args[0], key_values, [lookup]
    for name, key_values in scene.facts.table_rolls.items():
        if (table := scene.plan.tables[name]).roll:
            yield table, table.roll, key_values, roll_lookups.get(table, [])


def _prove_gap(
    scene: AnalysedScene, table: TableDef, key: Term, lookups: list[Lookup], span: Span
) -> Diagnostic | None:
    """Prove a gap by evaluating `key` at several settings, if it reads only dice and inputs."""
    plan = scene.plan
    if isinstance(key, Load) and key.slot.kind == "arg" and scene.facts.lookup_keys:
        arg_values = scene.facts.lookup_keys[lookups[0]] if lookups else None
        missing = (
            find_uncovered_values(table, arg_values) if isinstance(arg_values, frozenset) else []
        )
        return (
            _build_gap_diagnostic(table, key, missing, {}, span)._replace(severity="warning")
            if missing
            else None
        )
    if any(slot.kind != "input" for slot in key.uses.reads):
        return None
    try:
        defaults = get_default_inputs(plan, key.uses.reads)
    except HackdslError:
        return None
    changes = (
        change
        for change in iter_single_input_changes(plan, defaults)
        if not any(is_unbounded(plan.inputs[slot.name][1]) for slot in change)
    )
    for change in ({}, *islice(changes, _MAX_SETTINGS)):
        inputs = defaults | change
        missing = find_uncovered_values(
            table, _compute_support(Setup(plan._replace(measure=key), inputs, {}))
        )
        if missing and lookups and inputs:
            keys = (
                interpret_plan(
                    plan,
                    scene.external_vars,
                    {slot: make_singleton(inputs[slot]) for slot in inputs},
                ).lookup_keys
                or {}
            )
            reachable_keys = [keys[lookup] for lookup in lookups if lookup in keys]
            missing = [
                value
                for value in missing
                if any(can_equal(key_values, value) for key_values in reachable_keys)
            ]
        if missing:
            return _build_gap_diagnostic(table, key, missing, change, span)
    return None


def _compute_support(setup: Setup) -> frozenset[Value]:
    # Imported lazily: only a table with a suspected gap needs exact distributions.
    from hackdsl.solver.evaluate.distributions import compute_expression_spread

    try:
        return frozenset(compute_expression_spread(setup, Budget(_ROLL_WORK)).weights)
    except HackdslError:
        return frozenset()


def _build_gap_diagnostic(
    table: TableDef, key: Term, missing: list[Value], change: Inputs, span: Span
) -> Diagnostic:
    table_name, key_text = quote_text(table.name), quote_text(" ".join(key.span.text.split()))
    if isinstance(missing[0], str):
        message = f"the table {table_name} has no row for {format_list(map(quote_text, missing))}"
        hint = (
            suggest_spelling(missing[0], table.row_index_by_name)
            if isinstance(key, Const)
            else None
        )
        hint = hint or f"{key_text} can be that, so add the row `{missing[0][:60]}: ...`"
        return Diagnostic("missing-row", message, span, hint)
    integers = [int(number) for number in missing if number.denominator == 1]
    numbers = (
        _format_range_list(merge_into_ranges(integers)) if integers else format_value(missing[0])
    )
    setting = "".join(
        f" when {slot.name} is {format_value(value)}" for slot, value in change.items()
    )
    message = f"the table {table_name} has no row for {numbers}, which {key_text} can give{setting}"
    hint = "add a row, or widen one beside it" if integers else "round the key, with floor(...)"
    return Diagnostic("table-gap", message, span, hint)


def _find_interior_gap(table: TableDef, key_values: AbstractValue, span: Span) -> Diagnostic | None:
    """Warn of one or two gaps between otherwise contiguous rows, which are rarely intended."""
    gaps = find_uncovered_integers(table, Interval(-float("inf"), float("inf")))
    interior_gaps = [(low, high) for low, high in gaps if low is not None and high is not None]
    has_range_rows = any(low != high for row in table.rows for low, high in row.ranges)
    if not (
        0 < len(interior_gaps) <= 2
        and (has_range_rows or len(table.rows) > 2 * len(interior_gaps) + 1)
    ):
        return None
    values = enumerate_values(key_values)
    if values is None and table.roll and not table.roll.uses.reads:
        return None
    reachable_gaps = tuple(
        gap for gap in interior_gaps if any(can_equal(key_values, endpoint) for endpoint in gap)
    )
    if not reachable_gaps:
        return None
    message = (
        f"the table {quote_text(table.name)} has no row for {_format_range_list(reachable_gaps)}"
    )
    hint = "if that can come up, add a row, or widen one beside it"
    return Diagnostic("table-gap", message, span, hint, "warning")


def _format_range_list(ranges: Ranges) -> str:
    return format_list(format_ranges([interval]) for interval in ranges)
