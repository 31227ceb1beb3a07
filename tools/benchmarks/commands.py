"""`svw train` and `svw eval` as whole processes, on each input format, at one size and at ten times that."""

import csv
import json
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from svw.datasets import Dataset, ReadOptions
from tools.benchmarks.inputs import write_files
from tools.benchmarks.measurement import SVW, measure_process, time_call
from tools.corpus import read_documents, split_paragraphs
from tools.experiments.tables import print_header, print_row

SOURCES = {"spoken": "changelog", "written": "wikipedia"}
SIZES = (40_000, 400_000)
FORMATS = {"fastText": "set.txt", "CSV": "set.csv", "TSV": "set.tsv", "JSON Lines": "set.jsonl", "Directory": "set"}
_SENTENCES_PER_FILE = 200


def run_benchmark(data_directory: Path) -> None:
    sentences = {label: list(islice(_iter_sentences(data_directory, label), max(SIZES) // 2)) for label in SOURCES}
    column_names = [f"{command} {unit}" for command in ("train", "eval") for unit in ("CPU s", "wall s", "peak MB")]
    print_header("Format", "Texts", "Reading alone, CPU s", *column_names)
    with TemporaryDirectory() as temporary_directory:
        directories = [Path(temporary_directory, str(size)) for size in SIZES]
        for size, directory in zip(SIZES, directories, strict=True):
            _write_datasets(directory, {label: texts[: size // 2] for label, texts in sentences.items()})
        measure_process([*SVW, "train", "--help"])  # Compiles the bytecode.
        for format, name in FORMATS.items():
            for directory in directories:
                dataset = Dataset([str(directory / name)], ReadOptions())
                cells = [time_call(partial(deque, dataset, maxlen=0))]
                for command in (["train", name, "-o", "model.svw"], ["eval", "speech", name]):
                    usage = measure_process([*SVW, *command], directory)
                    cells += [usage.cpu_seconds, usage.wall_seconds, round(usage.peak_megabytes)]
                print_row(format, f"{dataset.text_count:,}", *cells, digits=2)


def _iter_sentences(data_directory: Path, label: str) -> Iterator[str]:
    for _, paragraphs in read_documents(data_directory / "corpus" / label / f"{SOURCES[label]}.jsonl.xz"):
        yield from (" ".join(sentence.split()) for sentence in split_paragraphs(paragraphs))


def _write_datasets(directory: Path, sentences: dict[str, list[str]]) -> None:
    rows = [(text, label) for label, texts in sentences.items() for text in texts]
    files = {
        "set.txt": "".join(f"__label__{label} {text}\n" for text, label in rows),
        "set.jsonl": "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows),
    }
    for label, texts in sentences.items():
        for start in range(0, len(texts), _SENTENCES_PER_FILE):
            files[f"set/{label}/{start}.txt"] = "\n\n".join(texts[start : start + _SENTENCES_PER_FILE])
    write_files(directory, files)
    for name, separator in (("set.csv", ","), ("set.tsv", "\t")):
        with (directory / name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, delimiter=separator).writerows([("text", "label"), *rows])
