import copy
import json
import pickle
import tracemalloc
import zlib
from dataclasses import replace

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings, strategies

import svwcore
from svwcore import storage
from svwcore.storage import HEADER, MAGIC
from tests.svwcore.samples import REGISTERS


def build_file(body, version=1):
    """Return a file with a valid header and checksum around an arbitrary `body`."""
    body = body if isinstance(body, bytes) else msgpack.packb(body)
    return HEADER.pack(MAGIC, version, len(body), zlib.crc32(body)) + body


def build_array(values, dtype="<f4"):
    values = np.array(values, dtype)
    return {"type": dtype, "shape": values.shape, "data": values.tobytes()}


def list_paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [subpath for key, item in items for subpath in [(*path, key), *list_paths(item, (*path, key))]]


def replace_field(record, path, change):
    record = parent = copy.deepcopy(record)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = change(parent[path[-1]]) if callable(change) else change
    return record


@pytest.fixture(scope="module")
def content():
    return svwcore.train(*REGISTERS, min_count=2, validation=0, weighting="tfidf", stop_words=["a"]).to_bytes()


@pytest.fixture(scope="module")
def record(content):
    return msgpack.unpackb(content[HEADER.size :])


def assert_load_raises(content, message):
    with pytest.raises(svwcore.ModelFileError, match=message):
        svwcore.load(content)


def test_load_rejects_truncation_at_any_offset(content):
    for length in range(len(content)):
        assert_load_raises(content[:length], "truncated")


def test_load_rejects_changed_or_appended_byte(content):
    for position in range(HEADER.size - 4, len(content)):
        assert_load_raises(content[:position] + bytes([content[position] ^ 1]) + content[position + 1 :], "altered")
    assert_load_raises(content + b"\n", "altered")


@pytest.mark.parametrize(
    "other_content", [b"{}", b"\x89PNG\r\n\x1a\n" + bytes(99), b"version https://git-lfs", bytes(99)]
)
def test_load_rejects_other_file_types(other_content):
    assert_load_raises(other_content, "not an svwcore model")


def test_load_rejects_converted_newlines(content):
    assert_load_raises(content.replace(b"\r\n", b"\n"), "not an svwcore model")


def test_newer_file_error_suggests_upgrade(record):
    assert_load_raises(build_file(record, version=3), "format 3, newer .* upgrade")
    assert_load_raises(build_file(replace_field(record, ("tokenizer", "version"), 2)), "tokenizer is newer .* upgrade")
    assert_load_raises(build_file(replace_field(record, ("weighting", "name"), "bm25")), "'bm25' is newer .* upgrade")


def test_shape_error_names_array_and_both_shapes(record):
    content = build_file({**record, "bias": build_array([1, 2])})
    assert_load_raises(content, r"array 'bias' has shape \(2,\), expected \(1,\)")


def test_load_ignores_unknown_fields(content, record):
    assert svwcore.load(build_file({**record, "added later": [1, 2]})).to_bytes() == content


def test_missing_field_error_names_key(record):
    for name in record:
        assert_load_raises(
            build_file({key: value for key, value in record.items() if key != name}), f"it has no '{name}'"
        )


def test_load_executes_no_code(record, tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    payload = pickle.dumps(Payload())
    assert_load_raises(payload, "not an svwcore model")
    assert_load_raises(build_file(payload), "malformed")
    assert_load_raises(build_file({**record, "weights": msgpack.ExtType(1, payload)}), "malformed")
    assert_load_raises(
        build_file({**record, "bias": {"type": "|O", "shape": [1], "data": payload}}), r"array 'bias' has type '\|O'"
    )
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (("threshold",), 1.5),
        (("threshold",), float("nan")),
        (("power",), 1000.0),
        (("classes",), ["a", "a"]),
        (("classes",), ["a", 1]),
        (("classes",), ["a", "b", "c"]),
        (("bias",), build_array([np.nan])),
        (("bias",), build_array([1e300], "<f8")),
        (("weights", "shape"), [2**40, 1]),
        (("length_adjustments",), build_array(np.zeros((0, 1)))),
        (("parts", "data"), lambda data: b"\xff" * len(data)),
        (("parts", "data"), lambda data: data[::-1]),
        (("token_texts",), b"one"),
        (("tokenizer", "ngrams"), 10**9),
        (("tokenizer", "version"), 0),
        (("confidence", "curve"), build_array([[0, 1], [0.5, 7], [0.5, 0.5]])),
        (("confidence", "curve"), build_array([[1, 0], [0.4, 0.6], [0.5, 0.5]])),
        (("metadata",), "[]"),
        (("metadata",), '{"a":' * 600 + "1" + "}" * 600),
        (("metadata",), "[" * 100_000),
        (("metadata",), json.dumps({"a": " " * storage.MAX_METADATA_BYTES})),
    ],
    ids=lambda value: f"{value!s:.20}",
)
def test_load_rejects_invalid_values(record, path, change):
    assert_load_raises(build_file(replace_field(record, path, change)), "malformed")


