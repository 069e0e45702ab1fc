"""Publish diagnostics to the editor as its files change."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from hackdsl import Diagnostic
from hackdsl.diagnostics import Report, Source, Span
from hackdsl.diagnostics.registry import load_code_definitions
from hackdsl.lsp.buffers import get_buffer_path, get_buffer_source, get_unsaved_texts, to_location
from hackdsl.lsp.positions import to_range
from hackdsl.lsp.validation import validate_in_subprocess, validate_safely
from hackdsl.model.files import DiskResolver
from hackdsl.model.loading import load_document
from hackdsl.model.variants.extending import collect_files

_CHECK_DEBOUNCE_SECONDS = 0.15
_EXAMPLE_DEBOUNCE_SECONDS = 0.5
_MAX_DIAGNOSTICS = 500
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class DiagnosticPublisher:
    """Runs the checks after a debounce delay, then the examples after another.

    An edit restarts both.
    """

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._dependencies: dict[str, set[Path]] = {}  # No entry for a URI while unknown.
        # One thread, so that superseded checks of a large file are cancelled instead of
        # accumulating.
        self._executor = ThreadPoolExecutor(1)
        self._examples_lock = asyncio.Lock()

    def on_file_changed(self, path: Path) -> None:
        """Schedule a check of each open file that is `path` or extends it."""
        path = path.resolve()
        for buffer in self._server.workspace.text_documents.values():
            if path in self._dependencies.get(buffer.uri, {path}):
                self._cancel_check(buffer.uri)
                self._tasks[buffer.uri] = asyncio.create_task(self._check_buffer(buffer))

    def on_file_closed(self, uri: str) -> None:
        self._cancel_check(uri)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _cancel_check(self, uri: str) -> None:
        self._dependencies.pop(uri, None)
        if task := self._tasks.pop(uri, None):
            task.cancel()

    async def _check_buffer(self, buffer: TextDocument) -> None:
        await asyncio.sleep(_CHECK_DEBOUNCE_SECONDS)
        path, source = get_buffer_path(buffer), get_buffer_source(buffer)
        unsaved = get_unsaved_texts(self._server.workspace)
        future = self._executor.submit(validate_safely, path, unsaved, examples=False)
        diagnostics = await asyncio.wrap_future(future)
        self._publish_diagnostics(buffer, source, diagnostics)
        if files := await asyncio.wrap_future(
            self._executor.submit(_find_dependencies, source, unsaved)
        ):
            self._dependencies[buffer.uri] = files
        if _find_key_line("examples", source) and all(
            diagnostic.severity != "error" for diagnostic in diagnostics
        ):
            await asyncio.sleep(_EXAMPLE_DEBOUNCE_SECONDS)
            async with self._examples_lock:
                diagnostics = await validate_in_subprocess(path, unsaved)
            self._publish_diagnostics(buffer, source, diagnostics)

    def _publish_diagnostics(
        self, buffer: TextDocument, source: Source, diagnostics: Iterable[Diagnostic]
    ) -> None:
        by_severity = sorted(diagnostics, key=lambda diagnostic: _SEVERITIES[diagnostic.severity])
        lsp_diagnostics = [
            self._to_lsp_diagnostic(diagnostic, source)
            for diagnostic in by_severity[:_MAX_DIAGNOSTICS]
        ]
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(buffer.uri, lsp_diagnostics, buffer.version)
        )

    def _to_lsp_diagnostic(self, diagnostic: Diagnostic, source: Source) -> types.Diagnostic:
        """Convert `diagnostic`.

        One in an extended file is reported on `extends`, linked to its span.
        """
        workspace, span, message, related_information = (
            self._server.workspace,
            diagnostic.span,
            diagnostic.message,
            None,
        )
        text_document = self._server.client_capabilities.text_document
        capabilities = text_document and text_document.publish_diagnostics
        capabilities = capabilities or types.PublishDiagnosticsClientCapabilities()
        definition = types.CodeDescription(load_code_definitions()[diagnostic.code].path.as_uri())
        if span and span.source.name != source.name:
            related_information = [
                types.DiagnosticRelatedInformation(to_location(span, workspace), message)
            ]
            message = f"in {Path(span.source.name).name}, line {span.line}: {message}"
            span = _find_key_line("extends", source) or _find_key_line("subgames", source)
        return types.Diagnostic(
            to_range(span or Span(source, 0, 0), workspace.position_codec),
            f"{message}\n{diagnostic.hint}" if diagnostic.hint else message,
            severity=_SEVERITIES[diagnostic.severity],
            code=diagnostic.code,
            code_description=definition if capabilities.code_description_support else None,
            source="hackdsl",
            related_information=related_information if capabilities.related_information else None,
        )


def _find_dependencies(source: Source, unsaved: Mapping[Path, str]) -> set[Path]:
    """Return the paths of `source` and all the files that it uses, or none if any is unreadable."""
    files = collect_files(source, DiskResolver(unsaved), Report())
    names = [file.source.name for file in files or ()]
    if any("subgames" in file.source.text for file in files or ()):
        document = load_document(source, DiskResolver(unsaved), Report())
        names += [file["name"] for file in document.bundle["files"]] if document else []
    return {Path(name).resolve() for name in names}


def _find_key_line(key: str, source: Source) -> Span | None:
    match = re.search(rf"(?im)^.*\b{key}[\"']? *:.*", source.text)
    return Span(source, *match.span()) if match else None
