"""Term weighting: the value of x, when it is not a raw count.

`tfidf` is scikit-learn's. `tfc`, `ltc` and `entropy` are as in Aas and Eikvil, "Text categorisation: a survey" (1999).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints, freeze_array, sum_by_group
from svwcore.features.indexed import IndexedTexts
from svwcore.features.postings import Postings, count_by_text


class TermStatistics(NamedTuple):
    """Per-feature statistics of the training texts."""

    document_count: int
    document_frequencies: Floats  # (features,): the number of texts that contain each.
    collection_frequencies: Floats  # (features,): the total number of occurrences.
    count_logs: Floats  # The sum over texts of count * log(count).

    @classmethod
    def from_counts(cls, parts: Iterable[tuple[int, Ints, Ints]], feature_count: int) -> TermStatistics:
        """Aggregate shards, each given as its text count and the ids and counts of its postings."""
        document_count, totals = 0, np.zeros((3, feature_count))
        for text_count, ids, counts in parts:
            document_count += text_count
            np.add.at(totals[0], ids, 1.0)
            repeated = (counts > 1).nonzero()[0]  # A count of 1 contributes 0 to both sums.
            np.add.at(totals[1], ids[repeated], counts[repeated] - 1.0)
            np.add.at(totals[2], ids[repeated], counts[repeated] * np.log(counts[repeated]))
        return cls(document_count, totals[0], totals[0] + totals[1], totals[2])


def _compute_smooth_idf(statistics: TermStatistics) -> Floats:
    return np.asarray(np.log((statistics.document_count + 1) / (statistics.document_frequencies + 1)) + 1)


def _compute_root_idf(statistics: TermStatistics) -> Floats:
    return np.sqrt(_compute_smooth_idf(statistics))


def _compute_idf(statistics: TermStatistics) -> Floats:
    return np.asarray(np.log(statistics.document_count / np.maximum(statistics.document_frequencies, 1)))


def _compute_entropy_weights(statistics: TermStatistics) -> Floats:
    """Return 1 for a feature of a single text, down to 0 for one that is uniform over all texts."""
    totals = np.maximum(statistics.collection_frequencies, 1)
    entropies = np.log(totals) - statistics.count_logs / totals
    return np.asarray(1 - entropies / np.log(max(statistics.document_count, 2)))


@dataclass(frozen=True)
class Scheme:
    local: Callable[[Ints], Floats]  # A function of a feature's count in one text.
    scale: Callable[[TermStatistics], Floats] | None = None
    unit_length: bool = False


SCHEMES = {
    "presence": Scheme(np.sign),
    "tfidf": Scheme(np.asarray, _compute_smooth_idf, unit_length=True),
    "root-idf": Scheme(np.sign, _compute_root_idf, unit_length=True),
    "tfc": Scheme(np.asarray, _compute_idf, unit_length=True),
    "ltc": Scheme(np.log1p, _compute_idf, unit_length=True),
    "entropy": Scheme(np.log1p, _compute_entropy_weights),
}


@dataclass(frozen=True, eq=False)
class Weighting:
    """x = local(count) * scale for the known features of a text, L2-normalized if the scheme has `unit_length`."""

    name: str
    scales: Floats  # (features,)

    def __post_init__(self) -> None:
        freeze_array(self.scales)

    def compute_values(self, ids: Ints, rows: Ints, counts: Ints) -> Floats:
        """Return x for each distinct feature of each text."""
        scheme = SCHEMES[self.name]
        values: Floats = np.multiply(scheme.local(counts), self.scales.take(ids), dtype=float)
        if scheme.unit_length:
            norms = np.sqrt(sum_by_group(rows, values**2))
            values /= np.where(norms > 0, norms, 1).take(rows)
        return values

    def compute_feature_values(self, ids: Ints, rows: Ints) -> Floats:
        """Return x divided equally among a feature's occurrences in a text. See `Postings.from_occurrences`."""
        postings = Postings.from_occurrences(ids, rows)
        return postings.distribute_values(self.compute_values(*postings[:3]))

    def weight_texts(self, texts: IndexedTexts) -> IndexedTexts:
        """Return `texts` with `feature_values`. The occurrences of each text become sorted by id."""
        ids, rows, counts = count_by_text(texts.ids, texts.rows)
        feature_values = (self.compute_values(ids, rows, counts) / counts).astype(np.float32)
        return replace(texts, ids=ids.astype(np.int32).repeat(counts), feature_values=feature_values.repeat(counts))
