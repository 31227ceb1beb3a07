"""Variants of the pool's sentences, for the teacher to score.

The student cannot tell which n-gram of a rare sentence is the chatty one, unless it also sees each in other contexts.
"""

import random
from collections import defaultdict
from collections.abc import Iterable

from tools.docs_model.scores import Logits

type _Position = tuple[list[str], int]  # A sentence's words, and an index into them.

_MAX_NEUTRAL_LOGIT, _MIN_DOUBTFUL_LOGIT, _MIN_CHATTY_LOGIT = -4.0, -1.0, 0.5
_COPIES_IF_DOUBTFUL, _COPIES_IF_CHATTY = 3, 16
_CONTEXT_WORD_COUNTS, _SPAN_WORD_COUNTS = range(5, 23), range(2, 8)


def generate_variants(pool: Logits) -> list[str]:
    """Return spans of doubtful sentences inside neutral ones, and each exclamation with a full stop."""
    rng = random.Random(0)  # Fixed, because the stored scores are those of this sequence.
    splicer = _Splicer([text for text, logit in pool.items() if logit <= _MAX_NEUTRAL_LOGIT][::4])
    variants = [
        splicer.splice_random_span(text.split(), rng)
        for text, logit in pool.items()
        if logit >= _MIN_DOUBTFUL_LOGIT
        for _ in range(_COPIES_IF_CHATTY if logit >= _MIN_CHATTY_LOGIT else _COPIES_IF_DOUBTFUL)
    ]
    variants += [text.rstrip("!") + "." for text in pool if text.endswith("!")]
    return list(dict.fromkeys(variants))


class _Splicer:
    """Join a span to neutral sentences at a word that both have, if any, so that the result is locally grammatical."""

    def __init__(self, neutral_texts: Iterable[str]) -> None:
        sentences = [words for words in map(str.split, neutral_texts) if len(words) in _CONTEXT_WORD_COUNTS]
        self._positions = [(words, index) for words in sentences for index in range(1, len(words) - 1)]
        self._positions_by_word: dict[str, list[_Position]] = defaultdict(list)
        for words, index in self._positions:
            self._positions_by_word[words[index]].append((words, index))

    def splice_random_span(self, words: list[str], rng: random.Random) -> str:
        length = rng.choice(_SPAN_WORD_COUNTS)
        start = rng.randrange(1 - length, len(words))  # Clipping makes every word equally likely to be included.
        result = words[max(start, 0) : start + length]
        if start > 0:
            context, index = rng.choice(self._positions_by_word.get(result[0], self._positions))
            result = context[:index] + result
        if start + length < len(words):
            context, index = rng.choice(self._positions_by_word.get(result[-1], self._positions))
            result += context[index + 1 :]
        return " ".join(result)
