import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile
from compression import zstd

import pytest

from svw.datasets import Dataset, ReadOptions, dataset, streams
from svwcore import InputError, LimitError

TABLE = "text,label\r\n" + "Café “é”,a\r\n" * 50
ROWS = [("Café “é”", "a")] * 50


def create_zip(content, names=("data/a.csv", "__MACOSX/data/._a.csv"), compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name in names:
            archive.writestr(name, content)
    return stream.getvalue()


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress, "zip": create_zip}


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compression_is_detected_from_content(read_dataset, suffix):
    content = COMPRESSORS[suffix](TABLE.encode())
    assert read_dataset({f"a.csv.{suffix}": content}).rows == read_dataset({"b.csv": content}).rows == ROWS
    assert read_dataset({f"spam.txt.{suffix}": COMPRESSORS[suffix](b"Win.")}).rows == [("Win.", "spam")]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_truncated_file_raises_input_error(read_dataset, suffix):
    with pytest.raises(InputError, match="truncated, corrupt or unreadable"):
        read_dataset({f"a.csv.{suffix}": COMPRESSORS[suffix](TABLE.encode())[:-9]})


def test_corrupt_zstandard_zip_member_raises_input_error(read_dataset):
    content = create_zip(TABLE, ["a.csv"], zipfile.ZIP_ZSTANDARD)
    assert read_dataset({"a.zip": content}).rows == ROWS
    frame_magic = zstd.compress(b"")[:4]
    with pytest.raises(InputError, match=r"^a\.zip: truncated, corrupt or unreadable: .*Zstandard"):
        read_dataset({"a.zip": content.replace(frame_magic, bytes(4))})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp1252"])
def test_chunk_may_end_inside_character_or_newline(read_dataset, small_chunks, encoding):
    assert read_dataset({"a.csv": TABLE.encode(encoding)}, encoding=encoding).rows == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.encode() + b"Caf\xe9,a", f"not valid utf-8 at line 52, byte {len(TABLE.encode()) + 3}"),
        (TABLE.encode("utf-16"), "not valid utf-8 at line 1, byte 0"),
        ("text,label\n".encode("utf-16-le"), "not utf-8 text: it is full of NULs"),
    ],
    ids=["cp1252", "utf-16", "utf-16-le"],
)
def test_decoding_error_reports_filename_position_and_hint(read_dataset, small_chunks, content, message):
    with pytest.raises(InputError, match=f"^a.csv: {message}.*; name its encoding with --encoding"):
        read_dataset({"a.csv": content})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (create_zip("", ["[Content_Types].xml", "xl/workbook.xml"]), "a workbook .* save it as CSV"),
        (create_zip("", ["a.csv", "b.csv"]), "an archive of 2 files"),
        (gzip.compress(tarfile.TarInfo("a.csv").tobuf()), "a tar archive"),
        (b"{\\rtf1\\ansi Go.}", "rich text"),
        (b"%PDF-1.7", "a PDF file"),
    ],
    ids=["xlsx", "zip", "tar", "rtf", "pdf"],
)
def test_unsupported_file_type_is_identified(read_dataset, content, message):
    with pytest.raises(InputError, match=message):
        read_dataset({"a": content})


def test_line_and_unstreamed_file_limits_raise_limit_error(read_dataset, small_chunks, monkeypatch):
    monkeypatch.setattr(streams, "MAX_TEXT_CHARACTERS", 500)
    assert len(read_dataset({"a.txt": "Go.\n" * 1000}).rows) == 1000
    with pytest.raises(LimitError, match="line 2 exceeds the limit of 500"):
        read_dataset({"a.txt": "Go.\n" + "x" * 1000})
    with pytest.raises(LimitError, match="limit of 500 characters for a file that is not streamed"):
        read_dataset({"a.md": "Go.\n" * 1000})


@pytest.mark.parametrize(
    ("header", "line"),
    [("text,label\n", '"{}\n.",a\n'), ("", '{{"text": "{}", "label": "a"}}\n'), ("", "__label__a {}\n")],
)
def test_dataset_streams_in_bounded_memory(project, monkeypatch, header, line):
    monkeypatch.setattr(streams, "_CHUNK_BYTES", 8000)
    monkeypatch.setattr(dataset, "_MULTILABEL_SAMPLE_CHARACTERS", 8000)
    project.write({"a": header + line.format("word " * 100) * 6000})
    tracemalloc.start()
    try:
        count = sum(1 for _ in zip(*Dataset(["a"], ReadOptions()).open_streams(), strict=True))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 6000
    assert peak < (project.directory / "a").stat().st_size / 4
