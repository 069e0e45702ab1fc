"""Find definitions that nothing uses."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, Span, quote_text
from hackdsl.ir.terms import collect_reads
from hackdsl.lint.context import LintContext
from hackdsl.lint.model_walk import iter_name_table_spans
from hackdsl.model.definitions import Rules
from hackdsl.model.walk import iter_steps
from hackdsl.syntax import tree

_USAGE_HINTS = {
    "input": "read it in some rule",
    "var": "read or set it in some rule",
    "effect": "give it a `change`, `before` or `after`, or read it in some rule",
    "die": "roll it as `1d[{}]`",
    "table": "use it as `roll({})` or look up a row",
    "list": "use it with `pick: {}`",
    "function": "call it",
    "step": "run it with `do: {}`",
    "subgame": "run it with `play: {}`",
    "let": "check its spelling where it is read",
}


def find_unused_definitions(context: LintContext) -> Iterator[Diagnostic]:
    used_spans: set[Span] = set()
    for scene in context.scenes:
        plan = scene.plan
        used_spans.update(plan.references.values(), iter_name_table_spans(plan.rules))
        # A name in a list item can resolve to a different `let` at each `pick`.
        used_spans.update(
            slot.span
            for slot in collect_reads(term for block in plan.blocks for term in block.get_terms())
            if not any(slot in subgame.slots for subgame in plan.subgames.values())
        )
        # A table's row names may be written as bare words elsewhere.
        used_spans.update(
            table.span
            for table in plan.rules.tables.values()
            if any(row.key.span in used_spans for row in table.rows)
        )
    for scene in context.playable_scenes:
        slot_spans = {slot.span for slot in scene.plan.slots}
        for kind, name, span in _iter_definitions(scene.plan.rules, slot_spans):
            if (
                span not in used_spans
                and context.is_local(span)
                and not context.is_possibly_referenced(name)
            ):
                hint = f"{_USAGE_HINTS[kind].format(name)}, or take it out"
                kind_label = "`let`" if kind == "let" else kind
                message = f"the {kind_label} {quote_text(name)} is never used"
                yield Diagnostic("unused", message, span, hint, "warning")


def _iter_definitions(rules: Rules, slot_spans: set[Span]) -> Iterator[tuple[str, str, Span]]:
    yield from (("input", name, definition.span) for name, definition in rules.inputs.items())
    yield from (("die", name, definition.span) for name, definition in rules.dice.items())
    yield from (("table", name, definition.span) for name, definition in rules.tables.items())
    yield from (("list", name, definition.span) for name, definition in rules.lists.items())
    yield from (("function", name, definition.span) for name, definition in rules.functions.items())
    yield from (("step", name, definition.step.span) for name, definition in rules.steps.items())
    yield from (("subgame", name, subgame.span) for name, subgame in rules.subgames.items())
    for name, var in rules.vars.items():
        # A var with a computed start may exist only for display.
        if isinstance(var.start, tree.Literal) and not (var.carry or name in rules.effects):
            yield "var", name, var.span
    for name, effect in rules.effects.items():
        if not (effect.changes or effect.hooks or effect.starts or rules.vars[name].carry):
            yield "effect", name, effect.span
    lets = [let for step in iter_steps(rules) for let in step.let]
    lets += [let for function in rules.functions.values() for let in function.let]
    yield from (
        ("let", let_name.text, let_name.span) for let_name, _ in lets if let_name.span in slot_spans
    )
