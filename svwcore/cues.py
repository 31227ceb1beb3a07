"""Cue extraction: the editable phrases that contribute most to a prediction."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from svwcore.explanation import Explanation
from svwcore.text.placeholders import PLACEHOLDER, mask_code_and_urls
from svwcore.text.sentences import EMOJI

_MAX_PHRASE_TOKENS = 5  # Limits merging only; a single longer n-gram is not split.
_MIN_START_RATIO, _MIN_EXTEND_RATIO = 0.25, 0.15  # Of the top n-gram's value, to start or to extend a phrase.
_MIN_CUE_RATIO = 0.25  # Of the top cue's value, to be reported.

# A writer cannot act on a function word, so none begins or ends a cue...
_FUNCTION_WORD_TEXT = """
    a an the this that these those it its it's that's there there's is are was were be been being am has have had do
    does did will would can could to of in on at by for from with as and or but if then than which we we're we'll we've
    our you your you're you'll they their them he she his her i i'm i'll i've one going
"""
_FUNCTION_WORDS = frozenset(_FUNCTION_WORD_TEXT.split())
# ... unless it completes a phrase: "a bunch of", "you know", "or whatever".
_PHRASE_PREFIXES = frozenset(("a", "and", "or", "you", "i", "i'm", "to be"))
_PHRASE_SUFFIXES = frozenset(("of", "of a", ",", "?", "!", "it ?", "we ?"))  # Keeps "Okay," and "right?" intact.
_EXPRESSIVE = re.compile(rf"!|\.\.\.|…|\?\?|[:;]-?[)(DP]$|{EMOJI}")


@dataclass(frozen=True)
class Cue:
    """A phrase of the explained text, from `start` to `end`."""

    text: str
    start: int
    end: int
    value: float  # The sum of its n-grams' values toward the explained label. Always positive.


def find_cues(explanation: Explanation, limit: int = 3, min_value: float = 0) -> tuple[Cue, ...]:
    """Return up to `limit` disjoint phrases that favor `explanation.label` by more than `min_value`, largest first."""
    sign = 1 if explanation.label == explanation.positive_label else -1
    values: dict[range, float] = {}
    for contribution in explanation.contributions:
        tokens = range(contribution.first_token, contribution.first_token + contribution.token_count)
        values[tokens] = values.get(tokens, 0) + sign * contribution.value
    if sum(value for value in values.values() if value > 0) <= min_value:
        return ()

    view = _TokenView(explanation)
    top_ngrams = _select_top_ngrams(values, view)
    for tokens, trimmed in top_ngrams.items():  # Attribute the value of "the stuff" to "stuff".
        value = values.pop(tokens)
        values[trimmed] = values.get(trimmed, 0) + value
    cues = []
    for phrase in _join_adjacent(_merge_overlapping(top_ngrams.values()), view):
        subranges = (range(first, stop) for first in phrase for stop in range(first + 1, phrase.stop + 1))
        start, end = view.get_span(phrase)
        cues.append(Cue(explanation.text[start:end], start, end, sum(values.get(tokens, 0) for tokens in subranges)))
    cues.sort(key=lambda cue: -cue.value)
    return tuple(cue for cue in cues[:limit] if cue.value > max(min_value, _MIN_CUE_RATIO * cues[0].value))


def compute_range_values(explanation: Explanation, ranges: Sequence[tuple[int, int]]) -> list[float]:
    """Return the value toward `explanation.label` of each of the disjoint `ranges` of the text.

    An n-gram that overlaps several ranges is divided equally among them.
    """
    sign = 1 if explanation.label == explanation.positive_label else -1
    index_by_offset = {offset: index for index, (start, end) in enumerate(ranges) for offset in range(start, end)}
    values = [0.0] * len(ranges)
    for contribution in explanation.contributions if ranges else ():
        offsets = index_by_offset.keys() & range(contribution.start, contribution.end)
        indices = {index_by_offset[offset] for offset in offsets}
        for index in indices:
            values[index] += sign * contribution.value / len(indices)
    return values


class _TokenView:
    """The tokens of an explained text, lowercased and with code and URLs masked."""

    def __init__(self, explanation: Explanation) -> None:
        self._text = mask_code_and_urls(explanation.text).replace("’", "'")
        self._spans = explanation.tokens

    def __getitem__(self, token: int) -> str:
        return self._text[slice(*self._spans[token])].lower()

    def get_span(self, tokens: range) -> tuple[int, int]:
        return self._spans[tokens[0]][0], self._spans[tokens[-1]][1]

    def trim_ngram(self, tokens: range) -> range:
        """Return the subrange of `tokens` that a writer could act on, which may be empty."""
        text = self._text[slice(*self.get_span(tokens))]
        if PLACEHOLDER in text:
            return range(0)
        content = [token for token in tokens if self[token][0].isalnum() and self[token] not in _FUNCTION_WORDS]
        if not content:
            # A mark that opens a text is a bullet, like the emoji of a changelog entry.
            marks = [token for token in tokens if token and _EXPRESSIVE.match(self[token])]
            if marks:
                return range(marks[0], marks[-1] + 1)
            return tokens if tokens.start and _EXPRESSIVE.match(text) else range(0)
        first, stop = content[0], content[-1] + 1
        starts = (start for start in range(tokens.start, first) if self._join_tokens(start, first) in _PHRASE_PREFIXES)
        stops = (end for end in range(tokens.stop, stop, -1) if self._join_tokens(stop, end) in _PHRASE_SUFFIXES)
        return self._extend_compounds(next(starts, first), next(stops, stop))

    def _extend_compounds(self, first: int, stop: int) -> range:
        """Extend the range across an adjacent hyphen, so that "well-behaved" is scored as one unit."""
        if self._is_hyphen(first - 1):
            first -= 2
        return range(first, stop + 2 if self._is_hyphen(stop) else stop)

    def _is_hyphen(self, token: int) -> bool:
        if not 0 < token < len(self._spans) - 1 or self[token] != "-":
            return False
        start, end = self._spans[token]
        return self._text[start - 1].isalnum() and self._text[end].isalnum()

    def _join_tokens(self, first: int, stop: int) -> str:
        return " ".join(self[token] for token in range(first, stop))


def _select_top_ngrams(values: dict[range, float], view: _TokenView) -> dict[range, range]:
    """Map the highest-valued n-grams, in descending order, to their actionable subranges."""
    top_ngrams: dict[range, range] = {}
    covered: set[int] = set()
    max_value = 0.0
    for tokens, value in sorted(values.items(), key=lambda item: -item[1]):
        if value <= _MIN_EXTEND_RATIO * max_value:
            break
        trimmed = view.trim_ngram(tokens)
        if trimmed and (value > _MIN_START_RATIO * max_value or covered.intersection(trimmed)):
            max_value = max_value or value
            top_ngrams[tokens] = trimmed
            covered.update(trimmed)
    return top_ngrams


def _merge_overlapping(ngrams: Iterable[range]) -> list[range]:
    """Merge n-grams that have a token in common, skipping any that would exceed `_MAX_PHRASE_TOKENS`."""
    phrase_by_token: dict[int, range] = {}
    for tokens in ngrams:
        overlapping = [phrase_by_token[token] for token in tokens if token in phrase_by_token]
        spans = tokens, *overlapping
        joined = range(min(span.start for span in spans), max(span.stop for span in spans))
        if not overlapping or len(joined) <= _MAX_PHRASE_TOKENS:
            phrase_by_token.update(dict.fromkeys(joined, joined))
    return sorted(set(phrase_by_token.values()), key=lambda phrase: phrase.start)


def _join_adjacent(phrases: list[range], view: _TokenView) -> list[range]:
    """Join adjacent phrases, such as "Oh" and "hey", or "Awesome" and "!", unless a comma separates them."""
    joined: list[range] = []
    for phrase in phrases:
        is_adjacent = joined and joined[-1].stop == phrase.start and view[phrase.start - 1] != ","
        if is_adjacent and phrase.stop - joined[-1].start <= _MAX_PHRASE_TOKENS:
            joined[-1] = range(joined[-1].start, phrase.stop)
        else:
            joined.append(phrase)
    return joined
