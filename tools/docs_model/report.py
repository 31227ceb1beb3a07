"""Print the tables of docs/model-docs.md: python -m tools.docs_model.report --data DATA [--final]"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from svw import Checker
from svwcore.arrays import Bools, Floats
from tools.corpus import read_documents
from tools.docs_model import sources
from tools.docs_model.sources import Example
from tools.experiments.datasets import create_data_parser
from tools.experiments.tables import print_header, print_row

_RESAMPLE_COUNT = 1000
_CONFIDENCE_EDGES = (0, 0.1, 0.3, 0.6, 0.8, 1)
_MARKDOWN = {"paragraph": "{}", "item": "- {}", "heading": "## {}", "cell": "| Value |\n|---|\n| {} |"}


def measure_accuracy(examples: Sequence[Example], checker: Checker) -> list[str]:
    """Return average precision, recall and precision, each with a 95% interval from a bootstrap over sentences."""
    targets = np.array([example.probability for example in examples])
    scores = -checker.model.decision_function(example.text for example in examples)
    is_flagged = _find_flagged(examples, checker)
    resamples = np.random.default_rng(0).poisson(size=(_RESAMPLE_COUNT, len(examples))).astype(float)

    def format_interval(compute_metric: Callable[[Floats], float]) -> str:
        low, high = np.quantile([compute_metric(weights) for weights in resamples], (0.025, 0.975))
        return f"{compute_metric(np.ones(len(examples))):.3f} ({low:.2f} to {high:.2f})"

    return [
        f"{(targets == 1).sum()} of {len(examples):,}",
        format_interval(
            lambda weights: average_precision_score(targets == 1, scores, sample_weight=weights * (targets != 0.5))
        ),
        format_interval(lambda weights: np.average(is_flagged, weights=weights * (targets == 1))),
        format_interval(lambda weights: np.average(targets > 0, weights=weights * is_flagged)),
    ]


def print_reliability(examples: Sequence[Example], checker: Checker) -> None:
    stated, targets = _predict_spoken(examples, checker), np.array([example.probability for example in examples])
    print_header("Confidence", "Sentences", "Stated", "Observed")
    for low, high in [*pairwise(_CONFIDENCE_EDGES), (0.1, 0.8)]:
        in_bin = (stated > low) & (stated <= high)
        means = (f"{values[in_bin].mean():.0%}" for values in (stated, targets))
        print_row(f"{low:.0%} to {high:.0%}", f"{in_bin.sum():,}", *means)


def print_finding_rates(data_directory: Path, split: str, checker: Checker) -> None:
    counts = {}
    for name in sources.DOCUMENTATION:
        documents = read_documents(data_directory / "corpus" / "written" / f"{name}.jsonl.xz")
        results = [
            checker.check_document("\n\n".join(paragraphs), "text") for part, paragraphs in documents if part == split
        ]
        counts[name] = np.sum([(result.sentence_count, len(result.findings)) for result in results], axis=0)
    counts["all"] = np.sum([*counts.values()], axis=0)
    print_header("Source", "Sentences", "Findings", "In 1,000")
    for name, (sentence_count, finding_count) in counts.items():
        print_row(name, f"{sentence_count:,}", finding_count, 1000 * finding_count / sentence_count, digits=1)


def print_false_positives(examples: Sequence[Example], checker: Checker) -> None:
    print_header("Block", "Written sentences", "Flagged")
    for block in _MARKDOWN:
        written = [example for example in examples if (example.block, example.label) == (block, "written")]
        print_row(block, f"{len(written):,}", _find_flagged(written, checker).sum())


def _find_flagged(examples: Sequence[Example], checker: Checker) -> Bools:
    return np.array([bool(checker.check(_MARKDOWN[example.block].format(example.text))) for example in examples])


def _predict_spoken(examples: Sequence[Example], checker: Checker) -> Floats:
    return checker.model.predict_proba(example.text for example in examples)[:, checker.model.class_number("spoken")]


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--model", default="docs")
    parser.add_argument("--final", action="store_true", help="use the held-out data, which must not choose a model")
    arguments = parser.parse_args()
    checker = Checker(arguments.model)
    calibration, held_out = sources.split_validation(arguments.data)
    datasets = {"calibration half": calibration}
    if arguments.final:
        datasets = {"held-out half": held_out, "dev.jsonl": sources.read_labelled(arguments.data, "dev.jsonl")}
    print_header("Sentences", "Spoken", "Average precision", "Recall", "Findings that are right")
    for name, examples in datasets.items():
        print_row(name, *measure_accuracy(examples, checker))
    for print_table in (print_false_positives, print_reliability):
        print_table(held_out if arguments.final else calibration, checker)
    print_finding_rates(arguments.data, "test" if arguments.final else "validation", checker)


if __name__ == "__main__":
    main()
