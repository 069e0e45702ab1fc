"""The language server's request and notification handlers, served over standard I/O."""

import asyncio
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from hackdsl.diagnostics import Source
from hackdsl.editor import service
from hackdsl.lsp.buffers import get_buffer_path, get_buffer_source, get_unsaved_texts, to_location
from hackdsl.lsp.markup import format_hover
from hackdsl.lsp.positions import to_offset, to_range
from hackdsl.lsp.publishing import DiagnosticPublisher
from hackdsl.model.files import SUFFIX, DiskResolver

_Kind = types.CompletionItemKind
_COMPLETION_KINDS = {
    **dict.fromkeys(("word", "inherited", "field", "symbol"), _Kind.Property),
    **dict.fromkeys(("var", "arg", "value"), _Kind.Variable),
    **dict.fromkeys(("function", "built-in", "step", "table"), _Kind.Function),
    "input": _Kind.Constant,
    "keyword": _Kind.Keyword,
    "ruleset": _Kind.File,
}

# Use full sync, because pygls misapplies an incremental edit below a form feed or line separator.
server = LanguageServer("hackdsl", version("hackdsl"), types.TextDocumentSyncKind.Full)
_publisher = DiagnosticPublisher(server)
_lifecycle_methods: set[str] = set()


def run_server(stdout: BinaryIO) -> int:
    """Serve until `exit` or the end of input. Return the exit code, which pygls discards."""
    server.start_io(stdout=stdout)
    return int(_lifecycle_methods == {types.EXIT})


@server.feature(types.SHUTDOWN)
def _on_shutdown(params: None) -> None:
    _lifecycle_methods.add(types.SHUTDOWN)


@server.feature(types.EXIT)
def _on_exit(params: None) -> None:
    _lifecycle_methods.add(types.EXIT)


@server.feature(types.INITIALIZED)
def _register_file_watchers(params: types.InitializedParams) -> None:
    """Watch YAML files, because an extended file may change without being open."""
    workspace = server.client_capabilities.workspace
    watch_capability = workspace and workspace.did_change_watched_files
    if watch_capability and watch_capability.dynamic_registration:
        watchers = [types.FileSystemWatcher("**/*.{yaml,yml}")]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        registration = types.Registration(
            "rulesets", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options
        )
        server.client_register_capability(types.RegistrationParams([registration]))


def _notify_change(uri: str) -> None:
    _publisher.on_file_changed(get_buffer_path(server.workspace.get_text_document(uri)))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _on_did_open(params: types.DidOpenTextDocumentParams) -> None:
    _notify_change(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _on_did_change(params: types.DidChangeTextDocumentParams) -> None:
    _notify_change(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _on_did_close(params: types.DidCloseTextDocumentParams) -> None:
    _publisher.on_file_closed(params.text_document.uri)
    _notify_change(params.text_document.uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _on_did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        _notify_change(change.uri)


def _build_request_context(uri: str, position: types.Position) -> tuple[Source, int, DiskResolver]:
    workspace = server.workspace
    source = get_buffer_source(workspace.get_text_document(uri))
    offset = to_offset(source, position, workspace.position_codec)
    return source, offset, DiskResolver(get_unsaved_texts(workspace))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["{", "[", "(", "."]))
async def _on_completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    context = _build_request_context(params.text_document.uri, params.position)
    current_path = Path(context[0].name)
    siblings = sorted(
        path.name for path in current_path.parent.glob(f"*{SUFFIX}") if path != current_path
    )
    word, completions = await asyncio.to_thread(service.get_completions, *context, siblings)
    replacement_range = to_range(word, server.workspace.position_codec)
    return [
        types.CompletionItem(
            completion.label,
            kind=_COMPLETION_KINDS.get(completion.kind, _Kind.EnumMember),
            detail=completion.kind,
            documentation=completion.description,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(replacement_range, completion.label + completion.suffix),
        )
        for rank, completion in enumerate(completions)
    ]


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def _on_definition(params: types.DefinitionParams) -> list[types.Location]:
    context = _build_request_context(params.text_document.uri, params.position)
    spans = await asyncio.to_thread(service.get_definitions, *context)
    return [to_location(span, server.workspace) for span in spans]


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _on_hover(params: types.HoverParams) -> types.Hover | None:
    context = _build_request_context(params.text_document.uri, params.position)
    blocks = await asyncio.to_thread(service.get_hover, *context)
    return types.Hover(format_hover(blocks, server.client_capabilities)) if blocks else None
