"""Find mistakes that silently disable a rule. These checks are fast enough for every command."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

from hackdsl.diagnostics import Diagnostic, Report, Source
from hackdsl.encounters.compiled_ruleset import check_with_subgames
from hackdsl.ir.plan import Plan
from hackdsl.lint.checks.duplicate_rolls import find_duplicate_rolls
from hackdsl.lint.checks.misindented_keywords import find_misindented_keywords
from hackdsl.lint.checks.missed_overrides import find_missed_overrides
from hackdsl.lint.checks.out_of_order import find_out_of_order_clauses, find_out_of_order_files
from hackdsl.lint.model_walk import SourceFilter
from hackdsl.model.definitions import Document
from hackdsl.model.files import is_builtin_ruleset
from hackdsl.model.loading import load_bases

if TYPE_CHECKING:
    from hackdsl.lint.context import LintContext


def run_quick_checks(
    document: Document, plans: Mapping[str, Plan] | None = None
) -> Iterator[Diagnostic]:
    """Yield the warnings for the root file of `document`."""
    yield from find_misindented_keywords(document)
    yield from find_out_of_order_clauses(document)
    yield from find_duplicate_rolls(document)
    yield from _find_misspelt_overrides(document, plans)


def run_inherited_quick_checks(
    document: Document, context: "LintContext | None" = None
) -> Iterator[Diagnostic]:
    """Yield the warnings for the files that `document` extends.

    Each file is checked in isolation, but is loaded only if the merged document has a warning in
    it.
    """
    if all(is_builtin_ruleset(Source(file["name"], "")) for file in document.bundle["files"][:-1]):
        return
    is_base = cache(lambda source: source is not document.source and not is_builtin_ruleset(source))
    warnings = [
        *find_misindented_keywords(document, is_base),
        *find_duplicate_rolls(document, is_base),
        *_find_misspelt_overrides(document, None, is_base, context),
    ]
    files = [
        *(diagnostic.span.source for diagnostic in warnings if diagnostic.span),
        *find_out_of_order_files(document),
    ]
    candidate_names = {file.name for file in files if is_base(file)}
    for base in (
        load_bases(document, lambda source: source.name in candidate_names)
        if candidate_names
        else ()
    ):
        yield from run_quick_checks(base)


def _find_misspelt_overrides(
    document: Document,
    plans: Mapping[str, Plan] | None,
    source_filter: SourceFilter | None = None,
    context: "LintContext | None" = None,
) -> Iterator[Diagnostic]:
    """Run the slow checks only if some name is similar to an inherited one, which is rare."""
    if context is None and not any(find_missed_overrides(document, None, source_filter)):
        return
    from hackdsl.lint.checks.unreachable_rows import find_unreachable_rows
    from hackdsl.lint.checks.unreachable_rules import find_unreachable_rules
    from hackdsl.lint.checks.unused import find_unused_definitions
    from hackdsl.lint.context import LintContext

    report = Report()
    context = context or LintContext(
        document, plans or check_with_subgames(document, report), report.errors
    )
    context = context.with_source_filter(source_filter) if source_filter else context
    dead_code_diagnostics = [
        *find_unreachable_rules(context),
        *find_unreachable_rows(context),
        *find_unused_definitions(context),
    ]
    yield from find_missed_overrides(
        document,
        {diagnostic.span for diagnostic in dead_code_diagnostics if diagnostic.span},
        source_filter,
    )
