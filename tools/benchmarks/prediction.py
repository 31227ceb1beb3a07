"""The speed of the bundled models, as a library and as `svw filter`."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np

import svwcore
from svwcore.loading import BUNDLED_MODELS
from tools.benchmarks import peers
from tools.benchmarks.measurement import SVW, ResourceUsage, compute_median_usage, measure_process, time_call
from tools.corpus import Sentences
from tools.experiments.tables import print_header, print_row

ROUND_COUNT = 5
SINGLE_CALL_COUNT = 10_000
FILE_BYTES = 200_000_000
_VOWPAL_TRAINING_SIZE = 500_000  # Its speed hardly depends on the training set size.


def print_throughput(fasttext: peers.FastText, title: str, texts: list[str], model_names: Iterable[str]) -> None:
    tokenized_texts, texts = peers.tokenize_texts(texts), peers.copy_contiguously(texts)
    functions: dict[str, Callable[[], object]] = {"fastText": partial(fasttext.model.predict, tokenized_texts)}
    for name in model_names:
        model = svwcore.load(name)
        functions[f"`predict`, `{name}` model"] = partial(model.predict, texts)
        functions[f"`classify`, `{name}` model"] = partial(model.classify, texts)
    seconds = _measure_median_seconds(functions)
    print_header(f"{len(texts):,} {title}", "Sentences per CPU s", "Times as fast as fastText")
    for name, duration in seconds.items():
        print_row(name, f"{len(texts) / duration:,.0f}", seconds["fastText"] / duration, digits=1)


def print_single_calls(fasttext: peers.FastText, texts: list[str]) -> None:
    model, call_texts = svwcore.load("speech"), texts[:SINGLE_CALL_COUNT]
    call_tokens = peers.tokenize_texts(call_texts)
    seconds = _measure_median_seconds(
        {
            "fastText, one sentence": lambda: [fasttext.model.predict([text]) for text in call_tokens],
            "`predict`, one sentence": lambda: [model.predict([text]) for text in call_texts],
            "`explain`, one sentence": lambda: [model.explain(text) for text in call_texts],
        }
    )
    seconds = {name: duration / SINGLE_CALL_COUNT for name, duration in seconds.items()}
    seconds |= _measure_median_seconds({f'`load("{name}")`': partial(svwcore.load, name) for name in BUNDLED_MODELS})
    print_header("One call", "µs")
    for name, duration in seconds.items():
        print_row(name, f"{duration * 1e6:,.0f}")


def print_filter(fasttext: peers.FastText, training: Sentences, texts: list[str], directory: Path) -> None:
    """Time each command on a file of about `FILE_BYTES` bytes that repeats `texts`."""
    count = int(FILE_BYTES / np.mean([len(text.encode()) + 1 for text in texts]))
    tokenized_texts = peers.tokenize_texts(texts)

    def write_lines(name: str, lines: Iterable[str], line_count: int = count) -> Path:
        with (directory / name).open("w", encoding="utf-8") as file:
            file.writelines(islice(cycle(lines), line_count))
        return directory / name

    raw_path = write_lines("raw", (f"{text}\n" for text in texts))
    small_path = write_lines("tenth", (f"{text}\n" for text in texts), count // 10)
    vowpal_model = peers.train_vowpal_wabbit(training.sample(_VOWPAL_TRAINING_SIZE), directory)
    vowpal_path = write_lines("vowpal", map(peers.format_vowpal_features, tokenized_texts))
    vowpal_flags: list[str | Path] = ["-t", "-i", vowpal_model, "-d", vowpal_path, "-p", "/dev/stdout"]
    # Vowpal Wabbit ignores its standard input.
    peer_usages = {"Vowpal Wabbit": _measure_median_usage([*peers.VOWPAL_WABBIT, *vowpal_flags], vowpal_path)}
    if program := shutil.which("fasttext"):
        lines = write_lines("tokenized", (f"{text}\n" for text in tokenized_texts))
        peer_usages["`fasttext predict`"] = _measure_median_usage([program, "predict", fasttext.path, "-"], lines)
    best_peer_seconds = min(usage.wall_seconds for usage in peer_usages.values())

    command = [*SVW, "filter", "--model", "speech"]
    print_header(f"{FILE_BYTES // 10**6} MB, {count:,} lines", "Wall s", "CPU s", "Peak MB", "Times as fast")
    flag_sets = ("", " --workers 1", " --keep spoken", " --context", " --sentences")
    usages = {f"`svw filter{flags}`": _measure_median_usage(command + flags.split(), raw_path) for flags in flag_sets}
    usages["`svw filter`, a tenth of the file"] = _measure_median_usage(command, small_path)
    for name, usage in (peer_usages | usages).items():
        speedup = "" if "tenth" in name else f"{best_peer_seconds / usage.wall_seconds:.1f}"
        print_row(name, usage.wall_seconds, usage.cpu_seconds, round(usage.peak_megabytes), speedup, digits=2)


def _measure_median_usage(command: Sequence[str | Path], stdin: Path) -> ResourceUsage:
    return compute_median_usage(measure_process(command, stdin=stdin) for _ in range(3))


def _measure_median_seconds(functions: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """Return each function's median CPU time. Calls are interleaved, so that background load affects all equally."""
    rounds = [{name: time_call(function) for name, function in functions.items()} for _ in range(ROUND_COUNT)]
    return {name: median(seconds[name] for seconds in rounds) for name in functions}
