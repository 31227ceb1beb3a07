"""Read sentences, labels and credits from the data directory."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tools import corpus_sources
from tools.corpus import read_documents
from tools.experiments.datasets import read_json_lines

DATA_DIRECTORY = Path(__file__).with_name("data")
PROBABILITIES = {"spoken": 1.0, "borderline": 0.5, "written": 0.0}
DOCUMENTATION = (*corpus_sources.DOCUMENTATION, "peps")
GENERAL = ("wikipedia", "wikipedia_2015", "wikipedia_tail", "science", "openstax")
TALK = ("changelog", "python_bytes", "haskell_interlude", "rev16_podcasts")
_MAX_TALK_LENGTH = 130  # Characters.
_MIN_DISTILBERT_PROBABILITY = 0.003
# The stored scores are in sentence order, so they must not depend on changes to `svwcore.split_sentences`.
_SENTENCE_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_CODE_OR_URL = re.compile(r"`[^`]+`|https?://\S+")


class Example(NamedTuple):
    text: str
    label: str  # A key of `PROBABILITIES`.
    source: str = ""
    block: str = "paragraph"

    @property
    def probability(self) -> float:
        return PROBABILITIES[self.label]


def read_labelled(data_directory: Path, *file_names: str) -> list[Example]:
    """Return the rows of these files in tone/, except those labelled junk."""
    rows = (row for name in file_names for row in read_json_lines(data_directory / "tone" / name))
    return [
        Example(_normalize(row["text"]), row["label"], row["source"], row.get("block", "paragraph"))
        for row in rows
        if row["label"] in PROBABILITIES
    ]


def read_training_labels(data_directory: Path) -> list[Example]:
    return read_labelled(data_directory, "train.jsonl", "wide-train.jsonl.xz")


def split_validation(data_directory: Path) -> tuple[list[Example], list[Example]]:
    """Return the calibration half and the held-out half. Projects alternate between them in alphabetical order."""
    examples = read_labelled(data_directory, "validation.jsonl.xz")
    projects = sorted({example.source for example in examples}, key=str.lower)
    calibration, held_out = ([one for one in examples if one.source in projects[start::2]] for start in (0, 1))
    return calibration, held_out


def read_synthetic_examples(file_name: str) -> list[Example]:
    """Return model-written examples."""
    examples = []
    for line in read_data_lines(file_name):
        if line.startswith("["):
            label, kind = line.strip("[]").split()
        else:
            examples += [Example(text, label, block=kind) for text in line.split(" | ")]
    return list(dict.fromkeys(examples))


def read_data_lines(file_name: str) -> list[str]:
    return [line for line in (DATA_DIRECTORY / file_name).read_text("utf-8").splitlines() if not line.startswith("# ")]


def read_distilbert_scores(data_directory: Path) -> dict[str, float]:
    rows = read_json_lines(data_directory / "tone" / "pool.jsonl.xz")
    return {_normalize(row["text"]): row["teacher"] for row in rows}


def read_pool(data_directory: Path) -> list[str]:
    """Return the distinct sentences of both pools, except those that DistilBERT has scored as clearly written."""
    rows = (
        row for name in ("pool", "wide-pool") for row in read_json_lines(data_directory / "tone" / f"{name}.jsonl.xz")
    )
    texts = (row["text"] for row in rows if row.get("teacher", 1) >= _MIN_DISTILBERT_PROBABILITY)
    return list(dict.fromkeys(map(_normalize, texts)))


def read_talk(data_directory: Path) -> list[str]:
    """Return the short sentences of the podcasts. A long one usually has too many cues to teach any."""
    return [text for text in read_corpus(data_directory, "spoken", TALK) if len(text) <= _MAX_TALK_LENGTH]


def read_corpus(data_directory: Path, side: str, source_names: Iterable[str]) -> list[str]:
    """Return the distinct sentences of the train split. Quotations are excluded: they have another register."""
    sentences = (
        _normalize(sentence)
        for name in source_names
        for split, paragraphs in read_documents(data_directory / "corpus" / side / f"{name}.jsonl.xz")
        if split == "train"
        for paragraph in paragraphs
        for sentence in _SENTENCE_BOUNDARY.split(paragraph)
    )
    return [text for text in dict.fromkeys(sentences) if text and not re.search('["“”]', text)]


def collect_credits(data_directory: Path) -> list[dict[str, str]]:
    """Return every source that the model was trained or calibrated on."""
    readme = (
        (data_directory / "tone" / "README.md")
        .read_text("utf-8")
        .partition("## Sources of the pool")[2]
        .partition("\n## ")[0]
    )
    licences = dict(re.findall(r"^\| (\S+) \| [0-9a-f]{40} \| (.+?) \(", readme, re.MULTILINE))
    calibration_projects = {example.source for example in split_validation(data_directory)[0]}
    for row in csv.DictReader(
        (data_directory / "tone" / "wide-sources.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    ):
        if row["use"] == "train" or row["repository"] in calibration_projects:
            licences[row["repository"]] = row["licence"]
    sources = [
        *((name, name, licence) for name, licence in licences.items()),
        ("RoBERTa, the teachers' base model", "FacebookAI/roberta-base", "MIT"),
        ("DistilBERT, whose scores trained the teacher", "tone/pool.jsonl.xz", "Apache-2.0"),
        ("Model-written examples", "tools/docs_model/data", "MIT"),
    ]
    corpus_credits = corpus_sources.get_credits([*DOCUMENTATION, *GENERAL, *TALK])
    return [*(corpus_sources.Source(*source)._asdict() for source in sources), *corpus_credits]


def _normalize(text: str) -> str:
    return " ".join(_CODE_OR_URL.sub("`x`", text).split())
