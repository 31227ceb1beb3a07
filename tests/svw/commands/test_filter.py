import json
import os
import signal
import subprocess
import sys

import pytest

import svwcore

SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."
BORDERLINE = "It holds stuff."
SPOKEN_OUTPUT, WRITTEN_OUTPUT = f"spoken\t0.9000\t{SPOKEN}\n", f"written\t0.5000\t{WRITTEN}\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture
def run_filter(run_svw, stub_model_file):
    return lambda stdin, *flags, **options: run_svw(
        "filter", "--model", stub_model_file, *flags, stdin=stdin, **options
    )


@pytest.fixture
def start_filter(stub_model_file):
    processes = []

    def start_process(*flags, **streams):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
        command = [sys.executable, "-m", "svw", "filter", "--model", str(stub_model_file), *flags]
        processes.append(subprocess.Popen(command, encoding="utf-8", **streams))
        return processes[-1]

    yield start_process
    for process in processes:
        with process:
            process.kill()


def test_filter_writes_one_line_per_input_line(run_filter):
    special_characters = "a\tb\0c\u2028d\x0ce\rf 🎉"
    result = run_filter(f"{SPOKEN}\n\n{special_characters}\n{WRITTEN}".encode())
    assert (
        result.stdout.decode()
        == f"{SPOKEN_OUTPUT}written\t0.5000\t\nwritten\t0.5000\t{special_characters}\n{WRITTEN_OUTPUT}"
    )
    assert (result.returncode, result.stderr) == (0, b"Read 4 lines: 3 written, 1 spoken.\n")


def test_filter_writes_nothing_for_empty_input(run_filter):
    result = run_filter("")
    assert (result.returncode, result.stdout) == (0, "")


def test_filter_default_model_matches_library(run_svw):
    labels, confidences = svwcore.load().classify([SPOKEN, WRITTEN])
    rows = [line.split("\t") for line in run_svw("filter", stdin=f"{SPOKEN}\n{WRITTEN}\n").stdout.splitlines()]
    assert [row[0] for row in rows] == labels.tolist() == ["spoken", "written"]
    assert [float(row[1]) for row in rows] == pytest.approx(confidences, abs=1e-4)


@pytest.mark.parametrize(("bom", "newline"), [("", "\r\n"), ("", "\r"), ("\ufeff", "\n")])
def test_filter_handles_newline_styles_and_bom(run_filter, bom, newline):
    content = f"{bom}{SPOKEN}{newline}{WRITTEN}{newline}".encode()
    assert run_filter(content).stdout == f"{SPOKEN_OUTPUT}{WRITTEN_OUTPUT}".encode()
    assert run_filter(content, "--keep", "spoken").stdout == f"{SPOKEN}{newline}".encode()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_filter_output_uses_input_encoding(run_filter, encoding):
    content = f"{SPOKEN} Café.\n{WRITTEN}\n".encode(encoding)
    assert run_filter(content, "--keep", "spoken", "--encoding", encoding).stdout == f"{SPOKEN} Café.\n".encode(
        encoding
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_filter_rejects_undeclared_encoding(run_filter, encoding):
    result = run_filter(f"{WRITTEN} Café.\n".encode(encoding))
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"--encoding" in result.stderr


@pytest.mark.parametrize("flags", [[], ["--context"]])
def test_filter_outputs_lines_before_invalid_line(run_filter, flags):
    result = run_filter(f"{SPOKEN}\n".encode() + b"caf\xe9\n", *flags)
    assert (result.returncode, result.stdout) == (2, SPOKEN_OUTPUT.encode())
    assert b"standard input, line 2: not valid utf-8 at byte 4" in result.stderr


def test_threshold_overrides_predicted_label(run_filter):
    assert run_filter(BORDERLINE).stdout == f"spoken\t0.5500\t{BORDERLINE}\n"
    assert (
        run_filter(f"{BORDERLINE}\n{SPOKEN}", "--threshold", "80%").stdout
        == f"written\t0.4500\t{BORDERLINE}\n{SPOKEN_OUTPUT}"
    )


def test_sentences_option_splits_running_text(run_filter):
    wrapped = SPOKEN.replace(" wing", "\n  wing")
    assert run_filter(f"{WRITTEN} {wrapped}\n\nA title\n\n{WRITTEN}", "--sentences").stdout == (
        f"{WRITTEN_OUTPUT}{SPOKEN_OUTPUT}written\t0.5000\tA title\n{WRITTEN_OUTPUT}"
    )


def test_sentences_option_splits_line_longer_than_block(run_filter):
    assert (
        run_filter(f"{WRITTEN} {SPOKEN} " * 20_000, "--sentences", "--keep", "spoken").stdout == f"{SPOKEN}\n" * 20_000
    )


def test_context_option_smooths_low_confidence_line(run_filter):
    passage = f"{SPOKEN}\n{WRITTEN}\n{SPOKEN}\n"
    assert run_filter(passage, "--keep", "spoken").stdout == f"{SPOKEN}\n{SPOKEN}\n"
    assert run_filter(passage, "--keep", "spoken", "--context").stdout == passage


def test_jsonl_output_preserves_source_text(run_filter):
    line = f'{{"id":1.10, "label":"x", "body":"{SPOKEN}"}}'
    labelled = run_filter(f"{line}\n\n", "--field", "body").stdout
    assert labelled == f'{line[:-1]}, "svw": {{"label": "spoken", "confidence": 0.9000}}}}\n'
    assert run_filter(labelled, "--field", "body").stdout.count('"svw"') == 1
    assert run_filter(f'{line}\n{{"body": "{WRITTEN}"}}', "--field", "body", "--keep", "spoken").stdout == f"{line}\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a JSON object"),
        ('{"body": ""}', """no "text" in ['body']; set the key with --field"""),
        ('{"text": null}', '"text" is null, not a string'),
    ],
    ids=range(5),
)
def test_jsonl_error_reports_line_number(run_filter, line, message):
    result = run_filter(f'{{"text": "{SPOKEN}"}}\n{line}\n', "--jsonl")
    assert (result.returncode, json.loads(result.stdout)["text"]) == (2, SPOKEN)
    assert f"line 2: {message}" in result.stderr


