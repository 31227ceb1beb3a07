"""The public data sets in the data directory's benchmarks/."""

import argparse
import json
import lzma
from pathlib import Path
from typing import Any, NamedTuple

# Fixed values for options that `train` would choose from the data. The baselines have them by default.
FIXED_FEATURES: frozendict[str, Any] = frozendict(character_ngrams=0, lowercase=False, min_count=3)
# Training options that disable the features that published methods lack.
NGRAMS_ONLY = frozendict(FIXED_FEATURES, sentence_start=False, placeholders=False)


class LabelledTexts(NamedTuple):
    texts: list[str]
    labels: list[Any]


def create_data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the directory with benchmarks/, corpus/ and tone/")
    return parser


def read_rows(data_directory: Path, name: str) -> list[dict[str, Any]]:
    return read_json_lines(data_directory / "benchmarks" / f"{name}.jsonl.xz")


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    content = path.read_bytes()
    return [json.loads(line) for line in (lzma.decompress(content) if path.suffix == ".xz" else content).splitlines()]


def load_reuters(data_directory: Path) -> tuple[LabelledTexts, LabelledTexts]:
    """Return the training and test stories, each with a tuple of categories."""
    stories = {split: LabelledTexts([], []) for split in ("train", "test")}
    for row in read_rows(data_directory, "reuters"):
        stories[row["split"]].texts.append(row["text"])
        stories[row["split"]].labels.append(tuple(row["labels"]))
    return stories["train"], stories["test"]


def to_single_label(rows: list[dict[str, Any]]) -> LabelledTexts:
    return LabelledTexts([row["text"] for row in rows], [row["labels"][0] for row in rows])
