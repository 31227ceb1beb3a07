import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from svw import processes
from svw.checking import checker
from svw.runner import job
from svw.workspace import files

SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, terminals and devices")


def build_command(project, *arguments):
    return [sys.executable, "-m", "svw", "check", "--model", str(project.model_file), *arguments]


def test_check_reports_example_tree_with_bundled_model(run_svw):
    process = run_svw("check", "examples/docs", cwd=Path(__file__).parents[3])
    assert (process.returncode, process.stderr) == (1, "")
    assert re.findall(r"^examples/docs/(\S+): error\[", process.stdout, re.MULTILINE) == [
        *("guides/install.md:19:101", "guides/install.md:22:54", "guides/restore.md:12:67"),
        *("index.md:10:1", "reference/configuration.md:10:21"),
    ]


def test_check_exit_code_reflects_findings_and_errors(project):
    project.write({"clean.md": WRITTEN, "chatty.md": SPOKEN})
    runs = [["clean.md"], ["chatty.md"], ["chatty.md", "--exit-zero"], ["gone.md", "--exit-zero"], [""]]
    assert [project.check(*arguments).code for arguments in runs] == [0, 1, 0, 2, 2]


def test_check_reports_each_invalid_file_and_continues(project):
    project.write({"a.md": SPOKEN, "latin.md": b"One\nCaf\xe9", "wide.md": "Hello".encode("utf-16-le"), "x.png": b""})
    project.write({"broken.ipynb": "{", "broken.py": "def ("})
    Path("loop.md").symlink_to("loop.md")
    result = project.check("gone.md", "x.png", "loop.md", "broken.py", ".")
    assert result.code == 2
    assert result.out.startswith("a.md:1:1: ")
    errors = [line.removeprefix("svw: error: ") for line in result.err.splitlines()]
    assert [error.partition(": ")[0] for error in errors] == [
        *("gone.md", "x.png", "loop.md", "broken.ipynb", "broken.py", "latin.md", "wide.md")
    ]
    assert errors[0] == "gone.md: No such file or directory"
    assert (
        errors[5]
        == "latin.md: not valid utf-8 at line 2, byte 7; name its encoding with --encoding, such as cp1252 or utf-16"
    )
    assert errors[6].endswith("name its encoding with --encoding, such as cp1252 or utf-16")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "UTF-16-LE", "utf-8-sig"])
def test_check_decodes_with_encoding_flag(project, encoding):
    project.write({"a.md": f"Café. {SPOKEN}".encode(encoding)})
    assert project.get_finding_locations("--encoding", encoding) == ["a.md:1:7"]


@pytest.mark.parametrize("header", ["# coding: latin-1\n\n", "#!/bin/python\r\n# -*- coding=cp1252 -*-\r\n"])
def test_check_decodes_python_by_coding_line(project, header):
    source = f'{header}"""Café. {SPOKEN}"""'.encode("latin-1")
    project.write({"a.py": source})
    assert project.get_finding_locations("a.py") == ["a.py:3:10"]
    assert project.get_finding_locations("a.py", "--encoding", "utf-16") == ["a.py:3:10"]
    assert project.get_finding_locations("-", "--stdin-filename", "a.py", stdin=source) == ["a.py:3:10"]


@pytest.mark.parametrize("encoding", ["nonsense", "zlib", "punycode", "ascii"])
def test_check_rejects_invalid_coding_line(project, encoding):
    project.write({"a.py": f'# coding: {encoding}\n"""Café."""'})
    (error,) = project.get_report("a.py")["errors"]
    assert re.match("a.py: .*coding line", error)


@pytest.mark.parametrize(("name", "has_hint"), [("a.docx", False), ("a.JSON", False), ("a.mdoc", True)])
def test_unknown_format_suggests_mapping_only_for_unregistered_suffix(project, name, has_hint):
    project.write({name: "{}"})
    (error,) = project.get_report(name)["errors"]
    assert error.startswith(f"{name}: unknown format; svw reads markdown, ")
    assert ("[formats]" in error) == has_hint


def test_check_rejects_file_over_size_limit(project):
    with Path("huge.md").open("wb") as stream:
        stream.truncate(files.MAX_DOCUMENT_BYTES + 1)
    assert project.check().err == "svw: error: huge.md: larger than the limit of 50 MB\n"


