"""The server's responses to raw JSON-RPC messages, including those that a typed client cannot send."""

import asyncio
import io
import json
import os
import sys

import pytest

from svw.lsp.server import create_session
from svw.workspace.workspace import Workspace

SPOKEN = "Yeah, we're gonna wing it, I guess."
URI = "untitled:a"
LITERALS = {
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}
}


def create_range(start_line, start_character, end_line, end_character):
    start, end = {"line": start_line, "character": start_character}, {"line": end_line, "character": end_character}
    return {"start": start, "end": end}


class Connection:
    """An in-process server. Each method returns what the server sent while it handled the message."""

    def __init__(self, runner, workspace):
        self.session, self._runner = create_session(workspace), runner

    def send(self, message):
        protocol, output = self.session.server.protocol, io.BytesIO()
        protocol.set_writer(output, include_headers=False)

        async def handle_message():
            protocol.handle_message(json.loads(json.dumps(message), object_hook=protocol.structure_message))

        self._runner.run(handle_message())
        text, messages = output.getvalue().decode(), []
        while text:
            decoded, end = json.JSONDecoder().raw_decode(text)
            messages.append(decoded)
            text = text[end:]
        return messages

    def notify(self, method, **params):
        return self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def request(self, method, **params):
        return self.send({"jsonrpc": "2.0", "id": 7, "method": method} | ({"params": params} if params else {}))

    def initialize(self, capabilities=LITERALS, **params):
        (response,) = self.request("initialize", capabilities=capabilities, **params)
        return response["result"]["capabilities"]

    def open_document(self, text, uri=URI):
        document = {"uri": uri, "languageId": "markdown", "version": 1, "text": text}
        (message,) = self.notify("textDocument/didOpen", textDocument=document)
        return message["params"]["diagnostics"]

    def change_document(self, version, *changes):
        self.notify("textDocument/didChange", textDocument={"uri": URI, "version": version}, contentChanges=changes)
        return self.session.documents[URI].text

    def request_actions(self, *diagnostics):
        params = {"range": create_range(0, 0, 0, 0), "context": {"diagnostics": diagnostics}}
        return self.request("textDocument/codeAction", textDocument={"uri": URI}, **params)


