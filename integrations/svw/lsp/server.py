"""Routes the protocol's messages to the session."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types

from svw.lsp import actions, hover
from svw.lsp.protocol import Protocol, Server
from svw.lsp.session import Session
from svw.workspace.workspace import Workspace
from svwcore.version import __version__


def create_session(workspace: Workspace) -> Session:
    # Full synchronization, because a lost change then corrupts nothing. The checker finds what changed.
    # Diagnostics are only pushed: an editor that could also pull them would display each one twice.
    server = Server("svw", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
    session = Session(server, workspace)
    # The session stores the documents. The built-in handlers would store a copy, and leak a future for each edit.
    for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
        del server.protocol.fm.builtin_features[method]

    def initialize(params: types.InitializeParams) -> None:
        session.initialize(params)
        if actions.supports_literals(session):  # The protocol forbids these options otherwise.
            server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION] = actions.OPTIONS

    handlers: dict[str, Callable[[Any], object]] = {
        types.INITIALIZE: initialize,
        types.SHUTDOWN: lambda _: session.shut_down(),
        types.TEXT_DOCUMENT_DID_OPEN: lambda params: session.open_document(params.text_document),
        types.TEXT_DOCUMENT_DID_CHANGE: session.change_document,
        types.TEXT_DOCUMENT_DID_CLOSE: lambda params: session.close_document(params.text_document.uri),
        types.TEXT_DOCUMENT_HOVER: partial(hover.create_hover, session),
        types.TEXT_DOCUMENT_CODE_ACTION: partial(actions.list_code_actions, session),
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: lambda params: session.update_options(params.settings),
        # These two can report a change of settings before the next poll does.
        types.TEXT_DOCUMENT_DID_SAVE: lambda _: session.reload_if_files_changed(),
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda _: session.reload_if_files_changed(),
        # The settings of untitled buffers depend on the workspace folders.
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lambda _: session.schedule_all_checks(),
    }
    for method, handler in handlers.items():
        server.feature(method)(partial(handler))  # pygls sets attributes on a handler, which a bound method rejects.

    @server.command(actions.ALLOW_COMMAND)
    def allow_phrase(uri: str, phrase: str) -> None:  # pygls derives a command's arguments from its signature.
        actions.execute_allow_command(session, uri, phrase)

    @server.command(actions.EDIT_COMMAND)
    def apply_edit(uri: str, version: int, edit: types.WorkspaceEdit) -> None:
        actions.execute_edit_command(session, uri, version, edit)

    return session