def test_check_rejects_only_document_over_finding_limit(project, monkeypatch):
    monkeypatch.setattr(checker, "MAX_FINDINGS", 2)
    project.write({"a.md": f"{SPOKEN} {SPOKEN}", "b.md": f"{SPOKEN} {SPOKEN} {SPOKEN}"})
    report = project.get_report()
    assert report["errors"] == ["b.md: over the limit of 2 findings in one document; try svw filter"]
    assert [finding["path"] for finding in report["findings"]] == ["a.md", "a.md"]


def test_check_reads_standard_input(project):
    assert project.get_finding_locations("-", stdin=f"\ufeff# Title\r\n\r\n{SPOKEN}".encode()) == ["-:3:1"]
    assert project.get_finding_locations(
        "-", "--stdin-filename", "a.rst", stdin=f".. {SPOKEN}\n\n{SPOKEN}".encode()
    ) == ["a.rst:3:1"]
    assert project.check("--stdin-filename", "a.md").err == "svw: error: --stdin-filename needs - among the paths\n"


def test_check_prints_stats_and_applies_max_rate(project):
    project.write(
        {
            "a.md": f"{SPOKEN} {WRITTEN} {WRITTEN} {WRITTEN}",
            "b.md": f"{SPOKEN} {WRITTEN}",
            "c.md": WRITTEN,
            "empty.md": "",
        }
    )
    result = project.check("--stats", "--max-rate", "25%")
    assert result.code == 1
    lines = result.out.splitlines()
    assert [*lines[:6], lines[-2]] == [
        " Share  Findings  Sentences  File",
        " 50.0%         1          2  b.md",
        " 25.0%         1          4  a.md",
        "  0.0%         0          1  c.md",
        "  0.0%         0          0  empty.md",
        "",
        "b.md: 50.0% of its sentences are flagged, over the limit of 25.0%",
    ]
    assert project.check("--max-rate", "0.5").code == 0
    project.write({"svw.toml": 'max-rate = 0.3\n[[overrides]]\npaths = ["b.md"]\nmax-rate = 0.6'})
    assert project.check().code == 0


def test_workers_receive_partitions_of_similar_size(project, monkeypatch):
    project.write({"a.md": " " * 30_000} | {f"{name}.md": " " * 9000 for name in "bcd"})
    monkeypatch.setattr(job, "BATCH_BYTES", 5000)
    names = []

    def call_serially(function, partitions):
        names.extend([batch[0].name for batch in partition.values()] for partition in partitions)
        return list(map(function, partitions))

    monkeypatch.setattr(processes, "call_in_parallel", call_serially)
    assert project.check("--workers", 2).code == 0
    assert names == [["a.md"], ["b.md", "c.md", "d.md"]]


def test_check_output_is_independent_of_worker_count(project, monkeypatch):
    project.write({f"{index}.md": "\n" * index + SPOKEN for index in range(12)} | {"5.md": b"\xff"})
    serial_result = project.check("--format", "json")
    monkeypatch.setattr(job, "BATCH_BYTES", 5000)
    call_in_parallel, batch_counts = processes.call_in_parallel, []

    def record_batch_counts(function, partitions):
        batch_counts.extend(map(len, partitions))
        return call_in_parallel(function, partitions)

    monkeypatch.setattr(processes, "call_in_parallel", record_batch_counts)
    assert project.check("--format", "json", "--workers", 3) == serial_result
    assert batch_counts == [1, 1, 1]  # The first batch precedes the workers.


def test_check_ignores_idle_stdin_and_writes_utf8_in_ascii_locale(project):
    project.write({"a.md": "Wow, café."})
    environment = os.environ | ASCII_LOCALE
    with subprocess.Popen(
        build_command(project), stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    ) as process:
        assert process.wait(timeout=60) == 1
        assert "  | Wow, café.".encode() in process.stdout.read()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names do not depend on the locale")
def test_check_reports_non_ascii_names_in_ascii_locale(project):
    project.write({"a/café.md": SPOKEN, "b/a.md": SPOKEN, "b/svw.toml": 'baseline = "é.json"'})
    process = subprocess.run(build_command(project), capture_output=True, env=os.environ | ASCII_LOCALE)
    assert process.returncode == 2
    assert [b"set PYTHONUTF8=1" in line for line in process.stderr.splitlines()] == [True, True]


