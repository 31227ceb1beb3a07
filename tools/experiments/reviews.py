"""Pang and Lee (2004): subjective sentences, the polarity of film reviews, and polarity from subjective extracts."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, product, starmap
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

import svwcore
from svwcore.arrays import Floats
from svwcore.evaluation import Split, cross_validate, k_fold
from svwcore.passages import minimum_cut
from tools.experiments.datasets import NGRAMS_ONLY, LabelledTexts, create_data_parser, read_rows, to_single_label
from tools.experiments.tables import print_header, print_row

PRESENCE_OPTIONS = frozendict(NGRAMS_ONLY, weighting="presence", min_count=1, validation=0, drop_identifiers=False)
# The settings are those of Pang and Lee, and of Wang and Manning (2012).
METHODS: dict[str, dict[str, Any]] = {
    "naive Bayes, unigrams": {**PRESENCE_OPTIONS, "method": "naive-bayes", "ngrams": 1},
    "SVM, unigrams": {**PRESENCE_OPTIONS, "method": "svm", "ngrams": 1, "cost": 0.1},
    "naive Bayes, bigrams": {**PRESENCE_OPTIONS, "method": "naive-bayes"},
    "NBSVM, bigrams": {**PRESENCE_OPTIONS, "method": "nbsvm"},
}
NBSVM_GRID = [
    {**METHODS["NBSVM, bigrams"], "ngrams": ngrams, "min_count": min_count, "cost": cost, "interpolation": beta}
    for ngrams, min_count, (cost, beta) in product((2, 3), (1, 3), ((1.0, 0.25), (0.003, 1.0), (1.0, 1.0)))
]
ASSOCIATIONS = (0.1, 0.2, 0.4, 0.8)  # With the next sentence; it falls with the square of the distance.
_DISTANCES = np.arange(1, 4)
_INNER_FOLD_COUNT = 3


class Candidate(NamedTuple):
    data: LabelledTexts
    options: dict[str, Any]

    def compute_accuracy(self, splits: Sequence[Split]) -> float:
        results = cross_validate(partial(svwcore.train, **self.options), *self.data, splits)
        return fmean(result.metrics.accuracy for result in results)


def compute_nested_accuracy(candidates: Sequence[Candidate], splits: list[Split]) -> float:
    """Return the mean accuracy in per cent, selecting a candidate by cross-validation on each training set."""
    return 100 * fmean(_select_candidate(candidates, split).compute_accuracy([split]) for split in splits)


def _select_candidate(candidates: Sequence[Candidate], split: Split) -> Candidate:
    if len(candidates) == 1:
        return candidates[0]
    folds = k_fold(np.array(candidates[0].data.labels)[split.train], _INNER_FOLD_COUNT)
    inner_splits = [Split(split.train[fold.train], split.train[fold.test]) for fold in folds]
    return max(candidates, key=lambda candidate: candidate.compute_accuracy(inner_splits))


def extract_subjective(reviews: LabelledTexts, probabilities: Sequence[Floats], association: float) -> LabelledTexts:
    """Return the subjective sentences of each review. With `association=0`, sentences are classified independently."""
    texts = []
    for review, sentence_probabilities in zip(reviews.texts, probabilities, strict=True):
        associations = np.tile(association / _DISTANCES**2, (len(sentence_probabilities), 1))
        is_subjective = minimum_cut(np.column_stack([sentence_probabilities, 1 - sentence_probabilities]), associations)
        texts.append("\n".join(compress(review.splitlines(), is_subjective)))
    return LabelledTexts(texts, reviews.labels)


def print_extracts(sentences: LabelledTexts, reviews: LabelledTexts, splits: list[Split]) -> None:
    naive_bayes, nbsvm = METHODS["naive Bayes, unigrams"], METHODS["NBSVM, bigrams"]
    detector = svwcore.train(*sentences, classes=["objective", "subjective"], **naive_bayes)
    probabilities = [0.5 + 0.5 * np.tanh(detector.decision_function(text.splitlines()) / 2) for text in reviews.texts]
    print_header("Extracts", "Words kept", "Naive Bayes", "NBSVM")
    for name, associations in ("each sentence alone", (0.0,)), ("minimum cut", ASSOCIATIONS):
        extracts = [extract_subjective(reviews, probabilities, association) for association in associations]
        word_fraction = fmean(map(_count_words, extracts)) / _count_words(reviews)
        candidate_lists = ([Candidate(extract, options) for extract in extracts] for options in (naive_bayes, nbsvm))
        accuracies = (compute_nested_accuracy(candidates, splits) for candidates in candidate_lists)
        print_row(name, f"{word_fraction:.0%}", *accuracies, digits=2)


def _count_words(data: LabelledTexts) -> int:
    return sum(len(text.split()) for text in data.texts)


def main() -> None:
    data_directory = create_data_parser(__doc__).parse_args().data
    sentences, rows = to_single_label(read_rows(data_directory, "subjectivity")), read_rows(data_directory, "polarity")
    reviews, folds = to_single_label(rows), np.array([row["fold"] for row in rows])
    review_splits = [Split.from_test_mask(folds == fold) for fold in np.unique(folds)]
    tasks = (sentences, k_fold(sentences.labels, 10)), (reviews, review_splits)
    print_header("Method", "Subjectivity", "Polarity")
    grids = {name: [options] for name, options in METHODS.items()} | {"NBSVM, tuned": NBSVM_GRID}
    for name, grid in grids.items():
        problems = (([Candidate(task, options) for options in grid], splits) for task, splits in tasks)
        print_row(name, *starmap(compute_nested_accuracy, problems), digits=2)
    print_extracts(sentences, reviews, review_splits)


if __name__ == "__main__":
    main()
