import json
import shutil
import subprocess

import pytest

from svw.lsp.options import MAX_DEBOUNCE_MILLISECONDS, SEVERITIES, Options
from svwcore.version import __version__
from tools.editors.__main__ import EDITORS, check_editor
from tools.editors.project import EXPECTED_DOCUMENT, INTEGRATIONS, SENTENCE, EditorTestError, EditorTestProject

EXTENSION = INTEGRATIONS / "vscode"


@pytest.mark.slow
@pytest.mark.parametrize("editor", EDITORS)
def test_editor_marks_sentence_and_applies_fix(editor):
    driver = pytest.importorskip(f"tools.editors.{editor}")
    if not all(map(shutil.which, driver.PROGRAMS)):
        pytest.skip(f"needs {', '.join(driver.PROGRAMS)}")
    check_editor(editor)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_extension_unit_tests_pass():
    result = subprocess.run(["node", "--test", "src/program.test.js"], cwd=EXTENSION, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("marked_text", "document", "file_name"),
    [(SENTENCE[1:], EXPECTED_DOCUMENT, "marked.txt"), (SENTENCE, EXPECTED_DOCUMENT.replace("\r", ""), "notes.md")],
)
def test_verify_result_rejects_off_by_one_range_and_changed_line_endings(tmp_path, marked_text, document, file_name):
    project = EditorTestProject(tmp_path)
    project.marked_text_path.write_text(marked_text)
    project.document.write_bytes(document.encode())
    with pytest.raises(EditorTestError, match=file_name):
        project.verify_result()


def test_extension_manifest_matches_server_version_and_options():
    manifest = json.loads((EXTENSION / "package.json").read_bytes())
    settings = manifest["contributes"]["configuration"]["properties"]
    severity, debounce = settings["svw.severity"], settings["svw.debounce"]
    assert manifest["version"] == __version__
    assert (severity["enum"], debounce["maximum"]) == (list(SEVERITIES), MAX_DEBOUNCE_MILLISECONDS)
    assert Options(SEVERITIES[severity["default"]], debounce["default"]) == Options()


def test_extension_lock_file_has_no_registry_urls():
    assert '"resolved"' not in (EXTENSION / "package-lock.json").read_text("utf-8")
