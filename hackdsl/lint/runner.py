"""Run every check on a ruleset, and report deduplicated diagnostics in order."""

from collections.abc import Iterable, Iterator, Mapping

from hackdsl import limits
from hackdsl.analysis.examples import run_examples
from hackdsl.diagnostics import Diagnostic, Report, RulesetError, Source, Span
from hackdsl.encounters.compiled_ruleset import CompiledRuleset, check_with_subgames
from hackdsl.ir.plan import Block
from hackdsl.lint.checks.carried_secrets import find_carried_secrets
from hackdsl.lint.checks.definite_errors import find_definite_errors
from hackdsl.lint.checks.duplicate_rolls import find_duplicate_rolls
from hackdsl.lint.checks.example_coverage import CoverageRuleset, find_uncovered_rules
from hackdsl.lint.checks.misindented_keywords import find_misindented_keywords
from hackdsl.lint.checks.missed_overrides import find_missed_overrides
from hackdsl.lint.checks.missing_goal import find_missing_goal
from hackdsl.lint.checks.misspelt_carries import find_misspelt_carries
from hackdsl.lint.checks.nonterminating_loops import find_nonterminating_loops
from hackdsl.lint.checks.nonterminating_tables import find_nonterminating_tables
from hackdsl.lint.checks.out_of_order import find_out_of_order_clauses
from hackdsl.lint.checks.runtime_errors import report_runtime_errors
from hackdsl.lint.checks.shadowed_vars import find_shadowed_vars
from hackdsl.lint.checks.table_gaps import find_table_gaps
from hackdsl.lint.checks.uncertain_refusals import find_uncertain_refusals
from hackdsl.lint.checks.unreachable_rows import find_unreachable_rows
from hackdsl.lint.checks.unreachable_rules import find_unreachable_rules
from hackdsl.lint.checks.unused import find_unused_definitions
from hackdsl.lint.context import LintContext
from hackdsl.lint.explore.exploration import Exploration, compute_quick_budget
from hackdsl.lint.indentation import add_indentation_hint
from hackdsl.lint.quick_checks import run_inherited_quick_checks
from hackdsl.lint.suppression import is_suppressed
from hackdsl.model.files import FileResolver
from hackdsl.model.loading import load_document
from hackdsl.util.gc_pause import pause_gc


@pause_gc()
def check_ruleset(
    source: Source, library: FileResolver, *, deep: bool, examples: bool, budget: int | None
) -> list[Diagnostic]:
    report = Report()
    document = load_document(source, library, report)
    if document is None:
        return add_indentation_hint(report.diagnostics, source, library)
    try:
        compiled_ruleset = CompiledRuleset(document, report)
    except RulesetError:
        errors, diagnostics = report.errors, []
        if (errors_with_hints := add_indentation_hint(errors, source, library)) != errors:
            return errors_with_hints
        if all(error.code != "limit" for error in errors):
            diagnostics = _run_static_checks(
                LintContext(document, check_with_subgames(document, Report()), errors), [], {}
            )
    else:
        diagnostics = _run_all_checks(compiled_ruleset, library, deep, examples, budget)
    return _deduplicate_and_sort([*report.diagnostics, *diagnostics])


def _run_all_checks(
    compiled_ruleset: CompiledRuleset,
    library: FileResolver,
    deep: bool,
    examples: bool,
    budget: int | None,
) -> list[Diagnostic]:
    context = LintContext(compiled_ruleset.document, compiled_ruleset.plans, [])
    work = (budget or limits.SOLVER_WORK.maximum) // 4
    explorations = [Exploration(scene) for scene in context.playable_scenes]
    block_count = sum(len(scene.plan.blocks) for scene in context.playable_scenes)
    for exploration in explorations:
        scene_work = work * len(exploration.scene.plan.blocks) // block_count if deep else 0
        exploration.explore(max(scene_work, compute_quick_budget(exploration.scene)))
    reached_by_scene = {
        exploration.scene.name: exploration.reached_blocks
        for exploration in explorations
        if exploration.is_complete
    }
    runtime_diagnostics = [
        diagnostic
        for exploration in explorations
        for diagnostic in report_runtime_errors(compiled_ruleset, exploration, deep)
    ]
    diagnostics = [
        *_run_static_checks(context, runtime_diagnostics, reached_by_scene),
        *find_missing_goal(context),
    ]
    diagnostics += run_inherited_quick_checks(compiled_ruleset.document, context)
    report, coverage_ruleset = (
        Report(),
        CoverageRuleset(compiled_ruleset) if deep and examples else None,
    )
    if examples:
        run_examples(coverage_ruleset or compiled_ruleset, library, report, budget)
    # An example that enters a nonterminating loop also exceeds a limit there.
    loop_spans = {
        diagnostic.span for diagnostic in diagnostics if diagnostic.code == "endless-loop"
    }
    diagnostics += [
        diagnostic
        for diagnostic in report.diagnostics
        if diagnostic.code != "limit" or diagnostic.span not in loop_spans
    ]
    if deep:
        dead_code_diagnostics = [
            diagnostic
            for diagnostic in diagnostics
            if diagnostic.code in ("never-occurs", "overrides-nothing")
        ]
        diagnostics += list(
            _exclude_overlapping(
                _collect_deep_notes(context, explorations, coverage_ruleset, work),
                dead_code_diagnostics,
            )
        )
    return diagnostics


