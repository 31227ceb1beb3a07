import os

import pytest

import svwcore
from svwcore.loading import BUNDLED_MODELS, get_model_path


@pytest.mark.parametrize("name", ["docs", "speech"])
def test_bundled_model_classifies_both_registers(name):
    model = svwcore.load(name)
    assert model.classes == ("spoken", "written")
    assert model.predict(["Yeah, we're gonna wing it, I guess.", "The job runs daily at noon."]).tolist() == [
        "spoken",
        "written",
    ]
    assert 0 < model.threshold < 1
    assert model.predict(["", "zzqx qqzx"], min_confidence=0.51).tolist() == [None, None]
    assert get_model_path(name).stat().st_size <= 5_000_000


def test_load_defaults_to_docs():
    assert svwcore.load().version == svwcore.load("docs").version


def test_load_accepts_path_or_bytes(register_model, tmp_path):
    path = tmp_path / "modèle 1.svw"
    register_model.save(path)
    for source in (path, str(path), path.read_bytes(), bytearray(path.read_bytes())):
        assert svwcore.load(source).version == register_model.version


def test_load_prefers_bundled_name_over_file(register_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    register_model.save("speech")
    assert svwcore.load("speech").version != register_model.version
    assert svwcore.load("./speech").version == register_model.version


def test_missing_file_error_lists_bundled_models():
    with pytest.raises(svwcore.ModelFileError, match=f"speach: no such .* {' and '.join(BUNDLED_MODELS)}"):
        svwcore.load("speach")


@pytest.mark.parametrize(
    ("byte_range", "message"), [(slice(100), "truncated"), (slice(1, None), "not an svwcore model")]
)
def test_load_error_names_file(register_model, tmp_path, byte_range, message):
    (tmp_path / "bad.svw").write_bytes(register_model.to_bytes()[byte_range])
    with pytest.raises(svwcore.ModelFileError, match=rf"bad\.svw: .*{message}"):
        svwcore.load(tmp_path / "bad.svw")


@pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")
def test_load_rejects_non_regular_file_without_blocking(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("pipe", "loop", ".", "nul\0", "long" * 100):
        with pytest.raises(svwcore.ModelFileError):
            svwcore.load(tmp_path / name)
