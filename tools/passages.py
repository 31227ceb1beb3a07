"""Compare labelling in context with labelling each sentence independently, on documents spliced from the corpus."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

import svwcore
from svwcore.arrays import Bools, Floats, Ints, compute_offsets
from svwcore.passages import DEFAULT_ASSOCIATION, AdaptiveAssociation, Associations, label_passages
from tools import corpus
from tools.experiments.datasets import create_data_parser
from tools.experiments.tables import print_header, print_row

type LengthRange = tuple[int, int]  # The minimum and maximum sentence count of a passage.


class Layout(NamedTuple):
    length_ranges: tuple[LengthRange, ...]  # The passages of a document take their lengths from these in turn.
    max_ratio: float | None = None  # A limit on the error in context over the error alone. If None, it is minimized.
    max_counted_length: float = math.inf  # Errors count only in passages up to this length.

    def __str__(self) -> str:
        name = " and ".join(f"{low} to {high}" if low < high else str(low) for low, high in self.length_ranges)
        return name if self.max_counted_length == math.inf else f"{name}, the short passages alone"


LAYOUTS = (
    Layout(((1, 1),), max_ratio=1.1),
    Layout(((1, 3),), max_ratio=1.1),
    Layout(((3, 10),)),
    Layout(((10, 30),)),
    Layout(((30, 100),)),
    Layout(((1, 3), (10, 30))),
    Layout(((1, 3), (10, 30)), max_ratio=1.5, max_counted_length=3),
)
DOCUMENT_COUNT = 400
PASSAGES_PER_DOCUMENT = 10
RESAMPLE_COUNT = 2000


class ScoredDocument(NamedTuple):
    probabilities: Floats  # Of "spoken", for each sentence alone.
    is_spoken: Bools
    is_counted: Bools


def splice_documents(
    model: svwcore.Model, sentences: corpus.Sentences, layout: Layout, seed: int
) -> list[ScoredDocument]:
    """Splice and score documents. A passage is a run of sentences from one source document; classes alternate."""
    rng, spoken_index = np.random.default_rng(seed), model.class_number("spoken")
    documents = []
    ends = compute_offsets(np.bincount(sentences.document_ids))[1:][sentences.document_ids]
    indices_by_class = [np.flatnonzero(sentences.labels == label) for label in ("spoken", "written")]
    for document_index in range(DOCUMENT_COUNT):
        indices: list[int] = []
        lengths = []
        for passage_index in range(PASSAGES_PER_DOCUMENT):
            length = rng.integers(*layout.length_ranges[passage_index % len(layout.length_ranges)], endpoint=True)
            while ends[start := rng.choice(indices_by_class[(document_index + passage_index) % 2])] < start + length:
                pass
            indices += range(start, start + length)
            lengths.append(length)
        probabilities = model.predict_proba([sentences.texts[index] for index in indices])[:, spoken_index]
        is_counted = np.repeat(lengths, lengths) <= layout.max_counted_length
        documents.append(ScoredDocument(probabilities, sentences.labels[indices] == "spoken", is_counted))
    return documents


def count_errors(documents: list[ScoredDocument], associations: Associations) -> Ints:
    return np.array(
        [(label_passages(scores, associations) != is_spoken)[mask].sum() for scores, is_spoken, mask in documents]
    )


def print_candidates(model: svwcore.Model, validation: corpus.Sentences, seed: int) -> None:
    """List those within every `max_ratio` first, by their mean ratio on the other layouts."""
    document_sets = [splice_documents(model, validation, layout, seed) for layout in LAYOUTS]
    candidates: list[Associations] = [(strength,) for strength in (0.5, 1, 2, 4)]
    candidates += [
        AdaptiveAssociation(pair_count, prior_agreements, prior_changes, scale, maximum)
        for pair_count, (prior_agreements, prior_changes), scale, maximum in product(
            (16, 48), ((2.1, 2), (2.5, 2)), (0.5, 1, 1.5), (0.6, 0.8, 1)
        )
    ]

    def count_total_errors(associations: Associations) -> Ints:
        return np.array([count_errors(documents, associations).sum() for documents in document_sets])

    independent_errors = count_total_errors((0,))
    ratios = {candidate: count_total_errors(candidate) / independent_errors for candidate in candidates}

    def get_sort_key(candidate: Associations) -> tuple[bool, float]:
        pairs = list(zip(LAYOUTS, ratios[candidate].tolist(), strict=True))
        exceeds_limit = any(layout.max_ratio and ratio > layout.max_ratio for layout, ratio in pairs)
        return exceeds_limit, sum(ratio for layout, ratio in pairs if not layout.max_ratio)

    print_header("Associations", *map(str, LAYOUTS))
    for candidate in sorted(ratios, key=get_sort_key):
        print_row(str(candidate), *(f"{ratio:.2f}" for ratio in ratios[candidate]))


def print_error_rates(model: svwcore.Model, test: corpus.Sentences, seed: int) -> None:
    print_header("Sentences in a passage", "Sentences", "Error alone", "Error in context", "Ratio (95% interval)")
    resamples = np.random.default_rng(seed).integers(DOCUMENT_COUNT, size=(RESAMPLE_COUNT, DOCUMENT_COUNT))
    for layout in LAYOUTS:
        documents = splice_documents(model, test, layout, seed)
        sentence_count = sum(document.is_counted.sum() for document in documents)
        independent_errors = count_errors(documents, (0,))
        context_errors = count_errors(documents, DEFAULT_ASSOCIATION)
        ratios = context_errors[resamples].sum(axis=1) / independent_errors[resamples].sum(axis=1)
        low, high = np.quantile(ratios, [0.025, 0.975])
        rates = (f"{counts.sum() / sentence_count:.2%}" for counts in (independent_errors, context_errors))
        ratio = f"{context_errors.sum() / independent_errors.sum():.2f} ({low:.2f} to {high:.2f})"
        print_row(str(layout), f"{sentence_count:,}", *rates, ratio)


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--model", default="speech")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tune", action="store_true", help="compare associations on the validation split instead")
    arguments = parser.parse_args()
    splits, model = corpus.load_corpus(arguments.data), svwcore.load(arguments.model)
    if arguments.tune:
        print_candidates(model, splits.validation, arguments.seed)
    else:
        print_error_rates(model, splits.test, arguments.seed)


if __name__ == "__main__":
    main()
