"""Runs the manual's examples and checks its links.

The blocks of a page run in order, in one namespace and one small repository: `python` blocks as code, `pycon` blocks as
doctests, and each `sh` block that calls `svw` in bash. A `text` block directly after an `sh` block is its output, in
which a line of `...` matches any lines. Other `sh` blocks, and blocks under `<!-- not run -->`, are only parsed.
"""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from compression import zstd
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(
    r"(?P<skipped><!-- not run -->\s*?)?^ *(?P<fence>`{3,})(?P<language>\w*)[^\n]*\n(?P<code>.*?)^ *(?P=fence)$"
    r"(?:\n\n```text\n(?P<output>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)(?P<path>[^)#\s]*)(?:#(?P<anchor>[^)\s]+))?\)")
SVW_CALL = re.compile(r"(?:^|\| )svw ", re.MULTILINE)
PROBABILITY = re.compile(r"\d+% spoken")  # It changes whenever the `docs` model is rebuilt.
# Exit code 1 of `svw check` means findings, which the examples expect.
SHELL_PREAMBLE = """set -euo pipefail
svw() { "$PYTHON" -P -m svw "$@" || { code=$?; [[ $code = 1 && $1 = check ]] || return $code; }; }
"""
SPOKEN = "Yeah, we're gonna wing it, I guess."
WRITTEN = "The job runs daily at noon."

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
needs_bash = pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")


def write_parquet(path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pyarrow.table({"text": [SPOKEN, WRITTEN]}), path)


# The input files that examples name, other than those of `examples/`.
FILE_WRITERS = {
    "accepted.txt": lambda path: path.write_text("Okay, cool, ship it.\n"),
    "rejected.txt": lambda path: path.write_text("Please note that the job runs daily.\n"),
    "article.txt": lambda path: path.write_text(f"{WRITTEN} {SPOKEN}\n"),
    "draft.md": lambda path: path.write_text(f"{SPOKEN}\n"),
    "README.md": lambda path: path.write_text(f"{WRITTEN}\n"),
    "posts.jsonl.zst": lambda path: path.write_bytes(zstd.compress(json.dumps({"doc": {"body": SPOKEN}}).encode())),
    "corpus.parquet": write_parquet,
    "new-tickets.csv": lambda path: shutil.copy(ROOT / "examples/tickets.csv", path),
}


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The working directory: a repository with `examples/`, its documents in `docs/`, and a branch `origin/main`."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "examples/docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for command in ("init", "add examples", "commit --message Start", "update-ref refs/remotes/origin/main HEAD"):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *command.split()], capture_output=True, check=True)
    return tmp_path


def run_doctest(code, namespace, name, line):
    example = doctest.DocTestParser().get_doctest(code, namespace, name, name, line)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    runner.run(example, out=report.append, clear_globs=False)
    assert not report, "".join(report)
    namespace.update(example.globs)


def run_shell(code, expected_output):
    for name in FILE_WRITERS.keys() & set(re.split(r"[\s=]", code)):
        FILE_WRITERS[name](Path(name))
    result = subprocess.run(
        ["bash", "-c", SHELL_PREAMBLE + code],
        env=os.environ | {"PYTHON": sys.executable},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0 and "Traceback" not in result.stderr, f"{code}\n{result.stderr}"
    if expected_output:
        lines = PROBABILITY.sub("", expected_output).splitlines(keepends=True)
        pattern = "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
        is_match = re.fullmatch(pattern, PROBABILITY.sub("", result.stdout))
        assert is_match, f"Expected:\n{expected_output}\nGot:\n{result.stdout}"


def run_examples(text, name):
    namespace = {"__name__": "manual"}
    for block in FENCE.finditer(text):
        code, line = textwrap.dedent(block["code"]), text.count("\n", 0, block.start("code"))
        match block["language"], bool(block["skipped"]):
            case "python", is_skipped:
                compiled = compile("\n" * line + code, name, "exec")
                if not is_skipped:
                    exec(compiled, namespace)
            case "pycon", False:
                run_doctest(code, namespace, name, line)
            case "sh", False if SVW_CALL.search(code):
                run_shell(code, block["output"])
            case "sh", _:
                subprocess.run(["bash", "-n", "-c", code], check=True)


def read_prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def list_anchors(page):
    """Return the anchors that GitHub gives to the headings of `page`."""
    headings = re.findall(r"(?m)^#+ (.*)", read_prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def find_broken_links(page):
    broken_links = []
    for link in RELATIVE_LINK.finditer(re.sub(r"`[^`\n]*`", "", read_prose(page))):
        target = page.parent / link["path"] if link["path"] else page
        if not target.exists() or (link["anchor"] and link["anchor"] not in list_anchors(target)):
            broken_links.append(link[0])
    return broken_links


@needs_bash
@each_page
def test_examples_run(page, repository):
    run_examples(page.read_text(encoding="utf-8"), str(page))


@needs_bash
@pytest.mark.slow
def test_readme_install_command_gives_its_output(tmp_path, monkeypatch):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path], check=True)
    monkeypatch.chdir(tmp_path)
    block = FENCE.search(README.read_text(encoding="utf-8"))
    assert "pip install" in block["code"] and block["output"]
    run_shell(block["code"], block["output"])


@each_page
def test_relative_links_resolve(page):
    assert find_broken_links(page) == []


def test_readme_links_to_every_page():
    paths = {ROOT / link["path"] for link in RELATIVE_LINK.finditer(read_prose(README))}
    assert set(PAGES) - paths == {README}


def test_pages_named_in_source_exist():
    sources = [path for name in ("svwcore", "integrations/svw", "tools") for path in (ROOT / name).rglob("*.py")]
    names = {name for path in sources for name in re.findall(r"\bdocs/[\w-]+\.md", path.read_text(encoding="utf-8"))}
    assert "docs/rules.md" in names
    assert [name for name in names if not (ROOT / name).exists()] == []


def test_find_broken_links_reports_missing_files_and_anchors(tmp_path):
    (tmp_path / "a.md").write_text("# The `svw` command\n[1](#the-svw-command) [2](a.md#other) [3](b.md) [4](a.md)\n")
    assert find_broken_links(tmp_path / "a.md") == ["](a.md#other)", "](b.md)"]


def test_run_examples_fails_on_incorrect_python():
    setup = "```python\nx = 1\n```\n\n<!-- not run -->\n```python\nx = 5\n```\n\n"
    run_examples(setup + "```pycon\n>>> x + 1\n2\n```\n", "correct.md")
    with pytest.raises(AssertionError, match="Expected"):
        run_examples(setup + "```pycon\n>>> x + 1\n3\n```\n", "incorrect.md")
    with pytest.raises(NameError):
        run_examples(setup + "```python\ny\n```\n", "incorrect.md")


@needs_bash
@pytest.mark.parametrize(
    ("example", "message"),
    [
        ("```sh\nsvw check --no-such-flag\nsvw --version\n```\n", "unrecognized arguments"),
        ("```sh\nsvw --version\n```\n\n```text\nsvw 0.0.0\n```\n", "Expected"),
    ],
)
def test_run_examples_fails_on_incorrect_shell(example, message):
    with pytest.raises(AssertionError, match=message):
        run_examples(example, "incorrect.md")
