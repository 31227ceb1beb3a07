"""Small corpora, and edge-case texts, for the tests of the core."""

import numpy as np
from hypothesis import strategies

import svwcore

SPOKEN = [
    "Yeah, we're gonna wing it, I guess.",
    "Well, it kind of works, you know.",
    "So I mean, that's pretty cool, right?",
    "Um, I don't know... maybe we'll see.",
    'She was like, "no way" -- and I was like, yeah.',
    "Oh, that café was, like, so good 🎉",
]
WRITTEN = [
    "The job runs daily at noon.",
    "The function returns the number of bytes written.",
    "Each request requires a valid token (see section 4).",
    "The résumé is stored in the `uploads` folder.",
    "Η συνάρτηση επιστρέφει 数据 to the caller.",
    "A well-known configuration is described at https://example.org/setup.",
]
REGISTERS = SPOKEN + WRITTEN, ["spoken"] * len(SPOKEN) + ["written"] * len(WRITTEN)

_FRAGMENTS = [
    *" ".join(REGISTERS[0]).split(),
    *"\n\r\t\0 `$'.-\ud800\udfff\u0301\u200d\u00ad\ufeff\ufffc\u2028\u00a0…—’é한",
    *["\n\n", "``", "$$", "://", "www.", "http://a.b/", "(", ")", "x" * 40],
]
edge_case_texts = strategies.one_of(
    strategies.lists(strategies.sampled_from(_FRAGMENTS), max_size=10).map("".join),
    strategies.lists(strategies.sampled_from(_FRAGMENTS), max_size=10).map(" ".join),
    strategies.lists(strategies.integers(0, 0x10FFFF).map(chr), max_size=12).map("".join),
)


def train_fixed(texts, labels, **options):
    """Train with fixed values for the options that `train` would choose from the data."""
    if options.get("method") != "paper" and "init" not in options:
        features = {"character_ngrams": 0, "lowercase": False, "placeholders": True, "drop_identifiers": False}
        options = {"method": "logistic", "min_count": 3, "validation": 1 / 6, **features, **options}
    return svwcore.train(texts, labels, **options)


def make_random_corpus(seed, count, class_count=2, vocabulary_size=60, max_token_count=12):
    """Return space-separated texts and their labels. The classes overlap, and differ in size and text length."""
    rng = np.random.default_rng(seed)
    rates = rng.gamma(3, size=(class_count, vocabulary_size)) / np.arange(2, vocabulary_size + 2)
    priors = np.arange(2, class_count + 2)
    labels = rng.choice(class_count, count, p=priors / priors.sum()).tolist()
    lengths = rng.integers(1 + np.array(labels), max_token_count + 1)
    word_ids = [rng.choice(vocabulary_size, (count, max_token_count), p=row / row.sum()).tolist() for row in rates]
    texts = [" ".join(f"w{word}" for word in word_ids[labels[row]][row][: lengths[row]]) for row in range(count)]
    return texts, labels
