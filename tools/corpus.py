"""The spoken and written corpus as normalized, deduplicated sentences."""

import json
import lzma
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

import svwcore
from svwcore.arrays import Array, Bools, Ints
from svwcore.text.batches import iter_batches
from svwcore.text.tokenizer import Tokenizer

CACHE_VARIABLE = "SVW_CORPUS_CACHE"  # Names a directory that caches the sentences between runs.
MIN_TOKEN_COUNT = 5  # As in the paper.

# Transcription and editing conventions leak the label without being register, so they are removed for every
# classifier: pauses and dashes become commas; quotation marks, brackets and section signs are deleted.
_PAUSE = re.compile(r"[,;:]?\s*(?:\.\s?\.\s?\.+|…|--+|[—―]|\s[-–]\s)[,;:]?\s*")
_TRANSLATIONS = str.maketrans({**dict.fromkeys('"“”()[]§¶'), "‘": "'", "’": "'"})

type Document = tuple[str, str, list[str]]  # The label, the source and the sentences.


@dataclass(frozen=True)
class Sentences:
    texts: list[str]
    labels: Array
    sources: Array
    document_ids: Ints

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, selection: Ints | Bools) -> Sentences:
        indices = np.arange(len(self))[selection]
        texts = [self.texts[index] for index in indices.tolist()]
        return Sentences(texts, self.labels[indices], self.sources[indices], self.document_ids[indices])

    def sample(self, size: int | None) -> Sentences:
        """Return `size` random sentences, or `self` for `None`. A smaller sample is a prefix of every larger one."""
        return self if size is None else self.take(np.random.default_rng(0).permutation(len(self))[:size])

    def group_by_source(self) -> dict[str, Ints]:
        """Return the ascending indices of each source's sentences, sorted by source name."""
        codes = {name: code for code, name in enumerate(sorted(set(self.sources)))}
        source_codes = np.fromiter(map(codes.__getitem__, self.sources), np.intp, len(self))
        return {name: np.flatnonzero(source_codes == code) for name, code in codes.items()}

    def match_sources(self, names: Collection[str]) -> Bools:
        """Return the mask of the sentences of these sources."""
        return np.fromiter(map(frozenset(names).__contains__, self.sources), bool, len(self))


class Splits(NamedTuple):
    train: Sentences
    validation: Sentences
    test: Sentences

    def __str__(self) -> str:
        return "{:,} training, {:,} validation and {:,} test sentences".format(*map(len, self))


def read_documents(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield the split name and the paragraphs of each document of one source."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            yield document["split"], document["paragraphs"]


def split_paragraphs(paragraphs: list[str]) -> list[str]:
    text = "\n\n".join(paragraphs)
    return [text[start:end] for start, end in svwcore.split_sentences(text)]


def clean_sentence(sentence: str) -> str:
    """Remove pauses, quotation marks and brackets, capitalize the first letter, and ensure final punctuation."""
    text = " ".join(_PAUSE.sub(", ", sentence).translate(_TRANSLATIONS).split()).strip(",;: ")
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def load_corpus(data_directory: Path) -> Splits:
    """Return the sentences of each split. A duplicate sentence stays only in the first split that contains it."""
    if CACHE_VARIABLE not in os.environ:
        return Splits(*map(_build_sentences, _read_splits(data_directory)))
    paths = [Path(os.environ[CACHE_VARIABLE], f"{split}.json") for split in Splits._fields]
    if not paths[-1].exists():
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        for path, documents in zip(paths, _read_splits(data_directory), strict=True):
            path.write_text(json.dumps(documents), encoding="utf-8")
    return Splits(*(_build_sentences(json.loads(path.read_bytes())) for path in paths))


def _read_splits(data_directory: Path) -> list[list[Document]]:
    splits: dict[str, list[Document]] = {split: [] for split in Splits._fields}
    paths = sorted((data_directory / "corpus").glob("*/*.jsonl.xz"))
    if not paths:
        raise SystemExit(f"{data_directory} has no corpus/spoken or corpus/written files")
    for path in paths:
        for split, paragraphs in read_documents(path):
            sentences = [clean_sentence(sentence) for sentence in split_paragraphs(paragraphs)]
            splits[split].append((path.parent.name, path.name.removesuffix(".jsonl.xz"), sentences))
    seen: set[str] = set()
    for _, _, sentences in chain(*splits.values()):
        distinct = dict.fromkeys(compress(sentences, count_tokens(sentences) >= MIN_TOKEN_COUNT))
        sentences[:] = [text for text in distinct if text not in seen]
        seen.update(sentences)
    return list(splits.values())


def count_tokens(texts: list[str]) -> Ints:
    return np.concatenate([np.zeros(0, int), *(Tokenizer().tokenize(batch).counts for batch in iter_batches(texts))])


def _build_sentences(rows: list[Document]) -> Sentences:
    document_ids = np.arange(len(rows)).repeat([len(sentences) for _, _, sentences in rows])
    labels, sources = (np.array([row[column] for row in rows], object)[document_ids] for column in (0, 1))
    return Sentences([text for _, _, sentences in rows for text in sentences], labels, sources, document_ids)
