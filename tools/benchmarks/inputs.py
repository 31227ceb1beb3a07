"""Read and write the input files of the benchmarks."""

import tarfile
from pathlib import Path


def read_pages(data_directory: Path) -> dict[str, str]:
    """Return the Markdown pages of the Rust book and the Rust RFCs by relative path, in archive order."""
    with tarfile.open(data_directory / "benchmarks" / "markdown.tar.xz") as archive:
        files = {member.name: archive.extractfile(member) for member in archive if member.name.endswith(".md")}
        return {name.removeprefix("./"): file.read().decode() for name, file in files.items() if file}


def write_files(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
