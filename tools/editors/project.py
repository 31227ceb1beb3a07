"""The test scenario for every editor: mark one sentence, apply "Ignore this sentence", and save."""

import os
import subprocess
import sys
from pathlib import Path

INTEGRATIONS = Path(__file__).parents[2] / "integrations"
TIMEOUT_SECONDS = 120

SENTENCE = "Yeah, we're gonna wing it, I guess."
ACTION_TITLE = "Ignore this sentence"
# The emoji and the accent take a different number of units in each position encoding.
DOCUMENT = f"# Notes 🟢\r\n\r\nThe café opens at `12:00 🎉`. {SENTENCE} The job runs daily.\r\n"
EXPECTED_DOCUMENT = DOCUMENT.replace(SENTENCE, f"{SENTENCE}<!-- svw ignore -->")


class EditorTestError(Exception):
    """An editor could not run the scenario, or produced an incorrect result."""


class EditorTestProject:
    """A project with the document, and a separate home directory that isolates it from the user's settings."""

    def __init__(self, directory: Path) -> None:
        self.home = directory / "home"
        self.document = directory / "handbook" / "notes.md"
        self.marked_text_path = directory / "marked.txt"  # The editor writes the text under its diagnostic here.
        self.home.mkdir()
        (self.document.parent / ".git").mkdir(parents=True)
        self.document.write_bytes(DOCUMENT.encode())
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("XDG_")},
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "LANG": "C.UTF-8",
            "EDITOR_TEST_ACTION": ACTION_TITLE,
            "EDITOR_TEST_OUTPUT": str(self.marked_text_path),
            "EDITOR_TEST_TIMEOUT": str(TIMEOUT_SECONDS),
        }

    def install_config(self, source: str, destination: str) -> None:
        """Copy `source`, relative to integrations/, to `destination`, relative to the home directory."""
        (self.home / destination).parent.mkdir(parents=True, exist_ok=True)
        (INTEGRATIONS / source).copy(self.home / destination)

    def run_command(self, *command: str | Path) -> None:
        process = subprocess.run(
            command, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=2 * TIMEOUT_SECONDS
        )
        if process.returncode != 0:
            raise EditorTestError(process.stderr.decode(errors="replace"))

    def verify_result(self) -> None:
        for path, expected in (self.marked_text_path, SENTENCE), (self.document, EXPECTED_DOCUMENT):
            if (actual := path.read_text("utf-8", newline="")) != expected:
                raise EditorTestError(f"{path.name} contains {actual!r}, expected {expected!r}")
