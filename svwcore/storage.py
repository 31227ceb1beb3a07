"""The model file: a fixed header, then one msgpack map of scalars and arrays. See docs/model-format.md."""

import json
import math
import struct
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import msgpack
import numpy as np

from svwcore.arrays import Array, Floats, Ints
from svwcore.confidence import Confidence
from svwcore.errors import InputError, LimitError, ModelFileError
from svwcore.features.vocabulary import NO_TOKEN, Vocabulary
from svwcore.fields import ModelFields
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType
from svwcore.text.tokenizer import Tokenizer
from svwcore.text.tokens import TOKENIZER_VERSION
lazy from svwcore.features.weighting import SCHEMES, Weighting

MAGIC = b"\x89SVW\r\n\x1a\n"  # As in PNG, it detects a transfer that converts newlines or drops the high bit.
FORMAT_VERSION = 2
MAX_MODEL_BYTES = 1 << 31
MAX_CLASSES = 10_000
MAX_STOP_WORDS = 10_000
MAX_METADATA_BYTES = 1 << 22
HEADER = struct.Struct("<8sIQI")  # Magic, format version, the body's length, the body's CRC-32.
_MAX_VALUE_COUNT = MAX_CLASSES + MAX_STOP_WORDS + 1000  # Bounds the Python objects that a malicious body can allocate.
_MAX_MAGNITUDE = 1e30  # No sum of these overflows.
_FLOATS, _COUNTS, _KEYS = ("<f2", "<f4", "<f8"), ("|u1", "<u2", "<u4"), ("<u8",)


def encode_model(model: ModelFields) -> bytes:
    vocabulary, parameters, confidence = model.vocabulary, model.parameters, model.confidence
    frequencies, weighting = model.token_frequencies, model.weighting
    if (stop_word_count := len(model.tokenizer.stop_words)) > MAX_STOP_WORDS:
        raise LimitError(f"the model has {stop_word_count:,} stop words; the limit is {MAX_STOP_WORDS:,}")
    tokenizer = {"version": TOKENIZER_VERSION, **asdict(model.tokenizer)}
    # Version 2 adds only this setting. A model that does not use it is written as version 1, for earlier releases.
    if (version := FORMAT_VERSION if model.tokenizer.character_ngrams else 1) == 1:
        del tokenizer["character_ngrams"]
    record = {
        "metadata": _encode_metadata(model.metadata),
        "classes": model.classes,
        "multilabel": model.multilabel,
        "threshold": float(model.threshold),
        "tokenizer": tokenizer,
        "token_keys": _pack_array(vocabulary.token_keys, _KEYS),
        "token_texts": vocabulary.token_texts,
        "token_frequencies": None if frequencies is None else _pack_array(frequencies, _FLOATS),
        "parts": _pack_array(vocabulary.parts, _COUNTS),
        "weighting": weighting and {"name": weighting.name, "scales": _pack_array(weighting.scales, _FLOATS)},
        "weights": _pack_array(parameters.weights, _FLOATS),
        "bias": _pack_array(parameters.bias, _FLOATS),
        "length_adjustments": _pack_array(parameters.length_adjustments, _FLOATS),
        "power": float(parameters.power),
        "confidence": {
            "source": confidence.source,
            "curve": _pack_array(np.array([confidence.margins, confidence.probabilities, confidence.masses]), _FLOATS),
        },
    }
    body: bytes = msgpack.packb(record, unicode_errors="surrogatepass")
    if len(body) > MAX_MODEL_BYTES:
        raise LimitError(f"the model takes {len(body):,} bytes; the limit is {MAX_MODEL_BYTES:,}. Set max_features.")
    return HEADER.pack(MAGIC, version, len(body), zlib.crc32(body)) + body


