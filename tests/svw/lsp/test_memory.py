import asyncio
import gc
import io

from lsprotocol import converters, types

from svw.lsp.server import create_session
from svw.workspace.workspace import Workspace


def test_did_change_leaks_no_objects(tmp_path, stub_model_file):
    session = create_session(Workspace({"model": str(stub_model_file)}))
    protocol, uri = session.server.protocol, (tmp_path / "a.md").as_uri()
    protocol.set_writer(io.BytesIO())
    converter = converters.get_converter()

    def send_message(message):
        protocol.handle_message(converter.unstructure(message))

    async def count_objects_after_edits(versions):
        for version in versions:
            change = types.TextDocumentContentChangeWholeDocument(f"Step {version} is cool.")
            params = types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
            send_message(types.DidChangeTextDocumentNotification(params))
            assert session.get_current_result(uri).file_result.findings
            await asyncio.sleep(0)  # One iteration of the event loop, which removes cancelled timers.
        gc.collect()
        return len(gc.get_objects())

    async def measure_object_growth():
        send_message(types.InitializeRequest(1, types.InitializeParams(types.ClientCapabilities())))
        opened = types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 0, ""))
        send_message(types.DidOpenTextDocumentNotification(opened))
        before = await count_objects_after_edits(range(1, 10))
        return await count_objects_after_edits(range(10, 310)) - before

    assert asyncio.run(measure_object_growth()) < 300
