"""Convert the editor's open documents to paths, sources and locations."""

from pathlib import Path

from lsprotocol.types import Location
from pygls.workspace import TextDocument, Workspace

from hackdsl.diagnostics import Source, Span
from hackdsl.lsp.positions import to_range
from hackdsl.model.files import make_source


def get_buffer_path(buffer: TextDocument) -> Path:
    return Path(buffer.path).absolute()


def get_buffer_source(buffer: TextDocument) -> Source:
    return make_source(str(get_buffer_path(buffer)), buffer.source)


def get_unsaved_texts(workspace: Workspace) -> dict[Path, str]:
    return {get_buffer_path(buffer): buffer.source for buffer in workspace.text_documents.values()}


def to_location(span: Span, workspace: Workspace) -> Location:
    """Return the location of `span`, using the editor's URI if its file is open."""
    path = Path(span.source.name).resolve()
    uris = (
        buffer.uri
        for buffer in workspace.text_documents.values()
        if get_buffer_path(buffer).resolve() == path
    )
    return Location(next(uris, path.as_uri()), to_range(span, workspace.position_codec))
