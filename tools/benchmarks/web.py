"""The web tool over HTTP, `svw explain`, and the HTML report: to write and, where Chromium is on PATH, to open."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from importlib.util import find_spec
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import median
from subprocess import PIPE
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

lazy from playwright.sync_api import sync_playwright

from tools import corpus
from tools.benchmarks.inputs import read_pages
from tools.benchmarks.measurement import SVW, measure_process, time_call
from tools.experiments.tables import print_header, print_row

SENTENCE = "Well, the new scheduler is kind of slow, but the results are reproducible."
DOCUMENT_LENGTHS = (10_000, 100_000, 1_000_000)
FINDING_COUNTS = (500, 5000)
FINDINGS_PER_FILE = 10

type Timing = tuple[str, float]  # A description, and the wall time in seconds.


def run_benchmark(data_directory: Path) -> None:
    pages = read_pages(data_directory)
    markdown = "\n\n".join(pages[name] for name in sorted(pages) if Path(name).match("book/*.md"))
    with TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory)
        print_header("Work", "Wall ms")
        report_timings = _time_reports(root, _read_spoken_sentences(data_directory))
        for name, seconds in chain(_time_server(root, markdown), _time_explain_command(root), report_timings):
            print_row(name, f"{1000 * seconds:,.1f}")


def _time_server(root: Path, markdown: str) -> Iterator[Timing]:
    cases: list[tuple[str, str, object, int]] = [
        ("one sentence", "check", {"text": SENTENCE}, 101),
        ("one sentence", "explain", {"texts": [SENTENCE]}, 101),
    ]
    for length in DOCUMENT_LENGTHS:
        cases.append((f"{length // 1000:,} kB", "check", {"text": "".join(islice(cycle(markdown), length))}, 3))
    with subprocess.Popen([*SVW, "serve", "--port", "0"], cwd=root, stdout=PIPE, text=True) as server:
        try:
            assert server.stdout
            with closing(HTTPConnection(urlsplit(server.stdout.readline().split()[2]).netloc)) as connection:
                for name, endpoint, request, repeat_count in cases:
                    send_request = partial(_post_json, connection, endpoint, request)
                    yield f"`/api/{endpoint}`, {name}", _measure_median_seconds(send_request, repeat_count)
        finally:
            server.terminate()


def _post_json(connection: HTTPConnection, endpoint: str, request: object) -> None:
    connection.request("POST", f"/api/{endpoint}", json.dumps(request).encode(), {"Content-Type": "application/json"})
    if "error" in (response := json.load(connection.getresponse())):
        raise RuntimeError(response["error"])


def _time_explain_command(root: Path) -> Iterator[Timing]:
    for format in ("text", "svg"):
        runs = [measure_process([*SVW, "explain", "--format", format, SENTENCE], root).wall_seconds for _ in range(3)]
        yield f"`svw explain --format {format}`, whole process", median(runs)


def _read_spoken_sentences(data_directory: Path) -> list[str]:
    """Return distinct transcript sentences, so that the report compresses no better than a user's."""
    sentences: dict[str, None] = {}
    for path in sorted(data_directory.glob("corpus/spoken/*.jsonl.xz")):
        for _, paragraphs in corpus.read_documents(path):
            cleaned = map(corpus.clean_sentence, corpus.split_paragraphs(paragraphs))
            sentences |= dict.fromkeys(sentence for sentence in cleaned if 60 <= len(sentence) <= 200)
            if len(sentences) >= max(FINDING_COUNTS):
                return list(sentences)
    raise SystemExit(f"{data_directory} has {len(sentences)} spoken sentences, expected {max(FINDING_COUNTS)}")


def _time_reports(root: Path, sentences: list[str]) -> Iterator[Timing]:
    for count in FINDING_COUNTS:
        directory, report = root / str(count), root / f"{count}.html"
        directory.mkdir()
        for start in range(0, count, FINDINGS_PER_FILE):
            (directory / f"{start}.md").write_text("\n\n".join(sentences[start : start + FINDINGS_PER_FILE]), "utf-8")
        command = [*SVW, "check", "--format", "html", "--threshold", "0", "--quotes", "--exit-zero"]
        with report.open("wb") as output:
            write_report = partial(subprocess.run, command, cwd=directory, stdout=output, stderr=PIPE, check=True)
            seconds = time_call(write_report, time.perf_counter)
        finding_count = report.read_text("ascii").count("<article")
        yield f"Writing a report of {finding_count:,} findings ({report.stat().st_size / 1e6:.1f} MB)", seconds
        if (chromium := shutil.which("chromium")) and find_spec("playwright"):
            yield from _time_browser(chromium, report)


def _time_browser(chromium: str, report: Path) -> Iterator[Timing]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page()

        def open_report() -> None:
            page.goto(report.as_uri())
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

        yield "opening it in Chromium, until the first frame after loading", _measure_median_seconds(open_report, 3)
        yield "showing one of its pictures", page.evaluate(_TIME_DIAGRAM_SCRIPT) / 1000


_TIME_DIAGRAM_SCRIPT = """new Promise((done) => {
  const [details, start] = [document.querySelector("[data-diagram]"), performance.now()];
  new MutationObserver(() => details.querySelector("svg") && done(performance.now() - start))
    .observe(details, { childList: true, subtree: true });
  details.open = true;
})"""


def _measure_median_seconds(function: Callable[[], object], repeat_count: int) -> float:
    return median(time_call(function, time.perf_counter) for _ in range(repeat_count))
