"""Emacs, in batch mode, with integrations/emacs/svw.el."""

from pathlib import Path

from tools.editors.project import INTEGRATIONS, EditorTestProject

PROGRAMS = ("emacs",)


def run_editor_test(project: EditorTestProject) -> None:
    load_options: list[str | Path] = ["-L", INTEGRATIONS / "emacs", "-l", Path(__file__).with_suffix(".el")]
    project.run_command("emacs", "--batch", *load_options, project.document, "-f", "editor-test-run")
