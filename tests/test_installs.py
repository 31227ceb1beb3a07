"""The product as a user gets it: installed outside the checkout, with no extras but that of the language server."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest
import yaml
from lsprotocol import types

from svwcore import __version__
from tools.editors.client import Client

ROOT = Path(__file__).parents[1]
BASE_PACKAGES = {"svwcore", "numpy", "msgpack", "pyromark", "pathspec", "tqdm"}
PAGE = "The build is gonna fail.\n"
FIXED_PAGE = "The build is going to fail.\n"
pytestmark = pytest.mark.slow


def run_command(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **options)


@pytest.fixture(scope="module")
def distributions(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run_command(sys.executable, "-m", "hatchling", "build", "--directory", directory, cwd=ROOT, check=True)
    return {
        "wheel": next(directory.glob("*.whl")).as_uri(),
        "sdist": next(directory.glob("*.tar.gz")).as_uri(),
        "git": f"git+{ROOT.as_uri()}",
    }


def create_environment(directory, requirement):
    """Install `requirement` in a new virtual environment, and return the directory of its programs."""
    run_command(sys.executable, "-m", "venv", directory, check=True)
    scripts_directory = directory / ("Scripts" if sys.platform == "win32" else "bin")
    run_command(scripts_directory / "pip", "install", "--no-compile", requirement, check=True)
    return scripts_directory


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def scripts_directory(request, distributions, tmp_path_factory):
    return create_environment(tmp_path_factory.mktemp("environment"), distributions[request.param])


def test_wheel_contains_two_packages(distributions):
    with zipfile.ZipFile(Path.from_uri(distributions["wheel"])) as wheel:
        sizes = {member.filename: member.file_size for member in wheel.infolist()}
    assert {name.split("/")[0] for name in sizes if ".dist-info" not in name} == {"svw", "svwcore"}
    assert {"svw/py.typed", "svwcore/py.typed"} <= sizes.keys()
    assert max(sizes["svwcore/models/docs.svw"], sizes["svwcore/models/speech.svw"]) <= 5_000_000


def test_installed_command_checks_documents(scripts_directory, tmp_path):
    shutil.copytree(ROOT / "examples/docs", tmp_path / "docs")
    result = run_command(scripts_directory / "svw", "check", "--format", "json", cwd=tmp_path)
    assert result.returncode == 1
    assert "Pretty cool, huh?" in [finding["text"] for finding in json.loads(result.stdout)["findings"]]


def test_installed_command_prints_version(scripts_directory, tmp_path):
    assert run_command(scripts_directory / "svw", "--version", cwd=tmp_path).stdout == f"svw {__version__}\n"


def test_installed_command_fixes_document_and_writes_html_report(scripts_directory, tmp_path):
    (tmp_path / "a.md").write_text(PAGE)
    report = run_command(scripts_directory / "svw", "check", "--format", "html", cwd=tmp_path)
    assert (report.returncode, report.stdout.rstrip().endswith("</html>")) == (1, True), report.stderr
    assert run_command(scripts_directory / "svw", "check", "--fix", cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.md").read_text() == FIXED_PAGE


def test_installed_filter_selects_lines(scripts_directory, tmp_path):
    (tmp_path / "lines.txt").write_text("Yeah, I guess so.\nThe function returns the number of bytes.\n")
    arguments = ["filter", "--model", "speech", "--keep", "spoken", "lines.txt"]
    result = run_command(scripts_directory / "svw", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "Yeah, I guess so.\n"), result.stderr


def test_installed_command_trains_usable_model(scripts_directory, tmp_path):
    command = scripts_directory / "svw"
    run_command(command, "train", ROOT / "examples/tickets.csv", "-o", "m.svw", cwd=tmp_path, check=True)
    result = run_command(
        command, "explain", "--model", "m.svw", "--format", "json", "I was charged twice", cwd=tmp_path
    )
    assert json.loads(result.stdout)["label"] == "billing"


def test_installed_hooks_report_and_fix(scripts_directory, tmp_path, monkeypatch):
    """pre-commit runs the hooks in this environment. tests/svw/test_hook.py has pre-commit install them itself."""
    monkeypatch.setenv("PATH", f"{scripts_directory}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / ".cache"))
    monkeypatch.chdir(tmp_path)
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    hooks = [hook | {"language": "system", "language_version": "default"} for hook in hooks]
    Path(".pre-commit-config.yaml").write_text(yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]}))
    Path("a.md").write_text(PAGE)
    run_command("git", "init", check=True)
    run_command("git", "add", "--all", check=True)
    run_hook = partial(run_command, sys.executable, "-m", "pre_commit", "run", "--all-files")

    result = run_hook("svw")
    assert (result.returncode, "a.md:1:1: error[slang]" in result.stdout) == (1, True), result.stdout
    assert (run_hook("svw-fix").returncode, Path("a.md").read_text()) == (1, FIXED_PAGE)
    assert run_hook("svw").returncode == 0


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_language_server_reports_and_fixes(distributions, source, tmp_path, monkeypatch):
    scripts_directory = create_environment(tmp_path / ".venv", f"svwcore[lsp] @ {distributions[source]}")
    monkeypatch.setattr(sys, "executable", shutil.which("python", path=scripts_directory))  # The client starts this.
    monkeypatch.chdir(tmp_path)
    uri = (tmp_path / "a.md").as_uri()
    with Client([tmp_path], debounce=0) as client:
        (diagnostic,) = client.open_document(uri, PAGE)
        assert diagnostic.code == "slang"
        context = types.CodeActionContext([diagnostic])
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), diagnostic.range, context)
        actions = client.request(types.TEXT_DOCUMENT_CODE_ACTION, params)
        assert any(action.title.startswith('Change "gonna" to "going to"') for action in actions)
        assert not client.edit_document(uri, FIXED_PAGE)


def test_install_adds_only_base_dependencies(scripts_directory):
    installed = {
        package["name"].lower()
        for package in json.loads(run_command(scripts_directory / "pip", "list", "--format=json").stdout)
    }
    assert installed - {"pip", "setuptools", "colorama", "typing_extensions"} == BASE_PACKAGES


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("lsp", ["lsp"]),
        ("plot", ["inspect", "speech", "--plot", "plots.png"]),
        ("compare", ["compare", ROOT / "examples/tickets.csv", "--methods", "knn"]),
        (
            "dask",
            ["train", ROOT / "examples/tickets.csv", "-o", "m.svw", "--method", "paper", "--scheduler", "localhost:1"],
        ),
    ],
)
def test_missing_extra_error_names_install_command(scripts_directory, tmp_path, extra, arguments):
    result = run_command(scripts_directory / "svw", *arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert f'pip install ".[{extra}]"' in result.stderr
    assert "Traceback" not in result.stderr
