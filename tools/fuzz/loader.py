"""Fuzz the model loader with Hypothesis.

    python -m tools.fuzz.loader --examples 10000

Each input is a small model file with a few mutated values or bytes, and a valid checksum. The loader must raise
`ModelFileError` or return a usable model.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgpack
import numpy as np
from hypothesis import strategies as st

import svwcore
from svwcore import storage
from tools.fuzz.runner import create_fuzz_parser, run_fuzzer

TEXTS = ["Yeah, we're gonna wing it.", "The job runs daily at noon.", "It is what it is, I guess.", ""]
EDGE_VALUES: list[Any] = [None, True, 0, 1, -1, 3, 2**32, 2**63, 0.5, -1.0, 1e308, float("nan"), "", "<f8", b""]
EDGE_VALUES += [b"\xff" * 8, [], [0], [2**31, 2**31], [-1, 1], ["a", "a"], {}, "[]", "{", "[" * 5000]


def generate_bodies() -> st.SearchStrategy[bytes]:
    """Return a strategy for mutated model files, without the header. One in eight is mutated as raw bytes."""
    label_sets: list[list[Any]] = [["spoken", "written", "spoken", "written"], [1, 2, 3, 1]]
    models = [svwcore.train(TEXTS, labels, min_count=1, validation=0, epochs=1) for labels in label_sets]
    bodies = st.sampled_from([storage.encode_model(model)[storage.HEADER.size :] for model in models])
    return st.sampled_from([*[_mutate_fields] * 7, _mutate_bytes]).flatmap(bodies.flatmap)


@st.composite
def _mutate_bytes(draw: st.DrawFn, content: bytes) -> bytes:
    start, patch = draw(st.integers(0, len(content))), draw(st.binary(min_size=1, max_size=8))
    return content[:start] + patch + content[start + len(patch) :]


@st.composite
def _mutate_fields(draw: st.DrawFn, body: bytes) -> bytes:
    record = msgpack.unpackb(body)
    for container, key in draw(st.lists(st.sampled_from(list(_iter_fields(record))), min_size=1, max_size=3)):
        should_patch = isinstance(container[key], bytes) and draw(st.booleans())
        container[key] = draw(_mutate_bytes(container[key]) if should_patch else st.sampled_from(EDGE_VALUES))
    return bytes(msgpack.packb(record))


def _iter_fields(value: Any) -> Iterator[tuple[Any, Any]]:
    """Yield `(container, key)` for every element of the nested dictionaries and lists in `value`."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _iter_fields(value[key])


def check_loader(body: bytes) -> None:
    header = storage.HEADER.pack(storage.MAGIC, storage.FORMAT_VERSION, len(body), zlib.crc32(body))
    with suppress(svwcore.ModelFileError):
        model = svwcore.load(header + body)
        assert len(model.predict(TEXTS)) == len(TEXTS)
        assert np.isfinite(model.predict_proba(TEXTS)).all()
        model.explain(TEXTS[0], label=model.classes[0])
        model.vocabulary.get_feature_texts()


def main() -> None:
    arguments = create_fuzz_parser(__doc__).parse_args()
    run_fuzzer(check_loader, generate_bodies(), arguments.examples, arguments.seed)
    print("loader: no failing input")


if __name__ == "__main__":
    main()
