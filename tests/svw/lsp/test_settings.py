import json

from lsprotocol import types

import svw.lsp.session
from svw.lsp.document import Document
from svw.lsp.server import create_session
from svw.workspace.workspace import Workspace

SPOKEN = "Yeah, we're gonna wing it, I guess."
BORDERLINE = "It is cool."


def test_server_uses_nearest_settings_per_document(editor):
    editor.configure("threshold = 0.8", "strict/svw.toml")
    assert editor.get_marked_texts(editor.open_document(f"{BORDERLINE} {SPOKEN}")) == [BORDERLINE, SPOKEN]
    assert editor.get_marked_texts(
        editor.open_document(f"{BORDERLINE} {SPOKEN}", "strict/b/x.md"), "strict/b/x.md"
    ) == [SPOKEN]


def test_excluded_file_has_no_diagnostics(editor):
    editor.configure('exclude = ["drafts/"]')
    assert list(editor.open_document(SPOKEN, "drafts/a.md")) == []


def test_untitled_buffer_uses_settings_of_workspace_root(editor, initial_root):
    def replace_root(old, new):
        added, removed = ([types.WorkspaceFolder(root.as_uri(), root.name)] for root in (new, old))
        params = types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent(added, removed))
        editor.client.notify(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, params)
        return editor.get_marked_texts(editor.client.wait_for_diagnostics().diagnostics, "untitled:1")

    editor.configure("threshold = 0.8")
    editor.open_document(f"{BORDERLINE} {SPOKEN}", "untitled:1")
    assert replace_root(initial_root, editor.directory) == [SPOKEN]
    assert replace_root(editor.directory, initial_root) == [BORDERLINE, SPOKEN]


def test_polling_reloads_changed_settings(editor):
    editor.open_document(f"{BORDERLINE} {SPOKEN}")
    editor.configure('allow = ["cool"]')
    assert editor.get_marked_texts(editor.client.wait_for_diagnostics().diagnostics) == [SPOKEN]


def test_did_save_loads_new_nearer_settings(editor):
    editor.open_document(SPOKEN, "guide/a.md")
    editor.write("guide/pyproject.toml", "[tool.svw]\noff = true\n")
    assert list(editor.save("guide/a.md")) == []


def test_did_save_reloads_changed_model(editor, stub_model):
    editor.write("custom.svw", stub_model.to_bytes())
    editor.write("svw.toml", 'model = "custom.svw"')
    assert editor.get_marked_texts(editor.open_document(f"{BORDERLINE} {SPOKEN}")) == [BORDERLINE, SPOKEN]
    editor.write("custom.svw", stub_model.replace(threshold=0.8).to_bytes())
    assert editor.get_marked_texts(editor.save()) == [SPOKEN]


def test_did_save_reloads_changed_baseline(editor, project):
    def write_baseline(text):
        editor.write("a.md", text)
        project.check("--write-baseline", "accepted.json", "a.md", cwd=editor.directory)

    write_baseline(BORDERLINE)
    editor.configure('baseline = "accepted.json"')
    assert editor.get_marked_texts(editor.open_document(f"{BORDERLINE} {SPOKEN}")) == [SPOKEN]
    write_baseline(f"{BORDERLINE} {SPOKEN}")
    assert list(editor.save()) == []


def test_invalid_settings_are_reported_once_until_repaired(editor):
    editor.configure("treshold = 0.8")
    editor.open_document(SPOKEN, "b.md")
    editor.open_document(SPOKEN)
    for end in range(5):
        assert list(editor.edit_document(SPOKEN[end:])) == []
    assert editor.request_hover(0, 0) is None
    message = 'unknown setting "treshold"; did you mean "threshold"?'
    assert editor.client.messages.pop() == f"svw: {editor.directory / 'svw.toml'}: {message}"
    assert editor.client.messages == []

    editor.configure()
    assert editor.get_marked_texts(editor.save(), "b.md") == [SPOKEN]
    assert len(editor.client.wait_for_diagnostics().diagnostics) == 1


def test_missing_model_is_reported_and_loaded_once_created(editor, stub_model):
    editor.write("svw.toml", 'model = "custom.svw"')
    assert list(editor.open_document(SPOKEN)) == []
    assert "custom.svw" in editor.client.messages.pop()
    editor.write("custom.svw", stub_model.to_bytes())
    assert editor.get_marked_texts(editor.save()) == [SPOKEN]


def test_show_error_escapes_markdown_links(editor):
    editor.configure(f"{json.dumps('[Fix](command:run)')} = 1")
    editor.open_document(SPOKEN)
    assert "[Fix] (command:run)" in editor.client.messages.pop()


def test_buffer_over_size_limit_is_error(tmp_path, monkeypatch):
    monkeypatch.setattr(svw.lsp.session, "MAX_DOCUMENT_BYTES", 1_000_000)
    document = Document((tmp_path / "a.md").as_uri(), "markdown", 1, "x" * 1_000_001)
    create_session(Workspace()).check_document(document)
    assert document.error_message == f"{tmp_path / 'a.md'}: larger than the limit of 1 MB"
