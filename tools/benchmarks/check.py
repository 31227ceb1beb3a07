"""`svw check` as a whole process, compared with write-good and Vale where they are on PATH."""

import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tools.benchmarks.inputs import read_pages, write_files
from tools.benchmarks.measurement import SVW, compute_median_usage, measure_process
from tools.experiments.tables import print_header, print_row

PAGE_PATH = "book/ch03-05-control-flow.md"
SPOKEN_SENTENCE = "\nYeah, so we're gonna wing it, I guess.\n"
GITIGNORE = "/target/\n*.log\n*.py[cod]\n.cache/\n"
CYRILLIC = {ord("a") + letter: ord("а") + letter for letter in range(26)}
SMALL_FILE_COUNT = 20_000
DENSE_DOCUMENT_BYTES = 3_000_000
# The file name, header, repeated row and footer.
DENSE_DOCUMENTS = {
    "table rows": ("table.md", "| a | b | c |\n|---|---|---|\n", "| ab | cd | ef |\n", ""),
    "list items": ("list.md", "", "- an item\n", ""),
    "a Python data literal": ("data.py", "DATA = [\n", '    (1, "ab", 2.5),\n', "]\n"),
}
VALE_SETTINGS = "StylesPath = styles\n\n[*.md]\nBasedOnStyles = One\n"
VALE_RULE = "extends: existence\nmessage: Informal\nlevel: warning\ntokens:\n  - gonna\n"


class Case(NamedTuple):
    name: str
    command: Sequence[str | Path]
    directory: str = "."
    exit_codes: Collection[int] = (0, 1)


def run_benchmark(data_directory: Path) -> None:
    with TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory)
        pages = dict(sorted(read_pages(data_directory).items()))
        _write_inputs(root, pages)
        measure_process([*SVW, "check", "repository"], root, (0, 1))  # Compiles the bytecode.
        print_header("Work", "CPU s", "Wall s", "Peak MB", "CPU, relative to the group's first row")
        check_tree = [*SVW, "check", "tree"]
        svw_cases = [
            Case("**The tree**: `svw check`", check_tree),
            Case("in one process", [*check_tree, "--workers=1"]),
        ]
        _compare_cases(root, 9, [*svw_cases, *_create_peer_cases(pages)])
        startup_cases = [
            Case("**Start-up**: importing the dependencies", [sys.executable, "-c", "import numpy, msgpack, pyromark"]),
            Case("one page", [*SVW, "check", f"tree/{PAGE_PATH}"]),
            Case("one page with a finding", [*SVW, "check", "page.md"], "repository"),
            Case("the hook on that page", [sys.executable, "-m", "svw.hook", "page.md"], "repository"),
        ]
        _compare_cases(root, 11, startup_cases)
        tree_cases = [
            Case("**Other uses of the tree**: `svw check`", check_tree),
            Case("the hook on every page", [sys.executable, "-m", "svw.hook", *pages], "tree"),
            Case("a SARIF report", [*check_tree, "--format", "sarif"]),
            Case("thousands of findings", [*check_tree, "--model", "speech", "--threshold", "0.9"]),
            Case(f"in Cyrillic letters, {_format_size(root / 'cyrillic')}", [*SVW, "check", "cyrillic"]),
        ]
        _compare_cases(root, 1, tree_cases)
        for name, directory in [("Copies of the tree", "trees"), ("Small files", "small"), ("One line", "line")]:
            small_case = Case(f"**{name}**: {_format_size(root / directory / '0')}", [*SVW, "check", f"{directory}/0"])
            _compare_cases(root, 1, [small_case, Case(_format_size(root / directory), [*SVW, "check", directory])])
        _measure_memory(root)


def _measure_memory(root: Path) -> None:
    """Print the peak memory for each byte of a dense document, beyond that of its first row alone."""
    print_header("Document", "MB", "Peak MB", "Bytes of memory for each byte")
    for name, (file_name, header, row, footer) in DENSE_DOCUMENTS.items():
        peaks = []
        for row_count in 1, DENSE_DOCUMENT_BYTES // len(row):
            write_files(root, {file_name: header + row * row_count + footer})
            peaks.append(measure_process([*SVW, "check", file_name], root, (0, 1)).peak_megabytes)
        megabytes = (root / file_name).stat().st_size / 1e6
        print_row(name, megabytes, round(peaks[1]), round((peaks[1] - peaks[0]) / megabytes), digits=1)


def _write_inputs(root: Path, pages: dict[str, str]) -> None:
    paragraphs = [block for text in pages.values() for block in text.split("\n\n") if block[:1].isalpha()]
    line = " ".join(" ".join(paragraphs).split())
    files = {
        "repository/page.md": pages[PAGE_PATH] + SPOKEN_SENTENCE,
        "repository/.gitignore": GITIGNORE,
        "line/0/line.md": line[: len(line) // 10],
        "line/line.md": line[len(line) // 10 :],
        ".vale.ini": VALE_SETTINGS,
        "styles/One/Word.yml": VALE_RULE,
    }
    for index, paragraph in enumerate(islice(cycle(paragraphs), SMALL_FILE_COUNT)):
        files[f"small/{index % 10}/{index % 1000}/{index}.md"] = f"# Page {index}\n\n{paragraph}\n"
    for name, text in pages.items():
        files |= {f"tree/{name}": text, f"cyrillic/tree/{name}": text.translate(CYRILLIC)}
    write_files(root, files)
    for copy_index in range(10):
        shutil.copytree(root / "tree", root / "trees" / str(copy_index))
    subprocess.run(["git", "init", "--quiet", root / "repository"], check=True)


def _create_peer_cases(pages: Collection[str]) -> Iterator[Case]:
    arguments = {"vale": ["--no-global", "tree"], "write-good": [f"tree/{name}" for name in pages]}
    for peer in filter(shutil.which, arguments):
        version = subprocess.run([peer, "--version"], capture_output=True, text=True).stdout.split()[-1]
        name = f"{peer} {version}" + (", with one rule" if peer == "vale" else "")
        yield Case(name, [peer, *arguments[peer]], exit_codes=range(256))  # write-good returns its suggestion count.


def _compare_cases(root: Path, round_count: int, cases: list[Case]) -> None:
    """Print each case's medians. Cases are interleaved, so that background load affects all equally."""
    runs = [measure_process(case.command, root / case.directory, case.exit_codes) for case in cases * round_count]
    usages = [compute_median_usage(runs[index :: len(cases)]) for index in range(len(cases))]
    for case, (cpu, wall, peak) in zip(cases, usages, strict=True):
        print_row(case.name, cpu, wall, round(peak), f"{cpu / usages[0].cpu_seconds:.2f}")


def _format_size(directory: Path) -> str:
    sizes = [path.stat().st_size for path in directory.rglob("*.md")]
    return f"{sum(sizes) / 1e6:.1f} MB in {len(sizes):,} {'file' if len(sizes) == 1 else 'files'}"
