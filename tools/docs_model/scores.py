"""The teacher's stored logits. The sentences stay outside the project, so a file holds only their checksum."""

import lzma
import zlib
from collections.abc import Sequence

import numpy as np

from svwcore.arrays import Floats
from tools.docs_model.sources import DATA_DIRECTORY

type Logits = dict[str, float]  # The log odds that each text is spoken.

_DIRECTORY = DATA_DIRECTORY / "scores"
_STEPS_PER_LOGIT, _MAX_LOGIT = 2, 6


def write_logits(name: str, texts: Sequence[str], logits: Floats) -> Logits:
    """Store the logits of distinct `texts`, and return them as rounded."""
    steps = np.round(logits.clip(-_MAX_LOGIT, _MAX_LOGIT) * _STEPS_PER_LOGIT).astype(np.int8)
    (_DIRECTORY / f"{name}.xz").write_bytes(lzma.compress(_compute_checksum(texts) + steps.tobytes()))
    return read_logits(name, texts)


def read_logits(name: str, texts: Sequence[str]) -> Logits:
    """`texts` must be those given to `write_logits`, in order."""
    path = _DIRECTORY / f"{name}.xz"
    content, checksum = lzma.decompress(path.read_bytes()), _compute_checksum(texts)
    if not content.startswith(checksum):
        raise SystemExit(f"{path} holds the scores of other sentences; run python -m tools.docs_model.teacher")
    logits = np.frombuffer(content, np.int8, offset=len(checksum)) / _STEPS_PER_LOGIT
    return dict(zip(texts, logits.tolist(), strict=True))


def _compute_checksum(texts: Sequence[str]) -> bytes:
    return zlib.crc32("\n".join(texts).encode()).to_bytes(4)
