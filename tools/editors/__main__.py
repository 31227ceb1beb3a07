"""Test the shipped settings in real editors: python -m tools.editors [EDITOR...]"""

import argparse
import shutil
import sys
from importlib import import_module
from pathlib import Path
from subprocess import TimeoutExpired
from tempfile import TemporaryDirectory

from tools.editors.project import EditorTestError, EditorTestProject

# Each is a module with the `PROGRAMS` that it needs on PATH, and `run_editor_test(project)`.
EDITORS = ("neovim", "emacs", "helix", "vscode")


def check_editor(editor: str) -> None:
    driver = import_module(f"tools.editors.{editor}")
    if missing := [program for program in driver.PROGRAMS if not shutil.which(program)]:
        raise EditorTestError(f"not on PATH: {', '.join(missing)}")
    with TemporaryDirectory() as directory:
        project = EditorTestProject(Path(directory).resolve())
        driver.run_editor_test(project)
        project.verify_result()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.editors", description=__doc__)
    parser.add_argument("editors", nargs="*", choices=EDITORS, help="the editors to test (default: all)")
    exit_code = 0
    for editor in parser.parse_args().editors or EDITORS:
        try:
            check_editor(editor)
            print(f"{editor}: marked the sentence exactly, and applied its fix", flush=True)
        except (EditorTestError, TimeoutExpired) as error:
            print(f"{editor}: {error}", flush=True)
            exit_code = 1
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
