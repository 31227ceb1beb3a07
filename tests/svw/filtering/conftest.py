import sys
from types import SimpleNamespace

import pytest

from svw import cli
from svw.filtering import inputs


@pytest.fixture
def run_filter(tmp_path, stub_model_file, capsysbinary, monkeypatch):
    """Return a function that runs the filter in this process on `content`, as the file `name` or standard input."""
    monkeypatch.chdir(tmp_path)

    def run_filter(content, *flags, name=None):
        path = tmp_path / (name or "stdin")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with path.open() as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            code = cli.main(["filter", "--model", str(stub_model_file), *([name] if name else []), *map(str, flags)])
        output, errors = capsysbinary.readouterr()
        return SimpleNamespace(code=code, content=output, out=output.decode(errors="replace"), err=errors.decode())

    return run_filter


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a short file span many blocks."""
    monkeypatch.setattr(inputs, "BLOCK_BYTES", 64)
