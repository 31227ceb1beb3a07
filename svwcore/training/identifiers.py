"""Find the features that would store a number or an address from a single text."""

import re
from collections.abc import Iterable
from itertools import compress

import numpy as np

from svwcore.arrays import Bools
from svwcore.errors import InputError
from svwcore.features.vocabulary import Vocabulary
from svwcore.learners.problem import Examples, Problem
from svwcore.text.batches import iter_batches
from svwcore.text.tokenizer import Tokenizer
from svwcore.training.selection import compute_term_statistics

_SIGN = re.compile(r"[\d@]|://|www\.")  # Rejects most texts several times faster than `_IDENTIFIERS`.
# A run of space-separated strings, each with a number, an email address or a URL.
_IDENTIFIERS = re.compile(r"(?<!\S)(?:(?=\S*?(?:\b\d|\d{3}|@|://|www\.))\S++\s*+)++")


def find_identifier_features(
    shard_texts: Iterable[list[str]], tokenizer: Tokenizer, vocabulary: Vocabulary, problem: Problem
) -> Bools:
    """Return the mask of features that occur in one text only, and lie in an identifier or contain such a token."""
    is_in_one_text = compute_term_statistics(problem).document_frequencies == 1
    is_identifier = np.zeros(len(vocabulary) + 1, bool)
    for texts, has_own_feature in zip(shard_texts, problem.shards.map(_find_texts_with, is_in_one_text), strict=True):
        identifiers = _extract_identifiers(compress(texts, has_own_feature.tolist()))
        for batch in iter_batches(identifiers):
            for keys in tokenizer.iter_ngram_keys(tokenizer.tokenize(batch).keys):
                is_identifier[vocabulary.index.find_ids(keys)] = True
        is_identifier[vocabulary.index.find_ids(tokenizer.compute_character_keys(identifiers))] = True
    is_identifier &= np.append(is_in_one_text, False)
    is_identifier_token = is_identifier.take(vocabulary.index.find_ids(vocabulary.token_keys))
    mask: Bools = is_identifier[:-1] | is_identifier_token.take(vocabulary.parts).any(axis=0)
    if mask.all():
        raise InputError("every n-gram is a number or an address of one text: add texts, or set drop_identifiers off")
    return mask


def _find_texts_with(shard: Examples, feature_mask: Bools) -> Bools:
    """Return the mask of the texts that have any feature in `feature_mask`."""
    return np.diff(feature_mask.take(shard.texts.ids).nonzero()[0].searchsorted(shard.texts.offsets)) > 0


def _extract_identifiers(texts: Iterable[str]) -> list[str]:
    return [identifier for text in filter(_SIGN.search, texts) for identifier in _IDENTIFIERS.findall(text)]
