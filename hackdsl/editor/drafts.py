"""Load a ruleset that is being edited, recovering from syntax errors."""

import re
from collections.abc import Iterator
from functools import cached_property

from hackdsl.diagnostics import Report, Source, Span
from hackdsl.editor.cursor import get_entry_span
from hackdsl.encounters.compiled_ruleset import check_with_subgames
from hackdsl.ir.plan import Plan
from hackdsl.model.definitions import Document
from hackdsl.model.files import FileResolver
from hackdsl.model.loading import load_document

_MAX_RECOVERY_ATTEMPTS = 8


class Draft:
    """A document whose unparsable lines are replaced by spaces, so that offsets match
    the editor's."""

    def __init__(self, document: Document, library: FileResolver) -> None:
        self.document = document
        self.library = library

    @cached_property
    def plans(self) -> dict[str, Plan]:
        return check_with_subgames(self.document, Report())

    def contains_offset(self, span: Span, offset: int) -> bool:
        return span.source is self.document.source and span.start <= offset <= span.end


def load_draft(
    source: Source, library: FileResolver, offset: int, yaml_only: bool = False
) -> Draft | None:
    """Return the draft, or None if recovery fails. The entry at `offset` is blanked first."""
    for attempt in range(_MAX_RECOVERY_ATTEMPTS):
        report = Report()
        if document := load_document(source, library, report, yaml_only):
            return Draft(document, library)
        error_offsets = [
            error.span.start
            for error in report.errors
            if error.span and error.span.source is source
        ]
        candidate_offsets = (
            [*error_offsets, *_find_extends_offsets(source)] if attempt else [offset]
        )
        for candidate_offset in candidate_offsets:
            entry = get_entry_span(source, candidate_offset)
            if entry.text.strip():
                source = replace_with_spaces(entry)
                break
    return None


def replace_with_spaces(span: Span) -> Source:
    source, start, end = span
    spaces = re.sub(".", " ", span.text)
    return Source(source.name, source.text[:start] + spaces + source.text[end:])


def _find_extends_offsets(source: Source) -> Iterator[int]:
    """Yield the offsets of `extends` keys. Blanking one loses only the unreadable base's names."""
    return (match.start() for match in re.finditer(r"(?im)^extends *:", source.text))
