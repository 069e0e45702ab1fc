"""Build effects: the var of each, its changes to functions and its hooks on named steps."""

from collections.abc import Iterator
from functools import reduce

from hackdsl import limits
from hackdsl.diagnostics import Report, Span, quote_text
from hackdsl.model.builders.effect_cells import list_effect_columns, resolve_effect_cells
from hackdsl.model.builders.steps import build_step, flatten_calls
from hackdsl.model.builders.variables import build_optional_var
from hackdsl.model.definitions import (
    HOLDER,
    Binding,
    CallPattern,
    Change,
    Effect,
    Hook,
    LocatedString,
    Rules,
    Var,
)
from hackdsl.model.reading import Fields
from hackdsl.model.variants.inheriting import Override
from hackdsl.syntax import nodes, tree


def add_effects(rules: Rules, scene: Fields) -> Rules:
    """Return `rules` with the effects of `scene`, each of which also gets an entry in `vars`."""
    report, built_effects = scene.report, scene.build_each("effects", _build_effect)
    limits.EFFECTS.check(len(built_effects), scene.span)
    tables, variables = dict(rules.tables), dict(rules.vars)
    effects = {name: effect for name, (effect, _) in built_effects.items()}
    holder_lists: list[tree.Expr] = []
    for table_name, table in rules.tables.items():
        if not list_effect_columns(table):
            continue
        holder_lists.append(tree.Name(table.span, table_name))
        tables[table_name], starts = resolve_effect_cells(table, effects, report)
        for name, row_starts in starts.items():
            effects[name] = effects[name]._replace(starts={**effects[name].starts, **row_starts})
            if table.secret and built_effects[name][1].seen_by is None:
                message = f"{quote_text(table_name)} is secret, but all can see {quote_text(name)}"
                hint = (
                    f"add `secret: true` to the effect, at {effects[name].span.format_location()}"
                )
                report.add_error(
                    "leaked-secret", next(iter(row_starts.values())).span, message, hint
                )
    holders = reduce(
        lambda left, right: tree.Binary(right.span, "+", left, right),
        holder_lists or [tree.Name(scene.span, "seats")],
    )
    for name, (effect, var) in built_effects.items():
        if name in variables:
            message = (
                f"{quote_text(name)} is already a var, at {variables[name].span.format_location()}"
            )
            report.add_error("duplicate-name", effect.span, message, "give one another name")
            del effects[name]
        else:
            each = var.each or Binding(LocatedString(HOLDER, effect.span), holders)
            variables[name] = var._replace(each=each)
    return rules._replace(tables=tables, vars=variables, effects=effects)


def _build_effect(fields: Fields) -> tuple[Effect, Var]:
    reader = fields.reader
    changes = tuple(
        Change(pattern, reader.read_expression(_unlink_overrides(entry.value)))
        for pattern, entry in _iter_pattern_entries(fields, "change")
    )
    hooks = [
        Hook(phase, pattern, build_step(reader.get_fields(entry)))
        for phase in ("before", "after")
        for pattern, entry in _iter_pattern_entries(fields, phase)
    ]
    countdown = fields.read_expression("countdown")
    for expr in flatten_calls(countdown) if countdown else ():
        if pattern := _to_pattern(expr, fields.report):
            hooks.append(Hook("countdown", pattern, None))
    var = build_optional_var(fields, None, tree.Literal(fields.span, 0))
    if var.each_seat:
        seats = tree.Name(Span(fields.span.source, fields.span.end, fields.span.end), "seats")
        var = var._replace(each_seat=False, each=Binding(LocatedString(HOLDER, var.span), seats))
    return Effect(fields.span, fields.read_text("explain"), changes, tuple(hooks)), var


def _unlink_overrides(node: nodes.Node) -> nodes.Node:
    """Return `node` as written, since in a change `inherited` is the value so far."""
    if isinstance(node, Override):
        return _unlink_overrides(node.original)
    if isinstance(node, nodes.Sequence):
        return nodes.Sequence(node.span, list(map(_unlink_overrides, node.items)), node.flow)
    if isinstance(node, nodes.Mapping):
        entries = {
            name: entry._replace(value=_unlink_overrides(entry.value))
            for name, entry in node.entries.items()
        }
        return nodes.Mapping(node.span, entries)
    return node


def _iter_pattern_entries(
    fields: Fields, keyword: str
) -> Iterator[tuple[CallPattern, nodes.Entry]]:
    for entry in fields.read_entries(keyword):
        if pattern := _to_pattern(fields.reader.read_expression(entry.key), fields.report):
            yield pattern, entry


def _to_pattern(expr: tree.Expr, report: Report) -> CallPattern | None:
    callee, args = (expr.callee, expr.args) if isinstance(expr, tree.Call) else (expr, ())
    names = [LocatedString(arg.name, arg.span) for arg in args if isinstance(arg, tree.Name)]
    bound_names = [name for name, _ in names if name != "_"]
    is_valid = len(names) == len(args) and len(set(bound_names)) == len(bound_names)
    if isinstance(callee, tree.Name) and is_valid:
        return CallPattern(expr.span, LocatedString(callee.name, callee.span), tuple(names))
    if not isinstance(expr, tree.Invalid):
        message = f"{quote_text(expr.span.text)} is not a pattern of a call"
        hint = "give each arg a different name, as in `attack_roll(holder, target)`"
        report.add_error("wrong-shape", expr.span, message, hint)
    return None
