import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
for name in ("FORCE_COLOR", "NO_COLOR"):  # Tests compare exact output.
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def shared():
    """The directory of outside data beside the checkout."""
    directory = Path(__file__).parents[2] / "shared"
    if not directory.is_dir():
        pytest.skip("needs the data directory ../shared")
    return directory


@pytest.fixture
def run_svw(tmp_path):
    """Runs the real command in `tmp_path`. Output is bytes if `stdin` is, and text otherwise."""

    def run(*arguments, stdin="", cwd=tmp_path, **options):
        encoding = None if isinstance(stdin, bytes) else "utf-8"
        command = [sys.executable, "-m", "svw", *map(str, arguments)]
        return subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding=encoding, **options)

    return run
