"""Find dice expressions that are repeated where a single roll is intended."""

from collections.abc import Iterator
from itertools import pairwise

from hackdsl.diagnostics import Diagnostic
from hackdsl.lint.model_walk import SourceFilter, make_root_source_filter
from hackdsl.model.definitions import Document, Step
from hackdsl.model.walk import iter_steps
from hackdsl.syntax import tree


def find_duplicate_rolls(
    document: Document, source_filter: SourceFilter | None = None
) -> Iterator[Diagnostic]:
    source_filter, reported_spans = source_filter or make_root_source_filter(document), set()
    for rules in document.scenes.values():
        for step in iter_steps(rules):
            for first, duplicate in (
                *_find_duplicates_in_tests(step),
                *_find_duplicates_in_text(step),
            ):
                if source_filter(duplicate.span.source) and duplicate.span not in reported_spans:
                    reported_spans.add(duplicate.span)
                    yield _build_warning(first, duplicate)


def _build_warning(first: tree.Expr, duplicate: tree.Expr) -> Diagnostic:
    message = f"this is a new roll, and not the one on line {first.span.line}"
    hint = f"to read one roll twice, name it in a `let`, as in `total: {duplicate.span.text}`"
    return Diagnostic("rolled-twice", message, duplicate.span, hint, "warning")


def _collect_rolls(root: object) -> dict[str, tree.Expr]:
    return {node.span.text: node for node in tree.walk(root) if isinstance(node, tree.Roll)}


def _find_duplicates_in_tests(step: Step) -> Iterator[tuple[tree.Expr, tree.Expr]]:
    """Yield the rolls of consecutive cases that compare the same dice with different values."""
    tests = [case.when for case in step.cases.values()]
    for previous, current in pairwise(tests):
        if isinstance(previous, tree.Binary) and isinstance(current, tree.Binary):
            is_same = previous.left.span.text == current.left.span.text
            if is_same and previous.span.text != current.span.text and _collect_rolls(current.left):
                yield previous.left, current.left


def _find_duplicates_in_text(step: Step) -> Iterator[tuple[tree.Expr, tree.Expr]]:
    """Yield the rolls in `step.say` that repeat one in its `when` or `set`."""
    if text_rolls := _collect_rolls(step.say):
        rule_rolls = _collect_rolls((step.when, step.set))
        yield from (
            (rule_rolls[dice], roll) for dice, roll in text_rolls.items() if dice in rule_rolls
        )
