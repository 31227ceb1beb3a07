"""Groups of n-grams that share a parameter, so that a rare n-gram learns from similar ones.

A feature's weight is the sum of its groups' parameters. The model stores only that sum, so explanations stay exact.
"""

import re
import unicodedata

import numpy as np
from scipy.sparse import csr_array

from svwcore.arrays import Floats, Ints
from svwcore.features.vocabulary import Vocabulary
from svwcore.text.sentences import EMOJI

_COMMON_TOKEN_COUNT = 150
_STATUS_SIGNS = "✅❌❎⭕⛔🚫🚧🟢🟡🔴⭐"  # Reference tables use them as values.
# The other narrow characters in the emoji blocks are mostly signs too, such as check marks and arrows.
PICTOGRAPHS = frozenset(
    character
    for character in re.findall(EMOJI, "".join(map(chr, range(0x20000))))
    if unicodedata.east_asian_width(character) == "W" or "🌀" <= character <= "🛿" or character in "☺☹❤✌☝"
).difference(_STATUS_SIGNS)


def build_group_matrices(vocabulary: Vocabulary, frequencies: Floats) -> list[csr_array]:
    """Return a (features, groups) membership matrix for each way of grouping the features.

    In the first, n-grams are equal apart from case and the choice of emoji. In the second, they have the same common
    tokens at the same positions: "a ton of" is in the group "a _ of".
    """
    token_frequencies = np.bincount(vocabulary.parts[-1], frequencies * (vocabulary.sizes == 1), len(vocabulary.tokens))
    folded = ["<emoji>" if token[:1] in PICTOGRAPHS else token.lower() for token in vocabulary.tokens]
    common = {"", "<s>", "<emoji>", *(folded[index] for index in np.argsort(-token_frequencies)[:_COMMON_TOKEN_COUNT])}
    wildcarded = [token if token in common else "<word>" for token in folded]
    return [_group_features(vocabulary.parts, classes) for classes in (folded, wildcarded)]


def _group_features(parts: Ints, token_classes: list[str]) -> csr_array:
    classes, class_ids = np.unique(token_classes, return_inverse=True)
    keys = np.ravel_multi_index(class_ids[parts], (len(classes),) * len(parts))
    _, group_ids, group_sizes = np.unique(keys, return_inverse=True, return_counts=True)
    features = np.flatnonzero(group_sizes[group_ids] > 1)
    return csr_array(
        (np.ones(len(features), np.float32), (features, group_ids[features])), (len(keys), len(group_sizes))
    )
