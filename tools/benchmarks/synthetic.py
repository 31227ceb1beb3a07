"""A corpus of any size, with a vocabulary that keeps growing as a real one does.

The real sentences are followed by copies in which every uncommon word has a random prefix. Exact copies would add no
word, and would raise every n-gram count above `min_count`.
The constants give about the paper's 4.5M features at the paper's size.
"""

import random
from collections import Counter
from itertools import product
from pathlib import Path
from string import ascii_lowercase, punctuation

import numpy as np

from tools.corpus import Sentences

_COMMON_WORD_COUNT = 10_000
_PREFIXES = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)][:512]
_LINES_PER_PREFIX = 64
_MARKER = "\0"  # Replaced with the prefix.


def write_synthetic_corpus(sentences: Sentences, count: int, path: Path) -> None:
    """Write `count` lines, each a label, a tab and a text."""
    rng = random.Random(0)
    sample = sentences.take(np.array(rng.sample(range(len(sentences)), min(count, len(sentences)))))
    templates = _build_word_templates(sample.texts)
    texts = (" ".join(templates[token] for token in text.split()) for text in sample.texts)
    lines = [f"{label}\t{text}\n" for label, text in zip(sample.labels, texts, strict=True)]
    with path.open("w", encoding="utf-8") as output:
        for copy_index, written_count in enumerate(range(0, count, len(lines))):
            copy_lines = lines[: count - written_count]
            for start in range(0, len(copy_lines), _LINES_PER_PREFIX):
                block = "".join(copy_lines[start : start + _LINES_PER_PREFIX])
                output.write(block.replace(_MARKER, rng.choice(_PREFIXES) if copy_index else ""))


def _build_word_templates(texts: list[str]) -> dict[str, str]:
    """Map each whitespace-delimited token to itself, preceded by `_MARKER` if its word is uncommon."""
    token_counts = Counter(word for text in texts for word in text.split())
    word_counts: Counter[str] = Counter()
    for token, count in token_counts.items():
        word_counts[token.strip(punctuation)] += count
    common_words = {word for word, _ in word_counts.most_common(_COMMON_WORD_COUNT)}
    return {token: token if token.strip(punctuation) in common_words else _MARKER + token for token in token_counts}
