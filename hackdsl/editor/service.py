"""Editor queries at one offset in a source.

The `library` argument resolves extended files, so that a server can avoid reading its disk.
"""

from collections.abc import Sequence

from hackdsl.diagnostics import Source, Span
from hackdsl.editor.completion import Completion, list_completions
from hackdsl.editor.cursor import locate_cursor
from hackdsl.editor.definitions import find_definitions
from hackdsl.editor.drafts import load_draft
from hackdsl.editor.hover import HoverBlock, build_hover
from hackdsl.model.files import FileResolver


def get_completions(
    source: Source, offset: int, library: FileResolver, siblings: Sequence[str] = ()
) -> tuple[Span, list[Completion]]:
    """Return the span to replace and its completions.

    `siblings` are the file names for `extends`.
    """
    cursor = locate_cursor(source, offset)
    if cursor is None:
        return Span(source, offset, offset), []
    return cursor.word, list_completions(cursor, library, siblings)


def get_hover(source: Source, offset: int, library: FileResolver) -> list[HoverBlock]:
    cursor = locate_cursor(source, offset)
    return build_hover(cursor, load_draft(source, library, offset)) if cursor else []


def get_definitions(source: Source, offset: int, library: FileResolver) -> list[Span]:
    cursor = locate_cursor(source, offset)
    draft = cursor and load_draft(source, library, offset)
    return find_definitions(cursor, draft) if cursor and draft else []
