"""scikit-learn's features for the same texts, as a test oracle."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from tests.svwcore.samples import make_random_corpus

# With these options, a random corpus has the same features as in `CountVectorizer`.
ORACLE_OPTIONS = {"min_count": 1, "sentence_start": False}
CLASS_COUNTS = (2, 4)


def count_ngrams(texts, *other_texts):
    """Return the feature names, and a count matrix for each list of texts."""
    vectorizer = CountVectorizer(ngram_range=(1, 2), dtype=float).fit(texts)
    return vectorizer.get_feature_names_out().tolist(), *map(vectorizer.transform, (texts, *other_texts))


def split_corpus(class_count):
    texts, labels = make_random_corpus(seed=1, count=400, class_count=class_count, vocabulary_size=25)
    return texts[:300], np.array(labels[:300]), texts[300:]


def make_topical_corpus(count, multilabel=False, seed=0):
    """Return texts that mix noise with label-specific words, and their labels."""
    rng = np.random.default_rng(seed)
    names = ["bills", "bugs", "sales"]
    label_mask = rng.random((count, 3)) < 0.4 if multilabel else np.eye(3, dtype=bool)[rng.integers(3, size=count)]
    labels = [tuple(name for name, is_set in zip(names, row, strict=True) if is_set) for row in label_mask]
    texts = []
    for text_labels in labels:
        words = [f"{name}{index}" for name in text_labels for index in rng.integers(4, size=3)]
        texts.append(" ".join(rng.permutation(words + [f"noise{index}" for index in rng.integers(20, size=4)])))
    return texts, labels if multilabel else [text_labels[0] for text_labels in labels]
