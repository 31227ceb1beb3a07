"""The paper's two neural baselines (section 5.1). They need PyTorch, and DistilBERT needs transformers too."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from svwcore.arrays import Array, Ints
from tools.corpus import Splits
from tools.experiments.samples import SEED

DISTILBERT = "distilbert/distilbert-base-uncased"
MAX_TOKEN_COUNT = 128
CLASSES = np.array(["spoken", "written"], object)
_BATCHES_PER_POOL = 16  # A larger pool would fill a batch with one length, and so mostly with one class.


def run_embedding_bag(splits: Splits, epochs: int = 5, batch_size: int = 128) -> Array:
    """The paper gives no learning rate; here it decays linearly from 2 to 0."""
    torch.manual_seed(SEED)
    vectorizer = CountVectorizer(dtype=np.float32)
    counts, targets = vectorizer.fit_transform(splits.train.texts), _encode_labels(splits.train.labels)
    bag, head = torch.nn.EmbeddingBag(counts.shape[1], 64, mode="sum", sparse=True), torch.nn.Linear(64, 2)
    torch.nn.init.uniform_(bag.weight, -0.1, 0.1)

    def compute_logits(matrix: Any) -> Any:
        frequencies = matrix.data / np.asarray(matrix.sum(axis=1)).ravel().repeat(np.diff(matrix.indptr))
        return head(bag(*map(torch.from_numpy, (matrix.indices, matrix.indptr[:-1], frequencies))))

    optimizer = torch.optim.SGD([*bag.parameters(), *head.parameters()], lr=2.0)
    step_count = ceil(len(targets) / batch_size)
    schedule = get_linear_schedule_with_warmup(optimizer, 0, epochs * step_count)
    rng = np.random.default_rng(SEED)
    for _ in range(epochs):
        for indices in np.array_split(rng.permutation(len(targets)), step_count):
            _run_training_step(compute_logits(counts[indices]), targets[indices], optimizer, schedule)
    with torch.inference_mode():
        return np.asarray(CLASSES[compute_logits(vectorizer.transform(splits.test.texts)).argmax(dim=1).numpy()])


def run_distilbert(splits: Splits, epochs: int = 1, batch_size: int = 32, learning_rate: float = 2e-5) -> Array:
    torch.manual_seed(SEED)
    tokenizer = AutoTokenizer.from_pretrained(DISTILBERT)
    network = AutoModelForSequenceClassification.from_pretrained(DISTILBERT, num_labels=2).train()

    def compute_logits(texts: list[str], indices: Ints) -> Any:
        batch_texts = [texts[index] for index in indices.tolist()]
        batch = tokenizer(batch_texts, truncation=True, max_length=MAX_TOKEN_COUNT, padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            return network(batch["input_ids"], batch["attention_mask"]).logits.float()

    texts, targets = splits.train.texts, _encode_labels(splits.train.labels)
    optimizer = torch.optim.AdamW(network.parameters(), learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, 0, epochs * ceil(len(texts) / batch_size))
    rng = np.random.default_rng(SEED)
    for _ in range(epochs):
        for indices in _iter_training_batches(texts, batch_size, rng):
            _run_training_step(compute_logits(texts, indices), targets[indices], optimizer, schedule)

    network.eval()
    predicted = np.empty(len(splits.test), object)
    with torch.inference_mode():
        for indices in batch_by_length(splits.test.texts, np.arange(len(predicted)), batch_size):
            predicted[indices] = CLASSES[compute_logits(splits.test.texts, indices).argmax(dim=1).numpy()]
    return predicted


def batch_by_length(texts: Sequence[Sequence[Any]], indices: Ints, batch_size: int) -> list[Ints]:
    """Split `indices` into batches of texts of similar length, which need little padding."""
    ordered = indices[np.argsort([len(texts[index]) for index in indices.tolist()], kind="stable")]
    return np.split(ordered, range(batch_size, len(indices), batch_size))


def _iter_training_batches(texts: list[str], batch_size: int, rng: np.random.Generator) -> Iterator[Ints]:
    pool_size = batch_size * _BATCHES_PER_POOL
    for indices in np.split(rng.permutation(len(texts)), range(pool_size, len(texts), pool_size)):
        batches = batch_by_length(texts, indices, batch_size)
        yield from (batches[index] for index in rng.permutation(len(batches)))


def _encode_labels(labels: Array) -> Any:
    return torch.from_numpy(labels == CLASSES[1]).long()


def _run_training_step(logits: Any, targets: Any, optimizer: Any, schedule: Any) -> None:
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(logits, targets).backward()
    optimizer.step()
    schedule.step()
