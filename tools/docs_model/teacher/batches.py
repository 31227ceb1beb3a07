"""Tokenize texts for RoBERTa, in batches that need no padding."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer

from svwcore.arrays import Floats

BASE_MODEL = "FacebookAI/roberta-base"
_MAX_TOKENS = 64

type Batch = tuple[list[int], Any]  # The indices of its texts, and their (texts, tokens) ids.


def create_batches(texts: Sequence[str], tokens_per_batch: int) -> list[Batch]:
    """Return batches in random order. The texts of a batch have the same token count."""
    spaced = [" " + text.replace("’", "'") for text in texts]  # The first word then has its usual token.
    rows = _load_tokenizer()(spaced, truncation=True, max_length=_MAX_TOKENS).input_ids
    indices_by_length = defaultdict(list)
    for index in random.sample(range(len(rows)), len(rows)):
        indices_by_length[len(rows[index])].append(index)
    batches = [
        (batch, torch.tensor([rows[index] for index in batch]))
        for length, indices in indices_by_length.items()
        for batch in _split_evenly(indices, max(round(len(indices) * length / tokens_per_batch), 1))
    ]
    return random.sample(batches, len(batches))


def compute_logits(network: Any, texts: Sequence[str]) -> Floats:
    """Return the log odds that each text is spoken."""
    logits = np.zeros(len(texts))
    network.eval()
    with torch.no_grad():
        for indices, token_ids in create_batches(texts, 1000):
            logits[indices] = network(token_ids).numpy()
    return logits


def _split_evenly(indices: list[int], count: int) -> Iterator[list[int]]:
    return (indices[start::count] for start in range(count))


@cache
def _load_tokenizer() -> Any:
    return AutoTokenizer.from_pretrained(BASE_MODEL)
