import os
import subprocess
import sys
from pathlib import Path

import pytest

import svwcore
from svw.arguments import expand_wildcards
from svw.cli import COMMANDS

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX descriptors")


def test_version(run_svw):
    assert run_svw("--version").stdout == f"svw {svwcore.__version__}\n"


def test_help_lists_every_command(run_svw):
    listing = run_svw("--help").stdout
    assert [name for name in COMMANDS if f"\n    {name} " not in listing] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_command_help_has_example(run_svw, name):
    assert f"svw {name}" in run_svw(name, "--help").stdout.lower().partition("example")[2]


def test_flag_error_names_invalid_value(run_svw):
    result = run_svw("filter", "--threshold", "90")
    assert result.returncode == 2
    assert result.stderr.startswith("svw: error: --threshold must be from 0 to 1, such as 0.25 or 25%, not 90\n")


@posix_only
def test_closed_output(run_svw):
    result = run_svw("explain", "Hello.", preexec_fn=lambda: os.close(1))
    assert (result.returncode, result.stderr) == (2, "svw: error: standard output is closed\n")


@posix_only
def test_errors_do_not_fall_back_to_the_output(run_svw):
    result = run_svw("filter", "--model", "missing.svw", preexec_fn=lambda: os.close(2))
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "svw", "filter"]
        result = subprocess.run(command, input="Hello.\n", stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "svw: error: No space left on device\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_unwritable_stderr_preserves_exit_code():
    with Path("/dev/full").open("w") as full:
        assert subprocess.run([sys.executable, "-m", "svw", "check", "missing.md"], stderr=full).returncode == 2


def test_expand_wildcards_treats_brackets_literally(tmp_path):
    for name in ("[a]1.md", "[a]2.md", "a3.md"):
        (tmp_path / name).touch()
    assert expand_wildcards(str(tmp_path / "[a]?.md")) == [str(tmp_path / "[a]1.md"), str(tmp_path / "[a]2.md")]
    assert expand_wildcards("missing.md") == ["missing.md"]
    with pytest.raises(svwcore.InputError, match="no file matches"):
        expand_wildcards(str(tmp_path / "*.rst"))


@pytest.mark.skipif(sys.platform != "win32", reason="other systems' shells expand wildcards")
def test_check_expands_wildcards_on_windows(run_svw, tmp_path):
    for name in ("a.md", "b.md", "c.rst"):
        (tmp_path / name).write_text("The job runs daily.")
    assert "Checked 2 files" in run_svw("check", "*.md").stdout


def test_check_writes_to_null_device(tmp_path):
    (tmp_path / "a.md").write_text("The job runs daily.")
    result = subprocess.run([sys.executable, "-m", "svw", "check", tmp_path], stdout=subprocess.DEVNULL)
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("variables", "has_colour"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_force_color_colours_piped_output(run_svw, variables, has_colour):
    assert ("\x1b[" in run_svw("explain", "Hello.", env=os.environ | variables).stdout) == has_colour
