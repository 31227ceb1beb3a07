"""Rank two wordings by their evidence for a class, and find the words that separate them."""

import numpy as np

from svw.web.fields import Json
from svwcore.cues import compute_range_values, find_cues
from svwcore.explanation import Explanation
from svwcore.model import Model

MIN_PROBABILITY_GAP = 0.05
MIN_SCORE_GAP = 0.2  # In standard deviations of the model's calibration scores.
MAX_WORDS = 4
_MIN_VALUE_RATIO = 0.25  # Of the largest value that separates the wordings.


def compare_explanations(first: Explanation, second: Explanation, model: Model) -> Json:
    """Return the index of the explanation with less evidence for their common label, and each one's decisive words."""
    if not (gap := _measure_gap(first, second, model)):
        return {"lower": None, "words": [[], []]}
    # The higher wording is so for its words that favor the label, and the lower one for its words that oppose it.
    sign = 1 if gap > 0 else -1
    values = [_compute_distinct_values(first, second, sign), _compute_distinct_values(second, first, -sign)]
    min_value = _MIN_VALUE_RATIO * max([0, *values[0].values(), *values[1].values()])
    words = [
        [word for word in sorted(items, key=items.__getitem__, reverse=True)[:MAX_WORDS] if items[word] > min_value]
        for items in values
    ]
    return {"lower": 1 if gap > 0 else 0, "words": words}


def _measure_gap(first: Explanation, second: Explanation, model: Model) -> float:
    """Return a positive number if `first` has more evidence, or 0 if the gap is too small to rank them."""
    if abs(probability_gap := first.confidence - second.confidence) >= MIN_PROBABILITY_GAP:
        return probability_gap
    # Probabilities saturate, so only the scores can separate two extreme wordings.
    score_gap = (first.score - second.score) * (1 if first.label == first.positive_label else -1)
    margins, masses = model.confidence.margins, model.confidence.masses
    deviation = np.sqrt(np.average((margins - np.average(margins, weights=masses)) ** 2, weights=masses))
    return score_gap if abs(score_gap) >= MIN_SCORE_GAP * deviation else 0


def _compute_distinct_values(explanation: Explanation, other: Explanation, sign: int) -> dict[str, float]:
    """Return `sign` times the value toward the label of each cue, and each other word, that `other` lacks."""
    text = explanation.text
    cue_ranges = [(cue.start, cue.end) for cue in find_cues(explanation)] if sign > 0 else []
    ranges = cue_ranges + [
        (start, end)
        for start, end in explanation.tokens
        if text[start].isalnum() and not any(first <= start < last for first, last in cue_ranges)
    ]
    other_words = {other.text[start:end].lower() for start, end in other.tokens}
    values: dict[str, float] = {}
    for (start, end), value in zip(ranges, compute_range_values(explanation, ranges), strict=True):
        phrase = text[start:end].rstrip(",")
        is_shared = phrase.lower() in (other.text.lower() if " " in phrase else other_words)
        if not is_shared:
            values[phrase] = values.get(phrase, 0) + sign * value
    return values
