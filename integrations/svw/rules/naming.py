"""Choose the cues of a sentence from the lexicon's matches and the model's n-grams, and describe each."""

from collections.abc import Sequence

from svw.arguments import DEFAULT_LABEL
from svw.rules.catalog import DEFAULT_RULE, DENIED_RULE, RULES
from svw.rules.edits import Match
from svw.rules.matching import find_matches
from svwcore.cues import compute_range_values, find_cues
from svwcore.explanation import Explanation

_SEPARATORS = ",;:—–-. \n\xa0"
_MARK_ADVICE = frozendict({".": "end the sentence with a period", ",": "use a comma", "—": "use a dash"})
# Beside a named cue, an editor would keep most other n-grams, unless they have this multiple of its value.
_MIN_UNNAMED_RATIO = 4


def select_cues(
    explanation: Explanation, sentence: str, required_matches: Sequence[Match], is_flagged_by_model: bool
) -> list[tuple[Match, float]]:
    """Return disjoint matches with their values, by descending value.

    `sentence` is `explanation.text` with exempt quotations masked. Required matches take precedence over the
    lexicon's, and those over the model's n-grams.
    """
    matches = _exclude_overlaps(required_matches, [])
    required_count = len(matches)
    if is_flagged_by_model:
        matches += _exclude_overlaps(find_matches(sentence[: len(explanation.text)]), matches)
    values = compute_range_values(explanation, [(match.start, match.end) for match in matches])
    cues = [cue for index, cue in enumerate(zip(matches, values, strict=True)) if index < required_count or cue[1] > 0]
    if is_flagged_by_model:
        named_values = [value for match, value in cues if match.rule != DENIED_RULE]
        min_value = _MIN_UNNAMED_RATIO * max(named_values, default=0)
        for cue in find_cues(explanation, min_value=min_value):
            match = Match(cue.start, cue.end, DEFAULT_RULE)
            is_unmasked = sentence[cue.start : cue.end] == cue.text
            if is_unmasked and _exclude_overlaps([match], matches):
                cues.append((match, cue.value))
                if explanation.label == DEFAULT_LABEL:
                    break  # Half of the further n-grams are words that an editor would keep.
    return sorted(cues, key=lambda cue: -cue[1])


def _exclude_overlaps(matches: Sequence[Match], selected: Sequence[Match]) -> list[Match]:
    """Return the `matches` that overlap neither `selected` nor an earlier match."""
    offsets = {offset for match in selected for offset in range(match.start, match.end)}
    disjoint_matches = []
    for match in matches:
        if offsets.isdisjoint(range(match.start, match.end)):
            offsets.update(range(match.start, match.end))
            disjoint_matches.append(match)
    return disjoint_matches


def trim_match(sentence: str, match: Match) -> tuple[int, int]:
    """Return the range of `match` without the punctuation that separates it from the rest of the sentence."""
    text = sentence[match.start : match.end]
    if match.rule in (DENIED_RULE, "emoji") or not (phrase := text.strip(_SEPARATORS)):
        return match.start, match.end
    start = match.start + text.index(phrase)
    return start, start + len(phrase)


def format_message(text: str, match: Match, label: str) -> str:
    """Return a sentence that says what is wrong with the cue `text`, and what to do."""
    rule = RULES[match.rule]
    if match.rule == DEFAULT_RULE and label != DEFAULT_LABEL:
        return f'"{text}" indicates the class {label}.'
    if match.advice or match.replacement is None:
        advice = match.advice or rule.advice
    elif _is_deletion(text, match):
        advice = "delete it"
    else:
        advice = _MARK_ADVICE.get(match.replacement) or f'write "{match.replacement.strip(", ")}"'
    return f'"{text}" {rule.predicate}: {advice}{"" if advice.endswith((".", "!", "?")) else "."}'


def describe_edit(text: str, match: Match) -> str:
    """Return a lower-case imperative for the edit of the cue `text`."""
    if not match.replacement or _is_deletion(text, match):
        return f'drop "{text}"'
    return f'change "{text}" to "{match.replacement.strip(", ") or ","}"'


def _is_deletion(text: str, match: Match) -> bool:
    """A phrase counts as deleted if only the punctuation mark that it displaced remains."""
    return not match.replacement or (match.replacement in _MARK_ADVICE and bool(text.strip("!?.…")))