@posix_only
def test_check_exits_silently_on_broken_pipe(project):
    project.write({"a.md": SPOKEN})
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run(build_command(project), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_check_reports_full_disk(project):
    project.write({"a.md": SPOKEN})
    with Path("/dev/full").open("w") as full:
        process = subprocess.run(build_command(project), stdout=full, stderr=subprocess.PIPE)
    assert (process.returncode, process.stderr) == (2, b"svw: error: No space left on device\n")


@posix_only
def test_write_baseline_failure_preserves_existing_file(project):
    import resource

    project.write({"a.md": SPOKEN})
    project.check("--write-baseline", "base.json")
    before = Path("base.json").read_bytes()
    project.write({"b.md": SPOKEN})
    process = subprocess.run(
        build_command(project, "--write-baseline", "base.json"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before))),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},  # Python would cache bytecode that the limit truncated.
        capture_output=True,
    )
    assert (process.returncode, process.stderr) == (2, b"svw: error: base.json: File too large\n")
    assert sorted(path.name for path in project.directory.iterdir()) == ["a.md", "b.md", "base.json"]
    assert Path("base.json").read_bytes() == before


@pytest.fixture
def unprivileged_prefix():
    """Root bypasses file permissions unless it drops these capabilities."""
    if os.geteuid():
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("root cannot drop capabilities here")
    return prefix


@posix_only
@pytest.mark.parametrize("is_repository", [False, True])
def test_unreadable_directory_is_error_and_keeps_baseline_entries(project, unprivileged_prefix, is_repository):
    project.write({"unreadable/a.md": SPOKEN})
    project.check("--write-baseline", "base.json")
    content = Path("base.json").read_bytes()
    project.write({"b.md": SPOKEN})
    if is_repository:
        project.git("init")
    Path("unreadable").chmod(0o000)
    try:
        command = build_command(project, "--baseline", "base.json", "--prune-baseline", "--format", "json")
        process = subprocess.run([*unprivileged_prefix, *command], capture_output=True)
    finally:
        Path("unreadable").chmod(0o755)
    report = json.loads(process.stdout)
    assert (process.returncode, report["errors"], report["warnings"]) == (2, ["unreadable: Permission denied"], [])
    assert [finding["path"] for finding in report["findings"]] == ["b.md"]
    assert Path("base.json").read_bytes() == content


@posix_only
def test_check_reports_permission_errors(project, unprivileged_prefix):
    project.write(dict.fromkeys(["unreadable/a.md", "readonly/a.md", "readonly/secret.md"], SPOKEN))
    for name, mode in {"unreadable": 0o000, "readonly/secret.md": 0o000, "readonly": 0o555}.items():
        Path(name).chmod(mode)
    try:
        read = subprocess.run([*unprivileged_prefix, *build_command(project, "--format", "json")], capture_output=True)
        written = subprocess.run(
            [*unprivileged_prefix, *build_command(project, "readonly/a.md", "--write-baseline", "readonly/base.json")],
            capture_output=True,
        )
    finally:
        for name in ("unreadable", "readonly"):
            Path(name).chmod(0o755)
    report = json.loads(read.stdout)
    assert (read.returncode, [finding["path"] for finding in report["findings"]]) == (2, ["readonly/a.md"])
    assert report["errors"] == ["unreadable: Permission denied", "readonly/secret.md: Permission denied"]
    assert (written.returncode, written.stderr) == (2, b"svw: error: readonly/base.json: Permission denied\n")


@posix_only
def test_check_exits_silently_on_sigint_without_writing(project):
    os.mkfifo("slow.md")
    arguments = build_command(project, "slow.md", "--write-baseline", "base.json")
    restore_sigint = {
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    }  # A background job ignores it.
    # Opening the pipe returns once the command is reading it.
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, **restore_sigint) as process:
        with Path("slow.md").open("w"):
            process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=60), process.stderr.read()) == (130, b"")
    assert not Path("base.json").exists()


@posix_only
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_check_uses_colour_on_terminal_unless_no_color(project, no_color, coloured):
    project.write({"a.md": SPOKEN})
    terminal, child = os.openpty()
    subprocess.run(build_command(project), stdout=child, env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color})
    assert (b"\x1b[" in os.read(terminal, 4096)) == coloured
    os.close(terminal)
    os.close(child)


def test_check_does_not_count_warnings_towards_max_rate(project):
    project.write({"a.md": "It is gonna run.", "svw.toml": '[rules]\nslang = "warning"'})
    result = project.check("--max-rate", "1%")
    assert (result.code, "1 warning" in result.out, "over the limit" in result.out) == (0, True, False)


def test_check_describes_fix_that_deletes_sentence(project):
    project.write({"a.md": f"{WRITTEN} Wow!"})
    assert "fix: (delete the sentence)" in project.check().out
