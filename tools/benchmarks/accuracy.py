"""Error rates on the corpus's test split, with 95% intervals from a bootstrap over documents."""

from collections.abc import Mapping

import numpy as np

import svwcore
from svwcore.arrays import Array, Bools, Ints
from svwcore.evaluation.reliability import compute_calibration_error
from tools.benchmarks.peers import FastText
from tools.corpus import Sentences, count_tokens
from tools.experiments.tables import print_header, print_row

RESAMPLE_COUNT = 1000
LENGTH_RANGES = ((5, 9), (10, 14), (15, 19), (20, 29), (30, 49), (50, None))


def print_errors(models: Mapping[str, svwcore.Model], fasttext: FastText, test: Sentences) -> None:
    error_masks = {name: model.predict(test.texts) != test.labels for name, model in models.items()}
    error_masks["fastText"] = fasttext.predict(test.texts) != test.labels
    print_header("Model", "Error %", "Over the paper rule's", "Over fastText's")
    for name, errors in error_masks.items():
        ratios = (format_ratio(errors, error_masks[peer], test.document_ids) for peer in ("paper's rule", "fastText"))
        print_row(name, _format_error_rate(errors, test.document_ids), *ratios)

    lengths = count_tokens(test.texts)
    by_length = {f"{low}-{high or ''}": (lengths >= low) & (lengths <= (high or np.inf)) for low, high in LENGTH_RANGES}
    by_source = {source: test.sources == source for source in sorted(set(test.sources))}
    for title, groups in (("Tokens", by_length), ("Source", by_source)):
        print_header(title, "Sentences", *error_masks)
        for name, mask in groups.items():
            rates = (_format_error_rate(errors[mask], test.document_ids[mask]) for errors in error_masks.values())
            print_row(name, f"{mask.sum():,}", *rates)


def print_confidence(models: Mapping[str, svwcore.Model], test: Sentences) -> None:
    print_header("Model", "Calibration error", "Fraction at 0.99 or more", "Their accuracy")
    for name, model in models.items():
        labels, confidences = model.classify(test.texts)
        is_correct, is_confident = labels == test.labels, confidences >= 0.99
        error = compute_calibration_error(confidences, is_correct)
        print_row(name, error, f"{is_confident.mean():.1%}", f"{is_correct[is_confident].mean():.2%}", digits=4)


def _format_error_rate(errors: Bools, document_ids: Ints) -> str:
    return format_ratio(errors, np.ones_like(errors), document_ids, scale=100)


def format_ratio(numerator: Array, denominator: Array, document_ids: Ints, scale: float = 1) -> str:
    """Format `scale * numerator.sum() / denominator.sum()` with its bootstrap interval."""
    document_indices = np.unique(document_ids, return_inverse=True)[1]
    numerators, denominators = np.bincount(document_indices, numerator), np.bincount(document_indices, denominator)
    rng = np.random.default_rng(0)
    resamples = (rng.integers(len(numerators), size=len(numerators)) for _ in range(RESAMPLE_COUNT))
    ratios = [numerators[indices].sum() / denominators[indices].sum() for indices in resamples]
    low, high = scale * np.quantile(ratios, [0.025, 0.975])
    return f"{scale * numerators.sum() / denominators.sum():.2f} ({low:.2f}-{high:.2f})"