@pytest.mark.parametrize(
    "malicious",
    [
        HEADER.pack(MAGIC, 1, 2**63, 0),
        HEADER.pack(MAGIC, 1, storage.MAX_MODEL_BYTES, 0),
        build_file(b"\xdd\xff\xff\xff\xff"),
        build_file(b"\xdf\xff\xff\xff\xff"),
        build_file(b"\xc6\xff\xff\xff\xff"),
        build_file(b"\x91" * 100_000),
        build_file(b"\xdc\x27\x10" * 2000),
        build_file([[[]] * 1000] * 1000),
    ],
    ids=["length", "max length", "array", "map", "bytes", "nesting", "nested arrays", "many values"],
)
def test_declared_sizes_cannot_exhaust_memory(malicious, tmp_path):
    (tmp_path / "malicious.svw").write_bytes(malicious)
    tracemalloc.start()
    try:
        assert_load_raises(tmp_path / "malicious.svw", "altered|truncated")
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def assert_loads_or_raises(content):
    try:
        model = svwcore.load(content)
    except svwcore.ModelFileError:
        return
    probabilities = model.predict_proba(REGISTERS[0])
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    assert np.isfinite(model.explain(REGISTERS[0][0]).score)
    assert len(model.vocabulary.get_feature_texts()) == len(model.vocabulary)
    assert svwcore.load(model.to_bytes()).classes == model.classes


def test_field_of_any_type_loads_or_raises(record):
    for path in list_paths(record):
        for value in (None, True, 0, -1, 2**64 - 1, 0.5, "", "<f2", b"", [], [[]], [1, 1], {}, build_array([1])):
            assert_loads_or_raises(build_file(replace_field(record, path, value)))


@settings(max_examples=200)
@given(strategies.randoms(use_true_random=True))
def test_corruption_with_valid_checksum_loads_or_raises(content, random):
    body = bytearray(content[HEADER.size :])
    body[random.randrange(len(body))] = random.randrange(256)
    assert_loads_or_raises(build_file(bytes(body)))


def test_arrays_use_narrowest_lossless_dtype(register_model):
    rounded = register_model.parameters.weights.astype(np.float16).astype(np.float32)
    model = register_model.replace(parameters=replace(register_model.parameters, weights=rounded))
    assert len(register_model.to_bytes()) - len(model.to_bytes()) == 2 * rounded.size
    assert (svwcore.load(model.to_bytes()).parameters.weights == rounded).all()


def test_metadata_and_lone_surrogates_round_trip():
    model = svwcore.train(["\ud800", "b"], ["\udfff", "é"], min_count=1, validation=0)
    model = model.replace(metadata={"sizes": {1: [2, None]}, "name": "\ud800"})
    loaded = svwcore.load(model.to_bytes())
    assert loaded.metadata == model.metadata == {"sizes": {"1": (2, None)}, "name": "\ud800"}
    assert loaded.predict(["\ud800"]).tolist() == ["\udfff"]


def test_to_bytes_rejects_unloadable_model(register_model, monkeypatch):
    with pytest.raises(svwcore.InputError, match="JSON"):
        register_model.replace(metadata={"a": {1, 2}}).to_bytes()
    with pytest.raises(svwcore.LimitError, match="metadata takes"):
        register_model.replace(metadata={"a": " " * storage.MAX_METADATA_BYTES}).to_bytes()
    with pytest.raises(svwcore.LimitError, match="nested too deeply"):
        register_model.replace(metadata={"a": json.loads("[" * 40 + "]" * 40)})
    stop_words = tuple(f"w{index}" for index in range(storage.MAX_STOP_WORDS + 1))
    with pytest.raises(svwcore.LimitError, match="10,001 stop words"):
        register_model.replace(tokenizer=replace(register_model.tokenizer, stop_words=stop_words)).to_bytes()
    monkeypatch.setattr(storage, "MAX_MODEL_BYTES", 100)
    with pytest.raises(svwcore.LimitError, match="max_features"):
        register_model.to_bytes()


def test_load_accepts_model_at_limits():
    stop_words = [f"w{index}" for index in range(storage.MAX_STOP_WORDS)]
    model = svwcore.train(["a", "b", "c"], [0, 1, 2], stop_words=stop_words, min_count=1, validation=0, epochs=0)
    weights, bias = np.zeros((len(model.vocabulary), storage.MAX_CLASSES)), np.zeros(storage.MAX_CLASSES)
    wide = model.replace(classes=tuple(range(len(bias))), parameters=model.parameters.from_linear(weights, bias))
    assert svwcore.load(wide.to_bytes()).classes == wide.classes
