import csv
import io
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from svw import cli

TICKETS = Path(__file__).parents[3] / "examples" / "tickets.csv"


@pytest.fixture
def svw(project, capsys, monkeypatch):
    """Runs a command line in this process, in the project's folder."""

    def run(line, *arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        try:
            code = cli.main([*line.split(), *map(str, arguments)])
        except SystemExit as error:
            code = error.code
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


@pytest.fixture
def tickets(project):
    """The texts and labels of tickets.csv, which is put in the project's folder."""
    shutil.copy(TICKETS, project.directory)
    with TICKETS.open(encoding="utf-8") as stream:
        texts, labels = zip(*list(csv.reader(stream))[1:], strict=True)
    return list(texts), list(labels)
