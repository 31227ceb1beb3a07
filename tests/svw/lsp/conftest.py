import json
import re
from contextlib import ExitStack
from functools import cache

import pytest
from lsprotocol import types

from svwcore.atomic import write_atomically
from tools.editors.client import Client

CODE_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    """A per-test directory, and a client whose server is shared because it takes half a second to start."""

    def __init__(self, client, directory, model_file):
        self.client, self.directory = client, directory
        self.model_line = f"model = {json.dumps(str(model_file))}\n"
        self.texts = {}

    def get_uri(self, name="a.md"):
        return name if ":" in name else (self.directory / name).as_uri()

    def write(self, name, content):
        """Write atomically, or the server's watcher could read a partial file."""
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.directory / name, content.encode() if isinstance(content, str) else content)

    def configure(self, settings="", name="svw.toml"):
        self.write(name, self.model_line + settings)

    def open_document(self, text, name="a.md", language="markdown"):
        self.texts[name] = text
        return self.client.open_document(self.get_uri(name), text, language)

    def edit_document(self, text, name="a.md"):
        self.texts[name] = text
        return self.client.edit_document(self.get_uri(name), text)

    def save(self, name="a.md"):
        """Send didSave, and return the diagnostics that the server publishes after it reloads changed files."""
        self.client.notify(types.TEXT_DOCUMENT_DID_SAVE, types.DidSaveTextDocumentParams(self._create_identifier(name)))
        return self.client.wait_for_diagnostics().diagnostics

    def set_options(self, **options):
        self.client.notify(
            types.WORKSPACE_DID_CHANGE_CONFIGURATION, types.DidChangeConfigurationParams({"svw": options})
        )

    def request_hover(self, line, character, name="a.md"):
        params = types.HoverParams(self._create_identifier(name), types.Position(line, character))
        return self.client.request(types.TEXT_DOCUMENT_HOVER, params)

    def request_actions(self, text_range, name="a.md", only=None):
        params = types.CodeActionParams(self._create_identifier(name), text_range, types.CodeActionContext([], only))
        return {action.title: action for action in self.client.request(types.TEXT_DOCUMENT_CODE_ACTION, params)}

    def apply_action(self, action, name="a.md"):
        """Apply `action` as an editor would, and return the next diagnostics."""
        if command := action.command:
            params = types.ExecuteCommandParams(command.command, command.arguments)
            self.client.request(types.WORKSPACE_EXECUTE_COMMAND, params)
            return self.client.wait_for_diagnostics().diagnostics
        text = self.texts[name]
        edits = (
            action.edit.changes[self.get_uri(name)] if action.edit.changes else action.edit.document_changes[0].edits
        )
        for edit in reversed(edits):
            start, end = self.to_offsets(edit.range, name)
            text = text[:start] + edit.new_text + text[end:]
        return self.edit_document(text, name)

    def to_offsets(self, text_range, name="a.md"):
        """Convert `text_range` to code point offsets, independently of the server's implementation."""
        codec, size = CODE_UNITS[self.client.capabilities.position_encoding]
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.texts[name])
        return tuple(
            len("".join(lines[: bound.line]) + lines[bound.line].encode(codec)[: bound.character * size].decode(codec))
            for bound in (text_range.start, text_range.end)
        )

    def get_marked_texts(self, diagnostics, name="a.md"):
        return [self.texts[name][slice(*self.to_offsets(diagnostic.range, name))] for diagnostic in diagnostics]

    def _create_identifier(self, name):
        return types.TextDocumentIdentifier(self.get_uri(name))


@pytest.fixture(scope="package")
def initial_root(tmp_path_factory, stub_model_file):
    """The workspace root with which the shared servers start."""
    directory = tmp_path_factory.mktemp("workspace")
    (directory / "svw.toml").write_text(f"model = {json.dumps(str(stub_model_file))}\n")
    return directory


@pytest.fixture(scope="package")
def get_client(initial_root):
    with ExitStack() as stack:
        yield cache(lambda encoding: stack.enter_context(Client([initial_root], encoding, debounce=0)))


@pytest.fixture
def editor(request, get_client, tmp_path, stub_model_file):
    """Parametrize indirectly to set the position encoding. The default is UTF-16, as in VS Code."""
    client = get_client(getattr(request, "param", "utf-16"))
    editor = Editor(client, tmp_path.resolve() / "my docs é#", stub_model_file)
    editor.configure()
    yield editor
    for uri in list(client.versions):
        published = client.close_document(uri)
        assert (published.uri, list(published.diagnostics), published.version) == (uri, [], None), (
            "an unexpected message"
        )
    editor.set_options(severity="information", debounce=0)
    unexpected, client.messages[:] = client.messages[:], []
    assert unexpected == []
