"""Check every scene of a ruleset, or a standalone expression."""

from collections.abc import Iterator, Mapping
from functools import partial

from hackdsl.check.effects import check_patterns
from hackdsl.check.scene import check_scene
from hackdsl.check.tactics import check_rated_names
from hackdsl.diagnostics import LimitError, Report, RulesetError, Source, Span
from hackdsl.ir.plan import Plan
from hackdsl.model.definitions import Document, Rules, Seat
from hackdsl.syntax import tree
from hackdsl.syntax.expressions import parse_source
from hackdsl.util.gc_pause import pause_gc
from hackdsl.values import COMPARISONS


@pause_gc()
def check_document(document: Document, report: Report) -> dict[str, Plan]:
    """Return the plan of each scene. The plans are executable only if `report` has no errors."""
    check_report = Report()
    plans = _check_scenes(document, check_report)
    # An error in a variant can cascade through its bases, so report only the variant's diagnostics.
    has_load_errors = any(
        error.span and error.span.source is document.source for error in report.errors
    )
    for diagnostic in check_report.diagnostics:
        if not has_load_errors or not diagnostic.span or diagnostic.span.source is document.source:
            report.add(diagnostic)
    return plans


def _check_scenes(document: Document, report: Report) -> dict[str, Plan]:
    plans: dict[str, Plan] = {}
    work_used = 0
    try:
        for name, rules in document.scenes.items():
            plans[name], work_used = check_scene(rules, report, work_used=work_used)
        # A shared definition needs to be valid only in the scenes that use it.
        used = {span for plan in plans.values() for span in plan.references.values()}
        for name, rules in document.scenes.items():
            if unused := _collect_definition_spans(rules) - used:
                plans[name], work_used = check_scene(
                    rules, report, unused=unused, work_used=work_used
                )
                used |= unused
    except LimitError as error:
        report.add(error.diagnostics[0])
    check_rated_names(document.scenes.values(), report)
    check_patterns(document.scenes.values(), report)
    return plans


class LazyPlans(Mapping[str, Plan]):
    """Checks each scene on first access, which may raise RulesetError or LimitError."""

    def __init__(self, document: Document) -> None:
        self._scenes = document.scenes
        self._plans: dict[str, Plan] = {}

    def __getitem__(self, scene: str) -> Plan:
        if scene not in self._plans:
            rules, report = self._scenes[scene], Report()
            with pause_gc():
                plan, _ = check_scene(rules, report)
            if report.errors:
                raise RulesetError.from_diagnostics(report.errors)
            self._plans[scene] = plan
        return self._plans[scene]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scenes)

    def __len__(self) -> int:
        return len(self._scenes)


def _collect_definition_spans(rules: Rules) -> set[Span]:
    return {
        *(table.span for table in rules.tables.values()),
        *(function.span for function in rules.functions.values()),
        *(named_step.step.span for named_step in rules.steps.values()),
        *(
            hook.pattern.span
            for effect in rules.effects.values()
            for hook in effect.hooks
            if hook.step
        ),
    }


def check_measure(source: Source, rules: Rules | None) -> Plan:
    """Return a plan whose `measure` is the standalone expression in `source`."""
    # Imported lazily: compiling its patterns would slow every command that loads a ruleset.
    from hackdsl.syntax.foreign_dice import replace_inline_rolls, translate_foreign_dice

    source = Source(source.name, replace_inline_rolls(source.text))
    try:
        return _check_standalone_expression(source, rules)
    except RulesetError as error:
        # Translate only after a failure, since `w6` or `d6cs` may be a name in `rules`.
        translated = translate_foreign_dice(source.text, partial(Span, source))
        if translated.lower() == source.text.strip().lower():
            raise
        translated_source, report = Source(source.name, translated), Report()
        parse_source(translated_source, report)
        # A syntax error must quote what was typed, rather than text that the translation added.
        if translated not in source.text and any(entry.code == "syntax" for entry in report.errors):
            raise error
    return _check_standalone_expression(translated_source, rules)


def _check_standalone_expression(source: Source, rules: Rules | None) -> Plan:
    report = Report()
    expr = parse_source(source, report)
    _reject_ambiguous_comparison(expr, report)
    if rules is None:
        seats = {"player": Seat(source.get_full_span(), "player")}
        rules = Rules(
            source.get_full_span(), None, None, None, seats, {}, {}, {}, {}, {}, {}, {}, {}, {}
        )
    plan, _ = check_scene(rules, report, measure=expr)
    warnings = [
        diagnostic
        for diagnostic in report.diagnostics
        if diagnostic.span and diagnostic.span.source is source
    ]
    if errors := report.errors or [
        diagnostic._replace(severity="error") for diagnostic in warnings
    ]:
        raise RulesetError.from_diagnostics(errors)
    return plan


def _reject_ambiguous_comparison(expr: tree.Expr, report: Report) -> None:
    if not (isinstance(expr, tree.Binary) and expr.operator in COMPARISONS):
        return
    dice = expr.left
    if isinstance(dice, tree.Roll):
        is_one_die = isinstance(dice.number, tree.Literal) and dice.number.value == 1
        if not is_one_die:
            test = f"{expr.operator} {expr.right.span.text}"
            message = "this could test the sum of the dice, or count the dice that pass"
            hint = f"write `count({dice.span.text} {test})` or `({dice.span.text}) {test}`"
            if expr.operator in ("<", ">"):
                roll20 = f"count({dice.span.text} {expr.operator}= {expr.right.span.text})"
                hint += f"; Roll20 means `{roll20}`"
            report.add_error("ambiguous-dice", expr.span, message, hint)
