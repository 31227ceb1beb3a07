"""The sentence that leads a rendering. It names the darkest words and the tallest brackets, and nothing else."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from svwcore.render.breakdown import START, Ngram, ScoreBreakdown
from svwcore.text.display import truncate_to_width

_MAX_PHRASES = 3
_MAX_PHRASE_WORDS = 5  # Limits merging only; a single longer n-gram is not split.
_MAX_PHRASE_WIDTH = 20  # Ems.
_MIN_START_RATIO, _MIN_EXTEND_RATIO = 1 / 3, 1 / 4  # Of the largest weight of a sign, to start or extend a phrase.
_MIN_OPPOSITION_RATIO = 2 / 3  # Of the largest weight, for an opposing phrase to be named.
_MIN_PLAUSIBLE_CONFIDENCE = 0.2


class Segment(NamedTuple):
    text: str
    sign: int = 0  # For a class name or a phrase, the sign of the class that it belongs to.


@lru_cache(1)  # A page renders each breakdown at two widths.
def build_reason(breakdown: ScoreBreakdown) -> Sequence[Segment]:
    """Return a sentence such as: Reads as spoken, mainly because of “Yeah”, despite “deprecated”."""
    decision = breakdown.decision
    label = Segment(truncate_to_width(breakdown.label, _MAX_PHRASE_WIDTH), breakdown.sign)
    if not decision.contributions:
        return [Segment("No evidence for "), label, Segment(": the model knows none of these n-grams.")]
    opening, sign = _choose_opening(breakdown)
    segments = [Segment(opening), label, Segment(", "), *_describe_support(breakdown, sign)]
    # The same words may weigh for a class, and against it at the start of a text. Naming both reads as a contradiction.
    named_words = [set(phrase) - {START} for phrase in _select_phrases(_rank_ngrams(breakdown, sign), _MAX_PHRASES)]
    opposition = [
        ngram
        for ngram in _rank_ngrams(breakdown, -sign)
        if set(range(ngram.first, ngram.last + 1)) - {START} not in named_words
    ]
    if opposition and abs(opposition[0].weight) >= _MIN_OPPOSITION_RATIO * breakdown.max_weight:
        segments += Segment(", despite "), *_describe_phrases(breakdown, opposition, -sign, max_count=1)
    return [*segments, Segment(".")]


def format_reason(breakdown: ScoreBreakdown) -> str:
    return "".join(segment.text for segment in build_reason(breakdown))


def _choose_opening(breakdown: ScoreBreakdown) -> tuple[str, int]:
    """Return the first words of the reason, and the sign of the weights that it names."""
    decision, sign = breakdown.decision, breakdown.sign
    is_binary = decision.negative_label is not None
    if (decision.score >= 0) == (sign > 0) if is_binary else decision.confidence >= 0.5:
        return "Reads as ", sign
    # A checker's threshold may be under one half, and so may the probability of the best of many classes.
    is_plausible = decision.confidence >= _MIN_PLAUSIBLE_CONFIDENCE or (
        not is_binary and sum(contribution.value for contribution in decision.contributions) > 0
    )
    return ("Could be ", sign) if is_plausible and _rank_ngrams(breakdown, sign) else ("Unlikely to be ", -sign)


def _describe_support(breakdown: ScoreBreakdown, sign: int) -> list[Segment]:
    decision, support = breakdown.decision, _rank_ngrams(breakdown, sign)
    word_weight = sign * sum(ngram.weight for ngram in support)
    default_weight = sign * (decision.bias + decision.length_adjustment) * decision.length_term
    exempt_weight = sign * breakdown.exempt_weight
    phrases = list(_describe_phrases(breakdown, support, sign, _MAX_PHRASES))
    if support and word_weight >= max(default_weight, exempt_weight):
        return [Segment("mainly because of "), *phrases]
    cause = "mainly because of the quoted words" if exempt_weight > max(default_weight, 0) else "mainly by default"
    return [Segment(f"{cause}, helped by "), *phrases] if support else [Segment(cause)]


def _rank_ngrams(breakdown: ScoreBreakdown, sign: int) -> list[Ngram]:
    ngrams = (ngram for ngram in breakdown.ngrams if sign * ngram.weight > 0 and ngram.last != START)
    return sorted(ngrams, key=lambda ngram: -abs(ngram.weight))


def _describe_phrases(breakdown: ScoreBreakdown, ranked: list[Ngram], sign: int, max_count: int) -> Iterator[Segment]:
    names = list(dict.fromkeys(_name_phrase(breakdown, phrase) for phrase in _select_phrases(ranked, max_count)))
    for index, (prefix, text) in enumerate(names):
        separator = "" if index == 0 else " and " if index == len(names) - 1 else ", "
        yield Segment(separator + prefix)
        yield Segment(f"“{text}”", sign)


def _name_phrase(breakdown: ScoreBreakdown, phrase: range) -> tuple[str, str]:
    text = breakdown.format_phrase(phrase[0], phrase[-1])
    return "the opening " if phrase[0] == START else "", truncate_to_width(text, _MAX_PHRASE_WIDTH)


def _select_phrases(ranked: list[Ngram], max_count: int) -> list[range]:
    """Merge the strongest n-grams into word ranges, in text order. The darkest word and tallest bracket come first."""
    max_weight = abs(ranked[0].weight) if ranked else 0
    candidates = [ngram for ngram in ranked if abs(ngram.weight) >= _MIN_EXTEND_RATIO * max_weight]
    leaders = {ngram.first == ngram.last: ngram for ngram in reversed(candidates)}.values()
    phrases: list[range] = []
    for ngram in sorted(candidates, key=lambda ngram: ngram not in leaders):
        words = range(ngram.first, ngram.last + 1)
        if overlapping := [phrase for phrase in phrases if phrase.start < words.stop and words.start < phrase.stop]:
            parts = words, *overlapping
            merged = range(min(part.start for part in parts), max(part.stop for part in parts))
            if len(merged) <= _MAX_PHRASE_WORDS or ngram in leaders:
                phrases = [merged, *(phrase for phrase in phrases if phrase not in overlapping)]
        elif len(phrases) < max_count and (ngram in leaders or abs(ngram.weight) >= _MIN_START_RATIO * max_weight):
            phrases.append(words)
    return sorted(phrases, key=lambda phrase: phrase.start)
