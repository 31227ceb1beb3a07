"""The open documents, and the scheduling of their checks.

Everything runs on the event loop's one thread. So a result is always of the latest text received, and none is
published after its document is closed.
"""

import asyncio
import logging
from operator import attrgetter
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from svw.checking.findings import FileResult
from svw.lsp.document import CheckResult, Document
from svw.lsp.options import Options
from svw.lsp.uris import parse_file_uri
from svw.lsp.watcher import Watcher
from svw.output.terminal import describe_error
from svw.runner.baseline import Baseline
from svw.workspace.error_cache import cache_with_errors
from svw.workspace.files import MAX_DOCUMENT_BYTES, MEGABYTE
from svw.workspace.workspace import Workspace
from svwcore.errors import InputError, LimitError, SvwError

POLL_INTERVAL_SECONDS = 1.0


class Session:
    def __init__(self, server: LanguageServer, workspace: Workspace) -> None:
        self.server = server
        self.workspace = workspace
        self.options = Options()
        self.documents: dict[str, Document] = {}
        self.is_shut_down = False
        self._watcher = Watcher()
        self._get_baseline = cache_with_errors(Baseline.load)

    @property
    def workspace_roots(self) -> list[Path]:
        uris = [root.uri for root in self.server.workspace.folders.values()] or [self.server.workspace.root_uri]
        return [path for uri in uris if uri and (path := parse_file_uri(uri))]

    @property
    def position_encoding(self) -> str:
        return self.server.workspace.position_encoding or types.PositionEncodingKind.Utf16

    def initialize(self, params: types.InitializeParams) -> None:
        """pygls responds with the server's capabilities, and negotiates the position encoding."""
        self.update_options(params.initialization_options)
        self._poll_files()

    def shut_down(self) -> None:
        self.is_shut_down = True
        for document in self.documents.values():
            document.cancel_check()

    def open_document(self, item: types.TextDocumentItem) -> None:
        if previous := self.documents.pop(item.uri, None):
            previous.cancel_check()
        self.reload_if_files_changed()
        document = self.documents[item.uri] = Document(item.uri, item.language_id, item.version, item.text)
        self.check_document(document)

    def change_document(self, params: types.DidChangeTextDocumentParams) -> None:
        document = self.documents.get(params.text_document.uri)
        if document and params.text_document.version > document.version:  # Versions increase, so any other is stale.
            for change in params.content_changes:
                document.apply_change(change, self.position_encoding)
            document.version = params.text_document.version
            self._schedule_check(document, self.options.debounce / 1000)

    def close_document(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            document.cancel_check()
            self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def get_client_capability(self, dotted_name: str) -> Any:
        try:
            return attrgetter(dotted_name)(self.server.client_capabilities)
        except AttributeError:  # The client omitted an enclosing group.
            return None

    def get_path(self, document: Document) -> Path:
        """Return the path that selects the settings. For an untitled buffer, it is in the first workspace root."""
        return document.file or next(iter(self.workspace_roots), Path()) / "untitled"

    def get_current_result(self, uri: str) -> CheckResult | None:
        """Return the result for a document's latest text, without waiting for the debounce delay."""
        document = self.documents.get(uri)
        if document and document.pending_check:
            self.check_document(document)
        return document.result if document else None

    def schedule_all_checks(self) -> None:
        for document in self.documents.values():
            self._schedule_check(document, 0)

    def check_document(self, document: Document) -> None:
        document.cancel_check()
        document.result = message = None
        try:
            document.result = self._compute_result(document)
        except Exception as error:
            if not isinstance(error, SvwError | OSError | MemoryError):
                logging.exception("Could not check %s", document.uri)
            message = describe_error(error)
            if all(message != other.error_message for other in self.documents.values()):  # Not on each keystroke.
                self.show_error(message)
        document.error_message = message
        diagnostics = document.result.create_diagnostics(self.options) if document.result else []
        self.server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        )

    def update_options(self, settings: object) -> None:
        try:
            options = self.options.merge_settings(settings)
        except InputError as error:
            self.show_error(f"in the editor's settings: {error}")
            return
        if options != self.options:
            self.options = options
            self.schedule_all_checks()

    def reload_if_files_changed(self) -> None:
        if self._watcher.has_changes():
            self._watcher = Watcher()
            self._get_baseline = cache_with_errors(Baseline.load)
            self.workspace.clear_caches()
            self.schedule_all_checks()

    def show_error(self, message: str) -> None:
        # VS Code renders [text](command:...) in a message as a link, and a message can quote a project's files.
        text = f"svw: {message}".replace("](", "] (")
        self.server.window_show_message(types.ShowMessageParams(types.MessageType.Error, text))

    def _schedule_check(self, document: Document, delay_seconds: float) -> None:
        document.cancel_check()
        document.pending_check = asyncio.get_running_loop().call_later(delay_seconds, self.check_document, document)

    def _poll_files(self) -> None:
        if not self.is_shut_down:
            asyncio.get_running_loop().call_later(POLL_INTERVAL_SECONDS, self._poll_files)
            self.reload_if_files_changed()

    def _compute_result(self, document: Document) -> CheckResult | None:
        path = self.get_path(document)
        self._watcher.add_directory(path.parent)
        settings = self.workspace.get_settings(path)
        format = document.resolve_format(self.workspace)
        if settings.off or format is None:
            return None
        if len(document.text) > MAX_DOCUMENT_BYTES:
            raise LimitError(f"{path}: larger than the limit of {MAX_DOCUMENT_BYTES // MEGABYTE} MB")
        self._watcher.add_files(file for file in (settings.model, settings.baseline) if isinstance(file, Path))
        checker = self.workspace.get_checker(settings)
        baseline = self._get_baseline(settings.baseline) if settings.baseline else None
        try:
            file_result = document.check_text(checker, format, str(path))
        except LimitError as error:
            raise LimitError(f"{path}: {error}") from None
        except InputError as error:  # Python and JSON are often invalid during an edit, so this is only logged.
            self.server.window_log_message(types.LogMessageParams(types.MessageType.Log, f"{path}: {error}"))
            return None

        def filter_result(result: FileResult) -> FileResult:
            return baseline.filter_result(self.workspace.locate_file(path)[1], result) if baseline else result

        encoding = self.position_encoding
        return CheckResult(document.text, format, checker, filter_result(file_result), encoding, filter_result)
