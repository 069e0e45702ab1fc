"""Find where the name under the cursor is defined."""

from contextlib import suppress

from hackdsl.diagnostics import HackdslError, Span
from hackdsl.editor.cursor import Cursor
from hackdsl.editor.drafts import Draft
from hackdsl.editor.scope import Scope


def find_definitions(cursor: Cursor, draft: Draft) -> list[Span]:
    """Return the definitions of the name at `cursor`, which are several if scenes differ.

    A variant's key resolves to the entry that it overrides.
    """
    if cursor.is_at("extends", "ruleset") and cursor.value is not None:
        return _find_extended_file(cursor, draft)
    resolved_spans = [
        definition
        for plan in draft.plans.values()
        for use, definition in plan.references.items()
        if draft.contains_offset(use, cursor.offset)
    ]
    if resolved_spans:
        return list(dict.fromkeys(resolved_spans))
    # The checker resolves no names in examples or in lines that it cannot parse.
    scope = Scope(draft.document, cursor)
    candidates = (
        [*scope.list_inherited_keys(), *scope.list_assignable_keys()]
        if cursor.value is None
        else scope.list_value_names()
    )
    return [name.span for name in candidates if name.span and name.text == cursor.word.text][:1]


def _find_extended_file(cursor: Cursor, draft: Draft) -> list[Span]:
    with suppress(HackdslError):
        return [Span(draft.library.resolve(cursor.word.text, cursor.word.source), 0, 0)]
    return []