def _encode_metadata(metadata: Mapping[str, Any]) -> str:
    try:
        text = json.dumps(dict(metadata), separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InputError(f"metadata must contain only JSON types: {error}") from None
    if len(text) > MAX_METADATA_BYTES:
        raise LimitError(f"the metadata takes {len(text):,} bytes; the limit is {MAX_METADATA_BYTES:,}")
    return text


def read_header(content: bytes) -> tuple[int, int]:
    """Validate the header and return the body's length and checksum."""
    if not MAGIC.startswith(content[: len(MAGIC)]):
        raise ModelFileError("not an svwcore model")
    if len(content) < HEADER.size:
        raise ModelFileError(f"the model is truncated: it has only {len(content)} bytes")
    _, version, length, checksum = HEADER.unpack_from(content)
    if version > FORMAT_VERSION:
        raise ModelFileError(f"the model has format {version}, newer than format {FORMAT_VERSION}; upgrade svwcore")
    if version < 1:
        raise ModelFileError("the model has been altered: its format version is 0")
    if length > MAX_MODEL_BYTES:
        raise ModelFileError(f"the model is altered or too large: {length:,} bytes; the limit is {MAX_MODEL_BYTES:,}")
    return length, checksum


def decode_model[T: ModelFields](content: bytes, model_type: type[T]) -> T:
    length, checksum = read_header(content)
    body = memoryview(content)[HEADER.size :]
    if len(body) < length:
        raise ModelFileError(f"the model is truncated: {length - len(body):,} bytes are missing")
    if len(body) > length or zlib.crc32(body) != checksum:
        raise ModelFileError("the model has been altered or damaged: its checksum does not match")
    try:
        return _decode_fields(_unpack_body(body), model_type)
    except KeyError as error:
        raise ModelFileError(f"the model has been altered or is malformed: it has no {error}") from None
    except (ValueError, TypeError, RecursionError, msgpack.UnpackException) as error:
        reason = str(error) or type(error).__name__
        raise ModelFileError(f"the model has been altered or is malformed: {reason:.200}") from None


def _unpack_body(body: memoryview) -> Any:
    value_count = 0

    def add_size(container: Any) -> Any:
        nonlocal value_count
        value_count += 1 + len(container)
        _require(value_count <= _MAX_VALUE_COUNT, f"the body has more than {_MAX_VALUE_COUNT:,} values")
        return container

    limits = {"max_array_len": max(MAX_CLASSES, MAX_STOP_WORDS), "max_map_len": 64, "max_ext_len": 0}
    return msgpack.unpackb(body, list_hook=add_size, object_hook=add_size, unicode_errors="surrogatepass", **limits)


def _decode_fields[T: ModelFields](record: Any, model_type: type[T]) -> T:
    tokenizer = _decode_tokenizer(_get_field(record, "tokenizer", dict))
    vocabulary = _decode_vocabulary(record, tokenizer.ngrams)
    classes, multilabel = tuple(_get_field(record, "classes", list)), _get_field(record, "multilabel", bool)
    _require(set(map(type, classes)) in ({str}, {int}), "classes must be all str or all int")
    _require(len(set(classes)) == len(classes) <= MAX_CLASSES, f"classes must be at most {MAX_CLASSES:,} unique values")
    _require(multilabel or len(classes) >= 2, "a single-label model must have at least 2 classes")
    column_count = TaskType.from_class_count(len(classes), multilabel=multilabel).count_columns(len(classes))
    parameters = Parameters(
        _unpack_floats(record, "weights", (len(vocabulary), column_count)),
        _unpack_floats(record, "bias", (column_count,)).astype(float),
        _unpack_floats(record, "length_adjustments", (None, column_count)).astype(float),
        _get_fraction(record, "power"),
    )
    weighting = frequencies = None
    if record["weighting"] is not None:
        if (name := _get_field(record["weighting"], "name", str)) not in SCHEMES:
            raise ModelFileError(f"the model's term weighting {name!r:.40} is newer than this release; upgrade svwcore")
        weighting = Weighting(name, _unpack_floats(record["weighting"], "scales", (len(vocabulary),)))
    if record["token_frequencies"] is not None:
        frequencies = _unpack_floats(record, "token_frequencies", (len(vocabulary.token_keys), 2))
    confidence, threshold = _decode_confidence(record["confidence"]), _get_fraction(record, "threshold")
    metadata = _decode_metadata(_get_field(record, "metadata", str))
    return model_type(
        classes, tokenizer, vocabulary, parameters, confidence, multilabel, weighting, threshold, frequencies, metadata
    )


def _decode_metadata(text: str) -> Any:
    _require(len(text) <= MAX_METADATA_BYTES, f"metadata exceeds {MAX_METADATA_BYTES:,} bytes")
    metadata = json.loads(text)
    _require(isinstance(metadata, dict), "metadata must be a JSON object")
    return metadata


def _decode_tokenizer(record: dict[str, Any]) -> Tokenizer:
    if (version := _get_field(record, "version", int)) > TOKENIZER_VERSION:
        raise ModelFileError("the model's tokenizer is newer than this release's; upgrade svwcore")
    _require(version >= 1, f"the tokenizer version must be >= 1, got {version}")
    flags = {key: _get_field(record, key, bool) for key in ("lowercase", "sentence_start", "placeholders", "stem")}
    stop_words = tuple(_get_field(record, "stop_words", list))
    _require(all(isinstance(word, str) for word in stop_words), "stop_words must be all str")
    ngrams, character_ngrams = _get_field(record, "ngrams", int), record.get("character_ngrams", 0)
    return Tokenizer(ngrams=ngrams, stop_words=stop_words, character_ngrams=character_ngrams, **flags)


def _decode_vocabulary(record: Any, ngrams: int) -> Vocabulary:
    token_keys, texts = _unpack_array(record, "token_keys", _KEYS, (None,)), _get_field(record, "token_texts", bytes)
    parts: Ints = _unpack_array(record, "parts", _COUNTS, (ngrams, None))
    _require(token_keys[0] == NO_TOKEN and parts.max() < len(token_keys), "an n-gram has an unknown token")
    _require(texts.decode(errors="surrogatepass").count("\n") + 1 == len(token_keys), "a token has no text")
    vocabulary = Vocabulary(token_keys, texts, parts)
    for keys in (token_keys, vocabulary.index.keys):
        _require((keys[1:] > keys[:-1]).all(), "token or n-gram keys are not ascending")
    return vocabulary


def _decode_confidence(record: Any) -> Confidence:
    margins, probabilities, masses = _unpack_floats(record, "curve", (3, None)).astype(float)
    _require((np.diff(margins) > 0).all(), "confidence margins are not ascending")
    _require(((probabilities > 0) & (probabilities < 1)).all(), "a confidence is not between 0 and 1")
    return Confidence(margins, probabilities, masses, _get_field(record, "source", str))


def _pack_array(array: Array, dtypes: tuple[str, ...]) -> dict[str, Any]:
    """Return the record of `array` in the first of `dtypes` that is lossless."""
    with np.errstate(over="ignore"):
        narrowest = next((dtype for dtype in dtypes[:-1] if np.array_equal(array.astype(dtype), array)), dtypes[-1])
    return {"type": narrowest, "shape": array.shape, "data": array.astype(narrowest).tobytes()}


def _unpack_array(record: Any, key: str, dtypes: tuple[str, ...], expected_shape: tuple[int | None, ...]) -> Array:
    """Return the array at `record[key]`. None in `expected_shape` matches any positive size."""
    dtype, shape = record[key]["type"], tuple(record[key]["shape"])
    _require(dtype in dtypes, f"array {key!r} has type {dtype!r}, expected one of {dtypes}")
    matches = len(shape) == len(expected_shape) and all(
        isinstance(size, int) and size > 0 and expected_size in (None, size)
        for size, expected_size in zip(shape, expected_shape, strict=True)
    )
    _require(matches, f"array {key!r} has shape {shape}, expected {expected_shape}")
    array = np.frombuffer(_get_field(record[key], "data", bytes), dtype)
    _require(len(array) == math.prod(shape), f"array {key!r} has {len(array)} elements, but its shape is {shape}")
    return array.reshape(shape)


def _unpack_floats(record: Any, key: str, expected_shape: tuple[int | None, ...]) -> Floats:
    array = _unpack_array(record, key, _FLOATS, expected_shape)
    array = array.astype(np.promote_types(array.dtype, np.float32), copy=False)
    _require(array.min() > -_MAX_MAGNITUDE and array.max() < _MAX_MAGNITUDE, f"array {key!r} has a value out of range")
    return array


def _get_fraction(record: Any, key: str) -> float:
    value = _get_field(record, key, float)
    _require(0 <= value <= 1, f"{key} must be in [0, 1], got {value}")
    return value


def _get_field[T](record: Any, key: str, expected_type: type[T]) -> T:
    if not isinstance(value := record[key], expected_type):
        raise TypeError(f"{key} has type {type(value).__name__}, expected {expected_type.__name__}")
    return value


def _require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)
