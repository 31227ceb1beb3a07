"""Part-of-speech tags for `SemanticOrientation`, from the lexicon that TextBlob ships. Nothing is downloaded."""

import numpy as np

from svwcore.errors import MissingExtraError
from svwcore.text.batches import iter_batches
from svwcore.text.tokenizer import Tokenizer

try:
    from textblob.en import parser
except ImportError as error:
    raise MissingExtraError("Tagging", "tags") from error


def tag(text: str) -> list[tuple[str, str]]:
    """Return each token with its Penn Treebank tag."""
    (batch,) = iter_batches([text])
    tokens = Tokenizer(placeholders=False).tokenize(batch)
    words = tokens.get_strings(batch, np.arange(1, len(tokens.keys)))
    # The lexicon tags a capitalized word as a proper noun, unless it starts the text.
    tags = parser.find_tags([word.lower() for word in words])
    return [(word, word_tag) for word, (_, word_tag) in zip(words, tags, strict=True)]
