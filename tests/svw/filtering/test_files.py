import bz2
import gzip
import json
import lzma
import os
import signal
import subprocess
import sys
import time
from compression import zstd

import pytest

OUTPUT = "spoken\t0.6500\tgonna\n"
CODECS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, links and terminals")


@pytest.mark.parametrize("suffix", CODECS)
def test_compressed_input_and_output(run_filter, tmp_path, suffix):
    content = CODECS[suffix].compress(b"gonna\n")
    assert run_filter(content).out == OUTPUT
    assert run_filter(content * 2, "-o", f"out.{suffix}", name=f"a.txt.{suffix}").out == ""
    assert CODECS[suffix].decompress((tmp_path / f"out.{suffix}").read_bytes()).decode() == OUTPUT * 2
    assert "standard input: truncated" in run_filter(content[:-5]).err


def test_files_are_read_in_order(run_filter, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "b.txt").write_text("a\n")
    result = run_filter("gonna", "empty.txt", "b.txt", name="a.txt")
    assert result.out == f"{OUTPUT}written\t0.5000\ta\n"
    assert result.err == "Read 2 lines: 1 spoken, 1 written.\n"


def test_files_of_different_formats_are_rejected(run_filter, tmp_path):
    (tmp_path / "b.jsonl").write_text('{"text": "a"}\n')
    assert "b.jsonl: it is jsonl, but the first input is text" in run_filter("a\n", "b.jsonl", name="a.txt").err


@posix_only
@pytest.mark.parametrize("name", [None, "stdin"])
@pytest.mark.parametrize("output", ["stdin", "./stdin", "link"])
def test_output_never_replaces_input(run_filter, tmp_path, name, output):
    (tmp_path / "link").symlink_to("stdin")
    assert "is also an input" in run_filter("gonna\n", "-o", output, name=name).err
    assert (tmp_path / "stdin").read_text() == "gonna\n"


def test_output_never_replaces_model(run_filter, stub_model_file):
    assert "is also an input" in run_filter("a\n", "-o", stub_model_file).err


@pytest.mark.parametrize("old_files", [{}, {"out.gz": b"old"}])
def test_error_leaves_no_partial_output(run_filter, tmp_path, old_files):
    for name, content in old_files.items():
        (tmp_path / name).write_bytes(content)
    assert run_filter(b"a\n\xff\n", "-o", "out.gz").code == 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.name != "stdin"} == old_files


@posix_only
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_signal_leaves_no_partial_output(tmp_path, signal_number):
    command = [sys.executable, "-m", "svw", "filter", "-o", tmp_path / "out.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while not any(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal_number)
        assert process.wait() in (130, -signal.SIGTERM)
    assert list(tmp_path.iterdir()) == []


@posix_only
def test_output_preserves_file_mode(run_filter, tmp_path):
    (tmp_path / "out").touch(0o600)
    run_filter("gonna\n", "-o", "out")
    assert ((tmp_path / "out").read_text(), (tmp_path / "out").stat().st_mode & 0o777) == (OUTPUT, 0o600)


def test_lines_convert_to_json_lines_without_loss(run_filter):
    texts = ["a\tb", '"open', "=1+1", "é\u2028", '"svw"']
    lines = run_filter("\r\n".join(texts), "--output-format", "jsonl").out.splitlines()
    assert list(map(json.loads, lines)) == [
        {"text": text, "svw": {"label": "written", "confidence": 0.5}} for text in texts
    ]


def test_quiet_option_omits_summary(run_filter):
    assert run_filter("gonna\na\n", "--keep", "spoken").err == "Read 2 lines: 1 spoken, 1 written. Kept 1.\n"
    assert run_filter("gonna\n", "--quiet").err == ""


def test_progress_bar_is_shown_at_terminal(run_filter, monkeypatch):
    monkeypatch.setattr("svw.filtering.summary._DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "/6.00 [" in run_filter("gonna\n", name="a.txt").err


def test_json_suffix_of_output_selects_json_lines(run_filter, tmp_path):
    assert run_filter("one\ntwo\n", "-o", "labelled.json").code == 0
    records = map(json.loads, (tmp_path / "labelled.json").read_text().splitlines())
    assert [record["text"] for record in records] == ["one", "two"]
