from pathlib import Path

import pytest

from svw.runner.baseline import Baseline
from svw.workspace.error_cache import cache_with_errors
from svwcore.errors import InputError

DOCUMENTS = dict.fromkeys(["a.md", "b.md", "c.txt", "d.txt"], "The job runs daily at noon.")
CONFLICT = '{"format": "svw-baseline",\n<<<<<<< HEAD\n'
INVALID_FILES = {
    "svw.toml": {"svw.toml": "threshold ="},
    "accepted.json": {"svw.toml": 'baseline = "accepted.json"', "accepted.json": CONFLICT},
    "conf.py": {"conf.py": "a\n" * 60_000 + "source_suffix = '.txt'"},
    ".gitignore": {".gitignore": "x\n" * 10_001, "svw.toml": 'include = ["*.txt"]'},
}


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_is_read_once_for_all_documents(project, monkeypatch, name):
    project.write({**DOCUMENTS, **INVALID_FILES[name]})
    opened_names, open_path = [], Path.open

    def record_open(path, *arguments, **options):
        opened_names.append(path.name)
        return open_path(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", record_open)
    result = project.check("--as-walked", *DOCUMENTS)
    assert result.code == 2
    assert result.err.startswith(f"svw: error: {name}: ")
    assert opened_names.count(name) == 1


def test_cache_with_errors_reraises_until_cache_is_replaced(project):
    project.write(INVALID_FILES["accepted.json"])
    path = Path("accepted.json")
    get_baseline = cache_with_errors(Baseline.load)
    with pytest.raises(InputError, match="delete it and write it again"):
        get_baseline(path)
    project.write({"accepted.json": '{"format": "svw-baseline", "version": 1, "models": [], "files": {}}'})
    with pytest.raises(InputError, match="delete it and write it again"):
        get_baseline(path)
    assert cache_with_errors(Baseline.load)(path).model_versions == set()
