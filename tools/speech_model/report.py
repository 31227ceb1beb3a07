"""Compare the `speech` model with fastText on the test split: python -m tools.speech_model.report --data DIRECTORY"""

import json
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import svwcore
from svwcore.arrays import Array, Bools, Floats, Ints
from tools import corpus
from tools.benchmarks import accuracy
from tools.benchmarks.measurement import SVW
from tools.benchmarks.peers import FastText
from tools.experiments.datasets import create_data_parser
from tools.experiments.tables import print_header, print_row
from tools.speech_model.calibration import calibrate_model, compute_balanced_weights, score_held_out
from tools.speech_model.groups import SOURCE_GROUPS
from tools.speech_model.training import Trainer, remove_punctuation

SENTENCES_PER_SOURCE = 12_000  # Of the training split, for the models that hold out a group.
HIGH_CONFIDENCE = 0.99


class SentenceResults(NamedTuple):
    """One value per test sentence of the held-out sources."""

    document_ids: Ints
    weights: Floats
    errors: Bools
    fasttext_errors: Bools
    uppercase_errors: Bools
    unpunctuated_errors: Bools
    is_confident: Bools


class DocumentResults(NamedTuple):
    """One value per test document of the held-out sources."""

    sources: Array
    errors: Bools
    is_confident: Bools


def print_held_out_groups(splits: corpus.Splits, data_directory: Path, directory: Path) -> None:
    """Train without each group. Its confidence is calibrated on the other groups' held-out validation scores."""
    source_rows = splits.train.group_by_source().values()
    sample = splits.train.take(np.sort(np.concatenate([rows[:SENTENCES_PER_SOURCE] for rows in source_rows])))
    trainer, validation = Trainer(sample, Counter(splits.train.sources)), splits.validation
    models = {name: trainer.train_model(sources) for name, sources in SOURCE_GROUPS.items()}
    scores = {
        name: score_held_out(models[name], validation.take(validation.match_sources(sources)))
        for name, sources in SOURCE_GROUPS.items()
    }
    sentence_results, document_results = {}, {}
    for name, sources in SOURCE_GROUPS.items():
        model = calibrate_model(models[name], [scores[other] for other in scores if other != name])
        fasttext = FastText(sample.take(~sample.match_sources(sources)), directory)
        sentence_results[name] = classify_sentences(
            model, fasttext, splits.test.take(splits.test.match_sources(sources))
        )
        model.save(directory / "held_out.svw")
        document_results[name] = classify_documents(directory / "held_out.svw", data_directory, sources)
    sentence_results["all"] = SentenceResults(*map(np.concatenate, zip(*sentence_results.values(), strict=True)))
    document_results["all"] = DocumentResults(*map(np.concatenate, zip(*document_results.values(), strict=True)))
    print_sentence_errors(sentence_results)
    print_sentence_confidence(sentence_results)
    print_document_accuracy(document_results)


def classify_sentences(model: svwcore.Model, fasttext: FastText, test: corpus.Sentences) -> SentenceResults:
    labels, confidences = model.classify(test.texts)
    return SentenceResults(
        test.document_ids,
        compute_balanced_weights(test),
        errors=labels != test.labels,
        fasttext_errors=fasttext.predict(test.texts) != test.labels,
        uppercase_errors=model.predict(map(str.upper, test.texts)) != test.labels,
        unpunctuated_errors=model.predict(map(remove_punctuation, test.texts)) != test.labels,
        is_confident=confidences >= HIGH_CONFIDENCE,
    )


def classify_documents(model_path: Path, data_directory: Path, sources: Iterable[str]) -> DocumentResults:
    """Label the uncleaned test documents of `sources` with `svw filter --jsonl`."""
    records = [
        json.dumps({"text": "\n\n".join(paragraphs), "source": source, "label": path.parent.name})
        for source in sources
        for path in (data_directory / "corpus").glob(f"*/{source}.jsonl.xz")
        for split, paragraphs in corpus.read_documents(path)
        if split == "test"
    ]
    command = [*SVW, "filter", "--jsonl", "--workers", "1", "--model", str(model_path)]
    output = subprocess.run(command, input="\n".join(records).encode(), capture_output=True, check=True).stdout
    rows = [json.loads(line) for line in output.splitlines()]
    return DocumentResults(
        np.array([row["source"] for row in rows]),
        errors=np.array([row["svw"]["label"] != row["label"] for row in rows]),
        is_confident=np.array([row["svw"]["confidence"] >= HIGH_CONFIDENCE for row in rows]),
    )


def print_sentence_errors(results: dict[str, SentenceResults]) -> None:
    columns = ("Error %", "fastText", "Ratio", "Capitals", "No punctuation", "Unweighted", "fastText, unweighted")
    print_header("Held-out group", *columns)
    for name, result in results.items():
        weights, errors, fasttext_errors = result.weights, result.errors, result.fasttext_errors
        masks = (errors, fasttext_errors, result.uppercase_errors, result.unpunctuated_errors)
        rates = [100 * float(np.average(mask, weights=weights)) for mask in masks]
        ratio = accuracy.format_ratio(errors * weights, fasttext_errors * weights, result.document_ids)
        print_row(name, *rates[:2], ratio, *rates[2:], 100 * errors.mean(), 100 * fasttext_errors.mean(), digits=1)


def print_sentence_confidence(results: dict[str, SentenceResults]) -> None:
    print_header("Held-out group", f"Stated at {HIGH_CONFIDENCE} or more, %", "Of those, right", "Right, unweighted")
    for name, result in results.items():
        mask = result.is_confident
        fraction = np.average(mask, weights=result.weights)
        error_rates = np.average(result.errors[mask], weights=result.weights[mask]), result.errors[mask].mean()
        print_row(name, 100 * fraction, *(100 - 100 * rate for rate in error_rates), digits=1)


def print_document_accuracy(results: dict[str, DocumentResults]) -> None:
    print_header("Held-out group", "Documents", "Right %", "Mean over sources", "Confident errors", "Worst source")
    for name, (sources, errors, is_confident) in results.items():
        by_source = {source: 100 - 100 * errors[sources == source].mean() for source in np.unique(sources)}
        worst = min(by_source, key=by_source.__getitem__)
        rates = 100 - 100 * errors.mean(), np.mean(list(by_source.values()))
        print_row(name, len(errors), *rates, (errors & is_confident).sum(), f"{worst} {by_source[worst]:.0f}", digits=1)


def print_test_split(training: corpus.Sentences, test: corpus.Sentences, directory: Path) -> None:
    fasttext = FastText(training, directory)
    paper_model = svwcore.train(training.texts, training.labels, method="paper")
    models = {"bundled `speech`": svwcore.load("speech"), "paper's rule": paper_model}
    accuracy.print_errors(models, fasttext, test)
    accuracy.print_confidence(models, test)


def main() -> None:
    data_directory = create_data_parser(__doc__).parse_args().data
    splits = corpus.load_corpus(data_directory)
    splits = splits._replace(train=splits.train.sample(len(splits.train)))
    print(splits)
    with TemporaryDirectory() as directory:
        print_held_out_groups(splits, data_directory, Path(directory))
        print_test_split(splits.train, splits.test, Path(directory))


if __name__ == "__main__":
    main()
