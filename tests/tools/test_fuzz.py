from functools import partial

import pytest

import svwcore
from svw.markup import FORMATS
from tools.fuzz import loader, readers
from tools.fuzz.runner import run_fuzzer


@pytest.mark.parametrize("format", FORMATS)
def test_reader_satisfies_invariants_on_fuzzed_sources(format):
    run_fuzzer(partial(readers.check_reader, format), readers.generate_sources(format), count=20, seed=0)


def test_loader_rejects_or_loads_fuzzed_models():
    run_fuzzer(loader.check_loader, loader.generate_bodies(), count=100, seed=0)


def test_reader_fuzzer_reports_unexpected_exception_with_input(monkeypatch):
    monkeypatch.setattr(readers, "read_prose", lambda source, format: [][0])
    with pytest.raises(IndexError, match=r"check_input\(\s+value="):
        run_fuzzer(partial(readers.check_reader, "rst"), readers.generate_sources("rst"), count=20, seed=0)


def test_loader_fuzzer_generates_valid_and_invalid_models(monkeypatch):
    attempts, models, load = [], [], svwcore.load

    def record_load(content):
        attempts.append(content)
        models.append(load(content))
        return models[-1]

    monkeypatch.setattr(svwcore, "load", record_load)
    run_fuzzer(loader.check_loader, loader.generate_bodies(), count=100, seed=1)
    assert 0 < len(models) < len(attempts)
