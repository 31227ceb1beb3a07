"""`svw filter` as one process on each format, at one size and at a tenth of it: the speed, and that memory is constant.

Run it as `python -m tools.benchmarks.filter --data DATA --megabytes 1000`. It needs that much space in TMPDIR.
"""

import csv
import io
import json
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from svw.datasets.compression import open_compressor, strip_compression_suffix
from tools.benchmarks.measurement import SVW, measure_process
from tools.corpus import read_documents, split_paragraphs
from tools.experiments.datasets import create_data_parser
from tools.experiments.tables import print_header, print_row

SOURCES = ("spoken/changelog", "written/wikipedia")
FILENAMES = ("a.txt", "a.jsonl", "a.csv", "a.tsv", "a.parquet", "a.srt", "a.vtt", "a.txt.gz", "a.txt.xz", "a.txt.zst")
DEFAULT_MEGABYTES = 100
_SENTENCES_PER_SOURCE = 10_000


def run_benchmark(data_directory: Path, megabytes: int = DEFAULT_MEGABYTES) -> None:
    texts = [text for source in SOURCES for text in _read_sentences(data_directory / "corpus" / f"{source}.jsonl.xz")]
    repeat_count = max(megabytes * 10**6 // sum(len(text.encode()) + 1 for text in texts), 1)
    print_header(f"{megabytes:,} MB of text", "File MB", "CPU s", "Speed relative to lines", "Peak MB", "At a tenth")
    measure_process([*SVW, "filter"])  # Compiles the bytecode.
    cpu_seconds = []
    for filename in FILENAMES:
        with TemporaryDirectory() as directory:
            path, usages = Path(directory, filename), []
            for count in (repeat_count // 10 or 1, repeat_count):
                _write_input(path, texts, count)
                usages.append(measure_process([*SVW, "filter", "--model", "speech", "--workers", "1", path]))
            small, large = usages
            cpu_seconds.append(large.cpu_seconds)
            cells = round(path.stat().st_size / 1e6), large.cpu_seconds, cpu_seconds[0] / large.cpu_seconds
            peaks = round(large.peak_megabytes), round(small.peak_megabytes)
            print_row(f"`{filename.removeprefix('a')}`", *cells, *peaks, digits=2)


def _read_sentences(path: Path) -> list[str]:
    sentences = (sentence for _, paragraphs in read_documents(path) for sentence in split_paragraphs(paragraphs))
    return [" ".join(sentence.split()) for sentence in islice(sentences, _SENTENCES_PER_SOURCE)]


def _write_input(path: Path, texts: list[str], repeat_count: int) -> None:
    if path.suffix == ".parquet":  # One row group and no dictionary, which needs the most memory to read.
        table = pa.concat_tables([pa.table({"id": range(len(texts)), "text": texts})] * repeat_count)
        pq.write_table(table, path, row_group_size=len(table), use_dictionary=False)
        return
    header, format_record = _RECORD_FORMATS[strip_compression_suffix(path).suffix]
    buffer = io.BytesIO()
    with open_compressor(buffer, str(path)) as stream:  # Concatenated streams are a valid compressed file.
        stream.write("".join(format_record(index, text) for index, text in enumerate(texts)).encode())
    with path.open("wb") as file:
        file.writelines([header.encode(), *[buffer.getvalue()] * repeat_count])


def _format_row(index: int, text: str, separator: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerow([index, text])
    return buffer.getvalue()


_RECORD_FORMATS: dict[str, tuple[str, Callable[[int, str], str]]] = {
    ".txt": ("", lambda _, text: f"{text}\n"),
    ".jsonl": ("", lambda index, text: json.dumps({"id": index, "text": text}) + "\n"),
    ".csv": ("id,text\r\n", lambda index, text: _format_row(index, text, ",")),
    ".tsv": ("id\ttext\r\n", lambda index, text: _format_row(index, text, "\t")),
    ".srt": ("", lambda index, text: f"{index}\n00:00:01,000 --> 00:00:02,000\n{text}\n\n"),
    ".vtt": ("WEBVTT\n\n", lambda _, text: f"00:01.000 --> 00:02.000\n{text}\n\n"),
}


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=DEFAULT_MEGABYTES, help="of text in each format")
    arguments = parser.parse_args()
    run_benchmark(arguments.data, arguments.megabytes)


if __name__ == "__main__":
    main()
