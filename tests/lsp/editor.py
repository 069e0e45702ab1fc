"""An LSP client that communicates with `hackdsl lsp` over standard input and output."""

import asyncio
import re
import sys
from collections import defaultdict

from lsprotocol import types
from pygls.lsp.client import LanguageClient

CARET = "‸"
FULL_CAPABILITIES = types.TextDocumentClientCapabilities(
    hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
    publish_diagnostics=types.PublishDiagnosticsClientCapabilities(
        related_information=True, code_description_support=True
    ),
)
_TIMEOUT_SECONDS = 30


def count_code_units(text, encoding="utf-16"):
    return len(text.encode(f"{encoding}-le")) // 2 if encoding == "utf-16" else len(text.encode())


def get_range_text(text, span):
    """Return the substring of `text` that `span`, a single-line UTF-16 range, covers."""
    assert span.start.line == span.end.line
    line = re.split("\r\n|\n", text)[span.start.line].encode("utf-16-le")
    return line[2 * span.start.character : 2 * span.end.character].decode("utf-16-le")


class Editor:
    def __init__(self, encoding="utf-16", text_document=FULL_CAPABILITIES):
        self.encoding = encoding
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.published = defaultdict(asyncio.Queue)
        self.registered = []
        self.messages = []
        self.versions = {}

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def on_publish_diagnostics(params):
            self.published[params.uri].put_nowait(params)

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def on_register_capability(params):
            self.registered += [registration.method for registration in params.registrations]

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def on_show_message(params):
            self.messages.append(params.message)

        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=text_document,
            workspace=types.WorkspaceClientCapabilities(
                did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(True)
            ),
        )
        self.wait(self.client.start_io(sys.executable, "-m", "hackdsl", "lsp", "--stdio"))
        self.wait(self.client.initialize_async(types.InitializeParams(capabilities)))
        self.client.initialized(types.InitializedParams())

    def wait(self, coroutine):
        return self.loop.run_until_complete(asyncio.wait_for(coroutine, _TIMEOUT_SECONDS))

    def quit(self):
        """Shut down the server, and return its exit code and standard error."""

        async def shut_down():
            await self.client.shutdown_async(None)
            self.client.exit(None)
            stderr = await self.client._server.stderr.read()
            await self.client.stop()
            return self.client._server.returncode, stderr.decode()

        result = self.wait(shut_down())
        self.loop.close()
        return result

    def type(self, path, text):
        """Open `path` with `text`, or replace its content.

        Return the document and caret position.
        """
        uri = path if isinstance(path, str) else path.as_uri()
        lines_before_caret, text = (
            re.split("\r\n|\n", text.partition(CARET)[0]),
            text.replace(CARET, ""),
        )
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "yaml", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version=version, uri=uri),
                    [types.TextDocumentContentChangeWholeDocument(text)],
                )
            )
        position = types.Position(
            len(lines_before_caret) - 1, count_code_units(lines_before_caret[-1], self.encoding)
        )
        return {"text_document": types.TextDocumentIdentifier(uri), "position": position}

    def close(self, uri):
        del self.versions[uri]
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def wait_for_diagnostics(self, path):
        return self.wait(self.published[path if isinstance(path, str) else path.as_uri()].get())

    def wait_for_errors(self, path):
        """Return the errors among the next diagnostics published for `path`."""
        diagnostics = self.wait_for_diagnostics(path).diagnostics
        return [
            diagnostic
            for diagnostic in diagnostics
            if diagnostic.severity == types.DiagnosticSeverity.Error
        ]

    def complete(self, path, text):
        params = types.CompletionParams(**self.type(path, text))
        items = self.wait(self.client.text_document_completion_async(params))
        return {item.label: item for item in items}

    def get_definition(self, path, text):
        params = types.DefinitionParams(**self.type(path, text))
        return self.wait(self.client.text_document_definition_async(params))

    def hover(self, path, text):
        params = types.HoverParams(**self.type(path, text))
        response = self.wait(self.client.text_document_hover_async(params))
        return response and response.contents.value
