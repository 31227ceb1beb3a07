"""Training at the size of the paper's corpus, and the library's time and memory as its input grows tenfold."""

import json
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice, pairwise, tee
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import svwcore
from svwcore.learners import Method
from svwcore.training.progress import Progress
from tools import corpus
from tools.benchmarks.measurement import measure_process, time_call
from tools.benchmarks.synthetic import write_synthetic_corpus
from tools.experiments.datasets import create_data_parser
from tools.experiments.tables import print_header, print_row

PAPER_SENTENCE_COUNT = 13_640_458
PAPER_EPOCH_SIZE = 11_691_827  # Its training and validation sets, both of which every epoch scores.
WORKER_COUNT = 2
_TRAINING_SCRIPT = "import sys; from tools.benchmarks.scale import train_from_file; train_from_file(*sys.argv[1:])"
_OTHER_SCRIPTS = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдéфгχιжκλμνöπ語рстüвωξыз")

type Workload = tuple[str, str, Callable[[], object]]  # The function name, a description of the input, and the call.


def run_benchmark(data_directory: Path, fraction: float = 1.0) -> None:
    sentences = corpus.load_corpus(data_directory).train
    print_training(sentences, fraction)
    print_growth(sentences.texts, fraction)


def print_training(sentences: corpus.Sentences, fraction: float) -> None:
    column_names = ("Wall s", "CPU s", "Peak MB", "Wall s by stage", "Epoch, wall s", "Epoch, CPU s")
    print_header(f"Streamed, {WORKER_COUNT} workers", "Sentences", "Features", *column_names)
    with TemporaryDirectory() as directory:
        corpus_path, report_path = Path(directory, "corpus.tsv"), Path(directory, "report.json")
        write_synthetic_corpus(sentences, round(PAPER_SENTENCE_COUNT * fraction), corpus_path)
        for method, size in (("logistic", PAPER_SENTENCE_COUNT), ("paper", PAPER_EPOCH_SIZE)):
            count = round(size * fraction)
            command = [sys.executable, "-c", _TRAINING_SCRIPT, *map(str, (corpus_path, count, method, report_path))]
            usage = measure_process(command, cwd=Path(__file__).parents[2])
            report = json.loads(report_path.read_bytes())
            stages = ", ".join(f"{stage} {seconds:.0f}" for stage, seconds in report["stages"].items())
            totals = round(usage.wall_seconds), round(usage.cpu_seconds), f"{usage.peak_megabytes:,.0f}"
            counts = f"{count:,}", f"{report['features']:,}"
            print_row(f"`{method}`", *counts, *totals, stages, *report["epoch"], digits=2)


def train_from_file(path: str, count: str, method: Method, report_path: str) -> None:
    """Train and write a JSON report. Run in a separate process, so that the peak memory is that of training."""
    stage_starts: dict[str, float] = {}
    epoch_ends: list[tuple[float, float]] = []

    def record_progress(progress: Progress) -> None:
        stage_starts.setdefault(progress.stage, time.perf_counter())
        if progress.stage == "learning":
            epoch_ends.append((time.perf_counter(), time.process_time()))

    with Path(path).open(encoding="utf-8") as lines:
        text_rows, label_rows = tee(line.partition("\t") for line in islice(lines, int(count)))
        texts, labels = (row[2] for row in text_rows), (row[0] for row in label_rows)
        model = svwcore.train(texts, labels, method=method, workers=WORKER_COUNT, progress=record_progress)
    stage_seconds = _compute_intervals([*stage_starts.values(), time.perf_counter()])
    report = {
        "features": len(model.vocabulary),
        "stages": dict(zip(stage_starts, stage_seconds, strict=True)),
        "epoch": [median(_compute_intervals(clock)) for clock in zip(*epoch_ends, strict=True)],
    }
    Path(report_path).write_text(json.dumps(report), encoding="utf-8")


def _compute_intervals(times: Iterable[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(times)]


def print_growth(sentences: list[str], fraction: float) -> None:
    print_header("Library call", "Input at 10x", "CPU s, 1x", "CPU s, 10x", "Peak MB, 1x", "Peak MB, 10x")
    small_workloads, large_workloads = _iter_workloads(sentences, fraction / 10), _iter_workloads(sentences, fraction)
    for (_, _, small_call), (name, description, large_call) in zip(small_workloads, large_workloads, strict=True):
        (small_seconds, small_peak), (large_seconds, large_peak) = _measure_call(small_call), _measure_call(large_call)
        print_row(f"`{name}`", description, small_seconds, large_seconds, round(small_peak), round(large_peak))


def _iter_workloads(sentences: list[str], fraction: float) -> Iterator[Workload]:
    model = svwcore.load("speech")
    model.predict(sentences[:100_000])  # Builds the index's hash table, which would count against the first workload.
    texts = sentences[:: round(len(sentences) / (200_000 * fraction))]
    non_ascii_texts = [text.translate(_OTHER_SCRIPTS) for text in texts]
    words = list(islice(cycle(word for text in texts for word in text.split()), round(1_000_000 * fraction)))
    line, non_ascii_line = " ".join(texts), " ".join(non_ascii_texts)
    shorter_line = line[: len(line) // 10]

    def iter_batch_workloads(texts: list[str], kind: str) -> Iterator[Workload]:
        name = f"{len(texts):,} {kind}"
        yield "predict", name, lambda: model.predict(texts)
        yield "train", name, lambda: svwcore.train(texts, islice(cycle("ab"), len(texts)), epochs=2)

    def iter_line_workloads(text: str, kind: str) -> Iterator[Workload]:
        name = f"one line of {len(text):,} {kind}"
        yield "predict", name, lambda: model.predict([text])
        yield "split_sentences", name, lambda: svwcore.split_sentences(text)

    yield from iter_batch_workloads(texts, "sentences")
    yield from iter_batch_workloads(non_ascii_texts, "sentences, mostly not ASCII")
    yield from iter_batch_workloads(words, "one-word texts")
    yield from iter_line_workloads(line, "characters")
    yield from iter_line_workloads(non_ascii_line, "characters, mostly not ASCII")
    yield "explain", f"one line of {len(shorter_line):,} characters", lambda: model.explain(shorter_line)


def _measure_call(function: Callable[[], object]) -> tuple[float, float]:
    """Return CPU seconds and peak megabytes beyond the input. The traced run warms the caches for the timed run."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time_call(function), peak / 1e6


if __name__ == "__main__":
    parser = create_data_parser(__doc__)
    parser.add_argument("--fraction", type=float, default=1.0, help="the fraction of the full sizes, for a quick run")
    arguments = parser.parse_args()
    run_benchmark(arguments.data, arguments.fraction)