@pytest.fixture
def connection(stub_model_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with asyncio.Runner() as runner:
        yield Connection(runner, Workspace({"model": str(stub_model_file)}))


def get_error_codes(messages):
    return [(message["id"], message["error"]["code"]) for message in messages]


def test_requests_outside_lifecycle_get_error_responses(connection):
    assert get_error_codes(connection.request_actions()) == [(7, -32002)]
    assert connection.notify("workspace/didChangeConfiguration", settings={"severity": "loud"}) == []
    connection.initialize()
    assert get_error_codes(connection.request("initialize", capabilities={})) == [(7, -32600)]
    assert connection.request("shutdown") == [{"jsonrpc": "2.0", "id": 7, "result": None}]
    assert get_error_codes(connection.request_actions() + connection.request("shutdown")) == [(7, -32600)] * 2
    assert connection.notify("textDocument/didClose", textDocument={"uri": URI}) == []


def test_invalid_messages_get_error_responses_and_no_pop_up(connection):
    connection.initialize()
    (response,) = connection.request_actions({"range": create_range(0, 0, 0, 0), "message": "", "severity": 0})
    assert get_error_codes([response]) == [(7, -32602)]
    assert "diagnostics[0].severity" in response["error"]["message"]
    assert get_error_codes(connection.request("textDocument/hover")) == [(7, -32602)]
    assert get_error_codes(connection.request("unknown/method", a=1)) == [(7, -32601)]
    assert get_error_codes(connection.send([]) + connection.send({"id": "a"})) == [(None, -32600), ("a", -32600)]
    assert connection.notify("textDocument/didOpen") == []
    assert len(connection.open_document(SPOKEN)) == 1


def test_initialize_accepts_unknown_enumeration_values(connection):
    text_document = LITERALS["textDocument"] | {"documentSymbol": {"symbolKind": {"valueSet": [99]}}}
    capabilities = connection.initialize({"textDocument": text_document}, trace="compact")
    assert capabilities["codeActionProvider"] == {"codeActionKinds": ["quickfix", "source.fixAll", "source.fixAll.svw"]}
    assert connection.notify("$/setTrace", value="compact") == []


@pytest.mark.parametrize(("encoding", "emoji_length"), [("utf-8", 4), ("utf-16", 2), ("utf-32", 1)])
def test_did_change_applies_ranges_in_order(connection, encoding, emoji_length):
    connection.initialize({"general": {"positionEncodings": [encoding]}})
    connection.open_document("a\u2028b\r\n🎉 old")
    replacement = {"range": create_range(1, emoji_length + 1, 1, 99), "text": "new\nc"}
    assert (
        connection.change_document(2, replacement, {"range": create_range(2, 1, 2, 1), "text": "d"})
        == "a\u2028b\r\n🎉 new\ncd"
    )
    assert connection.change_document(3, {"text": "ab"}, {"range": create_range(0, 1, 5, 0), "text": ""}) == "a"


@pytest.mark.parametrize("stale_version", [4, 5])
def test_did_change_ignores_stale_version(connection, stale_version):
    connection.initialize()
    connection.open_document("first")
    assert (
        connection.change_document(5, {"text": "current"})
        == connection.change_document(stale_version, {"text": "stale"})
        == "current"
    )


def test_client_without_literals_gets_commands_that_apply_edits(connection):
    assert connection.initialize({"workspace": {"applyEdit": True}})["codeActionProvider"] is True
    connection.open_document(SPOKEN)
    commands = {command.pop("title"): command for command in connection.request_actions()[0]["result"]}
    assert all(command.keys() == {"command", "arguments"} for command in commands.values())
    request, response = connection.request("workspace/executeCommand", **commands["Ignore this sentence"])
    edit = {"range": create_range(0, len(SPOKEN), 0, len(SPOKEN)), "newText": "<!-- svw ignore -->"}
    assert (request["method"], request["params"]) == ("workspace/applyEdit", {"edit": {"changes": {URI: [edit]}}})
    assert response["result"] is None
    assert connection.send({"jsonrpc": "2.0", "id": request["id"], "result": {"applied": True}}) == []

    connection.change_document(2, {"text": "Done."})
    message, _ = connection.request("workspace/executeCommand", **commands["Ignore this sentence"])
    assert message["params"]["message"] == "svw: the document has changed; request the fix again"


def test_client_without_literals_or_apply_edit_gets_only_allow_commands(connection):
    connection.initialize({})
    connection.open_document(SPOKEN)
    assert {command["command"] for command in connection.request_actions()[0]["result"]} == {"svw.allow"}


@pytest.mark.parametrize("prefix", ["file://", "file://localhost", "file:"])
@pytest.mark.parametrize(
    "name",
    [
        b"caf%E9",
        b"a;b#c",
        pytest.param(b"caf\xe9", marks=pytest.mark.skipif(sys.platform != "linux", reason="not UTF-8")),
    ],
)
def test_file_uri_selects_settings_of_its_directory(connection, tmp_path, prefix, name):
    directory = tmp_path / os.fsdecode(name)
    directory.mkdir()
    (directory / "svw.toml").write_text('allow = ["cool"]')
    uri = directory.as_uri().replace("file://", prefix, 1)
    connection.initialize(rootUri=uri)
    assert connection.open_document("It is cool.", f"{uri}/a.md") == connection.open_document("It is cool.") == []
    assert len(connection.open_document("It is cool.", (tmp_path / "a.md").as_uri())) == 1


def test_null_option_restores_default(connection):
    connection.initialize(initializationOptions={"severity": "error", "debounce": None})
    assert connection.session.options == (1, 150)
    assert connection.notify("workspace/didChangeConfiguration", settings={"svw": {"severity": None}}) == []
    assert connection.session.options == (3, 150)
