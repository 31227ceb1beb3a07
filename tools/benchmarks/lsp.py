"""The language server through a protocol client: from an edit to its diagnostics, and memory over many edits."""

import re
import time
from collections.abc import Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from tools.benchmarks.inputs import read_pages
from tools.benchmarks.measurement import time_call
from tools.editors.client import Client
from tools.experiments.tables import print_header, print_row

SPOKEN_SENTENCE = "Yeah, so we're gonna wing step {}, I guess.\n\n"
TYPED_PARAGRAPH = "Well, this is basically where you wanna be.\n\n"
MEMORY_EDIT_COUNT = 10_000


def run_benchmark(data_directory: Path) -> None:
    pages = list(read_pages(data_directory).values())
    page = sorted(pages, key=len)[len(pages) // 2]
    lines = "".join(pages).splitlines(keepends=True)
    medium_document, long_document = "".join(lines[1000:2000]), "".join(lines[:10_000])
    cases = {
        "the median page": page,
        "that page, with 10 spoken-style sentences": _insert_spoken_sentences(page, 10),
        "1,000 lines": medium_document,
        "10,000 lines": long_document,
        "10,000 lines, with CRLF": long_document.replace("\n", "\r\n"),
        "10,000 lines, with 100 spoken-style sentences": _insert_spoken_sentences(long_document, 100),
        "10,000 other lines, from the RFCs": "".join(lines[70_000:80_000]),
        "10,000 lines that end in an open fence": f"{long_document}\n\n```\ncode\n",
    }
    with TemporaryDirectory() as temporary_directory, Client([Path(temporary_directory)], debounce=0) as client:
        uri = Path(temporary_directory, "page.md").as_uri()
        client.open_document(uri, SPOKEN_SENTENCE)  # The first finding loads the code that explains it.
        # This comes first: memory freed after a long document could mask a leak.
        print_header("Edits to 1,000 lines", "Server's memory, MB")
        texts = chain.from_iterable(_iter_keystrokes(f"Round {index}.\n\n{medium_document}") for index in count())
        for edit_count, text in enumerate(islice(texts, MEMORY_EDIT_COUNT + 1)):
            client.edit_document(uri, text)
            if edit_count % (MEMORY_EDIT_COUNT // 4) == 0:
                print_row(f"{edit_count:,}", psutil.Process(client.process.pid).memory_info().rss / 1e6, digits=1)
        print_header(
            "Document", "KB", "Findings", "First check ms", "Median ms", "95th percentile ms", "Server's CPU ms"
        )
        for name, text in cases.items():
            client.close_document(uri)
            print_row(name, round(len(text.encode()) / 1000), *_measure_latencies(client, uri, text), digits=1)


def _measure_latencies(client: Client, uri: str, text: str) -> tuple[int, float, float, float, float]:
    """Return the finding count, the time to open, and an edit's median, 95th percentile and server CPU time, in ms."""
    start = time.perf_counter()
    finding_count = len(client.open_document(uri, text))
    open_milliseconds = 1000 * (time.perf_counter() - start)
    server = psutil.Process(client.process.pid)
    cpu_before = sum(server.cpu_times())
    # Latency includes the client's work and sending the full text through the pipe.
    latencies = [
        1000 * time_call(partial(client.edit_document, uri, edited_text), time.perf_counter)
        for edited_text in _iter_keystrokes(text)
    ]
    cpu_milliseconds = 1000 * (sum(server.cpu_times()) - cpu_before) / len(latencies)
    return finding_count, open_milliseconds, median(latencies), quantiles(latencies, n=20)[-1], cpu_milliseconds


def _iter_keystrokes(text: str) -> Iterator[str]:
    """Yield `text` after each keystroke of a paragraph that is typed at five offsets, from its end to its start."""
    starts = _find_paragraph_starts(text)
    keys = re.findall(r"\r\n|.|\n", TYPED_PARAGRAPH.replace("\n", "\r\n") if "\r" in text else TYPED_PARAGRAPH)
    for quartile in range(4, -1, -1):
        offset = starts[quartile * (len(starts) - 1) // 4]
        for key in keys:
            text, offset = text[:offset] + key + text[offset:], offset + len(key)
            yield text


def _insert_spoken_sentences(text: str, sentence_count: int) -> str:
    starts = _find_paragraph_starts(text)
    for index in reversed(range(sentence_count)):
        start = starts[index * len(starts) // sentence_count]
        text = text[:start] + SPOKEN_SENTENCE.format(index) + text[start:]
    return text


def _find_paragraph_starts(text: str) -> list[int]:
    return [match.end() for match in re.finditer(r"\n\r?\n(?=[A-Z])", text)]
