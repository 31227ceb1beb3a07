import operator
import os
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest

from svw import processes

LAUNCHER = """\
import sys
from svw import cli, processes
if __name__ == "__main__":
    processes.START_METHOD = sys.argv[1]
    cli.run_and_exit(sys.argv[2:])
"""
SENTENCE = "The job runs daily at noon.\n"
each_start_method = pytest.mark.parametrize("start_method", ["spawn", "fork"] if sys.platform == "linux" else ["spawn"])


@pytest.fixture
def untrusted_directory(tmp_path):
    """A directory with two batches of documents, and modules that shadow the standard library's."""
    directory = tmp_path / "untrusted"
    directory.mkdir()
    for name in ("a.md", "b.md"):
        (directory / name).write_text(SENTENCE * 30_000)
    for name in ("signal", "multiprocessing", "argparse", "numpy"):
        (directory / f"{name}.py").write_text("open('imported', 'w')")
    return directory


@pytest.fixture
def launcher(tmp_path):
    path = tmp_path / "launcher.py"
    path.write_text(LAUNCHER)
    return [sys.executable, path]


@each_start_method
def test_workers_import_nothing_from_working_directory(launcher, untrusted_directory, start_method):
    command = [*launcher, start_method, "check", "--workers", "2"]
    result = subprocess.run(command, cwd=untrusted_directory, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert not (untrusted_directory / "imported").exists()


def test_call_in_parallel_uses_one_process_for_each_argument():
    process_ids = processes.call_in_parallel(operator.call, [os.getpid] * 3)
    assert (process_ids[0], len(set(process_ids))) == (os.getpid(), 3)


def test_parent_makes_the_call_of_a_worker_that_exits(monkeypatch):
    monkeypatch.setattr(processes, "_send_result", print)
    assert processes.call_in_parallel(abs, [-1, -2]) == [1, 2]


def test_parent_makes_every_call_if_no_process_can_start(monkeypatch):
    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", Mock(side_effect=PermissionError))
    assert processes.call_in_parallel(operator.call, [os.getpid] * 3) == [os.getpid()] * 3


def test_module_entry_point_imports_nothing_from_working_directory(run_svw, untrusted_directory):
    assert run_svw("check", cwd=untrusted_directory).returncode == 0
    assert not (untrusted_directory / "imported").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
@each_start_method
def test_sigterm_prints_no_warning(launcher, start_method):
    command = [*launcher, start_method, "filter", "--keep", "spoken", "--workers", "2"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        print(SENTENCE * 200_000 + "Yeah, we're gonna wing it.", file=process.stdin, flush=True)
        assert process.stdout.readline().startswith("Yeah")
        process.send_signal(signal.SIGTERM)
        assert process.stderr.read() == ""