def test_filter_supports_multilabel_model(run_svw, tmp_path):
    texts, labels = ["red round", "red long", "green round", "green long"], [("a", "b"), ("a",), ("b",), ()]
    svwcore.train(texts * 20, labels * 20, validation=0).save(tmp_path / "many.svw")
    rows = run_svw("filter", "--model", "many.svw", stdin="\n".join(texts)).stdout.splitlines()
    assert [row.split("\t")[0] for row in rows] == ["a,b", "a", "b", ""]
    selected = run_svw("filter", "--model", "many.svw", "--keep", "b", stdin="\n".join(texts)).stdout
    assert selected == "red round\ngreen round\n"


def test_keep_option_suggests_nearest_label(run_filter):
    assert 'did you mean "spoken"?' in run_filter(SPOKEN, "--keep", "Spoken").stderr


def test_filter_rejects_line_above_limit(run_filter):
    result = run_filter(b"x" * 51_000_000)
    assert result.returncode == 2
    assert b"longer than the limit of 50,000,000 bytes" in result.stderr


def test_workers_preserve_order_and_line_numbers(run_filter):
    lines = [f"{number} {SPOKEN if number % 3 else WRITTEN}\n" for number in range(200_000)]
    result = run_filter("".join(lines).encode() + b"\xff", "--keep", "written", "--workers", "2")
    assert result.stdout.decode() == "".join(lines[::3])
    assert b"line 200001:" in result.stderr


def test_filter_flushes_each_line_immediately(start_filter):
    process = start_filter()
    for line, expected in [(SPOKEN, SPOKEN_OUTPUT), (WRITTEN, WRITTEN_OUTPUT)]:
        print(line, file=process.stdin, flush=True)
        assert process.stdout.readline() == expected


@posix_only
@pytest.mark.parametrize(("signal_number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
def test_workers_flush_while_input_is_idle_and_exit_with_parent(start_filter, signal_number, code):
    process = start_filter("--keep", "spoken", "--workers", "2")
    print(f"{WRITTEN}\n" * 200_000 + SPOKEN, file=process.stdin, flush=True)
    assert process.stdout.readline() == f"{SPOKEN}\n"
    process.send_signal(signal_number)
    assert process.stdout.read() == ""  # Ends only when no worker holds the pipe.
    assert (process.wait(), process.stderr.read()) == (code, "")


def test_filter_exits_quietly_on_closed_pipe(start_filter, tmp_path):
    (tmp_path / "lines").write_text(f"{SPOKEN}\n" * 20_000)
    with (tmp_path / "lines").open() as lines:
        process = start_filter(stdin=lines)
    assert process.stdout.readline() == SPOKEN_OUTPUT
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, "")


@posix_only
def test_filter_escapes_terminal_output(start_filter):
    screen, terminal = os.openpty()
    start_filter(stdout=terminal).communicate("a\x1b[2Jb\n")
    assert os.read(screen, 100).decode() == "written\t0.5000\ta\ufffd[2Jb\r\n"
    os.close(screen)
    os.close(terminal)


def test_filter_handles_utf8_in_ascii_locale(run_filter):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run_filter("Café 🎉\n", env=environment).stdout == "written\t0.5000\tCafé 🎉\n"
