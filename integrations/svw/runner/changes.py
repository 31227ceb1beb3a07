"""The sentences of a document that are new or changed since an earlier version."""

from collections import Counter
from collections.abc import Iterator, Sequence

from svw.checking.findings import Sentence, Span

# Each selects from (previous sentence, sentence, next sentence). If a sentence has more copies than it had, matching
# with context first identifies the copies that were added.
_CONTEXTS = (slice(0, 3), slice(0, 2), slice(1, 3), slice(1, 2))

type _Key = tuple[str, bool] | None


def find_changed_spans(old_sentences: Sequence[Sentence], new_sentences: Sequence[Sentence]) -> set[Span]:
    """Return the spans of the new sentences that match no old one. Position, wrapping and markup do not count."""
    old_windows = list(_iter_windows(old_sentences))
    unused_counts = Counter(window[1] for window in old_windows)
    unmatched = dict(enumerate(_iter_windows(new_sentences)))
    for context in _CONTEXTS:
        context_counts = Counter(window[context] for window in old_windows)
        for index, window in list(unmatched.items()):
            if unused_counts[window[1]] and context_counts[window[context]]:
                unused_counts[window[1]] -= 1
                context_counts[window[context]] -= 1
                del unmatched[index]
    return {new_sentences[index].span for index in unmatched}


def _iter_windows(sentences: Sequence[Sentence]) -> Iterator[tuple[_Key, ...]]:
    # A sentence that was quoted or suppressed, and is now flagged, is a new finding.
    keys: list[_Key] = [None, *((sentence.text, sentence.status == "flagged") for sentence in sentences), None]
    return zip(keys, keys[1:], keys[2:], strict=False)
