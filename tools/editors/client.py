"""A synchronous wrapper of pygls's client, connected to a real `svw lsp` process."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, Self

from cattrs import Converter
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter

TIMEOUT_SECONDS = 60


class Client:
    """A context manager. `messages` collects `window/showMessage` texts, and `versions` maps open URIs to versions."""

    def __init__(
        self, roots: Sequence[Path], encoding: str | None = "utf-16", arguments: Sequence[str] = (), **options: Any
    ) -> None:
        """With `encoding=None`, the client declares only code action literals, which every editor supports."""
        self.messages: list[str] = []
        self._diagnostics: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self.versions: dict[str, int] = {}
        self._runner = asyncio.Runner()
        self._client = LanguageClient("tools.editors", "1", converter_factory=_create_converter)
        register = self._client.feature
        register(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self._diagnostics.put_nowait(params))
        register(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params.message))
        register(types.WINDOW_LOG_MESSAGE)(lambda params: None)
        self._wait_for(lambda: self._client.start_io(sys.executable, "-m", "svw", "lsp", *arguments))
        assert self._client._server
        self.process = self._client._server
        capabilities = _create_capabilities(encoding)
        workspace = [types.WorkspaceFolder(root.as_uri(), root.name) for root in roots]
        params = types.InitializeParams(capabilities, initialization_options=options, workspace_folders=workspace)
        self.capabilities: types.ServerCapabilities = self.request(types.INITIALIZE, params).capabilities
        self.notify(types.INITIALIZED, types.InitializedParams())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        try:
            self.request(types.SHUTDOWN, None)
            self.notify(types.EXIT, None)
            self._wait_for(self._client.stop)
        finally:
            if self.process.returncode is None:
                self.process.kill()
            self._runner.close()

    def request(self, method: str, params: object) -> Any:
        return self._wait_for(lambda: self._client.protocol.send_request_async(method, params))

    def notify(self, method: str, params: object) -> None:
        self._client.protocol.notify(method, params)

    def wait_for_diagnostics(self) -> types.PublishDiagnosticsParams:
        """Wait for the next `textDocument/publishDiagnostics` notification."""
        return self._wait_for(self._diagnostics.get)

    def open_document(self, uri: str, text: str, language: str = "markdown") -> Sequence[types.Diagnostic]:
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, language, 1, text)
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        return self.wait_for_diagnostics().diagnostics

    def send_change(self, uri: str, text: str) -> None:
        """Replace a document's text, without waiting for its diagnostics."""
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.notify(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change]))

    def edit_document(self, uri: str, text: str) -> Sequence[types.Diagnostic]:
        self.send_change(uri, text)
        return self.wait_for_diagnostics().diagnostics

    def close_document(self, uri: str) -> types.PublishDiagnosticsParams:
        del self.versions[uri]
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
        return self.wait_for_diagnostics()

    def _wait_for[Result](self, create_awaitable: Callable[[], Awaitable[Result]]) -> Result:
        async def run_with_timeout() -> Result:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await create_awaitable()

        return self._runner.get_loop().run_until_complete(run_with_timeout())


def _create_converter() -> Converter:
    """Return a converter that deserializes a code action with a command as `CodeAction`; lsprotocol picks `Command`."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda action, _: converter.structure(action, types.CodeAction)
    )
    return converter


def _create_capabilities(encoding: str | None) -> types.ClientCapabilities:
    workspace_edit = types.WorkspaceEditClientCapabilities(document_changes=True)
    hover = types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
    literals = types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions(["quickfix"]))
    code_action = types.CodeActionClientCapabilities(code_action_literal_support=literals)
    if not encoding:
        return types.ClientCapabilities(text_document=types.TextDocumentClientCapabilities(code_action=code_action))
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=types.WorkspaceClientCapabilities(workspace_edit=workspace_edit),
        text_document=types.TextDocumentClientCapabilities(hover=hover, code_action=code_action),
    )