def _collect_deep_notes(
    context: LintContext,
    explorations: list[Exploration],
    coverage_ruleset: CoverageRuleset | None,
    work: int,
) -> list[Diagnostic]:
    # Imported lazily: importing the solver takes longer than a quick check.
    from hackdsl.lint.checks.dominated_moves import DominatedMovesCheck
    from hackdsl.lint.checks.exploration_coverage import find_unreached_rules, report_coverage_gaps

    dominance_check = DominatedMovesCheck(context, work)
    unreached = list(
        find_unreached_rules(
            context, explorations, coverage_ruleset.reached if coverage_ruleset else {}
        )
    )
    uncovered = (
        _exclude_overlapping(find_uncovered_rules(context, coverage_ruleset), unreached)
        if coverage_ruleset
        else ()
    )
    gaps = report_coverage_gaps(context, explorations, dominance_check.solved_counts)
    return [*gaps, *unreached, *uncovered, *dominance_check.iter_notes()]


def _run_static_checks(
    context: LintContext,
    runtime_diagnostics: list[Diagnostic],
    reached_by_scene: Mapping[str, set[Block]],
) -> list[Diagnostic]:
    """Run the static checks, and merge in the `runtime_diagnostics` from exploration."""
    gaps, runtime_diagnostics = _merge_table_gaps(context, runtime_diagnostics)
    shadowed_vars = list(find_shadowed_vars(context))
    dead_code_diagnostics = [
        *find_unreachable_rules(context, reached_by_scene),
        *find_unreachable_rows(context),
        *find_unused_definitions(context),
    ]
    overrides = list(
        find_missed_overrides(
            context.document,
            {diagnostic.span for diagnostic in dead_code_diagnostics if diagnostic.span},
        )
    )
    overrides += find_misindented_keywords(context.document)
    loops = list(
        _exclude_overlapping(
            find_nonterminating_loops(context),
            (diagnostic for diagnostic in runtime_diagnostics if diagnostic.code != "endless-loop"),
        )
    )
    if loops:
        runtime_diagnostics = [
            diagnostic for diagnostic in runtime_diagnostics if diagnostic.code != "endless-loop"
        ]
    return [
        *gaps,
        *runtime_diagnostics,
        *find_definite_errors(context),
        *loops,
        *find_nonterminating_tables(context),
        *find_uncertain_refusals(context),
        *find_misspelt_carries(context),
        *find_carried_secrets(context),
        *find_out_of_order_clauses(context.document),
        *find_duplicate_rolls(context.document),
        *shadowed_vars,
        *overrides,
        *_exclude_overlapping(dead_code_diagnostics, [*shadowed_vars, *overrides]),
    ]


def _merge_table_gaps(
    context: LintContext, runtime_diagnostics: list[Diagnostic]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Return the table gaps and the other `runtime_diagnostics`.

    A failed lookup confirms a gap that was only a warning, and gives it its severity.
    """
    failed_lookups = {
        diagnostic.span: diagnostic
        for diagnostic in runtime_diagnostics
        if diagnostic.code == "failed-lookup"
    }
    gaps = []
    explained_spans: set[Span | None] = set()
    for gap, lookups in find_table_gaps(context):
        failure = next((failed_lookups[span] for span in lookups if span in failed_lookups), None)
        is_confirmed = failure and gap.severity == "warning"
        gaps.append(
            gap._replace(severity=failure.severity, hint=failure.hint)
            if failure and is_confirmed
            else gap
        )
        explained_spans.update(lookups)
    return gaps, [
        diagnostic
        for diagnostic in runtime_diagnostics
        if diagnostic.code != "failed-lookup" or diagnostic.span not in explained_spans
    ]


def _exclude_overlapping(
    diagnostics: Iterable[Diagnostic], preferred: Iterable[Diagnostic]
) -> Iterator[Diagnostic]:
    """Return the `diagnostics` whose span is not that of a diagnostic in `preferred`."""
    preferred_spans = {other.span for other in preferred}
    return (diagnostic for diagnostic in diagnostics if diagnostic.span not in preferred_spans)


def _deduplicate_and_sort(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Keep one diagnostic per code and span: an error if there is one, else the first."""
    report = Report()
    for diagnostic in sorted(diagnostics, key=lambda diagnostic: diagnostic.severity != "error"):
        if not is_suppressed(diagnostic):
            report.add(diagnostic)
    return report.diagnostics
